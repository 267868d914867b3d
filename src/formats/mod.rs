//! Pattern files: reading whatever people bring, and writing what Golly reads back.
//!
//! Bytes become text in [`decode`], and text becomes clean lines in [`lines`]. [`detect`] finds
//! the pattern among them, [`body`] decides which lines belong to it, and [`read`](mod@read)
//! accounts for the others. A format's own file only knows its grammar.

mod apgcode;
mod board;
mod body;
mod brackets;
mod characters;
mod comments;
mod decode;
mod detect;
mod draft;
mod error;
mod foreign;
mod life105;
mod life106;
mod lines;
mod loss;
mod macrocell;
mod matrix;
mod mcell;
mod plaintext;
mod read;
mod rle;
#[cfg(test)]
mod tests;
mod write;

use std::{io::Read, str::FromStr};

pub use decode::text_of;
pub use error::{Fault, ReadError};
pub use write::{Format, WriteError, to_rle, write_body, write_cells};

use serde::{Deserialize, Serialize};

use crate::life::{About, Bytes, Edges, Rule, RuleError, Ruleset, engine::State};

/// The most input that is read, after unpacking.
pub const INPUT_LIMIT: Bytes = Bytes::mebibytes(256);

/// The bytes of text on one comment line. Golly takes the tail of a much longer line for cells.
const LONGEST_COMMENT: usize = 1000;

/// What a file holds.
#[derive(Clone)]
pub struct Document {
    pub state: State,
    pub about: About,
}

#[cfg(test)]
impl Document {
    pub fn new(pattern: crate::life::Pattern, about: About) -> Self {
        Self { state: pattern.into(), about }
    }
}

pub struct Loaded {
    pub document: Document,
    /// The format that it came in, if that can be written.
    pub format: Option<Format>,
    /// What was read differently from how its author may have meant it.
    pub warnings: Vec<String>,
    /// Whether the text held more than the document does, such as prose.
    pub is_extract: bool,
    /// Whether it was a History pattern, and `keeps_marks` was off.
    pub has_lost_history: bool,
    /// Whether it was an m x n board of 0s and 1s.
    pub is_matrix: bool,
}

/// A rule to use instead of a file's. The file's edges stay unless this names its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RuleChoice {
    rule: Rule,
    edges: Option<Edges>,
}

impl RuleChoice {
    pub fn over(self, edges: Edges) -> Ruleset {
        Ruleset { rule: self.rule, edges: self.edges.unwrap_or(edges) }
    }
}

impl FromStr for RuleChoice {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let Ruleset { rule, edges } = text.parse()?;
        Ok(Self { rule, edges: text.contains(':').then_some(edges) })
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReadOptions {
    pub rule: Option<RuleChoice>,
    pub input_limit: Bytes,
    pub memory_limit: Bytes,
    /// Without this, a History pattern comes as [`State::unmarked`] leaves it.
    pub keeps_marks: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            rule: None,
            input_limit: INPUT_LIMIT,
            memory_limit: Bytes::DEFAULT_LIMIT,
            keeps_marks: true,
        }
    }
}

/// Reads a pattern in any format, which is recognised by its content.
pub fn read(source: impl Read, options: ReadOptions) -> Result<Loaded, ReadError> {
    let text = characters::with_plain_lines(decode::text_of(source, options.input_limit)?);
    let mut draft = draft::Draft::new(options);
    let format = read::read_into(&mut draft, &lines::Lines::new(&text));
    draft.check_rule()?;
    draft.finish(format?)
}
