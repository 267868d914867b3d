//! Plays tours and challenges on the real board.

use std::{collections::BTreeMap, io::Read, path::Path, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Stage,
    action::{Action, Perform},
    board::{BoardAction, NewBoard},
    camera::{View, ViewAction},
    editing::{self, EditAction, Editor, Tool},
    explain::Explain,
    jobs::{JobKind, Jobs},
    look::Look,
    notices::Notice,
    objects::Objects,
    playback::{Direction, PlayAction, Playback, Speed},
    settings::Settings,
    settling::Settling,
    simulation::Grid,
};
use crate::{
    lessons::{Challenge, Lesson, LessonError, Step, Task, Tour, Verdict},
    life::{About, Area, Cells, Offset, Symmetry, history::UndoStep},
    source::shown,
    text::counted,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Lessons>()
        .init_resource::<Scores>()
        .add_systems(Update, (guide_tour, referee).in_set(Stage::React));
}

/// For each challenge won, by title, the fewest cells that won it.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scores {
    pub best: BTreeMap<String, u64>,
}

impl Scores {
    pub fn record(&mut self, title: &str, cells: u64) {
        let best = self.best.entry(title.to_owned()).or_insert(cells);
        *best = cells.min(*best);
    }
}

#[derive(Resource, Default)]
pub struct Lessons {
    pub tour: Option<Touring>,
    pub attempt: Option<Attempt>,
}

impl Lessons {
    pub fn is_active(&self) -> bool {
        self.tour.is_some() || self.attempt.is_some()
    }

    /// The user's own board, while a challenge has taken its place.
    pub fn own_grid(&self) -> Option<&Grid> {
        self.attempt.as_ref().map(|attempt| &attempt.own.grid)
    }

    /// The user's own speed, while a challenge sets the pace.
    pub fn own_speed(&self) -> Option<Speed> {
        self.attempt.as_ref().map(|attempt| attempt.own.speed)
    }
}

pub struct Touring {
    pub tour: Arc<Tour>,
    pub index: usize,
    /// How things stood as the step began.
    speed: Speed,
    steps_explained: u64,
    /// Seconds since the step's task was done. The result is left on show for a moment.
    pub done_for: Option<f32>,
}

impl Touring {
    pub fn step(&self) -> &Step {
        &self.tour.steps[self.index]
    }
}

pub struct Attempt {
    pub challenge: Arc<Challenge>,
    /// The player's cells at generation 0.
    pub placed: Cells,
    verdict: Option<Verdict>,
    /// Seconds since the verdict was shown.
    pub shown_for: Option<f32>,
    own: OwnBoard,
}

impl Attempt {
    pub fn result(&self) -> Option<&Verdict> {
        self.shown_for.and(self.verdict.as_ref())
    }
}

struct OwnBoard {
    grid: Grid,
    view: View,
    speed: Speed,
}

pub enum LessonAction {
    Begin(Lesson),
    NextStep,
    UsedLibrary,
    Retry,
    TakeBackCells,
    Judged(Cells, Verdict),
    Leave,
}

#[derive(Debug, thiserror::Error)]
pub enum LessonFileError {
    #[error("{0}: {1}")]
    Unreadable(String, std::io::Error),
    #[error("{0}: {1}")]
    Invalid(String, LessonError),
}

pub fn read(path: &Path) -> Result<Lesson, LessonFileError> {
    const LONGEST: u64 = 1 << 20;
    let mut text = String::new();
    let file =
        std::fs::File::open(path).and_then(|file| file.take(LONGEST).read_to_string(&mut text));
    file.map_err(|error| LessonFileError::Unreadable(shown(path), error))?;
    Lesson::parse(&text).map_err(|error| LessonFileError::Invalid(shown(path), error))
}

pub fn is_in_challenge(world: &World) -> bool {
    world.resource::<Lessons>().attempt.is_some()
}

