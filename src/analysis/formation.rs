//! Finds when and where an object of some kind first forms on a board.

use super::{Census, Object, ObjectKind};
use crate::life::{Area, Cells, LimitError, MemoryLimit, Pattern, Universe};

const MAX_GENERATIONS: u64 = 50_000;
/// Objects with a longer period are not looked for, unless the wanted one has it.
const MAX_PERIOD: u64 = 30;
/// The cell-generations that one census may follow.
const CENSUS_EFFORT: u64 = 400_000;

/// Returns the first generation in which an object with this apgcode is seen to be whole, and the area
/// that it then covers. The board is searched now and then, so a brief appearance may be missed.
pub fn find_formation(
    start: &Pattern,
    apgcode: &str,
    limit: MemoryLimit,
) -> Result<Option<(u64, Area)>, LimitError> {
    let Some(period) = ObjectKind::of(apgcode).period() else { return Ok(None) };
    let max_period = period.max(MAX_PERIOD);
    let effort = CENSUS_EFFORT * max_period.div_ceil(MAX_PERIOD);
    let mut board = Universe::with_limit(start, limit);
    while board.generation() < start.generation + MAX_GENERATIONS && board.live_count() > 0 {
        board.advance(8 + (board.generation() - start.generation) / 16)?;
        let census = Census::take_with_limit(&board.pattern(), max_period, effort, limit)?;
        if let Some(object) = census.objects.iter().find(|object| object.apgcode() == apgcode) {
            let formed = whole_since(object, start, board.generation(), limit)?;
            return Ok(Area::bounding(object.cells_at(formed)).map(|area| (formed, area)));
        }
    }
    Ok(None)
}

/// Returns the generation from which `object` is on the board without a break, up to `seen`.
fn whole_since(
    object: &Object,
    start: &Pattern,
    seen: u64,
    limit: MemoryLimit,
) -> Result<u64, LimitError> {
    let mut board = Universe::with_limit(start, limit);
    let mut since = start.generation;
    while board.generation() < seen {
        let cells = Cells::from_iter(object.cells_at(board.generation()));
        let touching = |cell| board.live_cells_within(Area::of_cell(cell).grown(1));
        let is_whole = cells
            .iter()
            .all(|cell| board.is_alive(cell) && touching(cell).without(&cells).is_empty());
        board.advance(1)?;
        since = if is_whole { since } else { board.generation() };
    }
    Ok(since)
}
