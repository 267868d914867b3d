//! A board that was made to turn into something: a message, or the pattern whose past it is.

use serde::{Deserialize, Serialize};

use crate::{
    life::{Area, Cells},
    writing::Message,
};

/// Autosave stores this type, so it is part of a file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reveal {
    /// The generation in which the board has become it.
    pub generation: u64,
    pub subject: Subject,
    pub is_card_closed: bool,
    /// The pasts that the user has turned down on the way to this one.
    #[serde(skip)]
    pub rejected_pasts: Vec<Cells>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// A message, and where it appears.
    Message(Message, Area),
    /// The board is a past, and becomes the pattern for which that was found.
    Past,
}

impl Reveal {
    pub fn new(generation: u64, subject: Subject) -> Self {
        Self { generation, subject, is_card_closed: false, rejected_pasts: Vec::new() }
    }

    pub fn is_past(&self) -> bool {
        self.subject == Subject::Past
    }

    /// Whether the board has to pause for it to be seen.
    pub fn is_fleeting(&self) -> bool {
        !matches!(&self.subject, Subject::Message(message, _) if message.lasts())
    }
}
