//! Decides which part of the board is in view, and glides smoothly from one view to the next.
//!
//! Bevy's camera never moves: `f32` would lose whole cells far from the origin. Sprites are
//! placed in screen coordinates from a [`Viewport`] instead.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::TrackedObject;
use crate::{
    app::{
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    life::{Annotation, Area, Pos, Size},
    picture::{Point, Viewport},
};

/// The largest zoom that fitting chooses, in pixels per cell.
const MAX_FIT_ZOOM: f64 = 44.0;
/// A pattern that is fewer pixels across than this is hard to see.
const TINY_PATTERN_PIXELS: f64 = 40.0;
/// A glide covers most of its distance in this many seconds.
const GLIDE_SECONDS: f64 = 0.09;

/// What decides where the view is.
#[derive(Clone, Default)]
pub enum CameraMode {
    /// The view stays where the user put it.
    #[default]
    Manual,
    /// Keeps this area fitted when the window or the panel changes size.
    FitArea(Area),
    /// Keeps the whole pattern in view.
    FollowPattern,
    /// Keeps one object in the middle.
    FollowObject(TrackedObject),
}

/// The width that controls cover along each side of the view, in pixels. Fitting avoids it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margins {
    pub top_left: Point,
    pub bottom_right: Point,
}

/// The part of the board that is in view, and the part that the view is gliding to.
#[derive(Resource, Clone)]
pub struct View {
    /// The viewport of this frame. It covers the board's part of the window, which starts at the
    /// window's top-left corner.
    pub current: Viewport,
    /// The viewport that `current` glides towards.
    target: Viewport,
    pub window_size: Vec2,
    pub margins: Margins,
    pub mode: CameraMode,
}

impl Default for View {
    fn default() -> Self {
        let current = Viewport::new(Point::new(1280.0, 640.0), 16.0);
        let window_size = Vec2::new(1280.0, 720.0);
        Self { current, target: current, window_size, margins: default(), mode: CameraMode::Manual }
    }
}

impl View {
    pub fn is_moving(&self) -> bool {
        self.current != self.target
    }

    /// The zoom that the view has or is gliding to.
    pub fn target_zoom(&self) -> f64 {
        self.target.zoom()
    }

    pub fn centre_cell(&self) -> Pos {
        self.target.cell_at(self.target.middle())
    }

    /// Converts a point in the viewport to Bevy's world coordinates.
    pub fn to_world(&self, point: Point) -> Vec2 {
        Vec2::new(
            point.x as f32 - self.window_size.x / 2.0,
            self.window_size.y / 2.0 - point.y as f32,
        )
    }

    pub fn is_following(&self) -> bool {
        matches!(self.mode, CameraMode::FollowPattern | CameraMode::FollowObject(_))
    }

    pub fn toggle_following(&mut self) {
        self.mode =
            if self.is_following() { CameraMode::Manual } else { CameraMode::FollowPattern };
    }

    pub fn pan(&mut self, pixels: Point) {
        let ratio = self.target.zoom() / self.current.zoom();
        self.current = self.current.panned(pixels);
        self.target = self.target.panned(Point::new(pixels.x * ratio, pixels.y * ratio));
        self.mode = CameraMode::Manual;
    }

    /// Zooms about `anchor`, or else about the middle. A followed object stays in the middle.
    pub fn zoom_by(&mut self, factor: f64, mut anchor: Option<Point>) {
        match self.mode {
            CameraMode::FollowObject(_) => anchor = None,
            _ => self.mode = CameraMode::Manual,
        }
        self.target = self
            .target
            .zoomed_at(self.target_zoom() * factor, anchor.unwrap_or(self.target.middle()));
    }

    /// Returns the viewport that fits `area` between the margins, at no more than `max_zoom`.
    fn fitted(&self, area: Area, max_zoom: f64) -> Viewport {
        let Margins { top_left, bottom_right } = self.margins;
        let size = self.target.size;
        let (width, height) = (
            (size.x - top_left.x - bottom_right.x).max(1.0),
            (size.y - top_left.y - bottom_right.y).max(1.0),
        );
        let cells = self.target.drawn_size_of(area.grown(1).size());
        let zoom = (width / cells.x).min(height / cells.y);
        let centred = self.target.centred_on(area).zoomed(zoom.min(max_zoom));
        centred.panned(Point::new(
            (bottom_right.x - top_left.x) / 2.0,
            (bottom_right.y - top_left.y) / 2.0,
        ))
    }

