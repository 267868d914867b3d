//! The favourite patterns and the added folders, which are stored between runs of the program.

use std::{collections::BTreeSet, path::PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::app::settings::records::Record;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PatternChoices {
    /// Each is a library pattern's slug, or a [`PatternFile::key`](super::PatternFile::key).
    pub favourites: BTreeSet<String>,
    pub folders: BTreeSet<PathBuf>,
}

impl PatternChoices {
    pub fn toggle_favourite(&mut self, key: String) {
        if !self.favourites.remove(&key) {
            self.favourites.insert(key);
        }
    }
}

/// Returns `on_disk` with the changes that have made `own` out of `saved`.
fn merged<T: Ord + Clone>(
    own: &BTreeSet<T>,
    saved: &BTreeSet<T>,
    on_disk: &BTreeSet<T>,
) -> BTreeSet<T> {
    &(on_disk - &(saved - own)) | &(own - saved)
}

impl Record for PatternChoices {
    const FILE: &str = "patterns.toml";
    const VERSION: u32 = 1;

    fn merged_with(self, saved: &Self, on_disk: Self) -> Self {
        Self {
            favourites: merged(&self.favourites, &saved.favourites, &on_disk.favourites),
            folders: merged(&self.folders, &saved.folders, &on_disk.folders),
        }
    }

    /// The folders belong to a device, so only the favourites are taken.
    fn with_backup(self, backup: Self) -> Self {
        Self { favourites: &self.favourites | &backup.favourites, ..self }
    }
}
