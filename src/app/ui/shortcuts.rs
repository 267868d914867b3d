//! Handles keyboard shortcuts and dropped files, and lists the shortcuts.

use bevy_egui::egui::{self, Context, Event, Key, Modifiers, Ui};

use super::{
    app_access::AppAccess,
    controls::{self, Control, SECTIONS, Shortcut},
    focus, widgets,
};
use crate::{
    app::{
        edit::{Editor, Motion, transform},
        files::{
            open,
            pasting::{self, PasteMode},
        },
        request::Request,
        view::View,
    },
    life::Offset,
    picture::Point,
};

const GESTURES: [(&str, &str); 12] = [
    ("Draw or erase", "drag"),
    ("Straight line", "Shift+drag"),
    ("Nudge; by ten with Shift", "arrows"),
    ("Pan", "right drag, arrows"),
    ("Pan on a trackpad", "two fingers"),
    ("Zoom", "wheel, Ctrl+scroll"),
    ("Pick an object", "right click"),
    ("Pan and zoom by touch", "two fingers"),
    ("Hover by touch", "long press"),
    ("Move the cell cursor", "arrows"),
    ("Click with it", "Enter"),
    ("Drag with it", "Shift+arrows"),
];

const PAN_KEYS: [(Key, Key, Offset); 4] = [
    (Key::ArrowLeft, Key::A, Offset::new(-1, 0)),
    (Key::ArrowRight, Key::D, Offset::new(1, 0)),
    (Key::ArrowUp, Key::W, Offset::new(0, -1)),
    (Key::ArrowDown, Key::S, Offset::new(0, 1)),
];

fn triggers(shortcut: Shortcut, event: &Event) -> bool {
    let (pressed, held) = match (event, shortcut) {
        (Event::Text(text), Shortcut::Typed(wanted)) => return text == wanted,
        (Event::Key { key, pressed: true, modifiers, .. }, _) if !modifiers.alt => {
            (*key, modifiers)
        }
        _ => return false,
    };
    let is_ctrl_held = held.command || held.ctrl;
    match shortcut {
        Shortcut::Plain(key) => key == pressed && !is_ctrl_held,
        Shortcut::Ctrl(key) => key == pressed && is_ctrl_held && !held.shift,
        Shortcut::CtrlShift(key) => key == pressed && is_ctrl_held && held.shift,
        Shortcut::Typed(_) => false,
    }
}

pub fn handle_keyboard(context: &Context, app: &mut AppAccess) {
    for file in context.input(|input| input.raw.dropped_files.clone()) {
        app.run_with(open::open, file.path().to_owned());
    }
    let is_keyboard_taken =
        context.text_edit_focused() || app.has_dialog() || egui::Popup::is_any_open(context);
    // A control with the keyboard focus keeps the keys that operate it.
    let has_cursor = focus::is_on_cell_cursor(context);
    let has_focus = !has_cursor && context.memory(|memory| memory.focused().is_some());
    for event in context.input(|input| input.events.clone()) {
        // Only a browser sends a paste event outside a text field.
        if let (Event::Paste(text), false) = (&event, is_keyboard_taken) {
            app.run_with(pasting::paste_text, (PasteMode::AskIfMatrix, text.clone()));
        }
        let is_pressed = |control: &Control| {
            control.shortcuts.iter().any(|&shortcut| triggers(shortcut, &event))
        };
        let is_any_pressed = |controls: &[Control]| controls.iter().any(is_pressed);
        let is_blocked = match app.has_question() {
            true => !is_pressed(&controls::QUIT),
            false if is_keyboard_taken => {
                !is_any_pressed(&[controls::SAVE, controls::SAVE_AS, controls::QUIT])
            }
            false if has_cursor => triggers(Shortcut::Plain(Key::Enter), &event),
            false => has_focus && is_pressed(&controls::PLAY),
        };
        let is_repeat = matches!(event, Event::Key { repeat: true, .. })
            && !is_any_pressed(&[
                controls::UNDO,
                controls::REDO,
                controls::ADVANCE,
                controls::REWIND_STAMP,
            ]);
        // Undo also cancels an edit that is still being computed, so its key always works.
        let is_available =
            |control: &&Control| (control.is_available)(app) || is_pressed(&controls::UNDO);
        let all = SECTIONS.iter().flat_map(|section| section.1);
        // If controls share a key, the one that has it as its first shortcut wins.
        let control = (all.filter(|control| is_pressed(control)).filter(is_available))
            .min_by_key(|control| !triggers(control.shortcuts[0], &event));
        if let Some(control) = control.filter(|_| !is_blocked && !is_repeat) {
            (control.perform)(app);
        }
        if app.has_dialog() && !is_keyboard_taken {
            // The key that opened a dialog must not be typed into it.
            return context.input_mut(|input| input.events.clear());
        }
    }
    if !has_focus && !is_keyboard_taken {
        context.input(|input| pan_or_nudge(input, has_cursor, app));
    }
}

