//! Boards that were saved automatically: listing them, and taking one up again.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::{
    archive::{self, ArchiveSummary, ArchivedBoard},
    autosave::{self, Autosave},
    document,
    slots::BOARDS_FOLDER,
};
use crate::{
    app::{
        edit::{
            board::{self, OPENING},
            consent::replace_board_with_consent,
            editor,
        },
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{FileStore, Workplace},
        request::Request,
        simulation::{Grid, Playback},
        view::View,
    },
    life::MemoryLimit,
    progress::Progress,
};

const LISTING: JobQueue = JobQueue::quiet("listing", QueuePolicy::NewestOnly);
/// A board is deleted once it is both beyond this many and older than [`KEPT_FOR`].
const KEPT: usize = 30;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
pub struct EarlierBoard {
    pub file_name: String,
    pub saved_at: SystemTime,
    pub summary: ArchiveSummary,
}

#[derive(Resource, Default)]
pub struct EarlierBoards {
    /// Newest first.
    pub boards: Vec<Arc<EarlierBoard>>,
    /// The count of autosave's writes, and the time, at which the list was made.
    listed_at: Option<(u64, Duration)>,
}

fn boards_in(store: &FileStore) -> impl Iterator<Item = (SystemTime, String)> + use<> {
    let is_board = |name: &str| name.ends_with(".board") || name.ends_with(".rle");
    store.list(BOARDS_FOLDER).into_iter().filter(move |file| is_board(&file.1))
}

/// Deletes old boards, and what a killed window left half written.
pub fn remove_old_files(store: &FileStore) {
    ["", BOARDS_FOLDER].into_iter().for_each(|folder| store.remove_unfinished(folder));
    let is_old = |file: &(SystemTime, _)| file.0.elapsed().is_ok_and(|age| age > KEPT_FOR);
    boards_in(store).skip(KEPT).filter(is_old).for_each(|file| drop(store.remove(&file.1)));
}

/// Takes up the board that was saved last, and returns whether there was one. Any newer file that
/// cannot be read is set aside.
pub fn resume_last_board(store: &FileStore, limit: MemoryLimit, commands: &mut Commands) -> bool {
    for (_, name) in boards_in(store) {
        match Reopen(store.clone(), name.clone(), limit).read() {
            Ok(archived) => {
                take_up(archived, name, commands);
                return true;
            }
            Err(unread) if unread.report(store, &name, commands) => {}
            Err(_) => return false,
        }
    }
    false
}

/// Why a board could not be read.
#[derive(Serialize, Deserialize)]
struct Unread {
    cause: String,
    is_the_files_fault: bool,
}

impl Unread {
    /// Tells the user, and sets a faulty file aside. Returns whether it did.
    fn report(&self, store: &FileStore, name: &str, commands: &mut Commands) -> bool {
        let aside =
            self.is_the_files_fault.then(|| store.set_aside(name, &self.cause).ok()).flatten();
        let is_set_aside = aside.is_some();
        let told = aside.unwrap_or_else(|| format!("Cannot reopen a saved board: {}", self.cause));
        commands.queue(Notice::problem(told));
        is_set_aside
    }
}

fn take_up(
    ArchivedBoard { recording, view, file, is_unsaved }: ArchivedBoard,
    name: String,
    commands: &mut Commands,
) {
    let edits = recording.edits();
    let has_run = edits.len() > 1 && recording.present.generation() > edits[0].generation;
    commands.run_with(board::start, recording);
    if has_run {
        let told = "Your board is as you left it. The leftmost button below goes back to its start";
        commands.queue(Notice::info(told).with_topic(OPENING.name));
    }
    let is_unsaved =
        is_unsaved || file.as_ref().is_some_and(document::BackingFile::has_changed_on_disk);
    commands.run_with(document::adopt, (file, is_unsaved));
    commands.change(move |own: &mut View| view.into_iter().for_each(|place| own.restore(place)));
    commands.run(editor::centre_symmetry);
    commands.run_with(autosave::take_over_file, name);
}

#[derive(Serialize, Deserialize)]
struct Reopen(FileStore, String, MemoryLimit);

impl Reopen {
    fn read(&self) -> Result<ArchivedBoard, Unread> {
        archive::read(&self.0, &self.1, self.2).map_err(|error| Unread {
            cause: error.to_string(),
            is_the_files_fault: error.is_file_unusable(),
        })
    }
}

impl Job for Reopen {
    type Output = Result<ArchivedBoard, Unread>;

    fn file(&self) -> Option<PathBuf> {
        Some(self.0.path(&self.1))
    }

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        Ok(self.read())
    }
}

pub fn reopen(
    In(name): In<String>,
    store: Res<FileStore>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let store = store.clone();
    let job = Reopen(store.clone(), name.clone(), grid.limit());
    jobs.start(OPENING, ValidWhile::SameBoard(grid.revision()), job, move |read, commands| {
        match read {
            Ok(archived) => replace_board_with_consent(commands, |commands| {
                take_up(archived, name, commands);
                commands.change(Playback::pause);
            }),
            Err(unread) => {
                unread.report(&store, &name, commands);
                commands.change(|earlier: &mut EarlierBoards| earlier.listed_at = None);
            }
        }
    });
}

/// With the last list, whose files need not be read again.
#[derive(Serialize, Deserialize)]
struct List(FileStore, Vec<Arc<EarlierBoard>>, MemoryLimit);

impl Job for List {
    type Output = Vec<Arc<EarlierBoard>>;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let Self(store, known, limit) = self;
        let listed = |(saved, name): (SystemTime, String)| {
            let known =
                known.iter().find(|board| (board.saved_at, &board.file_name) == (saved, &name));
            known.cloned().or_else(|| {
                let summary = archive::read_summary(&store, &name, limit).ok()?;
                Some(Arc::new(EarlierBoard { file_name: name, saved_at: saved, summary }))
            })
        };
        Ok(boards_in(&store).filter_map(listed).collect())
    }
}

/// To be run in each frame that the list is shown.
pub fn refresh_list(
    mut earlier: ResMut<EarlierBoards>,
    autosave: Res<Autosave>,
    store: Res<FileStore>,
    grid: Res<Grid>,
    time: Res<Time<Real>>,
    mut jobs: ResMut<Jobs>,
) {
    /// Other windows write too.
    const FRESH_FOR: Duration = Duration::from_secs(10);
    let is_fresh = |(writes, at)| writes == autosave.write_count && time.elapsed() < at + FRESH_FOR;
    if !earlier.listed_at.is_some_and(is_fresh) && !jobs.is_running(LISTING) {
        earlier.listed_at = Some((autosave.write_count, time.elapsed()));
        let job = List(store.clone(), earlier.boards.clone(), grid.limit());
        jobs.start(LISTING, ValidWhile::Always, job, |boards, commands| {
            commands.change(|earlier: &mut EarlierBoards| earlier.boards = boards);
        });
    }
}
