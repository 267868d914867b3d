//! Keeps each board that the user has worked on in a file of its own, and the board in view too.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, SystemTime},
};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    archive::{self, Archived},
    document::{Documents, Paper, Version},
    save::SaveFailed,
};
use crate::{
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order, Revision},
        notices::Notice,
        platform::Store,
        request::Request,
        settings::records::{AFTER_A_CHANGE, AFTER_A_FAILURE, Saving},
        simulation::{BoardId, BoardReplaced, Capture, Grid, Playback},
        view::{View, camera::Place},
    },
    progress::Progress,
};

pub const FOLDER: &str = "boards";
const LANE: Lane = Lane::quiet("autosave", Order::Saves);
const WITHOUT_AN_EDIT: Duration = Duration::from_secs(30);
/// A board of more tiles is not written again at once just because the view has moved.
const QUICK_TO_WRITE: usize = 1024;

pub fn plugin(app: &mut App) {
    if app.world().contains_resource::<Store>() {
        app.insert_resource(Autosave { spare: fresh_name(), ..default() });
        app.add_observer(keep_the_board_left).add_systems(Last, note_changes.in_set(Saving));
    }
}

#[derive(Resource, Default)]
pub struct Autosave {
    names: HashMap<BoardId, String>,
    /// Boards that nobody has worked on take turns in this one file.
    spare: String,
    /// The board in view as it was last seen, and whether its file has yet to be told.
    seen: Option<State>,
    has_changed: bool,
    /// Boards not known to be in their files, oldest first.
    unwritten: Vec<(String, Arc<Archived>)>,
    pub due: Option<Duration>,
    /// Counts the writes, for those who list the files.
    pub writes: u64,
}

#[derive(Clone, PartialEq)]
struct State {
    revision: Revision,
    version: Version,
    paper: Paper,
    view: Place,
}

impl Autosave {
    /// Whether the file `name` holds neither the board in view nor one about to be written over.
    pub fn is_earlier(&self, name: &str, grid: &Grid) -> bool {
        name != self.spare && name != self.name_of(grid.revision().board)
    }

    /// The file that holds `board`.
    fn name_of(&self, board: BoardId) -> &String {
        self.names.get(&board).unwrap_or(&self.spare)
    }

    fn claim_file_if(&mut self, is_work: bool, board: BoardId) {
        if is_work && !self.names.contains_key(&board) {
            self.names.insert(board, std::mem::replace(&mut self.spare, fresh_name()));
        }
    }

    fn add(&mut self, capture: Capture, paper: Paper, view: Place) {
        let (board, archived) = (capture.board, archived(capture, paper, view));
        self.claim_file_if(archived.is_unsaved || archived.recording.edits().len() > 1, board);
        let name = self.name_of(board).clone();
        self.unwritten.retain(|entry| entry.0 != name);
        self.unwritten.push((name, archived));
        self.has_changed = false;
    }

    fn write_by(&mut self, time: Duration) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }
}

fn archived(capture: Capture, Paper { file, saved }: Paper, view: Place) -> Arc<Archived> {
    let is_unsaved = saved != Some(Version::of(&capture));
    Arc::new(Archived { recording: capture.recording, view: Some(view), file, is_unsaved })
}

fn fresh_name() -> String {
    use rand::TryRng;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let chance = rand::rngs::SysRng.try_next_u32().unwrap_or(now.subsec_nanos());
    format!("{FOLDER}/{}-{chance}.board", now.as_secs())
}

#[derive(SystemParam)]
pub struct Desk<'w> {
    autosave: ResMut<'w, Autosave>,
    grid: ResMut<'w, Grid>,
    documents: Res<'w, Documents>,
    view: Res<'w, View>,
    store: Res<'w, Store>,
    time: Res<'w, Time<Real>>,
}

impl Desk<'_> {
    fn state(&self) -> Option<State> {
        let (grid, view) = (&self.grid, self.view.place());
        let (version, paper) = (Version::now(grid), self.documents.current(grid));
        grid.is_own().then(|| State { revision: grid.revision(), version, paper, view })
    }
}

