//! Takes a stamp's or a selection's cells forwards or backwards in time, as if they were alone.

use crate::{
    analysis::find_cycle,
    life::{
        Area, CellStore, Edges, LimitError, MemoryLimit, Offset, Orientation, Pattern,
        engine::Engine,
    },
    progress::Progress,
};

/// Cells can go back to before they were picked up only if they repeat within this period.
pub const LONGEST_PERIOD: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum AgeingError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("none of its cells would be left")]
    DiesOut,
    #[error("only a still life, an oscillator or a spaceship has a known past")]
    NoPast,
}

/// Returns the cells of `start` after `age` generations, or before it if that is negative.
pub fn cells_at_age(
    mut start: Pattern,
    age: i64,
    limit: MemoryLimit,
    progress: &Progress,
) -> Result<CellStore, AgeingError> {
    // Cells that repeat have the same past as a later phase of themselves, moved back.
    let (generations, shift) = match (u64::try_from(age), &start.cells) {
        (Ok(generations), _) => (generations, Offset::ZERO),
        (_, CellStore::Planes(_)) => {
            start.edges = Edges::OPEN;
            let cycle = find_cycle(&start, LONGEST_PERIOD).ok_or(AgeingError::NoPast)?;
            let (phase, shift) = cycle.phase_and_offset(age as u64);
            (phase as u64, shift)
        }
        _ => return Err(AgeingError::NoPast),
    };
    let cells = start.advanced(generations, Engine::Auto, limit, progress)?.cells;
    Ok(cells.within(Area::WORLD).transformed(Orientation::IDENTITY, shift, limit)?)
}
