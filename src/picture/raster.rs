//! Counts the cells in each texel, a 64-bit word at a time.

use rustc_hash::FxHashMap;

use super::TexelRect;
use crate::life::{
    Area, CellState, Offset, Pos, TileRows, Tree,
    timeline::Snapshot,
    tree::{
        square::{Square, TILE_LEVEL},
        squares_in_subtree,
    },
};

/// The density of a large texel is estimated from this many rows of each tile that it covers.
const SAMPLED_ROWS: usize = 8;
/// A tree is drawn in square patches whose side is at least 2 to this power, in texels.
const MIN_PATCH_LEVEL: u8 = 4;

/// Fills `densities` with the [`Texel::density`](super::Texel::density) of each texel in `rect`.
pub fn rasterise(board: &Snapshot, rect: TexelRect, densities: &mut Vec<u8>) {
    densities.clear();
    densities.resize(rect.width * rect.height, 0);
    match board {
        Snapshot::Universe(universe) => {
            let tiles = universe.live_tiles_in(rect.area()).map(|(at, rows)| (at.origin(), rows));
            draw_tiles(tiles, rect, densities);
        }
        Snapshot::Tree(pattern) => {
            draw_tree(&pattern.cells.to_tree(), rect, densities, draw_densities)
        }
    }
}

/// Fills `states` with one of the states above 1 in each texel. Leaves it empty if the rule has no
/// such states to show.
pub fn rasterise_extra_states(board: &Snapshot, rect: TexelRect, states: &mut Vec<u8>) {
    states.clear();
    let rule = board.ruleset().rule;
    if !rule.counts_extra_states() && !rule.has_marks() {
        return;
    }
    states.resize(rect.width * rect.height, 0);
    match board {
        Snapshot::Universe(universe) => {
            for (at, planes) in universe.planes_in(rect.area()) {
                draw_states_of_tile(at.origin(), &Vec::from_iter(planes), rect, states);
            }
        }
        Snapshot::Tree(pattern) => draw_tree(&pattern.cells.to_tree(), rect, states, draw_states),
    }
}

/// Draws a tile's states above 1 where there are none yet. Each plane comes with its bit of a state.
fn draw_states_of_tile(
    corner: Pos,
    planes: &[(usize, &TileRows)],
    rect: TexelRect,
    states: &mut [u8],
) {
    let side = 1 << rect.shift.min(6);
    let further = planes.iter().filter(|(bit, _)| *bit > 0);
    let further = further.fold(TileRows::EMPTY, |all, (_, rows)| all.combined(rows, |a, b| a | b));
    let mut drawn = 0;
    for (y, &row) in further.iter().enumerate() {
        // These are the columns of the texels that an earlier row has drawn.
        drawn = if y % side as usize == 0 { 0 } else { drawn };
        while let unread @ 1.. = row & !drawn {
            let x = unread.trailing_zeros();
            drawn |= u64::MAX >> (64 - side) << (x & !(side - 1));
            let texel = rect.texel_of(corner + Offset::new(x.into(), y as i64));
            if let Some(index) = rect.index_of(texel).filter(|&index| states[index] == 0) {
                let bits = planes.iter().map(|(bit, rows)| ((rows[y] >> x & 1) as u16) << bit);
                states[index] = CellState(bits.sum()).number();
            }
        }
    }
}

/// Draws the states above 1 of some squares, each of which is a tile or else one texel.
fn draw_states(squares: &[(Pos, &Square)], rect: TexelRect, states: &mut [u8]) {
    let has_states = |square: &&Square| square.bits().has_extra_planes();
    for &(corner, square) in squares.iter().filter(|(_, square)| has_states(square)) {
        let tile =
            std::iter::successors(Some(square), |square| square.quarters().iter().find(has_states))
                .last();
        let planes = tile.unwrap_or(square).planes();
        draw_states_of_tile(corner, &Vec::from_iter(planes.iter()), rect, states);
    }
}

/// Draws a patch from its squares, each of which is a tile or else one texel.
type DrawPatch = fn(&[(Pos, &Square)], TexelRect, &mut [u8]);

