//! A universe with a memory: undo and the timeline, as one history.
//!
//! Every edit is kept in the order it was made, which is the order of undo. Each also names the
//! edit that was in force when it was made. Following those parents from the newest edit back to
//! a start gives the *timeline*; so an edit in the past cuts off the old future, and undoing it
//! brings that future back. Any generation is reached by replaying from a keyframe.

mod edit;
mod envelope;
mod graph;
mod keyframes;
mod packed;
mod recording;
mod replay;
mod snapshot;
#[cfg(test)]
mod tests;

use std::{ops::Range, sync::Arc};

pub use edit::{Change, Edit, EditId, UndoStep};
pub use envelope::Envelope;
pub use graph::{PopulationSample, TimeAxis};
use keyframes::{Kept, Keyframes};
pub use recording::Recording;
pub use snapshot::Snapshot;

use super::{
    BitPlanes, Bytes, Cells, LimitError, MemoryLimit, Metadata, Pattern, Universe, engine::State,
};

/// A universe that records its run, so that any earlier generation can be reached again.
pub struct Timeline {
    present: Snapshot,
    /// In the order made. The first is always a start.
    edits: Vec<Edit>,
    /// How many of `edits` are not undone.
    applied: usize,
    /// Indices into `edits`, from the run's start to its newest edit.
    timeline: Vec<usize>,
    /// The index in `timeline` of the last edit that `present` includes.
    position: usize,
    keyframes: Keyframes,
    /// The generation that a seek is replaying towards.
    target: Option<u64>,
    /// The universe's work at which the next keyframe is due.
    keyframe_due: u64,
    /// The generation in which one was last due.
    last_keyframe: u64,
    leaps: u64,
    budget: Bytes,
    limit: MemoryLimit,
}

impl Timeline {
    /// Starts a run at `pattern`, with 256 MiB for its past.
    pub fn new(pattern: Pattern) -> Self {
        let recording = Recording::new(pattern, Metadata::default(), MemoryLimit::DEFAULT);
        Self::with_limit(recording, MemoryLimit::DEFAULT)
    }

    /// The past takes an eighth of the stated limit, and no more than it does by default.
    pub(crate) fn with_limit(recording: Recording, limit: MemoryLimit) -> Self {
        /// The least that leaves room for a useful number of undo steps.
        const LEAST: Bytes = Bytes::mebibytes(16);
        let eighth = limit.undivided().at_most(Bytes::DEFAULT_LIMIT).working_bytes() / 8;
        Self::with_limits(recording, Bytes(eighth).max(LEAST), limit)
    }

    /// `budget` bounds the past, `limit` the present.
    fn with_limits(recording: Recording, budget: Bytes, limit: MemoryLimit) -> Self {
        let mut history = Self {
            present: recording.present.clone(),
            edits: Vec::new(),
            applied: 0,
            timeline: Vec::new(),
            position: 0,
            keyframes: Keyframes::default(),
            target: None,
            keyframe_due: 0,
            last_keyframe: 0,
            leaps: 0,
            budget,
            limit,
        };
        history.start(recording);
        history
    }

    /// The board as it is shown.
    pub fn universe(&self) -> &Universe {
        match &self.present {
            Snapshot::Grid(universe) => universe,
            Snapshot::Tree { .. } => unreachable!("no public method makes a tree"),
        }
    }

    /// Plays on for `generations`, recording.
    pub fn advance(&mut self, generations: u64) -> Result<(), LimitError> {
        for _ in 0..generations {
            self.count_neighbours(|| false)?;
            self.apply_update();
        }
        self.sample_population();
        Ok(())
    }

    /// Goes to `generation`, or to the nearest one before it that the run has visited.
    pub fn seek(&mut self, generation: u64) -> Result<(), LimitError> {
        self.begin_seek(generation);
        while self.is_seeking() {
            self.count_neighbours(|| false).inspect_err(|_| self.target = None)?;
            self.apply_update();
        }
        Ok(())
    }

    /// The bytes that the past takes.
    pub fn memory(&self) -> u64 {
        self.edit_memory() + self.keyframes.memory()
    }

