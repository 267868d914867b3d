//! Finds the still lifes, oscillators and spaceships on a board.
//!
//! [`Lineage`] groups the cells that affect each other within some number of generations, called
//! the horizon. Each group is then run alone, to see whether it repeats. While cells remain
//! unexplained, the horizon is made longer.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Cycle, CycleStats,
    cycle::CycleDetector,
    find_cycle,
    lineage::Lineage,
    shape::{self, ObjectShape},
};
use crate::life::{
    Area, Boundary, Cells, Edges, LimitError, MemoryLimit, Offset, Pattern, Pos, Rule, Universe,
};

/// The number of generations that run before any group is examined. It is a glider's period.
const FIRST_HORIZON: u64 = 4;

/// One still life, oscillator or spaceship on a board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    #[serde(with = "crate::wire::shared")]
    shape: Arc<ObjectShape>,
    /// The offset from the shape's coordinates to the board's.
    offset: Offset,
    /// The generation in which the object is in its first phase, at `offset`.
    seen_at: u64,
}

impl Object {
    /// Returns the code by which Catagolue knows the object, such as `xq4_153` for the glider.
    pub fn apgcode(&self) -> &str {
        &self.shape.apgcode
    }

    /// Returns the object's period, and how far it moves in that time.
    pub fn cycle(&self) -> Cycle {
        self.shape.cycle
    }

    pub(crate) fn rule(&self) -> Rule {
        self.shape.rule
    }

    pub(crate) fn mean_population(&self) -> f64 {
        self.shape.phases.iter().map(Vec::len).sum::<usize>() as f64 / self.cycle().period as f64
    }

    /// Returns the object's heat and other statistics, or `None` for a still life.
    pub(crate) fn stats(&self) -> Option<CycleStats> {
        let phases = (0..).map(|age| self.cells_at(self.seen_at.wrapping_add(age)).collect());
        *self
            .shape
            .stats
            .get_or_init(|| CycleStats::of_phases(phases, self.cycle(), self.shape.rule))
    }

    /// Returns the object's cells in any earlier or later generation, if nothing disturbs it. They
    /// are not wrapped round the board's edges.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Pos> {
        let (phase, offset) = self.phase_and_offset(generation);
        self.shape.phases[phase].iter().map(move |&cell| cell + offset)
    }

    /// Returns a box that holds the object throughout the period that `generation` is in.
    pub(crate) fn envelope_at(&self, generation: u64) -> Area {
        self.shape.envelope.moved(self.phase_and_offset(generation).1)
    }

    /// Returns the same object, `offset` away and `generations` later.
    pub(crate) fn moved(&self, offset: Offset, generations: u64) -> Self {
        let shape = self.shape.clone();
        Self { shape, offset: self.offset + offset, seen_at: self.seen_at + generations }
    }

    /// Returns whether a spaceship is past `area` on a side that it is heading away from.
    pub(crate) fn has_left(&self, area: Area, generation: u64) -> bool {
        let envelope = self.envelope_at(generation).grown(1);
        let Offset { dx, dy } = self.cycle().displacement;
        dx >= 0 && envelope.min.x > area.max.x
            || dx <= 0 && envelope.max.x < area.min.x
            || dy >= 0 && envelope.min.y > area.max.y
            || dy <= 0 && envelope.max.y < area.min.y
    }

    pub(crate) fn phase_at(&self, generation: u64) -> usize {
        self.phase_and_offset(generation).0
    }

    fn phase_and_offset(&self, generation: u64) -> (usize, Offset) {
        let (phase, travelled) =
            self.cycle().phase_and_offset(generation.wrapping_sub(self.seen_at));
        (phase, self.offset + travelled)
    }
}

/// The number of objects that share one apgcode, with an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectCount {
    /// One of the objects.
    pub example: Object,
    /// How many there are.
    pub count: u64,
}

/// The objects on a board.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    pub objects: Vec<Object>,
    /// The number of live cells that belong to no object.
    pub changing_cells: u64,
}

impl Census {
    /// Finds the objects with periods up to `max_period`. The search looks no further ahead once it
    /// has spent `effort` cell-generations.
    pub fn take(pattern: &Pattern, max_period: u64, effort: u64) -> Self {
        Self::take_with_limit(pattern, max_period, effort, MemoryLimit::UNLIMITED)
            .unwrap_or_default()
    }

    /// Checks that a census of `population` cells fits within `limit`.
    pub fn check_memory(population: u64, limit: MemoryLimit) -> Result<(), LimitError> {
        const BYTES_PER_CELL: u128 = 200;
        limit.check_working(u128::from(population) * BYTES_PER_CELL)
    }

