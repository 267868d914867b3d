//! Runs a pattern until it is clear what it is.

use super::{
    Census, Cycle, LinearGrowth, PopulationTrend, SettledBoard, SettlingBudget,
    cycle::CycleDetector, growth::PopulationLog,
};
use crate::{
    life::{MemoryLimit, Pattern, Universe, engine::EngineError},
    progress::Progress,
};

/// The population is held against its bound in every so many generations.
const COUNTED_EVERY: u64 = 16;

/// Where to give up.
#[derive(Clone, Copy, Debug)]
pub struct IdentifyLimits {
    pub max_generations: u64,
    /// Live cells beyond those at the start.
    pub max_growth: u64,
    pub memory: MemoryLimit,
}

impl IdentifyLimits {
    pub const DEFAULT: Self =
        Self { max_generations: 100_000, max_growth: 1_000_000, memory: MemoryLimit::DEFAULT };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// A still life, an oscillator or a spaceship from the start.
    Periodic(Cycle),
    /// `period` is the time after which all of its objects are back in phase.
    Settles {
        period: u64,
    },
    DiesOut,
    /// Still changing at a bound, or sure to be.
    Unsettled,
}

impl Behaviour {
    pub fn period(self) -> Option<u64> {
        match self {
            Self::Periodic(Cycle { period, .. }) | Self::Settles { period } => Some(period),
            Self::DiesOut | Self::Unsettled => None,
        }
    }
}

#[derive(Debug)]
pub struct Identification {
    pub behaviour: Behaviour,
    /// Generations until it settled or died, or else until the search gave up.
    pub lifespan: u64,
    /// At the lifespan.
    pub population: u64,
    /// Empty if it is unsettled.
    pub census: Census,
    /// What an unsettled population has long followed, if it is rising.
    pub trend: Option<PopulationTrend>,
    pub growth: Option<LinearGrowth>,
}

impl Identification {
    fn new(outcome: Behaviour, lifespan: u64, population: u64, census: Census) -> Self {
        Self { behaviour: outcome, lifespan, population, census, trend: None, growth: None }
    }

    pub fn unsettled(universe: &Universe, age: u64) -> Self {
        Self::new(Behaviour::Unsettled, age, universe.population(), Census::default())
    }
}

/// A gun, a puffer or a rake is not run to the bounds, but reported as it would be there.
pub fn identify(
    pattern: &Pattern,
    bounds: IdentifyLimits,
    progress: &Progress,
) -> Result<Identification, EngineError> {
    let mut report = identify_or_give_up(pattern, bounds, progress, |_| false)?;
    let (age, most) =
        (report.lifespan, pattern.cells.population().saturating_add(bounds.max_growth));
    let is_overgrown = age.is_multiple_of(COUNTED_EVERY) && report.population > most;
    if let Some(trend) =
        report.trend.as_ref().filter(|_| age < bounds.max_generations && !is_overgrown)
    {
        let overgrown = trend.first_above(most, COUNTED_EVERY - age % COUNTED_EVERY, COUNTED_EVERY);
        let rest = overgrown.unwrap_or(u64::MAX).min(bounds.max_generations - age);
        (report.lifespan, report.population) = (age + rest, trend.value_after(rest));
    }
    Ok(report)
}

/// Asks `gives_up` now and then, and reports the pattern as unsettled if it does.
pub fn identify_or_give_up(
    pattern: &Pattern,
    bounds: IdentifyLimits,
    progress: &Progress,
    gives_up: impl Fn(&Universe) -> bool,
) -> Result<Identification, EngineError> {
    let (origin, mut watch) =
        (CycleDetector::new(pattern), PopulationLog::new(pattern, bounds.memory));
    let at_first = pattern.cells.population();
    let mut universe = Universe::with_limit(pattern, bounds.memory);
    let (mut age, mut is_overgrown) = (0, false);
    progress.set_total(bounds.max_generations);
    loop {
        if gives_up(&universe) {
            return Ok(Identification::unsettled(&universe, age));
        }
        let is_last = is_overgrown || age >= bounds.max_generations;
        let trend = watch.trend().filter(|trend| trend.min_gain() > 0);
        let growth = trend.as_ref().and_then(|trend| watch.find_growth(&universe, trend, is_last));
        if growth.is_some() || is_overgrown || is_last && trend.is_some() {
            return Ok(Identification {
                trend,
                growth,
                ..Identification::unsettled(&universe, age)
            });
        }
        let patience = SettlingBudget::for_age(age, bounds.memory);
        if age < 1024 || is_last || watch.may_repeat(patience.window) {
            // The check runs a board of its own, for which this one makes room.
            let (board, unsettled) =
                (universe.pattern(), Identification::unsettled(&universe, age));
            drop(universe);
            // A board that is too large for the last census has given no sign that it needs one.
            let last_try =
                || is_last.then(|| SettledBoard::check_long_periods(&board, patience).ok()?)?;
            match SettledBoard::check(&board, patience)?.or_else(last_try) {
                Some(settled) => return report_settled(pattern, settled, bounds.memory),
                None if is_last => return Ok(unsettled),
                None => universe = Universe::with_limit(&board, bounds.memory),
            }
        }
        for _ in 0..(age / 2 + 32).min(bounds.max_generations - age) {
            universe.advance(1)?;
            age += 1;
            let population = universe.population();
            watch.record(population);
            if let Some(cycle) = origin.completed_cycle(&universe, population) {
                let census =
                    Census::take_with_limit(pattern, cycle.period.max(4), u64::MAX, bounds.memory)?;
                return Ok(Identification::new(Behaviour::Periodic(cycle), 0, population, census));
            }
            progress.set_done(age);
            is_overgrown = age.is_multiple_of(COUNTED_EVERY)
                && population.saturating_sub(at_first) > bounds.max_growth;
            if is_overgrown {
                break;
            }
        }
    }
}

fn report_settled(
    pattern: &Pattern,
    settled: SettledBoard,
    limit: MemoryLimit,
) -> Result<Identification, EngineError> {
    let first = settled.first_settled_pattern(pattern, limit)?;
    let lifespan = first.generation - pattern.generation;
    let population = first.population();
    let outcome = match settled.cycle() {
        _ if population == 0 => Behaviour::DiesOut,
        Some(cycle) if lifespan == 0 => Behaviour::Periodic(cycle),
        _ => Behaviour::Settles { period: settled.period() },
    };
    Ok(Identification::new(outcome, lifespan, population, settled.census))
}
