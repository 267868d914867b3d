//! Samples the part of a board that is in view, and tracks the ages behind colours and trails.
//!
//! A board stores no ages. They come from comparing each observation with the one before, so their
//! cost depends on the size of the screen, and sprites and the far view get the same colours.

use serde::{Deserialize, Serialize};

use super::{
    Palette, Rgb, TexelRect,
    raster::{rasterise, rasterise_extra_states},
    texel::{MAX_AGE, Texel},
};
use crate::life::{Area, Cells, Offset, Pattern, Pos, Universe, timeline::Snapshot};

/// When zoomed far out, the occupied texels glow if there are fewer than this many.
const GLOW_BELOW_TEXELS: f32 = 600.0;

/// Cells that are back after this many generations are at rest. That covers the common oscillators.
const REST_PERIOD: u8 = 6;
/// A board of more tiles is not run to see what moves. So many of its texels are sampled instead.
const MAX_TILES_TO_RUN: u64 = 4096;
const SAMPLED_TEXELS: usize = 15;

/// Returns the generations from `from` to `until`, capped at the largest age.
fn age_between(from: u64, until: u64) -> u8 {
    until.saturating_sub(from).min(MAX_AGE.into()) as u8
}

/// Returns the cells of `area` that are in another state so many `generations` from now.
fn about_to_change(board: &Snapshot, area: Area, generations: u8) -> Cells {
    /// A larger range would make this too slow for a frame.
    const MAX_RANGE: i64 = 16;
    let range = board.ruleset().rule.range();
    if range > MAX_RANGE {
        return Cells::default();
    }
    let now = board.planes_within(area.grown(range * i64::from(generations)));
    let mut next = Universe::new(&Pattern::new(now.clone(), board.ruleset(), board.generation()));
    next.advance(generations.into()).map_or(Cells::default(), |()| {
        now.live.symmetric_difference(&next.live_cells()).within(area)
    })
}

/// Returns whether the cells around the topmost one in `area` are not at rest.
fn is_sample_moving(board: &Snapshot, area: Area) -> bool {
    let top_row = board
        .cells_within(area)
        .bounds()
        .map(|all| Area { max: Pos::new(all.max.x, all.min.y), ..all });
    let first = top_row.and_then(|row| board.cells_within(row).bounds());
    first.is_some_and(|row| {
        !about_to_change(board, Area::of_cell(row.min).grown(2), REST_PERIOD).is_empty()
    })
}

/// The texels in view. Each field of [`Texel`] is stored in a vector of its own, row by row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TexelMap {
    rect: TexelRect,
    densities: Vec<u8>,
    ages: Vec<u8>,
    /// This is empty if the rule has no extra states to show.
    extra_states: Vec<u8>,
    /// The densities and ages of the previous observation, kept to reuse their allocations.
    #[serde(skip)]
    spare: [Vec<u8>; 2],
    /// The generation that was observed last.
    generation: u64,
    /// The generation from which ages count, or `None` before the first observation.
    first_generation: Option<u64>,
}

impl TexelMap {
    pub fn rect(&self) -> TexelRect {
        self.rect
    }

    /// Prepares for observing a different board. The old board leaves no trails, and cells that are
    /// stable on the new one count their age from the generation `first_generation`.
    pub fn reset(&mut self, first_generation: u64) {
        *self = Self {
            first_generation: Some(first_generation),
            spare: std::mem::take(&mut self.spare),
            ..Self::default()
        };
    }

    /// Returns whether `rect` covers cells that the last observation did not.
    pub fn would_reveal_cells(&self, rect: TexelRect) -> bool {
        !self.rect.area().encloses(rect.area())
    }

    pub fn is_blank(&self) -> bool {
        self.densities.iter().chain(&self.extra_states).fold(0, |any, density| any | density) == 0
    }

    /// Gives every occupied texel the median age. Texels that come into view get that age too, so
    /// no seam shows between the two.
    pub fn equalise_ages(&mut self) {
        let median = self.median_age().unwrap_or(0);
        for (age, &density) in self.ages.iter_mut().zip(&self.densities) {
            *age = if density > 0 { median } else { MAX_AGE };
        }
    }

