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
    let unreported = Progress::default();
    let patient_clock = Clock::start(TIME_LIMIT, &unreported);
    let clock = Clock::start(SEARCH_TIME, progress);
    let letters = Vec::from_iter(words.iter().flat_map(letters_of));
    let pasts = (1..=MAX_GENERATIONS).map_while(|generations| {
        // A slow device takes longer for one generation, rather than fail.
        let clock = if generations == 1 { patient_clock } else { clock };
        let search = Search::new(text.clone().into(), generations, MemoryLimit::DEFAULT).ok()?;
        // Further back, a letter's past seldom leaves room for the next letter's.
        let parts = if generations <= 2 { &letters } else { words };
        Some((search.find_in_parts(parts, clock)?, generations))
    });
    let (past, generations) = pasts.last().ok_or(WritingError::NoPast)?;
    Ok((with_dust(past.into_live()), generations))
}

/// Splits a word at its empty columns.
fn letters_of(word: &Cells) -> Vec<Cells> {
    let mut cells = Vec::from_iter(word.iter());
    cells.sort_by_key(|cell| cell.x);
    let letters = cells.chunk_by(|left, right| right.x - left.x <= 1);
    letters.map(|letter| letter.iter().copied().collect()).collect()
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
