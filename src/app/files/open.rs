//! Opens a pattern file or a lesson.
//!
//! 1. [`open`] starts an [`OpenFile`] job.
//! 2. The job reads and parses the file in the background, and returns an [`Opened`].
//! 3. [`finish_opening`] receives the result in a later frame. It updates the recent files, and
//!    either reports the error or calls [`Opened::show`].
//! 4. [`Opened::show`] gives the board a tab, or begins the lesson.
//!
//! A file that is named on the command line is read before the window opens, and joins at step 4.
//! So do pasted boards, links and matrices, after their own parsing.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::backup;
use crate::{
    app::{
        boards::{
            BackingFile, Details, NewBoard, Origin, Placement, modified_time, new,
            tabs::{self, OPENING, READING},
        },
        jobs::{Job, JobError, JobQueue, Jobs, ValidWhile},
        notices::Notice,
        platform::{
            FileStore, IS_DESKTOP, RuleTables, files,
            rule_tables::{TableOpened, files_to_read, open_file},
        },
        request::Request,
        settings::Settings,
        simulation::Grid,
    },
    formats::{LoadedDocument, ReadOptions},
    lessons::Lesson,
    library,
    life::{LimitError, MemoryLimit, Rule, timeline::Recording},
    progress::Progress,
    source::{self, Content, display_name, library_name},
};

/// A lesson file has been read, and is to be started.
#[derive(Event)]
pub struct LessonOpened(pub Lesson);

/// The user has opened a folder, whose patterns are to be listed.
#[derive(Event)]
pub struct FolderOpened(pub PathBuf);

/// Starts opening the file at `path`. Of several files that are asked for at once, the first is
/// shown, and the others open out of sight.
pub fn open(
    In(path): In<PathBuf>,
    (grid, tables): (Res<Grid>, Res<RuleTables>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    if path.is_dir() {
        return commands.trigger(FolderOpened(files::destination(&path)));
    }
    if backup::is_backup(&path) {
        return commands.run_with(backup::restore, path);
    }
    let options = tables.read_options(grid.limit());
    let job = OpenFile { path: path.clone(), options };
    let placement = Placement::TakeOverFrom(grid.revision().board_id);
    commands.change(new::withdraw_old_notices);
    jobs.enqueue_fallible(READING, ValidWhile::Always, job, move |result, commands| {
        finish_opening(&path, result, placement, commands)
    });
}

/// The job that reads a pattern or a lesson.
#[derive(Serialize, Deserialize)]
pub struct OpenFile {
    pub path: PathBuf,
    pub options: ReadOptions,
}

impl Job for OpenFile {
    type Output = Opened;

    fn files(&self) -> Vec<PathBuf> {
        files_to_read(Some(&self.path), &self.options)
    }

    fn run(self, _: &Progress) -> Result<Opened, JobError> {
        let Self { path, options } = self;
        let modified = modified_time(&path);
        match source::open_content(open_file, &path, &options).map_err(JobError::new)? {
            Content::Lesson(lesson) => Ok(Opened::Lesson(lesson)),
            Content::Table(rule) => Ok(Opened::Table(rule)),
            Content::Pattern(loaded) => {
                let file = BackingFile::as_read(&path, &loaded, modified);
                board_from(*loaded, file, &path, options)
            }
        }
    }
}

fn board_from(
    loaded: LoadedDocument,
    file: Option<BackingFile>,
    path: &Path,
    options: ReadOptions,
) -> Result<Opened, JobError> {
    let mut details = match library_name(path).and_then(library::find) {
        Some(entry) if files::size(path).is_none() => new::details_of_entry(entry),
        // A soup's name is enough to make it again, so it is not the user's work.
        _ if library_name(path).is_some() && files::size(path).is_none() => {
            Details { origin: Origin::Elsewhere, ..default() }
        }
        _ => Details {
            origin: if file.is_some() { Origin::File } else { Origin::None },
            file,
            ..default()
        },
    };
    // A page cannot read a file again by its name. Another rule may change what is read, and a
    // table's own file may go.
    let needs_more =
        options.rule.is_some() || loaded.document.pattern.rule.table_to_carry().is_some();
    if details.origin != Origin::None && (!IS_DESKTOP || needs_more) {
        details.origin = Origin::Elsewhere;
    }
    Opened::from_loaded(loaded, details, options.memory_limit)
        .map_err(JobError::context(display_name(path)))
}

fn finish_opening(
    path: &Path,
    result: Result<Opened, JobError>,
    placement: Placement,
    commands: &mut Commands,
) {
    match result {
        Ok(opened) => {
            opened.show(placement, commands);
            add_to_recent_files(path, commands);
        }
        Err(error) => {
            commands.queue(Notice::problem(error).with_topic(OPENING.name));
            remove_from_recent_files(path, commands);
        }
    }
}

/// A lesson, a rule table or a board that has been read, and is ready to show.
#[derive(Serialize, Deserialize)]
pub enum Opened {
    Lesson(Lesson),
    Table(Rule),
    Board { board: Box<NewBoard>, warnings: Vec<String> },
}

impl Opened {
    /// Makes a board from a parsed pattern, unless it would exceed `limit`.
    pub fn from_loaded(
        loaded: LoadedDocument,
        details: Details,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let LoadedDocument { document, warnings, .. } = loaded;
        let recording =
            Recording::new(document.pattern.fitted_to(limit)?, document.metadata, limit);
        Ok(Self::Board { board: NewBoard { recording, details }.into(), warnings })
    }

    /// Makes a board with these `details` from a pattern, and leaves a lesson as it is.
    pub fn from_content(
        content: Content,
        details: Details,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        match content {
            Content::Pattern(loaded) => Self::from_loaded(*loaded, details, limit),
            Content::Lesson(lesson) => Ok(Self::Lesson(lesson)),
            Content::Table(rule) => Ok(Self::Table(rule)),
        }
    }

    pub fn show(self, placement: Placement, commands: &mut Commands) {
        match self {
            Self::Lesson(lesson) => commands.trigger(LessonOpened(lesson)),
            Self::Table(rule) => commands.run_with(open_table, (rule, placement)),
            Self::Board { board, warnings } => {
                let rule = board.recording.present.ruleset().rule;
                commands.run_with(tabs::open, (*board, placement));
                commands.run_with(keep_table, (rule, TableOpened::WithPattern));
                show_warnings(warnings, OPENING, commands);
            }
        }
    }
}

/// Keeps a table, and opens an empty board under it. That board is left out while other files are
/// being read, since it would hide the pattern that came with the table.
fn open_table(
    In((rule, placement)): In<(Rule, Placement)>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    if !jobs.has_active_job(READING) {
        commands.run_with(new::open_under, (rule, placement));
    }
    commands.run_with(keep_table, (rule, TableOpened::Alone));
}

/// Keeps the table of `rule`, so that a pattern which only names it can be opened later.
pub fn keep_table(
    In((rule, opened)): In<(Rule, TableOpened)>,
    mut tables: ResMut<RuleTables>,
    store: Option<Res<FileStore>>,
    mut commands: Commands,
) {
    match store.map_or(Ok(false), |store| tables.keep(rule, opened, &store)) {
        Ok(false) => {}
        Ok(true) => commands.queue(Notice::info(format!(
            "To run any other board under {rule}, choose it at the end of the rule menu, on the Board page"
        ))),
        Err(error) => commands.queue(Notice::problem(format!(
            "Cannot keep the rule table {rule} for other patterns: {error}"
        ))),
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
