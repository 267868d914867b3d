//! Cells in any state, stored as bit planes.
//!
//! Plane `i` is the set of cells whose [`CellState`] has bit `i` set. Plane 0 holds the live cells.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    Area, CellRun, CellState, Cells, CellsBuilder, LimitError, MemoryLimit, Offset, Pos, Rule,
    RuleFamily, TilePos, TileRows,
};

/// The planes after the live plane. A two-state pattern has none, so it pays nothing for them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExtraPlanes(
    /// Planes 1 and up. The last plane is never empty, so that equal states compare equal.
    Vec<Cells>,
);

impl ExtraPlanes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the plane for bit `plane` of a [`CellState`]. The bit must not be 0.
    pub fn plane(&self, plane: usize) -> &Cells {
        self.0.get(plane - 1).unwrap_or(Cells::empty())
    }

    pub fn has_numbered_states(&self) -> bool {
        self.0.len() >= CellState::FIRST_NUMBER_PLANE
    }

    pub fn map(&self, change: impl Fn(&Cells) -> Cells) -> Self {
        self.0.iter().map(change).collect()
    }

    /// Returns the planes without the states that `rule` lacks.
    pub fn restricted_to(&self, rule: Rule) -> Self {
        let family = rule.family;
        let mut too_old = Cells::default();
        if let RuleFamily::Numbered(dying_states) = family {
            // Finds the cells whose dying count exceeds `dying_states`, from the lowest bit up.
            for bit in 0..8 {
                let plane = self.plane(CellState::FIRST_NUMBER_PLANE + bit);
                match dying_states >> bit & 1 {
                    1 => too_old = too_old.intersection(plane),
                    _ => too_old.add(plane),
                }
            }
        }
        let kept = |(plane, cells): (usize, &Cells)| match family.extra_planes().contains(&plane) {
            true => cells.without(&too_old),
            false => Cells::default(),
        };
        (1..).zip(&self.0).map(kept).collect()
    }
}

impl FromIterator<Cells> for ExtraPlanes {
    fn from_iter<I: IntoIterator<Item = Cells>>(planes: I) -> Self {
        let mut planes = Vec::from_iter(planes);
        while planes.pop_if(|last| last.is_empty()).is_some() {}
        Self(planes)
    }
}

/// Cells in any state: the live plane, and the rule family's extra planes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BitPlanes {
    pub live: Cells,
    pub extra: ExtraPlanes,
}

impl From<Cells> for BitPlanes {
    fn from(live: Cells) -> Self {
        Self { live, extra: ExtraPlanes::default() }
    }
}

/// Collects planes in order, starting with the live plane.
impl FromIterator<Cells> for BitPlanes {
    fn from_iter<I: IntoIterator<Item = Cells>>(planes: I) -> Self {
        let mut planes = planes.into_iter();
        Self { live: planes.next().unwrap_or_default(), extra: planes.collect() }
    }
}

impl BitPlanes {
    /// Returns `cells`, all in the same `state`.
    pub fn filled(cells: &Cells, state: CellState) -> Self {
        let planes = 0..state.planes().last().map_or(0, |last| last + 1);
        planes
            .map(|plane| if state.has_plane(plane) { cells.clone() } else { Cells::default() })
            .collect()
    }

    pub fn planes(&self) -> impl Iterator<Item = &Cells> {
        std::iter::once(&self.live).chain(&self.extra.0)
    }

    pub fn plane(&self, plane: usize) -> &Cells {
        if plane == 0 { &self.live } else { self.extra.plane(plane) }
    }

    /// Applies `change` to every plane. The change must not depend on a cell's state.
    pub fn map(&self, change: impl Fn(&Cells) -> Cells) -> Self {
        self.planes().map(change).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.live.is_empty() && self.extra.is_empty()
    }

