//! The job that asks the user for a file or a folder, with the system's dialog.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Job, JobError, Workplace, dialog};
use crate::{formats::Format, progress::Progress};

#[derive(Serialize, Deserialize)]
pub struct PickFile {
    pub title: String,
    pub wanted: WantedPath,
}

#[derive(Serialize, Deserialize)]
pub enum WantedPath {
    File,
    Folder,
    /// A path to write to. `formats` is empty unless a pattern is being saved.
    Destination {
        suggestion: PathBuf,
        formats: Vec<Format>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Picked {
    Path(PathBuf),
    /// No path was chosen. In a browser, a file may come later as a [`super::PageInput`].
    Cancelled,
    /// There is no system dialog, so the app has to ask for the path itself.
    NoDialog,
}

impl Job for PickFile {
    type Output = Picked;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<Picked, JobError> {
        // A test has nobody to answer a dialog.
        Ok(if cfg!(test) { Picked::NoDialog } else { dialog::show(self) })
    }
}
