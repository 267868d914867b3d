//! A tour: each step waits until the user has done its task.

use std::sync::Arc;

use bevy::prelude::*;

use super::{LessonAction, Lessons, frame_below_card};
use crate::{
    app::{
        action::{Action, Perform},
        board::{BoardAction, NewBoard},
        explain::Explain,
        objects::Objects,
        playback::{Direction, PlayAction, Playback, Speed},
        settings::Settings,
        simulation::Grid,
    },
    lessons::{Step, Task, Tour},
    life::About,
};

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

pub fn begin_step(tour: Arc<Tour>, index: usize, world: &mut World) {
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

pub fn guide_tour(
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
