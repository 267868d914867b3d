//! The eight ways to turn and mirror a square, and the symmetries made of them.

use super::{Area, Cells, Offset, Pos, Rows, Size, TilePos, tile::set_bits};

/// A swap of the axes, then mirrorings, all about the centre of cell (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    swap_axes: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Orientation {
    pub const SAME: Self = Self::from_bits(0b000);
    pub const FLIP_X: Self = Self::from_bits(0b001);
    pub const FLIP_Y: Self = Self::from_bits(0b010);
    pub const HALF_TURN: Self = Self::from_bits(0b011);
    pub const CLOCKWISE: Self = Self::from_bits(0b101);
    pub const ANTICLOCKWISE: Self = Self::from_bits(0b110);
    const TRANSPOSE: Self = Self::from_bits(0b100);
    const ANTITRANSPOSE: Self = Self::from_bits(0b111);

    const fn from_bits(bits: u8) -> Self {
        Self { flip_x: bits & 1 != 0, flip_y: bits & 2 != 0, swap_axes: bits & 4 != 0 }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self::from_bits)
    }

    pub fn of_offset(self, Offset { dx, dy }: Offset) -> Offset {
        let (dx, dy) = if self.swap_axes { (dy, dx) } else { (dx, dy) };
        Offset::new(if self.flip_x { -dx } else { dx }, if self.flip_y { -dy } else { dy })
    }

    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        let probe = Offset::new(1, 2);
        let turned = next.of_offset(self.of_offset(probe));
        Self::all().find(|both| both.of_offset(probe) == turned).unwrap_or(self)
    }

    pub fn of_area(self, area: Area) -> Area {
        let turn = |corner: Pos| Pos::ORIGIN + self.of_offset(corner - Pos::ORIGIN);
        Area::spanning(turn(area.min), turn(area.max))
    }

    pub fn of_cells(self, cells: &Cells) -> Cells {
        // Whole tiles mirror about a cell's edge, which is one cell off mirroring about its centre.
        let correction = Offset::new(self.flip_x.into(), self.flip_y.into());
        Cells::from_tiles(cells.tiles().map(|(at, rows)| self.of_tile(at, rows))).moved(correction)
    }

    /// Where `area` lies after turning about its own middle. Turning back returns it exactly.
    pub fn in_place(self, area: Area) -> Area {
        let turned = self.of_area(area);
        turned.moved(area.centre() - turned.centre())
    }

    /// `cells` as they lie after `frame` has turned about its own middle.
    pub fn turn_with(self, frame: Area, cells: &Cells) -> Cells {
        self.of_cells(cells).moved(self.in_place(frame).min - self.of_area(frame).min)
    }

    /// Mirrors about the corner of cell (0, 0), where tiles meet.
    pub(super) fn of_tile(self, mut at: TilePos, original: &Rows) -> (TilePos, Rows) {
        let mut rows = original.clone();
        if self.swap_axes {
            at = TilePos { x: at.y, y: at.x };
            rows = Rows::EMPTY;
            for (y, &row) in original.iter().enumerate() {
                set_bits(row).for_each(|x| rows[x] |= 1 << y);
            }
        }
        if self.flip_x {
            at.x = !at.x;
            rows.0 = rows.map(u64::reverse_bits);
        }
        if self.flip_y {
            at.y = !at.y;
            rows.reverse();
        }
        (at, rows)
    }
}

/// A symmetry for strokes and soups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symmetry {
    #[default]
    None,
    Mirror,
    Diagonal,
    TwoMirrors,
    TwoDiagonals,
    HalfTurn,
    QuarterTurn,
    Kaleidoscope,
}

