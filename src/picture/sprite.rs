//! The shape of a cell, for the window's sprites and for pictures alike.

/// A trail's side, as a share of a live cell's. A mere dot, so that it is not taken for one.
pub const TRAIL_SIZE: f32 = 0.3;
/// The side of a cell with its glow, in cells.
pub const GLOW_SIDE: f32 = 2.5;

const HALF_SIDE: f32 = 0.45;
const RADIUS: f32 = 0.2;
/// The opacity of the strongest glow, where it leaves its cell.
const BRIGHTEST: f32 = 0.3;

/// How opaque a rounded square and its glow are at a pixel, to be blended in linear light.
/// Lengths are in cells, from its middle.
pub fn opacity(x: f32, y: f32, pixel: f32, glow: f32) -> f32 {
    let [x, y] = [x, y].map(|along| along.abs() - (HALF_SIDE - RADIUS));
    let outside = (x.max(0.0).powi(2) + y.max(0.0).powi(2)).sqrt() + x.max(y).min(0.0) - RADIUS;
    let nearness = (1.0 - outside / (GLOW_SIDE / 2.0 - HALF_SIDE)).clamp(0.0, 1.0);
    (0.5 - outside / pixel).clamp(glow * BRIGHTEST * nearness.powi(3), 1.0)
}
