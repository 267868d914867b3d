//! The generations that led up to the present, shown again without leaving it.

use super::{Change, Snapshot, Timeline};

impl Timeline {
    /// Shows `look` each board from `generations` ago to the present, edits included. Returns
    /// false, part way at the latest, if that would take over `effort` steps of a tile.
    pub(crate) fn replay(
        &self,
        generations: u64,
        effort: u64,
        look: impl FnMut(&Snapshot),
    ) -> bool {
        let from = self.present.generation().saturating_sub(generations);
        self.replay_from(from.max(self.first_generation()), effort, look).is_some()
    }

    fn replay_from(&self, from: u64, effort: u64, mut look: impl FnMut(&Snapshot)) -> Option<()> {
        let now = self.present.generation();
        let (mut position, mut board) = self.board_before(from, effort)?;
        let mut spent = 0;
        loop {
            if board.generation() >= from {
                look(&board);
            }
            if position < self.position && self.next_edit_after(position)? == board.generation() {
                position += 1;
                let Change::Patch { erase, draw } = &*self.edit_at(position).change else {
                    return None;
                };
                board.patch(erase, draw);
            } else if board.generation() == now {
                return Some(());
            } else {
                spent += board.tile_count() + 1;
                board.grid_mut().filter(|_| spent <= effort)?.advance(1).ok()?;
            }
        }
    }

    /// The latest board that is kept from no later than `from`, and its place on the timeline.
    fn board_before(&self, from: u64, effort: u64) -> Option<(usize, Snapshot)> {
        let is_affordable = |generation: u64, tiles: u64| {
            let steps = self.present.generation() - generation + 1;
            !self.present.is_tree() && steps.saturating_mul(tiles + 1) <= effort
        };
        for position in (0..=self.position).rev() {
            let edit = self.edit_at(position);
            let latest = self.next_edit_after(position).map_or(from, |next| next.min(from));
            if let Some(kept) = self.keyframes.latest(edit.id, 0..=latest) {
                let is_near = is_affordable(kept.generation(), self.present.tile_count());
                return is_near.then(|| (position, kept.restore(self.limit)));
            }
            if let Some(state) = edit.change.whole() {
                let tiles = state.cells.tile_count().max(self.present.tile_count());
                let is_near = edit.generation <= from && is_affordable(edit.generation, tiles);
                return is_near.then(|| (position, Snapshot::of(state, self.limit)));
            }
        }
        None
    }
}
