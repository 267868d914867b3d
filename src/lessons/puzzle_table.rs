//! What a lesson's file says about one puzzle, and how that is checked and becomes a [`Puzzle`].

use std::sync::Arc;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{
    Goal, Hint, LessonBoard, LessonError, Puzzle,
    error::{LONGEST_FILE, require},
};
use crate::{
    library::{self, LibraryEntry},
    life::{
        Annotation, Area, Boundary, Cells, Edges, Lattice, Offset, Pattern, Pos, Rule, Universe,
    },
    text::{checksum, excerpt, one_line},
};

/// The version of a lesson's file.
pub(super) const VERSION: u32 = 6;
const MAX_PREDICTION_SIDE: u64 = 32;
const MAX_MORE_HINTS: usize = 5;
const MAX_HINT_AREAS: usize = 100;
/// A longer brief or hint is cut, because laying it out would hold up every frame.
const MAX_SHOWN_BYTES: usize = 10_000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct PuzzleTable {
    /// Only a puzzle in a set has its title in this table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chapter: String,
    pub teaches: Option<String>,
    pub day: Option<NaiveDate>,
    pub round: Option<u32>,
    pub brief: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_hints: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hint_areas: Vec<HintArea>,
    pub cells: Option<u64>,
    pub par: Option<u64>,
    pub to_beat: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stamps: Vec<String>,
    pub answer_after: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub foresight: bool,
    pub speed: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default", with = "lesson_rule")]
    pub rule: Rule,
    pub goal: Goal,
    pub board: LessonBoard,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<LabelTable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrows: Vec<ArrowTable>,
}

