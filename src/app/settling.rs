//! Notices when the board has settled, and does what the user chose for that.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::{
    action::{Action, Perform},
    board::BoardAction,
    jobs::{JobKind, Jobs},
    lesson::Lessons,
    notices::Notice,
    objects::{MOST_CELLS, Pacer},
    playback::{PlayAction, Playback},
    settings::{Settings, WhenSettled},
    simulation::Grid,
};
use crate::{
    analysis::Settled,
    life::{Pattern, history::EditId},
    text::{counted, grouped},
};

/// Generations watched in one check; periods up to half of this are noticed.
const WINDOW: u64 = 320;
const SECONDS_TO_ADMIRE_THE_ASH: f32 = 3.0;

pub fn plugin(app: &mut App) {
    // Before the first tick after an edit, while the board is still as it was edited.
    app.init_resource::<Settling>()
        .add_systems(RunFixedMainLoop, watch.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
}

#[derive(Clone, Copy)]
pub struct Settlement {
    pub generation: u64,
    population: u64,
}

#[derive(Resource, Default)]
pub struct Settling {
    /// The edit whose consequences are being watched.
    edit: Option<EditId>,
    /// The earliest board seen since that edit, and the latest that was not settled.
    boards: Option<[Arc<Pattern>; 2]>,
    pub found: Option<Settlement>,
    pacer: Pacer,
    seconds_settled: f32,
}

pub struct Finding {
    edit: EditId,
    checked: Arc<Pattern>,
    settlement: Option<Settlement>,
    took: Duration,
}

impl Settling {
    /// Where the timeline is marked. A board that never changed has nothing to mark.
    pub fn mark(&self) -> Option<u64> {
        let began = self.boards.as_ref()?[0].generation;
        self.found.map(|found| found.generation).filter(|&generation| generation > began)
    }
}

fn watch(
    mut settling: ResMut<Settling>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    lessons: Res<Lessons>,
    time: Res<Time>,
    mut actions: MessageWriter<Action>,
) {
    let is_before_the_watch =
        settling.boards.as_ref().is_some_and(|boards| grid.generation() < boards[0].generation);
    if settling.edit != Some(grid.current_edit()) || is_before_the_watch {
        *settling = Settling { edit: Some(grid.current_edit()), ..default() };
        jobs.cancel(JobKind::Settling);
    }
    if lessons.is_active()
        || grid.population() > MOST_CELLS
        || grid.universe().tile_count() as u64 > MOST_CELLS / 16
    {
        return;
    }
    if let Some(found) = settling.found {
        if playback.is_playing()
            && settings.when_settled == WhenSettled::NewSoup
            && grid.generation() >= found.generation
        {
            settling.seconds_settled += time.delta_secs();
            if settling.seconds_settled > SECONDS_TO_ADMIRE_THE_ASH {
                settling.seconds_settled = 0.0;
                actions.write(BoardAction::NewSoup.into());
            }
        }
        return;
    }
    let Some([first, latest]) = settling.boards.clone() else {
        let board = Arc::new(grid.universe().pattern());
        settling.boards = Some([board.clone(), board]);
        return;
    };
    if grid.generation() > latest.generation
        && settling.pacer.is_due()
        && !jobs.is_running(JobKind::Settling)
    {
        let (edit, checked) = (grid.current_edit(), Arc::new(grid.universe().pattern()));
        jobs.spawn(JobKind::Settling, move |_| {
            let began = Instant::now();
            let settlement = examine(&checked, &latest, &first);
            Action::Settling(Box::new(Finding { edit, checked, settlement, took: began.elapsed() }))
        });
    }
}

fn examine(board: &Pattern, latest: &Pattern, first: &Pattern) -> Option<Settlement> {
    let settled = Settled::check(board, WINDOW).ok()??;
    // An earlier check may only have doubted that a spaceship would get clear.
    let earlier = if settled.describes(latest) { first } else { latest };
    let board = settled.first_board(earlier).ok()?;
    Some(Settlement { generation: board.generation, population: board.cells.population() })
}

pub fn take_in(finding: Finding, world: &mut World) {
    let speed = world.resource::<Settings>().speed;
    let mut settling = world.resource_mut::<Settling>();
    if settling.edit != Some(finding.edit) {
        return;
    }
    settling.pacer.rest_after(finding.took, speed);
    settling.found = finding.settlement;
    if let Some([_, latest]) = &mut settling.boards {
        *latest = finding.checked;
    }
    let Some(Settlement { generation, population }) =
        finding.settlement.filter(|_| settling.mark().is_some())
    else {
        return;
    };
    world.perform(Notice::info(match population {
        0 => format!("Died out at generation {}", grouped(generation)),
        _ => format!(
            "Settled at generation {}: {}",
            grouped(generation),
            counted(population, "cell")
        ),
    }));
    if world.resource::<Settings>().when_settled == WhenSettled::Pause {
        world.perform(PlayAction::Pause);
    }
}
