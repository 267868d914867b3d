//! Tracks what the last press of the pointer has done, so that just that can be taken back.

use crate::{
    app::simulation::Grid,
    life::timeline::{EditId, EditLog},
};

#[derive(Default)]
pub enum PressState {
    /// There is nothing to take back.
    #[default]
    Over,
    /// The press's own requests follow so many earlier ones that have yet to be applied.
    After(usize),
    /// The press has changed the board, from the one with this log to the one with this last edit.
    Changed(EditLog, EditId),
}

impl PressState {
    /// Notes that an edit is over. Returns whether it was requested before the press.
    pub fn count_earlier_edit(&mut self) -> bool {
        let Self::After(earlier @ 1..) = self else { return false };
        *earlier -= 1;
        true
    }

    /// Calls `apply`, which changes the board, and counts that as a part of the press.
    pub fn record(&mut self, grid: &mut Grid, apply: impl FnOnce(&mut Grid)) {
        let log = match std::mem::take(self) {
            Self::After(_) => Some(grid.log().clone()),
            Self::Changed(log, last_edit) => Some(log).filter(|_| grid.last_edit() == last_edit),
            Self::Over => None,
        };
        apply(grid);
        *self = log.map_or(Self::Over, |log| Self::Changed(log, grid.last_edit()));
    }
}
