//! A board as nested lists, `[[0,1],[1,0]]`, also as Python, NumPy and Java print them.

use std::io::{self, Write};

use super::{Fault, ReadError, draft::Draft, lines::Lines, matrix::BoardReader};
use crate::life::{Area, Cells};

const OPENERS: [char; 2] = ['[', '{'];
const CLOSERS: [char; 2] = [']', '}'];

/// Where in `text` a board opens. Its first cell may be on one of the next lines.
pub fn find_board(text: &str, rest: &Lines) -> Option<usize> {
    if text == "[]" {
        return Some(0);
    }
    text.match_indices(OPENERS).map(|(start, _)| start).find(|&start| {
        let later = rest.clone().take(8).flat_map(|line| line.text.chars());
        let mut symbols = text[start..].chars().chain(later).filter(|c| !c.is_whitespace());
        let (outer, inner) = (symbols.next(), symbols.next());
        if outer != inner {
            return false;
        }
        // Viewer scripts and wiki links open alike, but go on with words rather than a list.
        let start: String = symbols.take(12).collect();
        start.starts_with(|c: char| c.is_ascii_digit() || c == ']')
            || start.split_once([',', ']']).is_some_and(|(cell, _)| resembles_cell(cell))
    })
}

fn resembles_cell(text: &str) -> bool {
    const WORDS: [&str; 8] = ["true", "false", "null", "none", "nan", "inf", "infinity", "n/a"];
    let text = text.trim_matches(['"', '\'', '-']);
    text.parse::<f64>().is_ok() || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn read(draft: &mut Draft, mut lines: Lines) -> Result<(), ReadError> {
    let mut first = lines.next().ok_or(Fault::NoPattern)?;
    first.text = &first.text[find_board(first.text, &lines).ok_or(Fault::NoPattern)?..];
    let is_delimiter =
        |c: char| OPENERS.contains(&c) || CLOSERS.contains(&c) || c == ',' || c.is_whitespace();

    let mut board = BoardReader::new(draft);
    let mut depth = 0;
    for line in std::iter::once(first).chain(lines) {
        for piece in line.text.split_inclusive(is_delimiter) {
            let field = piece.trim_end_matches(is_delimiter);
            let mut step = || {
                match (field, depth) {
                    ("", _) => {}
                    (_, 2) => board.cell(field)?,
                    _ => return Err(Fault::unexpected("a row in brackets", field)),
                }
                match (piece.ends_with(OPENERS), piece.ends_with(CLOSERS), depth) {
                    (true, _, 2) => {
                        return Err(Fault::unexpected("0, 1 or the end of the row", piece));
                    }
                    (true, _, _) => depth += 1,
                    (_, true, 2) => {
                        depth = 1;
                        board.end_row()?;
                    }
                    (_, true, _) => depth = 0,
                    _ => {}
                }
                Ok(())
            };
            step().map_err(|fault| line.error(fault))?;
            if depth == 0 {
                return board.finish(draft);
            }
        }
    }
    Err(Fault::CutOff("the board's closing bracket is missing").into())
}

pub fn write(out: &mut impl Write, cells: &Cells, area: Option<Area>) -> io::Result<()> {
    let Some(area) = area else { return writeln!(out, "[]") };
    for cell in area.positions() {
        let before: &[u8] = match (cell == area.min, cell.x == area.min.x) {
            (true, _) => b"[[",
            (_, true) => b"],[",
            _ => b",",
        };
        out.write_all(before)?;
        out.write_all(if cells.contains(cell) { b"1" } else { b"0" })?;
    }
    writeln!(out, "]]")
}
