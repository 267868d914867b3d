//! Looks for a past of the board or the selection, and opens it as another board.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        boards::{Boards, Details, NewBoard, Origin, Placement, Reveal, Subject, tabs},
        edit::Editor,
        jobs::{BoardId, Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        simulation::{Grid, Playback},
    },
    life::{
        Area, Cells, MemoryLimit, Metadata, Pattern,
        timeline::{Recording, Snapshot},
    },
    past::{Clock, Search, TIME_LIMIT},
    progress::Progress,
};

const SEARCHING: JobQueue =
    JobQueue::announced("Finding a past", QueuePolicy::NewestOnly).counting("seconds at most");
/// Each generation on the way to the present can be seen at this speed.
const SPEED: f64 = 1.0;
const PREFIX: &str = "Before ";

pub fn plugin(app: &mut App) {
    app.init_resource::<SeenPasts>();
}

/// The pasts that the user has turned down since the last new search.
#[derive(Resource, Default)]
pub struct SeenPasts(Vec<Cells>);

/// What the user wants instead of the past on show.
#[derive(Clone, Copy)]
pub enum Instead {
    Another,
    FewerCells,
    Generations(u64),
}

#[derive(Serialize, Deserialize)]
enum Wanted {
    OtherThan(Vec<Cells>),
    SmallerThan(Cells),
}

#[derive(Serialize, Deserialize)]
struct FindPast {
    present: Snapshot,
    area: Area,
    generations: u64,
    wanted: Wanted,
    name: String,
    limit: MemoryLimit,
}

impl Job for FindPast {
    type Output = NewBoard;

    fn run(self, progress: &Progress) -> Result<NewBoard, JobError> {
        let Self { present, area, generations, wanted, name, limit } = self;
        let clock = Clock::start(TIME_LIMIT, progress);
        let present =
            Pattern::new(present.cells_within(area), present.ruleset(), present.generation());
        let past = Search::new(present, generations, limit).and_then(|search| match wanted {
            Wanted::OtherThan(known) => search.find(&known, clock),
            Wanted::SmallerThan(past) => search.find_smaller(&past, clock),
        });
        let past = past.map_err(JobError::context(SEARCHING.name))?;
        let details = Details {
            origin: Origin::Elsewhere,
            speed: Some(SPEED.into()),
            reveal: Some(Reveal::new(past.generation + generations, Subject::Present)),
            ..default()
        };
        Ok(NewBoard { recording: Recording::new(past, Metadata::named(name), limit), details })
    }
}

/// Looks for what the selection, or else the board, was so many generations ago.
pub fn find(
    In(generations): In<u64>,
    (grid, editor, boards): (Res<Grid>, Res<Editor>, Res<Boards>),
    mut seen: ResMut<SeenPasts>,
    mut commands: Commands,
) {
    seen.0.clear();
    let title = grid.metadata().name.clone();
    let title = title.or_else(|| boards.shown().details.file.as_ref()?.name());
    let title = title.as_deref().unwrap_or("your board");
    let job = FindPast {
        present: grid.present().clone(),
        area: editor.selected_part(&grid).unwrap_or(Area::WORLD),
        generations,
        wanted: Wanted::OtherThan(Vec::new()),
        name: format!("{PREFIX}{}", title.strip_prefix(PREFIX).unwrap_or(title)),
        limit: grid.limit(),
    };
    commands.change(Playback::pause);
    commands.run_with(start, job);
}

/// Looks for another past of the pattern that the board on show turns into.
pub fn find_instead(
    In(instead): In<Instead>,
    (grid, boards): (Res<Grid>, Res<Boards>),
    mut seen: ResMut<SeenPasts>,
    mut commands: Commands,
) {
    let Some(reveal) = boards.shown().details.reveal_in(&grid) else { return };
    let mut board = grid.recording().start();
    let past = board.cells.live_within(Area::WORLD);
    let steps = reveal.generation.saturating_sub(board.generation);
    if let Err(error) = board.advance(steps) {
        return commands.queue(Notice::problem(error));
    }
    seen.0.push(past.clone());
    let (generations, wanted) = match instead {
        Instead::Another => (steps, Wanted::OtherThan(seen.0.clone())),
        Instead::FewerCells => (steps, Wanted::SmallerThan(past)),
        Instead::Generations(generations) => {
            seen.0.clear();
            (generations, Wanted::OtherThan(Vec::new()))
        }
    };
    let job = FindPast {
        present: Snapshot::of(&board, grid.limit()),
        area: Area::WORLD,
        generations,
        wanted,
        name: grid.metadata().name.clone().unwrap_or_default(),
        limit: grid.limit(),
    };
    commands.run_with(start, job);
}

fn start(
    In(job): In<FindPast>,
    boards: Res<Boards>,
    mut jobs: ResMut<Jobs>,
    mut notices: ResMut<Notices>,
) {
    notices.withdraw(SEARCHING.name);
    let asked_on = boards.shown().id;
    jobs.enqueue(SEARCHING, ValidWhile::Always, job, move |board, commands| {
        commands.run_with(open, (board, asked_on))
    });
}

/// A past may take over the tab of another past, but never that of the pattern that it leads to.
fn open(
    In((board, asked_on)): In<(NewBoard, BoardId)>,
    boards: Res<Boards>,
    mut commands: Commands,
) {
    let shown = boards.shown();
    let is_past = shown.details.reveal.as_ref().is_some_and(|own| own.subject == Subject::Present);
    let placement = match shown.id == asked_on && !is_past {
        true => Placement::Beside,
        false => Placement::TakeOverFrom(asked_on),
    };
    commands.run_with(tabs::open, (board, placement));
}
