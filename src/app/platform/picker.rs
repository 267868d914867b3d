//! Asking the user for a file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Job, JobError, Workplace, dialog};
use crate::{formats::Format, progress::Progress};

#[derive(Serialize, Deserialize)]
pub struct PickFile {
    pub title: String,
    /// What to save as. `None` for opening.
    pub suggestion: Option<PathBuf>,
    pub formats: Vec<Format>,
}

#[derive(Serialize, Deserialize)]
pub enum Picked {
    Path(PathBuf),
    /// In a browser, a file may still come as an [`PageInput`](super::PageInput).
    Cancelled,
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
