//! The pointer over the board: drawing, panning, zooming and picking.
//!
//! Events are read one by one, so a fast stroke keeps its corners and a quick click is not lost.

use bevy_egui::egui::{self, CursorIcon, Event, PointerButton, Pos2, Ui};

use super::{Screen, canvas::Canvas};
use crate::{
    app::{
        camera::ViewAction,
        editing::{EditAction, Editor, Tool},
        objects::Objects,
    },
    life::Pos,
    picture::Point,
};

/// A press that moves less than this many points is a click.
const CLICK_REACH: f32 = 5.0;
const ZOOM_PER_WHEEL_POINT: f64 = 0.0035;

/// A button that went down on the board.
#[derive(Clone, Copy)]
pub struct Held {
    button: PointerButton,
    pans: bool,
    pressed_at: Pos2,
    last_at: Pos2,
}

/// Returns the cell under the pointer, if nothing covers it.
pub fn read(ui: &Ui, canvas: &Canvas, screen: &mut Screen) -> Option<Pos> {
    let context = ui.ctx();
    let is_on_board = |at: Pos2| {
        canvas.rect.contains(at)
            && context.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let editor = screen.get::<Editor>();
    // Drawing on cells too small to see would only do harm.
    let left_pans = editor.stamp.is_none()
        && (editor.tool == Tool::Inspect || editor.tool == Tool::Draw && canvas.view.zoom() < 1.0);

    for event in ui.input(|input| input.events.clone()) {
        match (event, screen.state.held) {
            (Event::PointerButton { pos, button, pressed: true, modifiers }, None)
                if is_on_board(pos) && !egui::Popup::is_any_open(context) =>
            {
                let pans = button != PointerButton::Primary || left_pans;
                screen.state.held = Some(Held { button, pans, pressed_at: pos, last_at: pos });
                (screen.state.picked, screen.state.picked_at) = (None, None);
                if !pans {
                    screen.send(EditAction::Press {
                        cell: canvas.cell_at(pos),
                        straight: modifiers.shift,
                    });
                }
            }
            (Event::PointerMoved(pos), Some(held)) => {
                screen.state.held = Some(Held { last_at: pos, ..held });
                let moved = held.last_at - pos;
                match held.pans {
                    true => {
                        screen.send(ViewAction::Pan(Point::new(moved.x.into(), moved.y.into())))
                    }
                    false => screen.send(EditAction::Drag(canvas.cell_at(canvas.rect.clamp(pos)))),
                }
            }
            (Event::PointerButton { pos, button, pressed: false, .. }, Some(held))
                if button == held.button =>
            {
                release(held, pos, canvas, screen)
            }
            _ => {}
        }
    }
    if let Some(held) =
        screen.state.held.filter(|held| !ui.input(|input| input.pointer.button_down(held.button)))
    {
        release(held, held.last_at, canvas, screen);
    }

    let is_elsewhere = screen.state.held.is_none() && ui.input(|input| input.pointer.any_down());
    let at = ui
        .input(|input| input.pointer.hover_pos())
        .filter(|&at| is_on_board(at) && !is_elsewhere)?;
    let factor = ui.input(|input| {
        (f64::from(input.smooth_scroll_delta().y) * ZOOM_PER_WHEEL_POINT).exp()
            * f64::from(input.zoom_delta())
    });
    if factor != 1.0 {
        screen.send(ViewAction::Zoom { factor, anchor: Some(canvas.to_view(at)) });
    }
    let cell = canvas.cell_at(at);
    context.set_cursor_icon(match screen.state.held {
        Some(Held { pans: true, .. }) => CursorIcon::Grabbing,
        _ if left_pans => CursorIcon::Grab,
        None if editor.tool == Tool::Select
            && editor.selected(screen.grid()).is_some_and(|area| area.contains(cell)) =>
        {
            CursorIcon::Move
        }
        _ => CursorIcon::Crosshair,
    });
    Some(cell)
}

fn release(held: Held, at: Pos2, canvas: &Canvas, screen: &mut Screen) {
    screen.state.held = None;
    let cell = canvas.cell_at(canvas.rect.clamp(at));
    if !held.pans {
        screen.send(EditAction::Release(cell));
    } else if at.distance(held.pressed_at) < CLICK_REACH {
        screen.state.picked = screen.get::<Objects>().at(cell, screen.grid().universe()).cloned();
    }
}
