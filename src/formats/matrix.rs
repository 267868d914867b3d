//! Reads a matrix of 0s and 1s with one row on each line, typed or saved from a spreadsheet.
//!
//! A *sheet* is a matrix without any 0s. Its blank fields are dead cells, even at its edges.

use std::{borrow::Cow, collections::HashSet};

use super::{
    body::{
        BodyLines, Grammar, LineRole, TextSpan, blank_lines_before_next_row, is_divider,
        strip_trailing_comment,
    },
    builder::DocumentBuilder,
    characters::{has_only_picture_characters, normalise},
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
    matrix_builder::{MatrixBuilder, is_number, parse_cell},
};

const SEPARATORS: [char; 4] = [';', '\t', '|', ','];
/// The characters that are trimmed from a row: brackets, quotes, and the separators of the empty
/// fields that a spreadsheet saves around it.
const ROW_PUNCTUATION: [char; 14] =
    ['[', ']', '(', ')', '{', '}', '|', ',', ';', ' ', '\t', '"', '\'', '`'];

fn separator_in(text: &str) -> Option<char> {
    SEPARATORS.into_iter().find(|&separator| text.contains(separator))
}

/// Splits a row into one field for each cell.
fn fields(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let text = strip_trailing_comment(text).trim_matches(ROW_PUNCTUATION);
    if let Some(separator) = separator_in(text) {
        Box::new(text.split(separator))
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        Box::new(text.split_inclusive(|_| true))
    } else {
        Box::new(text.split_whitespace())
    }
}

fn is_blank(field: &str) -> bool {
    field.trim_matches(['"', ' ']).is_empty()
}

/// Returns the text of `line` with the blank fields at its ends. If the separator is a tab, those
/// have been trimmed from `line.text`.
fn with_margins<'a>(line: Line<'a>, separator: char) -> Cow<'a, str> {
    normalise(if separator == '\t' { line.raw } else { line.text })
}

pub fn is_row(text: &str) -> bool {
    let mut fields = fields(text).filter(|field| !is_blank(field)).peekable();
    fields.peek().is_some() && fields.all(|field| parse_cell(field).is_some())
}

/// Returns whether cells follow a bracket that the line leaves open.
fn opens_a_list(text: &str) -> bool {
    let opened = text.matches(['[', '(', '{']).count();
    let is_cell = |rest: &str| rest.trim_start().starts_with(['0', '1']);
    opened > text.matches([']', ')', '}']).count()
        && text.split(['[', '(', '{']).skip(1).any(is_cell)
}

/// What the rows of one matrix look like.
#[derive(Clone, Copy)]
pub struct MatrixGrammar {
    pub width: usize,
    /// Whether the cells have no separators, as in `0110`.
    is_compact: bool,
    /// The most blank lines that may lie between two rows.
    max_blank_lines: usize,
    /// The separator between fields, if the matrix is a sheet.
    sheet_separator: Option<char>,
}

impl MatrixGrammar {
    /// Returns the grammar of the matrix that has `text` as a row.
    pub fn from_row(text: &str) -> Self {
        let width = fields(text).count();
        let is_compact = strip_trailing_comment(text).trim_matches(ROW_PUNCTUATION).len() == width;
        Self { width, is_compact, max_blank_lines: 0, sheet_separator: None }
    }

    /// Returns whether `text` is laid out like a row, but has placeholders such as `-` or `NaN` for
    /// cells. Placeholders repeat, whereas the names in a header row do not.
    fn is_row_of_placeholders(&self, text: &str) -> bool {
        let fields: Vec<&str> = match separator_in(text).filter(|&separator| separator != '|') {
            Some(separator) => text.split(separator).map(str::trim).collect(),
            None if self.is_compact && has_only_picture_characters(text) && !is_divider(text) => {
                text.split_inclusive(|_| true).collect()
            }
            None => text.split_whitespace().collect(),
        };
        let has_cell = fields.iter().any(|field| parse_cell(field).is_some());
        // A title fills only one field of its row, so a word among empty fields is no placeholder.
        let longest = if fields.contains(&"") && !has_cell { 1 } else { 4 };
        let are_short = fields.iter().all(|field| field.chars().count() <= longest);
        let has_repeats = fields.iter().collect::<HashSet<_>>().len() < fields.len();
        let is_as_wide = fields.len() == self.width
            || self.sheet_separator.is_some_and(|separator| text.contains(separator));
        is_as_wide && are_short && (has_cell || has_repeats)
    }

