//! The [`Grid`] resource: the board and its past. Nothing outside need know which engine holds them.

use std::{
    ops::{Deref, Range},
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;

use crate::{
    analysis::{CellFate, RuleExplainer},
    app::jobs::Revision,
    life::{
        BitPlanes, Cells, LimitError, MemoryLimit, Metadata, Pos, Timeline,
        engine::State,
        timeline::{EditId, PopulationSample, Recording, Snapshot, UndoStep},
    },
    picture::{TexelMap, TexelRect},
};

pub type BoardId = u64;

/// Another board is on show: a new one, or an earlier one that undo has gone back to.
#[derive(Event)]
#[must_use = "trigger it"]
pub struct BoardReplaced {
    /// The board that was left, if it was the user's own.
    pub previous: Option<CapturedBoard>,
    /// Whether a new board took its place for good.
    pub is_new: bool,
}

/// A board with its run, as they were at one moment.
#[derive(Clone)]
pub struct CapturedBoard {
    pub board: BoardId,
    pub recording: Recording,
    /// See [`Grid::work_until`].
    pub last_edit: EditId,
}

/// Dereferences to a [`Snapshot`] of the present generation.
#[derive(Resource)]
pub struct Grid {
    history: Timeline,
    /// The user's own history, while the grid is lent to another board.
    own: Option<Timeline>,
    /// The empty board that shows until the first one has come.
    blank: EditId,
    population: (u128, Option<Revision>),
    /// How long the present seek has taken.
    seeking_for: Duration,
    /// Gets a last look when the program ends.
    pub at_exit: Option<Box<dyn FnOnce(&Grid) + Send + Sync>>,
}

impl Grid {
    pub fn blank(limit: MemoryLimit) -> Self {
        let history =
            Timeline::with_limit(Recording::new(State::default(), default(), limit), limit);
        Self {
            blank: history.run(),
            history,
            own: None,
            population: (0, None),
            seeking_for: default(),
            at_exit: None,
        }
    }

    pub fn limit(&self) -> MemoryLimit {
        self.history.limit()
    }

    pub fn revision(&self) -> Revision {
        let (board, edit) = (self.history.run(), self.history.current_edit());
        Revision { board, edit, generation: self.generation() }
    }

    /// Identifies the edits up to `generation`.
    pub fn last_edit_by(&self, generation: u64) -> EditId {
        self.history.work_until(generation)
    }

    /// Changes whenever the cells are swapped for others, rather than stepped or drawn on.
    pub fn discontinuities(&self) -> u64 {
        self.history.leaps()
    }

    /// As of this frame's last tick.
    pub fn population(&self) -> u128 {
        self.population.0
    }

    /// Whether [`Self::population`] is that of the present.
    pub fn is_population_current(&self) -> bool {
        self.population.1 == Some(self.revision())
    }

    pub fn metadata(&self) -> Arc<Metadata> {
        self.history.about()
    }

    pub fn set_metadata(&mut self, about: Metadata) {
        self.history.set_about(about);
    }

    pub fn capture(&self) -> CapturedBoard {
        let (board, work) = (self.history.run(), self.last_edit_by(u64::MAX));
        CapturedBoard { board, last_edit: work, recording: self.history.recording() }
    }

    /// Reads the density of the cells in `window` into `field`.
    pub fn observe(&self, field: &mut TexelMap, window: TexelRect) {
        field.observe(self, window);
    }

    /// See [`Timeline::replay`].
    pub fn replay(&self, generations: u64, effort: u64, look: impl FnMut(&Snapshot)) -> bool {
        self.history.replay(generations, effort, look)
    }

    /// What the rule does, and each cell's fate and number of neighbours under it.
    pub fn forecast(&self) -> (RuleExplainer, impl Fn(Pos) -> (CellFate, u32)) {
        let forecast = RuleExplainer::new(self);
        (forecast, move |cell| forecast.fate_of(self, cell))
    }

    /// The timeline's first and last generations.
    pub fn generation_span(&self) -> (u64, u64) {
        (self.history.first_generation(), self.history.last_generation())
    }

    pub fn edit_generations(&self) -> impl Iterator<Item = u64> {
        self.history.edit_marks()
    }

    /// The generations that jumps have passed over.
    pub fn jumps(&self) -> impl Iterator<Item = Range<u64>> {
        self.history.jumps()
    }

    pub fn population_graph(&self) -> impl Iterator<Item = PopulationSample> {
        self.history.graph()
    }

    /// The present generation, or the one that a seek will arrive at.
    pub fn target_generation(&self) -> u64 {
        self.history.destination()
    }

    pub fn is_seeking(&self) -> bool {
        self.history.is_seeking()
    }

    /// Whether the present is a board that a seek passes through, too briefly to be worth showing.
    pub fn is_seeking_unseen(&self) -> bool {
        self.is_seeking() && self.seeking_for < Duration::from_millis(300)
    }

    pub fn is_seeking_slowly(&self) -> bool {
        self.is_seeking() && self.seeking_for > Duration::from_millis(700)
    }

    pub fn cancel_seek(&mut self) {
        self.history.give_up_seeking();
    }

    pub(super) fn clear_run(&self) -> u64 {
        self.history.clear_run()
    }

    pub(super) fn land(&mut self, board: Snapshot, is_keyframe: bool) {
        self.history.land(board, is_keyframe);
    }

    pub(super) fn begin_seek(&mut self, generation: u64) {
        self.history.begin_seek(generation);
    }

    /// Returns whether the count is complete. If not, the next call resumes it.
    pub(super) fn count_neighbours(
        &mut self,
        stop: impl FnMut() -> bool,
    ) -> Result<bool, LimitError> {
        self.history.count_neighbours(stop)
    }

    pub(super) fn apply_update(&mut self) {
        self.history.apply_update();
    }

    pub(super) fn take_readings(&mut self, frame: Duration) {
        self.seeking_for = if self.is_seeking() { self.seeking_for + frame } else { default() };
        if !self.is_population_current() && !self.is_seeking_unseen() {
            self.population = (self.history.sample_population(), Some(self.revision()));
        }
    }

    /// Empties `erase`, then lays `draw` over what is left.
    pub fn patch(&mut self, erase: Cells, draw: BitPlanes, step: UndoStep) {
        self.history.patch(erase, draw, step);
    }

    /// Goes on from `state` on the same timeline. `board` must hold it.
    pub fn replace(&mut self, state: State, board: Snapshot, step: UndoStep) {
        self.history.replace(state, board, step);
    }

    /// The edits between the run's start and the present.
    pub fn edits_before_present(&self) -> usize {
        self.history.depth()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Undoes or redoes one step, which may lead to another board.
    pub fn retrace(&mut self, backwards: bool) -> Option<BoardReplaced> {
        let (board, replaced) = (self.history.run(), self.leave());
        if backwards {
            self.history.undo()
        } else {
            self.history.redo()
        }
        (self.history.run() != board).then_some(replaced)
    }

    /// Takes up another run. Undo leads back to the user's last board.
    pub fn start(&mut self, recording: Recording) -> BoardReplaced {
        let replaced = self.end_loan();
        if self.is_own() {
            self.history.start(recording);
        } else {
            self.history = Timeline::with_limit(recording, self.limit());
        }
        BoardReplaced { is_new: true, ..replaced }
    }

    /// Shows a board with a history of its own, until [`Self::take_back`] or [`Self::start`].
    pub fn lend(&mut self, recording: Recording) -> BoardReplaced {
        let (replaced, borrower) = (self.end_loan(), Timeline::with_limit(recording, self.limit()));
        self.own = Some(std::mem::replace(&mut self.history, borrower));
        replaced
    }

    pub fn end_loan(&mut self) -> BoardReplaced {
        let replaced = self.leave();
        if let Some(own) = self.own.take() {
            self.history = own;
        }
        replaced
    }

    pub fn is_lent(&self) -> bool {
        self.own.is_some()
    }

    /// Whether the board is the user's, and not borrowed or the blank one.
    pub fn is_own(&self) -> bool {
        !self.is_lent() && (self.history.run() != self.blank || self.can_undo() || self.can_redo())
    }

    fn leave(&self) -> BoardReplaced {
        BoardReplaced { previous: self.is_own().then(|| self.capture()), is_new: false }
    }
}

impl Deref for Grid {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.history.present()
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        self.at_exit.take().into_iter().for_each(|look| look(self));
    }
}
