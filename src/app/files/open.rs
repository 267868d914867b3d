//! Opens a pattern file or a lesson.
//!
//! 1. [`open`] starts an [`OpenFile`] job, which is dropped if the board is replaced meanwhile.
//! 2. The job reads and parses the file in the background, and returns an [`Opened`].
//! 3. [`finish_opening`] receives the result in a later frame. It updates the recent files, and
//!    either reports the error or calls [`Opened::show`].
//! 4. [`Opened::show`] first asks the user's consent if a lesson is using the grid. Then
//!    [`Opened::replace_board`] starts the new board, paused, and records the file that it is from.
//!
//! A file that is named on the command line is read before the window opens, and joins at step 4.
//! So do pasted boards, links and matrices, after their own parsing.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::document::{self, BackingFile, FileOfBoard};
use crate::{
    app::{
        edit::{
            board::{self, OPENING},
            consent::replace_board_with_consent,
        },
        jobs::{Job, JobError, JobQueue, Jobs, ValidWhile},
        notices::Notice,
        platform::{IS_DESKTOP, files},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    formats::{LoadedDocument, OriginalFile, ReadOptions},
    lessons::Lesson,
    life::{LimitError, MemoryLimit, timeline::Recording},
    progress::Progress,
    source::{self, display_name},
};

/// A lesson file has been read, and is to be started.
#[derive(Event)]
pub struct LessonOpened(pub Lesson);

/// Starts opening the file at `path`.
pub fn open(In(path): In<PathBuf>, grid: Res<Grid>, mut jobs: ResMut<Jobs>) {
    let options = ReadOptions { memory_limit: grid.limit(), ..default() };
    let job = OpenFile { path: path.clone(), options };
    let valid_while = ValidWhile::SameBoard(grid.revision());
    jobs.enqueue_fallible(OPENING, valid_while, job, move |result, commands| {
        finish_opening(&path, result, commands)
    });
}

/// The job that reads a pattern, or a lesson if the file's extension is `toml`.
#[derive(Serialize, Deserialize)]
pub struct OpenFile {
    pub path: PathBuf,
    pub options: ReadOptions,
}

impl Job for OpenFile {
    type Output = Opened;

    fn file(&self) -> Option<PathBuf> {
        Some(self.path.clone())
    }

    fn run(self, _: &Progress) -> Result<Opened, JobError> {
        let Self { path, options } = self;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            read_lesson(&path)
        } else {
            read_pattern(&path, options)
        }
    }
}

fn read_lesson(path: &Path) -> Result<Opened, JobError> {
    let lesson = files::open(path).map_err(Into::into).and_then(Lesson::read);
    lesson.map(Opened::Lesson).map_err(JobError::context(display_name(path)))
}

fn read_pattern(path: &Path, options: ReadOptions) -> Result<Opened, JobError> {
    // The time is taken first, so that a change during the read counts as a change on disk.
    let modified = document::modified_time(path);
    let loaded = source::open_with(|| files::open(path), path, options).map_err(JobError::new)?;
    let OriginalFile { format, unread } = loaded.original.clone();
    let generation = loaded.document.pattern.generation;
    let file = files::backing_path(path).map(|path| BackingFile {
        path,
        format,
        unread,
        generation,
        modified,
    });
    Opened::from_loaded(loaded, file, options.memory_limit)
        .map_err(JobError::context(display_name(path)))
}

fn finish_opening(path: &Path, result: Result<Opened, JobError>, commands: &mut Commands) {
    match result {
        Ok(opened) => {
            opened.show(commands);
            add_to_recent_files(path, commands);
        }
        Err(error) => {
            commands.queue(Notice::problem(error).with_topic(OPENING.name));
            remove_from_recent_files(path, commands);
        }
    }
}

/// A lesson or a board that has been read, and is ready to show.
#[derive(Serialize, Deserialize)]
pub enum Opened {
    Lesson(Lesson),
    Board { recording: Box<Recording>, file: Option<BackingFile>, warnings: Vec<String> },
}

impl Opened {
    /// Makes a board from a parsed pattern, unless it would exceed `limit`.
    pub fn from_loaded(
        loaded: LoadedDocument,
        file: Option<BackingFile>,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let LoadedDocument { document, warnings, .. } = loaded;
        let recording =
            Recording::new(document.pattern.fitted_to(limit)?, document.metadata, limit);
        Ok(Self::Board { recording: recording.into(), file, warnings })
    }

    /// Replaces the current board. If a lesson is using the grid, the user must agree first.
    pub fn show(self, commands: &mut Commands) {
        replace_board_with_consent(commands, |commands| self.replace_board(commands));
    }

    fn replace_board(self, commands: &mut Commands) {
        match self {
            Self::Lesson(lesson) => commands.trigger(LessonOpened(lesson)),
            Self::Board { recording, file, warnings } => {
                commands.run_with(board::start, *recording);
                commands.run_with(document::set_file, FileOfBoard { file, is_unsaved: false });
                commands.change(Playback::pause);
                show_warnings(warnings, OPENING, commands);
            }
        }
    }
}

pub fn add_to_recent_files(path: &Path, commands: &mut Commands) {
    // A web page cannot open a file again by its name.
    if IS_DESKTOP && let Some(file) = files::backing_path(path) {
        commands.change(|settings: &mut Settings| settings.add_recent_file(file));
    }
}

fn remove_from_recent_files(path: &Path, commands: &mut Commands) {
    let path = files::destination(path);
    commands.change(move |settings: &mut Settings| settings.remove_recent_file(&path));
}

/// Shows a job's warnings as notices, which the next success in `queue` withdraws.
pub fn show_warnings(warnings: Vec<String>, queue: JobQueue, commands: &mut Commands) {
    for warning in warnings {
        commands.queue(Notice::problem(format!("Note: {warning}")).with_topic(queue.name));
    }
}
