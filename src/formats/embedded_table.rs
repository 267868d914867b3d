//! Reads and writes a rule table in a pattern's own text.

use std::io::{self, Write};

use super::{
    error::ReadErrorKind,
    lines::{Line, Lines},
};
use crate::life::Rule;

const TABLE_START: &str = "@RULE";
/// Macrocell has no place for text after its nodes, so each line of a table follows this key there.
pub const MACROCELL_KEY: &str = "#T";

/// A table that stood in a pattern's own text.
pub struct EmbeddedTable {
    pub name: String,
    /// The table, after as many blank lines as there were lines above it.
    text: String,
}

impl EmbeddedTable {
    pub fn rule(&self) -> Result<Rule, ReadErrorKind> {
        Ok(Rule::from_table_text(&self.text)?)
    }
}

/// Cuts the first table out of `text`, and leaves its lines blank. A pattern's header ends it.
pub fn take(text: &mut String, is_header: impl Fn(&str) -> bool) -> Option<EmbeddedTable> {
    memchr::memmem::find(text.as_bytes(), TABLE_START.as_bytes())?;
    let mut lines = Lines::new(text);
    let mut is_fenced = false;
    let first = lines.find(|line| {
        is_fenced |= line.is_fence;
        without_key(line).unwrap_or(line.text).split_whitespace().next() == Some(TABLE_START)
    })?;
    let is_keyed = without_key(&first).is_some();
    let mut has_transitions = false;
    let after = lines.find(|line| {
        has_transitions |= line.text.starts_with("@T");
        let is_pattern = has_transitions && !line.is_comment() && is_header(line.text);
        // A description may quote a word in backticks, which closes nothing.
        let is_closing = is_fenced && line.is_fence && has_transitions;
        if is_keyed { without_key(line).is_none() } else { is_pattern || is_closing }
    });
    let span = first.offset..after.map_or(text.len(), |line| line.offset);
    let mut table = "\n".repeat(first.number - 1);
    for line in Lines::new(&text[span.clone()]).verbatim() {
        table.extend([without_key(&line).filter(|_| is_keyed).unwrap_or(line.raw), "\n"]);
    }
    let name = table
        .split(|letter: char| letter.is_whitespace() || letter == '#')
        .filter(|word| !word.is_empty())
        .nth(1);
    let name = name.unwrap_or_default().to_owned();
    let blank = "\n".repeat(after.map_or(0, |line| line.number - first.number));
    text.replace_range(span, &blank);
    Some(EmbeddedTable { name, text: table })
}

/// Returns what follows [`MACROCELL_KEY`] and its space.
fn without_key<'a>(line: &Line<'a>) -> Option<&'a str> {
    let rest = line.text.strip_prefix(MACROCELL_KEY)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}

/// Writes the table of `rule` with `prefix` before each line, unless it has none or it is built in.
pub fn write(out: &mut impl Write, rule: Rule, prefix: &str) -> io::Result<()> {
    let mut lines = rule.table_to_carry().unwrap_or_default().lines();
    lines.try_for_each(|line| writeln!(out, "{}", format!("{prefix}{line}").trim_end()))
}
