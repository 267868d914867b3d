//! Works out what writing a document would lose. Saving, copying and making a link all call
//! [`Format::loss`] first.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Document, Format};
use crate::{
    life::{Area, Boundary, Edges, Pattern, Pos, Rule, Ruleset},
    text::listed,
};

/// Something that a document or its file holds, and that a write may lose. The variants' names are
/// written into stored boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DocumentPart {
    CellsOffTheBoard,
    DyingCells,
    /// The marks of a History rule.
    Marks,
    /// A rule table's states above 1.
    States,
    Rule,
    Edges,
    OpenPlane,
    Position,
    Generation,
    Name,
    /// The comments and the author.
    Comments,
    Annotations,
    /// What LifeViewer's commands say about labels and arrows, beyond their cells and their text.
    LabelStyles,
    SecondPattern,
    /// Text in the file that is neither cells nor comments.
    OtherText,
    /// The way in which the file is laid out, if no writable format reproduces it.
    Layout,
}

impl DocumentPart {
    /// Returns the part that stands for a rule's states beyond dead and alive.
    pub fn extra_states_of(rule: Rule) -> Self {
        match rule.counts_extra_states() {
            true if rule.has_dying_states() => Self::DyingCells,
            true => Self::States,
            false => Self::Marks,
        }
    }

    /// Returns whether `pattern` would evolve differently without this part.
    pub fn affects_evolution_of(self, pattern: &Pattern) -> bool {
        match self {
            Self::Position => pattern.edges != Edges::OPEN,
            // The background is alive in odd generations.
            Self::Generation => pattern.rule.background_alternates() && pattern.generation % 2 == 1,
            Self::Name
            | Self::Comments
            | Self::Annotations
            | Self::LabelStyles
            | Self::SecondPattern
            | Self::OtherText
            | Self::Layout => false,
            _ => true,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::CellsOffTheBoard => "the cells outside the board",
            Self::DyingCells => "the dying cells",
            Self::Marks => "the marks",
            Self::States => "the cells in states above 1",
            Self::Rule => "the rule",
            Self::Edges => "the edges",
            Self::OpenPlane => "the open plane",
            Self::Position => "the position",
            Self::Generation => "the generation number",
            Self::Name => "the name",
            Self::Comments => "the comments",
            Self::Annotations => "the labels and arrows",
            Self::LabelStyles => "the style of its labels",
            Self::SecondPattern => "the second pattern",
            Self::OtherText => "the other text",
            Self::Layout => "the form that it is written in",
        }
    }
}

/// What is known about the file that a document was read from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OriginalFile {
    /// The file's format, or `None` if that format cannot be written.
    pub format: Option<Format>,
    /// The parts of the file that the document does not hold.
    pub unread: Vec<DocumentPart>,
}

/// What one write would lose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WriteLoss {
    format: Format,
    /// The parts of the document that the format cannot hold.
    pub unsupported: Vec<DocumentPart>,
    /// The parts that exist only in the file that would be overwritten.
    pub overwritten: Vec<DocumentPart>,
    /// Whether only the position or the generation is lost, the pattern's evolution does not depend
    /// on it, and no overwritten file held it.
    pub is_negligible: bool,
}

impl Format {
    /// Returns what writing `document` in this format would lose, or `None` if nothing is lost.
    /// `over` is the file that the document came from, if the write would replace it.
    pub fn loss(self, document: &Document, over: Option<&OriginalFile>) -> Option<WriteLoss> {
        let unsupported = self.parts_left_out_of(document);
        let mut overwritten = over.map_or(Vec::new(), |original| original.unread.clone());
        overwritten.extend(
            over.filter(|original| original.format.is_none()).map(|_| DocumentPart::Layout),
        );
        let is_negligible = |part: &DocumentPart| {
            matches!(part, DocumentPart::Position | DocumentPart::Generation)
                && !part.affects_evolution_of(&document.pattern)
                && over.is_none_or(|original| original.format == Some(self))
        };
        let is_negligible = overwritten.is_empty() && unsupported.iter().all(is_negligible);
        let is_lossless = unsupported.is_empty() && overwritten.is_empty();
        (!is_lossless).then_some(WriteLoss {
            format: self,
            unsupported,
            overwritten,
            is_negligible,
        })
    }

