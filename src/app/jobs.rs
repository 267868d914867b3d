//! Work that would freeze the window runs on a thread, and comes back as an action.

use std::{sync::Arc, thread::JoinHandle, time::Instant};

use bevy::prelude::*;

use super::{action::Action, notices::Notice};
use crate::progress::Progress;

pub fn plugin(app: &mut App) {
    app.init_resource::<Jobs>()
        .add_systems(PreUpdate, collect_results)
        .add_systems(Last, finish_writing.after(bevy::window::ExitSystems));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Load,
    Soup,
    Save,
    Copy,
    Dialog,
    Export,
    Jump,
    Census,
    Settling,
    Judge,
}

impl JobKind {
    /// What the user is told while waiting. Analysis goes on unannounced.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Load => Some("Opening"),
            Self::Soup => Some("Stirring the soup"),
            Self::Save => Some("Saving"),
            Self::Copy => Some("Copying"),
            Self::Export => Some("Making the picture"),
            Self::Jump => Some("Jumping ahead"),
            Self::Dialog | Self::Census | Self::Settling | Self::Judge => None,
        }
    }

    /// Whether it makes a file, and so must not be dropped for a newer job.
    fn writes(self) -> bool {
        matches!(self, Self::Save | Self::Export)
    }
}

pub struct Job {
    pub kind: JobKind,
    pub progress: Arc<Progress>,
    pub started: Instant,
    thread: std::io::Result<JoinHandle<Action>>,
}

impl Job {
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().map_or(true, JoinHandle::is_finished)
    }
}

#[derive(Resource, Default)]
pub struct Jobs(Vec<Job>);

impl Jobs {
    /// Starts `work`. An older job of the kind is cancelled, so its stale result never arrives.
    pub fn spawn(
        &mut self,
        kind: JobKind,
        work: impl FnOnce(&Progress) -> Action + Send + 'static,
    ) {
        if !kind.writes() {
            self.cancel(kind);
        }
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let thread =
            std::thread::Builder::new().name(format!("{kind:?}")).spawn(move || work(&shared));
        self.0.push(Job { kind, progress, started: Instant::now(), thread });
    }

    pub fn cancel(&mut self, kind: JobKind) {
        self.0.iter().filter(|job| job.kind == kind).for_each(|job| job.progress.cancel());
    }

    pub fn is_running(&self, kind: JobKind) -> bool {
        self.running().any(|job| job.kind == kind)
    }

    pub fn running(&self) -> impl Iterator<Item = &Job> {
        self.0.iter().filter(|job| !job.progress.is_cancelled())
    }
}

pub fn collect_results(mut jobs: ResMut<Jobs>, mut actions: MessageWriter<Action>) {
    for job in jobs.0.extract_if(.., |job| job.is_finished()) {
        if !job.progress.is_cancelled() {
            let result = job.thread.ok().and_then(|thread| thread.join().ok());
            actions.write(result.unwrap_or_else(|| {
                Notice::problem("A background task failed; the board is unchanged").into()
            }));
        }
    }
}

/// A save that was asked for is completed, and a half-made picture is cleared away.
fn finish_writing(exits: MessageReader<AppExit>, mut jobs: ResMut<Jobs>) {
    if !exits.is_empty() {
        jobs.cancel(JobKind::Export);
        for thread in jobs.0.drain(..).filter(|job| job.kind.writes()).flat_map(|job| job.thread) {
            let _ = thread.join();
        }
    }
}
