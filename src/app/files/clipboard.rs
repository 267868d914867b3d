//! Copies cells to the clipboard, as a pattern, a matrix or a link.
//!
//! [`copy`] and [`copy_with_options`] choose the cells. [`copy_content`] turns them into text, in a
//! job if they are many, and puts the text on the clipboard.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{link, message};
use crate::{
    app::{
        boards::{Boards, Purpose},
        edit::{
            EditRequest, Editor, QUICK_EDIT_TILES,
            queue::{self, EditQueue},
        },
        jobs::{BoardId, Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        platform::{PageUrl, clipboard::Clipboard},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    formats::{self, Document, Format, WriteLoss},
    life::{
        Annotation, Area, Boundary, CellStore, Edges, LimitError, MemoryLimit, Metadata,
        Orientation, Pattern, Ruleset, timeline::Snapshot,
    },
    progress::Progress,
    text::{counted, with_commas},
};

const COPYING: JobQueue = JobQueue::announced("Copying", QueuePolicy::NewestOnly);

/// Copies the selection, or else the whole board.
pub fn copy(grid: Res<Grid>, editor: Res<Editor>, edits: Res<EditQueue>, mut commands: Commands) {
    commands.run_with(
        copy_content,
        (CopyContent::Pattern(selection_or_board(&grid, &editor, &edits)), None),
    );
}

/// Copies the selection, and erases it once the clipboard has it.
pub fn cut(grid: Res<Grid>, editor: Res<Editor>, edits: Res<EditQueue>, mut commands: Commands) {
    let content = CopyContent::Pattern(selection_or_board(&grid, &editor, &edits));
    commands.run_with(copy_content, (content, editor.selected(&grid)));
}

pub fn selection_or_board(grid: &Grid, editor: &Editor, edits: &EditQueue) -> Document {
    let part = editor.selected_part(grid);
    match part.and_then(|area| edits.selected_cells_in(area, grid)) {
        Some(selected_cells) => on_open_plane(selected_cells.clone(), grid.present()),
        None => pattern_of(grid.present(), part, &grid.metadata()),
    }
}

/// Returns a document of `cells` on the unbounded plane, with the rule and generation of `board`.
pub fn on_open_plane(cells: CellStore, board: &Snapshot) -> Document {
    let ruleset = Ruleset { edges: Edges::OPEN, ..board.ruleset() };
    Document { pattern: Pattern::new(cells, ruleset, board.generation()), metadata: default() }
}

/// Returns the cells in `part` as a pattern. If they are all of the board's cells, the pattern also
/// keeps the board's edges and metadata.
fn pattern_of(board: &Snapshot, part: Option<Area>, metadata: &Metadata) -> Document {
    let all = || board.bounds().or(board.ruleset().edges.finite_area());
    let cells = board.cells_within(part.unwrap_or(Area::WORLD));
    if part.is_some_and(|part| !all().is_some_and(|all| part.encloses(all))) {
        let within = |annotation: &&Annotation| part.is_some_and(|part| annotation.is_within(part));
        let annotations = metadata.annotations.iter().filter(within).cloned().collect();
        let metadata = Metadata { annotations, ..default() };
        return Document { metadata, ..on_open_plane(cells, board) };
    }
    let pattern = Pattern::new(cells, board.ruleset(), board.generation());
    Document { pattern, metadata: metadata.clone() }
}

/// Returns the cells in `part` for writing as a matrix. Unless `part` is the whole board, it
/// becomes a walled board of its own size.
fn matrix_of(
    board: &Snapshot,
    part: Option<Area>,
    limit: MemoryLimit,
) -> Result<Document, LimitError> {
    let Some(part) = part.filter(|&part| Some(part) != board.ruleset().edges.finite_area()) else {
        return Ok(Document { pattern: board.pattern(), metadata: default() });
    };
    let edges = Edges::new(Boundary::Wall, part.size());
    let cells = board.cells_within(part).transformed(
        Orientation::IDENTITY,
        edges.area().min - part.min,
        limit,
    )?;
    let mut document = on_open_plane(cells, board);
    document.pattern.edges = edges;
    Ok(document)
}

/// What a panel's button copies, and in which form.
#[derive(Default)]
pub struct CopyOptions {
    /// The area to copy, or `None` for the whole board.
    pub area: Option<Area>,
    /// Whether to copy from the board's start instead of its present generation.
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
    /// The same cells as an ordinary pattern, which the user may copy instead.
    pub pattern: Document,
    pub loss: WriteLoss,
}

pub fn copy_with_options(
    In(CopyOptions { area, from_start, copy_as }): In<CopyOptions>,
    (grid, playback, boards): (Res<Grid>, Res<Playback>, Res<Boards>),
    (page, settings): (Option<Res<PageUrl>>, Res<Settings>),
    mut commands: Commands,
) {
    let start = from_start.then(|| Snapshot::of(&grid.recording().start(), grid.limit()));
    let board = start.as_ref().unwrap_or(grid.present());
    let pattern = || pattern_of(board, area, &grid.metadata());
    let content = match (copy_as, link::site_address(page.as_deref(), &settings)) {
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
        (CopyAs::Link, Some(address))
            if let Some(message) =
                message::standing_for(&boards, &grid).filter(|_| area.is_none()) =>
        {
            let link = link::encode_message(&address, message.clone());
            return copy_text(link, "the link", &mut commands);
        }
        (CopyAs::Link, Some(address)) => CopyContent::Link {
            document: pattern(),
            address,
            speed: playback.speed().per_second(),
            is_paused: !playback.is_playing(),
        },
        _ => CopyContent::Pattern(pattern()),
    };
    commands.run_with(copy_content, (content, None));
}

pub fn copy_text(text: String, description: &str, commands: &mut Commands) {
    let content = CopyContent::Text(ClipboardText { text, description: description.into() });
    commands.run_with(copy_content, (content, None));
}

#[derive(Serialize, Deserialize)]
pub enum CopyContent {
    Pattern(Document),
    Matrix(Document),
    Text(ClipboardText),
    Link { document: Document, address: String, speed: f64, is_paused: bool },
}

impl CopyContent {
    /// Returns whether the text can be written within a frame.
    fn is_quick(&self) -> bool {
        let tiles = match self {
            Self::Text(_) => 0,
            Self::Pattern(document) | Self::Link { document, .. } => {
                document.pattern.cells.tile_count().into()
            }
            Self::Matrix(Document { pattern, .. }) => {
                formats::matrix_area(pattern).map_or(0, |area| area.size().cell_count() / (64 * 64))
            }
        };
        tiles <= QUICK_EDIT_TILES
    }
}

/// The job that turns what is being copied into text.
#[derive(Serialize, Deserialize)]
struct WriteText(CopyContent, MemoryLimit);

/// Text for the clipboard, with a description of it for the user.
#[derive(Serialize, Deserialize)]
pub struct ClipboardText {
    pub text: String,
    pub description: String,
}

impl Job for WriteText {
    type Output = ClipboardText;

    fn run(self, _: &Progress) -> Result<ClipboardText, JobError> {
        let Self(content, limit) = self;
        match content {
            CopyContent::Text(text) => Ok(text),
            CopyContent::Pattern(document) => write_pattern(document, limit),
            CopyContent::Link { document, address, speed, is_paused } => {
                let link =
                    link::encode(&address, &write_pattern(document, limit)?.text, speed, is_paused);
                let text = link.map_err(JobError::context("Cannot copy a link"))?;
                let description = format!("a link of {}", counted(text.len() as u64, "character"));
                Ok(ClipboardText { text, description })
            }
            CopyContent::Matrix(document) => {
                let description =
                    format!("generation {} as a matrix", with_commas(document.pattern.generation));
                let text = Format::Json
                    .write_to_string(document, limit)
                    .map_err(JobError::context("Cannot copy"))?;
                Ok(ClipboardText { text: text.trim_end().into(), description })
            }
        }
    }
}

fn write_pattern(document: Document, limit: MemoryLimit) -> Result<ClipboardText, JobError> {
    let cells = &document.pattern.cells;
    let ruleset = document.pattern.ruleset();
    let count = match cells.has_extra_planes() && ruleset.rule.has_marks() {
        true => format!("the marks and {}", counted(cells.population(), "live cell")),
        false => counted(cells.population(), "cell"),
    };
    let format = Format::lossless_for(&document, Some(Format::default_for(cells)), limit);
    let text = format.write_to_string(document, limit).map_err(JobError::context("Cannot copy"))?;
    Ok(ClipboardText { text, description: format!("{count} as {}", format.name()) })
}

/// Puts `content` on the clipboard as text, and then erases the area `cut`, if there is one.
pub fn copy_content(
    In((content, cut)): In<(CopyContent, Option<Area>)>,
    grid: Res<Grid>,
    (mut boards, mut jobs): (ResMut<Boards>, ResMut<Jobs>),
    mut commands: Commands,
) {
    // The user may come back for more, so the next board must not take this one over.
    let details = &mut boards.shown_mut().details;
    details.is_kept |=
        matches!(content, CopyContent::Pattern(_)) && details.purpose == Purpose::Own;
    let then =
        move |text, commands: &mut Commands| commands.run_with(put_on_clipboard, (text, cut));
    let valid_while = cut.map_or(ValidWhile::Always, |_| ValidWhile::SameEdit(grid.revision()));
    let is_quick = content.is_quick();
    jobs.enqueue_or_run_now(
        is_quick,
        (COPYING, valid_while),
        WriteText(content, grid.limit()),
        then,
        &mut commands,
    );
}

fn put_on_clipboard(
    In((ClipboardText { text, description }, cut)): In<(ClipboardText, Option<Area>)>,
    mut clipboard: Clipboard,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    let board = grid.revision().board_id;
    clipboard.write(&text, &mut commands, move |result, commands| {
        if let Err(error) = result {
            let notice = Notice::problem(format!("Cannot copy {description}: {error}"));
            return commands.queue(notice.with_topic(COPYING.name));
        }
        commands.change(|notices: &mut Notices| notices.withdraw(COPYING.name));
        let verb = if cut.is_some() { "Cut" } else { "Copied" };
        commands.queue(Notice::info(format!("{verb} {description}")));
        cut.into_iter().for_each(|area| commands.run_with(erase_cut_cells, (board, area)));
    });
}

/// A browser's clipboard answers in a later frame, when another board may be on show.
fn erase_cut_cells(
    In((board, area)): In<(BoardId, Area)>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if grid.revision().board_id == board {
        commands.run_with(queue::request_edit, EditRequest::Erase(area));
    }
}
