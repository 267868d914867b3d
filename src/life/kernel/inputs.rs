//! The numbered input wires that every circuit starts from.
//!
//! Beside the nine cells themselves, the inputs include what rules tend to depend on: how many
//! cells are alive, what Life would do, and the features that tell Hensel's letters apart. So a
//! rule needs gates mostly for what is unusual about it.

use super::logic::{Bitwise, full_add, total};

/// The cell itself. Wires 0 to 7 are its neighbours, in the order of `NEIGHBOURS`.
pub const MIDDLE: u8 = 8;
/// The lowest of the four bits of the sum of all nine cells.
pub const SUM: u8 = 9;
/// The cell's next state under Conway's rule.
pub const CONWAY: u8 = 13;
pub const OFF: u8 = 21;
pub const ON: u8 = 22;
/// The output wire of the first gate. Each later gate has the next number.
pub const FIRST_GATE: u8 = 23;

/// Computes the wires from [`MIDDLE`] up to, but not including, [`OFF`].
#[inline(always)]
pub fn derived_inputs<B: Bitwise>(
    [n, ne, e, se, s, sw, w, nw]: [B; 8],
    middle: B,
) -> [B; (OFF - MIDDLE) as usize] {
    let [ones, twos, fours, eights] =
        total([full_add(nw, n, ne), full_add(w, middle, e), full_add(sw, s, se)]);
    let odd_sides = n ^ e ^ s ^ w;
    let opposite_sides = (n & s) | (e & w);
    let adjacent_sides = (n | s) & (e | w);
    let opposite_corners = (ne & sw) | (nw & se);
    let adjacent_corners = (ne | sw) & (nw | se);
    let flanked_corner = (n & ((ne & e) | (nw & w))) | (s & ((se & e) | (sw & w)));
    let lone_corner = (!n & ((ne & !e) | (nw & !w))) | (!s & ((se & !e) | (sw & !w)));
    [
        middle,
        ones,
        twos,
        fours,
        eights,
        // With the cell itself counted, a sum of three means life, and one of four no change.
        (ones ^ fours) & (twos ^ fours) & (ones | middle),
        odd_sides,
        opposite_sides,
        adjacent_sides,
        opposite_corners,
        adjacent_corners,
        flanked_corner,
        lone_corner,
    ]
}
