//! The model: what the user's work must be, known without running Life.

use crate::life::{Area, Cells, Offset, Pos};

/// A column of blocks. Each piece has its own `x` and moves only vertically, so none ever touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub top_left: Pos,
    pub blocks: i64,
}

impl Piece {
    pub fn cells(self) -> impl Iterator<Item = Pos> {
        let corners = (0..self.blocks).map(move |block| self.top_left + Offset::new(0, 64 * block));
        corners.flat_map(|corner| Area::spanning(corner, corner + Offset::new(1, 1)).positions())
    }
}

pub fn cells_of(pieces: &[Piece]) -> Cells {
    pieces.iter().flat_map(|piece| piece.cells()).collect()
}

/// One undo step of a board: an edit or a jump.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelStep {
    pub generation: u64,
    /// All pieces on the board after the step, from left to right.
    pub pieces: Vec<Piece>,
}

/// The user's work, worked out from the requests alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The undo steps of the board in view, oldest first.
    pub steps: Vec<ModelStep>,
    /// The undo steps of each board that was left with pieces on it.
    pub boards_left: Vec<Vec<ModelStep>>,
}

impl Model {
    pub fn pieces_at(&self, generation: u64) -> &[Piece] {
        let step = self.steps.iter().rfind(|step| step.generation <= generation);
        step.map_or(&[], |step| &step.pieces)
    }

    pub fn latest_pieces(&self) -> Vec<Piece> {
        self.pieces_at(u64::MAX).to_vec()
    }

    pub fn leave_board(&mut self) {
        let has_pieces = !self.latest_pieces().is_empty();
        let steps = std::mem::take(&mut self.steps);
        if has_pieces {
            self.boards_left.push(steps);
        }
    }
}

/// The generation of each undo step, and the cells in [`PIECE_AREA`] after it.
pub type StepCells = Vec<(u64, Cells)>;

pub fn expected_steps(steps: &[ModelStep]) -> StepCells {
    steps.iter().map(|step| (step.generation, cells_of(&step.pieces))).collect()
}
