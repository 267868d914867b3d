//! Guns, puffers and rakes: a core that repeats, in place or moving, while it gives off objects.
//!
//! The population shows first that a run may be one, and hints at the period. Seen from the core,
//! the board is then the same one period later, except at the far end of its output. If only
//! objects differ there, those that have been added are what one period gives off.

use std::{cell::OnceCell, fmt};

use serde::{Deserialize, Serialize};

use super::{
    Census, Cycle, ObjectCount, active_area,
    changes::ObjectChanges,
    collision::any_may_collide,
    lineage::Lineage,
    trend::{PopulationTrend, shortest_period},
};
use crate::life::{Cells, Edges, MemoryLimit, Offset, Pattern, Pos, RuleFamily, Tree, Universe};

/// The population of a core that is symmetric, or made of like parts, repeats sooner than it does.
const MOST_BEATS: u64 = 8;
/// Of an object that is given off.
const LONGEST_PERIOD: u64 = 1024;
const LONGEST_PERIOD_IN_A_WICK: u64 = 32;
const EFFORT: u64 = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinearGrowth {
    /// Of the core.
    pub cycle: Cycle,
    /// In one period, commonest first.
    pub emits: Vec<ObjectCount>,
    /// A board in which it is under way.
    pub board: Pattern,
    /// What each generation of a period adds to the population, in order of size. It is the same
    /// for any phase and orientation, and next to still lifes and oscillators of other periods.
    pub signature: Vec<i64>,
}

impl LinearGrowth {
    pub fn kind(&self) -> &'static str {
        match self.emits.iter().all(|tally| tally.example.cycle().moves()) {
            _ if !self.cycle.moves() => "gun",
            true => "rake",
            false => "puffer",
        }
    }

    /// The longest period among what it gives off.
    pub(super) fn longest_emitted_period(&self) -> u64 {
        self.emits.iter().map(|tally| tally.example.cycle().period).fold(4, u64::max)
    }

    /// Runs `pattern` until it proves to be one, within `effort` as [`Universe::work`] counts it.
    pub fn find(pattern: &Pattern, generations: u64, effort: &mut u64) -> Option<Self> {
        let (mut universe, mut watch) =
            (Universe::new(pattern), PopulationLog::new(pattern, MemoryLimit::DEFAULT));
        let mut found = None;
        let (mut age, mut next_look) = (0, 96);
        while age < generations && universe.work() < *effort {
            universe.advance(1).ok()?;
            watch.record(universe.live_count());
            age += 1;
            if age == next_look {
                next_look = generations.min(age + age / 3);
                let Some(trend) = watch.trend() else { continue };
                found = watch.find_growth(&universe, &trend, false);
                if found.is_some() || trend.min_gain() == 0 && age > (generations / 2).min(4096) {
                    break;
                }
            }
        }
        *effort = effort.saturating_sub(universe.work());
        found
    }
}

/// `rake, c/2 orthogonal, period 20`.
impl fmt::Display for LinearGrowth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let speed = if self.cycle.moves() { self.cycle.speed() + ", " } else { String::new() };
        write!(f, "{}, {speed}period {}", self.kind(), self.cycle.period)
    }
}

/// Keeps the populations of a run.
pub struct PopulationLog<'a> {
    start: &'a Pattern,
    populations: Vec<u64>,
    age: u64,
    limit: MemoryLimit,
    /// The time in which a glider crosses the start twice.
    crossing: OnceCell<u64>,
}

impl<'a> PopulationLog<'a> {
    pub fn new(start: &'a Pattern, limit: MemoryLimit) -> Self {
        let populations = vec![start.cells.population()];
        Self { start, populations, age: 0, limit, crossing: OnceCell::new() }
    }

    pub fn record(&mut self, population: u64) {
        if self.populations.len() as u64 > self.limit.working_bytes() / 128 {
            self.populations.drain(..self.populations.len() / 2);
        }
        self.populations.push(population);
        self.age += 1;
    }

    /// What the population has followed for the second half of the run.
    pub fn trend(&self) -> Option<PopulationTrend> {
        PopulationTrend::find(&self.populations, self.age as usize / 2)
            .filter(|trend| trend.length >= 48)
    }

    /// Whether the population has been repeating for the last `window` generations, if it is known.
    pub fn may_repeat(&self, window: u64) -> bool {
        let Some(first) = self.populations.len().checked_sub(window as usize) else { return true };
        2 * shortest_period(&self.populations[first..]) <= window
    }

    /// Unless it is the last chance, the output must have had time to reach whatever is in its way,
    /// and anything thrown back by that to reach the core.
    pub fn find_growth(
        &self,
        now: &Universe,
        trend: &PopulationTrend,
        is_last: bool,
    ) -> Option<LinearGrowth> {
        if trend.min_gain() == 0
            || self.start.edges != Edges::OPEN
            || self.start.rule.family != RuleFamily::TwoState
        {
            return None;
        }
        let crossing = *self.crossing.get_or_init(|| {
            let action = active_area(&Tree::from_cells(&self.start.cells), self.start.rule);
            action.map_or(0, |area| {
                (area.max - area.min).chebyshev_length().unsigned_abs().saturating_mul(8)
            })
        });
        let is_proven = (2 * trend.length).saturating_sub(self.age) >= crossing;
        let fits = Census::check_memory(now.live_count(), self.limit).is_ok();
        (fits && (is_proven || is_last)).then(|| recognise(now.clone(), trend, self.age))?
    }
}

