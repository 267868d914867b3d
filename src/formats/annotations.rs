//! Reads and writes annotations as comments, in the commands of a LifeViewer script:
//! `[[ LABEL x y zoom "text" ]]` and `[[ ARROW x1 y1 x2 y2 zoom ]]`.
//!
//! Their coordinates count from the pattern's top-left corner.

use std::borrow::Cow;

use crate::life::{Annotation, Area, COORDINATE_LIMIT, Metadata, Offset, Pos};

/// LifeViewer has no rings, so a ring is a label with this text.
const RING: &str = "○";

/// Returns whether `line` has one of the commands, whose numbers in brackets could pass for a matrix.
pub fn has_command(line: &str) -> bool {
    [" LABEL ", " ARROW "].iter().any(|command| line.contains(command))
}

/// Returns the comments to write for a pattern with these `bounds`, including its annotations.
pub fn comments_to_write(
    metadata: &Metadata,
    bounds: Option<Area>,
) -> impl Iterator<Item = Cow<'_, str>> {
    let corner = bounds.map_or(Pos::ORIGIN, |bounds| bounds.min);
    let scripts = metadata.annotations.iter().map(move |one| script_of(one, corner, bounds).into());
    metadata.comments.iter().map(Cow::from).chain(scripts)
}

fn script_of(annotation: &Annotation, corner: Pos, bounds: Option<Area>) -> String {
    /// LifeViewer shows an annotation only near its zoom, and fits a pattern into about this many
    /// pixels.
    const VIEWER_SIDE: i64 = 400;
    let side = bounds.map_or(0, |bounds| (bounds.max - bounds.min).chebyshev_length());
    let zoom = (VIEWER_SIDE / (side + 1)).clamp(1, 20);
    let place = |cell: Pos| format!("{} {}", (cell - corner).dx, (cell - corner).dy);
    let label = |at: Pos, text: &str| {
        let text = text.replace('\\', "\\\\").replace('"', "\\\"");
        format!("[[ LABEL {} {zoom} \"{text}\" ]]", place(at))
    };
    match *annotation {
        Annotation::Label { at, ref text } => label(at, text),
        Annotation::Ring { at } => label(at, RING),
        Annotation::Arrow { from, to } => {
            format!("[[ ARROW {} {} {zoom} ]]", place(from), place(to))
        }
    }
}

/// Turns the commands in the comments into annotations. Other commands, and any that make no
/// sense, stay as they are. Returns whether writing the annotations gives the same lines again.
pub fn take_from_comments(metadata: &mut Metadata, corner: Pos, bounds: Option<Area>) -> bool {
    let Metadata { comments, annotations, .. } = metadata;
    let mut is_in_script = false;
    let mut is_reproducible = true;
    comments.retain_mut(|line| {
        let count = annotations.len();
        let left = take_from_line(line, &mut is_in_script, corner, annotations);
        let Some(first) = annotations.get(count) else { return true };
        is_reproducible &= *line == script_of(first, corner, bounds);
        *line = left;
        !line.is_empty() && !line.split_whitespace().eq(["[[", "]]"])
    });
    is_reproducible
}

/// Adds the line's annotations to `found`, and returns the line without them.
fn take_from_line(
    line: &str,
    is_in_script: &mut bool,
    corner: Pos,
    found: &mut Vec<Annotation>,
) -> String {
    let mut left = String::new();
    let mut words = Words(line);
    loop {
        let before = words.0;
        let Some(word) = words.next() else { return left.trim().into() };
        let mut after = words;
        let has_room = found.len() < Annotation::MAX_COUNT;
        if *is_in_script
            && has_room
            && let Some(annotation) = after.command(word, corner)
        {
            found.push(annotation);
            words = after;
            continue;
        }
        *is_in_script = word == "[[" || *is_in_script && word != "]]";
        left += &before[..before.len() - words.0.len()];
    }
}

/// The words that are left of a line. A quoted text is one word.
#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let mut is_escaped = false;
        let closing_quote = rest.strip_prefix('"').and_then(|text| {
            text.find(|letter| {
                let is_end = letter == '"' && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                is_end
            })
        });
        let end = closing_quote.map(|index| index + 2).or_else(|| rest.find(char::is_whitespace));
        let (word, later) = rest.split_at(end.unwrap_or(rest.len()));
        self.0 = later;
        (!word.is_empty()).then_some(word)
    }
}

impl Words<'_> {
    /// Reads the arguments of the command `name`.
    fn command(&mut self, name: &str, corner: Pos) -> Option<Annotation> {
        match name {
            "LABEL" => {
                let at = self.cell(corner)?;
                self.zoom()?;
                match unquoted(self.next()?)?.as_str() {
                    RING => Some(Annotation::Ring { at }),
                    text => Annotation::label(at, text),
                }
            }
            "ARROW" => {
                let arrow = Annotation::Arrow { from: self.cell(corner)?, to: self.cell(corner)? };
                self.zoom().map(|()| arrow)
            }
            _ => None,
        }
    }

    fn cell(&mut self, corner: Pos) -> Option<Pos> {
        let mut coordinate = || {
            let word = self.next()?;
            let rounded = || word.parse::<f64>().ok().filter(|x| x.is_finite()).map(f64::round);
            let number = word.parse().ok().or_else(|| Some(rounded()? as i64))?;
            Some(number).filter(|number| number.unsigned_abs() <= 2 * COORDINATE_LIMIT as u64)
        };
        Some(corner + Offset::new(coordinate()?, coordinate()?))
            .filter(|&cell| Area::WORLD.contains(cell))
    }

    /// Skips the zoom, and the word that may follow it.
    fn zoom(&mut self) -> Option<()> {
        self.next()?.parse::<f64>().ok()?;
        let mut after = *self;
        if after.next() == Some("FIXED") {
            *self = after;
        }
        Some(())
    }
}

fn unquoted(word: &str) -> Option<String> {
    let mut letters = word.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => letters.next().filter(|&escaped| escaped != 'n').unwrap_or(' '),
            _ => letter,
        });
    }
    Some(text)
}
