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
use crate::life::{Area, Cells, Pattern, Pos, Universe, timeline::Snapshot};

/// When zoomed far out, the occupied texels glow if there are fewer than this many.
const FEW_TEXELS: f32 = 600.0;

/// Returns the generations from `from` to `until`, capped at the largest age.
fn years_between(from: u64, until: u64) -> u8 {
    until.saturating_sub(from).min(MAX_AGE.into()) as u8
}

/// Returns the cells of `area` that die or are born in the next generation.
fn about_to_change(board: &Snapshot, area: Area) -> Cells {
    let now = board.planes_within(area.grown(1));
    let mut next = Universe::new(&Pattern::new(now.clone(), board.ruleset(), board.generation()));
    next.advance(1).map_or(Cells::default(), |()| {
        now.live.symmetric_difference(&next.live_cells()).within(area)
    })
}

/// The texels in view. Each field of [`Texel`] is stored in a vector of its own, row by row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TexelMap {
    rect: TexelRect,
    levels: Vec<u8>,
    ages: Vec<u8>,
    /// This is empty if the rule has no extra states to show.
    marks: Vec<u8>,
    /// The densities and ages of the previous observation, kept to reuse their allocations.
    #[serde(skip)]
    spare: [Vec<u8>; 2],
    /// The generation that was observed last.
    generation: u64,
    /// The generation from which ages count, or `None` before the first observation.
    since: Option<u64>,
}

impl TexelMap {
    pub fn rect(&self) -> TexelRect {
        self.rect
    }

    /// Prepares for observing a different board. The old board leaves no trails, and cells that are
    /// stable on the new one count their age from the generation `since`.
    pub fn reset(&mut self, since: u64) {
        *self =
            Self { since: Some(since), spare: std::mem::take(&mut self.spare), ..Self::default() };
    }

    /// Returns whether `rect` covers cells that the last observation did not.
    pub fn would_reveal_cells(&self, window: TexelRect) -> bool {
        !self.rect.area().encloses(window.area())
    }

    pub fn is_blank(&self) -> bool {
        self.levels.iter().chain(&self.marks).fold(0, |any, level| any | level) == 0
    }

    /// Gives every occupied texel the median age. Texels that come into view get that age too, so
    /// no seam shows between the two.
    pub fn equalise_ages(&mut self) {
        let median = self.usual_age().unwrap_or(0);
        for (age, &level) in self.ages.iter_mut().zip(&self.levels) {
            *age = if level > 0 { median } else { MAX_AGE };
        }
    }

    /// Returns the median age in a sample of the occupied texels.
    fn usual_age(&self) -> Option<u8> {
        let occupied = self.levels.iter().filter(|&&level| level > 0).count();
        let sample = self.texels().filter(|texel| texel.is_alive()).step_by(occupied / 1000 + 1);
        let mut ages: Vec<u8> = sample.map(|texel| texel.age).collect();
        ages.sort_unstable();
        ages.get(ages.len() / 2).copied()
    }

    /// Samples the texels of `rect` from `board`, and updates their ages.
    pub fn observe(&mut self, board: &Snapshot, window: TexelRect) {
        let generation = board.generation();
        let years = |from: u64| years_between(from, generation);
        let [mut levels, mut ages] = std::mem::take(&mut self.spare);
        rasterise(board, window, &mut levels);
        rasterise_extra_states(board, window, &mut self.marks);
        // A cell that comes into view is assumed to have been there all along, unless it is next to
        // a change. A texel of several cells is assumed to have the median age.
        let generations_watched = self.since.map_or(0, years);
        let has_unseen = generations_watched > 0
            && (window.shift != self.rect.shift || self.would_reveal_cells(window));
        let median = (has_unseen && window.shift > 0).then(|| self.usual_age()).flatten();
        let unseen_age = median.unwrap_or(generations_watched);
        ages.clear();
        ages.extend(levels.iter().map(|&level| if level > 0 { unseen_age } else { MAX_AGE }));
        if has_unseen && window.shift == 0 {
            self.reset_ages_near_changes(board, window, &levels, &mut ages);
        }

        match self.since {
            None => self.since = Some(generation),
            Some(_) if window.shift == self.rect.shift => {
                self.carry_ages(window, &levels, &mut ages, years(self.generation))
            }
            // The texel size has changed, and a texel's age says nothing about the cells in it.
            Some(_) => {}
        }
        self.spare =
            [std::mem::replace(&mut self.levels, levels), std::mem::replace(&mut self.ages, ages)];
        self.rect = window;
        self.generation = generation;
    }

