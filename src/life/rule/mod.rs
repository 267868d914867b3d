//! Two-state rules on the eight-cell neighbourhood: B/S rules and Hensel's refinement of them.

mod hensel;
mod names;
mod notation;

use std::fmt;

pub use names::NAMED_RULES;
pub use notation::RuleError;

use super::{Edges, Offset};

/// The eight neighbours, clockwise from north. Bit `i` of a neighbourhood is `NEIGHBOURS[i]`.
pub const NEIGHBOURS: [Offset; 8] = [
    Offset::new(0, -1),
    Offset::new(1, -1),
    Offset::new(1, 0),
    Offset::new(1, 1),
    Offset::new(0, 1),
    Offset::new(-1, 1),
    Offset::new(-1, 0),
    Offset::new(-1, -1),
];

/// Which neighbourhoods give birth and which let a cell survive. The default is Conway's B3/S23.
///
/// ```
/// let rule: lifescope::life::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), lifescope::life::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// One bit per neighbourhood: for a dead cell, then for a live one.
    table: [[u64; 4]; 2],
}

impl Rule {
    pub(crate) const LIFE: Self = {
        let mut table = [[0; 4]; 2];
        let mut around = 0usize;
        while around < 256 {
            let count = around.count_ones();
            table[0][around / 64] |= ((count == 3) as u64) << (around % 64);
            table[1][around / 64] |= ((count == 2 || count == 3) as u64) << (around % 64);
            around += 1;
        }
        Self { table }
    };

    pub(crate) fn from_fn(lives: impl Fn(bool, u8) -> bool) -> Self {
        let mut table = [[0; 4]; 2];
        for (alive, words) in [false, true].into_iter().zip(&mut table) {
            for around in (0..=u8::MAX).filter(|&around| lives(alive, around)) {
                words[usize::from(around / 64)] |= 1 << (around % 64);
            }
        }
        Self { table }
    }

    /// Whether a cell with the neighbourhood `around` is alive in the next generation.
    pub(crate) fn lives(self, alive: bool, around: u8) -> bool {
        self.table[usize::from(alive)][usize::from(around / 64)] >> (around % 64) & 1 == 1
    }

    /// The outcome for `count` neighbours, or `None` where their arrangement matters.
    pub(crate) fn lives_with(self, alive: bool, count: u32) -> Option<bool> {
        let mut outcomes = neighbourhoods(count).map(|around| self.lives(alive, around));
        let first = outcomes.next()?;
        outcomes.all(|outcome| outcome == first).then_some(first)
    }

    pub(crate) fn with_outcome(self, alive: bool, count: u32, lives: bool) -> Self {
        Self::from_fn(|state, around| {
            if (state, around.count_ones()) == (alive, count) {
                lives
            } else {
                self.lives(state, around)
            }
        })
    }

    /// Whether the endless background flips with every generation: B0 without S8.
    pub(crate) fn alternates(self) -> bool {
        self.lives(false, 0) && !self.lives(true, u8::MAX)
    }

    pub(crate) fn background_is_alive(self, generation: u64) -> bool {
        self.lives(false, 0) && (!self.alternates() || generation % 2 == 1)
    }

    /// The rule for the stored cells, which are those that differ from the background.
    /// It never has B0, so empty space stays empty.
    pub(crate) fn for_stored_cells(self, generation: u64) -> Self {
        if !self.lives(false, 0) {
            return self;
        }
        let now = self.background_is_alive(generation);
        let next = self.background_is_alive(generation ^ 1);
        Self::from_fn(|stored, around| {
            self.lives(stored != now, if now { !around } else { around }) != next
        })
    }
}

/// The neighbourhoods with `count` live cells.
pub(super) fn neighbourhoods(count: u32) -> impl Iterator<Item = u8> {
    (0..=u8::MAX).filter(move |around| around.count_ones() == count)
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A rule with its edges, as files write them: `B3/S23:T30,20`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ruleset {
    pub rule: Rule,
    pub edges: Edges,
}
