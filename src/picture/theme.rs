//! Colour themes, which are data in `assets/themes`.

use std::sync::LazyLock;

use csscolorparser::Color;
use serde::Deserialize;

use super::{Texel, paint::SMALLEST_ROUNDED};
use crate::assets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// `share` of the way to `other`, where 255 is all the way.
    #[inline]
    pub fn blend(self, other: Self, share: u8) -> Self {
        let share = u32::from(share) + u32::from(share >> 7);
        let channel =
            |i: usize| (u32::from(self.0[i]) * (256 - share) + u32::from(other.0[i]) * share) >> 8;
        Self([channel(0) as u8, channel(1) as u8, channel(2) as u8])
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        self.blend(other, (share * 255.0).round() as u8)
    }

    /// The same in linear light, which is how graphics hardware blends.
    #[inline]
    pub fn lit_by(self, other: Self, share: f32) -> Self {
        const STEPS: f32 = 16_383.0;
        static TABLES: LazyLock<([f32; 256], Vec<u8>)> = LazyLock::new(|| {
            let linear = |value| Color::from_rgba8(value as u8, 0, 0, 0).to_linear_rgba()[0];
            let encoded = |step| Color::from_linear_rgba(step as f32 / STEPS, 0.0, 0.0, 0.0);
            let encoded = (0..=STEPS as u32).map(|step| encoded(step).to_rgba8()[0]);
            (std::array::from_fn(linear), encoded.collect())
        });
        let (linear, encoded) = &*TABLES;
        Self(std::array::from_fn(|channel| {
            let [from, to] = [self, other].map(|colour| linear[usize::from(colour.0[channel])]);
            encoded[((from + (to - from) * share) * STEPS + 0.5) as usize]
        }))
    }
}

impl TryFrom<String> for Rgb {
    type Error = csscolorparser::ParseColorError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let [red, green, blue, _] = csscolorparser::parse(&text)?.to_rgba8();
        Ok(Self([red, green, blue]))
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub name: String,
    pub background: Rgb,
    /// From newborn to old.
    pub alive: Vec<Rgb>,
    /// A cell that has just died; it fades from here into the background.
    pub trail: Rgb,
    pub panel: Rgb,
    pub text: Rgb,
    pub accent: Rgb,
    #[serde(default)]
    pub glows: bool,
}

static THEMES: LazyLock<Vec<Theme>> = LazyLock::new(|| {
    let parse = |&(_, bytes)| toml::from_slice(bytes).expect("the built-in themes are tested");
    assets::THEMES.iter().map(parse).collect()
});

impl Theme {
    /// In the order of their file names. The first is the default.
    pub fn all() -> &'static [Self] {
        &THEMES
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|theme| theme.name.eq_ignore_ascii_case(&name.replace('-', " ")))
    }

    pub fn is_light(&self) -> bool {
        self.background.0.iter().map(|&channel| u32::from(channel)).sum::<u32>() > 3 * 128
    }

    /// The colour of a live cell, from 0 for a newborn to 1 for an old one.
    pub fn alive_at(&self, maturity: f32) -> Rgb {
        let along = maturity.clamp(0.0, 1.0) * (self.alive.len() - 1) as f32;
        self.alive[along.floor() as usize].mix(self.alive[along.ceil() as usize], along.fract())
    }
}

/// A theme's colour for every age.
#[derive(Clone)]
pub struct Palette {
    pub background: Rgb,
    /// What stands out most against it.
    pub ink: Rgb,
    alive: [Rgb; 256],
    dead: [Rgb; 256],
    trail: u8,
    glow: f32,
}

impl Palette {
    /// The age from which a cell's colour no longer changes.
    pub const OLD_AGE: u8 = 40;
    pub const LONGEST_TRAIL: u8 = 64;
    pub const DEFAULT_TRAIL: u8 = 12;
    pub const DEFAULT_GLOW: u8 = 50;

    /// Dead cells fade over `trail` generations. `glow` is a percentage.
    pub fn new(theme: &Theme, trail: u8, glow: u8) -> Self {
        let maturity = |age: usize| (age as f32).ln_1p() / f32::from(Self::OLD_AGE).ln_1p();
        let freshness = |age: usize| (1.0 - age as f32 / f32::from(trail)).max(0.0).powf(1.5);
        Self {
            background: theme.background,
            ink: theme.text,
            alive: std::array::from_fn(|age| theme.alive_at(maturity(age))),
            dead: std::array::from_fn(|age| theme.background.mix(theme.trail, freshness(age))),
            trail,
            glow: if theme.glows { f32::from(glow.min(100)) / 100.0 } else { 0.0 },
        }
    }

    /// From 0 to 1, in a few steps. It fades out as cells become too small to have a shape.
    pub fn glow_at(&self, zoom: f64) -> f32 {
        let room = ((zoom - SMALLEST_ROUNDED) / 2.0).clamp(0.0, 1.0) as f32;
        (self.glow * room * 20.0).ceil() / 20.0
    }

    /// The generations that have a bearing on a cell's colour.
    pub fn memory(&self) -> u64 {
        u64::from(self.trail.max(Self::OLD_AGE)) + 1
    }

    /// Whether `texel` is alive or part of a trail.
    #[inline]
    pub fn shows(&self, texel: Texel) -> bool {
        texel.is_alive() || texel.age < self.trail
    }

    /// At full density.
    #[inline]
    pub fn colour(&self, texel: Texel) -> Rgb {
        (if texel.is_alive() { &self.alive } else { &self.dead })[usize::from(texel.age)]
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// As WCAG defines it.
    pub fn contrast(a: Rgb, b: Rgb) -> f32 {
        let luminance = |colour: Rgb| {
            let [r, g, b] = colour
                .0
                .map(|c| f32::from(c) / 255.0)
                .map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) });
            0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
        };
        (luminance(a) / luminance(b)).max(luminance(b) / luminance(a))
    }

    #[test]
    fn every_theme_is_legible() {
        assert!(Theme::all().len() >= 5 && Theme::all().iter().any(Theme::is_light));
        for theme in Theme::all() {
            let least = if theme.name == "High contrast" { 7.0 } else { 3.0 };
            assert!(contrast(theme.text, theme.panel) >= 7.0, "{}", theme.name);
            assert!(contrast(theme.accent, theme.panel) >= 4.5, "{}", theme.name);
            assert!(
                theme.alive.iter().all(|&colour| contrast(colour, theme.background) >= least),
                "{}",
                theme.name
            );
        }
    }
}
