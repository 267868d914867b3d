//! Going to another generation of a timeline, and visiting recent ones without leaving the present.

use super::{Snapshot, Timeline, keyframes::Checkpoint};
use crate::{life::engine::HashLifeRun, progress::Progress};

impl Timeline {
    /// Starts a seek, which playing then completes. Until then the board is a little earlier.
    pub(crate) fn begin_seek(&mut self, generation: u64) {
        let target = self.log.nearest_moment(generation);
        let checkpoint = Checkpoint::latest(target, &self.log, &self.keyframes);
        if !(checkpoint.moment..=target).contains(&self.present.moment()) {
            self.present = checkpoint.restore(self.limit);
            self.note_discontinuity();
        }
        self.seek_target = Some(target.generation);
        self.apply_due_edits();
    }

    /// Starts a seek after the log has changed its branch, which the present no longer lies on.
    pub(super) fn begin_seek_on_new_branch(&mut self, generation: u64) {
        let target = self.log.nearest_moment(generation);
        self.present = Checkpoint::latest(target, &self.log, &self.keyframes).restore(self.limit);
        self.note_discontinuity();
        self.begin_seek(generation);
    }

    pub(crate) fn cancel_seek(&mut self) {
        self.seek_target = None;
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.seek_target.is_some()
    }

    /// Returns the generation that a seek will arrive at, or else the present one.
    pub(crate) fn target_generation(&self) -> u64 {
        self.seek_target.unwrap_or(self.generation())
    }

    /// Calls `visit` with each board from `generations` ago to the present, edits included. Returns
    /// false, perhaps part way, if that would step more than `max_tile_steps` tiles.
    pub(crate) fn replay(
        &self,
        generations: u64,
        max_tile_steps: u64,
        mut visit: impl FnMut(&Snapshot),
    ) -> bool {
        let present = self.present.moment();
        let from = present.generation.saturating_sub(generations).max(self.log.first_generation());
        let first = self.log.moment_at(from);
        let checkpoint = Checkpoint::latest(first, &self.log, &self.keyframes);

        let mut later_edits = (first.position + 1..=present.position).map(|at| &self.log[at]);
        let is_continuous = later_edits.all(|edit| edit.change.whole().is_none());
        let steps = present.generation - checkpoint.moment.generation + 1;
        let tiles = self.present.board.tile_count().max(checkpoint.known_tile_count());
        let is_affordable = steps.saturating_mul(tiles.saturating_add(1)) <= max_tile_steps;
        if self.present.board.is_tree() || !is_continuous || !is_affordable {
            return false;
        }

        let mut cursor = checkpoint.restore(self.limit);
        let mut hashlife = HashLifeRun::default();
        let progress = Progress::default();
        let mut tile_steps = 0;
        loop {
            if cursor.board.generation() >= from {
                visit(&cursor.board);
            }
            if cursor.moment() >= present {
                return true;
            }
            if let Some(edit) = cursor.due_edit(&self.log) {
                cursor.apply(edit, self.limit);
                continue;
            }
            tile_steps += cursor.board.tile_count() + 1;
            // HashLife's cost cannot be told in advance, so a tree is not replayed.
            if cursor.board.is_tree()
                || tile_steps > max_tile_steps
                || cursor.board.advance(1, &mut hashlife, self.limit, &progress).is_err()
            {
                return false;
            }
        }
    }
}
