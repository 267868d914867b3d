//! The edits of a timeline, in the order of undo and in the order of generations.
//!
//! Every edit is kept in the order in which it was made, which is the order of undo. Each also
//! names its parent, the edit that was in force when it was made. The parents lead from the newest
//! edit back to the run's start, and those edits are the current *branch*. So an edit in the past
//! cuts off the old future, and undoing that edit brings the future back.
//!
//! A *position* is an index along the branch. The run's start has position 0.

use std::{
    ops::{Index, IndexMut, Range},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Change, Edit, EditId, PopulationSample, UndoStep, edit::next_id};
use crate::life::Pattern;

/// A point in a run. One generation holds several moments if edits were made in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// The position of the last edit that the board includes.
    pub position: usize,
    pub generation: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EditLog {
    /// All edits, in the order made. The first is the run's start.
    edits: Vec<Edit>,
    /// How many of `edits` are not undone.
    applied: usize,
    /// The index in `edits` of each position on the branch.
    branch: Vec<usize>,
    /// How many times the run has lost old edits to the budget.
    times_trimmed: u64,
}

impl Index<usize> for EditLog {
    type Output = Edit;

    #[inline]
    fn index(&self, position: usize) -> &Edit {
        &self.edits[self.branch[position]]
    }
}

impl IndexMut<usize> for EditLog {
    #[inline]
    fn index_mut(&mut self, position: usize) -> &mut Edit {
        &mut self.edits[self.branch[position]]
    }
}

impl EditLog {
    pub(super) fn starting_with(start: Edit) -> Self {
        Self { edits: vec![start], applied: 1, branch: vec![0], times_trimmed: 0 }
    }

    /// Makes a log from what [`Self::in_order_made`] and [`Self::applied`] gave, with new ids.
    /// Returns `None` unless each edit can be reached from its parent.
    pub fn from_parts(
        parts: impl IntoIterator<Item = (Edit, Option<usize>)>,
        applied: usize,
    ) -> Option<Self> {
        let mut edits: Vec<Edit> = Vec::new();
        for (edit, parent) in parts {
            let is_whole = edit.change.whole().is_some();
            let parent = parent.and_then(|index| edits.get(index));
            let is_reachable = parent.map_or(is_whole && edits.is_empty(), |parent| {
                parent.generation <= edit.generation
                    && (is_whole || edit.generation <= parent.reached)
            });
            if !is_reachable || edit.reached < edit.generation {
                return None;
            }
            let id = next_id();
            edits.push(Edit { id, latest_id: id, parent: parent.map(|parent| parent.id), ..edit });
        }
        let mut log = Self { edits, applied, branch: Vec::new(), times_trimmed: 0 };
        (1..=log.edits.len()).contains(&applied).then(|| {
            log.set_applied(applied);
            log
        })
    }

    /// Returns a copy with new ids. A log from a browser's worker has that worker's ids, which may
    /// repeat those of the page.
    pub(super) fn with_new_ids(&self) -> Self {
        let ids: Vec<_> = self.edits.iter().map(|_| next_id()).collect();
        let edits = self.in_order_made().zip(&ids).map(|((edit, parent), &id)| Edit {
            id,
            latest_id: id,
            parent: parent.map(|index| ids[index]),
            ..edit.clone()
        });
        Self { edits: edits.collect(), branch: self.branch.clone(), ..*self }
    }

    /// Returns the edits on the branch, from the run's start to the newest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Edit> + ExactSizeIterator + Clone {
        self.branch.iter().map(|&index| &self.edits[index])
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<&Edit> {
        self.branch.get(position).map(|&index| &self.edits[index])
    }

    /// Returns every edit, even those that are undone or cut off, each with its parent's index.
    pub fn in_order_made(&self) -> impl Iterator<Item = (&Edit, Option<usize>)> {
        self.edits.iter().map(|edit| (edit, self.parent_index(edit)))
    }

    /// Returns how many of the edits, in the order made, are not undone.
    pub fn applied(&self) -> usize {
        self.applied
    }

    /// Whether the run differs from what its start would do by itself. Undone edits do not count.
    pub fn is_edited(&self) -> bool {
        self.edits[1..self.applied].iter().any(|edit| !edit.is_jump())
            || self[0].id != self[0].latest_id
    }

