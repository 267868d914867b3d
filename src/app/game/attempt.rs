//! Plays a puzzle: sets up its board, and judges the player's cells.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    saved_puzzles::{SavedLesson, SavedPuzzles},
    scores::{FirstWin, Scores},
};
use crate::{
    app::{
        boards::{Boards, Details, LessonProgress, NewBoard, Purpose},
        edit::{EditRequest, Editor, annotating, queue::request_edit},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{BoardShown, Direction, Grid, Playback, Speed, playback},
        view::{SavedView, View},
    },
    lessons::{GoalProgress, Lesson, Puzzle, Verdict, daily},
    life::{Cells, MemoryLimit, Metadata, timeline::Recording},
    progress::Progress,
};

const JUDGING: JobQueue = JobQueue::quiet("judging", QueuePolicy::NewestOnly);
const MEASURING_LUCK: JobQueue = JobQueue::quiet("measuring luck", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_observer(follow_shown_board);
    let is_prediction =
        |attempt: Option<Res<PuzzleAttempt>>| attempt.is_some_and(|own| own.puzzle.is_prediction());
    let run_puzzle = (read_board, judge_run, speed_up_long_run).chain().run_if(not(is_prediction));
    let systems = (run_puzzle, check_prediction.run_if(is_prediction));
    app.add_systems(Update, systems.run_if(resource_exists::<PuzzleAttempt>));
}

/// A resource that exists while a puzzle is on show.
#[derive(Resource)]
pub struct PuzzleAttempt {
    pub puzzle: Arc<Puzzle>,
    /// The player's cells at generation 0, or the cells that they have marked in a prediction.
    pub placed: Cells,
    /// Whether the player is the puzzle's maker, who has to win it before it can be shared.
    pub is_trial: bool,
    /// The share of random placements that win, once it has been measured for the maker.
    pub luck: Option<f64>,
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

    pub fn has_won(&self) -> bool {
        self.shown_verdict().is_some_and(|verdict| verdict.won)
    }
}

pub(super) fn board_of(
    puzzle: Arc<Puzzle>,
    progress: LessonProgress,
    limit: MemoryLimit,
) -> NewBoard {
    NewBoard {
        recording: Recording::new(
            puzzle.pattern_with(&default()),
            Metadata { annotations: puzzle.annotations.clone(), ..Metadata::named(&puzzle.title) },
            limit,
        ),
        details: Details {
            view: Some(SavedView::fitting(puzzle.board.bounds)),
            speed: Some(puzzle.speed.into()),
            purpose: Purpose::Lesson(Lesson::Puzzle(puzzle), progress),
            ..default()
        },
    }
}

fn follow_shown_board(
    _: On<BoardShown>,
    (boards, saved, grid): (Res<Boards>, Res<SavedPuzzles>, Res<Grid>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let Purpose::Lesson(lesson @ Lesson::Puzzle(puzzle), progress) = boards.purpose() else {
        return commands.remove_resource::<PuzzleAttempt>();
    };
    commands.insert_resource(PuzzleAttempt {
        puzzle: puzzle.clone(),
        placed: default(),
        is_trial: progress.is_trial,
        luck: None,
        meter: default(),
        verdict_shown_for: None,
        verdict: None,
        read_at: None,
        seconds_played: 0.0,
    });
    if progress.is_trial || saved.made_copy_of(puzzle).is_some() {
        let valid_while = ValidWhile::SameBoard(grid.revision());
        jobs.enqueue(MEASURING_LUCK, valid_while, MeasureLuck(lesson.clone()), |luck, commands| {
            commands.change(move |attempt: &mut PuzzleAttempt| attempt.luck = luck)
        });
    }
}

#[derive(Serialize, Deserialize)]
struct MeasureLuck(Lesson);

impl Job for MeasureLuck {
    type Output = Option<f64>;

    fn run(self, progress: &Progress) -> Result<Option<f64>, JobError> {
        Ok(self.0.puzzles().first().map(|puzzle| puzzle.random_win_rate(progress)))
    }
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
        let placed = placed.without(&attempt.puzzle.board.live);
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
    scores.record(puzzle, placed, FirstWin { day: daily::today(), tries: losses.len() as u64 + 1 });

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

/// Puts `cells` on the puzzle's board, in place of the player's.
pub fn place(In(cells): In<Cells>, attempt: Res<PuzzleAttempt>, mut commands: Commands) {
    commands.run_with(playback::seek, 0);
    commands.change(|editor: &mut Editor| editor.set_stamp(None));
    match attempt.puzzle.is_prediction() {
        true => commands.run_with(annotating::set_rings, cells),
        false => commands.run_with(
            request_edit,
            EditRequest::Swap { erase: attempt.placed.clone(), draw: cells },
        ),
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
