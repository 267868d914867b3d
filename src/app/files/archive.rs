//! The file that a board is saved in automatically.
//!
//! Version 5, `*.board`: a line of JSON with a [`ArchiveSummary`], a line of JSON with the run, then each
//! edit's cells in turn, and last the present's. Cells are RLE, or macrocell followed by `!`.
//! Version 4 has every MAP rule in reading order, and does not say what was left unread in the
//! board's file. Version 3 also has only two states, and version 2 no macrocell.
//! Version 1, `*.rle`: plain RLE of the present, with its version as the first comment.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};

use super::document::{BackingFile, SaveStatus};
use crate::{
    app::{platform::FileStore, view::camera::SavedView},
    formats::{self, Document, ReadError, ReadErrorKind, ReadOptions},
    life::{
        Area, CellStore, LimitError, MemoryLimit, Metadata, Pos, RuleError, RuleFamily, Ruleset,
        engine::State,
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

/// What the list of earlier boards shows: mostly the start, which is easier to know than its ash.
#[derive(Serialize, Deserialize)]
pub struct ArchiveSummary {
    version: u32,
    pub name: Option<String>,
    pub differs_from_its_file: bool,
    pub population: u128,
    pub size: (u64, u64),
    pub generation: u64,
    /// A word for each row, shrunk to at most 32 cells each way.
    thumbnail: [u32; 32],
}

#[derive(Serialize, Deserialize)]
struct StoredTimeline {
    about: Metadata,
    file: Option<BackingFile>,
    is_unsaved: bool,
    view: Option<SavedView>,
    edits: Vec<StoredEdit>,
    /// The present: the last edit that it includes, and its generation.
    position: usize,
    generation: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredEdit {
    /// With this, its cells are the whole board. Without, they are those erased and those drawn.
    rule: Option<String>,
    made_at: u64,
    generation: u64,
    reached: u64,
    continues: bool,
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
    /// As opposed to a sound file that cannot be opened just now.
    pub fn is_file_unusable(&self) -> bool {
        let Self::Unreadable(ReadError { kind: fault, .. }) = self else { return true };
        !matches!(fault, ReadErrorKind::Io(_) | ReadErrorKind::Limit(LimitError::Memory { .. }))
    }
}

impl ArchiveSummary {
    fn of(archived: &ArchivedBoard) -> Self {
        let ArchivedBoard { recording, file, is_unsaved, .. } = archived;
        let start = Some(recording.start().cells).filter(|body| body.tile_count() > 0);
        let cells = start.unwrap_or_else(|| recording.present.state().cells);
        let (mut thumbnail, bounds) = ([0; 32], cells.bounds());
        let size = bounds.map(|bounds| bounds.size()).unwrap_or_default();
        let (corner, scale) =
            (bounds.map_or(Pos::ORIGIN, |b| b.min), size.width.max(size.height).div_ceil(32));
        let mut mark = |cell: Pos| {
            let (x, y) = (cell.x.abs_diff(corner.x) / scale, cell.y.abs_diff(corner.y) / scale);
            thumbnail[y as usize] |= 1 << x;
        };
        match &cells {
            CellStore::Tree(tree) if scale >= 64 => {
                let squares = tree.squares_in(Area::WORLD, scale.ilog2() as u8);
                let middles = squares.filter_map(|(at, square)| {
                    Some(at + (square.bounds()?.centre() - Pos::ORIGIN))
                });
                middles.for_each(mark);
            }
            CellStore::Planes(cells) if scale >= 64 => {
                cells.live.tiles().filter_map(|(at, rows)| rows.cells(at).next()).for_each(mark);
            }
            small => small.live_within(Area::WORLD).iter().for_each(&mut mark),
        }
        Self {
            version: VERSION,
            name: archived.name(),
            differs_from_its_file: file.is_some() && *is_unsaved,
            population: cells.population(),
            size: (size.width, size.height),
            generation: recording.present.generation(),
            thumbnail,
        }
    }

    pub fn thumbnail(&self) -> impl Iterator<Item = Pos> {
        let is_set = |cell: &Pos| self.thumbnail[cell.y as usize] >> cell.x & 1 == 1;
        (0..32 * 32).map(|index| Pos::new(index % 32, index / 32)).filter(is_set)
    }
}

pub fn write(out: &mut impl Write, archived: &ArchivedBoard) -> io::Result<()> {
    let ArchivedBoard { recording, view, file, is_unsaved } = archived;
    let step = |edit: &Edit| StoredEdit {
        rule: edit.change.whole().map(|state| state.ruleset.to_string()),
        made_at: edit.made_at,
        generation: edit.generation,
        reached: edit.reached,
        continues: edit.undo_step == UndoStep::Continued,
        graph: edit.graph.samples().map(|sample| (sample.generation, sample.population)).collect(),
    };
    // JSON cannot hold a path that is not Unicode.
    let file = file.clone().filter(|file| file.path.to_str().is_some());
    let run = StoredTimeline {
        about: (*recording.metadata).clone(),
        file,
        is_unsaved: *is_unsaved,
        view: *view,
        edits: recording.edits().iter().map(step).collect(),
        position: recording.position(),
        generation: recording.present.generation(),
    };
    let summary = serde_json::to_string(&ArchiveSummary::of(archived))?;
    writeln!(out, "{summary}\n{}", serde_json::to_string(&run)?)?;
    for edit in recording.edits() {
        match &*edit.change {
            Change::Whole(state) => formats::write_cell_store(out, &state.cells)?,
            Change::Patch { erase, draw } => {
                formats::write_cells(out, &erase.clone().into())?;
                formats::write_cells(out, draw)?;
            }
        }
    }
    formats::write_cell_store(out, &recording.present.state().cells)
}

pub fn read_summary(
    store: &FileStore,
    name: &str,
    limit: MemoryLimit,
) -> Result<ArchiveSummary, ArchiveError> {
    if name.ends_with(".rle") {
        return Ok(ArchiveSummary::of(&read(store, name, limit)?));
    }
    parse(&until(b'\n', &mut store.read(name).map_err(ReadError::from)?)?)
}

pub fn read(
    store: &FileStore,
    name: &str,
    limit: MemoryLimit,
) -> Result<ArchivedBoard, ArchiveError> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let mut file = store.read(name).map_err(ReadError::from)?;
    if name.ends_with(".rle") {
        return read_version_1(file, limit);
    }
    let Header { version } = parse(&until(b'\n', &mut file)?)?;
    if version > VERSION {
        return Err(ArchiveError::Newer);
    }
    let run: StoredTimeline = parse(&until(b'\n', &mut file)?)?;
    let mut body = || {
        let mut text = until(b'!', &mut file)?;
        if text.trim_ascii_start().starts_with(b"[M2]") {
            text.pop();
        }
        Ok::<_, ArchiveError>(read_cells(text, limit)?.pattern.cells)
    };
    let mut edits = Vec::new();
    for StoredEdit { rule, made_at, generation, reached, continues, graph } in run.edits {
        let change = match rule
            .map(|rule| parse_ruleset(&rule, version))
            .transpose()
            .map_err(ReadError::from)?
        {
            Some(ruleset) => Change::Whole(State {
                cells: body()?.restricted_to(ruleset.rule.family),
                ruleset,
                generation,
            }),
            None => match (body()?, body()?) {
                (CellStore::Planes(erase), CellStore::Planes(draw)) => {
                    Change::Patch { erase: erase.live, draw }
                }
                _ => return Err(ArchiveError::Damaged),
            },
        };
        let mut edit = Edit::new(generation, made_at, change);
        (edit.reached, edit.undo_step) =
            (reached, if continues { UndoStep::Continued } else { UndoStep::New });
        for (generation, population) in graph {
            edit.graph.record(PopulationSample { generation, population });
        }
        edits.push(edit);
    }
    let in_force = edits
        .iter()
        .take(run.position.saturating_add(1))
        .rev()
        .find_map(|edit| edit.change.whole());
    let ruleset = in_force.ok_or(ArchiveError::Damaged)?.ruleset;
    let present = State {
        cells: body()?.restricted_to(ruleset.rule.family),
        ruleset,
        generation: run.generation,
    };
    let recording =
        Recording::from_parts(run.about, edits, run.position, Snapshot::of(&present, limit));
    let recording = recording.ok_or(ArchiveError::Damaged)?;
    Ok(ArchivedBoard { recording, view: run.view, file: run.file, is_unsaved: run.is_unsaved })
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
    let is_whole = text.trim_ascii_end().ends_with(b"!");
    let Document { pattern: state, metadata: mut about } = read_cells(text, limit)?;
    let mark = about.comments.iter().position(|line| line.starts_with(MARK_OF_VERSION_1));
    let mark = mark.filter(|_| is_whole).ok_or(ArchiveError::Damaged)?;
    if about.comments.remove(mark) != format!("{MARK_OF_VERSION_1}1") {
        return Err(ArchiveError::Newer);
    }
    let recording = Recording::new(state, about, limit);
    Ok(ArchivedBoard { recording, view: None, file: None, is_unsaved: false })
}

fn read_cells(text: Vec<u8>, limit: MemoryLimit) -> Result<Document, ArchiveError> {
    let text = String::from_utf8(text).map_err(|_| ArchiveError::Damaged)?;
    // Whatever was allowed to run must come back, even if it is over a board's share now.
    let options = ReadOptions { memory_limit: limit.undivided(), rule: None };
    Ok(formats::read_text(text, options)?.document)
}

fn until(end: u8, file: &mut impl BufRead) -> Result<Vec<u8>, ArchiveError> {
    let mut bytes = Vec::new();
    file.read_until(end, &mut bytes).map_err(ReadError::from)?;
    if bytes.last() == Some(&end) { Ok(bytes) } else { Err(ArchiveError::Damaged) }
}

fn parse<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, ArchiveError> {
    serde_json::from_slice(line).map_err(|_| ArchiveError::Damaged)
}
