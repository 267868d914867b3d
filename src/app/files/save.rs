//! Writing a pattern to a file of the user's.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    document::{Documents, Home, Version},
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
    formats::{Document, Format, INPUT_LIMIT, Loss, Original},
    life::{MemoryLimit, history::Recording},
    progress::Progress,
    source::{is_same_file, shown},
    text::capitalised,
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

    fn document(&self) -> Document {
        let Self { generation, recording, .. } = self;
        let is_present = *generation == recording.present.generation();
        let state = if is_present { recording.present.state() } else { recording.start() };
        Document { state, about: (*recording.about).clone() }
    }

    pub fn outgrows(&self, format: Format) -> bool {
        format != Format::Mc && self.usual_format() == Format::Mc
    }
}

/// A draft, and the file that it is to be written to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Destination {
    pub draft: Draft,
    pub path: PathBuf,
    pub format: Format,
    /// Whether the user has seen what the file will lack, and wants it all the same.
    pub accepts_loss: bool,
}

/// Nothing was written, because it would have lost something.
#[derive(Event, Clone, Serialize, Deserialize)]
pub struct SaveRefused {
    pub destination: Destination,
    pub loss: Loss,
    /// A format that holds the whole board.
    pub better: Format,
}

#[derive(Serialize, Deserialize)]
struct Save {
    destination: Destination,
    /// The board's own file, if that is written over.
    over: Option<Original>,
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

    fn run(self, _: &Progress) -> Result<Self::Output, Failure> {
        let Self { destination, over, limit } = self;
        let document = destination.draft.document();
        let loss = destination.format.loss(&document, over.as_ref());
        if let Some(loss) = loss.clone().filter(|loss| !loss.is_slight && !destination.accepts_loss)
        {
            let better = Format::holding(&document, Some(destination.draft.usual_format()), limit);
            return Ok(Err(SaveRefused { destination, loss, better }.into()));
        }
        let Destination { draft, path, format, .. } = destination;
        // While this is held, the grid has to be copied before it can go on.
        drop(draft);
        files::write(&path, |out| format.write_file(&path, out, &document, limit))
            .map_err(Failure::of(format!("Cannot save {}", shown(&path))))?;
        let aside = loss.filter(|loss| loss.is_slight).map(|loss| capitalised(&loss.to_string()));
        let aside = aside.map(|aside| format!(". {aside}; RLE can")).unwrap_or_default();
        let is_too_long = files::size(&path).is_some_and(|size| size > INPUT_LIMIT.0);
        let warnings = [
            format.trouble_in_golly(&document).map(String::from),
            is_too_long.then(|| format!("Lifescope itself opens no file over {INPUT_LIMIT}")),
        ];
        let warnings = warnings.into_iter().flatten().collect();
        Ok(Ok(Saved { message: format!("Saved {}{aside}", shown(&path)), warnings }))
    }
}

pub fn write(
    In(mut destination): In<Destination>,
    grid: Res<Grid>,
    mut documents: ResMut<Documents>,
    mut jobs: ResMut<Jobs>,
) {
    destination.path = files::destination(&destination.path);
    let Destination { path, format, draft: Draft { board, version, generation, .. }, .. } =
        destination.clone();
    let own = &mut documents.entry(board).or_default().file;
    let is_written_over = |own: &&Home| own.path == path || is_same_file(&own.path, &path);
    let over = own.as_ref().filter(is_written_over).map(Home::original);

    // The board moves to its new file at once, so that the next Ctrl+S leaves the old one alone.
    // What was unread in that file stays there until the write has succeeded.
    let until_saved = over.clone().unwrap_or(Original { format: Some(format), unread: Vec::new() });
    let before = own.replace(Home::new(path.clone(), until_saved, generation));
    let job = Save { destination, over, limit: grid.limit() };
    jobs.attempt(SAVING, Basis::Nothing, job, move |outcome, commands| {
        let (is_saved, written) = (matches!(outcome, Ok(Ok(_))), path.clone());
        commands.change(move |documents: &mut Documents| {
            let paper = documents.entry(board).or_default();
            if is_saved {
                paper.saved = Some(version);
            }
            match paper.file.as_mut().filter(|file| file.path == written) {
                Some(file) if is_saved => {
                    let original = Original { format: Some(format), unread: Vec::new() };
                    *file = Home::new(written, original, file.generation);
                }
                Some(_) => paper.file = before,
                None => {}
            }
        });
        match outcome {
            Ok(Ok(Saved { message, warnings })) => {
                commands.queue(Notice::info(message));
                warnings.into_iter().for_each(|text| commands.queue(note(text).about(SAVING.name)));
                remember(&path, commands);
            }
            Ok(Err(refused)) => commands.trigger(*refused),
            Err(failure) => {
                commands.trigger(SaveFailed(failure.to_string()));
                commands.queue(Notice::problem(failure).about(SAVING.name));
            }
        }
    });
}
