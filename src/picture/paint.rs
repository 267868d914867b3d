//! Draws a field in pixels, with no graphics hardware.

use super::{Field, Palette, Rgb, Viewport};

/// A trail's side, as a share of a live cell's.
pub const TRAIL_SIZE: f32 = 0.62;
/// Below this many pixels a cell is a plain square.
const SMALLEST_ROUNDED: f64 = 4.0;

pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Rgb>,
}

/// How much of a pixel a cell's rounded square covers. Lengths are in cells, from its middle.
pub fn cell_coverage(x: f32, y: f32, pixel: f32) -> f32 {
    const HALF_SIDE: f32 = 0.45;
    const RADIUS: f32 = 0.2;
    let [x, y] = [x, y].map(|along| along.abs() - (HALF_SIDE - RADIUS));
    let outside = (x.max(0.0).powi(2) + y.max(0.0).powi(2)).sqrt() + x.max(y).min(0.0) - RADIUS;
    (0.5 - outside / pixel).clamp(0.0, 1.0)
}

/// `field` must have observed `view`'s window.
pub fn paint(field: &Field, view: Viewport, palette: &Palette) -> Image {
    let window = field.window();
    let (width, height) = (view.size.x as usize, view.size.y as usize);
    let corner = view.corner_of(window.area().min);
    let texel_size = view.zoom() * 2f64.powi(window.shift as i32);
    // For each pixel along an axis: its texel, and its distance from that texel's middle.
    let axis = |pixels: usize, start: f64, texels: usize| -> Vec<Option<(usize, f32)>> {
        let places = (0..pixels).map(|pixel| (pixel as f64 + 0.5 - start) / texel_size);
        places
            .map(|at| {
                (0.0..texels as f64).contains(&at).then(|| (at as usize, at.fract() as f32 - 0.5))
            })
            .collect()
    };
    let (columns, rows) =
        (axis(width, corner.x, window.width), axis(height, corner.y, window.height));
    let texels: Vec<_> = field.texels().zip(field.colours(palette)).collect();

    let shade = |row: Option<(usize, f32)>, column: Option<(usize, f32)>| {
        let ((y, dy), (x, dx)) = (row?, column?);
        let (texel, colour) = texels[y * window.width + x];
        if view.zoom() < SMALLEST_ROUNDED || !palette.shows(texel) {
            return Some(colour);
        }
        let size = if texel.is_alive() { 1.0 } else { TRAIL_SIZE };
        Some(
            palette
                .background
                .mix(colour, cell_coverage(dx / size, dy / size, 1.0 / (size * texel_size as f32))),
        )
    };
    let pixels = rows.iter().flat_map(|&row| columns.iter().map(move |&column| shade(row, column)));
    Image {
        width,
        height,
        pixels: pixels.map(|pixel| pixel.unwrap_or(palette.background)).collect(),
    }
}
