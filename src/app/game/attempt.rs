//! A puzzle being played: a board of its own, limits on editing it, and a verdict from running it.

use std::{collections::HashMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    loan::{self, Loan},
    scores::Scores,
};
use crate::{
    app::{
        edit::{Alteration, Restrictions, queue},
        jobs::{Basis, Failure, Job, Jobs, Lane, Order, Revision},
        request::Request,
        simulation::{BoardReplaced, Direction, Grid, Playback, Speed, playback},
        view::View,
    },
    lessons::{Lesson, Meter, Puzzle, Verdict},
    life::Cells,
    progress::Progress,
};

const LANE: Lane = Lane::quiet("judging", Order::Newest);

pub fn plugin(app: &mut App) {
    app.init_resource::<Drafts>().add_observer(end);
    app.add_systems(Update, (follow, referee, hurry).chain().run_if(resource_exists::<Attempt>));
}

/// Exists while a puzzle is being played.
#[derive(Resource)]
pub struct Attempt {
    pub puzzle: Arc<Puzzle>,
    /// The player's cells at generation 0.
    pub placed: Cells,
    pub meter: Meter,
    /// The placements that have been seen to lose.
    pub failures: Vec<Cells>,
    /// Seconds since the verdict was shown.
    pub shown_for: Option<f32>,
    verdict: Option<Verdict>,
    seen: Option<Revision>,
    /// Seconds of play in this run, and the speed from before it was hurried.
    played_for: f32,
    own_speed: Option<Speed>,
}

/// The cells left in each puzzle, by its title, for when the player comes back to it.
#[derive(Resource, Default)]
pub(super) struct Drafts(HashMap<String, Cells>);

impl Attempt {
    pub fn has_news(&self) -> bool {
        self.shown_for.is_some_and(|seconds| seconds < 0.3)
    }

    pub fn result(&self) -> Option<&Verdict> {
        self.shown_for.and(self.verdict.as_ref())
    }
}

pub(super) fn begin(In(puzzle): In<Arc<Puzzle>>, drafts: Res<Drafts>, mut commands: Commands) {
    let (title, frame, speed) = (puzzle.title.clone(), puzzle.board.frame, puzzle.speed);
    let pattern = puzzle.pattern_with(&default());
    commands.run_with(loan::borrow, Loan { pattern, title, frame, speed });
    commands.insert_resource(Restrictions {
        site: puzzle.site,
        cells: puzzle.cells,
        allows_foresight: puzzle.allows_foresight,
    });
    if let Some(draw) = drafts.0.get(&puzzle.title).filter(|draft| puzzle.allows(draft)) {
        commands.run_with(queue::alter, Alteration::Swap { erase: default(), draw: draw.clone() });
    }
    commands.insert_resource(Attempt {
        puzzle,
        placed: default(),
        meter: default(),
        failures: Vec::new(),
        shown_for: None,
        verdict: None,
        seen: None,
        played_for: 0.0,
        own_speed: None,
    });
}

/// Whatever takes a puzzle's board away ends the attempt.
fn end(
    _: On<BoardReplaced>,
    attempt: Option<Res<Attempt>>,
    mut drafts: ResMut<Drafts>,
    mut commands: Commands,
) {
    let Some(attempt) = attempt else { return };
    drafts.0.insert(attempt.puzzle.title.clone(), attempt.placed.clone());
    commands.remove_resource::<Attempt>();
    commands.remove_resource::<Restrictions>();
}

/// Keeps up with the player's cells, and with the run.
fn follow(mut attempt: ResMut<Attempt>, grid: Res<Grid>) {
    /// A larger board would hold up the frame.
    const MOST_TILES: u64 = 256;
    let seen = attempt.seen;
    if seen == Some(grid.revision()) || grid.is_in_passing() {
        return;
    }
    if seen.is_none_or(|seen| seen.edit != grid.revision().edit) {
        let placed = grid.capture().recording.start().body.cells_within(attempt.puzzle.site);
        if placed != attempt.placed {
            (attempt.placed, attempt.verdict) = (placed, None);
        }
    }
    if grid.tile_count() <= MOST_TILES {
        attempt.meter = attempt.puzzle.meter(&attempt.placed, &grid.pattern());
    }
    attempt.seen = Some(grid.revision());
}

