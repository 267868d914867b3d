//! Keeps the envelope up to date while it is shown: every cell that has been alive in the run.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::derived::{self, DerivedValue, Refresher, Urgency};
use crate::{
    app::{
        boards::Boards,
        jobs::{Job, JobError, JobQueue, QueuePolicy, ValidWhile},
        request::Request,
        settings::Settings,
        simulation::{BoardShown, Grid},
    },
    life::{
        Bytes, Cells, MemoryLimit,
        timeline::{EditId, EditLog, Envelope},
    },
    progress::Progress,
};

/// The work of one job, in steps of a tile. A long run takes many jobs, and each result is shown.
const EFFORT_PER_JOB: u64 = 1_000_000;
const MAX_MEMORY: Bytes = Bytes::mebibytes(64);

pub fn plugin(app: &mut App) {
    app.add_plugins(derived::plugin::<RunEnvelope>).add_systems(Update, extend_envelope);
    app.add_observer(|_: On<BoardShown>, mut envelope: Refresher<RunEnvelope>| {
        envelope.reset(default())
    });
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub struct RunEnvelope {
    pub cells: Cells,
    /// The last generation that `cells` covers, if the last job stopped short of the run's end.
    pub computed_up_to: Option<u64>,
    pub is_out_of_memory: bool,
    /// The state that the next job continues from. A running job has taken it.
    state: Envelope,
}

impl DerivedValue for RunEnvelope {
    /// The timeline's last edit and last generation.
    type Inputs = (EditId, u64);
    const QUEUE: JobQueue = JobQueue::quiet("envelope", QueuePolicy::NewestOnly);
}

fn extend_envelope(
    mut envelope: Refresher<RunEnvelope>,
    grid: Res<Grid>,
    settings: Res<Settings>,
    boards: Res<Boards>,
) {
    if !settings.envelope || boards.purpose().is_lesson() {
        return envelope.reset(default());
    }
    let last_edit = grid.last_edit();
    let last_generation = grid.log().last_generation();
    if envelope.value.is_out_of_memory {
        // More generations cannot make the envelope fit, but an edit can.
        if envelope.computed_for().is_some_and(|(edit, _)| edit == last_edit) {
            return;
        }
    } else if envelope.value.computed_up_to.is_some() {
        envelope.mark_stale();
    }
    let inputs = (last_edit, last_generation);
    if !envelope.is_due(inputs, Urgency::AfterRunningJob) {
        return;
    }
    let job = ExtendEnvelope {
        state: std::mem::take(&mut envelope.value.state),
        edits: grid.log().clone(),
        last_generation,
        limit: grid.limit().divided_by(8).at_most(MAX_MEMORY),
    };
    envelope.start(inputs, ValidWhile::SameBoard(grid.revision()), job, |extended, commands| {
        commands.change(|envelope: &mut RunEnvelope| *envelope = extended)
    });
}

#[derive(Serialize, Deserialize)]
struct ExtendEnvelope {
    state: Envelope,
    edits: EditLog,
    last_generation: u64,
    limit: MemoryLimit,
}

impl Job for ExtendEnvelope {
    type Output = RunEnvelope;

    fn run(self, _: &Progress) -> Result<RunEnvelope, JobError> {
        let Self { mut state, edits, last_generation, limit } = self;
        let has_arrived = state.catch_up(&edits, last_generation, EFFORT_PER_JOB, limit);
        Ok(RunEnvelope {
            cells: state.cells(),
            computed_up_to: (has_arrived != Ok(true)).then(|| state.generation()),
            is_out_of_memory: has_arrived.is_err(),
            state,
        })
    }
}
