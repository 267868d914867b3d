//! "Go to generation": a seek as far as the timeline reaches, and then a *jump* by a job.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::restrictions::Restrictions;
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{Grid, Playback, playback},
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
    app.init_resource::<JumpPlan>().add_systems(Update, advance_plan);
}

/// Holds a plan from "Go to generation" until the board is there.
#[derive(Resource, Default)]
pub struct JumpPlan(Option<PlannedJump>);

impl JumpPlan {
    pub fn is_under_way(&self) -> bool {
        self.0.is_some()
    }
}

struct PlannedJump {
    generation: u64,
    /// Where the user was, and returns to if the jump is cancelled or fails.
    left_generation: u64,
    /// The plan is dropped if the user edits the board or seeks elsewhere meanwhile.
    last_edit: EditId,
    seek_target: u64,
    stage: JumpStage,
}

enum JumpStage {
    /// The board seeks to the nearest generation on the timeline. The jump's result may be known.
    Seeking(Option<Box<JumpResult>>),
    /// A job computes the rest of the way. If the job is gone, it was cancelled or has failed.
    Computing,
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

/// The user has cancelled a jump. [`go_to_result`] can still show the board that it had reached.
#[derive(Event)]
pub struct JumpInterrupted(pub JumpResult);

pub fn go_to(
    In(generation): In<u64>,
    grid: Res<Grid>,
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
    commands.run_with(plan_jump, (generation, None));
}

pub fn go_to_result(In(result): In<JumpResult>, mut commands: Commands) {
    commands.run_with(plan_jump, (result.generation(), Some(result.into())));
}

fn plan_jump(
    In((generation, result)): In<(u64, Option<Box<JumpResult>>)>,
    (mut grid, mut playback): (ResMut<Grid>, ResMut<Playback>),
    (mut jobs, mut plan): (ResMut<Jobs>, ResMut<JumpPlan>),
) {
    jobs.cancel(JUMPS);
    let left_generation = grid.target_generation();
    playback.pause();
    grid.begin_seek(generation);
    plan.0 = Some(PlannedJump {
        generation,
        left_generation,
        last_edit: grid.last_edit(),
        seek_target: grid.target_generation(),
        stage: JumpStage::Seeking(result),
    });
}

/// Stops going to a generation, and returns to where the user was.
pub fn cancel(mut plan: ResMut<JumpPlan>, mut jobs: ResMut<Jobs>) {
    jobs.interrupt(JUMPS);
    if let Some(plan) = &mut plan.0 {
        plan.stage = JumpStage::Computing;
    }
}

fn advance_plan(
    mut plan: ResMut<JumpPlan>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let Some(PlannedJump { generation, left_generation, last_edit, seek_target, ref mut stage }) =
        plan.0
    else {
        return;
    };
    // This is also how the plan ends once its jump has been applied.
    if grid.last_edit() != last_edit || grid.target_generation() != seek_target {
        return plan.0 = None;
    }
    match stage {
        JumpStage::Seeking(_) if grid.is_seeking() => return,
        JumpStage::Seeking(_) if generation <= grid.generation() => {
            commands.run(camera::refit_if_tiny)
        }
        JumpStage::Seeking(Some(result)) => commands.run_with(apply_jump, (**result).clone()),
        JumpStage::Seeking(None) => {
            *stage = JumpStage::Computing;
            return start_job(generation, &grid, &mut jobs);
        }
        JumpStage::Computing if jobs.has_active_job(JUMPS) => return,
        JumpStage::Computing => commands.run_with(playback::seek, left_generation),
    }
    plan.0 = None;
}

fn start_job(generation: u64, grid: &Grid, jobs: &mut Jobs) {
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

fn apply_jump(In(result): In<JumpResult>, mut grid: ResMut<Grid>, mut commands: Commands) {
    if grid.revision() == result.from {
        grid.replace(result.pattern, result.board, UndoStep::New);
        commands.run(camera::keep_cells_in_view);
    }
}