    /// Returns whether all of `area` is clear of the margins once the glide has ended.
    pub fn shows_all_of(&self, area: Area) -> bool {
        let Margins { top_left, bottom_right } = self.margins;
        let size = self.target.size;
        let slack = self.target_zoom() / 2.0;
        area.corners().map(|cell| self.target.middle_of(cell)).iter().all(|at| {
            (top_left.x - slack..=size.x - bottom_right.x + slack).contains(&at.x)
                && (top_left.y - slack..=size.y - bottom_right.y + slack).contains(&at.y)
        })
    }

    pub fn glide_to(&mut self, area: Area) {
        self.target = self.fitted(area, MAX_FIT_ZOOM);
        self.mode = CameraMode::FitArea(area);
    }

    /// Glides until `area` is in the middle. It zooms in to `min_zoom`, or out until the area fits.
    pub fn centre_on(&mut self, area: Area, min_zoom: f64) {
        self.target = self.fitted(area, self.target_zoom().max(min_zoom));
        self.mode = CameraMode::Manual;
    }

    /// Moves the view only if some of `area` is out of sight.
    pub fn bring_into_view(&mut self, area: Area) {
        if !self.shows_all_of(area) {
            self.centre_on(area.grown(4), 0.0);
        }
    }

    /// Fits `area` at once, without a glide.
    pub fn jump_to(&mut self, area: Area) {
        self.glide_to(area);
        self.current = self.target;
    }

    pub fn resize(&mut self, board: Point, window: Vec2, margins: Margins) {
        let board = Point::new(board.x.clamp(1.0, 8000.0), board.y.clamp(1.0, 8000.0));
        self.current.size = board;
        self.target.size = board;
        self.window_size = window;
        self.margins = margins;
        if let CameraMode::FitArea(area) = self.mode {
            self.glide_to(area);
        }
    }

    pub fn to_saved(&self) -> SavedView {
        if let CameraMode::FitArea(area) = self.mode {
            return SavedView::fitting(area);
        }
        let (cell, fraction) = self.target.centre();
        SavedView {
            cell: (cell.x, cell.y),
            fraction: (fraction.x, fraction.y),
            zoom: self.target_zoom(),
            follows: matches!(self.mode, CameraMode::FollowPattern),
            fitted_area: None,
        }
    }

    pub fn restore(&mut self, SavedView { cell, fraction, zoom, follows, fitted_area }: SavedView) {
        let cell = Pos::new(cell.0, cell.1);
        let fraction = Point::new(fraction.0, fraction.1);
        self.target = self.target.zoomed(zoom).centred_at(cell, fraction);
        self.current = self.target;
        self.mode = CameraMode::Manual;
        if let Some(area) = fitted_area.and_then(|area| area.intersection(Area::WORLD)) {
            self.jump_to(area);
        }
        if follows {
            self.mode = CameraMode::FollowPattern;
        }
    }
}

/// A view's position and zoom, independent of the window's size.
///
/// Autosave stores this struct, so its fields are part of a file format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    /// The cell in the middle of the view.
    cell: (i64, i64),
    /// How far into that cell the middle of the view is.
    fraction: (f64, f64),
    zoom: f64,
    pub follows: bool,
    /// The area that the view fits, in place of the position and the zoom.
    fitted_area: Option<Area>,
}

impl SavedView {
    /// The view of an empty board. It shows the origin, with cells that are large enough to hit.
    pub const ORIGIN: Self =
        Self { cell: (0, 0), fraction: (0.5, 0.5), zoom: 18.0, follows: false, fitted_area: None };

    pub fn fitting(area: Area) -> Self {
        Self { fitted_area: Some(area), ..Self::ORIGIN }
    }
}

/// Glides to show the whole board. A view that follows the pattern goes on following it.
pub fn fit_whole_board(mut view: ResMut<View>, grid: Res<Grid>) {
    let follows = matches!(view.mode, CameraMode::FollowPattern);
    view.glide_to(area_to_fit(&grid));
    if follows {
        view.mode = CameraMode::FollowPattern;
    }
}

/// Fits the board if none of its cells are in view.
pub fn keep_cells_in_view(mut view: ResMut<View>, grid: Res<Grid>, mut commands: Commands) {
    match grid.present().cells_within(view.target.visible_area()).bounds() {
        None if grid.present().bounds().is_some() && !view.is_following() => {
            view.jump_to(area_to_fit(&grid))
        }
        _ => commands.run(refit_if_tiny),
    }
}

