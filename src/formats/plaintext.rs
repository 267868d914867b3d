//! Plaintext (`.cells`): a picture of `.` and `O` after `!` comments, and bare pictures like it.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::{
    Part,
    body::{Body, Extent, Grammar, Role, Stretch, gap_after, is_mostly, is_ruled, stretches},
    characters::{BLANKS, DEAD, LIVE, is_drawn, is_in_pictures, plain, strip_keyword},
    draft::Draft,
    error::{Fault, ReadError},
    lines::{Line, Lines},
};
use crate::{
    life::{About, Area, Cells, CellsBuilder, Offset, Pos, Size},
    text::excerpt,
};

/// The rows of one picture.
#[derive(Clone, Copy)]
pub struct Rows {
    live: &'static str,
    /// The live character of the row that the picture was found by. Prose is searched for it.
    usual: char,
    dead: char,
    width: usize,
    gap: usize,
}

impl Rows {
    pub const STARS: Self =
        Self { live: LIVE[0], usual: '*', dead: '.', width: 2, gap: usize::MAX };

    /// Rows like `text`, if that is one with a live cell.
    pub fn like(text: &str) -> Option<Self> {
        let usual = text.chars().find(|c| !DEAD.contains(c) && !BLANKS.contains(c))?;
        let live = LIVE.into_iter().find(|set| set.contains(usual))?;
        let dead = text.chars().find(|c| DEAD.contains(c)).unwrap_or('.');
        let rows = Self { live, usual, dead, width: width_of(text), ..Self::STARS };
        rows.is_row(text).then_some(rows)
    }

    /// The first of `lines` may have only live cells. Then the other rows show the dead character.
    pub fn with_dead_of(self, lines: Lines, text: &Lines) -> Self {
        let rows = lines
            .filter(|line| !line.is_fence)
            .map(|line| plain(line.text))
            .take_while(|row| is_drawn(row));
        let mixed = rows.filter(|row| row.contains(self.usual));
        let is_empty_row =
            |row: &Cow<str>| row.trim_matches(DEAD).is_empty() && width_of(row) == self.width;
        let empty = text.clone().map(|line| plain(line.text)).filter(is_empty_row);
        let dead = mixed.chain(empty).find_map(|row| row.chars().find(|c| DEAD.contains(c)));
        Self { dead: dead.unwrap_or(self.dead), ..self }
    }

    pub fn is_row(&self, text: &str) -> bool {
        text.chars().all(|c| c == self.dead || self.live.contains(c) || BLANKS.contains(&c))
    }

    fn is_as_wide(&self, text: &str) -> bool {
        width_of(text) == self.width && !text.contains(BLANKS)
    }

    fn is_symbol(&self, character: char) -> bool {
        character == self.dead || character == self.usual
    }

    /// Whether a stretch of `text` looks like a row, and not like a full stop or a word's letter.
    fn is_amid_words(&self, text: &str) -> bool {
        let is_row = |stretch: Stretch| match stretch.text.contains(self.usual) {
            true => stretch.stands_alone || width_of(stretch.text) >= self.width.clamp(2, 3),
            false => stretch.starts_the_line,
        };
        let mut spaced = stretches(text, |c| self.is_symbol(c) || c == ' ');
        stretches(text, |c| self.is_symbol(c)).any(is_row)
            || spaced.any(|stretch| {
                self.width > 1
                    && width_of(stretch.text.trim()) == self.width
                    && (stretch.stands_alone || stretch.text.contains(' '))
            })
    }

    /// Adds a row that starts at `at`, and returns its width.
    pub fn read(
        &self,
        cells: &mut CellsBuilder,
        row: impl Iterator<Item = char>,
        start: Pos,
    ) -> Result<u64, Fault> {
        let mut at = start;
        for character in row {
            if self.live.contains(character) {
                cells.add_cell(at)?;
            } else if character != self.dead && !BLANKS.contains(&character) {
                return Err(Fault::NotDrawn {
                    dead: self.dead,
                    live: self.usual,
                    found: character,
                });
            }
            at.x += 1;
        }
        Ok(at.x.abs_diff(start.x))
    }
}

