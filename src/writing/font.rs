//! Sets a short text in the capitals of `assets/font.toml`, with one cell for each dot.

use std::collections::BTreeMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::error::{MAX_CHARACTERS, MAX_LINES, WritingError};
use crate::{
    cancel::Lazy,
    life::{Cells, Offset},
};

const CAPITAL_HEIGHT: i64 = 7;
const WORD_GAP: i64 = 5;
const LINE_GAP: i64 = 4;

#[derive(Deserialize)]
struct Font {
    glyphs: BTreeMap<String, String>,
    above: BTreeMap<char, String>,
    below: BTreeMap<char, String>,
}

static FONT: Lazy<Font> = Lazy::new(|| {
    toml::from_str(include_str!("../../assets/font.toml")).expect("the font is tested")
});

/// Returns the cells of each word. The lines are centred, and the whole lies around the origin.
pub fn set(text: &str) -> Result<Vec<Cells>, WritingError> {
    // A phone's keyboard adds a mark to say that a heart is to be drawn in colour.
    let text =
        String::from_iter(text.trim().nfc().filter(|c| !matches!(c, '\u{fe0e}' | '\u{fe0f}')));
    let text = text.replace("<3", "♥");
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    match (lines.len(), lines.iter().map(|line| line.chars().count()).sum()) {
        (0, _) => return Err(WritingError::NoText),
        (_, count) if count > MAX_CHARACTERS => return Err(WritingError::TooLong(count)),
        (count, _) if count > MAX_LINES => return Err(WritingError::TooManyLines(count)),
        _ => {}
    }
    let words_of = |line: &&str| line.split_whitespace().map(word).collect();
    let mut lines: Vec<Vec<Cells>> = lines.iter().map(words_of).collect::<Result<_, _>>()?;
    if let [only] = &lines[..] {
        lines = wrapped(only);
    }
    let mut words = Vec::new();
    let mut top = 0;
    for line in lines {
        let rows = line.iter().flat_map(Cells::iter).map(|cell| cell.y);
        let (highest, lowest) =
            rows.fold((0, CAPITAL_HEIGHT - 1), |(min, max), y| (y.min(min), y.max(max)));
        let mut left = -width_of_line(&line) / 2;
        for word in line {
            words.push(word.moved(Offset::new(left, top - highest)));
            left += width_of(&word) + WORD_GAP;
        }
        top += lowest - highest + 1 + LINE_GAP;
    }
    Ok(words.iter().map(|word| word.moved(Offset::new(0, -(top - LINE_GAP) / 2))).collect())
}

fn width_of(cells: &Cells) -> i64 {
    cells.bounds().map_or(0, |bounds| bounds.max.x + 1)
}

fn width_of_line(words: &[Cells]) -> i64 {
    words.iter().map(|word| width_of(word) + WORD_GAP).sum::<i64>() - WORD_GAP
}

/// Breaks a long line into up to three, so that it can be read on a phone.
fn wrapped(words: &[Cells]) -> Vec<Vec<Cells>> {
    /// Lines are broken no shorter than this, which is about twelve letters.
    const FITTING_WIDTH: i64 = 72;
    let ends = (1..=words.len())
        .flat_map(|first| (first..=words.len()).map(move |second| (first, second)));
    let ways = ends.map(|(first, second)| {
        let lines = [&words[..first], &words[first..second], &words[second..]];
        Vec::from_iter(lines.into_iter().filter(|line| !line.is_empty()))
    });
    let best = ways.min_by_key(|lines| {
        let width = lines.iter().map(|line| width_of_line(line)).max().unwrap_or(0);
        (width.max(FITTING_WIDTH), lines.len(), width)
    });
    best.into_iter().flatten().map(<[Cells]>::to_vec).collect()
}

/// Returns a word, with its left at column 0 and the top of its capitals at row 0.
fn word(text: &str) -> Result<Cells, WritingError> {
    let mut cells = Cells::default();
    let mut letter = Cells::default();
    for typed in text.chars() {
        for part in typed.nfkd().flat_map(char::to_uppercase) {
            let glyph = FONT.glyphs.iter().find(|(characters, _)| characters.contains(part));
            match (glyph, letter.bounds()) {
                (Some((_, picture)), _) => {
                    let left = cells.bounds().map_or(0, |bounds| bounds.max.x + 2);
                    letter = Cells::from_picture(picture).moved(Offset::new(left, 0));
                }
                (None, Some(bounds)) if ('\u{300}'..='\u{36f}').contains(&part) => {
                    // An accent that the font lacks is left out, and its letter stays.
                    let above = FONT.above.get(&part).map(|picture| {
                        (picture, bounds.min.y.min(0) - 1 - picture.split('/').count() as i64)
                    });
                    let below = FONT.below.get(&part).map(|picture| (picture, bounds.max.y + 1));
                    if let Some((picture, top)) = above.or(below) {
                        let accent = Cells::from_picture(picture);
                        let left = (bounds.min.x + bounds.max.x + 1 - width_of(&accent)) / 2;
                        letter.add(&accent.moved(Offset::new(left.max(bounds.min.x), top)));
                    }
                }
                _ => return Err(WritingError::NotInFont(typed)),
            }
            cells.add(&letter);
        }
    }
    Ok(cells)
}
