//! Rules. A rule has a table, which says from a cell's neighbours whether it lives, and a
//! [`RuleFamily`], which says what other states there are.

mod condition;
mod family;
mod hensel;
mod map;
mod names;
mod neighbourhood;
mod notation;
#[cfg(test)]
mod tests;

use std::fmt;

pub use condition::Condition;
pub use family::{CellState, RuleFamily};
pub use names::NAMED_RULES;
pub use neighbourhood::Neighbourhood;

use serde::{Deserialize, Serialize};

use super::{Edges, Lattice, NEIGHBOURS, Orientation, RuleError};

/// Which neighbours give birth and which let a cell survive. The default is Conway's B3/S23.
///
/// Parsed from B/S, Hensel, hexagonal, von Neumann, MAP or Generations notation, or from a name.
/// Any two-state rule may be followed by `History`, as in `LifeHistory`.
///
/// ```
/// let rule: lifescope::life::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), lifescope::life::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rule {
    /// One bit for each arrangement of the eight surrounding cells. `table[0]` says whether a dead
    /// cell is born, and `table[1]` whether a live cell survives.
    table: [[u64; 4]; 2],
    pub(crate) neighbourhood: Neighbourhood,
    /// The family is never Generations if the table has B0.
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

    /// Builds a two-state rule. `lives` is given whether a cell is alive, and the arrangement of
    /// its neighbours.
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

    /// Returns the two-state rule with the same table.
    pub(crate) fn two_state(self) -> Self {
        Self { family: RuleFamily::TwoState, ..self }
    }

    /// Returns the rule without History, whose marks do not change what an object does by itself.
    pub(crate) fn without_history(self) -> Self {
        if self.family.is_generations() { self } else { self.two_state() }
    }

    pub(crate) fn lattice(self) -> Lattice {
        self.neighbourhood.lattice()
    }

    /// Returns the rotations and reflections under which every pattern evolves in the same way.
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

    /// Returns whether a cell whose neighbours have the arrangement `around` is alive next.
    pub(crate) fn lives(self, alive: bool, around: u8) -> bool {
        self.table[usize::from(alive)][usize::from(around / 64)] >> (around % 64) & 1 == 1
    }

    /// Returns whether a cell with `count` live neighbours is alive next, or `None` if that depends
    /// on their arrangement.
    pub(crate) fn outcome_for_count(self, alive: bool, count: u32) -> Option<bool> {
        self.outcome_of(Condition::of_count(alive, count))
    }

    /// Returns the rule with the same birth and survival counts in another neighbourhood.
    pub(crate) fn with_neighbourhood(self, neighbourhood: Neighbourhood) -> Self {
        let lives =
            |alive, around: u8| self.outcome_for_count(alive, around.count_ones()) != Some(false);
        Self { family: self.family, ..Self::from_fn(neighbourhood, lives) }
    }

    /// Returns whether the infinite background flips every generation, as under B0 without S8.
    pub(crate) fn background_alternates(self) -> bool {
        self.lives(false, 0) && !self.lives(true, u8::MAX)
    }

    pub(crate) fn background_is_alive(self, generation: u64) -> bool {
        self.lives(false, 0) && (!self.background_alternates() || generation % 2 == 1)
    }

    /// Returns the rule that the stored cells follow at `generation`. Stored cells are those that
    /// differ from the background. The result never has B0, so empty space stays empty.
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
