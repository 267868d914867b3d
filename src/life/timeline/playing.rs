//! Playing forwards along a timeline, which replays its edits and records keyframes on the way.

use super::{PopulationSample, Snapshot, Timeline};
use crate::{
    life::{LimitError, engine::HashLifeRun},
    progress::Progress,
};

impl Timeline {
    /// See [`Universe::count_neighbours`](crate::life::Universe). A tree cannot be counted, and
    /// advances by [`Self::show_advanced`] instead.
    pub(crate) fn count_neighbours(
        &mut self,
        should_pause: impl FnMut() -> bool,
    ) -> Result<bool, LimitError> {
        let Some(universe) = self.present.board.universe_mut() else { return Ok(false) };
        universe.count_neighbours(should_pause)
    }

    /// Shows the counted generation, with any edits that were made in it, and records it.
    pub(crate) fn apply_update(&mut self) {
        let Some(universe) = self.present.board.universe_mut() else { return };
        universe.apply_update();
        self.apply_due_edits();
        if self.keyframes.is_due(&self.present.board) {
            self.record_keyframe();
        }
    }

    /// Returns the most generations that may pass before the next edit or the end of a seek.
    pub(crate) fn generations_to_next_stop(&self) -> u64 {
        let next_edit = self.log.next_edit_generation(self.present.position);
        let stop = next_edit.into_iter().chain(self.seek_target).min();
        stop.unwrap_or(u64::MAX) - self.generation()
    }

    /// Shows and records `board`, which is the present after generations that were computed
    /// elsewhere. There must be no more of those than [`Self::generations_to_next_stop`].
    pub(crate) fn show_advanced(&mut self, board: Snapshot, is_keyframe: bool) {
        debug_assert!(board.generation() - self.generation() <= self.generations_to_next_stop());
        self.present.board = board;
        self.apply_due_edits();
        if is_keyframe || !self.present.board.is_tree() {
            self.record_keyframe();
        }
    }

    /// Adds the present to the population graph, and returns its population.
    pub(crate) fn sample_population(&mut self) -> u128 {
        let population = self.present.board.population();
        let sample = PopulationSample { generation: self.generation(), population };
        let graph = &mut self.log[self.present.position].graph;
        let memory_before = graph.memory();
        graph.record(sample);
        if graph.memory() > memory_before {
            self.keyframes.thin_to(self.keyframe_budget());
        }
        population
    }

    pub(super) fn play_to(&mut self, generation: u64) -> Result<(), LimitError> {
        let mut hashlife = HashLifeRun::default();
        let progress = Progress::default();
        while self.generation() < generation {
            if self.present.board.is_tree() {
                let most = self.generations_to_next_stop().min(generation - self.generation());
                let mut board = self.present.board.clone();
                board.advance(most, &mut hashlife, self.limit, &progress)?;
                let is_keyframe = true;
                self.show_advanced(board, is_keyframe);
            } else {
                self.count_neighbours(|| false)?;
                self.apply_update();
            }
        }
        Ok(())
    }

    /// Replays the edits that were made in the present generation, and ends a seek that has arrived.
    #[inline]
    pub(super) fn apply_due_edits(&mut self) {
        let generation = self.generation();
        let reached = &mut self.log[self.present.position].reached;
        *reached = generation.max(*reached);
        while let Some(edit) = self.present.due_edit(&self.log) {
            self.present.apply(edit, self.limit);
            if edit.change.whole().is_some() {
                self.note_discontinuity();
            }
        }
        self.seek_target.take_if(|target| *target <= generation);
    }

    pub(super) fn note_discontinuity(&mut self) {
        self.keyframes.schedule_next(&self.present.board, self.present.board.population());
        self.discontinuities += 1;
    }

    pub(super) fn record_keyframe(&mut self) {
        let population = self.sample_population();
        let edit = self.log[self.present.position].id;
        self.keyframes.record(edit, &self.present.board, self.keyframe_budget());
        self.keyframes.schedule_next(&self.present.board, population);
    }

    pub(super) fn keyframe_budget(&self) -> u64 {
        self.budget.0.saturating_sub(self.log.memory())
    }
}
