//! The rule tables that the user has: those in the folders of `--rules`, and those opened before.

use std::{
    collections::BTreeSet,
    io::{self, Read},
    path::{Path, PathBuf},
};

use bevy::prelude::Resource;

use super::{FileStore, files};
use crate::{
    formats::{ReadError, ReadOptions, RuleOverride, TABLE_ENDING, TableSearch},
    life::{MemoryLimit, Rule},
    source::folder_of,
};

/// The folder of the [`FileStore`] that has a copy of each table that has been opened.
const STORED_FOLDER: &str = "rules";

#[derive(Resource, Default)]
pub struct RuleTables {
    folders: Vec<PathBuf>,
    names: BTreeSet<String>,
}

impl RuleTables {
    pub fn new(mut folders: Vec<PathBuf>, store: Option<&FileStore>) -> Self {
        folders.extend(store.map(|store| store.path(STORED_FOLDER)));
        let paths = folders.iter().flat_map(|folder| tables_in(folder));
        let names = paths.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        Self { names: names.filter(|name| is_own_name(name)).collect(), folders }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn read_options(&self, limit: MemoryLimit) -> ReadOptions {
        ReadOptions { table_folders: self.folders.clone(), ..ReadOptions::within(limit) }
    }

    /// Parses a rule that the user has typed or chosen.
    pub fn parse(&self, text: &str) -> Result<RuleOverride, ReadError> {
        let folders =
            if text.split(':').next().is_some_and(is_own_name) { &self.folders[..] } else { &[] };
        RuleOverride::parse(text, TableSearch::in_folders(folders, open_file))
    }

    /// Stores the table of `rule`, if it has one of its own. Returns whether that changed anything.
    pub fn keep(&mut self, rule: Rule, opened: TableOpened, store: &FileStore) -> io::Result<bool> {
        let Some(table) = rule.table().filter(|table| is_own_name(&table.name)) else {
            return Ok(false);
        };
        let file = format!("{STORED_FOLDER}/{}{TABLE_ENDING}", table.name);
        if opened == TableOpened::WithPattern && store.exists(&file) {
            return Ok(false);
        }
        store.write(&file, |out| out.write_all(table.text.as_bytes()))?;
        Ok(self.names.insert(table.name.clone()) || opened == TableOpened::Alone)
    }
}

/// A table that is opened alone replaces the stored one. A pattern's copy may be older, and does not.
#[derive(Clone, Copy, PartialEq)]
pub enum TableOpened {
    Alone,
    WithPattern,
}

/// A table that is named like a built-in rule must not take that rule's place for good.
fn is_own_name(name: &str) -> bool {
    name.parse::<Rule>().is_err()
}

pub fn open_file(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(Box::new(files::open(path)?))
}

/// Returns the files that reading a pattern may need: `file`, and any table that it may name.
pub fn files_to_read(file: Option<&Path>, options: &ReadOptions) -> Vec<PathBuf> {
    let folders = options.table_folders.iter().cloned().chain(file.and_then(folder_of));
    folders.flat_map(|folder| tables_in(&folder)).chain(file.map(Path::to_owned)).collect()
}

fn tables_in(folder: &Path) -> Vec<PathBuf> {
    let names = files::list(folder).filter(|(_, name)| name.ends_with(TABLE_ENDING));
    names.map(|(_, name)| folder.join(name)).collect()
}