/// A search for objects that fails follows every cell for the whole period, and is costly.
fn longest_period_worth_seeking(board: &Pattern, age: u64) -> u64 {
    // What stretches a line or a wick stays in one piece with its output, and gives off nothing.
    let largest_piece = Lineage::new(board, 2).groups().iter().map(Vec::len).max().unwrap_or(0);
    let is_in_one_piece = 4 * largest_piece as u64 > board.cells.population();
    age.min(if is_in_one_piece { LONGEST_PERIOD_IN_A_WICK } else { LONGEST_PERIOD })
}

fn recognise(mut universe: Universe, trend: &PopulationTrend, age: u64) -> Option<LinearGrowth> {
    let beat = trend.period();
    let longest = longest_period_worth_seeking(&universe.pattern(), age);
    // For a while, a core may be nothing but spaceships on their way to still lifes.
    let (board, census, core) = (0..beat).step_by(beat.div_ceil(16) as usize).find_map(|_| {
        let board = universe.pattern();
        let census = Census::take(&board, longest.min(256), EFFORT);
        let known = census.cells_at(board.generation, board.edges);
        let core: Vec<Pos> = board.cells.without(&known).iter().collect();
        if core.is_empty() {
            universe.advance(beat.div_ceil(16)).ok()?;
        }
        (!core.is_empty()).then_some((board, census, core))
    })?;

    let start = universe.clone();
    let (mut gains, mut doubtful) = (Vec::new(), Vec::new());
    let confirm = |cycle: Cycle, gains: &[i64]| {
        let mut later = start.clone();
        later.advance(cycle.period).ok()?;
        let moved = board.with_cells(board.cells.moved(cycle.displacement));
        // Part of a period may also differ only in objects, but they do not add up.
        let adds_up = |emits: &Vec<ObjectCount>| {
            let cells = emits.iter().map(|own| own.count as f64 * own.example.mean_population());
            (cells.sum::<f64>() - trend.slope() * cycle.period as f64).abs() < 1e-6
        };
        let emits = added(&moved, &later.pattern(), longest).filter(adds_up)?;
        let signature = signature_of(&gains[..cycle.period as usize], &census, board.generation);
        Some(LinearGrowth { cycle, emits, board: board.clone(), signature })
    };
    let mut population = universe.live_count();
    for period in 1..=MOST_BEATS * beat {
        universe.advance(1).ok()?;
        let before = std::mem::replace(&mut population, universe.live_count());
        gains.push(population as i64 - before as i64);
        let may_fit = (1..=MOST_BEATS).any(|beats| (beats * beat).is_multiple_of(period));
        if !may_fit || board.rule.background_alternates() && period % 2 == 1 {
            continue;
        }
        match best_shift(&core, &universe.live_cells(), period) {
            Some((0, shift))
                if let Some(growth) = confirm(Cycle { period, displacement: shift }, &gains) =>
            {
                return Some(growth);
            }
            Some((misses @ 1.., shift)) => {
                doubtful.push((misses, Cycle { period, displacement: shift }))
            }
            _ => {}
        }
        if period == 2 * beat && !doubtful.is_empty() {
            // What was taken for the core may include a slow object that was left at the start.
            let best = doubtful.iter().min_by_key(|doubt| doubt.0);
            if let Some(growth) = best.and_then(|&(_, cycle)| confirm(cycle, &gains)) {
                return Some(growth);
            }
        }
    }
    None
}

/// `gains` are those of one period, from the generation that `census` was taken in.
fn signature_of(gains: &[i64], census: &Census, generation: u64) -> Vec<i64> {
    let is_stray = |own: Cycle| !own.moves() && !(gains.len() as u64).is_multiple_of(own.period);
    let strays: Vec<_> = census.objects.iter().filter(|object| is_stray(object.cycle())).collect();
    let in_strays = |time: u64| {
        strays.iter().map(|stray| stray.cells_at(generation + time).count() as i64).sum::<i64>()
    };
    let own = (0..).zip(gains).map(|(time, gain)| gain - in_strays(time + 1) + in_strays(time));
    let mut signature: Vec<i64> = own.collect();
    signature.sort_unstable();
    signature
}

/// The way that most of `core` can have moved to be among `later`, and how many cells are missing.
fn best_shift(core: &[Pos], later: &Cells, period: u64) -> Option<(usize, Offset)> {
    let spread =
        |count: usize| core.iter().skip(core.len() / count / 2).step_by(core.len().div_ceil(count));
    let misses = |shift: Offset, count: usize| {
        let missing = spread(count).filter(|&&cell| !later.contains(cell + shift));
        let allowed = count.min(core.len()) / 4;
        Some(missing.take(allowed + 1).count()).filter(|&misses| misses <= allowed)
    };
    let ways = spread(3).flat_map(|&anchor| later.iter().map(move |cell| cell - anchor));
    let ways =
        ways.filter(|&way| way.chebyshev_length() as u64 <= period && misses(way, 16).is_some());
    let scored = ways.filter_map(|way| Some((misses(way, core.len())?, way)));
    scored.min_by_key(|&(misses, way)| (misses, way.chebyshev_length()))
}

/// The objects that `after` has more than `before`, if nothing else differs.
fn added(before: &Pattern, after: &Pattern, longest: u64) -> Option<Vec<ObjectCount>> {
    let changes = ObjectChanges::between(before, after, longest, 4 * EFFORT);
    if !changes.explains_all_cells() || any_may_collide(&changes.added.objects, after.generation) {
        return None;
    }
    let mut tallies = changes.added.counts();
    for gone in changes.removed.counts() {
        let same =
            tallies.iter_mut().find(|own| own.example.apgcode() == gone.example.apgcode())?;
        same.count = same.count.checked_sub(gone.count)?;
    }
    tallies.retain(|tally| tally.count > 0);
    tallies.sort_by_key(|tally| std::cmp::Reverse(tally.count));
    (!tallies.is_empty()).then_some(tallies)
}