impl Symmetry {
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::Mirror,
        Self::Diagonal,
        Self::TwoMirrors,
        Self::TwoDiagonals,
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::Kaleidoscope,
    ];

    pub fn orientations(self) -> Vec<Orientation> {
        use Orientation as O;
        match self {
            Self::None => vec![O::SAME],
            Self::Mirror => vec![O::SAME, O::FLIP_X],
            Self::TwoMirrors => vec![O::SAME, O::FLIP_X, O::FLIP_Y, O::HALF_TURN],
            Self::Diagonal => vec![O::SAME, O::TRANSPOSE],
            Self::TwoDiagonals => vec![O::SAME, O::TRANSPOSE, O::ANTITRANSPOSE, O::HALF_TURN],
            Self::HalfTurn => vec![O::SAME, O::HALF_TURN],
            Self::QuarterTurn => vec![O::SAME, O::CLOCKWISE, O::HALF_TURN, O::ANTICLOCKWISE],
            Self::Kaleidoscope => O::all().collect(),
        }
    }

    /// Whether it exchanges rows and columns, and so fits only a square.
    pub fn needs_a_square(self) -> bool {
        self.orientations().iter().any(|orientation| orientation.swap_axes)
    }

    /// Catagolue's name for it, wherever the middle lies.
    pub fn group(self) -> &'static str {
        match self {
            Self::None => "C1",
            Self::Mirror => "D2_+",
            Self::Diagonal => "D2_x",
            Self::TwoMirrors => "D4_+",
            Self::TwoDiagonals => "D4_x",
            Self::HalfTurn => "C2",
            Self::QuarterTurn => "C4",
            Self::Kaleidoscope => "D8",
        }
    }

    /// Catagolue's full name for a soup of this size, which counts the cells at its very middle.
    pub fn name_for(self, Size { width, height }: Size) -> String {
        let across = |length: u64| 2 - length % 2;
        let middle = match self {
            Self::None | Self::Diagonal => return self.group().into(),
            Self::Mirror => across(width),
            _ if self.needs_a_square() => across(width.min(height)).pow(2),
            _ => across(width) * across(height),
        };
        format!("{}{}{middle}", self.group(), if self.group().contains('_') { "" } else { "_" })
    }

    /// The cells with all their images about the middle of `frame`.
    pub fn repeat(self, cells: &Cells, frame: Area) -> Cells {
        let mut all = cells.clone();
        for orientation in &self.orientations()[1..] {
            all.add(&orientation.turn_with(frame, cells));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::arbitrary;

    proptest! {
        #![proptest_config(arbitrary::config(5))]
        #[test]
        fn tiles_turn_as_single_cells_do(cells in arbitrary::scatter(150)) {
            for turn in Orientation::all() {
                let expected = cells.iter().map(|c| Pos::ORIGIN + turn.of_offset(c - Pos::ORIGIN));
                prop_assert_eq!(turn.of_cells(&cells), expected.collect());
            }
        }
    }

    #[test]
    fn soups_have_catagolues_names() {
        let names = |width, height| {
            Symmetry::ALL.map(|own| own.name_for(Size::new(width, height))).join(" ")
        };
        assert_eq!(names(31, 31), "C1 D2_+1 D2_x D4_+1 D4_x1 C2_1 C4_1 D8_1");
        assert_eq!(names(32, 32), "C1 D2_+2 D2_x D4_+4 D4_x4 C2_4 C4_4 D8_4");
        assert_eq!(names(32, 31), "C1 D2_+2 D2_x D4_+2 D4_x1 C2_2 C4_1 D8_1");
    }

    #[test]
    fn clockwise_takes_east_to_south() {
        assert_eq!(Orientation::CLOCKWISE.of_offset(Offset::new(1, 0)), Offset::new(0, 1));
    }

    proptest! {
        #![proptest_config(arbitrary::config(20))]
        #[test]
        fn four_quarter_turns_in_place_do_not_drift(original in arbitrary::scatter(9)) {
            let Some(mut frame) = original.bounds() else { return Ok(()) };
            let mut cells = original.clone();
            for _ in 0..4 {
                cells = Orientation::CLOCKWISE.turn_with(frame, &cells);
                frame = Orientation::CLOCKWISE.in_place(frame);
                prop_assert_eq!(cells.bounds(), Some(frame));
            }
            prop_assert_eq!(cells, original);
        }
    }
}
