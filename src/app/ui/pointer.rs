//! Handles the pointer over the board: drawing, panning, zooming and picking objects.
//!
//! Events are read one by one, so a fast stroke keeps its corners and a quick click is not lost.

use bevy_egui::egui::{
    self, CursorIcon, Event, Id, MouseWheelUnit, PointerButton, Pos2, Sense, TouchPhase, Ui, Vec2,
};

use super::{app_access::AppAccess, canvas::Canvas, input_device::is_touch, toolbars};
use crate::{
    app::{
        edit::{Editor, Tool, gestures, undo},
        game::Welcome,
        insight::Objects,
        notices::{Notice, Notices},
        request::Request,
        view::View,
    },
    life::Pos,
    picture::Point,
};

/// A press that moves less than this many points is a click.
const MAX_CLICK_MOVEMENT: f32 = 5.0;
const ZOOM_PER_POINT: f32 = 0.0035;
/// A finger can hit cells that are this many points wide.
const FINGER_ZOOM: f64 = 22.0;

/// A button that went down on the board.
#[derive(Clone, Copy)]
pub struct HeldButton {
    button: PointerButton,
    pans: bool,
    pressed_at: Pos2,
    last_at: Pos2,
    /// The cell that was last pointed at. The view may have moved under the pointer since.
    cell: Pos,
}

impl HeldButton {
    fn is_click(&self) -> bool {
        self.last_at.distance(self.pressed_at) < MAX_CLICK_MOVEMENT
    }
}

