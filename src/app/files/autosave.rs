//! Saves boards in the data folder automatically, so that no work is lost.
//!
//! 1. At the end of each frame, [`schedule_save`] compares the current board with what it saw
//!    last. A change, such as a stroke, makes a write due after [`SAVE_DELAY`]. A board that is
//!    only running waits for [`LONG_SAVE_DELAY`].
//! 2. When the write is due, [`write_now`] captures the board and adds it to the unwritten boards,
//!    under the file name that [`AutosaveFiles`] chooses. It then starts a [`WriteBoards`] job.
//! 3. The job writes each unwritten board in the background, in the format of [`archive`].
//! 4. [`finish_write`] removes those boards from the list. If the job has failed, they stay on the
//!    list, and another write is due after [`RETRY_DELAY`].
//!
//! Two more paths lead to the same job. [`save_replaced_board`] adds a board that the user leaves
//! for another. And the program may exit without running another frame, so dropping [`Autosave`]
//! adds a last write to the [`ExitJobs`].

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    archive::{self, ArchivedBoard},
    autosave_files::{AutosaveFiles, BOARDS_FOLDER},
    document::{ContentVersion, Documents, SaveStatus},
    save::SaveFailed,
};
use crate::{
    app::{
        jobs::{ExitJobs, Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        platform::{FileStore, Workplace},
        request::Request,
        settings::records::{RETRY_DELAY, SAVE_DELAY, SaveSystems, is_due},
        simulation::{BoardAtExit, BoardReplaced, CapturedBoard, Grid, Playback},
        view::{View, camera::SavedView},
    },
    progress::Progress,
    text::excerpt,
};

const AUTOSAVING: JobQueue = JobQueue::quiet("autosave", QueuePolicy::Saves);
/// How long a write waits if the board is only running, or is large and only the view has moved.
const LONG_SAVE_DELAY: Duration = Duration::from_secs(30);
/// A board with more tiles than this is not written again soon just because the view has moved.
const QUICK_WRITE_TILES: u64 = 1024;

pub fn plugin(app: &mut App) {
    let Some(store) = app.world().get_resource::<FileStore>().cloned() else { return };
    let exit_jobs = app.world().resource::<Jobs>().at_exit.clone();
    let board_at_exit =
        app.world_mut().resource_mut::<Grid>().leave_board_at_exit(exit_jobs.clone());
    let mut autosave = Autosave::default();
    autosave.at_exit = Some(SaveAtExit { store, exit_jobs, board_at_exit });
    app.insert_resource(autosave).add_observer(save_replaced_board);
    app.add_systems(Last, schedule_save.in_set(SaveSystems));
}

/// Tracks which boards have yet to be autosaved, and when. It is absent if nothing can be stored.
#[derive(Resource, Default)]
pub struct Autosave {
    pub files: AutosaveFiles,
    /// The current board as it was last seen.
    seen: Option<SeenBoard>,
    /// The file that holds `seen`, or will once `unwritten` is written. It is `None` if the board
    /// has changed since it was last captured.
    seen_file: Option<String>,
    /// The boards that are not yet known to be written, each after its file's name, oldest first.
    unwritten: Vec<(String, Arc<ArchivedBoard>)>,
    /// When the next write is due, in real time since launch.
    due: Option<Duration>,
    /// Increases whenever the files change, so that a list of them can tell that it is stale.
    pub write_count: u64,
    at_exit: Option<SaveAtExit>,
}

/// What the last write needs, once the world has gone.
struct SaveAtExit {
    store: FileStore,
    exit_jobs: ExitJobs,
    board_at_exit: BoardAtExit,
}

/// Everything about the current board whose change calls for a write. It is cheap to compare.
#[derive(Clone, PartialEq)]
struct SeenBoard {
    revision: Revision,
    version: ContentVersion,
    status: SaveStatus,
    view: SavedView,
}

impl Autosave {
    /// Adds a board to the unwritten ones, in place of any that was waiting for the same file.
    /// See [`AutosaveFiles::file_for`] for `may_never_return`.
    fn add(
        &mut self,
        capture: CapturedBoard,
        status: SaveStatus,
        view: SavedView,
        may_never_return: bool,
    ) {
        let is_unsaved = status.saved_version != Some(ContentVersion::of_capture(&capture));
        // The first edit is the board's starting pattern.
        let has_user_work = is_unsaved || capture.recording.edits().len() > 1;
        let name = self.files.file_for(&capture, has_user_work, may_never_return);
        let recording = capture.recording;
        let board = ArchivedBoard { recording, view: Some(view), file: status.file, is_unsaved };
        self.unwritten.retain(|(other_name, _)| *other_name != name);
        self.unwritten.push((name.clone(), Arc::new(board)));
        self.seen_file = Some(name);
    }

    /// Adds the current board to the unwritten ones, if it has changed since it was last added.
    fn add_current_board(&mut self, capture: CapturedBoard) {
        if let Some(seen) = self.seen.clone().filter(|_| self.seen_file.is_none()) {
            let may_never_return = false;
            self.add(capture, seen.status, seen.view, may_never_return);
        }
    }

    /// Makes a write due at `time`, unless one is due sooner.
    fn write_by(&mut self, time: Duration) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    /// Removes `written` from the unwritten boards. Any that were added since the write began stay.
    fn mark_as_written(&mut self, written: &[Weak<ArchivedBoard>]) {
        for written in written {
            self.unwritten.retain(|(_, board)| Arc::as_ptr(board) != written.as_ptr());
        }
        self.write_count += 1;
    }
}

/// The resources that the autosave systems share.
#[derive(SystemParam)]
pub struct AutosaveParams<'w> {
    autosave: ResMut<'w, Autosave>,
    grid: Res<'w, Grid>,
    documents: Res<'w, Documents>,
    view: Res<'w, View>,
    store: Res<'w, FileStore>,
    time: Res<'w, Time<Real>>,
}

