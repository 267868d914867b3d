//! A document while it is being read: what all formats share of comments, rules and placement.

use super::{
    Document, Fault, Format, LONGEST_COMMENT, Loaded, ReadError, ReadOptions,
    lines::{Line, strip_keyword},
};
use crate::{
    life::{
        About, Area, Boundary, Bytes, Cells, CellsBuilder, Edges, LimitError, Pos, RuleError,
        Ruleset, Size, Universe,
        engine::{Body, State},
    },
    text::{counted, one_line},
};

const MOST_COMMENTS: usize = 100_000;

pub struct Draft {
    options: ReadOptions,
    ruleset: Ruleset,
    /// Whether cells have LifeHistory's seven states.
    pub is_history: bool,
    has_boundary_cells: bool,
    /// Whether there are words that are neither the pattern nor its comments.
    pub has_prose: bool,
    generation: u64,
    /// Where `#CXRLE` puts the top-left corner.
    pub corner: Option<Pos>,
    about: About,
    /// The key and the length of the last comment line.
    last_comment: (String, usize),
    warnings: Vec<String>,
    body: Body,
}

impl Draft {
    pub fn new(options: ReadOptions) -> Self {
        Self {
            options,
            ruleset: Ruleset::default(),
            is_history: false,
            has_boundary_cells: false,
            has_prose: false,
            generation: 0,
            corner: None,
            about: About::default(),
            last_comment: Default::default(),
            warnings: Vec::new(),
            body: Body::Flat(Cells::default()),
        }
    }

    pub fn memory_limit(&self) -> Bytes {
        self.options.memory_limit
    }

