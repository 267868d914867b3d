//! Opening a pattern or a lesson.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::document::{self, Home};
use crate::{
    app::{
        edit::{
            board::{self, OPENING},
            consent::replacing_the_board,
        },
        jobs::{Basis, Failure, Job, Jobs},
        notices::Notice,
        platform::{IS_DESKTOP, files},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    formats::{Loaded, Original, ReadOptions},
    lessons::Lesson,
    life::{LimitError, MemoryLimit, history::Recording},
    progress::Progress,
    source::{self, shown},
};

#[derive(Event)]
pub struct LessonOpened(pub Lesson);

#[derive(Serialize, Deserialize)]
pub struct Open {
    pub path: PathBuf,
    pub options: ReadOptions,
}

#[derive(Serialize, Deserialize)]
pub enum Opened {
    Lesson(Lesson),
    Board { recording: Box<Recording>, file: Option<Home>, warnings: Vec<String> },
}

impl Job for Open {
    type Output = Opened;

    fn file(&self) -> Option<PathBuf> {
        Some(self.path.clone())
    }

    fn run(self, _: &Progress) -> Result<Opened, Failure> {
        let Self { path, options } = self;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let lesson = files::open(&path).map_err(Into::into).and_then(Lesson::read);
            return lesson.map(Opened::Lesson).map_err(Failure::of(shown(&path)));
        }
        let modified = document::modified(&path);
        let loaded =
            source::open_with(|| files::open(&path), &path, options).map_err(Failure::new)?;
        let file = files::home(&path).map(|path| {
            let Original { format, unread } = loaded.original.clone();
            Home { path, format, unread, generation: loaded.document.state.generation, modified }
        });
        Opened::board(loaded, file, options.memory_limit).map_err(Failure::of(shown(&path)))
    }
}

impl Opened {
    pub fn board(
        loaded: Loaded,
        file: Option<Home>,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let Loaded { document, warnings, .. } = loaded;
        let recording = Recording::new(document.state.fitted(limit)?, document.about, limit);
        Ok(Self::Board { recording: recording.into(), file, warnings })
    }

    /// Takes the place of the board, paused.
    pub fn show(self, commands: &mut Commands) {
        replacing_the_board(commands, |commands| match self {
            Self::Lesson(lesson) => commands.trigger(LessonOpened(lesson)),
            Self::Board { recording, file, warnings } => {
                commands.run_with(board::start, *recording);
                commands.run_with(document::adopt, (file, false));
                commands.change(Playback::pause);
                warnings
                    .into_iter()
                    .for_each(|text| commands.queue(note(text).about(OPENING.name)));
            }
        });
    }
}

pub fn open(In(path): In<PathBuf>, grid: Res<Grid>, mut jobs: ResMut<Jobs>) {
    let options = ReadOptions { memory_limit: grid.limit(), ..default() };
    let job = Open { path: path.clone(), options };
    jobs.attempt(
        OPENING,
        Basis::Board(grid.revision()),
        job,
        move |outcome, commands| match outcome {
            Ok(opened) => {
                opened.show(commands);
                remember(&path, commands);
            }
            Err(failure) => {
                commands.queue(Notice::problem(failure).about(OPENING.name));
                let path = files::destination(&path);
                commands.change(move |settings: &mut Settings| {
                    settings.recent_files.retain(|file| *file != path)
                });
            }
        },
    );
}

/// Lists a file as recent.
pub fn remember(path: &Path, commands: &mut Commands) {
    // A page cannot open a file again by its name.
    if let Some(file) = files::home(path).filter(|_| IS_DESKTOP) {
        commands.change(|settings: &mut Settings| settings.remember(file));
    }
}

pub fn note(warning: String) -> Notice {
    Notice::problem(format!("Note: {warning}"))
}