    /// See [`Universe::count_neighbours`]. A tree goes on by [`Self::land`] instead.
    pub(crate) fn count_neighbours(
        &mut self,
        should_pause: impl FnMut() -> bool,
    ) -> Result<bool, LimitError> {
        let Some(universe) = self.present.grid_mut() else { return Ok(false) };
        universe.count_neighbours(should_pause)
    }

    /// Shows the counted generation, with any edits that were made in it, and records it.
    pub(crate) fn apply_update(&mut self) {
        let Some(universe) = self.present.grid_mut() else { return };
        universe.apply_update();
        self.catch_up();
        if matches!(&self.present, Snapshot::Grid(grid) if grid.work() >= self.keyframe_due) {
            self.record_keyframe();
        }
    }

    /// The most generations that may pass before the next edit or the end of a seek.
    pub(crate) fn clear_run(&self) -> u64 {
        let stops = self.next_edit_after(self.position).into_iter().chain(self.target);
        stops.min().unwrap_or(u64::MAX) - self.present.generation()
    }

    /// Shows what has become of the present within its [`Self::clear_run`], and records it.
    pub(crate) fn land(&mut self, board: Snapshot, is_keyframe: bool) {
        debug_assert!(board.generation() - self.present.generation() <= self.clear_run());
        self.present = board;
        self.catch_up();
        if is_keyframe || !self.present.is_tree() {
            self.record_keyframe();
        }
    }

    /// Adds the present to the graph, and returns its population.
    pub(crate) fn sample_population(&mut self) -> u128 {
        let population = self.present.population();
        let sample = PopulationSample { generation: self.present.generation(), population };
        let graph = &mut self.edits[self.timeline[self.position]].graph;
        let before = graph.memory();
        graph.record(sample);
        if graph.memory() > before {
            self.keyframes.thin_to(self.keyframe_room());
        }
        population
    }

    /// Starts a seek, which stepping then completes. Until then the board is a little earlier.
    pub(crate) fn begin_seek(&mut self, generation: u64) {
        self.head_for(generation, true);
    }

    pub(crate) fn give_up_seeking(&mut self) {
        self.target = None;
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.target.is_some()
    }

    /// The present generation, or the one that a seek will arrive at.
    pub(crate) fn destination(&self) -> u64 {
        self.target.unwrap_or(self.present.generation())
    }

    /// Empties `erase`, then lays `draw` over what is left.
    pub(crate) fn patch(&mut self, erase: Cells, draw: impl Into<BitPlanes>, step: UndoStep) {
        let draw = draw.into();
        self.present.patch(&erase, &draw);
        let mut change = Change::Patch { erase, draw };
        // A full copy now and then gives old edits a point at which they can be forgotten.
        let patches =
            self.timeline[..=self.position].iter().rev().map(|&index| &*self.edits[index].change);
        let patch_memory: u64 =
            patches.take_while(|c| c.whole().is_none()).map(Change::memory).sum();
        let patch_memory = patch_memory + change.memory();
        if patch_memory > self.budget.0 / 16 && patch_memory > self.present.memory() {
            change = Change::Whole(self.present.state());
        }
        self.push(change, self.present.generation(), step);
    }

    /// Goes on from `state`, which must not be earlier than the present. `board` must hold it.
    pub(crate) fn replace(&mut self, state: State, board: Snapshot, step: UndoStep) {
        let made_at = self.present.generation();
        debug_assert!(state.generation >= made_at);
        self.show(board);
        self.push(Change::Whole(state), made_at, step);
    }

    /// Takes up another timeline. Undo returns to the old one.
    pub(crate) fn start(
        &mut self,
        Recording { metadata: about, present, mut edits, position }: Recording,
    ) {
        let mut parent = None;
        for edit in &mut edits {
            edit.id = edit::next_id();
            edit.work = edit.id;
            edit.parent = parent.replace(edit.id);
            edit.came_with_run = edit.parent.is_some() && !self.edits.is_empty();
        }
        (edits[0].about, edits[0].made_at) = (Some(about), self.present.generation());
        let (id, has_run) = (edits[position].id, present.generation() > edits[position].generation);
        self.show(present);
        self.append(edits);
        match self.timeline.iter().position(|&index| self.edits[index].id == id) {
            Some(position) => self.position = position,
            None => return self.head_for(self.present.generation(), false),
        }
        if has_run {
            self.record_keyframe();
        }
        self.sample_population();
    }

