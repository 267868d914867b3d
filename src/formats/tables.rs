//! Finds the rule table that a pattern names.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    archive::Archive, characters::normalise_lines, decode::decode_text,
    embedded_table::EmbeddedTable, error::ReadErrorKind, format::TABLE_ENDING,
};
use crate::{
    life::{MAX_TABLE_SIZE, Rule, RuleError, RuleTable, Ruleset},
    text::one_line,
};

/// Opens a file. A browser has its own way to, because it has no file system.
pub type FileOpener = fn(&Path) -> io::Result<Box<dyn Read>>;

pub fn open_on_disk(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(Box::new(File::open(path)?))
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
        let rule = rule.and_then(|rule| match rule.to_string() {
            found if found.eq_ignore_ascii_case(name) => Ok(rule),
            found => Err(ReadErrorKind::unexpected("the file's own name after @RULE", &found)),
        });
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
