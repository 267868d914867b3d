//! The limits on a message, and the errors that name them.

use crate::{
    life::LimitError,
    text::{one_line, with_commas},
};

pub const MAX_CHARACTERS: usize = 60;
pub const MAX_LINES: usize = 3;
/// The gliders for a larger text or drawing would take too long to check.
pub const MAX_DOTS: u64 = 2500;
pub const MAX_DRAWING_SIDE: u64 = 200;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WritingError {
    #[error("there is no text to write")]
    NoText,
    #[error("the text has {0} characters, and may have {MAX_CHARACTERS}")]
    TooLong(usize),
    #[error("the text has {0} lines, and may have {MAX_LINES}")]
    TooManyLines(usize),
    #[error("the font has no \"{}\" (U+{:04X})", one_line(&.0.to_string()), u32::from(*.0))]
    NotInFont(char),
    #[error("the drawing has no live cells")]
    NoDrawing,
    #[error(
        "gliders can build up to {} cells, within {MAX_DRAWING_SIDE} x {MAX_DRAWING_SIDE}",
        with_commas(MAX_DOTS)
    )]
    TooLarge,
    #[error("no past of this text was found in time. Try a shorter one, or gliders")]
    NoPast,
    #[error("the gliders did not build it when they were run")]
    FailedCheck,
    #[error("the message is cut short or damaged")]
    Damaged,
    #[error(transparent)]
    Limit(#[from] LimitError),
}
