//! Limits on editing, as data.

use bevy::prelude::*;

use crate::{
    life::{Area, Cells, Pos, timeline::Snapshot},
    text::counted,
};

/// While this exists, only generation 0 may be edited; the rule stays, and there are no jumps.
#[derive(Resource)]
pub struct Restrictions {
    pub zone: Area,
    /// The most live cells that the site may hold.
    pub max_cells: u64,
    pub allows_foresight: bool,
}

impl Restrictions {
    pub const OUTSIDE: &str = "Cells go inside the marked area";

    /// The player's cells that make way for `stamp`: each clump that it touches, and then the
    /// nearest ones until it is affordable. So placing a stamp again moves it.
    pub fn displaced_by(&self, stamp: &Cells, board: &Snapshot) -> Cells {
        let placed = board.live_within(self.zone);
        let mut kept = placed.clone();
        let distance = |cell: Pos| stamp.iter().map(|own| (own - cell).chebyshev_length()).min();
        while let Some((steps, nearest)) = kept.iter().map(|cell| (distance(cell), cell)).min()
            && (steps <= Some(1) || kept.population() + stamp.population() > self.max_cells)
        {
            let mut clump = vec![nearest];
            while let Some(cell) = clump.pop() {
                let near = kept.within(Area::of_cell(cell).grown(2));
                kept = kept.without(&near);
                clump.extend(near.iter());
            }
        }
        placed.without(&kept)
    }

    /// Why the edit is forbidden, if it is.
    pub fn objection(&self, board: &Snapshot, erase: &Cells, draw: &Cells) -> Option<String> {
        let mut touched = erase.bounds().into_iter().chain(draw.bounds());
        if board.generation() > 0 {
            Some("Rewind to the start (R) before changing cells".into())
        } else if touched.any(|bounds| !self.zone.encloses(bounds)) {
            Some(Self::OUTSIDE.into())
        } else {
            let placed = board.live_within(self.zone).population();
            (placed + draw.population() > self.max_cells + erase.population()).then(|| {
                format!("You have {}. Click one to take it back", counted(self.max_cells, "cell"))
            })
        }
    }
}