    /// Makes the texels newborn in which something moves, for when the past is not known. A texel
    /// of many cells keeps its density while a spaceship crosses it, and so would look old.
    pub fn reset_ages_of_moving_texels(&mut self, board: &Snapshot) {
        let rect = self.rect;
        let is_occupied = |index: &usize| self.densities[*index] > 0;
        let moving = if board.tile_count() <= MAX_TILES_TO_RUN {
            let changing = about_to_change(board, rect.area(), REST_PERIOD);
            let indices = changing.iter().filter_map(|cell| rect.index_of(rect.texel_of(cell)));
            Vec::from_iter(indices.filter(is_occupied))
        } else {
            let occupied = Vec::from_iter((0..self.densities.len()).filter(is_occupied));
            let samples = occupied.iter().step_by(occupied.len() / SAMPLED_TEXELS + 1);
            let sample_count = samples.len();
            let area_of = |index: usize| {
                let by = Offset::new((index % rect.width) as i64, (index / rect.width) as i64);
                TexelRect { origin: rect.origin + by, width: 1, height: 1, ..rect }.area()
            };
            let moving_count =
                samples.filter(|&&index| is_sample_moving(board, area_of(index))).count();
            if 3 * moving_count > 2 * sample_count { occupied } else { Vec::new() }
        };
        moving.into_iter().for_each(|index| self.ages[index] = 0);
    }

    /// Returns the median age in a sample of the occupied texels.
    fn median_age(&self) -> Option<u8> {
        let occupied = self.densities.iter().filter(|&&density| density > 0).count();
        let sample = self.texels().filter(|texel| texel.is_alive()).step_by(occupied / 1000 + 1);
        let mut ages: Vec<u8> = sample.map(|texel| texel.age).collect();
        ages.sort_unstable();
        ages.get(ages.len() / 2).copied()
    }

    /// Samples the texels of `rect` from `board`, and updates their ages.
    pub fn observe(&mut self, board: &Snapshot, rect: TexelRect) {
        let generation = board.generation();
        let age_since = |from: u64| age_between(from, generation);
        let [mut densities, mut ages] = std::mem::take(&mut self.spare);
        rasterise(board, rect, &mut densities);
        rasterise_extra_states(board, rect, &mut self.extra_states);
        // A cell that comes into view is assumed to have been there all along, unless it is next to
        // a change. A texel of several cells is assumed to have the median age.
        let generations_watched = self.first_generation.map_or(0, age_since);
        let has_unseen = generations_watched > 0
            && (rect.shift != self.rect.shift || self.would_reveal_cells(rect));
        let median = (has_unseen && rect.shift > 0).then(|| self.median_age()).flatten();
        let unseen_age = median.unwrap_or(generations_watched);
        ages.clear();
        ages.extend(
            densities.iter().map(|&density| if density > 0 { unseen_age } else { MAX_AGE }),
        );
        if has_unseen && rect.shift == 0 {
            self.reset_ages_near_changes(board, rect, &densities, &mut ages);
        }

        match self.first_generation {
            None => self.first_generation = Some(generation),
            Some(_) if rect.shift == self.rect.shift => {
                self.carry_ages(rect, &densities, &mut ages, age_since(self.generation))
            }
            // The texel size has changed, and a texel's age says nothing about the cells in it.
            Some(_) => {}
        }
        self.spare = [
            std::mem::replace(&mut self.densities, densities),
            std::mem::replace(&mut self.ages, ages),
        ];
        self.rect = rect;
        self.generation = generation;
    }

    /// Makes cells newborn if they are next to a cell that has just come into view and is about to
    /// change. Each texel of `rect` must be one cell.
    fn reset_ages_near_changes(
        &self,
        board: &Snapshot,
        rect: TexelRect,
        densities: &[u8],
        ages: &mut [u8],
    ) {
        let is_unseen = |cell| self.rect.shift > 0 || !self.rect.area().contains(cell);
        let changing = about_to_change(board, rect.area(), 1);
        let unseen = changing.iter().filter(|&cell| is_unseen(cell));
        let nearby = unseen.flat_map(|cell| Area::of_cell(cell).grown(1).positions());
        for index in nearby.filter_map(|cell| rect.index_of(rect.texel_of(cell))) {
            ages[index] = if densities[index] > 0 { 0 } else { MAX_AGE };
        }
    }

