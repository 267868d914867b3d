//! Which file a board is saved in automatically, so that no work is ever written over.
//!
//! A board that has been worked on has a file of its own. Any other takes its turn in one spare
//! file. So does a board while some of its edits are undone: its own file keeps them.

use std::collections::HashMap;

use web_time::SystemTime;

use crate::{
    app::simulation::{BoardId, CapturedBoard},
    life::timeline::EditId,
};

pub const BOARDS_FOLDER: &str = "boards";

#[derive(Clone)]
struct Slot {
    name: String,
    /// The newest edit in the file.
    work: EditId,
    /// Once the board has been an earlier board, its file only ever gains edits.
    was_left: bool,
}

#[derive(Clone)]
pub struct AutosaveFiles {
    own: HashMap<BoardId, Slot>,
    spare: String,
}

impl Default for AutosaveFiles {
    fn default() -> Self {
        Self { own: HashMap::new(), spare: fresh_name() }
    }
}

impl AutosaveFiles {
    /// The file to write `capture` to. `is_final` says that the user has moved on from it as it is.
    pub fn file_for(&mut self, capture: &CapturedBoard, is_work: bool, is_final: bool) -> String {
        let (board, work) = (capture.board, capture.last_edit);
        let is_decided = |slot: &Slot| work > slot.work || is_final;
        match self.own.get_mut(&board) {
            Some(slot)
                if capture.recording.has_edit(slot.work) || is_decided(slot) && !slot.was_left =>
            {
                slot.work = work;
                slot.name.clone()
            }
            slot if is_work && slot.as_deref().is_none_or(is_decided) => {
                let name = std::mem::replace(&mut self.spare, fresh_name());
                self.own.insert(board, Slot { name: name.clone(), work, was_left: false });
                name
            }
            _ => self.spare.clone(),
        }
    }

    /// Gives a board that was saved before a new file of its own.
    pub fn adopt(&mut self, board: BoardId, work: EditId) -> &str {
        let slot = Slot { name: fresh_name(), work, was_left: true };
        &self.own.entry(board).insert_entry(slot).into_mut().name
    }

    /// Returns whether the board has a file of its own.
    pub fn mark_as_left(&mut self, board: BoardId) -> bool {
        self.own.get_mut(&board).map(|slot| slot.was_left = true).is_some()
    }

    /// Whether the file `name` holds neither `current` nor a board that will be written over.
    pub fn holds_earlier_board(&self, name: &str, current: BoardId) -> bool {
        name != self.spare && self.own.get(&current).is_none_or(|slot| slot.name != name)
    }
}

fn fresh_name() -> String {
    use rand::TryRng;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let chance = rand::rngs::SysRng.try_next_u32().unwrap_or(now.subsec_nanos());
    format!("{BOARDS_FOLDER}/{}-{chance}.board", now.as_secs())
}
