//! Decides whether a board has settled, so that it only repeats, and finds when it did so.

use super::{
    Census, Cycle, Object,
    collision::{Velocity, any_may_collide},
    cycle::lcm,
    find_cycle,
    trend::shortest_period,
};
use crate::{
    life::{CellState, Edges, LimitError, MemoryLimit, Offset, Pattern, Universe, engine::Engine},
    progress::Progress,
};

/// Every census here looks for periods at least this long.
const BASE_MAX_PERIOD: u64 = 256;

/// The work that one check may do. Each allowance grows with the number of generations already run,
/// so a longer search always sees more.
#[derive(Clone, Copy)]
pub struct SettlingBudget {
    /// The number of generations whose populations are compared. Periods up to half of it show.
    pub window: u64,
    /// The cell-generations that a census may follow.
    effort: u64,
    /// The most generations for which a spaceship's lap of a torus is followed.
    max_lap: u64,
    memory: MemoryLimit,
}

impl SettlingBudget {
    /// Returns the budget for a pattern that has run for `age` generations.
    pub fn for_age(age: u64, memory: MemoryLimit) -> Self {
        Self {
            window: (age / 8).min(memory.working_bytes() / 64).max(128),
            effort: age.max(100_000).saturating_mul(300),
            max_lap: age.max(20_000),
            memory,
        }
    }
}

/// A board that holds only objects which will never meet, or that repeats as a whole.
pub struct SettledBoard {
    pub census: Census,
    generation: u64,
    /// The cycle of the whole board. It is found only if spaceships go round a torus, or if a
    /// census cannot describe the board.
    board_cycle: Option<Cycle>,
}

impl SettledBoard {
    /// Returns a board on the open plane whose objects are known never to meet after `generation`.
    pub fn of_objects(census: Census, generation: u64) -> Self {
        Self { census, generation, board_cycle: None }
    }

    /// Returns the settled board, or `None` if `pattern` is not seen to have settled.
    pub fn check(pattern: &Pattern, budget: SettlingBudget) -> Result<Option<Self>, LimitError> {
        // Testing the population is far cheaper than a census, and rejects most unsettled boards.
        let population_period =
            shortest_period(&populations(pattern, budget.window, budget.memory)?);
        if 2 * population_period > budget.window {
            return Ok(None);
        }
        // Symmetric objects repeat their population sooner than their shape, and a stream that
        // is eaten only shows as one object once a spaceship has flown its whole length.
        Self::check_by_census(pattern, budget.window.max(4 * population_period), budget)
    }

    /// A slower [`Self::check`], which also accepts objects whose common period is too long for the
    /// budget's window.
    pub fn check_long_periods(
        pattern: &Pattern,
        budget: SettlingBudget,
    ) -> Result<Option<Self>, LimitError> {
        // Objects come back to their populations, so a board that only gains needs no census.
        let populations = populations(pattern, 2 * BASE_MAX_PERIOD, budget.memory)?;
        let (earlier, later) = populations.split_at(BASE_MAX_PERIOD as usize);
        // Under a flashing background even a growing population dips, so the comparison leaves a
        // gap.
        let is_growing = later[later.len() / 2..].iter().min() > earlier.iter().max();
        if is_growing { Ok(None) } else { Self::check_by_census(pattern, BASE_MAX_PERIOD, budget) }
    }

    fn check_by_census(
        pattern: &Pattern,
        max_period: u64,
        budget: SettlingBudget,
    ) -> Result<Option<Self>, LimitError> {
        let max_period = max_period.max(BASE_MAX_PERIOD);
        let as_objects = Self::check_as_objects(pattern, max_period, budget)?;
        // A census runs each object alone, without further states, barriers or skewed seams. Where
        // those exist, the board may repeat as a whole although the census has failed.
        let may_be_missed = !pattern.rule.is_two_state_life_like() || pattern.edges.is_skewed();
        if as_objects.is_some() || !may_be_missed {
            return Ok(as_objects);
        }
        Ok(find_cycle(pattern, max_period).map(|cycle| Self {
            census: Census::default(),
            generation: pattern.generation,
            board_cycle: Some(cycle),
        }))
    }

