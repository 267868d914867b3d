//! Measures and draws a line of text with the fonts that are installed.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use bevy_egui::egui::{Color32, Vec2};
use cosmic_text::{Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache};
use unicode_segmentation::UnicodeSegmentation;

const EMOJI_FONT: Family = Family::Name(if cfg!(target_os = "macos") {
    "Apple Color Emoji"
} else if cfg!(windows) {
    "Segoe UI Emoji"
} else {
    "Noto Color Emoji"
});

/// Returns how far `text` advances, in the unit of `font_size`.
pub fn width(text: &str, font_size: f32) -> f32 {
    shape(&mut fonts(), text, font_size).layout_runs().map(|line| line.line_w).fold(0.0, f32::max)
}

/// Returns the pixels of an image of `size`, row by row. The text's baseline begins at `origin`.
pub fn draw(
    text: &str,
    font_size: f32,
    colour: Color32,
    [width, height]: [usize; 2],
    origin: Vec2,
) -> Vec<Color32> {
    let fonts = &mut *fonts();
    let mut buffer = shape(fonts, text, font_size);
    let baseline = buffer.layout_runs().next().map_or(0.0, |line| line.line_y);
    let mut pixels = vec![Color32::TRANSPARENT; width * height];
    let colour = Color::rgb(colour.r(), colour.g(), colour.b());
    buffer.draw(fonts, &mut SwashCache::new(), colour, |x, y, _, _, colour| {
        let x = (x + origin.x as i32) as usize;
        let y = (y + origin.y as i32 - baseline as i32) as usize;
        if x < width && y < height {
            let [red, green, blue, alpha] = colour.as_rgba();
            let pixel = &mut pixels[y * width + x];
            *pixel = pixel.blend(Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        }
    });
    pixels
}

/// The fonts are listed at the first call, which many users never reach.
fn fonts() -> MutexGuard<'static, FontSystem> {
    static FONTS: OnceLock<Mutex<FontSystem>> = OnceLock::new();
    FONTS.get_or_init(|| FontSystem::new().into()).lock().unwrap_or_else(PoisonError::into_inner)
}

fn shape(fonts: &mut FontSystem, text: &str, font_size: f32) -> Buffer {
    let mut buffer = Buffer::new_empty(Metrics::new(font_size, font_size));
    // cosmic-text panics if it has no font at all.
    if !fonts.db().is_empty() {
        // The leading mark keeps the line left-aligned, whatever the direction of its words.
        let line = format!("\u{200E}{}", text.replace(is_line_break, " "));
        // Left to itself, cosmic-text prefers a text font's black and white form of an emoji.
        let spans = line.graphemes(true).map(|grapheme| {
            let family = if is_emoji(grapheme) { EMOJI_FONT } else { Family::SansSerif };
            (grapheme, Attrs::new().family(family))
        });
        buffer.set_rich_text(spans, &Attrs::new(), Shaping::Advanced, None);
        buffer.shape_until_scroll(fonts, false);
    }
    buffer
}

/// Returns whether `grapheme` is from the blocks that hold emoji, or asks to be shown as one.
fn is_emoji(grapheme: &str) -> bool {
    grapheme.contains(|character| {
        matches!(character, '\u{2600}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}' | '\u{FE0F}' | '\u{1F000}'..='\u{1FAFF}')
    })
}

fn is_line_break(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}