    /// Returns the cells in any state but 0.
    pub fn occupied(&self) -> Cow<'_, Cells> {
        let mut all = Cow::Borrowed(&self.live);
        self.extra.0.iter().for_each(|plane| all.to_mut().add(plane));
        all
    }

    /// Returns the cells that a picture in one colour shows. Only a table's further states are as much
    /// part of a pattern as its live cells.
    pub fn silhouette(&self, rule: Rule) -> Cells {
        if rule.table().is_some() { self.occupied().into_owned() } else { self.live.clone() }
    }

    /// Returns the number of cells in any state but 0, as Golly counts them. Dead cells with a History
    /// mark do not count.
    pub fn population(&self) -> u64 {
        if self.extra.has_numbered_states() {
            self.occupied().population()
        } else {
            self.live.population()
        }
    }

    pub fn bounds(&self) -> Option<Area> {
        self.planes().filter_map(Cells::bounds).reduce(Area::union)
    }

    /// Returns the number of tiles, summed over the planes.
    pub fn tile_count(&self) -> u64 {
        self.planes().map(|plane| plane.tiles().len() as u64).sum()
    }

    pub fn memory(&self) -> u64 {
        self.planes().map(Cells::memory).sum()
    }

    /// Returns the bits that are set in the state of any cell.
    pub fn bits(&self) -> CellState {
        CellState(
            (0..).zip(self.planes()).map(|(bit, plane)| u16::from(!plane.is_empty()) << bit).sum(),
        )
    }

    pub fn state_at(&self, cell: Pos) -> CellState {
        CellState(
            (0..)
                .zip(self.planes())
                .map(|(bit, plane)| u16::from(plane.contains(cell)) << bit)
                .sum(),
        )
    }

    pub fn within(&self, area: Area) -> Self {
        self.map(|plane| plane.within(area))
    }

    pub fn moved(&self, by: Offset) -> Self {
        self.map(|plane| plane.moved(by))
    }

    pub fn without(&self, cells: &Cells) -> Self {
        self.map(|plane| plane.without(cells))
    }

    /// Gives every occupied cell of `other` the state that it has there.
    pub fn overwrite_with(&mut self, other: &Self) {
        if self.extra.is_empty() && other.extra.is_empty() {
            return self.live.add(&other.live);
        }
        let beneath = self.without(&other.occupied());
        let planes = (0..self.planes().count().max(other.planes().count())).map(|plane| {
            let mut cells = beneath.plane(plane).clone();
            cells.add(other.plane(plane));
            cells
        });
        *self = planes.collect();
    }

    /// Returns the cells whose state differs in `other`.
    pub fn differing_cells(&self, other: &Self) -> Cells {
        let mut differing = Cells::default();
        for plane in 0..self.planes().count().max(other.planes().count()) {
            differing.add(&self.plane(plane).symmetric_difference(other.plane(plane)));
        }
        differing
    }

    /// Drops the states that `rule` lacks. A live cell with a History mark stays alive.
    pub fn restricted_to(self, rule: Rule) -> Self {
        Self { extra: self.extra.restricted_to(rule), live: self.live }
    }

    /// Visits the longest possible runs of one state, in reading order.
    pub fn for_each_run<E>(
        &self,
        mut visit: impl FnMut(CellRun, CellState) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.extra.is_empty() {
            return self.live.for_each_run(|run| visit(run, CellState::ALIVE));
        }
        let mut reader = self.state_reader();
        self.occupied().for_each_run(|CellRun { start, length }| {
            let mut run = CellRun { start, length: 0 };
            let mut state = reader(start);
            for cell in (0..length as i64).map(|dx| start + Offset::new(dx, 0)) {
                let current = reader(cell);
                if current != state {
                    visit(run, state)?;
                    (run, state) = (CellRun { start: cell, length: 0 }, current);
                }
                run.length += 1;
            }
            visit(run, state)
        })
    }

    /// Returns a function that looks up a cell's state. It caches one tile, so it is fastest when
    /// consecutive cells lie in the same tile.
    pub fn state_reader(&self) -> impl FnMut(Pos) -> CellState {
        let mut cached_at = None;
        let mut tiles = Vec::<(usize, &TileRows)>::new();
        move |cell| {
            let current = TilePos::containing(cell);
            if cached_at.replace(current) != Some(current) {
                tiles.clear();
                let planes = self.planes().enumerate();
                tiles.extend(planes.filter_map(|(bit, plane)| Some((bit, plane.tile(current)?))));
            }
            CellState(tiles.iter().map(|(bit, rows)| u16::from(rows.is_set(cell)) << bit).sum())
        }
    }
}

/// Collects a file's cells in any state, with one [`CellsBuilder`] for each plane.
pub struct BitPlanesBuilder {
    pub live: CellsBuilder,
    extra: Vec<CellsBuilder>,
    limit: MemoryLimit,
}

impl BitPlanesBuilder {
    pub fn new(limit: MemoryLimit) -> Self {
        Self { live: CellsBuilder::new(limit), extra: Vec::new(), limit }
    }

    #[inline]
    pub fn add(&mut self, run: CellRun, state: CellState) -> Result<(), LimitError> {
        if state == CellState::ALIVE { self.live.add(run) } else { self.add_to_planes(run, state) }
    }

    fn add_to_planes(&mut self, run: CellRun, state: CellState) -> Result<(), LimitError> {
        state.planes().try_for_each(|plane| {
            self.extra.resize_with(plane.max(self.extra.len()), || CellsBuilder::new(self.limit));
            plane.checked_sub(1).map_or(&mut self.live, |index| &mut self.extra[index]).add(run)
        })
    }

    pub fn finish(self) -> Result<BitPlanes, LimitError> {
        let mut tiles = 0;
        let finish = |plane: CellsBuilder| {
            let cells = plane.finish()?;
            tiles += cells.tiles().len() as u128;
            self.limit.check_tiles(tiles).map(|()| cells)
        };
        std::iter::once(self.live).chain(self.extra).map(finish).collect()
    }
}
