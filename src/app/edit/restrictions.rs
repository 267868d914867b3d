//! The limits that a puzzle puts on editing. They are plain data, so editing knows no puzzles.

use bevy::prelude::*;

use super::compute::ComputedEdit;
use crate::{
    app::simulation::Grid,
    life::{Area, BitPlanes, Cells, Pos, timeline::Snapshot},
    text::counted,
};

const OUTSIDE_ZONE: &str = "Cells go inside the marked area";
const FIXED_CELL: &str = "That cell belongs to the puzzle. Choose an empty one";

/// While this resource exists, only generation 0 may be edited, the rule cannot be changed, and
/// there are no jumps.
#[derive(Resource)]
pub struct Restrictions {
    /// The only area that may be edited.
    pub zone: Area,
    /// The puzzle's own cells within the zone.
    pub fixed: Cells,
    /// The most cells that the player may add.
    pub max_cells: u64,
    /// Whether the player puts rings on cells, and changes none.
    pub takes_rings: bool,
    pub allows_foresight: bool,
}

impl Restrictions {
    pub fn placed_on(&self, board: &Snapshot) -> Cells {
        board.planes_within(self.zone).occupied().without(&self.fixed)
    }

    /// Returns the player's cells at generation 0, however far the board has run since.
    pub fn placed_at_start(&self, grid: &Grid) -> Cells {
        grid.recording().start().cells.planes_within(self.zone).occupied().without(&self.fixed)
    }

    /// Returns the player's cells that make way for `stamp`: each clump that it touches, and then
    /// the nearest clumps until the total is allowed. So placing a stamp again moves it.
    pub fn displaced_by(&self, stamp: &Cells, board: &Snapshot) -> Cells {
        let placed = self.placed_on(board);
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

    /// Returns those of `cells` that the player may change.
    pub(super) fn editable(&self, cells: &Cells) -> Cells {
        cells.within(self.zone).without(&self.fixed)
    }

    /// Returns the reason to tell the player that `cell` is not editable.
    pub(super) fn why_not_editable(&self, cell: Pos) -> &'static str {
        if self.zone.contains(cell) { FIXED_CELL } else { OUTSIDE_ZONE }
    }

    /// Returns those of a stroke's editable `cells` that pass the limit, counting from `start`.
    pub(super) fn past_limit(&self, cells: &Cells, start: Pos, board: &Snapshot) -> Cells {
        let placed = self.placed_on(board);
        let mut added: Vec<Pos> = cells.without(&placed).iter().collect();
        added.sort_by_key(|&cell| (cell - start).chebyshev_length());
        let room = self.max_cells.saturating_sub(placed.population());
        added.into_iter().skip(room as usize).collect()
    }

    pub(super) fn too_many_cells(&self) -> String {
        format!(
            "The limit is {}. Draw on one again to take it back",
            counted(self.max_cells, "cell")
        )
    }

    /// Returns the reason to tell the player, if `edit` is forbidden.
    pub(super) fn why_forbidden(&self, edit: &ComputedEdit, board: &Snapshot) -> Option<String> {
        let (erase, draw) = match edit {
            _ if edit.is_empty() => return None,
            ComputedEdit::Patch { erase, draw } => (erase, draw),
            ComputedEdit::Whole { .. } => return Some(OUTSIDE_ZONE.into()),
        };
        let is_plain = *draw
            == BitPlanes::filled(&draw.occupied(), board.ruleset().rule.first_state_to_draw());
        let draw = &*draw.occupied();
        let mut touched = erase.bounds().into_iter().chain(draw.bounds());
        if self.takes_rings {
            Some("This puzzle's cells stay as they are".into())
        } else if board.generation() > 0 {
            Some("Rewind to the start before changing cells".into())
        } else if touched.any(|bounds| !self.zone.encloses(bounds)) {
            Some(OUTSIDE_ZONE.into())
        } else if [erase, draw].iter().any(|cells| !cells.intersection(&self.fixed).is_empty()) {
            Some(FIXED_CELL.into())
        } else if !is_plain {
            Some("Only wire may be laid here".into())
        } else {
            let placed = self.placed_on(board).population();
            let is_too_many = placed + draw.population() > self.max_cells + erase.population();
            is_too_many.then(|| self.too_many_cells())
        }
    }
}
