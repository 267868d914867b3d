//! The cells that are aimed.

use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Cycle, LinearGrowth, cycle::generations_of, find_cycle},
    life::{Cells, Pattern, Pos},
};

const MAX_PIECE_CELLS: u64 = 2000;
const MAX_PIECE_SIDE: u64 = 256;
const LONGEST_PERIOD: u64 = 256;
/// A piece that does not repeat is tried at this many ages, which covers a glider that it emits.
const AGES_WITHOUT_PERIOD: usize = 4;
/// A piece that travels starts at least this many generations before the contact.
const SHORTEST_APPROACH: i64 = 24;

/// A piece, and how it behaves alone.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// The cells at each age that is tried.
    pub phases: Vec<Cells>,
    pub centre: Pos,
    pub cycle: Option<Cycle>,
    /// The period of a gun, a puffer or a rake.
    pub emits_every: Option<u64>,
}

impl Piece {
    /// Returns `None` if there are no cells, or too many.
    pub fn new(cells: &Cells, board: &Pattern) -> Option<Self> {
        let bounds = cells.bounds()?;
        let side = bounds.size().width.max(bounds.size().height);
        if cells.population() > MAX_PIECE_CELLS || side > MAX_PIECE_SIDE {
            return None;
        }
        let alone = board.with_cells_on_plane(cells.clone());
        let cycle = find_cycle(&alone, LONGEST_PERIOD);
        let growth = cycle.is_none().then(|| LinearGrowth::find(&alone, 4000, &mut 2_000_000));
        let ages = cycle.map_or(AGES_WITHOUT_PERIOD, |cycle| cycle.period as usize);
        Some(Self {
            phases: generations_of(&alone).take(ages).collect(),
            centre: bounds.centre(),
            cycle,
            emits_every: growth.flatten().map(|growth| growth.cycle.period),
        })
    }

    pub fn on_plane_of(&self, board: &Pattern) -> Pattern {
        board.with_cells_on_plane(self.phases[0].clone())
    }

    pub fn stands_still(&self) -> bool {
        self.cycle.is_some_and(|cycle| !cycle.moves())
    }

    /// Returns the least time until the contact. An emitter's first spaceship must be out by then.
    pub fn earliest_contact(&self) -> i64 {
        match self.emits_every {
            _ if self.stands_still() => 1,
            Some(period) => SHORTEST_APPROACH + 2 * period as i64,
            None => SHORTEST_APPROACH,
        }
    }

    /// Returns the time that the piece takes for so many cells. What it emits is taken for a glider.
    pub fn time_to_travel(&self, cells: i64) -> i64 {
        let Some(Cycle { period, displacement }) = self.cycle else {
            return self.emits_every.map_or(0, |_| 4 * cells);
        };
        (cells * period as i64).checked_div(displacement.chebyshev_length()).unwrap_or(0)
    }
}
