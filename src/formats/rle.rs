//! Run-length encoding: `x = 3, y = 3, rule = B3/S23`, then `bo$2bo$3o!`.

use std::io::{self, Write};

use super::{
    Fault, ReadError,
    draft::Draft,
    lines::{Line, Lines, strip_keyword},
};
use crate::life::{
    Area, COORDINATE_LIMIT, Cells, CellsBuilder, Edges, Offset, Pos, Ruleset, Run, Size,
};

const LONGEST_LINE: usize = 70;

struct Header<'a> {
    size: Size,
    rule: Option<&'a str>,
    /// Chat programs join lines, so the body may begin on the header's.
    rest: &'a str,
}

fn find_header(text: &str) -> Option<Header<'_>> {
    fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
        let text = text.trim_start().strip_prefix([',', ';']).unwrap_or(text).trim_start();
        Some(strip_keyword(text, name)?.trim_start().strip_prefix('=')?.trim_start())
    }
    fn length(text: &str) -> Option<(u64, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let length = digits.parse().unwrap_or(u64::MAX).min(2 * COORDINATE_LIMIT as u64 + 1);
        (!digits.is_empty()).then_some((length, rest))
    }
    text.match_indices(['x', 'X']).find_map(|(start, _)| {
        let (width, rest) = length(field(&text[start..], "x")?)?;
        let (height, rest) = length(field(rest, "y")?)?;
        let size = Size::new(width, height);
        let Some(rule) = field(rest, "rule") else {
            let rest = rest.trim_start_matches([',', ' ', '\t']);
            // In a sentence, "x = 3, y = 4" is more likely a position than a header.
            return (start == 0 || resembles_body(rest)).then_some(Header {
                size,
                rule: None,
                rest,
            });
        };
        let words = rule.split_inclusive(' ').take_while(|word| !word.contains(['$', '!']));
        let mut end: usize = words.map(str::len).sum();
        if end < rule.len() {
            // A wrapped body can have words with neither sign before the first that has one.
            let is_runs = |word: &&str| word.contains(['o', 'O']) && is_body(word);
            end -= rule[..end]
                .split_inclusive(' ')
                .rev()
                .take_while(is_runs)
                .map(str::len)
                .sum::<usize>();
        }
        let (rule, rest) = rule.split_at(end);
        Some(Header { size, rule: Some(rule.trim().trim_end_matches([',', ';'])), rest })
    })
}

pub fn has_header(text: &str) -> bool {
    text.contains('=') && find_header(text).is_some()
}

/// Whether `text`, up to any `!`, has only what a two-state body has.
fn is_body(text: &str) -> bool {
    text.bytes().take_while(|&byte| byte != b'!').all(|byte| {
        matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'B' | b'O' | b'$' | b'.' | b'A' | b' ' | b'\t')
    })
}

/// Whether `text` is part of a body, though perhaps a damaged one.
pub fn resembles_body(text: &str) -> bool {
    let body = text.split('!').next().unwrap_or(text);
    let is_symbol = |byte: &u8| byte.is_ascii_digit() || b"boBO$.ABCDEF".contains(byte);
    let symbols = body.bytes().filter(is_symbol).count();
    let has_runs = body.contains('$') || body.contains(|c: char| c.is_ascii_digit());
    !text.is_empty() && (is_body(body) || has_runs && 4 * symbols >= 3 * body.len())
}

/// Whether `text` can only be a body, even without a header.
pub fn is_bare_body(text: &str) -> bool {
    let body = text.split('!').next().unwrap_or(text);
    let has_counts = body.contains(|c: char| c.is_ascii_digit());
    let is_marked =
        body.contains('$') || text.ends_with('!') || has_counts && !body.contains([' ', '.']);
    is_marked && body.contains(['o', 'O', 'A']) && resembles_body(text)
}

pub fn find_bare_body(text: &str) -> Option<&str> {
    let mut words = text.split([' ', '\t', '"', '\'', '(', ':']);
    words.find(|word| word.contains('$') && word.contains('!') && is_bare_body(word))
}

