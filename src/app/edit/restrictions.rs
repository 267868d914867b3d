//! Limits on editing, as data.

use bevy::prelude::*;

use crate::{
    life::{Area, Cells, history::Snapshot},
    text::counted,
};

/// While this exists, only generation 0 may be edited; the rule stays, and there are no jumps.
#[derive(Resource)]
pub struct Restrictions {
    pub site: Area,
    /// The most live cells that the site may hold.
    pub cells: u64,
}

impl Restrictions {
    pub const OUTSIDE: &str = "Cells go inside the marked area";

    /// Why the edit is forbidden, if it is.
    pub fn objection(&self, board: &Snapshot, erase: &Cells, draw: &Cells) -> Option<String> {
        let mut touched = erase.bounds().into_iter().chain(draw.bounds());
        if board.generation() > 0 {
            Some("Press R to go back to the start before changing cells".into())
        } else if touched.any(|bounds| !self.site.encloses(bounds)) {
            Some(Self::OUTSIDE.into())
        } else {
            let placed = board.cells_within(self.site).population();
            (placed + draw.population() > self.cells + erase.population()).then(|| {
                format!("You have {}. Click one to take it back", counted(self.cells, "cell"))
            })
        }
    }
}
