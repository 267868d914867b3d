//! Where a board ends, and which cell lies beyond each edge.
//!
//! A *seam* is an edge that is joined to another edge, as on a torus.

mod notation;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::{Area, COORDINATE_LIMIT, Cells, NEIGHBOURS, Offset, Pos, Size, TilePos};

/// A pair of opposite sides of a board, named by the direction in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Axis {
    /// The top and the bottom.
    Horizontal,
    /// The left and the right.
    Vertical,
}

impl Axis {
    pub fn length_in(self, size: Size) -> u64 {
        if self == Self::Horizontal { size.width } else { size.height }
    }
}

/// What lies beyond the last cell of a bounded axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Boundary {
    /// Cells that never come alive.
    #[default]
    Wall,
    /// The opposite side.
    Wrap,
    /// The opposite side. The pair of sides `along` is shifted by `by` cells.
    Shifted { along: Axis, by: i64 },
    /// The opposite side. The `twisted` pair of sides is reversed, and then moved back one cell if
    /// `is_shifted`. Golly shifts in that direction, although the picture in its help shows the
    /// other.
    Klein { twisted: Axis, is_shifted: bool },
    /// The opposite side, with both pairs of sides reversed.
    CrossSurface,
    /// The top is joined to the left, and the right to the bottom.
    Sphere,
}

impl Boundary {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wall => "Walls",
            Self::Wrap => "Torus",
            Self::Shifted { .. } => "Shifted torus",
            Self::Klein { .. } => "Klein bottle",
            Self::CrossSurface => "Cross-surface",
            Self::Sphere => "Sphere",
        }
    }

    /// Returns whether the boundary joins cells that do not lie straight opposite each other.
    pub fn is_skewed(self) -> bool {
        !matches!(self, Self::Wall | Self::Wrap)
    }
}

/// The shape of a board: the open plane (the default), a walled board, a torus, a Klein bottle, a
/// cross-surface or a sphere.
///
/// Parsed from Golly's notation, such as `P30,20`, `T100` or `K30*,20`; zero leaves an axis open.
/// A bounded board is centred: its top-left cell is (-(width / 2), -(height / 2)).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edges {
    boundary: Boundary,
    size: Size,
}

impl Edges {
    pub(crate) const OPEN: Self = Self { boundary: Boundary::Wall, size: Size::new(0, 0) };

    /// Returns the edges in canonical form. A sphere's height is set to its width, and any other
    /// skewed boundary becomes a plain torus if an axis is open.
    pub(crate) fn new(boundary: Boundary, mut size: Size) -> Self {
        if boundary == Boundary::Sphere {
            size.height = size.width;
        }
        let boundary = match boundary {
            _ if size == Size::default() => Boundary::Wall,
            _ if boundary.is_skewed() && size.cell_count() == 0 => Boundary::Wrap,
            Boundary::Shifted { along, by } => match by % along.length_in(size) as i64 {
                0 => Boundary::Wrap,
                by => Boundary::Shifted { along, by },
            },
            // Along an odd length, a shift only moves the line that the side is mirrored about.
            Boundary::Klein { twisted, .. } if twisted.length_in(size) % 2 == 1 => {
                Boundary::Klein { twisted, is_shifted: false }
            }
            _ => boundary,
        };
        Self { boundary, size }
    }

    /// Returns the boundary, or `None` on the open plane.
    pub(crate) fn boundary(self) -> Option<Boundary> {
        (self != Self::OPEN).then_some(self.boundary)
    }

    pub(crate) fn is_skewed(self) -> bool {
        self.boundary.is_skewed()
    }

    pub(crate) fn has_seams(self) -> bool {
        self.boundary != Boundary::Wall
    }

    /// Returns the board's size, which is zero along an open axis.
    pub(crate) fn size(self) -> Size {
        self.size
    }

    /// Returns the board's area. Along an open axis it reaches well past any legal coordinate.
    pub(crate) fn area(self) -> Area {
        let extent = |length| if length == 0 { 4 * COORDINATE_LIMIT as u64 } else { length };
        Area::centred(Size::new(extent(self.size.width), extent(self.size.height)))
    }

    /// Returns the board's area, if both axes are bounded.
    pub(crate) fn finite_area(self) -> Option<Area> {
        (self.size.cell_count() > 0).then(|| self.area())
    }

