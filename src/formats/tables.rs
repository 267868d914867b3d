//! Finds the rule table that a pattern names, and writes a table into a pattern's text.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::{
    archive::Archive,
    characters::normalise_lines,
    decode::decode_text,
    error::ReadErrorKind,
    lines::{Line, Lines},
    rle::RleHeader,
};
use crate::{
    life::{MAX_TABLE_SIZE, Rule, RuleError, RuleTable, Ruleset},
    text::one_line,
};

pub const TABLE_ENDING: &str = ".rule";
const TABLE_START: &str = "@RULE";
/// Macrocell has no place for text after its nodes, so each line of a table follows this key there.
pub const MACROCELL_KEY: &str = "#T";

/// Opens a file. A browser has its own way to, because it has no file system.
pub type FileOpener = fn(&Path) -> io::Result<Box<dyn Read>>;

pub fn open_on_disk(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(Box::new(File::open(path)?))
}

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

/// The places where a table is looked for, in order.
#[derive(Clone, Copy)]
pub struct TableSearch<'a> {
    pub embedded: Option<&'a EmbeddedTable>,
    pub archive: Option<&'a Archive<'a>>,
    pub folders: &'a [PathBuf],
    pub open: FileOpener,
}

impl<'a> TableSearch<'a> {
    pub fn in_folders(folders: &'a [PathBuf], open: FileOpener) -> Self {
        Self { embedded: None, archive: None, folders, open }
    }

    /// Parses a rule with its edges. A table that is found comes before a rule of the same name.
    pub fn ruleset(self, text: &str) -> Result<Ruleset, ReadErrorKind> {
        let (name, edges) =
            text.split_once(':').map_or((text, None), |(name, edges)| (name, Some(edges)));
        let name = name.trim();
        match Rule::may_be_in_a_file(name).then(|| self.find(name)).flatten() {
            Some(rule) => Ok(Ruleset {
                rule: rule?,
                edges: edges.map(str::parse).transpose()?.unwrap_or_default(),
            }),
            None => Ok(text.parse()?),
        }
    }

    fn find(self, name: &str) -> Option<Result<Rule, ReadErrorKind>> {
        if let Some(table) = self.embedded.filter(|table| table.name == name) {
            return Some(table.rule());
        }
        let file = format!("{name}{TABLE_ENDING}");
        let in_archive = self.archive.and_then(|archive| archive.text_named(&file, MAX_TABLE_SIZE));
        let in_folder = |folder: &PathBuf| {
            let path = folder.join(&file);
            let text = match (self.open)(&path) {
                Err(error) if error.kind() != io::ErrorKind::PermissionDenied => return None,
                opened => {
                    opened.map_err(Into::into).and_then(|file| decode_text(file, MAX_TABLE_SIZE))
                }
            };
            Some((one_line(&path.to_string_lossy()), text))
        };
        let (place, text) = in_archive
            .map(|text| (file.clone(), text))
            .or_else(|| self.folders.iter().find_map(in_folder))?;
        let rule = text.and_then(|text| Ok(Rule::from_table_text(&normalise_lines(text))?));
        Some(rule.map_err(|cause| ReadErrorKind::InTableFile { place, cause: cause.into() }))
    }
}

/// Returns `error` as it reads for a file, in which an unknown name is that of a missing table.
pub fn as_missing_table(error: ReadErrorKind) -> ReadErrorKind {
    match error {
        ReadErrorKind::Rule(RuleError::Unknown(name)) if RuleTable::is_name(&name) => {
            RuleError::Table(name).into()
        }
        other => other,
    }
}

/// Cuts the first table out of `text`, and leaves its lines blank.
pub fn take_embedded(text: &mut String) -> Option<EmbeddedTable> {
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
        let is_pattern =
            has_transitions && !line.is_comment() && RleHeader::detect(line.text).is_some();
        let is_closing = is_fenced && line.is_fence && line.raw.trim_end().ends_with(line.text);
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
