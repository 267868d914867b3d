//! What a board has besides its run. Autosave stores these types, so their names and fields are
//! part of a file format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{backing_file::BackingFile, origin::Origin, reveal::Reveal};
use crate::{
    app::{
        simulation::{Grid, Speed, StepSize},
        view::SavedView,
    },
    lessons::{Draft, Lesson},
    life::{Area, Pos, SoupSymmetry},
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub origin: Origin,
    pub purpose: Purpose,
    pub file: Option<BackingFile>,
    /// Whether the board counts as the user's work even without an edit. That is so if its cells
    /// exist nowhere else, and once the user has named it, saved it or copied from it.
    pub is_kept: bool,
    /// What the board has added to the field guide, or `None` if it does not count for the guide.
    pub finds: Option<Finds>,
    /// A board without a view is fitted into the window.
    pub view: Option<SavedView>,
    /// A board without a speed gets the one that the user chose last.
    pub speed: Option<Speed>,
    pub step_size: StepSize,
    pub is_playing: bool,
    pub selection: Option<Area>,
    /// The puzzle that the user has begun to make from this board.
    pub draft: Option<Draft>,
    /// Whether the draft's card is open.
    pub shows_draft: bool,
    pub reveal: Option<Reveal>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    #[default]
    Own,
    /// A hunt that the user watches: another soup follows each one that settles. The counts are of
    /// those that have.
    #[serde(rename = "Hunt")]
    Watch { soups: u64, objects: u64 },
    /// A hunt that searches in the background, and shows its best find.
    Search(SearchProgress),
    /// A puzzle or a tour.
    Lesson(Lesson, LessonProgress),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchProgress {
    pub rule: String,
    pub symmetry: SoupSymmetry,
    pub soups: u64,
    /// The apgcode of the find on show.
    pub best: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LessonProgress {
    /// The index of a tour's step.
    pub step: usize,
    pub is_step_done: bool,
    /// The cells that the player has run a puzzle with, and lost.
    pub failed_placements: Vec<Vec<Pos>>,
    /// The player's own speed, kept while a puzzle's run is sped up.
    pub player_speed: Option<Speed>,
    /// Whether the player is the puzzle's maker, who has to win it before it can be shared.
    #[serde(default)]
    pub is_trial: bool,
    #[serde(default)]
    pub help: PuzzleHelp,
}

/// The help that the player has asked for.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PuzzleHelp {
    /// The number of hints that are shown.
    pub hints: usize,
    pub answer: bool,
}

impl Details {
    /// Returns what the board in `grid` turns into, unless an edit has changed that.
    pub fn reveal_in(&self, grid: &Grid) -> Option<&Reveal> {
        self.reveal.as_ref().filter(|_| !grid.log().is_edited())
    }

    pub fn shown_draft(&self) -> Option<&Draft> {
        self.draft.as_ref().filter(|_| self.shows_draft)
    }
}

impl Purpose {
    pub fn is_lesson(&self) -> bool {
        matches!(self, Self::Lesson(..))
    }

    pub fn is_hunt(&self) -> bool {
        matches!(self, Self::Watch { .. } | Self::Search(_))
    }

    pub fn is_watch(&self) -> bool {
        matches!(self, Self::Watch { .. })
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Finds {
    /// The objects counted so far, by apgcode, so that settling again adds only the new ones.
    pub counted: BTreeMap<String, u64>,
    pub has_settled: bool,
}
