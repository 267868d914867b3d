//! The smallest squares of HashLife, which hold their cells themselves.

use std::{array, hash::Hash};

use crate::life::tree::square::{LEAF_LEVEL, Leaf, cut_leaf, rows_of};

pub trait LeafCells: Copy + Eq + Hash + Send + 'static {
    const LEVEL: u8;
    const SIDE: usize = 1 << Self::LEVEL;
    const BLANK: Self;

    /// Returns the leaf whose top-left `side` x `side` cells have the states that `state_at` gives
    /// for their column and row.
    fn from_fn(side: usize, state_at: impl Fn(usize, usize) -> u8) -> Self;

    fn state_at(&self, x: usize, y: usize) -> u8;

    /// Joins the top-left `side` x `side` cells of four leaves.
    fn joined(side: usize, quarters: [&Self; 4]) -> Self {
        Self::from_fn(2 * side, |x, y| {
            quarters[y / side * 2 + x / side].state_at(x % side, y % side)
        })
    }

    /// Returns the central half of the square that has these `quarters`.
    fn middle(quarters: [&Self; 4]) -> Self {
        Self::from_fn(Self::SIDE, |x, y| {
            let [x, y] = [x, y].map(|along| along + Self::SIDE / 2);
            quarters[y / Self::SIDE * 2 + x / Self::SIDE].state_at(x % Self::SIDE, y % Self::SIDE)
        })
    }
}

/// Under a two-state Life-like rule, a leaf has one bit for each cell.
impl LeafCells for Leaf {
    const LEVEL: u8 = LEAF_LEVEL;
    const BLANK: Self = [0; 32];

    #[inline]
    fn from_fn(side: usize, state_at: impl Fn(usize, usize) -> u8) -> Self {
        let mut leaf = Self::BLANK;
        for (y, row) in leaf[..side].iter_mut().enumerate() {
            *row = (0..side).map(|x| u32::from(state_at(x, y)) << x).sum();
        }
        leaf
    }

    fn state_at(&self, x: usize, y: usize) -> u8 {
        (self[y] >> x & 1) as u8
    }

    fn joined(side: usize, quarters: [&Self; 4]) -> Self {
        let mut leaf = Self::BLANK;
        for (corner, quarter) in quarters.into_iter().enumerate() {
            for (y, row) in quarter[..side].iter().enumerate() {
                leaf[y + corner / 2 * side] |= row << (corner % 2 * side);
            }
        }
        leaf
    }

    fn middle(quarters: [&Self; 4]) -> Self {
        cut_leaf(&rows_of(quarters), 16, 16)
    }
}

const STATE_LEAF_LEVEL: u8 = 2;
const STATE_LEAF_SIDE: usize = 1 << STATE_LEAF_LEVEL;

/// The leaf for any other rule. It has the number of each cell's state, row by row. It is small,
/// because looking up a cell's next state takes far longer than a kernel does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateLeaf(pub [u8; STATE_LEAF_SIDE * STATE_LEAF_SIDE]);

impl LeafCells for StateLeaf {
    const LEVEL: u8 = STATE_LEAF_LEVEL;
    const BLANK: Self = Self([0; _]);

    #[inline]
    fn from_fn(side: usize, state_at: impl Fn(usize, usize) -> u8) -> Self {
        Self(array::from_fn(|index| {
            let (x, y) = (index % Self::SIDE, index / Self::SIDE);
            if x < side && y < side { state_at(x, y) } else { 0 }
        }))
    }

    #[inline]
    fn state_at(&self, x: usize, y: usize) -> u8 {
        self.0[y * Self::SIDE + x]
    }
}
