//! Takes lone spaceships off the grid, where they would keep it awake, and moves them by formula.
//!
//! A spaceship is put back before any other cell can affect it, so the result is exact.

use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_CACHED_SHAPES;
use crate::{
    analysis::{Census, Object, any_may_collide, find_cycle},
    life::{Area, Cells, Pattern, Pos, Rule, SoupGrid},
};

/// The generations between two calls of [`Flights::put_back_if_near`].
pub const CHECK_INTERVAL: u64 = 8;
/// The generations for which [`Flights::miss_the_ash`] looks ahead.
pub const LONG_INTERVAL: u64 = 64;
/// Cells beyond this distance cannot come to share a neighbour with a spaceship between two checks.
const SAFE_DISTANCE: i64 = CHECK_INTERVAL as i64 + 1;
/// Cells within this distance are taken off together or not at all. It allows for a glider's motion.
const FLOTILLA_GAP: i64 = SAFE_DISTANCE + 4;
const MAX_FLOTILLA_SIDE: u64 = 40;
/// Most searches give up at this side, which is enough for two gliders.
const USUAL_FLOTILLA_SIDE: u64 = 20;
const THOROUGH_SEARCH_INTERVAL: u64 = 256;
/// There are so few shapes of up to this many cells that each is run at first sight.
const GLIDER_POPULATION: usize = 5;
const MAX_PERIOD: u64 = 64;

/// Cells in reading order, counted from the corner of their bounding box.
type Shape = Vec<Pos>;

pub struct Flights {
    rule: Rule,
    /// The spaceships that are off the grid.
    pub ships: Vec<Object>,
    /// The index in `ships` at which each flotilla ends. A flotilla is put back as a whole.
    flotilla_ends: Vec<usize>,
    /// The larger lone shapes that this soup has had. Only one that comes again is run to see if it flies.
    seen: FxHashSet<Shape>,
    /// The spaceships of each shape that has been run. There are none if it does not fly.
    known: FxHashMap<Shape, Vec<Object>>,
    candidates: Vec<Area>,
}

impl Flights {
    pub fn new(rule: Rule) -> Self {
        Self {
            rule,
            ships: Vec::new(),
            flotilla_ends: Vec::new(),
            seen: FxHashSet::default(),
            known: FxHashMap::default(),
            candidates: Vec::new(),
        }
    }

    /// Prepares for the next soup.
    pub fn clear(&mut self) {
        self.ships.clear();
        self.flotilla_ends.clear();
        self.seen.clear();
        if self.known.len() > MAX_CACHED_SHAPES {
            self.known.clear();
        }
    }

    /// Takes off the grid each flotilla that is alone, and that will meet none of the other ships.
    pub fn take_off(&mut self, grid: &mut SoupGrid) {
        self.candidates.clear();
        for patch in grid.changed_patches() {
            let area = patch.area();
            if patch.is_sparse()
                && !self.candidates.iter().any(|found| found.intersection(area).is_some())
            {
                self.candidates.extend(lone_group(grid, area));
            }
        }
        while let Some(area) = self.candidates.pop() {
            let cells = grid.cells_within(area);
            let offset = area.min - Pos::ORIGIN;
            let mut shape: Shape = cells.iter().map(|&cell| cell + -offset).collect();
            shape.sort_unstable();
            if shape.len() > GLIDER_POPULATION && self.seen.insert(shape.clone()) {
                continue;
            }
            let ships =
                self.known.entry(shape).or_insert_with_key(|shape| ships_of(shape, self.rule));
            let generation = grid.generation();
            let first_new = self.ships.len();
            self.ships.extend(ships.iter().map(|ship| ship.moved(offset, generation)));
            let (earlier, new) = self.ships.split_at(first_new);
            let is_alone = |ship| {
                let path = path_of(ship, generation).grown(SAFE_DISTANCE);
                grid.bounds_within(path).is_none_or(|near| area.encloses(near))
                    && earlier
                        .iter()
                        .all(|other| path.intersection(path_of(other, generation)).is_none())
            };
            if !new.is_empty()
                && new.iter().all(is_alone)
                && (earlier.is_empty() || !any_may_collide(&self.ships, generation))
            {
                grid.set(&cells, false);
                self.flotilla_ends.push(self.ships.len());
            } else {
                self.ships.truncate(first_new);
            }
        }
    }

