//! "Go to generation": along the timeline where that reaches, and by HashLife beyond it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::restrictions::Restrictions;
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{Grid, playback},
        view::camera,
    },
    life::{
        MemoryLimit,
        engine::{Engine, State},
        timeline::{EditId, Snapshot, UndoStep},
    },
    progress::Progress,
    text::with_commas,
};

pub const JUMPS: JobQueue =
    JobQueue::announced("Jumping ahead", QueuePolicy::NewestOnly).with_partial_results();

pub fn plugin(app: &mut App) {
    app.add_systems(Update, take_off.run_if(resource_exists::<Wanted>));
}

/// A generation to go to, while the nearest one on the timeline is being sought.
#[derive(Resource)]
struct Wanted {
    generation: u64,
    /// The edits and the generation that the jump is to start from.
    from: (EditId, u64),
}

/// Where a jump has got to.
#[derive(Clone)]
pub struct JumpResult {
    from: Revision,
    state: State,
    board: Snapshot,
}

impl JumpResult {
    pub fn generation(&self) -> u64 {
        self.state.generation
    }
}

/// The user has cancelled a jump. It can still [`land`] where it had got to.
#[derive(Event)]
pub struct JumpInterrupted(pub JumpResult);

pub fn go_to(
    In(generation): In<u64>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    if restrictions.is_some() {
        return commands.queue(Notice::info("A puzzle has no shortcuts through time"));
    }
    let first = grid.generation_span().0;
    if generation < first {
        commands
            .queue(Notice::info(format!("This run starts at generation {}", with_commas(first))));
    }
    jobs.cancel(JUMPS);
    commands.run_with(playback::seek, generation);
    commands.run_with(want, generation);
}

fn want(In(generation): In<u64>, grid: Res<Grid>, mut commands: Commands) {
    let from = (grid.last_edit_by(u64::MAX), grid.target_generation());
    commands.insert_resource(Wanted { generation, from });
}

fn take_off(wanted: Res<Wanted>, grid: Res<Grid>, mut jobs: ResMut<Jobs>, mut commands: Commands) {
    let (generation, from) =
        (wanted.generation, (grid.last_edit_by(u64::MAX), grid.target_generation()));
    if from != wanted.from || !grid.is_seeking() {
        commands.remove_resource::<Wanted>();
    }
    if from != wanted.from || grid.is_seeking() {
        return;
    }
    if generation <= grid.generation() {
        commands.run(camera::refit_if_tiny);
    } else {
        let from = grid.revision();
        let job = Fly { board: grid.clone(), generation, limit: grid.limit() };
        jobs.start(
            JUMPS,
            ValidWhile::SameGeneration(from),
            job,
            move |(state, board), commands| {
                let landing = JumpResult { from, state, board };
                if landing.generation() == generation {
                    commands.run_with(apply_jump, landing);
                } else if landing.generation() > from.generation {
                    commands.trigger(JumpInterrupted(landing));
                }
            },
        );
    }
}

#[derive(Serialize, Deserialize)]
struct Fly {
    board: Snapshot,
    generation: u64,
    limit: MemoryLimit,
}

impl Job for Fly {
    type Output = (State, Snapshot);

    fn run(self, progress: &Progress) -> Result<Self::Output, JobError> {
        let Self { board, generation, limit } = self;
        let (state, distance) = (board.state(), generation - board.generation());
        drop(board);
        let state = state.advanced(distance, Engine::Auto, limit, progress).map_err(
            JobError::context(format!("Cannot reach generation {}", with_commas(generation))),
        )?;
        let board = Snapshot::of(&state, limit);
        Ok((state, board))
    }
}

pub fn apply_jump(In(landing): In<JumpResult>, mut grid: ResMut<Grid>, mut commands: Commands) {
    if grid.revision() == landing.from {
        grid.replace(landing.state, landing.board, UndoStep::New);
        commands.run(camera::keep_cells_in_view);
    }
}
