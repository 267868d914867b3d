//! The commands that keys and buttons share, with their icons and names.

use egui_phosphor::regular as icons;

use super::{Screen, dialogs::Dialog};
use crate::{
    app::{
        action::Action,
        board::BoardAction,
        camera::{Aim, View, ViewAction},
        editing::{EditAction, Editor, SelectionAction, Tool},
        explain::Explain,
        files::{FileAction, Pasting, Purpose},
        lesson::LessonAction,
        notices::Notice,
        playback::{Direction, PlayAction, Playback},
        settings::Page,
    },
    life::Orientation,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Play,
    PlayBackwards,
    Step,
    StepBack,
    Reset,
    GoTo,
    Faster,
    Slower,
    ZoomIn,
    ZoomOut,
    Fit,
    Follow,
    Explain,
    Labels,
    Panel,
    FullScreen,
    HideControls,
    Help,
    Use(Tool),
    Undo,
    Redo,
    Soup,
    Clear,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Delete,
    Fill,
    TurnRight,
    TurnLeft,
    FlipX,
    FlipY,
    Drop,
    Open,
    OpenClipboard,
    Save,
    Retry,
    Quit,
}

impl Command {
    /// Its icon and its name.
    pub fn face(self) -> (&'static str, &'static str) {
        match self {
            Self::Play => (icons::PLAY, "Play or pause"),
            Self::PlayBackwards => (icons::REWIND, "Play backwards"),
            Self::Step => (icons::CARET_LINE_RIGHT, "One generation on"),
            Self::StepBack => (icons::CARET_LINE_LEFT, "One generation back"),
            Self::Reset => (icons::ARROW_COUNTER_CLOCKWISE, "Back to the start"),
            Self::GoTo => (icons::FAST_FORWARD, "Go to generation"),
            Self::Faster => (icons::PLUS, "Faster"),
            Self::Slower => (icons::MINUS, "Slower"),
            Self::ZoomIn => (icons::PLUS, "Zoom in"),
            Self::ZoomOut => (icons::MINUS, "Zoom out"),
            Self::Fit => (icons::CORNERS_OUT, "Fit the pattern"),
            Self::Follow => (icons::CROSSHAIR, "Follow the pattern"),
            Self::Explain => (icons::LIGHTBULB, "Explain each cell's fate"),
            Self::Labels => (icons::TAG, "Label the objects"),
            Self::Panel => (icons::SQUARES_FOUR, "Patterns and more"),
            Self::FullScreen => (icons::FRAME_CORNERS, "Full screen"),
            Self::HideControls => (icons::EYE_SLASH, "Hide the controls"),
            Self::Help => (icons::QUESTION, "All shortcuts"),
            Self::Use(Tool::Draw) => (icons::PENCIL_SIMPLE, "Draw"),
            Self::Use(Tool::Select) => (icons::SELECTION, "Select"),
            Self::Use(Tool::Inspect) => (icons::HAND, "Pan and inspect"),
            Self::Undo => (icons::ARROW_U_UP_LEFT, "Undo"),
            Self::Redo => (icons::ARROW_U_UP_RIGHT, "Redo"),
            Self::Soup => (icons::DICE_FIVE, "New random soup"),
            Self::Clear => (icons::BROOM, "Clear the board"),
            Self::SelectAll => (icons::SELECTION_ALL, "Select all"),
            Self::Cut => (icons::SCISSORS, "Cut"),
            Self::Copy => (icons::COPY, "Copy as RLE"),
            Self::Paste => (icons::CLIPBOARD_TEXT, "Paste as a stamp"),
            Self::Delete => (icons::TRASH, "Delete the selection"),
            Self::Fill => (icons::DICE_THREE, "Fill at random"),
            Self::TurnRight => (icons::ARROW_CLOCKWISE, "Rotate right"),
            Self::TurnLeft => (icons::ARROW_COUNTER_CLOCKWISE, "Rotate left"),
            Self::FlipX => (icons::FLIP_HORIZONTAL, "Flip left to right"),
            Self::FlipY => (icons::FLIP_VERTICAL, "Flip top to bottom"),
            Self::Drop => (icons::X, "Drop stamp or selection"),
            Self::Open => (icons::FOLDER_OPEN, "Open a file"),
            Self::OpenClipboard => (icons::CLIPBOARD_TEXT, "Open the clipboard"),
            Self::Save => (icons::FLOPPY_DISK, "Save to a file"),
            Self::Retry => (icons::ARROW_COUNTER_CLOCKWISE, "Retry the challenge"),
            Self::Quit => (icons::SIGN_OUT, "Quit"),
        }
    }

