//! Parses the fields of an RLE header, `x = 3, y = 3, rule = B3/S23`, in any order.

use crate::life::{COORDINATE_LIMIT, Size};

const BETWEEN_FIELDS: [char; 4] = [',', ';', ' ', '\t'];

pub struct RleHeader<'a> {
    /// The text before the first known field.
    pub before: &'a str,
    /// The declared size, or `None` on a line that only gives the rule.
    pub size: Option<Size>,
    pub rule: Option<&'a str>,
    pub has_unknown_fields: bool,
    /// The text after the last field. Chat programs join lines, so the body may begin here.
    pub rest: &'a str,
}

/// One `key = value` of a header.
#[derive(Clone, Copy)]
struct HeaderField<'a> {
    /// The offset of the key.
    start: usize,
    value_start: usize,
    key: &'a str,
}

impl HeaderField<'_> {
    fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    fn is_known(&self) -> bool {
        ["x", "y", "rule"].into_iter().any(|key| self.is(key))
    }
}

fn fields(text: &str) -> impl Iterator<Item = HeaderField<'_>> {
    // A doubled `=` is the Base64 padding of a MAP rule.
    let is_single =
        |&(at, _): &(usize, &str)| !text[..at].ends_with('=') && !text[at + 1..].starts_with('=');
    text.match_indices('=').filter(is_single).map(|(sign, _)| {
        let up_to_key = text[..sign].trim_end();
        let start = up_to_key.trim_end_matches(|c: char| c.is_alphabetic() || c == '_').len();
        HeaderField { start, value_start: sign + 1, key: &up_to_key[start..] }
    })
}

/// Returns whether `text` has an `x`, `y` or `rule` field.
pub fn has_field(text: &str) -> bool {
    fields(text).any(|field| field.is_known())
}

impl<'a> RleHeader<'a> {
    /// Parses a header with a size, but not a sentence that mentions a position as `x = 3, y = 4`.
    pub fn detect(text: &'a str) -> Option<Self> {
        Self::with_size(text).filter(|header| {
            let is_alone = header.before.is_empty() || fields(header.before).next().is_some();
            is_alone || header.rule.is_some() || header.rest.contains(['$', '!'])
        })
    }

    /// Parses a header with a size, wherever it stands in `text`.
    pub fn with_size(text: &'a str) -> Option<Self> {
        Self::parse(text).filter(|header| header.size.is_some())
    }

    /// Parses a line that starts with the rule and has no size.
    pub fn with_rule_only(text: &'a str) -> Option<Self> {
        Self::parse(text).filter(|header| header.size.is_none() && header.before.is_empty())
    }

    fn parse(line: &'a str) -> Option<Self> {
        let (before, text) = line.split_at(fields(line).find(HeaderField::is_known)?.start);
        let mut fields = fields(&text[..text.find(['$', '!']).unwrap_or(text.len())]).peekable();
        let (mut width, mut height) = (None, None);
        let mut rule = None;
        let mut rest = "";
        let mut has_unknown_fields = false;
        while let Some(field) = fields.next() {
            let end = fields.peek().map_or(text.len(), |next| next.start);
            let value = text[field.value_start..end].trim_start();
            let (value, after) = value.split_at(match field {
                _ if field.is("x") || field.is("y") => {
                    value.bytes().take_while(u8::is_ascii_digit).count()
                }
                _ if end < text.len() => value.len(),
                _ => length_before_body(value),
            });
            rest = after.trim_start_matches(BETWEEN_FIELDS);
            let is_whole = !value.is_empty() && (rest.is_empty() || end == text.len());
            let length = is_whole.then(|| value.parse().unwrap_or(u64::MAX));
            let length = length.map(|length| length.min(2 * COORDINATE_LIMIT as u64 + 1));
            match field {
                _ if field.is("x") => width = length,
                _ if field.is("y") => height = length,
                _ if field.is("rule") => rule = Some(value.trim_matches(BETWEEN_FIELDS)),
                _ => has_unknown_fields = true,
            }
        }
        let size = width.zip(height).map(|(width, height)| Size::new(width, height));
        (size.is_some() || rule.is_some()).then_some(Self {
            before,
            size,
            rule,
            has_unknown_fields,
            rest,
        })
    }
}

/// Returns the length of the last field's value. A value may contain spaces, so it extends to the
/// first word of the body.
fn length_before_body(text: &str) -> usize {
    let words = text.split_inclusive(' ').take_while(|word| !word.contains(['$', '!']));
    let end: usize = words.map(str::len).sum();
    // A wrapped body may have words of runs before its first word with a `$` or `!`.
    let is_runs = |word: &&str| {
        word.contains(['o', 'O']) && word.bytes().all(|b| b"0123456789boBO ".contains(&b))
    };
    let later_words = text[..end].split_once(' ').unwrap_or_default().1.split_inclusive(' ');
    end - later_words.rev().take_while(is_runs).map(str::len).sum::<usize>()
}
