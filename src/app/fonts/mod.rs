//! The fonts that are built in, and text in the scripts that they lack.
//!
//! The built-in fonts cover little beyond European alphabets. egui can neither use the system's
//! fonts nor order right-to-left text, so the platform draws whatever they lack:
//!
//! 1. While egui sizes its widgets, such a character counts as one em wide.
//! 2. [`lay_out`] then lays the text out again, leaving a gap of the true width for each span.
//! 3. The caller fills each gap with an image from [`draw`]. For the panels, that is
//!    `ui/system_text.rs`.

mod layout;

use bevy_egui::egui::{FontData, FontDefinitions, FontFamily, FontTweak, epaint::text::FontsView};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
pub use layout::{Gap, GapImage, draw, lay_out, left_to_right};

const PLACEHOLDER_FONT: &str = "placeholder";

pub fn built_in() -> FontDefinitions {
    // egui shows a missing character as the first font's box. Only Hack has one, 0.6 em wide.
    let one_em_wide = FontTweak { scale: 1.0 / 0.6, ..FontTweak::default() };
    let mut fonts = FontDefinitions::empty();
    for (name, data) in [
        ("text", FontData::from_static(UBUNTU_LIGHT)),
        ("monospace", FontData::from_static(HACK_REGULAR)),
        (PLACEHOLDER_FONT, FontData::from_static(HACK_REGULAR).tweak(one_em_wide)),
    ] {
        fonts.font_data.insert(name.into(), data.into());
    }
    fonts.families.insert(FontFamily::Proportional, vec!["text".into(), PLACEHOLDER_FONT.into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["monospace".into(), "text".into()]);
    fonts
}

/// Returns whether `text` has a character that the built-in fonts of `family` lack.
pub fn needs_system_fonts(fonts: &mut FontsView, family: &FontFamily, text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let mut font = fonts.fonts.font(family);
    let fonts_by_character = font.characters();
    text.chars().filter(|character| !character.is_ascii()).any(|character| {
        fonts_by_character.get(&character).is_none_or(|names| names[0] == PLACEHOLDER_FONT)
    })
}
