//! One thing that the user did to a board.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use serde::{Deserialize, Serialize};

use super::graph::PopulationGraph;
use crate::life::{BitPlanes, Cells, Pattern};

/// Identifies an edit. Later edits have larger ids, and no id repeats in a process.
pub type EditId = u64;

pub fn next_id() -> EditId {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Whether an edit is a step of undo by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UndoStep {
    New,
    /// The edit is undone together with the one before it, as the rest of a stroke is.
    Continued,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Change {
    /// The whole board is replaced: by a run's start, a new rule, new edges, or a jump ahead.
    Whole(Pattern),
    /// The cells of `erase` are emptied, and then `draw` is laid over what is left.
    Patch { erase: Cells, draw: BitPlanes },
}

impl Change {
    /// Returns the whole board after the change, unless the change is a patch.
    pub fn whole(&self) -> Option<&Pattern> {
        match self {
            Self::Whole(pattern) => Some(pattern),
            Self::Patch { .. } => None,
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Whole(pattern) => pattern.cells.memory(),
            Self::Patch { erase, draw } => erase.memory() + draw.memory(),
        }
    }

    pub(super) fn apply_to(&self, board: &mut Pattern) {
        match self {
            Self::Whole(pattern) => board.clone_from(pattern),
            Self::Patch { erase, draw } => board.cells.patch(erase, draw),
        }
    }
}

/// A change, and what is known of the generations that followed from it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub(super) id: EditId,
    /// The id of the newest change that is part of this edit. It differs from `id` once a stroke
    /// has been extended, or once a run's start has absorbed forgotten edits. Outside this module,
    /// an edit is known by this id, so that a changed edit is never taken for the same one.
    pub(super) latest_id: EditId,
    /// The edit that was in force when this one was made. A run's start has none.
    pub(super) parent: Option<EditId>,
    /// The generation of the board after the change.
    pub generation: u64,
    /// The generation of the board before the change.
    pub made_at: u64,
    /// The furthest generation that has been played from this edit.
    pub reached: u64,
    pub change: Arc<Change>,
    pub undo_step: UndoStep,
    pub graph: PopulationGraph,
}

impl Edit {
    pub fn new(generation: u64, made_at: u64, change: Change) -> Self {
        let id = next_id();
        Self {
            id,
            latest_id: id,
            parent: None,

            generation,
            made_at,
            reached: generation,
            change: Arc::new(change),
            undo_step: UndoStep::New,

            graph: PopulationGraph::default(),
        }
    }

    /// Makes a later patch part of this edit, which must be a patch in the same generation.
    pub(super) fn extend(&mut self, later_erase: &Cells, later_draw: &BitPlanes) {
        if let Change::Patch { erase, draw } = Arc::make_mut(&mut self.change) {
            if !later_erase.is_empty() {
                erase.add(later_erase);
                *draw = draw.without(later_erase);
            }
            draw.overwrite_with(later_draw);
        }
        self.latest_id = next_id();
        self.forget_later_generations();
    }

    /// Drops what was learnt by playing on from this edit, after its change has been altered.
    pub(super) fn forget_later_generations(&mut self) {
        self.reached = self.generation;
        self.graph = PopulationGraph::default();
    }

    pub fn latest_id(&self) -> EditId {
        self.latest_id
    }

    pub(super) fn is_undone_with_previous(&self) -> bool {
        self.undo_step == UndoStep::Continued
    }

    /// Whether the edit only skips generations, and so holds no work of the user's.
    pub fn is_jump(&self) -> bool {
        self.made_at < self.generation
    }

    pub fn memory(&self) -> u64 {
        (size_of::<Self>() + size_of::<Change>()) as u64
            + self.change.memory()
            + self.graph.memory()
    }
}
