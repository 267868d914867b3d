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
    app::simulation::{BoardId, BoardReplaced, Capture, Grid},
    formats::{Format, Original, Part},
    life::{About, history::EditId},
    text::one_line,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Documents>();
    app.add_observer(|_: On<BoardReplaced>, grid: Res<Grid>, mut documents: ResMut<Documents>| {
        let clean = || Paper { file: None, saved: Some(Version::now(&grid)) };
        documents.entry(grid.revision().board).or_insert_with(clean);
    });
}

/// A board's file. Autosave stores it as it stands here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Home {
    pub path: PathBuf,
    /// These two are the file's [`Original`].
    pub format: Option<Format>,
    #[serde(default)]
    pub unread: Vec<Part>,
    /// The generation that the file holds.
    pub generation: u64,
    /// The file's time when it was read or written.
    pub modified: Option<SystemTime>,
}

impl Home {
    /// The file as it is on disk now.
    pub fn new(path: PathBuf, Original { format, unread }: Original, generation: u64) -> Self {
        Self { modified: modified(&path), path, format, unread, generation }
    }

    pub fn original(&self) -> Original {
        Original { format: self.format, unread: self.unread.clone() }
    }

    pub fn has_changed_on_disk(&self) -> bool {
        modified(&self.path).is_some_and(|time| Some(time) != self.modified)
    }
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    // An earlier time could not be stored.
    Some(path.metadata().ok()?.modified().ok()?.max(SystemTime::UNIX_EPOCH))
}

/// All that the user can change by hand.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub work: EditId,
    pub about: Arc<About>,
}

impl Version {
    pub fn of(capture: &Capture) -> Self {
        Self { work: capture.work, about: capture.recording.about.clone() }
    }

    pub fn now(grid: &Grid) -> Self {
        Self { work: grid.work_until(u64::MAX), about: grid.about() }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Paper {
    pub file: Option<Home>,
    /// What was opened, or last saved.
    pub saved: Option<Version>,
}

impl Paper {
    /// The pattern's own name, or else its file's.
    pub fn name(&self, about: &About) -> Option<String> {
        let of_file = || Some(one_line(&self.file.as_ref()?.path.file_name()?.to_string_lossy()));
        about.name.clone().or_else(of_file)
    }
}

/// A paper for every board that undo might return to.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Documents(HashMap<BoardId, Paper>);

impl Documents {
    pub fn paper(&self, board: BoardId) -> Paper {
        self.get(&board).cloned().unwrap_or_default()
    }

    pub fn current(&self, grid: &Grid) -> Paper {
        self.paper(grid.revision().board)
    }

    pub fn name(&self, grid: &Grid) -> Option<String> {
        self.current(grid).name(&grid.about())
    }

    pub fn is_unsaved(&self, grid: &Grid) -> bool {
        grid.is_own() && self.current(grid).saved != Some(Version::now(grid))
    }
}

/// Tells a board that has just begun about its file, and whether it differs from it.
pub fn adopt(
    In((file, is_unsaved)): In<(Option<Home>, bool)>,
    grid: Res<Grid>,
    mut documents: ResMut<Documents>,
) {
    let saved = (!is_unsaved).then(|| Version::now(&grid));
    documents.insert(grid.revision().board, Paper { file, saved });
}
