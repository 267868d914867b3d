//! Runs a tour. Each step waits until the user has done its task, and offers a retry on a mistake.

use std::sync::Arc;

use bevy::prelude::*;

use super::loan::{self, Loan};
use crate::{
    app::{
        edit::{
            Editor,
            board::{self, LibraryUsed},
        },
        insight::{ExplainMode, Objects, explain},
        request::Request,
        simulation::{Direction, Grid, Playback, Speed, playback},
        view::{CameraMode, View},
    },
    lessons::{Tour, TourStep, TourTask},
    life::{Area, Cells, Metadata, Pattern, timeline::Recording},
    text::counted,
};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (check_task, keep_pattern_in_view).chain().run_if(resource_exists::<ActiveTour>),
    );
    app.add_observer(|_: On<LibraryUsed>, active: Option<ResMut<ActiveTour>>| {
        if let Some(mut active) = active.filter(|tour| tour.step().until == TourTask::UseLibrary) {
            active.status = StepStatus::Done;
        }
    });
}

/// A resource that exists while a tour is being taken.
#[derive(Resource)]
pub struct ActiveTour {
    pub tour: Arc<Tour>,
    pub step_index: usize,
    pub status: StepStatus,
    at_start: StepStart,
}

/// The state of things when a step began, which shows whether the user has done its task since.
struct StepStart {
    speed: Speed,
    generation: u64,
    steps_explained: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepStatus {
    Waiting,
    Done,
    /// The task has failed, for the reason that this text gives the user.
    WentWrong(String),
}

impl ActiveTour {
    pub fn step(&self) -> &TourStep {
        &self.tour.steps[self.step_index]
    }

