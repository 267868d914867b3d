//! A run as a plain value: what a timeline starts from, and what is saved of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{AnnotationLog, Change, Edit, EditLog, Snapshot};
use crate::life::{MemoryLimit, Metadata, Pattern};

/// A run's edits, and one moment of it. It has no keyframes, and cloning shares its cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub metadata: Arc<Metadata>,
    pub annotation_log: AnnotationLog,
    pub present: Snapshot,
    pub(super) log: Arc<EditLog>,
    /// The position of the last edit that `present` includes.
    pub(super) position: usize,
    /// The generation that a timeline seeks to, if that is later than `present`.
    pub target_generation: u64,
}

impl Recording {
    /// Makes a run that has yet to take its first step.
    pub fn new(start: Pattern, metadata: Metadata, limit: MemoryLimit) -> Self {
        let present = Snapshot::of(&start, limit);
        let generation = start.generation;
        let log = EditLog::starting_with(Edit::new(generation, generation, Change::Whole(start)));
        Self {
            metadata: Arc::new(metadata),
            annotation_log: AnnotationLog::default(),
            present,
            log: Arc::new(log),
            position: 0,
            target_generation: generation,
        }
    }

    /// Returns `None` unless `present` follows from the edit at `position`.
    pub fn from_parts(
        metadata: Metadata,
        log: EditLog,
        position: usize,
        present: Snapshot,
    ) -> Option<Self> {
        let in_force = log.get(position)?;
        let generation = present.generation();
        let is_valid = (in_force.generation..=in_force.reached).contains(&generation)
            && log.next_edit_generation(position).is_none_or(|next| generation <= next);
        is_valid.then(|| Self {
            metadata: Arc::new(metadata),
            annotation_log: AnnotationLog::default(),
            present,
            log: Arc::new(log),
            position,
            target_generation: generation,
        })
    }

    pub fn log(&self) -> &EditLog {
        &self.log
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Returns the board that the run began with, as it was edited before its first step.
    pub fn start(&self) -> Pattern {
        self.log.first_board()
    }
}