impl Grammar for Rows {
    const HAS_HEADER: bool = false;

    fn judge(&self, text: &str) -> Role {
        let is_as_wide = self.is_as_wide(text);
        let is_sign = |c| self.is_symbol(c) || is_in_pictures(c) && !c.is_lowercase();
        if self.is_row(text) {
            Role::Cells
        } else if is_ruled(text) && !is_as_wide {
            Role::Prose
        } else if is_mostly(text, is_sign) || is_as_wide && text.contains(self.usual) {
            Role::Damaged
        } else if self.is_amid_words(text) {
            Role::AmidWords
        } else {
            Role::Prose
        }
    }

    /// Where `#` is a live cell, a comment is what would be prose without it.
    fn judge_comment(&self, text: &str) -> Role {
        let Some(rest) = text.strip_prefix('#') else { return Role::Comment };
        let is_as_wide = self.is_as_wide(text);
        let is_row = match self.usual {
            '#' if rest.starts_with(BLANKS) => self.judge(rest) != Role::Prose,
            '#' => self.judge(text) != Role::Prose,
            _ => is_as_wide && rest.contains(self.dead) && is_drawn(rest),
        };
        if is_row { self.judge(text) } else { Role::Comment }
    }

    fn begins_another(&self, line: Line) -> bool {
        strip_keyword(line.text, "!Name:").is_some()
    }

    fn widest_gap(&self) -> usize {
        self.gap
    }
}

fn width_of(row: &str) -> usize {
    row.chars().count()
}

/// Whether the cells of `row` stand as far apart as `pitch`, which the first row sets.
pub fn is_evenly_spaced(row: &str, pitch: &mut Option<usize>) -> bool {
    let columns =
        row.chars().enumerate().filter(|(_, c)| !BLANKS.contains(c)).map(|(column, _)| column);
    columns
        .enumerate()
        .skip(1)
        .all(|(index, column)| column == index * *pitch.get_or_insert(column))
}

/// How a picture is set out, which only all of its rows together can tell.
#[derive(Default)]
struct Layout {
    /// Without dead characters, blanks are the dead cells, and so is the indent beyond this one.
    margin: Option<usize>,
    /// Whether the rows are filled up with dead cells. Then a blank line is not a row.
    is_padded: bool,
}

impl Layout {
    fn of(body: Body<Rows>) -> Result<Self, ReadError> {
        let rows = body.grammar;
        let (mut has_dead, mut pads, mut is_ragged) = (false, false, false);
        let (mut margin, mut above, mut first) = (usize::MAX, None, None);
        // The first row whose blanks or indent differ from the others', and the first live
        // character of a second kind.
        let (mut spaced_oddly, mut indented_oddly, mut mixed) = (None, None, None);
        let (mut spacing, mut indent, mut tabbed) = (None, None, None);
        for item in body {
            let (line, role) = item?;
            if role != Role::Cells {
                above = above.filter(|_| role != Role::Blank);
                continue;
            }
            let text = plain(line.text);
            has_dead |= text.contains(rows.dead);
            pads |= text.ends_with(rows.dead) && text.contains(|c| rows.live.contains(c));
            let width = width_of(&text);
            is_ragged |= above.replace(width).is_some_and(|above| above != width);
            margin = margin.min(line.indent);
            if text.contains(|c| c != rows.usual && rows.live.contains(c)) {
                mixed.get_or_insert(line);
            }
            if text.contains('\t') {
                tabbed.get_or_insert(line);
            }
            if !is_evenly_spaced(&text, &mut spacing) {
                spaced_oddly.get_or_insert(line);
            }
            // A selection often starts within the first row's indent.
            let is_first = *first.get_or_insert(line.number) == line.number;
            if (!is_first || line.indent > 0) && *indent.get_or_insert(line.indent) != line.indent {
                indented_oddly.get_or_insert(line);
            }
        }
        let doubt = match has_dead {
            true => spaced_oddly.or(indented_oddly.filter(|_| is_ragged)).zip(Some(Fault::Blanks)),
            false => mixed.zip(Some(Fault::TwoLiveCharacters)).or(tabbed.zip(Some(Fault::Tabs))),
        };
        match doubt {
            Some((line, fault)) => Err(line.error(fault)),
            None => {
                Ok(Self { margin: (!has_dead).then_some(margin), is_padded: pads && !is_ragged })
            }
        }
    }
}

