//! Runs a pattern until it is clear what it is.

use super::{Census, Cycle, Settled, cycle::Origin, find_cycle, settling::LONGEST_LAP};
use crate::{
    life::{Bytes, Offset, Pattern, Universe, engine::EngineError},
    progress::Progress,
};

/// The pattern is compared with its start in every generation up to this one. Longer periods
/// are found when it is seen to have settled.
const LONGEST_WATCHED: u64 = 16_384;

/// Where to give up.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub generations: u64,
    /// Live cells beyond those at the start.
    pub growth: u64,
    pub memory: Bytes,
}

impl Bounds {
    pub const DEFAULT: Self =
        Self { generations: 100_000, growth: 1_000_000, memory: Bytes::DEFAULT_LIMIT };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A still life, an oscillator or a spaceship from the start.
    Periodic(Cycle),
    /// `period` is the time after which all of its objects are back in phase.
    Settles {
        period: u64,
    },
    Dies,
    /// Still changing at a bound.
    Unsettled,
}

impl Outcome {
    pub fn period(self) -> Option<u64> {
        match self {
            Self::Periodic(Cycle { period, .. }) | Self::Settles { period } => Some(period),
            Self::Dies | Self::Unsettled => None,
        }
    }
}

#[derive(Debug)]
pub struct Report {
    pub outcome: Outcome,
    /// Generations until it settled or died, or else until the search gave up.
    pub lifespan: u64,
    /// At the lifespan.
    pub population: u64,
    /// Empty if it is unsettled.
    pub census: Census,
}

impl Report {
    pub fn unsettled(universe: &Universe, age: u64) -> Self {
        let (population, census) = (universe.population(), Census::default());
        Self { outcome: Outcome::Unsettled, lifespan: age, population, census }
    }
}

pub fn identify(
    pattern: &Pattern,
    bounds: Bounds,
    progress: &Progress,
) -> Result<Report, EngineError> {
    identify_unless(pattern, bounds, progress, |_| false)
}

/// Asks `gives_up` now and then, and reports the pattern as unsettled if it does.
pub fn identify_unless(
    pattern: &Pattern,
    bounds: Bounds,
    progress: &Progress,
    gives_up: impl Fn(&Universe) -> bool,
) -> Result<Report, EngineError> {
    let origin = Origin::new(pattern);
    let population = pattern.cells.population();
    let mut universe = Universe::with_limit(pattern, bounds.memory);
    let mut age = 0;
    progress.set_total(bounds.generations);
    loop {
        if gives_up(&universe) {
            return Ok(Report::unsettled(&universe, age));
        }
        if let Some(settled) = Settled::check(&universe.pattern(), (age / 8).clamp(128, 1 << 20))? {
            return report_settled(pattern, settled);
        }
        if age >= bounds.generations {
            return match Settled::check_by_census(&universe.pattern(), 0)? {
                Some(settled) => report_settled(pattern, settled),
                None => Ok(Report::unsettled(&universe, age)),
            };
        }
        for _ in 0..(age / 2 + 32).min(bounds.generations - age) {
            universe.advance(1)?;
            age += 1;
            if age <= LONGEST_WATCHED
                && let Some(cycle) = origin.completed_by(&universe)
            {
                let census = Census::take(pattern, cycle.period.max(4), u64::MAX);
                return Ok(Report {
                    outcome: Outcome::Periodic(cycle),
                    lifespan: 0,
                    population,
                    census,
                });
            }
            progress.set_done(age);
            let is_overgrown =
                age % 16 == 0 && universe.population().saturating_sub(population) > bounds.growth;
            if is_overgrown || progress.is_cancelled() {
                return Ok(Report::unsettled(&universe, age));
            }
        }
    }
}

fn report_settled(pattern: &Pattern, settled: Settled) -> Result<Report, EngineError> {
    let first = settled.first_board(pattern)?;
    let (lifespan, period) = (first.generation - pattern.generation, settled.period());
    let outcome = if first.cells.is_empty() {
        Outcome::Dies
    } else if lifespan == 0 && period < u64::MAX && settled.census.ships().next().is_none() {
        Outcome::Periodic(Cycle { period, shift: Offset::ZERO })
    } else {
        // On a torus, a spaceship's cycle is its lap.
        let longest =
            if pattern.edges.boundary().is_some() { LONGEST_LAP } else { period.min(100_000) };
        let cycle = (lifespan == 0).then(|| find_cycle(pattern, longest)).flatten();
        cycle.map_or(Outcome::Settles { period }, Outcome::Periodic)
    };
    Ok(Report { outcome, lifespan, population: first.cells.population(), census: settled.census })
}
