//! Reads what a list shows of a pattern file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{
    app::{
        boards::thumbnail::Thumbnail,
        platform::{listing::ListedFile, rule_tables::open_file},
    },
    formats::{Document, ReadError, ReadErrorKind, ReadOptions, SourceText},
    life::{
        Area, Bytes, Cells, LimitError, MemoryLimit, Metadata, Pos, Rule, Size, timeline::Snapshot,
    },
    source::folder_of,
    text::capitalised,
};

/// A larger file is read only when it is opened, and so is a pattern that needs more memory.
const MAX_FILE_SIZE: Bytes = Bytes::mebibytes(8);
const MAX_MEMORY: Bytes = Bytes::mebibytes(64);
/// A pattern up to this wide and high is pictured cell for cell.
const LONGEST_EXACT_SIDE: u64 = 96;
/// This much of the comments is shown, and this much is searched.
const SHOWN_BYTES: usize = 600;
const SEARCHED_BYTES: usize = 8000;

#[derive(Clone, Serialize, Deserialize)]
pub enum Contents {
    Unread,
    Read(Box<FileSummary>),
    TooLarge,
    /// The file is no pattern, for this reason.
    Bad(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileSummary {
    /// The name and the author in the file, and then the start of its comments.
    pub about: String,
    pub rule: Rule,
    pub population: u128,
    pub size: Size,
    /// The cells, or a thumbnail of them if they are far apart.
    pub picture: Cells,
}

/// Returns the file's contents, and the text by which a search finds it.
pub fn read(file: &ListedFile, table_folders: &[PathBuf]) -> (Contents, String) {
    if file.size > MAX_FILE_SIZE.0 {
        return (Contents::TooLarge, String::new());
    }
    let table_folders = folder_of(&file.path).into_iter().chain(table_folders.to_vec()).collect();
    let options =
        ReadOptions { table_folders, ..ReadOptions::within(MemoryLimit::new(MAX_MEMORY)) };
    let opened = open_file(&file.path).map_err(ReadError::from);
    match opened.and_then(|source| {
        SourceText::read(source, options.memory_limit)?.parse(&options, open_file)
    }) {
        Ok(loaded) => summarise(loaded.document, options.memory_limit),
        Err(ReadError { kind: ReadErrorKind::Limit(LimitError::Memory { .. }), .. }) => {
            (Contents::TooLarge, String::new())
        }
        Err(error) => (Contents::Bad(capitalised(&error.to_string())), String::new()),
    }
}

fn summarise(Document { pattern, metadata }: Document, limit: MemoryLimit) -> (Contents, String) {
    let Metadata { name, author, comments, .. } = metadata;
    let lines = name.into_iter().chain(author).chain([comments.join(" ")]);
    let text = Vec::from_iter(lines.filter(|line| !line.is_empty())).join(" · ");
    let start = |bytes| &text[..text.floor_char_boundary(bytes)];
    let size = pattern.bounds().map(Area::size).unwrap_or_default();
    let picture = match size.width.max(size.height) <= LONGEST_EXACT_SIDE {
        true => {
            pattern.cells.planes_within(Area::WORLD).silhouette(pattern.rule).placed_at(Pos::ORIGIN)
        }
        false => Thumbnail::of(&Snapshot::of(&pattern, limit)).pixels().collect(),
    };
    let rule = pattern.rule;
    let about = start(SHOWN_BYTES).to_owned() + if text.len() > SHOWN_BYTES { "…" } else { "" };
    let summary = FileSummary { about, rule, population: pattern.population(), size, picture };
    let searched = format!("{rule} {} {}", rule.name().unwrap_or_default(), start(SEARCHED_BYTES));
    (Contents::Read(summary.into()), searched)
}
