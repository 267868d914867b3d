//! A board's generation, population, bounding box and rule, in the form that scripts read as JSON.

use serde::Serialize;

use crate::life::{Area, RuleFamily, engine::State};

#[derive(Serialize)]
pub struct BoardStats {
    generation: u64,
    population: u128,
    x: i64,
    y: i64,
    width: u64,
    height: u64,
    rule: String,
}

impl BoardStats {
    /// Measures `state`. History's marks count towards neither the population nor the bounds.
    pub fn of(state: State) -> Self {
        let rule = state.ruleset.to_string();
        let has_marks = state.ruleset.rule.family == RuleFamily::History;
        let State { cells, generation, .. } = if has_marks { state.two_state() } else { state };
        let bounds = cells.bounds();
        let corner = bounds.map(|area| area.min).unwrap_or_default();
        let size = bounds.map(Area::size).unwrap_or_default();
        Self {
            generation,
            population: cells.population(),
            x: corner.x,
            y: corner.y,
            width: size.width,
            height: size.height,
            rule,
        }
    }
}
