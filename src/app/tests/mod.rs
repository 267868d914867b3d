//! Tests of the app without a display: the real systems and panels, on a manual clock.
//!
//! [`Game`] is the harness. No job begins until a test runs it, so a test decides in which order
//! jobs finish. Most of the harness's methods finish all jobs before they return.

mod aim;
mod annotations;
mod backup;
mod boards;
mod building;
mod collection;
mod colours;
mod daily;
mod document;
mod earlier_boards;
mod editing;
mod exactness;
mod families;
mod guide;
mod input;
mod keyboard;
mod large_boards;
mod layout;
mod links;
mod making;
mod matrix;
mod messages;
mod model;
mod new_rules;
mod notices;
mod panels;
mod pasts;
mod play;
mod pointer;
mod predicting;
mod puzzles;
mod searching;
mod sharing;
mod stale;
mod stored_versions;
mod storing;
mod tables;
mod tour;
mod warp;
mod ways_out;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, time::TimeUpdateStrategy};
use clap::Parser;

use super::{
    boards::{Boards, Details, NewBoard, Origin, Placement, new, tabs},
    edit::{EditRequest, gestures, transform, undo},
    files::open,
    insight::explain,
    jobs::{Jobs, PendingJob},
    launch,
    notices::Notices,
    platform::{FileStore, JobHandle},
    request::Request,
    simulation::{self, FrameBudget, Grid, Playback, playback},
};
use crate::life::{
    Cells, MemoryLimit, Metadata, Offset, Pattern, Pos, Ruleset, naive, timeline::Recording,
};

/// The time by which the manual clock advances in each frame.
const FRAME: Duration = Duration::from_millis(20);

/// Returns a new data folder that holds the sample board of this version of the autosave format.
fn data_folder_of_version(version: u32) -> tempfile::TempDir {
    data_folder_with(&format!("version-{version}/boards/1-1.board"))
}

/// Returns a new data folder that holds this board from `tests/stored`.
fn data_folder_with(stored: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let stored = format!("{}/tests/stored/{stored}", env!("CARGO_MANIFEST_DIR"));
    fs::create_dir(folder.path().join("boards")).unwrap();
    fs::copy(stored, folder.path().join("boards/1-1.board")).unwrap();
    folder
}

