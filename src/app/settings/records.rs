//! Keeps a resource in a versioned TOML file, which several windows may share.

use std::{
    io::{self, Read},
    time::Duration,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    app::{
        jobs::{ExitJobs, Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{self, FileStore, Workplace},
        request::Request,
    },
    progress::Progress,
};

/// How long a save waits after the first unsaved change, so that several changes make one write.
pub const SAVE_DELAY: Duration = Duration::from_millis(1200);
/// How long a failed save waits before it is tried again.
pub const RETRY_DELAY: Duration = Duration::from_secs(4);

/// Returns whether a save planned for `due` should happen now. A hidden page may be frozen at any
/// moment, so it never waits.
pub fn is_due(due: Duration, now: Duration) -> bool {
    due <= now || platform::is_hidden()
}

/// The systems in `Last` that look for changes and queue the jobs that save them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SaveSystems;

/// A resource that [`plugin`] loads from a TOML file at launch, and saves whenever it changes.
pub trait Record: Resource + Clone + Default + PartialEq + Serialize + DeserializeOwned {
    const FILE: &str;
    const VERSION: u32;

    /// Returns the value to write: `self`, with whatever another window has added to the file.
    /// `saved` is the value that this window last read or saved.
    fn merged_with(self, saved: &Self, on_disk: Self) -> Self;

    /// Returns the record with anything that an earlier version of the file holds in its present form.
    fn upgraded(self) -> Self {
        self
    }

    /// Returns `self` with what a backup adds to it. Nothing in `self` may be lost.
    fn with_backup(self, backup: Self) -> Self {
        backup.merged_with(&Self::default(), self)
    }
}

/// The file of each record.
#[derive(Resource, Default, Deref)]
pub struct RecordFiles(Vec<&'static str>);

/// Changes to the records are to be saved without the usual delay.
#[derive(Event)]
pub struct SaveRecordsNow;

/// A backup holds these bytes for a record's file.
#[derive(Event)]
pub struct RecordRestored {
    pub file: String,
    pub bytes: Vec<u8>,
}

pub fn plugin<R: Record>(app: &mut App) {
    let world = app.world_mut();
    let Some(store) = world.get_resource::<FileStore>().cloned() else {
        return world.insert_resource(R::default());
    };
    let (record, problem) = read::<R>(&store).unwrap_or_else(|error| {
        (R::default(), Some(format!("Cannot read {}: {error}", store.display_path(R::FILE))))
    });
    if let Some(text) = problem {
        Notice::problem(text).apply(world);
    }
    let write = WriteRecord { store, saved: record.clone(), latest: record.clone() };
    let exit_jobs = world.resource::<Jobs>().at_exit.clone();
    world.get_resource_or_init::<RecordFiles>().0.push(R::FILE);
    app.insert_resource(record).insert_resource(RecordSaver { write, due: None, exit_jobs });
    app.add_systems(Last, save_changes::<R>.in_set(SaveSystems)).add_observer(add_backup::<R>);
    app.add_observer(|_: On<SaveRecordsNow>, mut saver: ResMut<RecordSaver<R>>| {
        saver.due = saver.due.and(Some(Duration::ZERO));
    });
}

fn add_backup<R: Record>(restored: On<RecordRestored>, record: Res<R>, mut commands: Commands) {
    if restored.file == R::FILE {
        match parse(&restored.bytes) {
            Ok(backup) => commands.insert_resource(record.clone().with_backup(backup)),
            Err(why) => commands
                .queue(Notice::problem(format!("The backup's {} was left out: {why}", R::FILE))),
        }
    }
}

/// Reads the record, and returns it with any problem to tell the user. A missing file gives the
/// default, and so does a damaged or newer one, which is set aside. After an error, the file must
/// not be overwritten.
fn read<R: Record>(store: &FileStore) -> io::Result<(R, Option<String>)> {
    let mut bytes = Vec::new();
    if !store.exists(R::FILE) {
        return Ok(default());
    }
    store.read(R::FILE)?.read_to_end(&mut bytes)?;
    match parse(&bytes) {
        Ok(record) => Ok((record, None)),
        Err(why) => Ok((R::default(), Some(store.set_aside(R::FILE, why)?))),
    }
}

#[derive(Debug, thiserror::Error)]
enum RecordError {
    #[error("it was saved by a newer Lifescope")]
    Newer,
    #[error("it is damaged")]
    Damaged,
}

fn parse<R: Record>(bytes: &[u8]) -> Result<R, RecordError> {
    #[derive(Deserialize)]
    struct RecordHeader {
        version: u32,
    }
    match (toml::from_slice(bytes), toml::from_slice(bytes)) {
        (Ok(RecordHeader { version }), _) if version > R::VERSION => Err(RecordError::Newer),
        (Ok(_), Ok(record)) => Ok(R::upgraded(record)),
        _ => Err(RecordError::Damaged),
    }
}

/// The job that merges a record with its file and writes the result.
#[derive(Clone, Serialize, Deserialize)]
struct WriteRecord<R> {
    store: FileStore,
    saved: R,
    latest: R,
}

impl<R: Record> Job for WriteRecord<R> {
    /// A problem with the old file, to tell the user.
    type Output = Option<String>;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let what = format!("Cannot save {}", self.store.display_path(R::FILE));
        self.merge_and_write().map_err(JobError::context(what))
    }
}

impl<R: Record> WriteRecord<R> {
    fn merge_and_write(self) -> io::Result<Option<String>> {
        let (on_disk, problem) = read(&self.store)?;
        let merged = self.latest.merged_with(&self.saved, on_disk);
        let text = toml::to_string(&merged).map_err(io::Error::other)?;
        self.store.write(R::FILE, |out| write!(out, "version = {}\n{text}", R::VERSION))?;
        Ok(problem)
    }
}

/// Holds a record's next write and when it is due. Dropping it saves any change that is left.
#[derive(Resource)]
struct RecordSaver<R: Record> {
    write: WriteRecord<R>,
    due: Option<Duration>,
    exit_jobs: ExitJobs,
}

impl<R: Record> Drop for RecordSaver<R> {
    fn drop(&mut self) {
        if self.due.is_some() || self.write.latest != self.write.saved {
            let write = self.write.clone();
            self.exit_jobs.add(|| write);
        }
    }
}

fn save_changes<R: Record>(
    record: Res<R>,
    mut saver: ResMut<RecordSaver<R>>,
    mut jobs: ResMut<Jobs>,
    time: Res<Time<Real>>,
) {
    let now = time.elapsed();
    let queue = JobQueue::quiet(R::FILE, QueuePolicy::Saves);
    if saver.write.latest != *record {
        saver.write.latest = record.clone();
        saver.due.get_or_insert(now + SAVE_DELAY);
    }
    if jobs.has_active_job(queue) || saver.due.take_if(|due| is_due(*due, now)).is_none() {
        return;
    }
    let written = record.clone();
    let job = saver.write.clone();
    jobs.enqueue_fallible(queue, ValidWhile::Always, job, move |result, commands| {
        finish_write(result, written, now + RETRY_DELAY, commands)
    });
}

/// Handles the result of the job that wrote the value `written`.
fn finish_write<R: Record>(
    result: Result<Option<String>, JobError>,
    written: R,
    retry_at: Duration,
    commands: &mut Commands,
) {
    match result {
        Ok(problem) => {
            if let Some(text) = problem {
                commands.queue(Notice::problem(text));
            }
            commands.change(|saver: &mut RecordSaver<R>| saver.write.saved = written);
        }
        Err(error) => {
            commands.queue(Notice::problem(error).with_topic(R::FILE).persistent());
            commands.change(move |saver: &mut RecordSaver<R>| saver.due = Some(retry_at));
        }
    }
}
