//! The keyboard: one table that serves the keys, the tooltips and the shortcut sheet.

use bevy_egui::egui::{self, Context, Event, Key, Modifiers, Ui};

use super::{Screen, commands::Command, dialogs, widgets};
use crate::{
    app::{
        camera::ViewAction,
        editing::{EditAction, Editor, SelectionAction, Tool},
        files::{FileAction, Purpose},
    },
    life::Offset,
    picture::Point,
};

#[derive(Clone, Copy)]
enum Chord {
    Plain(Key),
    Ctrl(Key),
    CtrlShift(Key),
    /// Punctuation is matched by what it types, which suits every keyboard layout.
    Typed(&'static str),
}

use Chord::{Ctrl, CtrlShift, Plain, Typed};

type Section = (&'static str, &'static [(Command, &'static [Chord])]);

/// The first chord of a command is the one that is shown.
const SECTIONS: [Section; 4] = [
    (
        "Time",
        &[
            (Command::Play, &[Plain(Key::Space), Plain(Key::Enter)]),
            (Command::Step, &[Typed(".")]),
            (Command::StepBack, &[Typed(",")]),
            (Command::PlayBackwards, &[Plain(Key::J)]),
            (Command::Faster, &[Typed("+"), Typed("=")]),
            (Command::Slower, &[Typed("-")]),
            (Command::Reset, &[Ctrl(Key::R)]),
            (Command::GoTo, &[Plain(Key::G)]),
            (Command::Retry, &[Plain(Key::R)]),
        ],
    ),
    (
        "Board and files",
        &[
            (Command::Soup, &[Plain(Key::N)]),
            (Command::Clear, &[Ctrl(Key::N)]),
            (Command::Open, &[Ctrl(Key::O)]),
            (Command::OpenClipboard, &[CtrlShift(Key::O)]),
            (Command::Save, &[Ctrl(Key::S)]),
            (Command::Quit, &[Ctrl(Key::Q)]),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Use(Tool::Draw), &[Plain(Key::B)]),
            (Command::Use(Tool::Select), &[Plain(Key::M)]),
            (Command::Use(Tool::Inspect), &[Plain(Key::I)]),
            (Command::Undo, &[Ctrl(Key::Z)]),
            (Command::Redo, &[CtrlShift(Key::Z), Ctrl(Key::Y)]),
            (Command::SelectAll, &[Ctrl(Key::A)]),
            (Command::Cut, &[Ctrl(Key::X)]),
            (Command::Copy, &[Ctrl(Key::C)]),
            (Command::Paste, &[Ctrl(Key::V)]),
            (Command::Delete, &[Plain(Key::Delete), Plain(Key::Backspace)]),
            (Command::Fill, &[Ctrl(Key::Num5)]),
            (Command::TurnRight, &[Typed(">")]),
            (Command::TurnLeft, &[Typed("<")]),
            (Command::FlipX, &[Plain(Key::X)]),
            (Command::FlipY, &[Plain(Key::Y)]),
            (Command::Drop, &[Plain(Key::Escape)]),
        ],
    ),
    (
        "View",
        &[
            (Command::ZoomIn, &[Typed("]")]),
            (Command::ZoomOut, &[Typed("[")]),
            (Command::Fit, &[Plain(Key::F)]),
            (Command::Follow, &[Plain(Key::T)]),
            (Command::Explain, &[Plain(Key::E)]),
            (Command::Labels, &[Plain(Key::L)]),
            (Command::Panel, &[Plain(Key::P)]),
            (Command::HideControls, &[Plain(Key::H)]),
            (Command::FullScreen, &[Plain(Key::F11)]),
            (Command::Help, &[Typed("?"), Plain(Key::F1)]),
        ],
    ),
];

const GESTURES: [(&str, &str); 5] = [
    ("Draw or erase", "drag"),
    ("Straight line", "Shift+drag"),
    ("Pan", "right drag, arrows"),
    ("Zoom", "wheel, pinch"),
    ("Pick an object", "right click"),
];

const PAN_KEYS: [(Key, Key, Offset); 4] = [
    (Key::ArrowLeft, Key::A, Offset::new(-1, 0)),
    (Key::ArrowRight, Key::D, Offset::new(1, 0)),
    (Key::ArrowUp, Key::W, Offset::new(0, -1)),
    (Key::ArrowDown, Key::S, Offset::new(0, 1)),
];

impl Chord {
    fn matches(self, event: &Event) -> bool {
        let pressed = |wanted: Key| match event {
            Event::Key { key, pressed: true, modifiers, .. }
                if *key == wanted && !modifiers.alt =>
            {
                Some(*modifiers)
            }
            _ => None,
        };
        match self {
            Plain(key) => pressed(key).is_some_and(|held| !held.command),
            Ctrl(key) => pressed(key).is_some_and(|held| held.command && !held.shift),
            CtrlShift(key) => pressed(key).is_some_and(|held| held.command && held.shift),
            Typed(wanted) => matches!(event, Event::Text(text) if text == wanted),
        }
    }

    fn text(self) -> String {
        let control = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
        match self {
            Plain(Key::Escape) => "Esc".into(),
            Plain(key) => key.name().into(),
            Ctrl(key) => format!("{control}+{}", key.name()),
            CtrlShift(key) => format!("{control}+Shift+{}", key.name()),
            Typed(text) => text.into(),
        }
    }
}

fn bindings() -> impl Iterator<Item = &'static (Command, &'static [Chord])> {
    SECTIONS.iter().flat_map(|section| section.1)
}

impl Command {
    pub(super) fn keys(self) -> String {
        bindings()
            .find(|binding| binding.0 == self)
            .map(|binding| binding.1[0].text())
            .unwrap_or_default()
    }
}

pub fn read(context: &Context, screen: &mut Screen) {
    for file in context.input(|input| input.raw.dropped_files.clone()).into_iter().take(1) {
        screen.send(FileAction::Chosen(Purpose::Open, file.path().to_owned()));
    }
    if context.text_edit_focused() || dialogs::is_open(screen) || egui::Popup::is_any_open(context)
    {
        return;
    }
    // A control that Tab has reached keeps the keys that operate it.
    let has_focus = context.memory(|memory| memory.focused().is_some());
    for event in context.input(|input| input.events.clone()) {
        let Some(&(command, _)) =
            bindings().find(|binding| binding.1.iter().any(|chord| chord.matches(&event)))
        else {
            continue;
        };
        let is_repeat = matches!(event, Event::Key { repeat: true, .. })
            && !matches!(command, Command::Undo | Command::Redo);
        if !(is_repeat || has_focus && command == Command::Play) {
            command.perform(screen);
        }
        if dialogs::is_open(screen) {
            // The key that opened a dialog must not be typed into it.
            return context.input_mut(|input| input.events.clear());
        }
    }
    if !has_focus {
        context.input(|input| steer(input, screen));
    }
}

/// Arrows move the selection if there is one, and otherwise pan, as WASD always does.
fn steer(input: &egui::InputState, screen: &mut Screen) {
    const PIXELS_PER_SECOND: f64 = 900.0;
    let has_selection = screen.get::<Editor>().selected(screen.grid()).is_some();
    let presses = |key| input.events.iter().filter(|event| Plain(key).matches(event)).count();
    let is_held =
        |key| presses(key) > 0 || input.key_down(key) && input.modifiers == Modifiers::NONE;
    for (arrow, letter, way) in PAN_KEYS {
        if has_selection && presses(arrow) > 0 {
            let cells = presses(arrow) as i64 * if input.modifiers.shift { 10 } else { 1 };
            screen.send(EditAction::Selection(SelectionAction::Move(way * cells)));
        }
        if is_held(letter) || is_held(arrow) && !has_selection {
            let pixels = PIXELS_PER_SECOND * f64::from(input.unstable_dt.min(0.05));
            screen
                .send(ViewAction::Pan(Point::new(way.dx as f64 * pixels, way.dy as f64 * pixels)));
        }
    }
}

pub fn sheet(ui: &mut Ui) {
    let line = |ui: &mut Ui, name: &str, keys: &str| {
        ui.horizontal(|ui| {
            ui.label(name);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                widgets::key_cap(ui, keys)
            });
        });
    };
    ui.spacing_mut().item_spacing = egui::vec2(24.0, 4.0);
    ui.spacing_mut().interact_size.y = 20.0;
    ui.columns(3, |columns| {
        for (column, (title, bindings)) in [0, 0, 1, 2].into_iter().zip(SECTIONS) {
            widgets::section(&mut columns[column], title);
            bindings.iter().for_each(|(command, _)| {
                line(&mut columns[column], command.face().1, &command.keys())
            });
        }
        widgets::section(&mut columns[2], "Pointer");
        GESTURES.iter().for_each(|(name, gesture)| line(&mut columns[2], name, gesture));
    });
}
