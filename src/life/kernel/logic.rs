//! Rules as bitwise logic: each operation decides 512 cells, eight rows of 64.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{prelude::*, u64x8};

/// Eight consecutive rows of a tile.
pub type Band<S> = u64x8<S>;

/// A band's cells, and two shifted copies that hold each cell's west and east neighbours.
#[derive(Clone, Copy)]
pub struct FlankedBand<S: Simd> {
    pub west: Band<S>,
    pub centre: Band<S>,
    pub east: Band<S>,
}

impl<S: Simd> FlankedBand<S> {
    /// Returns the two-bit sum of each cell and its west and east neighbours.
    #[inline(always)]
    pub fn sum(self) -> [Band<S>; 2] {
        full_add(self.west, self.centre, self.east)
    }
}

/// A rule that depends only on the number of live neighbours.
pub trait Formula {
    /// Returns the next state of `cells`, given the bits of each cell's sum with its eight
    /// neighbours.
    fn next<S: Simd>(&self, cells: Band<S>, sum: [Band<S>; 4]) -> Band<S>;
}

/// A value that holds many cells, one bit each, and has bitwise operators.
pub trait Bitwise:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B> + Not<Output = B>>
    Bitwise for B
{
}

/// Adds three bits in every position at once. Returns the ones and then the twos.
#[inline(always)]
pub fn full_add<B: Bitwise>(a: B, b: B, c: B) -> [B; 2] {
    let odd = a ^ b;
    [odd ^ c, (a & b) | (odd & c)]
}

/// Adds three two-bit numbers. Returns the four bits of their sum, from 0 to 9, lowest first.
#[inline(always)]
pub fn total<B: Bitwise>([above, here, below]: [[B; 2]; 3]) -> [B; 4] {
    let [ones, carry] = full_add(above[0], here[0], below[0]);
    let [twos, fours] = full_add(above[1], here[1], below[1]);
    let second_four = carry & twos;
    [ones, carry ^ twos, fours ^ second_four, fours & second_four]
}

#[inline(always)]
pub fn choose<S: Simd>(bit: Band<S>, if_clear: Band<S>, if_set: Band<S>) -> Band<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

/// Conway's rule, B3/S23.
#[derive(Clone)]
pub struct Conway;

impl Formula for Conway {
    #[inline(always)]
    fn next<S: Simd>(&self, cells: Band<S>, sum: [Band<S>; 4]) -> Band<S> {
        conway(cells, sum)
    }
}

/// Applies Conway's rule. With the cell itself counted, a sum of three means life, and a sum of
/// four means no change.
#[inline(always)]
pub fn conway<B: Bitwise>(cells: B, [ones, twos, fours, _]: [B; 4]) -> B {
    (ones ^ fours) & (twos ^ fours) & (ones | cells)
}

/// Any rule that depends only on how many of a cell's eight neighbours are alive.
#[derive(Clone)]
pub struct Totalistic {
    /// For each sum of all nine cells, all ones if a dead centre is born.
    births: [u64; 10],
    /// For each sum of all nine cells, all ones if a live centre has the opposite outcome to a dead
    /// one.
    differences: [u64; 10],
}

impl Totalistic {
    pub fn new(lives_with: impl Fn(bool, u32) -> bool) -> Self {
        let word = |lives: bool| if lives { u64::MAX } else { 0 };
        let birth = |total: usize| total < 9 && lives_with(false, total as u32);
        let survival = |total: usize| total > 0 && lives_with(true, total as u32 - 1);
        Self {
            births: std::array::from_fn(|total| word(birth(total))),
            differences: std::array::from_fn(|total| word(birth(total) != survival(total))),
        }
    }

    /// Returns the next state of the cells whose sum is `even` or `even + 1`.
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

impl Formula for Totalistic {
    #[inline(always)]
    fn next<S: Simd>(&self, cells: Band<S>, sum: [Band<S>; 4]) -> Band<S> {
        self.look_up(cells, sum)
    }
}