    /// Makes cells newborn if they are next to a cell that has just come into view and is about to
    /// change. Each texel of `rect` must be one cell.
    fn reset_ages_near_changes(
        &self,
        board: &Snapshot,
        window: TexelRect,
        levels: &[u8],
        ages: &mut [u8],
    ) {
        let is_unseen = |cell| self.rect.shift > 0 || !self.rect.area().contains(cell);
        let changing = about_to_change(board, window.area());
        let unseen = changing.iter().filter(|&cell| is_unseen(cell));
        let nearby = unseen.flat_map(|cell| Area::of_cell(cell).grown(1).positions());
        for index in nearby.filter_map(|cell| window.index_of(window.texel_of(cell))) {
            ages[index] = if levels[index] > 0 { 0 } else { MAX_AGE };
        }
    }

    /// Updates `ages` where `rect` overlaps the last observation, `elapsed` generations ago.
    fn carry_ages(&self, window: TexelRect, levels: &[u8], ages: &mut [u8], elapsed: u8) {
        let texels = |w: TexelRect| TexelRect { shift: 0, ..w }.area();
        let Some(common) = texels(window).intersection(texels(self.rect)) else { return };
        let row = |w: TexelRect, y: i64| {
            let start = (y - w.origin.y) as usize * w.width + (common.min.x - w.origin.x) as usize;
            start..start + common.size().width as usize
        };
        // A cell that vanished without a generation passing was erased, and leaves no trail.
        let just_died = if elapsed == 0 { MAX_AGE } else { elapsed / 2 };
        for y in common.min.y..=common.max.y {
            let (new, old) = (row(window, y), row(self.rect, y));
            let before = self.levels[old.clone()].iter().zip(&self.ages[old]);
            for ((&level, age), (&old_level, &old_age)) in
                levels[new.clone()].iter().zip(&mut ages[new]).zip(before)
            {
                let fresh = if level == 0 { just_died } else { 0 };
                *age = if level == old_level { old_age.saturating_add(elapsed) } else { fresh };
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
        let mark = self.marks.get(index).copied().unwrap_or(0);
        Texel { density: self.levels[index], age: self.ages[index], extra_state: mark }
    }

    /// Returns all texels, row by row.
    pub fn texels(&self) -> impl ExactSizeIterator<Item = Texel> {
        let texels = self.levels.iter().zip(&self.ages).enumerate();
        texels.map(|(index, (&level, &age))| Texel {
            density: level,
            age,
            extra_state: self.marks.get(index).copied().unwrap_or(0),
        })
    }

    /// Returns every texel's colour, row by row, shaded by density.
    pub fn colours(&self, palette: &Palette) -> Vec<Rgb> {
        let occupied = self.levels.iter().filter(|&&level| level > 0).count().max(1) as f32;
        let usual =
            self.levels.iter().map(|&level| u64::from(level)).sum::<u64>() as f32 / occupied;
        // The emptier the picture, the brighter each texel, so that sparse patterns stay visible.
        let sparseness = 1.0 / (1.0 + (8.0 * occupied / self.levels.len().max(1) as f32).powi(2));
        let (faintest, lift) = match self.rect.shift {
            0 => (1.0, 0.0),
            _ => (0.3 + 0.7 * sparseness, 0.55 * sparseness),
        };
        let strengths: [u8; 256] = std::array::from_fn(|level| {
            (255.0 * (faintest + (1.0 - faintest) * level as f32 / (1.3 * usual))) as u8
        });
        let living: [Rgb; 256] = std::array::from_fn(|age| {
            palette
                .colour(Texel { density: u8::MAX, age: age as u8, extra_state: 0 })
                .mix(palette.theme.text, lift)
        });
        let colours = self.texels().map(|texel| match texel.density {
            0 => palette.colour(texel),
            _ if texel.extra_state > 0 && self.rect.shift == 0 => palette.colour(texel),
            level => palette
                .colour(Texel { density: 0, age: MAX_AGE, ..texel })
                .blend(living[usize::from(texel.age)], strengths[usize::from(level)]),
        });
        let mut colours: Vec<Rgb> = colours.collect();
        if self.rect.shift > 1 && occupied < FEW_TEXELS {
            self.add_glow(&mut colours, 0.7 * (1.0 - occupied / FEW_TEXELS));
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
        for index in (0..colours.len()).filter(|&index| self.levels[index] > 0) {
            let (x, y) = (index % width, index / width);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < width && y < height && self.levels[y * width + x] == 0 {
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
        life::{Offset, Size, naive},
        picture::{Theme, theme::tests::contrast},
    };

    fn window(corner: i64, side: usize, shift: u32) -> TexelRect {
        TexelRect { origin: Pos::new(corner, corner), width: side, height: side, shift }
    }

    /// Runs `cells` for `generations`, and observes each generation through `rect`.
    fn watched(cells: Cells, window: TexelRect, generations: u64) -> (TexelMap, Snapshot) {
        let mut universe = Universe::new(&cells.into());
        let mut field = TexelMap::default();
        for _ in 0..generations {
            field.observe(&universe.clone().into(), window);
            universe.advance(1).unwrap();
        }
        let board = universe.into();
        field.observe(&board, window);
        (field, board)
    }

    #[test]
    fn thin_old_machinery_stands_out_in_every_theme() {
        let line = Area::from_corner(Pos::ORIGIN, Size::new(90, 3)).positions();
        let block = naive::drawn("OO/OO");
        let blocks = line.map(|at| block.moved(Offset::new(at.x * 1024, at.y * 9000)));
        let (field, _) = watched(
            blocks.flat_map(|block| Vec::from_iter(block.iter())).collect(),
            window(0, 100, 10),
            50,
        );
        for theme in Theme::all() {
            let palette = Palette::new(theme, 0, 0);
            let shown =
                field.texels().zip(field.colours(&palette)).filter(|(texel, _)| texel.is_alive());
            let contrasts: Vec<_> =
                shown.map(|(_, colour)| contrast(colour, theme.background)).collect();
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
        let (mut field, board) = watched(cells, window(-2, 8, 4), 66);
        field.observe(&board, window(-8, 50, 0));
        assert_eq!(
            field.get(Pos::new(30, 17)),
            Some(Texel { density: 255, age: 66, extra_state: 0 })
        );
        assert!(field.texels().all(|texel| texel.is_alive() || texel == Texel::EMPTY));
    }

    #[test]
    fn what_comes_into_view_is_old_only_if_it_is_at_rest() {
        let mut cells = naive::drawn("OO/OO").moved(Offset::new(40, 5));
        cells.add(&naive::drawn(naive::GLIDER).moved(Offset::new(12, 12)));
        let (mut field, board) = watched(cells, window(0, 10, 0), 80);
        field.observe(&board, window(0, 50, 0));
        let mut ages = Vec::from_iter(field.texels().filter(|t| t.is_alive()).map(|t| t.age));
        assert_eq!(ages.split_off(4), [0; 5]);
        assert_eq!(ages, [80; 4]);
    }

    #[test]
    fn ages_count_generations_and_survive_a_pan() {
        let mut universe = Universe::new(&naive::drawn("OOO").into());
        let mut field = TexelMap::default();
        for pan in 0..6 {
            field.observe(
                &universe.clone().into(),
                TexelRect { origin: Pos::new(-9 + pan, -9), width: 20, height: 20, shift: 0 },
            );
            universe.advance(1).unwrap();
        }
        assert_eq!(field.get(Pos::new(1, 0)), Some(Texel { density: 255, age: 5, extra_state: 0 }));
        assert_eq!(field.get(Pos::new(1, 1)), Some(Texel { density: 255, age: 0, extra_state: 0 }));
        assert_eq!(field.get(Pos::new(0, 0)), Some(Texel { density: 0, age: 0, extra_state: 0 }));
        assert_eq!(field.get(Pos::new(5, 5)), Some(Texel::EMPTY));
    }
}
