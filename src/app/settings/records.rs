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

/// Changes are gathered for this long, so that a stroke or a slider makes one write.
pub const SAVE_DELAY: Duration = Duration::from_millis(1200);
pub const RETRY_DELAY: Duration = Duration::from_secs(4);

/// Nothing is put off while the program may be frozen at any moment.
pub fn is_due(due: Duration, now: Duration) -> bool {
    due <= now || platform::is_hidden()
}

/// The systems that take note of what is to be saved, in `Last`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SaveSystems;

pub trait Record: Resource + Clone + Default + PartialEq + Serialize + DeserializeOwned {
    const FILE: &str;
    const VERSION: u32;

    /// Keeps what another window has added to the file since this one `saved`.
    fn merged_with(self, saved: &Self, on_disk: Self) -> Self;
}

pub fn plugin<R: Record>(app: &mut App) {
    let world = app.world_mut();
    let Some(store) = world.get_resource::<FileStore>().cloned() else {
        return world.insert_resource(R::default());
    };
    let (record, problem) = read::<R>(&store).unwrap_or_else(|error| {
        (R::default(), Some(format!("Cannot read {}: {error}", store.display_path(R::FILE))))
    });
    problem.into_iter().for_each(|text| Notice::problem(text).apply(world));
    let write = WriteRecord { store, saved: record.clone(), latest: record.clone() };
    let last = world.resource::<Jobs>().at_exit.clone();
    app.insert_resource(record).insert_resource(Keeper { write, due: None, last });
    app.add_systems(Last, save_changes::<R>.in_set(SaveSystems));
}

/// The default if there is no usable file, and what to tell. An error means: leave the file alone.
fn read<R: Record>(store: &FileStore) -> io::Result<(R, Option<String>)> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let mut bytes = Vec::new();
    if !store.exists(R::FILE) {
        return Ok(default());
    }
    store.read(R::FILE)?.read_to_end(&mut bytes)?;
    let why = match (toml::from_slice(&bytes), toml::from_slice(&bytes)) {
        (Ok(Header { version }), _) if version > R::VERSION => "it was saved by a newer Lifescope",
        (Ok(_), Ok(record)) => return Ok((record, None)),
        _ => "it is damaged",
    };
    Ok((R::default(), Some(store.set_aside(R::FILE, why)?)))
}

#[derive(Clone, Serialize, Deserialize)]
struct WriteRecord<R> {
    store: FileStore,
    saved: R,
    latest: R,
}

impl<R: Record> Job for WriteRecord<R> {
    type Output = Option<String>;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let written = read(&self.store).and_then(|(on_disk, problem)| {
            let merged = self.latest.merged_with(&self.saved, on_disk);
            let text = toml::to_string(&merged).map_err(io::Error::other)?;
            self.store.write(R::FILE, |out| write!(out, "version = {}\n{text}", R::VERSION))?;
            Ok(problem)
        });
        written
            .map_err(JobError::context(format!("Cannot save {}", self.store.display_path(R::FILE))))
    }
}

#[derive(Resource)]
struct Keeper<R: Record> {
    write: WriteRecord<R>,
    due: Option<Duration>,
    last: ExitJobs,
}

impl<R: Record> Drop for Keeper<R> {
    fn drop(&mut self) {
        if self.due.is_some() || self.write.latest != self.write.saved {
            self.last.add(self.write.clone());
        }
    }
}

fn save_changes<R: Record>(
    record: Res<R>,
    mut keeper: ResMut<Keeper<R>>,
    mut jobs: ResMut<Jobs>,
    time: Res<Time<Real>>,
) {
    let (now, lane) = (time.elapsed(), JobQueue::quiet(R::FILE, QueuePolicy::Saves));
    if keeper.write.latest != *record {
        keeper.write.latest = record.clone();
        keeper.due.get_or_insert(now + SAVE_DELAY);
    }
    if jobs.is_running(lane) || keeper.due.take_if(|due| is_due(*due, now)).is_none() {
        return;
    }
    let written = record.clone();
    jobs.start_fallible(
        lane,
        ValidWhile::Always,
        keeper.write.clone(),
        move |outcome, commands| match outcome {
            Ok(problem) => {
                problem.into_iter().for_each(|text| commands.queue(Notice::problem(text)));
                commands.change(|keeper: &mut Keeper<R>| keeper.write.saved = written);
            }
            Err(failure) => {
                commands.queue(Notice::problem(failure).with_topic(lane.name).persistent());
                commands.change(move |keeper: &mut Keeper<R>| keeper.due = Some(now + RETRY_DELAY));
            }
        },
    );
}
