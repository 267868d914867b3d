//! Copying to the clipboard, as a pattern, a matrix or a link.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::link;
use crate::{
    app::{
        edit::{
            EditRequest, Editor, QUICK_EDIT_TILES,
            queue::{self, EditQueue},
        },
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        platform::{PageUrl, clipboard::Clipboard},
        request::Request,
        simulation::{Grid, Playback},
    },
    formats::{Document, Format, WriteLoss},
    life::{
        Area, Boundary, CellStore, Edges, LimitError, MemoryLimit, Metadata, Orientation, Ruleset,
        engine::State, timeline::Snapshot,
    },
    progress::Progress,
    text::{counted, with_commas},
};

const COPYING: JobQueue = JobQueue::announced("Copying", QueuePolicy::NewestOnly);

/// The selection, or else the whole board. A cut also deletes it, once the clipboard has it.
pub fn copy(
    In(cuts): In<bool>,
    grid: Res<Grid>,
    editor: Res<Editor>,
    edits: Res<EditQueue>,
    mut commands: Commands,
) {
    let part = editor.selected_part(&grid);
    let document = match part.and_then(|area| edits.selected_cells_in(area, &grid)) {
        Some(held) => on_open_plane(held.clone(), &grid),
        None => part_of(&grid, part, &grid.metadata()),
    };
    let cut = editor.selected(&grid).filter(|_| cuts);
    commands.run_with(copy_content, (CopyContent::Pattern(document), cut));
}

/// Some of a board's cells on the open plane, under its rule and in its generation.
pub fn on_open_plane(body: CellStore, board: &Snapshot) -> Document {
    let ruleset = Ruleset { edges: Edges::OPEN, ..board.ruleset() };
    Document {
        state: State { cells: body, ruleset, generation: board.generation() },
        about: default(),
    }
}

/// A part that has all the cells is the board itself, with its edges and its comments.
fn part_of(board: &Snapshot, part: Option<Area>, about: &Metadata) -> Document {
    let all = || board.bounds().or(board.ruleset().edges.finite_area());
    let body = board.cells_within(part.unwrap_or(Area::WORLD));
    if part.is_some_and(|part| !all().is_some_and(|all| part.encloses(all))) {
        return on_open_plane(body, board);
    }
    let state = State { cells: body, ruleset: board.ruleset(), generation: board.generation() };
    Document { state, about: about.clone() }
}

/// A part that is not the whole of a bounded board becomes a board with walls.
fn matrix_of(
    board: &Snapshot,
    part: Option<Area>,
    limit: MemoryLimit,
) -> Result<Document, LimitError> {
    let Some(part) = part.filter(|&part| Some(part) != board.ruleset().edges.finite_area()) else {
        return Ok(Document { state: board.state(), about: default() });
    };
    let edges = Edges::new(Boundary::Wall, part.size());
    let body = board.cells_within(part).turned(
        Orientation::IDENTITY,
        edges.area().min - part.min,
        limit,
    )?;
    let mut document = on_open_plane(body, board);
    document.state.ruleset.edges = edges;
    Ok(document)
}

/// What a panel's button copies.
#[derive(Default)]
pub struct CopyOptions {
    /// `None` for the whole board.
    pub area: Option<Area>,
    /// Whether it is taken from the start of the run, and not from the present.
    pub from_start: bool,
    pub copy_as: CopyAs,
}

#[derive(Clone, Copy, Default)]
pub enum CopyAs {
    #[default]
    Pattern,
    Matrix,
    Link,
}

/// Nothing was copied, because a matrix would not run as the board does.
#[derive(Event, Clone)]
pub struct LossyCopy {
    pub matrix: Document,
    /// The same cells as RLE would have them.
    pub pattern: Document,
    pub loss: WriteLoss,
}

pub fn copy_with_options(
    In(CopyOptions { area, from_start, copy_as: form }): In<CopyOptions>,
    (grid, playback, address): (Res<Grid>, Res<Playback>, Option<Res<PageUrl>>),
    mut commands: Commands,
) {
    let start = from_start.then(|| Snapshot::of(&grid.capture().recording.start(), grid.limit()));
    let board = start.as_ref().unwrap_or(&grid);
    let pattern = || part_of(board, area, &grid.metadata());
    let copying = match (form, address) {
        (CopyAs::Matrix, _) => match matrix_of(board, area, grid.limit()) {
            Ok(document) => match Format::Json.loss(&document, None) {
                Some(loss) if !loss.is_negligible => {
                    return commands.trigger(LossyCopy {
                        matrix: document,
                        pattern: pattern(),
                        loss,
                    });
                }
                _ => CopyContent::Matrix(document),
            },
            Err(error) => return commands.queue(Notice::problem(format!("Cannot copy: {error}"))),
        },
        (CopyAs::Link, Some(address)) => CopyContent::Link {
            document: pattern(),
            address: address.0.clone(),
            speed: playback.speed().per_second(),
            is_paused: !playback.is_playing(),
        },
        _ => CopyContent::Pattern(pattern()),
    };
    commands.run_with(copy_content, (copying, None));
}

