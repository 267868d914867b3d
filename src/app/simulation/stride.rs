//! The background job that makes a *stride*: many generations, which are then shown as one.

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
        engine::{Engine, HashLifeRun},
        timeline::Snapshot,
    },
    progress::Progress,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum StrideMethod {
    /// HashLife goes as far as it gets in a moment. The board ends as a tree.
    HashLife,
    /// The grid engine goes all the way, and skips whole periods if the board repeats.
    GridSkippingPeriods,
    /// No generation passes. The tree is only expanded for the grid engine.
    ExpandTree,
}

#[derive(Serialize, Deserialize)]
pub struct StrideJob {
    pub board: Snapshot,
    pub max_generations: u64,
    pub method: StrideMethod,
    /// What HashLife has computed is kept here, so that it outlives a stride that is cancelled.
    pub hashlife: WorkerCache<HashLifeRun>,
    pub limit: MemoryLimit,
}

#[derive(Serialize, Deserialize)]
pub struct StrideResult {
    pub board: Result<Snapshot, LimitError>,
    pub time_taken: Duration,
    /// The generations a second, if time ran out before the stride had made all that were wanted.
    pub top_speed: Option<f64>,
}

impl Job for StrideJob {
    type Output = StrideResult;

    const WORKPLACE: Workplace = Workplace::DedicatedWorker;

    fn run(self, progress: &Progress) -> Result<StrideResult, JobError> {
        let began = Instant::now();
        let first_generation = self.board.generation();
        let wanted = self.max_generations;
        let board = self.advance(progress);
        let time_taken = began.elapsed();
        let made = board.as_ref().map_or(0, |board| board.generation() - first_generation);
        let top_speed = (made < wanted).then(|| made as f64 / time_taken.as_secs_f64());
        Ok(StrideResult { board, time_taken, top_speed })
    }
}

impl StrideJob {
    fn advance(self, progress: &Progress) -> Result<Snapshot, LimitError> {
        let Self { mut board, max_generations, method, hashlife, limit } = self;
        match method {
            StrideMethod::HashLife => {
                // The other half is for the trees that HashLife returns, and for a grid beside it.
                let half = limit.at_most(Bytes(limit.undivided().working_bytes() / 2));
                board = board.into_tree();
                board.advance(max_generations, &mut hashlife.lock(), half, progress)?;
            }
            StrideMethod::GridSkippingPeriods => {
                let pattern = board.into_pattern();
                let pattern = pattern.advanced(max_generations, Engine::Grid, limit, progress)?;
                board = pattern.to_universe(limit)?.into();
            }
            StrideMethod::ExpandTree => {
                board.expand(limit)?;
            }
        }
        Ok(board)
    }
}
