//! A tour: each step waits until the user has done its task, and offers a retry if that goes wrong.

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
    app.add_systems(Update, (check, keep_in_sight).chain().run_if(resource_exists::<ActiveTour>));
    app.add_observer(|_: On<LibraryUsed>, touring: Option<ResMut<ActiveTour>>| {
        if let Some(mut touring) = touring.filter(|own| own.step().until == TourTask::UseLibrary) {
            touring.status = StepStatus::Done;
        }
    });
}

/// Exists while a tour is being taken.
#[derive(Resource)]
pub struct ActiveTour {
    pub tour: Arc<Tour>,
    pub step_index: usize,
    pub status: StepStatus,
    /// How things stood as the step began.
    speed: Speed,
    generation: u64,
    steps_explained: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepStatus {
    Waiting,
    Done,
    /// With what went wrong.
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

/// `drawn` is added to the step's board.
pub(super) fn begin_step(
    In((tour, index, drawn)): In<(Arc<Tour>, usize, Cells)>,
    grid: Res<Grid>,
    explain: Res<ExplainMode>,
    mut commands: Commands,
) {
    let step = &tour.steps[index];
    if explain.is_on {
        commands.run(explain::toggle);
    }
    let board = step.board.as_ref().map(|sketch| {
        let mut pattern = Pattern::from(drawn);
        pattern.cells.add(&sketch.live);
        let speed = if step.playing { 10.0 } else { 4.0 };
        Loan { pattern, title: tour.title.clone(), frame: sketch.bounds, speed }
    });
    // What the library opens is the user's to keep, so that step cannot be on a borrowed board.
    let is_own = step.until == TourTask::UseLibrary;
    if is_own {
        commands.run(loan::give_back);
    }
    match board {
        Some(Loan { pattern, title, .. }) if is_own => commands
            .run_with(board::start, Recording::new(pattern, Metadata::named(title), grid.limit())),
        Some(board) => {
            commands.insert_resource(Editor::default());
            commands.run_with(loan::borrow, board);
        }
        None => {}
    }
    commands.change(if step.playing { Playback::play } else { Playback::pause });
    commands.run_with(take_note, (tour, index));
}

fn take_note(
    In((tour, index)): In<(Arc<Tour>, usize)>,
    (grid, playback, explain): (Res<Grid>, Res<Playback>, Res<ExplainMode>),
    mut commands: Commands,
) {
    commands.insert_resource(ActiveTour {
        tour,
        step_index: index,
        status: StepStatus::Waiting,
        speed: playback.speed(),
        generation: grid.generation(),
        steps_explained: explain.steps_explained,
    });
}

/// Begins the step again. The cells of its guide that were right stay.
pub fn retry_step(touring: Res<ActiveTour>, grid: Res<Grid>, mut commands: Commands) {
    let guide = touring.step().board.as_ref().map(|sketch| sketch.buildable.clone());
    let guide = guide.unwrap_or_default();
    let right = guide.without(&guide.without(&start_of(&grid)));
    if touring.step().board.is_none() {
        commands.run_with(playback::seek, 0);
    }
    commands.run_with(begin_step, (touring.tour.clone(), touring.step_index, right));
}

fn start_of(grid: &Grid) -> Cells {
    let start = grid.capture().recording.start().cells;
    start.to_planes(grid.limit()).map(|cells| cells.into_owned().live).unwrap_or_default()
}

fn check(
    mut touring: ResMut<ActiveTour>,
    mut objects: ResMut<Objects>,
    (grid, playback, explain): (Res<Grid>, Res<Playback>, Res<ExplainMode>),
    mut commands: Commands,
) {
    /// Long enough to see that a drawing has gone wrong.
    const GENERATIONS_OF_DOUBT: u64 = 4;
    let (first, last) = grid.generation_span();
    let run = grid.generation().saturating_sub(grid.edit_generations().last().unwrap_or(first));
    let is_done = match &touring.step().until {
        _ if touring.status == StepStatus::Done => return,
        TourTask::ChangeSpeed => playback.speed() != touring.speed,
        // What is said afterwards holds only for the board as it was given.
        TourTask::Step if touring.step().board.is_some() && grid.edits_before_present() > 0 => {
            return touring.status = StepStatus::WentWrong("You have drawn on this board.".into());
        }
        TourTask::Step => grid.generation() > touring.generation,
        TourTask::Make(apgcode) => {
            objects.request_survey();
            run > 1 && objects.all().any(|own| own.kind_key() == *apgcode && own.is_on_board(&grid))
        }
        TourTask::Explain => explain.steps_explained >= touring.steps_explained + 2,
        TourTask::Rewind => {
            grid.target_generation() < last && playback.direction() != Some(Direction::Forwards)
        }
        TourTask::UseLibrary => false,
    };
    if is_done {
        if touring.step().until == TourTask::Step {
            commands.run_with(playback::seek, touring.generation + 1);
        }
        return touring.status = StepStatus::Done;
    }

    let has_died = grid.is_population_current() && grid.population() == 0 && run > 0;
    let is_surveyed = objects.survey.iter().any(|last| last.revision.generation > first + 1);
    let is_doubtful = has_died || run >= GENERATIONS_OF_DOUBT && is_surveyed;
    let sketch = touring.step().board.as_ref().filter(|_| grid.is_lent());
    if run == 0 && grid.population() > 0 {
        touring.status = StepStatus::Waiting;
    } else if touring.status == StepStatus::Waiting && is_doubtful {
        let (missing, astray) = sketch.map_or((0, 0), |sketch| {
            let drawn = start_of(&grid).without(&sketch.live);
            let astray = drawn.without(&sketch.buildable).population();
            (
                sketch.buildable.without(&drawn).population(),
                astray * u64::from(!sketch.buildable.is_empty()),
            )
        });
        touring.status = StepStatus::WentWrong(match (missing, astray) {
            (1.., _) => format!("The outline still had {}.", counted(missing, "empty cell")),
            (_, 1..) => format!("You had {} outside the outline.", counted(astray, "cell")),
            _ if has_died => "Everything has died out.".into(),
            _ => return,
        });
        commands.change(Playback::pause);
    }
}

/// Nothing plays on an empty screen: the view follows what leaves it, and a dead board stops.
fn keep_in_sight(grid: Res<Grid>, mut playback: ResMut<Playback>, mut view: ResMut<View>) {
    match grid.bounds() {
        _ if !playback.is_playing() || !grid.is_lent() => {}
        None if grid.generation() > grid.generation_span().0 => playback.pause(),
        Some(cells)
            if !view.is_moving() && !view.shows_all_of(Area::of_cell(cells.centre()).grown(2)) =>
        {
            view.mode = CameraMode::FollowPattern
        }
        _ => {}
    }
}
