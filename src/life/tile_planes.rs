//! One tile's cells, in any state.

use serde::{Deserialize, Serialize};

use super::{BitPlanes, CellState, Cells, Pos, Rule, TilePos, TileRows};

/// The planes of a tile that are not blank, in order, each with its bit of a [`CellState`].
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TilePlanes(Vec<(usize, TileRows)>);

/// Collects planes that are given in order, and drops the blank ones.
impl FromIterator<(usize, TileRows)> for TilePlanes {
    fn from_iter<I: IntoIterator<Item = (usize, TileRows)>>(planes: I) -> Self {
        let mut planes = Vec::from_iter(planes.into_iter().filter(|(_, rows)| !rows.is_blank()));
        planes.shrink_to_fit();
        Self(planes)
    }
}

impl TilePlanes {
    pub fn iter(&self) -> impl Iterator<Item = (usize, &TileRows)> {
        self.0.iter().map(|(bit, rows)| (*bit, rows))
    }

    pub fn plane(&self, plane: usize) -> &TileRows {
        self.iter().find(|&(bit, _)| bit == plane).map_or(&TileRows::EMPTY, |(_, rows)| rows)
    }

    /// Returns the bits that are set in the state of any cell.
    pub fn bits(&self) -> CellState {
        CellState(self.iter().map(|(bit, _)| 1 << bit).sum())
    }

    /// Returns the cells in any state but 0.
    pub fn occupied(&self) -> TileRows {
        self.iter().fold(TileRows::EMPTY, |all, (_, rows)| all.combined(rows, |a, b| a | b))
    }

    /// Counts the cells as [`BitPlanes::population`] does.
    pub fn population(&self) -> u64 {
        if self.bits().is_numbered() {
            self.occupied().population()
        } else {
            self.plane(0).population()
        }
    }

    /// Returns the state of `cell`, which must lie in this tile.
    pub fn state_at(&self, cell: Pos) -> CellState {
        CellState(self.iter().map(|(bit, rows)| u16::from(rows.is_set(cell)) << bit).sum())
    }

    /// Applies `change` to every plane.
    pub fn map(&self, change: impl Fn(&TileRows) -> TileRows) -> Self {
        self.iter().map(|(bit, rows)| (bit, change(rows))).collect()
    }

    /// Makes each plane from the same plane of all `tiles`.
    pub fn zip<const N: usize>(
        tiles: &[Self; N],
        join: impl Fn([&TileRows; N]) -> TileRows,
    ) -> Self {
        let bits = CellState(tiles.iter().fold(0, |all, tile| all | tile.bits().0));
        bits.planes().map(|bit| (bit, join(tiles.each_ref().map(|tile| tile.plane(bit))))).collect()
    }

    /// See [`BitPlanes::restricted_to`].
    pub fn restricted_to(&self, rule: Rule) -> Self {
        let at = TilePos::default();
        let plane = |bit| Cells::from_tiles([(at, self.plane(bit).clone())]);
        let planes = BitPlanes::from_iter((0..CellState::PLANES).map(plane)).restricted_to(rule);
        let planes = planes.planes().enumerate();
        planes.filter_map(|(bit, cells)| Some((bit, cells.tile(at)?.clone()))).collect()
    }
}
