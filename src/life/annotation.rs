//! What people draw over a board to explain it. Annotations have no effect on the cells.

use serde::{Deserialize, Serialize};

use super::{Area, Pos};
use crate::text::one_line;

/// Autosave stores this type, so it is part of a file format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Annotation {
    /// One line of text, centred on a cell.
    Label {
        at: Pos,
        text: String,
    },
    Arrow {
        from: Pos,
        to: Pos,
    },
    /// A ring on a cell, with which the player answers a Predict puzzle.
    Ring {
        at: Pos,
    },
}

impl Annotation {
    /// The most annotations that a board may have.
    pub const MAX_COUNT: usize = 2000;
    pub const MAX_LABEL_CHARS: usize = 200;

    /// Returns a label, or `None` if `text` is blank or too long.
    pub fn label(at: Pos, text: &str) -> Option<Self> {
        let text = one_line(text).trim().to_owned();
        let length = text.chars().count();
        (1..=Self::MAX_LABEL_CHARS).contains(&length).then_some(Self::Label { at, text })
    }

    /// Returns the cells that the annotation is fixed to.
    pub fn anchors(&self) -> impl Iterator<Item = Pos> + use<> {
        let (first, second) = match *self {
            Self::Label { at, .. } | Self::Ring { at } => (at, None),
            Self::Arrow { from, to } => (from, Some(to)),
        };
        [first].into_iter().chain(second)
    }

    /// Calls `place` on each of the [`Self::anchors`] in turn, and moves the anchor to the result.
    pub fn with_anchors(&self, mut place: impl FnMut(Pos) -> Pos) -> Self {
        match *self {
            Self::Label { at, ref text } => Self::Label { at: place(at), text: text.clone() },
            Self::Arrow { from, to } => Self::Arrow { from: place(from), to: place(to) },
            Self::Ring { at } => Self::Ring { at: place(at) },
        }
    }

    pub fn is_within(&self, area: Area) -> bool {
        self.anchors().all(|anchor| area.contains(anchor))
    }

    pub fn bounds_of(annotations: &[Self]) -> Option<Area> {
        Area::bounding(annotations.iter().flat_map(Self::anchors))
    }
}
