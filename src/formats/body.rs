//! Which lines belong to a pattern. A format only says what one line looks like; here every line
//! in and around the pattern is taken as cells, passed over, or refused. None that could hold
//! cells is skipped.

use super::{
    characters::normalise,
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    Blank,
    Fence,
    Comment,
    Cells,
    /// Much like cells. The format's reader will say what is wrong with it.
    Damaged,
    /// Cells with a label or a note.
    CellsInProse,
    Prose,
}

pub trait Grammar {
    /// Whether a header announces the pattern, so that words cannot begin a second one.
    const HAS_HEADER: bool;

    /// What a line looks like that is neither blank nor a comment.
    fn judge(&self, text: &str) -> LineRole;

    /// The same for a line that starts with a comment's mark.
    fn judge_comment(&self, _text: &str) -> LineRole {
        LineRole::Comment
    }

    /// The same for a line of nothing but blanks.
    fn judge_blank(&self, _line: Line) -> LineRole {
        LineRole::Blank
    }

    /// Whether `line` is the header of a further pattern.
    fn begins_another(&self, _line: Line) -> bool {
        false
    }

    /// The most blank lines between two lines of cells.
    fn widest_gap(&self) -> usize {
        usize::MAX
    }

    fn role(&self, line: Line) -> LineRole {
        match line {
            Line { text: "", .. } => self.judge_blank(line),
            Line { is_fence: true, .. } => LineRole::Fence,
            _ if line.is_comment() => self.judge_comment(&normalise(line.text)),
            _ => self.judge(&normalise(line.text)),
        }
    }
}

impl LineRole {
    pub fn is_cell_data(self) -> bool {
        matches!(self, Self::Cells | Self::Damaged)
    }
}

/// The lines of one pattern, up to its last cells, with the blanks and comments between them.
#[derive(Clone)]
pub struct BodyLines<'a, G> {
    pub grammar: G,
    /// Where it began, and how far it has been read.
    pub span: TextSpan<'a>,
    /// The lines before this offset are known to lead to more cells.
    goes_on_until: usize,
}

/// The part of a text that a pattern takes up.
#[derive(Clone)]
pub struct TextSpan<'a> {
    pub start: usize,
    pub rest: Lines<'a>,
}

impl<'a, G: Grammar> BodyLines<'a, G> {
    /// A body whose first line is known.
    pub fn new(grammar: G, lines: Lines<'a>) -> Self {
        Self { grammar, span: TextSpan { start: lines.offset(), rest: lines }, goes_on_until: 0 }
    }

    /// The body that follows a header. Words with no cells after them are no empty pattern.
    pub fn after_header(grammar: G, mut lines: Lines<'a>) -> Result<Self, ReadError> {
        let start = lines.offset();
        lines.next();
        let body =
            Self { grammar, span: TextSpan { start, rest: lines.clone() }, goes_on_until: 0 };
        match lines.find(Line::is_content) {
            Some(line) if body.resumption()?.is_none() => {
                Err(line.error(ReadErrorKind::unexpected("the pattern's cells", line.text)))
            }
            _ => Ok(body),
        }
    }

    /// The body that holds the line at `offset`. It begins with the first line that could be cells
    /// and that nothing parts from that one.
    pub fn containing(grammar: G, text: &Lines<'a>, offset: usize) -> Self {
        let (mut start, mut blanks) = (None, 0);
        for (place, line, _) in text.with_cursors() {
            let role = grammar.role(line);
            blanks = if role == LineRole::Blank { blanks + 1 } else { 0 };
            match role {
                LineRole::Cells | LineRole::Damaged | LineRole::CellsInProse => {
                    _ = start.get_or_insert(place)
                }
                LineRole::Fence => start = None,
                LineRole::Prose if is_caption(line.text) => start = None,
                _ if blanks > grammar.widest_gap() => start = None,
                _ => {}
            }
            if line.offset >= offset {
                break;
            }
        }
        Self::new(grammar, start.unwrap_or(text.clone()))
    }

