//! Identifies a pattern by running it until it repeats, settles, dies out or grows steadily.

use super::{
    Census, Cycle, LinearGrowth, ObjectCount, PopulationTrend, SettledBoard, SettlingBudget,
    cycle::CycleDetector, growth::PopulationLog,
};
use crate::{
    life::{LimitError, MemoryLimit, Pattern, Universe},
    progress::Progress,
};

/// The number of generations between checks of the population against `max_growth`.
const GROWTH_CHECK_INTERVAL: u64 = 16;

/// The limits at which [`identify`] gives up.
#[derive(Clone, Copy, Debug)]
pub struct IdentifyLimits {
    /// The most generations to run.
    pub max_generations: u64,
    /// The most cells that the pattern may gain over its starting population.
    pub max_growth: u64,
    pub memory: MemoryLimit,
}

impl IdentifyLimits {
    /// 100,000 generations, a million new cells, and the default memory limit.
    pub const DEFAULT: Self =
        Self { max_generations: 100_000, max_growth: 1_000_000, memory: MemoryLimit::DEFAULT };
}

/// What a pattern does in the long run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// The pattern is a still life, an oscillator or a spaceship from the start.
    Periodic(Cycle),
    /// The pattern ends up repeating, or as objects that never meet.
    Settles {
        /// The number of generations after which all of its objects are back in phase.
        period: u64,
    },
    /// The pattern ends up empty.
    DiesOut,
    /// The pattern was still changing at a limit, or is certain to be, as a gun is.
    Unsettled,
}

impl Behaviour {
    /// Returns the period of a pattern that is periodic or settles.
    pub fn period(self) -> Option<u64> {
        match self {
            Self::Periodic(Cycle { period, .. }) | Self::Settles { period } => Some(period),
            Self::DiesOut | Self::Unsettled => None,
        }
    }
}

/// What [`Pattern::identify`] found out about a pattern.
#[derive(Debug)]
pub struct Identification {
    /// What the pattern does in the long run.
    pub behaviour: Behaviour,
    /// The number of generations until the pattern settled or died out. For an unsettled pattern,
    /// it is the generation in which a limit is reached. A gun, a puffer or a rake is not run that
    /// far: its lifespan and population are extrapolated.
    pub lifespan: u64,
    /// The population after `lifespan` generations.
    pub population: u64,
    /// The objects that the pattern ends up as. It is empty if the pattern is unsettled.
    pub(crate) census: Census,
    /// The trend of an unsettled pattern's population, if that has long been rising steadily.
    pub(crate) trend: Option<PopulationTrend>,
    /// The period, speed and output of a gun, a puffer or a rake.
    pub growth: Option<LinearGrowth>,
}

impl Pattern {
    /// Runs the pattern until it is clear what it is, as `lifescope identify` does. This gives up
    /// after 100,000 generations, or once the pattern has gained a million cells.
    pub fn identify(&self) -> Result<Identification, LimitError> {
        let limits = IdentifyLimits::DEFAULT;
        let pattern = self.clone().without_marks().expanded(limits.memory)?;
        identify(&pattern, limits, &Progress::default())
    }
}

impl Identification {
    /// Counts the objects that the pattern ends up as, commonest first. There are none if it is
    /// unsettled, or if its rule has more than two states.
    pub fn objects(&self) -> Vec<ObjectCount> {
        self.census.counts()
    }

    fn new(behaviour: Behaviour, lifespan: u64, population: u64, census: Census) -> Self {
        Self { behaviour, lifespan, population, census, trend: None, growth: None }
    }

    /// Returns the result for a `universe` that is still changing after `age` generations.
    pub(crate) fn unsettled(universe: &Universe, age: u64) -> Self {
        Self::new(Behaviour::Unsettled, age, universe.population(), Census::default())
    }
}

