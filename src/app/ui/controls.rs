//! Defines each action that a key, a button or a menu entry can perform, as a [`Control`].

use bevy_egui::egui::Key;

use super::{
    app_access::{AppAccess, Dialog, GoToField},
    focus, icons,
    input_device::is_touch,
};
use crate::{
    app::{
        boards::{Placement, new, tabs},
        collection::kept::{self, DeletedPatterns},
        edit::{
            Editor, Motion, Restrictions, Tool,
            jump::{self, JumpPlan},
            transform, undo,
        },
        files::{
            PathPurpose, clipboard,
            pasting::{self, PasteMode},
            question, quit,
        },
        game::{self, PuzzleAttempt},
        insight::{Aim, ExplainMode, aim, explain},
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
    /// Punctuation is matched by the text that it types, which suits every keyboard layout.
    Typed(&'static str),
}

use Shortcut::{Ctrl, CtrlShift, Plain, Typed};

impl Shortcut {
    /// Returns false for the shortcuts that a browser keeps for itself.
    fn is_usable(self) -> bool {
        !matches!(self, Ctrl(key) | CtrlShift(key) if platform::is_reserved_shortcut(key))
    }
}

/// Returns the key of every Ctrl shortcut, and whether it needs Shift too.
pub fn ctrl_shortcuts() -> impl Iterator<Item = (Key, bool)> {
    let shortcuts =
        SECTIONS.iter().flat_map(|section| section.1).flat_map(|control| control.shortcuts);
    shortcuts.filter(|shortcut| shortcut.is_usable()).filter_map(|&shortcut| match shortcut {
        Ctrl(key) => Some((key, false)),
        CtrlShift(key) => Some((key, true)),
        _ => None,
    })
}

/// An action, with the icon, name and shortcuts that its buttons and tooltips show.
#[derive(Clone, Copy)]
pub struct Control {
    pub icon: &'static str,
    pub name: &'static str,
    /// The first usable shortcut is the one that is shown.
    pub shortcuts: &'static [Shortcut],
    pub perform: fn(&mut AppAccess),
    /// Whether the control's button is drawn as selected.
    pub is_on: fn(&AppAccess) -> bool,
    pub is_available: fn(&AppAccess) -> bool,
}

const fn control(
    icon: &'static str,
    name: &'static str,
    shortcuts: &'static [Shortcut],
) -> Control {
    Control { icon, name, shortcuts, perform: |_| {}, is_on: |_| false, is_available: |_| true }
}

impl Control {
    const fn action(self, perform: fn(&mut AppAccess)) -> Self {
        Self { perform, ..self }
    }

    const fn on_when(self, is_on: fn(&AppAccess) -> bool) -> Self {
        Self { is_on, ..self }
    }

    const fn available_when(self, is_available: fn(&AppAccess) -> bool) -> Self {
        Self { is_available, ..self }
    }

    pub fn shortcut_text(self) -> String {
        let Some(shortcut) = self.shortcuts.iter().copied().find(|shortcut| shortcut.is_usable())
        else {
            return String::new();
        };
        // macOS keeps Cmd+Space and Cmd+Tab for itself.
        let is_taken =
            matches!(shortcut, Ctrl(Key::Space | Key::Tab) | CtrlShift(Key::Space | Key::Tab));
        let modifier = if platform::is_mac() && !is_taken { "Cmd" } else { "Ctrl" };
        match shortcut {
            Plain(Key::Escape) => "Esc".into(),
            Plain(key) => key.name().into(),
            Ctrl(key) => format!("{modifier}+{}", key.name()),
            CtrlShift(key) => format!("{modifier}+Shift+{}", key.name()),
            Typed(text) => text.into(),
        }
    }
}

pub const PLAY: Control =
    control(icons::PLAY, "Play or pause", &[Plain(Key::Space), Plain(Key::Enter)])
        .action(|app| app.change(Playback::toggle));
pub const BACKWARDS: Control = control(icons::REWIND, "Play backwards", &[Plain(Key::J)])
    .action(|app| app.change(Playback::toggle_backwards))
    .on_when(|app| app.get::<Playback>().direction() == Some(Direction::Backwards))
    .available_when(has_past);
pub const STEP: Control = control(icons::CARET_RIGHT, "Step one generation on", &[Typed(".")])
    .action(|app| app.run(explain::step));
pub const STEP_BACK: Control =
    control(icons::CARET_LEFT, "Step one generation back", &[Typed(",")])
        .action(step_back)
        .available_when(|app| has_past(app) || (FIND_PAST.is_available)(app));
pub const FIND_PAST: Control = control(icons::DETECTIVE, "Find a past", &[Typed(";")])
    .action(|app| open_while_paused(Dialog::FindPast, app))
    .available_when(|app| !app.is_lesson() && app.grid().population() > 0);
pub const RESET: Control =
    control(icons::SKIP_BACK, "Back to the start", &[Ctrl(Key::R), Plain(Key::Home)])
        .action(reset)
        .available_when(has_past);
pub const REWIND_PUZZLE: Control = control(RESET.icon, "Rewind the puzzle", &[Plain(Key::R)])
    .action(RESET.perform)
    .available_when(|app| app.try_get::<PuzzleAttempt>().is_some());
pub const GO_TO: Control = control(icons::FAST_FORWARD, "Go to generation", &[Plain(Key::G)])
    .action(|app| app.shared.dialog = Some(Dialog::GoTo(GoToField::Generation)));
pub const POSITION: Control = control(icons::MAP_PIN, "Type a position", &[Ctrl(Key::G)])
    .action(|app| app.shared.dialog = Some(Dialog::GoTo(GoToField::Position)));
const STOP: Control = control(icons::X, "Cancel a jump", &[Plain(Key::Escape)])
    .action(|app| app.run(jump::cancel))
    .available_when(|app| app.get::<JumpPlan>().is_under_way());
pub const FASTER: Control =
    control(icons::PLUS, "Faster", &[Typed("+"), Typed("=")]).action(|app| {
        app.change(|playback: &mut Playback| playback.set_speed(playback.speed().faster()))
    });
pub const SLOWER: Control = control(icons::MINUS, "Slower", &[Typed("-")]).action(|app| {
    app.change(|playback: &mut Playback| playback.set_speed(playback.speed().slower()))
});

pub const SOUP: Control = control(icons::DICE_FIVE, "New random soup", &[Plain(Key::N)])
    .action(|app| app.run_with(new::request_soup, new::SoupSeed::Random));
pub const CLEAR: Control =
    control(icons::BROOM, "Clear the board", &[Ctrl(Key::N)]).action(|app| app.run(new::clear));
pub const NEW_BOARD: Control =
    control(icons::PLUS, "New board", &[Ctrl(Key::T), Plain(Key::Insert)])
        .action(|app| app.run_with(new::open_empty, Placement::Beside));
const NEXT_BOARD: Control = control(
    icons::CARET_RIGHT,
    "Next board",
    &[Ctrl(Key::Tab), Ctrl(Key::PageDown), Plain(Key::PageDown)],
)
.action(|app| app.run_with(tabs::show_neighbour, 1));
const PREVIOUS_BOARD: Control = control(
    icons::CARET_LEFT,
    "Previous board",
    &[CtrlShift(Key::Tab), Ctrl(Key::PageUp), Plain(Key::PageUp)],
)
.action(|app| app.run_with(tabs::show_neighbour, -1));
pub const CLOSE_BOARD: Control =
    control(icons::X, "Close the board", &[Ctrl(Key::W)]).action(|app| {
        let id = app.boards().shown().id;
        app.run_with(tabs::close, id)
    });
pub const REOPEN_BOARD: Control =
    control(icons::ARROW_U_UP_LEFT, "Reopen a board", &[CtrlShift(Key::T)])
        .action(|app| {
            if let Some(board) = app.boards().last_closed() {
                app.run_with(tabs::show, (board.id, Placement::Beside));
            }
        })
        .available_when(|app| app.boards().last_closed().is_some());
pub const BOARDS: Control = control(icons::CARDS, "Open boards", &[Ctrl(Key::B)])
    .action(|app| app.shared.dialog = Some(Dialog::Boards { has_focus: false }));
pub const OPEN: Control = control(icons::FOLDER_OPEN, "Open a file", &[Ctrl(Key::O)])
    .action(|app| app.run_with(question::choose_path, PathPurpose::Open));
pub const OPEN_CLIPBOARD: Control = control(PASTE.icon, "Open the clipboard", &[CtrlShift(Key::O)])
    .action(|app| app.run_with(pasting::paste, PasteMode::AsBoard));
pub const SAVE: Control =
    control(icons::FLOPPY_DISK, "Save", &[Ctrl(Key::S)]).action(|app| app.run(question::save));
pub const SAVE_AS: Control =
    control(icons::FLOPPY_DISK_BACK, "Save to another file", &[CtrlShift(Key::S)])
        .action(|app| app.run(question::save_as));
pub const BACK_UP: Control =
    control(icons::ARCHIVE, "Save all your boards, stars and finds as one file", &[])
        .action(|app| app.run_with(question::choose_path, PathPurpose::Backup));
pub const RESTORE: Control =
    control(icons::FOLDER_OPEN, "Add what a backup holds. Nothing is overwritten", &[])
        .action(|app| app.run_with(question::choose_path, PathPurpose::Restore));
pub const DETAILS: Control = control(icons::NOTE_PENCIL, "Name and comments", &[Ctrl(Key::I)])
    .action(|app| app.shared.dialog = Some(Dialog::Details(app.grid().run_id())));
pub const QUIT: Control = control(icons::SIGN_OUT, "Quit", &[Ctrl(Key::Q)])
    .action(|app| app.run(quit::quit))
    .available_when(|_| platform::IS_DESKTOP);

pub const DRAW: Control = control(icons::PENCIL_SIMPLE, "Draw", &[Plain(Key::B)])
    .action(|app| set_tool(Tool::Draw, app))
    .on_when(|app| app.get::<Editor>().tool == Tool::Draw);
pub const SELECT: Control = control(icons::SELECTION, "Select", &[Plain(Key::M)])
    .action(|app| set_tool(Tool::Select, app))
    .on_when(|app| app.get::<Editor>().tool == Tool::Select);
pub const INSPECT: Control = control(icons::HAND, "Pan and inspect", &[Plain(Key::I)])
    .action(|app| set_tool(Tool::Inspect, app))
    .on_when(|app| app.get::<Editor>().tool == Tool::Inspect);
pub const ANNOTATE: Control = control(icons::CHAT_TEXT, "Add labels and arrows", &[Plain(Key::Z)])
    .action(|app| set_tool(Tool::Annotate, app))
    .on_when(|app| app.get::<Editor>().tool == Tool::Annotate);
pub const WRITE: Control = control(icons::TEXT_AA, "Write a message", &[Typed("\"")])
    .action(|app| open_while_paused(Dialog::Write, app))
    .available_when(|app| !app.is_lesson());
const CELL_CURSOR: Control = control(icons::CROSSHAIR, "Cell cursor on or off", &[Plain(Key::C)])
    .action(|app| focus::toggle_cell_cursor(&app.context));
pub const UNDO: Control =
    control(icons::ARROW_U_UP_LEFT, "Undo", &[Ctrl(Key::Z)]).action(undo).available_when(|app| {
        has_just_deleted_pattern(app)
            || app.grid().can_undo()
            || app.boards().can_undo_opening(app.grid())
    });
pub const REDO: Control =
    control(icons::ARROW_U_UP_RIGHT, "Redo", &[CtrlShift(Key::Z), Ctrl(Key::Y)])
        .action(|app| app.run(undo::redo))
        .available_when(|app| app.grid().can_redo());
pub const SELECT_ALL: Control = control(icons::SELECTION_ALL, "Select all", &[Ctrl(Key::A)])
    .action(|app| app.change(Editor::select_all));
pub const CUT: Control = control(icons::SCISSORS, "Cut", &[Ctrl(Key::X)])
    .action(|app| app.run(clipboard::cut))
    .available_when(has_selection);
pub const COPY: Control =
    control(icons::COPY, "Copy as RLE", &[Ctrl(Key::C)]).action(|app| app.run(clipboard::copy));
pub const PASTE: Control =
    control(icons::CLIPBOARD_TEXT, "Paste a stamp or matrix", &[Ctrl(Key::V)])
        .action(|app| app.run_with(pasting::paste, PasteMode::AskIfMatrix));
pub const DELETE: Control =
    control(icons::TRASH, "Delete the selection", &[Plain(Key::Delete), Plain(Key::Backspace)])
        .action(|app| app.run(transform::delete_selection))
        .available_when(has_selection);
pub const FILL: Control = control(icons::DICE_THREE, "Fill at random", &[Ctrl(Key::Num5)])
    .action(|app| app.run(new::fill_selection))
    .available_when(has_selection);
pub const TURN_RIGHT: Control = control(icons::ARROW_CLOCKWISE, "Rotate right", &[Typed(">")])
    .action(|app| reorient(Lattice::clockwise, app));
pub const TURN_LEFT: Control =
    control(icons::ARROW_COUNTER_CLOCKWISE, "Rotate left", &[Typed("<")])
        .action(|app| reorient(|lattice| lattice.clockwise().inverse(), app));
pub const FLIP_X: Control = control(icons::FLIP_HORIZONTAL, "Flip left to right", &[Plain(Key::X)])
    .action(|app| reorient(Lattice::flip_x, app));
pub const FLIP_Y: Control = control(icons::FLIP_VERTICAL, "Flip top to bottom", &[Plain(Key::Y)])
    .action(|app| reorient(Lattice::flip_y, app));
pub const ADVANCE: Control =
    control(icons::CLOCK_CLOCKWISE, "Advance it by itself", &[Ctrl(Key::Space)])
        .action(|app| app.run_with(transform::move_stamp_or_selection, Motion::Advance))
        .available_when(|app| has_stamp(app) || has_selection(app));
pub const REWIND_STAMP: Control =
    control(icons::CLOCK_COUNTER_CLOCKWISE, "Rewind it", &[CtrlShift(Key::Space)])
        .action(|app| app.run_with(transform::move_stamp_or_selection, Motion::Rewind))
        .available_when(ADVANCE.is_available);
pub const PLACE: Control = control(icons::STAMP, "Place the stamp", &[Plain(Key::Enter)])
    .action(place_stamp)
    .available_when(|app| has_stamp(app) && !app.is_lesson());
pub const AIM: Control = control(icons::TARGET, "Aim the stamp at what is near", &[Plain(Key::Q)])
    .action(start_aiming)
    .available_when(|app| !app.is_lesson());
pub const KEEP: Control =
    control(icons::BOOKMARK_SIMPLE, "Keep as a stamp", &[Ctrl(Key::K)]).action(keep);
pub const BLEND: Control = control(icons::STACK, "Add, replace or flip", &[CtrlShift(Key::V)])
    .action(|app| app.change(|editor: &mut Editor| editor.blend = editor.blend.next()))
    .available_when(has_stamp);
pub const SHRINK_SELECTION: Control =
    control(icons::ARROWS_IN, "Shrink the selection to fit", &[Plain(Key::K)])
        .action(|app| app.run(transform::shrink_selection))
        .available_when(has_selection);
pub const FORESIGHT: Control = control(icons::EYE, "Foresee what a stamp does", &[Plain(Key::O)])
    .action(toggle_foresight)
    .on_when(|app| app.settings.foresight && allows_foresight(app))
    .available_when(allows_foresight);
pub const DESELECT: Control = control(icons::X, "Drop stamp or selection", &[Plain(Key::Escape)])
    .action(deselect_and_show_controls);

pub const ZOOM_IN: Control = control(icons::MAGNIFYING_GLASS_PLUS, "Zoom in", &[Typed("]")])
    .action(|app| app.change(|view: &mut View| view.zoom_by(1.5, None)));
pub const ZOOM_OUT: Control = control(icons::MAGNIFYING_GLASS_MINUS, "Zoom out", &[Typed("[")])
    .action(|app| app.change(|view: &mut View| view.zoom_by(1.0 / 1.5, None)));
pub const FIT: Control =
    control(icons::BINOCULARS, "Fit the pattern in view", &[Plain(Key::F)]).action(fit_in_view);
pub const FOLLOW: Control = control(icons::CROSSHAIR, "Follow the pattern", &[Plain(Key::T)])
    .action(|app| app.change(View::toggle_following))
    .on_when(|app| app.get::<View>().is_following());
pub const EXPLAIN: Control =
    control(icons::LIGHTBULB, "Explain each cell's fate", &[Plain(Key::E)])
        .action(|app| app.run(explain::toggle))
        .on_when(|app| app.get::<ExplainMode>().is_on);
pub const LABELS: Control = control(icons::TAG, "Label the objects", &[Plain(Key::L)])
    .action(|app| app.settings.labels ^= true)
    .on_when(|app| app.settings.labels);
pub const ENVELOPE: Control =
    control(icons::FOOTPRINTS, "Envelope: all that has lived", &[Plain(Key::V)])
        .action(|app| app.settings.envelope ^= true)
        .on_when(|app| app.settings.envelope)
        .available_when(|app| !app.is_lesson());
pub const PATTERNS_PAGE: Control =
    control(icons::SQUARES_FOUR, "Scenes and patterns", &[Plain(Key::P)])
        .action(toggle_patterns)
        .on_when(shows_patterns);
const SEARCH: Control = control(icons::MAGNIFYING_GLASS, "Search the patterns", &[Typed("/")])
    .action(|app| {
        app.settings.open_page(PanelPage::Patterns);
        app.shared.focuses_search = true;
    });
pub const NEXT_PATTERN: Control =
    control(icons::CARET_RIGHT, "Open the next pattern", &[Typed("}")])
        .action(|app| step_pattern(1, app));
const PREVIOUS_PATTERN: Control =
    control(icons::CARET_LEFT, "Open the previous pattern", &[Typed("{")])
        .action(|app| step_pattern(-1, app));
pub const PUZZLES: Control = control(icons::PUZZLE_PIECE, "Choose a puzzle", &[Plain(Key::U)])
    .action(|app| app.shared.dialog = Some(Dialog::Puzzles));
pub const SHARE: Control = control(icons::EXPORT, "Share a picture or text", &[Ctrl(Key::E)])
    .action(|app| {
        app.change(Notices::clear_temporary_info);
        let is_puzzle = app.try_get::<PuzzleAttempt>().is_some();
        app.shared.dialog = Some(if is_puzzle { Dialog::SendPuzzle } else { Dialog::Share });
    });
pub const TOUR: Control =
    control(icons::GRADUATION_CAP, "Take the two-minute tour", &[]).action(|app| {
        lessons::tour().into_iter().for_each(|tour| app.run_with(game::begin_lesson, tour))
    });
pub const GUIDE: Control = control(icons::BOOK_OPEN, "Hunting and the field guide", &[])
    .action(|app| app.settings.open_page(PanelPage::Guide));
pub const BOARD_PAGE: Control = control(icons::GRID_NINE, "Rules, edges, soups and matrices", &[])
    .action(|app| app.settings.open_page(PanelPage::Board));
pub const OBJECTS_PAGE: Control = control(icons::SHAPES, "Objects on the board", &[])
    .action(|app| app.settings.open_page(PanelPage::Objects));
pub const LOOK_PAGE: Control = control(icons::PALETTE, "Themes and look", &[])
    .action(|app| app.settings.open_page(PanelPage::Look));
pub const FILE_PAGE: Control =
    control(icons::CLOCK_COUNTER_CLOCKWISE, "Earlier boards and files", &[])
        .action(|app| app.settings.open_page(PanelPage::File));
pub const HIDE_CONTROLS: Control =
    control(icons::EYE_SLASH, "Hide the controls", &[Plain(Key::H)]).action(toggle_controls);
pub const FULL_SCREEN: Control = control(icons::FRAME_CORNERS, "Full screen", &[Plain(Key::F11)])
    .action(|app| app.shared.is_full_screen ^= true)
    .on_when(|app| app.shared.is_full_screen)
    .available_when(|_| platform::has_full_screen());
pub const HELP: Control = control(icons::QUESTION, "All shortcuts", &[Typed("?"), Plain(Key::F1)])
    .action(|app| app.shared.dialog = Some(Dialog::Shortcuts));

/// Every control that has a shortcut, grouped as the Shortcuts dialog lists them.
#[rustfmt::skip]
pub const SECTIONS: [(&str, &[Control]); 5] = [
    ("Time", &[PLAY, STEP, STEP_BACK, BACKWARDS, FASTER, SLOWER, RESET, GO_TO, STOP,
        FIND_PAST, REWIND_PUZZLE]),
    ("Boards", &[SOUP, CLEAR, NEW_BOARD, NEXT_BOARD, PREVIOUS_BOARD, BOARDS, CLOSE_BOARD,
        REOPEN_BOARD]),
    ("Files", &[OPEN, OPEN_CLIPBOARD, SAVE, SAVE_AS, KEEP, SHARE, DETAILS, QUIT]),
    ("Edit", &[DRAW, SELECT, INSPECT, WRITE, ANNOTATE, CELL_CURSOR, UNDO, REDO, SELECT_ALL, CUT,
        COPY, PASTE, DELETE, FILL, SHRINK_SELECTION, TURN_RIGHT, TURN_LEFT, FLIP_X, FLIP_Y, ADVANCE,
        REWIND_STAMP, POSITION, AIM, BLEND, PLACE, DESELECT]),
    ("View", &[ZOOM_IN, ZOOM_OUT, FIT, FOLLOW, EXPLAIN, LABELS, ENVELOPE, FORESIGHT, PATTERNS_PAGE,
        SEARCH, NEXT_PATTERN, PREVIOUS_PATTERN, PUZZLES, HIDE_CONTROLS, FULL_SCREEN, HELP]),
];

fn step_back(app: &mut AppAccess) {
    app.run(playback::step_back);
    app.shared.offers_past_of = (!has_past(app)).then(|| app.grid().revision());
}

/// The dialog is about the cells that the user sees, so they must not change meanwhile.
fn open_while_paused(dialog: Dialog, app: &mut AppAccess) {
    app.change(Playback::pause);
    app.shared.dialog = Some(dialog);
}

pub fn has_past(app: &AppAccess) -> bool {
    app.grid().target_generation() > app.grid().log().first_generation()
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

fn place_stamp(app: &mut AppAccess) {
    if app.try_get::<Aim>().is_none_or(|aim| aim.chosen.is_some()) {
        app.run(transform::place_stamp);
    }
}

fn undo(app: &mut AppAccess) {
    match has_just_deleted_pattern(app) {
        true => app.run(kept::undo_delete),
        false => app.run(tabs::undo_edit_or_opening),
    }
}

fn has_just_deleted_pattern(app: &AppAccess) -> bool {
    let last = app.get::<DeletedPatterns>().last();
    shows_patterns(app)
        && last.is_some_and(|deleted| deleted.board_edit == Some(app.grid().revision().edit))
}

fn start_aiming(app: &mut AppAccess) {
    if !has_stamp(app) {
        return app.queue(Notice::info(
            "Aim needs a stamp in hand. Take one from Patterns, or paste one",
        ));
    }
    // The list of shots needs the room, and the keyboard focus.
    app.settings.panel_open = false;
    app.context.memory_mut(|memory| memory.stop_text_input());
    app.run(aim::start);
}

/// Keeps the stamp or the selection, or else the object that is pointed at, or else the board.
fn keep(app: &mut AppAccess) {
    let picked = app.shared.picked_object.as_ref().map(|picked| &picked.0);
    match picked.or(app.shared.hovered_object.as_ref()).cloned() {
        Some(object) if !has_stamp(app) && !has_selection(app) => {
            app.run_with(kept::keep_object, object)
        }
        _ => app.run(kept::keep),
    }
}

fn step_pattern(step: isize, app: &mut AppAccess) {
    app.settings.open_page(PanelPage::Patterns);
    app.shared.pattern_step += step;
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
        Some(bounds) => app.change(move |view: &mut View| view.glide_to(bounds)),
        None => app.run(fit::fit_active_area_or_all),
    }
}

fn reset(app: &mut AppAccess) {
    app.run_with(playback::seek, 0);
    app.run(camera::refit_if_tiny);
}

fn set_tool(tool: Tool, app: &mut AppAccess) {
    app.change(move |editor: &mut Editor| editor.set_tool(tool));
}

fn reorient(orientation_for: fn(Lattice) -> Orientation, app: &mut AppAccess) {
    let orientation = orientation_for(app.grid().ruleset().rule.lattice());
    app.run_with(transform::move_stamp_or_selection, Motion::Turn(orientation));
}

fn deselect_and_show_controls(app: &mut AppAccess) {
    let shared = &mut *app.shared;
    shared.is_full_screen &= !shared.hides_controls;
    shared.hides_controls = false;
    shared.picked_object = None;
    shared.highlighted_kind = None;
    app.change(Editor::drop_stamp_or_selection);
    if app.get::<Editor>().tool == Tool::Annotate {
        set_tool(Tool::Draw, app);
    }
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
        let action = if is_touch(&app.context) { "Tap the board" } else { "Press H or Esc" };
        app.queue(Notice::info(format!("{action} to bring the controls back")));
    }
}
