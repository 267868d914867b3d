//! Reads and writes the file that a board is autosaved in, with its whole run.
//!
//! Version 5, `*.board`, has these parts in order:
//!
//! 1. a line of JSON with an [`ArchiveSummary`];
//! 2. a line of JSON with a [`StoredTimeline`];
//! 3. the cells of each edit: the whole board, or a patch's erased cells and then its drawn cells;
//! 4. the cells of the present generation.
//!
//! Cells are written as RLE, or as macrocell followed by `!`. Older versions differ as follows.
//!
//! - Version 4 has every MAP rule in reading order, and does not say what was left unread in the
//!   board's own file.
//! - Version 3 also has only two states, and version 2 also has no macrocell.
//! - Version 1, `*.rle`, is plain RLE of the present, with its version as the first comment.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};

use super::document::{BackingFile, SaveStatus};
use crate::{
    app::{platform::FileStore, view::camera::SavedView},
    formats::{self, Document, ReadError, ReadErrorKind, ReadOptions},
    life::{
        Area, CellStore, LimitError, MemoryLimit, Metadata, Pattern, Pos, RuleError, RuleFamily,
        Ruleset,
        timeline::{Change, Edit, PopulationSample, Recording, Snapshot, UndoStep},
    },
};

const VERSION: u32 = 5;
const MARK_OF_VERSION_1: &str = "Lifescope autosave, version ";

#[derive(Serialize, Deserialize)]
pub struct ArchivedBoard {
    pub recording: Recording,
    pub view: Option<SavedView>,
    pub file: Option<BackingFile>,
    pub is_unsaved: bool,
}

impl ArchivedBoard {
    pub fn name(&self) -> Option<String> {
        SaveStatus { file: self.file.clone(), saved_version: None }
            .display_name(&self.recording.metadata)
    }
}

/// What the list of earlier boards shows. It describes the run's start, if that has any cells,
/// because a start is easier to recognise than its ash.
#[derive(Serialize, Deserialize)]
pub struct ArchiveSummary {
    version: u32,
    pub name: Option<String>,
    pub differs_from_its_file: bool,
    pub population: u128,
    pub size: (u64, u64),
    pub generation: u64,
    /// The cells, shrunk to at most 32 each way, with one bit for each cell and one word for each row.
    thumbnail: [u32; 32],
}

#[derive(Serialize, Deserialize)]
struct StoredTimeline {
    #[serde(rename = "about")]
    metadata: Metadata,
    file: Option<BackingFile>,
    is_unsaved: bool,
    view: Option<SavedView>,
    edits: Vec<StoredEdit>,
    /// The position of the last edit that the present includes.
    position: usize,
    /// The present generation.
    generation: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredEdit {
    /// The rule and edges of an edit that holds the whole board. A patch has none.
    rule: Option<String>,
    made_at: u64,
    generation: u64,
    reached: u64,
    /// Whether the edit is undone together with the one before it.
    continues: bool,
    /// The population graph, as pairs of a generation and its population.
    graph: Vec<(u64, u128)>,
}

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is incomplete or damaged")]
    Damaged,
    #[error("it was saved by a newer Lifescope")]
    Newer,
}

impl ArchiveError {
    /// Whether the file itself is at fault, as opposed to a sound file that cannot be opened now.
    pub fn is_file_unusable(&self) -> bool {
        let Self::Unreadable(ReadError { kind, .. }) = self else { return true };
        !matches!(kind, ReadErrorKind::Io(_) | ReadErrorKind::Limit(LimitError::Memory { .. }))
    }
}

impl ArchiveSummary {
    fn of(archived: &ArchivedBoard) -> Self {
        let ArchivedBoard { recording, file, is_unsaved, .. } = archived;
        let start = Some(recording.start().cells).filter(|cells| cells.tile_count() > 0);
        let cells = start.unwrap_or_else(|| recording.present.pattern().cells);
        let size = cells.bounds().map(Area::size).unwrap_or_default();
        Self {
            version: VERSION,
            name: archived.name(),
            differs_from_its_file: file.is_some() && *is_unsaved,
            population: cells.population(),
            size: (size.width, size.height),
            generation: recording.present.generation(),
            thumbnail: shrink_to_thumbnail(&cells),
        }
    }