pub fn read<'a>(draft: &mut Draft, mut lines: Lines<'a>) -> Result<(), ReadError> {
    let Some(mut first) = lines.next() else { return Ok(()) };
    let mut declared = None;
    if let Some(header) = find_header(first.text) {
        if let Some(rule) = header.rule.filter(|rule| !rule.is_empty()) {
            draft.set_rule(rule).map_err(|error| first.error(error))?;
        }
        declared = Some(header.size);
        first.text = header.rest;
    } else if !resembles_body(first.text) {
        first.text = find_bare_body(first.text).unwrap_or(first.text);
    }

    let mut body = BodyReader {
        cells: draft.builder(),
        corner: draft.corner.unwrap_or_default() - Pos::ORIGIN,
        at: Pos::ORIGIN,
        count: None,
        capitals: [false; 2],
    };
    let mut line = Some(first);
    let mut is_closed = false;
    while let Some(current) = line {
        if current.text.starts_with('#') && current.is_comment() {
            draft.read_comment(current)?;
        } else if body.has_begun() && (current.is_fence() || is_prose(current, &lines, draft)) {
            break;
        } else if !current.is_fence()
            && body.read(current.text, draft).map_err(|fault| current.error(fault))?
        {
            is_closed = true;
            break;
        }
        line = lines.next();
    }

    if body.count.is_some() && !is_closed {
        return Err(Fault::CutOff("it ends with a count").into());
    }
    if !is_closed && declared.is_some_and(|size| (body.at.y as u64) + 1 < size.height) {
        draft.warn(
            "the pattern has no \"!\" and fewer rows than its header says, so it may be cut off",
        );
    }
    let after_the_end = |line: Line<'a>| {
        let text = if is_closed { line.text.split_once('!')?.1.trim() } else { line.text };
        Some(Line { text, ..line })
    };
    let unread = line.and_then(after_the_end).into_iter().chain(lines);
    if unread.clone().any(|line| !line.is_comment() && has_header(line.text)) {
        draft.warn("the text holds more than one pattern; only the first was read");
    } else {
        draft.has_prose |= unread.clone().any(|line| line.is_fence());
        for line in unread.take_while(|line| !line.is_fence()).filter(|line| !line.text.is_empty())
        {
            let text = strip_keyword(line.text, "#C").unwrap_or(line.text);
            draft.add_comment(text.strip_prefix(' ').unwrap_or(text));
        }
    }
    Ok(draft.place(
        body.cells.finish()?,
        Pos::ORIGIN + body.corner,
        declared.unwrap_or_default(),
    )?)
}

/// Whether `line` is text after a body that lacks its `!`, rather than damage within one.
fn is_prose(line: Line, rest: &Lines, draft: &Draft) -> bool {
    let is_history_body = draft.is_history && resembles_body(&line.text.to_ascii_uppercase());
    if is_body(line.text) || is_history_body || resembles_body(line.text) || line.text.contains('$')
    {
        return false;
    }
    has_header(line.text)
        || !rest
            .clone()
            .find(|next| !next.text.is_empty())
            .is_some_and(|next| is_bare_body(next.text))
}

struct BodyReader {
    cells: CellsBuilder,
    /// Added as cells are read, so that a pattern may span the whole coordinate range.
    corner: Offset,
    at: Pos,
    count: Option<i64>,
    /// Whether `A` and `B` have been seen. `B` alone is a shouted `b`; with `A` it is state 2.
    capitals: [bool; 2],
}

impl BodyReader {
    fn has_begun(&self) -> bool {
        self.at != Pos::ORIGIN || self.count.is_some()
    }

