//! Copies of past boards, from which the generations after them are replayed.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{Snapshot, edit::EditId, packed::Packed};
use crate::life::MemoryLimit;

/// More would not make seeking noticeably quicker.
const MOST_KEYFRAMES: usize = 1024;

pub enum Kept {
    Packed(Packed),
    /// A tree is compact as it is.
    Shared(Snapshot),
}

impl Kept {
    pub fn of(board: &Snapshot) -> Self {
        match board {
            Snapshot::Grid(universe) => Self::Packed(Packed::of(universe)),
            Snapshot::Tree { .. } => Self::Shared(board.clone()),
        }
    }

    pub fn generation(&self) -> u64 {
        match self {
            Self::Packed(packed) => packed.generation,
            Self::Shared(board) => board.generation(),
        }
    }

    pub fn restore(&self, limit: MemoryLimit) -> Snapshot {
        match self {
            Self::Packed(packed) => packed.unpack(limit).into(),
            Self::Shared(board) => board.clone(),
        }
    }

    fn memory(&self) -> u64 {
        match self {
            Self::Packed(packed) => packed.memory(),
            Self::Shared(board) => board.memory(),
        }
    }
}

struct Keyframe {
    board: Kept,
    /// Counts keyframes as they are made. They are made at even intervals of work, so a
    /// difference of serials measures the cost of replaying from one to another.
    serial: u64,
}

#[derive(Default)]
pub struct Keyframes {
    by_edit_and_generation: BTreeMap<(EditId, u64), Keyframe>,
    made: u64,
    memory: u64,
}

impl Keyframes {
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub fn latest(&self, edit: EditId, generations: RangeInclusive<u64>) -> Option<&Kept> {
        let keys = (edit, *generations.start())..=(edit, *generations.end());
        self.by_edit_and_generation.range(keys).next_back().map(|(_, keyframe)| &keyframe.board)
    }

    pub fn insert(&mut self, edit: EditId, board: Kept) {
        let key = (edit, board.generation());
        let keyframe = Keyframe { board, serial: self.made };
        self.remove(key);
        self.made += 1;
        self.memory += keyframe.board.memory();
        self.by_edit_and_generation.insert(key, keyframe);
    }

    pub fn forget(&mut self, edit: EditId) {
        while let Some(generation) = self.latest(edit, 0..=u64::MAX).map(Kept::generation) {
            self.remove((edit, generation));
        }
    }

    /// Drops the keyframes that are missed least: those close to others, and old.
    pub fn thin_to(&mut self, room: u64) {
        while self.memory > room || self.by_edit_and_generation.len() > MOST_KEYFRAMES {
            let mut in_order: Vec<_> = self
                .by_edit_and_generation
                .iter()
                .map(|(&key, frame)| (frame.serial, key))
                .collect();
            in_order.sort_unstable();
            // Only every other one is a candidate, so that no two neighbours go together.
            let mut candidates: Vec<_> = (0..in_order.len())
                .step_by(2)
                .map(|index| {
                    let before = index.checked_sub(1).map_or(0, |before| in_order[before].0);
                    let after = in_order.get(index + 1).map_or(self.made, |after| after.0);
                    let age = (self.made - in_order[index].0) as f64;
                    ((after - before) as f64 / age.sqrt(), in_order[index].1)
                })
                .collect();
            candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for &(_, key) in &candidates[..candidates.len().div_ceil(4)] {
                self.remove(key);
            }
        }
    }

    fn remove(&mut self, key: (EditId, u64)) {
        self.memory -=
            self.by_edit_and_generation.remove(&key).map_or(0, |gone| gone.board.memory());
    }
}