/// Among rows that are all filled up to one width, a line of `*` or `#` that is not may be a ruling.
fn check_for_ruling(body: Body<Rows>) -> Result<(), ReadError> {
    let dead = body.grammar.dead;
    let lines = body.map_while(Result::ok).filter(|item| item.1 == Role::Cells).map(|item| item.0);
    let is_solid = |line: &Line| line.text.trim_matches(['*', '#']).is_empty();
    let mut rows = lines.clone().filter(|line| !is_solid(line));
    let Some(padded) = rows.clone().find(|row| row.text.ends_with(dead)) else { return Ok(()) };
    let width = width_of(&plain(padded.text));
    let is_odd = |line: &Line| width_of(&plain(line.text)) != width;
    match lines.filter(is_solid).find(is_odd) {
        Some(line) if !rows.any(|row| is_odd(&row)) => {
            Err(line.error(Fault::Ruling(excerpt(line.text))))
        }
        _ => Ok(()),
    }
}

/// `body` is a part of `text`.
pub fn read<'a>(
    draft: &mut Draft,
    text: &Lines,
    mut body: Body<'a, Rows>,
) -> Result<Extent<'a>, ReadError> {
    let rows = body.grammar;
    let layout = Layout::of(body.clone())?;
    let has_header = text.until(body.extent.start).any(|line| line.text.starts_with('!'));
    if !has_header {
        check_for_ruling(body.clone())?;
    }
    let mut blanks_are_rows = has_header || !layout.is_padded;
    if !blanks_are_rows {
        let mut after_first_row = body.extent.rest.clone();
        after_first_row.next();
        body.grammar.gap = gap_after(&rows, after_first_row);
        // Some programs put a blank line after every row, but none after only some.
        blanks_are_rows = body.grammar.gap > 0 && body.clone().has_uneven_gaps();
    }

    let mut cells = draft.builder();
    let (mut at, mut size) = (Pos::ORIGIN, Size::default());
    let mut is_double_spaced = false;
    for item in &mut body {
        match item? {
            (line, Role::Comment) => draft.read_comment_between_rows(line)?,
            (_, Role::Blank) if blanks_are_rows => at.y += 1,
            (_, Role::Blank) => is_double_spaced = true,
            (line, _) => {
                if line.is_quoted {
                    draft.leave_out(Part::Layout);
                }
                let indent = layout.margin.map_or(0, |margin| line.indent.saturating_sub(margin));
                let text = plain(line.text);
                let row = text.chars().filter(|c| layout.margin.is_some() || !BLANKS.contains(c));
                let width = rows.read(&mut cells, row, at + Offset::new(indent as i64, 0));
                let width = width.map_err(|fault| line.error(fault))? + indent as u64;
                at.y += 1;
                size = Size::new(size.width.max(width), at.y as u64);
            }
        }
    }
    if is_double_spaced {
        draft.warn("the blank lines between the rows were not read as rows");
        draft.leave_out(Part::Layout);
    }
    let mut cells = cells.finish()?;
    if matches!(rows.usual, '█' | '▓') && has_wide_cells(&cells) {
        draft.warn("the cells seem to be two characters wide, and were read so");
        cells = cells.iter().map(|cell| Pos::new(cell.x / 2, cell.y)).collect();
        size.width = size.width.div_ceil(2);
    }
    draft.place(cells, Pos::ORIGIN, size)?;
    Ok(body.extent)
}

/// Terminals draw a cell as `██`, to make it square. Blocks of 2 x 2 cells are paired both ways.
fn has_wide_cells(cells: &Cells) -> bool {
    let top = cells.bounds().map_or(0, |bounds| bounds.min.y);
    cells.iter().all(|Pos { x, y }| cells.contains(Pos::new(x ^ 1, y)))
        && !cells.iter().all(|Pos { x, y }| cells.contains(Pos::new(x, top + ((y - top) ^ 1))))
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