/// Runs `pattern` until it is clear what it is, or until it reaches one of the `limits`.
///
/// A gun, a puffer or a rake is run only until it is recognised. Its lifespan and population are
/// then extrapolated to the limit that it would reach first.
pub fn identify(
    pattern: &Pattern,
    limits: IdentifyLimits,
    progress: &Progress,
) -> Result<Identification, LimitError> {
    let mut result = identify_or_give_up(pattern, limits, progress, |_| false)?;
    let age = result.lifespan;
    let max_population = pattern.planes().population().saturating_add(limits.max_growth);
    let is_overgrown =
        age.is_multiple_of(GROWTH_CHECK_INTERVAL) && result.population > max_population;
    if let Some(trend) =
        result.trend.as_ref().filter(|_| age < limits.max_generations && !is_overgrown)
    {
        let until_overgrown = trend.first_above(
            max_population,
            GROWTH_CHECK_INTERVAL - age % GROWTH_CHECK_INTERVAL,
            GROWTH_CHECK_INTERVAL,
        );
        let remaining = until_overgrown.unwrap_or(u64::MAX).min(limits.max_generations - age);
        result.lifespan = age + remaining;
        result.population = trend.value_after(remaining);
    }
    Ok(result)
}

/// Identifies `pattern` as [`identify`] does, but without extrapolating. Calls `should_give_up` now
/// and then, and reports the pattern as unsettled if that returns true.
pub fn identify_or_give_up(
    pattern: &Pattern,
    limits: IdentifyLimits,
    progress: &Progress,
    should_give_up: impl Fn(&Universe) -> bool,
) -> Result<Identification, LimitError> {
    let detector = CycleDetector::new(pattern);
    let mut log = PopulationLog::new(pattern, limits.memory);
    let initial_population = pattern.planes().population();
    let mut universe = Universe::with_limit(pattern, limits.memory);
    let mut age = 0;
    let mut is_overgrown = false;
    progress.set_total(limits.max_generations);
    loop {
        if should_give_up(&universe) {
            return Ok(Identification::unsettled(&universe, age));
        }
        let is_at_limit = is_overgrown || age >= limits.max_generations;
        let trend = log.trend().filter(|trend| trend.min_gain() > 0);
        let growth = match &trend {
            Some(trend) if is_at_limit => log.find_probable_growth(&universe, trend),
            Some(trend) => log.find_growth(&universe, trend),
            None => None,
        };
        if growth.is_some() || is_overgrown || is_at_limit && trend.is_some() {
            return Ok(Identification {
                trend,
                growth,
                ..Identification::unsettled(&universe, age)
            });
        }
        let budget = SettlingBudget::for_age(age, limits.memory);
        if age < 1024 || is_at_limit || log.may_repeat(budget.window) {
            let board = universe.pattern();
            let unsettled = Identification::unsettled(&universe, age);
            // The check runs a universe of its own, so this one's memory is freed first.
            drop(universe);
            let mut settled = SettledBoard::check(&board, budget)?;
            if settled.is_none() && is_at_limit {
                // Running out of memory here is no error, since nothing suggests a settled board.
                settled = SettledBoard::check_long_periods(&board, budget).ok().flatten();
            }
            match settled {
                Some(settled) => return identify_settled(pattern, settled, limits.memory),
                None if is_at_limit => return Ok(unsettled),
                None => universe = Universe::with_limit(&board, limits.memory),
            }
        }
        // The checks above are costly, so the interval between them grows with the age.
        for _ in 0..(age / 2 + 32).min(limits.max_generations - age) {
            universe.advance(1)?;
            age += 1;
            let population = universe.population();
            log.record(population);
            if let Some(cycle) = detector.completed_cycle(&universe, population) {
                let census =
                    Census::take_with_limit(pattern, cycle.period.max(4), u64::MAX, limits.memory)?;
                return Ok(Identification::new(Behaviour::Periodic(cycle), 0, population, census));
            }
            progress.set_done(age);
            is_overgrown = age.is_multiple_of(GROWTH_CHECK_INTERVAL)
                && population.saturating_sub(initial_population) > limits.max_growth;
            if is_overgrown {
                break;
            }
        }
    }
}

fn identify_settled(
    pattern: &Pattern,
    settled: SettledBoard,
    limit: MemoryLimit,
) -> Result<Identification, LimitError> {
    let first = settled.first_settled_pattern(pattern, limit)?;
    let lifespan = first.generation - pattern.generation;
    let population = first.planes().population();
    let behaviour = match settled.cycle() {
        _ if population == 0 => Behaviour::DiesOut,
        Some(cycle) if lifespan == 0 => Behaviour::Periodic(cycle),
        _ => Behaviour::Settles { period: settled.period() },
    };
    Ok(Identification::new(behaviour, lifespan, population, settled.census))
}
