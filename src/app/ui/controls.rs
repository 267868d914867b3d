//! What keys and buttons share: for each control its icon, its name, its keys and what it does.

use bevy_egui::egui::Key;

use super::{
    app_access::{AppAccess, Dialog},
    icons,
};
use crate::{
    app::{
        edit::{
            Editor, Motion, Restrictions, Tool, board, consent::replace_board_with_consent, jump,
            transform, undo,
        },
        files::{
            PathPurpose, clipboard,
            pasting::{self, PasteMode},
            question, quit,
        },
        game::{self, PuzzleAttempt},
        insight::{ExplainMode, explain},
        jobs::Jobs,
        notices::{Notice, Notices},
        platform,
        request::Request,
        settings::PanelPage,
        simulation::{Direction, Playback, playback},
        view::{View, camera, fit},
    },
    lessons,
    life::{Lattice, Orientation},
};

#[derive(Clone, Copy)]
pub enum Shortcut {
    Plain(Key),
    Ctrl(Key),
    CtrlShift(Key),
    /// Punctuation is matched by what it types, which suits every keyboard layout.
    Typed(&'static str),
}

use Shortcut::{Ctrl, CtrlShift, Plain, Typed};

impl Shortcut {
    /// A browser keeps some for itself.
    fn is_ours(self) -> bool {
        !matches!(self, Ctrl(key) if platform::is_reserved_shortcut(key))
    }
}

/// Each with whether Shift is held too.
pub fn ctrl_shortcuts() -> impl Iterator<Item = (Key, bool)> {
    let chords =
        SECTIONS.iter().flat_map(|section| section.1).flat_map(|control| control.shortcuts);
    chords.filter(|chord| chord.is_ours()).filter_map(|&chord| match chord {
        Ctrl(key) => Some((key, false)),
        CtrlShift(key) => Some((key, true)),
        _ => None,
    })
}

#[derive(Clone, Copy)]
pub struct Control {
    pub icon: &'static str,
    pub name: &'static str,
    /// The first that is ours is the one that is shown.
    pub shortcuts: &'static [Shortcut],
    pub perform: fn(&mut AppAccess),
    pub is_on: fn(&AppAccess) -> bool,
    pub is_available: fn(&AppAccess) -> bool,
}

const fn control(icon: &'static str, name: &'static str, chords: &'static [Shortcut]) -> Control {
    Control {
        icon,
        name,
        shortcuts: chords,
        perform: |_| {},
        is_on: |_| false,
        is_available: |_| true,
    }
}

impl Control {
    const fn does(self, perform: fn(&mut AppAccess)) -> Self {
        Self { perform, ..self }
    }

    const fn on(self, is_on: fn(&AppAccess) -> bool) -> Self {
        Self { is_on, ..self }
    }

    const fn when(self, is_available: fn(&AppAccess) -> bool) -> Self {
        Self { is_available, ..self }
    }

