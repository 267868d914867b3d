//! Reads and writes plaintext (`.cells`), which is a picture of `.` and `O` after `!` comments.
//! Pictures without comments, or drawn with other characters, are read too.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::{
    DocumentPart,
    annotations::comments_to_write,
    body::{
        BodyLines, Grammar, LineRole, SymbolGroup, TextSpan, blank_lines_before_next_row,
        is_divider, is_mostly, symbol_groups,
    },
    builder::DocumentBuilder,
    characters::{
        BLANKS, DEAD_CHARACTERS, LIVE_CHARACTER_SETS, has_only_picture_characters,
        is_picture_character, normalise, strip_keyword,
    },
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::{
    life::{Area, Cells, CellsBuilder, Metadata, Offset, Pos, Size},
    text::excerpt,
};

/// What the rows of one picture look like.
#[derive(Clone, Copy)]
pub struct PictureGrammar {
    /// All the characters that may stand for a live cell.
    live: &'static str,
    /// The first live character of the row on which the picture was detected. It is the only live
    /// character that is looked for in prose.
    main_live: char,
    dead: char,
    /// The width of the row on which the picture was detected.
    width: usize,
    /// The most blank lines that may lie between two rows.
    max_blank_lines: usize,
}

impl PictureGrammar {
    /// The grammar for pictures of `*` and `.`, as in Life 1.05.
    pub const STARS: Self = Self {
        live: LIVE_CHARACTER_SETS[0],
        main_live: '*',
        dead: '.',
        width: 2,
        max_blank_lines: usize::MAX,
    };

    /// Returns the grammar of the picture that has `text` as a row, if `text` is a row with a live
    /// cell.
    pub fn from_row(text: &str) -> Option<Self> {
        let main_live =
            text.chars().find(|c| !DEAD_CHARACTERS.contains(c) && !BLANKS.contains(c))?;
        let live = LIVE_CHARACTER_SETS.into_iter().find(|set| set.contains(main_live))?;
        let dead = text.chars().find(|c| DEAD_CHARACTERS.contains(c)).unwrap_or('.');
        let grammar = Self { live, main_live, dead, width: width_of(text), ..Self::STARS };
        grammar.is_row(text).then_some(grammar)
    }

    /// Finds the dead character in the picture's rows, because the first of `lines` may have only
    /// live cells. `text` is the whole text, which is searched for rows of only dead cells.
    pub fn with_dead_character_from(self, lines: Lines, text: &Lines) -> Self {
        let drawn_rows = lines
            .filter(|line| !line.is_fence)
            .map(|line| normalise(line.text))
            .take_while(|row| has_only_picture_characters(row));
        let mixed = drawn_rows.filter(|row| row.contains(self.main_live));
        let is_empty_row = |row: &Cow<str>| {
            row.trim_matches(DEAD_CHARACTERS).is_empty() && width_of(row) == self.width
        };
        let empty = text.clone().map(|line| normalise(line.text)).filter(is_empty_row);
        let dead =
            mixed.chain(empty).find_map(|row| row.chars().find(|c| DEAD_CHARACTERS.contains(c)));
        Self { dead: dead.unwrap_or(self.dead), ..self }
    }

    pub fn is_row(&self, text: &str) -> bool {
        text.chars().all(|c| c == self.dead || self.live.contains(c) || BLANKS.contains(&c))
    }

    fn is_as_wide(&self, text: &str) -> bool {
        width_of(text) == self.width && !text.contains(BLANKS)
    }

    fn is_symbol(&self, character: char) -> bool {
        character == self.dead || character == self.main_live
    }

    /// Returns whether a part of `text` looks like a row, and not like a full stop or a letter of a
    /// word.
    fn has_row_in_prose(&self, text: &str) -> bool {
        let is_row = |group: SymbolGroup| match group.text.contains(self.main_live) {
            true => group.stands_alone || width_of(group.text) >= self.width.clamp(2, 3),
            false => group.starts_the_line,
        };
        let mut spaced = symbol_groups(text, |c| self.is_symbol(c) || c == ' ');
        symbol_groups(text, |c| self.is_symbol(c)).any(is_row)
            || spaced.any(|group| {
                self.width > 1
                    && width_of(group.text.trim()) == self.width
                    && (group.stands_alone || group.text.contains(' '))
            })
    }

    /// Adds the cells of a row that begins at `start`, and returns its width.
    pub fn read_row(
        &self,
        cells: &mut CellsBuilder,
        row: impl Iterator<Item = char>,
        start: Pos,
    ) -> Result<u64, ReadErrorKind> {
        let mut at = start;
        for character in row {
            if self.live.contains(character) {
                cells.add_cell(at)?;
            } else if character != self.dead && !BLANKS.contains(&character) {
                return Err(ReadErrorKind::UnknownCellCharacter {
                    dead: self.dead,
                    live: self.main_live,
                    found: character,
                });
            }
            at.x += 1;
        }
        Ok(at.x.abs_diff(start.x))
    }
}