    /// Whether the log holds anything that the user did, other than jumps.
    pub fn has_edits(&self) -> bool {
        self.edits[1..].iter().any(|edit| !edit.is_jump()) || self[0].id != self[0].latest_id
    }

    pub(super) fn last_position(&self) -> usize {
        self.branch.len() - 1
    }

    pub(super) fn next_edit_generation(&self, position: usize) -> Option<u64> {
        self.get(position + 1).map(|edit| edit.generation)
    }

    pub fn first_generation(&self) -> u64 {
        self[0].generation
    }

    pub fn last_generation(&self) -> u64 {
        self[self.last_position()].reached
    }

    /// Identifies the user's work up to `generation`: the last edit by then that is not a jump.
    pub fn last_edit_by(&self, generation: u64) -> EditId {
        let is_work = |edit: &&Edit| edit.generation <= generation && !edit.is_jump();
        self.iter().skip(1).rfind(is_work).unwrap_or(&self[0]).latest_id
    }

    /// Returns the generation of each edit after the run's start.
    pub fn edit_generations(&self) -> impl Iterator<Item = u64> {
        self.iter().skip(1).map(|edit| edit.generation)
    }

    /// Returns the generations that jumps have passed over.
    pub fn jumps(&self) -> impl Iterator<Item = Range<u64>> {
        self.iter().skip(1).filter(|edit| edit.is_jump()).map(|edit| edit.made_at..edit.generation)
    }

    /// Returns the population along the branch, in order of generation.
    pub fn population_graph(&self) -> impl Iterator<Item = PopulationSample> {
        self.iter().enumerate().flat_map(|(position, edit)| {
            let end = self.next_edit_generation(position).unwrap_or(u64::MAX);
            edit.graph.samples().take_while(move |sample| sample.generation < end)
        })
    }

    /// Returns the board that the run began with, as it was edited before its first step.
    pub(super) fn first_board(&self) -> Pattern {
        first_board(self.iter())
    }

    /// Returns the last moment of `generation`, which must not be before the run's start.
    pub(super) fn moment_at(&self, generation: u64) -> Moment {
        let is_by_then = |&index: &usize| self.edits[index].generation <= generation;
        Moment { position: self.branch.partition_point(is_by_then) - 1, generation }
    }

    /// Returns the moment nearest to `generation` that can be replayed.
    pub(super) fn nearest_moment(&self, generation: u64) -> Moment {
        let mut moment = self.moment_at(generation.max(self.first_generation()));
        let reached = self[moment.position].reached;
        // What a jump passed over can be computed, unless edits before the jump were forgotten.
        let leads_to_next_edit =
            self.get(moment.position + 1).is_some_and(|next| next.made_at <= reached);
        if !leads_to_next_edit {
            moment.generation = moment.generation.min(reached);
        }
        moment
    }

    /// Returns the newest edit, if it is a patch that was made at `present`.
    pub(super) fn extendable_patch(&mut self, present: Moment) -> Option<&mut Edit> {
        let is_newest = present.position == self.last_position() && !self.can_redo();
        let edit = &mut self[present.position];
        let is_patch = edit.change.whole().is_none();
        (is_newest && is_patch && edit.generation == present.generation).then_some(edit)
    }

    /// Makes `edit` the newest, in place of any that were undone. `on_dropped` hears of those.
    pub(super) fn append(&mut self, edit: Edit, on_dropped: impl FnMut(EditId)) {
        self.drop_undone(on_dropped);
        self.edits.push(edit);
        self.set_applied(self.edits.len());
    }

    pub(super) fn drop_undone(&mut self, on_dropped: impl FnMut(EditId)) {
        self.edits.drain(self.applied..).map(|undone| undone.id).for_each(on_dropped);
    }

    pub fn can_undo(&self) -> bool {
        self.applied > 1
    }

    pub fn can_redo(&self) -> bool {
        self.applied < self.edits.len()
    }

