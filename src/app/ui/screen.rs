//! What every panel works with: the world to read, and a queue for its requests.

use bevy::prelude::{Commands, Deref, DerefMut, Resource, World};
use bevy_egui::egui::Rect;

use super::style::Colours;
use crate::{
    app::{
        edit::consent::HeldBack,
        files::Question,
        game::FrontDoor,
        settings::Settings,
        simulation::{BoardId, Grid},
        view::Sighting,
    },
    lessons::Puzzle,
};

/// Dereferences to the queue.
#[derive(Deref, DerefMut)]
pub struct Screen<'w> {
    pub world: &'w World,
    #[deref]
    pub commands: Commands<'w, 'w>,
    pub state: &'w mut Shared,
    /// A copy, which is written back after the pass.
    pub settings: Settings,
}

/// What more than one panel remembers between frames.
#[derive(Default)]
pub struct Shared {
    pub is_full_screen: bool,
    pub is_hidden: bool,
    pub dialog: Option<Dialog>,
    /// The object whose card is open, and where it was on the screen when picked.
    pub picked: Option<(Sighting, Rect)>,
    /// The [`Sighting::kind`] that is highlighted.
    pub highlighted: Option<String>,
    /// The name of the control that a tour points at, and where that was drawn.
    pub to_ring: Option<&'static str>,
    pub ring: Option<Rect>,
    /// The title of a puzzle, and the help that was asked for in it.
    pub help: Option<(String, Help)>,
    pub is_help_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash)]
pub enum Help {
    None,
    Hint,
    Answer,
}

impl Shared {
    pub fn help_for(&self, puzzle: &Puzzle) -> Help {
        self.help.as_ref().filter(|help| help.0 == puzzle.title).map_or(Help::None, |help| help.1)
    }

    /// Every control reports where it is, in case it is the one to ring.
    pub fn locate(&mut self, name: &str, rect: Rect) {
        if self.to_ring == Some(name) {
            self.ring.get_or_insert(rect);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Dialog {
    Shortcuts,
    GoTo,
    Puzzles,
    Share,
    Details(BoardId),
}

impl<'w> Screen<'w> {
    pub fn get<R: Resource>(&self) -> &'w R {
        self.world.resource()
    }

    pub fn find<R: Resource>(&self) -> Option<&'w R> {
        self.world.get_resource()
    }

    pub fn grid(&self) -> &'w Grid {
        self.get()
    }

    pub fn colours(&self) -> Colours {
        Colours::of(self.settings.theme())
    }

    /// Whether the board is neither a lesson's nor behind the front door.
    pub fn is_free_play(&self) -> bool {
        !self.grid().is_lent() && self.find::<FrontDoor>().is_none()
    }

    pub fn has_dialog(&self) -> bool {
        self.state.dialog.is_some() || self.has_question()
    }

    pub fn has_question(&self) -> bool {
        self.find::<Question>().is_some() || self.find::<HeldBack>().is_some()
    }
}
