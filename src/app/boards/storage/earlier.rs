//! Lists the stored boards, finds them again, and deletes them when the user asks.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::{
    autosave::Autosave,
    format::{board_files, key_of},
    open_list::add_stored,
    read::read_header,
    tidy,
};
use crate::{
    app::{
        boards::{details::Purpose, list::Boards, summary::Summary},
        jobs::{BoardId, Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{FileStore, Workplace},
        request::Request,
        simulation::Grid,
    },
    life::MemoryLimit,
    progress::Progress,
};

const LISTING: JobQueue = JobQueue::quiet("listing", QueuePolicy::NewestOnly);

/// An entry in the list of stored boards.
#[derive(Serialize, Deserialize)]
pub struct EarlierBoard {
    pub file_name: String,
    pub saved_at: SystemTime,
    pub summary: Summary,
    pub bytes_on_disk: u64,
    is_blank: bool,
}

/// The list of stored boards, which [`refresh_list`] keeps up to date while it is shown.
#[derive(Resource, Default)]
pub struct EarlierBoards {
    /// The boards, newest first, including those that were deleted since the launch.
    all: Vec<Arc<EarlierBoard>>,
    /// The present name of each deleted board's file, by its name before.
    deleted: HashMap<String, String>,
    /// The values of [`Autosave::write_count`] and of the clock when the list was made.
    listed_at: Option<(u64, Duration)>,
}

impl EarlierBoards {
    /// Returns the stored boards that are not open, newest first.
    pub fn closed(&self, boards: &Boards) -> impl Iterator<Item = &Arc<EarlierBoard>> {
        let is_open = |name| boards.open().any(|board| board.stored.has_name(name));
        // A pattern that was looked at several times is listed once.
        let mut seen = HashSet::new();
        let closed =
            self.all.iter().filter(move |board| !board.is_blank && !is_open(&board.file_name));
        closed.filter(move |board| {
            let Summary { name, rule, holds_work, population, .. } = &board.summary;
            *holds_work || name.is_none() || seen.insert((name, rule, population))
        })
    }

    pub fn mark_stale(&mut self) {
        self.listed_at = None;
    }

    pub fn is_deleted(&self, board: &EarlierBoard) -> bool {
        self.deleted.contains_key(&board.file_name)
    }
}

/// Returns the id of the board that was given `key`, whether it is open or only stored.
pub fn find_by_key(
    key: &str,
    boards: &mut Boards,
    store: Option<&FileStore>,
    limit: MemoryLimit,
    commands: &mut Commands,
) -> Option<BoardId> {
    let known = boards
        .all
        .iter()
        .filter(|board| board.stored.key == key)
        .max_by_key(|board| board.last_shown);
    known.map(|board| board.id).or_else(|| {
        let (_, name) = board_files(store?).find(|(_, name)| key_of(name) == key)?;
        add_stored(name, boards, store?, limit, commands)
    })
}

/// Deletes the closed board in the file `name`, in a way that [`undelete`] can take back.
pub fn delete(
    In(name): In<String>,
    (mut earlier, mut boards): (ResMut<EarlierBoards>, ResMut<Boards>),
    store: Res<FileStore>,
    mut commands: Commands,
) {
    let deleted_name = tidy::deleted_name(&name);
    if let Err(error) = store.rename(&name, &deleted_name) {
        return commands.queue(Notice::problem(format!("Cannot delete that board: {error}")));
    }
    boards.all.retain(|board| board.is_open() || !board.stored.has_name(&name));
    earlier.deleted.insert(name, deleted_name);
}

pub fn undelete(
    In(name): In<String>,
    mut earlier: ResMut<EarlierBoards>,
    store: Res<FileStore>,
    mut commands: Commands,
) {
    if let Some(Err(error)) =
        earlier.deleted.remove(&name).map(|deleted| store.rename(&deleted, &name))
    {
        commands.queue(Notice::problem(format!("Cannot bring that board back: {error}")));
    }
}

/// The job that reads the header of each board file.
#[derive(Serialize, Deserialize)]
struct ListBoards {
    store: FileStore,
    /// The previous list, by file name. Board files never change, so they are read only once.
    known: HashMap<String, Arc<EarlierBoard>>,
    /// See [`EarlierBoards::deleted`].
    deleted: HashMap<String, String>,
    limit: MemoryLimit,
}

impl ListBoards {
    /// Returns the list's entry for a file, or `None` if the file cannot be read.
    fn entry(&self, saved_at: SystemTime, file_name: String) -> Option<Arc<EarlierBoard>> {
        if let Some(board) = self.known.get(&file_name) {
            return Some(board.clone());
        }
        let header = read_header(&self.store, &file_name, self.limit).ok()?;
        let bytes_on_disk = tidy::size_on_disk(&self.store, &file_name, &header);
        let summary = header.summary;
        let is_blank = summary.is_blank() && header.details.purpose == Purpose::Own;
        Some(Arc::new(EarlierBoard { file_name, saved_at, summary, bytes_on_disk, is_blank }))
    }
}

impl Job for ListBoards {
    type Output = Vec<Arc<EarlierBoard>>;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let stored =
            board_files(&self.store).filter_map(|(saved_at, name)| self.entry(saved_at, name));
        let deleted = self.deleted.iter().filter(|(_, now)| self.store.exists(now));
        let mut boards: Vec<_> =
            stored.chain(deleted.filter_map(|(name, _)| self.known.get(name).cloned())).collect();
        boards.sort_by_key(|board| std::cmp::Reverse(board.saved_at));
        Ok(boards)
    }
}

/// Lists the boards again if the list is out of date. Run it in each frame that shows the list.
pub fn refresh_list(
    mut earlier: ResMut<EarlierBoards>,
    autosave: Res<Autosave>,
    store: Res<FileStore>,
    (boards, grid): (Res<Boards>, Res<Grid>),
    time: Res<Time<Real>>,
    mut jobs: ResMut<Jobs>,
) {
    /// Other windows write files too, so the list also goes stale with time.
    const FRESH_FOR: Duration = Duration::from_secs(10);
    // Each autosave replaces an open board's file, and the old one must not show as a closed board.
    let EarlierBoards { all, deleted, .. } = &mut *earlier;
    all.retain(|listed| {
        let name = &listed.file_name;
        let has_open_key = boards.open().any(|board| board.stored.key == key_of(name));
        !has_open_key || store.exists(name) || deleted.contains_key(name)
    });
    let is_fresh = |(writes, at)| writes == autosave.write_count && time.elapsed() < at + FRESH_FOR;
    if !earlier.listed_at.is_some_and(is_fresh) && !jobs.has_active_job(LISTING) {
        earlier.listed_at = Some((autosave.write_count, time.elapsed()));
        let known =
            earlier.all.iter().map(|board| (board.file_name.clone(), board.clone())).collect();
        let job = ListBoards {
            store: store.clone(),
            known,
            deleted: earlier.deleted.clone(),
            limit: grid.limit(),
        };
        jobs.enqueue(LISTING, ValidWhile::Always, job, |boards, commands| {
            commands.change(|earlier: &mut EarlierBoards| earlier.all = boards)
        });
    }
}
