//! The file of the user's that a board belongs to.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use crate::{
    app::platform::files,
    formats::{DocumentPart, Format, LoadedDocument, OriginalFile},
    text::one_line,
};

/// The file that a board was opened from or saved to. Autosave files store this struct, so its
/// field names must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackingFile {
    pub path: PathBuf,
    /// The file's format, as in [`OriginalFile`].
    pub format: Option<Format>,
    /// The parts of the file that were not read, as in [`OriginalFile`].
    #[serde(default)]
    pub unread: Vec<DocumentPart>,
    /// The generation that the file holds.
    pub generation: u64,
    /// The modification time that the file had when it was last read or written.
    pub modified: Option<SystemTime>,
}

impl BackingFile {
    /// Describes the file at `path`, with the modification time that it has now.
    pub fn new(
        path: PathBuf,
        OriginalFile { format, unread }: OriginalFile,
        generation: u64,
    ) -> Self {
        Self { modified: modified_time(&path), path, format, unread, generation }
    }

    /// Describes the file that `loaded` was read from. `modified` must have been taken before the
    /// read, so that a change during the read counts as a change on disk.
    pub fn as_read(
        path: &Path,
        loaded: &LoadedDocument,
        modified: Option<SystemTime>,
    ) -> Option<Self> {
        let generation = loaded.document.pattern.generation;
        Some(Self {
            modified,
            ..Self::new(files::backing_path(path)?, loaded.original.clone(), generation)
        })
    }

    pub fn name(&self) -> Option<String> {
        Some(one_line(&self.path.file_name()?.to_string_lossy()))
    }

    pub fn original(&self) -> OriginalFile {
        OriginalFile { format: self.format, unread: self.unread.clone() }
    }

    pub fn has_changed_on_disk(&self) -> bool {
        modified_time(&self.path).is_some_and(|time| Some(time) != self.modified)
    }
}

pub fn modified_time(path: &Path) -> Option<SystemTime> {
    // serde cannot serialise a time before the epoch.
    Some(path.metadata().ok()?.modified().ok()?.max(SystemTime::UNIX_EPOCH))
}
