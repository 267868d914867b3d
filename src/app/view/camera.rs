//! Which part of the board is in view, and how the view glides to where it is sent.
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
    life::{Area, Pos, Size},
    picture::{Point, Viewport},
};

/// Fitting a few cells does not blow them up beyond this many pixels each.
const CLOSEST_FIT: f64 = 44.0;
/// A pattern of fewer pixels across is hard to make out.
const SPECK: f64 = 40.0;
/// The glide covers most of its way in this many seconds.
const GLIDE: f64 = 0.09;

#[derive(Clone, Default)]
pub enum CameraMode {
    /// Where the user put it.
    #[default]
    Manual,
    /// Keeps this area fitted when the window or the panel changes size.
    FitArea(Area),
    /// Keeps the whole pattern in view.
    FollowPattern,
    FollowObject(TrackedObject),
}

/// What lies under the controls along each side of the view, in pixels. Fitting avoids it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margins {
    pub top_left: Point,
    pub bottom_right: Point,
}

#[derive(Resource)]
pub struct View {
    /// The board's part of the window, which starts at its top-left corner.
    pub current: Viewport,
    goal: Viewport,
    pub window_size: Vec2,
    pub margins: Margins,
    pub mode: CameraMode,
}

impl Default for View {
    fn default() -> Self {
        let shown = Viewport::new(Point::new(1280.0, 640.0), 16.0);
        let window_size = Vec2::new(1280.0, 720.0);
        Self {
            current: shown,
            goal: shown,
            window_size,
            margins: default(),
            mode: CameraMode::Manual,
        }
    }
}

impl View {
    pub fn is_moving(&self) -> bool {
        self.current != self.goal
    }

    /// The zoom that the view has or is gliding to.
    pub fn target_zoom(&self) -> f64 {
        self.goal.zoom()
    }

    pub fn centre_cell(&self) -> Pos {
        self.goal.cell_at(self.goal.middle())
    }

    /// A point of the board's rectangle, in the coordinates of Bevy's camera.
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
        let ratio = self.goal.zoom() / self.current.zoom();
        self.current = self.current.panned(pixels);
        self.goal = self.goal.panned(Point::new(pixels.x * ratio, pixels.y * ratio));
        self.mode = CameraMode::Manual;
    }

    /// About a point, or else the middle. What is followed stays in the middle.
    pub fn zoom_by(&mut self, factor: f64, mut anchor: Option<Point>) {
        match self.mode {
            CameraMode::FollowObject(_) => anchor = None,
            _ => self.mode = CameraMode::Manual,
        }
        self.goal =
            self.goal.zoomed_at(self.target_zoom() * factor, anchor.unwrap_or(self.goal.middle()));
    }

    /// The view that has `area` between the margins, no closer than `closest`.
    fn fitted(&self, area: Area, closest: f64) -> Viewport {
        let Margins { top_left: a, bottom_right: b } = self.margins;
        let size = self.goal.size;
        let (width, height) = ((size.x - a.x - b.x).max(1.0), (size.y - a.y - b.y).max(1.0));
        let cells = self.goal.drawn_size_of(area.grown(1).size());
        let zoom = (width / cells.x).min(height / cells.y);
        let centred = self.goal.centred_on(area).zoomed(zoom.min(closest));
        centred.panned(Point::new((b.x - a.x) / 2.0, (b.y - a.y) / 2.0))
    }

    /// Whether all of `area` is, or is about to be, clear of the margins.
    pub fn shows_all_of(&self, area: Area) -> bool {
        let Margins { top_left, bottom_right } = self.margins;
        let size = self.goal.size;
        let slack = self.target_zoom() / 2.0;
        area.corners().map(|cell| self.goal.middle_of(cell)).iter().all(|at| {
            (top_left.x - slack..=size.x - bottom_right.x + slack).contains(&at.x)
                && (top_left.y - slack..=size.y - bottom_right.y + slack).contains(&at.y)
        })
    }

    pub fn glide_to(&mut self, area: Area) {
        self.goal = self.fitted(area, CLOSEST_FIT);
        self.mode = CameraMode::FitArea(area);
    }

    /// Shows an area at once, for a new board.
    pub fn jump_to(&mut self, area: Area) {
        self.glide_to(area);
        self.current = self.goal;
    }

    pub fn resize(&mut self, board: Point, window: Vec2, margins: Margins) {
        let board = Point::new(board.x.clamp(1.0, 8000.0), board.y.clamp(1.0, 8000.0));
        self.current.size = board;
        self.goal.size = board;
        self.window_size = window;
        self.margins = margins;
        if let CameraMode::FitArea(area) = self.mode {
            self.glide_to(area);
        }
    }

    pub fn to_saved(&self) -> SavedView {
        let (cell, fraction) = self.goal.centre();
        let zoom = self.target_zoom();
        let follows = matches!(self.mode, CameraMode::FollowPattern);
        SavedView { cell: (cell.x, cell.y), fraction: (fraction.x, fraction.y), zoom, follows }
    }

    pub fn restore(&mut self, SavedView { cell, fraction, zoom, follows }: SavedView) {
        let cell = Pos::new(cell.0, cell.1);
        let fraction = Point::new(fraction.0, fraction.1);
        self.goal = self.goal.zoomed(zoom).centred_at(cell, fraction);
        self.current = self.goal;
        self.mode = if follows { CameraMode::FollowPattern } else { CameraMode::Manual };
    }
}

