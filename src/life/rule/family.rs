//! Rule families, which decide what states a cell can have, and the bits that store those states.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The states that a rule has beside dead and alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RuleFamily {
    /// A cell is either dead or alive.
    TwoState,
    /// There are this many further states, from 1 to 254. They are a table's states, or else the dying
    /// states that a cell passes through when it does not survive, and in which it cannot be born.
    Numbered(u8),
    /// A cell that dies leaves a mark, and cells can be marked by hand. Only a barrier changes
    /// which cells live.
    History,
    /// History with barriers as its only marks, for work in which the other marks are not shown.
    Barriers,
}

impl RuleFamily {
    pub const MAX_FURTHER_STATES: u8 = 254;

    /// Returns the family with this many `states`, including dead and alive. Two states
    /// give `TwoState`.
    pub fn with_state_count(states: u32) -> Option<Self> {
        match u8::try_from(states.checked_sub(2)?).ok()? {
            0 => Some(Self::TwoState),
            further_states => (further_states <= Self::MAX_FURTHER_STATES)
                .then_some(Self::Numbered(further_states)),
        }
    }

    pub fn state_count(self) -> u32 {
        match self {
            Self::TwoState => 2,
            Self::Numbered(further_states) => u32::from(further_states) + 2,
            Self::History | Self::Barriers => 7,
        }
    }

    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Numbered(_))
    }

    /// Returns the bits of a [`CellState`] that the family uses beside the live bit.
    pub fn extra_planes(self) -> Range<usize> {
        match self {
            Self::TwoState => CellState::BARRIER_PLANE..CellState::BARRIER_PLANE,
            Self::Barriers => CellState::BARRIER_PLANE..CellState::BARRIER_PLANE + 1,
            Self::History => CellState::BARRIER_PLANE..CellState::FIRST_NUMBER_PLANE,
            Self::Numbered(further_states) => {
                CellState::FIRST_NUMBER_PLANE
                    ..CellState::FIRST_NUMBER_PLANE + further_states.ilog2() as usize + 1
            }
        }
    }

    /// Returns the live plane, followed by the family's own planes.
    pub fn all_planes(self) -> impl Iterator<Item = usize> {
        std::iter::once(0).chain(self.extra_planes())
    }

    /// Converts a state's number, as files write it. Returns `None` if the family has no such
    /// state.
    pub fn cell_state(self, state: u64) -> Option<CellState> {
        let state = (state < self.state_count().into()).then_some(state as u16)?;
        Some(CellState(match (self, state) {
            (_, 0 | 1) => state,
            (Self::Numbered(_), _) => (state - 1) << CellState::FIRST_NUMBER_PLANE,
            (_, 6) => 1 << CellState::BARRIER_PLANE,
            (Self::Barriers, _) => state & 1,
            _ => (state & 1) | (state / 2) << CellState::FIRST_MARK_PLANE,
        }))
    }
}

/// The state of one cell, under any rule. Each bit is stored in a plane of its own:
///
/// | Bit | Meaning |
/// |---|---|
/// | 0 | The cell is alive. Among numbered states, that is state 1 |
/// | 1 | The cell is a barrier, History's state 6 |
/// | 2, 3 | History's state number, from 0 to 5, divided by two |
/// | 4 to 11 | The number of a numbered state, minus one |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellState(pub u16);

impl CellState {
    pub const DEAD: Self = Self(0);
    pub const ALIVE: Self = Self(1);
    /// WireWorld's states 2 and 3. Its heads are alive.
    pub const TAIL: Self = Self(1 << Self::FIRST_NUMBER_PLANE);
    pub const WIRE: Self = Self(2 << Self::FIRST_NUMBER_PLANE);
    pub const BARRIER_PLANE: usize = 1;
    pub const FIRST_MARK_PLANE: usize = 2;
    pub const FIRST_NUMBER_PLANE: usize = 4;
    pub const PLANES: usize = 12;

    /// Whether this is a dying state, or one of a table's states above 1.
    pub fn is_numbered(self) -> bool {
        self.0 >> Self::FIRST_NUMBER_PLANE != 0
    }

    /// Whether any bit beside the live bit is set.
    pub fn has_extra_planes(self) -> bool {
        self.0 > 1
    }

    pub fn has_plane(self, plane: usize) -> bool {
        self.0 >> plane & 1 == 1
    }

    /// Returns the planes in which this state has a bit set.
    pub fn planes(self) -> impl Iterator<Item = usize> {
        crate::life::tile::set_bits(self.0.into())
    }

    /// Returns the state's number, as files write it.
    pub fn number(self) -> u8 {
        match (self.0 >> Self::FIRST_NUMBER_PLANE) as u8 {
            0 if self.has_plane(Self::BARRIER_PLANE) => 6,
            0 => (self.0 & 1 | self.0 >> Self::FIRST_MARK_PLANE << 1) as u8,
            further => further + 1,
        }
    }
}
