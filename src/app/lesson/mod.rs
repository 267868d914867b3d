//! Plays tours and challenges on the real board.

mod challenge;
mod tour;

use std::{io::Read, path::Path};

use bevy::prelude::*;
pub use challenge::{Attempt, Scores, is_in_challenge, objection_to};
use challenge::{begin_challenge, referee, swap_grid};
pub use tour::Touring;
use tour::{begin_step, guide_tour};

use super::{
    Stage,
    action::Perform,
    camera::ViewAction,
    editing::{self, EditAction, Tool},
    notices::Notice,
    playback::{PlayAction, Speed},
    settings::Settings,
    simulation::Grid,
};
use crate::{
    lessons::{Lesson, LessonError, Task, Verdict},
    life::{Area, Cells, Offset, Symmetry, history::UndoStep},
    source::shown,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Lessons>()
        .init_resource::<Scores>()
        .add_systems(Update, (guide_tour, referee).in_set(Stage::React));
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
