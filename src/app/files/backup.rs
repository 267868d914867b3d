//! Backs up the user's boards, patterns and records as one file, and merges such a file into the
//! data folder.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        boards::storage::{
            archive::{self, Contents, Restored},
            autosave::{self, AUTOSAVING, SaveFailed},
            earlier::EarlierBoards,
            kept_files,
        },
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{FileStore, files},
        request::Request,
        settings::{
            PanelPage, Settings,
            records::{RecordFiles, RecordRestored, SaveRecordsNow, SaveSystems},
        },
    },
    progress::Progress,
    source::display_name,
    text::counted,
};

const RESTORING: JobQueue = JobQueue::announced("Restoring", QueuePolicy::InOrderAfterSaves);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Last,
        back_up_when_saved.after(SaveSystems).run_if(resource_exists::<PendingBackup>),
    );
    app.add_observer(give_up);
}

/// Exists while a backup waits for the latest edits to reach the data folder.
#[derive(Resource)]
struct PendingBackup {
    path: PathBuf,
    has_autosaved: bool,
}

pub fn back_up(In(path): In<PathBuf>, mut commands: Commands) {
    commands.insert_resource(PendingBackup { path, has_autosaved: false });
}

fn back_up_when_saved(
    mut pending: ResMut<PendingBackup>,
    (store, records): (Res<FileStore>, Res<RecordFiles>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    if jobs.active().any(|job| job.queue.policy == QueuePolicy::Saves) {
        return;
    }
    if !std::mem::replace(&mut pending.has_autosaved, true) {
        commands.trigger(SaveRecordsNow);
        return commands.run(autosave::write_now);
    }
    commands.remove_resource::<PendingBackup>();
    let contents = Contents::of(&store, &records);
    let name = display_name(pending.path.file_name().unwrap_or_default().as_ref());
    let boards = counted(contents.board_count, "board");
    let patterns = and_patterns(contents.pattern_count);
    let text = format!("Backed up {boards}{patterns}, with your stars and finds, to {name}");
    let job = WriteBackup { store: store.clone(), contents, path: pending.path.clone() };
    // In the queue of the automatic saves, so that none replaces a file that is being copied.
    jobs.enqueue_fallible(AUTOSAVING, ValidWhile::Always, job, |result, commands| {
        commands.queue(result.map_or_else(Notice::problem, |()| Notice::info(text)))
    });
}

fn and_patterns(count: u64) -> String {
    if count == 0 { String::new() } else { format!(" and {}", counted(count, "kept pattern")) }
}

fn give_up(_: On<SaveFailed>, pending: Option<Res<PendingBackup>>, mut commands: Commands) {
    if pending.is_some() {
        commands.remove_resource::<PendingBackup>();
        commands.queue(Notice::problem(
            "Cannot back up while boards cannot be saved. Save each as a file",
        ));
    }
}

#[derive(Serialize, Deserialize)]
struct WriteBackup {
    store: FileStore,
    contents: Contents,
    path: PathBuf,
}

impl Job for WriteBackup {
    type Output = ();

    fn files(&self) -> Vec<PathBuf> {
        self.contents.files.iter().map(|(name, _)| self.store.path(name)).collect()
    }

    fn run(self, _: &Progress) -> Result<(), JobError> {
        files::write(&files::destination(&self.path), |out| self.contents.write(&self.store, out))
            .map_err(JobError::context(format!("Cannot back up to {}", display_name(&self.path))))
    }
}

/// Returns whether `path` is named as a backup is.
pub fn is_backup(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(archive::EXTENSION))
}

/// Adds what the backup at `path` holds to the user's boards and records.
pub fn restore(In(path): In<PathBuf>, store: Res<FileStore>, mut jobs: ResMut<Jobs>) {
    let kept = kept_files::paths(&store);
    let job =
        ReadBackup { in_use: archive::names_in_use(&store), kept, store: store.clone(), path };
    jobs.enqueue(RESTORING, ValidWhile::Always, job, finish_restoring);
}

fn finish_restoring(
    Restored { new_boards, known_boards, new_patterns, records }: Restored,
    commands: &mut Commands,
) {
    let boards = match (new_boards, known_boards) {
        (0, 0) => "The backup has no boards".into(),
        (0, _) => "The backup's boards were here already".into(),
        _ => format!("Restored {} to Earlier boards", counted(new_boards, "board")),
    };
    let patterns = and_patterns(new_patterns);
    commands
        .queue(Notice::info(format!("{boards}. Its stars and finds{patterns} are added to yours")));
    for (file, bytes) in records {
        commands.trigger(RecordRestored { file, bytes });
    }
    commands.change(EarlierBoards::mark_stale);
    commands.change(|settings: &mut Settings| settings.open_page(PanelPage::File));
}

#[derive(Serialize, Deserialize)]
struct ReadBackup {
    path: PathBuf,
    store: FileStore,
    in_use: HashSet<String>,
    /// The files of the kept patterns.
    kept: Vec<PathBuf>,
}

impl Job for ReadBackup {
    type Output = Restored;

    fn files(&self) -> Vec<PathBuf> {
        self.kept.iter().chain([&self.path]).cloned().collect()
    }

    fn run(self, _: &Progress) -> Result<Restored, JobError> {
        archive::restore(&self.path, &self.store, &self.in_use, self.kept)
            .map_err(JobError::context(format!("Cannot restore {}", display_name(&self.path))))
    }
}
