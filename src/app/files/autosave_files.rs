//! Chooses the file that a board is autosaved in, so that the user's work is never overwritten.
//!
//! A board that the user has worked on gets a file of its own. All other boards share one spare
//! file, and overwrite each other there. A board also uses the spare file while some of its edits
//! are undone, so that its own file keeps those edits.

use std::collections::HashMap;

use web_time::SystemTime;

use crate::{
    app::simulation::{BoardId, CapturedBoard},
    life::timeline::EditId,
};

pub const BOARDS_FOLDER: &str = "boards";

/// An autosave file that belongs to one board.
#[derive(Clone)]
struct DedicatedFile {
    name: String,
    /// The newest edit in the file.
    last_edit: EditId,
    /// Whether the file may only gain edits. That is so once the board has been left or reopened.
    keeps_every_edit: bool,
}

#[derive(Clone)]
pub struct AutosaveFiles {
    by_board: HashMap<BoardId, DedicatedFile>,
    spare: String,
}

impl Default for AutosaveFiles {
    fn default() -> Self {
        Self { by_board: HashMap::new(), spare: unique_name() }
    }
}

impl AutosaveFiles {
    /// Returns the name of the file to write `capture` to. `has_user_work` says that the user has
    /// worked on the board. `may_never_return` says that this may be the board's last write, so the
    /// spare file will not do.
    pub fn file_for(
        &mut self,
        capture: &CapturedBoard,
        has_user_work: bool,
        may_never_return: bool,
    ) -> String {
        let board = capture.board_id;
        let last_edit = capture.last_edit;
        // Undone edits are given up once the user makes a new edit, or leaves the board.
        let gives_up_undone_edits =
            |file: &DedicatedFile| last_edit > file.last_edit || may_never_return;
        match self.by_board.get_mut(&board) {
            // The file would lose no edit, or only edits that the user has given up.
            Some(file)
                if capture.recording.has_edit(file.last_edit)
                    || gives_up_undone_edits(file) && !file.keeps_every_edit =>
            {
                file.last_edit = last_edit;
                file.name.clone()
            }
            // The board needs a new file of its own, and takes over the spare one.
            file if has_user_work && file.as_deref().is_none_or(gives_up_undone_edits) => {
                let name = std::mem::replace(&mut self.spare, unique_name());
                self.by_board.insert(
                    board,
                    DedicatedFile { name: name.clone(), last_edit, keeps_every_edit: false },
                );
                name
            }
            _ => self.spare.clone(),
        }
    }

    /// Gives a reopened board a new file of its own, and returns the file's name.
    pub fn adopt(&mut self, board: BoardId, last_edit: EditId) -> &str {
        let file = DedicatedFile { name: unique_name(), last_edit, keeps_every_edit: true };
        &self.by_board.entry(board).insert_entry(file).into_mut().name
    }

    /// Records that the user has left `board`. Returns whether it has a file of its own.
    pub fn mark_as_left(&mut self, board: BoardId) -> bool {
        self.by_board.get_mut(&board).map(|file| file.keeps_every_edit = true).is_some()
    }

    /// Returns whether the file `name` is neither the spare file nor that of the `current` board.
    pub fn holds_earlier_board(&self, name: &str, current: BoardId) -> bool {
        name != self.spare && self.by_board.get(&current).is_none_or(|file| file.name != name)
    }
}

fn unique_name() -> String {
    use rand::TryRng;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let random = rand::rngs::SysRng.try_next_u32().unwrap_or(now.subsec_nanos());
    format!("{BOARDS_FOLDER}/{}-{random}.board", now.as_secs())
}
