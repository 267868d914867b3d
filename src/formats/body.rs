//! Decides which lines belong to a pattern, for every format.
//!
//! A format's [`Grammar`] only classifies single lines. [`BodyLines`] uses it to treat each line in
//! and around the pattern as cells, as something to skip, or as an error. A line that could hold
//! cells is never skipped.

use super::{
    characters::normalise,
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::text::excerpt;

/// What a line looks like to one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    Blank,
    /// A code fence or a forum tag.
    Fence,
    Comment,
    Cells,
    /// A line that is nearly valid cells. The format's reader will say what is wrong with it.
    Damaged,
    /// Cells with a label or a note on the same line.
    CellsInProse,
    /// Words that cannot be cells.
    Prose,
}

/// How one format classifies lines.
pub trait Grammar {
    /// Whether the format has a header. If so, a caption cannot begin a second pattern.
    const HAS_HEADER: bool;

    /// Classifies a line that is neither blank nor a comment.
    fn classify(&self, text: &str) -> LineRole;

    /// Classifies a line that starts with `#` or `!`.
    fn classify_comment(&self, _text: &str) -> LineRole {
        LineRole::Comment
    }

    /// Classifies a line that has only whitespace.
    fn classify_blank(&self, _line: Line) -> LineRole {
        LineRole::Blank
    }

    /// Returns whether `line` is the header of another pattern.
    fn starts_another_pattern(&self, _line: Line) -> bool {
        false
    }

    /// Returns the most blank lines that may lie between two rows of one pattern.
    fn max_blank_lines(&self) -> usize {
        usize::MAX
    }

    /// Classifies any line.
    fn role(&self, line: Line) -> LineRole {
        match line {
            Line { text: "", .. } => self.classify_blank(line),
            Line { is_fence: true, .. } => LineRole::Fence,
            _ if line.is_comment() => self.classify_comment(&normalise(line.text)),
            _ => self.classify(&normalise(line.text)),
        }
    }
}

impl LineRole {
    /// Returns whether the format's reader should parse the line as cells.
    pub fn is_cell_data(self) -> bool {
        matches!(self, Self::Cells | Self::Damaged)
    }
}

/// An iterator over the lines of one pattern, each with its role. It includes the blank lines and
/// comments between rows, and ends after the last line of cells.
#[derive(Clone)]
pub struct BodyLines<'a, G> {
    pub grammar: G,
    /// Where the pattern starts, and the lines that have not been read yet.
    pub span: TextSpan<'a>,
    /// The offset of a line of cells that was found by looking ahead. The lines before it belong to
    /// the pattern.
    next_cells_offset: usize,
}

/// The part of a text that a pattern takes up.
#[derive(Clone)]
pub struct TextSpan<'a> {
    /// The byte offset at which the pattern starts.
    pub start: usize,
    /// The lines after the pattern.
    pub rest: Lines<'a>,
}

impl<'a, G: Grammar> BodyLines<'a, G> {
    /// Returns the body that starts at the first of `lines`.
    pub fn new(grammar: G, lines: Lines<'a>) -> Self {
        Self {
            grammar,
            span: TextSpan { start: lines.offset(), rest: lines },
            next_cells_offset: 0,
        }
    }

    /// Returns the body after the header, which is the first of `lines`. A header that is followed
    /// by words but by no cells is an error, and not an empty pattern.
    pub fn after_header(grammar: G, mut lines: Lines<'a>) -> Result<Self, ReadError> {
        let start = lines.offset();
        lines.next();
        let body =
            Self { grammar, span: TextSpan { start, rest: lines.clone() }, next_cells_offset: 0 };
        match lines.find(Line::is_content) {
            Some(line) if body.find_next_cells()?.is_none() => {
                Err(line.error(ReadErrorKind::unexpected("the pattern's cells", line.text)))
            }
            _ => Ok(body),
        }
    }

    /// Returns the body that contains the line at `offset`. It starts at the earliest line that
    /// could be cells and that no fence, caption or wide gap separates from that line.
    pub fn containing(grammar: G, text: &Lines<'a>, offset: usize) -> Self {
        let mut start = None;
        let mut blanks = 0;
        for (cursor, line, _) in text.with_cursors() {
            let role = grammar.role(line);
            blanks = if role == LineRole::Blank { blanks + 1 } else { 0 };
            match role {
                LineRole::Cells | LineRole::Damaged | LineRole::CellsInProse => {
                    _ = start.get_or_insert(cursor)
                }
                LineRole::Fence => start = None,
                LineRole::Prose if is_caption(line.text) => start = None,
                _ if blanks > grammar.max_blank_lines() => start = None,
                _ => {}
            }
            if line.offset >= offset {
                break;
            }
        }
        Self::new(grammar, start.unwrap_or(text.clone()))
    }

    /// Returns whether the number of blank lines between rows varies.
    pub fn has_uneven_gaps(self) -> bool {
        let mut blanks = None;
        let mut first_gap = None;
        self.map_while(Result::ok).any(|(_, role)| {
            if role == LineRole::Blank {
                blanks = blanks.map(|count| count + 1);
            }
            let gap = role.is_cell_data().then(|| blanks.replace(0)).flatten();
            gap.is_some_and(|gap| *first_gap.get_or_insert(gap) != gap)
        })
    }

