//! Catagolue's soups: the 256 bits of a seed's SHA-256 as a 16 x 16 square, alone or with its images
//! under a symmetry.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

use super::{
    Area, Cells, Lattice, Offset, Orientation, Pattern, Pos, Rule, Size, Symmetry, tile::set_bits,
};
use crate::text::excerpt;

/// What a soup's name begins with.
const PREFIX: &str = "soup:";
const SIDE: i64 = 16;
const MAX_SEED_LENGTH: usize = 200;

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum SoupNameError {
    #[error("there is no symmetry {}. Choose from {}", excerpt(.0), SoupSymmetry::names())]
    Symmetry(String),
    #[error("a seed has from 1 to {MAX_SEED_LENGTH} bytes, and no spaces or slashes")]
    Seed,
}

/// One of Catagolue's symmetries: a group, and the size that says where its centre lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSymmetry {
    name: &'static str,
    group: Symmetry,
    size: Size,
}

impl SoupSymmetry {
    pub const ALL: [Self; 16] = [
        Self::new("C1", Symmetry::None, 16, 16),
        Self::new("C2_1", Symmetry::HalfTurn, 31, 31),
        Self::new("C2_2", Symmetry::HalfTurn, 32, 31),
        Self::new("C2_4", Symmetry::HalfTurn, 32, 32),
        Self::new("C4_1", Symmetry::QuarterTurn, 31, 31),
        Self::new("C4_4", Symmetry::QuarterTurn, 32, 32),
        Self::new("D2_+1", Symmetry::Mirror, 16, 31),
        Self::new("D2_+2", Symmetry::Mirror, 16, 32),
        Self::new("D2_x", Symmetry::Diagonal, 16, 16),
        Self::new("D4_+1", Symmetry::TwoMirrors, 31, 31),
        Self::new("D4_+2", Symmetry::TwoMirrors, 32, 31),
        Self::new("D4_+4", Symmetry::TwoMirrors, 32, 32),
        Self::new("D4_x1", Symmetry::TwoDiagonals, 31, 31),
        Self::new("D4_x4", Symmetry::TwoDiagonals, 32, 32),
        Self::new("D8_1", Symmetry::Kaleidoscope, 31, 31),
        Self::new("D8_4", Symmetry::Kaleidoscope, 32, 32),
    ];

    const fn new(name: &'static str, group: Symmetry, width: u64, height: u64) -> Self {
        Self { name, group, size: Size::new(width, height) }
    }

    fn names() -> String {
        Self::ALL.map(|symmetry| symmetry.name).join(", ")
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn group(self) -> Symmetry {
        self.group
    }

    fn orientations(self) -> Vec<Orientation> {
        match self.group {
            // Catagolue's one mirror lies across the soup, and ours down it.
            Symmetry::Mirror => {
                vec![Orientation::IDENTITY, Orientation::FLIP_X.then(Orientation::HALF_TURN)]
            }
            group => group.orientations(Lattice::Square),
        }
    }

    /// Returns the places of the square's cell (`x`, `y`), counted from the soup's top left. The
    /// square lies at the bottom right. A diagonal mirror leaves room for only half of it there.
    fn places_of(self, x: i64, y: i64) -> [Option<Offset>; 2] {
        let left = self.size.width as i64 - SIDE;
        let top = self.size.height as i64 - SIDE;
        let plain = Offset::new(left + x, top + y);
        let upper_half = (x >= y).then_some(plain);
        match self.group {
            Symmetry::HalfTurn if left != top => [Some(Offset::new(left + y, top + x)), None],
            Symmetry::Diagonal | Symmetry::Kaleidoscope => [upper_half, None],
            Symmetry::TwoDiagonals => {
                [upper_half, (x <= y).then_some(Offset::new(SIDE - 1 - x, top + y))]
            }
            _ => [Some(plain), None],
        }
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for SoupSymmetry {
    type Err = SoupNameError;

    fn from_str(text: &str) -> Result<Self, SoupNameError> {
        // A link turns a plus into a space.
        let name = text.trim().replace(' ', "+");
        let found = Self::ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(&name));
        found.ok_or_else(|| SoupNameError::Symmetry(text.into()))
    }
}

impl Serialize for SoupSymmetry {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for SoupSymmetry {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        String::deserialize(source)?.parse().map_err(de::Error::custom)
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A soup that anyone can make again from its name, such as `soup:D8_1/k_abc12`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CatagolueSoup {
    pub symmetry: SoupSymmetry,
    pub seed: String,
}

impl CatagolueSoup {
    /// Returns the soup that `name` asks for, if it begins with `soup:`.
    pub fn named(name: &str) -> Option<Result<Self, SoupNameError>> {
        let (prefix, rest) = name.trim().split_at_checked(PREFIX.len())?;
        let (symmetry, seed) = rest.split_once('/').unwrap_or(("C1", rest));
        prefix.eq_ignore_ascii_case(PREFIX).then(|| {
            Ok(Self { symmetry: symmetry.parse()?, seed: Self::check_seed(seed.trim())?.into() })
        })
    }

    /// Checks that `seed` can be part of a soup's name.
    pub fn check_seed(seed: &str) -> Result<&str, SoupNameError> {
        let is_unfit =
            |letter: char| letter == '/' || letter.is_whitespace() || letter.is_control();
        let is_valid = (1..=MAX_SEED_LENGTH).contains(&seed.len()) && !seed.contains(is_unfit);
        is_valid.then_some(seed).ok_or(SoupNameError::Seed)
    }

    /// Returns the live cells, round the origin. Some may be listed twice.
    pub fn cells(&self) -> Vec<Pos> {
        let frame = Area::centred(self.symmetry.size);
        let span = frame.max - frame.min;
        let orientations = self.symmetry.orientations();
        let hash = Sha256::digest(&self.seed);
        let mut cells = Vec::with_capacity(160 * orientations.len());
        for (y, &row) in (0..).zip(hash.as_chunks().0) {
            for x in set_bits(u16::from_be_bytes(row).reverse_bits().into()) {
                for place in self.symmetry.places_of(x as i64, y).into_iter().flatten() {
                    // In half cells, the centre has whole coordinates.
                    let from_centre = place * 2 + -span;
                    cells.extend(orientations.iter().map(|orientation| {
                        let image = orientation.apply_to_offset(from_centre) + span;
                        frame.min + Offset::new(image.dx / 2, image.dy / 2)
                    }));
                }
            }
        }
        cells
    }

    pub fn pattern(&self, rule: Rule) -> Pattern {
        Pattern::from(Cells::from_iter(self.cells())).with_rule(rule)
    }
}

/// Writes the soup's name.
impl fmt::Display for CatagolueSoup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.symmetry.group {
            Symmetry::None => write!(f, "{PREFIX}{}", self.seed),
            _ => write!(f, "{PREFIX}{}/{}", self.symmetry, self.seed),
        }
    }
}
