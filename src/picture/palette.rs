//! How each cell looks, by its age and its state.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Rgb, Texel, Theme, paint::MIN_SPRITE_ZOOM, sprite::TRAIL_SIZE};
use crate::life::RuleFamily;

/// A theme's colour for every age and state.
#[derive(Clone)]
pub struct Palette {
    alive: [Rgb; 256],
    dead: [Rgb; 256],
    /// By state, for a sprite and for the ground beneath it.
    marked: [Rgb; 256],
    grounds: [Rgb; 7],
    pub theme: &'static Theme,
    afterlife: RuleFamily,
    trail: u8,
    glow: f32,
    /// The trail and the glow that it was made with.
    asked: (u8, u8),
}

impl Serialize for Palette {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        (&self.theme.name, self.asked, self.afterlife).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Palette {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let (name, (trail, glow), afterlife): (String, _, _) = Deserialize::deserialize(source)?;
        let theme = Theme::named(&name).ok_or_else(|| de::Error::custom("no such theme"))?;
        Ok(Self::new(theme, trail, glow).for_family(afterlife))
    }
}

impl Palette {
    /// The age from which a cell's colour no longer changes.
    pub const OLD_AGE: u8 = 40;
    pub const LONGEST_TRAIL: u8 = 64;
    pub const DEFAULT_TRAIL: u8 = 12;
    pub const DEFAULT_GLOW: u8 = 50;

    /// Dead cells fade over `trail` generations. `glow` is a percentage.
    pub fn new(theme: &'static Theme, trail: u8, glow: u8) -> Self {
        let maturity = |age: usize| (age as f32).ln_1p() / f32::from(Self::OLD_AGE).ln_1p();
        let freshness = |age: usize| (1.0 - age as f32 / f32::from(trail)).max(0.0).powf(1.5);
        Self {
            alive: std::array::from_fn(|age| theme.alive_at(maturity(age))),
            dead: std::array::from_fn(|age| theme.background.mix(theme.trail, freshness(age))),
            marked: [theme.text; 256],
            grounds: [theme.background; 7],
            theme,
            afterlife: RuleFamily::TwoState,
            trail,
            asked: (trail, glow),
            glow: if theme.glows { f32::from(glow.min(100)) / 100.0 } else { 0.0 },
        }
    }

    /// Dying cells and marks take the place of trails.
    pub fn for_family(mut self, afterlife: RuleFamily) -> Self {
        let theme = self.theme;
        match afterlife {
            RuleFamily::TwoState | RuleFamily::Barriers => return self,
            // The theme's colours go to the stages of dying, so the living have only its first.
            RuleFamily::Generations(steps) => {
                self.alive = [theme.alive_at(0.0); 256];
                self.marked = std::array::from_fn(|state| {
                    let stage = Self::stage(state as u8, steps);
                    theme
                        .alive_at(0.4 + 0.75 * stage)
                        .mix(theme.background, 0.15 + 0.45 * stage * stage)
                });
            }
            RuleFamily::History => {
                let (tint, strength) = theme.envelope_tint();
                // A light theme's young cells are too like the red of a mark.
                if theme.is_light() {
                    self.alive = [tint; 256];
                }
                let [envelope, red, grey] =
                    [(tint, strength), (Rgb([229, 60, 70]), 0.7), (theme.text, 0.55)]
                        .map(|(colour, share)| theme.background.mix(colour, share));
                self.grounds = [theme.background, envelope, envelope, red, red, red, grey];
                self.marked[3] = Rgb([255, 255, 255]);
                self.marked[5] = Rgb([255, 214, 64]);
            }
        }
        Self { afterlife, trail: 0, ..self }
    }

    /// How far a dying cell has come, between 0 and 1.
    fn stage(state: u8, steps: u8) -> f32 {
        (f32::from(state) - 1.25) / (f32::from(steps) + 0.25)
    }

    /// The colours of marks and dying cells, or `most` that are spread among them.
    pub fn extra_state_colours(&self, most: usize) -> impl Iterator<Item = Rgb> {
        let states = 2..self.afterlife.state_count() as usize;
        let marks = states.clone().step_by(states.len().div_ceil(most).max(1));
        marks.map(|state| {
            let level = u8::from(self.has_cell_backgrounds() && state % 2 == 1);
            self.colour(Texel { density: level, age: 0, extra_state: state as u8 })
        })
    }

    /// From 0 to 1, in a few steps. It fades out as cells become too small to have a shape.
    pub fn glow_at(&self, zoom: f64) -> f32 {
        let room = ((zoom - MIN_SPRITE_ZOOM) / 2.0).clamp(0.0, 1.0) as f32;
        (self.glow * room * 20.0).ceil() / 20.0
    }

    /// The generations that have a bearing on a cell's colour.
    pub fn lookback_generations(&self) -> u64 {
        u64::from(self.trail.max(Self::OLD_AGE)) + 1
    }

    /// Whether `texel` has a sprite: it is alive, dying or part of a trail.
    #[inline]
    pub fn has_sprite(&self, texel: Texel) -> bool {
        texel.is_alive() || texel.age < self.trail || self.is_dying(texel)
    }

    #[inline]
    fn is_dying(&self, texel: Texel) -> bool {
        texel.extra_state > 0 && self.afterlife.is_generations()
    }

    /// The side of its sprite, as a share of a cell's.
    pub fn sprite_size(&self, texel: Texel) -> f32 {
        match (texel.is_alive(), texel.extra_state, self.afterlife) {
            // Its mark shows around it.
            (true, 1.., _) => 0.75,
            (true, ..) => 1.0,
            (false, 1.., RuleFamily::Generations(steps)) => {
                0.95 - 0.35 * Self::stage(texel.extra_state, steps)
            }
            _ if self.has_sprite(texel) => TRAIL_SIZE,
            _ => 0.0,
        }
    }

    /// At full density. Where it has no sprite, this is its ground.
    #[inline]
    pub fn colour(&self, texel: Texel) -> Rgb {
        match (texel.is_alive(), texel.extra_state) {
            (true, 0) => self.alive[usize::from(texel.age)],
            (false, 0) if self.trail == 0 => self.theme.background,
            (false, 0) => self.dead[usize::from(texel.age)],
            (false, _) if !self.afterlife.is_generations() => self.background_colour(texel),
            (_, state) => self.marked[usize::from(state)],
        }
    }

    /// Whether marks are shown as a ground that the sprites stand on.
    pub fn has_cell_backgrounds(&self) -> bool {
        self.afterlife == RuleFamily::History
    }

    #[inline]
    pub fn background_colour(&self, texel: Texel) -> Rgb {
        let state = texel.extra_state.max(texel.is_alive().into());
        self.grounds.get(usize::from(state)).copied().unwrap_or(self.theme.background)
    }
}
