//! Whether a board has nothing left to do but repeat itself, and since when.

use super::{
    Census, Cycle, Object,
    collision::{Velocity, any_may_collide},
    cycle::lcm,
    find_cycle,
    trend::shortest_period,
};
use crate::{
    life::{
        Area, CellState, Edges, LimitError, MemoryLimit, Offset, Pattern, RuleFamily, Universe,
        engine::{Engine, EngineError, State},
    },
    progress::Progress,
};

/// Every census looks for periods up to this.
const USUAL_LONGEST_PERIOD: u64 = 256;

/// How hard one check looks. Each part grows with the time that a search has already taken, so
/// that searching for longer always sees more.
#[derive(Clone, Copy)]
pub struct SettlingBudget {
    /// Generations to watch, which shows periods up to half of that.
    pub window: u64,
    /// Cell-generations that a census may follow.
    effort: u64,
    /// Generations for which a spaceship's lap of a torus is followed.
    lap: u64,
    memory: MemoryLimit,
}

impl SettlingBudget {
    pub fn for_age(age: u64, memory: MemoryLimit) -> Self {
        Self {
            window: (age / 8).min(memory.working_bytes() / 64).max(128),
            effort: age.max(100_000).saturating_mul(300),
            lap: age.max(20_000),
            memory,
        }
    }
}

/// A board that is only objects, none of which will ever meet another, or that repeats as a whole.
pub struct SettledBoard {
    pub census: Census,
    generation: u64,
    /// Of the board as a whole: of spaceships that go round a torus, or where there is no census.
    lap: Option<Cycle>,
}

impl SettledBoard {
    pub fn check(pattern: &Pattern, patience: SettlingBudget) -> Result<Option<Self>, LimitError> {
        // Far cheaper than a census, and almost every unsettled board fails it.
        let beat = shortest_period(&populations(pattern, patience.window, patience.memory)?);
        if 2 * beat > patience.window {
            return Ok(None);
        }
        // Symmetric objects repeat their population sooner than their shape, and a stream that
        // is eaten only shows as one object once a spaceship has flown its whole length.
        Self::check_by_census(pattern, patience.window.max(4 * beat), patience)
    }

    /// Slower, but also sees objects whose periods add up to a beat too long to watch.
    pub fn check_long_periods(
        pattern: &Pattern,
        patience: SettlingBudget,
    ) -> Result<Option<Self>, LimitError> {
        // Objects come back to their populations, so a board that only gains needs no census.
        let populations = populations(pattern, 2 * USUAL_LONGEST_PERIOD, patience.memory)?;
        let (earlier, later) = populations.split_at(USUAL_LONGEST_PERIOD as usize);
        // The first of the later ones may still be lower where the background flashes.
        match later[later.len() / 2..].iter().min() > earlier.iter().max() {
            true => Ok(None),
            false => Self::check_by_census(pattern, 0, patience),
        }
    }

    fn check_by_census(
        pattern: &Pattern,
        longest: u64,
        patience: SettlingBudget,
    ) -> Result<Option<Self>, LimitError> {
        let as_objects = Self::as_objects(pattern, longest, patience)?;
        // Objects are found by running them alone, with no dying cells, barriers or skewed seams.
        let may_be_missed =
            pattern.rule.family != RuleFamily::TwoState || pattern.edges.is_skewed();
        Ok(as_objects.or_else(|| {
            let lap = Some(
                may_be_missed.then(|| find_cycle(pattern, longest.max(USUAL_LONGEST_PERIOD)))??,
            );
            Some(Self { census: Census::default(), generation: pattern.generation, lap })
        }))
    }

