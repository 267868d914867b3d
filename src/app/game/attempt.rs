//! Plays a puzzle: sets up its board, and judges the player's cells.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::scores::Scores;
use crate::{
    app::{
        boards::{Boards, Details, NewBoard, Purpose},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{BoardShown, Direction, Grid, Playback, Speed, playback},
        view::{SavedView, View},
    },
    lessons::{GoalProgress, Lesson, Puzzle, Verdict},
    life::{Cells, MemoryLimit, Metadata, timeline::Recording},
    progress::Progress,
};

const JUDGING: JobQueue = JobQueue::quiet("judging", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_observer(follow_shown_board);
    app.add_systems(
        Update,
        (read_board, judge_run, speed_up_long_run).chain().run_if(resource_exists::<PuzzleAttempt>),
    );
}

/// A resource that exists while a puzzle is on show.
#[derive(Resource)]
pub struct PuzzleAttempt {
    pub puzzle: Arc<Puzzle>,
    /// The player's cells at generation 0.
    pub placed: Cells,
    pub meter: GoalProgress,
    /// The seconds since the verdict was shown, or `None` until the run reaches it.
    pub verdict_shown_for: Option<f32>,
    verdict: Option<Verdict>,
    /// The revision of the board that `placed` and `meter` were read from.
    read_at: Option<Revision>,
    /// The seconds for which this run has played.
    seconds_played: f32,
}

impl PuzzleAttempt {
    pub fn has_fresh_verdict(&self) -> bool {
        self.verdict_shown_for.is_some_and(|seconds| seconds < 0.3)
    }

    pub fn shown_verdict(&self) -> Option<&Verdict> {
        self.verdict_shown_for.and(self.verdict.as_ref())
    }
}

pub(super) fn board_of(puzzle: Arc<Puzzle>, limit: MemoryLimit) -> NewBoard {
    NewBoard {
        recording: Recording::new(
            puzzle.pattern_with(&default()),
            Metadata::named(&puzzle.title),
            limit,
        ),
        details: Details {
            view: Some(SavedView::fitting(puzzle.board.bounds)),
            speed: Some(puzzle.speed.into()),
            purpose: Purpose::Lesson(Lesson::Puzzle(puzzle), default()),
            ..default()
        },
    }
}

fn follow_shown_board(_: On<BoardShown>, boards: Res<Boards>, mut commands: Commands) {
    let Purpose::Lesson(Lesson::Puzzle(puzzle), _) = boards.purpose() else {
        return commands.remove_resource::<PuzzleAttempt>();
    };
    commands.insert_resource(PuzzleAttempt {
        puzzle: puzzle.clone(),
        placed: default(),
        meter: default(),
        verdict_shown_for: None,
        verdict: None,
        read_at: None,
        seconds_played: 0.0,
    });
}

/// Reads the player's cells and the progress towards the goal from the board.
fn read_board(mut attempt: ResMut<PuzzleAttempt>, grid: Res<Grid>) {
    /// Measuring the progress on a larger board would hold up the frame.
    const MAX_TILES: u64 = 256;
    let read_at = attempt.read_at;
    if read_at == Some(grid.revision()) || grid.is_seeking_unseen() {
        return;
    }
    if read_at.is_none_or(|read_at| read_at.edit != grid.revision().edit) {
        let placed = grid.recording().start().cells.live_within(attempt.puzzle.build_area);
        if placed != attempt.placed {
            attempt.placed = placed;
            attempt.verdict = None;
        }
    }
    if grid.present().tile_count() <= MAX_TILES {
        attempt.meter = attempt.puzzle.goal_progress(&attempt.placed, &grid.present().pattern());
    }
    attempt.read_at = Some(grid.revision());
}

/// The job that runs a puzzle with the player's cells, to find the verdict.
#[derive(Serialize, Deserialize)]
struct JudgePuzzle(Lesson, Cells);

impl Job for JudgePuzzle {
    type Output = Verdict;

    fn run(self, _: &Progress) -> Result<Verdict, JobError> {
        match self.0 {
            Lesson::Puzzle(puzzle) => Ok(puzzle.judge(&self.1)),
            Lesson::Tour(_) => Err(JobError::new("A tour has no verdict")),
        }
    }
}