/// Pans with WASD. Unless the cell cursor has them, the arrow keys nudge the stamp or the selection,
/// or pan if there is neither.
fn pan_or_nudge(input: &egui::InputState, has_cursor: bool, app: &mut AppAccess) {
    const PIXELS_PER_SECOND: f64 = 900.0;
    let editor = app.get::<Editor>();
    let has_stamp_or_selection = editor.stamp.is_some() || editor.selected(app.grid()).is_some();
    let presses =
        |key| input.events.iter().filter(|event| triggers(Shortcut::Plain(key), event)).count();
    let is_held =
        |key| presses(key) > 0 || input.key_down(key) && input.modifiers == Modifiers::NONE;
    for (arrow, letter, direction) in PAN_KEYS {
        if has_stamp_or_selection && !has_cursor && presses(arrow) > 0 {
            let cells = presses(arrow) as i64 * if input.modifiers.shift { 10 } else { 1 };
            app.run_with(transform::move_stamp_or_selection, Motion::Nudge(direction * cells));
        }
        if is_held(letter) || is_held(arrow) && !has_stamp_or_selection && !has_cursor {
            let pixels = PIXELS_PER_SECOND * f64::from(input.unstable_dt.min(0.05));
            let by = Point::new(direction.dx as f64 * pixels, direction.dy as f64 * pixels);
            app.change(move |view: &mut View| view.pan(by));
        }
    }
}

pub fn show_list(ui: &mut Ui) {
    // Nothing in the list takes the focus, so it has to scroll by keys itself.
    let page = 0.8 * ui.clip_rect().height();
    let steps = [
        (Key::ArrowUp, 40.0),
        (Key::ArrowDown, -40.0),
        (Key::PageUp, page),
        (Key::PageDown, -page),
        (Key::Home, 1e4),
        (Key::End, -1e4),
    ];
    for (_, by) in steps.into_iter().filter(|step| ui.input(|input| input.key_pressed(step.0))) {
        ui.scroll_with_delta(egui::vec2(0.0, by));
    }
    ui.spacing_mut().item_spacing = egui::vec2(16.0, 4.0);
    ui.spacing_mut().interact_size.y = 20.0;
    let last = if ui.available_width() < 600.0 { 0 } else { 2 };
    ui.columns(last + 1, |columns| {
        for (column, (title, controls)) in [0, 0, 1, 1, 2].into_iter().zip(SECTIONS) {
            let column = &mut columns[column.min(last)];
            widgets::section_heading(column, title);
            for control in controls {
                let keys = control.shortcut_text();
                if !keys.is_empty() {
                    shortcut_row(column, control.name, &keys);
                }
            }
        }
        widgets::section_heading(&mut columns[last], "Pointer");
        for (name, gesture) in GESTURES {
            shortcut_row(&mut columns[last], name, gesture);
        }
    });
}

fn shortcut_row(ui: &mut Ui, name: &str, keys: &str) {
    ui.horizontal(|ui| {
        widgets::right_aligned(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::key_cap(ui, keys);
            let width = ui.available_width();
            widgets::fixed_width(ui, width, |ui| ui.add(egui::Label::new(name).truncate()));
        });
    });
}
