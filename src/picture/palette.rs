//! Gives each cell a colour and a size, by its age and its state.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Rgb, Texel, Theme,
    sprite::{MIN_SPRITE_ZOOM, TRAIL_SIZE},
};
use crate::life::Rule;

/// How the states above 1 are shown.
#[derive(Clone, Copy, PartialEq)]
enum FurtherStates {
    /// As backgrounds, if there are any.
    Marks,
    /// As sprites that shrink.
    Dying,
    /// As sprites like those of live cells.
    Equal,
}

/// A theme's colour for every age and state.
#[derive(Clone)]
pub struct Palette {
    /// The colours of live cells, by age.
    alive: [Rgb; 256],
    /// The colours of trails, by the generations since the cell died.
    dead: [Rgb; 256],
    /// The colours of the sprites of the cells in states above 1, by state.
    extra_states: [Rgb; 256],
    /// The colours behind the sprites under a History rule, by state.
    backgrounds: [Rgb; 7],
    pub theme: &'static Theme,
    rule: Rule,
    further_states: FurtherStates,
    /// The number of generations for which a dead cell leaves a trail.
    trail: u8,
    glow: f32,
    /// The `trail` and `glow` that were passed to [`Self::new`], which are all that is serialised
    /// besides the theme's name, `oldest` and the rule.
    settings: (u8, u8),
    /// The age from which a live cell keeps its colour.
    oldest: u8,
}

impl Serialize for Palette {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        (&self.theme.name, self.settings, self.oldest, self.rule).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Palette {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let (name, (trail, glow), oldest, rule): (String, _, _, _) =
            Deserialize::deserialize(source)?;
        let theme = Theme::named(&name).ok_or_else(|| de::Error::custom("no such theme"))?;
        Ok(Self::new(theme, trail, glow).ageing_up_to(oldest).for_rule(rule))
    }
}

impl Palette {
    /// The age from which a cell's colour no longer changes.
    pub const OLD_AGE: u8 = 40;
    pub const LONGEST_TRAIL: u8 = 64;
    pub const DEFAULT_TRAIL: u8 = 12;
    pub const DEFAULT_GLOW: u8 = 50;

    /// Returns a palette for two-state rules. Dead cells fade over `trail` generations, and `glow`
    /// is a percentage.
    pub fn new(theme: &'static Theme, trail: u8, glow: u8) -> Self {
        let maturity = |age: usize| (age as f32).ln_1p() / f32::from(Self::OLD_AGE).ln_1p();
        let freshness = |age: usize| (1.0 - age as f32 / f32::from(trail)).max(0.0).powf(1.5);
        Self {
            alive: std::array::from_fn(|age| theme.alive_at(maturity(age))),
            dead: std::array::from_fn(|age| theme.background.mix(theme.trail, freshness(age))),
            extra_states: [theme.text; 256],
            backgrounds: [theme.background; 7],
            theme,
            rule: Rule::LIFE,
            further_states: FurtherStates::Marks,
            trail,
            settings: (trail, glow),
            oldest: Self::OLD_AGE,
            glow: if theme.glows { f32::from(glow.min(100)) / 100.0 } else { 0.0 },
        }
    }

    /// Gives all cells that are older than `oldest` the colour of that age.
    pub fn ageing_up_to(mut self, oldest: u8) -> Self {
        let colour = self.alive[usize::from(oldest)];
        self.alive[usize::from(oldest)..].fill(colour);
        Self { oldest, ..self }
    }