    /// Whether some of its rows have more blank lines between them than others have.
    pub fn has_uneven_gaps(self) -> bool {
        let (mut blanks, mut usual) = (None, None);
        self.map_while(Result::ok).any(|(_, role)| {
            if role == LineRole::Blank {
                blanks = blanks.map(|count| count + 1);
            }
            let gap = role.is_cell_data().then(|| blanks.replace(0)).flatten();
            gap.is_some_and(|gap| *usual.get_or_insert(gap) != gap)
        })
    }

    /// Looks past lines without cells. Returns the offset of the next with cells, if it belongs.
    fn resumption(&self) -> Result<Option<usize>, ReadError> {
        // The first line that would be lost if the cells went on.
        let mut stranger: Option<Line> = None;
        // Once the pattern seems over, only flawless cells show that it is not.
        let (mut seems_over, mut is_fenced_off, mut blanks) = (false, false, 0);
        for line in self.span.rest.clone().take_while(|&l| !self.grammar.begins_another(l)) {
            let role = self.grammar.role(line);
            blanks = if role == LineRole::Blank { blanks + 1 } else { 0 };
            match (role, stranger) {
                (LineRole::Cells, Some(stranger)) => {
                    return Err(refusal(stranger, ReadErrorKind::Interrupted));
                }
                (LineRole::Damaged, Some(stranger))
                    if !seems_over && (!is_fenced_off || stranger.number == line.number) =>
                {
                    return Err(refusal(stranger, ReadErrorKind::Interrupted));
                }
                (LineRole::Comment, _) => {}
                _ if is_fenced_off || blanks > self.grammar.widest_gap() => break,
                (LineRole::Blank, _) => {}
                (LineRole::Fence, Some(_)) => break,
                (LineRole::Fence, None) => (stranger, is_fenced_off) = (Some(line), true),
                _ if seems_over => {}
                (LineRole::Cells | LineRole::Damaged, _) => return Ok(Some(line.offset)),
                (LineRole::CellsInProse, _) => {
                    return Err(refusal(line, ReadErrorKind::CellsInProse));
                }
                (LineRole::Prose, _) => {
                    seems_over = is_caption(line.text);
                    if seems_over && !G::HAS_HEADER {
                        break;
                    }
                    stranger.get_or_insert(line);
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
        if role != LineRole::Cells && line.offset >= self.goes_on_until {
            match self.resumption().transpose()? {
                Ok(offset) => self.goes_on_until = offset,
                Err(error) => return Some(Err(error)),
            }
        }
        self.span.rest = rest;
        Some(Ok((line, role)))
    }
}

fn refusal(line: Line, fault: fn(String) -> ReadErrorKind) -> ReadError {
    line.error(fault(excerpt(line.text)))
}

/// Whether prose is of a kind that people put between two patterns: a sentence, a label or a
/// ruled line. One stray word is more likely damage.
fn is_caption(text: &str) -> bool {
    let text = normalise(text);
    let has_words = text.contains(char::is_whitespace) && text.contains(char::is_alphabetic);
    text.len() >= 3 && is_divider(&text) || has_words || text.ends_with(':')
}

pub fn is_divider(text: &str) -> bool {
    ['-', '=', '_'].into_iter().any(|stroke| text.chars().all(|c| c == stroke))
}

/// Whether at least half of the characters of `text`, leaving out blanks, are symbols.
pub fn is_mostly(text: &str, is_symbol: impl Fn(char) -> bool) -> bool {
    let weight = |c| if is_symbol(c) { 1 } else { -1 };
    text.chars().filter(|c| !c.is_whitespace()).map(weight).sum::<i64>() >= 0
}

/// Symbols that follow each other within a line.
pub struct SymbolGroup<'a> {
    pub text: &'a str,
    pub starts_the_line: bool,
    /// Whether it is no part of a word or a number.
    pub stands_alone: bool,
}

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

/// How many blank lines follow a row before the next one. Some programs put one after every row.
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

/// A line of code or data without the comment at its end.
pub fn strip_trailing_comment(text: &str) -> &str {
    let end = text.as_bytes().windows(2).position(|pair| matches!(pair, b" #" | b"\t#" | b"//"));
    &text[..end.unwrap_or(text.len())]
}
