//! The selected rectangle, and where undo and redo take it.

use bevy::prelude::*;

use super::motion::Motion;
use crate::life::{
    Area, Offset,
    timeline::{EditId, Snapshot, UndoStep},
};

/// A move of the selection has changed the board.
#[derive(Event, Clone, Copy)]
pub struct SelectionMoved {
    pub from: Area,
    /// It holds all the cells, also those that were born outside.
    pub to: Area,
    pub motion: Motion,
    pub step: UndoStep,
    /// The piece of work that the move is.
    pub work: EditId,
}

#[derive(Clone, Copy, Default)]
pub enum SelectedRegion {
    #[default]
    None,
    /// The whole board, however it grows.
    All,
    Part(Area),
    /// It keeps the cells that it was moved with, whatever else is there.
    Moved(Area),
}

#[derive(Default)]
pub struct Selection {
    pub extent: SelectedRegion,
    /// One for each step of undo that moved it.
    moves: Vec<SelectionMoved>,
}

impl Selection {
    pub fn area(&self, board: &Snapshot) -> Option<Area> {
        match self.extent {
            SelectedRegion::All => board.bounds().or(board.ruleset().edges.finite_area()),
            _ => self.part(board)?.intersection(Area::WORLD),
        }
    }

    /// The same, unless it is the whole board.
    pub fn part(&self, board: &Snapshot) -> Option<Area> {
        let (SelectedRegion::Part(area) | SelectedRegion::Moved(area)) = self.extent else {
            return None;
        };
        area.intersection(board.ruleset().edges.area())
    }

    pub fn is_moved(&self) -> bool {
        matches!(self.extent, SelectedRegion::Moved(_))
    }

    /// How far the last run of nudges has taken it.
    pub fn nudged_by(&self) -> Option<Offset> {
        let (SelectedRegion::Moved(area), last) = (self.extent, self.moves.last()?) else {
            return None;
        };
        (matches!(last.motion, Motion::Nudge(_)) && last.to == area)
            .then(|| last.to.min - last.from.min)
    }

    /// Has no effect while nothing is selected.
    pub fn change_to(&mut self, area: Area) {
        if !matches!(self.extent, SelectedRegion::None) {
            self.extent = SelectedRegion::Part(area);
        }
    }

    pub fn note(&mut self, mut moved: SelectionMoved) {
        if let Some(first) = self.moves.pop_if(|_| moved.step == UndoStep::Continued) {
            moved.from = first.from;
        }
        match (&mut self.extent, moved.motion) {
            (SelectedRegion::Moved(area), Motion::Advance) => *area = area.union(moved.to),
            (SelectedRegion::Moved(area), Motion::Turn(turn)) if !turn.keeps_rectangles() => {
                *area = moved.to
            }
            _ => {}
        }
        self.moves.push(moved);
    }

    /// After `work` has been undone, or else redone. Says whether it was a move.
    pub fn retrace(&mut self, work: EditId, is_undone: bool) -> bool {
        let moved = self.moves.iter().rfind(|moved| moved.work == work).copied();
        match (moved, self.extent) {
            (Some(moved), _) => self.change_to(if is_undone { moved.from } else { moved.to }),
            (None, SelectedRegion::Moved(area)) => self.change_to(area),
            _ => {}
        }
        moved.is_some()
    }
}
