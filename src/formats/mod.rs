//! Pattern files: reading whatever people bring, and writing what Golly reads back.
//!
//! Bytes become text in [`decode`], text becomes clean lines in [`lines`], and [`detect`] finds
//! the pattern among them. A format's own file only knows its grammar.

mod apgcode;
mod decode;
mod detect;
mod draft;
mod error;
mod json;
mod life105;
mod life106;
mod lines;
mod macrocell;
mod matrix;
mod plaintext;
mod rle;
#[cfg(test)]
mod tests;
mod write;

use std::{io::Read, str::FromStr};

pub use error::{Fault, ReadError};
pub use write::{Format, WriteError, to_rle, write_cells};

use crate::life::{About, Bytes, Edges, Pattern, Rule, RuleError, Ruleset, engine::State};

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

impl Document {
    pub fn new(pattern: Pattern, about: About) -> Self {
        Self { state: pattern.into(), about }
    }
}

pub struct Loaded {
    pub document: Document,
    /// The format that it came in, if that can be written.
    pub format: Option<Format>,
    /// What was read differently from how its author may have meant it.
    pub warnings: Vec<String>,
    /// Whether the text held more than the document does, such as prose or a cell's marks.
    pub is_extract: bool,
}

/// A rule to use instead of a file's. The file's edges stay unless this names its own.
#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    pub rule: Option<RuleChoice>,
    pub input_limit: Bytes,
    pub memory_limit: Bytes,
    /// [`Loaded::is_extract`] is only reliable with this, which costs another pass over the text.
    pub looks_for_prose: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            rule: None,
            input_limit: INPUT_LIMIT,
            memory_limit: Bytes::DEFAULT_LIMIT,
            looks_for_prose: false,
        }
    }
}

/// Reads a pattern in any format, which is recognised by its content.
pub fn read(source: impl Read, options: ReadOptions) -> Result<Loaded, ReadError> {
    let text = decode::text_of(source, options.input_limit)?;
    let mut draft = draft::Draft::new(options);
    let format = detect::read_into(&mut draft, lines::Lines::new(&text), options.looks_for_prose)?;
    draft.finish(format)
}
