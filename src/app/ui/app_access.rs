//! Gives the panels read access to the world, and a command queue through which to change it.

use bevy::prelude::{Commands, Deref, DerefMut, Resource, World};
use bevy_egui::egui::{Context, Rect};

use super::style::Colours;
use crate::{
    app::{
        boards::{Boards, Purpose, PuzzleHelp, Reveal},
        files::{Question, link},
        game::Welcome,
        insight::Aim,
        jobs::Revision,
        settings::Settings,
        simulation::Grid,
        view::TrackedObject,
    },
    life::timeline::EditId,
};

/// What a panel can read and change during one egui pass. It dereferences to [`Commands`].
#[derive(Deref, DerefMut)]
pub struct AppAccess<'w> {
    pub world: &'w World,
    pub context: Context,
    #[deref]
    pub commands: Commands<'w, 'w>,
    pub shared: &'w mut SharedUiState,
    /// A copy of the settings, which is written back to the world after the pass.
    pub settings: Settings,
}

/// The state that several panels share, and that lasts between frames.
#[derive(Default)]
pub struct SharedUiState {
    pub is_full_screen: bool,
    pub hides_controls: bool,
    pub dialog: Option<Dialog>,
    /// The object whose card is open, and where it was on the screen once the view stood still.
    pub picked_object: Option<(TrackedObject, Option<Rect>)>,
    /// The object whose card opens in the next frame, when the view has set out for it.
    pub next_picked_object: Option<TrackedObject>,
    /// The object that was under the pointer in the last frame.
    pub hovered_object: Option<TrackedObject>,
    /// The [`TrackedObject::kind_key`] of the objects that are highlighted.
    pub highlighted_kind: Option<String>,
    /// The name of the control that the tour asks the user to operate.
    pub tour_control: Option<&'static str>,
    /// Where that control was drawn in this frame.
    pub tour_control_rect: Option<Rect>,
    /// Whether the puzzle's card has yet to scroll to a hint that was just requested.
    pub scrolls_to_hint: bool,
    /// Whether the Board page has yet to scroll to a matrix that was just opened.
    pub scrolls_to_matrix: bool,
    /// Whether the Patterns page has yet to give its search field the keyboard focus.
    pub focuses_search: bool,
    /// How many places the Patterns page has yet to go on in its list, to open the pattern there.
    pub pattern_step: isize,
    /// The key of the pattern that was last opened from that page.
    pub opened_pattern: Option<String>,
    /// The board on which the user has tried to step back from the start, and is offered a past.
    pub offers_past_of: Option<Revision>,
    /// Whether this frame says something about the cell under the pointer.
    pub explains_hovered_cell: bool,
}

impl SharedUiState {
    /// Records where a control was drawn, if it is the one that the tour highlights.
    pub fn report_control_rect(&mut self, name: &str, rect: Rect) {
        if self.tour_control == Some(name) {
            self.tour_control_rect.get_or_insert(rect);
        }
    }
}

/// The field of the Go to dialog that has the keyboard focus at first.
#[derive(Clone, Copy, PartialEq)]
pub enum GoToField {
    Generation,
    Position,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Shortcuts,
    /// The list of open boards, and whether it has given the keyboard focus to the board on show.
    Boards {
        has_focus: bool,
    },
    GoTo(GoToField),
    Puzzles,
    Share,
    /// Sends the puzzle on show.
    SendPuzzle,
    SendSet,
    /// The goal and the words of the puzzle that is being made.
    Draft,
    Write,
    /// Asks for the address with which a link begins.
    Site,
    FindPast,
    /// The name and comments of this run.
    Details(EditId),
}

impl<'w> AppAccess<'w> {
    pub fn get<R: Resource>(&self) -> &'w R {
        self.world.resource()
    }

    pub fn try_get<R: Resource>(&self) -> Option<&'w R> {
        self.world.get_resource()
    }

    pub fn grid(&self) -> &'w Grid {
        self.get()
    }

    pub fn boards(&self) -> &'w Boards {
        self.get()
    }

    pub fn is_lesson(&self) -> bool {
        self.boards().purpose().is_lesson()
    }

    /// Returns the address with which links begin, if one is known.
    pub fn site_address(&self) -> Option<String> {
        link::site_address(self.try_get(), &self.settings)
    }

    pub fn puzzle_help(&self) -> PuzzleHelp {
        match self.boards().purpose() {
            Purpose::Lesson(_, progress) => progress.help,
            _ => PuzzleHelp::default(),
        }
    }

    /// Returns what the board turns into, unless the user has closed its card.
    pub fn reveal_with_card(&self) -> Option<&'w Reveal> {
        self.boards().shown().details.reveal_in(self.grid()).filter(|reveal| !reveal.is_card_closed)
    }

    pub fn has_message_bar(&self) -> bool {
        self.reveal_with_card().is_some_and(|reveal| !reveal.is_past())
    }

    /// Returns what a past turns into, if its card is open and no other card needs the room.
    pub fn past_with_card(&self) -> Option<&'w Reveal> {
        let has_room = self.boards().shown().details.shown_draft().is_none()
            && self.try_get::<Aim>().is_none();
        self.reveal_with_card().filter(|reveal| reveal.is_past() && has_room)
    }

    pub fn colours(&self) -> Colours {
        Colours::of(self.settings.theme())
    }

    /// Returns whether neither a lesson nor the welcome screen is showing.
    pub fn is_free_play(&self) -> bool {
        !self.is_lesson() && self.try_get::<Welcome>().is_none()
    }

    pub fn has_dialog(&self) -> bool {
        self.shared.dialog.is_some() || self.has_question()
    }

    pub fn has_question(&self) -> bool {
        self.try_get::<Question>().is_some()
    }
}
