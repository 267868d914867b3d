//! What the user did to a board, and how the oldest of it is forgotten.

use super::{UndoStep, graph::Graph};
use crate::life::{About, Cells, Pattern};

/// Grows with each edit and is never reused.
pub type EditId = u64;

pub enum Change {
    /// A new board with a timeline of its own.
    Start(Pattern, About),
    /// Another board on the same timeline: a new rule, new edges, or a jump ahead.
    Replace(Pattern),
    Patch {
        erase: Cells,
        draw: Cells,
    },
}

impl Change {
    /// The whole board after the change, if the change holds it.
    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Start(pattern, _) | Self::Replace(pattern) => Some(pattern),
            Self::Patch { .. } => None,
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Start(pattern, _) | Self::Replace(pattern) => pattern.cells.memory(),
            Self::Patch { erase, draw } => erase.memory() + draw.memory(),
        }
    }

    fn apply_to(&self, board: &mut Pattern) {
        match self {
            Self::Start(pattern, _) | Self::Replace(pattern) => board.clone_from(pattern),
            Self::Patch { erase, draw } => {
                board.cells = board.cells.without(erase);
                board.cells.add(draw);
            }
        }
    }
}

/// A change, and the run that followed from it.
pub struct Edit {
    pub id: EditId,
    /// The edit in force when this one was made. A start has none.
    pub parent: Option<EditId>,
    /// The generation of the board after the change.
    pub generation: u64,
    /// The generation of the board before it.
    pub made_at: u64,
    /// The furthest generation played from here.
    pub reached: u64,
    pub change: Change,
    pub step: UndoStep,
    pub graph: Graph,
}

impl Edit {
    pub fn new(
        id: EditId,
        parent: Option<EditId>,
        generation: u64,
        made_at: u64,
        change: Change,
    ) -> Self {
        let (step, graph) = (UndoStep::New, Graph::default());
        Self { id, parent, generation, made_at, reached: generation, change, step, graph }
    }

    pub fn memory(&self) -> u64 {
        size_of::<Self>() as u64 + self.change.memory() + self.graph.memory()
    }
}

fn index_of(edits: &[Edit], id: EditId) -> Option<usize> {
    edits.binary_search_by_key(&id, |edit| edit.id).ok()
}

/// The indices of the edits that lead to `last`, from their start onwards.
pub fn ancestry(edits: &[Edit], last: usize) -> Vec<usize> {
    let parent = |&index: &usize| index_of(edits, edits[index].parent?);
    let mut indices: Vec<usize> = std::iter::successors(Some(last), parent).collect();
    indices.reverse();
    indices
}

/// The board after those edits of `timeline` that were made in its first generation.
pub fn first_board(edits: &[Edit], timeline: &[usize]) -> Pattern {
    let mut board = Pattern::default();
    let in_order = timeline.iter().map(|&index| &edits[index]);
    for edit in in_order.take_while(|edit| edit.generation == edits[timeline[0]].generation) {
        edit.change.apply_to(&mut board);
    }
    board
}

/// Forgets edits until they fit in `room` bytes: earlier runs first, then the early middle of the
/// present run. The run's start and the newest step of undo always stay. `forgotten` hears of
/// each edit whose keyframes no longer hold.
pub fn forget_oldest(edits: &mut Vec<Edit>, room: u64, mut forgotten: impl FnMut(EditId)) {
    while edits.iter().map(Edit::memory).sum::<u64>() > room {
        let newest = edits.len() - 1;
        if let Some(second_run) = (1..newest).find(|&index| edits[index].parent.is_none()) {
            edits.drain(..second_run).for_each(|edit| forgotten(edit.id));
            continue;
        }
        let timeline = ancestry(edits, newest);
        let is_whole = |&index: &usize| {
            (2..newest).contains(&index) && edits[index].change.pattern().is_some()
        };
        let Some(kept) = timeline.iter().copied().find(is_whole) else { return };

        // What was drawn before the run began belongs to its start.
        let board =
            first_board(edits, &timeline[..timeline.partition_point(|&index| index < kept)]);
        let start = &mut edits[0];
        if let Change::Start(pattern, _) = &mut start.change {
            *pattern = board;
        }
        (start.reached, start.graph) = (start.generation, Graph::default());
        forgotten(start.id);
        edits[kept].parent = Some(edits[0].id);
        edits[kept].step = UndoStep::New;
        edits.drain(1..kept).for_each(|edit| forgotten(edit.id));
    }
}
