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
        .does(|s| s.change(Playback::toggle));
pub const BACKWARDS: Control = control(icons::REWIND, "Play backwards", &[Plain(Key::J)])
    .does(|s| s.change(Playback::toggle_backwards))
    .on(|s| s.get::<Playback>().direction() == Some(Direction::Backwards))
    .when(has_past);
pub const STEP: Control = control(icons::CARET_RIGHT, "Step one generation on", &[Typed(".")])
    .does(|s| s.run(explain::step));
pub const STEP_BACK: Control =
    control(icons::CARET_LEFT, "Step one generation back", &[Typed(",")])
        .does(|s| s.run(playback::step_back))
        .when(has_past);
pub const RESET: Control =
    control(icons::SKIP_BACK, "Back to the start", &[Ctrl(Key::R), Plain(Key::Home)])
        .does(reset)
        .when(has_past);
pub const REWIND_PUZZLE: Control = control(RESET.icon, "Rewind the puzzle", &[Plain(Key::R)])
    .does(RESET.perform)
    .when(|s| s.try_get::<PuzzleAttempt>().is_some());
pub const GO_TO: Control = control(icons::FAST_FORWARD, "Go to generation", &[Plain(Key::G)])
    .does(|s| s.shared.dialog = Some(Dialog::GoTo));
const STOP: Control = control(icons::X, "Cancel a jump", &[Plain(Key::Escape)])
    .does(|s| s.change(|jobs: &mut Jobs| jobs.interrupt(jump::JUMPS)))
    .when(|s| s.get::<Jobs>().is_running(jump::JUMPS));
pub const FASTER: Control = control(icons::PLUS, "Faster", &[Typed("+"), Typed("=")])
    .does(|s| s.change(|play: &mut Playback| play.set_speed(play.speed().faster())));
pub const SLOWER: Control = control(icons::MINUS, "Slower", &[Typed("-")])
    .does(|s| s.change(|play: &mut Playback| play.set_speed(play.speed().slower())));

pub const SOUP: Control = control(icons::DICE_FIVE, "New random soup", &[Plain(Key::N)])
    .does(|s| s.run_with(board::request_soup, board::SoupSeed::Random));
pub const CLEAR: Control =
    control(icons::BROOM, "Clear the board", &[Ctrl(Key::N)]).does(|s| s.run(board::clear));
pub const OPEN: Control = control(icons::FOLDER_OPEN, "Open a file", &[Ctrl(Key::O)])
    .does(|s| s.run_with(question::choose_path, PathPurpose::Open));
pub const OPEN_CLIPBOARD: Control = control(PASTE.icon, "Open the clipboard", &[CtrlShift(Key::O)])
    .does(|s| s.run_with(pasting::paste, PasteMode::AsBoard));
pub const SAVE: Control = control(icons::FLOPPY_DISK, "Save", &[Ctrl(Key::S)])
    .does(|s| s.run_with(question::save, false));
pub const SAVE_AS: Control =
    control(icons::FLOPPY_DISK_BACK, "Save to another file", &[CtrlShift(Key::S)])
        .does(|s| s.run_with(question::save, true));
pub const DETAILS: Control = control(icons::NOTE_PENCIL, "Name and comments", &[Ctrl(Key::I)])
    .does(|s| s.shared.dialog = Some(Dialog::Details(s.grid().revision().board)));
pub const QUIT: Control = control(icons::SIGN_OUT, "Quit", &[Ctrl(Key::Q)])
    .does(|s| s.run(quit::quit))
    .when(|_| platform::IS_DESKTOP);

pub const DRAW: Control = control(icons::PENCIL_SIMPLE, "Draw", &[Plain(Key::B)])
    .does(|s| take(Tool::Draw, s))
    .on(|s| s.get::<Editor>().tool == Tool::Draw);
pub const SELECT: Control = control(icons::SELECTION, "Select", &[Plain(Key::M)])
    .does(|s| take(Tool::Select, s))
    .on(|s| s.get::<Editor>().tool == Tool::Select);
pub const INSPECT: Control = control(icons::HAND, "Pan and inspect", &[Plain(Key::I)])
    .does(|s| take(Tool::Inspect, s))
    .on(|s| s.get::<Editor>().tool == Tool::Inspect);
pub const UNDO: Control = control(icons::ARROW_U_UP_LEFT, "Undo", &[Ctrl(Key::Z)])
    .does(|s| s.run(undo::undo))
    .when(|s| s.grid().can_undo());
pub const REDO: Control =
    control(icons::ARROW_U_UP_RIGHT, "Redo", &[CtrlShift(Key::Z), Ctrl(Key::Y)])
        .does(|s| s.run(undo::redo))
        .when(|s| s.grid().can_redo());
pub const SELECT_ALL: Control = control(icons::SELECTION_ALL, "Select all", &[Ctrl(Key::A)])
    .does(|s| s.change(Editor::select_all));
pub const CUT: Control = control(icons::SCISSORS, "Cut", &[Ctrl(Key::X)])
    .does(|s| s.run_with(clipboard::copy, true))
    .when(has_selection);
