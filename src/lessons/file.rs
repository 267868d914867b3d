//! Reads a lesson's TOML file. Each version of the format only adds keys to the one before.

use std::{io::Read, path::Path, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Goal, Lesson, LessonBoard, Puzzle, Tour, TourStep};
use crate::{
    formats::{ReadErrorKind, decode_text},
    library,
    life::{Bytes, Lattice, Rule},
    text::{excerpt, one_line},
};

const VERSION: u32 = 3;
const LONGEST_FILE: Bytes = Bytes::mebibytes(1);

#[derive(Debug, thiserror::Error)]
pub enum LessonError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("a lesson may be at most {LONGEST_FILE} long")]
    TooLong,
    #[error("{0}")]
    NotText(ReadErrorKind),
    #[error("line {line}: {message}")]
    Malformed { line: usize, message: String },
    #[error("this lesson has version {0}, which needs a newer Lifescope")]
    Newer(u32),
    #[error("the library has no pattern \"{0}\" to use as a stamp")]
    UnknownStamp(String),
    #[error("{0}")]
    Invalid(&'static str),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct LessonFile {
    #[serde(rename = "version")]
    _version: u32,
    title: String,
    challenge: Option<PuzzleTable>,
    #[serde(default)]
    step: Vec<TourStep>,
    #[serde(default)]
    ends_at_first_puzzle: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct PuzzleTable {
    #[serde(default)]
    chapter: String,
    teaches: Option<String>,
    brief: String,
    #[serde(default)]
    hint: String,
    cells: u64,
    par: Option<u64>,
    #[serde(default)]
    stamps: Vec<String>,
    answer_after: Option<u32>,
    #[serde(default)]
    foresight: bool,
    speed: Option<f64>,
    #[serde(default, deserialize_with = "parse_rule")]
    rule: Rule,
    goal: Goal,
    board: LessonBoard,
}

fn parse_rule<'de, D: Deserializer<'de>>(source: D) -> Result<Rule, D::Error> {
    let rule: Rule = String::deserialize(source)?.parse().map_err(de::Error::custom)?;
    if rule.family.is_generations() || rule.lattice() != Lattice::Square {
        let why = "a lesson's cells are square and have two states, so it cannot have a Generations or a hexagonal rule";
        return Err(de::Error::custom(why));
    }
    // A lesson is about live cells, so its board keeps no marks.
    Ok(rule.without_history())
}

impl Lesson {
    /// Reads the lesson at `path`, or from standard input if the path is `-`.
    pub fn open(path: &Path) -> Result<Self, LessonError> {
        if path == "-" {
            Self::read(std::io::stdin().lock())
        } else {
            Self::read(std::fs::File::open(path)?)
        }
    }

    pub fn read(source: impl Read) -> Result<Self, LessonError> {
        #[derive(Deserialize)]
        struct VersionOnly {
            version: u32,
        }
        let text = decode_text(source, LONGEST_FILE).map_err(|kind| match kind {
            ReadErrorKind::TooLarge(_) => LessonError::TooLong,
            other => LessonError::NotText(other),
        })?;
        let malformed = |error: toml::de::Error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            LessonError::Malformed { line, message: one_line(error.message()) }
        };
        // The version is read first, because a newer file may have keys that are unknown here.
        let VersionOnly { version } = toml::from_str(&text).map_err(malformed)?;
        if version > VERSION {
            return Err(LessonError::Newer(version));
        }
        let LessonFile { title, challenge, step: steps, ends_at_first_puzzle, .. } =
            toml::from_str(&text).map_err(malformed)?;
        let title = one_line(&title);
        let source = text.to_string();
        match (challenge, steps.is_empty()) {
            (None, false) => {
                Ok(Self::Tour(Arc::new(Tour { source, title, steps, ends_at_first_puzzle })))
            }
            (Some(table), true) => Ok(Self::Puzzle(Arc::new(table.into_puzzle(title, source)?))),
            _ => Err(LessonError::Invalid("a lesson has either a [challenge] or some [[step]]s")),
        }
    }
}

impl Lesson {
    /// Returns the text of the lesson's file.
    pub fn source(&self) -> &str {
        match self {
            Self::Tour(tour) => &tour.source,
            Self::Puzzle(puzzle) => &puzzle.source,
        }
    }
}

impl PartialEq for Lesson {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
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
        Self::read(String::deserialize(source)?.as_bytes()).map_err(de::Error::custom)
    }
}

impl PuzzleTable {
    fn into_puzzle(self, title: String, source: String) -> Result<Puzzle, LessonError> {
        let Self { brief, hint, cells, answer_after, rule, goal, board, .. } = self;
        let goal = goal.with_times_clamped();
        let require = |holds: bool, why| holds.then_some(()).ok_or(LessonError::Invalid(why));
        let build_area = board.buildable.bounds();
        let build_area =
            build_area.ok_or(LessonError::Invalid("the board has no + to mark where cells go"))?;
        let is_filled = u128::from(board.buildable.population()) == build_area.size().cell_count();
        require(is_filled, "the board's + and * must fill one rectangle")?;
        require(
            !goal.needs_target() || board.target.is_some(),
            "this goal needs a target: mark it on the board with T or @",
        )?;
        goal.why_impossible().map_or(Ok(()), |why| require(false, why))?;
        require(self.par.is_none_or(|par| par <= cells), "par is more than the cells allowed")?;

        let solution_cells = Some(board.solution.population()).filter(|&score| score > 0);
        let stamp = |name: &String| {
            library::find(name).ok_or_else(|| LessonError::UnknownStamp(excerpt(name)))
        };
        Ok(Puzzle {
            source,
            title,
            chapter: one_line(&self.chapter),
            teaches: self.teaches.as_deref().map(one_line),
            brief,
            hint,
            max_cells: cells,
            par: self.par.or(solution_cells).unwrap_or(cells).min(cells),
            stamps: self.stamps.iter().map(stamp).collect::<Result<_, _>>()?,
            answer_after,
            allows_foresight: self.foresight,
            // A speed outside this range would be too slow or too fast to watch.
            speed: self.speed.filter(|speed| !speed.is_nan()).unwrap_or(12.0).clamp(1.0, 1000.0),
            rule,
            goal,
            board,
            build_area,
        })
    }
}
