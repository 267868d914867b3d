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
        edit::{EditRequest, Restrictions, queue},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{BoardReplaced, Direction, Grid, Playback, Speed, playback},
        view::View,
    },
    lessons::{GoalProgress, Lesson, Puzzle, Verdict},
    life::Cells,
    progress::Progress,
};

const LANE: JobQueue = JobQueue::quiet("judging", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.init_resource::<Drafts>().add_observer(end);
    app.add_systems(
        Update,
        (follow, referee, hurry).chain().run_if(resource_exists::<PuzzleAttempt>),
    );
}

/// Exists while a puzzle is being played.
#[derive(Resource)]
pub struct PuzzleAttempt {
    pub puzzle: Arc<Puzzle>,
    /// The player's cells at generation 0.
    pub placed: Cells,
    pub meter: GoalProgress,
    /// The placements that have been seen to lose.
    pub failed_placements: Vec<Cells>,
    /// Seconds since the verdict was shown.
    pub verdict_shown_for: Option<f32>,
    verdict: Option<Verdict>,
    seen: Option<Revision>,
    /// Seconds of play in this run, and the speed from before it was hurried.
    played_for: f32,
    own_speed: Option<Speed>,
}

/// The cells left in each puzzle, by its title, for when the player comes back to it.
#[derive(Resource, Default)]
pub(super) struct Drafts(HashMap<String, Cells>);

impl PuzzleAttempt {
    pub fn has_fresh_verdict(&self) -> bool {
        self.verdict_shown_for.is_some_and(|seconds| seconds < 0.3)
    }

    pub fn shown_verdict(&self) -> Option<&Verdict> {
        self.verdict_shown_for.and(self.verdict.as_ref())
    }
}

pub(super) fn begin(In(puzzle): In<Arc<Puzzle>>, drafts: Res<Drafts>, mut commands: Commands) {
    let (title, frame, speed) = (puzzle.title.clone(), puzzle.board.bounds, puzzle.speed);
    let pattern = puzzle.pattern_with(&default());
    commands.run_with(loan::borrow, Loan { pattern, title, frame, speed });
    commands.insert_resource(Restrictions {
        zone: puzzle.build_area,
        max_cells: puzzle.max_cells,
        allows_foresight: puzzle.allows_foresight,
    });
    if let Some(draw) = drafts.0.get(&puzzle.title).filter(|draft| puzzle.allows(draft)) {
        commands.run_with(
            queue::request_edit,
            EditRequest::Swap { erase: default(), draw: draw.clone() },
        );
    }
    commands.insert_resource(PuzzleAttempt {
        puzzle,
        placed: default(),
        meter: default(),
        failed_placements: Vec::new(),
        verdict_shown_for: None,
        verdict: None,
        seen: None,
        played_for: 0.0,
        own_speed: None,
    });
}

/// Whatever takes a puzzle's board away ends the attempt.
fn end(
    _: On<BoardReplaced>,
    attempt: Option<Res<PuzzleAttempt>>,
    mut drafts: ResMut<Drafts>,
    mut commands: Commands,
) {
    let Some(attempt) = attempt else { return };
    drafts.0.insert(attempt.puzzle.title.clone(), attempt.placed.clone());
    commands.remove_resource::<PuzzleAttempt>();
    commands.remove_resource::<Restrictions>();
}

/// Keeps up with the player's cells, and with the run.
fn follow(mut attempt: ResMut<PuzzleAttempt>, grid: Res<Grid>) {
    /// A larger board would hold up the frame.
    const MOST_TILES: u64 = 256;
    let seen = attempt.seen;
    if seen == Some(grid.revision()) || grid.is_seeking_unseen() {
        return;
    }
    if seen.is_none_or(|seen| seen.edit != grid.revision().edit) {
        let placed = grid.capture().recording.start().cells.live_within(attempt.puzzle.build_area);
        if placed != attempt.placed {
            (attempt.placed, attempt.verdict) = (placed, None);
        }
    }
    if grid.tile_count() <= MOST_TILES {
        attempt.meter = attempt.puzzle.goal_progress(&attempt.placed, &grid.pattern());
    }
    attempt.seen = Some(grid.revision());
}

#[derive(Serialize, Deserialize)]
struct Judge(Lesson, Cells);

impl Job for Judge {
    type Output = Verdict;

    fn run(self, _: &Progress) -> Result<Verdict, JobError> {
        match self.0 {
            Lesson::Puzzle(puzzle) => Ok(puzzle.judge(&self.1)),
            Lesson::Tour(_) => Err(JobError::new("A tour has no verdict")),
        }
    }
}

fn referee(
    attempt: ResMut<PuzzleAttempt>,
    (mut scores, mut jobs, mut view): (ResMut<Scores>, ResMut<Jobs>, ResMut<View>),
    (grid, time): (Res<Grid>, Res<Time>),
    mut commands: Commands,
) {
    let PuzzleAttempt {
        puzzle,
        placed,
        verdict,
        verdict_shown_for: shown_for,
        failed_placements: failures,
        ..
    } = attempt.into_inner();
    match (verdict, shown_for) {
        (verdict, shown_for) if grid.target_generation() == 0 => {
            jobs.cancel(LANE);
            let place = verdict.as_ref().and_then(|verdict| verdict.highlight);
            let has_strayed = place.is_some_and(|place| !puzzle.board.bounds.encloses(place));
            if shown_for.take().is_some() && (has_strayed || !view.shows_all_of(puzzle.build_area))
            {
                view.glide_to(puzzle.board.bounds);
            }
        }
        (None, _) if jobs.is_running(LANE) => {}
        (None, _) => {
            let job = Judge(Lesson::Puzzle(puzzle.clone()), placed.clone());
            jobs.start(LANE, ValidWhile::SameEdit(grid.revision()), job, |verdict, commands| {
                commands.change(|attempt: &mut PuzzleAttempt| attempt.verdict = Some(verdict));
            });
        }
        (Some(_), Some(seconds)) => *seconds += time.delta_secs(),
        (Some(verdict), _) if grid.target_generation() < verdict.generation => {}
        (Some(verdict), shown_for) => {
            *shown_for = Some(0.0);
            if verdict.won {
                scores.record(&puzzle.title, placed.population());
            } else if !failures.contains(placed) {
                failures.push(placed.clone());
            }
            if !verdict.won || grid.population() == 0 || puzzle.goal.is_met_momentarily() {
                commands.run_with(playback::seek, verdict.generation);
            }
            if let Some(place) = verdict.highlight.filter(|&place| !view.shows_all_of(place)) {
                view.glide_to(place.union(puzzle.board.bounds));
            }
        }
    }
}

/// A run whose verdict is far off gathers speed, unless the player has slowed it to look.
fn hurry(
    mut attempt: ResMut<PuzzleAttempt>,
    mut playback: ResMut<Playback>,
    grid: Res<Grid>,
    time: Res<Time>,
) {
    const PATIENCE: f32 = 6.0;
    const SECONDS_TO_FINISH: f64 = 3.0;
    let pending = attempt.verdict.as_ref().filter(|_| attempt.verdict_shown_for.is_none());
    let Some(end) =
        pending.filter(|_| grid.target_generation() > 0).map(|verdict| verdict.generation)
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
