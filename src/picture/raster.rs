//! How full each texel of a window is, counted a word at a time.

use super::Window;
use crate::life::{Offset, Pos, Rows, Universe};

/// Large texels are estimated from this many rows of each tile they cover.
const SAMPLED_ROWS: usize = 8;

/// Fills `levels` with 0 for an empty texel, and 1 to 255 by the square root of its density.
pub fn rasterise(universe: &Universe, window: Window, levels: &mut Vec<u8>) {
    levels.clear();
    levels.resize(window.width * window.height, 0);
    let corner_of =
        |cell: Pos| Pos::new(cell.x >> window.shift, cell.y >> window.shift) - window.origin;
    let tiles = universe.tiles_in(window.area()).map(|(at, rows)| (corner_of(at.origin()), rows));
    let mut target = Target { window, levels };
    match window.shift {
        0 => tiles.for_each(|(corner, rows)| target.add_cells(corner, rows)),
        1 => target.add_blocks::<1>(tiles),
        2 => target.add_blocks::<2>(tiles),
        3 => target.add_blocks::<3>(tiles),
        4 => target.add_blocks::<4>(tiles),
        5 => target.add_blocks::<5>(tiles),
        _ => target.add_whole_tiles(tiles),
    }
}

fn level(density: f32) -> u8 {
    (density.sqrt() * 255.0).ceil() as u8
}

/// Alternating runs of `2^step` ones and zeros, starting with ones.
const fn stripes(step: usize) -> u64 {
    u64::MAX / ((1 << (1 << step)) + 1)
}

struct Target<'a> {
    window: Window,
    levels: &'a mut [u8],
}

impl Target<'_> {
    fn index(&self, texel: Offset) -> Option<usize> {
        let (x, y) = (texel.dx as usize, texel.dy as usize);
        (x < self.window.width && y < self.window.height).then(|| y * self.window.width + x)
    }

    fn add_cells(&mut self, corner: Offset, rows: &Rows) {
        for cell in rows.cells(Default::default()) {
            if let Some(index) = self.index(cell + corner - Pos::ORIGIN) {
                self.levels[index] = u8::MAX;
            }
        }
    }

    /// For texels smaller than a tile: sums each row's bits in fields, then the rows.
    fn add_blocks<'t, const SHIFT: usize>(
        &mut self,
        tiles: impl Iterator<Item = (Offset, &'t Rows)>,
    ) {
        let side = 1 << SHIFT;
        let stride = (side / SAMPLED_ROWS).max(1);
        let counted = side * side / stride;
        let levels: Vec<u8> =
            (0..=counted).map(|count| level(count.max(1) as f32 / counted as f32)).collect();
        let field = u64::MAX >> (64 - side);
        for (corner, rows) in tiles {
            for (y, rows) in rows.chunks_exact(side).enumerate() {
                let mut occupied = rows.iter().fold(0, |all, row| all | row);
                // Even and odd fields are summed apart, so that each has room to grow.
                let mut sums = [0; 2];
                for &row in rows.iter().step_by(stride) {
                    let counts = (0..SHIFT).fold(row, |word, step| {
                        (word & stripes(step)) + (word >> (1 << step) & stripes(step))
                    });
                    sums[0] += counts & stripes(SHIFT);
                    sums[1] += counts >> side & stripes(SHIFT);
                }
                while occupied != 0 {
                    let x = occupied.trailing_zeros() as usize / side;
                    occupied &= !(field << (x * side));
                    let count = sums[x % 2] >> (x / 2 * 2 * side) & (field << side | field);
                    if let Some(index) =
                        self.index(Offset::new(corner.dx + x as i64, corner.dy + y as i64))
                    {
                        self.levels[index] = levels[count as usize];
                    }
                }
            }
        }
    }

    fn add_whole_tiles<'t>(&mut self, tiles: impl Iterator<Item = (Offset, &'t Rows)>) {
        let mut counts = vec![0u32; self.levels.len()];
        for (texel, rows) in tiles {
            let Some(index) = self.index(texel) else { continue };
            // Neighbouring rows, so that a tile costs one cache line.
            let sampled: u32 = rows[32..32 + SAMPLED_ROWS].iter().map(|row| row.count_ones()).sum();
            counts[index] = counts[index].saturating_add(sampled);
            if counts[index] == 0 && !rows.is_blank() {
                counts[index] = 1;
            }
        }
        let counted = 4f32.powi(self.window.shift as i32) * SAMPLED_ROWS as f32 / 64.0;
        for (texel, count) in self.levels.iter_mut().zip(counts).filter(|texel| texel.1 > 0) {
            *texel = level(count as f32 / counted).max(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::arbitrary;

    proptest! {
        #![proptest_config(arbitrary::config(10))]
        #[test]
        fn a_texel_shows_if_it_has_any_cell_and_small_ones_are_counted_exactly(
            cells in arbitrary::scatter(200),
        ) {
            let universe = Universe::new(&cells.clone().into());
            for shift in [0, 1, 2, 3, 4, 5, 6, 9, 54] {
                let window = Window { origin: Pos::new(-70, -61), width: 150, height: 130, shift };
                let mut counts = vec![0; 150 * 130];
                for cell in cells.iter().filter(|&cell| window.area().contains(cell)) {
                    counts[((cell.y >> shift) + 61) as usize * 150
                        + ((cell.x >> shift) + 70) as usize] += 1;
                }
                let mut levels = Vec::new();
                rasterise(&universe, window, &mut levels);
                for (&found, count) in levels.iter().zip(counts) {
                    prop_assert_eq!(found > 0, count > 0);
                    let density = count as f32 / 4f32.powi(shift as i32);
                    prop_assert!(shift > 3 || found == level(density));
                }
            }
        }
    }
}
