//! The job that asks the user for a file, with the system's dialog.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Job, JobError, Workplace, dialog};
use crate::{formats::Format, progress::Progress};

#[derive(Serialize, Deserialize)]
pub struct PickFile {
    pub title: String,
    /// The path to suggest for saving, or `None` to pick a file to open.
    pub suggestion: Option<PathBuf>,
    /// The formats to offer. It is empty unless a pattern is being saved.
    pub formats: Vec<Format>,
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