/// Why a challenge forbids an edit, if it does.
pub fn objection_to(erase: &Cells, draw: &Cells, world: &World) -> Option<String> {
    let challenge = &world.resource::<Lessons>().attempt.as_ref()?.challenge;
    let universe = world.resource::<Grid>().universe();
    let is_outside =
        |cells: &Cells| cells.bounds().is_some_and(|bounds| !challenge.site.encloses(bounds));
    if universe.generation() > 0 {
        Some("Press R to go back to the start before changing cells".into())
    } else if is_outside(erase) || is_outside(draw) {
        Some("Cells go inside the marked area".into())
    } else {
        let after = universe.cells_within(challenge.site).population() + draw.population()
            - erase.population();
        (after > challenge.cells).then(|| {
            format!("You have {}. Click one to take it back", counted(challenge.cells, "cell"))
        })
    }
}

pub fn apply(action: LessonAction, world: &mut World) {
    let lessons = world.resource_mut::<Lessons>().into_inner();
    match action {
        LessonAction::Begin(lesson) => {
            apply(LessonAction::Leave, world);
            world.perform(EditAction::SetTool(Tool::Draw));
            world.perform(EditAction::SetBrush(1));
            world.perform(EditAction::SetSymmetry(Symmetry::None));
            let mut settings = world.resource_mut::<Settings>();
            (settings.tour_offered, settings.panel_open) = (true, false);
            match lesson {
                Lesson::Tour(tour) => begin_step(tour, 0, world),
                Lesson::Challenge(challenge) => begin_challenge(challenge, world),
            }
        }
        LessonAction::NextStep => match lessons.tour.take() {
            Some(Touring { tour, index, .. }) if index + 1 < tour.steps.len() => {
                begin_step(tour, index + 1, world)
            }
            Some(_) => world.perform(Notice::info(
                "That was the tour. When you want a puzzle, there are challenges under Learn",
            )),
            None => {}
        },
        LessonAction::UsedLibrary => {
            if let Some(touring) =
                lessons.tour.as_mut().filter(|touring| touring.step().until == Task::UseLibrary)
            {
                touring.done_for.get_or_insert(0.0);
            }
        }
        LessonAction::Retry if lessons.attempt.is_some() => world.perform(PlayAction::Seek(0)),
        LessonAction::Retry => {}
        LessonAction::TakeBackCells => {
            let placed =
                lessons.attempt.as_ref().map(|attempt| attempt.placed.clone()).unwrap_or_default();
            world.perform(PlayAction::Seek(0));
            editing::commit(world, placed, Cells::default(), UndoStep::New);
        }
        LessonAction::Judged(placed, verdict) => {
            if let Some(attempt) =
                lessons.attempt.as_mut().filter(|attempt| attempt.placed == placed)
            {
                attempt.verdict = Some(verdict);
            }
        }
        LessonAction::Leave => {
            lessons.tour = None;
            if let Some(Attempt { own, .. }) = lessons.attempt.take() {
                swap_grid(own.grid, world);
                world.insert_resource(own.view);
                world.perform(PlayAction::SetSpeed(own.speed));
            }
        }
    }
}

/// Shows `frame` with room above it for the lesson's card.
fn frame_below_card(frame: Area, world: &mut World) {
    let headroom = Offset::new(0, -(frame.size().height as i64 * 2 / 5 + 1));
    world.perform(ViewAction::CutTo(frame.union(Area::of(frame.min + headroom))));
}

fn begin_step(tour: Arc<Tour>, index: usize, world: &mut World) {
    let step = &tour.steps[index];
    if world.resource::<Explain>().is_on {
        world.perform(Action::ToggleExplain);
    }
    if let Some(sketch) = &step.board {
        let limit = world.resource::<Grid>().limit();
        world.perform(BoardAction::Start(NewBoard::new(
            sketch.live.clone().into(),
            About::named(&tour.title),
            limit,
        )));
        frame_below_card(sketch.frame, world);
        world.perform(PlayAction::SetSpeed(4.0.into()));
    }
    world.perform(if step.playing { PlayAction::Play } else { PlayAction::Pause });
    let (speed, steps_explained) =
        (world.resource::<Settings>().speed, world.resource::<Explain>().steps_explained);
    world.resource_mut::<Lessons>().tour =
        Some(Touring { tour, index, speed, steps_explained, done_for: None });
}

