//! What whoever saves a document should know about the format that they chose.

use super::{Document, Format};
use crate::life::{About, Afterlife, Area, Boundary, Edges, Pos, Rule, Ruleset};

/// What a format cannot hold.
pub struct Loss {
    pub sentence: String,
    /// Only the position or the generation: the file runs alike, and has all the user's words.
    pub is_slight: bool,
}

impl Format {
    pub fn loss(self, Document { state, about }: &Document) -> Option<Loss> {
        if matches!(self, Self::Rle | Self::Mc) {
            return None;
        }
        let Ruleset { rule, edges } = state.ruleset;
        let bounds = state.body.bounds();
        let is_board = self == Self::Json && edges.finite_area().is_some();
        let keeps_edges = match self {
            Self::Json => is_board && edges.boundary() == Some(Boundary::Wall),
            _ => edges == Edges::OPEN,
        };
        let keeps_position =
            is_board || self == Self::Life106 || bounds.is_none_or(|b| b.min == Pos::ORIGIN);
        let keeps_words = self == Self::Cells || *about == About::default();
        let kept = [
            ("the rule", rule == Rule::LIFE),
            (
                if rule.afterlife.decays() { "the dying cells" } else { "the marks" },
                !state.body.has_marks(),
            ),
            ("the edges", keeps_edges),
            ("the position", keeps_position),
            ("the generation number", state.generation == 0),
            ("the name and comments", keeps_words),
        ];
        let lost: Vec<&str> = kept.iter().filter(|part| !part.1).map(|part| part.0).collect();
        (!lost.is_empty()).then(|| Loss {
            sentence: format!("{} cannot hold {}; RLE can", self.name(), lost.join(", ")),
            is_slight: rule == Rule::LIFE && keeps_edges && keeps_words,
        })
    }

    /// Why Golly would not open `document` in this format, though it knows the format.
    pub fn trouble_in_golly(self, Document { state, .. }: &Document) -> Option<&'static str> {
        /// Golly reads all but macrocell with 32-bit numbers.
        const GOLLY_AREA: Area = Area {
            min: Pos::new(-1_000_000_000, -1_000_000_000),
            max: Pos::new(1_000_000_000, 1_000_000_000),
        };
        let rule = state.ruleset.rule;
        match self {
            Self::Mc if rule.alternates() => Some(
                "Golly cannot open a macrocell file whose rule has B0 without S8; RLE suits it",
            ),
            Self::Rle | Self::Mc
                if rule.afterlife == Afterlife::History && rule.plain() != Rule::LIFE =>
            {
                Some("Golly opens History after a rule other than Life only from version 4.0 on")
            }
            Self::Rle | Self::Life106 if !GOLLY_AREA.encloses(state.body.bounds()?) => {
                Some("Golly cannot read this format beyond ±10^9 cells; macrocell suits it better")
            }
            _ => None,
        }
    }
}
