//! Renders a picture's caption and labels in the same fonts as the window's text.

use bevy_egui::egui::{Align, Color32, FontId, Pos2, epaint::text, vec2};

use crate::{
    app::{
        fonts::{self, GapImage},
        platform::system_fonts,
    },
    picture::{Rgb, RgbImage, Theme, annotations::LABEL_WIDTH},
};

/// How a text is set. The lengths are in points.
pub struct TextStyle {
    pub font_size: f32,
    pub wrap_width: f32,
    /// The margin at each side. Those above and below are half as wide.
    pub margin: f32,
    extra_bottom_margin: f32,
}

const CAPTION: TextStyle =
    TextStyle { font_size: 17.0, wrap_width: 420.0, margin: 14.0, extra_bottom_margin: 7.0 };
pub const LABEL: TextStyle =
    TextStyle { font_size: 16.0, wrap_width: LABEL_WIDTH, margin: 5.0, extra_bottom_margin: 0.0 };

pub fn render_caption(words: &str, scale: f32, theme: &Theme) -> RgbImage {
    render(words, CAPTION, scale, theme)
}

pub fn render_label(words: &str, scale: f32, theme: &Theme) -> RgbImage {
    render(words, LABEL, scale, theme)
}

/// Returns `words` as centred lines, with their margins. `scale` is the number of pixels per point.
fn render(words: &str, style: TextStyle, scale: f32, theme: &Theme) -> RgbImage {
    let Rgb([red, green, blue]) = theme.text;
    let colour = Color32::from_rgb(red, green, blue);
    let mut built_in = text::Fonts::new(Default::default(), fonts::built_in());
    let font = FontId::proportional((style.font_size * scale).round());
    let mut job = text::LayoutJob::simple(words.into(), font, colour, style.wrap_width * scale);
    job.halign = Align::Center;
    let (galley, gaps) =
        fonts::lay_out(&mut built_in.with_pixels_per_point(1.0), job, system_fonts::width);
    let frame = galley.rect.expand2(vec2(style.margin, style.margin / 2.0) * scale);

    let width = frame.width() as usize;
    let height = (frame.height() + style.extra_bottom_margin * scale) as usize;
    let mut caption = RgbImage { width, height, pixels: vec![theme.background; width * height] };
    let atlas = built_in.image();
    for row in &galley.rows {
        for glyph in &row.glyphs {
            let corner = row.pos + glyph.pos.to_vec2() + glyph.uv_rect.offset - frame.min.to_vec2();
            let [min, max] = [glyph.uv_rect.min, glyph.uv_rect.max].map(|at| at.map(usize::from));
            overlay(&mut caption, corner, [max[0] - min[0], max[1] - min[1]], |x, y| {
                colour.gamma_multiply_u8(atlas[(min[0] + x, min[1] + y)].a())
            });
        }
    }
    for gap in gaps {
        let GapImage { image, offset } = fonts::draw(&gap.text, gap.font_size, colour);
        let corner = gap.origin + offset - frame.min.to_vec2();
        overlay(&mut caption, corner, image.size, |x, y| image[(x, y)]);
    }
    caption
}

/// Blends a rectangle of pixels over `caption`, with its top left at `corner`.
fn overlay(
    caption: &mut RgbImage,
    corner: Pos2,
    [width, height]: [usize; 2],
    pixel_at: impl Fn(usize, usize) -> Color32,
) {
    let corner = corner.round();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let column = x.wrapping_add_signed(corner.x as isize);
        let row = y.wrapping_add_signed(corner.y as isize);
        if column < caption.width && row < caption.height {
            let [red, green, blue, alpha] = pixel_at(x, y).to_srgba_unmultiplied();
            let pixel = &mut caption.pixels[row * caption.width + column];
            *pixel = pixel.blend(Rgb([red, green, blue]), alpha);
        }
    }
}
