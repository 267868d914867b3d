//! Colours, and the themes that are loaded from `assets/themes`.

use csscolorparser::Color;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{assets, cancel::Lazy};

/// A colour in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Rgb(pub [u8; 3]);

/// Theme files write a colour as CSS does. Binary formats hold its three bytes.
impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match source.is_human_readable() {
            true => String::deserialize(source)?.try_into().map_err(de::Error::custom),
            false => Deserialize::deserialize(source).map(Self),
        }
    }
}

impl Rgb {
    /// Returns the colour that is `share` of the way to `other`, where 255 is all the way.
    #[inline]
    pub fn blend(self, other: Self, share: u8) -> Self {
        let share = u32::from(share) + u32::from(share >> 7);
        let channel =
            |i: usize| (u32::from(self.0[i]) * (256 - share) + u32::from(other.0[i]) * share) >> 8;
        Self([channel(0) as u8, channel(1) as u8, channel(2) as u8])
    }

    /// Returns the colour that is `share` of the way to `other`, where 1 is all the way.
    pub fn mix(self, other: Self, share: f32) -> Self {
        self.blend(other, (share * 255.0).round() as u8)
    }

    /// Returns the contrast ratio, as WCAG defines it.
    pub fn contrast_with(self, other: Self) -> f32 {
        let [own, other] = [self, other].map(|Self([red, green, blue])| {
            let [red, green, blue, _] = Color::from_rgba8(red, green, blue, 0).to_linear_rgba();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        (own / other).max(other / own)
    }

    /// Returns a vivid colour. `hue` is in degrees.
    pub fn of_hue(hue: f32) -> Self {
        let [red, green, blue, _] = Color::from_hsla(hue % 360.0, 0.8, 0.6, 1.0).to_rgba8();
        Self([red, green, blue])
    }

    /// Mixes like [`Self::mix`], but in linear light, which is how graphics hardware blends.
    #[inline]
    pub fn mix_linear(self, other: Self, share: f32) -> Self {
        const STEPS: f32 = 16_383.0;
        static TABLES: Lazy<([f32; 256], Vec<u8>)> = Lazy::new(|| {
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
    /// The colours of live cells, from newborn to old.
    pub alive: Vec<Rgb>,
    /// The colour of a cell that has just died, which then fades into the background.
    pub trail: Rgb,
    pub panel: Rgb,
    pub text: Rgb,
    pub accent: Rgb,
    #[serde(default)]
    pub glows: bool,
}

static THEMES: Lazy<Vec<Theme>> = Lazy::new(|| {
    let parse = |&(_, bytes)| toml::from_slice(bytes).expect("the built-in themes are tested");
    assets::THEMES.iter().map(parse).collect()
});

impl Theme {
    /// Returns the themes in the order of their file names. The first is the default.
    pub fn all() -> &'static [Self] {
        &THEMES
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|theme| theme.name.eq_ignore_ascii_case(&name.replace('-', " ")))
    }

    pub fn is_light(&self) -> bool {
        self.background.0.iter().map(|&channel| u32::from(channel)).sum::<u32>() > 3 * 128
    }

    /// Returns the colour of a live cell. `maturity` is 0 for a newborn and 1 for an old cell.
    pub fn alive_at(&self, maturity: f32) -> Rgb {
        let along = maturity.clamp(0.0, 1.0) * (self.alive.len() - 1) as f32;
        self.alive[along.floor() as usize].mix(self.alive[along.ceil() as usize], along.fract())
    }

    /// Returns `colour`, moved towards that of text for as long as it is too like the background.
    pub fn made_visible(&self, colour: Rgb) -> Rgb {
        const LEAST_CONTRAST: f32 = 2.0;
        let mut mixed = (0..10_u8).map(|tenths| colour.mix(self.text, f32::from(tenths) / 10.0));
        mixed
            .find(|mixed| mixed.contrast_with(self.background) >= LEAST_CONTRAST)
            .unwrap_or(self.text)
    }

    /// Returns the colour and the strength of the tint on cells that have ever been alive.
    pub fn envelope_tint(&self) -> (Rgb, f32) {
        (self.alive_at(if self.is_light() { 0.67 } else { 1.0 }), 0.3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_theme_is_legible() {
        assert!(Theme::all().len() >= 5 && Theme::all().iter().any(Theme::is_light));
        for theme in Theme::all() {
            let least = if theme.name == "High contrast" { 7.0 } else { 3.0 };
            assert!(theme.text.contrast_with(theme.panel) >= 7.0, "{}", theme.name);
            assert!(theme.accent.contrast_with(theme.panel) >= 4.5, "{}", theme.name);
            assert!(
                theme.alive.iter().all(|&colour| colour.contrast_with(theme.background) >= least),
                "{}",
                theme.name
            );
        }
    }
}