    /// Returns the parts of the board that `area` covers, wrapping at most once across each seam.
    pub(crate) fn resolve_area(self, area: Area) -> impl Iterator<Item = Area> {
        let board = self.area();
        let Size { width, height } = self.size;
        let board_offset = move |x: i64, y: i64| Offset::new(x * width as i64, y * height as i64);
        // Copies of the board tile the plane. Beyond a shifted seam, they are offset along it.
        let seam_shift = move |x: i64, y: i64| match self.boundary {
            Boundary::Shifted { along: Axis::Horizontal, by } => Offset::new(-y * by, 0),
            Boundary::Shifted { along: Axis::Vertical, by } => Offset::new(0, -x * by),
            Boundary::Klein { twisted: Axis::Horizontal, is_shifted: true } => {
                Offset::new(-y.abs(), 0)
            }
            Boundary::Klein { twisted: Axis::Vertical, is_shifted: true } => {
                Offset::new(0, -x.abs())
            }
            _ => Offset::ZERO,
        };
        let copies = Area::of_cell(Pos::ORIGIN).grown(self.has_seams().into()).positions();
        copies.filter_map(move |Pos { x, y }| {
            let part = area.intersection(board.moved(board_offset(x, y) + seam_shift(x, y)))?;
            Some(Area::spanning(self.resolve(part.min)?, self.resolve(part.max)?))
        })
    }

    /// Returns the board cell that `cell` refers to: itself if it is on the board, the cell across
    /// a seam, or `None` beyond a wall.
    #[inline]
    pub(crate) fn resolve(self, cell: Pos) -> Option<Pos> {
        let area = self.area();
        if area.contains(cell) {
            return Some(cell);
        }
        let offset = cell - area.min;
        let size = area.size();
        let (width, height) = (size.width as i64, size.height as i64);
        let (wraps_x, wraps_y) = (offset.dx.div_euclid(width), offset.dy.div_euclid(height));
        let (x, y) = (offset.dx.rem_euclid(width), offset.dy.rem_euclid(height));
        let shift = |at: i64, wraps: i64, by: i64, length: i64| {
            (i128::from(at) + i128::from(wraps) * i128::from(by)).rem_euclid(length.into()) as i64
        };
        let twist = |at: i64, wraps: i64, length: i64, is_shifted: bool| match wraps % 2 {
            0 => at,
            _ => (length - 1 - at - i64::from(is_shifted)).rem_euclid(length),
        };
        let (x, y) = match self.boundary {
            Boundary::Wall => return None,
            Boundary::Wrap => (x, y),
            Boundary::Shifted { along: Axis::Horizontal, by } => (shift(x, wraps_y, by, width), y),
            Boundary::Shifted { along: Axis::Vertical, by } => (x, shift(y, wraps_x, by, height)),
            Boundary::Klein { twisted: Axis::Horizontal, is_shifted } => {
                (twist(x, wraps_y, width, is_shifted), y)
            }
            Boundary::Klein { twisted: Axis::Vertical, is_shifted } => {
                (x, twist(y, wraps_x, height, is_shifted))
            }
            Boundary::CrossSurface => {
                (twist(x, wraps_y, width, false), twist(y, wraps_x, height, false))
            }
            // Copies of the board are rotated about the corner that four of them share.
            Boundary::Sphere => match (wraps_x % 2, wraps_y % 2) {
                (0, 0) => (x, y),
                (0, _) => (width - 1 - y, x),
                (_, 0) => (y, width - 1 - x),
                _ => (width - 1 - x, width - 1 - y),
            },
        };
        Some(area.min + Offset::new(x, y))
    }

    /// Returns the position just outside the board that resolves to `cell`. The cell must lie on
    /// the side of the board that faces `outwards`.
    #[inline]
    pub(crate) fn outside_copy(self, cell: Pos, outwards: Offset) -> Option<Pos> {
        let outwards_at_joined_side = if self.boundary == Boundary::Sphere {
            Offset::new(outwards.dy, outwards.dx)
        } else {
            -outwards
        };
        Some(self.resolve(cell + outwards)? + outwards_at_joined_side)
    }

    /// Returns the four positions outside the board that touch only its corners.
    pub(crate) fn outer_corners(self) -> [Pos; 4] {
        self.area().grown(1).corners()
    }

    /// Returns all the positions just outside the board that resolve to `cell`.
    pub(crate) fn outside_copies(self, cell: Pos) -> impl Iterator<Item = Pos> {
        let sides = NEIGHBOURS
            .into_iter()
            .step_by(2)
            .filter(move |&offset| !self.area().contains(cell + offset));
        let corners =
            self.outer_corners().into_iter().filter(move |&at| self.resolve(at) == Some(cell));
        sides.filter_map(move |offset| self.outside_copy(cell, offset)).chain(corners)
    }

    /// Returns whole tiles that reach at least `margin` beyond `cells`, across seams too.
    pub(crate) fn tiles_around(self, cells: &Cells, margin: i64) -> Cells {
        let areas = cells.tiles().flat_map(|(at, _)| self.resolve_area(at.area().grown(margin)));
        Cells::filling_tiles(areas.flat_map(TilePos::covering))
    }
}
