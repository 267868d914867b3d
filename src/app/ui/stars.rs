//! Draws a puzzle's score as a row of three stars.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy_egui::egui::{Mesh, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2};

use super::style::Colours;

/// Draws the stars. The `earned` stars grow in one after another as `seconds` increases.
pub fn draw(ui: &Ui, row: Rect, earned: u8, seconds: f32, colours: Colours) {
    for star in 0..3u8 {
        let x = row.left() + row.width() * (f32::from(star) + 0.5) / 3.0;
        let middle = pos2(x, row.center().y);
        let radius = 0.44 * row.height();
        let grown = (4.0 * seconds - f32::from(star)).clamp(0.0, 1.0) * f32::from(star < earned);
        if grown < 1.0 {
            let faint = Stroke::new(1.0, colours.weak.gamma_multiply(0.6));
            ui.painter().add(Shape::closed_line(star_corners(middle, radius), faint));
        }
        if grown > 0.0 {
            let corners = star_corners(middle, radius * grown);
            let mut fill = Mesh::default();
            corners.iter().chain([&middle]).for_each(|&at| fill.colored_vertex(at, colours.gold));
            (0..10).for_each(|index| fill.add_triangle(10, index, (index + 1) % 10));
            ui.painter().add(fill);
            ui.painter().add(Shape::closed_line(corners, Stroke::new(1.0, colours.gold)));
        }
    }
}

fn star_corners(middle: Pos2, radius: f32) -> Vec<Pos2> {
    let corner = |index: u8| {
        let distance = if index.is_multiple_of(2) { radius } else { 0.48 * radius };
        middle + Vec2::angled(TAU * f32::from(index) / 10.0 - FRAC_PI_2) * distance
    };
    (0..10).map(corner).collect()
}