#[derive(Serialize, Deserialize)]
pub enum CopyContent {
    Pattern(Document),
    Matrix(Document),
    Apgcode(String),
    Link { document: Document, address: String, speed: f64, is_paused: bool },
}

impl CopyContent {
    fn is_quick(&self) -> bool {
        let tiles = match self {
            Self::Apgcode(_) => 0,
            Self::Pattern(document) | Self::Link { document, .. } => {
                document.state.cells.tile_count().into()
            }
            Self::Matrix(Document { state, .. }) => {
                let area = state.ruleset.edges.finite_area().or(state.cells.bounds());
                area.map_or(0, |area| area.size().cell_count() / (64 * 64))
            }
        };
        tiles <= QUICK_EDIT_TILES
    }
}

#[derive(Serialize, Deserialize)]
struct WriteText(CopyContent, MemoryLimit);

/// Text for the clipboard, and what to call it.
#[derive(Serialize, Deserialize)]
struct Written {
    text: String,
    what: String,
}

impl Job for WriteText {
    type Output = Written;

    fn run(self, _: &Progress) -> Result<Written, JobError> {
        let Self(copying, limit) = self;
        match copying {
            CopyContent::Apgcode(text) => Ok(Written { text, what: "the apgcode".into() }),
            CopyContent::Pattern(document) => write_pattern(document, limit),
            CopyContent::Link { document, address, speed, is_paused } => {
                let link =
                    link::encode(&address, &write_pattern(document, limit)?.text, speed, is_paused);
                let text = link.map_err(JobError::context("Cannot copy a link"))?;
                let what = format!("a link of {}", counted(text.len() as u64, "character"));
                Ok(Written { text, what })
            }
            CopyContent::Matrix(document) => {
                let what =
                    format!("generation {} as a matrix", with_commas(document.state.generation));
                let text = Format::Json
                    .write_to_string(document, limit)
                    .map_err(JobError::context("Cannot copy"))?;
                Ok(Written { text: text.trim_end().into(), what })
            }
        }
    }
}

fn write_pattern(document: Document, limit: MemoryLimit) -> Result<Written, JobError> {
    let State { cells: body, ruleset, .. } = &document.state;
    let cells = match body.has_extra_planes() && !ruleset.rule.family.is_generations() {
        true => format!("the marks and {}", counted(body.population(), "live cell")),
        false => counted(body.population(), "cell"),
    };
    let format = Format::lossless_for(&document, Some(Format::default_for(body)), limit);
    let text = format.write_to_string(document, limit).map_err(JobError::context("Cannot copy"))?;
    Ok(Written { text, what: format!("{cells} as {}", format.name()) })
}

pub fn copy_content(
    In((copying, cut)): In<(CopyContent, Option<Area>)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let then = move |text, commands: &mut Commands| commands.run_with(hand_over, (text, cut));
    let basis = cut.map_or(ValidWhile::Always, |_| ValidWhile::SameEdit(grid.revision()));
    let is_quick = copying.is_quick();
    jobs.start_or_run_now(
        is_quick,
        (COPYING, basis),
        WriteText(copying, grid.limit()),
        then,
        &mut commands,
    );
}

fn hand_over(
    In((Written { text, what }, cut)): In<(Written, Option<Area>)>,
    mut clipboard: Clipboard,
    mut commands: Commands,
) {
    clipboard.write(&text, &mut commands, move |outcome, commands| {
        if let Err(error) = outcome {
            let notice = Notice::problem(format!("Cannot copy {what}: {error}"));
            return commands.queue(notice.with_topic(COPYING.name));
        }
        commands.change(|notices: &mut Notices| notices.withdraw(COPYING.name));
        commands.queue(Notice::info(format!("Copied {what}")));
        cut.into_iter()
            .for_each(|area| commands.run_with(queue::request_edit, EditRequest::Erase(area)));
    });
}
