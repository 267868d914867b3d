//! Finds where the first pattern in a text starts, and detects its format.

use std::mem::discriminant;

use super::{
    annotations, apgcode,
    body::Grammar,
    brackets::{self, MatrixStart},
    characters::{has_only_picture_characters, normalise},
    life106,
    lines::{Line, Lines},
    macrocell, matrix, mcell, plaintext,
    rle::{self, RleHeader},
};

/// The format of a pattern, with anything learnt during detection that its reader needs.
#[derive(Clone)]
pub enum DetectedFormat<'a> {
    Rle,
    /// RLE without a header. It may start above the line on which it was detected.
    BareRle,
    Macrocell,
    MCell,
    /// Any `#Life 1.0x` header. The lines after it show whether it is Life 1.05 or 1.06.
    Life1x,
    /// A matrix in nested brackets, as in JSON or source code.
    Brackets(MatrixStart<'a>),
    /// Plaintext, or a similar picture drawn with other characters.
    Picture(plaintext::PictureGrammar),
    /// A matrix of 0s and 1s with one row on each line.
    Matrix,
    Apgcode,
}

impl DetectedFormat<'_> {
    pub fn has_header(&self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::MCell | Self::Life1x)
    }
}

/// How much evidence of a pattern a search demands, from the most to the least. Prose often passes
/// the weaker tests, so each test is used only if the stronger ones find nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evidence {
    /// A header, or neighbouring rows that match each other.
    Strong,
    /// One word of a sentence, which is RLE or an apgcode.
    Word,
    /// A single row.
    Row,
}

/// A pattern that was found in a text.
pub struct Detection<'a> {
    pub format: DetectedFormat<'a>,
    /// The line on which the pattern was detected.
    pub line: Line<'a>,
    /// The lines from `line` on.
    pub lines: Lines<'a>,
}

pub fn first_pattern<'a>(text: &Lines<'a>) -> Option<Detection<'a>> {
    let tests = [Evidence::Strong, Evidence::Word, Evidence::Row];
    let found = tests.into_iter().find_map(|evidence| find(text, evidence, None))?;
    let is_matrix = matches!(found.format, DetectedFormat::Matrix);
    Some(is_matrix.then(|| pattern_below_size_lines(&found.lines)).flatten().unwrap_or(found))
}

/// Returns the pattern below `lines`, if they start with up to three numbers that give its size.
/// Numbers such as `10` would otherwise be read as the rows of a matrix.
fn pattern_below_size_lines<'a>(lines: &Lines<'a>) -> Option<Detection<'a>> {
    let number = |line: Line| line.text.parse::<u16>().ok().filter(|_| !line.text.starts_with('0'));
    let numbers: Vec<u16> = lines.clone().take(3).map_while(number).collect();
    let (_, _, rest) = lines.with_cursors().nth(numbers.len().checked_sub(1)?)?;
    let below = find(&rest, Evidence::Strong, None)?;
    let is_next = rest
        .until(below.line.offset)
        .all(|line| line.is_comment() || has_only_picture_characters(line.text));
    let is_size = |&number: &u16| match below.format {
        DetectedFormat::Matrix => {
            matrix::MatrixGrammar::from_row(below.line.text).width == usize::from(number)
        }
        _ => true,
    };
    (is_next && numbers.iter().any(is_size)).then_some(below)
}

/// Finds a pattern in the text that is left over beside a pattern of `format`. Weak evidence, such
/// as a single row, counts only for the same format.
pub fn another_pattern<'a>(text: &Lines<'a>, format: &DetectedFormat) -> Option<Detection<'a>> {
    let same_format = |evidence| find(text, evidence, Some(format));
    find(text, Evidence::Strong, None)
        .or_else(|| same_format(Evidence::Word))
        .or_else(|| same_format(Evidence::Row))
}

/// Finds the first pattern that has the given `evidence`, and the format `only` if that is given.
fn find<'a>(
    text: &Lines<'a>,
    evidence: Evidence,
    only: Option<&DetectedFormat>,
) -> Option<Detection<'a>> {
    let is_wanted = |found: &Detection| match (only, &found.format) {
        (Some(DetectedFormat::Rle), DetectedFormat::BareRle) | (None, _) => true,
        (Some(format), other) => discriminant(format) == discriminant(other),
    };
    let mut last = Line::default();
    let mut candidates = text.with_cursors().filter_map(|(lines, line, rest)| {
        if line.text.is_empty() || line.is_fence {
            return None;
        }
        let adjacent = AdjacentLines { above: std::mem::replace(&mut last, line), rest };
        let format = match evidence {
            Evidence::Strong => detect_strong(line, &normalise(line.text), &adjacent),
            Evidence::Word => detect_word(line, &normalise(line.text)),
            Evidence::Row => detect_row(line, &normalise(line.text), &adjacent),
        };
        Some(Detection { format: format?, line, lines })
    });
    let by_line = candidates.find(is_wanted);
    // A matrix in brackets is preferred if it opens before the pattern that was found by its line.
    let limit = by_line.as_ref().map_or(usize::MAX, |found| match found.format {
        DetectedFormat::Matrix => found.line.offset + found.line.text.len(),
        _ => found.line.offset,
    });
    let min_cells = if evidence == Evidence::Row { 0 } else { 2 };
    let start =
        (evidence != Evidence::Word).then(|| brackets::find(text, limit, min_cells)).flatten();
    let start = start.filter(|start| !annotations::has_command(start.tokens.line.text));
    let in_brackets = start.map(|start| Detection {
        line: Line { offset: start.tokens.opened_at, ..start.tokens.line },
        lines: start.tokens.rest(),
        format: DetectedFormat::Brackets(start),
    });
    in_brackets.filter(|found| found.line.offset <= limit && is_wanted(found)).or(by_line)
}

