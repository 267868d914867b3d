//! Finds where spaceships will fly, by running the board ahead. So a gun has a lane before its first
//! glider is out, and a reflected stream has one too.

use std::collections::BTreeMap;

use super::{Census, Object};
use crate::life::{Cells, Edges, Pattern, Universe};

/// The generations from one census to the next.
const INTERVAL: u64 = 16;
/// The longest period of a spaceship that is on the board at the start. Later ones have up to 4.
const LONGEST_PERIOD: u64 = 64;
const CENSUS_EFFORT: u64 = 200_000;
/// The run stops early once the censuses together have covered this many cells.
const MAX_CELLS_SURVEYED: u64 = 250_000;

/// One spaceship, and the generations between which it is seen.
#[derive(Clone)]
pub struct Flight {
    pub ship: Object,
    pub first_seen: u64,
    pub last_seen: u64,
}

impl Flight {
    /// Returns whether the spaceship exists in `generation`, give or take one census.
    pub fn is_in_flight_at(&self, generation: u64) -> bool {
        (self.first_seen.saturating_sub(INTERVAL)..=self.last_seen + INTERVAL).contains(&generation)
    }
}

/// Returns the flights of the next `generations`, or of fewer on a busy board.
pub fn flights_ahead(board: &Pattern, generations: u64) -> Vec<Flight> {
    let mut universe = Universe::new(board);
    // A spaceship is known by where it would have been at the start.
    let mut flights = BTreeMap::new();
    let mut cells_surveyed = 0;
    for age in (0..=generations).step_by(INTERVAL as usize) {
        let now = universe.generation();
        let longest_period = if age == 0 { LONGEST_PERIOD } else { 4 };
        for ship in Census::take(&universe.pattern(), longest_period, CENSUS_EFFORT).spaceships() {
            let mut start = Vec::from_iter(ship.cells_at(board.generation));
            start.sort_unstable();
            flights.entry(start).or_insert_with(|| Flight {
                ship: ship.clone(),
                first_seen: now,
                last_seen: now,
            });
        }
        let is_alive = |cell| board.edges.resolve(cell).is_some_and(|at| universe.is_alive(at));
        for flight in flights.values_mut() {
            if flight.last_seen + INTERVAL == now && flight.ship.cells_at(now).all(is_alive) {
                flight.last_seen = now;
            }
        }
        cells_surveyed += universe.live_count();
        if cells_surveyed > MAX_CELLS_SURVEYED || universe.advance(INTERVAL).is_err() {
            break;
        }
    }
    flights.into_values().collect()
}

/// Returns every cell that the flights pass over.
pub fn lanes_of(flights: &[Flight], edges: Edges) -> Cells {
    let cells = flights.iter().flat_map(|Flight { ship, first_seen, last_seen }| {
        (*first_seen..=*last_seen).flat_map(|generation| ship.cells_at(generation))
    });
    cells.filter_map(|cell| edges.resolve(cell)).collect()
}