fn begin_challenge(challenge: Arc<Challenge>, world: &mut World) {
    let limit = world.resource::<Grid>().limit();
    let (view, speed) = (world.resource::<View>().clone(), world.resource::<Settings>().speed);
    let grid = swap_grid(
        Grid::new(challenge.pattern_with(&Cells::default()), About::named(&challenge.title), limit),
        world,
    );
    frame_below_card(challenge.board.frame, world);
    world.perform(PlayAction::SetSpeed(challenge.speed.into()));
    let own = OwnBoard { grid, view, speed };
    world.resource_mut::<Lessons>().attempt =
        Some(Attempt { challenge, placed: Cells::default(), verdict: None, shown_for: None, own });
}

/// Returns the grid that was there. All that was known about it is dropped.
fn swap_grid(grid: Grid, world: &mut World) -> Grid {
    world.perform(PlayAction::Pause);
    world.resource_mut::<Editor>().forget_board();
    world.resource_mut::<Look>().reset();
    world.insert_resource(Objects::default());
    world.insert_resource(Settling::default());
    for kind in [JobKind::Census, JobKind::Settling, JobKind::Jump, JobKind::Judge] {
        world.resource_mut::<Jobs>().cancel(kind);
    }
    std::mem::replace(&mut world.resource_mut::<Grid>(), grid)
}

fn guide_tour(
    mut lessons: ResMut<Lessons>,
    mut objects: ResMut<Objects>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    explain: Res<Explain>,
    time: Res<Time>,
    mut actions: MessageWriter<Action>,
) {
    const SECONDS_TO_ADMIRE: f32 = 2.0;
    let Some(touring) = &mut lessons.tour else { return };
    let is_done = match &touring.step().until {
        Task::ChangeSpeed => settings.speed != touring.speed,
        Task::Make(apgcode) => {
            objects.is_wanted = true;
            let has_run =
                grid.generation() > grid.edit_marks().last().unwrap_or(grid.first_generation()) + 1;
            has_run
                && objects
                    .survey
                    .iter()
                    .flat_map(|survey| &survey.tallies)
                    .any(|tally| tally.example.apgcode() == apgcode)
        }
        Task::Explain => explain.steps_explained >= touring.steps_explained + 2,
        Task::Rewind => {
            grid.destination() < grid.last_generation()
                && playback.direction() != Some(Direction::Forwards)
        }
        Task::UseLibrary => false,
    };
    if is_done || touring.done_for.is_some() {
        let seconds = touring.done_for.get_or_insert(0.0);
        *seconds += time.delta_secs();
        if *seconds > SECONDS_TO_ADMIRE {
            actions.write(LessonAction::NextStep.into());
        }
    }
}

fn referee(
    mut lessons: ResMut<Lessons>,
    mut scores: ResMut<Scores>,
    mut jobs: ResMut<Jobs>,
    mut playback: ResMut<Playback>,
    grid: Res<Grid>,
    time: Res<Time>,
) {
    const LONGEST_WAIT_FOR_A_LOSS: f64 = 12.0;
    let Some(attempt) = &mut lessons.attempt else { return };
    let placed = grid.first_cells().within(attempt.challenge.site);
    if placed != attempt.placed {
        (attempt.placed, attempt.verdict) = (placed, None);
        jobs.cancel(JobKind::Judge);
    }
    if grid.generation() == 0 {
        attempt.shown_for = None;
        return;
    }
    let Some(verdict) = &attempt.verdict else {
        if !jobs.is_running(JobKind::Judge) {
            let (challenge, placed) = (attempt.challenge.clone(), attempt.placed.clone());
            jobs.spawn(JobKind::Judge, move |progress| {
                let verdict = challenge.judge(&placed, progress);
                LessonAction::Judged(placed, verdict).into()
            });
        }
        return;
    };
    let patience = if verdict.won {
        u64::MAX
    } else {
        (LONGEST_WAIT_FOR_A_LOSS * attempt.challenge.speed) as u64
    };
    if let Some(seconds) = &mut attempt.shown_for {
        *seconds += time.delta_secs();
    } else if grid.generation() >= verdict.generation.min(patience) {
        attempt.shown_for = Some(0.0);
        if verdict.won {
            scores.record(&attempt.challenge.title, attempt.placed.population());
        } else {
            playback.pause();
        }
    }
}