impl Grammar for PictureGrammar {
    const HAS_HEADER: bool = false;

    fn classify(&self, text: &str) -> LineRole {
        let is_as_wide = self.is_as_wide(text);
        let may_be_cell = |c| self.is_symbol(c) || is_picture_character(c) && !c.is_lowercase();
        if self.is_row(text) {
            LineRole::Cells
        } else if is_divider(text) && !is_as_wide {
            LineRole::Prose
        } else if is_mostly(text, may_be_cell) || is_as_wide && text.contains(self.main_live) {
            LineRole::Damaged
        } else if self.has_row_in_prose(text) {
            LineRole::CellsInProse
        } else {
            LineRole::Prose
        }
    }

    /// If `#` is the live character, a line is a comment only if it would otherwise be prose.
    fn classify_comment(&self, text: &str) -> LineRole {
        let Some(rest) = text.strip_prefix('#') else { return LineRole::Comment };
        let is_as_wide = self.is_as_wide(text);
        let is_row = match self.main_live {
            '#' if rest.starts_with(BLANKS) => self.classify(rest) != LineRole::Prose,
            '#' => self.classify(text) != LineRole::Prose,
            _ => is_as_wide && rest.contains(self.dead) && has_only_picture_characters(rest),
        };
        if is_row { self.classify(text) } else { LineRole::Comment }
    }

    fn starts_another_pattern(&self, line: Line) -> bool {
        strip_keyword(line.text, "!Name:").is_some()
    }

    fn max_blank_lines(&self) -> usize {
        self.max_blank_lines
    }
}

fn width_of(row: &str) -> usize {
    row.chars().count()
}

/// Returns whether the cells of `row` are `pitch` columns apart. The first row sets `pitch`.
pub fn is_evenly_spaced(row: &str, pitch: &mut Option<usize>) -> bool {
    let columns =
        row.chars().enumerate().filter(|(_, c)| !BLANKS.contains(c)).map(|(column, _)| column);
    columns
        .enumerate()
        .skip(1)
        .all(|(index, column)| column == index * *pitch.get_or_insert(column))
}

/// How a picture is laid out. This depends on all of its rows together.
#[derive(Default)]
struct PictureLayout {
    /// The smallest indent, if the picture has no dead character. Spaces are then dead cells, and
    /// so is any indent beyond this margin.
    margin: Option<usize>,
    /// Whether dead cells pad the rows to one width. If so, a blank line is not a row.
    is_padded: bool,
}

impl PictureLayout {
    /// Examines every row. Fails if the columns or the live character are ambiguous.
    fn measure(body: BodyLines<PictureGrammar>) -> Result<Self, ReadError> {
        let grammar = body.grammar;
        let mut has_dead = false;
        let mut has_padding = false;
        let mut is_ragged = false;
        let mut margin = usize::MAX;
        let mut width_above = None;
        let mut first_row_number = None;
        let mut spacing = None;
        let mut indent = None;
        // For each kind of ambiguity, the first row that has it.
        let mut spaced_oddly = None;
        let mut indented_oddly = None;
        let mut with_second_live_character = None;
        let mut with_tab = None;
        for item in body {
            let (line, role) = item?;
            if role != LineRole::Cells {
                width_above = width_above.filter(|_| role != LineRole::Blank);
                continue;
            }
            let text = normalise(line.text);
            has_dead |= text.contains(grammar.dead);
            has_padding |=
                text.ends_with(grammar.dead) && text.contains(|c| grammar.live.contains(c));
            let width = width_of(&text);
            is_ragged |= width_above.replace(width).is_some_and(|above| above != width);
            margin = margin.min(line.indent);
            if text.contains(|c| c != grammar.main_live && grammar.live.contains(c)) {
                with_second_live_character.get_or_insert(line);
            }
            if text.contains('\t') {
                with_tab.get_or_insert(line);
            }
            if !is_evenly_spaced(&text, &mut spacing) {
                spaced_oddly.get_or_insert(line);
            }
            // Copied text often starts within the first row's indent, so that indent may be
            // missing.
            let is_first = *first_row_number.get_or_insert(line.number) == line.number;
            if (!is_first || line.indent > 0) && *indent.get_or_insert(line.indent) != line.indent {
                indented_oddly.get_or_insert(line);
            }
        }
        let ambiguity = match has_dead {
            true => spaced_oddly
                .or(indented_oddly.filter(|_| is_ragged))
                .zip(Some(ReadErrorKind::UnevenSpacing)),
            false => with_second_live_character
                .zip(Some(ReadErrorKind::TwoLiveCharacters))
                .or(with_tab.zip(Some(ReadErrorKind::Tabs))),
        };
        match ambiguity {
            Some((line, kind)) => Err(line.error(kind)),
            None => Ok(Self {
                margin: (!has_dead).then_some(margin),
                is_padded: has_padding && !is_ragged,
            }),
        }
    }
}