/// The whole app, without its window.
#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
    /// Starts the app with these command-line arguments. Without a data folder it stores nothing.
    fn launch(arguments: &[&str], data_folder: Option<&Path>) -> Self {
        let arguments = crate::Arguments::parse_from(["lifescope"].iter().chain(arguments));
        let store = data_folder.map(|folder| FileStore(folder.to_owned()));
        let app = launch::build(&arguments.window, store, |app| {
            app.add_plugins(MinimalPlugins).init_resource::<Assets<Image>>();
            app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        });
        let mut game = Self(app.unwrap());
        // Only the jobs that are created on this thread share memory, so all systems must run here.
        if JobHandle::shares_memory() {
            for (_, schedule) in game.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
        game.set_frame_budget(Duration::from_secs(3600));
        game.update_and_finish_jobs();
        game
    }

    /// Starts the app paused, with `pattern` on the board.
    fn with(pattern: impl Into<Pattern>) -> Self {
        let mut game = Self::launch(&["--paused"], None);
        let recording = Recording::new(pattern.into(), Metadata::default(), MemoryLimit::DEFAULT);
        game.start(recording);
        game
    }

    /// Opens a paused board, which the next one may take over.
    fn start(&mut self, recording: Recording) {
        let details = Details { origin: Origin::Elsewhere, ..default() };
        self.run_with(tabs::open, (NewBoard { recording, details }, Placement::TakeOver));
    }

    fn set_ruleset(&mut self, ruleset: Ruleset) {
        self.run_with(new::change_ruleset, EditRequest::SetRuleset(ruleset));
    }

    fn boards(&self) -> &Boards {
        self.get()
    }

    /// Returns the title of each open board, with a `>` before that of the one on show.
    fn tabs(&self) -> Vec<String> {
        let mark = |id| if id == self.boards().shown().id { ">" } else { "" };
        self.boards()
            .open()
            .map(|board| format!("{}{}", mark(board.id), board.summary.title()))
            .collect()
    }

    fn show_tab(&mut self, index: usize) {
        let id = self.boards().open().nth(index).unwrap().id;
        self.run_with(tabs::show, (id, Placement::Beside));
    }

    fn close_board(&mut self) {
        self.run_with(tabs::close, self.boards().shown().id);
    }

    /// Quits, and launches again with the same data folder.
    fn restart(self, arguments: &[&str]) -> Self {
        let folder = self.get::<FileStore>().0.clone();
        assert!(self.quit());
        Self::launch(arguments, Some(&folder))
    }

    /// Sets the time that stepping may take in a frame. With zero, a frame makes one generation.
    fn set_frame_budget(&mut self, time: Duration) {
        self.world_mut().resource_mut::<FrameBudget>().per_frame = time;
    }

    fn get<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    fn grid(&self) -> &Grid {
        self.get()
    }

    fn cells(&self) -> Cells {
        self.grid().present().pattern().into_live()
    }

    fn generation(&self) -> u64 {
        self.grid().generation()
    }

    /// Returns the texts of all notices, joined.
    fn notices(&self) -> String {
        self.get::<Notices>().iter().map(|notice| notice.text.as_str()).collect()
    }

    /// Makes requests and runs one frame, but begins no job.
    fn request_holding_jobs(&mut self, requests: impl FnOnce(&mut Commands)) {
        requests(&mut self.world_mut().commands());
        self.world_mut().flush();
        self.update();
    }

    /// Makes requests, and runs frames until their jobs have finished.
    fn request(&mut self, requests: impl FnOnce(&mut Commands)) {
        self.request_holding_jobs(requests);
        self.finish_jobs();
    }

    fn run<M: 'static>(&mut self, system: impl IntoSystem<(), (), M> + Send + 'static) {
        self.request(|commands| commands.run(system));
    }

    fn run_with<T: Send + 'static, M: 'static>(
        &mut self,
        system: impl IntoSystem<In<T>, (), M> + Send + 'static,
        input: T,
    ) {
        self.request(|commands| commands.run_with(system, input));
    }

    fn change<R: Resource<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        change: impl FnOnce(&mut R) + Send + 'static,
    ) {
        self.request(|commands| commands.change(change));
    }

    /// Returns the indices in `Jobs::pending` of the jobs that may begin now.
    fn ready_jobs(&self) -> Vec<usize> {
        let jobs = self.get::<Jobs>();
        let is_wanted = |index: usize| !jobs.pending[index].task.progress.is_cancelled();
        (0..jobs.pending.len()).filter(|&index| is_wanted(index) && jobs.may_begin(index)).collect()
    }

    /// Runs a job to its end. The next frame delivers its result.
    fn run_job(&mut self, index: usize) {
        let task = &mut self.world_mut().resource_mut::<Jobs>().into_inner().pending[index].task;
        task.begin();
        while !task.is_done() {
            std::thread::yield_now();
        }
    }

    /// Runs jobs and frames until no job is left. The clock stands still while a job runs. A
    /// search never ends, so its batches are left alone.
    fn finish_jobs(&mut self) {
        let is_finite = |job: &&PendingJob| !super::game::search::BATCHES.contains(&job.queue);
        while self.get::<Jobs>().active().any(|job| is_finite(&job)) {
            for index in self.ready_jobs() {
                if is_finite(&&self.get::<Jobs>().pending[index]) {
                    self.run_job(index);
                }
            }
            // While a tree plays, each stride is followed by another, so there is always a job.
            let is_stride = |job: &PendingJob| job.queue == simulation::warp::STRIDES;
            if self.get::<Playback>().is_playing()
                && self.get::<Jobs>().active().filter(is_finite).all(is_stride)
            {
                return;
            }
            self.update();
        }
    }

    fn update_and_finish_jobs(&mut self) {
        self.update();
        self.finish_jobs();
    }

    /// Runs frames for this long by the manual clock, and finishes the jobs of each.
    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME.as_secs_f64()).round() as u32 {
            self.update_and_finish_jobs();
        }
    }

    fn step(&mut self, generations: u64) {
        self.request(|commands| (0..generations).for_each(|_| commands.run(explain::step)));
    }

    fn set_speed(&mut self, speed: f64) {
        self.change(move |playback: &mut Playback| playback.set_speed(speed));
    }

    fn undo(&mut self) {
        self.run(tabs::undo_edit_or_opening);
    }

    fn open(&mut self, path: impl Into<PathBuf>) {
        self.run_with(open::open, path.into());
    }

    /// Presses on the first cell, drags through the others, and releases, but begins no job.
    fn drag_holding_jobs(&mut self, path: &[(i64, i64)]) {
        let cells: Vec<Pos> = path.iter().map(|&(x, y)| Pos::new(x, y)).collect();
        self.request_holding_jobs(|commands| commands.run_with(gestures::press, cells[0]));
        for &cell in &cells[1..] {
            self.request_holding_jobs(|commands| commands.run_with(gestures::drag, cell));
        }
        self.request_holding_jobs(|commands| {
            commands.run_with(gestures::release, cells[cells.len() - 1])
        });
    }

    /// Drags the current tool along `path`, and finishes the jobs. A path of one cell is a click.
    fn drag(&mut self, path: &[(i64, i64)]) {
        self.drag_holding_jobs(path);
        self.finish_jobs();
    }

    /// Ends the app as `kill -9` does: nothing more runs, not even the last save that `Drop` makes.
    fn crash(self) {
        std::mem::forget(self);
    }

    /// Ends the app as Cmd+Q does, with no further frame. Returns whether everything was saved.
    fn quit(mut self) -> bool {
        let has_failed = self.get::<Jobs>().at_exit.failure_check();
        self.world_mut().clear_all();
        !has_failed()
    }
}

/// Starts the app, clears the board, which pauses it, and draws a line of `length` cells.
fn game_with_line(folder: &Path, length: i64) -> Game {
    let mut game = Game::launch(&[], Some(folder));
    game.run(new::clear);
    game.drag(&[(1, 0), (length, 0)]);
    game
}
