//! Detects and describes periodic patterns: still lifes, oscillators and spaceships.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::life::{Area, Cells, MemoryLimit, Offset, Pattern, Universe};

/// How a pattern repeats: after `period` generations the same cells are back, moved by
/// `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycle {
    /// The fewest generations after which the cells are back.
    pub period: u64,
    /// How far the cells move in one period.
    pub displacement: Offset,
}

impl Cycle {
    /// Whether the cycle is a spaceship's.
    pub fn moves(self) -> bool {
        self.displacement != Offset::ZERO
    }

    /// Returns `"still life"`, `"oscillator"` or `"spaceship"`.
    pub fn kind(self) -> &'static str {
        match self.period {
            _ if self.moves() => "spaceship",
            1 => "still life",
            _ => "oscillator",
        }
    }

    /// Returns the phase after `elapsed` generations, and the displacement over the whole periods
    /// in that time. `elapsed` is read as signed, so a wrapping subtraction can go back in time.
    pub(crate) fn phase_and_offset(self, elapsed: u64) -> (usize, Offset) {
        let elapsed = elapsed as i64;
        let period = self.period as i64;
        // Division is slow, and a search asks this about its gliders very often.
        let periods = match self.period.is_power_of_two() {
            true => elapsed >> period.trailing_zeros(),
            false => elapsed.div_euclid(period),
        };
        (elapsed.wrapping_sub(periods.wrapping_mul(period)) as usize, self.displacement * periods)
    }

    /// Returns the displacement `time` generations into a period, as if the speed were constant.
    pub(crate) fn displacement_after(self, time: i64) -> Offset {
        let period = self.period as i64;
        Offset::new(self.displacement.dx * time / period, self.displacement.dy * time / period)
    }

    /// Returns a spaceship's speed and direction, such as `c/4 diagonal`.
    pub fn speed(self) -> String {
        let (dx, dy) = (self.displacement.dx.unsigned_abs(), self.displacement.dy.unsigned_abs());
        let (far, near) = (dx.max(dy), dx.min(dy));
        if near != 0 && near != far {
            return format!("({far},{near})c/{} oblique", self.period);
        }
        let divisor = gcd(far, self.period);
        let cells = if far == divisor { String::new() } else { (far / divisor).to_string() };
        let time = if self.period == divisor {
            String::new()
        } else {
            format!("/{}", self.period / divisor)
        };
        format!("{cells}c{time} {}", if near == 0 { "orthogonal" } else { "diagonal" })
    }

    /// Describes the motion without Life's jargon, such as `travels diagonally`.
    pub(crate) fn plain_description(self) -> String {
        match (self.displacement.dx.abs(), self.displacement.dy.abs()) {
            (0, 0) if self.period == 1 => "never changes".into(),
            (0, 0) => format!("repeats every {} generations", self.period),
            (0, _) | (_, 0) => "travels in a straight line".into(),
            (dx, dy) if dx == dy => "travels diagonally".into(),
            _ => "travels at a slant".into(),
        }
    }
}

/// Writes, for example, `still life`, `period 3` or `spaceship, c/4 diagonal`.
impl fmt::Display for Cycle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.period {
            _ if self.moves() => write!(f, "spaceship, {}", self.speed()),
            1 => f.write_str("still life"),
            period => write!(f, "period {period}"),
        }
    }
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

/// Recognises when a running universe is back at the pattern that it started from.
pub struct CycleDetector<'a> {
    pattern: &'a Pattern,
    population: u64,
    bounds: Option<Area>,
}

impl<'a> CycleDetector<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        Self { pattern, population: pattern.planes().population(), bounds: pattern.bounds() }
    }

    /// Returns the cycle if `universe`, which has run on from the starting pattern, has just
    /// completed one. `population` is the universe's, which the caller has already counted.
    pub fn completed_cycle(&self, universe: &Universe, population: u64) -> Option<Cycle> {
        let Pattern { rule, edges, generation, .. } = self.pattern;
        let period = universe.generation() - generation;
        if rule.background_alternates() && period % 2 == 1 || population != self.population {
            return None;
        }
        let displacement = universe.bounds()?.min - self.bounds?.min;
        // A pattern cannot keep moving along a bounded axis. An unbounded axis has length 0.
        let axis_allows = |step: i64, length: u64| step == 0 || length == 0;
        let can_repeat = axis_allows(displacement.dx, edges.size().width)
            && axis_allows(displacement.dy, edges.size().height);
        let moved = || self.pattern.planes().moved(displacement);
        (can_repeat && moved() == universe.bit_planes()).then_some(Cycle { period, displacement })
    }
}

/// Returns the cycle that `pattern` is already in, if its period is at most `max_period`.
pub fn find_cycle(pattern: &Pattern, max_period: u64) -> Option<Cycle> {
    let detector = CycleDetector::new(pattern);
    let mut universe = Universe::with_limit(pattern, MemoryLimit::UNLIMITED);
    for _ in 0..max_period {
        universe.advance(1).ok()?;
        let population = universe.population();
        if let Some(cycle) = detector.completed_cycle(&universe, population) {
            return Some(cycle);
        }
        // A pattern that has grown this much is very unlikely to return to its start.
        if population > 64 * detector.population + 1000 {
            return None;
        }
    }
    None
}

/// Yields the live cells of each generation, starting with `pattern` itself. There is no memory
/// limit, so the pattern must stay small.
pub fn generations_of(pattern: &Pattern) -> impl Iterator<Item = Cells> + use<> {
    let mut universe = Universe::with_limit(pattern, MemoryLimit::UNLIMITED);
    std::iter::successors(Some(pattern.live().into_owned()), move |_| {
        universe.advance(1).ok().map(|()| universe.live_cells())
    })
}
