//! Saves every board in the data folder automatically, so that no work is lost.
//!
//! 1. At the end of each frame, [`schedule_save`] compares each board with what its file holds. A
//!    change, such as a stroke, makes a write due after [`SAVE_DELAY`]. A board that is only running
//!    waits for [`LONG_SAVE_DELAY`], and one that is out of sight does not wait.
//! 2. When the write is due, [`write_now`] plans a [`BoardFile`] for each board that has changed, and
//!    starts a [`WriteBoards`] job.
//! 3. The job writes those files and the list of open boards, and removes the files they replace.
//! 4. [`finish_write`] records what the files now hold. If the job has failed, nothing is recorded,
//!    and it is tried again after [`RETRY_DELAY`].
//!
//! The program may exit without running another frame. So the grid and the boards are left behind
//! as they are dropped, and an exit job makes the same write from them.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{format::BOARDS_FOLDER, open_list::OpenList, tidy, write::BoardFile};
use crate::{
    app::{
        boards::{
            board::{Board, Run, RunVersion},
            details::Details,
            list::Boards,
        },
        jobs::{BoardId, Job, JobError, JobQueue, Jobs, LeftAtExit, QueuePolicy, ValidWhile},
        notices::report_saving,
        platform::{FileStore, Workplace},
        request::Request,
        settings::records::{RETRY_DELAY, SAVE_DELAY, SaveSystems, is_due},
        simulation::Grid,
    },
    life::timeline::Recording,
    progress::Progress,
};

pub const AUTOSAVING: JobQueue = JobQueue::quiet("autosave", QueuePolicy::Saves);
const LONG_SAVE_DELAY: Duration = Duration::from_secs(30);

pub fn plugin(app: &mut App) {
    let world = app.world_mut();
    let Some(store) = world.get_resource::<FileStore>().cloned() else { return };
    let exit_jobs = world.resource::<Jobs>().at_exit.clone();
    let (left_run, take_run) = LeftAtExit::new(&exit_jobs);
    let (left_boards, take_boards) = LeftAtExit::new(&exit_jobs);
    world.resource_mut::<Grid>().at_exit = Some(left_run);
    world.resource_mut::<Boards>().at_exit = Some(left_boards);
    exit_jobs.add(move || {
        WriteBoards::plan(&mut take_boards().unwrap_or_default(), take_run().as_ref(), store).0
    });
    app.init_resource::<Autosave>().add_systems(Last, schedule_save.in_set(SaveSystems));
    app.add_systems(Startup, tidy::tidy_at_launch);
}

/// A save or an autosave has failed, for the reason given.
#[derive(Event)]
pub struct SaveFailed(pub String);

/// Says when the next write is due, in real time since launch. It is absent if nothing is stored.
#[derive(Resource, Default)]
pub struct Autosave {
    due: Option<Duration>,
    not_before: Duration,
    written_list: OpenList,
    /// Increases whenever the files change, so that a list of them can tell that it is stale.
    pub(super) write_count: u64,
}

/// Returns how long the board may wait to be written, or `None` if it need not be.
fn delay_for(board: &Board) -> Option<Duration> {
    let is_only_running = |(version, details): &(RunVersion, Details)| {
        let unmoved = Details { view: board.details.view, ..details.clone() };
        details.is_playing && version.content == board.version.content && unmoved == board.details
    };
    match board.run {
        _ if board.is_stored() => None,
        Run::Shown if board.stored.holds.as_ref().is_some_and(is_only_running) => {
            Some(LONG_SAVE_DELAY)
        }
        Run::Shown => Some(SAVE_DELAY),
        _ => Some(Duration::ZERO),
    }
}

