//! Reads a board file: its header for a tab or a list, and its run once the board is shown.

use std::{io::BufRead, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{
    cell_file,
    format::{
        CellSource, Header, StorageError, StoredEdit, StoredRun, VERSION, VERSIONS_WITH_HEADER,
        current_name, key_of, parse_json, read_inline_cells, read_through,
    },
    old_versions,
};
use crate::{
    app::{
        boards::{
            backing_file::BackingFile,
            board::{Board, HiddenRun, Run, StoredKeyframe},
            details::Details,
            origin::{Origin, read_pattern_file},
        },
        jobs::{Job, JobError},
        notices::Notice,
        platform::FileStore,
        simulation::Grid,
    },
    formats::{Document, ReadOptions},
    library,
    life::{
        CellStore, MemoryLimit, Pattern,
        timeline::{Change, Edit, EditLog, PopulationSample, Recording, Snapshot, UndoStep},
    },
    progress::Progress,
    source::display_name,
};

/// A board file of up to this many bytes is read within a frame.
const QUICK_READ_BYTES: u64 = 1 << 20;

pub fn read_header(
    store: &FileStore,
    name: &str,
    limit: MemoryLimit,
) -> Result<Header, StorageError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let file = &mut store.read(name)?;
    if name.ends_with(".rle") {
        return Ok(old_versions::header_of_version_1(&old_versions::read_version_1(file, limit)?));
    }
    let line = read_through(b'\n', file)?;
    match parse_json::<Versioned>(&line)?.version {
        version if VERSIONS_WITH_HEADER.contains(&version) => parse_json(&line),
        version if version > VERSION => Err(StorageError::Newer),
        version => old_versions::header(version, &line, &read_through(b'\n', file)?),
    }
}

impl Board {
    /// Makes this the board in the file `name`, whose run is read when the board is shown.
    pub(super) fn take_header(&mut self, name: String, header: Header) {
        self.details = header.details;
        self.summary = header.summary;
        self.stored.key = key_of(&name).into();
        self.stored.name = Some(name);
    }
}

/// Why a stored board could not be read.
#[derive(Serialize, Deserialize)]
pub struct ReadFailure {
    cause: String,
    is_file_unusable: bool,
}

impl From<StorageError> for ReadFailure {
    fn from(error: StorageError) -> Self {
        Self { cause: error.to_string(), is_file_unusable: error.is_file_unusable() }
    }
}

impl ReadFailure {
    /// Sets the board file `name` aside if it is unusable, and returns what to tell the user.
    pub fn report(&self, store: &FileStore, name: &str) -> Notice {
        let set_aside = self.is_file_unusable.then(|| store.set_aside(name, &self.cause).ok());
        let otherwise = || {
            format!("Cannot reopen a saved board, which stays under Earlier boards: {}", self.cause)
        };
        Notice::problem(set_aside.flatten().unwrap_or_else(otherwise))
    }
}

/// The job that reads a stored board's run.
#[derive(Serialize, Deserialize)]
pub struct ReadBoard {
    store: FileStore,
    name: String,
    header: Result<Header, ReadFailure>,
    limit: MemoryLimit,
}

pub type ReadResult = Result<ReadRun, ReadFailure>;

#[derive(Serialize, Deserialize)]
pub struct ReadRun {
    recording: Recording,
    /// The source of each edit's cells, in the order made.
    edit_sources: Vec<CellSource>,
    keyframe_source: CellSource,
    /// The board's own file, if the run had to begin afresh because that file has changed.
    changed_file: Option<BackingFile>,
}

impl ReadBoard {
    pub fn new(store: &FileStore, board: &mut Board, limit: MemoryLimit) -> Self {
        let known_name = board.stored.name.clone().unwrap_or_default();
        let name = current_name(store, &known_name).unwrap_or(known_name.clone());
        let header = read_header(store, &name, limit).map_err(ReadFailure::from);
        if let Ok(header) = &header {
            if name != known_name {
                board.take_header(name.clone(), header.clone());
            }
            board.stored.holds = Some((board.version.clone(), header.details.clone()));
        }
        Self { store: store.clone(), name, header, limit }
    }

