//! A document while it is being read: what all formats share of rules, placement and warnings.

use super::{
    Document, Format, Loaded, Original, Part, ReadOptions,
    characters::plain,
    comments::{Comments, Directive, rule_mentioned_in},
    error::{Fault, ReadError},
    lines::{Line, Lines},
};
use crate::{
    life::{
        Afterlife, Area, Body, Boundary, Cells, CellsBuilder, Edges, Layers, LimitError,
        MemoryLimit, Pos, RuleError, Ruleset, Size, Universe, engine::State,
    },
    text::counted,
};

pub struct Draft {
    options: ReadOptions,
    /// `None` until the text names one.
    ruleset: Option<Ruleset>,
    /// A faulty `#R` line. It does no harm if a header names the rule after it.
    bad_rule: Option<ReadError>,
    has_comment_between_rows: bool,
    /// What the text holds and the document will not.
    unread: Vec<Part>,
    /// Whether what follows the pattern is its comments, as after an RLE's `!`.
    pub has_epilogue: bool,
    generation: u64,
    /// Where `#CXRLE` puts the top-left corner.
    pub corner: Option<Pos>,
    comments: Comments,
    warnings: Vec<String>,
    body: Body,
    is_matrix: bool,
}

impl Draft {
    pub fn new(options: ReadOptions) -> Self {
        Self {
            options,
            ruleset: None,
            bad_rule: None,
            has_comment_between_rows: false,
            unread: Vec::new(),
            has_epilogue: false,
            generation: 0,
            corner: None,
            comments: Comments::default(),
            warnings: Vec::new(),
            body: Body::default(),
            is_matrix: false,
        }
    }

    pub fn memory_limit(&self) -> MemoryLimit {
        self.options.memory_limit
    }

    /// Tiles that are too many for a board's share of the limit may still make a small tree.
    pub fn limit_for_tiles(&self) -> MemoryLimit {
        self.memory_limit().whole()
    }

