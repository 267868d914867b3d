//! Saves the board in view soon after it changes, and each board that is left, until it succeeds.

use std::{sync::Arc, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    archive::{self, ArchivedBoard},
    document::{ContentVersion, Documents, SaveStatus},
    save::SaveFailed,
    slots::{AutosaveFiles, BOARDS_FOLDER},
};
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        platform::{FileStore, Workplace},
        request::Request,
        settings::records::{RETRY_DELAY, SAVE_DELAY, SaveSystems, is_due},
        simulation::{BoardReplaced, CapturedBoard, Grid, Playback},
        view::{View, camera::SavedView},
    },
    progress::Progress,
    text::excerpt,
};

const LANE: JobQueue = JobQueue::quiet("autosave", QueuePolicy::Saves);
const WITHOUT_AN_EDIT: Duration = Duration::from_secs(30);
/// A board of more tiles is not written again at once just because the view has moved.
const QUICK_TO_WRITE: u64 = 1024;

pub fn plugin(app: &mut App) {
    if app.world().contains_resource::<FileStore>() {
        app.init_resource::<Autosave>().add_observer(keep_the_board_left);
        app.add_systems(Last, note_changes.in_set(SaveSystems));
    }
}

#[derive(Resource, Clone, Default)]
pub struct Autosave {
    pub files: AutosaveFiles,
    /// The board in view as it was last seen, and the file that holds it so, if any.
    seen: Option<State>,
    seen_in: Option<String>,
    /// Boards not known to be in their files, oldest first.
    unwritten: Vec<(String, Arc<ArchivedBoard>)>,
    due: Option<Duration>,
    /// Counts the writes, for those who list the files.
    pub write_count: u64,
}

#[derive(Clone, PartialEq)]
struct State {
    revision: Revision,
    version: ContentVersion,
    paper: SaveStatus,
    view: SavedView,
}

impl Autosave {
    fn add(&mut self, capture: CapturedBoard, paper: SaveStatus, view: SavedView, is_final: bool) {
        let is_unsaved = paper.saved_version != Some(ContentVersion::of_capture(&capture));
        let is_work = is_unsaved || capture.recording.edits().len() > 1;
        let name = self.files.file_for(&capture, is_work, is_final);
        let (recording, view, file) = (capture.recording, Some(view), paper.file);
        self.unwritten.retain(|entry| entry.0 != name);
        self.unwritten
            .push((name.clone(), Arc::new(ArchivedBoard { recording, view, file, is_unsaved })));
        self.seen_in = Some(name);
    }

    fn add_the_board_in_view(&mut self, grid: &Grid) {
        if let Some(state) = self.seen.clone().filter(|_| self.seen_in.is_none()) {
            self.add(grid.capture(), state.paper, state.view, false);
        }
    }

    fn write_by(&mut self, time: Duration) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }
}

#[derive(SystemParam)]
pub struct AutosaveParams<'w> {
    autosave: ResMut<'w, Autosave>,
    grid: ResMut<'w, Grid>,
    documents: Res<'w, Documents>,
    view: Res<'w, View>,
    store: Res<'w, FileStore>,
    time: Res<'w, Time<Real>>,
}

impl AutosaveParams<'_> {
    fn state(&self) -> Option<State> {
        let (grid, view) = (&self.grid, self.view.to_saved());
        let (version, paper) = (ContentVersion::of_grid(grid), self.documents.current_status(grid));
        grid.is_own().then(|| State { revision: grid.revision(), version, paper, view })
    }
}

/// The board in view has come from the file `name`. This window takes that file over under a new
/// name, so that no two windows ever write to one.
pub fn take_over_file(In(name): In<String>, mut desk: AutosaveParams) {
    let Some(state) = desk.state() else { return };
    let autosave = &mut *desk.autosave;
    let own = autosave.files.adopt(state.revision.board, state.version.last_edit).to_owned();
    let is_moved = name.ends_with(".board") && desk.store.rename(&name, &own).is_ok();
    // At the start, that file is the newest already.
    if is_moved && autosave.write_count == 0 && autosave.unwritten.is_empty() {
        (autosave.seen, autosave.seen_in) = (Some(state), Some(own));
    }
    autosave.write_count += 1;
}

