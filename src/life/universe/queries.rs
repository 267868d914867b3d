//! Reads a universe's cells, their number and their bounds.

use super::Universe;
use crate::life::{Area, BitPlanes, CellState, Cells, Pos, TilePos, TileRows, tile};

impl Universe {
    /// Returns the tiles of one plane, in no order. A position may come twice with different cells:
    /// once for the board, and once for strays outside it.
    pub(crate) fn plane_tiles(&self, plane: usize) -> impl Iterator<Item = (TilePos, &TileRows)> {
        self.tiles.iter(plane).chain(self.strays.plane(plane).tiles())
    }

    /// Returns the tiles of the live plane, as [`Self::plane_tiles`] does.
    pub(crate) fn live_tiles(&self) -> impl Iterator<Item = (TilePos, &TileRows)> {
        self.plane_tiles(0)
    }

    /// Returns the tiles of the live plane that overlap `area`.
    pub(crate) fn live_tiles_in(&self, area: Area) -> impl Iterator<Item = (TilePos, &TileRows)> {
        let strays = self.strays.live.tiles();
        let strays = strays.filter(move |(at, _)| at.area().intersection(area).is_some());
        self.board_tiles_in(area, 0).chain(strays)
    }

    /// Returns the board's tiles that overlap `area`, each as its position and its planes. A plane
    /// comes with its bit of a [`CellState`].
    pub(crate) fn planes_in(
        &self,
        area: Area,
    ) -> impl Iterator<Item = (TilePos, impl Iterator<Item = (usize, &TileRows)>)> {
        let planes = move || self.ruleset.rule.family.all_planes();
        self.slots_in(area).map(move |(at, slot)| {
            (at, planes().map(move |plane| (plane, self.tiles.rows(slot, plane))))
        })
    }

    fn board_tiles_in(
        &self,
        area: Area,
        plane: usize,
    ) -> impl Iterator<Item = (TilePos, &TileRows)> {
        self.slots_in(area).map(move |(at, slot)| (at, self.tiles.rows(slot, plane)))
    }

    fn slots_in(&self, area: Area) -> Box<dyn Iterator<Item = (TilePos, usize)> + '_> {
        if TilePos::count_covering(area) < self.tiles.count() as u128 / 4 {
            let find = |at| Some((at, *self.tiles.index.get(&at)? as usize));
            Box::new(TilePos::covering(area).filter_map(find))
        } else {
            Box::new(
                self.tiles.slots().filter(move |(at, _)| at.area().intersection(area).is_some()),
            )
        }
    }

    pub(crate) fn has_tile(&self, at: TilePos) -> bool {
        self.tiles.index.contains_key(&at)
    }

    /// Calls `read` for each plane that the rule uses.
    fn collect_planes(&self, read: impl Fn(usize) -> Cells) -> BitPlanes {
        let extra = self.ruleset.rule.family.extra_planes();
        let is_used = |plane| plane == 0 || extra.contains(&plane);
        (0..extra.end)
            .map(|plane| if is_used(plane) { read(plane) } else { Cells::default() })
            .collect()
    }

    fn whole_plane(&self, plane: usize) -> Cells {
        let mut cells =
            Cells::from_tiles(self.tiles.iter(plane).map(|(at, rows)| (at, rows.clone())));
        cells.add(self.strays.plane(plane));
        cells
    }

    fn plane_within(&self, area: Area, plane: usize) -> Cells {
        let mut cells = self.strays.plane(plane).within(area);
        cells.add(&Cells::from_tiles_within(self.board_tiles_in(area, plane), area));
        cells
    }

    pub(crate) fn live_cells(&self) -> Cells {
        self.whole_plane(0)
    }

    pub(crate) fn bit_planes(&self) -> BitPlanes {
        self.collect_planes(|plane| self.whole_plane(plane))
    }

    pub(crate) fn live_cells_within(&self, area: Area) -> Cells {
        self.plane_within(area, 0)
    }

    pub(crate) fn bit_planes_within(&self, area: Area) -> BitPlanes {
        self.collect_planes(|plane| self.plane_within(area, plane))
    }

    /// Returns the states of `cells`.
    pub(crate) fn states_among(&self, cells: &Cells) -> BitPlanes {
        self.collect_planes(|plane| {
            let mut found = Cells::from_tiles(cells.tiles().filter_map(|(at, rows)| {
                Some((at, rows.combined(self.tiles.get(at, plane)?, |a, b| a & b)))
            }));
            found.add(&self.strays.plane(plane).intersection(cells));
            found
        })
    }

    /// Returns the cells on the board that are alive in exactly one of the two universes.
    pub(crate) fn live_difference(&self, other: &Self) -> Cells {
        let in_own = self.tiles.iter(0).filter_map(|(at, rows)| {
            let theirs = other.tiles.get(at, 0).unwrap_or(&TileRows::EMPTY);
            (rows != theirs).then(|| (at, rows.combined(theirs, |a, b| a ^ b)))
        });
        let only_theirs = other.tiles.iter(0).filter(|&(at, _)| !self.has_tile(at));
        Cells::from_tiles(in_own.chain(only_theirs.map(|(at, rows)| (at, rows.clone()))))
    }

    /// Returns the bounding box of the cells in any state but 0.
    pub(crate) fn bounds(&self) -> Option<Area> {
        let planes = self.ruleset.rule.family.all_planes();
        planes.filter_map(|plane| tile::bounds_of(self.plane_tiles(plane))).reduce(Area::union)
    }

    /// Returns the number of cells in any state but 0, as in Golly. History's dead marks do not count.
    pub fn population(&self) -> u64 {
        if !self.ruleset.rule.family.is_numbered() {
            return self.live_count();
        }
        let live = tile::population_of(self.tiles.iter(0).map(|(_, rows)| rows));
        let dying = self.tiles.extra.count_occupied(&self.tiles.positions);
        live + dying + self.strays.population()
    }

    pub(crate) fn is_alive(&self, cell: Pos) -> bool {
        self.is_set_in_plane(cell, 0)
    }

    pub(crate) fn state_at(&self, cell: Pos) -> CellState {
        let planes = self.ruleset.rule.family.all_planes();
        CellState(planes.map(|plane| u16::from(self.is_set_in_plane(cell, plane)) << plane).sum())
    }

    fn is_set_in_plane(&self, cell: Pos, plane: usize) -> bool {
        self.tiles.get(TilePos::containing(cell), plane).is_some_and(|rows| rows.is_set(cell))
            || self.strays.plane(plane).contains(cell)
    }
}