/// Where a view is, whatever the window's size. Autosave stores it as it stands here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    cell: (i64, i64),
    fraction: (f64, f64),
    zoom: f64,
    follows: bool,
}

/// A view that follows the pattern goes on doing so.
pub fn fit_whole_board(mut view: ResMut<View>, grid: Res<Grid>) {
    let follows = matches!(view.mode, CameraMode::FollowPattern);
    view.glide_to(area_to_fit(&grid));
    if follows {
        view.mode = CameraMode::FollowPattern;
    }
}

/// Fits the board if none of its cells are in view.
pub fn keep_cells_in_view(mut view: ResMut<View>, grid: Res<Grid>, mut commands: Commands) {
    match grid.cells_within(view.goal.visible_area()).bounds() {
        None if grid.bounds().is_some() && !view.is_following() => view.jump_to(area_to_fit(&grid)),
        _ => commands.run(refit_if_tiny),
    }
}

/// A view that was fitted to a later board may be far too wide. One placed by hand is left alone.
pub fn refit_if_tiny(view: Res<View>, grid: Res<Grid>, mut commands: Commands) {
    let is_speck = |Size { width, height }| width.max(height) as f64 * view.target_zoom() < SPECK;
    let is_fitted = matches!(view.mode, CameraMode::FitArea(_) | CameraMode::FollowPattern);
    if is_fitted && view.target_zoom() < 1.0 && grid.bounds().map(Area::size).is_some_and(is_speck)
    {
        commands.run(fit_whole_board);
    }
}

/// A bounded board whole, unless its cells would be lost in it; otherwise the live cells.
pub fn area_to_fit(grid: &Grid) -> Area {
    let board = grid.ruleset().edges.finite_area();
    let cells = grid.bounds();
    let is_lost_in = |board: &Area, cells: Area| {
        board.size().cell_count() > (1 << 16).max(16 * cells.size().cell_count())
    };
    let board = board.filter(|board| !cells.is_some_and(|cells| is_lost_in(board, cells)));
    board.or(cells).unwrap_or(Area::of_cell(Pos::ORIGIN).grown(16))
}

pub(super) fn match_lattice_to_rule(mut view: ResMut<View>, grid: Res<Grid>) {
    let lattice = grid.ruleset().rule.lattice();
    if view.current.lattice != lattice {
        view.current.lattice = lattice;
        view.goal.lattice = lattice;
        if let CameraMode::FitArea(area) = view.mode {
            view.jump_to(area);
        }
    }
}

pub(super) fn follow_subject(
    mut view: ResMut<View>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    clock: Res<Time<Fixed>>,
    mut last_goal: Local<Option<Viewport>>,
) {
    let view = &mut *view;
    let previous = last_goal.take();
    match &view.mode {
        CameraMode::Manual | CameraMode::FitArea(_) => return,
        CameraMode::FollowPattern => {
            let Some(bounds) = grid.bounds() else { return };
            let fitted = view.fitted(bounds, view.goal.zoom());
            // A spaceship's outline wobbles; the view only moves once it has really gone.
            let way = view.goal.pixel_offset_to(fitted);
            let slack = (2.0 * fitted.zoom()).min(24.0) / way.x.hypot(way.y);
            view.goal = view
                .goal
                .panned(Point::new(way.x * (1.0 - slack).max(0.0), way.y * (1.0 - slack).max(0.0)))
                .zoomed(fitted.zoom());
        }
        CameraMode::FollowObject(tracked) if tracked.is_on_board(&grid) => {
            let (area, drift) = tracked.area_and_drift(&grid, playback.phase_in_frame(&clock));
            view.goal = view.goal.centred_on(area).panned(view.goal.pixels_for(drift));
            // Moving with the object leaves only the first approach to be smoothed.
            if let Some(previous) = previous {
                view.current = view
                    .current
                    .panned(previous.zoomed(view.current.zoom()).pixel_offset_to(view.goal));
            }
            *last_goal = Some(view.goal);
        }
        CameraMode::FollowObject(_) => view.mode = CameraMode::Manual,
    }
    let lag = view.current.pixel_offset_to(view.goal);
    if lag.x.abs() > view.current.size.x / 3.0 || lag.y.abs() > view.current.size.y / 3.0 {
        view.current = view.goal;
    }
}

pub(super) fn glide_towards_target(
    mut view: ResMut<View>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    let way = view.current.pixel_offset_to(view.goal);
    let has_arrived =
        way.x.hypot(way.y) < 0.2 && (view.current.zoom() / view.goal.zoom() - 1.0).abs() < 1e-3;
    // The first frame after an idle wait is long, and would skip the glide.
    let seconds = time.delta_secs_f64().min(0.05);
    let slowness = if matches!(view.mode, CameraMode::FollowPattern) { 3.0 } else { 1.0 };
    view.current = if has_arrived || settings.reduced_motion {
        view.goal
    } else {
        view.current.towards(view.goal, 1.0 - (-seconds / (GLIDE * slowness)).exp())
    };
}
