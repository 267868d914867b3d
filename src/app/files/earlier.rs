//! Lists the autosaved boards, reopens them, and deletes old ones.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::{
    archive::{self, ArchiveSummary, ArchivedBoard},
    autosave::{self, Autosave},
    autosave_files::BOARDS_FOLDER,
    document::{self, BackingFile, FileOfBoard},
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
/// This many of the newest boards are kept, however old they are.
const MIN_BOARDS_KEPT: usize = 30;
/// Any other board is deleted once it is older than this.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// An entry in the list of autosaved boards.
#[derive(Serialize, Deserialize)]
pub struct EarlierBoard {
    pub file_name: String,
    pub saved_at: SystemTime,
    pub summary: ArchiveSummary,
}

/// The list of autosaved boards, which [`refresh_list`] keeps up to date while it is shown.
#[derive(Resource, Default)]
pub struct EarlierBoards {
    /// The boards, newest first.
    pub boards: Vec<Arc<EarlierBoard>>,
    /// The values of [`Autosave::write_count`] and of the clock when the list was made.
    listed_at: Option<(u64, Duration)>,
}

/// Returns the modification time and name of each autosave file, newest first.
fn board_files(store: &FileStore) -> impl Iterator<Item = (SystemTime, String)> + use<> {
    let files = store.list(BOARDS_FOLDER).into_iter();
    files.filter(|(_, name)| name.ends_with(".board") || name.ends_with(".rle"))
}

/// Deletes old boards, and the half-written files that a killed process left behind.
pub fn remove_old_files(store: &FileStore) {
    store.remove_unfinished("");
    store.remove_unfinished(BOARDS_FOLDER);
    for (saved_at, name) in board_files(store).skip(MIN_BOARDS_KEPT) {
        if saved_at.elapsed().is_ok_and(|age| age > MAX_AGE) {
            let _ = store.remove(&name);
        }
    }
}

/// Restores the board that was saved last, and returns whether it did. An unusable file is set
/// aside, and the next newest is tried.
pub fn resume_last_board(store: &FileStore, limit: MemoryLimit, commands: &mut Commands) -> bool {
    for (_, name) in board_files(store) {
        let job = ReopenBoard { store: store.clone(), name: name.clone(), limit };
        match job.read() {
            Ok(archived) => {
                restore(archived, name, commands);
                return true;
            }
            Err(error) => {
                let is_set_aside = error.report(store, &name, commands);
                if !is_set_aside {
                    return false;
                }
            }
        }
    }
    false
}

/// Why an autosaved board could not be read.
#[derive(Serialize, Deserialize)]
struct ReopenError {
    cause: String,
    /// Whether the file itself is at fault, rather than a sound file that cannot be read just now.
    is_file_unusable: bool,
}

impl ReopenError {
    /// Tells the user, and sets the file aside if it is unusable. Returns whether it was set aside.
    fn report(&self, store: &FileStore, name: &str, commands: &mut Commands) -> bool {
        if self.is_file_unusable
            && let Ok(message) = store.set_aside(name, &self.cause)
        {
            commands.queue(Notice::problem(message));
            return true;
        }
        commands.queue(Notice::problem(format!("Cannot reopen a saved board: {}", self.cause)));
        false
    }
}

/// Makes `archived`, which was read from the file `name`, the current board.
fn restore(archived: ArchivedBoard, name: String, commands: &mut Commands) {
    let ArchivedBoard { recording, view: saved_view, file, is_unsaved } = archived;
    let edits = recording.edits();
    let has_run = edits.len() > 1 && recording.present.generation() > edits[0].generation;
    commands.run_with(board::start, recording);
    if has_run {
        let text = "Your board is as you left it. The leftmost button below goes back to its start";
        commands.queue(Notice::info(text).with_topic(OPENING.name));
    }
    let is_unsaved = is_unsaved || file.as_ref().is_some_and(BackingFile::has_changed_on_disk);
    commands.run_with(document::set_file, FileOfBoard { file, is_unsaved });
    if let Some(saved_view) = saved_view {
        commands.change(move |view: &mut View| view.restore(saved_view));
    }
    commands.run(editor::centre_symmetry);
    commands.run_with(autosave::take_over_file, name);
}