impl AutosaveParams<'_> {
    /// Returns the current board, unless it is a lesson's or the blank one, which are never saved.
    fn current_board(&self) -> Option<SeenBoard> {
        self.grid.is_users_board().then(|| SeenBoard {
            revision: self.grid.revision(),
            version: ContentVersion::of_grid(&self.grid),
            status: self.documents.current_status(&self.grid),
            view: self.view.to_saved(),
        })
    }
}

/// Renames the autosave file `name`, from which the current board has just been reopened, and makes
/// it this window's own. The new name ensures that no two windows ever write to the same file.
pub fn take_over_file(In(name): In<String>, mut params: AutosaveParams) {
    let Some(board) = params.current_board() else { return };
    let autosave = &mut *params.autosave;
    let new_name =
        autosave.files.adopt(board.revision.board_id, board.version.last_edit).to_owned();
    let is_renamed = name.ends_with(".board") && params.store.rename(&name, &new_name).is_ok();
    // The next launch resumes the newest file. Just after launch this file is already the newest,
    // so it need not be written again.
    if is_renamed && autosave.write_count == 0 && autosave.unwritten.is_empty() {
        autosave.seen = Some(board);
        autosave.seen_file = Some(new_name);
    }
    autosave.write_count += 1;
}

/// Adds the board that the user has just left to the unwritten ones, and schedules the write.
fn save_replaced_board(replaced: On<BoardReplaced>, mut params: AutosaveParams) {
    let Some(previous) = replaced.previous.clone() else { return };
    let board = previous.board_id;
    let now = params.time.elapsed();
    let autosave = &mut *params.autosave;
    let status = params.documents.status_of(board);
    // A new board can take a lesson's place without this one ever being shown again. But the user
    // can also come back and redo, so the board's file must not lose its undone edits meanwhile.
    let is_set_aside = params.grid.is_lent();
    if is_set_aside {
        autosave.files.mark_as_left(board);
    }
    autosave.add(previous, status, params.view.to_saved(), replaced.is_new || is_set_aside);
    let has_own_file = autosave.files.mark_as_left(board);
    autosave.write_by(if has_own_file { now } else { now + SAVE_DELAY });
    autosave.seen = None;
}

