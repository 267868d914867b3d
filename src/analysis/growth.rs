//! Recognises guns, puffers and rakes. Each has a core that repeats, in place or moving, while it
//! emits objects.
//!
//! A steadily rising population is the first sign, and hints at the period. Seen from the core,
//! the board is then the same one period later, except at the far end of the output. If only
//! objects differ there, the added ones are what the core emits in one period.

use std::{cell::OnceCell, fmt};

use serde::{Deserialize, Serialize};

use super::{
    Census, Cycle, ObjectCount, active_area,
    changes::ObjectChanges,
    collision::any_may_collide,
    lineage::Lineage,
    trend::{PopulationTrend, shortest_period},
};
use crate::life::{Cells, Edges, MemoryLimit, Offset, Pattern, Pos, Tree, Universe};

/// The largest multiple of the population's period that is tried as the core's period. A core that
/// is symmetric, or made of identical parts, repeats its population sooner than its shape.
const MAX_PERIOD_MULTIPLE: u64 = 8;
/// The longest period of an emitted object that is recognised.
const MAX_EMITTED_PERIOD: u64 = 1024;
const MAX_WICK_PERIOD: u64 = 32;
const CENSUS_EFFORT: u64 = 1_000_000;

/// How a gun, a puffer or a rake behaves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinearGrowth {
    /// The period and displacement of the core.
    pub cycle: Cycle,
    /// The objects emitted in one period, commonest first.
    pub emits: Vec<ObjectCount>,
    /// A generation in which the steady growth has begun.
    pub(crate) board: Pattern,
    /// The change in population in each generation of one period, sorted. It identifies the emitter
    /// in any phase and orientation, even beside still lifes and oscillators of other periods.
    pub(crate) signature: Vec<i64>,
}

impl LinearGrowth {
    /// Returns `"gun"`, `"puffer"` or `"rake"`.
    pub fn kind(&self) -> &'static str {
        match self.emits.iter().all(|entry| entry.example.cycle().moves()) {
            _ if !self.cycle.moves() => "gun",
            true => "rake",
            false => "puffer",
        }
    }

    /// Returns the longest period among the emitted objects, but at least 4.
    pub(super) fn longest_emitted_period(&self) -> u64 {
        self.emits.iter().map(|entry| entry.example.cycle().period).fold(4, u64::max)
    }

    /// Runs `pattern` for up to `generations`, until it proves to be a gun, a puffer or a rake. The
    /// work, as [`Universe::work`] counts it, is limited by `effort` and subtracted from it.
    pub(crate) fn find(pattern: &Pattern, generations: u64, effort: &mut u64) -> Option<Self> {
        let mut universe = Universe::new(pattern);
        let mut log = PopulationLog::new(pattern, MemoryLimit::DEFAULT);
        let mut found = None;
        let mut age = 0;
        let mut next_check = 96;
        while age < generations && universe.work() < *effort {
            universe.advance(1).ok()?;
            log.record(universe.population());
            age += 1;
            if age == next_check {
                next_check = generations.min(age + age / 3);
                let Some(trend) = log.trend() else { continue };
                found = log.find_growth(&universe, &trend);
                if found.is_some() || trend.min_gain() == 0 && age > (generations / 2).min(4096) {
                    break;
                }
            }
        }
        *effort = effort.saturating_sub(universe.work());
        found
    }
}

/// Writes, for example, `rake, c/2 orthogonal, period 20`.
impl fmt::Display for LinearGrowth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let speed = if self.cycle.moves() { self.cycle.speed() + ", " } else { String::new() };
        write!(f, "{}, {speed}period {}", self.kind(), self.cycle.period)
    }
}

/// The population in each generation of a run. The older half is dropped when memory runs short.
pub struct PopulationLog<'a> {
    start: &'a Pattern,
    populations: Vec<u64>,
    age: u64,
    limit: MemoryLimit,
    /// The number of generations that a glider takes to cross the starting pattern twice.
    crossing_time: OnceCell<u64>,
}

impl<'a> PopulationLog<'a> {
    pub fn new(start: &'a Pattern, limit: MemoryLimit) -> Self {
        let populations = vec![start.planes().population()];
        Self { start, populations, age: 0, limit, crossing_time: OnceCell::new() }
    }

    pub fn record(&mut self, population: u64) {
        if self.populations.len() as u64 > self.limit.working_bytes() / 128 {
            self.populations.drain(..self.populations.len() / 2);
        }
        self.populations.push(population);
        self.age += 1;
    }

