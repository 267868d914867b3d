//! Reads a lesson's TOML file. Each version of the format only adds to the one before.

use std::{io::Read, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Lesson, LessonError, MAX_SET_LENGTH, PuzzleSet, Tour, TourStep,
    error::{LONGEST_FILE, require},
    puzzle_table::{PuzzleTable, VERSION},
};
use crate::{
    formats::{ReadErrorKind, decode_text},
    text::one_line,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct LessonFile {
    #[serde(rename = "version")]
    _version: u32,
    title: String,
    challenge: Option<PuzzleTable>,
    #[serde(default)]
    puzzle: Vec<PuzzleTable>,
    #[serde(default)]
    step: Vec<TourStep>,
    #[serde(default)]
    ends_at_first_puzzle: bool,
}

#[derive(Deserialize)]
struct VersionOnly {
    version: u32,
}

impl Lesson {
    /// Returns whether `text` is meant as a lesson, even a faulty one, and not as a pattern.
    pub fn is_written_in(text: &str) -> bool {
        let start = &text[..text.floor_char_boundary(LONGEST_FILE.0 as usize)];
        let has_key = |names: &[&str]| {
            start.lines().any(|line| {
                let line = line.trim_start();
                let key = line.trim_start_matches(['[', ' ']);
                let ends = if key == line { &['=', '.'][..] } else { &[']', '.'] };
                let after = names.iter().find_map(|name| key.strip_prefix(name));
                after.is_some_and(|after| after.trim_start().starts_with(ends))
            })
        };
        has_key(&["title", "version"]) && has_key(&["challenge", "puzzle", "step"])
    }

    pub fn read(source: impl Read) -> Result<Self, LessonError> {
        Self::parse(&decode_text(source, LONGEST_FILE).map_err(|kind| match kind {
            ReadErrorKind::TooLarge(_) => LessonError::TooLong,
            other => LessonError::NotText(other),
        })?)
    }

    pub fn parse(text: &str) -> Result<Self, LessonError> {
        if text.len() as u64 > LONGEST_FILE.0 {
            return Err(LessonError::TooLong);
        }
        // A lesson that is pasted from a forum or a chat may still have its code fence.
        let fenced = text.trim().strip_prefix("```").and_then(|text| text.strip_suffix("```"));
        let text = fenced.map_or(text, |text| text.trim_start_matches("toml"));
        let malformed = |error: toml::de::Error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            LessonError::Malformed { line, message: one_line(error.message()) }
        };
        // The version is read first, because a newer file may have keys that are unknown here.
        let VersionOnly { version } = toml::from_str(text).map_err(malformed)?;
        if version > VERSION {
            return Err(LessonError::Newer(version));
        }
        let LessonFile {
            title, challenge, puzzle: tables, step: steps, ends_at_first_puzzle, ..
        } = toml::from_str(text).map_err(malformed)?;
        let title = one_line(&title);
        let source = text.to_owned();
        let has_circuit = |step: &TourStep| {
            step.board.as_ref().is_some_and(|board| !board.planes().extra.is_empty())
        };
        require(
            !steps.iter().any(has_circuit),
            "a tour runs Life, so its boards cannot have ~ = or #",
        )?;
        match (challenge, tables.len(), steps.len()) {
            (None, 0, 1..) => {
                Ok(Self::Tour(Arc::new(Tour { source, title, steps, ends_at_first_puzzle })))
            }
            (Some(table), 0, 0) => {
                Ok(Self::Puzzle(PuzzleTable { title, ..table }.read_from(source)?))
            }
            (None, length @ 1.., 0) => {
                require(length <= MAX_SET_LENGTH, "a set may have 100 puzzles")?;
                require(
                    tables.iter().all(|table| !table.title.is_empty()),
                    "each [[puzzle]] needs a title",
                )?;
                let puzzles =
                    tables.into_iter().map(PuzzleTable::write).collect::<Result<_, _>>()?;
                Ok(Self::Set(Arc::new(PuzzleSet { source, title, puzzles })))
            }
            _ => Err(LessonError::Invalid(
                "a lesson has either a [challenge], some [[puzzle]]s or some [[step]]s",
            )),
        }
    }

    /// Returns the text of the lesson's file.
    pub fn source(&self) -> &str {
        match self {
            Self::Tour(tour) => &tour.source,
            Self::Puzzle(puzzle) => &puzzle.source,
            Self::Set(set) => &set.source,
        }
    }

    /// Returns the version of the lesson's file.
    pub fn version(&self) -> u32 {
        toml::from_str(self.source()).map_or(VERSION, |VersionOnly { version }| version)
    }
}

impl PartialEq for Lesson {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.source(), other.source()) || self.source() == other.source()
    }
}

/// A lesson is serialised as the text of its file.
impl Serialize for Lesson {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.source())
    }
}

impl<'de> Deserialize<'de> for Lesson {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}
