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
    /// Returns the next state of `cells`, given their eight neighbours as three two-bit sums.
    fn next<S: Simd>(&self, cells: Band<S>, sums: [[Band<S>; 2]; 3]) -> Band<S>;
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

/// Adds two bits in every position at once. Returns the ones and then the twos.
#[inline(always)]
pub fn half_add<B: Bitwise>(a: B, b: B) -> [B; 2] {
    [a ^ b, a & b]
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
    fn next<S: Simd>(&self, cells: Band<S>, sums: [[Band<S>; 2]; 3]) -> Band<S> {
        conway(cells, sums)
    }
}

/// Applies Conway's rule. A cell has two or three neighbours if their sum has exactly one two.
#[inline(always)]
pub fn conway<B: Bitwise>(cells: B, [[a1, a2], [b1, b2], [c1, c2]]: [[B; 2]; 3]) -> B {
    let [odd, carry] = full_add(a1, b1, c1);
    let has_one_two = ((a2 | b2) ^ (c2 | carry)) & (a2 ^ b2 ^ c2 ^ carry);
    has_one_two & (odd | cells)
}

/// Any rule that depends only on how many of a cell's eight neighbours are alive.
#[derive(Clone)]
pub struct Totalistic {
    /// For each number of neighbours, all ones if a dead cell is born.
    births: [u64; 9],
    /// For each number of neighbours, all ones if a live cell has the opposite outcome to a dead one.
    differences: [u64; 9],
}

impl Totalistic {
    pub fn new(lives_with: impl Fn(bool, u32) -> bool) -> Self {
        let word = |alive, count: usize| u64::from(lives_with(alive, count as u32)).wrapping_neg();
        Self {
            births: std::array::from_fn(|count| word(false, count)),
            differences: std::array::from_fn(|count| word(false, count) ^ word(true, count)),
        }
    }

    /// Returns the next state of the cells that have `count` neighbours.
    #[inline(always)]
    fn outcome<S: Simd>(&self, cells: Band<S>, count: usize) -> Band<S> {
        (cells & self.differences[count]) ^ self.births[count]
    }

    /// Returns the next state of the cells that have `even` or `even + 1` neighbours.
    #[inline(always)]
    fn pair<S: Simd>(&self, cells: Band<S>, ones: Band<S>, even: usize) -> Band<S> {
        choose(ones, self.outcome(cells, even), self.outcome(cells, even + 1))
    }
}

impl Formula for Totalistic {
    #[inline(always)]
    fn next<S: Simd>(&self, cells: Band<S>, sums: [[Band<S>; 2]; 3]) -> Band<S> {
        let [ones, twos, fours, eights] = total(sums);
        let below_four = choose(twos, self.pair(cells, ones, 0), self.pair(cells, ones, 2));
        let below_eight = choose(twos, self.pair(cells, ones, 4), self.pair(cells, ones, 6));
        choose(eights, choose(fours, below_four, below_eight), self.outcome(cells, 8))
    }
}
