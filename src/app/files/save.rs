//! Writing a pattern to a file of the user's.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    document::{Documents, Home, Version, modified},
    open::{note, remember},
};
use crate::{
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::Notice,
        platform::{Workplace, files},
        request::Request,
        simulation::{BoardId, Grid},
    },
    formats::{Document, Format, INPUT_LIMIT},
    life::{Bytes, history::Recording},
    progress::Progress,
    source::shown,
};

pub const SAVING: Lane = Lane::announced("Saving", Order::Saves);

/// A board could not be written, by hand or automatically.
#[derive(Event)]
pub struct SaveFailed(pub String);

/// What is to be saved, as it was when the user asked.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    pub board: BoardId,
    version: Version,
    generation: u64,
    recording: Recording,
}

impl Draft {
    /// `generation` is the run's first, or the present one.
    pub fn of(grid: &Grid, generation: u64) -> Self {
        let (capture, work) = (grid.capture(), grid.work_until(generation));
        let version = Version { work, about: grid.about() };
        Self { board: capture.board, version, generation, recording: capture.recording }
    }

    /// The format to use if the file's name does not say.
    pub fn usual_format(&self) -> Format {
        let Recording { present, .. } = &self.recording;
        match self.recording.edits()[0].change.whole() {
            Some(start) if self.generation != present.generation() => {
                Format::usual_for(&start.body)
            }
            _ if present.is_tree() => Format::usual_for(&present.state().body),
            _ => Format::Rle,
        }
    }

    pub fn outgrows(&self, format: Format) -> bool {
        format != Format::Mc && self.usual_format() == Format::Mc
    }
}

#[derive(Serialize, Deserialize)]
struct Save {
    draft: Draft,
    path: PathBuf,
    format: Format,
    limit: Bytes,
}

impl Job for Save {
    /// What was done, and what the user should know about the file.
    type Output = (String, Vec<String>);

    const WORKPLACE: Workplace = Workplace::WorkerUnlessHidden;

    fn run(self, _: &Progress) -> Result<Self::Output, Failure> {
        let Self { draft: Draft { generation, recording, .. }, path, format, limit } = self;
        let is_present = generation == recording.present.generation();
        let state = if is_present { recording.present.state() } else { recording.start() };
        let document = Document { state, about: (*recording.about).clone() };
        drop(recording);
        let failure = Failure::of(format!("Cannot save {}", shown(&path)));
        files::write(&path, |out| format.write_file(&path, out, &document, limit))
            .map_err(failure)?;
        let mut loss = format.loss(&document);
        let aside = loss.take_if(|loss| loss.is_slight).map(|loss| format!(". {}", loss.sentence));
        let saved = format!("Saved {}{}", shown(&path), aside.unwrap_or_default());
        let is_too_long = files::size(&path).is_some_and(|size| size > INPUT_LIMIT.0);
        let warnings = [
            loss.map(|loss| loss.sentence),
            format.trouble_in_golly(&document).map(String::from),
            is_too_long.then(|| format!("Lifescope itself opens no file over {INPUT_LIMIT}")),
        ];
        Ok((saved, warnings.into_iter().flatten().collect()))
    }
}

pub fn write(
    In((draft, path, format)): In<(Draft, PathBuf, Format)>,
    grid: Res<Grid>,
    mut documents: ResMut<Documents>,
    mut jobs: ResMut<Jobs>,
) {
    // The board moves to its new file at once, so that the next Ctrl+S leaves the old one alone.
    let (path, board, version) = (files::destination(&path), draft.board, draft.version.clone());
    let home = Home {
        path: path.clone(),
        format: Some(format),
        generation: draft.generation,
        modified: modified(&path),
    };
    let before = documents.entry(board).or_default().file.replace(home);
    let job = Save { draft, path: path.clone(), format, limit: grid.limit() };
    jobs.attempt(SAVING, Basis::Nothing, job, move |outcome, commands| {
        let (is_saved, written) = (outcome.is_ok(), path.clone());
        commands.change(move |documents: &mut Documents| {
            let paper = documents.entry(board).or_default();
            if is_saved {
                paper.saved = Some(version);
            }
            match paper.file.as_mut().filter(|file| file.path == written) {
                Some(file) if is_saved => file.modified = modified(&written),
                Some(_) => paper.file = before,
                None => {}
            }
        });
        match outcome {
            Ok((saved, warnings)) => {
                commands.queue(Notice::info(saved));
                warnings.into_iter().for_each(|text| commands.queue(note(text).about(SAVING.name)));
                remember(&path, commands);
            }
            Err(failure) => {
                commands.trigger(SaveFailed(failure.to_string()));
                commands.queue(Notice::problem(failure).about(SAVING.name));
            }
        }
    });
}
