//! "Go to generation": a seek as far as the timeline reaches, and then a *jump* by a job.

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
        MemoryLimit, Pattern,
        engine::Engine,
        timeline::{EditId, Snapshot, UndoStep},
    },
    progress::Progress,
    text::with_commas,
};

pub const JUMPS: JobQueue =
    JobQueue::announced("Jumping ahead", QueuePolicy::NewestOnly).with_partial_results();

pub fn plugin(app: &mut App) {
    app.add_systems(Update, start_jump_after_seek.run_if(resource_exists::<PlannedJump>));
}

/// A jump that waits for the seek to the nearest generation on the timeline.
#[derive(Resource)]
struct PlannedJump {
    generation: u64,
    /// The jump is dropped if the user edits the board or seeks elsewhere meanwhile.
    last_edit: EditId,
    seek_target: u64,
}

/// The board that a jump has reached.
#[derive(Clone)]
pub struct JumpResult {
    from: Revision,
    pattern: Pattern,
    board: Snapshot,
}

impl JumpResult {
    pub fn generation(&self) -> u64 {
        self.pattern.generation
    }
}

/// The user has cancelled a jump. [`apply_jump`] can still show the board that it had reached.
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
    let first = grid.log().first_generation();
    if generation < first {
        let first = with_commas(first);
        commands.queue(Notice::info(format!("This run starts at generation {first}")));
    }
    jobs.cancel(JUMPS);
    commands.run_with(playback::seek, generation);
    commands.run_with(plan_jump, generation);
}

fn plan_jump(In(generation): In<u64>, grid: Res<Grid>, mut commands: Commands) {
    let seek_target = grid.target_generation();
    commands.insert_resource(PlannedJump { generation, last_edit: grid.last_edit(), seek_target });
}

fn start_jump_after_seek(
    plan: Res<PlannedJump>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    if grid.last_edit() != plan.last_edit || grid.target_generation() != plan.seek_target {
        return commands.remove_resource::<PlannedJump>();
    }
    if grid.is_seeking() {
        return;
    }
    commands.remove_resource::<PlannedJump>();
    let generation = plan.generation;
    if generation <= grid.generation() {
        return commands.run(camera::refit_if_tiny);
    }
    let from = grid.revision();
    let job = JumpJob { board: grid.present().clone(), generation, limit: grid.limit() };
    jobs.enqueue(
        JUMPS,
        ValidWhile::SameGeneration(from),
        job,
        move |(pattern, board), commands| {
            let result = JumpResult { from, pattern, board };
            if result.generation() == generation {
                commands.run_with(apply_jump, result);
            } else if result.generation() > from.generation {
                commands.trigger(JumpInterrupted(result));
            }
        },
    );
}

#[derive(Serialize, Deserialize)]
struct JumpJob {
    board: Snapshot,
    generation: u64,
    limit: MemoryLimit,
}

impl Job for JumpJob {
    /// The new board, both for the timeline to keep and ready to run.
    type Output = (Pattern, Snapshot);

    fn run(self, progress: &Progress) -> Result<Self::Output, JobError> {
        let Self { board, generation, limit } = self;
        let distance = generation - board.generation();
        let failure = format!("Cannot reach generation {}", with_commas(generation));
        let pattern = board.into_pattern().advanced(distance, Engine::Auto, limit, progress);
        let pattern = pattern.map_err(JobError::context(failure))?;
        let board = Snapshot::of(&pattern, limit);
        Ok((pattern, board))
    }
}

pub fn apply_jump(In(result): In<JumpResult>, mut grid: ResMut<Grid>, mut commands: Commands) {
    if grid.revision() == result.from {
        grid.replace(result.pattern, result.board, UndoStep::New);
        commands.run(camera::keep_cells_in_view);
    }
}
