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
    text::capitalised,
};

const SEARCHING: JobQueue =
    JobQueue::announced("Finding a past", QueuePolicy::NewestOnly).counting("seconds at most");
/// Each generation on the way to the present can be seen at this speed.
const SPEED: f64 = 1.0;
const PREFIX: &str = "Before ";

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

/// How the past that is found is opened.
enum Opening {
    /// It gets a tab beside the pattern that it turns into.
    Beside,
    /// It takes over the tab of the past on show. It remembers these pasts as turned down.
    InsteadOf(Vec<Cells>),
}

impl Job for FindPast {
    /// The past, or what has been proved instead.
    type Output = Result<NewBoard, String>;

    fn run(self, progress: &Progress) -> Result<Self::Output, JobError> {
        let Self { present, area, generations, wanted, name, limit } = self;
        let clock = Clock::start(TIME_LIMIT, progress);
        let present =
            Pattern::new(present.cells_within(area), present.ruleset(), present.generation());
        let past = Search::new(present, generations, limit).and_then(|search| match wanted {
            Wanted::OtherThan(rejected) => search.find(&rejected, clock),
            Wanted::SmallerThan(past) => search.find_smaller(&past, clock),
        });
        let past = match past {
            Err(reason) if reason.is_proof() => {
                return Ok(Err(reason.to_string()));
            }
            past => past.map_err(JobError::context(SEARCHING.name))?,
        };
        let details = Details {
            origin: Origin::Elsewhere,
            speed: Some(SPEED.into()),
            reveal: Some(Reveal::new(past.generation + generations, Subject::Past)),
            ..default()
        };
        Ok(Ok(NewBoard { recording: Recording::new(past, Metadata::named(name), limit), details }))
    }
}

/// Looks for what the selection, or else the board, was so many generations ago.
pub fn find(
    In(generations): In<u64>,
    (grid, editor, boards): (Res<Grid>, Res<Editor>, Res<Boards>),
    mut commands: Commands,
) {
    let title = boards.shown().summary.name.as_deref().unwrap_or("your board");
    let job = FindPast {
        present: grid.present().clone(),
        area: editor.selected_part(&grid).unwrap_or(Area::WORLD),
        generations,
        wanted: Wanted::OtherThan(Vec::new()),
        name: format!("{PREFIX}{}", title.strip_prefix(PREFIX).unwrap_or(title)),
        limit: grid.limit(),
    };
    commands.change(Playback::pause);
    commands.run_with(start, (job, Opening::Beside));
}

/// Looks for another past of the pattern that the board on show turns into.
pub fn find_instead(
    In(instead): In<Instead>,
    (grid, boards): (Res<Grid>, Res<Boards>),
    mut commands: Commands,
) {
    let Some(reveal) = boards.shown().details.reveal_in(&grid) else { return };
    let mut board = grid.recording().start();
    let past = board.cells.live_within(Area::WORLD);
    let steps = reveal.generation.saturating_sub(board.generation);
    if let Err(error) = board.advance(steps) {
        return commands.queue(Notice::problem(error));
    }
    let mut rejected = reveal.rejected_pasts.clone();
    rejected.push(past.clone());
    let (generations, wanted) = match instead {
        Instead::Another => (steps, Wanted::OtherThan(rejected.clone())),
        Instead::FewerCells => (steps, Wanted::SmallerThan(past)),
        Instead::Generations(generations) => {
            rejected.clear();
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
    commands.run_with(start, (job, Opening::InsteadOf(rejected)));
}

fn start(
    In((job, opening)): In<(FindPast, Opening)>,
    boards: Res<Boards>,
    mut jobs: ResMut<Jobs>,
    mut notices: ResMut<Notices>,
) {
    notices.withdraw(SEARCHING.name);
    let asked_on = boards.shown().id;
    jobs.enqueue(SEARCHING, ValidWhile::Always, job, move |answer, commands| match answer {
        Ok(board) => commands.run_with(open, (board, opening, asked_on)),
        Err(proof) => commands.run_with(tell_proof, (proof, asked_on)),
    });
}

fn tell_proof(
    In((proof, asked_on)): In<(String, BoardId)>,
    boards: Res<Boards>,
    mut commands: Commands,
) {
    let text = match boards.shown().id == asked_on {
        true => capitalised(&proof),
        false => format!("{} on another board: {proof}", SEARCHING.name),
    };
    commands.queue(Notice::info(text).with_topic(SEARCHING.name));
}

fn open(
    In((mut board, opening, asked_on)): In<(NewBoard, Opening, BoardId)>,
    boards: Res<Boards>,
    mut commands: Commands,
) {
    // If the user has turned to another board meanwhile, a past opens out of sight.
    let placement = match opening {
        Opening::Beside if boards.shown().id == asked_on => Placement::Beside,
        _ => Placement::TakeOverFrom(asked_on),
    };
    if let (Opening::InsteadOf(rejected), Some(reveal)) = (opening, &mut board.details.reveal) {
        reveal.rejected_pasts = rejected;
    }
    commands.run_with(tabs::open, (board, placement));
}
