//! Saves a text that is already written, such as a puzzle or a sheet to print.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::save::SAVING;
use crate::{
    app::{
        jobs::{Job, JobError, Jobs, ValidWhile},
        notices::Notice,
        platform::files,
    },
    progress::Progress,
    source::display_name,
};

#[derive(Clone)]
pub struct TextFile {
    pub dialog_title: &'static str,
    pub extension: &'static str,
    /// The suggested file name is made from this.
    pub name: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
struct SaveText(String, PathBuf);

impl Job for SaveText {
    type Output = ();

    fn run(self, _: &Progress) -> Result<(), JobError> {
        let Self(text, path) = self;
        files::write(&path, |out| std::io::Write::write_all(out, text.as_bytes()))
            .map_err(JobError::context(format!("Cannot save {}", display_name(&path))))
    }
}

pub fn save(In((file, path)): In<(TextFile, PathBuf)>, mut jobs: ResMut<Jobs>) {
    let message = format!("Saved {}", display_name(&path));
    jobs.enqueue(SAVING, ValidWhile::Always, SaveText(file.text, path), |(), commands| {
        commands.queue(Notice::info(message))
    });
}