/// The board in view has come from the file `name`. This window takes that file over under a new
/// name, so that no two windows ever write to one.
pub fn take_over(In(name): In<String>, mut desk: Desk) {
    let (own, board) = (fresh_name(), desk.grid.revision().board);
    let is_moved = name.ends_with(".board") && desk.store.rename(&name, &own).is_ok();
    desk.autosave.names.insert(board, own);
    desk.autosave.writes += 1;
    // At the start, that file is the newest already.
    if is_moved && desk.autosave.writes == 1 && desk.autosave.unwritten.is_empty() {
        desk.autosave.seen = desk.state();
    }
}

fn keep_the_board_left(replaced: On<BoardReplaced>, mut desk: Desk) {
    let Some(left) = replaced.left.clone() else { return };
    let (board, now) = (left.board, desk.time.elapsed());
    desk.autosave.add(left, desk.documents.paper(board), desk.view.place());
    let wait =
        if desk.autosave.names.contains_key(&board) { Duration::ZERO } else { AFTER_A_CHANGE };
    desk.autosave.write_by(now + wait);
    desk.autosave.seen = None;
}

fn note_changes(mut desk: Desk, playback: Res<Playback>, jobs: Res<Jobs>, mut commands: Commands) {
    let (state, now) = (desk.state(), desk.time.elapsed());
    let autosave = &mut *desk.autosave;
    if let Some(state) = state.as_ref().filter(|&state| autosave.seen.as_ref() != Some(state)) {
        let can_wait = autosave.seen.as_ref().is_some_and(|seen| {
            let is_large_and_still =
                seen.revision == state.revision && desk.grid.tile_count() > QUICK_TO_WRITE;
            (&seen.version, &seen.paper) == (&state.version, &state.paper)
                && (playback.is_playing() || is_large_and_still)
        });
        autosave.write_by(now + if can_wait { WITHOUT_AN_EDIT } else { AFTER_A_CHANGE });
        (autosave.seen, autosave.has_changed) = (Some(state.clone()), true);
    }
    if autosave.due.is_some_and(|due| due <= now) && !jobs.is_running(LANE) {
        commands.run(write_now);
    }

    // No frame may follow this one, so the last save is arranged now.
    let (mut job, last) =
        (WriteBoards(desk.store.clone(), autosave.unwritten.clone()), jobs.last.clone());
    let (name, has_changed) =
        (autosave.name_of(desk.grid.revision().board).clone(), autosave.has_changed);
    desk.grid.at_exit = Some(Box::new(move |grid| {
        // Another window may have taken the file over.
        if let Some(state) = state.filter(|_| has_changed || !job.0.has(&name)) {
            job.1.retain(|entry| entry.0 != name);
            job.1.push((name, archived(grid.capture(), state.paper, state.view)));
        }
        last.add(job);
    }));
}

pub fn write_now(mut desk: Desk, mut jobs: ResMut<Jobs>) {
    if let Some(state) = desk.state().filter(|_| desk.autosave.has_changed) {
        desk.autosave.add(desk.grid.capture(), state.paper, state.view);
    }
    desk.autosave.due = None;
    let written: Vec<_> =
        desk.autosave.unwritten.iter().map(|entry| Arc::downgrade(&entry.1)).collect();
    let job = WriteBoards(desk.store.clone(), desk.autosave.unwritten.clone());
    let retry = desk.time.elapsed() + AFTER_A_FAILURE;
    jobs.attempt(LANE, Basis::Nothing, job, move |outcome, commands| match outcome {
        Ok(()) => commands.change(move |autosave: &mut Autosave| {
            autosave.unwritten.retain(|entry| !written.iter().any(|w| w.as_ptr() == &*entry.1));
            autosave.writes += 1;
        }),
        Err(failure) => {
            commands.change(move |autosave: &mut Autosave| autosave.write_by(retry));
            commands.queue(
                Notice::problem(format!("{failure}. Lifescope keeps trying"))
                    .about(LANE.name)
                    .standing(),
            );
            commands.trigger(SaveFailed(failure.to_string()));
        }
    });
}

struct WriteBoards(Store, Vec<(String, Arc<Archived>)>);

impl Job for WriteBoards {
    type Output = ();

    fn run(self, _: &Progress) -> Result<(), Failure> {
        let Self(store, boards) = self;
        let what = format!("The board cannot be saved automatically in {}", store.shown(FOLDER));
        let write = |(name, board): &(String, Arc<Archived>)| {
            store.write(name, |out| archive::write(out, board))
        };
        // One that fails must not keep the others from being tried.
        boards.iter().map(write).reduce(Result::and).unwrap_or(Ok(())).map_err(Failure::of(what))
    }
}
