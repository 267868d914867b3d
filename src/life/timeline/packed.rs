//! A board in two flat arrays for each plane, with no allocation per tile: quick to copy out, and
//! small to keep.

use std::ops::Range;

use crate::life::{Cells, MemoryLimit, Ruleset, TilePos, TileRows, Universe};

pub struct Packed {
    ruleset: Ruleset,
    pub generation: u64,
    /// In the order of their bits, the live one first.
    planes: Box<[Plane]>,
}

struct Plane {
    /// Each tile's place, and the rows from its first occupied one to its last.
    tiles: Box<[(TilePos, Range<u8>)]>,
    rows: Box<[u64]>,
}

impl Packed {
    /// `universe` must have been stepped, so that each of its tiles has a place to itself.
    pub fn of(universe: &Universe) -> Self {
        let (ruleset, generation) = (universe.ruleset(), universe.generation());
        let planes = 0..ruleset.rule.family.extra_planes().end;
        Self {
            ruleset,
            generation,
            planes: planes.map(|plane| Plane::of(universe.plane_tiles(plane))).collect(),
        }
    }

    pub fn unpack(&self, limit: MemoryLimit) -> Universe {
        let layers = self.planes.iter().map(Plane::unpack).collect();
        Universe::from_bit_planes(&layers, self.ruleset, self.generation, limit)
    }

    pub fn memory(&self) -> u64 {
        let planes =
            self.planes.iter().map(|own| size_of_val(&*own.tiles) + size_of_val(&*own.rows));
        (size_of::<Self>() + size_of_val(&*self.planes) + planes.sum::<usize>()) as u64
    }
}

impl Plane {
    fn of<'a>(tiles: impl Iterator<Item = (TilePos, &'a TileRows)>) -> Self {
        let occupied: Vec<_> =
            tiles.filter_map(|(at, rows)| Some((at, rows, rows.occupied_rows()?))).collect();
        let mut rows = Vec::with_capacity(occupied.iter().map(|tile| tile.2.len()).sum());
        for (_, own, kept) in &occupied {
            rows.extend_from_slice(&own[kept.clone()]);
        }
        let tiles =
            occupied.iter().map(|(at, _, kept)| (*at, kept.start as u8..kept.end as u8)).collect();
        Self { tiles, rows: rows.into() }
    }

    fn unpack(&self) -> Cells {
        let mut unread = &self.rows[..];
        Cells::from_tiles(self.tiles.iter().map(|(at, kept)| {
            let (own, later) = unread.split_at(kept.len());
            unread = later;
            let mut rows = TileRows::EMPTY;
            rows[kept.start.into()..kept.end.into()].copy_from_slice(own);
            (*at, rows)
        }))
    }
}
