//! Which of the eight cells around a cell are its neighbours.

use serde::{Deserialize, Serialize};

use crate::life::{Lattice, NEIGHBOURS, Offset};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Neighbourhood {
    /// All eight surrounding cells.
    Moore,
    /// All surrounding cells but the north-east and south-west ones.
    Hexagonal,
    /// The four cells that share a side with the cell.
    VonNeumann,
}

impl Neighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// Returns the arrangement in which every neighbour is alive.
    pub const fn mask(self) -> u8 {
        match self {
            Self::Moore => 0b1111_1111,
            Self::Hexagonal => 0b1101_1101,
            Self::VonNeumann => 0b0101_0101,
        }
    }

    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }

    pub fn offsets(self) -> impl Iterator<Item = Offset> {
        (0..8).filter(move |bit| self.mask() >> bit & 1 == 1).map(|bit| NEIGHBOURS[bit])
    }

    /// Returns the arrangements that have `count` live neighbours.
    pub fn arrangements(self, count: u32) -> impl Iterator<Item = u8> {
        (0..=u8::MAX)
            .filter(move |around| around & !self.mask() == 0 && around.count_ones() == count)
    }

    pub fn lattice(self) -> Lattice {
        if self == Self::Hexagonal { Lattice::Hexagonal } else { Lattice::Square }
    }
}