fn keep_the_board_left(replaced: On<BoardReplaced>, mut desk: AutosaveParams) {
    let Some(left) = replaced.previous.clone() else { return };
    let (board, now, autosave) = (left.board, desk.time.elapsed(), &mut *desk.autosave);
    autosave.add(left, desk.documents.status_of(board), desk.view.to_saved(), replaced.is_new);
    let is_kept = autosave.files.mark_as_left(board);
    autosave.write_by(if is_kept { now } else { now + SAVE_DELAY });
    autosave.seen = None;
}

fn note_changes(
    mut desk: AutosaveParams,
    playback: Res<Playback>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    let (state, now) = (desk.state(), desk.time.elapsed());
    let autosave = &mut *desk.autosave;
    if let Some(state) = state.filter(|state| autosave.seen.as_ref() != Some(state)) {
        let can_wait = autosave.seen.as_ref().is_some_and(|seen| {
            let is_large_and_still =
                seen.revision == state.revision && desk.grid.tile_count() > QUICK_TO_WRITE;
            (&seen.version, &seen.paper) == (&state.version, &state.paper)
                && (playback.is_playing() || is_large_and_still)
        });
        autosave.write_by(now + if can_wait { WITHOUT_AN_EDIT } else { SAVE_DELAY });
        (autosave.seen, autosave.seen_in) = (Some(state), None);
    }
    if autosave.due.is_some_and(|due| is_due(due, now)) && !jobs.is_running(LANE) {
        commands.run(write_now);
    }

    // No frame may follow this one, so the last save is arranged now.
    let (mut autosave, store, last) = (autosave.clone(), desk.store.clone(), jobs.at_exit.clone());
    desk.grid.at_exit = Some(Box::new(move |grid| {
        // Another window may have taken the file over.
        autosave.seen_in.take_if(|name| !store.exists(name));
        autosave.add_the_board_in_view(grid);
        last.add(WriteBoards(store, autosave.unwritten));
    }));
}

pub fn write_now(mut desk: AutosaveParams, mut jobs: ResMut<Jobs>) {
    let (autosave, retry) = (&mut *desk.autosave, desk.time.elapsed() + RETRY_DELAY);
    autosave.add_the_board_in_view(&desk.grid);
    autosave.due = None;
    let written: Vec<_> = autosave.unwritten.iter().map(|entry| Arc::downgrade(&entry.1)).collect();
    let job = WriteBoards(desk.store.clone(), autosave.unwritten.clone());
    jobs.start_fallible(LANE, ValidWhile::Always, job, move |outcome, commands| match outcome {
        Ok(()) => commands.change(move |autosave: &mut Autosave| {
            autosave.unwritten.retain(|entry| !written.iter().any(|w| w.as_ptr() == &*entry.1));
            autosave.write_count += 1;
        }),
        Err(failure) => {
            commands.change(move |autosave: &mut Autosave| autosave.write_by(retry));
            let notice = Notice::problem(format!("{failure}. Lifescope keeps trying"));
            commands.queue(notice.with_topic(LANE.name).persistent());
            commands.trigger(SaveFailed(failure.to_string()));
        }
    });
}

#[derive(Serialize, Deserialize)]
struct WriteBoards(FileStore, Vec<(String, Arc<ArchivedBoard>)>);

impl Job for WriteBoards {
    type Output = ();

    const WORKPLACE: Workplace = Workplace::WorkerUnlessHidden;

    fn run(self, _: &Progress) -> Result<(), JobError> {
        let Self(store, boards) = self;
        let write = |(name, board): &(String, Arc<ArchivedBoard>)| {
            store.write(name, |mut out| archive::write(&mut out, board)).map_err(|error| {
                let name = board.name().map_or("An untitled board".into(), |name| excerpt(&name));
                let what = format!(
                    "{name} cannot be saved automatically in {}",
                    store.display_path(BOARDS_FOLDER)
                );
                JobError::context(what)(error)
            })
        };
        // One that fails must not keep the others from being tried.
        boards.iter().map(write).reduce(Result::and).unwrap_or(Ok(()))
    }
}
