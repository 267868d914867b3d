//! Collects a document while it is being read. The handling of rules, placement and warnings is
//! here, because all formats share it.

use super::{
    Document, DocumentPart, Format, LoadedDocument, OriginalFile, ReadOptions, annotations,
    characters::normalise,
    comments::{CommentReader, Directive, rule_mentioned_in},
    embedded_table::EmbeddedTable,
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
    tables::{TableSearch, as_missing_table},
};
use crate::{
    life::{
        Area, BitPlanes, Boundary, CellStore, Cells, CellsBuilder, Edges, LimitError, MemoryLimit,
        Pattern, Pos, Rule, RuleError, Ruleset, Size,
    },
    text::{counted, excerpt},
};

/// A document that is being read. A format's reader fills it in, and then [`Self::finish`] ends it.
pub struct DocumentBuilder<'a> {
    options: &'a ReadOptions,
    tables: TableSearch<'a>,
    /// The file's own rule and edges, or `None` until the text names them.
    ruleset: Option<Ruleset>,
    /// The error from an invalid `#R` line. It is dropped if a later header names the rule.
    bad_rule: Option<ReadError>,
    has_comment_between_rows: bool,
    /// The parts of the text that the document will not hold.
    unread: Vec<DocumentPart>,
    /// Whether the text after the pattern counts as its comments, as it does after an RLE's `!`.
    pub has_trailing_comments: bool,
    generation: u64,
    /// The position that a `#CXRLE` line gives for the pattern's top-left corner.
    pub top_left: Option<Pos>,
    /// Where the text's first row and column were put, if its format has rows and columns.
    corner: Option<Pos>,
    comments: CommentReader,
    warnings: Vec<String>,
    cells: CellStore,
    is_matrix: bool,
}

impl<'a> DocumentBuilder<'a> {
    pub fn new(options: &'a ReadOptions, tables: TableSearch<'a>) -> Self {
        Self {
            options,
            tables,
            ruleset: None,
            bad_rule: None,
            has_comment_between_rows: false,
            unread: Vec::new(),
            has_trailing_comments: false,
            generation: 0,
            top_left: None,
            corner: None,
            comments: CommentReader::default(),
            warnings: Vec::new(),
            cells: CellStore::default(),
            is_matrix: false,
        }
    }

    pub fn memory_limit(&self) -> MemoryLimit {
        self.options.memory_limit
    }

    /// Returns the memory limit for the tiles that are being read. It is the whole limit, because
    /// tiles that exceed a board's share of it may still make a small tree.
    pub fn limit_for_tiles(&self) -> MemoryLimit {
        self.memory_limit().undivided()
    }

