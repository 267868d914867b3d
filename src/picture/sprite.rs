//! The shape of a cell, for the window's sprites and for pictures alike.

use crate::life::Lattice;

/// The side of a trail's sprite, as a fraction of a live cell's. It is only a dot, so that it is
/// not mistaken for a live cell.
pub const TRAIL_SIZE: f32 = 0.3;
/// The side of a cell with its glow, in cells.
pub const SIDE_WITH_GLOW: f32 = 2.5;
/// Below this many pixels per cell, a picture shows cells as plain squares, and nothing glows.
pub const MIN_SPRITE_ZOOM: f64 = 4.0;

const HALF_SIDE: f32 = 0.45;
const CORNER_RADIUS: f32 = 0.2;
/// The opacity of the strongest glow, where it leaves its cell.
const MAX_GLOW_OPACITY: f32 = 0.3;

/// Returns the opacity of a cell and its glow at a pixel, to be blended in linear light. `x` and
/// `y` count from the cell's middle, and `pixel` is a pixel's width. All three are in cells.
pub fn opacity(lattice: Lattice, x: f32, y: f32, pixel: f32, glow: f32) -> f32 {
    let outside = match lattice {
        Lattice::Square => distance_from_square(x.abs(), y.abs()),
        Lattice::Hexagonal => distance_from_hexagon(x.abs(), y.abs()),
    };
    let nearness = (1.0
        - outside / (SIDE_WITH_GLOW / 2.0 - HALF_SIDE * side_without_glow(lattice)))
    .clamp(0.0, 1.0);
    (0.5 - outside / pixel).clamp(glow * MAX_GLOW_OPACITY * nearness.powi(3), 1.0)
}

/// Returns the side of a square that holds a cell without its glow, in cells.
pub fn side_without_glow(lattice: Lattice) -> f32 {
    (1.0 / lattice.row_height()) as f32
}

/// Replaces `hypot`, which calls into the C library and is too slow to run for every pixel.
fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

/// Returns the distance from the edge of a rounded square, which is negative inside it.
fn distance_from_square(x: f32, y: f32) -> f32 {
    let [x, y] = [x, y].map(|along| along - (HALF_SIDE - CORNER_RADIUS));
    length(x.max(0.0), y.max(0.0)) + x.max(y).min(0.0) - CORNER_RADIUS
}

/// Returns the distance from the edge of a rounded hexagon that has a corner at the top. The
/// distance is negative inside it.
fn distance_from_hexagon(x: f32, y: f32) -> f32 {
    const HEXAGON_CORNER_RADIUS: f32 = CORNER_RADIUS / 2.0;
    let sin_60 = 0.75f32.sqrt();
    let inner = HALF_SIDE - HEXAGON_CORNER_RADIUS;
    // Measure from whichever side is nearer: the upright one, or the slanted one.
    let (out, along) = if x > 0.5 * x + sin_60 * y {
        (x, y)
    } else {
        (0.5 * x + sin_60 * y, sin_60 * x - 0.5 * y)
    };
    let past_the_end = (along.abs() - inner / (2.0 * sin_60)).max(0.0);
    length((out - inner).max(0.0), past_the_end) + (out - inner).min(0.0) - HEXAGON_CORNER_RADIUS
}