    /// Takes back one step of undo, and returns the generation in which it was made.
    pub(super) fn undo(&mut self) -> Option<u64> {
        let mut first_undone = self.can_undo().then(|| self.applied - 1)?;
        while first_undone > 1 && self.edits[first_undone].is_undone_with_previous() {
            first_undone -= 1;
        }
        self.set_applied(first_undone);
        Some(self.edits[first_undone].made_at)
    }

    /// Applies one step of undo again, and returns the generation in which it ends.
    pub(super) fn redo(&mut self) -> Option<u64> {
        let mut last_redone = self.can_redo().then_some(self.applied)?;
        while self.edits.get(last_redone + 1).is_some_and(Edit::is_undone_with_previous) {
            last_redone += 1;
        }
        self.set_applied(last_redone + 1);
        Some(self.edits[last_redone].generation)
    }

    fn parent_index(&self, edit: &Edit) -> Option<usize> {
        self.edits.binary_search_by_key(&edit.parent?, |edit| edit.id).ok()
    }

    fn set_applied(&mut self, applied: usize) {
        let parent_index = |&index: &usize| self.parent_index(&self.edits[index]);
        self.branch = std::iter::successors(Some(applied - 1), parent_index).collect();
        self.branch.reverse();
        self.applied = applied;
    }

    pub(super) fn memory(&self) -> u64 {
        self.edits.iter().map(Edit::memory).sum()
    }

    /// Returns the bytes of the patches between the last whole board and `position`.
    pub(super) fn patch_memory_up_to(&self, position: usize) -> u64 {
        let changes = self.iter().take(position + 1).rev().map(|edit| &*edit.change);
        changes.take_while(|change| change.whole().is_none()).map(Change::memory).sum()
    }

    /// Changes whenever the run loses its oldest steps of undo.
    pub fn times_trimmed(&self) -> u64 {
        self.times_trimmed
    }

    /// Forgets the early edits until the rest fit in `budget` bytes. The run's start and the newest
    /// edit always stay. Call this only when nothing can be redone. `on_dropped` hears of each edit
    /// whose keyframes no longer hold.
    pub(super) fn forget_oldest(&mut self, budget: u64, mut on_dropped: impl FnMut(EditId)) {
        while self.memory() > budget {
            let newest = self.edits.len() - 1;
            let is_whole_board = |&index: &usize| {
                (2..newest).contains(&index) && self.edits[index].change.whole().is_some()
            };
            let Some(first_kept) = self.branch.iter().copied().find(is_whole_board) else { return };
            self.link_start_to(first_kept);
            on_dropped(self.edits[0].id);
            self.times_trimmed += 1;
            self.edits.drain(1..first_kept).for_each(|edit| on_dropped(edit.id));
            self.set_applied(self.edits.len());
        }
    }

    /// Makes the edit at `index` follow the run's start directly. What was drawn before the run's
    /// first step becomes part of that start.
    fn link_start_to(&mut self, index: usize) {
        let earlier = self.branch.iter().take_while(|&&earlier| earlier < index);
        let earlier = earlier.map(|&earlier| &self.edits[earlier]);
        let first_generation = self.edits[0].generation;
        let absorbed = earlier.clone().filter(|edit| edit.generation == first_generation).last();
        let latest_id = absorbed.map_or(0, |edit| edit.latest_id);
        let drops_work =
            earlier.clone().any(|edit| edit.generation > first_generation && !edit.is_jump());
        let board = first_board(earlier);

        let start = &mut self.edits[0];
        start.latest_id = latest_id;
        start.change = Arc::new(Change::Whole(board));
        start.forget_later_generations();
        let start_id = start.id;
        let kept = &mut self.edits[index];
        kept.parent = Some(start_id);
        kept.undo_step = UndoStep::New;
        if drops_work {
            // This edit is now all that holds the forgotten work, so it must not count as a jump.
            kept.made_at = kept.generation;
        }
    }
}

/// Returns the board after those of a branch's edits that were made in its first generation.
fn first_board<'a>(branch: impl Iterator<Item = &'a Edit>) -> Pattern {
    let mut branch = branch.peekable();
    let first_generation = branch.peek().map(|start| start.generation);
    let mut board = Pattern::default();
    for edit in branch.take_while(|edit| Some(edit.generation) == first_generation) {
        edit.change.apply_to(&mut board);
    }
    board
}