/// Draws a tree, working out each distinct patch only once. A tree's squares lie one row lower than
/// texels do, so if a texel holds several cells, the tree is drawn one row too high.
fn draw_tree(tree: &Tree, rect: TexelRect, texels: &mut [u8], draw_patch: DrawPatch) {
    let level = (rect.shift as u8 + MIN_PATCH_LEVEL).max(TILE_LEVEL);
    let side = 1 << (u32::from(level) - rect.shift);
    let mut patches = FxHashMap::default();
    let area = rect.area();
    let area = Area { max: area.max + Offset::new(0, 1), ..area };
    for (corner, square) in tree.squares_in(area, level) {
        let draw = || {
            let patch = TexelRect {
                origin: Pos::ORIGIN,
                width: side as usize,
                height: side as usize,
                ..rect
            };
            let smallest = TILE_LEVEL.max(rect.shift as u8);
            let parts = squares_in_subtree((Pos::ORIGIN, square, level), patch.area(), smallest);
            let mut texels = vec![0; patch.width * patch.height];
            draw_patch(&Vec::from_iter(parts), patch, &mut texels);
            texels
        };
        let patch: &Vec<u8> = patches.entry(square.key()).or_insert_with(draw);
        let Offset { dx, dy } = rect.texel_of(corner);
        let (left, right) = (dx.max(0), (dx + side).min(rect.width as i64));
        for y in dy.max(0)..(dy + side).min(rect.height as i64) {
            let start = ((y - dy) * side + left - dx) as usize;
            let width = (right - left) as usize;
            let row = &mut texels[y as usize * rect.width + left as usize..];
            row[..width].copy_from_slice(&patch[start..start + width]);
        }
    }
}

/// Draws the densities of some squares, each of which is a tile or else one texel.
fn draw_densities(squares: &[(Pos, &Square)], rect: TexelRect, densities: &mut [u8]) {
    if rect.shift < TILE_LEVEL.into() {
        let tiles: Vec<_> = squares.iter().map(|(corner, tile)| (*corner, tile.rows())).collect();
        return draw_tiles(tiles.iter().map(|(corner, rows)| (*corner, rows)), rect, densities);
    }
    let cells = 4f32.powi(rect.shift as i32);
    for (corner, square) in squares.iter().filter(|(_, square)| square.bits().has_plane(0)) {
        let Offset { dx, dy } = rect.texel_of(*corner);
        densities[dy as usize * rect.width + dx as usize] =
            encode_density(square.population() as f32 / cells).max(1);
    }
}

/// Draws tiles, each of which comes with the position of its top-left cell.
fn draw_tiles<'t>(
    tiles: impl Iterator<Item = (Pos, &'t TileRows)>,
    rect: TexelRect,
    densities: &mut [u8],
) {
    let tiles = tiles.map(|(corner, rows)| (rect.texel_of(corner), rows));
    let mut buffer = DensityBuffer { rect, densities };
    match rect.shift {
        0 => tiles.for_each(|(corner, rows)| buffer.add_cells(corner, rows)),
        1 => buffer.add_blocks::<1>(tiles),
        2 => buffer.add_blocks::<2>(tiles),
        3 => buffer.add_blocks::<3>(tiles),
        4 => buffer.add_blocks::<4>(tiles),
        5 => buffer.add_blocks::<5>(tiles),
        _ => buffer.add_whole_tiles(tiles),
    }
}

/// Encodes a density from 0 to 1 as a byte. The square root keeps low densities apart.
fn encode_density(density: f32) -> u8 {
    (density.sqrt() * 255.0).ceil() as u8
}

/// Returns a mask of alternating runs of `2^step` ones and zeros, starting with ones.
const fn stripes(step: usize) -> u64 {
    u64::MAX / ((1 << (1 << step)) + 1)
}

/// The densities that are being drawn. Its methods take each tile with the offset of its texel.
struct DensityBuffer<'a> {
    rect: TexelRect,
    densities: &'a mut [u8],
}