/// Fits the board again if its cells have become too small to see.
///
/// A view that was fitted to a later generation may be far too wide. A view that the user placed is
/// left alone.
pub fn refit_if_tiny(view: Res<View>, grid: Res<Grid>, mut commands: Commands) {
    let is_tiny = |Size { width, height }| {
        width.max(height) as f64 * view.target_zoom() < TINY_PATTERN_PIXELS
    };
    let is_fitted = matches!(view.mode, CameraMode::FitArea(_) | CameraMode::FollowPattern);
    if is_fitted
        && view.target_zoom() < 1.0
        && grid.present().bounds().map(Area::size).is_some_and(is_tiny)
    {
        commands.run(fit_whole_board);
    }
}

/// Returns the whole of a bounded board, or else the bounds of the cells. The cells' bounds are
/// also used if the board is far larger than they are.
pub fn area_to_fit(grid: &Grid) -> Area {
    let present = grid.present();
    let board = present.ruleset().edges.finite_area();
    let annotated = Annotation::bounds_of(&grid.metadata().annotations).map(|area| area.grown(2));
    let cells = present.bounds().into_iter().chain(annotated).reduce(Area::union);
    let is_far_larger = |board: &Area, cells: Area| {
        board.size().cell_count() > (1 << 16).max(16 * cells.size().cell_count())
    };
    let board = board.filter(|board| !cells.is_some_and(|cells| is_far_larger(board, cells)));
    board.or(cells).unwrap_or(Area::of_cell(Pos::ORIGIN).grown(16))
}

/// Switches the view between squares and hexagons when the rule changes.
pub(super) fn match_lattice_to_rule(mut view: ResMut<View>, grid: Res<Grid>) {
    let lattice = grid.ruleset().rule.lattice();
    if view.current.lattice != lattice {
        view.current.lattice = lattice;
        view.target.lattice = lattice;
        if let CameraMode::FitArea(area) = view.mode {
            view.jump_to(area);
        }
    }
}

/// Moves the view's target along with the pattern or object that is being followed.
pub(super) fn follow_subject(
    mut view: ResMut<View>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    clock: Res<Time<Fixed>>,
    mut previous_target: Local<Option<Viewport>>,
) {
    let view = &mut *view;
    let previous = previous_target.take();
    match &view.mode {
        CameraMode::Manual | CameraMode::FitArea(_) => return,
        CameraMode::FollowPattern => {
            let Some(bounds) = grid.present().bounds() else { return };
            let fitted = view.fitted(bounds, view.target.zoom());
            // A spaceship's bounds wobble, so the view ignores movements of up to two cells.
            let offset = view.target.pixel_offset_to(fitted);
            let dead_zone = (2.0 * fitted.zoom()).min(24.0);
            let fraction = (1.0 - dead_zone / offset.x.hypot(offset.y)).max(0.0);
            let pan = Point::new(offset.x * fraction, offset.y * fraction);
            view.target = view.target.panned(pan).zoomed(fitted.zoom());
        }
        CameraMode::FollowObject(tracked) if tracked.is_on_board(grid.present()) => {
            let (area, drift) =
                tracked.area_and_drift(grid.present(), playback.phase_in_frame(&clock));
            view.target = view.target.centred_on(area).panned(view.target.pixels_for(drift));
            // The view moves in step with the object, so only the first approach is a glide.
            if let Some(previous) = previous {
                view.current = view
                    .current
                    .panned(previous.zoomed(view.current.zoom()).pixel_offset_to(view.target));
            }
            *previous_target = Some(view.target);
        }
        CameraMode::FollowObject(_) => view.mode = CameraMode::Manual,
    }
    // A fast subject would outrun the glide, so a view that lags far behind jumps.
    let lag = view.current.pixel_offset_to(view.target);
    if lag.x.abs() > view.current.size.x / 3.0 || lag.y.abs() > view.current.size.y / 3.0 {
        view.current = view.target;
    }
}

/// Moves the current viewport one frame's distance towards the target.
pub(super) fn glide_towards_target(
    mut view: ResMut<View>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    let offset = view.current.pixel_offset_to(view.target);
    let has_arrived = offset.x.hypot(offset.y) < 0.2
        && (view.current.zoom() / view.target.zoom() - 1.0).abs() < 1e-3;
    // The first frame after an idle wait is long, and would skip the glide.
    let seconds = time.delta_secs_f64().min(0.05);
    let slowness = if matches!(view.mode, CameraMode::FollowPattern) { 3.0 } else { 1.0 };
    view.current = if has_arrived || settings.reduced_motion {
        view.target
    } else {
        view.current.towards(view.target, 1.0 - (-seconds / (GLIDE_SECONDS * slowness)).exp())
    };
}