    /// Looks ahead for more cells. Returns the offset of the next line of cells, or `None` if the
    /// pattern has ended. Fails if prose or a fence interrupts the pattern.
    fn find_next_cells(&self) -> Result<Option<usize>, ReadError> {
        // The first line of prose or fence, which would be lost if more cells followed.
        let mut interruption: Option<Line> = None;
        // After a caption the pattern seems over, and only undamaged cells show that it is not.
        let mut seems_over = false;
        let mut is_fenced_off = false;
        let mut blanks = 0;
        for line in self.span.rest.clone().take_while(|&l| !self.grammar.starts_another_pattern(l))
        {
            let role = self.grammar.role(line);
            blanks = if role == LineRole::Blank { blanks + 1 } else { 0 };
            match (role, interruption) {
                (LineRole::Cells, Some(interruption)) => {
                    return Err(error_quoting(interruption, ReadErrorKind::Interrupted));
                }
                (LineRole::Damaged, Some(interruption))
                    if !seems_over && (!is_fenced_off || interruption.number == line.number) =>
                {
                    return Err(error_quoting(interruption, ReadErrorKind::Interrupted));
                }
                (LineRole::Comment, _) => {}
                _ if is_fenced_off || blanks > self.grammar.max_blank_lines() => break,
                (LineRole::Blank, _) => {}
                (LineRole::Fence, Some(_)) => break,
                (LineRole::Fence, None) => {
                    interruption = Some(line);
                    is_fenced_off = true;
                }
                _ if seems_over => {}
                (LineRole::Cells | LineRole::Damaged, _) => return Ok(Some(line.offset)),
                (LineRole::CellsInProse, _) => {
                    return Err(error_quoting(line, ReadErrorKind::CellsInProse));
                }
                (LineRole::Prose, _) => {
                    seems_over = is_caption(line.text);
                    if seems_over && !G::HAS_HEADER {
                        break;
                    }
                    interruption.get_or_insert(line);
                }
            }
        }
        Ok(None)
    }
}

impl<'a, G: Grammar> Iterator for BodyLines<'a, G> {
    type Item = Result<(Line<'a>, LineRole), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.span.rest.clone();
        let line = rest.next()?;
        let role = self.grammar.role(line);
        if role != LineRole::Cells && line.offset >= self.next_cells_offset {
            match self.find_next_cells().transpose()? {
                Ok(offset) => self.next_cells_offset = offset,
                Err(error) => return Some(Err(error)),
            }
        }
        self.span.rest = rest;
        Some(Ok((line, role)))
    }
}

/// Returns an error that quotes `line`.
fn error_quoting(line: Line, kind: fn(String) -> ReadErrorKind) -> ReadError {
    line.error(kind(excerpt(line.text)))
}

/// Returns whether `text` is what people put between two patterns: a sentence, a label or a
/// divider. One stray word is more likely to be damage.
fn is_caption(text: &str) -> bool {
    let text = normalise(text);
    let has_words = text.contains(char::is_whitespace) && text.contains(char::is_alphabetic);
    text.len() >= 3 && is_divider(&text) || has_words || text.ends_with(':')
}

/// Returns whether `text` is a horizontal line such as `-----`.
pub fn is_divider(text: &str) -> bool {
    ['-', '=', '_'].into_iter().any(|stroke| text.chars().all(|c| c == stroke))
}

/// Returns whether at least half of the characters of `text` are symbols, ignoring whitespace.
pub fn is_mostly(text: &str, is_symbol: impl Fn(char) -> bool) -> bool {
    let weight = |c| if is_symbol(c) { 1 } else { -1 };
    text.chars().filter(|c| !c.is_whitespace()).map(weight).sum::<i64>() >= 0
}

/// Consecutive characters of a line that are all symbols of some format.
pub struct SymbolGroup<'a> {
    pub text: &'a str,
    pub starts_the_line: bool,
    /// Whether the group has no letter or digit directly before or after it.
    pub stands_alone: bool,
}

/// Returns the groups of consecutive symbols in `line`.
pub fn symbol_groups(
    line: &str,
    is_symbol: impl Fn(char) -> bool,
) -> impl Iterator<Item = SymbolGroup<'_>> {
    let mut end = 0;
    line.split(move |c| !is_symbol(c)).filter_map(move |text| {
        let (before, after) = (&line[..end], &line[end + text.len()..]);
        end += text.len() + after.chars().next().map_or(0, char::len_utf8);
        let stands_alone =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        let starts_the_line = before.is_empty();
        (!text.is_empty()).then_some(SymbolGroup { text, starts_the_line, stands_alone })
    })
}

/// Counts the blank lines before the first row in `rest`, or returns `usize::MAX` if no row
/// follows. Some programs put a blank line after every row.
pub fn blank_lines_before_next_row(grammar: &impl Grammar, rest: Lines) -> usize {
    let mut blanks = 0;
    for line in rest {
        match grammar.role(line) {
            LineRole::Blank => blanks += 1,
            LineRole::Cells | LineRole::Damaged | LineRole::CellsInProse => return blanks,
            LineRole::Prose if is_caption(line.text) => break,
            _ => {}
        }
    }
    usize::MAX
}

/// Returns a line of code or data without the `#` or `//` comment at its end.
pub fn strip_trailing_comment(text: &str) -> &str {
    let end = text.as_bytes().windows(2).position(|pair| matches!(pair, b" #" | b"\t#" | b"//"));
    &text[..end.unwrap_or(text.len())]
}
