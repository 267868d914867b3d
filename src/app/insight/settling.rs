//! Notices when the board has settled, and then carries on or pauses.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{
    derived::{self, DerivedValue, Refresher, Urgency},
    objects::MAX_SURVEYED_CELLS,
};
use crate::{
    analysis::{Census, SettledBoard, SettlingBudget},
    app::{
        boards::Boards,
        jobs::{Job, JobError, JobQueue, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        settings::{Settings, WhenSettled},
        simulation::{Direction, Grid, Playback, playback},
    },
    life::{MemoryLimit, Pattern, timeline::EditId},
    progress::Progress,
    text::{counted, with_commas},
};

/// The number of generations that one check runs. Periods up to half of this are noticed.
const CHECKED_GENERATIONS: u64 = 320;
/// The topic of the notice that the board has settled.
const TOPIC: &str = Settling::QUEUE.name;

pub fn plugin(app: &mut App) {
    // The check runs before the first tick after an edit, to see the board as it was edited.
    let systems = (check_for_settling, act_on_settling).chain();
    app.add_plugins(derived::plugin::<Settling>).add_systems(
        RunFixedMainLoop,
        systems.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
    );
}

/// The board has settled: from now on it holds only the objects of this census.
#[derive(Event)]
pub struct BoardSettled(pub Census);

#[derive(Resource, Default)]
pub struct Settling {
    run: Option<WatchedRun>,
}

impl DerivedValue for Settling {
    /// The generation that is checked.
    type Inputs = u64;
    const QUEUE: JobQueue = JobQueue::quiet("settling", QueuePolicy::NewestOnly);
}

/// The generations that follow one edit. A jump is not an edit here: it only skips generations.
struct WatchedRun {
    edit: EditId,
    /// The earliest board that was seen after the edit.
    first: Arc<Pattern>,
    last_checked: Arc<Pattern>,
    settled_at: Option<u64>,
    /// The text that is shown whenever playback reaches `settled_at`.
    notice: String,
    /// Whether the board was before `settled_at` when it was last looked at. It starts as true.
    was_before_settling: bool,
}

impl WatchedRun {
    fn announce(&self, boards: &Boards, grid: &Grid, commands: &mut Commands) {
        // The notice would cover a message, or the end of a past, just as it appears.
        if boards.shown().details.reveal_in(grid).is_none() {
            commands.queue(Notice::info(self.notice.clone()).with_topic(TOPIC));
        }
    }
}

impl Settling {
    pub fn is_settled(&self, grid: &Grid) -> bool {
        let run = self.run.as_ref().filter(|run| run.edit == grid.last_edit_by(grid.generation()));
        run.and_then(|run| run.settled_at).is_some_and(|settled_at| grid.generation() >= settled_at)
    }

    /// Returns the generation in which the board settled, unless it was settled from the start.
    pub fn settled_at(&self) -> Option<u64> {
        let run = self.run.as_ref()?;
        run.settled_at.filter(|&generation| generation > run.first.generation)
    }
}

/// Returns whether settling is checked, which it is not in a lesson or on a board that is too large.
fn is_watched(grid: &Grid, boards: &Boards) -> bool {
    !boards.purpose().is_lesson()
        && grid.population() <= MAX_SURVEYED_CELLS
        && u128::from(grid.present().tile_count()) <= MAX_SURVEYED_CELLS / 16
}

fn check_for_settling(
    mut settling: Refresher<Settling>,
    grid: Res<Grid>,
    boards: Res<Boards>,
    mut commands: Commands,
) {
    let now = grid.generation();
    let edit = grid.last_edit_by(now);
    let is_another_run = |run: &WatchedRun| run.edit != edit || now < run.first.generation;
    if settling.value.run.as_ref().is_some_and(is_another_run) {
        settling.reset(default());
        commands.change(|notices: &mut Notices| notices.withdraw(TOPIC));
    }
    if !is_watched(&grid, &boards) {
        return;
    }
    let is_due = settling.is_due(now, Urgency::AfterRest);
    let run = settling.value.run.get_or_insert_with(|| {
        let first = Arc::new(grid.present().pattern().without_marks());
        WatchedRun {
            edit,
            last_checked: first.clone(),
            first,
            settled_at: None,
            notice: String::new(),
            was_before_settling: true,
        }
    });
    if is_due && run.settled_at.is_none() && now > run.last_checked.generation {
        let board = Arc::new(grid.present().pattern().without_marks());
        let job = CheckSettled {
            board: board.clone(),
            last_checked: run.last_checked.clone(),
            first: run.first.clone(),
            limit: grid.limit(),
        };
        settling.start(now, ValidWhile::SameEdit(grid.revision()), job, |result, commands| {
            commands.run_with(store_result, (board, result))
        });
    }
}

/// Tells the user when playback reaches the settled board, and pauses if they want that.
fn act_on_settling(
    mut settling: ResMut<Settling>,
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
    boards: Res<Boards>,
    mut commands: Commands,
) {
    let is_active = is_watched(&grid, &boards);
    let Some(run) = settling.run.as_mut().filter(|_| is_active) else { return };
    let Some(settled_at) = run.settled_at else { return };
    let is_settled = grid.generation() >= settled_at;
    let was_before = std::mem::replace(&mut run.was_before_settling, !is_settled);
    let has_just_settled = was_before && is_settled && settled_at > run.first.generation;
    if has_just_settled && playback.direction() == Some(Direction::Forwards) {
        run.announce(&boards, &grid, &mut commands);
        if settings.when_settled == WhenSettled::Pause && !boards.purpose().is_hunt() {
            commands.run_with(playback::seek, settled_at);
        }
    }
}

/// The job that checks whether `board` has settled, and if so, in which generation it did.
#[derive(Serialize, Deserialize)]
struct CheckSettled {
    board: Arc<Pattern>,
    last_checked: Arc<Pattern>,
    first: Arc<Pattern>,
    limit: MemoryLimit,
}

/// The first settled board with its objects and its period, if there is one, and how long the check took.
type CheckResult = (Option<(Pattern, Census, u64)>, Duration);

impl Job for CheckSettled {
    type Output = CheckResult;

    fn run(self, _: &Progress) -> Result<CheckResult, JobError> {
        let began = Instant::now();
        let budget = SettlingBudget::for_age(8 * CHECKED_GENERATIONS, self.limit);
        let found = SettledBoard::check(&self.board, budget).ok().flatten().and_then(|settled| {
            // The last board may have been settled too, if its check could not yet prove that a
            // spaceship would escape.
            let was_settled = settled.describes(&self.last_checked);
            let earlier = if was_settled { self.first } else { self.last_checked };
            let period = settled.period();
            Some((
                settled.first_settled_pattern(&earlier, self.limit).ok()?,
                settled.census,
                period,
            ))
        });
        Ok((found, began.elapsed()))
    }
}

fn store_result(
    In((checked, (found, duration))): In<(Arc<Pattern>, CheckResult)>,
    mut settling: Refresher<Settling>,
    (boards, grid): (Res<Boards>, Res<Grid>),
    mut commands: Commands,
) {
    settling.rest_after(duration);
    let Some(run) = &mut settling.value.run else { return };
    run.last_checked = checked;
    let Some((board, census, period)) = found else { return };
    run.settled_at = Some(board.generation);
    commands.trigger(BoardSettled(census));
    let generation = with_commas(board.generation);
    run.notice = match board.population() {
        0 => format!("Died out at generation {generation}"),
        _ if period > 1 && !board.rule.has_objects() => {
            format!("From generation {generation} on, it repeats every {period}")
        }
        cells => format!("Settled at generation {generation}: {}", counted(cells, "cell")),
    };
    if board.generation > run.first.generation {
        run.announce(&boards, &grid, &mut commands);
    }
}
