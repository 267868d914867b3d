//! Runs a tour. Each step waits until the user has done its task, and offers a retry on a mistake.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    app::{
        boards::{
            Boards, Details, LessonProgress, NewBoard, Placement, Purpose, new::LibraryUsed, tabs,
        },
        insight::{ExplainMode, Objects, explain},
        request::Request,
        simulation::{BoardShown, Direction, Grid, Playback, Speed, playback},
        view::{CameraMode, SavedView, View},
    },
    lessons::{Lesson, Tour, TourStep, TourTask},
    life::{Area, Cells, Metadata, Pattern, timeline::Recording},
    text::counted,
};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (check_task, record_progress, keep_pattern_in_view)
            .chain()
            .run_if(resource_exists::<ActiveTour>),
    );
    app.add_observer(|_: On<BoardShown>, mut commands: Commands| commands.run(follow_shown_board));
    app.add_observer(|_: On<LibraryUsed>, active: Option<ResMut<ActiveTour>>| {
        if let Some(mut active) = active.filter(|tour| tour.step().until == TourTask::UseLibrary) {
            active.status = StepStatus::Done;
        }
    });
}

/// A resource that exists while a tour is on show.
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

/// Opens a board for the tour. Until a step has a board of its own, that is a copy of the one on show.
pub(super) fn begin(In(tour): In<Arc<Tour>>, grid: Res<Grid>, mut commands: Commands) {
    let empty = || Recording::new(Pattern::default(), default(), grid.limit());
    let mut recording = if tour.steps[0].board.is_some() { empty() } else { grid.recording() };
    recording.metadata = Metadata::named(&tour.title).into();
    let details = Details { purpose: Purpose::Lesson(Lesson::Tour(tour), default()), ..default() };
    commands.run_with(tabs::open, (NewBoard { recording, details }, Placement::TakeOver));
    commands.run_with(begin_step, (0, default()));
}

/// Sets up a step of the tour on show, with the cells `drawn` added to its board.
pub(super) fn begin_step(
    In((step_index, drawn)): In<(usize, Cells)>,
    active: Res<ActiveTour>,
    mut boards: ResMut<Boards>,
    (grid, explain): (Res<Grid>, Res<ExplainMode>),
    mut commands: Commands,
) {
    let tour = &active.tour;
    let step = &tour.steps[step_index];
    if explain.is_on {
        commands.run(explain::toggle);
    }
    let purpose = Purpose::Lesson(
        Lesson::Tour(tour.clone()),
        LessonProgress { step: step_index, ..default() },
    );
    let Some(lesson_board) = &step.board else {
        boards.shown_mut().details.purpose = purpose;
        commands.change(if step.playing { Playback::play } else { Playback::pause });
        return commands.run(follow_shown_board);
    };
    let mut pattern = Pattern::from(drawn);
    pattern.live_mut().add(&lesson_board.live);
    let recording = Recording::new(pattern, Metadata::named(&tour.title), grid.limit());
    let details = Details {
        purpose,
        view: Some(SavedView::fitting(lesson_board.bounds)),
        speed: Some(Speed::from(if step.playing { 10.0 } else { 4.0 })),
        is_playing: step.playing,
        ..default()
    };
    commands.run_with(tabs::open, (NewBoard { recording, details }, Placement::InPlace));
}

fn follow_shown_board(
    boards: Res<Boards>,
    (grid, playback, explain): (Res<Grid>, Res<Playback>, Res<ExplainMode>),
    mut commands: Commands,
) {
    let Purpose::Lesson(Lesson::Tour(tour), progress) = boards.purpose() else {
        return commands.remove_resource::<ActiveTour>();
    };
    commands.insert_resource(ActiveTour {
        tour: tour.clone(),
        step_index: progress.step.min(tour.steps.len() - 1),
        status: if progress.is_step_done { StepStatus::Done } else { StepStatus::Waiting },
        at_start: StepStart {
            speed: playback.speed(),
            generation: grid.generation(),
            steps_explained: explain.steps_explained,
        },
    });
}

fn record_progress(active: Res<ActiveTour>, mut boards: ResMut<Boards>) {
    if let Purpose::Lesson(_, progress) = &mut boards.shown_mut().details.purpose {
        progress.is_step_done = active.status == StepStatus::Done;
    }
}

/// Begins the step before this one, on the board that it had.
pub fn go_back_a_step(active: Res<ActiveTour>, mut commands: Commands) {
    let Some(previous) = active.step_index.checked_sub(1) else { return };
    let with_board = active.tour.steps[..=previous].iter().rposition(|step| step.board.is_some());
    for index in with_board.filter(|&index| index < previous).into_iter().chain([previous]) {
        commands.run_with(begin_step, (index, default()));
    }
}

/// Begins the step again, and keeps the cells that the user drew inside its outline.
pub fn retry_step(active: Res<ActiveTour>, grid: Res<Grid>, mut commands: Commands) {
    let outline = active.step().board.as_ref().map(|lesson_board| lesson_board.buildable.clone());
    let outline = outline.unwrap_or_default();
    let correct = outline.without(&outline.without(&starting_cells(&grid)));
    if active.step().board.is_none() {
        commands.run_with(playback::seek, 0);
    }
    commands.run_with(begin_step, (active.step_index, correct));
}

/// Returns the live cells at the start of the run.
fn starting_cells(grid: &Grid) -> Cells {
    let start = grid.recording().start().cells;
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
    let lesson_board = active.step().board.as_ref();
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
        _ if !playback.is_playing() => {}
        None if grid.generation() > grid.log().first_generation() => playback.pause(),
        Some(cells)
            if !view.is_moving() && !view.shows_all_of(Area::of_cell(cells.centre()).grown(2)) =>
        {
            view.mode = CameraMode::FollowPattern
        }
        _ => {}
    }
}
