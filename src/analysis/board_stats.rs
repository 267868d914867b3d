//! A board's generation, population and bounding box, as scripts get them.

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
    /// They are those of the live cells, with or without marks.
    pub fn of(state: State) -> Self {
        let rule = state.ruleset.to_string();
        let is_marked = state.ruleset.rule.family == RuleFamily::History;
        let State { cells: body, generation, .. } =
            if is_marked { state.two_state() } else { state };
        let bounds = body.bounds();
        let corner = bounds.map(|area| area.min).unwrap_or_default();
        let size = bounds.map(Area::size).unwrap_or_default();
        Self {
            generation,
            population: body.population(),
            x: corner.x,
            y: corner.y,
            width: size.width,
            height: size.height,
            rule,
        }
    }
}