/// Schedules a write if the current board has changed, and starts the write once it is due.
fn schedule_save(
    mut params: AutosaveParams,
    playback: Res<Playback>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    let board = params.current_board();
    let now = params.time.elapsed();
    let autosave = &mut *params.autosave;
    if let Some(board) = board.filter(|board| autosave.seen.as_ref() != Some(board)) {
        let can_wait = autosave.seen.as_ref().is_some_and(|seen| {
            let is_unedited = seen.version == board.version && seen.status == board.status;
            let is_large_and_still = seen.revision == board.revision
                && params.grid.present().tile_count() > QUICK_WRITE_TILES;
            is_unedited && (playback.is_playing() || is_large_and_still)
        });
        autosave.write_by(now + if can_wait { LONG_SAVE_DELAY } else { SAVE_DELAY });
        autosave.seen = Some(board);
        autosave.seen_file = None;
    }
    if autosave.due.is_some_and(|due| is_due(due, now)) && !jobs.has_active_job(AUTOSAVING) {
        commands.run(write_now);
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        if let Some(SaveAtExit { store, exit_jobs, board_at_exit }) = self.at_exit.take() {
            let autosave = std::mem::take(self);
            exit_jobs.add(move || last_write(autosave, store, &board_at_exit));
        }
    }
}

/// Returns the job that writes whatever is unsaved as the program exits.
fn last_write(
    mut autosave: Autosave,
    store: FileStore,
    board_at_exit: &BoardAtExit,
) -> WriteBoards {
    // If another window has taken the board's file over, the board has to be written again.
    autosave.seen_file.take_if(|name| !store.exists(name));
    if let Some(board) = board_at_exit.get() {
        autosave.add_current_board(board.clone());
    }
    WriteBoards { store, boards: std::mem::take(&mut autosave.unwritten) }
}

/// Starts the job that writes every unwritten board, including the current one if it has changed.
pub fn write_now(mut params: AutosaveParams, mut jobs: ResMut<Jobs>) {
    let retry_at = params.time.elapsed() + RETRY_DELAY;
    let autosave = &mut *params.autosave;
    autosave.add_current_board(params.grid.capture());
    autosave.due = None;
    let boards = autosave.unwritten.iter().map(|(_, board)| Arc::downgrade(board)).collect();
    let job = WriteBoards { store: params.store.clone(), boards: autosave.unwritten.clone() };
    jobs.enqueue_fallible(AUTOSAVING, ValidWhile::Always, job, move |result, commands| {
        finish_write(result, boards, retry_at, commands)
    });
}

/// Handles the result of the job that wrote `boards`.
fn finish_write(
    result: Result<(), JobError>,
    boards: Vec<Weak<ArchivedBoard>>,
    retry_at: Duration,
    commands: &mut Commands,
) {
    match result {
        Ok(()) => commands.change(move |autosave: &mut Autosave| autosave.mark_as_written(&boards)),
        Err(error) => {
            commands.change(move |autosave: &mut Autosave| autosave.write_by(retry_at));
            let notice = Notice::problem(format!("{error}. Lifescope keeps trying"));
            commands.queue(notice.with_topic(AUTOSAVING.name).persistent());
            commands.trigger(SaveFailed(error.to_string()));
        }
    }
}

/// The job that writes boards to their autosave files.
#[derive(Serialize, Deserialize)]
struct WriteBoards {
    store: FileStore,
    /// Each board, after the name of its file.
    boards: Vec<(String, Arc<ArchivedBoard>)>,
}

impl Job for WriteBoards {
    type Output = ();

    const WORKPLACE: Workplace = Workplace::WorkerUnlessHidden;

    fn run(self, _: &Progress) -> Result<(), JobError> {
        let results = self.boards.iter().map(|(name, board)| write_board(&self.store, name, board));
        // Every board is tried even if one fails, and the first error is reported.
        results.reduce(Result::and).unwrap_or(Ok(()))
    }
}

fn write_board(store: &FileStore, name: &str, board: &ArchivedBoard) -> Result<(), JobError> {
    let Err(error) = store.write(name, |mut out| archive::write(&mut out, board)) else {
        return Ok(());
    };
    let title = board.name().map_or("An untitled board".into(), |name| excerpt(&name));
    let folder = store.display_path(BOARDS_FOLDER);
    Err(JobError::context(format!("{title} cannot be saved automatically in {folder}"))(error))
}
