//! What every panel works with: the world to read, and a queue for its requests.

use bevy::prelude::{Commands, Deref, DerefMut, Resource, World};
use bevy_egui::egui::Pos2;

use super::style::Colours;
use crate::app::{
    files::Question,
    settings::Settings,
    simulation::{BoardId, Grid},
    view::Sighting,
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
    pub shows_brush: bool,
    pub dialog: Option<Dialog>,
    /// The object whose card is open, and where that is.
    pub picked: Option<(Sighting, Pos2)>,
    /// The apgcode whose objects are highlighted.
    pub highlighted: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Dialog {
    Shortcuts,
    GoTo,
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

    pub fn has_dialog(&self) -> bool {
        self.state.dialog.is_some() || self.find::<Question>().is_some()
    }
}