    /// Returns the trend that the population has followed for the second half of the run.
    pub fn trend(&self) -> Option<PopulationTrend> {
        PopulationTrend::find(&self.populations, self.age as usize / 2)
            .filter(|trend| trend.length >= 48)
    }

    /// Returns whether the population has been periodic for the last `window` generations, or the
    /// log is too short to tell.
    pub fn may_repeat(&self, window: u64) -> bool {
        let Some(first) = self.populations.len().checked_sub(window as usize) else { return true };
        2 * shortest_period(&self.populations[first..]) <= window
    }

    /// Recognises the gun, puffer or rake behind `trend`, once the trend is sure to last. For that,
    /// the output must have had time to reach whatever is in its way, and any debris to come back
    /// to the core.
    pub fn find_growth(&self, now: &Universe, trend: &PopulationTrend) -> Option<LinearGrowth> {
        if !self.may_be_emitter(trend) {
            return None;
        }
        let crossing_time = *self.crossing_time.get_or_init(|| {
            let active = active_area(&Tree::from_cells(&self.start.live()), self.start.rule);
            active.map_or(0, |area| {
                (area.max - area.min).chebyshev_length().unsigned_abs().saturating_mul(8)
            })
        });
        let is_proven = (2 * trend.length).saturating_sub(self.age) >= crossing_time;
        is_proven.then(|| self.find_probable_growth(now, trend))?
    }

    /// Recognises the gun, puffer or rake behind `trend`, without waiting to see whether it lasts.
    pub fn find_probable_growth(
        &self,
        now: &Universe,
        trend: &PopulationTrend,
    ) -> Option<LinearGrowth> {
        let can_search = self.may_be_emitter(trend)
            && Census::check_memory(now.live_count(), self.limit).is_ok();
        can_search.then(|| recognise(now.clone(), trend, self.age))?
    }

    /// Returns whether the population is rising, under a two-state rule on the unbounded plane.
    fn may_be_emitter(&self, trend: &PopulationTrend) -> bool {
        trend.min_gain() > 0
            && self.start.edges == Edges::OPEN
            && self.start.rule.is_two_state_life_like()
    }
}

/// Returns the longest period of emitted object to look for. It is kept low, because a census that
/// fails follows every cell for that many generations.
fn longest_period_worth_seeking(board: &Pattern, age: u64) -> u64 {
    // A line stretcher or a wickstretcher stays in one piece with its output, and emits nothing.
    let largest_piece =
        Lineage::by_influence(board).groups().iter().map(Vec::len).max().unwrap_or(0);
    let is_in_one_piece = 4 * largest_piece as u64 > board.live().population();
    age.min(if is_in_one_piece { MAX_WICK_PERIOD } else { MAX_EMITTED_PERIOD })
}

/// Finds the core, which is the cells that belong to no object, and runs until that reappears.
fn recognise(mut universe: Universe, trend: &PopulationTrend, age: u64) -> Option<LinearGrowth> {
    let population_period = trend.period();
    let max_period = longest_period_worth_seeking(&universe.pattern(), age);
    // In some phases a core is nothing but spaceships and still lifes, so several are tried.
    let (board, census, core) =
        (0..population_period).step_by(population_period.div_ceil(16) as usize).find_map(|_| {
            let board = universe.pattern();
            let census = Census::take(&board, max_period.min(256), CENSUS_EFFORT);
            let known = census.cells_at(board.generation, board.edges);
            let core: Vec<Pos> = board.live().without(&known).iter().collect();
            if core.is_empty() {
                universe.advance(population_period.div_ceil(16)).ok()?;
            }
            (!core.is_empty()).then_some((board, census, core))
        })?;

    let start = universe.clone();
    let mut gains = Vec::new();
    let mut partial_matches = Vec::new();
    let confirm = |cycle: Cycle, gains: &[i64]| {
        let mut later = start.clone();
        later.advance(cycle.period).ok()?;
        let moved = board.with_cells(board.live().moved(cycle.displacement));
        let emits = added_objects(&moved, &later.pattern(), max_period)?;
        if !matches_trend(&emits, trend, cycle.period) {
            return None;
        }
        let signature = signature_of(&gains[..cycle.period as usize], &census, board.generation);
        Some(LinearGrowth { cycle, emits, board: board.clone(), signature })
    };
    let mut population = universe.live_count();
    for period in 1..=MAX_PERIOD_MULTIPLE * population_period {
        universe.advance(1).ok()?;
        let before = std::mem::replace(&mut population, universe.live_count());
        gains.push(population as i64 - before as i64);
        let may_fit = (1..=MAX_PERIOD_MULTIPLE)
            .any(|multiple| (multiple * population_period).is_multiple_of(period));
        if !may_fit || board.rule.background_alternates() && period % 2 == 1 {
            continue;
        }
        match best_displacement(&core, &universe.live_cells(), period) {
            Some((0, displacement))
                if let Some(growth) = confirm(Cycle { period, displacement }, &gains) =>
            {
                return Some(growth);
            }
            Some((misses @ 1.., displacement)) => {
                partial_matches.push((misses, Cycle { period, displacement }))
            }
            _ => {}
        }
        if period == 2 * population_period && !partial_matches.is_empty() {
            // What was taken for the core may include a slow object that was left at the start.
            let best = partial_matches.iter().min_by_key(|&&(misses, _)| misses);
            if let Some(growth) = best.and_then(|&(_, cycle)| confirm(cycle, &gains)) {
                return Some(growth);
            }
        }
    }
    None
}

