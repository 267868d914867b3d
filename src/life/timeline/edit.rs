//! What the user did to a board, and how the oldest of it is forgotten.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use serde::{Deserialize, Serialize};

use super::graph::PopulationGraph;
use crate::life::{BitPlanes, Cells, Metadata, engine::State};

/// Grows with each edit, and never repeats in a process.
pub type EditId = u64;

pub fn next_id() -> EditId {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Whether an edit is a step of undo by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UndoStep {
    New,
    /// Undone together with the edit before it, like the parts of one stroke.
    Continued,
}

#[derive(Serialize, Deserialize)]
pub enum Change {
    /// Another board: a start, a new rule, new edges, or a jump ahead.
    Whole(State),
    Patch {
        erase: Cells,
        draw: BitPlanes,
    },
}

impl Change {
    /// The whole board after the change, if the change holds it.
    pub fn whole(&self) -> Option<&State> {
        match self {
            Self::Whole(state) => Some(state),
            Self::Patch { .. } => None,
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Whole(state) => state.cells.memory(),
            Self::Patch { erase, draw } => erase.memory() + draw.memory(),
        }
    }

    fn apply_to(&self, board: &mut State) {
        match self {
            Self::Whole(state) => board.clone_from(state),
            Self::Patch { erase, draw } => board.cells.patch(erase, draw),
        }
    }
}

/// A change, and the run that followed from it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub(super) id: EditId,
    /// The edit in force when this one was made. A start has none.
    pub(super) parent: Option<EditId>,
    /// The last edit that is part of this one: itself, or one that a start has taken in.
    pub(super) work: EditId,
    /// Only a start has this.
    pub(super) about: Option<Arc<Metadata>>,
    /// The generation of the board after the change.
    pub generation: u64,
    /// The generation of the board before it.
    pub made_at: u64,
    /// The furthest generation played from here.
    pub reached: u64,
    pub change: Arc<Change>,
    pub undo_step: UndoStep,
    /// Whether it came with its run in place of another board, so that undo takes them back as one.
    pub(super) came_with_run: bool,
    pub graph: PopulationGraph,
}

impl Edit {
    pub fn new(generation: u64, made_at: u64, change: Change) -> Self {
        let id = next_id();
        Self {
            id,
            work: id,
            parent: None,
            about: None,
            generation,
            made_at,
            reached: generation,
            change: Arc::new(change),
            undo_step: UndoStep::New,
            came_with_run: false,
            graph: PopulationGraph::default(),
        }
    }

    pub(super) fn joins_the_last(&self) -> bool {
        self.undo_step == UndoStep::Continued || self.came_with_run
    }

    /// A jump only skips generations: it is nobody's work.
    pub fn is_jump(&self) -> bool {
        self.made_at < self.generation
    }

    pub fn memory(&self) -> u64 {
        (size_of::<Self>() + size_of::<Change>()) as u64
            + self.change.memory()
            + self.graph.memory()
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
pub fn first_board<'a>(timeline: impl Iterator<Item = &'a Edit>) -> State {
    let (mut board, mut first) = (State::default(), None);
    for edit in timeline.take_while(|edit| edit.generation == *first.get_or_insert(edit.generation))
    {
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
        let is_whole =
            |&index: &usize| (2..newest).contains(&index) && edits[index].change.whole().is_some();
        let Some(kept) = timeline.iter().copied().find(is_whole) else { return };

        // What was drawn before the run began belongs to its start.
        let earlier = timeline.iter().take_while(|&&index| index < kept);
        let earlier = earlier.map(|&index| &edits[index]);
        let taken_in = earlier.clone().filter(|edit| edit.generation == edits[0].generation).last();
        let (work, board) = (taken_in.map_or(0, |edit| edit.work), first_board(earlier));
        let start = &mut edits[0];
        (start.work, start.change) = (work, Arc::new(Change::Whole(board)));
        (start.reached, start.graph) = (start.generation, PopulationGraph::default());
        forgotten(start.id);
        edits[kept].parent = Some(edits[0].id);
        edits[kept].undo_step = UndoStep::New;
        edits.drain(1..kept).for_each(|edit| forgotten(edit.id));
    }
}
