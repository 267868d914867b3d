//! Removes the stored files that nobody needs. A board that holds work is never one of them, unless
//! the user has deleted it.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::format::{BOARDS_FOLDER, CELLS_FOLDER, Header, board_files, current_header, key_of};
use crate::{
    app::{
        boards::list::Boards,
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        platform::{FileStore, Workplace},
    },
    life::Bytes,
    progress::Progress,
};

const TIDYING: JobQueue = JobQueue::quiet("tidying", QueuePolicy::InOrder);
/// The newest boards that were only looked at are kept, up to this number and this size.
const MAX_LOOKED_AT: usize = 30;
const MAX_LOOKED_AT_SIZE: Bytes = Bytes::mebibytes(64);
/// A deletion can be undone for at least this long. A new cell file also has this long for its board
/// file to be written, which another window may be doing.
const GRACE: Duration = Duration::from_secs(10 * 60);
const DELETED_MARK: &str = ".deleted-";

/// Returns the name that the board file `name` has between being deleted and being removed.
pub fn deleted_name(name: &str) -> String {
    format!(
        "{name}{DELETED_MARK}{}",
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
    )
}

/// Returns the bytes that a board takes on disk.
pub fn size_on_disk(store: &FileStore, name: &String, header: &Header) -> u64 {
    header.cell_files.iter().chain([name]).filter_map(|name| store.size(name)).sum()
}

pub fn tidy_at_launch(boards: Res<Boards>, store: Res<FileStore>, mut jobs: ResMut<Jobs>) {
    Tidy::start(None, &boards, &store, &mut jobs);
}

/// `dropped` names the cell files that this window's boards no longer refer to.
pub fn tidy_after_write(
    In(dropped): In<Vec<String>>,
    boards: Res<Boards>,
    store: Res<FileStore>,
    mut jobs: ResMut<Jobs>,
) {
    Tidy::start(Some(dropped), &boards, &store, &mut jobs);
}

#[derive(Serialize, Deserialize)]
struct Tidy {
    store: FileStore,
    keys_in_use: Vec<String>,
    /// See [`tidy_after_write`]. At launch there are none.
    dropped: Option<Vec<String>>,
}

impl Job for Tidy {
    type Output = ();

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<(), JobError> {
        ["", BOARDS_FOLDER, CELLS_FOLDER]
            .into_iter()
            .for_each(|folder| self.store.remove_unfinished(folder));
        // A file that cannot be removed does no harm, and is tried again next time.
        let remove = |name: String| _ = self.store.remove(&name);
        if self.dropped.is_none() {
            self.deleted_boards().for_each(remove);
        }
        self.forgettable_boards().for_each(remove);
        self.unused_cell_files().for_each(remove);
        Ok(())
    }
}

impl Tidy {
    fn start(dropped: Option<Vec<String>>, boards: &Boards, store: &FileStore, jobs: &mut Jobs) {
        let keys_in_use = boards.all.iter().map(|board| board.stored.key.clone()).collect();
        jobs.enqueue(
            TIDYING,
            ValidWhile::Always,
            Self { store: store.clone(), keys_in_use, dropped },
            |(), _| {},
        );
    }

    fn is_in_use(&self, name: &str) -> bool {
        self.keys_in_use.iter().any(|key| key == key_of(name))
    }

    fn deleted_boards(&self) -> impl Iterator<Item = String> {
        let deleted_at = |name: &str| {
            SystemTime::UNIX_EPOCH
                .checked_add(Duration::from_secs(name.rsplit_once(DELETED_MARK)?.1.parse().ok()?))
        };
        let names = self.store.list(BOARDS_FOLDER).into_iter().map(|(_, name)| name);
        names.filter(move |name| deleted_at(name).is_some_and(is_past_grace))
    }

    fn forgettable_boards(&self) -> impl Iterator<Item = String> {
        let mut count = 0;
        let mut size = 0;
        board_files(&self.store).map(|(_, name)| name).filter(move |name| {
            let Some(header) = current_header(&self.store, name)
                .filter(|header| !header.summary.holds_work && !self.is_in_use(name))
            else {
                return false;
            };
            count += 1;
            size += size_on_disk(&self.store, name, &header);
            count > MAX_LOOKED_AT || size > MAX_LOOKED_AT_SIZE.0
        })
    }

    fn unused_cell_files(&self) -> impl Iterator<Item = String> {
        // These include the files that are deleted or set aside.
        let boards = self.store.list(BOARDS_FOLDER);
        let is_used = move |cells: &String| {
            let mut owners = boards.iter().filter(|(_, board)| key_of(board) == key_of(cells));
            // An empty list may only mean that the folder cannot be read.
            boards.is_empty()
                || owners.any(|(_, board)| {
                    current_header(&self.store, board)
                        .is_none_or(|header| header.cell_files.contains(cells))
                })
        };
        let files =
            self.store.list(CELLS_FOLDER).into_iter().filter(|(_, name)| name.ends_with(".cells"));
        let settled = files.filter(|(time, name)| match &self.dropped {
            // The list may miss a board file that this window is replacing just now.
            Some(dropped) if self.is_in_use(name) => dropped.contains(name),
            _ => is_past_grace(*time),
        });
        settled.map(|(_, name)| name).filter(move |name| !is_used(name))
    }
}

fn is_past_grace(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age > GRACE)
}
