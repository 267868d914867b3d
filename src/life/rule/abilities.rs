//! What a rule can do, and what its states are called.

use super::{CellState, Rule, RuleError, RuleFamily, Transitions, WideRule, ant_turns};
use crate::{life::Offset, text::capitalised};

impl Rule {
    /// Whether the rule is a choice of arrangements of the nearest neighbours, for birth and for
    /// survival. It may have dying states or History too.
    pub(crate) fn is_life_like(self) -> bool {
        matches!(self.transitions, Transitions::LifeLike(_))
    }

    /// Whether the live cells and their nearest neighbours are all that there is to a board.
    pub(crate) fn is_two_state_life_like(self) -> bool {
        self.is_life_like() && !self.has_extra_states()
    }

    /// Whether its boards can be taken apart into objects. Our apgcodes encode only two states, and
    /// objects are told apart by their nearest neighbours.
    pub(crate) fn has_objects(self) -> bool {
        self.without_history().is_two_state_life_like()
    }

    /// Whether it has states beside dead and alive.
    pub(crate) fn has_extra_states(self) -> bool {
        self.family != RuleFamily::TwoState
    }

    /// Whether cells in its further states count towards the population. Marks do not.
    pub(crate) fn counts_extra_states(self) -> bool {
        self.family.is_numbered()
    }

    /// Whether a cell that does not survive fades through the further states.
    pub(crate) fn has_dying_states(self) -> bool {
        self.counts_extra_states() && self.table().is_none()
    }

    /// Whether cells leave History's marks.
    pub(crate) fn has_marks(self) -> bool {
        self.family == RuleFamily::History
    }

    /// Whether both rules give a pattern the same future, apart from History's marks.
    pub(crate) fn evolves_like(self, other: Self) -> bool {
        match self.table().zip(other.table()) {
            Some((table, other_table)) => table.diagram == other_table.diagram,
            None => self.without_history() == other.without_history(),
        }
    }

    /// Returns how far away a cell can be and still be a neighbour.
    pub(crate) fn range(self) -> i64 {
        self.wide().map_or(1, |wide| wide.range.into())
    }

    /// Returns whether the cell at `offset` from a cell is one of its neighbours.
    pub(crate) fn is_neighbour(self, offset: Offset) -> bool {
        match self.transitions {
            _ if offset == Offset::ZERO || offset.chebyshev_length() > self.range() => false,
            Transitions::LifeLike(_) => self.neighbourhood.offsets().any(|own| own == offset),
            Transitions::Wide(wide) => offset.dx.abs() <= wide.half_width(offset.dy),
            Transitions::Table(table) => table.diagram.inputs.in_table_order().contains(&offset),
        }
    }

    /// Returns the number of states, with the empty one.
    pub(crate) fn state_count(self) -> u32 {
        self.family.state_count()
    }

    /// Converts a state's number, as files write it. Returns `None` if there is no such state.
    pub(crate) fn cell_state(self, number: u64) -> Option<CellState> {
        self.family.cell_state(number)
    }

    /// Returns the state that a new drawing is most likely to begin with.
    pub(crate) fn first_state_to_draw(self) -> CellState {
        let first_ant = self.ant_turns().and_then(|turns| self.cell_state(turns.len() as u64));
        if self.is_wireworld() { CellState::WIRE } else { first_ant.unwrap_or(CellState::ALIVE) }
    }

    /// Returns the turns of Langton's ant, if that is the rule.
    pub(crate) fn ant_turns(self) -> Option<&'static str> {
        ant_turns(&self.table()?.name)
    }

    pub(crate) fn is_wireworld(self) -> bool {
        self.table().is_some_and(|table| table.name == "WireWorld" && table.diagram.states == 4)
    }

    pub(crate) fn state_name(self, number: u8) -> String {
        let given =
            self.table().and_then(|table| table.state_names.get(usize::from(number))?.as_deref());
        capitalised(match number {
            _ if let Some(name) = given => name,
            0 => "empty",
            _ if self.table().is_some() => return format!("State {number}"),
            1 => "alive",
            _ if self.has_dying_states() => "dying",
            2 => "has been alive",
            3 => "marked and alive",
            4 => "marked and dead",
            5 => "alive from the start",
            _ => "barrier",
        })
    }

    /// Returns what to call those further states that another rule lacks, in a sentence.
    pub(crate) fn extra_states_noun(self) -> &'static str {
        match self.table() {
            Some(_) => "some of the states",
            None if self.has_dying_states() => "some dying cells",
            None => "the marks",
        }
    }

    /// Returns the rule with so many `states`, of which those above 1 are dying states.
    pub(crate) fn with_state_count(self, states: u32) -> Result<Self, RuleError> {
        match (self.transitions, RuleFamily::with_state_count(states)) {
            (Transitions::LifeLike(_), Some(family)) => self.with_family(family),
            (Transitions::Wide(wide), _) => {
                Self::from_wide(WideRule { states, ..WideRule::clone(&wide) })
            }
            _ => Err(RuleError::BadStates(states.to_string())),
        }
    }

    /// Returns the simplest rule that has every state which is made of `bits`.
    pub(crate) fn with_states_of(bits: CellState) -> Self {
        let family = match bits {
            _ if bits.is_numbered() => RuleFamily::Numbered(RuleFamily::MAX_FURTHER_STATES),
            _ if bits.has_extra_planes() => RuleFamily::History,
            _ => RuleFamily::TwoState,
        };
        Self { family, ..Self::LIFE }
    }

    /// Returns the rule with History's marks.
    pub(crate) fn with_history(self) -> Result<Self, RuleError> {
        match self.has_objects() {
            true => self.with_family(RuleFamily::History),
            false => Err(RuleError::DecayWithHistory),
        }
    }
}
