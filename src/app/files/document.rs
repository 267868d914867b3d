//! Which file each board belongs to, and whether it has changed since.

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
        let clean =
            || SaveStatus { file: None, saved_version: Some(ContentVersion::of_grid(&grid)) };
        documents.entry(grid.revision().board).or_insert_with(clean);
    });
}

/// A board's file. Autosave stores it as it stands here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackingFile {
    pub path: PathBuf,
    /// These two are the file's [`OriginalFile`].
    pub format: Option<Format>,
    #[serde(default)]
    pub unread: Vec<DocumentPart>,
    /// The generation that the file holds.
    pub generation: u64,
    /// The file's time when it was read or written.
    pub modified: Option<SystemTime>,
}

impl BackingFile {
    /// The file as it is on disk now.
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
    // An earlier time could not be stored.
    Some(path.metadata().ok()?.modified().ok()?.max(SystemTime::UNIX_EPOCH))
}

/// All that the user can change by hand.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ContentVersion {
    pub last_edit: EditId,
    pub about: Arc<Metadata>,
}

impl ContentVersion {
    pub fn of_capture(capture: &CapturedBoard) -> Self {
        Self { last_edit: capture.last_edit, about: capture.recording.metadata.clone() }
    }

    pub fn of_grid(grid: &Grid) -> Self {
        Self { last_edit: grid.last_edit(), about: grid.metadata() }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct SaveStatus {
    pub file: Option<BackingFile>,
    /// What was opened, or last saved.
    pub saved_version: Option<ContentVersion>,
}

impl SaveStatus {
    /// The pattern's own name, or else its file's.
    pub fn display_name(&self, about: &Metadata) -> Option<String> {
        let of_file = || Some(one_line(&self.file.as_ref()?.path.file_name()?.to_string_lossy()));
        about.name.clone().or_else(of_file)
    }
}

/// A paper for every board that undo might return to.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Documents(HashMap<BoardId, SaveStatus>);

impl Documents {
    pub fn status_of(&self, board: BoardId) -> SaveStatus {
        self.get(&board).cloned().unwrap_or_default()
    }

    pub fn current_status(&self, grid: &Grid) -> SaveStatus {
        self.status_of(grid.revision().board)
    }

    pub fn name(&self, grid: &Grid) -> Option<String> {
        self.current_status(grid).display_name(&grid.metadata())
    }

    pub fn is_unsaved(&self, grid: &Grid) -> bool {
        grid.is_own()
            && self.current_status(grid).saved_version != Some(ContentVersion::of_grid(grid))
    }
}

/// Tells a board that has just begun about its file, and whether it differs from it.
pub fn adopt(
    In((file, is_unsaved)): In<(Option<BackingFile>, bool)>,
    grid: Res<Grid>,
    mut documents: ResMut<Documents>,
) {
    let saved = (!is_unsaved).then(|| ContentVersion::of_grid(&grid));
    documents.insert(grid.revision().board, SaveStatus { file, saved_version: saved });
}