    /// Returns the most cells that follow each other in `digits` with no word between them.
    fn longest_stretch(&self, digits: &str) -> usize {
        let is_gap = |c| ROW_PUNCTUATION.contains(&c);
        let stretches = digits.split(|c: char| !c.is_ascii_digit() && c != '.' && !is_gap(c));
        stretches.map(|stretch| self.count_cells(stretch)).max().unwrap_or_default()
    }

    /// Counts the cells in `text`, which has only numbers and separators.
    fn count_cells(&self, text: &str) -> usize {
        let numbers = text.split(ROW_PUNCTUATION).map(|number| number.trim_matches('.'));
        match self.is_compact {
            true => numbers.filter(|number| is_row(number)).map(str::len).sum(),
            false => numbers.filter(|number| parse_cell(number).is_some()).count(),
        }
    }
}

impl Grammar for MatrixGrammar {
    const HAS_HEADER: bool = false;

    fn classify(&self, text: &str) -> LineRole {
        if text.trim_matches(ROW_PUNCTUATION).is_empty() {
            let is_row = self.sheet_separator.is_some_and(|separator| text.contains(separator));
            return if is_row { LineRole::Cells } else { LineRole::Blank };
        } else if is_row(text) {
            return LineRole::Cells;
        }
        let digits = text.to_lowercase().replace("true", "1").replace("false", "0");
        let digits = digits.replace("e+", "");
        let characters = digits.chars().filter(|c| !ROW_PUNCTUATION.contains(c));
        let cells = characters.clone().filter(|c| matches!(c, '0' | '1' | '.')).count();
        let others = characters.count() - cells;
        let words = || text.split(ROW_PUNCTUATION).filter(|word| !word.is_empty());
        // How many more of the words are numbers than are not.
        let balance: i64 = words().map(|word| if is_number(word) { 1 } else { -1 }).sum();
        let is_as_wide = self.is_compact && cells + others == self.width;
        if balance > 0
            || self.is_row_of_placeholders(text)
            || balance == 0 && words().next().is_some_and(is_number)
            || (cells > others || is_as_wide) && digits.contains(['0', '1'])
        {
            LineRole::Damaged
        } else if 4 * self.longest_stretch(&digits) >= 3 * self.width.max(2) - 2
            || digits.contains("life 1.0")
            || opens_a_list(text)
        {
            LineRole::CellsInProse
        } else {
            LineRole::Prose
        }
    }

    fn classify_blank(&self, line: Line) -> LineRole {
        self.classify(line.raw.trim_matches(|c| c != '\t'))
    }

    fn classify_comment(&self, text: &str) -> LineRole {
        if opens_a_list(text) { LineRole::CellsInProse } else { LineRole::Comment }
    }

    fn max_blank_lines(&self) -> usize {
        self.max_blank_lines
    }
}

/// Returns the body of the matrix that has the first of `lines` among its rows.
pub fn find_body<'a>(text: &Lines<'a>, mut lines: Lines) -> BodyLines<'a, MatrixGrammar> {
    let row = lines.next().unwrap_or_default();
    let grammar = MatrixGrammar::from_row(&normalise(row.text));
    let next = lines.peek_non_blank().unwrap_or_default();
    let sheet_separator = [row.text, next.text, row.raw].into_iter().find_map(separator_in);
    let sheet = BodyLines::containing(
        MatrixGrammar { max_blank_lines: usize::MAX, sheet_separator, ..grammar },
        text,
        row.offset,
    );
    match sheet_width(sheet.clone()) {
        Some(width) => BodyLines::new(MatrixGrammar { width, ..sheet.grammar }, sheet.span.rest),
        None => BodyLines::containing(
            MatrixGrammar {
                max_blank_lines: blank_lines_before_next_row(&grammar, lines),
                ..grammar
            },
            text,
            row.offset,
        ),
    }
}

