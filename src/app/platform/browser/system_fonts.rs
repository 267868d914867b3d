//! Measures and draws a line of text with the browser's fonts.

use bevy_egui::egui::{Color32, ColorImage, Vec2};

use super::host;
pub use super::host::text_width as width;

pub fn draw(
    text: &str,
    font_size: f32,
    colour: Color32,
    [width, height]: [usize; 2],
    origin: Vec2,
) -> Vec<Color32> {
    let bytes =
        host::draw_text(text, font_size, &colour.to_hex(), width, height, origin.x, origin.y);
    ColorImage::from_rgba_unmultiplied([width, height], &bytes).pixels
}
