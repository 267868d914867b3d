//! Keeps the [`Collection`] in step with the folders on disk, while a panel shows it.

use std::{
    collections::{BTreeSet, HashMap},
    hash::BuildHasher,
    io::ErrorKind,
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{
    choices::PatternChoices,
    folder::{Collection, Folder, PatternFile},
    summary::{self, Contents},
};
use crate::{
    app::{
        boards::storage::kept_files::KEPT_FOLDER,
        files::open::FolderOpened,
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        platform::{
            FileStore, IS_DESKTOP, RuleTables, Workplace, listing, rule_tables::files_to_read,
        },
        request::Request,
    },
    formats::ReadOptions,
    life::MemoryLimit,
    progress::Progress,
    text::{capitalised, with_commas},
};

const LISTING: JobQueue = JobQueue::quiet("listing patterns", QueuePolicy::NewestOnly);
const READING: JobQueue = JobQueue::quiet("reading patterns", QueuePolicy::NewestOnly);
/// A folder is listed again after this long, plus a multiple of the time that its listing took.
const LISTING_INTERVAL: Duration = Duration::from_secs(3);
const REST_PER_LISTING: u32 = 30;
/// One job reads up to this many files and bytes, for up to this long.
const BATCH_FILES: usize = 500;
const BATCH_BYTES: u64 = 4 << 20;
const BATCH_TIME: Duration = Duration::from_millis(200);

pub fn plugin(app: &mut App) {
    let kept = app.world().get_resource::<FileStore>().map(|store| store.path(KEPT_FOLDER));
    let added = app.world().resource::<PatternChoices>().folders.iter();
    let folders = kept.map(|path| Folder::new(path, true)).into_iter();
    let folders = folders.chain(added.map(|path| Folder::new(path.clone(), false))).collect();
    app.insert_resource(Collection { folders, ..default() });
    app.add_systems(Update, refresh).add_observer(add_folder);
}

fn add_folder(
    opened: On<FolderOpened>,
    mut collection: ResMut<Collection>,
    mut choices: ResMut<PatternChoices>,
) {
    let FolderOpened(path) = &*opened;
    if let Some(folder) = collection.folder_mut(path) {
        return folder.list_at = None;
    }
    collection.folders.push(Folder::new(path.clone(), false));
    collection.revision += 1;
    // A page cannot read a folder again, and TOML cannot hold a path that is not Unicode.
    if IS_DESKTOP && path.to_str().is_some() {
        choices.folders.insert(path.clone());
    }
}

/// Stops listing a folder. Its files stay as they are.
pub fn remove_folder(
    In(path): In<PathBuf>,
    mut collection: ResMut<Collection>,
    mut choices: ResMut<PatternChoices>,
) {
    collection.folders.retain(|folder| folder.path != path);
    collection.revision += 1;
    choices.folders.remove(&path);
}

fn refresh(mut collection: ResMut<Collection>, tables: Res<RuleTables>, mut jobs: ResMut<Jobs>) {
    let Some(in_sight) = collection.in_sight.take() else { return };
    let now = Instant::now();
    let due = collection
        .folders
        .iter_mut()
        .filter(|folder| folder.list_at.is_none_or(|time| time <= now));
    if !jobs.has_active_job(LISTING)
        && let Some(folder) = due.min_by_key(|folder| folder.list_at)
    {
        // A change that is reported during the listing clears this again, and so causes another.
        folder.list_at = Some(now + LISTING_INTERVAL);
        let job = ListFolder {
            path: folder.path.clone(),
            is_kept: folder.is_kept,
            known: folder.fingerprint,
        };
        jobs.enqueue(LISTING, ValidWhile::Always, job, |listed, commands| {
            commands.change(|collection: &mut Collection| collection.take_listing(listed))
        });
    }
    if !jobs.has_active_job(READING)
        && let Some(job) = collection.next_batch(&in_sight, &tables)
    {
        jobs.enqueue(READING, ValidWhile::Always, job, |files, commands| {
            commands.change(|collection: &mut Collection| collection.take_summaries(files))
        });
    }
}

impl Collection {
    fn take_listing(
        &mut self,
        FolderListing { path, fingerprint, files, problem, duration }: FolderListing,
    ) {
        let Some(folder) = self.folder_mut(&path) else { return };
        folder.list_at = folder.list_at.map(|time| time + REST_PER_LISTING * duration);
        folder.fingerprint = Some(fingerprint);
        let Some(files) = files else { return };
        let known: HashMap<_, _> = folder.files.iter().map(|file| (&file.listed, file)).collect();
        let unchanged_or = |file: Arc<PatternFile>| {
            known.get(&file.listed).map_or(file.clone(), |&old| old.clone())
        };
        folder.files = files.into_iter().map(unchanged_or).collect();
        folder.problem = problem;
        self.revision += 1;
    }

    /// Returns the job that reads the unread files in sight, or else the next ones.
    fn next_batch(&self, in_sight: &[PathBuf], tables: &RuleTables) -> Option<ReadSummaries> {
        let files = self.folders.iter().flat_map(|folder| &folder.files);
        let mut unread =
            Vec::from_iter(files.filter(|file| matches!(file.contents, Contents::Unread)));
        let is_in_sight = |file: &&Arc<PatternFile>| {
            in_sight.iter().any(|path| path.as_os_str() == file.path().as_os_str())
        };
        if unread.iter().any(is_in_sight) {
            unread.retain(is_in_sight);
        }
        // Files up to 64 KiB keep their order. Larger ones come last, so that they delay no others.
        unread.sort_by_key(|file| file.listed.size.max(1 << 16));
        let mut bytes = 0;
        let has_room = |file: &&Arc<PatternFile>| {
            let is_first = bytes == 0;
            bytes += file.listed.size + 1;
            is_first || bytes <= BATCH_BYTES
        };
        let batch =
            Vec::from_iter(unread.into_iter().take(BATCH_FILES).take_while(has_room).cloned());
        (!batch.is_empty())
            .then_some(ReadSummaries(batch, tables.read_options(MemoryLimit::DEFAULT)))
    }

    fn take_summaries(&mut self, files: Vec<Arc<PatternFile>>) {
        let read: HashMap<_, _> =
            files.iter().map(|file| ((&file.key, file.listed.modified), file)).collect();
        for file in self.folders.iter_mut().flat_map(|folder| &mut folder.files) {
            let new = read.get(&(&file.key, file.listed.modified)).map(|&new| new.clone());
            if let Some(new) = new.filter(|new| new.listed == file.listed) {
                *file = new;
            }
        }
        self.revision += 1;
    }
}

#[derive(Serialize, Deserialize)]
struct ListFolder {
    path: PathBuf,
    is_kept: bool,
    /// The fingerprint of the last listing.
    known: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct FolderListing {
    path: PathBuf,
    fingerprint: u64,
    /// The files, all unread, or `None` if nothing has changed.
    files: Option<Vec<Arc<PatternFile>>>,
    problem: Option<String>,
    duration: Duration,
}

impl Job for ListFolder {
    type Output = FolderListing;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<FolderListing, JobError> {
        let Self { path, is_kept, known } = self;
        let began = Instant::now();
        let (mut files, problem) = match listing::pattern_files(&path) {
            Ok(listing::Listing { files, is_complete }) => {
                let count = with_commas(files.len() as u64);
                (
                    files,
                    (!is_complete).then(|| {
                        format!("The folder is too large, so only {count} files are listed")
                    }),
                )
            }
            // The folder of kept patterns is made with its first file.
            Err(error) if is_kept && error.kind() == ErrorKind::NotFound => (Vec::new(), None),
            Err(error) => (Vec::new(), Some(capitalised(&error.to_string()))),
        };
        let fingerprint = FxBuildHasher.hash_one((&files, &problem));
        let files = (known != Some(fingerprint)).then(|| {
            files.sort_by_cached_key(|file| {
                file.path.with_extension("").to_string_lossy().to_lowercase()
            });
            files.into_iter().map(|file| PatternFile::unread(file, &path, is_kept).into()).collect()
        });
        Ok(FolderListing { path, fingerprint, files, problem, duration: began.elapsed() })
    }
}

/// The job that reads files in turn, until its time is up.
#[derive(Serialize, Deserialize)]
struct ReadSummaries(Vec<Arc<PatternFile>>, ReadOptions);

impl Job for ReadSummaries {
    type Output = Vec<Arc<PatternFile>>;

    fn files(&self) -> Vec<PathBuf> {
        let files = self.0.iter().flat_map(|file| files_to_read(Some(file.path()), &self.1));
        Vec::from_iter(BTreeSet::from_iter(files))
    }

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let began = Instant::now();
        let read = |file: Arc<PatternFile>| {
            let (contents, description) = summary::read(&file.listed, &self.1.table_folders);
            Arc::unwrap_or_clone(file).with_contents(contents, &description).into()
        };
        Ok(self.0.into_iter().take_while(|_| began.elapsed() < BATCH_TIME).map(read).collect())
    }
}
