//! The app without a display: the real systems and panels, on a clock that the tests turn.
//! No job begins until a test lets it.

mod building;
mod colours;
mod document;
mod editing;
mod families;
mod guide;
mod input;
mod layout;
mod links;
mod matrix;
mod model;
mod panels;
mod play;
mod puzzles;
mod sharing;
mod stale;
mod storing;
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
    edit::{board, editor, transform, undo},
    files::open,
    insight::explain,
    jobs::{Jobs, PendingJob},
    launch,
    notices::Notices,
    platform::{FileStore, JobHandle},
    request::Request,
    simulation::{self, FrameBudget, Grid, Playback, playback},
};
use crate::life::{Cells, MemoryLimit, Metadata, Offset, Pattern, Pos, naive, timeline::Recording};

const FRAME: Duration = Duration::from_millis(20);

/// A fresh one that holds the stored board of that version.
fn data_folder_of_version(version: u32) -> tempfile::TempDir {
    data_folder_with(&format!("version-{version}/boards/1-1.board"))
}

fn data_folder_with(stored: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let stored = format!("{}/tests/stored/{stored}", env!("CARGO_MANIFEST_DIR"));
    fs::create_dir(folder.path().join("boards")).unwrap();
    fs::copy(stored, folder.path().join("boards/1-1.board")).unwrap();
    folder
}

#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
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

    /// Paused on `pattern`.
    fn with(pattern: impl Into<Pattern>) -> Self {
        let mut game = Self::launch(&["--paused"], None);
        let recording = Recording::new(pattern.into(), Metadata::default(), MemoryLimit::DEFAULT);
        game.run_with(board::start, recording);
        game
    }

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
        self.grid().pattern().cells
    }

    fn generation(&self) -> u64 {
        self.grid().generation()
    }

    fn notices(&self) -> String {
        self.get::<Notices>().iter().map(|notice| notice.text.as_str()).collect()
    }

    /// Makes requests and runs one frame, holding back every job.
    fn request_holding_jobs(&mut self, requests: impl FnOnce(&mut Commands)) {
        requests(&mut self.world_mut().commands());
        self.world_mut().flush();
        self.update();
    }

    /// Makes requests and sees them through.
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

    /// The jobs that may begin now, as indices.
    fn ready_jobs(&self) -> Vec<usize> {
        let jobs = self.get::<Jobs>();
        let is_wanted = |index: usize| !jobs.pending[index].task.progress.is_cancelled();
        (0..jobs.pending.len()).filter(|&index| is_wanted(index) && jobs.may_begin(index)).collect()
    }

    /// Runs a job to its end. The next frame delivers it.
    fn run_job(&mut self, index: usize) {
        let task = &mut self.world_mut().resource_mut::<Jobs>().into_inner().pending[index].task;
        task.begin();
        while !task.is_done() {
            std::thread::yield_now();
        }
    }

    /// Runs frames until no job is left, waiting for each rather than letting game time pass.
    fn finish_jobs(&mut self) {
        while self.get::<Jobs>().active().next().is_some() {
            self.ready_jobs().into_iter().for_each(|index| self.run_job(index));
            // While a tree plays, each stride is followed by another.
            let is_stride = |job: &PendingJob| job.queue == simulation::warp::STRIDES;
            if self.get::<Playback>().is_playing() && self.get::<Jobs>().active().all(is_stride) {
                return;
            }
            self.update();
        }
    }

    fn update_and_finish_jobs(&mut self) {
        self.update();
        self.finish_jobs();
    }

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
        self.run(undo::undo);
    }

    fn open(&mut self, path: impl Into<PathBuf>) {
        self.run_with(open::open, path.into());
    }

    /// Presses on the first cell, drags through the others, and lets go. Jobs are held back.
    fn drag_holding_jobs(&mut self, path: &[(i64, i64)]) {
        let cells: Vec<Pos> = path.iter().map(|&(x, y)| Pos::new(x, y)).collect();
        self.request_holding_jobs(|commands| commands.run_with(editor::press, cells[0]));
        for &cell in &cells[1..] {
            self.request_holding_jobs(|commands| commands.run_with(editor::drag, cell));
        }
        self.request_holding_jobs(|commands| {
            commands.run_with(editor::release, cells[cells.len() - 1])
        });
    }

    fn drag(&mut self, path: &[(i64, i64)]) {
        self.drag_holding_jobs(path);
        self.finish_jobs();
    }

    /// As `kill -9` does it: nothing more runs, not even `Drop`.
    fn crash(self) {
        std::mem::forget(self);
    }

    /// As Cmd+Q does it: with no further frame. Returns whether all was saved.
    fn quit(mut self) -> bool {
        let has_failed = self.get::<Jobs>().at_exit.failure_check();
        self.world_mut().clear_all();
        !has_failed()
    }
}

/// Paused on an empty board with a line of cells drawn on it.
fn game_with_line(folder: &Path, length: i64) -> Game {
    let mut game = Game::launch(&[], Some(folder));
    game.run(board::clear);
    game.drag(&[(1, 0), (length, 0)]);
    game
}