    pub fn is_on(self, screen: &Screen) -> bool {
        match self {
            Self::PlayBackwards => {
                screen.get::<Playback>().direction() == Some(Direction::Backwards)
            }
            Self::Follow => matches!(screen.get::<View>().aim, Aim::Pattern | Aim::Object(_)),
            Self::Explain => screen.get::<Explain>().is_on,
            Self::Labels => screen.settings.labels,
            Self::Panel => screen.settings.panel_open,
            Self::FullScreen => screen.state.is_full_screen,
            Self::Use(tool) => screen.get::<Editor>().tool == tool,
            _ => false,
        }
    }

    pub fn is_available(self, screen: &Screen) -> bool {
        let (grid, editor) = (screen.grid(), screen.get::<Editor>());
        match self {
            Self::Undo => grid.can_undo(),
            Self::Redo => grid.can_redo(),
            Self::PlayBackwards | Self::StepBack | Self::Reset => {
                grid.destination() > grid.first_generation()
            }
            Self::Cut | Self::Delete | Self::Fill => editor.selected(grid).is_some(),
            Self::TurnRight | Self::TurnLeft | Self::FlipX | Self::FlipY => {
                editor.stamp.is_some() || editor.selected(grid).is_some()
            }
            _ => true,
        }
    }

    pub fn perform(self, screen: &mut Screen) {
        let was_on = self.is_on(screen);
        let zoom = |factor| ViewAction::Zoom { factor, anchor: None }.into();
        let selection = |action| EditAction::Selection(action).into();
        let state = &mut *screen.state;
        let action = match self {
            Self::Play => PlayAction::Toggle.into(),
            Self::PlayBackwards => PlayAction::ToggleBackwards.into(),
            Self::Step => PlayAction::Step.into(),
            Self::StepBack => PlayAction::StepBack.into(),
            Self::Reset => PlayAction::Seek(0).into(),
            Self::Faster => PlayAction::Faster.into(),
            Self::Slower => PlayAction::Slower.into(),
            Self::ZoomIn => zoom(1.5),
            Self::ZoomOut => zoom(1.0 / 1.5),
            Self::Fit => ViewAction::Fit.into(),
            Self::Follow => ViewAction::Aim(if was_on { Aim::Free } else { Aim::Pattern }).into(),
            Self::Explain => Action::ToggleExplain,
            Self::Undo => EditAction::Undo.into(),
            Self::Redo => EditAction::Redo.into(),
            Self::Soup => BoardAction::NewSoup.into(),
            Self::Clear => BoardAction::Clear.into(),
            Self::SelectAll => selection(SelectionAction::All),
            Self::Cut => {
                Action::All(vec![FileAction::Copy.into(), selection(SelectionAction::Delete)])
            }
            Self::Copy => FileAction::Copy.into(),
            Self::Paste => FileAction::Paste(Pasting::AsStamp).into(),
            Self::Delete => selection(SelectionAction::Delete),
            Self::Fill => selection(SelectionAction::FillAtRandom),
            Self::TurnRight => EditAction::Turn(Orientation::CLOCKWISE).into(),
            Self::TurnLeft => EditAction::Turn(Orientation::ANTICLOCKWISE).into(),
            Self::FlipX => EditAction::Turn(Orientation::FLIP_X).into(),
            Self::FlipY => EditAction::Turn(Orientation::FLIP_Y).into(),
            Self::Open => FileAction::Choose(Purpose::Open).into(),
            Self::OpenClipboard => FileAction::Paste(Pasting::AsBoard).into(),
            Self::Save => FileAction::Choose(Purpose::Save).into(),
            Self::Retry => LessonAction::Retry.into(),
            Self::Use(tool) => {
                state.shows_brush = tool == Tool::Draw && !state.shows_brush;
                EditAction::SetTool(tool).into()
            }
            Self::Drop => {
                state.is_full_screen &= !state.is_hidden;
                (state.is_hidden, state.shows_brush, state.picked, state.highlighted) =
                    (false, false, None, None);
                EditAction::Drop.into()
            }
            Self::HideControls if !state.is_hidden => {
                state.is_hidden = true;
                Notice::info("Press H or Esc to bring the controls back").into()
            }
            Self::HideControls => return state.is_hidden = false,
            Self::GoTo => return state.dialog = Some(Dialog::GoTo),
            Self::Help => return state.dialog = Some(Dialog::Shortcuts),
            Self::FullScreen => return state.is_full_screen = !was_on,
            Self::Labels => return screen.settings.labels = !was_on,
            Self::Panel => {
                return (screen.settings.panel_open, screen.settings.page) =
                    (!was_on, if was_on { screen.settings.page } else { Page::Patterns });
            }
            Self::Quit => return screen.wants_exit = true,
        };
        screen.send(action);
    }
}