    pub fn builder(&self) -> CellsBuilder {
        CellsBuilder::new(self.limit_for_tiles())
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn leave_out(&mut self, part: Part) {
        if !self.unread.contains(&part) {
            self.unread.push(part);
        }
    }

    /// Notes words that are neither the pattern nor its comments.
    pub fn leave_out_text_if(&mut self, has_text: bool) {
        if has_text {
            self.leave_out(Part::OtherText);
        }
    }

    pub fn note_another_pattern(&mut self, line: usize) {
        self.leave_out(Part::SecondPattern);
        self.warn(format!(
            "the text holds more than one pattern; only the first was read, not the one on line {line}"
        ));
    }

    pub fn set_rule(&mut self, text: &str) -> Result<(), RuleError> {
        self.bad_rule = None;
        match text.parse() {
            Ok(ruleset) => self.ruleset = Some(ruleset),
            // Naming a rule is the way to open a file whose own rule is only a name.
            Err(RuleError::Unknown(_) | RuleError::Table(_)) if self.options.rule.is_some() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Goes on without History, unless the reader chose it. Returns whether it did.
    pub fn give_up_history(&mut self) -> bool {
        let own = self.ruleset.as_mut().filter(|_| self.options.rule.is_none());
        let history = own.filter(|own| own.rule.afterlife == Afterlife::History);
        history.map(|own| own.rule = own.rule.plain()).is_some()
    }

    pub fn leave_out_states(&mut self) {
        self.leave_out(Part::states_of(self.afterlife()));
        self.warn(format!("left out the states that {} does not have", self.chosen_ruleset().rule));
    }

    /// The rule is Life unless it has been named.
    pub fn set_edges(&mut self, edges: Option<Edges>) {
        let ruleset = self.ruleset.get_or_insert_default();
        ruleset.edges = edges.unwrap_or(ruleset.edges);
    }

    /// What the text's states mean: its rule says, unless only the chosen rule has more than two.
    pub fn afterlife(&self) -> Afterlife {
        match self.ruleset.unwrap_or_default().rule.afterlife {
            Afterlife::Nothing => self.chosen_ruleset().rule.afterlife,
            own => own,
        }
    }

    /// Takes in a `#` or `!` line.
    pub fn read_comment(&mut self, line: Line) -> Result<(), ReadError> {
        match self.comments.read(line.text) {
            Some(Directive::Position(fields)) => self.read_extended_header(&plain(fields)),
            Some(Directive::Generation(number)) => {
                parse_generation(number).map(|generation| self.generation = generation)
            }
            Some(Directive::Inclusion) => Err(Fault::Inclusion),
            Some(Directive::Rule(rule)) => {
                self.bad_rule = self.set_rule(&plain(rule)).err().map(|error| line.error(error));
                Ok(())
            }
            Some(Directive::IgnoredPosition) => {
                self.leave_out(Part::Position);
                Ok(())
            }
            None => Ok(()),
        }
        .map_err(|fault| line.error(fault))
    }

    /// A comment with rows above and below it may also be the title of a second pattern.
    pub fn read_comment_between_rows(&mut self, line: Line) -> Result<(), ReadError> {
        if !std::mem::replace(&mut self.has_comment_between_rows, true) {
            let line = line.number;
            self.leave_out(Part::Layout);
            self.warn(format!(
                "the rows above and below the comment on line {line} were read as one pattern"
            ));
        }
        self.read_comment(line)
    }

    /// Warns of a rule that `text` speaks of, if it states none.
    pub fn look_for_other_rule(&mut self, mut text: Lines) {
        if self.options.rule.is_some() || self.ruleset.is_some() && !self.is_matrix {
            return;
        }
        let mention = text.find_map(|line| Some((rule_mentioned_in(line.text)?, line.number)));
        let rule = self.chosen_ruleset().rule;
        if let Some((other, line)) = mention.filter(|mention| mention.0.rule != rule) {
            self.warn(format!("line {line} mentions the rule {other}, but not as a header does, so the rule is {rule}"));
        }
    }

    fn read_extended_header(&mut self, fields: &str) -> Result<(), Fault> {
        let mut words = fields
            .split(|c: char| c.is_whitespace() || c == '=')
            .filter(|w| !w.is_empty())
            .peekable();
        while let Some(key) = words.next() {
            let mut value = String::new();
            while let Some(part) = words.next_if(|word| !word.starts_with(char::is_alphabetic)) {
                value += part;
            }
            if key.eq_ignore_ascii_case("Gen") {
                self.generation = parse_generation(&value)?;
            } else if key.eq_ignore_ascii_case("Pos") {
                let corner =
                    value.split_once(',').map(|(x, y)| parse_position(x, y)).transpose()?.flatten();
                self.corner = Some(corner.ok_or_else(|| Fault::unexpected("Pos=x,y", &value))?);
            }
        }
        Ok(())
    }

    pub fn add_comment(&mut self, text: &str) {
        self.comments.add(text);
    }

    /// Takes cells whose coordinates are the board's.
    pub fn place_absolute(&mut self, body: Body) {
        self.body = body;
    }

    /// Takes cells that were read from `start` onwards, and puts them where Golly would.
    pub fn place(
        &mut self,
        cells: impl Into<Layers>,
        start: Pos,
        declared: Size,
    ) -> Result<(), LimitError> {
        let mut cells = cells.into();
        let edges = self.chosen_ruleset().edges;
        let board = edges.size();
        let fits = |length, room| length > 0 && (room == 0 || length <= room);
        let mut corner = Pos::ORIGIN;
        if edges != Edges::OPEN {
            let is_centred =
                fits(declared.width, board.width) && fits(declared.height, board.height);
            corner = Area::centred(if is_centred { declared } else { board }).min;
            let room = Area::sized(start, edges.area().size());
            if cells.bounds().is_some_and(|bounds| !room.encloses(bounds)) {
                let kept = cells.within(room);
                let lost = counted(cells.population() - kept.population(), "cell");
                let Size { width, height } = board;
                self.warn(format!("left out {lost} beyond the {width} x {height} board"));
                self.leave_out(Part::CellsOffTheBoard);
                cells = kept;
            }
        }
        let by = self.corner.unwrap_or(corner) - start;
        if cells.bounds().is_some_and(|bounds| !Area::WORLD.encloses(bounds.moved(by))) {
            return Err(LimitError::Coordinates);
        }
        if by.steps() != 0 {
            // Moving makes a second copy.
            self.memory_limit().allows(2 * u128::from(cells.memory()))?;
            cells = cells.moved(by);
        }
        self.body = Body::Flat(cells);
        Ok(())
    }

    /// Takes the cells of an m x n board with dead surroundings.
    pub fn place_board(&mut self, cells: Cells, size: Size) -> Result<(), LimitError> {
        self.is_matrix = size.cells() > 0;
        if self.is_matrix {
            self.set_edges(Some(Edges::new(Boundary::Wall, size)));
        }
        self.place(cells, Pos::ORIGIN, size)
    }

    pub fn chosen_ruleset(&self) -> Ruleset {
        let own = self.ruleset.unwrap_or_default();
        self.options.rule.map_or(own, |choice| choice.over(own.edges))
    }

    /// A faulty rule comes before any other fault, which it may well explain.
    pub fn check_rule(&mut self) -> Result<(), ReadError> {
        self.bad_rule.take().map_or(Ok(()), Err)
    }

    pub fn finish(mut self, format: Option<Format>) -> Result<Loaded, ReadError> {
        let ruleset = self.chosen_ruleset();
        if self.comments.has_overflowed {
            self.warn("only the first 100,000 lines of comments were kept");
            self.leave_out(Part::OtherText);
        }
        if let Body::Flat(cells) = &self.body {
            Universe::check_room(cells.tile_count().into(), self.limit_for_tiles())?;
        }
        if self.body.bounds().is_some_and(|bounds| !ruleset.edges.area().encloses(bounds)) {
            self.warn("some cells lie outside the board, and will vanish in the first step");
        }
        if self.body.keep_to(ruleset.rule.afterlife) {
            self.leave_out_states();
        }
        let state = State { body: self.body, ruleset, generation: self.generation };
        Ok(Loaded {
            document: Document { state, about: self.comments.about },
            original: Original { format, unread: self.unread },
            warnings: self.warnings,
            is_matrix: self.is_matrix,
        })
    }
}

/// `None` if the words are not whole numbers.
pub fn parse_position(x: &str, y: &str) -> Result<Option<Pos>, LimitError> {
    let is_number = |word: &str| {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    if !is_number(x) || !is_number(y) {
        return Ok(None);
    }
    let cell = x.parse().ok().zip(y.parse().ok()).map(|(x, y)| Pos::new(x, y));
    cell.filter(|&cell| Area::WORLD.contains(cell)).map(Some).ok_or(LimitError::Coordinates)
}

fn parse_generation(text: &str) -> Result<u64, Fault> {
    text.replace(',', "")
        .parse()
        .map_err(|_| Fault::unexpected("a generation from 0 to 2^64 - 1", text))
}