    pub fn is_last_step(&self) -> bool {
        self.step_index + 1 == self.tour.steps.len()
    }
}

/// Sets up a step of the tour, with the cells `drawn` added to its board.
pub(super) fn begin_step(
    In((tour, step_index, drawn)): In<(Arc<Tour>, usize, Cells)>,
    grid: Res<Grid>,
    explain: Res<ExplainMode>,
    mut commands: Commands,
) {
    let step = &tour.steps[step_index];
    if explain.is_on {
        commands.run(explain::toggle);
    }
    let board = step.board.as_ref().map(|lesson_board| {
        let mut pattern = Pattern::from(drawn);
        pattern.live_mut().add(&lesson_board.live);
        let speed = if step.playing { 10.0 } else { 4.0 };
        Loan { pattern, title: tour.title.clone(), view_area: lesson_board.bounds, speed }
    });
    // A pattern opened from the library is the user's own, so that step cannot borrow the grid.
    let is_users_board = step.until == TourTask::UseLibrary;
    if is_users_board {
        commands.run(loan::give_back);
    }
    match board {
        Some(Loan { pattern, title, .. }) if is_users_board => commands
            .run_with(board::start, Recording::new(pattern, Metadata::named(title), grid.limit())),
        Some(board) => {
            commands.insert_resource(Editor::default());
            commands.run_with(loan::borrow, board);
        }
        None => {}
    }
    commands.change(if step.playing { Playback::play } else { Playback::pause });
    commands.run_with(record_step_start, (tour, step_index));
}

fn record_step_start(
    In((tour, step_index)): In<(Arc<Tour>, usize)>,
    (grid, playback, explain): (Res<Grid>, Res<Playback>, Res<ExplainMode>),
    mut commands: Commands,
) {
    commands.insert_resource(ActiveTour {
        tour,
        step_index,
        status: StepStatus::Waiting,
        at_start: StepStart {
            speed: playback.speed(),
            generation: grid.generation(),
            steps_explained: explain.steps_explained,
        },
    });
}

/// Begins the step again, and keeps the cells that the user drew inside its outline.
pub fn retry_step(active: Res<ActiveTour>, grid: Res<Grid>, mut commands: Commands) {
    let outline = active.step().board.as_ref().map(|lesson_board| lesson_board.buildable.clone());
    let outline = outline.unwrap_or_default();
    let correct = outline.without(&outline.without(&starting_cells(&grid)));
    if active.step().board.is_none() {
        commands.run_with(playback::seek, 0);
    }
    commands.run_with(begin_step, (active.tour.clone(), active.step_index, correct));
}

/// Returns the live cells at the start of the run.
fn starting_cells(grid: &Grid) -> Cells {
    let start = grid.capture().recording.start().cells;
    start.to_planes(grid.limit()).map(|cells| cells.into_owned().live).unwrap_or_default()
}

/// Marks the step as done or as gone wrong, by what the user has done.
fn check_task(
    mut active: ResMut<ActiveTour>,
    mut objects: ResMut<Objects>,
    (grid, playback, explain): (Res<Grid>, Res<Playback>, Res<ExplainMode>),
    mut commands: Commands,
) {
    /// The number of generations after which a drawing can be seen to have gone wrong.
    const GENERATIONS_TO_JUDGE: u64 = 4;
    let first = grid.log().first_generation();
    let last = grid.log().last_generation();
    let since_edit =
        grid.generation().saturating_sub(grid.log().edit_generations().last().unwrap_or(first));
    let is_done = match &active.step().until {
        _ if active.status == StepStatus::Done => return,
        TourTask::ChangeSpeed => playback.speed() != active.at_start.speed,
        // The text that follows the step is true only of the board as it was given.
        TourTask::Step if active.step().board.is_some() && grid.edits_before_present() > 0 => {
            return active.status = StepStatus::WentWrong("You have drawn on this board.".into());
        }
        TourTask::Step => grid.generation() > active.at_start.generation,
        TourTask::Make(apgcode) => {
            objects.request_survey();
            since_edit > 1
                && objects.all().any(|object| {
                    object.kind_key() == *apgcode && object.is_on_board(grid.present())
                })
        }
        TourTask::Explain => explain.steps_explained >= active.at_start.steps_explained + 2,
        TourTask::Rewind => {
            grid.target_generation() < last && playback.direction() != Some(Direction::Forwards)
        }
        TourTask::UseLibrary => false,
    };
    if is_done {
        if active.step().until == TourTask::Step {
            commands.run_with(playback::seek, active.at_start.generation + 1);
        }
        return active.status = StepStatus::Done;
    }

    let has_died = grid.is_population_current() && grid.population() == 0 && since_edit > 0;
    let is_surveyed = objects.survey.iter().any(|survey| survey.revision.generation > first + 1);
    let may_have_failed = has_died || since_edit >= GENERATIONS_TO_JUDGE && is_surveyed;
    let lesson_board = active.step().board.as_ref().filter(|_| grid.is_lent());
    if since_edit == 0 && grid.population() > 0 {
        active.status = StepStatus::Waiting;
    } else if active.status == StepStatus::Waiting && may_have_failed {
        let (missing, outside) = lesson_board.map_or((0, 0), |lesson_board| {
            let drawn = starting_cells(&grid).without(&lesson_board.live);
            let outline = &lesson_board.buildable;
            let missing = outline.without(&drawn).population();
            let outside = if outline.is_empty() { 0 } else { drawn.without(outline).population() };
            (missing, outside)
        });
        active.status = StepStatus::WentWrong(match (missing, outside) {
            (1.., _) => format!("The outline still had {}.", counted(missing, "empty cell")),
            (_, 1..) => format!("You had {} outside the outline.", counted(outside, "cell")),
            _ if has_died => "Everything has died out.".into(),
            _ => return,
        });
        commands.change(Playback::pause);
    }
}

/// Avoids playing an empty screen: follows cells that leave the view, and pauses a dead board.
fn keep_pattern_in_view(grid: Res<Grid>, mut playback: ResMut<Playback>, mut view: ResMut<View>) {
    match grid.present().bounds() {
        _ if !playback.is_playing() || !grid.is_lent() => {}
        None if grid.generation() > grid.log().first_generation() => playback.pause(),
        Some(cells)
            if !view.is_moving() && !view.shows_all_of(Area::of_cell(cells.centre()).grown(2)) =>
        {
            view.mode = CameraMode::FollowPattern
        }
        _ => {}
    }
}