/// Fails if the rows are padded to one width, except for a solid line of `*` or `#`. That line
/// could be either cells or a divider.
fn check_for_divider(body: BodyLines<PictureGrammar>) -> Result<(), ReadError> {
    let dead = body.grammar.dead;
    let lines = body
        .map_while(Result::ok)
        .filter(|&(_, role)| role == LineRole::Cells)
        .map(|(line, _)| line);
    let is_solid = |line: &Line| line.text.trim_matches(['*', '#']).is_empty();
    let mut other_rows = lines.clone().filter(|line| !is_solid(line));
    let Some(padded) = other_rows.clone().find(|row| row.text.ends_with(dead)) else {
        return Ok(());
    };
    let width = width_of(&normalise(padded.text));
    let is_odd = |line: &Line| width_of(&normalise(line.text)) != width;
    match lines.filter(is_solid).find(is_odd) {
        Some(line) if !other_rows.any(|row| is_odd(&row)) => {
            Err(line.error(ReadErrorKind::AmbiguousDivider(excerpt(line.text))))
        }
        _ => Ok(()),
    }
}

/// Reads the picture in `body`, which is a part of `text`.
pub fn read<'a>(
    builder: &mut DocumentBuilder,
    text: &Lines,
    mut body: BodyLines<'a, PictureGrammar>,
) -> Result<TextSpan<'a>, ReadError> {
    let grammar = body.grammar;
    let layout = PictureLayout::measure(body.clone())?;
    let has_header = text.until(body.span.start).any(|line| line.text.starts_with('!'));
    if !has_header {
        check_for_divider(body.clone())?;
    }
    let mut blanks_are_rows = has_header || !layout.is_padded;
    if !blanks_are_rows {
        let mut after_first_row = body.span.rest.clone();
        after_first_row.next();
        body.grammar.max_blank_lines = blank_lines_before_next_row(&grammar, after_first_row);
        // Some programs put a blank line after every row, but no program does so after only some.
        blanks_are_rows = body.grammar.max_blank_lines > 0 && body.clone().has_uneven_gaps();
    }

    let mut cells = builder.cells_builder();
    let mut at = Pos::ORIGIN;
    let mut size = Size::default();
    let mut is_double_spaced = false;
    for item in &mut body {
        match item? {
            (line, LineRole::Comment) => builder.read_comment_between_rows(line)?,
            (_, LineRole::Blank) if blanks_are_rows => at.y += 1,
            (_, LineRole::Blank) => is_double_spaced = true,
            (line, _) => {
                if line.is_quoted {
                    builder.note_unread(DocumentPart::Layout);
                }
                let indent = layout.margin.map_or(0, |margin| line.indent.saturating_sub(margin));
                let text = normalise(line.text);
                let row = text.chars().filter(|c| layout.margin.is_some() || !BLANKS.contains(c));
                let width = grammar.read_row(&mut cells, row, at + Offset::new(indent as i64, 0));
                let width = width.map_err(|kind| line.error(kind))? + indent as u64;
                at.y += 1;
                size = Size::new(size.width.max(width), at.y as u64);
            }
        }
    }
    if is_double_spaced {
        builder.warn("the blank lines between the rows were not read as rows");
        builder.note_unread(DocumentPart::Layout);
    }
    let mut cells = cells.finish()?;
    if matches!(grammar.main_live, '█' | '▓') && has_wide_cells(&cells) {
        builder.warn("the cells seem to be two characters wide, and were read so");
        cells = cells.iter().map(|cell| Pos::new(cell.x / 2, cell.y)).collect();
        size.width = size.width.div_ceil(2);
    }
    builder.place(cells, Pos::ORIGIN, size)?;
    Ok(body.span)
}

/// Returns whether each cell seems to be drawn as `██`, as terminals do to make it square. If the
/// rows are in pairs too, the picture is taken for real blocks of 2 x 2 cells.
fn has_wide_cells(cells: &Cells) -> bool {
    let top = cells.bounds().map_or(0, |bounds| bounds.min.y);
    cells.iter().all(|Pos { x, y }| cells.contains(Pos::new(x ^ 1, y)))
        && !cells.iter().all(|Pos { x, y }| cells.contains(Pos::new(x, top + ((y - top) ^ 1))))
}

pub fn write(out: &mut impl Write, cells: &Cells, metadata: &Metadata) -> io::Result<()> {
    writeln!(out, "!Name: {}", metadata.name.as_deref().unwrap_or_default())?;
    if let Some(author) = &metadata.author {
        writeln!(out, "!Author: {author}")?;
    }
    for comment in comments_to_write(metadata, cells.bounds()) {
        writeln!(out, "! {comment}")?;
    }
    let area = cells.bounds().unwrap_or(Area::of_cell(Pos::ORIGIN));
    for cell in area.positions() {
        out.write_all(if cells.contains(cell) { b"O" } else { b"." })?;
        if cell.x == area.max.x {
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}
