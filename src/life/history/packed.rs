//! A board in two flat arrays, with no allocation per tile: quick to copy out, and small to keep.

use std::ops::Range;

use crate::life::{Bytes, Cells, Rows, Ruleset, TilePos, Universe};

pub struct Packed {
    ruleset: Ruleset,
    pub generation: u64,
    /// Each tile's place, and the rows from its first live one to its last.
    tiles: Box<[(TilePos, Range<u8>)]>,
    rows: Box<[u64]>,
}

impl Packed {
    /// `universe` must have been stepped, so that each of its tiles has a place to itself.
    pub fn of(universe: &Universe) -> Self {
        let occupied: Vec<_> =
            universe.tiles().filter_map(|(at, rows)| Some((at, rows, rows.occupied()?))).collect();
        let mut rows = Vec::with_capacity(occupied.iter().map(|tile| tile.2.len()).sum());
        for (_, own, kept) in &occupied {
            rows.extend_from_slice(&own[kept.clone()]);
        }
        let tiles =
            occupied.iter().map(|(at, _, kept)| (*at, kept.start as u8..kept.end as u8)).collect();
        Self {
            ruleset: universe.ruleset(),
            generation: universe.generation(),
            tiles,
            rows: rows.into(),
        }
    }

    pub fn unpack(&self, limit: Bytes) -> Universe {
        let mut unread = &self.rows[..];
        let cells = Cells::from_tiles(self.tiles.iter().map(|(at, kept)| {
            let (own, later) = unread.split_at(kept.len());
            unread = later;
            let mut rows = Rows::EMPTY;
            rows[kept.start.into()..kept.end.into()].copy_from_slice(own);
            (*at, rows)
        }));
        Universe::from_cells(&cells, self.ruleset, self.generation, limit)
    }

    pub fn memory(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&*self.tiles) + size_of_val(&*self.rows)) as u64
    }
}
