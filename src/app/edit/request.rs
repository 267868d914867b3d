//! What the user can ask to have done to the board's cells.

use serde::{Deserialize, Serialize};

use super::{
    motion::Motion,
    stamp::{Blend, Stamp},
};
use crate::life::{
    Area, Boundary, CellState, Cells, Pos, Ruleset, Soup, TilePos, timeline::Snapshot,
};

/// The most tiles that an edit may handle within a frame. A larger edit becomes a job.
pub const QUICK_EDIT_TILES: u128 = 512;

/// The longest side of a board or a soup whose size is chosen in the window.
pub const LONGEST_SIDE: u64 = 1_000_000;

#[derive(Serialize, Deserialize)]
pub enum EditRequest {
    /// Sets the cells of one segment of a stroke to `state`.
    Paint {
        cells: Cells,
        state: CellState,
        starts_stroke: bool,
    },
    /// Places a stamp that is held at a cell.
    Place(Stamp, Pos, Blend),
    /// Replaces a few cells with others.
    Swap {
        erase: Cells,
        draw: Cells,
    },
    Erase(Area),
    Fill(Area, Soup),
    /// Moves the selected cells.
    Move {
        from: Area,
        motion: Motion,
        /// Whether the last move left the selection at `from`.
        follows_move: bool,
    },
    SetRuleset(Ruleset),
    /// Bounds the board. Each side that is endless so far gets room for the action.
    FitEdges(Boundary),
}

impl EditRequest {
    pub fn is_quick(&self, board: &Snapshot) -> bool {
        self.tiles_handled(board) <= QUICK_EDIT_TILES
    }

    /// Returns where a stamp would be placed, or where a selection is and where it would go.
    pub fn areas(&self) -> Vec<Area> {
        match self {
            Self::Place(stamp, at, _) => vec![stamp.placed_area(stamp.bounds, *at)],
            Self::Swap { draw, .. } => draw.bounds().into_iter().collect(),
            Self::Move { from, motion, .. } => vec![*from, motion.apply_to_area(*from)],
            _ => Vec::new(),
        }
    }

    /// Estimates how many tiles the edit handles.
    fn tiles_handled(&self, board: &Snapshot) -> u128 {
        let tiles_in = |area| TilePos::count_covering(area).min(board.tile_count().into());
        match self {
            Self::Paint { .. } | Self::Swap { .. } => 0,
            Self::Place(stamp, _, Blend::Replace) => {
                tiles_in(stamp.bounds) + u128::from(stamp.cells.tile_count())
            }
            Self::Place(stamp, ..) => stamp.cells.tile_count().into(),
            Self::Fill(area, _) => TilePos::count_covering(*area),
            // Going back may first have to find the cells' period.
            Self::Move { from, motion: Motion::Rewind, .. } => 16 * tiles_in(*from),
            Self::Erase(area) | Self::Move { from: area, .. } => tiles_in(*area),
            Self::SetRuleset(_) | Self::FitEdges(_) => board.tile_count().into(),
        }
    }
}