/// The non-blank line above a line, and the lines below it.
struct AdjacentLines<'a> {
    above: Line<'a>,
    rest: Lines<'a>,
}

impl AdjacentLines<'_> {
    /// Returns whether the non-blank line above or below is a row in `grammar`.
    fn has_row(&self, grammar: &impl Grammar) -> bool {
        let is_row = |line| grammar.role(line).is_cell_data();
        is_row(self.above) || self.rest.peek_non_blank().is_some_and(is_row)
    }
}

/// Detects a format on [`Evidence::Strong`]. `text` is the line after normalising.
fn detect_strong<'a>(
    line: Line,
    text: &str,
    adjacent: &AdjacentLines,
) -> Option<DetectedFormat<'a>> {
    let starts_rle = |line: Line| {
        let text = normalise(line.text);
        !line.is_comment() && (RleHeader::detect(&text).is_some() || rle::is_bare_body(&text))
    };
    // Comments often have dividers such as "#####" or "#----", but rarely ones with dots.
    let is_dotted = |grammar: &plaintext::PictureGrammar| {
        let non_blank =
            adjacent.rest.clone().filter(|line| !line.text.is_empty() && !line.is_fence);
        let below = non_blank.take(16).find(|line| line.text != text).unwrap_or_default().text;
        text.contains('.')
            || below.contains('.') && below.len() == text.len() && grammar.is_row(below)
    };
    let may_be_row =
        |grammar: &_| text.chars().nth(1).is_some() && (!line.is_comment() || is_dotted(grammar));
    if let Some(grammar) = plaintext::PictureGrammar::from_row(text).filter(may_be_row) {
        return adjacent.has_row(&grammar).then_some(DetectedFormat::Picture(grammar));
    }
    match text {
        _ if life106::header_version(text).is_some() => Some(DetectedFormat::Life1x),
        _ if mcell::starts_at(text, &adjacent.rest) => Some(DetectedFormat::MCell),
        _ if line.is_comment() => None,
        _ if macrocell::is_header(text) => Some(DetectedFormat::Macrocell),
        _ if RleHeader::detect(text).is_some() => Some(DetectedFormat::Rle),
        _ if RleHeader::with_rule_only(text).is_some() => {
            adjacent.rest.peek_non_blank().is_some_and(starts_rle).then_some(DetectedFormat::Rle)
        }
        _ if matrix::is_row(text) => adjacent
            .has_row(&matrix::MatrixGrammar::from_row(text))
            .then_some(DetectedFormat::Matrix),
        _ => (text.contains('$') && !text.contains(' ') && rle::is_bare_body(text))
            .then_some(DetectedFormat::BareRle),
    }
}

/// Detects a format on [`Evidence::Word`].
fn detect_word<'a>(line: Line, text: &str) -> Option<DetectedFormat<'a>> {
    match text {
        _ if line.is_comment() => None,
        _ if text.contains('$') && rle::is_bare_body(text) => Some(DetectedFormat::BareRle),
        _ if rle::find_bare_body(text).is_some() => Some(DetectedFormat::BareRle),
        _ => apgcode::find(text).map(|_| DetectedFormat::Apgcode),
    }
}

/// Detects a format on [`Evidence::Row`].
fn detect_row<'a>(line: Line, text: &str, adjacent: &AdjacentLines) -> Option<DetectedFormat<'a>> {
    if let Some(grammar) = plaintext::PictureGrammar::from_row(text) {
        return (!line.is_comment() || adjacent.has_row(&grammar))
            .then_some(DetectedFormat::Picture(grammar));
    }
    match text {
        // An RLE file whose lines have been joined starts with its comments.
        _ if line.is_comment() => RleHeader::with_size(text)
            .filter(|header| rle::is_bare_body(header.rest))
            .map(|_| DetectedFormat::Rle),
        _ if matrix::is_row(text) => Some(DetectedFormat::Matrix),
        _ => rle::is_bare_body(text).then_some(DetectedFormat::BareRle),
    }
}
