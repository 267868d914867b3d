//! Rules as bitwise logic: each operation decides 256 cells, four rows of 64.

use fearless_simd::{prelude::*, u64x4};

use crate::life::{Neighbourhood, Rule};

/// Four consecutive rows of a tile.
pub type Band<S> = u64x4<S>;

/// A band's cells, with each cell's west and east neighbour moved into its place.
#[derive(Clone, Copy)]
pub struct Flanked<S: Simd> {
    pub west: Band<S>,
    pub centre: Band<S>,
    pub east: Band<S>,
}

/// A rule in two stages, so that the work on a row serves the rows above and below it too.
pub trait Logic<const N: usize> {
    /// All that the rule needs to know of each cell and the two beside it.
    fn digest<S: Simd>(row: Flanked<S>) -> [Band<S>; N];

    /// The next state of `cells`, from the digests of the row above, their own, and the one below.
    fn next<S: Simd>(&self, cells: Band<S>, rows: [[Band<S>; N]; 3]) -> Band<S>;
}

/// Adds three bits in every position at once: the ones, then the twos.
#[inline(always)]
fn add<S: Simd>(a: Band<S>, b: Band<S>, c: Band<S>) -> [Band<S>; 2] {
    let odd = a ^ b;
    [odd ^ c, (a & b) | (odd & c)]
}

/// Adds three two-bit numbers into the bits of one from 0 to 9, lowest first.
#[inline(always)]
fn total<S: Simd>([above, here, below]: [[Band<S>; 2]; 3]) -> [Band<S>; 4] {
    let [ones, carry] = add(above[0], here[0], below[0]);
    let [twos, fours] = add(above[1], here[1], below[1]);
    let second_four = carry & twos;
    [ones, carry ^ twos, fours ^ second_four, fours & second_four]
}

#[inline(always)]
fn choose<S: Simd>(bit: Band<S>, if_clear: Band<S>, if_set: Band<S>) -> Band<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

/// B3/S23.
#[derive(Clone)]
pub struct Conway;

impl Logic<2> for Conway {
    #[inline(always)]
    fn digest<S: Simd>(row: Flanked<S>) -> [Band<S>; 2] {
        add(row.west, row.centre, row.east)
    }

    #[inline(always)]
    fn next<S: Simd>(&self, cells: Band<S>, rows: [[Band<S>; 2]; 3]) -> Band<S> {
        // Counting the cell itself, three means life and four means no change.
        let [ones, twos, fours, _] = total(rows);
        (ones ^ fours) & (twos ^ fours) & (ones | cells)
    }
}

/// Any rule that only counts neighbours.
#[derive(Clone)]
pub struct Totalistic {
    /// By the live cells among all nine: all ones if a dead centre comes alive.
    births: [u64; 10],
    /// All ones where a live centre has the opposite outcome.
    differences: [u64; 10],
}

impl Totalistic {
    fn new(lives_with: impl Fn(bool, u32) -> bool) -> Self {
        let word = |lives: bool| if lives { u64::MAX } else { 0 };
        let birth = |total: usize| total < 9 && lives_with(false, total as u32);
        let survival = |total: usize| total > 0 && lives_with(true, total as u32 - 1);
        Self {
            births: std::array::from_fn(|total| word(birth(total))),
            differences: std::array::from_fn(|total| word(birth(total) != survival(total))),
        }
    }

    /// The next state where the total is `even` or one more.
    #[inline(always)]
    fn pair<S: Simd>(&self, cells: Band<S>, ones: Band<S>, even: usize) -> Band<S> {
        let lower = (cells & self.differences[even]) ^ self.births[even];
        let higher = (cells & self.differences[even + 1]) ^ self.births[even + 1];
        choose(ones, lower, higher)
    }

    #[inline(always)]
    fn look_up<S: Simd>(
        &self,
        cells: Band<S>,
        [ones, twos, fours, eights]: [Band<S>; 4],
    ) -> Band<S> {
        let below_four = choose(twos, self.pair(cells, ones, 0), self.pair(cells, ones, 2));
        let below_eight = choose(twos, self.pair(cells, ones, 4), self.pair(cells, ones, 6));
        choose(eights, choose(fours, below_four, below_eight), self.pair(cells, ones, 8))
    }
}

impl Logic<2> for Totalistic {
    #[inline(always)]
    fn digest<S: Simd>(row: Flanked<S>) -> [Band<S>; 2] {
        Conway::digest(row)
    }

    #[inline(always)]
    fn next<S: Simd>(&self, cells: Band<S>, rows: [[Band<S>; 2]; 3]) -> Band<S> {
        self.look_up(cells, total(rows))
    }
}

