//! How far ahead foresight, aim and lanes look, and how much of the board they run.

use crate::life::{Area, BitPlanes, Pattern, Universe, timeline::Snapshot};

/// The number of generations to look ahead.
pub const LOOKAHEAD_GENERATIONS: u64 = 1000;
/// On a board with more tiles than this, only the surroundings of a place are run.
pub const MAX_TILES: u64 = 1024;
/// The number of generations to look ahead when only the surroundings are run.
pub const LOCAL_GENERATIONS: u64 = 200;

/// Returns the part of `board` that can interact with `areas` within [`LOCAL_GENERATIONS`].
pub fn surroundings(board: &Snapshot, areas: &[Area]) -> Snapshot {
    let mut cells = BitPlanes::default();
    let edges = board.ruleset().edges;
    let margin = 2 * LOCAL_GENERATIONS as i64;
    for part in areas.iter().flat_map(|area| edges.resolve_area(area.grown(margin))) {
        cells.overwrite_with(&board.planes_within(part));
    }
    Universe::new(&Pattern::new(cells, board.ruleset(), board.generation())).into()
}

/// Returns the board to run in order to see what happens in `area`, and for how many generations.
pub fn board_around(board: &Snapshot, area: Area) -> (Snapshot, u64) {
    match board.tile_count() <= MAX_TILES {
        true => (board.clone(), LOOKAHEAD_GENERATIONS),
        false => (surroundings(board, &[area]), LOCAL_GENERATIONS),
    }
}