/// The job that reads the autosave file `name`.
#[derive(Serialize, Deserialize)]
struct ReopenBoard {
    store: FileStore,
    name: String,
    limit: MemoryLimit,
}

impl ReopenBoard {
    fn read(&self) -> Result<ArchivedBoard, ReopenError> {
        archive::read(&self.store, &self.name, self.limit).map_err(|error| ReopenError {
            cause: error.to_string(),
            is_file_unusable: error.is_file_unusable(),
        })
    }
}

impl Job for ReopenBoard {
    type Output = Result<ArchivedBoard, ReopenError>;

    fn file(&self) -> Option<PathBuf> {
        Some(self.store.path(&self.name))
    }

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        Ok(self.read())
    }
}

/// Starts reopening the autosave file `name`. Its board will replace the current one, paused.
pub fn reopen(
    In(name): In<String>,
    store: Res<FileStore>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let store = store.clone();
    let job = ReopenBoard { store: store.clone(), name: name.clone(), limit: grid.limit() };
    jobs.enqueue(OPENING, ValidWhile::SameBoard(grid.revision()), job, move |result, commands| {
        finish_reopening(result, &store, name, commands)
    });
}

fn finish_reopening(
    result: Result<ArchivedBoard, ReopenError>,
    store: &FileStore,
    name: String,
    commands: &mut Commands,
) {
    match result {
        Ok(archived) => replace_board_with_consent(commands, |commands| {
            restore(archived, name, commands);
            commands.change(Playback::pause);
        }),
        Err(error) => {
            error.report(store, &name, commands);
            commands.change(|earlier: &mut EarlierBoards| earlier.listed_at = None);
        }
    }
}

/// The job that reads the summary of each autosave file.
#[derive(Serialize, Deserialize)]
struct ListBoards {
    store: FileStore,
    /// The previous list. Those of its files that are unchanged need not be read again.
    known: Vec<Arc<EarlierBoard>>,
    limit: MemoryLimit,
}

impl ListBoards {
    /// Returns the list's entry for a file, or `None` if the file cannot be read.
    fn entry(&self, saved_at: SystemTime, file_name: String) -> Option<Arc<EarlierBoard>> {
        let mut known = self.known.iter();
        if let Some(board) =
            known.find(|board| board.saved_at == saved_at && board.file_name == file_name)
        {
            return Some(board.clone());
        }
        let summary = archive::read_summary(&self.store, &file_name, self.limit).ok()?;
        Some(Arc::new(EarlierBoard { file_name, saved_at, summary }))
    }
}

impl Job for ListBoards {
    type Output = Vec<Arc<EarlierBoard>>;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let files = board_files(&self.store);
        Ok(files.filter_map(|(saved_at, name)| self.entry(saved_at, name)).collect())
    }
}

/// Lists the boards again if the list is out of date. Run it in each frame that shows the list.
pub fn refresh_list(
    mut earlier: ResMut<EarlierBoards>,
    autosave: Res<Autosave>,
    store: Res<FileStore>,
    grid: Res<Grid>,
    time: Res<Time<Real>>,
    mut jobs: ResMut<Jobs>,
) {
    /// Other windows write files too, so the list also goes stale with time.
    const FRESH_FOR: Duration = Duration::from_secs(10);
    let is_fresh = |(writes, at)| writes == autosave.write_count && time.elapsed() < at + FRESH_FOR;
    if !earlier.listed_at.is_some_and(is_fresh) && !jobs.has_active_job(LISTING) {
        earlier.listed_at = Some((autosave.write_count, time.elapsed()));
        let known = earlier.boards.clone();
        let job = ListBoards { store: store.clone(), known, limit: grid.limit() };
        jobs.enqueue(LISTING, ValidWhile::Always, job, set_list);
    }
}

fn set_list(boards: Vec<Arc<EarlierBoard>>, commands: &mut Commands) {
    commands.change(|earlier: &mut EarlierBoards| earlier.boards = boards);
}