    pub fn is_quick(&self) -> bool {
        let is_whole = |header: &Header| header.cell_files.is_empty() && !header.needs_origin;
        self.header.as_ref().ok().is_none_or(is_whole)
            && self.store.size(&self.name) <= Some(QUICK_READ_BYTES)
    }
}

impl Job for ReadBoard {
    type Output = ReadResult;

    fn files(&self) -> Vec<PathBuf> {
        let cell_files = self.header.iter().flat_map(|header| &header.cell_files);
        cell_files.chain([&self.name]).map(|name| self.store.path(name)).collect()
    }

    fn run(self, _: &Progress) -> Result<ReadResult, JobError> {
        let Self { store, name, header, limit } = self;
        Ok(header.and_then(|header| Ok(read_run(&store, &name, &header, limit)?)))
    }
}

impl ReadRun {
    /// Gives `board` its run. Returns what the user should be told.
    pub fn restore(self, board: &mut Board, limit: MemoryLimit) -> Option<Notice> {
        let position = self.recording.position();
        let generation = self.recording.present.generation();
        let grid = Grid::new(board.id, self.recording, limit);
        let edits = grid.log().in_order_made().zip(self.edit_sources);
        let cell_files =
            edits.filter_map(|((edit, _), source)| Some((edit.latest_id(), source.into_file()?)));
        board.stored.cell_files = cell_files.collect();
        let edit = grid.log()[position].latest_id();
        board.stored.keyframe =
            self.keyframe_source.into_file().map(|name| StoredKeyframe { name, edit, generation });

        board.begin_run(&grid);
        if let Some((version, _)) = &mut board.stored.holds {
            version.clone_from(&board.version);
        }
        let notice = self.changed_file.map(|file| {
            board.details.file = Some(file);
            board.summary.set_cells(grid.present());
            Notice::info(format!(
                "The file of {} has changed, so it starts afresh",
                board.summary.title()
            ))
        });
        let differs_from_file =
            board.details.file.as_ref().is_some_and(BackingFile::has_changed_on_disk);
        board.saved.take_if(|_| board.summary.is_unsaved || differs_from_file);
        board.run = Run::Hidden(HiddenRun::new(grid, &board.details));
        notice
    }
}

fn read_run(
    store: &FileStore,
    name: &str,
    header: &Header,
    limit: MemoryLimit,
) -> Result<ReadRun, StorageError> {
    let afresh = |recording, changed_file| ReadRun {
        recording,
        edit_sources: Vec::new(),
        keyframe_source: CellSource::Edit,
        changed_file,
    };
    let mut file = store.read(name)?;
    if header.version == 1 {
        return Ok(afresh(old_versions::read_version_1(file, limit)?, None));
    }
    read_through(b'\n', &mut file)?;
    let run: StoredRun = parse_json(&read_through(b'\n', &mut file)?)?;
    let mut reader = CellReader { store, file, from_origin: None, version: header.version, limit };
    if header.needs_origin {
        let remade = remake_start(&header.details, limit);
        let (start, own_file) =
            remade.map_err(|error| StorageError::MissingCells(error.to_string()))?;
        if own_file.is_some() && own_file != header.details.file {
            return Ok(afresh(Recording::new(start.pattern, start.metadata, limit), own_file));
        }
        reader.from_origin = Some(start.pattern.cells);
    }

    let mut edits = Vec::new();
    for (index, stored) in run.edits.iter().enumerate() {
        edits.push((reader.read_edit(stored)?, stored.parent.or(index.checked_sub(1))));
    }
    let log = EditLog::from_parts(edits, run.applied.unwrap_or(run.edits.len()))
        .ok_or(StorageError::Damaged)?;
    let wholes = log
        .iter()
        .enumerate()
        .filter_map(|(position, edit)| Some((position, edit.change.whole()?)));
    let (whole_position, whole) = wholes
        .take_while(|(position, _)| *position <= run.position)
        .last()
        .ok_or(StorageError::Damaged)?;
    let (position, keyframe, keyframe_source) =
        match (reader.read_sets(&run.keyframe), run.keyframe) {
            (Ok([cells]), source) => {
                let pattern =
                    Pattern::new(cells.restricted_to(whole.rule), whole.ruleset(), run.generation);
                (run.position, Snapshot::of(&pattern, limit), source)
            }
            (Err(error), CellSource::Inline) => return Err(error),
            // The edit is also the keyframe if a cell file is lost, which only makes the replay longer.
            (Err(_), _) => (whole_position, Snapshot::of(whole, limit), CellSource::Edit),
        };
    let mut recording = Recording::from_parts(run.metadata, log, position, keyframe)
        .ok_or(StorageError::Damaged)?;
    recording.annotation_log = run.annotation_log;
    recording.target_generation = run.replay_to.unwrap_or(run.generation);
    let edit_sources = run.edits.into_iter().map(|edit| edit.cells).collect();
    Ok(ReadRun { recording, edit_sources, keyframe_source, changed_file: None })
}

