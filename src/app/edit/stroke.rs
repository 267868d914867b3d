//! The cells that a brush covers.

use crate::life::{Area, Cells, Offset, Pos, Size, Symmetry};

/// A pointer cannot cross more cells than this between two events, unless the view has leapt.
const LONGEST_SEGMENT: i64 = 8192;

pub struct Brush {
    /// In cells.
    pub width: u8,
    pub symmetry: Symmetry,
    /// Strokes are mirrored about the middle of this.
    pub frame: Area,
}

impl Default for Brush {
    fn default() -> Self {
        Self { width: 1, symmetry: Symmetry::None, frame: Area::of(Pos::ORIGIN) }
    }
}

impl Brush {
    /// What the brush and its mirror images cover on the way between two cells.
    pub fn sweep(&self, from: Pos, to: Pos) -> Cells {
        let width = i64::from(self.width);
        let tip = Area::centred(Size::new(width as u64, width as u64));
        let doubled = |along: i64| 2 * along + 1 - width % 2;
        let is_round = |cell: &Pos| {
            width <= 2 || doubled(cell.x).pow(2) + doubled(cell.y).pow(2) < width * width
        };
        let tip: Vec<Offset> =
            tip.positions().filter(is_round).map(|cell| cell - Pos::ORIGIN).collect();
        let from = if (to - from).steps() > LONGEST_SEGMENT { to } else { from };
        let cells = from.line(to).flat_map(|cell| tip.iter().map(move |&offset| cell + offset));
        self.symmetry.repeat(&cells.collect(), self.frame)
    }
}
