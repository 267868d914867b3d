//! Rules. A rule has [`Transitions`], which give a cell's next state from its neighbours, and a
//! [`RuleFamily`], which says what states there are and how they are stored.
//!
//! Only `life` knows the families. Everything else asks a rule what it can do, in [`abilities`].

mod abilities;
mod condition;
mod diagram;
mod family;
mod hensel;
mod interned;
mod lookup;
mod map;
mod names;
mod neighbourhood;
mod notation;
mod state_diagram;
mod table;
#[cfg(test)]
mod tests;
mod wide;

use std::fmt;

pub use condition::Condition;
pub use family::{CellState, RuleFamily};
use interned::Interned;
pub use lookup::{SharedLookup, StateLookup};
pub use names::NAMED_RULES;
pub use neighbourhood::Neighbourhood;
use serde::{Deserialize, Serialize};
pub use table::{MAX_TABLE_SIZE, RuleTable, ant_name, ant_turns};
pub use wide::{WideRule, WideShape};

use super::{Edges, Lattice, LimitError, NEIGHBOURS, Orientation, RuleError};

/// How a cell's next state follows from its neighbours. The default is Conway's B3/S23.
///
/// Parsed from B/S, Hensel, hexagonal, von Neumann, MAP, Generations, Larger than Life or HROT
/// notation, from a name, or from the text of a `.rule` file. Any two-state rule on the nearest
/// neighbours may be followed by `History`, as in `LifeHistory`.
///
/// A rule table is displayed as its name. With `{:#}`, one that is not built in is followed by its
/// text, so that it can be parsed again. Each distinct table stays in memory until the process ends.
///
/// ```
/// let rule: lifescope::life::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), lifescope::life::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rule {
    transitions: Transitions,
    pub(crate) neighbourhood: Neighbourhood,
    /// There are no dying states if the rule has B0.
    pub(in crate::life) family: RuleFamily,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Transitions {
    /// One bit for each arrangement of the eight surrounding cells. The first half says whether a
    /// dead cell is born, and the second whether a live cell survives.
    LifeLike([[u64; 4]; 2]),
    /// Larger than Life, with a range of at least 2.
    Wide(Interned<WideRule>),
    Table(Interned<RuleTable>),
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
        Self {
            transitions: Transitions::LifeLike(table),
            neighbourhood: Neighbourhood::Moore,
            family: RuleFamily::TwoState,
        }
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
        Self {
            transitions: Transitions::LifeLike(table),
            neighbourhood,
            family: RuleFamily::TwoState,
        }
    }

    /// Makes a Larger than Life rule. One of range 1 becomes the Life-like rule that it equals.
    pub(crate) fn from_wide(wide: WideRule) -> Result<Self, RuleError> {
        let wide = wide.checked()?;
        let family = RuleFamily::with_state_count(wide.states).unwrap_or(RuleFamily::TwoState);
        if wide.range > 1 {
            let transitions = Transitions::Wide(Interned::new(wide)?);
            return Ok(Self { transitions, neighbourhood: Neighbourhood::Moore, family });
        }
        let is_diamond = wide.shape == WideShape::Diamond;
        let neighbourhood =
            if is_diamond { Neighbourhood::VonNeumann } else { Neighbourhood::Moore };
        let lives = |alive, around: u8| {
            wide.lives(alive, around.count_ones() + u32::from(alive && wide.counts_middle))
        };
        Self::from_fn(neighbourhood, lives).with_family(family)
    }

    /// Parses the text of a `.rule` file.
    pub(crate) fn from_table_text(text: &str) -> Result<Self, RuleError> {
        let table = Interned::<RuleTable>::parse(text)?;
        let neighbourhood = match table.diagram.inputs {
            diagram::Inputs::Moore => Neighbourhood::Moore,
            diagram::Inputs::Hexagonal => Neighbourhood::Hexagonal,
            diagram::Inputs::VonNeumann | diagram::Inputs::OneDimensional => {
                Neighbourhood::VonNeumann
            }
        };
        let family = RuleFamily::with_state_count(table.diagram.states as u32);
        let family = family.unwrap_or(RuleFamily::TwoState);
        Ok(Self { transitions: Transitions::Table(table), neighbourhood, family })
    }

    pub(crate) fn wide(self) -> Option<&'static WideRule> {
        if let Transitions::Wide(wide) = self.transitions { Some(wide.get()) } else { None }
    }

    pub(crate) fn table(self) -> Option<&'static RuleTable> {
        if let Transitions::Table(table) = self.transitions { Some(table.get()) } else { None }
    }

    /// Returns a Life-like rule with other states.
    pub(in crate::life) fn with_family(self, family: RuleFamily) -> Result<Self, RuleError> {
        match family.is_numbered() && self.lives(false, 0) {
            true => Err(RuleError::DecayWithB0),
            false => Ok(Self { family, ..self }),
        }
    }

    /// Returns a Life-like rule without its further states, and any other rule as it is.
    pub(crate) fn two_state(self) -> Self {
        if self.is_life_like() { Self { family: RuleFamily::TwoState, ..self } } else { self }
    }

    /// Returns the rule without History, whose marks do not change what an object does by itself.
    pub(crate) fn without_history(self) -> Self {
        if self.family.is_numbered() { self } else { self.two_state() }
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
        if !self.is_life_like() {
            return self.wide().is_some() || orientation == Orientation::IDENTITY;
        }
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

    /// Returns whether a cell whose neighbours have the arrangement `around` is alive next. Only a
    /// Life-like rule has arrangements, so under any other this is false.
    pub(crate) fn lives(self, alive: bool, around: u8) -> bool {
        let Transitions::LifeLike(table) = self.transitions else { return false };
        table[usize::from(alive)][usize::from(around / 64)] >> (around % 64) & 1 == 1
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

impl Ruleset {
    /// Checks that the rule can run within the edges.
    pub fn checked(self) -> Result<Self, LimitError> {
        let is_refused = self.rule.wide().is_some() && self.edges.is_skewed();
        if is_refused { Err(LimitError::SkewedEdges) } else { Ok(self) }
    }
}
