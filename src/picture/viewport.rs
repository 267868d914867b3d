//! Converts between the pixels of a view and the cells that they show.

use serde::{Deserialize, Serialize};

use crate::life::{Area, COORDINATE_LIMIT, Lattice, Offset, Pos, Size};

/// A position or an offset on the screen. Positions count from the viewport's top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }
}

/// A rectangle of texels, each a square of 2^`shift` by 2^`shift` cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TexelRect {
    /// The top-left texel, counted in texels.
    pub origin: Pos,
    pub width: usize,
    pub height: usize,
    pub shift: u32,
}

impl TexelRect {
    /// Returns the index of `texel` in row-by-row order, if it is inside the rectangle.
    #[inline]
    pub fn index_of(self, texel: Offset) -> Option<usize> {
        // The comparison is in 64 bits, since a browser's `usize` would drop the high bits.
        let is_inside =
            (texel.dx as u64) < self.width as u64 && (texel.dy as u64) < self.height as u64;
        is_inside.then(|| texel.dy as usize * self.width + texel.dx as usize)
    }

    /// Returns the offset from the top-left texel to the texel that holds `cell`.
    #[inline]
    pub fn texel_of(self, cell: Pos) -> Offset {
        Pos::new(cell.x >> self.shift, cell.y >> self.shift) - self.origin
    }

    /// Returns the cells that the texels cover.
    pub fn area(self) -> Area {
        let end = self.origin + Offset::new(self.width as i64, self.height as i64);
        let in_cells = |texel: Pos| Pos::new(texel.x << self.shift, texel.y << self.shift);
        Area { min: in_cells(self.origin), max: in_cells(end) + Offset::new(-1, -1) }
    }
}

/// A rectangle of pixels, with the position and the zoom at which it shows the board.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// The cell in the middle. It is stored apart from `fraction`, so the view is exact anywhere.
    centre: Pos,
    /// How far into that cell the middle is, from 0 to 1.
    fraction: Point,
    /// The number of pixels per cell.
    zoom: f64,
    pub size: Point,
    pub lattice: Lattice,
}

impl Viewport {
    pub const MAX_ZOOM: f64 = 96.0;
    /// The zoom at which the whole coordinate range is in view.
    const MIN_ZOOM: f64 = 1.0 / (1u64 << 54) as f64;
    /// Texels are at least this many pixels wide, so none falls between two pixels.
    const MIN_TEXEL_PIXELS: f64 = 1.0;
    /// The most texels across a view, so that any graphics hardware can hold them in one texture.
    const MAX_TEXELS_ACROSS: f64 = 8100.0;

    pub fn new(size: Point, zoom: f64) -> Self {
        Self {
            centre: Pos::ORIGIN,
            fraction: Point::default(),
            zoom,
            size,
            lattice: Lattice::Square,
        }
    }

    pub fn zoom(self) -> f64 {
        self.zoom
    }

    /// Returns the cell in the middle, and how far into that cell the middle is.
    pub fn centre(self) -> (Pos, Point) {
        (self.centre, self.fraction)
    }

    pub fn centred_at(self, centre: Pos, fraction: Point) -> Self {
        // Panning by nothing brings the centre and the fraction back within their ranges.
        Self { centre, fraction, ..self }.panned(Point::default())
    }

    /// Returns the middle of the viewport, in pixels.
    pub fn middle(self) -> Point {
        Point::new(self.size.x / 2.0, self.size.y / 2.0)
    }

    fn offset_from_middle(self, point: Point) -> Point {
        Point::new(point.x - self.middle().x, point.y - self.middle().y)
    }

    pub fn zoomed(self, zoom: f64) -> Self {
        Self { zoom: zoom.clamp(Self::MIN_ZOOM, Self::MAX_ZOOM), ..self }
    }

    /// Returns a view of the same cells with `factor` times as many pixels each way.
    pub fn scaled(self, factor: f64) -> Self {
        let size = Point::new((self.size.x * factor).round(), (self.size.y * factor).round());
        Self { zoom: self.zoom * factor, size, ..self }
    }

