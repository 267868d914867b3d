//! The objects on a board, and the cells that are not yet part of any.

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

/// Generations that are followed before anything is judged: a glider's period.
const FIRST_HORIZON: u64 = 4;

/// One still life, oscillator or spaceship, where it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    #[serde(with = "crate::wire::shared")]
    species: Arc<ObjectShape>,
    place: Offset,
    /// The generation in which it is in its first phase, at `place`.
    seen_at: u64,
}

impl Object {
    pub fn apgcode(&self) -> &str {
        &self.species.apgcode
    }

    pub fn cycle(&self) -> Cycle {
        self.species.cycle
    }

    pub fn mean_population(&self) -> f64 {
        self.species.phases.iter().map(Vec::len).sum::<usize>() as f64 / self.cycle().period as f64
    }

    /// `None` for a still life.
    pub fn stats(&self) -> Option<CycleStats> {
        let phases = (0..).map(|age| self.cells_at(self.seen_at.wrapping_add(age)).collect());
        *self
            .species
            .stats
            .get_or_init(|| CycleStats::of_phases(phases, self.cycle(), self.species.rule))
    }

    /// Its cells in any generation, earlier or later, if nothing disturbs it. Seams are ignored.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Pos> {
        let (phase, place) = self.phase_and_place(generation);
        self.species.phases[phase].iter().map(move |&cell| cell + place)
    }

    /// Holds it throughout the period that `generation` is in.
    pub fn envelope_at(&self, generation: u64) -> Area {
        self.species.envelope.moved(self.phase_and_place(generation).1)
    }

    pub fn phase_at(&self, generation: u64) -> usize {
        self.phase_and_place(generation).0
    }

    fn phase_and_place(&self, generation: u64) -> (usize, Offset) {
        let (phase, way) = self.cycle().phase_and_offset(generation.wrapping_sub(self.seen_at));
        (phase, self.place + way)
    }
}

/// All the objects of one kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectCount {
    pub example: Object,
    pub count: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    pub objects: Vec<Object>,
    /// Live cells that belong to no object.
    pub changing_cells: u64,
}

impl Census {
    /// Looks for objects with periods up to `longest`, and gives up looking further ahead once
    /// it has followed `effort` cells for a generation each.
    pub fn take(pattern: &Pattern, longest: u64, effort: u64) -> Self {
        Self::take_with_limit(pattern, longest, effort, MemoryLimit::UNLIMITED).unwrap_or_default()
    }

    /// Objects are known by their apgcodes, which here hold only two states.
    pub fn applies_to(rule: Rule) -> bool {
        !rule.family.is_generations()
    }

    /// Checks that so many cells can be followed within `limit`.
    pub fn check_memory(population: u64, limit: MemoryLimit) -> Result<(), LimitError> {
        const BYTES_PER_CELL: u128 = 200;
        limit.check_working(u128::from(population) * BYTES_PER_CELL)
    }

    pub fn take_with_limit(
        pattern: &Pattern,
        longest: u64,
        mut effort: u64,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let mut finder = Finder {
            pattern,
            limit,
            known: FxHashMap::default(),
            found: Vec::new(),
            owners: FxHashMap::default(),
        };
        let population = pattern.cells.population();
        if !Self::applies_to(pattern.rule) {
            return Ok(Self { objects: Vec::new(), changing_cells: population });
        }
        Self::check_memory(population, limit)?;
        let (mut lineage, origin) = (Lineage::new(pattern, 2), CycleDetector::new(pattern));
        // A group that keeps to itself for a whole period is an object, whatever meets it later.
        // Looking further only settles what is left, such as the parts of a shuttle.
        let (mut looked, mut horizon) = (0, FIRST_HORIZON);
        while (finder.owners.len() as u64) < population && looked < longest && effort > 0 {
            while looked < horizon.min(longest)
                && (effort > 0 || looked < FIRST_HORIZON)
                && lineage.advance().is_ok()
            {
                Self::check_memory(lineage.population(), limit)?;
                effort = effort.saturating_sub(lineage.population() + 1);
                looked += 1;
                // Once the board repeats, a stream joins its two ends without being flown through.
                if looked >= FIRST_HORIZON
                    && let Some(cycle) = lineage.cycle_since(&origin)
                {
                    lineage.close_cycle(cycle.displacement);
                    break;
                }
            }
            for group in lineage.groups() {
                finder.examine(group, looked);
            }
            if looked < horizon {
                break;
            }
            horizon *= 4;
        }
        Ok(Self {
            changing_cells: population - finder.owners.len() as u64,
            objects: finder.found.into_iter().flatten().collect(),
        })
    }

    pub fn spaceships(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.cycle().moves())
    }

    /// Commonest first.
    pub fn counts(&self) -> Vec<ObjectCount> {
        let mut by_code = BTreeMap::new();
        for object in &self.objects {
            by_code
                .entry(object.apgcode())
                .or_insert_with(|| ObjectCount { example: object.clone(), count: 0 })
                .count += 1;
        }
        let mut tallies: Vec<ObjectCount> = by_code.into_values().collect();
        tallies.sort_by_key(|tally| std::cmp::Reverse(tally.count));
        tallies
    }

    /// The board that the objects alone make in `generation`.
    pub fn cells_at(&self, generation: u64, edges: Edges) -> Cells {
        let cells = self.objects.iter().flat_map(|object| object.cells_at(generation));
        cells.filter_map(|cell| edges.resolve(cell)).collect()
    }
}

