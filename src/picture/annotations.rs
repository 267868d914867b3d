//! Draws labels, arrows and rings over a picture. The window draws its arrows from the same lines.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Point, Rgb, RgbImage, Theme, Viewport};
use crate::life::{Annotation, Area, Pos};

// These lengths are in points.
pub const LINE_WIDTH: f64 = 2.5;
/// A longer label goes on in another line.
pub const LABEL_WIDTH: f32 = 260.0;
const HEAD_LENGTH: f64 = 12.0;
/// A ring's radius, in cells.
pub const RING_RADIUS: f64 = 0.3;

/// Draws a label's text with its margins, at so many pixels per point. Fonts belong to the window.
pub type LabelRenderer = fn(&str, f32, &Theme) -> RgbImage;

/// A board's annotations, with their texts already drawn.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AnnotationLayer {
    labels: Vec<(Pos, Arc<RgbImage>)>,
    arrows: Vec<[Pos; 2]>,
    rings: Vec<Pos>,
    /// The number of pixels per point.
    scale: f64,
}

impl AnnotationLayer {
    /// Without `render_label`, the labels are left out.
    pub fn new(
        annotations: &[Annotation],
        render_label: Option<LabelRenderer>,
        scale: f32,
        theme: &Theme,
    ) -> Self {
        let mut layer = Self { scale: scale.into(), ..Self::default() };
        for annotation in annotations {
            match *annotation {
                Annotation::Label { at, ref text } => layer
                    .labels
                    .extend(render_label.map(|render| (at, render(text, scale, theme).into()))),
                Annotation::Arrow { from, to } => layer.arrows.push([from, to]),
                Annotation::Ring { at } => layer.rings.push(at),
            }
        }
        layer
    }

    /// Returns `area` together with the cells that the annotations cover at this zoom.
    pub fn extend(&self, area: Area, zoom: f64) -> Area {
        let cells = |pixels: usize| (pixels as f64 / 2.0 / zoom).ceil().min(1e9) as i64;
        let labels = self.labels.iter().map(|&(Pos { x, y }, ref image)| {
            let [dx, dy] = [image.width, image.height].map(cells);
            Area::spanning(Pos::new(x - dx, y - dy), Pos::new(x + dx, y + dy))
        });
        let anchors = self.arrows.iter().flatten().chain(&self.rings).copied().map(Area::of_cell);
        labels.chain(anchors).fold(area, Area::union)
    }

    pub fn draw(&self, image: &mut RgbImage, view: Viewport, theme: &Theme) {
        let half_width = LINE_WIDTH * self.scale / 2.0;
        for &arrow in &self.arrows {
            for line in arrow_lines(arrow, view, self.scale) {
                let distance = |at| distance_to_line(at, line);
                stroke(image, line, half_width, half_width, distance, theme.text);
            }
        }
        for &cell in &self.rings {
            let middle = view.middle_of(cell);
            let radius = RING_RADIUS * view.zoom();
            let distance = |at: Point| ((at.x - middle.x).hypot(at.y - middle.y) - radius).abs();
            stroke(image, [middle; 2], radius + half_width, half_width, distance, theme.text);
        }
        for (cell, label) in &self.labels {
            let Point { x, y } = view.middle_of(*cell);
            let left = (x - label.width as f64 / 2.0).round();
            let top = (y - label.height as f64 / 2.0).round();
            for row in pixel_range(top, top + label.height as f64, image.height) {
                for column in pixel_range(left, left + label.width as f64, image.width) {
                    let own =
                        (row as f64 - top) as usize * label.width + (column as f64 - left) as usize;
                    image.pixels[row * image.width + column] = label.pixels[own];
                }
            }
        }
    }
}

/// Returns an arrow's shaft and the two lines of its head, cut to a little more than the view.
pub fn arrow_lines(ends: [Pos; 2], view: Viewport, scale: f64) -> impl Iterator<Item = [Point; 2]> {
    const BARB_ANGLE: f64 = 0.5;
    let [tail, tip] = ends.map(|cell| view.middle_of(cell));
    let backwards = (tail.y - tip.y).atan2(tail.x - tip.x);
    let length = HEAD_LENGTH * scale;
    let barb = |angle: f64| Point::new(tip.x + length * angle.cos(), tip.y + length * angle.sin());
    let starts = [tail, barb(backwards - BARB_ANGLE), barb(backwards + BARB_ANGLE)];
    starts.into_iter().filter_map(move |start| clipped([start, tip], view.size, length))
}

/// Returns the part of a line that is within `margin` of a picture of this size.
fn clipped([from, to]: [Point; 2], size: Point, margin: f64) -> Option<[Point; 2]> {
    let mut first = 0.0_f64;
    let mut last = 1.0_f64;
    for (start, end, side) in [(from.x, to.x, size.x), (from.y, to.y, size.y)] {
        let [a, b] = [-margin, side + margin].map(|edge| (edge - start) / (end - start));
        first = first.max(a.min(b));
        last = last.min(a.max(b));
    }
    (first <= last).then(|| [first, last].map(|share| point_along([from, to], share)))
}

fn point_along([from, to]: [Point; 2], share: f64) -> Point {
    Point::new(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y))
}

fn distance_to_line(at: Point, [from, to]: [Point; 2]) -> f64 {
    let [dx, dy] = [to.x - from.x, to.y - from.y];
    let share = ((at.x - from.x) * dx + (at.y - from.y) * dy) / (dx * dx + dy * dy).max(1e-9);
    let nearest = point_along([from, to], share.clamp(0.0, 1.0));
    (at.x - nearest.x).hypot(at.y - nearest.y)
}

/// Colours the pixels whose `distance` from a shape is under `half_width`. All of them must be
/// within `reach` of the rectangle that has these corners.
fn stroke(
    image: &mut RgbImage,
    [a, b]: [Point; 2],
    reach: f64,
    half_width: f64,
    distance: impl Fn(Point) -> f64,
    colour: Rgb,
) {
    let reach = reach + 1.0;
    for y in pixel_range(a.y.min(b.y) - reach, a.y.max(b.y) + reach, image.height) {
        for x in pixel_range(a.x.min(b.x) - reach, a.x.max(b.x) + reach, image.width) {
            let cover = half_width + 0.5 - distance(Point::new(x as f64 + 0.5, y as f64 + 0.5));
            if cover > 0.0 {
                let pixel = &mut image.pixels[y * image.width + x];
                *pixel = pixel.blend(colour, (255.0 * cover) as u8);
            }
        }
    }
}

fn pixel_range(start: f64, end: f64, length: usize) -> std::ops::Range<usize> {
    start as usize..(end as usize).min(length)
}
