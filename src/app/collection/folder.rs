//! What is known of the user's folders and the files in them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::summary::Contents;
use crate::{
    app::{
        boards::storage::kept_files::{self, KEPT_FOLDER},
        platform::listing::ListedFile,
    },
    formats::split_pattern_name,
    library::SearchText,
    text::one_line,
};

#[derive(Resource, Default)]
pub struct Collection {
    /// The folder of kept patterns comes first.
    pub folders: Vec<Folder>,
    /// Changes whenever a folder or a file does.
    pub revision: u64,
    /// The files that a panel shows in this frame, or `None` if no panel needs the collection.
    pub(super) in_sight: Option<Vec<PathBuf>>,
}

impl Collection {
    /// Asks for up-to-date files, and for those `in_sight` first. Call this in every frame that
    /// needs them.
    pub fn request(&mut self, in_sight: Vec<PathBuf>) {
        self.in_sight = Some(in_sight);
    }

    pub(super) fn folder_mut(&mut self, path: &Path) -> Option<&mut Folder> {
        self.folders.iter_mut().find(|folder| folder.path == path)
    }

    pub(super) fn mark_kept_stale(&mut self) {
        self.folders
            .iter_mut()
            .filter(|folder| folder.is_kept)
            .for_each(|folder| folder.list_at = None);
    }
}

pub struct Folder {
    pub path: PathBuf,
    pub is_kept: bool,
    /// The files in the order of their paths.
    pub files: Vec<Arc<PatternFile>>,
    /// Why the folder is not listed, or not all of it.
    pub problem: Option<String>,
    /// A hash of the last listing, or `None` before the first.
    pub(super) fingerprint: Option<u64>,
    /// When the folder is listed again. `None` means at once.
    pub(super) list_at: Option<Instant>,
}

impl Folder {
    pub(super) fn new(path: PathBuf, is_kept: bool) -> Self {
        Self { path, is_kept, files: Vec::new(), problem: None, fingerprint: None, list_at: None }
    }

    pub fn is_listed(&self) -> bool {
        self.fingerprint.is_some()
    }

    pub fn title(&self) -> String {
        match self.is_kept {
            true => "Kept".into(),
            false => {
                one_line(&self.path.file_name().unwrap_or(self.path.as_ref()).to_string_lossy())
            }
        }
    }

    /// Returns how many files have yet to be read.
    pub fn unread_count(&self) -> usize {
        self.files.iter().filter(|file| matches!(file.contents, Contents::Unread)).count()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PatternFile {
    pub listed: ListedFile,
    pub name: String,
    pub is_kept: bool,
    /// Identifies the file among the favourites. A kept file has the same key on any device.
    pub key: String,
    pub contents: Contents,
    pub search_text: SearchText,
    /// The subfolders that the file is in.
    place: String,
}

impl PatternFile {
    pub(super) fn unread(listed: ListedFile, folder: &Path, is_kept: bool) -> Self {
        let path = &listed.path;
        let stem = split_pattern_name(path).unwrap_or_default().0;
        let name = if is_kept { kept_files::name_of(path) } else { one_line(stem) };
        let place = path.parent().and_then(|parent| parent.strip_prefix(folder).ok());
        let place = place.map(|place| place.to_string_lossy().into_owned()).unwrap_or_default();
        Self {
            key: if is_kept { kept_key(path) } else { path.to_string_lossy().into() },
            search_text: SearchText::new(&[&name], &place),
            contents: Contents::Unread,
            listed,
            name,
            is_kept,
            place,
        }
    }

    pub(super) fn with_contents(self, contents: Contents, description: &str) -> Self {
        let search_text = SearchText::new(&[&self.name], &format!("{} {description}", self.place));
        Self { contents, search_text, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.listed.path
    }
}

pub(super) fn kept_key(path: &Path) -> String {
    format!("{KEPT_FOLDER}/{}", path.file_name().unwrap_or_default().display())
}
