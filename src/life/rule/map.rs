//! MAP notation, which is a rule's whole table in base64. The table is indexed by the cell and its
//! neighbours, in a [`MapBitOrder`] whose first cell is the highest bit.

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

use super::{NEIGHBOURS, Neighbourhood, Rule, RuleError, RuleFamily};
use crate::life::{Area, Pos};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The order of a cell and its neighbours in an index.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MapBitOrder {
    /// Row by row, from the north-west.
    Reading,
    /// The hexagonal order S, SE, W, the cell, E, NW, N.
    BottomRowFirst,
}

impl MapBitOrder {
    /// Golly and LifeViewer reverse the rows only for a hexagonal rule that has no suffix.
    fn of(neighbourhood: Neighbourhood, has_suffix: bool) -> Self {
        match neighbourhood {
            Neighbourhood::Hexagonal if !has_suffix => Self::BottomRowFirst,
            _ => Self::Reading,
        }
    }
}

/// Returns the index of the byte that holds a cell's outcome, and the mask of its bit.
fn bit_position(
    neighbourhood: Neighbourhood,
    order: MapBitOrder,
    alive: bool,
    around: u8,
) -> (usize, u8) {
    let bits = Area::of_cell(Pos::ORIGIN).grown(1).positions().filter_map(|Pos { x, y }| {
        let cell = Pos::new(x, if order == MapBitOrder::BottomRowFirst { -y } else { y });
        match NEIGHBOURS.iter().position(|&offset| Pos::ORIGIN + offset == cell) {
            Some(bit) => (neighbourhood.mask() >> bit & 1 == 1).then_some(around >> bit & 1),
            None => Some(alive.into()),
        }
    });
    let index = bits.fold(0, |index, bit| 2 * index + usize::from(bit));
    (index / 8, 0x80 >> (index % 8))
}

fn bytes_for(neighbourhood: Neighbourhood) -> usize {
    (2 << neighbourhood.size()) / 8
}

/// Parses the text after `MAP`. Also returns the number of states, if the text has one. A slash is
/// also a digit of base64, so only the length tells where the table ends.
pub fn read(text: &str, has_history: bool) -> Result<(Rule, Option<&str>), RuleError> {
    let read_as = |neighbourhood| {
        let (digits, rest) = text.split_at_checked((bytes_for(neighbourhood) * 8).div_ceil(6))?;
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => None,
            rest => Some(rest.strip_prefix('/').filter(|states| states.parse::<u32>().is_ok())?),
        };
        let bytes = BASE64.decode(digits).ok()?;
        let order = MapBitOrder::of(neighbourhood, has_history || states.is_some());
        let lives = |alive, around| {
            let (byte, bit) = bit_position(neighbourhood, order, alive, around);
            bytes[byte] & bit != 0
        };
        Some((Rule::from_fn(neighbourhood, lives), states))
    };
    Neighbourhood::ALL.into_iter().find_map(read_as).ok_or(RuleError::BadMap)
}

/// Returns the base64 text that follows `MAP`.
pub fn write(rule: Rule) -> String {
    let mut bytes = vec![0; bytes_for(rule.neighbourhood)];
    let has_suffix = matches!(rule.family, RuleFamily::Numbered(_) | RuleFamily::History);
    let order = MapBitOrder::of(rule.neighbourhood, has_suffix);
    for (alive, around) in (0..=u8::MAX).flat_map(|around| [(false, around), (true, around)]) {
        let (byte, bit) = bit_position(rule.neighbourhood, order, alive, around);
        bytes[byte] |= bit * u8::from(rule.lives(alive, around));
    }
    BASE64.encode(bytes)
}