    /// Updates `ages` where `rect` overlaps the last observation, `elapsed` generations ago.
    fn carry_ages(&self, rect: TexelRect, densities: &[u8], ages: &mut [u8], elapsed: u8) {
        let texels = |rect: TexelRect| TexelRect { shift: 0, ..rect }.area();
        let Some(common) = texels(rect).intersection(texels(self.rect)) else { return };
        let row = |rect: TexelRect, y: i64| {
            let start =
                (y - rect.origin.y) as usize * rect.width + (common.min.x - rect.origin.x) as usize;
            start..start + common.size().width as usize
        };
        // A cell that vanished without a generation passing was erased, and leaves no trail.
        let just_died = if elapsed == 0 { MAX_AGE } else { elapsed / 2 };
        for y in common.min.y..=common.max.y {
            let (new, old) = (row(rect, y), row(self.rect, y));
            let before = self.densities[old.clone()].iter().zip(&self.ages[old]);
            for ((&density, age), (&old_density, &old_age)) in
                densities[new.clone()].iter().zip(&mut ages[new]).zip(before)
            {
                let age_if_changed = if density == 0 { just_died } else { 0 };
                *age = if density == old_density {
                    old_age.saturating_add(elapsed)
                } else {
                    age_if_changed
                };
            }
        }
    }

    /// Returns the texel that holds `cell`, if that is in view.
    #[inline]
    pub fn get(&self, cell: Pos) -> Option<Texel> {
        self.rect.index_of(self.rect.texel_of(cell)).map(|index| self.texel(index))
    }

    #[inline]
    fn texel(&self, index: usize) -> Texel {
        let extra_state = self.extra_states.get(index).copied().unwrap_or(0);
        Texel { density: self.densities[index], age: self.ages[index], extra_state }
    }

    /// Returns all texels, row by row.
    pub fn texels(&self) -> impl ExactSizeIterator<Item = Texel> {
        let texels = self.densities.iter().zip(&self.ages).enumerate();
        texels.map(|(index, (&density, &age))| Texel {
            density,
            age,
            extra_state: self.extra_states.get(index).copied().unwrap_or(0),
        })
    }

    /// Returns every texel's colour, row by row, shaded by density.
    pub fn colours(&self, palette: &Palette) -> Vec<Rgb> {
        let occupied = self.densities.iter().filter(|&&density| density > 0).count().max(1) as f32;
        let mean_density =
            self.densities.iter().map(|&density| u64::from(density)).sum::<u64>() as f32 / occupied;
        // The emptier the picture, the brighter each texel, so that sparse patterns stay visible.
        let sparseness =
            1.0 / (1.0 + (8.0 * occupied / self.densities.len().max(1) as f32).powi(2));
        let (faintest, brightening) = match self.rect.shift {
            0 => (1.0, 0.0),
            _ => (0.3 + 0.7 * sparseness, 0.55 * sparseness),
        };
        let strengths: [u8; 256] = std::array::from_fn(|density| {
            (255.0 * (faintest + (1.0 - faintest) * density as f32 / (1.3 * mean_density))) as u8
        });
        let living: [Rgb; 256] = std::array::from_fn(|age| {
            palette
                .colour(Texel { density: u8::MAX, age: age as u8, extra_state: 0 })
                .mix(palette.theme.text, brightening)
        });
        let colours = self.texels().map(|texel| match texel.density {
            0 => palette.colour(texel),
            _ if texel.extra_state > 0 && self.rect.shift == 0 => palette.colour(texel),
            density => palette
                .colour(Texel { density: 0, age: MAX_AGE, ..texel })
                .blend(living[usize::from(texel.age)], strengths[usize::from(density)]),
        });
        let mut colours: Vec<Rgb> = colours.collect();
        if self.rect.shift > 1 && occupied < GLOW_BELOW_TEXELS {
            self.add_glow(&mut colours, 0.7 * (1.0 - occupied / GLOW_BELOW_TEXELS));
        }
        colours
    }

    /// Returns the colour behind every texel's sprite, row by row.
    pub fn background_colours(&self, palette: &Palette) -> Vec<Rgb> {
        self.texels().map(|texel| palette.background_colour(texel)).collect()
    }

