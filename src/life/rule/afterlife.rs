//! What happens to a dead cell, and the bits that record it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Afterlife {
    /// It is simply dead.
    Nothing,
    /// Generations: it takes this many generations to fade, from 1 to 254, and cannot be born
    /// meanwhile.
    Decay(u8),
    /// It leaves a mark, and cells can be marked by hand. Only a barrier changes who lives.
    History,
    /// History with barriers as its only marks, for where the others would not be shown.
    Barriers,
}

impl Afterlife {
    pub const LONGEST_DECAY: u8 = 254;

    /// Generations with so many states, the dead and the live one included.
    pub fn with_states(states: u32) -> Option<Self> {
        match u8::try_from(states.checked_sub(2)?).ok()? {
            0 => Some(Self::Nothing),
            steps => (steps <= Self::LONGEST_DECAY).then_some(Self::Decay(steps)),
        }
    }

    pub fn states(self) -> u32 {
        match self {
            Self::Nothing => 2,
            Self::Decay(steps) => u32::from(steps) + 2,
            Self::History | Self::Barriers => 7,
        }
    }

    pub fn decays(self) -> bool {
        matches!(self, Self::Decay(_))
    }

    /// The bits of an [`Ink`] that it uses beside the live one.
    pub fn planes(self) -> Range<usize> {
        match self {
            Self::Nothing => Ink::BARRIER..Ink::BARRIER,
            Self::Barriers => Ink::BARRIER..Ink::BARRIER + 1,
            Self::History => Ink::BARRIER..Ink::DECAY,
            Self::Decay(steps) => Ink::DECAY..Ink::DECAY + steps.ilog2() as usize + 1,
        }
    }

    /// Those, after the live one.
    pub fn all_planes(self) -> impl Iterator<Item = usize> {
        std::iter::once(0).chain(self.planes())
    }

    /// A cell in a state as files number them, if there is such a state.
    pub fn ink(self, state: u64) -> Option<Ink> {
        let state = (state < self.states().into()).then_some(state as u16)?;
        Some(Ink(match (self, state) {
            (_, 0 | 1) => state,
            (Self::Decay(_), _) => (state - 1) << Ink::DECAY,
            (_, 6) => 1 << Ink::BARRIER,
            (Self::Barriers, _) => state & 1,
            _ => (state & 1) | (state / 2) << Ink::MARK,
        }))
    }
}

/// What one cell holds, under any rule. Each bit is stored in a plane of its own:
///
/// | Bit | Meaning |
/// |---|---|
/// | 0 | It is alive |
/// | 1 | It is a barrier, History's state 6 |
/// | 2, 3 | Half its state under History |
/// | 4 to 11 | The generations for which it has been dying |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ink(pub u16);

impl Ink {
    pub const DEAD: Self = Self(0);
    pub const ALIVE: Self = Self(1);
    pub const BARRIER: usize = 1;
    pub const MARK: usize = 2;
    pub const DECAY: usize = 4;

    pub fn has(self, plane: usize) -> bool {
        self.0 >> plane & 1 == 1
    }

    /// The planes in which it has a bit.
    pub fn planes(self) -> impl Iterator<Item = usize> {
        crate::life::tile::set_bits(self.0.into())
    }

    /// As files number it.
    pub fn state(self) -> u8 {
        match (self.0 >> Self::DECAY) as u8 {
            0 if self.has(Self::BARRIER) => 6,
            0 => (self.0 & 1 | self.0 >> Self::MARK << 1) as u8,
            dying => dying + 1,
        }
    }
}
