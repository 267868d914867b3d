//! The limits that a puzzle puts on editing. They are plain data, so editing knows no puzzles.

use bevy::prelude::*;

use super::compute::ComputedEdit;
use crate::{
    life::{Area, Cells, Pos, timeline::Snapshot},
    text::counted,
};

const OUTSIDE_ZONE: &str = "Cells go inside the marked area";

/// While this resource exists, only generation 0 may be edited, the rule cannot be changed, and
/// there are no jumps.
#[derive(Resource)]
pub struct Restrictions {
    /// The only area that may be edited.
    pub zone: Area,
    /// The most live cells that the zone may hold.
    pub max_cells: u64,
    pub allows_foresight: bool,
}

impl Restrictions {
    /// Returns the player's cells that make way for `stamp`: each clump that it touches, and then
    /// the nearest clumps until the total is allowed. So placing a stamp again moves it.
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

    /// Returns the reason to tell the player, if `edit` is forbidden.
    pub(super) fn why_forbidden(&self, edit: &ComputedEdit, board: &Snapshot) -> Option<String> {
        let (erase, draw) = match edit {
            _ if edit.is_empty() => return None,
            ComputedEdit::Patch { erase, draw } => (erase, &draw.live),
            ComputedEdit::Whole { .. } => return Some(OUTSIDE_ZONE.into()),
        };
        let mut touched = erase.bounds().into_iter().chain(draw.bounds());
        if board.generation() > 0 {
            Some("Rewind to the start before changing cells".into())
        } else if touched.any(|bounds| !self.zone.encloses(bounds)) {
            Some(OUTSIDE_ZONE.into())
        } else {
            let placed = board.live_within(self.zone).population();
            (placed + draw.population() > self.max_cells + erase.population()).then(|| {
                format!(
                    "You have {}. Draw on one again to take it back",
                    counted(self.max_cells, "cell")
                )
            })
        }
    }
}
