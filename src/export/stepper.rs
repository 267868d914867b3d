//! Advances the board that is being exported, one generation at a time.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::ExportError;
use crate::{
    cancel::stop_if_cancelled,
    life::{Area, MemoryLimit, engine::HashLifeRun, timeline::Snapshot},
    progress::Progress,
};

/// How a picture repeats: with this `period`, after the first `from` generations.
pub struct Repetition {
    pub from: u64,
    pub period: u64,
}

/// A board that advances one generation at a time, on whichever engine already holds it.
pub struct BoardStepper {
    pub board: Snapshot,
    hashlife: HashLifeRun,
    limit: MemoryLimit,
}

impl BoardStepper {
    pub fn new(board: &Snapshot, limit: MemoryLimit) -> Self {
        Self { board: board.clone(), hashlife: HashLifeRun::default(), limit }
    }

    pub fn step(&mut self, progress: &Progress) -> Result<(), ExportError> {
        self.board.advance(1, &mut self.hashlife, self.limit, progress)?;
        // A stride that is cancelled returns without having advanced.
        stop_if_cancelled();
        Ok(())
    }

    /// Finds whether the cells in `area` start to repeat within `max_start` generations, with a
    /// period under half of `window`. An area may repeat although the board never does, as the area
    /// round a gun does once the stream has reached its edge.
    pub fn find_repetition(
        mut self,
        area: Area,
        max_start: u64,
        window: u64,
        progress: &Progress,
    ) -> Result<Option<Repetition>, ExportError> {
        let hashes = (0..max_start + window).map(|_| {
            let hash = FxBuildHasher.hash_one(self.board.planes_within(area));
            self.step(progress).map(|()| hash)
        });
        let hashes = hashes.collect::<Result<Vec<u64>, ExportError>>()?;
        let repetition = (1..window as usize / 2).find_map(|period| {
            let last_change = hashes.iter().zip(&hashes[period..]).rposition(|(a, b)| a != b);
            let from = last_change.map_or(0, |generation| generation as u64 + 1);
            (from <= max_start).then_some(Repetition { from, period: period as u64 })
        });
        Ok(repetition)
    }
}