/// Returns the width of a sheet, or `None` if `body` is not one. The longest row gives the width,
/// because programs omit the blank fields at the end of a row.
fn sheet_width(body: BodyLines<MatrixGrammar>) -> Option<usize> {
    let separator = body.grammar.sheet_separator.filter(|&separator| separator != '|')?;
    let mut width = 0;
    let mut has_blank = false;
    let mut has_one = false;
    for (line, _) in body.map_while(Result::ok).filter(|(_, role)| role.is_cell_data()) {
        for (column, field) in with_margins(line, separator).split(separator).enumerate() {
            match parse_cell(field) {
                Some(false) => return None,
                Some(true) => has_one = true,
                None => has_blank |= is_blank(field),
            }
            width = width.max(column + 1);
        }
    }
    (has_blank && has_one).then_some(width)
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    mut body: BodyLines<'a, MatrixGrammar>,
) -> Result<TextSpan<'a>, ReadError> {
    let MatrixGrammar { width, sheet_separator, .. } = body.grammar;
    let has_zero = |line: Line| fields(&normalise(line.text)).any(|f| parse_cell(f) == Some(false));
    let spells_out_zeros = body.clone().map_while(Result::ok).any(|(line, _)| has_zero(line));

    if body.grammar.max_blank_lines > 0 && body.clone().has_uneven_gaps() {
        builder.warn("the rows above and below a blank line were read as one board");
    }

    let mut matrix = MatrixBuilder::new(builder.cells_builder());
    let mut margin = None;
    let mut open_brackets = 0;
    for item in &mut body {
        let (line, role) = item?;
        if role == LineRole::Comment {
            builder.read_comment_between_rows(line)?;
        } else if role == LineRole::Blank && !spells_out_zeros && line.raw.trim().is_empty() {
            return Err(line.error(ReadErrorKind::EmptyCells));
        }
        if !role.is_cell_data() {
            continue;
        }
        if let Some(separator) = sheet_separator {
            let text = with_margins(line, separator);
            let fields = text.split(separator).chain(std::iter::repeat("")).take(width);
            let cells = fields.map(|field| if is_blank(field) { "0" } else { field });
            matrix.add_row(cells).map_err(|kind| line.error(kind))?;
            continue;
        }
        // Trimming a margin that differs from row to row would shift the cells.
        let text = normalise(line.text);
        let own_margin = match separator_in(&text) {
            Some(separator) if spells_out_zeros => {
                with_margins(line, separator).chars().take_while(|&c| c == separator).count()
            }
            _ if spells_out_zeros => 0,
            _ => line.indent + text.len() - text.trim_start_matches([',', ';']).len(),
        };
        let is_shifted = *margin.get_or_insert(own_margin) != own_margin;
        let has_gaps = || fields(&text).any(is_blank) || text.contains("   ");
        if is_shifted || !spells_out_zeros && has_gaps() {
            return Err(line.error(ReadErrorKind::EmptyCells));
        }
        // A bracket that closes nothing shows that the matrix began further up.
        let count = |brackets| strip_trailing_comment(&text).matches(brackets).count();
        open_brackets =
            usize::checked_sub(open_brackets + count(['[', '(', '{']), count([']', ')', '}']))
                .ok_or(line.error(ReadErrorKind::NeverOpened))?;
        matrix.add_row(fields(&text)).map_err(|kind| line.error(kind))?;
    }
    if sheet_separator.is_some() && matrix.has_dead_margin() {
        builder.warn("the blank rows or columns round the cells were read as part of the board");
    }
    matrix.finish(builder)?;
    Ok(body.span)
}
