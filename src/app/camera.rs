//! Which part of the board is in view, and how the view glides to where it is sent.
//!
//! Bevy's camera never moves: `f32` would lose whole cells far from the origin. Sprites are
//! placed in screen coordinates from a [`Viewport`] instead.

use bevy::prelude::*;

use super::{
    Stage,
    objects::Sighting,
    playback::{Direction, Playback},
    settings::Settings,
    simulation::Grid,
};
use crate::{
    life::{Area, Pos},
    picture::{Point, Viewport},
};

/// Fitting a few cells does not blow them up beyond this many pixels each.
const CLOSEST_FIT: f64 = 44.0;
/// The glide covers most of its way in this many seconds.
const GLIDE: f64 = 0.09;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>().add_systems(Update, (follow, glide).chain().in_set(Stage::Aim));
}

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

#[derive(Resource, Clone)]
pub struct View {
    /// The board's part of the window, which starts at its top-left corner.
    pub shown: Viewport,
    goal: Viewport,
    pub window_size: Vec2,
    pub aim: Aim,
}

impl Default for View {
    fn default() -> Self {
        let shown = Viewport::new(Point::new(1280.0, 640.0), 16.0);
        Self { shown, goal: shown, window_size: Vec2::new(1280.0, 720.0), aim: Aim::Free }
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
}

pub enum ViewAction {
    /// By so many pixels.
    Pan(Point),
    /// About a point, or else the middle.
    Zoom {
        factor: f64,
        anchor: Option<Point>,
    },
    /// To so many pixels per cell.
    ZoomTo(f64),
    Fit,
    /// Fits the board if none of its cells are in view.
    KeepInSight,
    GlideTo(Area),
    /// Shows an area at once, for a new board.
    CutTo(Area),
    Aim(Aim),
    Resize {
        board: Point,
        window: Vec2,
    },
}

pub fn apply(action: ViewAction, world: &mut World) {
    let view = world.resource_mut::<View>().into_inner();
    match action {
        ViewAction::Pan(by) => {
            let ratio = view.goal.zoom() / view.shown.zoom();
            (view.shown, view.goal) =
                (view.shown.panned(by), view.goal.panned(Point::new(by.x * ratio, by.y * ratio)));
            view.aim = Aim::Free;
        }
        ViewAction::Zoom { factor, anchor } => {
            // What is followed stays in the middle.
            let anchor = anchor.filter(|_| !matches!(view.aim, Aim::Object(_)));
            view.goal = view
                .goal
                .zoomed_at(view.goal.zoom() * factor, anchor.unwrap_or(view.goal.middle()));
            if !matches!(view.aim, Aim::Object(_)) {
                view.aim = Aim::Free;
            }
        }
        ViewAction::GlideTo(area) | ViewAction::CutTo(area) => {
            view.goal = view.goal.fitted(area, CLOSEST_FIT);
            view.aim = Aim::Frame(area);
            if let ViewAction::CutTo(_) = action {
                view.shown = view.goal;
            }
        }
        ViewAction::Aim(aim) => view.aim = aim,
        ViewAction::Resize { board, window } => {
            let board = Point::new(board.x.clamp(1.0, 8000.0), board.y.clamp(1.0, 8000.0));
            (view.shown.size, view.goal.size, view.window_size) = (board, board, window);
            if let Aim::Frame(area) = view.aim {
                view.goal = view.goal.fitted(area, CLOSEST_FIT);
            }
        }
        ViewAction::KeepInSight => {
            let visible = view.goal.visible();
            if world.resource::<Grid>().universe().cells_within(visible).is_empty() {
                apply(ViewAction::CutTo(whole_board(world.resource())), world);
            }
        }
        ViewAction::ZoomTo(zoom) => {
            apply(ViewAction::Zoom { factor: zoom / view.zoom(), anchor: None }, world)
        }
        ViewAction::Fit => apply(ViewAction::GlideTo(whole_board(world.resource())), world),
    }
}

/// A bounded board whole, unless its cells would be lost in it; otherwise the live cells.
pub fn whole_board(grid: &Grid) -> Area {
    let (board, cells) = (grid.universe().ruleset().edges.finite_area(), grid.universe().bounds());
    let is_lost_in =
        |board: &Area, cells: Area| board.size().cells() > (1 << 18).max(16 * cells.size().cells());
    let board = board.filter(|board| !cells.is_some_and(|cells| is_lost_in(board, cells)));
    board.or(cells).unwrap_or(Area::of(Pos::ORIGIN).grown(16))
}

fn follow(
    mut view: ResMut<View>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    mut last_goal: Local<Option<Viewport>>,
) {
    let view = &mut *view;
    let previous = last_goal.take();
    match &view.aim {
        Aim::Free | Aim::Frame(_) => return,
        Aim::Pattern => {
            let Some(bounds) = grid.universe().bounds() else { return };
            let fitted = view.goal.fitted(bounds, view.goal.zoom());
            // A spaceship's outline wobbles; the view only moves once it has really gone.
            let way = view.goal.way_to(fitted);
            let slack = (2.0 * fitted.zoom()).min(24.0) / way.x.hypot(way.y);
            view.goal = view
                .goal
                .panned(Point::new(way.x * (1.0 - slack).max(0.0), way.y * (1.0 - slack).max(0.0)))
                .zoomed(fitted.zoom());
        }
        Aim::Object(sighting) if sighting.is_on(grid.universe()) => {
            let between = if playback.direction() == Some(Direction::Forwards) {
                playback.phase()
            } else {
                0.0
            };
            let (area, drift) = sighting.glide_path(grid.universe(), between);
            view.goal = view
                .goal
                .centred_on(area)
                .panned(Point::new(drift.x * view.zoom(), drift.y * view.zoom()));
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

fn glide(mut view: ResMut<View>, settings: Res<Settings>, time: Res<Time>) {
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
