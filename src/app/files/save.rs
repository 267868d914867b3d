//! Writing a pattern to a file of the user's.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    document::{BackingFile, ContentVersion, Documents},
    open::{add_to_recent_files, warning_notice},
};
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{Workplace, files},
        request::Request,
        simulation::{BoardId, Grid},
    },
    formats::{Document, Format, INPUT_LIMIT, OriginalFile, WriteLoss},
    life::{MemoryLimit, timeline::Recording},
    progress::Progress,
    source::{display_name, is_same_file},
    text::capitalised,
};

pub const SAVING: JobQueue = JobQueue::announced("Saving", QueuePolicy::Saves);

/// A board could not be written, by hand or automatically.
#[derive(Event)]
pub struct SaveFailed(pub String);

/// What is to be saved, as it was when the user asked.
#[derive(Clone, Serialize, Deserialize)]
pub struct BoardToSave {
    pub board: BoardId,
    version: ContentVersion,
    generation: u64,
    recording: Recording,
}

impl BoardToSave {
    /// `generation` is the run's first, or the present one.
    pub fn of(grid: &Grid, generation: u64) -> Self {
        let (capture, work) = (grid.capture(), grid.last_edit_by(generation));
        let version = ContentVersion { last_edit: work, about: grid.metadata() };
        Self { board: capture.board, version, generation, recording: capture.recording }
    }

    /// The format to use if the file's name does not say.
    pub fn usual_format(&self) -> Format {
        let Recording { present, .. } = &self.recording;
        match self.recording.edits()[0].change.whole() {
            Some(start) if self.generation != present.generation() => {
                Format::default_for(&start.cells)
            }
            _ if present.is_tree() => Format::default_for(&present.state().cells),
            _ => Format::Rle,
        }
    }

    fn document(&self) -> Document {
        let Self { generation, recording, .. } = self;
        let is_present = *generation == recording.present.generation();
        let state = if is_present { recording.present.state() } else { recording.start() };
        Document { state, about: (*recording.metadata).clone() }
    }

    pub fn is_too_large_for(&self, format: Format) -> bool {
        format != Format::Mc && self.usual_format() == Format::Mc
    }
}

/// A draft, and the file that it is to be written to.
#[derive(Clone, Serialize, Deserialize)]
pub struct SaveRequest {
    pub to_save: BoardToSave,
    pub path: PathBuf,
    pub format: Format,
    /// Whether the user has seen what the file will lack, and wants it all the same.
    pub accepts_loss: bool,
}

/// Nothing was written, because it would have lost something.
#[derive(Event, Clone, Serialize, Deserialize)]
pub struct SaveRefused {
    pub request: SaveRequest,
    pub loss: WriteLoss,
    /// A format that holds the whole board.
    pub lossless_format: Format,
}

#[derive(Serialize, Deserialize)]
struct Save {
    destination: SaveRequest,
    /// The board's own file, if that is written over.
    over: Option<OriginalFile>,
    limit: MemoryLimit,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    message: String,
    warnings: Vec<String>,
}

impl Job for Save {
    type Output = Result<Saved, Box<SaveRefused>>;

    const WORKPLACE: Workplace = Workplace::WorkerUnlessHidden;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let Self { destination, over, limit } = self;
        let document = destination.to_save.document();
        let loss = destination.format.loss(&document, over.as_ref());
        if let Some(loss) =
            loss.clone().filter(|loss| !loss.is_negligible && !destination.accepts_loss)
        {
            let better =
                Format::lossless_for(&document, Some(destination.to_save.usual_format()), limit);
            return Ok(Err(
                SaveRefused { request: destination, loss, lossless_format: better }.into()
            ));
        }
        let SaveRequest { to_save: draft, path, format, .. } = destination;
        // While this is held, the grid has to be copied before it can go on.
        drop(draft);
        files::write(&path, |out| format.write_file(&path, out, &document, limit))
            .map_err(JobError::context(format!("Cannot save {}", display_name(&path))))?;
        let aside =
            loss.filter(|loss| loss.is_negligible).map(|loss| capitalised(&loss.to_string()));
        let aside = aside.map(|aside| format!(". {aside}; RLE can")).unwrap_or_default();
        let is_too_long = files::size(&path).is_some_and(|size| size > INPUT_LIMIT.0);
        let warnings = [
            format.golly_warning(&document).map(String::from),
            is_too_long.then(|| format!("Lifescope itself opens no file over {INPUT_LIMIT}")),
        ];
        let warnings = warnings.into_iter().flatten().collect();
        Ok(Ok(Saved { message: format!("Saved {}{aside}", display_name(&path)), warnings }))
    }
}

pub fn write(
    In(mut destination): In<SaveRequest>,
    grid: Res<Grid>,
    mut documents: ResMut<Documents>,
    mut jobs: ResMut<Jobs>,
) {
    destination.path = files::destination(&destination.path);
    let SaveRequest {
        path, format, to_save: BoardToSave { board, version, generation, .. }, ..
    } = destination.clone();
    let own = &mut documents.entry(board).or_default().file;
    let is_written_over = |own: &&BackingFile| own.path == path || is_same_file(&own.path, &path);
    let over = own.as_ref().filter(is_written_over).map(BackingFile::original);

    // The board moves to its new file at once, so that the next Ctrl+S leaves the old one alone.
    // What was unread in that file stays there until the write has succeeded.
    let until_saved =
        over.clone().unwrap_or(OriginalFile { format: Some(format), unread: Vec::new() });
    let before = own.replace(BackingFile::new(path.clone(), until_saved, generation));
    let job = Save { destination, over, limit: grid.limit() };
    jobs.start_fallible(SAVING, ValidWhile::Always, job, move |outcome, commands| {
        let (is_saved, written) = (matches!(outcome, Ok(Ok(_))), path.clone());
        commands.change(move |documents: &mut Documents| {
            let paper = documents.entry(board).or_default();
            if is_saved {
                paper.saved_version = Some(version);
            }
            match paper.file.as_mut().filter(|file| file.path == written) {
                Some(file) if is_saved => {
                    let original = OriginalFile { format: Some(format), unread: Vec::new() };
                    *file = BackingFile::new(written, original, file.generation);
                }
                Some(_) => paper.file = before,
                None => {}
            }
        });
        match outcome {
            Ok(Ok(Saved { message, warnings })) => {
                commands.queue(Notice::info(message));
                warnings
                    .into_iter()
                    .for_each(|text| commands.queue(warning_notice(text).with_topic(SAVING.name)));
                add_to_recent_files(&path, commands);
            }
            Ok(Err(refused)) => commands.trigger(*refused),
            Err(failure) => {
                commands.trigger(SaveFailed(failure.to_string()));
                commands.queue(Notice::problem(failure).with_topic(SAVING.name));
            }
        }
    });
}