    /// Tints the empty neighbours of each occupied texel, since a single pixel is easily
    /// overlooked.
    fn add_glow(&self, colours: &mut [Rgb], strength: f32) {
        let TexelRect { width, height, .. } = self.rect;
        for index in (0..colours.len()).filter(|&index| self.densities[index] > 0) {
            let (x, y) = (index % width, index / width);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < width && y < height && self.densities[y * width + x] == 0 {
                    colours[y * width + x] = colours[y * width + x].mix(colours[index], strength);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        life::{Size, naive},
        picture::Theme,
    };

    fn rect(corner: i64, side: usize, shift: u32) -> TexelRect {
        TexelRect { origin: Pos::new(corner, corner), width: side, height: side, shift }
    }

    /// Runs `cells` for `generations`, and observes each generation through `rect`.
    fn run_and_observe(cells: Cells, rect: TexelRect, generations: u64) -> (TexelMap, Snapshot) {
        let mut universe = Universe::new(&cells.into());
        let mut map = TexelMap::default();
        for _ in 0..generations {
            map.observe(&universe.clone().into(), rect);
            universe.advance(1).unwrap();
        }
        let board = universe.into();
        map.observe(&board, rect);
        (map, board)
    }

    #[test]
    fn thin_old_machinery_stands_out_in_every_theme() {
        let line = Area::from_corner(Pos::ORIGIN, Size::new(90, 3)).positions();
        let block = naive::drawn("OO/OO");
        let blocks = line.map(|at| block.moved(Offset::new(at.x * 1024, at.y * 9000)));
        let (map, _) = run_and_observe(
            blocks.flat_map(|block| Vec::from_iter(block.iter())).collect(),
            rect(0, 100, 10),
            50,
        );
        for theme in Theme::all() {
            let palette = Palette::new(theme, 0, 0);
            let shown =
                map.texels().zip(map.colours(&palette)).filter(|(texel, _)| texel.is_alive());
            let contrasts: Vec<_> =
                shown.map(|(_, colour)| colour.contrast_with(theme.background)).collect();
            assert!(
                contrasts.len() == 270 && contrasts.iter().all(|&ratio| ratio >= 7.0),
                "{}",
                theme.name
            );
        }
    }

    #[test]
    fn zooming_in_gives_no_cell_the_colour_of_the_texel_that_held_it() {
        // The glider leaves young texels and trails, in which the block lies too.
        let mut cells = naive::drawn(naive::GLIDER);
        cells.add(&naive::drawn("OO/OO").moved(Offset::new(30, 17)));
        let (mut map, board) = run_and_observe(cells, rect(-2, 8, 4), 66);
        map.observe(&board, rect(-8, 50, 0));
        assert_eq!(
            map.get(Pos::new(30, 17)),
            Some(Texel { density: 255, age: 66, extra_state: 0 })
        );
        assert!(map.texels().all(|texel| texel.is_alive() || texel == Texel::EMPTY));
    }

    #[test]
    fn what_comes_into_view_is_old_only_if_it_is_at_rest() {
        let mut cells = naive::drawn("OO/OO").moved(Offset::new(40, 5));
        cells.add(&naive::drawn(naive::GLIDER).moved(Offset::new(12, 12)));
        let (mut map, board) = run_and_observe(cells, rect(0, 10, 0), 80);
        map.observe(&board, rect(0, 50, 0));
        let mut ages = Vec::from_iter(map.texels().filter(|t| t.is_alive()).map(|t| t.age));
        assert_eq!(ages.split_off(4), [0; 5]);
        assert_eq!(ages, [80; 4]);
    }

    #[test]
    fn ages_count_generations_and_survive_a_pan() {
        let mut universe = Universe::new(&naive::drawn("OOO").into());
        let mut map = TexelMap::default();
        for pan in 0..6 {
            map.observe(
                &universe.clone().into(),
                TexelRect { origin: Pos::new(-9 + pan, -9), width: 20, height: 20, shift: 0 },
            );
            universe.advance(1).unwrap();
        }
        assert_eq!(map.get(Pos::new(1, 0)), Some(Texel { density: 255, age: 5, extra_state: 0 }));
        assert_eq!(map.get(Pos::new(1, 1)), Some(Texel { density: 255, age: 0, extra_state: 0 }));
        assert_eq!(map.get(Pos::new(0, 0)), Some(Texel { density: 0, age: 0, extra_state: 0 }));
        assert_eq!(map.get(Pos::new(5, 5)), Some(Texel::EMPTY));
    }
}
