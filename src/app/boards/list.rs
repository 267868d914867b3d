//! The [`Boards`] resource.

use std::path::Path;

use bevy::prelude::*;

use super::{
    board::{Board, Run, StoredFiles, Tab, unique_word},
    details::{Details, Purpose},
};
use crate::app::{
    jobs::{BoardId, LeftAtExit},
    simulation::Grid,
};

/// The open boards in the order of their tabs, and among them the last few that were closed.
#[derive(Resource)]
pub struct Boards {
    pub(super) all: Vec<Board>,
    pub(super) shown: BoardId,
    next_id: BoardId,
    /// Where the boards are left as this resource is dropped, so that they can be saved.
    pub(super) at_exit: Option<LeftAtExit<Vec<Board>>>,
}

impl Boards {
    /// Makes a list of just the blank board in `grid`, which shows until another is opened.
    pub(super) fn showing(grid: &Grid) -> Self {
        let shown = grid.revision().board_id;
        let mut boards = Self { all: Vec::new(), shown, next_id: shown, at_exit: None };
        let blank = boards.add(Details::default());
        blank.run = Run::Shown;
        blank.begin_run(grid);
        boards
    }

    /// Adds a tab at the end. The caller must give its board a run, or the name of its file.
    pub(super) fn add(&mut self, details: Details) -> &mut Board {
        let id = self.next_id;
        self.next_id += 1;
        self.all.push_mut(Board {
            id,
            details,
            summary: default(),
            saved: None,
            run: Run::Stored,
            tab: Tab::Open,
            last_shown: 0,
            is_just_opened: false,
            version: default(),
            pictured_edit: 0,
            stored: StoredFiles { key: unique_word(), ..default() },
        })
    }

    pub fn open(&self) -> impl Iterator<Item = &Board> {
        self.all.iter().filter(|board| board.is_open())
    }

    pub fn get(&self, id: BoardId) -> Option<&Board> {
        self.all.iter().find(|board| board.id == id)
    }

    pub fn get_mut(&mut self, id: BoardId) -> Option<&mut Board> {
        self.all.iter_mut().find(|board| board.id == id)
    }

    pub fn shown(&self) -> &Board {
        self.get(self.shown).expect("the board on show is never removed")
    }

    pub fn shown_mut(&mut self) -> &mut Board {
        self.get_mut(self.shown).expect("the board on show is never removed")
    }

    /// Returns the purpose of the board on show.
    pub fn purpose(&self) -> &Purpose {
        &self.shown().details.purpose
    }

    /// Returns the board that was closed or taken over last.
    pub fn last_closed(&self) -> Option<&Board> {
        self.last_shown_of(|board| !board.is_open())
    }

    /// Returns the board that the user came from, even if the one on show has taken it over.
    pub fn previous(&self) -> Option<&Board> {
        self.last_shown_of(|board| board.tab != Tab::Closed)
    }

    /// Whether opening the board on show is the last thing that the user did.
    pub fn can_undo_opening(&self, grid: &Grid) -> bool {
        let is_untouched = !grid.can_undo() && !grid.can_redo() && !self.shown().summary.is_unsaved;
        self.shown().is_just_opened
            && is_untouched
            && !self.purpose().is_lesson()
            && self.shown().details.draft.is_none()
            && self.previous().is_some()
    }

    pub(super) fn last_shown_of(&self, is_wanted: impl Fn(&Board) -> bool) -> Option<&Board> {
        let others = self.all.iter().filter(|board| board.id != self.shown && is_wanted(board));
        others.max_by_key(|board| board.last_shown)
    }

    /// Returns whether any board of this launch has work that is in no file of the user's.
    pub fn has_unsaved_work(&self) -> bool {
        self.all.iter().any(|board| board.summary.is_unsaved)
    }

    /// Records that the file at `path` no longer holds the work of any board that was saved to it.
    pub fn mark_file_as_replaced(&mut self, path: &Path) {
        let is_in_file = |board: &&mut Board| {
            board.summary.holds_work
                && board.details.file.as_ref().is_some_and(|file| file.path == path)
        };
        self.all.iter_mut().filter(is_in_file).for_each(Board::mark_as_unsaved);
    }

    /// Makes `id` the most recently shown board.
    pub(super) fn touch(&mut self, id: BoardId) {
        let latest = self.all.iter().map(|board| board.last_shown).max().unwrap_or(0);
        if let Some(board) = self.get_mut(id) {
            board.last_shown = latest + 1;
        }
    }

    /// Ends the tab of a board that is out of sight.
    pub(super) fn end_tab(&mut self, id: BoardId, tab: Tab) {
        self.all.retain(|board| board.id != id || !board.is_blank());
        self.touch(id);
        if let Some(board) = self.get_mut(id) {
            board.tab = tab;
            // Writing it again puts it at the top of the earlier boards.
            board.stored.holds = None;
        }
        self.touch(self.shown);
    }
}

impl Drop for Boards {
    fn drop(&mut self) {
        if let Some(at_exit) = self.at_exit.take() {
            at_exit.leave(std::mem::take(&mut self.all));
        }
    }
}

#[cfg(test)]
impl Boards {
    pub fn hidden_memory(&self) -> u64 {
        let memory =
            |board: &Board| if let Run::Hidden(run) = &board.run { run.grid.memory() } else { 0 };
        self.all.iter().map(memory).sum()
    }
}