struct Finder<'a> {
    pattern: &'a Pattern,
    limit: MemoryLimit,
    /// What each periodic shape splits into. Ash is mostly the same few shapes.
    known: FxHashMap<Vec<Pos>, Vec<Arc<ObjectShape>>>,
    /// The objects of each group; emptied when the group turns out to be part of a larger one.
    found: Vec<Vec<Object>>,
    /// For each explained cell, its index in `found`.
    owners: FxHashMap<Pos, usize>,
}

impl Finder<'_> {
    fn examine(&mut self, group: Vec<Pos>, longest: u64) {
        if group.iter().all(|cell| self.owners.contains_key(cell)) {
            return;
        }
        let found = self.objects_of(&group, longest).map(|objects| (group.clone(), objects));
        let Some((group, objects)) = found.or_else(|| {
            let whole = self.with_sparks(&group, longest)?;
            self.objects_of(&whole, longest).map(|objects| (whole, objects))
        }) else {
            return;
        };
        for cell in group {
            if let Some(superseded) = self.owners.insert(cell, self.found.len()) {
                self.found[superseded].clear();
            }
        }
        self.found.push(objects);
    }

    /// A spark that has left its object dies alone, so no lineage links the two. Running the
    /// object into its cycle and back shows which sparks belong to it now.
    fn with_sparks(&self, group: &[Pos], longest: u64) -> Option<Vec<Pos>> {
        let Pattern { ref cells, edges, .. } = *self.pattern;
        let alone = unwrapped(group, edges).into_iter().collect();
        let alone = Pattern { edges: Edges::OPEN, ..self.pattern.with_cells(alone) };
        let mut universe = Universe::with_limit(&alone, self.limit);
        universe.advance(longest).ok()?;
        let Cycle { period, displacement: shift } = find_cycle(&universe.pattern(), longest)?;
        let laps = longest.div_ceil(period);
        universe.advance(laps * period - longest).ok()?;
        let back = universe.live_cells().moved(shift * -(laps as i64));
        let whole: Cells = back.iter().filter_map(|cell| edges.resolve(cell)).collect();
        let is_here =
            whole.without(cells).is_empty() && group.iter().all(|&cell| whole.contains(cell));
        is_here.then(|| whole.iter().collect())
    }

    fn objects_of(&mut self, group: &[Pos], longest: u64) -> Option<Vec<Object>> {
        let Pattern { edges, generation, .. } = *self.pattern;
        let mut shape = unwrapped(group, edges);
        let place = Area::bounding(shape.iter().copied())?.min - Pos::ORIGIN;
        shape.iter_mut().for_each(|cell| *cell = *cell + -place);
        shape.sort_unstable();

        let parts = self.known.get(&shape).cloned().or_else(|| {
            let alone = Pattern {
                edges: Edges::OPEN,
                ..self.pattern.with_cells(shape.iter().copied().collect())
            };
            let parts = shape::split_into_objects(&alone, find_cycle(&alone, longest)?)?;
            Some(
                self.known
                    .entry(shape)
                    .or_insert(parts.into_iter().map(Arc::new).collect())
                    .clone(),
            )
        });
        // Near an edge, only the board itself can tell: walls prop up some shapes and break others.
        let is_clear = |species: &Arc<ObjectShape>| {
            edges.area().encloses(species.envelope.moved(place).grown(1))
        };
        let (parts, place) = match parts {
            Some(parts) if edges == Edges::OPEN || parts.iter().all(is_clear) => (parts, place),
            _ if edges == Edges::OPEN => return None,
            parts => self.objects_at_edge(group, parts, place, longest)?,
        };
        let objects: Vec<_> = parts
            .into_iter()
            .map(|species| Object { species, place, seen_at: generation })
            .collect();
        objects.iter().all(|object| object.cycle().period <= longest).then_some(objects)
    }

    fn objects_at_edge(
        &self,
        group: &[Pos],
        on_the_plane: Option<Vec<Arc<ObjectShape>>>,
        place: Offset,
        longest: u64,
    ) -> Option<(Vec<Arc<ObjectShape>>, Offset)> {
        let edges = self.pattern.edges;
        let fits_around = |species: &Arc<ObjectShape>| {
            let (own, board) = (species.envelope.grown(1).size(), edges.area().size());
            own.width <= board.width && own.height <= board.height
        };
        if edges.boundary() == Some(Boundary::Wrap)
            && let Some(parts) = on_the_plane.filter(|parts| parts.iter().all(fits_around))
        {
            return Some((parts, place));
        }
        let here = self.pattern.with_cells(group.iter().copied().collect());
        let parts = shape::split_into_objects(&here, find_cycle(&here, longest)?)?;
        Some((parts.into_iter().map(Arc::new).collect(), Offset::ZERO))
    }
}

/// The group in one piece, where a seam runs through it.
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
