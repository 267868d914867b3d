//! What is in view, and for how long it has been so: the source of age colours and trails.
//!
//! A board keeps no ages. They come from comparing one look at it with the one before,
//! so their cost follows the screen, and sprites and the far view get the same colours.

use super::{Palette, Rgb, Window, raster::rasterise};
use crate::life::{Pos, history::Snapshot};

/// The age of a texel that has been the same for as long as is known, or never lived.
const FOREVER: u8 = u8::MAX;

fn years_between(from: u64, until: u64) -> u8 {
    until.saturating_sub(from).min(FOREVER.into()) as u8
}

/// A cell, or a square of cells when zoomed far out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    /// 0 if empty; otherwise grows with the density.
    pub level: u8,
    /// Generations since it last changed.
    pub age: u8,
}

impl Texel {
    pub const EMPTY: Self = Self { level: 0, age: FOREVER };

    pub fn is_alive(self) -> bool {
        self.level > 0
    }
}

#[derive(Clone, Default)]
pub struct Field {
    window: Window,
    levels: Vec<u8>,
    ages: Vec<u8>,
    /// The look before, kept for its allocation.
    spare: [Vec<u8>; 2],
    generation: u64,
    /// The generation of the first look since the past was forgotten.
    since: Option<u64>,
}

impl Field {
    pub fn window(&self) -> Window {
        self.window
    }

    /// The next look is at another board: it leaves no trails, and all its cells are new.
    pub fn forget(&mut self) {
        self.since = None;
    }

    /// Whether `window` has texels that the last look had not.
    pub fn would_widen(&self, window: Window) -> bool {
        !self.window.area().encloses(window.area())
    }

    /// Makes all in view as old as what has yet to be seen, so that no seam shows between them.
    pub fn level_ages(&mut self) {
        let unseen = self.since.map_or(0, |since| years_between(since, self.generation));
        for (age, &level) in self.ages.iter_mut().zip(&self.levels) {
            *age = if level > 0 { unseen } else { FOREVER };
        }
    }

    pub fn observe(&mut self, board: &Snapshot, window: Window) {
        let generation = board.generation();
        let years = |from: u64| years_between(from, generation);
        let [mut levels, mut ages] = std::mem::take(&mut self.spare);
        rasterise(board, window, &mut levels);
        // What comes into view is taken to have been there all along.
        let unseen = self.since.map_or(0, years);
        ages.clear();
        ages.extend(levels.iter().map(|&level| if level > 0 { unseen } else { FOREVER }));

        match self.since {
            None => self.since = Some(generation),
            Some(_) if window.shift == self.window.shift => {
                self.carry_ages(window, &levels, &mut ages, years(self.generation))
            }
            // A texel's age says nothing of the cells in it, or of those beside it.
            Some(_) => {}
        }
        self.spare =
            [std::mem::replace(&mut self.levels, levels), std::mem::replace(&mut self.ages, ages)];
        (self.window, self.generation) = (window, generation);
    }

    fn carry_ages(&self, window: Window, levels: &[u8], ages: &mut [u8], elapsed: u8) {
        let texels = |w: Window| Window { shift: 0, ..w }.area();
        let Some(common) = texels(window).intersection(texels(self.window)) else { return };
        let row = |w: Window, y: i64| {
            let start = (y - w.origin.y) as usize * w.width + (common.min.x - w.origin.x) as usize;
            start..start + common.size().width as usize
        };
        // A cell that went without a generation passing was erased, and leaves no trail.
        let just_died = if elapsed == 0 { FOREVER } else { elapsed / 2 };
        for y in common.min.y..=common.max.y {
            let (new, old) = (row(window, y), row(self.window, y));
            let before = self.levels[old.clone()].iter().zip(&self.ages[old]);
            for ((&level, age), (&old_level, &old_age)) in
                levels[new.clone()].iter().zip(&mut ages[new]).zip(before)
            {
                let fresh = if level == 0 { just_died } else { 0 };
                *age = if level == old_level { old_age.saturating_add(elapsed) } else { fresh };
            }
        }
    }

    /// The texel that holds `cell`, if that is in view.
    #[inline]
    pub fn get(&self, cell: Pos) -> Option<Texel> {
        let (Window { width, height, .. }, texel) = (self.window, self.window.texel_of(cell));
        let (x, y) = (texel.dx as usize, texel.dy as usize);
        (x < width && y < height)
            .then(|| Texel { level: self.levels[y * width + x], age: self.ages[y * width + x] })
    }

    /// In reading order.
    pub fn texels(&self) -> impl ExactSizeIterator<Item = Texel> {
        self.levels.iter().zip(&self.ages).map(|(&level, &age)| Texel { level, age })
    }

    /// Every texel's colour, in reading order, shaded by density.
    pub fn colours(&self, palette: &Palette) -> impl ExactSizeIterator<Item = Rgb> {
        // The emptier the picture, the stronger its faintest texel, so a lone glider stays visible.
        let occupied = self.levels.iter().filter(|&&level| level > 0).count() as f32
            / self.levels.len().max(1) as f32;
        let faintest = 0.2 + 0.7 / (1.0 + 150.0 * occupied);
        let strengths: [u8; 256] = std::array::from_fn(|level| match level {
            0 => u8::MAX,
            _ => (255.0 * faintest + level as f32 * 1.35 * (1.0 - faintest)) as u8,
        });
        self.texels().map(move |texel| {
            palette.background.blend(palette.colour(texel), strengths[usize::from(texel.level)])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Universe, naive};

    #[test]
    fn ages_count_generations_and_survive_a_pan() {
        let mut universe = Universe::new(&naive::drawn("OOO").into());
        let mut field = Field::default();
        for pan in 0..6 {
            field.observe(
                &universe.clone().into(),
                Window { origin: Pos::new(-9 + pan, -9), width: 20, height: 20, shift: 0 },
            );
            universe.advance(1).unwrap();
        }
        assert_eq!(field.get(Pos::new(1, 0)), Some(Texel { level: 255, age: 5 }));
        assert_eq!(field.get(Pos::new(1, 1)), Some(Texel { level: 255, age: 0 }));
        assert_eq!(field.get(Pos::new(0, 0)), Some(Texel { level: 0, age: 0 }));
        assert_eq!(field.get(Pos::new(5, 5)), Some(Texel::EMPTY));
    }
}