fn schedule_save(
    mut autosave: ResMut<Autosave>,
    (boards, jobs, time): (Res<Boards>, Res<Jobs>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let now = time.elapsed();
    if jobs.has_active_job(AUTOSAVING) {
        return;
    }
    let list_delay = (OpenList::of(&boards.all) != autosave.written_list).then_some(SAVE_DELAY);
    let delays = boards.all.iter().filter_map(delay_for).chain(list_delay);
    autosave.due = delays.map(|delay| now + delay).chain(autosave.due).min();
    if autosave.due.is_some_and(|due| is_due(due.max(autosave.not_before), now)) {
        commands.run(write_now);
    }
}

/// Starts the job that writes every board that has changed.
pub fn write_now(
    (mut autosave, mut boards, mut jobs): (ResMut<Autosave>, ResMut<Boards>, ResMut<Jobs>),
    (grid, store): (Res<Grid>, Res<FileStore>),
) {
    autosave.due = None;
    let (job, written) = WriteBoards::plan(&mut boards.all, Some(&grid.recording()), store.clone());
    jobs.enqueue_fallible(AUTOSAVING, ValidWhile::Always, job, move |result, commands| {
        commands.run_with(finish_write, result.map(|()| written))
    });
}

/// What the data folder holds once a [`WriteBoards`] job has succeeded.
struct Written {
    boards: Vec<(BoardId, RunVersion, Details)>,
    list: OpenList,
    adds_cell_files: bool,
    /// The cell files that the boards no longer refer to.
    dropped_cell_files: Vec<String>,
}

fn finish_write(
    In(result): In<Result<Written, JobError>>,
    (mut autosave, mut boards): (ResMut<Autosave>, ResMut<Boards>),
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let written = match result {
        Ok(written) => written,
        Err(error) => {
            autosave.not_before = time.elapsed() + RETRY_DELAY;
            let problem = format!("{error}. Lifescope keeps trying");
            report_saving(AUTOSAVING.name, Some(problem), &mut commands);
            return commands.trigger(SaveFailed(error.to_string()));
        }
    };
    report_saving(AUTOSAVING.name, None, &mut commands);
    for (id, version, details) in written.boards {
        if let Some(board) = boards.get_mut(id) {
            board.stored.name = board.stored.next_name.take();
            board.stored.holds = Some((version, details));
        }
    }
    autosave.written_list = written.list;
    autosave.write_count += 1;
    if written.adds_cell_files || !written.dropped_cell_files.is_empty() {
        commands.run_with(tidy::tidy_after_write, written.dropped_cell_files);
    }
}

/// The job that writes boards to the data folder.
#[derive(Serialize, Deserialize)]
struct WriteBoards {
    store: FileStore,
    boards: Vec<BoardFile>,
    list: OpenList,
    list_name: String,
    /// The board files to remove, once all else is written.
    replaced: Vec<String>,
}

impl WriteBoards {
    /// `shown` is the run of the board on show.
    fn plan(boards: &mut [Board], shown: Option<&Recording>, store: FileStore) -> (Self, Written) {
        let mut files = Vec::new();
        let mut replaced = Vec::new();
        let mut versions = Vec::new();
        let mut dropped_cell_files = Vec::new();
        for board in boards.iter_mut() {
            // Another window may have replaced the file with its own changes.
            let is_missing = || {
                board.is_open() && board.stored.name.as_ref().is_none_or(|name| !store.exists(name))
            };
            let recording = match &board.run {
                _ if board.is_stored() && !is_missing() => None,
                Run::Shown => shown.cloned(),
                Run::Hidden(run) => Some(run.grid.recording()),
                Run::Stored => None,
            };
            let Some(recording) = recording else { continue };
            let before = board.stored.cell_file_names();
            let file = BoardFile::plan(board, &recording, &store);
            dropped_cell_files
                .extend(before.into_iter().filter(|name| !file.header.cell_files.contains(name)));
            files.push(file);
            replaced.extend(board.stored.name.clone());
            versions.push((board.id, board.version.clone(), board.details.clone()));
        }
        let list = OpenList::of(boards);
        let adds_cell_files = files.iter().any(BoardFile::has_new_cell_files);
        let written =
            Written { boards: versions, list: list.clone(), adds_cell_files, dropped_cell_files };
        (Self { store, boards: files, list, list_name: OpenList::file_name(), replaced }, written)
    }
}

impl Job for WriteBoards {
    type Output = ();

    const WORKPLACE: Workplace = Workplace::WorkerUnlessHidden;

    fn run(self, _: &Progress) -> Result<(), JobError> {
        let Self { store, boards, list, list_name, replaced } = self;
        let folder = store.display_path(BOARDS_FOLDER);
        let failure =
            |what| JobError::context(format!("{what} cannot be saved automatically in {folder}"));
        let results = boards.into_iter().map(|board| {
            let title = board.header.summary.title();
            board.write(&store).map_err(failure(title))
        });
        // Every board is tried even if one fails, and the first error is reported.
        results.fold(Ok(()), Result::and)?;
        list.write(&store, &list_name).map_err(failure("The list of open boards".into()))?;
        // A file that stays is only listed twice.
        replaced.iter().for_each(|name| _ = store.remove(name));
        Ok(())
    }
}
