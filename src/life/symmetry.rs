//! Symmetries for strokes and soups.

use super::{Area, Cells, Lattice, Orientation, Size};

/// A symmetry group. On a hexagonal lattice, `QuarterTurn` means a sixth of a turn.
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

    /// Returns the orientations that make up the group, starting with the identity.
    pub fn orientations(self, lattice: Lattice) -> Vec<Orientation> {
        use Orientation as O;
        let both = |mirror: O| vec![O::IDENTITY, mirror, mirror.then(O::HALF_TURN), O::HALF_TURN];
        match self {
            Self::None => vec![O::IDENTITY],
            Self::Mirror => vec![O::IDENTITY, lattice.flip_x()],
            Self::TwoMirrors => both(lattice.flip_x()),
            Self::Diagonal => vec![O::IDENTITY, O::TRANSPOSE],
            Self::TwoDiagonals => both(O::TRANSPOSE),
            Self::HalfTurn => vec![O::IDENTITY, O::HALF_TURN],
            Self::QuarterTurn => lattice.rotations().collect(),
            Self::Kaleidoscope => lattice.orientations().collect(),
        }
    }

    /// Returns whether the symmetry exchanges rows and columns, and so fits only a square.
    pub fn needs_a_square(self) -> bool {
        self.orientations(Lattice::Square).into_iter().any(Orientation::swaps_axes)
    }

    /// Returns Catagolue's name for the group, without the suffix that says where its centre lies.
    pub fn group_name(self, lattice: Lattice) -> &'static str {
        match self {
            Self::QuarterTurn if lattice == Lattice::Hexagonal => "C6",
            Self::Kaleidoscope if lattice == Lattice::Hexagonal => "D12",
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

    /// Returns Catagolue's full name for a soup of this size. Its suffix is the number of cells at
    /// the soup's very centre.
    pub fn soup_name(self, Size { width, height }: Size, lattice: Lattice) -> String {
        let group = self.group_name(lattice);
        let across = |length: u64| 2 - length % 2;
        let middle = match self {
            _ if lattice == Lattice::Hexagonal => return group.into(),
            Self::None | Self::Diagonal => return group.into(),
            Self::Mirror => across(width),
            _ if self.needs_a_square() => across(width.min(height)).pow(2),
            _ => across(width) * across(height),
        };
        format!("{group}{}{middle}", if group.contains('_') { "" } else { "_" })
    }

    /// Returns `cells` together with all their symmetric images about the centre of `frame`.
    pub fn with_images(self, cells: &Cells, frame: Area, lattice: Lattice) -> Cells {
        let frame = lattice.symmetry_frame(frame);
        let mut all = cells.clone();
        for orientation in &self.orientations(lattice)[1..] {
            all.add(&orientation.apply_in_frame(frame, cells));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn soups_have_catagolues_names() {
        let names = |width, height| {
            Symmetry::ALL
                .map(|symmetry| symmetry.soup_name(Size::new(width, height), Lattice::Square))
                .join(" ")
        };
        assert_eq!(names(31, 31), "C1 D2_+1 D2_x D4_+1 D4_x1 C2_1 C4_1 D8_1");
        assert_eq!(names(32, 32), "C1 D2_+2 D2_x D4_+4 D4_x4 C2_4 C4_4 D8_4");
        assert_eq!(names(32, 31), "C1 D2_+2 D2_x D4_+2 D4_x1 C2_2 C4_1 D8_1");
    }
}