    pub fn shortcut_text(self) -> String {
        let Some(chord) = self.shortcuts.iter().copied().find(|chord| chord.is_ours()) else {
            return String::new();
        };
        // macOS keeps Cmd+Space for itself.
        let is_space = matches!(chord, Ctrl(Key::Space) | CtrlShift(Key::Space));
        let control = if platform::is_mac() && !is_space { "Cmd" } else { "Ctrl" };
        match chord {
            Plain(Key::Escape) => "Esc".into(),
            Plain(key) => key.name().into(),
            Ctrl(key) => format!("{control}+{}", key.name()),
            CtrlShift(key) => format!("{control}+Shift+{}", key.name()),
            Typed(text) => text.into(),
        }
    }
}

pub const PLAY: Control =
    control(icons::PLAY, "Play or pause", &[Plain(Key::Space), Plain(Key::Enter)])
        .does(|app| app.change(Playback::toggle));
pub const BACKWARDS: Control = control(icons::REWIND, "Play backwards", &[Plain(Key::J)])
    .does(|app| app.change(Playback::toggle_backwards))
    .on(|app| app.get::<Playback>().direction() == Some(Direction::Backwards))
    .when(has_past);
pub const STEP: Control = control(icons::CARET_RIGHT, "Step one generation on", &[Typed(".")])
    .does(|app| app.run(explain::step));
pub const STEP_BACK: Control =
    control(icons::CARET_LEFT, "Step one generation back", &[Typed(",")])
        .does(|app| app.run(playback::step_back))
        .when(has_past);
pub const RESET: Control =
    control(icons::SKIP_BACK, "Back to the start", &[Ctrl(Key::R), Plain(Key::Home)])
        .does(reset)
        .when(has_past);
pub const REWIND_PUZZLE: Control = control(RESET.icon, "Rewind the puzzle", &[Plain(Key::R)])
    .does(RESET.perform)
    .when(|app| app.try_get::<PuzzleAttempt>().is_some());
pub const GO_TO: Control = control(icons::FAST_FORWARD, "Go to generation", &[Plain(Key::G)])
    .does(|app| app.shared.dialog = Some(Dialog::GoTo));
const STOP: Control = control(icons::X, "Cancel a jump", &[Plain(Key::Escape)])
    .does(|app| app.change(|jobs: &mut Jobs| jobs.interrupt(jump::JUMPS)))
    .when(|app| app.get::<Jobs>().is_running(jump::JUMPS));
pub const FASTER: Control = control(icons::PLUS, "Faster", &[Typed("+"), Typed("=")])
    .does(|app| app.change(|play: &mut Playback| play.set_speed(play.speed().faster())));
pub const SLOWER: Control = control(icons::MINUS, "Slower", &[Typed("-")])
    .does(|app| app.change(|play: &mut Playback| play.set_speed(play.speed().slower())));

pub const SOUP: Control = control(icons::DICE_FIVE, "New random soup", &[Plain(Key::N)])
    .does(|app| app.run_with(board::request_soup, board::SoupSeed::Random));
pub const CLEAR: Control =
    control(icons::BROOM, "Clear the board", &[Ctrl(Key::N)]).does(|app| app.run(board::clear));
pub const OPEN: Control = control(icons::FOLDER_OPEN, "Open a file", &[Ctrl(Key::O)])
    .does(|app| app.run_with(question::choose_path, PathPurpose::Open));
pub const OPEN_CLIPBOARD: Control = control(PASTE.icon, "Open the clipboard", &[CtrlShift(Key::O)])
    .does(|app| app.run_with(pasting::paste, PasteMode::AsBoard));
pub const SAVE: Control = control(icons::FLOPPY_DISK, "Save", &[Ctrl(Key::S)])
    .does(|app| app.run_with(question::save, false));
pub const SAVE_AS: Control =
    control(icons::FLOPPY_DISK_BACK, "Save to another file", &[CtrlShift(Key::S)])
        .does(|app| app.run_with(question::save, true));
pub const DETAILS: Control = control(icons::NOTE_PENCIL, "Name and comments", &[Ctrl(Key::I)])
    .does(|app| app.shared.dialog = Some(Dialog::Details(app.grid().revision().board)));
pub const QUIT: Control = control(icons::SIGN_OUT, "Quit", &[Ctrl(Key::Q)])
    .does(|app| app.run(quit::quit))
    .when(|_| platform::IS_DESKTOP);

pub const DRAW: Control = control(icons::PENCIL_SIMPLE, "Draw", &[Plain(Key::B)])
    .does(|app| take(Tool::Draw, app))
    .on(|app| app.get::<Editor>().tool == Tool::Draw);
pub const SELECT: Control = control(icons::SELECTION, "Select", &[Plain(Key::M)])
    .does(|app| take(Tool::Select, app))
    .on(|app| app.get::<Editor>().tool == Tool::Select);
pub const INSPECT: Control = control(icons::HAND, "Pan and inspect", &[Plain(Key::I)])
    .does(|app| take(Tool::Inspect, app))
    .on(|app| app.get::<Editor>().tool == Tool::Inspect);
pub const UNDO: Control = control(icons::ARROW_U_UP_LEFT, "Undo", &[Ctrl(Key::Z)])
    .does(|app| app.run(undo::undo))
    .when(|app| app.grid().can_undo());
pub const REDO: Control =
    control(icons::ARROW_U_UP_RIGHT, "Redo", &[CtrlShift(Key::Z), Ctrl(Key::Y)])
        .does(|app| app.run(undo::redo))
        .when(|app| app.grid().can_redo());
pub const SELECT_ALL: Control = control(icons::SELECTION_ALL, "Select all", &[Ctrl(Key::A)])
    .does(|app| app.change(Editor::select_all));
pub const CUT: Control = control(icons::SCISSORS, "Cut", &[Ctrl(Key::X)])
    .does(|app| app.run_with(clipboard::copy, true))
    .when(has_selection);
pub const COPY: Control = control(icons::COPY, "Copy as RLE", &[Ctrl(Key::C)])
    .does(|app| app.run_with(clipboard::copy, false));
pub const PASTE: Control =
    control(icons::CLIPBOARD_TEXT, "Paste a stamp or matrix", &[Ctrl(Key::V)])
        .does(|app| app.run_with(pasting::paste, PasteMode::AskIfMatrix));
pub const DELETE: Control =
    control(icons::TRASH, "Delete the selection", &[Plain(Key::Delete), Plain(Key::Backspace)])
        .does(|app| app.run(transform::delete_selection))
        .when(has_selection);
pub const FILL: Control = control(icons::DICE_THREE, "Fill at random", &[Ctrl(Key::Num5)])
    .does(|app| app.run(board::fill_selection))
    .when(has_selection);
pub const TURN_RIGHT: Control = control(icons::ARROW_CLOCKWISE, "Rotate right", &[Typed(">")])
    .does(|app| turn(Lattice::clockwise, app));
pub const TURN_LEFT: Control =
    control(icons::ARROW_COUNTER_CLOCKWISE, "Rotate left", &[Typed("<")])
        .does(|app| turn(|lattice| lattice.clockwise().inverse(), app));
pub const FLIP_X: Control = control(icons::FLIP_HORIZONTAL, "Flip left to right", &[Plain(Key::X)])
    .does(|app| turn(Lattice::flip_x, app));
pub const FLIP_Y: Control = control(icons::FLIP_VERTICAL, "Flip top to bottom", &[Plain(Key::Y)])
    .does(|app| turn(Lattice::flip_y, app));
pub const ADVANCE: Control =
    control(icons::CLOCK_CLOCKWISE, "Advance it by itself", &[Ctrl(Key::Space)])
        .does(|app| app.run_with(transform::move_stamp_or_selection, Motion::Advance))
        .when(|app| has_stamp(app) || has_selection(app));
pub const REWIND_STAMP: Control =
    control(icons::CLOCK_COUNTER_CLOCKWISE, "Rewind it", &[CtrlShift(Key::Space)])
        .does(|app| app.run_with(transform::age_stamp, -1))
        .when(ADVANCE.is_available);
const PLACE: Control = control(icons::STAMP, "Place the stamp", &[Plain(Key::Enter)])
    .does(|app| app.run(transform::place_stamp))
    .when(|app| has_stamp(app) && !app.grid().is_lent());
pub const BLEND: Control = control(icons::STACK, "Add, replace or flip", &[CtrlShift(Key::V)])
    .does(|app| app.change(|editor: &mut Editor| editor.blend = editor.blend.next()))
    .when(has_stamp);
pub const SHRINK_SELECTION: Control =
    control(icons::ARROWS_IN, "Shrink the selection to fit", &[Plain(Key::K)])
        .does(|app| app.run(transform::shrink_selection))
        .when(has_selection);
pub const FORESIGHT: Control = control(icons::EYE, "Foresee what a stamp does", &[Plain(Key::O)])
    .does(toggle_foresight)
    .on(|app| app.settings.foresight && allows_foresight(app))
    .when(allows_foresight);
pub const DESELECT: Control =
    control(icons::X, "Drop stamp or selection", &[Plain(Key::Escape)]).does(put_all_down);

pub const ZOOM_IN: Control = control(icons::PLUS, "Zoom in", &[Typed("]")])
    .does(|app| app.change(|view: &mut View| view.zoom_by(1.5, None)));
pub const ZOOM_OUT: Control = control(icons::MINUS, "Zoom out", &[Typed("[")])
    .does(|app| app.change(|view: &mut View| view.zoom_by(1.0 / 1.5, None)));
pub const FIT: Control =
    control(icons::BINOCULARS, "Fit the pattern in view", &[Plain(Key::F)]).does(fit_in_view);
pub const FOLLOW: Control = control(icons::CROSSHAIR, "Follow the pattern", &[Plain(Key::T)])
    .does(|app| app.change(View::toggle_following))
    .on(|app| app.get::<View>().is_following());
pub const EXPLAIN: Control =
    control(icons::LIGHTBULB, "Explain each cell's fate", &[Plain(Key::E)])
        .does(|app| app.run(explain::toggle))
        .on(|app| app.get::<ExplainMode>().is_on);
pub const LABELS: Control = control(icons::TAG, "Label the objects", &[Plain(Key::L)])
    .does(|app| app.settings.labels ^= true)
    .on(|app| app.settings.labels);
pub const ENVELOPE: Control =
    control(icons::FOOTPRINTS, "Envelope: all that has lived", &[Plain(Key::V)])
        .does(|app| app.settings.envelope ^= true)
        .on(|app| app.settings.envelope)
        .when(|app| !app.grid().is_lent());
pub const PATTERNS_PAGE: Control =
    control(icons::SQUARES_FOUR, "Scenes and patterns", &[Plain(Key::P)])
        .does(toggle_patterns)
        .on(shows_patterns);
pub const PUZZLES: Control = control(icons::PUZZLE_PIECE, "Choose a puzzle", &[Plain(Key::U)])
    .does(|app| app.shared.dialog = Some(Dialog::Puzzles));
pub const SHARE: Control = control(icons::EXPORT, "Share a picture or text", &[Ctrl(Key::E)])
    .does(|app| app.shared.dialog = Some(Dialog::Share));
pub const TOUR: Control =
    control(icons::GRADUATION_CAP, "Take the two-minute tour", &[]).does(|app| {
        replace_board_with_consent(app, |commands| {
            lessons::tour().into_iter().for_each(|tour| game::begin_lesson(tour, commands))
        })
    });
pub const GUIDE: Control = control(icons::BOOK_OPEN, "Field guide", &[])
    .does(|app| app.settings.open_page(PanelPage::Guide));
pub const BOARD_PAGE: Control = control(icons::GRID_NINE, "Rules, edges, soups and matrices", &[])
    .does(|app| app.settings.open_page(PanelPage::Board));
pub const OBJECTS_PAGE: Control = control(icons::SHAPES, "Objects on the board", &[])
    .does(|app| app.settings.open_page(PanelPage::Objects));
pub const LOOK_PAGE: Control = control(icons::PALETTE, "Themes and look", &[])
    .does(|app| app.settings.open_page(PanelPage::Look));
pub const FILE_PAGE: Control =
    control(icons::CLOCK_COUNTER_CLOCKWISE, "Earlier boards and files", &[])
        .does(|app| app.settings.open_page(PanelPage::File));
pub const HIDE_CONTROLS: Control =
    control(icons::EYE_SLASH, "Hide the controls", &[Plain(Key::H)]).does(toggle_controls);
pub const FULL_SCREEN: Control = control(icons::FRAME_CORNERS, "Full screen", &[Plain(Key::F11)])
    .does(|app| app.shared.is_full_screen ^= true)
    .on(|app| app.shared.is_full_screen);
pub const HELP: Control = control(icons::QUESTION, "All shortcuts", &[Typed("?"), Plain(Key::F1)])
    .does(|app| app.shared.dialog = Some(Dialog::Shortcuts));

/// Every control that has a key, as the shortcut sheet lists them.
#[rustfmt::skip]
pub const SECTIONS: [(&str, &[Control]); 4] = [
    ("Time", &[PLAY, STEP, STEP_BACK, BACKWARDS, FASTER, SLOWER, RESET, GO_TO, STOP, REWIND_PUZZLE]),
    ("Board and files", &[SOUP, CLEAR, OPEN, OPEN_CLIPBOARD, SAVE, SAVE_AS, SHARE, DETAILS, QUIT]),
    ("Edit", &[DRAW, SELECT, INSPECT, UNDO, REDO, SELECT_ALL, CUT, COPY, PASTE, DELETE, FILL, SHRINK_SELECTION,
        TURN_RIGHT, TURN_LEFT, FLIP_X, FLIP_Y, ADVANCE, REWIND_STAMP, BLEND, PLACE, DESELECT]),
    ("View", &[ZOOM_IN, ZOOM_OUT, FIT, FOLLOW, EXPLAIN, LABELS, ENVELOPE, FORESIGHT, PATTERNS_PAGE, PUZZLES,
        HIDE_CONTROLS, FULL_SCREEN, HELP]),
];

fn has_past(app: &AppAccess) -> bool {
    app.grid().target_generation() > app.grid().generation_span().0
}

fn has_selection(app: &AppAccess) -> bool {
    app.get::<Editor>().selected(app.grid()).is_some()
}

fn has_stamp(app: &AppAccess) -> bool {
    app.get::<Editor>().stamp.is_some()
}

fn allows_foresight(app: &AppAccess) -> bool {
    app.try_get::<Restrictions>().is_none_or(|puzzle| puzzle.allows_foresight)
}

fn toggle_foresight(app: &mut AppAccess) {
    const TOPIC: &str = "foresight switch";
    app.settings.foresight ^= true;
    app.change(|notices: &mut Notices| notices.withdraw(TOPIC));
    let state = if app.settings.foresight { "on, for stamps and moved selections" } else { "off" };
    app.queue(Notice::info(format!("Foresight is {state}")).with_topic(TOPIC));
}

fn fit_in_view(app: &mut AppAccess) {
    match app.try_get::<PuzzleAttempt>().map(|attempt| attempt.puzzle.board.bounds) {
        Some(frame) => app.change(move |view: &mut View| view.glide_to(frame)),
        None => app.run(fit::fit_active_area_or_all),
    }
}

fn reset(app: &mut AppAccess) {
    app.run_with(playback::seek, 0);
    app.run(camera::refit_if_tiny);
}

fn take(tool: Tool, app: &mut AppAccess) {
    app.change(move |editor: &mut Editor| editor.set_tool(tool));
}

fn turn(turn_of: fn(Lattice) -> Orientation, app: &mut AppAccess) {
    let turn = turn_of(app.grid().ruleset().rule.lattice());
    app.run_with(transform::move_stamp_or_selection, Motion::Turn(turn));
}

fn put_all_down(app: &mut AppAccess) {
    let state = &mut *app.shared;
    state.is_full_screen &= !state.hides_controls;
    state.hides_controls = false;
    state.picked_object = None;
    state.highlighted_kind = None;
    app.change(Editor::drop_stamp_or_selection);
}

fn shows_patterns(app: &AppAccess) -> bool {
    app.settings.panel_open && app.settings.page == PanelPage::Patterns
}

fn toggle_patterns(app: &mut AppAccess) {
    app.settings.panel_open = !shows_patterns(app);
    app.settings.page = PanelPage::Patterns;
}

fn toggle_controls(app: &mut AppAccess) {
    app.shared.hides_controls ^= true;
    if app.shared.hides_controls {
        app.queue(Notice::info("Press H or Esc to bring the controls back"));
    }
}
