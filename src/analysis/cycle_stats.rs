//! The usual statistics of an oscillator or a spaceship: population, heat, volatility and mod.

use std::fmt;

use super::{Cycle, cycle::generations_of};
use crate::{
    life::{Cells, Orientation, Pattern, Pos, Rule},
    text::with_commas,
};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CycleStats {
    pub min_population: u64,
    pub max_population: u64,
    /// The average number of cells that change in a generation.
    pub heat: f64,
    /// The fraction of the cells that are ever alive which are not always alive.
    pub volatility: f64,
    /// The number of generations until the same shape reappears, possibly rotated or reflected.
    #[serde(rename = "mod")]
    pub modulus: u64,
}

impl CycleStats {
    /// Returns `None` for a still life and under a rule with further states, where they are not defined.
    pub fn of_pattern(pattern: &Pattern, cycle: Cycle) -> Option<Self> {
        let rule = Some(pattern.rule).filter(|rule| !rule.counts_extra_states())?;
        Self::of_phases(generations_of(pattern), cycle, rule)
    }

    /// Computes the statistics from `phases`, which must yield at least `cycle.period + 1` items.
    pub(super) fn of_phases(
        mut phases: impl Iterator<Item = Cells>,
        cycle: Cycle,
        rule: Rule,
    ) -> Option<Self> {
        let first = phases.next().filter(|_| cycle.period > 1 || cycle.moves())?;
        let first_shape = first.placed_at(Pos::ORIGIN);
        let mut min_population = first.population();
        let mut max_population = min_population;
        let mut changes = 0;
        let mut modulus = None;
        let mut ever_alive = first.clone();
        let mut always_alive = first.clone();
        let mut previous = first;
        for (time, cells) in (1..=cycle.period).zip(phases) {
            min_population = min_population.min(cells.population());
            max_population = max_population.max(cells.population());
            changes += previous.symmetric_difference(&cells).population();
            ever_alive.add(&cells);
            always_alive = always_alive.intersection(&cells);
            let matches_first = |orientation: Orientation| {
                orientation.apply_to_cells(&cells).placed_at(Pos::ORIGIN) == first_shape
            };
            if modulus.is_none()
                && cycle.period.is_multiple_of(time)
                && rule.symmetries().any(matches_first)
            {
                modulus = Some(time);
            }
            previous = cells;
        }
        let stator = if cycle.moves() { 0 } else { always_alive.population() };
        Some(Self {
            min_population,
            max_population,
            heat: changes as f64 / cycle.period as f64,
            volatility: 1.0 - stator as f64 / ever_alive.population() as f64,
            modulus: modulus?,
        })
    }
}

/// Writes, for example, `48 to 72 cells, heat 42.7, volatility 0.73, mod 3`.
impl fmt::Display for CycleStats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { min_population, max_population, heat, volatility, modulus } = *self;
        if min_population < max_population {
            write!(f, "{} to ", with_commas(min_population))?;
        }
        let cells = with_commas(max_population);
        let heat = (10.0 * heat).round() / 10.0;
        write!(
            f,
            "{cells} cells, heat {heat}, volatility {volatility:.2}, mod {}",
            with_commas(modulus)
        )
    }
}
