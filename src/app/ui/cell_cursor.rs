//! The cell cursor, with which the keyboard does whatever the pointer does on the board.
//!
//! The cursor is a control that covers one cell, and it is on while it has the keyboard focus. So
//! Tab reaches it, the focus ring shows it, and a screen reader names its cell.

use bevy_egui::egui::{
    Context, Event, FocusDirection, Id, Key, Modifiers, Rect, Response, Sense, Ui, Vec2,
    WidgetInfo, WidgetType,
};

use super::{
    app_access::AppAccess, canvas::Canvas, focus, input_device::InputDevice, pointer, status_line,
};
use crate::{
    app::{
        edit::{Editor, Restrictions, gestures},
        game::maker::Marking,
        notices::Notice,
        request::Request,
        view::View,
    },
    life::{Area, Offset, Pos},
    picture::Point,
};

const MIN_SIDE: f32 = 10.0;
const ARROWS: [(Key, Offset); 4] = [
    (Key::ArrowLeft, Offset::new(-1, 0)),
    (Key::ArrowRight, Offset::new(1, 0)),
    (Key::ArrowUp, Offset::new(0, -1)),
    (Key::ArrowDown, Offset::new(0, 1)),
];

#[derive(Default)]
pub struct CellCursor {
    /// The cursor's cell, once it has been used.
    cell: Option<Pos>,
    /// Whether the cursor is held down, as a button holds the pointer. Shift holds it. While a part of a
    /// puzzle is marked it stays down until Enter, because a drag that ends too soon cannot be extended.
    is_dragging: bool,
}

impl CellCursor {
    /// Handles the cursor's keys. Returns its cell while it is on. `clear` is the part of the board
    /// that no overlay covers, and `hovered` is the cell under the pointer.
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        clear: Rect,
        hovered: Option<Pos>,
        app: &mut AppAccess,
    ) -> Option<Pos> {
        let mut cell = self
            .cell
            .filter(|&cell| canvas.rect.contains(canvas.middle_of(cell)))
            .unwrap_or(canvas.cell_at(clear.center()));
        let rect = Rect::from_center_size(
            canvas.middle_of(cell),
            Vec2::splat((canvas.viewport.zoom() as f32).max(MIN_SIDE)),
        );
        let response =
            ui.interact(rect, Id::new(focus::CELL_CURSOR), Sense::focusable_noninteractive());
        describe(&response, cell, app);
        let editor = app.get::<Editor>();
        // A stamp that is pasted under the pointer stays there. Any other that the keyboard has
        // picked up goes to the cursor.
        let is_new_stamp = editor.stamp.is_some() && editor.pointer.is_none();
        if is_new_stamp
            && (hovered.is_none() || ui.egui_wants_keyboard_input())
            && InputDevice::of(ui) == InputDevice::Keyboard
        {
            response.request_focus();
        } else if hovered.is_some() && ui.input(|input| input.pointer.delta() != Vec2::ZERO) {
            // The preview must be where a click would land.
            response.surrender_focus();
        } else if focus::is_on_cell_cursor(ui) && !response.gained_focus() {
            for event in ui.input(|input| input.events.clone()) {
                if let Event::Key { key, pressed: true, repeat, modifiers, .. } = event {
                    cell = self.press_key(ui, (key, modifiers, repeat), cell, canvas, app);
                }
            }
        }
        let is_held = ui.input(|input| input.modifiers.shift) || app.try_get::<Marking>().is_some();
        if !(is_held && focus::is_on_cell_cursor(ui)) {
            self.set_dragging(false, cell, app);
        }
        if !focus::is_on_cell_cursor(ui) {
            return None;
        }
        if response.gained_focus() {
            cell = self.arrive(cell, app);
        }
        let Point { x, y } = canvas.viewport.middle_of(cell);
        let at = canvas.rect.min + Vec2::new(x as f32, y as f32);
        if self.cell.replace(cell) != Some(cell) && !clear.contains(at) {
            pointer::pan(at - clear.clamp(at), app);
        }
        Some(cell)
    }

    fn set_dragging(&mut self, is_dragging: bool, cell: Pos, app: &mut AppAccess) {
        match (std::mem::replace(&mut self.is_dragging, is_dragging), is_dragging) {
            (false, true) => app.run_with(gestures::press, cell),
            (true, false) => app.run_with(gestures::release, cell),
            _ => {}
        }
    }

    /// Returns the cell on which the cursor comes on. The first time, it also explains the keys.
    fn arrive(&self, cell: Pos, app: &mut AppAccess) -> Pos {
        // The draft's card has its own words for marking.
        if self.cell.is_none() && app.try_get::<Marking>().is_none() {
            app.queue(Notice::info(
                "Arrows move the cursor, Enter clicks, and Shift with arrows drags",
            ));
        }
        let zone = app.try_get::<Restrictions>().map(|restrictions| restrictions.zone);
        zone.filter(|zone| !zone.contains(cell)).map_or(cell, Area::centre)
    }

    /// Returns the cursor's cell after the key.
    fn press_key(
        &mut self,
        context: &Context,
        (key, modifiers, is_repeat): (Key, Modifiers, bool),
        cell: Pos,
        canvas: &Canvas,
        app: &mut AppAccess,
    ) -> Pos {
        let is_editing = pointer::is_editing(canvas, app);
        let is_marking = app.try_get::<Marking>().is_some();
        let is_enter = key == Key::Enter && !is_repeat;
        if is_enter && is_marking {
            self.set_dragging(!self.is_dragging, cell, app);
        } else if is_enter && !self.is_dragging {
            app.shared.picked_object = None;
            if is_editing {
                app.run_with(gestures::press, cell);
                app.run_with(gestures::release, cell);
            } else {
                pointer::pick_object(cell, true, app);
            }
        }
        let Some(&(_, direction)) = ARROWS.iter().find(|arrow| arrow.0 == key) else { return cell };
        // Otherwise egui would move the focus to the next control in that direction.
        context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        let is_held = modifiers.shift || is_marking && self.is_dragging;
        let drags = is_held && is_editing && app.get::<Editor>().stamp.is_none();
        let cells_per_point = (1.0 / app.get::<View>().target_zoom()).ceil() as i64;
        let is_long = modifiers.command || modifiers.shift && !drags;
        let next = cell + direction * (cells_per_point * if is_long { 10 } else { 1 });
        let next = if Area::WORLD.contains(next) { next } else { cell };
        if drags {
            self.set_dragging(true, cell, app);
            app.run_with(gestures::drag, next);
        }
        next
    }
}

/// Tells a screen reader about the cursor's cell and about the whole board.
fn describe(response: &Response, cell: Pos, app: &AppAccess) {
    response.widget_info(|| {
        let board = app.grid().present();
        let state = board.ruleset().rule.state_name(board.state_at(cell).number()).to_lowercase();
        let label = format!("Board, cell {}, {}: {state}", cell.x, cell.y);
        WidgetInfo::labeled(WidgetType::Image, true, label)
    });
    let description = status_line::describe_board(app.boards(), app.grid());
    response.ctx.accesskit_node_builder(response.id, |node| node.set_description(description));
}
