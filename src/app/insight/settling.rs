//! Notices when the board has settled, and does what the user chose for that.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{objects::MAX_SURVEYED_CELLS, pacer::Pacer};
use crate::{
    analysis::{Census, SettledBoard, SettlingBudget},
    app::{
        edit::board,
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        settings::{Settings, WhenSettled},
        simulation::{Direction, Grid, Playback, playback},
    },
    life::{MemoryLimit, Pattern, timeline::EditId},
    progress::Progress,
    text::{counted, with_commas},
};

/// Generations watched in one check; periods up to half of this are noticed.
const WINDOW: u64 = 320;
const SECONDS_TO_ADMIRE_THE_ASH: f32 = 3.0;
const LANE: JobQueue = JobQueue::quiet("settling", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    // Before the first tick after an edit, while the board is still as it was edited.
    app.init_resource::<Settling>()
        .add_systems(RunFixedMainLoop, watch.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
}

/// From now on the board is only these objects.
#[derive(Event)]
pub struct BoardSettled(pub Census);

#[derive(Resource, Default)]
pub struct Settling {
    is_muted: bool,
    watch: Option<Watch>,
}

/// The consequences of one edit. A jump is none, since it only skips generations.
struct Watch {
    edit: EditId,
    /// The earliest board seen since, and the latest that was checked.
    first: Arc<Pattern>,
    latest: Arc<Pattern>,
    settled_at: Option<u64>,
    /// What the user is told whenever the board plays past the generation in which it settled.
    notice: String,
    /// Whether the board has yet to do that, since it was last before that generation.
    may_stop: bool,
    seconds_settled: f32,
    pacer: Pacer,
}

impl Settling {
    pub fn mute(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
    }

    /// Where the timeline is marked. A board that never changed has nothing to mark.
    pub fn settled_at(&self) -> Option<u64> {
        let watch = self.watch.as_ref()?;
        watch.settled_at.filter(|&generation| generation > watch.first.generation)
    }
}

fn watch(
    mut settling: ResMut<Settling>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let now = grid.generation();
    let edit = grid.last_edit_by(now);
    if settling.watch.take_if(|watch| watch.edit != edit || now < watch.first.generation).is_some()
    {
        jobs.cancel(LANE);
        commands.change(|notices: &mut Notices| notices.withdraw(LANE.name));
    }
    let is_large = grid.population() > MAX_SURVEYED_CELLS
        || u128::from(grid.tile_count()) > MAX_SURVEYED_CELLS / 16;
    if settling.is_muted || is_large {
        return;
    }
    let watch = settling.watch.get_or_insert_with(|| {
        let first = Arc::new(grid.pattern().without_marks());
        Watch {
            edit,
            latest: first.clone(),
            first,
            settled_at: None,
            notice: String::new(),
            may_stop: true,
            seconds_settled: 0.0,
            pacer: default(),
        }
    });
    if let Some(at) = watch.settled_at.filter(|&at| at > watch.first.generation) {
        let has_passed = std::mem::replace(&mut watch.may_stop, now < at) && now >= at;
        let is_running = playback.direction() == Some(Direction::Forwards);
        if has_passed && is_running {
            commands.queue(Notice::info(watch.notice.clone()).with_topic(LANE.name));
            if settings.when_settled == WhenSettled::Pause {
                commands.run_with(playback::seek, at);
            }
        }
    }
    match watch.settled_at {
        None if now > watch.latest.generation && watch.pacer.is_due() && !jobs.is_running(LANE) => {
            let board = Arc::new(grid.pattern().without_marks());
            let (first, latest) = (watch.first.clone(), watch.latest.clone());
            let job = Examine { board: board.clone(), latest, first, limit: grid.limit() };
            jobs.start(LANE, ValidWhile::SameEdit(grid.revision()), job, |finding, commands| {
                commands.run_with(take_in, (board, finding))
            });
        }
        Some(at)
            if now >= at
                && playback.is_playing()
                && settings.when_settled == WhenSettled::NewSoup =>
        {
            watch.seconds_settled += time.delta_secs();
            let haste = if playback.speed().is_warp() { 3.0 } else { 1.0 };
            let is_admired = haste * watch.seconds_settled > SECONDS_TO_ADMIRE_THE_ASH;
            if is_admired && !jobs.is_running(board::OPENING) {
                watch.seconds_settled = 0.0;
                commands.run_with(board::request_soup, board::SoupSeed::Random);
            }
        }
        _ => {}
    }
}

#[derive(Serialize, Deserialize)]
struct Examine {
    board: Arc<Pattern>,
    latest: Arc<Pattern>,
    first: Arc<Pattern>,
    limit: MemoryLimit,
}

/// The first settled board with its objects, if there is one, and how long the search took.
type Finding = (Option<(Pattern, Census)>, Duration);

impl Job for Examine {
    type Output = Finding;

    fn run(self, _: &Progress) -> Result<Finding, JobError> {
        let began = Instant::now();
        let patience = SettlingBudget::for_age(8 * WINDOW, self.limit);
        let found = SettledBoard::check(&self.board, patience).ok().flatten().and_then(|settled| {
            // An earlier check may only have doubted that a spaceship would get clear.
            let earlier = if settled.describes(&self.latest) { self.first } else { self.latest };
            Some((settled.first_settled_pattern(&earlier, self.limit).ok()?, settled.census))
        });
        Ok((found, began.elapsed()))
    }
}

fn take_in(
    In((examined, (found, took))): In<(Arc<Pattern>, Finding)>,
    mut settling: ResMut<Settling>,
    playback: Res<Playback>,
    mut commands: Commands,
) {
    let Some(watch) = &mut settling.watch else { return };
    watch.latest = examined;
    watch.pacer.rest_after(took, playback.speed());
    let Some((board, census)) = found else { return };
    watch.settled_at = Some(board.generation);
    commands.trigger(BoardSettled(census));
    let generation = with_commas(board.generation);
    watch.notice = match board.population() {
        0 => format!("Died out at generation {generation}"),
        cells => format!("Settled at generation {generation}: {}", counted(cells, "cell")),
    };
    if board.generation > watch.first.generation {
        commands.queue(Notice::info(watch.notice.clone()).with_topic(LANE.name));
    }
}