pub const COPY: Control = control(icons::COPY, "Copy as RLE", &[Ctrl(Key::C)])
    .does(|s| s.run_with(clipboard::copy, false));
pub const PASTE: Control =
    control(icons::CLIPBOARD_TEXT, "Paste a stamp or matrix", &[Ctrl(Key::V)])
        .does(|s| s.run_with(pasting::paste, PasteMode::AskIfMatrix));
pub const DELETE: Control =
    control(icons::TRASH, "Delete the selection", &[Plain(Key::Delete), Plain(Key::Backspace)])
        .does(|s| s.run(transform::delete_selection))
        .when(has_selection);
pub const FILL: Control = control(icons::DICE_THREE, "Fill at random", &[Ctrl(Key::Num5)])
    .does(|s| s.run(board::fill_selection))
    .when(has_selection);
pub const TURN_RIGHT: Control = control(icons::ARROW_CLOCKWISE, "Rotate right", &[Typed(">")])
    .does(|s| turn(Lattice::clockwise, s));
pub const TURN_LEFT: Control =
    control(icons::ARROW_COUNTER_CLOCKWISE, "Rotate left", &[Typed("<")])
        .does(|s| turn(|lattice| lattice.clockwise().inverse(), s));
pub const FLIP_X: Control = control(icons::FLIP_HORIZONTAL, "Flip left to right", &[Plain(Key::X)])
    .does(|s| turn(Lattice::flip_x, s));
pub const FLIP_Y: Control = control(icons::FLIP_VERTICAL, "Flip top to bottom", &[Plain(Key::Y)])
    .does(|s| turn(Lattice::flip_y, s));
pub const ADVANCE: Control =
    control(icons::CLOCK_CLOCKWISE, "Advance it by itself", &[Ctrl(Key::Space)])
        .does(|s| s.run_with(transform::move_stamp_or_selection, Motion::Advance))
        .when(|s| has_stamp(s) || has_selection(s));
pub const REWIND_STAMP: Control =
    control(icons::CLOCK_COUNTER_CLOCKWISE, "Rewind it", &[CtrlShift(Key::Space)])
        .does(|s| s.run_with(transform::age_stamp, -1))
        .when(ADVANCE.is_available);
const PLACE: Control = control(icons::STAMP, "Place the stamp", &[Plain(Key::Enter)])
    .does(|s| s.run(transform::place_stamp))
    .when(|s| has_stamp(s) && !s.grid().is_lent());
pub const BLEND: Control = control(icons::STACK, "Add, replace or flip", &[CtrlShift(Key::V)])
    .does(|s| s.change(|editor: &mut Editor| editor.blend = editor.blend.next()))
    .when(has_stamp);
pub const SHRINK_SELECTION: Control =
    control(icons::ARROWS_IN, "Shrink the selection to fit", &[Plain(Key::K)])
        .does(|s| s.run(transform::shrink_selection))
        .when(has_selection);
pub const FORESIGHT: Control = control(icons::EYE, "Foresee what a stamp does", &[Plain(Key::O)])
    .does(toggle_foresight)
    .on(|s| s.settings.foresight && allows_foresight(s))
    .when(allows_foresight);
pub const DESELECT: Control =
    control(icons::X, "Drop stamp or selection", &[Plain(Key::Escape)]).does(put_all_down);

pub const ZOOM_IN: Control = control(icons::PLUS, "Zoom in", &[Typed("]")])
    .does(|s| s.change(|view: &mut View| view.zoom_by(1.5, None)));
pub const ZOOM_OUT: Control = control(icons::MINUS, "Zoom out", &[Typed("[")])
    .does(|s| s.change(|view: &mut View| view.zoom_by(1.0 / 1.5, None)));
pub const FIT: Control =
    control(icons::BINOCULARS, "Fit the pattern in view", &[Plain(Key::F)]).does(fit_in_view);
pub const FOLLOW: Control = control(icons::CROSSHAIR, "Follow the pattern", &[Plain(Key::T)])
    .does(|s| s.change(View::toggle_following))
    .on(|s| s.get::<View>().is_following());
pub const EXPLAIN: Control =
    control(icons::LIGHTBULB, "Explain each cell's fate", &[Plain(Key::E)])
        .does(|s| s.run(explain::toggle))
        .on(|s| s.get::<ExplainMode>().is_on);
pub const LABELS: Control = control(icons::TAG, "Label the objects", &[Plain(Key::L)])
    .does(|s| s.settings.labels ^= true)
    .on(|s| s.settings.labels);
pub const ENVELOPE: Control =
    control(icons::FOOTPRINTS, "Envelope: all that has lived", &[Plain(Key::V)])
        .does(|s| s.settings.envelope ^= true)
        .on(|s| s.settings.envelope)
        .when(|s| !s.grid().is_lent());
pub const PATTERNS_PAGE: Control =
    control(icons::SQUARES_FOUR, "Scenes and patterns", &[Plain(Key::P)])
        .does(toggle_patterns)
        .on(shows_patterns);