    /// Does the same as [`Self::take`], but fails if it would need more memory than `limit` allows.
    pub fn take_with_limit(
        pattern: &Pattern,
        max_period: u64,
        mut effort: u64,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let mut finder = ObjectFinder {
            pattern,
            limit,
            split_cache: FxHashMap::default(),
            found: Vec::new(),
            group_of_cell: FxHashMap::default(),
        };
        let population = pattern.live().population();
        if !pattern.rule.has_objects() {
            return Ok(Self { objects: Vec::new(), changing_cells: population });
        }
        Self::check_memory(population, limit)?;
        let mut lineage = Lineage::by_influence(pattern);
        let detector = CycleDetector::new(pattern);
        // A group that keeps to itself for a whole period is an object, whatever meets it later.
        // A longer horizon only explains the remaining cells, such as the parts of a shuttle.
        let mut elapsed = 0;
        let mut horizon = FIRST_HORIZON;
        while (finder.group_of_cell.len() as u64) < population && elapsed < max_period && effort > 0
        {
            while elapsed < horizon.min(max_period)
                && (effort > 0 || elapsed < FIRST_HORIZON)
                && lineage.advance().is_ok()
            {
                Self::check_memory(lineage.population(), limit)?;
                effort = effort.saturating_sub(lineage.population() + 1);
                elapsed += 1;
                // Once the whole board repeats, a stream of spaceships can be linked from end to
                // end, without waiting for one spaceship to fly its whole length.
                if elapsed >= FIRST_HORIZON
                    && let Some(cycle) = lineage.cycle_since(&detector)
                {
                    lineage.close_cycle(cycle.displacement);
                    break;
                }
            }
            for group in lineage.groups() {
                finder.examine(group, elapsed);
            }
            if elapsed < horizon {
                break;
            }
            horizon *= 4;
        }
        Ok(Self {
            changing_cells: population - finder.group_of_cell.len() as u64,
            objects: finder.found.into_iter().flatten().collect(),
        })
    }

    pub fn spaceships(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.cycle().moves())
    }

    /// Returns the cells of the still lifes and oscillators in `generation`.
    pub fn stationary_cells_at(&self, generation: u64) -> Cells {
        let stationary = self.objects.iter().filter(|object| !object.cycle().moves());
        stationary.flat_map(|object| object.cells_at(generation)).collect()
    }

    /// Counts the objects by apgcode, commonest first.
    pub fn counts(&self) -> Vec<ObjectCount> {
        let mut by_code = BTreeMap::new();
        for object in &self.objects {
            by_code
                .entry(object.apgcode())
                .or_insert_with(|| ObjectCount { example: object.clone(), count: 0 })
                .count += 1;
        }
        let mut counts: Vec<ObjectCount> = by_code.into_values().collect();
        counts.sort_by_key(|entry| std::cmp::Reverse(entry.count));
        counts
    }

    /// Returns the cells of all the objects in `generation`, on a board with `edges`.
    pub fn cells_at(&self, generation: u64, edges: Edges) -> Cells {
        let cells = self.objects.iter().flat_map(|object| object.cells_at(generation));
        cells.filter_map(|cell| edges.resolve(cell)).collect()
    }
}

/// Turns groups of cells into objects.
struct ObjectFinder<'a> {
    pattern: &'a Pattern,
    limit: MemoryLimit,
    /// A cache of the objects that each periodic shape splits into. Ash has few distinct shapes.
    split_cache: FxHashMap<Vec<Pos>, Vec<Arc<ObjectShape>>>,
    /// The objects of each group. An entry is emptied if its group proves part of a larger one.
    found: Vec<Vec<Object>>,
    /// For each cell that belongs to an object, the index of its group in `found`.
    group_of_cell: FxHashMap<Pos, usize>,
}