    pub(crate) fn present(&self) -> &Snapshot {
        &self.present
    }

    /// The timeline and the present, without the futures that edits have cut off.
    pub(crate) fn recording(&self) -> Recording {
        Recording {
            metadata: self.about(),
            present: self.present.clone(),
            edits: self.timeline.iter().map(|&index| self.edits[index].clone()).collect(),
            position: self.position,
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.applied > 1
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.applied < self.edits.len()
    }

    /// Takes back the last edit, and returns to the generation in which it was made.
    pub(crate) fn undo(&mut self) {
        if self.can_undo() {
            self.applied -= 1;
            while self.applied > 1 && self.edits[self.applied].joins_the_last() {
                self.applied -= 1;
            }
            self.trace_timeline();
            self.head_for(self.edits[self.applied].made_at, false);
        }
    }

    pub(crate) fn redo(&mut self) {
        if self.can_redo() {
            self.applied += 1;
            while self.edits.get(self.applied).is_some_and(Edit::joins_the_last) {
                self.applied += 1;
            }
            self.trace_timeline();
            self.head_for(self.edits[self.applied - 1].generation, false);
        }
    }

    pub(crate) fn about(&self) -> Arc<Metadata> {
        self.edit_at(0).about.clone().unwrap_or_default()
    }

    pub(crate) fn set_about(&mut self, about: Metadata) {
        self.edits[self.timeline[0]].about = Some(Arc::new(about));
    }

    pub(crate) fn first_generation(&self) -> u64 {
        self.edit_at(0).generation
    }

    pub(crate) fn last_generation(&self) -> u64 {
        self.edit_at(self.timeline.len() - 1).reached
    }

    /// The generations of the timeline's edits, after its start.
    pub(crate) fn edit_marks(&self) -> impl Iterator<Item = u64> {
        self.timeline[1..].iter().map(|&index| self.edits[index].generation)
    }

    /// The generations that jumps have passed over.
    pub(crate) fn jumps(&self) -> impl Iterator<Item = Range<u64>> {
        let ends = (1..self.timeline.len()).map(|position| self.edit_at(position));
        ends.filter(|edit| edit.is_jump()).map(|edit| edit.made_at..edit.generation)
    }

    /// The population along the timeline, in order.
    pub(crate) fn graph(&self) -> impl Iterator<Item = PopulationSample> {
        (0..self.timeline.len()).flat_map(|position| {
            let end = self.next_edit_after(position).unwrap_or(u64::MAX);
            self.edit_at(position).graph.samples().take_while(move |sample| sample.generation < end)
        })
    }

    /// Identifies the user's work up to `generation`: the last edit by then that is no jump.
    pub(crate) fn work_until(&self, generation: u64) -> EditId {
        let mut edits = self.timeline[1..].iter().map(|&index| &self.edits[index]);
        let last = edits.rfind(|edit| edit.generation <= generation && !edit.is_jump());
        last.unwrap_or(self.edit_at(0)).work
    }

    /// Changes whenever the board is swapped for another, rather than stepped or drawn on.
    pub(crate) fn leaps(&self) -> u64 {
        self.leaps
    }

    /// Identifies the edit in force. Boards with the same one differ only by generations passing.
    pub(crate) fn current_edit(&self) -> EditId {
        self.edit_at(self.position).id
    }

    /// Identifies the run, which is everything that follows from one start.
    pub(crate) fn run(&self) -> EditId {
        self.edit_at(0).id
    }

    /// The edits between the run's start and the present.
    pub(crate) fn depth(&self) -> usize {
        self.position
    }

    pub(crate) fn limit(&self) -> MemoryLimit {
        self.limit
    }

    fn edit_at(&self, position: usize) -> &Edit {
        &self.edits[self.timeline[position]]
    }

    fn next_edit_after(&self, position: usize) -> Option<u64> {
        self.timeline.get(position + 1).map(|&index| self.edits[index].generation)
    }

    fn show(&mut self, board: Snapshot) {
        self.present = board;
        self.schedule_keyframe(self.present.population());
        self.leaps += 1;
    }

    /// Replays the edits of the present generation, and ends a seek that has arrived.
    #[inline]
    fn catch_up(&mut self) {
        let generation = self.present.generation();
        let edit = &mut self.edits[self.timeline[self.position]];
        edit.reached = edit.reached.max(generation);
        while self.next_edit_after(self.position) == Some(generation) {
            self.position += 1;
            match &*self.edits[self.timeline[self.position]].change {
                Change::Patch { erase, draw } => self.present.patch(erase, draw),
                Change::Whole(state) => self.show(Snapshot::of(state, self.limit)),
            }
        }
        self.target = self.target.filter(|&target| target > generation);
    }

    /// `on_timeline` says whether the present board may serve as the point to replay from.
    fn head_for(&mut self, generation: u64, on_timeline: bool) {
        let generation = generation.max(self.first_generation());
        let last = self.timeline.partition_point(|&i| self.edits[i].generation <= generation) - 1;
        // What a jump passed over can be worked out, unless edits before it were forgotten.
        let (reached, next) = (self.edit_at(last).reached, self.timeline.get(last + 1));
        let is_whole = next.is_some_and(|&next| self.edits[next].made_at <= reached);
        let target = if is_whole { generation } else { generation.min(reached) };

        let present = (self.position, self.present.generation());
        for position in (0..=last).rev() {
            let edit = self.edit_at(position);
            let latest = self.next_edit_after(position).map_or(target, |next| next.min(target));
            let keyframe = self.keyframes.latest(edit.id, 0..=latest);
            let from = (position, keyframe.map_or(edit.generation, Kept::generation));
            if on_timeline && (from..=(last, target)).contains(&present) {
                break;
            }
            let from_edit = || Some(Snapshot::of(edit.change.whole()?, self.limit));
            if let Some(board) = keyframe.map(|kept| kept.restore(self.limit)).or_else(from_edit) {
                self.show(board);
                self.position = position;
                break;
            }
        }
        self.target = Some(target);
        self.catch_up();
    }

    /// Records `change`, which the universe already shows.
    fn push(&mut self, change: Change, made_at: u64, step: UndoStep) {
        let step = if self.can_redo() { UndoStep::New } else { step };
        let edit = Edit::new(self.present.generation(), made_at, change);
        self.append(vec![Edit { parent: Some(self.current_edit()), undo_step: step, ..edit }]);
        self.position = self.timeline.len() - 1;
        self.sample_population();
    }

    /// Makes `edits` the newest, in place of any that were undone.
    fn append(&mut self, edits: Vec<Edit>) {
        self.edits.splice(self.applied.., edits).for_each(|gone| self.keyframes.forget(gone.id));
        edit::forget_oldest(&mut self.edits, self.budget.0 / 2, |id| self.keyframes.forget(id));
        self.keyframes.thin_to(self.keyframe_room());
        self.applied = self.edits.len();
        self.trace_timeline();
        self.target = None;
    }

    fn trace_timeline(&mut self) {
        self.timeline = edit::ancestry(&self.edits, self.applied - 1);
    }

    fn record_keyframe(&mut self) {
        let (generation, id) = (self.present.generation(), self.current_edit());
        let since = self.last_keyframe + 1;
        let population = self.sample_population();
        self.schedule_keyframe(population);
        let room = self.keyframe_room();
        let fits = self.present.memory() / 2 <= room / 4;
        if fits && self.keyframes.latest(id, since.min(generation)..=generation).is_none() {
            self.keyframes.insert(id, Kept::of(&self.present));
            self.keyframes.thin_to(room);
        }
    }

    /// Waits until stepping has cost about twelve times what the copy will. A copy's cost grows
    /// with the tiles, and with the cells until they fill their tiles' rows.
    fn schedule_keyframe(&mut self, population: u128) {
        self.last_keyframe = self.present.generation();
        let Snapshot::Grid(universe) = &self.present else { return };
        let tiles = universe.tile_count() as u64 + 2;
        let cells = (population as u64).min(128 * tiles);
        // A large board is stepped on several threads, but copied on one, into fresh memory.
        let patience = (1 + tiles / 256).min(6);
        self.keyframe_due = universe.work() + patience * (30 * tiles + 5 * cells / 2);
    }

    fn keyframe_room(&self) -> u64 {
        self.budget.0.saturating_sub(self.edit_memory())
    }

    fn edit_memory(&self) -> u64 {
        self.edits.iter().map(Edit::memory).sum()
    }
}
