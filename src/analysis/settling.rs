//! Whether a board has nothing left to do but repeat itself, and since when.

use super::{
    Census, Cycle,
    cycle::lcm,
    find_cycle,
    meeting::{Velocity, any_may_meet},
    trend::beat_of,
};
use crate::{
    life::{
        Bytes, Edges, LimitError, Offset, Pattern, Universe,
        engine::{Engine, EngineError, State},
    },
    progress::Progress,
};

/// How hard one check looks. Each part grows with the time that a search has already taken, so
/// that searching for longer always sees more.
#[derive(Clone, Copy)]
pub struct Patience {
    /// Generations to watch, which shows periods up to half of that.
    pub window: u64,
    /// Cell-generations that a census may follow.
    effort: u64,
    /// Generations for which a spaceship's lap of a torus is followed.
    lap: u64,
    memory: Bytes,
}

impl Patience {
    pub fn after(age: u64, memory: Bytes) -> Self {
        Self {
            window: (age / 8).min(memory.0 / 64).max(128),
            effort: age.max(100_000).saturating_mul(300),
            lap: age.max(20_000),
            memory,
        }
    }
}

/// A board that is only objects, none of which will ever meet another.
pub struct Settled {
    pub census: Census,
    generation: u64,
    /// Of spaceships that go round a torus.
    lap: Option<Cycle>,
}

impl Settled {
    pub fn check(pattern: &Pattern, patience: Patience) -> Result<Option<Self>, LimitError> {
        // Far cheaper than a census, and almost every unsettled board fails it.
        let mut universe = Universe::with_limit(pattern, patience.memory);
        let populations = (0..patience.window).map(move |_| {
            let population = universe.population();
            universe.advance(1).map(|()| population)
        });
        let beat = beat_of(&populations.collect::<Result<Vec<_>, _>>()?);
        if 2 * beat > patience.window {
            return Ok(None);
        }
        // Symmetric objects repeat their population sooner than their shape, and a stream that
        // is eaten only shows as one object once a spaceship has flown its whole length.
        Self::check_by_census(pattern, patience.window.max(4 * beat), patience)
    }

    /// Slower, but also sees objects whose periods add up to a beat too long to watch.
    pub fn check_by_census(
        pattern: &Pattern,
        longest: u64,
        Patience { effort, lap, memory, .. }: Patience,
    ) -> Result<Option<Self>, LimitError> {
        let census = Census::take_within(pattern, longest.max(256), effort, memory)?;
        let mut settled = Self { census, generation: pattern.generation, lap: None };
        if settled.census.changing > 0 {
            return Ok(None);
        }
        let is_free = if settled.census.ships().next().is_some() && pattern.edges != Edges::OPEN {
            let size = pattern.edges.size();
            let round = lcm(size.width.max(1), size.height.max(1)).saturating_mul(settled.period());
            settled.lap = find_cycle(pattern, round.min(lap));
            settled.lap.is_some()
        } else {
            !any_may_meet(&settled.census.objects, pattern.generation)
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
        self.census.objects.iter().map(|object| object.cycle().period).fold(1, lcm)
    }

    /// The cycle of the board as a whole, unless its objects part company.
    pub fn cycle(&self) -> Option<Cycle> {
        let (first, period) = (self.census.objects.first()?.cycle(), self.period());
        let mut velocities = self.census.objects.iter().map(|object| Velocity::of(object.cycle()));
        let laps = i64::try_from(period / first.period).ok().filter(|_| period < u64::MAX);
        self.lap.or_else(|| {
            let [dx, dy] = [first.shift.dx, first.shift.dy].map(|step| step.checked_mul(laps?));
            let cycle = Cycle { period, shift: Offset::new(dx?, dy?) };
            velocities.all(|own| own == Velocity::of(first)).then_some(cycle)
        })
    }

    /// Whether `pattern` is these objects, run backwards or forwards to its generation.
    pub fn describes(&self, pattern: &Pattern) -> bool {
        self.census.cells_at(pattern.generation, pattern.edges) == pattern.cells
    }

    /// The first settled board in the run from `earlier`. The search strides out and then halves,
    /// because a board may have run on for far longer than it took to settle.
    pub fn first_board(&self, earlier: &Pattern, limit: Bytes) -> Result<Pattern, EngineError> {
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
        Ok(Pattern::new(
            self.census.cells_at(settled_by, earlier.edges),
            earlier.ruleset(),
            settled_by,
        ))
    }
}
