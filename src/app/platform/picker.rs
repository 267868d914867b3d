//! The system's dialog for choosing a file.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{Failure, Job};
use crate::{formats::Format, progress::Progress};

/// A missing dialog reports the same as a cancelled one, but sooner than anyone could click.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub struct Pick {
    pub title: &'static str,
    /// What to save as. `None` for opening.
    pub suggestion: Option<PathBuf>,
    pub formats: &'static [Format],
}

pub enum Picked {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

impl Job for Pick {
    type Output = Picked;

    fn run(self, _: &Progress) -> Result<Picked, Failure> {
        // A test has nobody to answer a dialog.
        if cfg!(test) {
            return Ok(Picked::NoDialog);
        }
        let began = Instant::now();
        let mut dialog = rfd::AsyncFileDialog::new().set_title(self.title);
        for format in self.formats {
            dialog = dialog.add_filter(format.name(), format.extensions());
        }
        let chosen = bevy::tasks::block_on(async {
            let Some(path) = self.suggestion else { return dialog.pick_file().await };
            dialog = dialog.set_directory(path.parent().unwrap_or(&path));
            dialog.set_file_name(path.file_name()?.to_string_lossy()).save_file().await
        });
        Ok(match chosen {
            Some(file) => Picked::Path(file.path().to_owned()),
            None if began.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
            None => Picked::Cancelled,
        })
    }
}
