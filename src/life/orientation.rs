//! Rotations and reflections of cells: eight for squares, and twelve for hexagons.

use serde::{Deserialize, Serialize};

use super::{Area, Cells, Offset, Pos, TilePos, TileRows, tile::set_bits};

/// A rotation or reflection about the centre of cell (0, 0), stored as the images of one step east
/// and one step south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orientation {
    east: [i8; 2],
    south: [i8; 2],
}

impl Orientation {
    pub const IDENTITY: Self = Self::new([1, 0], [0, 1]);
    pub const FLIP_X: Self = Self::new([-1, 0], [0, 1]);
    pub const HALF_TURN: Self = Self::new([-1, 0], [0, -1]);
    pub const CLOCKWISE: Self = Self::new([0, 1], [-1, 0]);
    pub const TRANSPOSE: Self = Self::new([0, 1], [1, 0]);

    pub const fn new(east: [i8; 2], south: [i8; 2]) -> Self {
        Self { east, south }
    }

    /// Returns whether rectangles map to rectangles. Most hexagonal orientations skew them.
    pub fn keeps_rectangles(self) -> bool {
        self.east.contains(&0) && self.south.contains(&0)
    }

    pub fn swaps_axes(self) -> bool {
        self.east[1] != 0
    }

    pub fn apply_to_offset(self, Offset { dx, dy }: Offset) -> Offset {
        let along =
            |axis: usize| dx * i64::from(self.east[axis]) + dy * i64::from(self.south[axis]);
        Offset::new(along(0), along(1))
    }

    /// Returns the orientation that applies `self` first and `next` second.
    pub fn then(self, next: Self) -> Self {
        let [east, south] = [self.east, self.south].map(|[dx, dy]| {
            let Offset { dx, dy } = next.apply_to_offset(Offset::new(dx.into(), dy.into()));
            [dx as i8, dy as i8]
        });
        Self { east, south }
    }

    pub fn inverse(self) -> Self {
        let Self { east: [a, c], south: [b, d] } = self;
        let sign = a * d - b * c;
        Self::new([sign * d, -sign * c], [-sign * b, sign * a])
    }

    pub fn apply_to_cell(self, cell: Pos) -> Pos {
        Pos::ORIGIN + self.apply_to_offset(cell - Pos::ORIGIN)
    }

    /// Returns the smallest rectangle that holds the transformed `area`.
    pub fn apply_to_area(self, area: Area) -> Area {
        let [a, b, c, d] = area.corners().map(|corner| self.apply_to_cell(corner));
        Area::spanning(a, b).union(Area::spanning(c, d))
    }

    pub fn apply_to_cells(self, cells: &Cells) -> Cells {
        if !self.keeps_rectangles() {
            return cells.iter().map(|cell| self.apply_to_cell(cell)).collect();
        }
        // Tiles are reflected about a cell's edge, which is one cell off reflecting about its
        // centre.
        let correction = Offset::new(self.flips(0).into(), self.flips(1).into());
        Cells::from_tiles(cells.tiles().map(|(at, rows)| self.apply_to_tile(at, rows)))
            .moved(correction)
    }

    fn flips(self, axis: usize) -> bool {
        self.east[axis] + self.south[axis] < 0
    }

    /// Transforms `area` about its own centre. On a square lattice, the inverse restores the area
    /// exactly. Hexagons rotate about the central cell.
    pub fn apply_in_place(self, area: Area) -> Area {
        let turned = self.apply_to_area(area);
        let middle = if self.keeps_rectangles() {
            turned.centre()
        } else {
            self.apply_to_cell(area.centre())
        };
        turned.moved(area.centre() - middle)
    }

    /// Transforms `cells` together with `frame`, about the frame's centre.
    pub fn apply_in_frame(self, frame: Area, cells: &Cells) -> Cells {
        self.apply_to_cells(cells)
            .moved(self.apply_in_place(frame).min - self.apply_to_area(frame).min)
    }

    /// Transforms a tile about the top-left corner of cell (0, 0), where tiles meet. The
    /// orientation must keep rectangles.
    pub(super) fn apply_to_tile(self, mut at: TilePos, original: &TileRows) -> (TilePos, TileRows) {
        let mut rows = original.clone();
        if self.swaps_axes() {
            at = TilePos { x: at.y, y: at.x };
            rows = TileRows::EMPTY;
            for (y, &row) in original.iter().enumerate() {
                set_bits(row).for_each(|x| rows[x] |= 1 << y);
            }
        }
        if self.flips(0) {
            at.x = !at.x;
            rows.0 = rows.map(u64::reverse_bits);
        }
        if self.flips(1) {
            at.y = !at.y;
            rows.reverse();
        }
        (at, rows)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::{Lattice, arbitrary};

    proptest! {
        #![proptest_config(arbitrary::config(5))]
        #[test]
        fn tiles_turn_as_single_cells_do(cells in arbitrary::scatter(150)) {
            let lattices = [Lattice::Square, Lattice::Hexagonal];
            for orientation in lattices.into_iter().flat_map(Lattice::orientations) {
                let transformed = orientation.apply_to_cells(&cells);
                prop_assert_eq!(&orientation.inverse().apply_to_cells(&transformed), &cells);
                let expected = cells.iter().map(|cell| orientation.apply_to_cell(cell));
                prop_assert_eq!(transformed, expected.collect());
            }
        }
    }

    #[test]
    fn clockwise_takes_east_to_south() {
        assert_eq!(Orientation::CLOCKWISE.apply_to_offset(Offset::new(1, 0)), Offset::new(0, 1));
    }

    proptest! {
        #![proptest_config(arbitrary::config(20))]
        #[test]
        fn four_quarter_turns_in_place_do_not_drift(original in arbitrary::scatter(9)) {
            let Some(mut frame) = original.bounds() else { return Ok(()) };
            let mut cells = original.clone();
            for _ in 0..4 {
                cells = Orientation::CLOCKWISE.apply_in_frame(frame, &cells);
                frame = Orientation::CLOCKWISE.apply_in_place(frame);
                prop_assert_eq!(cells.bounds(), Some(frame));
            }
            prop_assert_eq!(cells, original);
        }
    }
}