    /// Adapts the palette to a rule. Further states replace the trails.
    pub fn for_rule(mut self, rule: Rule) -> Self {
        self.rule = rule;
        let theme = self.theme;
        if let Some(table) = rule.table() {
            /// Hues that are this many degrees apart do not repeat.
            const GOLDEN_ANGLE: f32 = 137.5;
            self.extra_states = std::array::from_fn(|state| {
                let given = table.colours.get(state).copied().flatten().map(Rgb);
                theme.made_visible(
                    given.unwrap_or_else(|| Rgb::of_hue(40.0 + GOLDEN_ANGLE * state as f32)),
                )
            });
            self.alive = [self.extra_states[1]; 256];
            self.further_states = FurtherStates::Equal;
        } else if rule.has_dying_states() {
            // The dying states use the theme's range of colours, so live cells get only the first.
            self.alive = [theme.alive_at(0.0); 256];
            self.extra_states = std::array::from_fn(|state| {
                let decay = self.decay_fraction(state as u8);
                theme
                    .alive_at(0.4 + 0.75 * decay)
                    .mix(theme.background, 0.15 + 0.45 * decay * decay)
            });
            self.further_states = FurtherStates::Dying;
        } else if rule.has_marks() {
            let (tint, strength) = theme.envelope_tint();
            // A light theme's young cells are too like the red of a mark.
            if theme.is_light() {
                self.alive = [tint; 256];
            }
            let [envelope, red, grey] =
                [(tint, strength), (Rgb([229, 60, 70]), 0.7), (theme.text, 0.55)]
                    .map(|(colour, share)| theme.background.mix(colour, share));
            self.backgrounds = [theme.background, envelope, envelope, red, red, red, grey];
            self.extra_states[3] = Rgb([255, 255, 255]);
            self.extra_states[5] = Rgb([255, 214, 64]);
        } else {
            return self;
        }
        Self { trail: 0, ..self }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Returns how far a dying cell has decayed, between 0 and 1.
    fn decay_fraction(&self, state: u8) -> f32 {
        (f32::from(state) - 1.25) / (self.rule.state_count() as f32 - 1.75)
    }

    /// Returns the colours of the states above 1, or an even sample if there are more than
    /// `most`.
    pub fn extra_state_colours(&self, most: usize) -> impl Iterator<Item = Rgb> {
        let states = 2..self.rule.state_count() as usize;
        let sample = states.clone().step_by(states.len().div_ceil(most).max(1));
        sample.map(|state| {
            let density = u8::from(self.has_cell_backgrounds() && state % 2 == 1);
            self.colour(Texel { density, age: 0, extra_state: state as u8 })
        })
    }

    /// Returns the strength of the glow, from 0 to 1 in twenty steps. It fades out as cells become
    /// too small to have a shape.
    pub fn glow_at(&self, zoom: f64) -> f32 {
        let fade = ((zoom - MIN_SPRITE_ZOOM) / 2.0).clamp(0.0, 1.0) as f32;
        (self.glow * fade * 20.0).ceil() / 20.0
    }

    /// Returns the number of past generations that can affect a cell's colour.
    pub fn lookback_generations(&self) -> u64 {
        u64::from(self.trail.max(Self::OLD_AGE)) + 1
    }

    /// Returns whether `texel` has a sprite, because it is part of the population or of a trail.
    #[inline]
    pub fn has_sprite(&self, texel: Texel) -> bool {
        self.is_in_population(texel) || texel.age < self.trail
    }

    #[inline]
    pub fn is_in_population(&self, texel: Texel) -> bool {
        texel.is_alive() || texel.extra_state > 0 && self.further_states != FurtherStates::Marks
    }

    /// Returns the side of the texel's sprite, as a fraction of a cell's side.
    pub fn sprite_size(&self, texel: Texel) -> f32 {
        match (texel.is_alive(), texel.extra_state, self.further_states) {
            (true, 0, _) | (_, 1.., FurtherStates::Equal) => 1.0,
            // A marked live cell is smaller, so that its background shows around it.
            (true, ..) => 0.75,
            (false, 1.., FurtherStates::Dying) => {
                0.95 - 0.35 * self.decay_fraction(texel.extra_state)
            }
            _ if self.has_sprite(texel) => TRAIL_SIZE,
            _ => 0.0,
        }
    }

    /// Returns the texel's colour at full density, or its background colour if it has no sprite.
    #[inline]
    pub fn colour(&self, texel: Texel) -> Rgb {
        match (texel.is_alive(), texel.extra_state) {
            (true, 0) => self.alive[usize::from(texel.age)],
            (false, 0) if self.trail == 0 => self.theme.background,
            (false, 0) => self.dead[usize::from(texel.age)],
            (false, _) if self.further_states == FurtherStates::Marks => {
                self.background_colour(texel)
            }
            (_, state) => self.extra_states[usize::from(state)],
        }
    }

    /// Returns the colour of a new cell in one of a table's states.
    pub fn colour_of_state(&self, state: u8) -> Rgb {
        if state == 0 { self.theme.background } else { self.extra_states[usize::from(state)] }
    }

    /// Returns whether marks are shown as coloured backgrounds behind the sprites.
    pub fn has_cell_backgrounds(&self) -> bool {
        self.rule.has_marks()
    }

    #[inline]
    pub fn background_colour(&self, texel: Texel) -> Rgb {
        let state = texel.extra_state.max(texel.is_alive().into());
        self.backgrounds.get(usize::from(state)).copied().unwrap_or(self.theme.background)
    }
}