#[derive(Serialize, Deserialize)]
struct Judge(Lesson, Cells);

impl Job for Judge {
    type Output = Verdict;

    fn run(self, _: &Progress) -> Result<Verdict, Failure> {
        match self.0 {
            Lesson::Puzzle(puzzle) => Ok(puzzle.judge(&self.1)),
            Lesson::Tour(_) => Err(Failure::new("A tour has no verdict")),
        }
    }
}

fn referee(
    attempt: ResMut<Attempt>,
    (mut scores, mut jobs, mut view): (ResMut<Scores>, ResMut<Jobs>, ResMut<View>),
    (grid, time): (Res<Grid>, Res<Time>),
    mut commands: Commands,
) {
    let Attempt { puzzle, placed, verdict, shown_for, failures, .. } = attempt.into_inner();
    match (verdict, shown_for) {
        (verdict, shown_for) if grid.destination() == 0 => {
            jobs.cancel(LANE);
            let place = verdict.as_ref().and_then(|verdict| verdict.place);
            let has_strayed = place.is_some_and(|place| !puzzle.board.frame.encloses(place));
            if shown_for.take().is_some() && (has_strayed || !view.shows(puzzle.site)) {
                view.glide_to(puzzle.board.frame);
            }
        }
        (None, _) if jobs.is_running(LANE) => {}
        (None, _) => {
            let job = Judge(Lesson::Puzzle(puzzle.clone()), placed.clone());
            jobs.start(LANE, Basis::Edit(grid.revision()), job, |verdict, commands| {
                commands.change(|attempt: &mut Attempt| attempt.verdict = Some(verdict));
            });
        }
        (Some(_), Some(seconds)) => *seconds += time.delta_secs(),
        (Some(verdict), _) if grid.destination() < verdict.generation => {}
        (Some(verdict), shown_for) => {
            *shown_for = Some(0.0);
            if verdict.won {
                scores.record(&puzzle.title, placed.population());
            } else if !failures.contains(placed) {
                failures.push(placed.clone());
            }
            if !verdict.won || grid.population() == 0 || puzzle.goal.is_met_in_passing() {
                commands.run_with(playback::seek, verdict.generation);
            }
            if let Some(place) = verdict.place.filter(|&place| !view.shows(place)) {
                view.glide_to(place.union(puzzle.board.frame));
            }
        }
    }
}

/// A run whose verdict is far off gathers speed, unless the player has slowed it to look.
fn hurry(
    mut attempt: ResMut<Attempt>,
    mut playback: ResMut<Playback>,
    grid: Res<Grid>,
    time: Res<Time>,
) {
    const PATIENCE: f32 = 6.0;
    const SECONDS_TO_FINISH: f64 = 3.0;
    let pending = attempt.verdict.as_ref().filter(|_| attempt.shown_for.is_none());
    let Some(end) = pending.filter(|_| grid.destination() > 0).map(|verdict| verdict.generation)
    else {
        attempt.played_for = 0.0;
        return attempt.own_speed.take().into_iter().for_each(|speed| playback.set_speed(speed));
    };
    let rate = playback.speed().per_second();
    if playback.direction() != Some(Direction::Forwards) || rate < attempt.puzzle.speed {
        return;
    }
    attempt.played_for += time.delta_secs();
    let wanted = end.saturating_sub(grid.generation()) as f64 / SECONDS_TO_FINISH;
    if attempt.played_for > PATIENCE && wanted > 2.0 * rate {
        attempt.own_speed.get_or_insert(playback.speed());
        playback.set_speed(Speed::rounded(wanted, 2));
    }
}
