//! Finds a scatter of cells that becomes exactly a text, as many generations later as time allows.

use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::error::WritingError;
use crate::{
    life::{Area, Cells, MemoryLimit, Pos},
    past::{Clock, Search, TIME_LIMIT},
    progress::Progress,
};

/// With the rest of the work, this makes three seconds.
const SEARCH_TIME: Duration = Duration::from_millis(2800);
/// Beyond this a very short text has become chaos enough.
const MAX_GENERATIONS: u64 = 6;

/// Returns the scatter, and the number of generations after which it is the `words`, which are `text`.
pub fn scatter_for(
    words: &[Cells],
    text: &Cells,
    progress: &Progress,
) -> Result<(Cells, u64), WritingError> {
    let clock = Clock::start(SEARCH_TIME, progress);
    let search =
        |generations| Search::new(text.clone().into(), generations, MemoryLimit::DEFAULT).ok();
    let deeper = (1..=MAX_GENERATIONS).map_while(|generations| {
        let search = search(generations)?;
        // An earlier word's cells may leave a later word no past, and then another seed is tried.
        let mut seeds = (0..).take_while(|_| !clock.has_run_out());
        Some((seeds.find_map(|seed| search.find_in_parts(words, seed, clock))?, generations))
    });
    // A slow device takes longer for one generation, rather than fail.
    let one = || Some((search(1)?.find(&[], Clock::start(TIME_LIMIT, progress)).ok()?, 1));
    let (past, generations) = deeper.last().or_else(one).ok_or(WritingError::NoPast)?;
    Ok((with_dust(past.into_live()), generations))
}

/// Adds lone cells and pairs, which hide where the words are. They die at once, and touch nothing.
fn with_dust(mut cells: Cells) -> Cells {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(cells.population());
    let Some(Area { min, max }) = cells.bounds().map(|bounds| bounds.grown(4)) else {
        return cells;
    };
    for _ in 0..(max.x - min.x) * (max.y - min.y) {
        let first =
            Pos::new(random.random_range(min.x..=max.x), random.random_range(min.y..=max.y));
        let second =
            Pos::new(first.x + random.random_range(-1..=1), first.y + random.random_range(0..=1));
        if cells.within(Area::spanning(first, second).grown(2)).is_empty() {
            cells.add(&Cells::from_iter([first, second]));
        }
    }
    cells
}