/// Handles this frame's pointer events. Returns the cell under the pointer, if nothing covers it.
pub fn handle_pointer(
    ui: &Ui,
    canvas: &Canvas,
    app: &mut AppAccess,
    held: &mut Option<HeldButton>,
) -> Option<Pos> {
    let context = ui.ctx();
    let is_on_board = |at: Pos2| {
        canvas.rect.contains(at)
            && context.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let editor = app.get::<Editor>();
    let is_touch = is_touch(context);
    // A newcomer's first tap must not draw a cell that is too small to see.
    let taps_to_zoom = is_touch
        && app.try_get::<Welcome>().is_some()
        && canvas.viewport.zoom() < FINGER_ZOOM / 2.0;
    if is_touch
        && app.shared.hides_controls
        && ui.interact(canvas.rect, Id::new("show controls"), Sense::CLICK).clicked()
    {
        app.shared.hides_controls = false;
        app.change(Notices::clear_temporary_info);
    }
    let primary_button_pans = !is_editing(canvas, app) || taps_to_zoom;
    let is_dragging_a_widget =
        |held: &Option<HeldButton>| held.is_none() && ui.input(|input| input.pointer.any_down());
    let hover = ui.input(|input| input.pointer.hover_pos()).filter(|&at| is_on_board(at));
    let zoom = |factor: f32, app: &mut AppAccess| {
        let anchor = hover.map(|at| canvas.to_viewport_point(at));
        app.change(move |view: &mut View| view.zoom_by(factor.into(), anchor));
    };

    let dismisses_a_menu = egui::Popup::is_any_open(context) && !toolbars::is_flyout_open(context);
    // The control may have gone in this very frame, as a sheet does when it closes.
    let is_on_a_control = context.egui_is_using_pointer();
    for event in ui.input(|input| input.events.clone()) {
        match (event, &mut *held) {
            (Event::PointerButton { pos, button, pressed: true, modifiers }, None)
                if is_on_board(pos) && !dismisses_a_menu && !is_on_a_control =>
            {
                egui::Popup::close_all(context);
                let pans = button != PointerButton::Primary || primary_button_pans;
                *held = Some(HeldButton {
                    button,
                    pans,
                    pressed_at: pos,
                    last_at: pos,
                    cell: canvas.cell_at(pos),
                });
                app.shared.picked_object = None;
                app.shared.highlighted_kind.take_if(|_| is_touch);
                if !pans && modifiers.shift {
                    app.run_with(gestures::press_for_line, canvas.cell_at(pos));
                } else if !pans {
                    app.run_with(gestures::press, canvas.cell_at(pos));
                }
            }
            (Event::PointerMoved(pos), Some(held)) if pos != held.last_at => {
                let moved = held.last_at - pos;
                held.last_at = pos;
                held.cell = canvas.cell_at(pos);
                if held.pans { pan(moved, app) } else { app.run_with(gestures::drag, held.cell) }
            }
            (Event::PointerButton { button, pressed: false, .. }, Some(down))
                if button == down.button =>
            {
                if down.is_click() && taps_to_zoom {
                    let anchor = Some(canvas.to_viewport_point(down.last_at));
                    app.change(move |view: &mut View| {
                        view.zoom_by(FINGER_ZOOM / view.target_zoom(), anchor)
                    });
                } else {
                    release(*down, app);
                }
                *held = None;
            }
            // A second finger has come down, so the gesture is a pinch and its edit is reverted.
            (Event::Touch { phase: TouchPhase::Cancel, .. }, Some(down)) => {
                if !down.pans {
                    app.run(undo::revert_press);
                }
                *held = None;
            }
            (Event::Zoom(factor), _) if hover.is_some() => zoom(factor, app),
            // A wheel scrolls in lines. A trackpad or a touch screen scrolls in points.
            (Event::MouseWheel { unit, delta, modifiers, .. }, _) if hover.is_some() => {
                let is_touch_or_trackpad = unit == MouseWheelUnit::Point;
                let points_per_line =
                    context.options(|options| options.input_options.line_scroll_speed);
                let points = delta * if is_touch_or_trackpad { 1.0 } else { points_per_line };
                if modifiers.command || modifiers.ctrl || !is_touch_or_trackpad && points.x == 0.0 {
                    zoom((points.y * ZOOM_PER_POINT).exp(), app);
                } else {
                    pan(-points, app);
                }
            }
            _ => {}
        }
    }
    // The button may have been released without an event.
    if let Some(held) =
        held.take_if(|held| !ui.input(|input| input.pointer.button_down(held.button)))
    {
        release(held, app);
    }

    let cell = canvas.cell_at(hover.filter(|_| !is_dragging_a_widget(held))?);
    let is_on_selection = || editor.selected(app.grid()).is_some_and(|area| area.contains(cell));
    context.set_cursor_icon(match held {
        Some(HeldButton { pans: true, .. }) => CursorIcon::Grabbing,
        _ if primary_button_pans => CursorIcon::Grab,
        None if editor.tool == Tool::Select && is_on_selection() => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    });
    Some(cell)
}

pub fn pan(by: Vec2, app: &mut AppAccess) {
    app.change(move |view: &mut View| view.pan(Point::new(by.x.into(), by.y.into())));
}

fn release(held: HeldButton, app: &mut AppAccess) {
    if !held.pans {
        app.run_with(gestures::release, held.cell);
    } else if held.is_click() {
        pick_object(held.cell, held.button == PointerButton::Primary, app);
    }
}

/// Returns whether a press would edit the board or the selection.
pub fn is_editing(canvas: &Canvas, app: &AppAccess) -> bool {
    let editor = app.get::<Editor>();
    match editor.tool {
        _ if editor.stamp.is_some() => true,
        // Drawing cells that are too small to see would only do harm.
        Tool::Draw => canvas.viewport.zoom() >= 1.0,
        Tool::Select | Tool::Annotate => true,
        Tool::Inspect => false,
    }
}

/// Opens the card of the object on `cell`, if there is one.
pub fn pick_object(cell: Pos, uses_tool: bool, app: &mut AppAccess) {
    app.shared.picked_object =
        app.get::<Objects>().at(cell, app.grid()).map(|object| (object.clone(), None));
    let meant_to_draw = uses_tool && app.get::<Editor>().tool == Tool::Draw;
    if meant_to_draw && app.shared.picked_object.is_none() {
        app.queue(Notice::info("Zoom in to draw: from here the cells are too small to hit"));
    }
}
