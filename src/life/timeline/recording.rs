//! A run as a plain value: what a timeline starts from, and what is saved of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, Edit, EditId, EditLog, Snapshot};
use crate::life::{MemoryLimit, Metadata, Pattern};

/// One branch of edits, and one moment on it. It has no keyframes, and cloning shares its cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub metadata: Arc<Metadata>,
    pub present: Snapshot,
    pub(super) log: Arc<EditLog>,
    /// The position of the last edit that `present` includes.
    pub(super) position: usize,
}

impl Recording {
    /// Makes a run that has yet to take its first step.
    pub fn new(start: Pattern, metadata: Metadata, limit: MemoryLimit) -> Self {
        let present = Snapshot::of(&start, limit);
        let edit = Edit::new(start.generation, start.generation, Change::Whole(start));
        let log = Arc::new(EditLog::from_branch(vec![edit]));
        Self { metadata: Arc::new(metadata), present, log, position: 0 }
    }

    /// Returns `None` unless `edits` make a run, in which `present` follows the edit at `position`.
    pub fn from_parts(
        metadata: Metadata,
        edits: Vec<Edit>,
        position: usize,
        present: Snapshot,
    ) -> Option<Self> {
        let is_reachable = |[previous, edit]: &[Edit; 2]| {
            previous.generation <= edit.generation
                && (edit.change.whole().is_some() || edit.generation <= previous.reached)
        };
        let in_force = edits.get(position)?;
        let generation = present.generation();
        let is_valid = edits[0].change.whole().is_some()
            && edits.iter().all(|edit| edit.generation <= edit.reached)
            && edits.array_windows().all(is_reachable)
            && (in_force.generation..=in_force.reached).contains(&generation)
            && edits.get(position + 1).is_none_or(|next| generation < next.generation);
        let log = Arc::new(EditLog::from_branch(edits));
        is_valid.then(|| Self { metadata: Arc::new(metadata), present, log, position })
    }

    pub fn log(&self) -> &EditLog {
        &self.log
    }

    /// Returns the run's start, and then each edit in turn.
    pub fn edits(&self) -> &[Edit] {
        self.log.in_order_made()
    }

    pub fn has_edit(&self, id: EditId) -> bool {
        self.log.iter().any(|edit| edit.includes(id))
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Returns the board that the run began with, as it was edited before its first step.
    pub fn start(&self) -> Pattern {
        self.log.first_board()
    }
}
