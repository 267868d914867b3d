//! Pattern files: reading whatever people bring, and writing what Golly reads back.
//!
//! Bytes become text in [`decode`], and text becomes clean lines in [`lines`]. [`detect`] finds
//! the pattern among them, [`body`] decides which lines belong to it, and [`read`](mod@read)
//! accounts for the others. A format's own file only knows its grammar.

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
pub use write::{WriteError, write_cell_store, write_cells};

use serde::{Deserialize, Serialize};

use crate::life::{Bytes, Edges, MemoryLimit, Metadata, Rule, RuleError, Ruleset, engine::State};

/// The most input that is read, after unpacking.
pub const INPUT_LIMIT: Bytes = Bytes::mebibytes(256);

/// The bytes of text on one comment line. Golly takes the tail of a much longer line for cells.
const MAX_COMMENT_BYTES: usize = 1000;

/// What a file holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Document {
    pub state: State,
    pub about: Metadata,
}

#[cfg(test)]
impl Document {
    pub fn new(pattern: crate::life::Pattern, about: Metadata) -> Self {
        Self { state: pattern.into(), about }
    }
}

pub struct LoadedDocument {
    pub document: Document,
    pub original: OriginalFile,
    /// What was read differently from how its author may have meant it.
    pub warnings: Vec<String>,
    /// Whether it was an m x n board of 0s and 1s.
    pub is_matrix: bool,
}

/// A rule to use instead of a file's. The file's edges stay unless this names its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RuleOverride {
    rule: Rule,
    edges: Option<Edges>,
}

impl RuleOverride {
    pub fn to_ruleset(self, edges: Edges) -> Ruleset {
        Ruleset { rule: self.rule, edges: self.edges.unwrap_or(edges) }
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

/// The longest text that is held in memory, to be read or copied.
fn max_text_size(limit: MemoryLimit) -> Bytes {
    /// So little text is no burden, whatever the memory limit.
    const SHORT: Bytes = Bytes::mebibytes(16);
    Bytes(limit.working_bytes()).clamp(SHORT, INPUT_LIMIT)
}

/// Reads a pattern in any format, which is recognised by its content.
pub fn read(source: impl Read, options: ReadOptions) -> Result<LoadedDocument, ReadError> {
    let longest = max_text_size(options.memory_limit);
    let text = decode::decode_text(source, longest).map_err(|fault| match fault {
        ReadErrorKind::TooLarge(_) if longest < INPUT_LIMIT => {
            options.memory_limit.exceeded_error().into()
        }
        other => other,
    })?;
    read_text(text, options)
}

/// The same for text of any length that is in memory already.
pub fn read_text(text: String, options: ReadOptions) -> Result<LoadedDocument, ReadError> {
    let text = characters::normalise_lines(text);
    let mut draft = builder::DocumentBuilder::new(options);
    let format = read::read_into(&mut draft, &lines::Lines::new(&text));
    draft.check_rule()?;
    draft.finish(format?)
}