    fn as_objects(
        pattern: &Pattern,
        longest: u64,
        SettlingBudget { effort, lap, memory, .. }: SettlingBudget,
    ) -> Result<Option<Self>, LimitError> {
        let census =
            Census::take_with_limit(pattern, longest.max(USUAL_LONGEST_PERIOD), effort, memory)?;
        let mut settled = Self { census, generation: pattern.generation, lap: None };
        if settled.census.changing_cells > 0 || pattern.extra.has_dying_cells() {
            return Ok(None);
        }
        let is_free = if settled.census.spaceships().next().is_some()
            && pattern.edges != Edges::OPEN
        {
            let size = pattern.edges.size();
            let round = lcm(size.width.max(1), size.height.max(1)).saturating_mul(settled.period());
            settled.lap =
                find_cycle(pattern, if pattern.edges.is_skewed() { lap } else { round.min(lap) });
            settled.lap.is_some()
        } else {
            let barriers = pattern.extra.plane(CellState::BARRIER_PLANE).bounds();
            let is_clear =
                |ship| barriers.is_none_or(|area| has_left(ship, area, pattern.generation));
            settled.census.spaceships().all(is_clear)
                && !any_may_collide(&settled.census.objects, pattern.generation)
        };
        if !is_free {
            return Ok(None);
        }
        // Neighbours with different periods must be seen in every combination of phases.
        let mut universe = Universe::with_limit(pattern, memory);
        universe.advance(settled.period().clamp(128, 4096))?;
        Ok(settled.describes(&universe.pattern()).then_some(settled))
    }

    /// After this long, every object is back in its phase.
    pub fn period(&self) -> u64 {
        let whole = self.period_without_objects().unwrap_or(1);
        self.census.objects.iter().map(|object| object.cycle().period).fold(whole, lcm)
    }

    /// `None` if the census accounts for every cell.
    fn period_without_objects(&self) -> Option<u64> {
        self.lap.filter(|_| self.census.objects.is_empty()).map(|lap| lap.period)
    }

    /// The cycle of the board as a whole, unless its objects part company.
    pub fn cycle(&self) -> Option<Cycle> {
        let Some(first) = self.census.objects.first() else { return self.lap };
        let (first, period) = (first.cycle(), self.period());
        let mut velocities = self.census.objects.iter().map(|object| Velocity::of(object.cycle()));
        let laps = i64::try_from(period / first.period).ok().filter(|_| period < u64::MAX);
        self.lap.or_else(|| {
            let [dx, dy] =
                [first.displacement.dx, first.displacement.dy].map(|step| step.checked_mul(laps?));
            let cycle = Cycle { period, displacement: Offset::new(dx?, dy?) };
            velocities.all(|own| own == Velocity::of(first)).then_some(cycle)
        })
    }

    /// Whether `pattern` is these objects, run backwards or forwards to its generation.
    pub fn describes(&self, pattern: &Pattern) -> bool {
        if let Some(period) = self.period_without_objects() {
            return find_cycle(pattern, period).is_some();
        }
        !pattern.extra.has_dying_cells()
            && self.census.cells_at(pattern.generation, pattern.edges) == pattern.cells
    }

    /// The first settled board in the run from `earlier`. The search strides out and then halves,
    /// because a board may have run on for far longer than it took to settle.
    pub fn first_settled_pattern(
        &self,
        earlier: &Pattern,
        limit: MemoryLimit,
    ) -> Result<Pattern, EngineError> {
        if self.describes(earlier) {
            return Ok(earlier.clone());
        }
        let (mut unsettled, mut settled_by) = (earlier.clone(), self.generation);
        while settled_by - unsettled.generation > 1 {
            let stride = (unsettled.generation - earlier.generation).max(4096);
            let stride = stride.min((settled_by - unsettled.generation) / 2);
            let state = State::from(unsettled.clone());
            let engine = if stride > 4096 { Engine::Auto } else { Engine::Grid };
            match state
                .advanced(stride, engine, limit, &Progress::default())?
                .into_pattern(limit)?
            {
                middle if self.describes(&middle) => settled_by = middle.generation,
                middle => unsettled = middle,
            }
        }
        let mut universe = Universe::with_limit(&unsettled, limit);
        universe.advance(1)?;
        Ok(universe.pattern())
    }
}

/// Those of the next `generations`, starting with the present one.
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

/// Whether a spaceship is past `area` on a side that it is heading away from.
fn has_left(ship: &Object, area: Area, generation: u64) -> bool {
    let (own, Offset { dx, dy }) =
        (ship.envelope_at(generation).grown(1), ship.cycle().displacement);
    dx >= 0 && own.min.x > area.max.x
        || dx <= 0 && own.max.x < area.min.x
        || dy >= 0 && own.min.y > area.max.y
        || dy <= 0 && own.max.y < area.min.y
}