/// A column and a row, counted from the board's top-left cell.
pub(super) type Place = [i32; 2];

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LabelTable {
    pub at: Place,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ArrowTable {
    pub from: Place,
    pub to: Place,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HintArea {
    /// The number of the hint, from 1.
    hint: usize,
    from: Place,
    to: Place,
}

impl HintArea {
    pub fn new(hint: usize, area: Area, board: Area) -> Self {
        Self { hint, from: place_on(board, area.min), to: place_on(board, area.max) }
    }
}

fn place_on(board: Area, cell: Pos) -> Place {
    let Offset { dx, dy } = cell - board.min;
    [dx as i32, dy as i32]
}

fn cell_on(board: Area, [x, y]: Place) -> Pos {
    board.min + Offset::new(x.into(), y.into())
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Returns the rule as a lesson runs it. A lesson is about live cells, so its board keeps no marks.
pub(super) fn rule_for_lesson(rule: Rule) -> Result<Rule, LessonError> {
    let why = "a lesson's cells are square and have two states, so it cannot have a Generations or a hexagonal rule, Larger than Life or a table";
    require(rule.has_objects() && rule.lattice() == Lattice::Square, why)?;
    Ok(rule.without_history())
}

mod lesson_rule {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::{Rule, rule_for_lesson};

    pub fn serialize<S: Serializer>(rule: &Rule, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(rule)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Rule, D::Error> {
        let rule: Rule = String::deserialize(source)?.parse().map_err(Error::custom)?;
        let is_circuit = rule.is_wireworld() && rule.table_to_carry().is_none();
        if is_circuit { Ok(rule) } else { rule_for_lesson(rule).map_err(Error::custom) }
    }
}

impl PuzzleTable {
    pub fn new(title: String, brief: String, goal: Goal, board: LessonBoard) -> Self {
        Self {
            title,
            chapter: String::new(),
            teaches: None,
            day: None,
            round: None,
            brief,
            hint: String::new(),
            more_hints: Vec::new(),
            hint_areas: Vec::new(),
            cells: None,
            par: None,
            to_beat: None,
            stamps: Vec::new(),
            answer_after: None,
            foresight: false,
            speed: None,
            rule: Rule::LIFE,
            goal,
            board: board.moved(Pos::ORIGIN - board.bounds.min),
            labels: Vec::new(),
            arrows: Vec::new(),
        }
    }

    /// Returns the puzzle, with a file of its own.
    pub fn write(self) -> Result<Arc<Puzzle>, LessonError> {
        #[derive(Serialize)]
        struct PuzzleFile<'a> {
            version: u32,
            title: &'a str,
            challenge: PuzzleTable,
        }
        let challenge = Self { title: String::new(), ..self.clone() };
        let source =
            toml::to_string(&PuzzleFile { version: VERSION, title: &self.title, challenge })?;
        if source.len() as u64 > LONGEST_FILE.0 {
            return Err(LessonError::TooLong);
        }
        self.read_from(source)
    }

    /// Checks the table, and returns the puzzle whose file has the text `source`.
    pub fn read_from(self, source: String) -> Result<Arc<Puzzle>, LessonError> {
        let goal = self.goal.clone().with_times_clamped();
        goal.why_impossible().map_or(Ok(()), |why| require(false, why))?;
        match self.rule.is_wireworld() {
            true => require(
                matches!(goal, Goal::Reach { .. }) && self.stamps.is_empty(),
                "under WireWorld the goal must be reach, and there are no stamps",
            )?,
            false => require(
                self.board.planes().extra.is_empty(),
                "~ = and # need rule = \"WireWorld\"",
            )?,
        }
        let (board, edges, max_cells) = match goal {
            Goal::Predict => self.prediction_board()?,
            _ => {
                let why = "the puzzle must say how many cells may be placed, as in cells = 5";
                (self.board.clone(), Edges::OPEN, self.cells.ok_or(LessonError::Invalid(why))?)
            }
        };
        let build_area = board.buildable.bounds();
        let build_area =
            build_area.ok_or(LessonError::Invalid("the board has no + to mark where cells go"))?;
        let filled = board.buildable.population()
            + board.occupied().within(build_area).without(&board.buildable).population();
        require(
            u128::from(filled) == build_area.size().cell_count(),
            "the board's + and * must fill one rectangle, except for its live cells",
        )?;
        require(
            !goal.needs_target() || board.target.is_some(),
            "this goal needs a target: mark it on the board with T or @",
        )?;
        require(self.par.is_none_or(|par| par <= max_cells), "par is more than the cells allowed")?;

        let solution_cells = board.solution.population();
        let par = match goal {
            Goal::Predict => solution_cells,
            _ => self.par.or((solution_cells > 0).then_some(solution_cells)).unwrap_or(max_cells),
        };
        Ok(Arc::new(Puzzle {
            source,
            id: self.id(),
            day: self.day,
            round: self.round,
            to_beat: self.to_beat,
            title: one_line(&self.title),
            chapter: one_line(&self.chapter),
            teaches: self.teaches.as_deref().map(one_line),
            brief: paragraphs(&self.brief),
            hints: self.hints(board.bounds)?,
            max_cells,
            par: par.min(max_cells),
            stamps: self.stamps()?,
            answer_after: self.answer_after.filter(|_| solution_cells > 0),
            allows_foresight: self.foresight,
            // A speed outside this range would be too slow or too fast to watch.
            speed: self.speed.filter(|speed| !speed.is_nan()).unwrap_or(12.0).clamp(1.0, 1000.0),
            rule: self.rule,
            edges,
            wanted: match &goal {
                Goal::Become { cells, .. } => Cells::from_rows(cells, "O"),
                _ => Cells::default(),
            },
            goal,
            annotations: self.annotations(board.bounds)?,
            board,
            build_area,
            table: self,
        }))
    }

    /// Returns a prediction's board, its walls and its number of cells. Any cell may be marked, and
    /// the solution is the next generation.
    fn prediction_board(&self) -> Result<(LessonBoard, Edges, u64), LessonError> {
        let size = self.board.bounds.size();
        require(
            size.width.max(size.height) <= MAX_PREDICTION_SIDE,
            "a board to predict may be up to 32 x 32",
        )?;
        require(self.stamps.is_empty(), "a board to predict has no stamps")?;
        let edges = Edges::new(Boundary::Wall, size);
        let bounds = edges.area();
        let live = self.board.live.moved(bounds.min - Pos::ORIGIN);
        let mut next =
            Universe::new(&Pattern { edges, ..Pattern::from(live.clone()).with_rule(self.rule) });
        next.advance(1).map_err(|_| LessonError::Invalid("this board cannot be run"))?;
        let buildable = bounds.positions().collect();
        let board = LessonBoard {
            buildable,
            solution: next.live_cells(),
            ..LessonBoard::new(bounds, live, None, None)
        };
        Ok((board, edges, size.width * size.height))
    }

    /// Returns each stamp once, however often the file names it.
    fn stamps(&self) -> Result<Vec<&'static LibraryEntry>, LessonError> {
        let mut stamps: Vec<&LibraryEntry> = Vec::new();
        for name in &self.stamps {
            let entry =
                library::find(name).ok_or_else(|| LessonError::UnknownStamp(excerpt(name)))?;
            stamps.extend(stamps.iter().all(|own| !std::ptr::eq(*own, entry)).then_some(entry));
        }
        Ok(stamps)
    }

    fn hints(&self, board: Area) -> Result<Vec<Hint>, LessonError> {
        require(self.more_hints.len() <= MAX_MORE_HINTS, "more-hints may have 5 hints")?;
        require(self.hint_areas.len() <= MAX_HINT_AREAS, "hint-areas may have 100 areas")?;
        let texts =
            [&self.hint].into_iter().chain(&self.more_hints).filter(|hint| !hint.is_empty());
        let mut hints =
            Vec::from_iter(texts.map(|text| Hint { text: paragraphs(text), areas: Vec::new() }));
        for &HintArea { hint, from, to } in &self.hint_areas {
            let hint = hint.checked_sub(1).and_then(|index| hints.get_mut(index));
            hint.ok_or(LessonError::Invalid("hint-areas names a hint that the puzzle lacks"))?
                .areas
                .push(Area::spanning(cell_on(board, from), cell_on(board, to)));
        }
        Ok(hints)
    }

    fn annotations(&self, board: Area) -> Result<Vec<Annotation>, LessonError> {
        require(
            self.labels.len() + self.arrows.len() <= Annotation::MAX_COUNT / 4,
            "a puzzle may have 500 labels and arrows",
        )?;
        let cell = |place| cell_on(board, place);
        let labels = self.labels.iter().map(|label| {
            Annotation::label(cell(label.at), &label.text)
                .ok_or(LessonError::Invalid("a label has from 1 to 200 characters"))
        });
        let arrow = |arrow: &ArrowTable| {
            Ok(Annotation::Arrow { from: cell(arrow.from), to: cell(arrow.to) })
        };
        labels.chain(self.arrows.iter().map(arrow)).collect()
    }

    fn id(&self) -> String {
        let unsolved = LessonBoard { solution: Cells::default(), ..self.board.clone() };
        let goal = serde_json::to_string(&self.goal).unwrap_or_default();
        let cells = self.cells.unwrap_or(0);
        let board = unsolved.picture().unwrap_or_else(|| unsolved.coordinates());
        let task = format!("{}\n{goal}\n{cells}\n{board}", self.rule);
        self.day.iter().map(|day| format!("{day}-")).chain([checksum(&task)]).collect()
    }

    /// Sets the labels and arrows, for a board that had `bounds` before it was moved to the origin.
    pub fn set_annotations(&mut self, annotations: &[Annotation], bounds: Area) {
        let place = |cell| place_on(bounds, cell);
        for annotation in annotations.iter().filter(|annotation| annotation.is_within(bounds)) {
            match *annotation {
                Annotation::Label { at, ref text } => {
                    self.labels.push(LabelTable { at: place(at), text: text.clone() })
                }
                Annotation::Arrow { from, to } => {
                    self.arrows.push(ArrowTable { from: place(from), to: place(to) })
                }
                Annotation::Ring { .. } => {}
            }
        }
    }
}

/// Makes a text of several lines safe to show.
fn paragraphs(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(MAX_SHOWN_BYTES)];
    let lines: Vec<String> = shown.lines().map(one_line).collect();
    lines.join("\n") + if shown.len() < text.len() { "…" } else { "" }
}