    pub fn thumbnail(&self) -> impl Iterator<Item = Pos> {
        let is_set = |cell: &Pos| self.thumbnail[cell.y as usize] >> cell.x & 1 == 1;
        (0..32 * 32).map(|index| Pos::new(index % 32, index / 32)).filter(is_set)
    }
}

fn shrink_to_thumbnail(cells: &CellStore) -> [u32; 32] {
    let mut rows = [0; 32];
    let Some(bounds) = cells.bounds() else { return rows };
    let scale = bounds.size().width.max(bounds.size().height).div_ceil(32);
    let mut plot = |cell: Pos| {
        let (x, y) = (cell.x.abs_diff(bounds.min.x) / scale, cell.y.abs_diff(bounds.min.y) / scale);
        rows[y as usize] |= 1 << x;
    };
    // On a large board, one cell stands for each square or tile, so that not all are visited.
    match cells {
        CellStore::Tree(tree) if scale >= 64 => {
            let squares = tree.squares_in(Area::WORLD, scale.ilog2() as u8);
            let middles = squares
                .filter_map(|(at, square)| Some(at + (square.bounds()?.centre() - Pos::ORIGIN)));
            middles.for_each(plot);
        }
        CellStore::Planes(planes) if scale >= 64 => {
            planes.live.tiles().filter_map(|(at, tile)| tile.cells(at).next()).for_each(plot);
        }
        small => small.live_within(Area::WORLD).iter().for_each(&mut plot),
    }
    rows
}

pub fn write(out: &mut impl Write, archived: &ArchivedBoard) -> io::Result<()> {
    let ArchivedBoard { recording, view, file, is_unsaved } = archived;
    let to_stored = |edit: &Edit| StoredEdit {
        rule: edit.change.whole().map(|pattern| pattern.ruleset().to_string()),
        made_at: edit.made_at,
        generation: edit.generation,
        reached: edit.reached,
        continues: edit.undo_step == UndoStep::Continued,
        graph: edit.graph.samples().map(|sample| (sample.generation, sample.population)).collect(),
    };
    // JSON cannot hold a path that is not Unicode.
    let file = file.clone().filter(|file| file.path.to_str().is_some());
    let run = StoredTimeline {
        metadata: (*recording.metadata).clone(),
        file,
        is_unsaved: *is_unsaved,
        view: *view,
        edits: recording.edits().iter().map(to_stored).collect(),
        position: recording.position(),
        generation: recording.present.generation(),
    };
    let summary = serde_json::to_string(&ArchiveSummary::of(archived))?;
    writeln!(out, "{summary}\n{}", serde_json::to_string(&run)?)?;
    for edit in recording.edits() {
        match &*edit.change {
            Change::Whole(pattern) => formats::write_cell_store(out, &pattern.cells)?,
            Change::Patch { erase, draw } => {
                formats::write_cells(out, &erase.clone().into())?;
                formats::write_cells(out, draw)?;
            }
        }
    }
    formats::write_cell_store(out, &recording.present.pattern().cells)
}

pub fn read_summary(
    store: &FileStore,
    name: &str,
    limit: MemoryLimit,
) -> Result<ArchiveSummary, ArchiveError> {
    if name.ends_with(".rle") {
        return Ok(ArchiveSummary::of(&read(store, name, limit)?));
    }
    parse_json(&read_through(b'\n', &mut store.read(name).map_err(ReadError::from)?)?)
}

pub fn read(
    store: &FileStore,
    name: &str,
    limit: MemoryLimit,
) -> Result<ArchivedBoard, ArchiveError> {
    #[derive(Deserialize)]
    struct VersionLine {
        version: u32,
    }
    let mut file = store.read(name).map_err(ReadError::from)?;
    if name.ends_with(".rle") {
        return read_version_1(file, limit);
    }
    let VersionLine { version } = parse_json(&read_through(b'\n', &mut file)?)?;
    if version > VERSION {
        return Err(ArchiveError::Newer);
    }
    let run: StoredTimeline = parse_json(&read_through(b'\n', &mut file)?)?;
    let mut edits = Vec::new();
    for stored in run.edits {
        edits.push(read_edit(stored, &mut file, version, limit)?);
    }
    let in_force = edits
        .iter()
        .take(run.position.saturating_add(1))
        .rev()
        .find_map(|edit| edit.change.whole());
    let ruleset = in_force.ok_or(ArchiveError::Damaged)?.ruleset();
    let present = read_pattern(&mut file, ruleset, run.generation, limit)?;
    let recording =
        Recording::from_parts(run.metadata, edits, run.position, Snapshot::of(&present, limit));
    let recording = recording.ok_or(ArchiveError::Damaged)?;
    Ok(ArchivedBoard { recording, view: run.view, file: run.file, is_unsaved: run.is_unsaved })
}

