//! Tracks the file that each board belongs to, and whether the board has unsaved changes.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::simulation::{BoardId, BoardReplaced, CapturedBoard, Grid},
    formats::{DocumentPart, Format, OriginalFile},
    life::{Metadata, timeline::EditId},
    text::one_line,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Documents>();
    app.add_observer(|_: On<BoardReplaced>, grid: Res<Grid>, mut documents: ResMut<Documents>| {
        let unchanged =
            || SaveStatus { file: None, saved_version: Some(ContentVersion::of_grid(&grid)) };
        documents.entry(grid.revision().board_id).or_insert_with(unchanged);
    });
}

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

/// Identifies a board's edits and metadata. Merely running the board leaves it unchanged.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ContentVersion {
    pub last_edit: EditId,
    pub metadata: Arc<Metadata>,
}

impl ContentVersion {
    pub fn of_capture(capture: &CapturedBoard) -> Self {
        Self { last_edit: capture.last_edit, metadata: capture.recording.metadata.clone() }
    }

    pub fn of_grid(grid: &Grid) -> Self {
        Self { last_edit: grid.last_edit(), metadata: grid.metadata() }
    }
}

/// A board's file, and which version of the board is saved.
#[derive(Clone, Default, PartialEq)]
pub struct SaveStatus {
    pub file: Option<BackingFile>,
    /// The version that was opened or last saved. `None` counts as unsaved.
    pub saved_version: Option<ContentVersion>,
}

impl SaveStatus {
    /// Returns the pattern's own name, or else the name of its file.
    pub fn display_name(&self, metadata: &Metadata) -> Option<String> {
        let name_from_file =
            || Some(one_line(&self.file.as_ref()?.path.file_name()?.to_string_lossy()));
        metadata.name.clone().or_else(name_from_file)
    }
}

/// The [`SaveStatus`] of the current board, and of every board that undo might return to.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Documents(HashMap<BoardId, SaveStatus>);

impl Documents {
    pub fn status_of(&self, board: BoardId) -> SaveStatus {
        self.get(&board).cloned().unwrap_or_default()
    }

    pub fn current_status(&self, grid: &Grid) -> SaveStatus {
        self.status_of(grid.revision().board_id)
    }

    pub fn name(&self, grid: &Grid) -> Option<String> {
        self.current_status(grid).display_name(&grid.metadata())
    }

    pub fn is_unsaved(&self, grid: &Grid) -> bool {
        grid.is_users_board()
            && self.current_status(grid).saved_version != Some(ContentVersion::of_grid(grid))
    }
}

/// The input of [`set_file`].
pub struct FileOfBoard {
    pub file: Option<BackingFile>,
    /// Whether the board already has changes that the user has not saved.
    pub is_unsaved: bool,
}

/// Records which file the current board, which has just started, belongs to.
pub fn set_file(
    In(FileOfBoard { file, is_unsaved }): In<FileOfBoard>,
    grid: Res<Grid>,
    mut documents: ResMut<Documents>,
) {
    let saved_version = (!is_unsaved).then(|| ContentVersion::of_grid(&grid));
    documents.insert(grid.revision().board_id, SaveStatus { file, saved_version });
}
