//! What a tab or a list shows of a board, which needs none of its cells.

use serde::{Deserialize, Serialize};

use crate::{
    life::{Area, Pos, Rule, RuleFamily, Ruleset, Size, timeline::Snapshot},
    picture::{TexelMap, TexelRect},
    text::{excerpt, fold_for_search},
};

/// The most pixels along each side of a thumbnail.
const SIDE: usize = 32;
/// The middle of a board can stand for all of it only if it has this many cells.
const MIN_DETAIL_CELLS: u32 = 12;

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

    pub fn is_blank(&self) -> bool {
        !self.holds_work && self.population == 0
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

    /// Whether each word of `search` is in the name or the rule, or is the rule in any notation.
    pub fn matches(&self, search: &str) -> bool {
        let own = self.rule.parse::<Rule>().ok();
        let name = self.name.as_deref().unwrap_or("Untitled");
        let notation = own.map(|rule| rule.to_string()).unwrap_or_default();
        let text = fold_for_search(&format!("{name} {} {notation}", self.rule));
        // The summary has no edges, and a rule may be typed without its number of states.
        let rules = [own, own.and_then(|rule| rule.with_family(RuleFamily::TwoState).ok())];
        let is_rule =
            |word: &str| word.parse().is_ok_and(|Ruleset { rule, .. }| rules.contains(&Some(rule)));
        search.split_whitespace().all(|word| text.contains(&fold_for_search(word)) || is_rule(word))
    }

    pub fn set_cells(&mut self, board: &Snapshot) {
        let size = board.bounds().map(Area::size).unwrap_or_default();
        self.population = board.population();
        self.size = (size.width, size.height);
        self.thumbnail =
            board.bounds().map(|bounds| thumbnail_of(board, bounds)).unwrap_or_default();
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

/// Returns the pixels in which `bounds` has any live cell.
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
    let mut rows = [0; SIDE];
    for (index, texel) in texels.texels().enumerate() {
        rows[index / width / scale] |= u32::from(texel.is_alive()) << (index % width / scale);
    }
    rows
}
