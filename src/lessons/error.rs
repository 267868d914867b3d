//! Why a lesson cannot be read or made.

use crate::{formats::ReadErrorKind, life::Bytes};

pub(super) const LONGEST_FILE: Bytes = Bytes::mebibytes(1);

#[derive(Debug, thiserror::Error)]
pub enum LessonError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("a lesson may be at most {LONGEST_FILE} long")]
    TooLong,
    #[error("{0}")]
    NotText(ReadErrorKind),
    #[error("this lesson is damaged or mistyped at line {line}: {message}")]
    Malformed { line: usize, message: String },
    #[error("this lesson has version {0}, which needs a newer Lifescope")]
    Newer(u32),
    #[error("the library has no pattern \"{0}\" to use as a stamp")]
    UnknownStamp(String),
    #[error("this is no date. Write it as in daily:2027-01-05")]
    BadDate,
    #[error(transparent)]
    Unwritable(#[from] toml::ser::Error),
    #[error("{0}")]
    Invalid(&'static str),
}

pub(super) fn require(holds: bool, why: &'static str) -> Result<(), LessonError> {
    holds.then_some(()).ok_or(LessonError::Invalid(why))
}
