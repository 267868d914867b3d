//! Judges the player's attempt at a puzzle, shows the verdict at the right moment, and records it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    attempt::{PuzzleAttempt, read_board},
    saved_puzzles::{SavedLesson, SavedPuzzles},
    scores::{FirstWin, Scores},
};
use crate::{
    app::{
        boards::{Boards, Purpose},
        edit::annotating,
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{Direction, Grid, Playback, Speed, playback},
        view::View,
    },
    lessons::{Lesson, Verdict, daily},
    life::Cells,
    progress::Progress,
};

const JUDGING: JobQueue = JobQueue::quiet("judging", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    let is_prediction =
        |attempt: Option<Res<PuzzleAttempt>>| attempt.is_some_and(|own| own.puzzle.is_prediction());
    let run_puzzle = (read_board, judge_run, speed_up_long_run).chain().run_if(not(is_prediction));
    let systems = (run_puzzle, check_prediction.run_if(is_prediction));
    app.add_systems(Update, systems.run_if(resource_exists::<PuzzleAttempt>));
}

/// The job that runs a puzzle with the player's cells, to find the verdict.
#[derive(Serialize, Deserialize)]
struct JudgePuzzle(Lesson, Cells);

impl Job for JudgePuzzle {
    type Output = Verdict;

    fn run(self, _: &Progress) -> Result<Verdict, JobError> {
        match self.0 {
            Lesson::Puzzle(puzzle) => Ok(puzzle.judge(&self.1)),
            _ => Err(JobError::new("Only a puzzle has a verdict")),
        }
    }
}

/// Judges a run once it has started, and shows the verdict when the run reaches its generation.
fn judge_run(
    attempt: ResMut<PuzzleAttempt>,
    (mut jobs, mut view): (ResMut<Jobs>, ResMut<View>),
    (grid, time): (Res<Grid>, Res<Time>),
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
            commands.run(record_verdict);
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

/// Checks a prediction when the player asks for a generation. Only the right marks let the board go on.
fn check_prediction(
    mut attempt: ResMut<PuzzleAttempt>,
    (grid, playback, time): (Res<Grid>, Res<Playback>, Res<Time>),
    mut commands: Commands,
) {
    let marked = annotating::ringed_cells(&grid).within(attempt.puzzle.build_area);
    if marked != attempt.placed {
        attempt.placed = marked;
        attempt.verdict_shown_for = None;
    }
    attempt.verdict_shown_for.iter_mut().for_each(|seconds| *seconds += time.delta_secs());
    if attempt.has_won() || !playback.is_playing() && grid.target_generation() == 0 {
        return;
    }
    let verdict = attempt.puzzle.judge(&attempt.placed);
    commands.run_with(playback::seek, verdict.generation);
    if verdict.generation > grid.log().last_generation() {
        commands.change(Playback::step);
    }
    attempt.verdict = Some(verdict);
    attempt.verdict_shown_for = Some(0.0);
    commands.run(record_verdict);
}

/// Records a loss as a try, and a win as a score. The maker's best win also becomes the puzzle's par.
fn record_verdict(
    attempt: Res<PuzzleAttempt>,
    (mut boards, mut scores, mut saved): (ResMut<Boards>, ResMut<Scores>, ResMut<SavedPuzzles>),
    mut commands: Commands,
) {
    let PuzzleAttempt { puzzle, placed, is_trial, .. } = &*attempt;
    let Purpose::Lesson(_, progress) = &mut boards.shown_mut().details.purpose else { return };
    let losses = &mut progress.failed_placements;
    if !attempt.has_won() {
        let placement = placed.iter().collect();
        return losses.extend((!losses.contains(&placement)).then_some(placement));
    }
    scores.record(
        puzzle,
        placed,
        FirstWin { day: daily::today(), tries: losses.len() as u64 + 1, help: progress.help },
    );

    let made = saved.made_copy_of(puzzle);
    let Some(worded) = (if *is_trial { Some(puzzle) } else { made }) else { return };
    let earlier = made.map(|made| &made.board.solution);
    let best = earlier
        .into_iter()
        .chain([placed])
        .min_by_key(|cells| cells.population())
        .unwrap_or(placed);
    match worded.solved_by(best) {
        Ok(solved) => saved.add(SavedLesson { is_mine: true, lesson: Lesson::Puzzle(solved) }),
        Err(error) => commands.queue(Notice::problem(format!("Cannot keep this puzzle: {error}"))),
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