    fn parts_left_out_of(self, Document { pattern, metadata }: &Document) -> Vec<DocumentPart> {
        let Ruleset { rule, edges } = pattern.ruleset();
        let bounds = pattern.cells.bounds();
        // RLE and macrocell have a place for every part of a document.
        let holds_everything = matches!(self, Self::Rle | Self::Mc);
        let is_finite_matrix = self == Self::Json && edges.finite_area().is_some();
        let keeps_cells = bounds.is_none_or(|bounds| match self {
            // Reading crops an RLE body to the size of its board.
            Self::Rle => Area::from_corner(bounds.min, edges.area().size()).encloses(bounds),
            _ => !is_finite_matrix || edges.area().encloses(bounds),
        });
        let keeps_edges = match self {
            Self::Json if is_finite_matrix => edges.boundary() == Some(Boundary::Wall),
            // A matrix that has any cells is read back with walls.
            Self::Json => edges == Edges::OPEN && bounds.is_none(),
            _ => holds_everything || edges == Edges::OPEN,
        };
        let is_at_origin = bounds.is_none_or(|bounds| bounds.min == Pos::ORIGIN);
        let keeps_metadata = holds_everything || self == Self::Cells;
        let kept = [
            (DocumentPart::CellsOffTheBoard, keeps_cells),
            (DocumentPart::Rule, holds_everything || rule == Rule::LIFE),
            (
                DocumentPart::extra_states_of(rule),
                holds_everything || !pattern.cells.has_extra_planes(),
            ),
            (
                if edges == Edges::OPEN { DocumentPart::OpenPlane } else { DocumentPart::Edges },
                keeps_edges,
            ),
            (
                DocumentPart::Position,
                holds_everything || is_finite_matrix || self == Self::Life106 || is_at_origin,
            ),
            (DocumentPart::Generation, holds_everything || pattern.generation == 0),
            (DocumentPart::Name, keeps_metadata || metadata.name.is_none()),
            (
                DocumentPart::Comments,
                keeps_metadata || metadata.author.is_none() && metadata.comments.is_empty(),
            ),
            (DocumentPart::Annotations, keeps_metadata || metadata.annotations.is_empty()),
        ];
        kept.into_iter().filter(|(_, is_kept)| !is_kept).map(|(part, _)| part).collect()
    }

    /// Returns why Golly could not open `document` in this format, although it knows the format.
    pub fn golly_warning(self, Document { pattern, .. }: &Document) -> Option<&'static str> {
        /// Golly reads every format but macrocell with 32-bit coordinates.
        const GOLLY_AREA: Area = Area {
            min: Pos::new(-1_000_000_000, -1_000_000_000),
            max: Pos::new(1_000_000_000, 1_000_000_000),
        };
        let rule = pattern.rule;
        match self {
            Self::Mc if rule.background_alternates() => Some(
                "Golly cannot open a macrocell file whose rule has B0 without S8; RLE suits it",
            ),
            Self::Mc if rule.range() > 1 => {
                Some("Golly cannot open a macrocell file under Larger than Life; RLE suits it")
            }
            Self::Rle | Self::Mc if rule.has_marks() && rule.two_state() != Rule::LIFE => {
                Some("Golly opens History after a rule other than Life only from version 4.0 on")
            }
            Self::Rle | Self::Life106 if !GOLLY_AREA.encloses(pattern.cells.bounds()?) => {
                Some("Golly cannot read this format beyond ±10^9 cells; macrocell suits it better")
            }
            _ => None,
        }
    }
}

/// For example: `plaintext cannot hold the rule, and the file would lose the second pattern`.
impl fmt::Display for WriteLoss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = |parts: &[DocumentPart]| {
            (!parts.is_empty()).then(|| listed(parts.iter().map(|part| part.name().to_owned())))
        };
        let format = if self.format == Format::Json { "a matrix" } else { self.format.name() };
        let clauses = [
            names(&self.unsupported).map(|names| format!("{format} cannot hold {names}")),
            names(&self.overwritten).map(|names| format!("the file would lose {names}")),
        ];
        f.write_str(&Vec::from_iter(clauses.into_iter().flatten()).join(", and "))
    }
}
