//! The texel, which is the unit that a view is sampled and coloured in.

/// The age of a texel that has never changed, as far as is known. Ages stop counting here.
pub const MAX_AGE: u8 = u8::MAX;

/// One cell, or a square of cells when zoomed far out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    /// 0 without live cells, and otherwise 1 to 255 by the square root of the share that is alive.
    pub density: u8,
    /// The number of generations since the density last changed.
    pub age: u8,
    /// The cell's state if that is above 1, and otherwise 0. A square has that of one of its cells.
    pub extra_state: u8,
}

impl Texel {
    pub const EMPTY: Self = Self { density: 0, age: MAX_AGE, extra_state: 0 };

    pub fn is_alive(self) -> bool {
        self.density > 0
    }
}
