//! Catagolue's canonical code for an object: the same in every phase and orientation.

use super::Cycle;
use crate::life::{Area, Orientation, Pos};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

pub fn canonical(phases: &[Vec<Pos>], cycle: Cycle) -> String {
    let turned = |phase: &[Pos], turn: Orientation| -> Vec<Pos> {
        phase.iter().map(|&cell| Pos::ORIGIN + turn.of_offset(cell - Pos::ORIGIN)).collect()
    };
    let codes =
        phases.iter().flat_map(|phase| Orientation::all().map(|turn| strips(&turned(phase, turn))));
    let best = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
    match cycle.period {
        period if cycle.moves() => format!("xq{period}_{best}"),
        1 => format!("xs{}_{best}", phases[0].len()),
        period => format!("xp{period}_{best}"),
    }
}

/// The extended Wechsler encoding: strips five cells high, with one digit for each column.
fn strips(cells: &[Pos]) -> String {
    let corner = Area::around(cells.iter().copied()).map_or(Pos::ORIGIN, |bounds| bounds.min);
    let offsets = cells.iter().map(|&cell| cell - corner);
    let mut bits: Vec<(Pos, usize)> =
        offsets.map(|own| (Pos::new(own.dx, own.dy / 5), 1 << (own.dy % 5))).collect();
    // One number compares without a branch, which matters for objects of thousands of cells.
    bits.sort_unstable_by_key(|(column, _)| (column.y as u128) << 64 | column.x as u128);
    let mut code = String::new();
    let mut at = Pos::ORIGIN;
    for bits in bits.chunk_by(|a, b| a.0 == b.0) {
        let (column, digit) = (bits[0].0, bits.iter().map(|bit| bit.1).sum::<usize>());
        while at.y < column.y {
            code.push('z');
            at = Pos::new(0, at.y + 1);
        }
        while at.x < column.x {
            let gap = (column.x - at.x).min(39);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
            }
            at.x += gap;
        }
        code.push(DIGITS[digit].into());
        at.x += 1;
    }
    code
}
