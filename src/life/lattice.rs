//! How cells are laid out for display: as squares, or as hexagons.
//!
//! Hexagons have the same coordinates as squares. Each row is shown half a cell further left than
//! the one above, so that a cell's neighbours to the north-east and south-west no longer touch it.

use serde::{Deserialize, Serialize};

use super::{Area, Offset, Orientation, Pos, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lattice {
    #[default]
    Square,
    Hexagonal,
}

impl Lattice {
    /// Converts an offset in columns and rows to a displayed offset, measured in cell widths.
    pub fn cells_to_display(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - self.slant() * y, self.row_height() * y]
    }

    /// Inverts [`Self::cells_to_display`].
    pub fn display_to_cells(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let rows = y / self.row_height();
        [x + self.slant() * rows, rows]
    }

    /// Returns the displayed distance between rows, in cell widths.
    pub fn row_height(self) -> f64 {
        if self == Self::Square { 1.0 } else { 0.75f64.sqrt() }
    }

    /// Returns how far left of the row above each row is displayed, in cell widths.
    fn slant(self) -> f64 {
        if self == Self::Square { 0.0 } else { 0.5 }
    }

    /// Rounds an offset from a cell's centre, in columns and rows, to the cell whose displayed
    /// centre is nearest.
    pub fn nearest_cell(self, [x, y]: [f64; 2]) -> Offset {
        if self == Self::Square {
            return Offset::new((x + 0.5).floor() as i64, (y + 0.5).floor() as i64);
        }
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)];
        let distance = |(dx, dy): (f64, f64)| {
            let [x, y] = self.cells_to_display([x - x.floor() - dx, y - y.floor() - dy]);
            x.hypot(y)
        };
        let nearest = corners.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let (dx, dy) = nearest.unwrap_or_default();
        Offset::new((x.floor() + dx) as i64, (y.floor() + dy) as i64)
    }

    /// Returns the cells nearest to the line between two cells, with no gaps.
    pub fn line(self, from: Pos, to: Pos) -> impl Iterator<Item = Pos> {
        let offset = to - from;
        let crosswise = if self == Self::Square { 0 } else { (offset.dx - offset.dy).abs() };
        let steps = offset.chebyshev_length().max(crosswise).max(1);
        let along = move |length: i64, step: i64| (length * step) as f64 / steps as f64;
        (0..=steps).map(move |step| {
            from + self.nearest_cell([along(offset.dx, step), along(offset.dy, step)])
        })
    }

    /// Returns square cells that stand in for `cell` in pictures too small to show its shape. A
    /// hexagon becomes a 2 x 2 block.
    pub fn display_squares(self, cell: Pos) -> impl Iterator<Item = Pos> {
        let brick =
            || Area::from_corner(Pos::new(2 * cell.x - cell.y, 2 * cell.y), Size::new(2, 2));
        (if self == Self::Square { Area::of_cell(cell) } else { brick() }).positions()
    }

    /// Returns the frame about whose centre symmetries are applied. Hexagons can only rotate about
    /// a cell, so they get the central cell of `frame`.
    pub fn symmetry_frame(self, frame: Area) -> Area {
        if self == Self::Square { frame } else { Area::of_cell(frame.centre()) }
    }

    /// Returns the smallest clockwise rotation that maps the lattice onto itself.
    pub fn clockwise(self) -> Orientation {
        if self == Self::Square {
            Orientation::CLOCKWISE
        } else {
            Orientation::new([1, 1], [-1, 0])
        }
    }

    /// Returns the reflection that exchanges left and right on the display.
    pub fn flip_x(self) -> Orientation {
        if self == Self::Square { Orientation::FLIP_X } else { Orientation::new([-1, 0], [1, 1]) }
    }

    pub fn flip_y(self) -> Orientation {
        self.flip_x().then(Orientation::HALF_TURN)
    }

    pub fn rotations(self) -> impl Iterator<Item = Orientation> {
        let next = move |rotation: &Orientation| {
            Some(rotation.then(self.clockwise())).filter(|&next| next != Orientation::IDENTITY)
        };
        std::iter::successors(Some(Orientation::IDENTITY), next)
    }

    /// Returns all rotations and reflections: eight for squares, and twelve for hexagons.
    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        self.rotations().flat_map(move |rotation| [rotation, rotation.then(self.flip_x())])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::{Neighbourhood, arbitrary};

    const HEX: Lattice = Lattice::Hexagonal;

    fn displayed(offset: Offset) -> [f64; 2] {
        HEX.cells_to_display([offset.dx as f64, offset.dy as f64])
    }

    #[test]
    fn hexagons_turn_by_sixty_degrees_and_mirror_as_they_are_shown() {
        let is_near = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]) < 1e-9;
        let (sin, cos) = 60f64.to_radians().sin_cos();
        for offset in Neighbourhood::Hexagonal.offsets() {
            let [x, y] = displayed(offset);
            assert!((x.hypot(y) - 1.0).abs() < 1e-9);
            let turned = [x * cos - y * sin, x * sin + y * cos];
            assert!(is_near(displayed(HEX.clockwise().apply_to_offset(offset)), turned));
            assert!(is_near(displayed(HEX.flip_x().apply_to_offset(offset)), [-x, y]));
            assert!(is_near(displayed(HEX.flip_y().apply_to_offset(offset)), [x, -y]));
        }
        assert_eq!([HEX, Lattice::Square].map(|lattice| lattice.orientations().count()), [12, 8]);
    }

    proptest! {
        #![proptest_config(arbitrary::config(200))]
        #[test]
        fn a_line_of_hexagons_goes_from_neighbour_to_neighbour(to in arbitrary::position(40)) {
            let cells: Vec<Pos> = HEX.line(Pos::ORIGIN, to).collect();
            prop_assert_eq!((cells[0], cells[cells.len() - 1]), (Pos::ORIGIN, to));
            let touch = |pair: &[Pos]| {
                Neighbourhood::Hexagonal.offsets().any(|offset| pair[0] + offset == pair[1])
            };
            prop_assert!(to == Pos::ORIGIN || cells.windows(2).all(touch));
        }
    }
}
