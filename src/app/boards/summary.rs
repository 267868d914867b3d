//! What a tab or a list shows of a board, which needs none of its cells.

use serde::{Deserialize, Serialize};

use crate::{
    life::{Area, Pos, Rule, timeline::Snapshot},
    picture::{TexelMap, TexelRect},
    text::excerpt,
};

/// The most pixels along each side of a thumbnail.
const SIDE: usize = 32;

/// Autosave stores this struct, so its fields are part of a file format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The pattern's own name, or else the name of its file.
    pub name: Option<String>,
    #[serde(default)]
    pub rule: String,
    /// Whether the board has changed since it was opened or saved.
    #[serde(default)]
    pub is_unsaved: bool,
    /// A board without work may be taken over by the next one, and forgotten in time.
    #[serde(default)]
    pub holds_work: bool,
    pub generation: u64,
    /// The population, the size and the thumbnail are those at the last edit, because what was
    /// built is easier to recognise than its ash.
    pub population: u128,
    pub size: (u64, u64),
    /// One word for each row, and one bit for each pixel.
    thumbnail: [u32; SIDE],
}

impl Summary {
    pub fn title(&self) -> String {
        self.name.as_deref().map_or("Untitled".into(), excerpt)
    }

    pub fn thumbnail(&self) -> impl Iterator<Item = Pos> {
        let is_set = |pixel: &Pos| self.thumbnail[pixel.y as usize] >> pixel.x & 1 == 1;
        Area::spanning(Pos::ORIGIN, Pos::new(SIDE as i64 - 1, SIDE as i64 - 1))
            .positions()
            .filter(is_set)
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule.name().map_or_else(|| rule.to_string(), String::from);
    }

    pub fn set_cells(&mut self, board: &Snapshot) {
        let size = board.bounds().map(Area::size).unwrap_or_default();
        self.population = board.population();
        self.size = (size.width, size.height);
        self.thumbnail = board.bounds().map(|bounds| shrink(board, bounds)).unwrap_or_default();
    }
}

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
    let mut weights = [[0; SIDE]; SIDE];
    for (index, texel) in texels.texels().enumerate() {
        weights[index / width / scale][index % width / scale] += usize::from(texel.density).pow(2);
    }
    // A soup has cells in every pixel. Showing only the denser pixels tells one from another.
    let pixels = width.div_ceil(scale) * height.div_ceil(scale);
    let occupied = weights.as_flattened().iter().filter(|&&weight| weight > 0).count();
    let is_dense = scale > 1 && 4 * occupied > 3 * pixels;
    let least = if is_dense { weights.as_flattened().iter().sum::<usize>() / occupied } else { 1 };
    weights.map(|row| row.iter().rfold(0, |bits, &weight| bits << 1 | u32::from(weight >= least)))
}
