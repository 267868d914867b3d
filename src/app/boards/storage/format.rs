//! The format of a board file. Version 11 has these parts in order:
//!
//! 1. a line of JSON with a [`Header`];
//! 2. a line of JSON with a [`StoredRun`];
//! 3. each set of cells that is [`CellSource::Inline`], first the edits' and then the keyframe's. An
//!    edit has the whole board, or a patch's erased cells and then its drawn cells.
//!
//! Inline cells are RLE, or macrocell followed by `!`. Version 10 lacks rule tables and
//! Larger than Life, version 9 also searches, version 8 also what a
//! message or a past turns into, version 7 also annotations and puzzle drafts, and version 6 also the
//! step size.

use std::{io::BufRead, ops::RangeInclusive};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use web_time::SystemTime;

use crate::{
    app::{
        boards::{details::Details, summary::Summary},
        platform::FileStore,
    },
    formats::{Document, ReadError, ReadErrorKind, ReadOptions, SourceText, open_on_disk},
    life::{CellStore, LimitError, MemoryLimit, Metadata, timeline::AnnotationLog},
};

pub const VERSION: u32 = 11;
/// The versions that begin with a [`Header`].
pub const VERSIONS_WITH_HEADER: RangeInclusive<u32> = 6..=VERSION;
pub const BOARDS_FOLDER: &str = "boards";
pub const CELLS_FOLDER: &str = "cells";

/// All that is needed of a board until it is shown.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub summary: Summary,
    pub details: Details,
    /// The cell files that the run refers to.
    pub cell_files: Vec<String>,
    /// Whether the run's start is [`CellSource::Origin`].
    pub needs_origin: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    #[serde(rename = "about")]
    pub metadata: Metadata,
    #[serde(default)]
    pub annotation_log: AnnotationLog,
    /// Every edit in the order made, even those that are undone.
    pub edits: Vec<StoredEdit>,
    /// How many of the edits are not undone, if some are.
    pub applied: Option<usize>,
    /// The keyframe is the board that the run resumes from. This is the position of the last edit
    /// that it includes.
    pub position: usize,
    /// The keyframe's generation.
    pub generation: u64,
    #[serde(default)]
    pub keyframe: CellSource,
    /// The present generation, if it has to be replayed from the keyframe.
    pub replay_to: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredEdit {
    /// The index of the edit that was in force when this one was made, unless that is the previous.
    pub parent: Option<usize>,
    /// The rule and edges of an edit that holds the whole board, and the text of any table that is
    /// not built in. A patch has none.
    pub rule: Option<String>,
    #[serde(default)]
    pub cells: CellSource,
    pub made_at: u64,
    pub generation: u64,
    pub reached: u64,
    /// Whether the edit is undone together with the one before it.
    pub continues: bool,
    /// The population graph, as pairs of a generation and its population.
    pub graph: Vec<(u64, u128)>,
}

/// Where the cells of an edit or of the keyframe are.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum CellSource {
    #[default]
    Inline,
    /// In the cell file of this name.
    File(String),
    /// The run's start is made again from the board's origin.
    Origin,
    /// The keyframe is the whole board that its last edit holds.
    Edit,
}

impl CellSource {
    pub fn into_file(self) -> Option<String> {
        if let Self::File(name) = self { Some(name) } else { None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is incomplete or damaged")]
    Damaged,
    #[error("it was saved by a newer Lifescope")]
    Newer,
    /// The board file is sound, but a cell file or the origin cannot be read.
    #[error("{0}")]
    MissingCells(String),
}

impl From<std::io::Error> for StorageError {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.into())
    }
}

impl StorageError {
    /// Whether the file itself is at fault, as opposed to a sound file that cannot be opened now.
    pub fn is_file_unusable(&self) -> bool {
        match self {
            Self::Unreadable(ReadError { kind, .. }) => !matches!(
                kind,
                ReadErrorKind::Io(_) | ReadErrorKind::Limit(LimitError::Memory { .. })
            ),
            Self::Damaged | Self::Newer => true,
            Self::MissingCells(_) => false,
        }
    }
}

/// Returns the part of a stored file's name that says which board it belongs to.
pub fn key_of(name: &str) -> &str {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    file_name.split('.').next().unwrap_or(file_name)
}

/// Returns the modification time and name of each board file, newest first.
pub fn board_files(store: &FileStore) -> impl Iterator<Item = (SystemTime, String)> + use<> {
    let files = store.list(BOARDS_FOLDER).into_iter();
    files.filter(|(_, name)| name.ends_with(".board") || name.ends_with(".rle"))
}

/// Returns `name` if that file exists, and otherwise the file that another window has replaced it
/// with.
pub fn current_name(store: &FileStore, name: &str) -> Option<String> {
    let replacement =
        || board_files(store).map(|(_, other)| other).find(|other| key_of(other) == key_of(name));
    store.exists(name).then(|| name.to_owned()).or_else(replacement)
}

/// Returns the header of a sound board file, if its version has one.
pub fn current_header(store: &FileStore, name: &str) -> Option<Header> {
    let header: Header =
        parse_json(&read_through(b'\n', &mut store.read(name).ok()?).ok()?).ok()?;
    Some(header).filter(|header| VERSIONS_WITH_HEADER.contains(&header.version))
}

pub fn read_through(end: u8, file: &mut impl BufRead) -> Result<Vec<u8>, StorageError> {
    let mut bytes = Vec::new();
    file.read_until(end, &mut bytes)?;
    if bytes.last() == Some(&end) { Ok(bytes) } else { Err(StorageError::Damaged) }
}

pub fn parse_json<T: DeserializeOwned>(line: &[u8]) -> Result<T, StorageError> {
    serde_json::from_slice(line).map_err(|_| StorageError::Damaged)
}

pub fn parse_document(text: Vec<u8>, limit: MemoryLimit) -> Result<Document, StorageError> {
    let text = String::from_utf8(text).map_err(|_| StorageError::Damaged)?;
    // Whatever was allowed to run must come back, even if it is over a board's share of the limit now.
    let options = ReadOptions::within(limit.undivided());
    Ok(SourceText::from(text).parse(&options, open_on_disk)?.document)
}

/// Reads the next set of inline cells.
pub fn read_inline_cells(
    file: &mut impl BufRead,
    limit: MemoryLimit,
) -> Result<CellStore, StorageError> {
    let mut text = read_through(b'!', file)?;
    // The `!` ends RLE, but is no part of macrocell.
    if text.trim_ascii_start().starts_with(b"[M2]") {
        text.pop();
    }
    Ok(parse_document(text, limit)?.pattern.cells)
}
