//! The board that is being filmed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::ExportError;
use crate::{
    cancel::stop_if_cancelled,
    life::{Area, MemoryLimit, engine::HashLifeRun, timeline::Snapshot},
    progress::Progress,
};

/// After `from` generations, a picture repeats with this period.
pub struct Repetition {
    pub from: u64,
    pub period: u64,
}

/// A board that goes on a generation at a time, on the engine that holds it.
pub struct BoardStepper {
    pub board: Snapshot,
    strider: HashLifeRun,
    limit: MemoryLimit,
}

impl BoardStepper {
    pub fn new(board: &Snapshot, limit: MemoryLimit) -> Self {
        Self { board: board.clone(), strider: HashLifeRun::default(), limit }
    }

    pub fn step(&mut self, progress: &Progress) -> Result<(), ExportError> {
        self.board.advance(1, &mut self.strider, self.limit, progress)?;
        // A stride that is cancelled returns without having advanced.
        stop_if_cancelled();
        Ok(())
    }

    /// Gives `area` a `lead` to settle in, and then watches it. What it shows may repeat although
    /// the board never does, as a gun's picture does once its stream has reached the edge.
    pub fn find_repetition(
        mut self,
        area: Area,
        lead: u64,
        watched: u64,
        progress: &Progress,
    ) -> Result<Option<Repetition>, ExportError> {
        let looks = (0..lead + watched).map(|_| {
            let look = FxBuildHasher.hash_one(self.board.planes_within(area));
            self.step(progress).map(|()| look)
        });
        let looks = looks.collect::<Result<Vec<u64>, ExportError>>()?;
        let rhythm = (1..watched as usize / 2).find_map(|period| {
            let last_change = looks.iter().zip(&looks[period..]).rposition(|(a, b)| a != b);
            let from = last_change.map_or(0, |generation| generation as u64 + 1);
            (from <= lead).then_some(Repetition { from, period: period as u64 })
        });
        Ok(rhythm)
    }
}
