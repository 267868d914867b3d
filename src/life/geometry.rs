//! Positions, offsets, sizes and rectangles, counted in cells.

use std::{
    ops::{Add, Mul, Neg, Sub},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use super::COORDINATE_LIMIT;

/// The offsets of a cell's eight neighbours, clockwise from north.
///
/// An *arrangement* is a byte whose bit `i` says whether the neighbour at `NEIGHBOURS[i]` is alive.
pub const NEIGHBOURS: [Offset; 8] = [
    Offset::new(0, -1),
    Offset::new(1, -1),
    Offset::new(1, 0),
    Offset::new(1, 1),
    Offset::new(0, 1),
    Offset::new(-1, 1),
    Offset::new(-1, 0),
    Offset::new(-1, -1),
];

/// The position of a cell. `x` grows rightwards and `y` downwards. Sorts in reading order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Pos {
    /// The row.
    pub y: i64,
    /// The column.
    pub x: i64,
}

impl Pos {
    pub(crate) const ORIGIN: Self = Self::new(0, 0);

    /// Returns the cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x }
    }
}

/// The displacement from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Offset {
    /// The distance to the right.
    pub dx: i64,
    /// The distance downwards.
    pub dy: i64,
}

impl Offset {
    /// No displacement.
    pub const ZERO: Self = Self::new(0, 0);

    /// Returns the displacement by `dx` cells to the right and `dy` cells down.
    pub const fn new(dx: i64, dy: i64) -> Self {
        Self { dx, dy }
    }

    /// Returns the larger of the horizontal and vertical distances.
    pub(crate) fn chebyshev_length(self) -> i64 {
        self.dx.abs().max(self.dy.abs())
    }
}

impl Add<Offset> for Pos {
    type Output = Self;
    fn add(self, by: Offset) -> Self {
        Self::new(self.x + by.dx, self.y + by.dy)
    }
}

impl Sub for Pos {
    type Output = Offset;
    fn sub(self, from: Self) -> Offset {
        Offset::new(self.x - from.x, self.y - from.y)
    }
}

impl Add for Offset {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.dx + other.dx, self.dy + other.dy)
    }
}

impl Neg for Offset {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1
    }
}

impl Mul<i64> for Offset {
    type Output = Self;
    fn mul(self, times: i64) -> Self {
        Self::new(self.dx * times, self.dy * times)
    }
}

/// A width and a height, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Size {
    pub width: u64,
    pub height: u64,
}

impl Size {
    pub const fn new(width: u64, height: u64) -> Self {
        Self { width, height }
    }

    pub fn cell_count(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }
}

/// Parses `640x480`, or a single number for a square.
impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |digits: &str| {
            digits.trim().parse().ok().filter(|side| (1..=COORDINATE_LIMIT as u64).contains(side))
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        side(width)
            .zip(side(height))
            .map(|(width, height)| Size::new(width, height))
            .ok_or("expected a size such as 640x480")
    }
}

/// A rectangle of at least one cell. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area {
    pub min: Pos,
    pub max: Pos,
}

impl Area {
    /// Every position that a cell may have.
    pub const WORLD: Self = Self {
        min: Pos::new(-COORDINATE_LIMIT, -COORDINATE_LIMIT),
        max: Pos::new(COORDINATE_LIMIT, COORDINATE_LIMIT),
    };

    pub fn of_cell(cell: Pos) -> Self {
        Self { min: cell, max: cell }
    }

    /// Returns the smallest area that contains both cells.
    pub fn spanning(a: Pos, b: Pos) -> Self {
        Self::of_cell(a).union(Self::of_cell(b))
    }

    pub fn from_corner(min: Pos, size: Size) -> Self {
        Self { min, max: min + Offset::new(size.width as i64 - 1, size.height as i64 - 1) }
    }

    /// Returns an area centred on the origin, in the way that Golly centres a bounded board.
    pub fn centred(size: Size) -> Self {
        Self::from_corner(Pos::new(-((size.width / 2) as i64), -((size.height / 2) as i64)), size)
    }

    /// Returns the bounding box of `cells`, or `None` if there are none.
    pub fn bounding(cells: impl IntoIterator<Item = Pos>) -> Option<Self> {
        cells.into_iter().map(Self::of_cell).reduce(Self::union)
    }

    pub fn size(self) -> Size {
        Size::new(self.max.x.abs_diff(self.min.x) + 1, self.max.y.abs_diff(self.min.y) + 1)
    }

    pub fn centre(self) -> Pos {
        let Size { width, height } = self.size();
        self.min + Offset::new((width / 2) as i64, (height / 2) as i64)
    }

    /// Returns the corner cells, clockwise from the top left.
    pub fn corners(self) -> [Pos; 4] {
        let Self { min, max } = self;
        [min, Pos::new(max.x, min.y), max, Pos::new(min.x, max.y)]
    }

    pub fn contains(self, cell: Pos) -> bool {
        (self.min.x..=self.max.x).contains(&cell.x) && (self.min.y..=self.max.y).contains(&cell.y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Returns the smallest area that encloses both areas.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Pos::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Pos::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = Pos::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let max = Pos::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    pub fn grown(self, margin: i64) -> Self {
        let margin = Offset::new(margin, margin);
        Self { min: self.min + -margin, max: self.max + margin }
    }

    pub fn moved(self, by: Offset) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Returns every position in the area, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        let row = move |y| (self.min.x..=self.max.x).map(move |x| Pos::new(x, y));
        (self.min.y..=self.max.y).flat_map(row)
    }
}