/// A Hensel rule: the nearest totalistic rule, and the arrangements that depart from it.
#[derive(Clone)]
pub struct Isotropic {
    usual: Totalistic,
    exceptions: Vec<Exception>,
}

/// The arrangements of one count, around a cell of one state, that have the unusual outcome.
#[derive(Clone)]
struct Exception {
    /// Where the cell's state, then each bit of the total, must be clear: all ones.
    inversions: [u64; 5],
    /// Once the count is known, at most four neighbours pin down an arrangement: the live ones
    /// (0 to 7) or, if those are fewer, the dead ones (8 to 15).
    arrangements: Vec<[u8; 4]>,
}

impl Exception {
    fn new(alive: bool, count: u32, arrangements: impl Iterator<Item = u8>) -> Self {
        let total = count + u32::from(alive);
        let required = u32::from(alive) | total << 1;
        let witnesses = |around: u8| {
            let (telling, first) = if count > 4 { (!around, 8) } else { (around, 0) };
            let indices: Vec<u8> = (0..8).filter(|bit| telling >> bit & 1 == 1).collect();
            std::array::from_fn(|slot| first + indices[slot % indices.len()])
        };
        Self {
            inversions: std::array::from_fn(|bit| u64::from(required >> bit & 1).wrapping_sub(1)),
            arrangements: arrangements.map(witnesses).collect(),
        }
    }
}

impl Logic<3> for Isotropic {
    #[inline(always)]
    fn digest<S: Simd>(row: Flanked<S>) -> [Band<S>; 3] {
        [row.west, row.centre, row.east]
    }

    #[inline(always)]
    fn next<S: Simd>(&self, cells: Band<S>, rows: [[Band<S>; 3]; 3]) -> Band<S> {
        let [[nw, n, ne], [w, _, e], [sw, s, se]] = rows;
        let sum = total([add(nw, n, ne), add(w, cells, e), add(sw, s, se)]);
        let witnesses = [n, ne, e, se, s, sw, w, nw, !n, !ne, !e, !se, !s, !sw, !w, !nw];
        let mut next = self.usual.look_up(cells, sum);
        for Exception { inversions, arrangements } in &self.exceptions {
            let mut applies = cells ^ inversions[0];
            for bit in 0..4 {
                applies &= sum[bit] ^ inversions[bit + 1];
            }
            for &[a, b, c, d] in arrangements {
                next ^= applies
                    & witnesses[usize::from(a % 16)]
                    & witnesses[usize::from(b % 16)]
                    & witnesses[usize::from(c % 16)]
                    & witnesses[usize::from(d % 16)];
            }
        }
        next
    }
}

/// Not a rule: it finds the cells that have any neighbour at all.
#[derive(Clone, Copy)]
pub struct Touching(pub Neighbourhood);

impl Logic<3> for Touching {
    #[inline(always)]
    fn digest<S: Simd>(row: Flanked<S>) -> [Band<S>; 3] {
        [row.west, row.centre, row.east]
    }

    #[inline(always)]
    fn next<S: Simd>(&self, _: Band<S>, rows: [[Band<S>; 3]; 3]) -> Band<S> {
        let [[nw, n, ne], [w, _, e], [sw, s, se]] = rows;
        let if_counted = |bit: u8| u64::from(self.0.mask() >> bit & 1) * u64::MAX;
        n | e | s | w | ((ne | sw) & if_counted(1)) | ((nw | se) & if_counted(3))
    }
}

/// The cheapest logic that expresses a rule.
#[derive(Clone)]
pub enum Compiled {
    Conway(Conway),
    Totalistic(Totalistic),
    Isotropic(Isotropic),
}

impl Compiled {
    pub fn new(rule: Rule) -> Self {
        let rule = Rule::from_fn(Neighbourhood::Moore, |alive, around| rule.lives(alive, around));
        if rule == Rule::LIFE {
            return Self::Conway(Conway);
        }
        let mostly_lives = |alive, count| {
            let votes = Neighbourhood::Moore
                .arrangements(count)
                .map(|n| if rule.lives(alive, n) { 1 } else { -1 });
            votes.sum::<i32>() > 0
        };
        let mut exceptions = Vec::new();
        for (alive, count) in [false, true].into_iter().flat_map(|a| (1..8).map(move |c| (a, c))) {
            if rule.lives_with(alive, count).is_none() {
                let usual = mostly_lives(alive, count);
                let unusual = Neighbourhood::Moore
                    .arrangements(count)
                    .filter(|&n| rule.lives(alive, n) != usual);
                exceptions.push(Exception::new(alive, count, unusual));
            }
        }
        let usual = Totalistic::new(mostly_lives);
        if exceptions.is_empty() {
            Self::Totalistic(usual)
        } else {
            Self::Isotropic(Isotropic { usual, exceptions })
        }
    }
}
