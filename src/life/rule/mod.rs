//! A rule is a table, which says by a cell's neighbours whether it lives, and an afterlife, which
//! says what happens to it if it does not.

mod family;
mod hensel;
mod map;
mod names;
mod neighbourhood;
mod notation;
#[cfg(test)]
mod tests;

use std::fmt;

pub use family::{CellState, RuleFamily};
pub use names::NAMED_RULES;
pub use neighbourhood::Neighbourhood;

use serde::{Deserialize, Serialize};

use super::{Edges, Lattice, NEIGHBOURS, Orientation, RuleError};

/// Which neighbours give birth and which let a cell survive. The default is Conway's B3/S23.
///
/// Parsed from B/S, Hensel, hexagonal, von Neumann, MAP or Generations notation, or from a name.
/// A History rule is read as the rule that it follows, since this API has no marks.
///
/// ```
/// let rule: lifescope::life::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), lifescope::life::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rule {
    /// One bit per arrangement of all eight cells around: for a dead cell, then for a live one.
    table: [[u64; 4]; 2],
    pub(crate) neighbourhood: Neighbourhood,
    /// It never decays if the table has B0.
    pub(crate) family: RuleFamily,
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
        Self { table, neighbourhood: Neighbourhood::Moore, family: RuleFamily::TwoState }
    };

    pub(crate) fn from_fn(neighbourhood: Neighbourhood, lives: impl Fn(bool, u8) -> bool) -> Self {
        let mut table = [[0; 4]; 2];
        for (alive, words) in [false, true].into_iter().zip(&mut table) {
            for around in (0..=u8::MAX).filter(|around| lives(alive, around & neighbourhood.mask()))
            {
                words[usize::from(around / 64)] |= 1 << (around % 64);
            }
        }
        Self { table, neighbourhood, family: RuleFamily::TwoState }
    }

    pub(crate) fn with_family(self, family: RuleFamily) -> Result<Self, RuleError> {
        match family.is_generations() && self.lives(false, 0) {
            true => Err(RuleError::DecayWithB0),
            false => Ok(Self { family, ..self }),
        }
    }

    /// The table alone, as a rule of two states.
    pub(crate) fn two_state(self) -> Self {
        Self { family: RuleFamily::TwoState, ..self }
    }

    /// Without History, whose marks change nothing that an object does by itself.
    pub(crate) fn without_history(self) -> Self {
        if self.family.is_generations() { self } else { self.two_state() }
    }

    pub(crate) fn lattice(self) -> Lattice {
        self.neighbourhood.lattice()
    }

    /// The ways to turn and mirror any pattern that leave its future the same.
    pub(crate) fn symmetries(self) -> impl Iterator<Item = Orientation> {
        self.lattice()
            .orientations()
            .filter(move |&orientation| self == Self::LIFE || self.is_invariant_under(orientation))
    }

    fn is_invariant_under(self, orientation: Orientation) -> bool {
        let images = NEIGHBOURS.map(|offset| {
            NEIGHBOURS
                .iter()
                .position(|&image| image == orientation.apply_to_offset(offset))
                .map_or(0, |at| 1 << at)
        });
        let transformed = |around: u8| (0..8).map(|bit| (around >> bit & 1) * images[bit]).sum();
        Self::from_fn(self.neighbourhood, |alive, around| self.lives(alive, transformed(around)))
            == self.two_state()
    }

    /// Whether a cell with the arrangement `around` is alive in the next generation.
    pub(crate) fn lives(self, alive: bool, around: u8) -> bool {
        self.table[usize::from(alive)][usize::from(around / 64)] >> (around % 64) & 1 == 1
    }

    /// The outcome for `count` neighbours, or `None` where their arrangement matters.
    pub(crate) fn outcome_for_count(self, alive: bool, count: u32) -> Option<bool> {
        let mut outcomes =
            self.neighbourhood.arrangements(count).map(|around| self.lives(alive, around));
        let first = outcomes.next().unwrap_or(false);
        outcomes.all(|outcome| outcome == first).then_some(first)
    }

    pub(crate) fn with_outcome(
        self,
        alive: bool,
        count: u32,
        lives: bool,
    ) -> Result<Self, RuleError> {
        let table = Self::from_fn(self.neighbourhood, |state, around| {
            if (state, around.count_ones()) == (alive, count) {
                lives
            } else {
                self.lives(state, around)
            }
        });
        table.with_family(self.family)
    }

    /// The same counts among other neighbours.
    pub(crate) fn with_neighbourhood(self, neighbourhood: Neighbourhood) -> Self {
        let lives =
            |alive, around: u8| self.outcome_for_count(alive, around.count_ones()) != Some(false);
        Self { family: self.family, ..Self::from_fn(neighbourhood, lives) }
    }

    /// Whether the endless background flips with every generation: B0 without S8.
    pub(crate) fn background_alternates(self) -> bool {
        self.lives(false, 0) && !self.lives(true, u8::MAX)
    }

    pub(crate) fn background_is_alive(self, generation: u64) -> bool {
        self.lives(false, 0) && (!self.background_alternates() || generation % 2 == 1)
    }

    /// The rule for the stored cells, which are those that differ from the background.
    /// It never has B0, so empty space stays empty.
    pub(crate) fn for_stored_cells(self, generation: u64) -> Self {
        if !self.lives(false, 0) {
            return self;
        }
        let now = self.background_is_alive(generation);
        let next = self.background_is_alive(generation ^ 1);
        let table = Self::from_fn(self.neighbourhood, |stored, around| {
            self.lives(stored != now, if now { !around } else { around }) != next
        });
        Self { family: self.family, ..table }
    }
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruleset {
    pub rule: Rule,
    pub edges: Edges,
}