    /// Checks whether every cell belongs to an object, and no object will ever be disturbed.
    fn check_as_objects(
        pattern: &Pattern,
        max_period: u64,
        SettlingBudget { effort, max_lap, memory, .. }: SettlingBudget,
    ) -> Result<Option<Self>, LimitError> {
        let census = Census::take_with_limit(pattern, max_period, effort, memory)?;
        let mut settled = Self { census, generation: pattern.generation, board_cycle: None };
        if settled.census.changing_cells > 0 || pattern.planes().extra.has_numbered_states() {
            return Ok(None);
        }
        let is_undisturbed = if settled.census.spaceships().next().is_some()
            && pattern.edges != Edges::OPEN
        {
            let size = pattern.edges.size();
            let full_lap =
                lcm(size.width.max(1), size.height.max(1)).saturating_mul(settled.period());
            settled.board_cycle = find_cycle(
                pattern,
                if pattern.edges.is_skewed() { max_lap } else { full_lap.min(max_lap) },
            );
            settled.board_cycle.is_some()
        } else {
            let barriers = pattern.planes().extra.plane(CellState::BARRIER_PLANE).bounds();
            let is_clear =
                |ship: &Object| barriers.is_none_or(|area| ship.has_left(area, pattern.generation));
            settled.census.spaceships().all(is_clear)
                && !any_may_collide(&settled.census.objects, pattern.generation)
        };
        if !is_undisturbed {
            return Ok(None);
        }
        // Neighbours with different periods must be seen in every combination of phases.
        // A look after just one period catches an object that its neighbours flip to and fro.
        let mut universe = Universe::with_limit(pattern, memory);
        let period = settled.period().min(4096);
        for generations in [period, 128u64.saturating_sub(period)].into_iter().filter(|&n| n > 0) {
            universe.advance(generations)?;
            if !settled.describes(&universe.pattern()) {
                return Ok(None);
            }
        }
        Ok(Some(settled))
    }

    /// Returns the number of generations after which every object is back in phase.
    pub fn period(&self) -> u64 {
        let whole = self.period_without_objects().unwrap_or(1);
        self.census.objects.iter().map(|object| object.cycle().period).fold(whole, lcm)
    }

    /// Returns the whole board's period, or `None` if the census accounts for every cell.
    fn period_without_objects(&self) -> Option<u64> {
        self.board_cycle.filter(|_| self.census.objects.is_empty()).map(|cycle| cycle.period)
    }

    /// Returns the cycle of the board as a whole, or `None` if its objects move apart.
    pub fn cycle(&self) -> Option<Cycle> {
        let Some(first) = self.census.objects.first() else { return self.board_cycle };
        let first = first.cycle();
        let period = self.period();
        let mut velocities = self.census.objects.iter().map(|object| Velocity::of(object.cycle()));
        let periods = i64::try_from(period / first.period).ok().filter(|_| period < u64::MAX);
        self.board_cycle.or_else(|| {
            let [dx, dy] = [first.displacement.dx, first.displacement.dy]
                .map(|step| step.checked_mul(periods?));
            let cycle = Cycle { period, displacement: Offset::new(dx?, dy?) };
            velocities.all(|velocity| velocity == Velocity::of(first)).then_some(cycle)
        })
    }

    /// Returns whether `pattern` is just these objects, run back or on to its generation.
    pub fn describes(&self, pattern: &Pattern) -> bool {
        if let Some(period) = self.period_without_objects() {
            return find_cycle(pattern, period).is_some();
        }
        !pattern.planes().extra.has_numbered_states()
            && self.census.cells_at(pattern.generation, pattern.edges) == *pattern.live()
    }

    /// Returns the first settled generation in the run from `earlier`. The search doubles its
    /// stride and then bisects, because a board may have run for far longer than it took to settle.
    pub fn first_settled_pattern(
        &self,
        earlier: &Pattern,
        limit: MemoryLimit,
    ) -> Result<Pattern, LimitError> {
        if self.describes(earlier) {
            return Ok(earlier.clone());
        }
        let mut unsettled = earlier.clone();
        let mut settled_by = self.generation;
        while settled_by - unsettled.generation > 1 {
            let stride = (unsettled.generation - earlier.generation).max(4096);
            let stride = stride.min((settled_by - unsettled.generation) / 2);
            let engine = if stride > 4096 { Engine::Auto } else { Engine::Grid };
            let later = unsettled.clone().advanced(stride, engine, limit, &Progress::default())?;
            match later.expanded(limit)? {
                middle if self.describes(&middle) => settled_by = middle.generation,
                middle => unsettled = middle,
            }
        }
        let mut universe = Universe::with_limit(&unsettled, limit);
        universe.advance(1)?;
        Ok(universe.pattern())
    }
}

/// Returns the populations of the next `generations`, starting with that of `pattern` itself.
fn populations(
    pattern: &Pattern,
    generations: u64,
    limit: MemoryLimit,
) -> Result<Vec<u64>, LimitError> {
    let mut universe = Universe::with_limit(pattern, limit);
    let count_and_step = |_| {
        let population = universe.population();
        universe.advance(1).map(|()| population)
    };
    (0..generations).map(count_and_step).collect()
}
