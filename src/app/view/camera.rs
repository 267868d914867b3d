//! Which part of the board is in view, and how the view glides to where it is sent.
//!
//! Bevy's camera never moves: `f32` would lose whole cells far from the origin. Sprites are
//! placed in screen coordinates from a [`Viewport`] instead.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sighting;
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
pub enum Aim {
    /// Where the user put it.
    #[default]
    Free,
    /// Keeps this area fitted when the window or the panel changes size.
    Frame(Area),
    /// Keeps the whole pattern in view.
    Pattern,
    Object(Sighting),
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
    pub shown: Viewport,
    goal: Viewport,
    pub window_size: Vec2,
    pub margins: Margins,
    pub aim: Aim,
}

impl Default for View {
    fn default() -> Self {
        let shown = Viewport::new(Point::new(1280.0, 640.0), 16.0);
        let window_size = Vec2::new(1280.0, 720.0);
        Self { shown, goal: shown, window_size, margins: default(), aim: Aim::Free }
    }
}

impl View {
    pub fn is_moving(&self) -> bool {
        self.shown != self.goal
    }

    /// The zoom that the view has or is gliding to.
    pub fn zoom(&self) -> f64 {
        self.goal.zoom()
    }

    pub fn middle(&self) -> Pos {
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
        matches!(self.aim, Aim::Pattern | Aim::Object(_))
    }

    pub fn toggle_following(&mut self) {
        self.aim = if self.is_following() { Aim::Free } else { Aim::Pattern };
    }

    pub fn pan(&mut self, pixels: Point) {
        let ratio = self.goal.zoom() / self.shown.zoom();
        self.shown = self.shown.panned(pixels);
        self.goal = self.goal.panned(Point::new(pixels.x * ratio, pixels.y * ratio));
        self.aim = Aim::Free;
    }

    /// About a point, or else the middle. What is followed stays in the middle.
    pub fn zoom_by(&mut self, factor: f64, mut anchor: Option<Point>) {
        match self.aim {
            Aim::Object(_) => anchor = None,
            _ => self.aim = Aim::Free,
        }
        self.goal = self.goal.zoomed_at(self.zoom() * factor, anchor.unwrap_or(self.goal.middle()));
    }

    /// The view that has `area` between the margins, no closer than `closest`.
    fn fitted(&self, area: Area, closest: f64) -> Viewport {
        let (Margins { top_left: a, bottom_right: b }, size) = (self.margins, self.goal.size);
        let (width, height) = ((size.x - a.x - b.x).max(1.0), (size.y - a.y - b.y).max(1.0));
        let cells = self.goal.extent_of(area.grown(1).size());
        let zoom = (width / cells.x).min(height / cells.y);
        let centred = self.goal.centred_on(area).zoomed(zoom.min(closest));
        centred.panned(Point::new((b.x - a.x) / 2.0, (b.y - a.y) / 2.0))
    }

    /// Whether all of `area` is, or is about to be, clear of the margins.
    pub fn shows(&self, area: Area) -> bool {
        let (Margins { top_left, bottom_right }, size) = (self.margins, self.goal.size);
        let slack = self.zoom() / 2.0;
        area.corners().map(|cell| self.goal.middle_of(cell)).iter().all(|at| {
            (top_left.x - slack..=size.x - bottom_right.x + slack).contains(&at.x)
                && (top_left.y - slack..=size.y - bottom_right.y + slack).contains(&at.y)
        })
    }

    pub fn glide_to(&mut self, area: Area) {
        (self.goal, self.aim) = (self.fitted(area, CLOSEST_FIT), Aim::Frame(area));
    }

    /// Shows an area at once, for a new board.
    pub fn cut_to(&mut self, area: Area) {
        self.glide_to(area);
        self.shown = self.goal;
    }

    pub fn resize(&mut self, board: Point, window: Vec2, margins: Margins) {
        let board = Point::new(board.x.clamp(1.0, 8000.0), board.y.clamp(1.0, 8000.0));
        (self.shown.size, self.goal.size, self.window_size) = (board, board, window);
        self.margins = margins;
        if let Aim::Frame(area) = self.aim {
            self.glide_to(area);
        }
    }

    pub fn place(&self) -> Place {
        let ((cell, fraction), zoom) = (self.goal.centre(), self.zoom());
        let follows = matches!(self.aim, Aim::Pattern);
        Place { cell: (cell.x, cell.y), fraction: (fraction.x, fraction.y), zoom, follows }
    }

    pub fn return_to(&mut self, Place { cell, fraction, zoom, follows }: Place) {
        let (cell, fraction) = (Pos::new(cell.0, cell.1), Point::new(fraction.0, fraction.1));
        self.goal = self.goal.zoomed(zoom).centred_at(cell, fraction);
        (self.shown, self.aim) = (self.goal, if follows { Aim::Pattern } else { Aim::Free });
    }
}

