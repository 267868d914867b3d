//! The board that is being filmed.

use std::{hash::BuildHasher, sync::Arc};

use rustc_hash::FxBuildHasher;

use super::ExportError;
use crate::{
    cancel::stop_if_cancelled,
    life::{
        Area, LimitError, MemoryLimit,
        engine::{HashLifeRun, why_hashlife_cannot_run},
        timeline::Snapshot,
    },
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
        match &mut self.board {
            Snapshot::Grid(universe) => Arc::make_mut(universe).advance(1)?,
            // It would be on the grid if it fitted.
            Snapshot::Tree { ruleset, .. } if why_hashlife_cannot_run(*ruleset).is_some() => {
                return Err(self.limit.exceeded_error().into());
            }
            Snapshot::Tree { tree, ruleset, generation } => {
                *generation = generation.checked_add(1).ok_or(LimitError::Generations)?;
                *tree = self.strider.stride(tree, ruleset.rule, 1, self.limit, progress)?.tree;
            }
        }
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
