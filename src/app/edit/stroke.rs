//! The cells that a brush covers.

use crate::life::{Afterlife, Area, Cells, Ink, Lattice, Offset, Pos, Symmetry};

/// A pointer cannot cross more cells than this between two events, unless the view has leapt.
const LONGEST_SEGMENT: i64 = 8192;

pub struct Brush {
    /// In cells.
    pub width: u8,
    pub ink: Ink,
    pub symmetry: Symmetry,
    /// Strokes are mirrored about the middle of this.
    pub frame: Area,
}

impl Default for Brush {
    fn default() -> Self {
        Self { width: 1, ink: Ink::ALIVE, symmetry: Symmetry::None, frame: Area::of(Pos::ORIGIN) }
    }
}

impl Brush {
    /// Its ink if there is such a state, and live cells if not.
    pub fn ink_under(&self, afterlife: Afterlife) -> Ink {
        afterlife.ink(self.ink.state().into()).filter(|&ink| ink == self.ink).unwrap_or(Ink::ALIVE)
    }

    /// What the brush and its mirror images cover on the way between two cells.
    pub fn sweep(&self, from: Pos, to: Pos, lattice: Lattice) -> Cells {
        let tip = self.tip(lattice);
        let from = if (to - from).steps() > LONGEST_SEGMENT { to } else { from };
        let cells = lattice.line(from, to).flat_map(|cell| tip.iter().map(move |&way| cell + way));
        self.symmetry.repeat(&cells.collect(), self.frame, lattice)
    }

    /// Round as it is shown. An even width has its middle between cells.
    fn tip(&self, lattice: Lattice) -> Vec<Offset> {
        let (width, off_middle) = (f64::from(self.width), f64::from(1 - self.width % 2) / 2.0);
        let is_inside = |cell: &Pos| {
            let [x, y] = lattice.shown([cell.x, cell.y].map(|along| along as f64 + off_middle));
            x.hypot(y) < width / 2.0
        };
        let square = Area::of(Pos::ORIGIN).grown(self.width.into());
        square.positions().filter(is_inside).map(|cell| cell - Pos::ORIGIN).collect()
    }
}