    pub fn builder(&self) -> CellsBuilder {
        CellsBuilder::new(self.memory_limit())
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn set_rule(&mut self, text: &str) -> Result<(), RuleError> {
        self.is_history = strip_keyword(text, "LifeHistory").is_some();
        match text.parse() {
            Ok(ruleset) => self.ruleset = ruleset,
            // Naming a rule is the way to open a file whose own rule has a private name.
            Err(RuleError::Unknown(_)) if self.options.rule.is_some() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Whether a cell in `state` is alive.
    pub fn is_alive(&mut self, state: u64) -> Result<bool, Fault> {
        if state > if self.is_history { 6 } else { 1 } {
            return Err(Fault::MultiState(state.to_string()));
        }
        self.has_boundary_cells |= state == 6;
        Ok(state % 2 == 1)
    }

    /// Takes in a `#` or `!` line.
    pub fn read_comment(&mut self, line: Line) -> Result<(), ReadError> {
        let (mark, text) = line.text.split_at(1);
        if mark == "!" {
            self.read_plaintext_comment(text.trim());
            return Ok(());
        }
        if let Some(fields) = strip_keyword(text, "CXRLE") {
            return self.read_extended_header(fields).map_err(|fault| line.error(fault));
        }
        let (key, value) = text.split_at_checked(1).unwrap_or(("", text));
        if self.continues_field(key, value.strip_prefix(' ').unwrap_or(value)) {
            return Ok(());
        }
        let is_word = value.starts_with(char::is_alphabetic) && !value.contains('/');
        let is_position =
            value.split_whitespace().filter(|word| word.parse::<i64>().is_ok()).count() == 2;
        match (key.to_ascii_uppercase().as_str(), value.trim()) {
            ("C" | "D", _) if !is_word => {
                self.add_comment(value.strip_prefix(' ').unwrap_or(value))
            }
            _ if is_word => self.add_comment(text),
            ("N" | "O" | "P" | "R", "") => {}
            ("P" | "R", _) if is_position => {}
            ("N", name) if self.about.name.is_none() => self.about.name = Some(one_line(name)),
            ("O", author) if self.about.author.is_none() => {
                self.about.author = Some(one_line(author))
            }
            ("N" | "O", more) => self.add_comment(more),
            ("R", rule) => self.set_rule(rule).map_err(|error| line.error(error))?,
            ("G", generation) => {
                self.generation = parse_generation(generation).map_err(|fault| line.error(fault))?
            }
            _ => self.add_comment(text.trim()),
        }
        Ok(())
    }

    /// Joins up a name or an author that was too long to be written on one line.
    fn continues_field(&mut self, key: &str, text: &str) -> bool {
        /// A full line ends short by a character that did not fit, or by trimmed blanks.
        const SLACK: usize = 16;
        let (last_key, length) =
            std::mem::replace(&mut self.last_comment, (key.into(), text.len()));
        let follows_a_full_line = key == last_key && length + SLACK >= LONGEST_COMMENT;
        let (("N", Some(field), _) | ("O", _, Some(field))) =
            (key, &mut self.about.name, &mut self.about.author)
        else {
            return false;
        };
        if follows_a_full_line {
            let had_room = length + text.ceil_char_boundary(1) <= LONGEST_COMMENT;
            field.extend([if had_room { " " } else { "" }, &one_line(text)]);
        }
        follows_a_full_line
    }

    fn read_plaintext_comment(&mut self, text: &str) {
        let field = |name| strip_keyword(text, name).map(str::trim);
        if let Some(name) = field("Name:").filter(|_| self.about.name.is_none()) {
            self.about.name = (!name.is_empty()).then(|| one_line(name));
        } else if let Some(author) = field("Author:").filter(|_| self.about.author.is_none()) {
            self.about.author = Some(one_line(author));
        } else {
            if field("Rule:").is_some() {
                self.warn("plaintext has no rule, so the \"Rule:\" comment was not applied");
            }
            self.add_comment(text);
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
        if self.about.comments.len() < MOST_COMMENTS {
            self.about.comments.push(one_line(text));
        } else {
            self.warn("only the first 100,000 lines of comments were kept");
        }
    }

    /// Takes cells whose coordinates are the board's.
    pub fn place_absolute(&mut self, body: Body) {
        self.body = body;
    }

    /// Takes cells that were read from `start` onwards, and puts them where Golly would.
    pub fn place(
        &mut self,
        mut cells: Cells,
        start: Pos,
        declared: Size,
    ) -> Result<(), LimitError> {
        let edges = self.chosen_ruleset().edges;
        let board = edges.size();
        let fits = |length, room| length > 0 && (room == 0 || length <= room);
        let mut corner = Pos::ORIGIN;
        if edges != Edges::OPEN {
            let is_centred =
                fits(declared.width, board.width) && fits(declared.height, board.height);
            corner = Area::centred(if is_centred { declared } else { board }).min;
            let kept = cells.within(Area::sized(start, edges.area().size()));
            let lost = cells.population() - kept.population();
            if lost > 0 {
                self.warn(format!(
                    "left out {} beyond the {} x {} board",
                    counted(lost, "cell"),
                    board.width,
                    board.height
                ));
            }
            cells = kept;
        }
        let by = self.corner.unwrap_or(corner) - start;
        if cells.bounds().is_some_and(|bounds| !Area::WORLD.encloses(bounds.moved(by))) {
            return Err(LimitError::Coordinates);
        }
        self.body = Body::Flat(if by.steps() == 0 { cells } else { cells.moved(by) });
        Ok(())
    }

    /// Takes the cells of an m x n board with dead surroundings.
    pub fn place_board(&mut self, cells: Cells, size: Size) -> Result<(), LimitError> {
        if size.cells() > 0 {
            self.ruleset.edges = Edges::new(Boundary::Wall, size);
        }
        self.place(cells, Pos::ORIGIN, size)
    }

    fn chosen_ruleset(&self) -> Ruleset {
        self.options.rule.map_or(self.ruleset, |choice| choice.over(self.ruleset.edges))
    }

    pub fn finish(mut self, format: Option<Format>) -> Result<Loaded, ReadError> {
        let ruleset = self.chosen_ruleset();
        if let Body::Flat(cells) = &self.body {
            Universe::check_room(cells.tiles().len() as u128, self.memory_limit())?;
        }
        if self.body.measure()?.1.is_some_and(|bounds| !ruleset.edges.area().encloses(bounds)) {
            self.warn("some cells lie outside the board, and will vanish in the first step");
        }
        if self.has_boundary_cells {
            self.warn("LifeHistory's state F kills the cells beside it; here it is just dead, so the run may differ");
        }
        let state = State { body: self.body, ruleset, generation: self.generation };
        Ok(Loaded {
            document: Document { state, about: self.about },
            format,
            is_extract: self.has_prose || self.is_history,
            warnings: self.warnings,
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
