//! Renders a picture's caption in the same font as the window's text.

use bevy_egui::egui::{Align, Color32, FontId, epaint::text, vec2};

use crate::{app::platform, picture::Caption};

// These three lengths are in points.
const FONT_SIZE: f32 = 17.0;
const WRAP_WIDTH: f32 = 420.0;
const MARGIN: f32 = 14.0;

/// Lays out `words` as centred lines, and copies their glyphs from egui's font atlas. `scale` is
/// the number of pixels per point.
pub fn render(words: &str, scale: f32) -> Caption {
    let mut fonts = text::Fonts::new(Default::default(), platform::fonts());
    let font = FontId::proportional((FONT_SIZE * scale).round());
    let mut layout =
        text::LayoutJob::simple(words.into(), font, Color32::WHITE, WRAP_WIDTH * scale);
    layout.halign = Align::Center;
    let galley = fonts.with_pixels_per_point(1.0).layout_job(layout);
    let atlas = fonts.image();
    let frame = galley.rect.expand2(vec2(MARGIN, MARGIN / 2.0) * scale);

    let width = frame.width() as usize;
    let height = (frame.height() + MARGIN * scale / 2.0) as usize;
    let mut coverage = vec![0; width * height];
    for (row, glyph) in galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |g| (row, g)))
    {
        let corner = (row.pos - frame.min + glyph.pos.to_vec2() + glyph.uv_rect.offset).round();
        let [min, max] = [glyph.uv_rect.min, glyph.uv_rect.max].map(|at| at.map(usize::from));
        for (y, atlas_y) in (corner.y as usize..height).zip(min[1]..max[1]) {
            for (x, atlas_x) in (corner.x as usize..width).zip(min[0]..max[0]) {
                let pixel: &mut u8 = &mut coverage[y * width + x];
                *pixel = atlas[(atlas_x, atlas_y)].a().max(*pixel);
            }
        }
    }
    Caption { width, coverage }
}
