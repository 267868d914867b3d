//! A challenge: a board of its own, limits on editing it, and a verdict from running it.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{LessonAction, Lessons, frame_below_card};
use crate::{
    app::{
        action::Perform,
        camera::View,
        editing::Editor,
        jobs::{JobKind, Jobs},
        look::Look,
        objects::Objects,
        playback::{PlayAction, Playback, Speed},
        settings::Settings,
        settling::Settling,
        simulation::Grid,
    },
    lessons::{Challenge, Verdict},
    life::{About, Cells},
    text::counted,
};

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

pub struct Attempt {
    pub challenge: Arc<Challenge>,
    /// The player's cells at generation 0.
    pub placed: Cells,
    pub(super) verdict: Option<Verdict>,
    /// Seconds since the verdict was shown.
    pub shown_for: Option<f32>,
    pub(super) own: OwnBoard,
}

impl Attempt {
    pub fn result(&self) -> Option<&Verdict> {
        self.shown_for.and(self.verdict.as_ref())
    }
}

pub struct OwnBoard {
    pub(super) grid: Grid,
    pub(super) view: View,
    pub(super) speed: Speed,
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

pub fn begin_challenge(challenge: Arc<Challenge>, world: &mut World) {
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
pub fn swap_grid(grid: Grid, world: &mut World) -> Grid {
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

pub fn referee(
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