impl DensityBuffer<'_> {
    /// Adds a tile when each texel is one cell.
    fn add_cells(&mut self, corner: Offset, rows: &TileRows) {
        for cell in rows.cells(Default::default()) {
            if let Some(index) = self.rect.index_of(cell + corner - Pos::ORIGIN) {
                self.densities[index] = u8::MAX;
            }
        }
    }

    /// Adds tiles when a texel is smaller than a tile. Each row is split into one bit field for
    /// each texel, the bits of all fields are counted at once, and then the rows are summed.
    fn add_blocks<'t, const SHIFT: usize>(
        &mut self,
        tiles: impl Iterator<Item = (Offset, &'t TileRows)>,
    ) {
        let side = 1 << SHIFT;
        let row_step = (side / SAMPLED_ROWS).max(1);
        let counted = side * side / row_step;
        let density_by_count: Vec<u8> = (0..=counted)
            .map(|count| encode_density(count.max(1) as f32 / counted as f32))
            .collect();
        let field_mask = u64::MAX >> (64 - side);
        for (corner, rows) in tiles {
            for (y, rows) in rows.chunks_exact(side).enumerate() {
                let mut occupied = rows.iter().fold(0, |all, row| all | row);
                // Even and odd fields are summed separately, so that no sum overflows its field.
                let mut sums = [0; 2];
                for &row in rows.iter().step_by(row_step) {
                    let counts = (0..SHIFT).fold(row, |word, step| {
                        (word & stripes(step)) + (word >> (1 << step) & stripes(step))
                    });
                    sums[0] += counts & stripes(SHIFT);
                    sums[1] += counts >> side & stripes(SHIFT);
                }
                while occupied != 0 {
                    let x = occupied.trailing_zeros() as usize / side;
                    occupied &= !(field_mask << (x * side));
                    let count =
                        sums[x % 2] >> (x / 2 * 2 * side) & (field_mask << side | field_mask);
                    if let Some(index) =
                        self.rect.index_of(Offset::new(corner.dx + x as i64, corner.dy + y as i64))
                    {
                        self.densities[index] = density_by_count[count as usize];
                    }
                }
            }
        }
    }

    /// Adds tiles when a texel is at least as large as a tile.
    fn add_whole_tiles<'t>(&mut self, tiles: impl Iterator<Item = (Offset, &'t TileRows)>) {
        let mut counts = vec![0u32; self.densities.len()];
        for (texel, rows) in tiles {
            let Some(index) = self.rect.index_of(texel) else { continue };
            // The sampled rows are adjacent, so that a tile costs only one cache line.
            let sampled: u32 = rows[32..32 + SAMPLED_ROWS].iter().map(|row| row.count_ones()).sum();
            counts[index] = counts[index].saturating_add(sampled);
            if counts[index] == 0 && !rows.is_blank() {
                counts[index] = 1;
            }
        }
        let counted = 4f32.powi(self.rect.shift as i32) * SAMPLED_ROWS as f32 / 64.0;
        for (texel, count) in self.densities.iter_mut().zip(counts).filter(|&(_, count)| count > 0)
        {
            *texel = encode_density(count as f32 / counted).max(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::{Cells, Universe, arbitrary};

    proptest! {
        #![proptest_config(arbitrary::config(10))]
        #[test]
        fn a_texel_shows_if_it_has_any_cell_and_small_ones_are_counted_exactly(
            cells in arbitrary::scatter(200),
        ) {
            let grid = Snapshot::from(Universe::new(&cells.clone().into()));
            let tree = |cells: Cells| Snapshot::from(Universe::new(&cells.into())).into_tree();
            let shifts = [0, 1, 2, 3, 4, 5, 6, 9, 54].into_iter();
            for (shift, is_tree) in shifts.flat_map(|shift| [(shift, false), (shift, true)]) {
                let lower = Offset::new(0, (shift > 0).into());
                let board = if is_tree { tree(cells.moved(lower)) } else { grid.clone() };
                let rect = TexelRect { origin: Pos::new(-70, -61), width: 150, height: 130, shift };
                let mut counts = vec![0; 150 * 130];
                for cell in cells.iter().filter(|&cell| rect.area().contains(cell)) {
                    counts[((cell.y >> shift) + 61) as usize * 150
                        + ((cell.x >> shift) + 70) as usize] += 1;
                }
                let mut densities = Vec::new();
                rasterise(&board, rect, &mut densities);
                for (&found, count) in densities.iter().zip(counts) {
                    prop_assert_eq!(found > 0, count > 0);
                    let density = count as f32 / 4f32.powi(shift as i32);
                    prop_assert!(shift > 3 || found == encode_density(density));
                }
            }
        }
    }
}
