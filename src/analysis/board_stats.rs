//! A board's generation, population, bounding box and rule, in the form that scripts read as JSON.

use serde::Serialize;

use crate::life::{Area, Pattern};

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
    /// Measures `pattern`. History's marks count towards neither the population nor the bounds.
    pub fn of(pattern: Pattern) -> Self {
        let rule = pattern.ruleset().to_string();
        let has_marks = pattern.rule.has_marks();
        let Pattern { cells, generation, .. } =
            if has_marks { pattern.two_state() } else { pattern };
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
