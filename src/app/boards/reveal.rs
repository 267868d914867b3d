//! A board that was made to turn into something: a message, or the pattern whose past it is.

use serde::{Deserialize, Serialize};

use crate::{life::Area, writing::Message};

/// Autosave stores this type, so it is part of a file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reveal {
    /// The generation in which the board has become it.
    pub generation: u64,
    pub subject: Subject,
    pub is_card_closed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// A message, and where it appears.
    Message(Message, Area),
    /// The pattern whose past was looked for.
    Present,
}

impl Reveal {
    pub fn new(generation: u64, subject: Subject) -> Self {
        Self { generation, subject, is_card_closed: false }
    }

    /// Whether the board has to pause for it to be seen.
    pub fn is_fleeting(&self) -> bool {
        !matches!(&self.subject, Subject::Message(message, _) if message.lasts())
    }
}
