//! Makes a board that turns into a message: a short text, or a drawing.
//!
//! The [`font`] turns a text into dots. Then [`gliders`] builds them as still lifes, or [`chaos`] finds
//! a past of them. Either board is run, to check it, before it is returned.

mod chaos;
mod error;
mod font;
mod gliders;
mod packing;
#[cfg(test)]
mod tests;

pub use error::{MAX_CHARACTERS, WritingError};
use error::{MAX_DOTS, MAX_DRAWING_SIDE};
use serde::{Deserialize, Serialize};

use crate::{
    formats::Document,
    life::{Area, CellStore, Cells, MemoryLimit, Metadata, Pattern, engine::Engine},
    progress::Progress,
    text::with_commas,
};

/// How a text arrives.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Style {
    /// Gliders crash, and leave the text in still lifes
    #[default]
    Gliders,
    /// A scatter becomes the text a few generations later
    #[value(alias = "out-of-chaos")]
    Chaos,
    /// The letters themselves, as live cells
    Plain,
}

/// A message is stored in its packed form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Message {
    Text(String, Style),
    /// Dots that gliders build. Make it with [`Message::drawing`].
    Drawing(Cells),
}

/// A board under Conway's rule that turns into a message.
pub struct Writing {
    pub start: Cells,
    /// The generation in which the message is whole.
    pub generation: u64,
    /// Where the message is then.
    pub area: Area,
}

impl Message {
    /// Returns the drawing that has a dot for each live cell, unless it is too large.
    pub fn drawing(cells: &CellStore) -> Result<Self, WritingError> {
        let bounds = cells.bounds().ok_or(WritingError::NoDrawing)?;
        let size = bounds.size();
        if size.width.max(size.height) > MAX_DRAWING_SIDE {
            return Err(WritingError::TooLarge);
        }
        let dots = cells.live_within(bounds);
        let size = dots.bounds().ok_or(WritingError::NoDrawing)?.size();
        match dots.population() <= MAX_DOTS {
            true => Ok(Self::Drawing(dots.placed_at(Area::centred(size).min))),
            false => Err(WritingError::TooLarge),
        }
    }

    /// Returns the message with one cell for each dot. This is quick enough for each keystroke.
    pub fn dots(&self) -> Result<Cells, WritingError> {
        match self {
            Self::Text(text, _) => Ok(font::set(text)?.iter().flat_map(Cells::iter).collect()),
            Self::Drawing(dots) => Ok(dots.clone()),
        }
    }

    /// Whether the message stays for good once it is whole.
    pub fn lasts(&self) -> bool {
        matches!(self, Self::Text(_, Style::Gliders) | Self::Drawing(_))
    }

    pub fn write(&self, progress: &Progress) -> Result<Writing, WritingError> {
        let dots = self.dots()?;
        let (start, generation, end) = match self {
            Self::Text(_, Style::Plain) => (dots.clone(), 0, dots),
            Self::Text(text, Style::Chaos) => {
                let (scatter, generation) = chaos::scatter_for(&font::set(text)?, &dots, progress)?;
                (scatter, generation, dots)
            }
            _ if dots.population() > MAX_DOTS => return Err(WritingError::TooLarge),
            _ => {
                let synthesis = gliders::synthesis_of(&dots)?;
                (synthesis.gliders, synthesis.generations, synthesis.ponds)
            }
        };
        let result = Pattern::from(start.clone()).advanced(
            generation,
            Engine::Hashlife,
            MemoryLimit::DEFAULT,
            progress,
        )?;
        let area = end.bounds().filter(|_| *result.live() == end);
        Ok(Writing { start, generation, area: area.ok_or(WritingError::FailedCheck)? })
    }
}

impl Writing {
    pub fn document(&self) -> Document {
        Document { pattern: self.start.clone().into(), metadata: metadata_for(self.generation) }
    }
}

/// Returns a name and a comment that do not give away the message that is whole in `generation`.
pub fn metadata_for(generation: u64) -> Metadata {
    let comment = format!("It is whole in generation {}.", with_commas(generation));
    let comments = Vec::from_iter((generation > 0).then_some(comment));
    Metadata { comments, ..Metadata::named("A message") }
}
