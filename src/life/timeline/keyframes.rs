//! Copies of past boards, from which the generations after them are replayed.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{Cursor, EditId, EditLog, Snapshot, edit_log::Moment, packed::Packed};
use crate::life::{MemoryLimit, Pattern};

/// More keyframes would not make seeking noticeably quicker.
const MAX_KEYFRAMES: usize = 1024;

/// A board in a form that is small to keep.
enum StoredBoard {
    Packed(Packed),
    /// A tree is compact as it is, and shares its squares with the present.
    Tree(Snapshot),
}

impl StoredBoard {
    fn of(board: &Snapshot) -> Self {
        match board {
            Snapshot::Universe(universe) => Self::Packed(Packed::of(universe)),
            Snapshot::Tree(_) => Self::Tree(board.clone()),
        }
    }

    fn restore(&self, limit: MemoryLimit) -> Snapshot {
        match self {
            Self::Packed(packed) => packed.unpack(limit).into(),
            Self::Tree(board) => board.clone(),
        }
    }

    fn memory(&self) -> u64 {
        match self {
            Self::Packed(packed) => packed.memory(),
            Self::Tree(board) => board.memory(),
        }
    }
}

struct Keyframe {
    board: StoredBoard,
    /// Counts keyframes as they are made. They are made at even intervals of work, so a
    /// difference of serials measures the cost of replaying from one to another.
    serial: u64,
}

#[derive(Default)]
pub struct Keyframes {
    by_edit_and_generation: BTreeMap<(EditId, u64), Keyframe>,
    next_serial: u64,
    memory: u64,
    /// The value of [`Universe::work`](crate::life::Universe) at which the next keyframe is due.
    due_at_work: u64,
    /// The generation in which the next keyframe was scheduled.
    scheduled_in: u64,
}

impl Keyframes {
    pub fn memory(&self) -> u64 {
        self.memory
    }

    #[inline]
    pub fn is_due(&self, board: &Snapshot) -> bool {
        matches!(board, Snapshot::Universe(universe) if universe.work() >= self.due_at_work)
    }

    /// The next keyframe waits until stepping has cost about twelve times what the copy will. A
    /// copy's cost grows with the tiles, and with the cells until they fill their tiles' rows.
    pub fn schedule_next(&mut self, board: &Snapshot, population: u128) {
        self.scheduled_in = board.generation();
        let Snapshot::Universe(universe) = board else { return };
        let tiles = universe.tile_count() as u64 + 2;
        let cells = (population as u64).min(128 * tiles);
        // A large board is stepped on several threads, but copied on one, into fresh memory.
        let size_penalty = (1 + tiles / 256).min(6);
        self.due_at_work = universe.work() + size_penalty * (30 * tiles + 5 * cells / 2);
    }

    /// Keeps a copy of `board`, unless it is too large for `budget`, or this stretch of generations
    /// has been played before and has its keyframe.
    pub fn record(&mut self, edit: EditId, board: &Snapshot, budget: u64) {
        let generation = board.generation();
        let stretch = (self.scheduled_in + 1).min(generation)..=generation;
        // A packed board takes about half the memory of a running one.
        let fits = board.memory() / 2 <= budget / 4;
        if fits && self.latest(edit, stretch).is_none() {
            let keyframe = Keyframe { board: StoredBoard::of(board), serial: self.next_serial };
            self.next_serial += 1;
            self.memory += keyframe.board.memory();
            self.by_edit_and_generation.insert((edit, generation), keyframe);
            self.thin_to(budget);
        }
    }

    /// Drops every keyframe that follows from `edit`.
    pub fn forget(&mut self, edit: EditId) {
        while let Some((generation, _)) = self.latest(edit, 0..=u64::MAX) {
            self.remove((edit, generation));
        }
    }

    /// Drops the keyframes that are missed least, which are the old ones that lie close to others.
    pub fn thin_to(&mut self, budget: u64) {
        while self.memory > budget || self.by_edit_and_generation.len() > MAX_KEYFRAMES {
            let keyframes = self.by_edit_and_generation.iter();
            let mut by_serial: Vec<_> =
                keyframes.map(|(&key, frame)| (frame.serial, key)).collect();
            by_serial.sort_unstable();
            // Only every other keyframe is a candidate, so that no two neighbours go together.
            let mut candidates: Vec<_> = (0..by_serial.len())
                .step_by(2)
                .map(|index| {
                    let (serial, key) = by_serial[index];
                    let before = index.checked_sub(1).map_or(0, |before| by_serial[before].0);
                    let after = by_serial.get(index + 1).map_or(self.next_serial, |after| after.0);
                    let age = (self.next_serial - serial) as f64;
                    let usefulness = (after - before) as f64 / age.sqrt();
                    (usefulness, key)
                })
                .collect();
            candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for &(_, key) in &candidates[..candidates.len().div_ceil(4)] {
                self.remove(key);
            }
        }
    }

    fn latest(
        &self,
        edit: EditId,
        generations: RangeInclusive<u64>,
    ) -> Option<(u64, &StoredBoard)> {
        let keys = (edit, *generations.start())..=(edit, *generations.end());
        let (&(_, generation), keyframe) = self.by_edit_and_generation.range(keys).next_back()?;
        Some((generation, &keyframe.board))
    }

    fn remove(&mut self, key: (EditId, u64)) {
        if let Some(keyframe) = self.by_edit_and_generation.remove(&key) {
            self.memory -= keyframe.board.memory();
        }
    }
}

/// A moment from which a run can be replayed: a keyframe, or an edit that holds the whole board.
pub struct Checkpoint<'a> {
    pub moment: Moment,
    source: CheckpointSource<'a>,
}

enum CheckpointSource<'a> {
    Keyframe(&'a StoredBoard),
    Edit(&'a Pattern),
}

impl<'a> Checkpoint<'a> {
    /// Finds the latest checkpoint that is no later than `target`.
    pub fn latest(target: Moment, log: &'a EditLog, keyframes: &'a Keyframes) -> Self {
        let checkpoint_at = |position: usize| {
            let edit = &log[position];
            let end = log.next_edit_generation(position).unwrap_or(u64::MAX).min(target.generation);
            let (generation, source) = match keyframes.latest(edit.id, 0..=end) {
                Some((generation, board)) => (generation, CheckpointSource::Keyframe(board)),
                None => (edit.generation, CheckpointSource::Edit(edit.change.whole()?)),
            };
            Some(Self { moment: Moment { position, generation }, source })
        };
        (0..=target.position).rev().find_map(checkpoint_at).expect("a start holds the whole board")
    }

    /// Returns the board's tiles if they are known without restoring it, and otherwise 0.
    pub fn known_tile_count(&self) -> u64 {
        match self.source {
            CheckpointSource::Keyframe(_) => 0,
            CheckpointSource::Edit(pattern) => pattern.cells.tile_count(),
        }
    }

    pub fn restore(&self, limit: MemoryLimit) -> Cursor {
        let board = match self.source {
            CheckpointSource::Keyframe(board) => board.restore(limit),
            CheckpointSource::Edit(pattern) => Snapshot::of(pattern, limit),
        };
        Cursor { board, position: self.moment.position }
    }
}
