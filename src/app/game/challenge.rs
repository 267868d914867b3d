//! A challenge: a board of its own, limits on editing it, and a verdict from running it.

use std::sync::Arc;

use bevy::prelude::*;

use super::{framing::frame_below_card, scores::Scores};
use crate::{
    app::{
        edit::Restrictions,
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        request::Request,
        settings::Settings,
        simulation::{BoardReplaced, Grid, Playback},
        view::{View, camera::Place},
    },
    lessons::{Challenge, Verdict},
    life::{About, Cells, history::Recording},
    progress::Progress,
};

const LANE: Lane = Lane::quiet("judging", Order::Newest);

pub fn plugin(app: &mut App) {
    app.add_observer(end).add_systems(Update, referee.run_if(resource_exists::<Attempt>));
}

/// Exists while a challenge is being played.
#[derive(Resource)]
pub struct Attempt {
    pub challenge: Arc<Challenge>,
    /// The player's cells at generation 0.
    pub placed: Cells,
    verdict: Option<Verdict>,
    /// Seconds since the verdict was shown.
    pub shown_for: Option<f32>,
    own_view: Place,
}

impl Attempt {
    pub fn result(&self) -> Option<&Verdict> {
        self.shown_for.and(self.verdict.as_ref())
    }
}

pub(super) fn begin(
    In(challenge): In<Arc<Challenge>>,
    mut grid: ResMut<Grid>,
    view: Res<View>,
    mut commands: Commands,
) {
    let (placed, own_view, speed) = (Cells::default(), view.place(), challenge.speed);
    let about = About::named(&challenge.title);
    let recording = Recording::new(challenge.pattern_with(&placed), about, grid.limit());
    commands.trigger(grid.lend(recording));
    frame_below_card(challenge.board.frame, &mut commands);
    commands.change(Playback::pause);
    commands.change(move |playback: &mut Playback| playback.set_speed(speed));
    commands.insert_resource(Restrictions { site: challenge.site, cells: challenge.cells });
    commands.insert_resource(Attempt {
        challenge,
        placed,
        verdict: None,
        shown_for: None,
        own_view,
    });
}

pub(super) fn leave(attempt: Option<Res<Attempt>>, mut grid: ResMut<Grid>, mut commands: Commands) {
    if attempt.is_some() {
        commands.trigger(grid.take_back());
    }
}

/// Whatever takes a challenge's board away ends the challenge.
fn end(
    _: On<BoardReplaced>,
    attempt: Option<Res<Attempt>>,
    mut view: ResMut<View>,
    mut playback: ResMut<Playback>,
    settings: Res<Settings>,
    mut commands: Commands,
) {
    let Some(attempt) = attempt else { return };
    view.return_to(attempt.own_view);
    playback.pause();
    playback.set_speed(settings.speed);
    commands.remove_resource::<Attempt>();
    commands.remove_resource::<Restrictions>();
}

struct Judge(Arc<Challenge>, Cells);

impl Job for Judge {
    type Output = Verdict;

    fn run(self, progress: &Progress) -> Result<Verdict, Failure> {
        Ok(self.0.judge(&self.1, progress))
    }
}

fn referee(
    attempt: ResMut<Attempt>,
    mut scores: ResMut<Scores>,
    mut jobs: ResMut<Jobs>,
    mut playback: ResMut<Playback>,
    grid: Res<Grid>,
    time: Res<Time>,
) {
    const LONGEST_WAIT_FOR_A_LOSS: f64 = 12.0;
    let Attempt { challenge, placed, verdict, shown_for, .. } = attempt.into_inner();
    let at_the_start = grid.capture().recording.start().body.cells_within(challenge.site);
    if at_the_start != *placed {
        (*placed, *verdict) = (at_the_start, None);
    }
    match (verdict, shown_for) {
        (_, shown_for) if grid.generation() == 0 => *shown_for = None,
        (None, _) if jobs.is_running(LANE) => {}
        (None, _) => {
            let job = Judge(challenge.clone(), placed.clone());
            jobs.start(LANE, Basis::Edit(grid.revision()), job, |verdict, commands| {
                commands.change(|attempt: &mut Attempt| attempt.verdict = Some(verdict));
            });
        }
        (Some(_), Some(seconds)) => *seconds += time.delta_secs(),
        (Some(verdict), shown_for) => {
            let patience = (LONGEST_WAIT_FOR_A_LOSS * challenge.speed) as u64;
            if grid.generation() >= verdict.generation
                || !verdict.won && grid.generation() >= patience
            {
                *shown_for = Some(0.0);
                if verdict.won {
                    scores.record(&challenge.title, placed.population())
                } else {
                    playback.pause()
                }
            }
        }
    }
}