    pub fn cells_builder(&self) -> CellsBuilder {
        CellsBuilder::new(self.limit_for_tiles())
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Records that the text holds `part`, and that the document will not.
    pub fn note_unread(&mut self, part: DocumentPart) {
        if !self.unread.contains(&part) {
            self.unread.push(part);
        }
    }

    /// Records, if `has_text`, that there are words which are neither cells nor comments.
    pub fn note_unread_text_if(&mut self, has_text: bool) {
        if has_text {
            self.note_unread(DocumentPart::OtherText);
        }
    }

    pub fn note_another_pattern(&mut self, line: usize) {
        self.note_unread(DocumentPart::SecondPattern);
        self.warn(format!(
            "the text holds more than one pattern; only the first was read, \
             not the one on line {line}"
        ));
    }

    /// Parses and stores the file's own rule.
    pub fn set_rule(&mut self, text: &str) -> Result<(), ReadErrorKind> {
        self.bad_rule = None;
        match self.tables.ruleset(text) {
            Ok(ruleset) => self.ruleset = Some(ruleset),
            // An override is how the user opens a file whose rule is unknown.
            Err(ReadErrorKind::Rule(RuleError::Unknown(_))) if self.options.rule.is_some() => {}
            Err(error) => return Err(as_missing_table(error)),
        }
        Ok(())
    }

    /// Returns the rule of the table that stood in the text, if there was one.
    pub fn embedded_rule(&self) -> Result<Option<Rule>, ReadErrorKind> {
        self.tables.embedded.map(EmbeddedTable::rule).transpose()
    }

    /// Sets the file's edges, if there are any. A file that has named no rule gets Life.
    pub fn set_edges(&mut self, edges: Option<Edges>) {
        let ruleset = self.ruleset.get_or_insert_default();
        ruleset.edges = edges.unwrap_or(ruleset.edges);
    }

    /// Returns the rule that gives the text's cell states their meaning. It is the file's rule, or
    /// the override if the file's rule has only two states.
    pub fn rule_of_states(&self) -> Rule {
        let own = self.ruleset.unwrap_or_default().rule;
        if own.has_extra_states() { own } else { self.effective_ruleset().rule }
    }

    /// Reads a line that starts with `#` or `!`, which may be a comment or a directive.
    pub fn read_comment(&mut self, line: Line) -> Result<(), ReadError> {
        match self.comments.read(line.text) {
            Some(Directive::Position(fields)) => self.read_extended_header(&normalise(fields)),
            Some(Directive::Generation(number)) => {
                parse_generation(number).map(|generation| self.generation = generation)
            }
            Some(Directive::Include) => Err(ReadErrorKind::XlifeInclude),
            Some(Directive::Rule(rule)) => {
                self.bad_rule =
                    self.set_rule(&normalise(rule)).err().map(|error| line.error(error));
                Ok(())
            }
            Some(Directive::IgnoredPosition) => {
                self.note_unread(DocumentPart::Position);
                Ok(())
            }
            None => Ok(()),
        }
        .map_err(|kind| line.error(kind))
    }

    /// Reads a comment that has rows above and below it. The first such comment gives a warning,
    /// because it may be the title of a second pattern.
    pub fn read_comment_between_rows(&mut self, line: Line) -> Result<(), ReadError> {
        if !std::mem::replace(&mut self.has_comment_between_rows, true) {
            let line = line.number;
            self.note_unread(DocumentPart::Layout);
            self.warn(format!(
                "the rows above and below the comment on line {line} were read as one pattern"
            ));
        }
        self.read_comment(line)
    }

    /// Warns if no rule was declared, but the comments or prose in `text` mention a different one.
    pub fn warn_of_mentioned_rule(&mut self, mut text: Lines) {
        if self.options.rule.is_some() || self.ruleset.is_some() && !self.is_matrix {
            return;
        }
        let mention = text.find_map(|line| Some((rule_mentioned_in(line.text)?, line.number)));
        let rule = self.effective_ruleset().rule;
        if let Some((other, line)) = mention.filter(|(other, _)| other.rule != rule) {
            self.warn(format!(
                "line {line} mentions the rule {other}, but not as a header does, \
                 so the rule is {rule}"
            ));
        }
    }

    /// Reads the `Pos=x,y` and `Gen=n` fields of a `#CXRLE` line.
    fn read_extended_header(&mut self, fields: &str) -> Result<(), ReadErrorKind> {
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
                self.top_left =
                    Some(corner.ok_or_else(|| ReadErrorKind::unexpected("Pos=x,y", &value))?);
            }
        }
        Ok(())
    }

    pub fn add_comment(&mut self, text: &str) {
        self.comments.add(text);
    }

    /// Stores cells that already have their final coordinates.
    pub fn place_absolute(&mut self, cells: CellStore) {
        self.cells = cells;
    }

    /// Stores cells that were read with their top-left corner at `start`, after moving them to
    /// where Golly would put them. `declared` is the size that the file gives for them.
    pub fn place(
        &mut self,
        cells: impl Into<BitPlanes>,
        start: Pos,
        declared: Size,
    ) -> Result<(), LimitError> {
        let mut cells = cells.into();
        let edges = self.effective_ruleset().edges;
        let board = edges.size();
        // A board's side of 0 is infinite.
        let fits = |length, side| length > 0 && (side == 0 || length <= side);
        let mut default_top_left = Pos::ORIGIN;
        if edges != Edges::OPEN {
            let is_centred =
                fits(declared.width, board.width) && fits(declared.height, board.height);
            default_top_left = Area::centred(if is_centred { declared } else { board }).min;
            let on_board = Area::from_corner(start, edges.area().size());
            if cells.bounds().is_some_and(|bounds| !on_board.encloses(bounds)) {
                let kept = cells.within(on_board);
                let lost = counted(cells.population() - kept.population(), "cell");
                let Size { width, height } = board;
                self.warn(format!("left out {lost} beyond the {width} x {height} board"));
                self.note_unread(DocumentPart::CellsOffTheBoard);
                cells = kept;
            }
        }
        let offset = *self.corner.insert(self.top_left.unwrap_or(default_top_left)) - start;
        if cells.bounds().is_some_and(|bounds| !Area::WORLD.encloses(bounds.moved(offset))) {
            return Err(LimitError::Coordinates);
        }
        if offset.chebyshev_length() != 0 {
            // Moving makes a second copy.
            self.memory_limit().check_working(2 * u128::from(cells.memory()))?;
            cells = cells.moved(offset);
        }
        self.cells = CellStore::Planes(cells);
        Ok(())
    }

    /// Stores the cells of an m x n matrix, on a board of that size with walls for edges.
    pub fn place_matrix(&mut self, cells: Cells, size: Size) -> Result<(), LimitError> {
        self.is_matrix = size.cell_count() > 0;
        if self.is_matrix {
            self.set_edges(Some(Edges::new(Boundary::Wall, size)));
        }
        self.place(cells, Pos::ORIGIN, size)
    }

    /// Returns the ruleset that the document will have: the override, or else the file's own.
    pub fn effective_ruleset(&self) -> Ruleset {
        let file_ruleset = self.ruleset.unwrap_or_default();
        self.options
            .rule
            .map_or(file_ruleset, |rule_override| rule_override.to_ruleset(file_ruleset.edges))
    }

    /// Fails if the file's rule was invalid. Call this before reporting any other error, since an
    /// invalid rule may be its cause.
    pub fn check_rule(&mut self) -> Result<(), ReadError> {
        self.bad_rule.take().map_or(Ok(()), Err)
    }

    pub fn finish(mut self, format: Option<Format>) -> Result<LoadedDocument, ReadError> {
        let ruleset = self.effective_ruleset().checked()?;
        let own_table = self.ruleset.and_then(|own| own.rule.table());
        if let Some(table) =
            self.tables.embedded.filter(|table| own_table.is_none_or(|own| own.name != table.name))
        {
            self.warn(format!(
                "the text holds the rule table {}, but the pattern does not name it",
                excerpt(&table.name)
            ));
            self.note_unread(DocumentPart::OtherText);
        }
        if self.comments.has_overflowed {
            self.warn("only the first 100,000 lines of comments were kept");
            self.note_unread(DocumentPart::OtherText);
        }
        if let CellStore::Planes(cells) = &self.cells {
            self.limit_for_tiles().check_tiles(cells.tile_count().into())?;
        }
        if self.cells.bounds().is_some_and(|bounds| !ruleset.edges.area().encloses(bounds)) {
            self.warn("some cells lie outside the board, and will vanish in the first step");
        }
        if self.cells.restrict_to(ruleset.rule) {
            self.note_unread(DocumentPart::extra_states_of(self.rule_of_states()));
            self.warn(format!("left out the states that {} does not have", ruleset.rule));
        }
        let bounds = self.cells.bounds();
        let corner = self.corner.or(bounds.map(|bounds| bounds.min)).unwrap_or(Pos::ORIGIN);
        if !annotations::take_from_comments(&mut self.comments.metadata, corner, bounds) {
            self.note_unread(DocumentPart::LabelStyles);
        }
        let pattern = Pattern::new(self.cells, ruleset, self.generation);
        Ok(LoadedDocument {
            document: Document { pattern, metadata: self.comments.metadata },
            original: OriginalFile { format, unread: self.unread },
            warnings: self.warnings,
            is_matrix: self.is_matrix,
            names_rule: self.ruleset.is_some() && !self.is_matrix,
        })
    }
}

/// Parses a cell's coordinates. Returns `None` if `x` and `y` are not both whole numbers.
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

fn parse_generation(text: &str) -> Result<u64, ReadErrorKind> {
    text.replace(',', "")
        .parse()
        .map_err(|_| ReadErrorKind::unexpected("a generation from 0 to 2^64 - 1", text))
}
