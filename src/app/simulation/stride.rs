//! The job that takes a board on by many generations, away from the frame.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::{
    app::{
        jobs::{Job, JobError},
        platform::{WorkerCache, Workplace},
    },
    life::{
        Bytes, LimitError, MemoryLimit,
        engine::{Engine, EngineError, HashLifeRun, Stride},
        timeline::Snapshot,
    },
    progress::Progress,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Means {
    /// As far as HashLife gets in a moment. It ends in a tree.
    HashLife,
    /// All the way, on a grid that skips whole laps if the board repeats.
    Laps,
    /// No generation passes: a tree only becomes a grid.
    Expanding,
}

#[derive(Serialize, Deserialize)]
pub struct Advance {
    pub from: Snapshot,
    pub most: u64,
    pub means: Means,
    /// Shared, so that what HashLife has learnt outlives a stride that is called off.
    pub strider: WorkerCache<HashLifeRun>,
    pub limit: MemoryLimit,
}

#[derive(Serialize, Deserialize)]
pub struct Advanced {
    pub board: Result<Snapshot, LimitError>,
    pub took: Duration,
    /// The generations a second, if time ran out before it had made all that were asked for.
    pub pace: Option<f64>,
}

impl Job for Advance {
    type Output = Advanced;

    const WORKPLACE: Workplace = Workplace::DedicatedWorker;

    fn run(self, progress: &Progress) -> Result<Advanced, JobError> {
        let (began, first, most) = (Instant::now(), self.from.generation(), self.most);
        let board = match self.advance(progress) {
            Ok(board) => Ok(board),
            Err(EngineError::Limit(error)) => Err(error),
            Err(error) => return Err(JobError::new(error)),
        };
        let (took, made) =
            (began.elapsed(), board.as_ref().map_or(0, |at| at.generation() - first));
        Ok(Advanced { board, took, pace: (made < most).then(|| made as f64 / took.as_secs_f64()) })
    }
}

impl Advance {
    fn advance(self, progress: &Progress) -> Result<Snapshot, EngineError> {
        let Self { from, most, means, strider, limit } = self;
        let state = from.state();
        // While this is held, the grid has to be copied before it can go on.
        drop(from);
        let state = match means {
            Means::Expanding => state,
            Means::Laps => state.advanced(most, Engine::Grid, limit, progress)?,
            Means::HashLife => {
                let (tree, ruleset, generation) =
                    (state.cells.to_tree(), state.ruleset, state.generation);
                drop(state);
                let mut strider = strider.lock();
                // The other half is for the trees that it hands over, and for a grid beside it.
                let half = limit.at_most(Bytes(limit.undivided().working_bytes() / 2));
                let Stride { tree, generations } =
                    strider.stride(&tree, ruleset.rule, most, half, progress)?;
                return Ok(Snapshot::Tree { tree, ruleset, generation: generation + generations });
            }
        };
        Ok(state.to_universe(limit)?.into())
    }
}