    /// Zooms so that whatever is at `anchor` stays there.
    pub fn zoomed_at(self, zoom: f64, anchor: Point) -> Self {
        let offset = self.offset_from_middle(anchor);
        self.panned(offset).zoomed(zoom).panned(Point::new(-offset.x, -offset.y))
    }

    /// Moves the view by an offset in pixels.
    pub fn panned(self, by: Point) -> Self {
        let [dx, dy] = self.lattice.display_to_cells([by.x / self.zoom, by.y / self.zoom]);
        let pan_axis = |whole: i64, fraction: f64, cells: f64| {
            let moved = fraction + cells;
            let whole = whole.saturating_add(moved.floor() as i64);
            (whole.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT), moved - moved.floor())
        };
        let (x, fraction_x) = pan_axis(self.centre.x, self.fraction.x, dx);
        let (y, fraction_y) = pan_axis(self.centre.y, self.fraction.y, dy);
        Self { centre: Pos::new(x, y), fraction: Point::new(fraction_x, fraction_y), ..self }
    }

    pub fn centred_on(self, area: Area) -> Self {
        let half = |length: u64| (length % 2) as f64 / 2.0;
        Self {
            centre: area.centre(),
            fraction: Point::new(half(area.size().width), half(area.size().height)),
            ..self
        }
    }

    /// Returns the width and height at which a block of cells is drawn, in cell widths.
    pub fn drawn_size_of(self, Size { width, height }: Size) -> Point {
        let [slant, height] = self.lattice.cells_to_display([0.0, height as f64]);
        Point::new(width as f64 - slant, height)
    }

    /// Converts an offset in cells to an offset in pixels.
    pub fn pixels_for(self, cells: Point) -> Point {
        let [x, y] = self.lattice.cells_to_display([cells.x, cells.y]);
        Point::new(x * self.zoom, y * self.zoom)
    }

    /// Shows all of `area` with a margin, at no more than `max_zoom` pixels per cell.
    pub fn fitted(self, area: Area, max_zoom: f64) -> Self {
        let size = self.drawn_size_of(area.grown(1).size());
        let zoom = (self.size.x / size.x).min(self.size.y / size.y) * 0.88;
        self.centred_on(area).zoomed(zoom.min(max_zoom))
    }

    /// Returns the view that is `share` of the way to `goal`. The anchor of a zoom stays in place.
    pub fn towards(self, goal: Self, share: f64) -> Self {
        let zoom = self.zoom * (goal.zoom / self.zoom).powf(share);
        let is_zooming = (goal.zoom / self.zoom - 1.0).abs() > 1e-6;
        let along = if is_zooming {
            (self.zoom / zoom - 1.0) / (self.zoom / goal.zoom - 1.0)
        } else {
            share
        };
        let offset = self.pixel_offset_to(goal);
        self.panned(Point::new(offset.x * along, offset.y * along)).zoomed(zoom)
    }

    /// Returns the offset from this view's middle to that of `other`, in this view's pixels.
    pub fn pixel_offset_to(self, other: Self) -> Point {
        let cells = other.centre - self.centre;
        self.pixels_for(Point::new(
            cells.dx as f64 + other.fraction.x - self.fraction.x,
            cells.dy as f64 + other.fraction.y - self.fraction.y,
        ))
    }

    pub fn cell_at(self, point: Point) -> Pos {
        let Self { centre, fraction, .. } = self.panned(self.offset_from_middle(point));
        let Pos { x, y } = centre + self.lattice.nearest_cell([fraction.x - 0.5, fraction.y - 0.5]);
        let [x, y] = [x, y].map(|along| along.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT));
        Pos::new(x, y)
    }

    /// Returns the position of the top-left corner of `cell`. For a hexagon, it is the corner of
    /// the rhombus that is drawn instead when zoomed out.
    pub fn corner_of(self, cell: Pos) -> Point {
        self.point_in(cell, 0.0)
    }

    pub fn middle_of(self, cell: Pos) -> Point {
        self.point_in(cell, 0.5)
    }

    fn point_in(self, cell: Pos, share: f64) -> Point {
        let offset =
            self.pixel_offset_to(Self { centre: cell, fraction: Point::new(share, share), ..self });
        Point::new(offset.x + self.size.x / 2.0, offset.y + self.size.y / 2.0)
    }

    /// Returns an area that holds every cell of which any part is in view.
    pub fn visible_area(self) -> Area {
        let corners = Area::spanning(self.cell_at(Point::default()), self.cell_at(self.size));
        corners.grown((self.lattice == Lattice::Hexagonal).into())
    }

    /// Returns the texels that cover the view, at the smallest texel size that the zoom allows.
    pub fn texel_rect(self) -> TexelRect {
        let widest = self.lattice.display_to_cells([self.size.x, self.size.y])[0];
        let texel = (Self::MIN_TEXEL_PIXELS / self.lattice.row_height())
            .max(widest / Self::MAX_TEXELS_ACROSS);
        let shift = (texel / self.zoom).log2().ceil().max(0.0) as u32;
        let Area { min, max } = self.visible_area();
        let origin = Pos::new(min.x >> shift, min.y >> shift);
        let width = ((max.x >> shift) - origin.x + 1) as usize;
        let height = ((max.y >> shift) - origin.y + 1) as usize;
        TexelRect { origin, width, height, shift }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::arbitrary::{self, position};

    fn point_within(width: f64, height: f64) -> impl Strategy<Value = Point> {
        (0.0..width, 0.0..height).prop_map(|(x, y)| Point::new(x, y))
    }

    proptest! {
        #![proptest_config(arbitrary::config(500))]
        #[test]
        fn the_cell_under_a_point_is_the_one_drawn_there_however_far_out(
            centre in prop_oneof![
                position(100),
                position(1_000_000_000_000),
                position(COORDINATE_LIMIT / 2),
            ],
            (zoom, next_zoom) in (0.5..90.0, 0.5..90.0),
            pan in point_within(1.0, 1.0),
            point in point_within(800.0, 600.0),
        ) {
            let view = Viewport::new(Point::new(800.0, 600.0), zoom)
                .centred_on(Area::of_cell(centre))
                .panned(pan);
            let corner = view.corner_of(view.cell_at(point));
            prop_assert!((0.0..view.zoom()).contains(&(point.x - corner.x)));
            prop_assert!((0.0..view.zoom()).contains(&(point.y - corner.y)));

            let goal = view.zoomed_at(next_zoom, point);
            prop_assert_eq!(goal.cell_at(point), view.cell_at(point));
            prop_assert_eq!(view.towards(goal, 0.3).cell_at(point), view.cell_at(point));
        }
    }

    proptest! {
        #![proptest_config(arbitrary::config(300))]
        #[test]
        fn the_hexagon_under_a_point_is_the_nearest_one_and_is_in_view(
            centre in position(1_000_000_000_000),
            zoom in 0.5..90.0,
            point in point_within(800.0, 600.0),
        ) {
            let mut view =
                Viewport::new(Point::new(800.0, 600.0), zoom).centred_on(Area::of_cell(centre));
            view.lattice = Lattice::Hexagonal;
            let distance = |cell| {
                let middle = view.middle_of(cell);
                (middle.x - point.x).hypot(middle.y - point.y)
            };
            let cell = view.cell_at(point);
            let mut nearby = Area::of_cell(cell).grown(2).positions();
            prop_assert!(nearby.all(|other| distance(other) >= distance(cell)));
            prop_assert!(view.visible_area().contains(cell));
        }
    }

    #[test]
    fn the_whole_world_fits_in_a_window_the_size_of_the_screen() {
        let view = Viewport::new(Point::new(800.0, 600.0), 1.0).fitted(Area::WORLD, 10.0);
        assert!(view.texel_rect().area().encloses(Area::WORLD));
        assert!(view.texel_rect().width <= 802 && view.texel_rect().height <= 602);
    }
}
