//! Reads pattern files in every common format, and writes files that Golly can read.
//!
//! Input is often pasted from a forum or from source code, so a pattern may have prose and markup
//! around it. Reading has five stages. [`decode`] turns bytes into text. [`lines`] splits the text
//! into lines and strips their markup. [`detect`] finds the first pattern and its format. That
//! format's module then parses the lines that [`body`] assigns to the pattern, and puts the cells
//! in a [`builder::DocumentBuilder`]. Last, [`read`](mod@read) keeps or reports the text that is
//! left over.
//!
//! Writing starts at [`Format::write`], and [`Format::loss`] says what a format would leave out.

mod annotations;
mod apgcode;
mod body;
mod brackets;
mod builder;
mod characters;
mod comments;
mod decode;
mod detect;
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
#[cfg(test)]
mod tests;
mod unsupported;
mod write;

use std::{io::Read, str::FromStr};

pub use decode::decode_text;
pub use error::{ReadError, ReadErrorKind};
pub use format::Format;
pub use loss::{DocumentPart, OriginalFile, WriteLoss};
pub use write::{WriteError, matrix_area, write_cell_store};

use serde::{Deserialize, Serialize};

use crate::life::{Bytes, Edges, MemoryLimit, Metadata, Pattern, Rule, RuleError, Ruleset};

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
}

impl FromStr for RuleOverride {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let Ruleset { rule, edges } = text.parse()?;
        Ok(Self { rule, edges: text.contains(':').then_some(edges) })
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReadOptions {
    pub rule: Option<RuleOverride>,
    pub memory_limit: MemoryLimit,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { rule: None, memory_limit: MemoryLimit::DEFAULT }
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
    read_text(text_of(source, options)?, options)
}

/// Reads all of `source` as text, within the limits for a pattern.
pub fn text_of(source: impl Read, options: ReadOptions) -> Result<String, ReadError> {
    let max_size = max_text_size(options.memory_limit);
    decode::decode_text(source, max_size).map_err(|kind| match kind {
        ReadErrorKind::TooLarge(_) if max_size < INPUT_LIMIT => {
            ReadErrorKind::from(options.memory_limit.exceeded_error()).into()
        }
        other => other.into(),
    })
}

/// Reads a pattern like [`read()`], from a text of any length that is already in memory.
pub fn read_text(text: String, options: ReadOptions) -> Result<LoadedDocument, ReadError> {
    let text = characters::normalise_lines(text);
    let mut builder = builder::DocumentBuilder::new(options);
    let format = read::read_into(&mut builder, &lines::Lines::new(&text));
    builder.check_rule()?;
    builder.finish(format?)
}
