//! A board in two flat arrays for each bit plane. With no allocation for each tile, it is quick to
//! copy out of a universe, and small to keep.

use std::ops::Range;

use crate::life::{BitPlanes, Cells, MemoryLimit, Pattern, TilePos, TileRows, Universe};

pub struct Packed {
    /// Everything about the board except its cells.
    empty: Pattern,
    /// The live plane, followed by the rule family's own planes.
    planes: Box<[PackedPlane]>,
}

struct PackedPlane {
    /// Each tile's position, and the range from its first occupied row to its last.
    tiles: Box<[(TilePos, Range<u8>)]>,
    /// Those rows of every tile, one tile after another.
    rows: Box<[u64]>,
}

impl Packed {
    /// `universe` must have no cells outside its edges, which is so after any step.
    pub fn of(universe: &Universe) -> Self {
        let ruleset = universe.ruleset();
        let planes = 0..ruleset.rule.family.extra_planes().end;
        Self {
            empty: Pattern::new(BitPlanes::default(), ruleset, universe.generation()),
            planes: planes.map(|plane| PackedPlane::of(universe.plane_tiles(plane))).collect(),
        }
    }

    pub fn unpack(&self, limit: MemoryLimit) -> Universe {
        let planes: BitPlanes = self.planes.iter().map(PackedPlane::unpack).collect();
        Universe::from_bit_planes(&planes, self.empty.ruleset(), self.empty.generation, limit)
    }

    pub fn memory(&self) -> u64 {
        let arrays =
            self.planes.iter().map(|plane| size_of_val(&*plane.tiles) + size_of_val(&*plane.rows));
        (size_of::<Self>() + size_of_val(&*self.planes) + arrays.sum::<usize>()) as u64
    }
}

impl PackedPlane {
    fn of<'a>(tiles: impl Iterator<Item = (TilePos, &'a TileRows)>) -> Self {
        let occupied: Vec<_> =
            tiles.filter_map(|(at, tile)| Some((at, tile, tile.occupied_rows()?))).collect();
        let mut rows = Vec::with_capacity(occupied.iter().map(|(_, _, range)| range.len()).sum());
        for (_, tile, range) in &occupied {
            rows.extend_from_slice(&tile[range.clone()]);
        }
        let tiles = occupied.iter().map(|(at, _, range)| (*at, range.start as u8..range.end as u8));
        Self { tiles: tiles.collect(), rows: rows.into() }
    }

    fn unpack(&self) -> Cells {
        let mut unread = &self.rows[..];
        Cells::from_tiles(self.tiles.iter().map(|(at, range)| {
            let (rows, rest) = unread.split_at(range.len());
            unread = rest;
            let mut tile = TileRows::EMPTY;
            tile[range.start.into()..range.end.into()].copy_from_slice(rows);
            (*at, tile)
        }))
    }
}
