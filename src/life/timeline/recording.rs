//! A run apart from its history: how one begins, and how it is put away and taken up again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Snapshot,
    edit::{self, Change, Edit, EditId},
};
use crate::life::{MemoryLimit, Metadata, engine::State};

/// A timeline, and one moment on it. Cloning shares the cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub metadata: Arc<Metadata>,
    pub present: Snapshot,
    /// The start, then each edit in turn.
    pub(super) edits: Vec<Edit>,
    /// The index of the last edit that `present` includes.
    pub(super) position: usize,
}

impl Recording {
    /// A run that has yet to take its first step.
    pub fn new(start: impl Into<State>, about: Metadata, limit: MemoryLimit) -> Self {
        let start = start.into();
        let (present, generation) = (Snapshot::of(&start, limit), start.generation);
        let edits = vec![Edit::new(generation, generation, Change::Whole(start))];
        Self { metadata: Arc::new(about), present, edits, position: 0 }
    }

    /// `None` unless the edits make a timeline, and `present` lies on it after that at `position`.
    pub fn from_parts(
        about: Metadata,
        edits: Vec<Edit>,
        position: usize,
        present: Snapshot,
    ) -> Option<Self> {
        let follows = |pair: &[Edit]| {
            let stands_alone = pair[1].change.whole().is_some();
            pair[0].generation <= pair[1].generation
                && (stands_alone || pair[1].generation <= pair[0].reached)
        };
        let is_sound = |edit: &Edit| edit.generation <= edit.reached;
        let (in_force, generation) = (edits.get(position)?, present.generation());
        let holds = edits[0].change.whole().is_some()
            && edits.iter().all(is_sound)
            && edits.windows(2).all(follows)
            && (in_force.generation..=in_force.reached).contains(&generation)
            && edits.get(position + 1).is_none_or(|next| generation < next.generation);
        holds.then(|| Self { metadata: Arc::new(about), present, edits, position })
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn has_edit(&self, id: EditId) -> bool {
        self.edits.iter().any(|edit| edit.work == id)
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// The board that the run began with, as edited before its first step.
    pub fn start(&self) -> State {
        edit::first_board(self.edits.iter())
    }
}
