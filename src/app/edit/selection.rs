//! The selected rectangle, and where undo and redo take it.

use bevy::prelude::*;

use super::motion::Motion;
use crate::{
    app::jobs::Revision,
    life::{
        Area, Offset, Pos,
        timeline::{EditId, Snapshot, UndoStep},
    },
};

/// A move of the selection has changed the board.
#[derive(Event, Clone, Copy)]
pub struct SelectionMoved {
    pub from: Area,
    /// The area that holds all the moved cells, even those that were born outside the selection.
    pub to: Area,
    pub motion: Motion,
    pub undo_step: UndoStep,
    /// The edit that the move has made.
    pub edit: EditId,
}

#[derive(Clone, Copy, Default)]
pub enum SelectedRegion {
    #[default]
    None,
    /// The whole board, however it grows.
    All,
    Part(Area),
    /// A part that has been moved. It keeps the cells that it was moved with, whatever else is there.
    Moved(Area),
}

#[derive(Default)]
pub struct Selection {
    pub region: SelectedRegion,
    /// One move for each step of undo that moved the selection.
    moves: Vec<SelectionMoved>,
    /// The board as it was just after the last undo or redo, if that moved the selection.
    moved_by_undo: Option<Revision>,
}

impl Selection {
    pub fn of(part: Option<Area>) -> Self {
        Self { region: part.map_or(SelectedRegion::None, SelectedRegion::Part), ..default() }
    }

    pub fn area(&self, board: &Snapshot) -> Option<Area> {
        match self.region {
            SelectedRegion::All => board.bounds().or(board.ruleset().edges.finite_area()),
            _ => self.part(board)?.intersection(Area::WORLD),
        }
    }

    /// Returns the selected area, unless the whole board is selected.
    pub fn part(&self, board: &Snapshot) -> Option<Area> {
        let (SelectedRegion::Part(area) | SelectedRegion::Moved(area)) = self.region else {
            return None;
        };
        area.intersection(board.ruleset().edges.area())
    }

    pub fn is_moved(&self) -> bool {
        matches!(self.region, SelectedRegion::Moved(_))
    }

    /// Whether undo or redo has moved the selection, and the board has not changed since.
    pub fn was_moved_by_undo(&self, now: Revision) -> bool {
        self.moved_by_undo == Some(now)
    }

    /// Returns how far the last series of nudges has taken the selection.
    pub fn nudged_by(&self) -> Option<Offset> {
        let SelectedRegion::Moved(area) = self.region else { return None };
        let last = self.moves.last().filter(|last| last.motion.is_nudge() && last.to == area)?;
        Some(last.to.min - last.from.min)
    }

    /// Selects the rectangle between two corners. A click on one cell selects nothing.
    pub fn span(&mut self, from: Pos, to: Pos) {
        self.region = if from == to {
            SelectedRegion::None
        } else {
            SelectedRegion::Part(Area::spanning(from, to))
        };
    }

    /// Selects `area` instead. This has no effect while nothing is selected.
    pub fn change_to(&mut self, area: Area) {
        if !matches!(self.region, SelectedRegion::None) {
            self.region = SelectedRegion::Part(area);
        }
    }

    /// Remembers a move for undo, and takes in cells that it has put outside the selection.
    pub fn record_move(&mut self, mut moved: SelectionMoved) {
        if let Some(first) = self.moves.pop_if(|_| moved.undo_step == UndoStep::Continued) {
            moved.from = first.from;
        }
        if let SelectedRegion::Moved(area) = &mut self.region {
            if matches!(moved.motion, Motion::Advance | Motion::Rewind) {
                *area = area.union(moved.to);
            } else if moved.motion.turns_hexagons() {
                *area = moved.to;
            }
        }
        self.moves.push(moved);
    }

    /// If the `undone` edit moved the selection, takes the selection back too.
    pub fn follow_undo(&mut self, undone: Option<EditId>, now: Revision) {
        self.follow(self.move_that_made(undone).map(|moved| moved.from), now);
    }

    /// If the `redone` edit moved the selection, moves the selection again too.
    pub fn follow_redo(&mut self, redone: Option<EditId>, now: Revision) {
        self.follow(self.move_that_made(redone).map(|moved| moved.to), now);
    }

    fn move_that_made(&self, edit: Option<EditId>) -> Option<&SelectionMoved> {
        self.moves.iter().rfind(|moved| Some(moved.edit) == edit)
    }

    fn follow(&mut self, new_area: Option<Area>, now: Revision) {
        self.moved_by_undo = new_area.map(|_| now);
        // Either way, the selection lets go of the cells that it was moved with.
        if let (Some(area), _) | (None, SelectedRegion::Moved(area)) = (new_area, self.region) {
            self.change_to(area);
        }
    }
}
