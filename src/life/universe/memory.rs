//! Measures a universe's memory, and refuses tiles that would not fit before they are allocated.

use rustc_hash::FxHashSet;

use super::{Universe, tiles::TileStore};
use crate::life::{
    BitPlanes, LimitError, MemoryLimit, Rule, Ruleset, TilePos, limits::BYTES_PER_TILE,
    tile::AlignedTile,
};

/// Returns the most tiles that one tile can become in a generation.
#[inline]
fn max_growth_factor(range: i64) -> u64 {
    // Across a seam, a tile that the edge cuts short lets a wide rule reach one tile further.
    let reach = if range == 1 { 1 } else { range as u64 / 64 + 2 };
    (2 * reach + 1).pow(2)
}

// File readers refuse a pattern by `BYTES_PER_TILE`, before any universe exists.
const _: () = assert!(TileStore::TILE_BYTES <= BYTES_PER_TILE);

fn bytes_per_tile(rule: Rule) -> u64 {
    (TileStore::TILE_BYTES + 2 * rule.family.extra_planes().len() * size_of::<AlignedTile>()) as u64
}

impl Universe {
    /// Returns the bytes that the tiles in use take.
    pub fn memory(&self) -> u64 {
        self.tiles.count() as u64 * self.tile_bytes()
    }

    pub(crate) fn tile_bytes(&self) -> u64 {
        bytes_per_tile(self.ruleset.rule)
    }

    /// Checks that a universe of `planes` fits in `limit`, with its extra planes and the
    /// neighbouring tiles that it wakes.
    pub(crate) fn check_room_for(
        planes: &BitPlanes,
        Ruleset { rule, edges }: Ruleset,
        limit: MemoryLimit,
    ) -> Result<(), LimitError> {
        let fits = |tiles: u64| limit.check_board((tiles * bytes_per_tile(rule)).into());
        if fits(max_growth_factor(rule.range()) * planes.tile_count()).is_ok() {
            return Ok(());
        }
        let mut needed = FxHashSet::default();
        for (at, rows) in planes.planes().flat_map(|plane| plane.tiles()) {
            let reached = rows.bounds(at).into_iter();
            let reached = reached.flat_map(|cells| edges.resolve_area(cells.grown(rule.range())));
            needed.extend(reached.flat_map(TilePos::covering));
            fits(needed.len() as u64)?;
        }
        Ok(())
    }

    /// Checks that there is room for the tiles that the next swap will create.
    #[inline]
    pub(super) fn check_room_for_update(&mut self) -> Result<(), LimitError> {
        match self.limit.check_board((max_growth_factor(self.tiles.range) * self.memory()).into()) {
            Ok(()) => Ok(()),
            Err(_) => self.make_room_for(TileStore::count_about_to_be_created),
        }
    }

    /// Checks that there is room for `more` tiles, freeing empty tiles first if necessary.
    #[inline]
    pub(super) fn make_room_for(
        &mut self,
        more: impl Fn(&TileStore) -> u64,
    ) -> Result<(), LimitError> {
        let fits = |universe: &Self| {
            let needed = universe.memory() + more(&universe.tiles) * universe.tile_bytes();
            universe.limit.check_board(needed.into())
        };
        fits(self).or_else(|_| {
            self.tiles.free_empty();
            fits(self)
        })
    }
}
