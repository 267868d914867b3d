//! The model: what the user's work must be, known without running Life.

use std::collections::BTreeMap;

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
    /// The undo steps of each board, oldest first, by the key of the board's files.
    pub boards: BTreeMap<String, Vec<ModelStep>>,
}

impl Model {
    pub fn steps(&self, key: &str) -> &[ModelStep] {
        self.boards.get(key).map_or(&[], |steps| steps)
    }

    pub fn pieces_at(&self, key: &str, generation: u64) -> &[Piece] {
        let step = self.steps(key).iter().rfind(|step| step.generation <= generation);
        step.map_or(&[], |step| &step.pieces)
    }

    pub fn latest_pieces(&self, key: &str) -> Vec<Piece> {
        self.pieces_at(key, u64::MAX).to_vec()
    }

    pub fn has_work(&self, key: &str) -> bool {
        !self.latest_pieces(key).is_empty()
    }
}

/// The generation of each undo step, and the cells of the pieces after it.
pub type StepCells = Vec<(u64, Cells)>;

pub fn expected_steps(steps: &[ModelStep]) -> StepCells {
    steps.iter().map(|step| (step.generation, cells_of(&step.pieces))).collect()
}
