//! A drop-down list that works with the pointer and with the keyboard.

use bevy_egui::egui::{ComboBox, FocusDirection, Key, Response, Ui};

use super::input_device::InputDevice;

/// Shows `combo` with `options`, each of which is a value, a name and a tooltip. Returns the list's
/// button, and the value that was chosen.
pub fn show<'a, T: Copy + PartialEq>(
    ui: &mut Ui,
    combo: ComboBox,
    current: T,
    options: impl Iterator<Item = (T, &'a str, &'a str)>,
) -> (Response, Option<T>) {
    let is_keyboard = InputDevice::of(ui) == InputDevice::Keyboard;
    let shown = combo.show_ui(ui, |ui| {
        let entry = |(value, name, tooltip): (T, &str, &str)| {
            let entry = ui.selectable_label(value == current, name);
            (value, if tooltip.is_empty() { entry } else { entry.on_hover_text(tooltip) })
        };
        let entries: Vec<(T, Response)> = options.map(entry).collect();
        let chosen = entries.iter().find(|(_, entry)| entry.clicked()).map(|entry| entry.0);
        if chosen.is_some() {
            ui.close();
        } else if is_keyboard {
            let position =
                |is_wanted: &dyn Fn(&(T, Response)) -> bool| entries.iter().position(is_wanted);
            let focused = ui.memory(|memory| memory.focused());
            let index = match position(&|entry| Some(entry.1.id) == focused) {
                Some(index) => index.saturating_add_signed(arrow_steps_down(ui)),
                None => position(&|entry| entry.0 == current).unwrap_or(0),
            };
            if let Some((_, entry)) = entries.get(index).filter(|entry| Some(entry.1.id) != focused)
            {
                entry.request_focus();
            }
        }
        chosen
    });
    let chosen = shown.inner.flatten();
    if chosen.is_some() && is_keyboard {
        shown.response.request_focus();
    }
    (shown.response, chosen)
}

/// Takes the arrow keys from egui, which would move the focus to the controls behind the list.
fn arrow_steps_down(ui: &Ui) -> isize {
    ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    ui.input(|input| {
        input.num_presses(Key::ArrowDown) as isize - input.num_presses(Key::ArrowUp) as isize
    })
}