/// Returns whether `emits` accounts for the population's gain over `period`. Boards that are only
/// part of a period apart may also differ only in objects, but those do not add up.
fn matches_trend(emits: &[ObjectCount], trend: &PopulationTrend, period: u64) -> bool {
    let cells = emits.iter().map(|entry| entry.count as f64 * entry.example.mean_population());
    (cells.sum::<f64>() - trend.slope() * period as f64).abs() < 1e-6
}

/// Computes [`LinearGrowth::signature`] from the `gains` of one period, starting at the
/// `generation` of `census`. Stray oscillators, whose periods do not divide the core's, are
/// subtracted.
fn signature_of(gains: &[i64], census: &Census, generation: u64) -> Vec<i64> {
    let is_stray =
        |cycle: Cycle| !cycle.moves() && !(gains.len() as u64).is_multiple_of(cycle.period);
    let strays: Vec<_> = census.objects.iter().filter(|object| is_stray(object.cycle())).collect();
    let stray_population = |time: u64| {
        strays.iter().map(|stray| stray.cells_at(generation + time).count() as i64).sum::<i64>()
    };
    let core_gains = (0..)
        .zip(gains)
        .map(|(time, gain)| gain - stray_population(time + 1) + stray_population(time));
    let mut signature: Vec<i64> = core_gains.collect();
    signature.sort_unstable();
    signature
}

/// Finds the displacement that puts the most cells of `core` among `later`. Returns the number of
/// cells that are then missing, which is at most a quarter, and the displacement.
fn best_displacement(core: &[Pos], later: &Cells, period: u64) -> Option<(usize, Offset)> {
    let sample =
        |count: usize| core.iter().skip(core.len() / count / 2).step_by(core.len().div_ceil(count));
    let misses = |displacement: Offset, count: usize| {
        let missing = sample(count).filter(|&&cell| !later.contains(cell + displacement));
        let allowed = count.min(core.len()) / 4;
        Some(missing.take(allowed + 1).count()).filter(|&misses| misses <= allowed)
    };
    let candidates = sample(3).flat_map(|&anchor| later.iter().map(move |cell| cell - anchor));
    let candidates = candidates.filter(|&displacement| {
        displacement.chebyshev_length() as u64 <= period && misses(displacement, 16).is_some()
    });
    let scored = candidates
        .filter_map(|displacement| Some((misses(displacement, core.len())?, displacement)));
    scored.min_by_key(|&(misses, displacement)| (misses, displacement.chebyshev_length()))
}

/// Returns the objects that `after` has in addition to those of `before`, if nothing else differs.
fn added_objects(before: &Pattern, after: &Pattern, max_period: u64) -> Option<Vec<ObjectCount>> {
    let changes = ObjectChanges::between(before, after, max_period, 4 * CENSUS_EFFORT);
    if !changes.explains_all_cells() || any_may_collide(&changes.added.objects, after.generation) {
        return None;
    }
    let mut counts = changes.added.counts();
    for removed in changes.removed.counts() {
        let same =
            counts.iter_mut().find(|entry| entry.example.apgcode() == removed.example.apgcode())?;
        same.count = same.count.checked_sub(removed.count)?;
    }
    counts.retain(|entry| entry.count > 0);
    counts.sort_by_key(|entry| std::cmp::Reverse(entry.count));
    (!counts.is_empty()).then_some(counts)
}
