//! A puzzle that the user is making from a board.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Goal, LessonBoard, LessonError, Puzzle,
    error::require,
    puzzle_table::{PuzzleTable, rule_for_lesson},
};
use crate::{
    library::noun_phrase,
    life::{Annotation, Area, Rule, timeline::Snapshot},
    text::counted,
};

const MAX_SIDE: u64 = 500;

/// Autosave stores this type, so it is part of a file format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    /// A blank brief is replaced by [`Goal::plain_brief`].
    pub brief: String,
    pub hint: String,
    #[serde(with = "goal_as_text")]
    pub goal: Goal,
    /// The most cells that the player may place.
    pub cells: u64,
    /// The library names of the stamps.
    pub stamps: Vec<String>,
    pub zone: Option<Area>,
    pub target: Option<Area>,
}

/// `wire` cannot carry an enum that is tagged as a goal is.
mod goal_as_text {
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    use super::Goal;

    pub fn serialize<S: Serializer>(goal: &Goal, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&serde_json::to_string(goal).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Goal, D::Error> {
        serde_json::from_str(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            title: String::new(),
            brief: String::new(),
            hint: String::new(),
            goal: Goal::Vanish,
            cells: 5,
            stamps: Vec::new(),
            zone: None,
            target: None,
        }
    }
}

impl Draft {
    /// Returns the puzzle that begins with `board`. It has no solution yet.
    pub fn to_puzzle(
        &self,
        board: &Snapshot,
        annotations: &[Annotation],
    ) -> Result<Arc<Puzzle>, LessonError> {
        let rule = rule_for_lesson(board.ruleset().rule)?;
        require(
            !rule.background_is_alive(board.generation()),
            "this rule's background is alive now. Step once",
        )?;
        let zone = self.zone.ok_or(LessonError::Invalid("the puzzle has no zone yet"))?;
        let target = self.target.filter(|_| self.goal.needs_target());
        require(
            target.is_some() || !self.goal.needs_target(),
            "this goal needs a target, so mark one",
        )?;
        require(
            target.is_none_or(|target| target.intersection(zone).is_none()),
            "the zone and the target overlap",
        )?;
        let is_prediction = self.goal == Goal::Predict;
        let others = [board.bounds(), target, Annotation::bounds_of(annotations)];
        let bounds = if is_prediction {
            zone
        } else {
            others.into_iter().flatten().fold(zone, Area::union).grown(2)
        };
        let size = bounds.size();
        require(
            size.width.max(size.height) <= MAX_SIDE,
            "a puzzle may be 500 cells across. Erase what lies far away",
        )?;

        let mut live = board.live_within(bounds);
        let mut goal = self.goal.clone();
        // The maker draws what is to come about, and the player begins with an empty board.
        if let Goal::Become { cells, .. } = &mut goal {
            require(!live.is_empty(), "draw the cells that the player has to find a past of")?;
            *cells = std::mem::take(&mut live).to_rows(bounds);
        }
        let sketch = LessonBoard::new(bounds, live, (!is_prediction).then_some(zone), target);
        let or_else = |text: &str, otherwise: String| {
            if text.trim().is_empty() { otherwise } else { text.trim().into() }
        };
        let title = or_else(&self.title, "My puzzle".into());
        let brief = or_else(&self.brief, self.goal.plain_brief(rule));
        let mut table = PuzzleTable::new(title, brief, goal, sketch);
        table.rule = rule;
        table.hint = self.hint.trim().into();
        table.set_annotations(annotations, bounds);
        if !is_prediction {
            table.cells = Some(self.cells);
            table.stamps = self.stamps.clone();
        }
        let puzzle = table.write()?;
        let is_affordable =
            puzzle.stamps.iter().all(|entry| entry.pattern().population() <= self.cells.into());
        require(is_affordable, "a stamp has more cells than the player may place")?;
        Ok(puzzle)
    }
}

impl Goal {
    /// Says in a sentence what the player has to do.
    pub fn plain_brief(&self, rule: Rule) -> String {
        let time = |generations: &u64| counted(*generations, "generation");
        match self {
            Self::StillLife => "Make a board that never changes.".into(),
            Self::Oscillate { period } => {
                format!("Make the board end up repeating every {}.", time(period))
            }
            Self::Make { object } => {
                format!(
                    "Make {}, or several, and leave nothing else.",
                    noun_phrase(object, 1, rule)
                )
            }
            Self::Vanish => "Destroy everything: in the end, no cell may be left.".into(),
            Self::Stop => "Make the board settle, with nothing flying away.".into(),
            Self::Protect => "Keep the target as it is, with nothing else left inside it.".into(),
            Self::Reach { from: 0, within } => format!("Reach the target within {}.", time(within)),
            Self::Reach { from, within } => {
                format!("Reach the target from generation {from} to {within}, and no sooner.")
            }
            Self::Grow { population, within } => {
                format!("Grow to {} within {}.", counted(*population, "live cell"), time(within))
            }
            Self::Last { generations } => {
                format!("Keep the board changing for {}.", time(generations))
            }
            Self::Become { generations, .. } => {
                format!("Become exactly the dotted cells in {}.", time(generations))
            }
            Self::Predict => "Mark every cell that will be alive in the next generation.".into(),
        }
    }
}
