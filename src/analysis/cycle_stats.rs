//! The figures that the Life community gives for an oscillator or a spaceship.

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
    /// The cells that change in a generation, on average.
    pub heat: f64,
    /// Of the cells that are ever alive, the share that are not always.
    pub volatility: f64,
    /// The generations until it is itself again, however turned or mirrored.
    #[serde(rename = "mod")]
    pub modulus: u64,
}

impl CycleStats {
    /// `None` for a still life, and under a Generations rule, for which these are not defined.
    pub fn of_pattern(pattern: &Pattern, cycle: Cycle) -> Option<Self> {
        let rule = Some(pattern.rule).filter(|rule| !rule.family.is_generations())?;
        Self::of_phases(generations_of(pattern), cycle, rule)
    }

    /// `phases` must go one beyond the period.
    pub(super) fn of_phases(
        mut phases: impl Iterator<Item = Cells>,
        cycle: Cycle,
        rule: Rule,
    ) -> Option<Self> {
        let first = phases.next().filter(|_| cycle.period > 1 || cycle.moves())?;
        let (shape, population) = (first.placed_at(Pos::ORIGIN), first.population());
        let (mut least, mut most, mut changes, mut modulus) = (population, population, 0, None);
        let (mut ever, mut always, mut last) = (first.clone(), first.clone(), first);
        for (time, cells) in (1..=cycle.period).zip(phases) {
            (least, most) = (least.min(cells.population()), most.max(cells.population()));
            changes += last.symmetric_difference(&cells).population();
            ever.add(&cells);
            always = always.intersection(&cells);
            let is_alike =
                |turn: Orientation| turn.apply_to_cells(&cells).placed_at(Pos::ORIGIN) == shape;
            if modulus.is_none()
                && cycle.period.is_multiple_of(time)
                && rule.symmetries().any(is_alike)
            {
                modulus = Some(time);
            }
            last = cells;
        }
        let stator = if cycle.moves() { 0 } else { always.population() };
        Some(Self {
            min_population: least,
            max_population: most,
            heat: changes as f64 / cycle.period as f64,
            volatility: 1.0 - stator as f64 / ever.population() as f64,
            modulus: modulus?,
        })
    }
}

/// `48 to 72 cells, heat 42.7, volatility 0.73, mod 3`.
impl fmt::Display for CycleStats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { min_population, max_population, heat, volatility, modulus } = *self;
        if min_population < max_population {
            write!(f, "{} to ", with_commas(min_population))?;
        }
        let (cells, heat) = (with_commas(max_population), (10.0 * heat).round() / 10.0);
        write!(
            f,
            "{cells} cells, heat {heat}, volatility {volatility:.2}, mod {}",
            with_commas(modulus)
        )
    }
}
