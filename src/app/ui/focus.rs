//! Moves the keyboard focus, and keeps the control that has it in view.

use bevy_egui::egui::{
    Context, Event, FocusDirection, Id, Key, Rect, Response, Sense, Ui,
    accesskit::{Action, ActionRequest, TreeId},
};

use super::input_device::InputDevice;
use crate::app::platform;

/// The id of the cell cursor, which is on while it has the focus.
pub const CELL_CURSOR: &str = "cell cursor";

pub fn is_on_cell_cursor(context: &Context) -> bool {
    context.memory(|memory| memory.has_focus(Id::new(CELL_CURSOR)))
}

pub fn toggle_cell_cursor(context: &Context) {
    let is_on = is_on_cell_cursor(context);
    context.memory_mut(|memory| match is_on {
        true => memory.surrender_focus(Id::new(CELL_CURSOR)),
        false => memory.request_focus(Id::new(CELL_CURSOR)),
    });
}

/// Gives `control` the focus if the user works by keyboard and no control has it.
pub fn offer(control: &Response) {
    let is_free = control.ctx.memory(|memory| memory.focused().is_none());
    // Esc may be closing the control's dialog, and the focus would then go with it.
    let is_leaving = control.ctx.input(|input| input.key_pressed(Key::Escape));
    if is_free && !is_leaving && InputDevice::of(&control.ctx) == InputDevice::Keyboard {
        control.request_focus();
    }
}

/// Scrolls to a control that has newly got the focus. Call it before any control is drawn.
pub fn scroll_into_view(context: &Context, last_focused: &mut Option<Id>) {
    let focused = context.memory(|memory| memory.focused());
    let is_new = std::mem::replace(last_focused, focused) != focused;
    let control = focused.filter(|_| is_new).and_then(|id| context.read_response(id));
    if let Some(control) = control.filter(|control| control.interact_rect != control.rect) {
        // egui handles this request while it draws the control, and so within its scroll area.
        let request = ActionRequest {
            action: Action::ScrollIntoView,
            target_tree: TreeId::ROOT,
            target_node: control.id.accesskit_id(),
            data: None,
        };
        context.input_mut(|input| input.events.push(Event::AccessKitActionRequest(request)));
    }
}

/// Returns how many steps the arrow keys or a screen reader move a slider to the right.
pub fn arrow_steps(slider: &Response) -> i32 {
    let has_focus = slider.ctx.memory(|memory| memory.has_focus(slider.id));
    let count = |key, action| {
        slider.ctx.input(|input| {
            let presses = if has_focus { input.num_presses(key) } else { 0 };
            (presses + input.num_accesskit_action_requests(slider.id, action)) as i32
        })
    };
    let steps =
        count(Key::ArrowRight, Action::Increment) - count(Key::ArrowLeft, Action::Decrement);
    if steps != 0 {
        slider.ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    steps
}

/// Adds an unseen last stop, from which Tab goes on to the page around the app.
pub fn add_exit_to_page(ui: &Ui) {
    let exit = ui.interact(Rect::ZERO, Id::new("exit"), Sense::focusable_noninteractive());
    if exit.has_focus() {
        exit.surrender_focus();
        if ui.input(|input| input.key_pressed(Key::Tab) && !input.modifiers.shift) {
            platform::focus_page();
        }
    }
}
