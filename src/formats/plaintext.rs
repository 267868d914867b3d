//! Plaintext (`.cells`): a picture of `.` and `O`, after `!` comments.

use std::io::{self, Write};

use super::{
    Fault, ReadError,
    draft::Draft,
    lines::{Line, Lines, spell_out_ellipses},
};
use crate::life::{About, Area, Cells, CellsBuilder, Offset, Pos, Size};

const LIVE: [char; 3] = ['O', 'o', '*'];

fn is_cell(character: char) -> bool {
    matches!(character, '.' | '…') || LIVE.contains(&character)
}

fn is_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| is_cell(c) || c == ' ' || c == '\t')
}

/// Whether `text` is a row, though perhaps a damaged one.
pub fn resembles_row(text: &str) -> bool {
    let cells = text.chars().filter(|&c| is_cell(c) && c != 'o').count();
    is_row(text)
        || !text.contains(' ') && 2 * cells >= text.len() && text.contains('.') && text.len() > 2
        || text.starts_with('.') && !text.contains(' ')
}

/// Whether the rows from `line` on hold a live cell, which a stray "..." in prose does not.
pub fn begins_picture(line: Line, rest: &Lines) -> bool {
    // Bounded, so that the search stays linear. So many rows are a picture anyway.
    const ENOUGH: usize = 64;
    if !resembles_row(line.text) {
        return false;
    }
    let rows = std::iter::once(line)
        .chain(rest.clone())
        .take_while(|l| l.text.is_empty() || resembles_row(l.text));
    rows.take(ENOUGH)
        .enumerate()
        .any(|(n, row)| n == ENOUGH - 1 || is_row(row.text) && row.text.contains(LIVE))
}

pub fn is_empty_picture(text: &Lines) -> bool {
    let mut lines = text.clone().filter(|line| !line.text.is_empty()).peekable();
    lines.peek().is_some() && lines.all(|line| line.text.starts_with('!') || is_row(line.text))
}

/// Adds one row of a picture that starts at `at`, and returns its width.
pub fn read_row(
    cells: &mut CellsBuilder,
    line: Line,
    mut at: Pos,
    blanks_are_cells: bool,
) -> Result<u64, ReadError> {
    let (text, start) = (spell_out_ellipses(line.text), at.x);
    for (index, character) in text.char_indices() {
        match character {
            ' ' | '\t' if !blanks_are_cells => continue,
            '.' | ' ' | '\t' => {}
            _ if LIVE.contains(&character) => {
                cells.add_cell(at).map_err(|error| line.error(error))?
            }
            _ => return Err(line.error(Fault::unexpected("\".\", \"O\" or \"*\"", &text[index..]))),
        }
        at.x += 1;
    }
    Ok(at.x.abs_diff(start))
}

pub fn read(draft: &mut Draft, lines: Lines) -> Result<(), ReadError> {
    let rows = || {
        lines.clone().body(resembles_row).filter(|line| !line.is_comment() && !line.text.is_empty())
    };
    // A picture without dots draws its dead cells as blanks, so there the indent counts.
    let margin =
        rows().map(|row| (!row.text.contains(['.', '…'])).then_some(row.indent)).min().flatten();

    let mut cells = draft.builder();
    let (mut at, mut size) = (Pos::ORIGIN, Size::default());
    for line in lines.clone().body(resembles_row) {
        if line.is_comment() {
            draft.read_comment(line)?;
            continue;
        }
        if !line.text.is_empty() {
            let indent = Offset::new(margin.map_or(0, |margin| (line.indent - margin) as i64), 0);
            let width = read_row(&mut cells, line, at + indent, margin.is_some())?;
            size = Size::new(size.width.max(width + indent.dx as u64), at.y as u64 + 1);
        }
        at.y += 1;
    }
    Ok(draft.place(cells.finish()?, Pos::ORIGIN, size)?)
}

pub fn write(out: &mut impl Write, cells: &Cells, about: &About) -> io::Result<()> {
    writeln!(out, "!Name: {}", about.name.as_deref().unwrap_or_default())?;
    if let Some(author) = &about.author {
        writeln!(out, "!Author: {author}")?;
    }
    for comment in &about.comments {
        writeln!(out, "! {comment}")?;
    }
    let area = cells.bounds().unwrap_or(Area::of(Pos::ORIGIN));
    for cell in area.positions() {
        out.write_all(if cells.contains(cell) { b"O" } else { b"." })?;
        if cell.x == area.max.x {
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}
