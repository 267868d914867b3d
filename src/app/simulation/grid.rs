//! The [`Grid`] resource: the board on show, and its past.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use crate::{
    analysis::Forecast,
    app::jobs::{BoardId, LeftAtExit, Revision},
    life::{
        Annotation, Area, BitPlanes, Cells, LimitError, MemoryLimit, Metadata, Pattern, Ruleset,
        Timeline,
        timeline::{EditId, EditLog, Recording, Snapshot, UndoStep},
    },
    picture::{TexelMap, TexelRect},
};

/// A seek that is shorter than this shows none of the boards that it passes through.
const UNSEEN_SEEK: Duration = Duration::from_millis(300);
/// A seek that is longer than this is shown as work in progress.
const SLOW_SEEK: Duration = Duration::from_millis(700);

/// Another board is on show, or the same board has begun another run.
#[derive(Event)]
pub struct BoardShown;

/// The board on show. [`Grid::present`] gives its cells, whether the grid engine (a `Universe`) or
/// HashLife holds them.
#[derive(Resource)]
pub struct Grid {
    board_id: BoardId,
    timeline: Timeline,
    /// Counting is slow on a large board, so it is done once a frame.
    population: u128,
    population_counted_at: Option<Revision>,
    /// How long the present seek has taken.
    seek_time: Duration,
    /// Where the grid leaves its run as it is dropped, so that it can be saved.
    pub at_exit: Option<LeftAtExit<Recording>>,
}

impl Grid {
    pub fn blank(limit: MemoryLimit) -> Self {
        Self::new(BoardId::default(), Recording::new(Pattern::default(), default(), limit), limit)
    }

    pub fn new(board_id: BoardId, recording: Recording, limit: MemoryLimit) -> Self {
        Self {
            board_id,
            timeline: Timeline::from_recording(recording, limit),
            population: 0,
            population_counted_at: None,
            seek_time: Duration::ZERO,
            at_exit: None,
        }
    }

    /// Returns the bytes that the present and its past take.
    pub fn memory(&self) -> u64 {
        self.present().memory() + self.timeline.memory()
    }

    /// Returns the present generation. A job can take a clone of it at no cost.
    pub fn present(&self) -> &Snapshot {
        self.timeline.present()
    }

    /// Returns the run's edits, its population graph, and what can be undone.
    pub fn log(&self) -> &EditLog {
        self.timeline.log()
    }

    /// Identifies the run. A hunt or a tour has one run after another on the same board.
    pub fn run_id(&self) -> EditId {
        self.log()[0].latest_id()
    }

    pub fn generation(&self) -> u64 {
        self.timeline.generation()
    }

    pub fn ruleset(&self) -> Ruleset {
        self.present().ruleset()
    }

    pub fn limit(&self) -> MemoryLimit {
        self.timeline.limit()
    }

    pub fn revision(&self) -> Revision {
        Revision {
            board_id: self.board_id,
            edit: self.timeline.edit_at_present(),
            generation: self.generation(),
        }
    }

    /// Identifies all of the user's work on this board, by the newest edit that is neither undone nor
    /// a jump. That edit may be later than the present.
    pub fn last_edit(&self) -> EditId {
        self.last_edit_by(u64::MAX)
    }

    /// Identifies the user's work up to `generation`.
    pub fn last_edit_by(&self, generation: u64) -> EditId {
        self.log().last_edit_by(generation)
    }

    pub fn edits_before_present(&self) -> usize {
        self.timeline.position()
    }

    /// Changes whenever the cells are swapped for others, rather than stepped or drawn on.
    pub fn discontinuities(&self) -> u64 {
        self.timeline.discontinuities()
    }

    /// Returns the population as of this frame's last tick.
    pub fn population(&self) -> u128 {
        self.population
    }

    /// Whether [`Self::population`] is that of the present.
    pub fn is_population_current(&self) -> bool {
        self.population_counted_at == Some(self.revision())
    }

    pub fn metadata(&self) -> Arc<Metadata> {
        self.timeline.metadata()
    }

    pub fn set_metadata(&mut self, metadata: Metadata) {
        self.timeline.set_metadata(metadata);
    }

