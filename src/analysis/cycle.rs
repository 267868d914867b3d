//! Patterns that return to their own shape.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::life::{Area, BitPlanes, Cells, MemoryLimit, Offset, Pattern, Universe};

/// After `period` generations the same cells are back, moved by `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycle {
    pub period: u64,
    pub displacement: Offset,
}

impl Cycle {
    pub fn moves(self) -> bool {
        self.displacement != Offset::ZERO
    }

    pub fn kind(self) -> &'static str {
        match self.period {
            _ if self.moves() => "spaceship",
            1 => "still life",
            _ => "oscillator",
        }
    }

    /// The phase `elapsed` generations on, and the way come in whole periods. A count that has
    /// wrapped round goes back in time.
    pub fn phase_and_offset(self, elapsed: u64) -> (usize, Offset) {
        let (elapsed, period) = (elapsed as i64, self.period as i64);
        (elapsed.rem_euclid(period) as usize, self.displacement * elapsed.div_euclid(period))
    }

    /// The way come within a period, at an even pace.
    pub fn displacement_after(self, time: i64) -> Offset {
        let period = self.period as i64;
        Offset::new(self.displacement.dx * time / period, self.displacement.dy * time / period)
    }

    /// `c/4 diagonal`, for one that moves.
    pub fn speed(self) -> String {
        let (dx, dy) = (self.displacement.dx.unsigned_abs(), self.displacement.dy.unsigned_abs());
        let (far, near) = (dx.max(dy), dx.min(dy));
        if near != 0 && near != far {
            return format!("({far},{near})c/{} oblique", self.period);
        }
        let common = gcd(far, self.period);
        let cells = if far == common { String::new() } else { (far / common).to_string() };
        let time = if self.period == common {
            String::new()
        } else {
            format!("/{}", self.period / common)
        };
        format!("{cells}c{time} {}", if near == 0 { "orthogonal" } else { "diagonal" })
    }

    /// What it does, for someone who has none of the terms.
    pub fn plain_description(self) -> String {
        match (self.displacement.dx.abs(), self.displacement.dy.abs()) {
            (0, 0) if self.period == 1 => "never changes".into(),
            (0, 0) => format!("repeats every {} generations", self.period),
            (0, _) | (_, 0) => "travels in a straight line".into(),
            (dx, dy) if dx == dy => "travels diagonally".into(),
            _ => "travels at a slant".into(),
        }
    }
}

/// `still life`, `period 3` or `spaceship, c/4 diagonal`.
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

/// A pattern to be recognised when it comes round again.
pub struct CycleDetector<'a> {
    pattern: &'a Pattern,
    population: u64,
    bounds: Option<Area>,
}

impl<'a> CycleDetector<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        Self { pattern, population: pattern.population(), bounds: pattern.bounds() }
    }

    /// The cycle, if `universe`, which has run on from this pattern, has just completed one.
    pub fn completed_cycle(&self, universe: &Universe, population: u64) -> Option<Cycle> {
        let Pattern { cells, extra: marks, rule, edges, generation } = self.pattern;
        let period = universe.generation() - generation;
        if rule.background_alternates() && period % 2 == 1 || population != self.population {
            return None;
        }
        let shift = universe.bounds()?.min - self.bounds?.min;
        // Along a bounded axis, a move cannot go on for ever in the same way.
        let is_free = |step: i64, length: u64| step == 0 || length == 0;
        let is_free =
            is_free(shift.dx, edges.size().width) && is_free(shift.dy, edges.size().height);
        let moved =
            || BitPlanes { live: cells.moved(shift), extra: marks.map(|plane| plane.moved(shift)) };
        (is_free && moved() == universe.bit_planes())
            .then_some(Cycle { period, displacement: shift })
    }
}

/// The cycle that `pattern` is already in, if its period is at most `longest`.
pub fn find_cycle(pattern: &Pattern, longest: u64) -> Option<Cycle> {
    let origin = CycleDetector::new(pattern);
    let mut universe = Universe::with_limit(pattern, MemoryLimit::UNLIMITED);
    for _ in 0..longest {
        universe.advance(1).ok()?;
        let population = universe.population();
        if let Some(cycle) = origin.completed_cycle(&universe, population) {
            return Some(cycle);
        }
        // What has outgrown its start this far is not about to shrink back into it.
        if population > 64 * origin.population + 1000 {
            return None;
        }
    }
    None
}

/// The cells of each generation, starting with the present one, of a pattern that stays small.
pub fn generations_of(pattern: &Pattern) -> impl Iterator<Item = Cells> + use<> {
    let mut universe = Universe::with_limit(pattern, MemoryLimit::UNLIMITED);
    std::iter::successors(Some(pattern.cells.clone()), move |_| {
        universe.advance(1).ok().map(|()| universe.live_cells())
    })
}