/// Makes a board's start again from its origin. If that is a file, also returns the file as it is.
fn remake_start(
    details: &Details,
    limit: MemoryLimit,
) -> Result<(Document, Option<BackingFile>), JobError> {
    match (&details.origin, &details.file) {
        (Origin::Soup(soup), _) => Ok((soup.make(limit)?, None)),
        (Origin::Library(name), _) if let Some(entry) = library::find(name) => {
            Ok((entry.document().clone(), None))
        }
        (Origin::File, Some(file)) => {
            if !file.path.exists() {
                return Err(JobError::new(format!("{} is gone", display_name(&file.path))));
            }
            let (loaded, file) = read_pattern_file(&file.path, &ReadOptions::within(limit))?;
            let pattern = loaded.document.pattern.fitted_to(limit).map_err(JobError::new)?;
            Ok((Document { pattern, ..loaded.document }, file))
        }
        _ => Err(JobError::new("what it was opened from is gone")),
    }
}

/// Reads each set of cells of a run from its source, in the order in which they were written.
struct CellReader<'a, R> {
    store: &'a FileStore,
    /// The rest of the board file.
    file: R,
    from_origin: Option<CellStore>,
    version: u32,
    limit: MemoryLimit,
}

impl<R: BufRead> CellReader<'_, R> {
    fn read_sets<const N: usize>(
        &mut self,
        source: &CellSource,
    ) -> Result<[CellStore; N], StorageError> {
        let Self { store, file, limit, .. } = self;
        let sets = match source {
            CellSource::Inline => {
                (0..N).map(|_| read_inline_cells(file, *limit)).collect::<Result<_, _>>()?
            }
            CellSource::File(name) => {
                let sets = store
                    .read(name)
                    .map_err(Into::into)
                    .and_then(|file| cell_file::read(file, N, *limit));
                sets.map_err(|error| {
                    StorageError::MissingCells(format!("{}: {error}", store.display_path(name)))
                })?
            }
            CellSource::Origin => Vec::from_iter(self.from_origin.take()),
            CellSource::Edit => Vec::new(),
        };
        sets.try_into().map_err(|_| StorageError::Damaged)
    }

    fn read_edit(&mut self, stored: &StoredEdit) -> Result<Edit, StorageError> {
        let change = if let Some(rule) = &stored.rule {
            let ruleset = old_versions::parse_ruleset(rule, self.version)?;
            let [cells] = self.read_sets(&stored.cells)?;
            Change::Whole(Pattern::new(
                cells.restricted_to(ruleset.rule),
                ruleset,
                stored.generation,
            ))
        } else if let [CellStore::Planes(erase), CellStore::Planes(draw)] =
            self.read_sets(&stored.cells)?
        {
            Change::Patch { erase: erase.live, draw }
        } else {
            return Err(StorageError::Damaged);
        };
        let mut edit = Edit::new(stored.generation, stored.made_at, change);
        edit.reached = stored.reached;
        edit.undo_step = if stored.continues { UndoStep::Continued } else { UndoStep::New };
        for &(generation, population) in &stored.graph {
            edit.graph.record(PopulationSample { generation, population });
        }
        Ok(edit)
    }
}
