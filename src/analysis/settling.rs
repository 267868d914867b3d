//! Whether a board has nothing left to do but repeat itself, and since when.

use super::{Census, Object, cycle::lcm, find_cycle};
use crate::{
    life::{
        Bytes, Edges, LimitError, Pattern, Universe,
        engine::{Engine, EngineError, State},
    },
    progress::Progress,
};

/// Cell-generations that one census may follow.
const EFFORT: u64 = 30_000_000;
/// A spaceship's laps of a torus are followed for this long at most.
pub const LONGEST_LAP: u64 = 20_000;

/// A board that is only objects, none of which will ever meet another.
pub struct Settled {
    pub census: Census,
    generation: u64,
}

impl Settled {
    /// Watches `window` generations, so it notices periods up to half of that.
    pub fn check(pattern: &Pattern, window: u64) -> Result<Option<Self>, LimitError> {
        // Far cheaper than a census, and almost every unsettled board fails it.
        let mut universe = Universe::new(pattern);
        let populations = (0..window).map(|_| {
            let population = universe.population();
            universe.advance(1).map(|()| population)
        });
        let beat = shortest_period(&populations.collect::<Result<Vec<_>, _>>()?);
        if 2 * beat > window {
            return Ok(None);
        }
        // Symmetric objects repeat their population sooner than their shape.
        Self::check_by_census(pattern, 4 * beat)
    }

    /// Slower, but also sees objects whose periods add up to a beat too long to watch.
    pub fn check_by_census(pattern: &Pattern, longest: u64) -> Result<Option<Self>, LimitError> {
        let settled = Self {
            census: Census::take(pattern, longest.max(256), EFFORT),
            generation: pattern.generation,
        };
        if settled.census.changing > 0 || !settled.ships_are_free(pattern) {
            return Ok(None);
        }
        // Neighbours with different periods must be seen in every combination of phases.
        let mut universe = Universe::new(pattern);
        universe.advance(settled.period().clamp(128, 4096))?;
        Ok(settled.describes(&universe.pattern()).then_some(settled))
    }

    /// After this long, every object is back in its phase.
    pub fn period(&self) -> u64 {
        self.census.objects.iter().map(|object| object.cycle().period).fold(1, lcm)
    }

    /// Whether `pattern` is these objects, run backwards or forwards to its generation.
    pub fn describes(&self, pattern: &Pattern) -> bool {
        self.census.cells_at(pattern.generation, pattern.edges) == pattern.cells
    }

    /// The first settled board in the run from `earlier`. The search strides out and then halves,
    /// because a board may have run on for far longer than it took to settle.
    pub fn first_board(&self, earlier: &Pattern) -> Result<Pattern, EngineError> {
        if self.describes(earlier) {
            return Ok(earlier.clone());
        }
        let (mut unsettled, mut settled_by) = (earlier.clone(), self.generation);
        while settled_by - unsettled.generation > 1 {
            let stride = (unsettled.generation - earlier.generation).max(4096);
            let stride = stride.min((settled_by - unsettled.generation) / 2);
            let (state, limit) = (State::from(unsettled.clone()), Bytes::DEFAULT_LIMIT);
            let engine = if stride > 4096 { Engine::Auto } else { Engine::Grid };
            match state
                .advanced(stride, engine, limit, &Progress::default())?
                .into_pattern(limit)?
            {
                middle if self.describes(&middle) => settled_by = middle.generation,
                middle => unsettled = middle,
            }
        }
        Ok(Pattern::new(
            self.census.cells_at(settled_by, earlier.edges),
            earlier.ruleset(),
            settled_by,
        ))
    }

    fn ships_are_free(&self, pattern: &Pattern) -> bool {
        let objects = &self.census.objects;
        let mut ships = self.census.ships().peekable();
        if ships.peek().is_some() && pattern.edges != Edges::OPEN {
            let size = pattern.edges.size();
            let lap = lcm(size.width.max(1), size.height.max(1)).saturating_mul(self.period());
            return find_cycle(pattern, lap.min(LONGEST_LAP)).is_some();
        }
        ships.all(|ship| objects.iter().all(|other| !may_meet(ship, other, self.generation)))
    }
}

/// Whether two objects of different velocity come close at any time from `generation` on.
fn may_meet(a: &Object, b: &Object, generation: u64) -> bool {
    let velocity = |object: &Object| {
        let cycle = object.cycle();
        [cycle.shift.dx, cycle.shift.dy].map(|cells| cells as f64 / cycle.period as f64)
    };
    let (own, other) = (velocity(a), velocity(b));
    if own == other {
        return false;
    }
    // Moving the boxes smoothly instead of by whole periods is off by at most one shift each.
    let [a, b] =
        [a, b].map(|object| object.envelope_at(generation).grown(object.cycle().shift.steps() + 1));
    let (nearest, furthest) = (b.min - a.max, b.max - a.min);
    let (mut from, mut until) = (0.0f64, f64::INFINITY);
    for (axis, gap) in [nearest.dx..=furthest.dx, nearest.dy..=furthest.dy].into_iter().enumerate()
    {
        let speed = own[axis] - other[axis];
        if speed != 0.0 {
            let (first, second) = (*gap.start() as f64 / speed, *gap.end() as f64 / speed);
            (from, until) = (from.max(first.min(second)), until.min(first.max(second)));
        } else if !gap.contains(&0) {
            return false;
        }
    }
    from <= until
}

/// The least shift that maps the sequence onto itself, by Knuth, Morris and Pratt's borders.
fn shortest_period(values: &[u64]) -> u64 {
    let mut borders = vec![0; values.len()];
    for end in 1..values.len() {
        let mut border = borders[end - 1];
        while border > 0 && values[end] != values[border] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(values[end] == values[border]);
    }
    (values.len() - borders.last().unwrap_or(&0)) as u64
}
