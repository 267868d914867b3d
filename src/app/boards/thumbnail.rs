//! A board's cells, shrunk to a small picture.

use serde::{Deserialize, Serialize};

use crate::{
    life::{Area, Pos, Size, timeline::Snapshot},
    picture::{TexelMap, TexelRect},
};

/// The most pixels along each side of a thumbnail.
const SIDE: usize = 32;
/// The middle of a board can stand for all of it only if it has this many cells.
const MIN_DETAIL_CELLS: u32 = 12;

/// One word for each row, and one bit for each pixel. Autosave stores this type.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Thumbnail([u32; SIDE]);

impl Thumbnail {
    pub fn of(board: &Snapshot) -> Self {
        Self(board.bounds().map(|bounds| thumbnail_of(board, bounds)).unwrap_or_default())
    }

    pub fn pixels(&self) -> impl Iterator<Item = Pos> {
        let is_set = |pixel: &Pos| self.0[pixel.y as usize] >> pixel.x & 1 == 1;
        Area::spanning(Pos::ORIGIN, Pos::new(SIDE as i64 - 1, SIDE as i64 - 1))
            .positions()
            .filter(is_set)
    }
}

fn thumbnail_of(board: &Snapshot, bounds: Area) -> [u32; SIDE] {
    // Any soup would shrink to a solid rectangle, so the cells in its middle stand for it.
    let middle = Area::centred(Size::new(12, 8)).moved(bounds.centre() - Pos::ORIGIN);
    let [whole, detail] = [bounds, middle].map(|area| shrink(board, area));
    let is_large =
        bounds.size().width.max(bounds.size().height) > SIDE as u64 && bounds.encloses(middle);
    let count = |rows: [u32; SIDE]| rows.iter().map(|row| row.count_ones()).sum::<u32>();
    let width = whole.iter().map(|row| u32::BITS - row.leading_zeros()).max().unwrap_or(0);
    let height = whole.iter().rposition(|&row| row != 0).map_or(0, |last| last as u32 + 1);
    let is_solid = 5 * count(whole) > 3 * width * height;
    if is_large && is_solid && count(detail) >= MIN_DETAIL_CELLS { detail } else { whole }
}

/// Returns the pixels in which `bounds` has any live cell, or any of a table's states.
fn shrink(board: &Snapshot, bounds: Area) -> [u32; SIDE] {
    // The far view's texels can be read quickly from a board of any size.
    let longest_side = bounds.size().width.max(bounds.size().height);
    let shift = (longest_side / (2 * SIDE as u64)).max(1).ilog2();
    let texel_of = |cell: Pos| Pos::new(cell.x >> shift, cell.y >> shift);
    let origin = texel_of(bounds.min);
    let size = Area::spanning(origin, texel_of(bounds.max)).size();
    let width = size.width as usize;
    let height = size.height as usize;
    let mut texels = TexelMap::default();
    texels.observe(board, TexelRect { origin, width, height, shift });

    let scale = width.max(height).div_ceil(SIDE);
    let has_table = board.ruleset().rule.table().is_some();
    let mut rows = [0; SIDE];
    for (index, texel) in texels.texels().enumerate() {
        let is_set = texel.is_alive() || has_table && texel.extra_state > 0;
        rows[index / width / scale] |= u32::from(is_set) << (index % width / scale);
    }
    rows
}