impl ObjectFinder<'_> {
    /// Records the objects that `group` consists of, if it is periodic.
    fn examine(&mut self, group: Vec<Pos>, max_period: u64) {
        if group.iter().all(|cell| self.group_of_cell.contains_key(cell)) {
            return;
        }
        let found = self.objects_of(&group, max_period).map(|objects| (group.clone(), objects));
        let Some((group, objects)) = found.or_else(|| {
            let whole = self.with_sparks(&group, max_period)?;
            self.objects_of(&whole, max_period).map(|objects| (whole, objects))
        }) else {
            return;
        };
        for cell in group {
            if let Some(superseded) = self.group_of_cell.insert(cell, self.found.len()) {
                self.found[superseded].clear();
            }
        }
        self.found.push(objects);
    }

    /// Returns `group` together with its sparks.
    ///
    /// A spark that has left its object dies alone, so no lineage links the two. Running the group
    /// for a whole number of periods creates the sparks again, which shows where they must be now.
    fn with_sparks(&self, group: &[Pos], max_period: u64) -> Option<Vec<Pos>> {
        let edges = self.pattern.edges;
        let alone = Cells::from_iter(unwrapped(group, edges));
        let alone = self.pattern.with_cells_on_plane(alone);
        let mut universe = Universe::with_limit(&alone, self.limit);
        universe.advance(max_period).ok()?;
        let Cycle { period, displacement } = find_cycle(&universe.pattern(), max_period)?;
        let periods = max_period.div_ceil(period);
        universe.advance(periods * period - max_period).ok()?;
        let moved_back = universe.live_cells().moved(displacement * -(periods as i64));
        let whole: Cells = moved_back.iter().filter_map(|cell| edges.resolve(cell)).collect();
        let is_on_board = whole.without(&self.pattern.live()).is_empty()
            && group.iter().all(|&cell| whole.contains(cell));
        is_on_board.then(|| whole.iter().collect())
    }

    /// Splits `group` into objects, or returns `None` if it does not repeat within `max_period`.
    fn objects_of(&mut self, group: &[Pos], max_period: u64) -> Option<Vec<Object>> {
        let Pattern { edges, generation, .. } = *self.pattern;
        let mut cells = unwrapped(group, edges);
        let offset = Area::bounding(cells.iter().copied())?.min - Pos::ORIGIN;
        cells.iter_mut().for_each(|cell| *cell = *cell + -offset);
        cells.sort_unstable();

        let parts = self.split_on_plane(cells, max_period);
        // Near an edge, the group must run on the real board: a wall stabilises some shapes and
        // breaks others.
        let is_clear_of_edges =
            |shape: &Arc<ObjectShape>| edges.area().encloses(shape.envelope.moved(offset).grown(1));
        let (parts, offset) = match parts {
            Some(parts) if edges == Edges::OPEN || parts.iter().all(is_clear_of_edges) => {
                (parts, offset)
            }
            _ if edges == Edges::OPEN => return None,
            parts => self.objects_at_edge(group, parts, offset, max_period)?,
        };
        let objects: Vec<_> =
            parts.into_iter().map(|shape| Object { shape, offset, seen_at: generation }).collect();
        objects.iter().all(|object| object.cycle().period <= max_period).then_some(objects)
    }

    /// Splits `cells`, sorted and moved to the origin, into objects on the unbounded plane.
    fn split_on_plane(
        &mut self,
        cells: Vec<Pos>,
        max_period: u64,
    ) -> Option<Vec<Arc<ObjectShape>>> {
        if let Some(parts) = self.split_cache.get(&cells) {
            return Some(parts.clone());
        }
        let alone = self.pattern.with_cells_on_plane(Cells::from_iter(cells.iter().copied()));
        let parts = shape::split_into_objects(&alone, find_cycle(&alone, max_period)?)?;
        let parts: Vec<_> = parts.into_iter().map(Arc::new).collect();
        self.split_cache.insert(cells, parts.clone());
        Some(parts)
    }

    /// Returns the shapes and the offset of a group near an edge. On a torus, the shapes that it
    /// has on the plane are used if they fit. Otherwise the group is run where it is.
    fn objects_at_edge(
        &self,
        group: &[Pos],
        on_the_plane: Option<Vec<Arc<ObjectShape>>>,
        offset: Offset,
        max_period: u64,
    ) -> Option<(Vec<Arc<ObjectShape>>, Offset)> {
        let edges = self.pattern.edges;
        let fits_on_board = |shape: &Arc<ObjectShape>| {
            let needed = shape.envelope.grown(1).size();
            let board = edges.area().size();
            needed.width <= board.width && needed.height <= board.height
        };
        if edges.boundary() == Some(Boundary::Wrap)
            && let Some(parts) = on_the_plane.filter(|parts| parts.iter().all(fits_on_board))
        {
            return Some((parts, offset));
        }
        let here = self.pattern.with_cells(Cells::from_iter(group.iter().copied()));
        let parts = shape::split_into_objects(&here, find_cycle(&here, max_period)?)?;
        Some((parts.into_iter().map(Arc::new).collect(), Offset::ZERO))
    }
}

/// Returns `group` in one piece, by undoing the wrapping of cells that have crossed a torus's seam.
fn unwrapped(group: &[Pos], edges: Edges) -> Vec<Pos> {
    let (Some(Boundary::Wrap), Some(&first)) = (edges.boundary(), group.first()) else {
        return group.to_vec();
    };
    let size = edges.area().size();
    let nearest = |step: i64, length: u64| {
        (step + length as i64 / 2).rem_euclid(length as i64) - length as i64 / 2
    };
    let steps = group.iter().map(|&cell| cell - first);
    steps
        .map(|step| {
            first + Offset::new(nearest(step.dx, size.width), nearest(step.dy, size.height))
        })
        .collect()
}
