//! Replays a run: a board that knows which of the run's edits it already includes.

use serde::{Deserialize, Serialize};

use super::{Change, Edit, EditLog, Snapshot, edit_log::Moment};
use crate::life::MemoryLimit;

/// A board at one moment of a run. To replay the run, apply each edit that is due, advance the
/// board no further than the next edit, and repeat.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    pub board: Snapshot,
    /// The position in the [`EditLog`] of the last edit that `board` includes.
    pub position: usize,
}

impl Cursor {
    pub fn moment(&self) -> Moment {
        Moment { position: self.position, generation: self.board.generation() }
    }

    /// Returns the next edit, if it was made in the board's generation.
    #[inline]
    pub fn due_edit<'a>(&self, log: &'a EditLog) -> Option<&'a Edit> {
        log.get(self.position + 1).filter(|edit| edit.generation == self.board.generation())
    }

    /// Applies the edit that [`Self::due_edit`] returned.
    pub fn apply(&mut self, edit: &Edit, limit: MemoryLimit) {
        match &*edit.change {
            Change::Patch { erase, draw } => self.board.patch(erase, draw),
            Change::Whole(pattern) => self.board = Snapshot::of(pattern, limit),
        }
        self.position += 1;
    }
}
