//! A tour: each step waits until the user has done its task.

use std::sync::Arc;

use bevy::prelude::*;

use super::framing::frame_below_card;
use crate::{
    app::{
        edit::board::{self, LibraryUsed},
        insight::{Explain, Objects, explain},
        notices::Notice,
        request::Request,
        simulation::{Direction, Grid, Playback, Speed},
    },
    lessons::{Step, Task, Tour},
    life::{About, Pattern, history::Recording},
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, guide.run_if(resource_exists::<Touring>));
    app.add_observer(|_: On<LibraryUsed>, touring: Option<ResMut<Touring>>| {
        if let Some(mut touring) =
            touring.filter(|touring| touring.step().until == Task::UseLibrary)
        {
            touring.done_for.get_or_insert(0.0);
        }
    });
}

/// Exists while a tour is being taken.
#[derive(Resource)]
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

pub(super) fn begin_step(
    In((tour, index)): In<(Arc<Tour>, usize)>,
    grid: Res<Grid>,
    explain: Res<Explain>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    let Some(step) = tour.steps.get(index) else {
        commands.remove_resource::<Touring>();
        let farewell =
            "That was the tour. When you want a puzzle, there are challenges under Learn";
        return commands.queue(Notice::info(farewell));
    };
    if explain.is_on {
        commands.run(explain::toggle);
    }
    if let Some(sketch) = &step.board {
        let about = About::named(&tour.title);
        if grid.edit_marks().next().is_some() && *grid.about() != about {
            commands.queue(Notice::info("Your own board is safe: Patterns, File, Earlier boards"));
        }
        commands.run_with(
            board::start,
            Recording::new(Pattern::from(sketch.live.clone()), about, grid.limit()),
        );
        frame_below_card(sketch.frame, &mut commands);
        playback.set_speed(4.0);
    }
    commands.change(if step.playing { Playback::play } else { Playback::pause });
    let (speed, steps_explained) = (playback.speed(), explain.steps_explained);
    commands.insert_resource(Touring { tour, index, speed, steps_explained, done_for: None });
}

pub fn next_step(touring: &Touring, commands: &mut Commands) {
    commands.run_with(begin_step, (touring.tour.clone(), touring.index + 1));
}

fn guide(
    mut touring: ResMut<Touring>,
    mut objects: ResMut<Objects>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    explain: Res<Explain>,
    time: Res<Time>,
    mut commands: Commands,
) {
    const SECONDS_TO_ADMIRE: f32 = 2.0;
    let (first, last) = grid.span();
    let is_done = match &touring.step().until {
        Task::ChangeSpeed => playback.speed() != touring.speed,
        Task::Make(apgcode) => {
            objects.want();
            let has_run = grid.generation() > grid.edit_marks().last().unwrap_or(first) + 1;
            has_run && objects.all().any(|object| object.apgcode() == apgcode)
        }
        Task::Explain => explain.steps_explained >= touring.steps_explained + 2,
        Task::Rewind => {
            grid.destination() < last && playback.direction() != Some(Direction::Forwards)
        }
        Task::UseLibrary => false,
    };
    if is_done || touring.done_for.is_some() {
        let seconds = touring.done_for.get_or_insert(0.0);
        *seconds += time.delta_secs();
        if *seconds > SECONDS_TO_ADMIRE {
            next_step(&touring, &mut commands);
        }
    }
}