/// Judges a run once it has started, and shows the verdict when the run reaches its generation.
fn judge_run(
    attempt: ResMut<PuzzleAttempt>,
    (mut scores, mut jobs, mut view): (ResMut<Scores>, ResMut<Jobs>, ResMut<View>),
    (grid, time, mut boards): (Res<Grid>, Res<Time>, ResMut<Boards>),
    mut commands: Commands,
) {
    let PuzzleAttempt { puzzle, placed, verdict, verdict_shown_for, .. } = attempt.into_inner();
    match (verdict, verdict_shown_for) {
        // The board is back at the start, so the verdict is hidden and the view returns.
        (verdict, verdict_shown_for) if grid.target_generation() == 0 => {
            jobs.cancel(JUDGING);
            let highlight = verdict.as_ref().and_then(|verdict| verdict.highlight);
            let has_strayed =
                highlight.is_some_and(|highlight| !puzzle.board.bounds.encloses(highlight));
            if verdict_shown_for.take().is_some()
                && (has_strayed || !view.shows_all_of(puzzle.build_area))
            {
                view.glide_to(puzzle.board.bounds);
            }
        }
        (None, _) if jobs.has_active_job(JUDGING) => {}
        (None, _) => {
            let job = JudgePuzzle(Lesson::Puzzle(puzzle.clone()), placed.clone());
            jobs.enqueue(
                JUDGING,
                ValidWhile::SameEdit(grid.revision()),
                job,
                |verdict, commands| {
                    commands.change(|attempt: &mut PuzzleAttempt| attempt.verdict = Some(verdict));
                },
            );
        }
        (Some(_), Some(seconds)) => *seconds += time.delta_secs(),
        (Some(verdict), _) if grid.target_generation() < verdict.generation => {}
        (Some(verdict), verdict_shown_for) => {
            *verdict_shown_for = Some(0.0);
            if verdict.won {
                scores.record(&puzzle.title, placed.population());
            } else if let Purpose::Lesson(_, progress) = &mut boards.shown_mut().details.purpose
                && let placement = placed.iter().collect()
                && !progress.failed_placements.contains(&placement)
            {
                progress.failed_placements.push(placement);
            }
            if !verdict.won || grid.population() == 0 || puzzle.goal.is_met_momentarily() {
                commands.run_with(playback::seek, verdict.generation);
            }
            if let Some(highlight) =
                verdict.highlight.filter(|&highlight| !view.shows_all_of(highlight))
            {
                view.glide_to(highlight.union(puzzle.board.bounds));
            }
        }
    }
}

/// Speeds up a run whose verdict is far off, unless the player has slowed it down.
fn speed_up_long_run(
    mut attempt: ResMut<PuzzleAttempt>,
    (mut playback, mut boards): (ResMut<Playback>, ResMut<Boards>),
    grid: Res<Grid>,
    time: Res<Time>,
) {
    const SECONDS_BEFORE_SPEEDING_UP: f32 = 6.0;
    const SECONDS_TO_FINISH: f64 = 3.0;
    let Purpose::Lesson(_, progress) = &mut boards.shown_mut().details.purpose else { return };
    let pending = attempt.verdict.as_ref().filter(|_| attempt.verdict_shown_for.is_none());
    let Some(end) =
        pending.filter(|_| grid.target_generation() > 0).map(|verdict| verdict.generation)
    else {
        attempt.seconds_played = 0.0;
        return progress
            .player_speed
            .take()
            .into_iter()
            .for_each(|speed| playback.set_speed(speed));
    };
    let rate = playback.speed().per_second();
    if playback.direction() != Some(Direction::Forwards) || rate < attempt.puzzle.speed {
        return;
    }
    attempt.seconds_played += time.delta_secs();
    let needed_rate = end.saturating_sub(grid.generation()) as f64 / SECONDS_TO_FINISH;
    if attempt.seconds_played > SECONDS_BEFORE_SPEEDING_UP && needed_rate > 2.0 * rate {
        progress.player_speed.get_or_insert(playback.speed());
        playback.set_speed(Speed::rounded(needed_rate, 2));
    }
}
