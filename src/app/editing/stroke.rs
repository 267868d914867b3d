//! One press, drag and release of the brush.

use bevy::prelude::World;

use super::{Editor, commit};
use crate::life::{Area, Cells, Offset, Pos, Size, history::UndoStep};

/// A pointer cannot cross more cells than this between two events, unless the view has leapt.
const LONGEST_SEGMENT: i64 = 8192;

pub struct Stroke {
    /// Where the next segment starts.
    from: Pos,
    /// A stroke sets every cell the same way, so crossing itself toggles nothing back.
    draws: bool,
    is_straight: bool,
    step: UndoStep,
}

impl Stroke {
    pub fn new(from: Pos, draws: bool, is_straight: bool) -> Self {
        Self { from, draws, is_straight, step: UndoStep::New }
    }

    /// What the brush and its mirror images cover on the way to `to`.
    pub fn cells_to(&self, to: Pos, editor: &Editor) -> Cells {
        let width = i64::from(editor.brush);
        let tip = Area::centred(Size::new(width as u64, width as u64));
        let doubled = |along: i64| 2 * along + 1 - width % 2;
        let is_round = |cell: &Pos| {
            width <= 2 || doubled(cell.x).pow(2) + doubled(cell.y).pow(2) < width * width
        };
        let tip: Vec<Offset> =
            tip.positions().filter(is_round).map(|cell| cell - Pos::ORIGIN).collect();
        let cells =
            line(self.from, to).flat_map(|cell| tip.iter().map(move |&offset| cell + offset));
        editor.symmetry.repeat(&cells.collect(), editor.symmetry_frame)
    }

    pub fn extend(&mut self, to: Pos, is_release: bool, editor: &Editor, world: &mut World) {
        // Staying on a cell draws it once, though the board may run on and kill it.
        let is_resting = to == self.from && self.step == UndoStep::Continued;
        if self.is_straight && !is_release || is_resting {
            return;
        }
        let cells = self.cells_to(to, editor);
        let (erase, draw) =
            if self.draws { (Cells::default(), cells) } else { (cells, Cells::default()) };
        if commit(world, erase, draw, self.step) {
            self.step = UndoStep::Continued;
        }
        self.from = to;
    }
}

/// The cells nearest to the line between two, with no gaps.
fn line(from: Pos, to: Pos) -> impl Iterator<Item = Pos> {
    let from = if (to - from).steps() > LONGEST_SEGMENT { to } else { from };
    let (way, steps) = (to - from, (to - from).steps().max(1));
    let along = move |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| from + Offset::new(along(way.dx, step), along(way.dy, step)))
}