/// Where a view is, whatever the window's size. Autosave stores it as it stands here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    cell: (i64, i64),
    fraction: (f64, f64),
    zoom: f64,
    follows: bool,
}

/// A view that follows the pattern goes on doing so.
pub fn fit(mut view: ResMut<View>, grid: Res<Grid>) {
    let follows = matches!(view.aim, Aim::Pattern);
    view.glide_to(whole_board(&grid));
    if follows {
        view.aim = Aim::Pattern;
    }
}

/// Fits the board if none of its cells are in view.
pub fn keep_in_sight(mut view: ResMut<View>, grid: Res<Grid>, mut commands: Commands) {
    match grid.part(view.goal.visible()).bounds() {
        None if grid.bounds().is_some() && !view.is_following() => view.cut_to(whole_board(&grid)),
        _ => commands.run(enlarge_a_speck),
    }
}

/// A view that was fitted to a later board may be far too wide. One placed by hand is left alone.
pub fn enlarge_a_speck(view: Res<View>, grid: Res<Grid>, mut commands: Commands) {
    let is_speck = |Size { width, height }| width.max(height) as f64 * view.zoom() < SPECK;
    let is_fitted = matches!(view.aim, Aim::Frame(_) | Aim::Pattern);
    if is_fitted && view.zoom() < 1.0 && grid.bounds().map(Area::size).is_some_and(is_speck) {
        commands.run(fit);
    }
}

/// A bounded board whole, unless its cells would be lost in it; otherwise the live cells.
pub fn whole_board(grid: &Grid) -> Area {
    let (board, cells) = (grid.ruleset().edges.finite_area(), grid.bounds());
    let is_lost_in =
        |board: &Area, cells: Area| board.size().cells() > (1 << 16).max(16 * cells.size().cells());
    let board = board.filter(|board| !cells.is_some_and(|cells| is_lost_in(board, cells)));
    board.or(cells).unwrap_or(Area::of(Pos::ORIGIN).grown(16))
}

pub(super) fn take_lattice(mut view: ResMut<View>, grid: Res<Grid>) {
    let lattice = grid.ruleset().rule.lattice();
    if view.shown.lattice != lattice {
        (view.shown.lattice, view.goal.lattice) = (lattice, lattice);
        if let Aim::Frame(area) = view.aim {
            view.cut_to(area);
        }
    }
}

pub(super) fn follow(
    mut view: ResMut<View>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    clock: Res<Time<Fixed>>,
    mut last_goal: Local<Option<Viewport>>,
) {
    let view = &mut *view;
    let previous = last_goal.take();
    match &view.aim {
        Aim::Free | Aim::Frame(_) => return,
        Aim::Pattern => {
            let Some(bounds) = grid.bounds() else { return };
            let fitted = view.fitted(bounds, view.goal.zoom());
            // A spaceship's outline wobbles; the view only moves once it has really gone.
            let way = view.goal.way_to(fitted);
            let slack = (2.0 * fitted.zoom()).min(24.0) / way.x.hypot(way.y);
            view.goal = view
                .goal
                .panned(Point::new(way.x * (1.0 - slack).max(0.0), way.y * (1.0 - slack).max(0.0)))
                .zoomed(fitted.zoom());
        }
        Aim::Object(sighting) if sighting.is_on(&grid) => {
            let (area, drift) = sighting.glide_path(&grid, playback.phase_in_frame(&clock));
            view.goal = view.goal.centred_on(area).panned(view.goal.pixels_for(drift));
            // Moving with the object leaves only the first approach to be smoothed.
            if let Some(previous) = previous {
                view.shown =
                    view.shown.panned(previous.zoomed(view.shown.zoom()).way_to(view.goal));
            }
            *last_goal = Some(view.goal);
        }
        Aim::Object(_) => view.aim = Aim::Free,
    }
    let lag = view.shown.way_to(view.goal);
    if lag.x.abs() > view.shown.size.x / 3.0 || lag.y.abs() > view.shown.size.y / 3.0 {
        view.shown = view.goal;
    }
}

pub(super) fn glide(mut view: ResMut<View>, settings: Res<Settings>, time: Res<Time>) {
    let way = view.shown.way_to(view.goal);
    let has_arrived =
        way.x.hypot(way.y) < 0.2 && (view.shown.zoom() / view.goal.zoom() - 1.0).abs() < 1e-3;
    // The first frame after an idle wait is long, and would skip the glide.
    let seconds = time.delta_secs_f64().min(0.05);
    let slowness = if matches!(view.aim, Aim::Pattern) { 3.0 } else { 1.0 };
    view.shown = if has_arrived || settings.reduced_motion {
        view.goal
    } else {
        view.shown.towards(view.goal, 1.0 - (-seconds / (GLIDE * slowness)).exp())
    };
}