    pub fn recording(&self) -> Recording {
        self.timeline.recording()
    }

    /// Reads the density of the cells in `rect` into `texels`.
    pub fn observe(&self, texels: &mut TexelMap, rect: TexelRect) {
        texels.observe(self.present(), rect);
    }

    /// See [`Timeline::replay`].
    pub fn replay(
        &self,
        generations: u64,
        max_tile_steps: u64,
        visit: impl FnMut(&Snapshot),
    ) -> bool {
        self.timeline.replay(generations, max_tile_steps, visit)
    }

    /// Returns what the next generation will do to the cells of `area`, which must be small.
    pub fn forecast(&self, area: Area) -> Forecast<'_> {
        Forecast::new(self.present(), area)
    }
}

/// Playing and seeking.
impl Grid {
    /// Counts every cell's neighbours, and works out its next state out of sight. Returns whether
    /// that is complete. If `should_pause` has interrupted it, the next call resumes.
    pub(super) fn count_neighbours(
        &mut self,
        should_pause: impl FnMut() -> bool,
    ) -> Result<bool, LimitError> {
        self.timeline.count_neighbours(should_pause)
    }

    /// Gives every cell its next state at once.
    pub(super) fn apply_update(&mut self) {
        self.timeline.apply_update();
    }

    /// See [`Timeline::generations_to_next_stop`].
    pub(super) fn generations_to_next_stop(&self) -> u64 {
        self.timeline.generations_to_next_stop()
    }

    /// See [`Timeline::show_advanced`].
    pub(super) fn show_advanced(&mut self, board: Snapshot, is_keyframe: bool) {
        self.timeline.show_advanced(board, is_keyframe);
    }

    pub fn begin_seek(&mut self, generation: u64) {
        self.timeline.begin_seek(generation);
    }

    pub fn cancel_seek(&mut self) {
        self.timeline.cancel_seek();
    }

    /// Returns the generation that a seek will arrive at, or else the present one.
    pub fn target_generation(&self) -> u64 {
        self.timeline.target_generation()
    }

    pub fn is_seeking(&self) -> bool {
        self.timeline.is_seeking()
    }

    /// Whether the present is a board that a seek passes through, too briefly to be worth showing.
    pub fn is_seeking_unseen(&self) -> bool {
        self.is_seeking() && self.seek_time < UNSEEN_SEEK
    }

    pub fn is_seeking_slowly(&self) -> bool {
        self.is_seeking() && self.seek_time > SLOW_SEEK
    }

    /// Times a seek that is under way, and counts the population if the board has changed.
    pub(super) fn finish_frame(&mut self, frame_time: Duration) {
        self.seek_time = if self.is_seeking() { self.seek_time + frame_time } else { default() };
        if !self.is_population_current() && !self.is_seeking_unseen() {
            self.population = self.timeline.sample_population();
            self.population_counted_at = Some(self.revision());
        }
    }
}

/// Editing.
impl Grid {
    /// See [`Timeline::patch`].
    pub fn patch(&mut self, erase: Cells, draw: BitPlanes, undo_step: UndoStep) {
        self.timeline.patch(erase, draw, undo_step);
    }

    /// See [`Timeline::replace`].
    pub fn replace(&mut self, pattern: Pattern, board: Snapshot, undo_step: UndoStep) {
        self.timeline.replace(pattern, board, undo_step);
    }

    /// See [`Timeline::annotate`].
    pub fn annotate(&mut self, annotations: Vec<Annotation>, undo_step: UndoStep) {
        self.timeline.annotate(annotations, undo_step);
    }

    pub fn can_undo(&self) -> bool {
        self.timeline.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.timeline.can_redo()
    }

    pub fn undo(&mut self) {
        self.timeline.undo();
    }

    pub fn redo(&mut self) {
        self.timeline.redo();
    }

    /// See [`Timeline::restore_log`].
    pub fn restore_log(&mut self, earlier: EditLog) {
        self.timeline.restore_log(earlier);
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        if let Some(at_exit) = self.at_exit.take() {
            at_exit.leave(self.recording());
        }
    }
}