    /// Puts back each flotilla that other cells may reach before the next check. Returns false if
    /// the grid has no room for one.
    pub fn put_back_if_near(&mut self, grid: &mut SoupGrid) -> bool {
        let generation = grid.generation();
        for index in (0..self.flotilla_ends.len()).rev() {
            let start = index.checked_sub(1).map_or(0, |before| self.flotilla_ends[before]);
            let flotilla = &self.ships[start..self.flotilla_ends[index]];
            let is_safe =
                |ship| grid.is_blank_within(path_of(ship, generation).grown(SAFE_DISTANCE));
            if flotilla.iter().all(is_safe) {
                continue;
            }
            let cells: Vec<Pos> =
                flotilla.iter().flat_map(|ship| ship.cells_at(generation)).collect();
            if !cells.iter().all(|&cell| SoupGrid::AREA.contains(cell)) {
                return false;
            }
            grid.set(&cells, true);
            let count = self.ships.drain(start..self.flotilla_ends.remove(index)).count();
            self.flotilla_ends[index..].iter_mut().for_each(|end| *end -= count);
        }
        true
    }

    /// Returns whether all ships stay clear of a grid that is asleep, for a long interval.
    pub fn miss_the_ash(&self, grid: &SoupGrid) -> bool {
        let path = |ship: &Object| {
            let now = grid.generation();
            ship.envelope_at(now).union(ship.envelope_at(now + LONG_INTERVAL))
        };
        // An oscillator reaches one cell further in its other phase.
        self.ships.iter().all(|ship| grid.is_blank_within(path(ship).grown(3)))
    }

    /// Returns whether every ship is heading away from all that has been on the grid.
    pub fn have_left(&self, grid: &SoupGrid) -> bool {
        let has_left = |area: Area| {
            self.ships.iter().all(|ship| ship.has_left(area.grown(2), grid.generation()))
        };
        grid.used_area().is_none_or(has_left)
    }
}

/// Returns a box that holds `ship` from `generation` until the next check.
fn path_of(ship: &Object, generation: u64) -> Area {
    ship.envelope_at(generation).union(ship.envelope_at(generation + CHECK_INTERVAL - 1))
}

/// Returns the bounding box of the cells in `patch` and all that are near them, if that is small.
fn lone_group(grid: &SoupGrid, patch: Area) -> Option<Area> {
    let is_thorough = grid.generation().is_multiple_of(THOROUGH_SEARCH_INTERVAL);
    let max_side = if is_thorough { MAX_FLOTILLA_SIDE } else { USUAL_FLOTILLA_SIDE };
    let is_small = |area: &Area| area.size().width.max(area.size().height) <= max_side;
    let mut area = grid.bounds_within(patch).filter(is_small)?;
    loop {
        let wider = grid.bounds_within(area.grown(FLOTILLA_GAP)).filter(is_small)?;
        if wider == area {
            return Some(area);
        }
        area = wider;
    }
}

/// Returns the spaceships that `shape` consists of, if it flies as a whole.
fn ships_of(shape: &Shape, rule: Rule) -> Vec<Object> {
    let alone = Pattern::from(Cells::from_iter(shape.iter().copied())).with_rule(rule);
    let cycle = find_cycle(&alone, MAX_PERIOD).filter(|cycle| cycle.moves());
    let census = cycle.map(|cycle| Census::take(&alone, cycle.period.max(4), u64::MAX));
    census.filter(|census| census.changing_cells == 0).unwrap_or_default().objects
}
