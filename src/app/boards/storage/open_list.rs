//! The file that says which boards are open, and how a launch gets them back from it.

use std::io::{self, Read};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    format::{StorageError, board_files, current_name, parse_json},
    read::{ReadFailure, read_header},
};
use crate::{
    app::{
        boards::{
            backing_file::BackingFile,
            board::{Board, Run, Tab},
            list::Boards,
        },
        jobs::BoardId,
        platform::{self, FileStore},
        settings::Settings,
        simulation::Grid,
    },
    life::MemoryLimit,
    text::checksum,
};

const VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenList {
    version: u32,
    /// The names of the board files, in the order of their tabs.
    boards: Vec<String>,
    /// The index of the board on show.
    shown: usize,
}

impl OpenList {
    /// Lists the open boards under the names that they have once any write has finished.
    pub(super) fn of(boards: &[Board]) -> Self {
        let open = boards.iter().filter(|board| board.is_open());
        let name = |board: &Board| board.stored.next_name.clone().or(board.stored.name.clone());
        Self {
            version: VERSION,
            boards: open.clone().filter_map(name).collect(),
            shown: open.take_while(|board| !matches!(board.run, Run::Shown)).count(),
        }
    }

    /// Each frame that is embedded in a page has a list of its own.
    pub(super) fn file_name() -> String {
        platform::frame_identity().map_or("open-boards.json".into(), |identity| {
            format!("open-boards/{}.json", checksum(&identity))
        })
    }

    pub(super) fn write(&self, store: &FileStore, name: &str) -> io::Result<()> {
        store.write(name, |out| Ok(serde_json::to_writer(out, self)?))
    }

    fn read(store: &FileStore, name: &str) -> Result<Self, StorageError> {
        let mut bytes = Vec::new();
        store.read(name)?.read_to_end(&mut bytes)?;
        let list: Self = parse_json(&bytes)?;
        if list.version > VERSION { Err(StorageError::Newer) } else { Ok(list) }
    }
}

/// Gives a tab to each board that was open last time, and returns the one that was on show.
pub fn restore_tabs(
    mut boards: ResMut<Boards>,
    (store, grid, settings): (Res<FileStore>, Res<Grid>, Res<Settings>),
    mut commands: Commands,
) -> Option<BoardId> {
    let name = OpenList::file_name();
    let list = store.exists(&name).then(|| OpenList::read(&store, &name)).transpose();
    let list = list.map_err(|error| commands.queue(ReadFailure::from(error).report(&store, &name)));
    let mut add = |name| add_stored(name, &mut boards, &store, grid.limit(), &mut commands);
    let shown = match list {
        Ok(Some(list)) => {
            let ids = list.boards.iter().map(|name| add(current_name(&store, name)?));
            let ids: Vec<_> = ids.collect();
            ids.get(list.shown).copied().flatten().or(ids.into_iter().flatten().last())
        }
        _ if platform::frame_identity().is_some() => None,
        // Earlier releases had no list, and kept in the settings whether their one board was running.
        _ => {
            let newest = board_files(&store).find_map(|(_, name)| add(name));
            if let Some(board) = newest.and_then(|id| boards.get_mut(id)) {
                board.details.is_playing = settings.playing;
            }
            newest
        }
    };
    for board in &mut boards.all {
        board.tab = Tab::Open;
        let is_replaced = board.details.file.as_ref().is_some_and(BackingFile::has_changed_on_disk);
        board.summary.is_unsaved |= board.summary.holds_work && is_replaced;
        board.details.is_playing &= !board.details.purpose.is_hunt();
    }
    shown.inspect(|&id| boards.touch(id))
}

/// Adds the board in the file `name` to the list as a closed one, unless it is there already.
pub fn add_stored(
    name: String,
    boards: &mut Boards,
    store: &FileStore,
    limit: MemoryLimit,
    commands: &mut Commands,
) -> Option<BoardId> {
    if let Some(board) = boards.all.iter().find(|board| board.stored.has_name(&name)) {
        return Some(board.id);
    }
    let header = read_header(store, &name, limit);
    let header = header
        .map_err(|error| commands.queue(ReadFailure::from(error).report(store, &name)))
        .ok()?;
    let board = boards.add(default());
    board.take_header(name, header);
    board.tab = Tab::Closed;
    Some(board.id)
}
