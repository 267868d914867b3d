//! Tours and challenges: TOML files, built in from `assets/lessons` or opened by the user.

mod goal;
mod sketch;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

pub use goal::{Goal, Verdict};
use serde::Deserialize;
pub use sketch::Sketch;

use crate::{
    assets,
    life::{Area, Cells, Pattern, Rule},
    text::one_line,
};

const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum LessonError {
    #[error("line {line}: {message}")]
    Malformed { line: usize, message: String },
    #[error("this lesson has version {0}, which needs a newer Lifescope")]
    Newer(u32),
    #[error("{0}")]
    Incomplete(&'static str),
}

#[derive(Clone)]
pub enum Lesson {
    Tour(Arc<Tour>),
    Challenge(Arc<Challenge>),
}

pub struct Tour {
    pub title: String,
    /// Never empty.
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub text: String,
    /// What the user must do to go on.
    pub until: Task,
    /// A new board for this step. Its `+` cells are outlined as a guide.
    pub board: Option<Sketch>,
    /// Whether the board runs as the step begins.
    #[serde(default)]
    pub playing: bool,
}

#[derive(Clone, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    ChangeSpeed,
    /// Run a board that has the object with this apgcode.
    Make(String),
    /// Take two steps in explain mode.
    Explain,
    Rewind,
    /// Open a library pattern, or take one as a stamp.
    UseLibrary,
}

pub struct Challenge {
    pub title: String,
    pub brief: String,
    pub hint: String,
    /// The most cells that may be placed.
    pub cells: u64,
    pub speed: f64,
    pub rule: Rule,
    pub goal: Goal,
    pub board: Sketch,
    /// Where cells may be placed.
    pub site: Area,
}

impl Challenge {
    pub fn pattern_with(&self, placed: &Cells) -> Pattern {
        let mut cells = self.board.live.clone();
        cells.add(placed);
        Pattern { cells, rule: self.rule, ..Pattern::default() }
    }

    pub fn allows(&self, placed: &Cells) -> bool {
        placed.population() <= self.cells
            && placed.bounds().is_none_or(|bounds| self.site.encloses(bounds))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    title: String,
    challenge: Option<ChallengeTable>,
    #[serde(default)]
    step: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChallengeTable {
    brief: String,
    #[serde(default)]
    hint: String,
    cells: u64,
    speed: Option<f64>,
    #[serde(default, deserialize_with = "parse_rule")]
    rule: Rule,
    goal: Goal,
    board: Sketch,
}

fn parse_rule<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Rule, D::Error> {
    String::deserialize(source)?.parse().map_err(serde::de::Error::custom)
}

impl Lesson {
    pub fn parse(text: &str) -> Result<Self, LessonError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let malformed = |error: toml::de::Error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            LessonError::Malformed { line, message: one_line(error.message()) }
        };
        let Versioned { version } = toml::from_str(text).map_err(malformed)?;
        if version > VERSION {
            return Err(LessonError::Newer(version));
        }
        let File { title, challenge, step: steps, .. } = toml::from_str(text).map_err(malformed)?;
        let title = one_line(&title);
        match (challenge, steps.is_empty()) {
            (None, false) => Ok(Self::Tour(Arc::new(Tour { title, steps }))),
            (Some(ChallengeTable { brief, hint, cells, speed, rule, goal, board }), true) => {
                let site = board
                    .site
                    .bounds()
                    .ok_or(LessonError::Incomplete("the board has no + to mark where cells go"))?;
                if board.site.population() as u128 != site.size().cells() {
                    return Err(LessonError::Incomplete(
                        "the board's + and * must fill one rectangle",
                    ));
                }
                if goal.needs_target() && board.target.is_none() {
                    return Err(LessonError::Incomplete(
                        "this goal needs a target: mark it on the board with T or @",
                    ));
                }
                let speed = speed.unwrap_or(12.0);
                Ok(Self::Challenge(Arc::new(Challenge {
                    title,
                    brief,
                    hint,
                    cells,
                    speed,
                    rule,
                    goal,
                    board,
                    site,
                })))
            }
            _ => {
                Err(LessonError::Incomplete("a lesson has either a [challenge] or some [[step]]s"))
            }
        }
    }
}

static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
    let parse = |&(_, bytes)| Lesson::parse(str::from_utf8(bytes).ok()?).ok();
    assets::LESSONS
        .iter()
        .map(parse)
        .collect::<Option<_>>()
        .expect("the built-in lessons are tested")
});

/// The built-in tour.
pub fn tour() -> Option<Lesson> {
    LESSONS.iter().find(|lesson| matches!(lesson, Lesson::Tour(_))).cloned()
}

/// The built-in challenges, easiest first.
pub fn challenges() -> impl Iterator<Item = &'static Arc<Challenge>> {
    LESSONS.iter().filter_map(|lesson| match lesson {
        Lesson::Challenge(challenge) => Some(challenge),
        Lesson::Tour(_) => None,
    })
}
