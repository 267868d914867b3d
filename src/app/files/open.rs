//! Opening a pattern or a lesson.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::document::{self, BackingFile};
use crate::{
    app::{
        edit::{
            board::{self, OPENING},
            consent::replace_board_with_consent,
        },
        jobs::{Job, JobError, Jobs, ValidWhile},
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

#[derive(Event)]
pub struct LessonOpened(pub Lesson);

#[derive(Serialize, Deserialize)]
pub struct OpenFile {
    pub path: PathBuf,
    pub options: ReadOptions,
}

#[derive(Serialize, Deserialize)]
pub enum Opened {
    Lesson(Lesson),
    Board { recording: Box<Recording>, file: Option<BackingFile>, warnings: Vec<String> },
}

impl Job for OpenFile {
    type Output = Opened;

    fn file(&self) -> Option<PathBuf> {
        Some(self.path.clone())
    }

    fn run(self, _: &Progress) -> Result<Opened, JobError> {
        let Self { path, options } = self;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let lesson = files::open(&path).map_err(Into::into).and_then(Lesson::read);
            return lesson.map(Opened::Lesson).map_err(JobError::context(display_name(&path)));
        }
        let modified = document::modified_time(&path);
        let loaded =
            source::open_with(|| files::open(&path), &path, options).map_err(JobError::new)?;
        let file = files::home(&path).map(|path| {
            let OriginalFile { format, unread } = loaded.original.clone();
            BackingFile {
                path,
                format,
                unread,
                generation: loaded.document.state.generation,
                modified,
            }
        });
        Opened::from_loaded(loaded, file, options.memory_limit)
            .map_err(JobError::context(display_name(&path)))
    }
}

impl Opened {
    pub fn from_loaded(
        loaded: LoadedDocument,
        file: Option<BackingFile>,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let LoadedDocument { document, warnings, .. } = loaded;
        let recording = Recording::new(document.state.fitted_to(limit)?, document.about, limit);
        Ok(Self::Board { recording: recording.into(), file, warnings })
    }

    /// Takes the place of the board, paused.
    pub fn show(self, commands: &mut Commands) {
        replace_board_with_consent(commands, |commands| match self {
            Self::Lesson(lesson) => commands.trigger(LessonOpened(lesson)),
            Self::Board { recording, file, warnings } => {
                commands.run_with(board::start, *recording);
                commands.run_with(document::adopt, (file, false));
                commands.change(Playback::pause);
                warnings
                    .into_iter()
                    .for_each(|text| commands.queue(warning_notice(text).with_topic(OPENING.name)));
            }
        });
    }
}

pub fn open(In(path): In<PathBuf>, grid: Res<Grid>, mut jobs: ResMut<Jobs>) {
    let options = ReadOptions { memory_limit: grid.limit(), ..default() };
    let job = OpenFile { path: path.clone(), options };
    jobs.start_fallible(
        OPENING,
        ValidWhile::SameBoard(grid.revision()),
        job,
        move |outcome, commands| match outcome {
            Ok(opened) => {
                opened.show(commands);
                add_to_recent_files(&path, commands);
            }
            Err(failure) => {
                commands.queue(Notice::problem(failure).with_topic(OPENING.name));
                let path = files::destination(&path);
                commands.change(move |settings: &mut Settings| {
                    settings.recent_files.retain(|file| *file != path)
                });
            }
        },
    );
}

/// Lists a file as recent.
pub fn add_to_recent_files(path: &Path, commands: &mut Commands) {
    // A page cannot open a file again by its name.
    if let Some(file) = files::home(path).filter(|_| IS_DESKTOP) {
        commands.change(|settings: &mut Settings| settings.add_recent_file(file));
    }
}

pub fn warning_notice(warning: String) -> Notice {
    Notice::problem(format!("Note: {warning}"))
}
