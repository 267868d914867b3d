//! Parses lines that start with `#` or `!`. Such a line gives a name, an author, a rule, a
//! position, a generation, or an ordinary comment.

use super::{MAX_COMMENT_BYTES, characters::strip_keyword};
use crate::{
    life::{Metadata, RuleError, Ruleset},
    text::one_line,
};

const MAX_COMMENTS: usize = 100_000;

/// A comment line that affects the pattern.
pub enum Directive<'a> {
    /// The fields after `#CXRLE`.
    Position(&'a str),
    /// The old `#P x y` or `#R x y`, which Golly also ignores.
    IgnoredPosition,
    Rule(&'a str),
    Generation(&'a str),
    /// Xlife's `#I name x y`, which pastes in another file or block.
    Include,
}

/// Collects a pattern's name, author and comments.
#[derive(Default)]
pub struct CommentReader {
    pub metadata: Metadata,
    /// Whether comments were dropped because there were too many.
    pub has_overflowed: bool,
    /// The key and the length of the previous comment line.
    previous: (String, usize),
}

impl CommentReader {
    /// Stores a line that starts with `#` or `!`. A directive is returned instead of being stored.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<Directive<'a>> {
        let (mark, text) = line.split_at(1);
        if mark == "!" {
            self.read_plaintext(text.strip_prefix(' ').unwrap_or(text));
            return None;
        }
        if let Some(fields) = strip_keyword(text, "CXRLE") {
            return Some(Directive::Position(fields));
        }
        let (key, attached) = text.split_at_checked(1).unwrap_or(("", text));
        let value = attached.strip_prefix(char::is_whitespace).unwrap_or(attached);
        if self.continues_field(key, value) {
            return None;
        }
        let words = || value.split_whitespace();
        let is_number = |word: &str| word.parse::<i64>().is_ok();
        let is_position = words().count() == 2 && words().all(is_number);
        let Metadata { name, author, .. } = &mut self.metadata;
        match (key.to_ascii_uppercase().as_str(), value.trim()) {
            ("N" | "O" | "P" | "R", "") => {}
            ("P" | "R", _) if is_position && words().all(|word| word == "0") => {}
            ("P" | "R", _) if is_position => return Some(Directive::IgnoredPosition),
            ("R", rule) if is_meant_as_rule(attached) => return Some(Directive::Rule(rule)),
            _ if attached.starts_with(char::is_alphabetic) => self.add(text),
            ("C" | "D", _) => self.add(value),
            ("N", text) if name.is_none() => *name = Some(one_line(text)),
            ("O", text) if author.is_none() => *author = Some(one_line(text)),
            ("N" | "O", more) => self.add(more),
            ("G", number) if !number.contains(' ') && number.starts_with(char::is_numeric) => {
                return Some(Directive::Generation(number));
            }
            ("I", _) if words().skip(1).take(2).filter(|word| is_number(word)).count() == 2 => {
                return Some(Directive::Include);
            }
            _ => self.add(text.trim()),
        }
        None
    }

    pub fn add(&mut self, text: &str) {
        self.has_overflowed |= self.metadata.comments.len() == MAX_COMMENTS;
        if !self.has_overflowed {
            self.metadata.comments.push(one_line(text));
        }
    }

    /// Appends `text` to a name or an author that was too long to be written on one line, if it
    /// continues one. Returns whether it did.
    fn continues_field(&mut self, key: &str, text: &str) -> bool {
        /// The bytes by which a full line may fall short, because a character did not fit or spaces
        /// were trimmed.
        const SLACK: usize = 16;
        let (previous_key, length) =
            std::mem::replace(&mut self.previous, (key.into(), text.len()));
        let follows_a_full_line = key == previous_key && length + SLACK >= MAX_COMMENT_BYTES;
        let (("N", Some(field), _) | ("O", _, Some(field))) =
            (key, &mut self.metadata.name, &mut self.metadata.author)
        else {
            return false;
        };
        if follows_a_full_line {
            let had_room = length + text.ceil_char_boundary(1) <= MAX_COMMENT_BYTES;
            field.extend([if had_room { " " } else { "" }, &one_line(text)]);
        }
        follows_a_full_line
    }

    /// Reads the text after the `!` of a plaintext comment.
    fn read_plaintext(&mut self, text: &str) {
        let field = |name| strip_keyword(text.trim_start(), name).map(str::trim);
        if let Some(name) = field("Name:").filter(|_| self.metadata.name.is_none()) {
            self.metadata.name = (!name.is_empty()).then(|| one_line(name));
        } else if let Some(author) = field("Author:").filter(|_| self.metadata.author.is_none()) {
            self.metadata.author = Some(one_line(author));
        } else {
            self.add(text);
        }
    }
}

/// Returns whether the `text` after `#R` is meant as a rule, even an invalid one, and is not a
/// sentence or the rest of a word.
fn is_meant_as_rule(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    let is_notation = first.contains('/') && first.contains(|c: char| c.is_ascii_digit());
    let is_known = |text: &str| !matches!(text.parse::<Ruleset>(), Err(RuleError::Unknown(_)));
    match text.starts_with(char::is_whitespace) {
        true => words.next().is_none() || is_notation || is_known(text) || is_known(first),
        false => is_notation && words.next().is_none() && is_known(text),
    }
}

/// Returns the rule that `text` mentions. It may follow a label, as in "Rule: Seeds", or be an
/// unmistakable word, as in "it is for HighLife" or `setrule("B36/S23")`.
pub fn rule_mentioned_in(text: &str) -> Option<Ruleset> {
    // Every mention has an "s" or an "l", so this quickly rules out lines of cells.
    if !text.bytes().fold(false, |any, byte| any | matches!(byte | 0x20, b's' | b'l')) {
        return None;
    }
    let text = text.to_ascii_lowercase();
    let after_keyword = || {
        let (before, after) = text.split_once("rule")?;
        let stated = after.trim_start().strip_prefix([':', '=']);
        let value = stated.or((!before.contains(char::is_alphabetic)).then_some(after))?;
        let word = value.split_whitespace().next()?.trim_end_matches(['.', ',', ':', ';']);
        value.parse().or(word.parse()).ok()
    };
    let is_unmistakable = |word: &&str| match word.as_bytes() {
        [b'b', b'0'..=b'8', ..] => word.contains('s'),
        _ => word.ends_with("life") && *word != "life",
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '/' && c != '-');
    after_keyword().or_else(|| words.filter(is_unmistakable).find_map(|word| word.parse().ok()))
}
