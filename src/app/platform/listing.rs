//! Lists the pattern files in a folder and its subfolders.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::files;
use crate::{cancel::stop_if_cancelled, formats::split_pattern_name};

/// A listing ends after this many patterns, or after this many files of any kind.
pub const MAX_PATTERN_FILES: usize = 20_000;
const MAX_FILES_VISITED: usize = 200_000;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: PathBuf,
    pub size: u64,
    pub modified: SystemTime,
}

pub struct Listing {
    pub files: Vec<ListedFile>,
    pub is_complete: bool,
}

pub fn pattern_files(folder: &Path) -> io::Result<Listing> {
    let mut paths = files::walk(folder)?.inspect(|_| stop_if_cancelled());
    let visited = paths.by_ref().take(MAX_FILES_VISITED);
    let found = visited.filter(|path| split_pattern_name(path).is_some()).filter_map(|path| {
        let (size, modified) = files::size_and_time(&path)?;
        Some(ListedFile { path, size, modified })
    });
    let files = found.take(MAX_PATTERN_FILES).collect();
    Ok(Listing { files, is_complete: paths.next().is_none() })
}
