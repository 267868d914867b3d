//! Edges as Golly writes them after a rule: `P30,20`, `T30+5,20`, `K30*,20`, `C30,20` or `S30`.

use std::{fmt, str::FromStr};

use super::{Axis, Boundary, Edges};
use crate::life::{COORDINATE_LIMIT, RuleError, Size};

/// The width or the height, and how the two sides of that length are joined.
#[derive(Clone, Copy)]
struct SideNotation {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

impl SideNotation {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('+');
        let (start, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = start.strip_suffix('*').unwrap_or(start);
        Some(Self {
            length: digits.parse().ok().filter(|&length| length <= COORDINATE_LIMIT as u64)?,
            is_twisted: digits != start,
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

impl FromStr for Edges {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let malformed = || RuleError::BadEdges(crate::text::excerpt(text));
        let mut letters = text.trim().chars();
        let letter = letters.next().map(|letter| letter.to_ascii_uppercase());
        let (across, down) = match letters.as_str().split_once(',') {
            Some((across, down)) => SideNotation::parse(across).zip(SideNotation::parse(down)),
            None => SideNotation::parse(letters.as_str())
                .map(|side| (side, SideNotation { is_twisted: false, shift: 0, ..side })),
        }
        .ok_or_else(malformed)?;

        let refuse = |why| Err(RuleError::Topology(why));
        let boundary = match (letter, across.shift, down.shift) {
            (Some('K'), ..) if across.is_twisted && down.is_twisted => {
                return refuse("a Klein bottle has one twisted pair of sides, and C has two");
            }
            (Some('K'), shift, 0) if across.is_twisted => {
                Boundary::Klein { twisted: Axis::Horizontal, is_shifted: shift != 0 }
            }
            (Some('K'), 0, shift) if !across.is_twisted && (down.is_twisted || shift == 0) => {
                Boundary::Klein { twisted: Axis::Vertical, is_shifted: shift != 0 }
            }
            (Some('K'), ..) => return refuse("a Klein bottle's shift follows its star"),
            (Some('P' | 'T' | 'C' | 'S'), ..) if across.is_twisted || down.is_twisted => {
                return refuse("only a Klein bottle, K, has a star");
            }
            (Some('P'), 0, 0) => Boundary::Wall,
            (Some('T'), 0, 0) => Boundary::Wrap,
            (Some('T'), by, 0) => Boundary::Shifted { along: Axis::Horizontal, by },
            (Some('T'), 0, by) => Boundary::Shifted { along: Axis::Vertical, by },
            (Some('T'), ..) => return refuse("only one pair of sides can be shifted"),
            (Some('C'), 0, 0) => Boundary::CrossSurface,
            (Some('S'), 0, 0) if across.length == down.length => Boundary::Sphere,
            (Some('S'), 0, 0) => return refuse("a sphere is as high as it is wide"),
            (Some('P' | 'C' | 'S'), ..) => {
                return refuse("only a torus or a Klein bottle can be shifted");
            }
            _ => return Err(malformed()),
        };
        let size = Size::new(across.length, down.length);
        if boundary.is_skewed() && size.cell_count() == 0 {
            return refuse("only walls and a plain torus can be endless one way");
        }
        Ok(Self::new(boundary, size))
    }
}

/// Writes Golly's notation. The open plane is `P0,0`.
impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Size { width, height } = self.size;
        let (letter, axis, join) = match self.boundary {
            Boundary::Wall => ('P', Axis::Horizontal, String::new()),
            Boundary::Wrap => ('T', Axis::Horizontal, String::new()),
            Boundary::Shifted { along, by } => ('T', along, format!("{by:+}")),
            Boundary::Klein { twisted, is_shifted } => {
                ('K', twisted, if is_shifted { "*+1" } else { "*" }.into())
            }
            Boundary::CrossSurface => ('C', Axis::Horizontal, String::new()),
            Boundary::Sphere => return write!(f, "S{width}"),
        };
        match axis {
            Axis::Horizontal => write!(f, "{letter}{width}{join},{height}"),
            Axis::Vertical => write!(f, "{letter}{width},{height}{join}"),
        }
    }
}
