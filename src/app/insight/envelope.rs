//! Keeps the envelope of the run, which is every cell that has been alive in it, while it is shown.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        request::Request,
        settings::Settings,
        simulation::{BoardReplaced, Grid},
    },
    life::{
        Bytes, Cells, MemoryLimit,
        timeline::{EditId, EditLog, Envelope},
    },
    progress::Progress,
};

const LANE: JobQueue = JobQueue::quiet("envelope", QueuePolicy::NewestOnly);
/// Steps of a tile between one showing and the next.
const SLICE: u64 = 1_000_000;
const MEMORY: Bytes = Bytes::mebibytes(64);

pub fn plugin(app: &mut App) {
    app.init_resource::<RunEnvelope>().add_systems(Update, keep_up_to_date);
    app.add_observer(|_: On<BoardReplaced>, mut own: ResMut<RunEnvelope>| *own = default());
}

/// A timeline's last piece of work, and its last generation.
type End = (EditId, u64);

#[derive(Resource, Default, Serialize, Deserialize)]
pub struct RunEnvelope {
    pub cells: Cells,
    /// The generation that it has come to, while that is well short of the run's end.
    pub computed_up_to: Option<u64>,
    /// Whether it has outgrown its memory.
    pub is_out_of_memory: bool,
    /// The end of the timeline, once there is no more to do for it.
    done: Option<End>,
    /// A job has it while it is at work.
    envelope: Envelope,
}

fn keep_up_to_date(
    mut own: ResMut<RunEnvelope>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    settings: Res<Settings>,
) {
    if !settings.envelope || grid.is_lent() {
        jobs.cancel(LANE);
        return *own = default();
    }
    let end = (grid.last_edit(), grid.generation_span().1);
    let is_done =
        own.done.is_some_and(|done| done == end || own.is_out_of_memory && done.0 == end.0);
    if is_done || jobs.is_running(LANE) {
        return;
    }
    let (timeline, limit) =
        (grid.capture().recording.log().clone(), grid.limit().divided_by(8).at_most(MEMORY));
    let job = CatchUp { envelope: std::mem::take(&mut own.envelope), timeline, end, limit };
    jobs.start(LANE, ValidWhile::SameBoard(grid.revision()), job, |later, commands| {
        commands.change(|own: &mut RunEnvelope| *own = later)
    });
}

#[derive(Serialize, Deserialize)]
struct CatchUp {
    envelope: Envelope,
    timeline: EditLog,
    end: End,
    limit: MemoryLimit,
}

impl Job for CatchUp {
    type Output = RunEnvelope;

    fn run(self, _: &Progress) -> Result<RunEnvelope, JobError> {
        let Self { mut envelope, timeline, end, limit } = self;
        let outcome = envelope.catch_up(&timeline, end.1, SLICE, limit);
        Ok(RunEnvelope {
            cells: envelope.cells(),
            computed_up_to: (outcome != Ok(true)).then(|| envelope.generation()),
            is_out_of_memory: outcome.is_err(),
            done: (outcome != Ok(false)).then_some(end),
            envelope,
        })
    }
}
