//! Reads pattern files in every common format, and writes files that Golly can read.
//!
//! Input is often pasted from a forum or from source code, so a pattern may have prose and markup
//! around it. Reading has five stages. [`decode`] turns bytes into text, from which [`embedded_table`] takes
//! any rule table. [`lines`] splits the text into lines and strips their markup. [`detect`] finds the first pattern and its format. That
//! format's module then parses the lines that [`body`] assigns to the pattern, and puts the cells
//! in a [`builder::DocumentBuilder`]. Last, [`read`](mod@read) keeps or reports the text that is
//! left over.
//!
//! Writing starts at [`Format::write`], and [`Format::loss`] says what a format would leave out.

mod annotations;
mod apgcode;
mod archive;
mod body;
mod brackets;
mod builder;
mod characters;
mod comments;
mod decode;
mod detect;
mod embedded_table;
mod error;
mod format;
mod life105;
mod life106;
mod lines;
mod loss;
mod macrocell;
mod matrix;
mod matrix_builder;
mod mcell;
mod pattern_text;
mod plaintext;
mod read;
mod rle;
mod tables;
#[cfg(test)]
mod tests;
mod unsupported;
mod write;

use std::{io::Read, path::PathBuf};

pub use decode::decode_text;
pub use error::{ReadError, ReadErrorKind};
#[cfg(target_family = "wasm")]
pub use format::PATTERN_EXTENSIONS;
pub use format::{Format, TABLE_ENDING, split_pattern_name};
pub use loss::{DocumentPart, OriginalFile, WriteLoss};
pub use tables::{FileOpener, TableSearch, open_on_disk};
pub use write::{WriteError, matrix_area, write_cell_store};

use archive::Archive;
use serde::{Deserialize, Serialize};

use crate::life::{Bytes, Edges, MemoryLimit, Metadata, Pattern, Rule, Ruleset};

/// The size of the largest input that is read, after decompression.
pub const INPUT_LIMIT: Bytes = Bytes::mebibytes(256);

/// The most bytes of text that are written on one comment line. Golly mistakes the end of a much
/// longer line for cells.
const MAX_COMMENT_BYTES: usize = 1000;

/// The contents of a pattern file: the pattern, and its name, author and comments.
#[derive(Clone, Serialize, Deserialize)]
pub struct Document {
    pub pattern: Pattern,
    pub metadata: Metadata,
}

#[cfg(test)]
impl Document {
    pub fn new(pattern: Pattern, metadata: Metadata) -> Self {
        Self { pattern, metadata }
    }
}

/// A document that has just been read, with what was learnt about its file.
pub struct LoadedDocument {
    pub document: Document,
    pub original: OriginalFile,
    /// Messages about anything that may have been read differently from how its author meant it.
    pub warnings: Vec<String>,
    /// Whether the text was an m x n matrix of 0s and 1s.
    pub is_matrix: bool,
    /// Whether the text says which rule it is for.
    pub names_rule: bool,
}

/// A rule to use instead of a file's own. The file's edges are kept unless the override has edges.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RuleOverride {
    rule: Rule,
    edges: Option<Edges>,
}

impl RuleOverride {
    /// Returns the ruleset to use for a file that has `file_edges`.
    pub fn to_ruleset(self, file_edges: Edges) -> Ruleset {
        Ruleset { rule: self.rule, edges: self.edges.unwrap_or(file_edges) }
    }

    /// Parses a rule that the user has typed, which may be the name of a table in `tables`.
    pub fn parse(text: &str, tables: TableSearch) -> Result<Self, ReadError> {
        let Ruleset { rule, edges } = tables.ruleset(text)?;
        Ok(Self { rule, edges: text.contains(':').then_some(edges) })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadOptions {
    pub rule: Option<RuleOverride>,
    pub memory_limit: MemoryLimit,
    /// The folders in which a rule table is looked for, in order.
    pub table_folders: Vec<PathBuf>,
}

impl ReadOptions {
    pub fn within(memory_limit: MemoryLimit) -> Self {
        Self { rule: None, memory_limit, table_folders: Vec::new() }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::within(MemoryLimit::DEFAULT)
    }
}

/// Returns the size of the longest text that may be held in memory, to be read or copied.
fn max_text_size(limit: MemoryLimit) -> Bytes {
    /// A text of this size is allowed whatever the memory limit.
    const ALWAYS_ALLOWED: Bytes = Bytes::mebibytes(16);
    Bytes(limit.working_bytes()).clamp(ALWAYS_ALLOWED, INPUT_LIMIT)
}

/// Reads a pattern in any format, which is recognised by its content.
pub fn read(source: impl Read, options: ReadOptions) -> Result<LoadedDocument, ReadError> {
    SourceText::read(source, options.memory_limit)?.parse(&options, open_on_disk)
}

/// A text that is yet to be parsed.
pub struct SourceText {
    pub text: String,
    /// The zip archive that held the text.
    archive: Option<Vec<u8>>,
}

/// A text that is already in memory may have any length.
impl From<String> for SourceText {
    fn from(text: String) -> Self {
        Self { text, archive: None }
    }
}

impl SourceText {
    /// Reads all of `source`, within the limits for a pattern.
    pub fn read(source: impl Read, limit: MemoryLimit) -> Result<Self, ReadError> {
        let max_size = max_text_size(limit);
        let read = decode::read_bytes(source, max_size).and_then(|bytes| {
            if !bytes.starts_with(archive::SIGNATURE) {
                return decode::decode(bytes).map(Self::from);
            }
            Ok(Self { text: Archive::new(&bytes)?.main_text(max_size)?, archive: Some(bytes) })
        });
        read.map_err(|kind| match kind {
            ReadErrorKind::TooLarge(_) if max_size < INPUT_LIMIT => limit.exceeded_error().into(),
            other => other.into(),
        })
    }

    /// Parses the pattern. `open` is for the files of rule tables.
    pub fn parse(
        self,
        options: &ReadOptions,
        open: FileOpener,
    ) -> Result<LoadedDocument, ReadError> {
        let mut text = characters::normalise_lines(self.text);
        let embedded =
            embedded_table::take(&mut text, |line| rle::RleHeader::detect(line).is_some());
        let archive = self.archive.as_deref().map(Archive::new).transpose()?;
        let tables = TableSearch {
            embedded: embedded.as_ref(),
            archive: archive.as_ref(),
            folders: &options.table_folders,
            open,
        };
        let mut builder = builder::DocumentBuilder::new(options, tables);
        let format = read::read_into(&mut builder, &lines::Lines::new(&text));
        builder.check_rule()?;
        builder.finish(format?)
    }
}