    /// Returns whether the closing `!` was reached.
    fn read(&mut self, text: &str, draft: &mut Draft) -> Result<bool, Fault> {
        const WIDEST: i64 = 2 * COORDINATE_LIMIT + 1;
        for (index, byte) in text.bytes().enumerate() {
            let alive = match byte {
                b'0'..=b'9' => {
                    let count = self
                        .count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add((byte - b'0').into());
                    self.count = Some(count.min(WIDEST + 1));
                    continue;
                }
                b'b' | b'o' => byte == b'o',
                b'$' => {
                    self.at =
                        Pos::new(0, (self.at.y + self.count.take().unwrap_or(1)).min(WIDEST + 1));
                    continue;
                }
                b'!' => return Ok(true),
                b' ' | b'\t' => continue,
                _ => self.read_rare_symbol(byte, &text[index..], draft)?,
            };
            let length = self.count.take().unwrap_or(1);
            if alive && length > 0 {
                self.cells.add(Run { start: self.at + self.corner, length: length as u64 })?;
            }
            self.at.x = (self.at.x + length).min(WIDEST + 1);
        }
        Ok(false)
    }

    #[cold]
    fn read_rare_symbol(
        &mut self,
        byte: u8,
        found: &str,
        draft: &mut Draft,
    ) -> Result<bool, Fault> {
        match byte.to_ascii_uppercase() {
            b'.' => Ok(false),
            b'O' | b'*' => Ok(true),
            letter @ b'A'..=b'F' if draft.is_history => draft.is_alive((letter - b'A' + 1).into()),
            letter @ (b'A' | b'B') => {
                self.capitals[usize::from(letter - b'A')] = true;
                if self.capitals == [true; 2] {
                    Err(Fault::MultiState("B".into()))
                } else {
                    Ok(letter == b'A')
                }
            }
            // Old files mark some live cells with these.
            _ if matches!(byte, b'x' | b'y' | b'z') => Ok(true),
            _ if matches!(byte, b'C'..=b'X') => Err(Fault::MultiState(char::from(byte).into())),
            _ => Err(Fault::unexpected("b, o, $, ! or a count", found)),
        }
    }
}

/// The line that must come first for Golly to restore position and generation.
pub fn write_position(
    out: &mut impl Write,
    bounds: Option<Area>,
    edges: Edges,
    generation: u64,
) -> io::Result<()> {
    let corner = bounds.map_or(Pos::ORIGIN, |bounds| bounds.min);
    match generation {
        0 if corner == Pos::ORIGIN && edges == Edges::OPEN => Ok(()),
        0 => writeln!(out, "#CXRLE Pos={},{}", corner.x, corner.y),
        _ => writeln!(out, "#CXRLE Pos={},{} Gen={generation}", corner.x, corner.y),
    }
}

pub fn write(out: &mut impl Write, cells: &Cells, ruleset: Ruleset) -> io::Result<()> {
    let bounds = cells.bounds();
    let Size { width, height } = bounds.map(Area::size).unwrap_or_default();
    writeln!(out, "x = {width}, y = {height}, rule = {ruleset}")?;

    let mut column = 0;
    let mut put = |mut count: u64, symbol: u8| {
        if count == 0 {
            return Ok(());
        }
        // Built backwards by hand: formatting machinery would dominate a large soup's save.
        let mut token = [symbol; 22];
        let mut start = token.len() - 1;
        count = if count == 1 { 0 } else { count };
        while count > 0 {
            start -= 1;
            token[start] = b'0' + (count % 10) as u8;
            count /= 10;
        }
        column += token.len() - start;
        if column > LONGEST_LINE {
            column = token.len() - start;
            start -= 1;
            token[start] = b'\n';
        }
        out.write_all(&token[start..])
    };
    let corner = bounds.map_or(Pos::ORIGIN, |bounds| bounds.min);
    let mut at = corner;
    cells.for_each_run(|Run { start, length }| {
        if start.y > at.y {
            put(start.y.abs_diff(at.y), b'$')?;
            at.x = corner.x;
        }
        put(start.x.abs_diff(at.x), b'b')?;
        at = start + Offset::new(length as i64, 0);
        put(length, b'o')
    })?;
    put(1, b'!')?;
    writeln!(out)
}
