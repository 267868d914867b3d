//! Where a board ends, and what happens there.

use std::{fmt, str::FromStr};

use super::{Area, COORDINATE_LIMIT, NEIGHBOURS, Offset, Pos, RuleError, Size};

/// What lies beyond the last cell of a bounded axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Boundary {
    /// Cells that never come alive.
    #[default]
    Wall,
    /// The opposite side.
    Wrap,
}

/// The shape of a board: the open plane (the default), a walled board or a torus.
///
/// Parsed from Golly's notation, such as `P30,20` or `T100`; zero leaves an axis open. A bounded
/// board is centred: its top-left cell is (-(width / 2), -(height / 2)).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edges {
    boundary: Boundary,
    size: Size,
}

impl Edges {
    pub(crate) const OPEN: Self = Self { boundary: Boundary::Wall, size: Size::new(0, 0) };

    pub(crate) fn new(boundary: Boundary, size: Size) -> Self {
        if size == Size::default() { Self::OPEN } else { Self { boundary, size } }
    }

    /// `None` on the open plane.
    pub(crate) fn boundary(self) -> Option<Boundary> {
        (self != Self::OPEN).then_some(self.boundary)
    }

    /// Zero along an open axis.
    pub(crate) fn size(self) -> Size {
        self.size
    }

    /// The cells of the board. Along an open axis it reaches well past any legal coordinate.
    pub(crate) fn area(self) -> Area {
        let extent = |length| if length == 0 { 4 * COORDINATE_LIMIT as u64 } else { length };
        Area::centred(Size::new(extent(self.size.width), extent(self.size.height)))
    }

    /// The board's area, if both axes are bounded.
    pub(crate) fn finite_area(self) -> Option<Area> {
        (self.size.cells() > 0).then(|| self.area())
    }

    /// No way at all, and on a torus each way round it.
    pub(crate) fn laps(self) -> impl Iterator<Item = Offset> {
        let Size { width, height } =
            if self.boundary == Boundary::Wrap { self.size } else { Size::default() };
        let laps = NEIGHBOURS.map(|way| Offset::new(way.dx * width as i64, way.dy * height as i64));
        [Offset::ZERO].into_iter().chain(laps.into_iter().filter(|&lap| lap != Offset::ZERO))
    }

    /// The parts of the board that `area` covers, across a seam too.
    pub(crate) fn images(self, area: Area) -> impl Iterator<Item = Area> {
        self.laps().filter_map(move |lap| area.moved(lap).intersection(self.area()))
    }

    /// The cell of the board that `cell` stands for: itself, one across a seam, or none in a wall.
    #[inline]
    pub(crate) fn resolve(self, cell: Pos) -> Option<Pos> {
        let area = self.area();
        if area.contains(cell) {
            return Some(cell);
        }
        let Size { width, height } = area.size();
        (self.boundary == Boundary::Wrap).then(|| {
            let x = area.min.x + (cell.x - area.min.x).rem_euclid(width as i64);
            Pos::new(x, area.min.y + (cell.y - area.min.y).rem_euclid(height as i64))
        })
    }
}

impl FromStr for Edges {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let malformed = || RuleError::BadEdges(crate::text::excerpt(text));
        let mut letters = text.trim().chars();
        let boundary = match letters.next().map(|letter| letter.to_ascii_uppercase()) {
            Some('P') => Boundary::Wall,
            Some('T') if text.contains(['+', '-']) => {
                return Err(RuleError::Topology("Shifted torus"));
            }
            Some('T') => Boundary::Wrap,
            Some('K') => return Err(RuleError::Topology("Klein bottle")),
            Some('C') => return Err(RuleError::Topology("Cross-surface")),
            Some('S') => return Err(RuleError::Topology("Sphere")),
            _ => return Err(malformed()),
        };
        let sides = letters.as_str();
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        let side = |digits: &str| {
            let length = digits.trim().parse::<u64>().ok();
            length.filter(|&length| length <= COORDINATE_LIMIT as u64).ok_or_else(malformed)
        };
        Ok(Self::new(boundary, Size::new(side(width)?, side(height)?)))
    }
}

/// Golly's notation. The open plane is `P0,0`.
impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = if self.boundary == Boundary::Wall { 'P' } else { 'T' };
        write!(f, "{letter}{},{}", self.size.width, self.size.height)
    }
}
