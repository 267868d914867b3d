//! The [`Grid`] resource: the board on show, and its past.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use bevy::prelude::*;

use crate::{
    analysis::{CellFate, RuleExplainer},
    app::jobs::{ExitJobs, Revision},
    life::{
        BitPlanes, Cells, LimitError, MemoryLimit, Metadata, Pattern, Pos, Ruleset, Timeline,
        timeline::{EditId, EditLog, Recording, Snapshot, UndoStep},
    },
    picture::{TexelMap, TexelRect},
};

/// A seek that is shorter than this shows none of the boards that it passes through.
const UNSEEN_SEEK: Duration = Duration::from_millis(300);
/// A seek that is longer than this is shown as work in progress.
const SLOW_SEEK: Duration = Duration::from_millis(700);

pub type BoardId = u64;

/// Another board is on show: a new one, or an earlier one that undo has gone back to.
#[derive(Event)]
#[must_use = "trigger it"]
pub struct BoardReplaced {
    /// The board that was left, if it was the user's own.
    pub previous: Option<CapturedBoard>,
    /// Whether a new board took its place, as opposed to undo, redo or a lesson.
    pub is_new: bool,
}

/// A board with its run, as they were at one moment.
#[derive(Clone)]
pub struct CapturedBoard {
    pub board_id: BoardId,
    pub recording: Recording,
    /// See [`Grid::last_edit`].
    pub last_edit: EditId,
}

/// The board on show. [`Grid::present`] gives its cells, whether the grid engine (a `Universe`) or
/// HashLife holds them.
#[derive(Resource)]
pub struct Grid {
    timeline: Timeline,
    /// The user's own timeline, while the grid is lent to a lesson's board.
    set_aside: Option<Timeline>,
    /// The empty board that shows until the first one has been opened.
    blank_board: BoardId,
    /// Counting is slow on a large board, so it is done once a frame.
    population: u128,
    population_counted_at: Option<Revision>,
    /// How long the present seek has taken.
    seek_time: Duration,
    /// See [`Self::leave_board_at_exit`].
    at_exit: Option<(BoardAtExit, ExitJobs)>,
}

impl Grid {
    pub fn blank(limit: MemoryLimit) -> Self {
        let recording = Recording::new(Pattern::default(), default(), limit);
        let timeline = Timeline::from_recording(recording, limit);
        Self {
            blank_board: timeline.log().run_id(),
            timeline,
            set_aside: None,
            population: 0,
            population_counted_at: None,
            seek_time: Duration::ZERO,
            at_exit: None,
        }
    }

    /// Returns the present generation. A job can take a clone of it at no cost.
    pub fn present(&self) -> &Snapshot {
        self.timeline.present()
    }

    /// Returns the run's edits, its population graph, and what can be undone.
    pub fn log(&self) -> &EditLog {
        self.timeline.log()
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
            board_id: self.log().run_id(),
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
        self.log().metadata()
    }

    pub fn set_metadata(&mut self, metadata: Metadata) {
        self.timeline.set_metadata(metadata);
    }

    pub fn capture(&self) -> CapturedBoard {
        CapturedBoard {
            board_id: self.log().run_id(),
            recording: self.timeline.recording(),
            last_edit: self.last_edit(),
        }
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

    /// Returns an explainer of the rule, and a function that gives a cell's fate and its number of
    /// neighbours.
    pub fn forecast(&self) -> (RuleExplainer, impl Fn(Pos) -> (CellFate, u32)) {
        let forecast = RuleExplainer::new(self.present());
        (forecast, move |cell| forecast.fate_of(self.present(), cell))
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

    pub(super) fn begin_seek(&mut self, generation: u64) {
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

/// Editing, and changing to another board.
impl Grid {
    /// See [`Timeline::patch`].
    pub fn patch(&mut self, erase: Cells, draw: BitPlanes, undo_step: UndoStep) {
        self.timeline.patch(erase, draw, undo_step);
    }

    /// See [`Timeline::replace`].
    pub fn replace(&mut self, pattern: Pattern, board: Snapshot, undo_step: UndoStep) {
        self.timeline.replace(pattern, board, undo_step);
    }

    /// Takes back one step. Returns an event if that has led to another board.
    pub fn undo(&mut self) -> Option<BoardReplaced> {
        self.undo_or_redo(Timeline::undo)
    }

    /// Applies one step again. Returns an event if that has led to another board.
    pub fn redo(&mut self) -> Option<BoardReplaced> {
        self.undo_or_redo(Timeline::redo)
    }

    fn undo_or_redo(&mut self, step: fn(&mut Timeline)) -> Option<BoardReplaced> {
        let board = self.log().run_id();
        let event = self.event_for_leaving();
        step(&mut self.timeline);
        (self.log().run_id() != board).then_some(event)
    }

    /// Switches to another run. Undo leads back to the user's last board.
    pub fn start(&mut self, recording: Recording) -> BoardReplaced {
        let event = self.end_loan();
        if self.is_users_board() {
            self.timeline.start(recording);
        } else {
            self.timeline = Timeline::from_recording(recording, self.limit());
        }
        BoardReplaced { is_new: true, ..event }
    }

    /// Shows a board with a timeline of its own, until [`Self::end_loan`] or [`Self::start`].
    pub fn lend(&mut self, recording: Recording) -> BoardReplaced {
        let event = self.end_loan();
        let borrower = Timeline::from_recording(recording, self.limit());
        self.set_aside = Some(std::mem::replace(&mut self.timeline, borrower));
        event
    }

    pub fn end_loan(&mut self) -> BoardReplaced {
        let event = self.event_for_leaving();
        if let Some(own) = self.set_aside.take() {
            self.timeline = own;
        }
        event
    }

    pub fn is_lent(&self) -> bool {
        self.set_aside.is_some()
    }

    /// Whether the board is the user's, and not a lesson's or the untouched blank one.
    pub fn is_users_board(&self) -> bool {
        let log = self.log();
        !self.is_lent() && (log.run_id() != self.blank_board || log.can_undo() || log.can_redo())
    }

    fn event_for_leaving(&self) -> BoardReplaced {
        BoardReplaced { previous: self.is_users_board().then(|| self.capture()), is_new: false }
    }
}

/// The board that was on show when the program ended. It is empty until the grid is dropped.
pub type BoardAtExit = Arc<OnceLock<CapturedBoard>>;

impl Grid {
    /// Returns the place where the grid leaves its board as it is dropped. The exit jobs wait for
    /// that, so one of them can save the board.
    pub fn leave_board_at_exit(&mut self, exit_jobs: ExitJobs) -> BoardAtExit {
        self.at_exit.insert((BoardAtExit::default(), exit_jobs)).0.clone()
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        if let Some((board_at_exit, _exit_jobs)) = &self.at_exit {
            board_at_exit.get_or_init(|| self.capture());
        }
    }
}