pub const PUZZLES: Control = control(icons::PUZZLE_PIECE, "Choose a puzzle", &[Plain(Key::U)])
    .does(|s| s.shared.dialog = Some(Dialog::Puzzles));
pub const SHARE: Control = control(icons::EXPORT, "Share a picture or text", &[Ctrl(Key::E)])
    .does(|s| s.shared.dialog = Some(Dialog::Share));
pub const TOUR: Control =
    control(icons::GRADUATION_CAP, "Take the two-minute tour", &[]).does(|s| {
        replace_board_with_consent(s, |commands| {
            lessons::tour().into_iter().for_each(|tour| game::begin_lesson(tour, commands))
        })
    });
pub const GUIDE: Control =
    control(icons::BOOK_OPEN, "Field guide", &[]).does(|s| s.settings.open_page(PanelPage::Guide));
pub const BOARD_PAGE: Control = control(icons::GRID_NINE, "Rules, edges, soups and matrices", &[])
    .does(|s| s.settings.open_page(PanelPage::Board));
pub const OBJECTS_PAGE: Control = control(icons::SHAPES, "Objects on the board", &[])
    .does(|s| s.settings.open_page(PanelPage::Objects));
pub const LOOK_PAGE: Control =
    control(icons::PALETTE, "Themes and look", &[]).does(|s| s.settings.open_page(PanelPage::Look));
pub const FILE_PAGE: Control =
    control(icons::CLOCK_COUNTER_CLOCKWISE, "Earlier boards and files", &[])
        .does(|s| s.settings.open_page(PanelPage::File));
pub const HIDE_CONTROLS: Control =
    control(icons::EYE_SLASH, "Hide the controls", &[Plain(Key::H)]).does(toggle_controls);
pub const FULL_SCREEN: Control = control(icons::FRAME_CORNERS, "Full screen", &[Plain(Key::F11)])
    .does(|s| s.shared.is_full_screen ^= true)
    .on(|s| s.shared.is_full_screen);
pub const HELP: Control = control(icons::QUESTION, "All shortcuts", &[Typed("?"), Plain(Key::F1)])
    .does(|s| s.shared.dialog = Some(Dialog::Shortcuts));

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

fn has_past(screen: &AppAccess) -> bool {
    screen.grid().target_generation() > screen.grid().generation_span().0
}

fn has_selection(screen: &AppAccess) -> bool {
    screen.get::<Editor>().selected(screen.grid()).is_some()
}

fn has_stamp(screen: &AppAccess) -> bool {
    screen.get::<Editor>().stamp.is_some()
}

fn allows_foresight(screen: &AppAccess) -> bool {
    screen.try_get::<Restrictions>().is_none_or(|puzzle| puzzle.allows_foresight)
}

fn toggle_foresight(screen: &mut AppAccess) {
    const TOPIC: &str = "foresight switch";
    screen.settings.foresight ^= true;
    screen.change(|notices: &mut Notices| notices.withdraw(TOPIC));
    let state =
        if screen.settings.foresight { "on, for stamps and moved selections" } else { "off" };
    screen.queue(Notice::info(format!("Foresight is {state}")).with_topic(TOPIC));
}

fn fit_in_view(screen: &mut AppAccess) {
    match screen.try_get::<PuzzleAttempt>().map(|attempt| attempt.puzzle.board.bounds) {
        Some(frame) => screen.change(move |view: &mut View| view.glide_to(frame)),
        None => screen.run(fit::fit_active_area_or_all),
    }
}

fn reset(screen: &mut AppAccess) {
    screen.run_with(playback::seek, 0);
    screen.run(camera::refit_if_tiny);
}

fn take(tool: Tool, screen: &mut AppAccess) {
    screen.change(move |editor: &mut Editor| editor.set_tool(tool));
}

fn turn(turn_of: fn(Lattice) -> Orientation, screen: &mut AppAccess) {
    let turn = turn_of(screen.grid().ruleset().rule.lattice());
    screen.run_with(transform::move_stamp_or_selection, Motion::Turn(turn));
}

fn put_all_down(screen: &mut AppAccess) {
    let state = &mut *screen.shared;
    state.is_full_screen &= !state.hides_controls;
    (state.hides_controls, state.picked_object, state.highlighted_kind) = (false, None, None);
    screen.change(Editor::drop_stamp_or_selection);
}

fn shows_patterns(screen: &AppAccess) -> bool {
    screen.settings.panel_open && screen.settings.page == PanelPage::Patterns
}

fn toggle_patterns(screen: &mut AppAccess) {
    (screen.settings.panel_open, screen.settings.page) =
        (!shows_patterns(screen), PanelPage::Patterns);
}

fn toggle_controls(screen: &mut AppAccess) {
    screen.shared.hides_controls ^= true;
    if screen.shared.hides_controls {
        screen.queue(Notice::info("Press H or Esc to bring the controls back"));
    }
}