/// Reads the cells that belong to `stored`, which come next in the file.
fn read_edit(
    stored: StoredEdit,
    file: &mut impl BufRead,
    version: u32,
    limit: MemoryLimit,
) -> Result<Edit, ArchiveError> {
    let change = if let Some(rule) = stored.rule {
        let ruleset = parse_ruleset(&rule, version).map_err(ReadError::from)?;
        Change::Whole(read_pattern(file, ruleset, stored.generation, limit)?)
    } else {
        match (read_cells(file, limit)?, read_cells(file, limit)?) {
            (CellStore::Planes(erase), CellStore::Planes(draw)) => {
                Change::Patch { erase: erase.live, draw }
            }
            _ => return Err(ArchiveError::Damaged),
        }
    };
    let mut edit = Edit::new(stored.generation, stored.made_at, change);
    edit.reached = stored.reached;
    edit.undo_step = if stored.continues { UndoStep::Continued } else { UndoStep::New };
    for (generation, population) in stored.graph {
        edit.graph.record(PopulationSample { generation, population });
    }
    Ok(edit)
}

fn read_pattern(
    file: &mut impl BufRead,
    ruleset: Ruleset,
    generation: u64,
    limit: MemoryLimit,
) -> Result<Pattern, ArchiveError> {
    let cells = read_cells(file, limit)?.restricted_to(ruleset.rule.family);
    Ok(Pattern::new(cells, ruleset, generation))
}

/// Reads the next set of cells.
fn read_cells(file: &mut impl BufRead, limit: MemoryLimit) -> Result<CellStore, ArchiveError> {
    let mut text = read_through(b'!', file)?;
    // The `!` ends RLE, but is no part of macrocell.
    if text.trim_ascii_start().starts_with(b"[M2]") {
        text.pop();
    }
    Ok(parse_document(text, limit)?.pattern.cells)
}

fn parse_ruleset(text: &str, version: u32) -> Result<Ruleset, RuleError> {
    let ruleset: Ruleset = text.parse()?;
    if version > 4 || !text.starts_with("MAP") || ruleset.rule.family != RuleFamily::TwoState {
        return Ok(ruleset);
    }
    // A table is in reading order whenever its number of states follows it.
    let table = text.split_once(':').map_or(text, |(table, _)| table);
    Ok(Ruleset { rule: format!("{table}/2").parse()?, ..ruleset })
}

fn read_version_1(mut file: impl Read, limit: MemoryLimit) -> Result<ArchivedBoard, ArchiveError> {
    let mut text = Vec::new();
    file.read_to_end(&mut text).map_err(ReadError::from)?;
    let is_complete = text.trim_ascii_end().ends_with(b"!");
    let Document { pattern, mut metadata } = parse_document(text, limit)?;
    let mark = metadata.comments.iter().position(|line| line.starts_with(MARK_OF_VERSION_1));
    let mark = mark.filter(|_| is_complete).ok_or(ArchiveError::Damaged)?;
    if metadata.comments.remove(mark) != format!("{MARK_OF_VERSION_1}1") {
        return Err(ArchiveError::Newer);
    }
    let recording = Recording::new(pattern, metadata, limit);
    Ok(ArchivedBoard { recording, view: None, file: None, is_unsaved: false })
}

fn parse_document(text: Vec<u8>, limit: MemoryLimit) -> Result<Document, ArchiveError> {
    let text = String::from_utf8(text).map_err(|_| ArchiveError::Damaged)?;
    // Whatever was allowed to run must come back, even if it is over a board's share of the limit now.
    let options = ReadOptions { memory_limit: limit.undivided(), rule: None };
    Ok(formats::read_text(text, options)?.document)
}

fn read_through(end: u8, file: &mut impl BufRead) -> Result<Vec<u8>, ArchiveError> {
    let mut bytes = Vec::new();
    file.read_until(end, &mut bytes).map_err(ReadError::from)?;
    if bytes.last() == Some(&end) { Ok(bytes) } else { Err(ArchiveError::Damaged) }
}

fn parse_json<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, ArchiveError> {
    serde_json::from_slice(line).map_err(|_| ArchiveError::Damaged)
}
