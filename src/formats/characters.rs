//! The characters that patterns are drawn with, and functions that undo what terminals, web pages,
//! keyboards and Markdown do to those characters.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The characters for live cells. One picture uses characters from only one set.
pub const LIVE_CHARACTER_SETS: [&str; 4] = ["O*o", "Xx", "#", "■█▓●◼◾▪◆⬛⚫"];
/// The characters for dead cells. One picture uses only one of them.
pub const DEAD_CHARACTERS: [char; 13] =
    ['.', '-', '_', '·', '□', '░', '○', '◻', '◽', '▫', '◇', '⬜', '⚪'];
pub const BLANKS: [char; 2] = [' ', '\t'];

/// Returns whether `character` can stand for a cell in a picture.
pub fn is_picture_character(character: char) -> bool {
    let is_live = || LIVE_CHARACTER_SETS.iter().any(|set| set.contains(character));
    DEAD_CHARACTERS.contains(&character) || BLANKS.contains(&character) || is_live()
}

pub fn has_only_picture_characters(text: &str) -> bool {
    text.chars().all(is_picture_character)
}

/// Removes terminal colour codes from a whole text, and replaces Unicode line breaks with `\n`.
pub fn normalise_lines(mut text: String) -> String {
    const BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];
    if text.contains('\x1b') {
        text = console::strip_ansi_codes(&text).into_owned();
    }
    if !text.is_ascii() && text.contains(BREAKS) { text.replace(BREAKS, "\n") } else { text }
}

pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{FEFF}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0E}' | '\u{FE0F}'
    )
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || is_invisible(character)
}

/// Replaces full-width forms, "…" and the like with ASCII, and removes escapes as in `\$`. This is
/// for lines of cells: comments keep their own characters.
pub fn normalise(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\\') {
        return text.into();
    }
    let mut characters =
        text.nfkc().filter(|&c| !is_invisible(c)).map(ascii_punctuation).peekable();
    let unescaped = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next_if(char::is_ascii_punctuation).or(Some('\\')),
        other => Some(other),
    });
    unescaped.collect()
}

/// Returns the first character of what [`normalise`] makes of `character`.
pub fn normalise_character(character: char) -> char {
    match character.is_ascii() {
        true => character,
        false => character.nfkc().next().map_or(character, ascii_punctuation),
    }
}

/// Maps to ASCII the punctuation that Unicode normalisation leaves alone.
fn ascii_punctuation(character: char) -> char {
    match character {
        '\u{2212}' | '\u{2010}' => '-',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        '“' | '”' | '‘' | '’' => '"',
        other => other,
    }
}

/// Returns the rest of `text` if it starts with `prefix`, ignoring letter case.
pub fn strip_keyword<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}
