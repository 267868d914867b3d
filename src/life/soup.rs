//! Soups: random cells that can be reproduced from a seed.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

use super::{
    Area, BitPlanes, Cells, Lattice, LimitError, MemoryLimit, Rule, Size, Symmetry, TilePos,
    TileRows,
};
use crate::cancel::stop_if_cancelled;

/// The parameters of a random soup.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Soup {
    /// The fraction of cells that are alive, from 0 to 1.
    pub density: f32,
    pub seed: u64,
    pub symmetry: Symmetry,
}

impl Soup {
    pub const DEFAULT_DENSITY: f32 = 0.375;

    /// Returns the size that the soup fills within `available`. Some symmetries need a square.
    pub(crate) fn size_within(self, available: Size) -> Size {
        let side = available.width.min(available.height);
        if self.symmetry.needs_a_square() { Size::new(side, side) } else { available }
    }

    /// Describes the soup's symmetry and size, as in `D2_x, 60 x 60`.
    pub(crate) fn describe_within(self, available: Size, lattice: Lattice) -> String {
        let Size { width, height } = self.size_within(available);
        format!("{}, {width} x {height}", self.symmetry.soup_name(available, lattice))
    }

    /// Returns the soup for `rule`. Under a table, its cells have every state with the same chance.
    pub fn fill_under(
        self,
        area: Area,
        rule: Rule,
        limit: MemoryLimit,
    ) -> Result<BitPlanes, LimitError> {
        let cells = self.fill(area, rule.lattice(), limit)?;
        if rule.table().is_none() {
            return Ok(cells.into());
        }
        let mut planes = BitPlanes::from(cells.clone());
        for (number, state) in (2..).map_while(|number| Some((number, rule.cell_state(number)?))) {
            stop_if_cancelled();
            let layer =
                Self { density: 1.0 / number as f32, seed: self.seed ^ number << 48, ..self };
            let chosen = layer.fill(area, rule.lattice(), limit)?.intersection(&cells);
            planes.overwrite_with(&BitPlanes::filled(&chosen, state));
            limit.check_tiles(planes.tile_count().into())?;
        }
        Ok(planes)
    }

    /// Returns random cells in `area`. A symmetry that needs a square fills the largest square in
    /// the middle of the area.
    pub fn fill(
        self,
        area: Area,
        lattice: Lattice,
        limit: MemoryLimit,
    ) -> Result<Cells, LimitError> {
        let filled = Area::centred(self.size_within(area.size()));
        let area = filled.moved(area.centre() - filled.centre());
        limit.check_tiles(TilePos::count_covering(area))?;

        // A cell is alive if any of its symmetric images is, so each gets a lower chance.
        let images = self.symmetry.orientations(lattice).len() as f32;
        let chance = 1.0 - (1.0 - self.density.clamp(0.0, 1.0)).powf(1.0 / images);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let cells = Cells::from_tiles(TilePos::covering(area).map(|at| {
            let rows = TileRows::mask(at, area).map(|mask| mask & random_word(&mut rng, chance));
            (at, TileRows(rows))
        }));
        if self.symmetry == Symmetry::None {
            return Ok(cells);
        }
        let all = self.symmetry.with_images(&cells, area, lattice);
        // A hexagonal rotation can move cells out of the area. Removing their images too keeps the
        // soup symmetric.
        let outside = all.without(&all.within(area));
        Ok(all.without(&self.symmetry.with_images(&outside, area, lattice)))
    }
}

/// Returns a word in which each bit is set with the given chance.
///
/// Each binary digit of the chance, lowest first, mixes in one random word: a 1 by OR, and a 0 by
/// AND.
fn random_word(rng: &mut impl Rng, chance: f32) -> u64 {
    const DIGITS: u32 = 10;
    let digits = (chance * (1 << DIGITS) as f32).round() as u32;
    if digits >> DIGITS != 0 {
        return u64::MAX;
    }
    (digits.trailing_zeros()..DIGITS).fold(0, |word, digit| {
        if digits >> digit & 1 == 1 { word | rng.next_u64() } else { word & rng.next_u64() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn soups_have_their_density_and_symmetry() {
        let area = Area::centred(Size::new(300, 300));
        for symmetry in Symmetry::ALL {
            for density in [0.0, 0.1, 0.375, 1.0] {
                let soup = Soup { density, seed: 7, symmetry };
                let cells = soup.fill(area, Lattice::Square, MemoryLimit::DEFAULT).unwrap();
                assert!((cells.population() as f32 / 90_000.0 - density).abs() < 0.02);
                assert_eq!(cells.within(area), cells);
                for orientation in symmetry.orientations(Lattice::Square) {
                    assert_eq!(orientation.apply_in_frame(area, &cells), cells);
                }
            }
        }
    }

    #[test]
    fn a_hexagonal_kaleidoscope_stays_in_its_area_and_has_all_twelve_symmetries() {
        let soup = Soup { density: 0.4, seed: 7, symmetry: Symmetry::Kaleidoscope };
        let area = Area::centred(Size::new(40, 30));
        let cells = soup.fill(area, Lattice::Hexagonal, MemoryLimit::DEFAULT).unwrap();
        assert!(cells.population() > 150 && cells.within(area) == cells);
        assert!(
            Lattice::Hexagonal
                .orientations()
                .all(|orientation| orientation.apply_to_cells(&cells) == cells)
        );
    }

    #[test]
    fn the_seed_decides_the_cells() {
        let fill = |seed| {
            let soup = Soup { density: 0.5, seed, symmetry: Symmetry::None };
            soup.fill(Area::centred(Size::new(20, 20)), Lattice::Square, MemoryLimit::DEFAULT)
                .unwrap()
        };
        assert_eq!(fill(1), fill(1));
        assert_ne!(fill(1), fill(2));
    }
}
