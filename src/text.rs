//! Formats and parses numbers for people, and makes untrusted text safe to show.

use thousands::Separable;

/// The largest count that a user may type, such as a number of generations.
pub const MAX_COUNT: u64 = 1_000_000_000_000_000_000;

const LARGE_NUMBER_NAMES: [&str; 3] = ["million", "billion", "trillion"];

/// Formats `1234567` as `1,234,567`.
pub fn with_commas(number: impl Into<u128>) -> String {
    number.into().separate_with_commas()
}

/// Returns `text` in lower case and without accents, however those were typed.
pub fn fold_for_search(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |character: &char| ('\u{300}'..='\u{36F}').contains(character);
    let letters = unicode_normalization::UnicodeNormalization::nfkd(text);
    letters.filter(|letter| !is_accent(letter)).flat_map(char::to_lowercase).collect()
}

/// Formats a number, rounded to three digits from a million on: `2.5 million`, `1.23 × 10^21`.
pub fn roughly(number: u128) -> String {
    if number < 1_000_000 {
        return with_commas(number);
    }
    let unit = 10u128.pow(number.ilog10() - 2);
    let rounded = number.saturating_add(unit / 2) / unit * unit;
    let in_units_of = |power: u32| (rounded / 10u128.pow(power - 2)) as f64 / 100.0;
    match rounded.ilog10() {
        power @ ..15 => {
            let name = LARGE_NUMBER_NAMES[power as usize / 3 - 2];
            format!("{} {name}", in_units_of(power / 3 * 3))
        }
        power => format!("{} × 10^{power}", in_units_of(power)),
    }
}

/// Formats a number with its noun: `1 cell`, `1,200 cells`.
pub fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" })
}

/// Joins items as `a, b and c`.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Replaces with spaces the characters that could control a terminal, reorder text or start a line.
pub fn one_line(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || reorders(c),
        " ",
    )
}

/// Returns a word that depends only on `text`, in every release. It is safe in a file's name.
pub fn checksum(text: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    format!("{:08x}-{}", crc.sum(), text.len())
}

/// Returns the start of `text`, made safe to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 48;
    match text.char_indices().nth(MAX_CHARS) {
        Some((cut, _)) => one_line(&text[..cut]) + "…",
        None => one_line(text),
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CountError {
    #[error("expected a whole number such as 1000000, 1,000,000, 1e9 or 2^30")]
    Malformed,
    #[error("the most is 10^18")]
    TooLarge,
}

/// Parses a number of generations: `1000000`, `1,000,000`, `2.5e9`, `2.5 billion` or `2^30`.
pub fn parse_count(text: &str) -> Result<u64, CountError> {
    let text = (2..)
        .zip(LARGE_NUMBER_NAMES)
        .fold(text.trim().to_ascii_lowercase(), |text, (groups, name)| {
            text.replace(&format!(" {name}"), &format!("e{}", 3 * groups))
        });
    let power = |base: u128, exponent: u128| base.checked_pow(exponent.try_into().ok()?);
    let value = if let Some((base, exponent)) = text.split_once('^') {
        power(parse_digits(base)?, parse_digits(exponent)?)
    } else if let Some((mantissa, exponent)) = text.split_once('e') {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let decimals = decimals.trim_end_matches('0');
        let zeros =
            parse_digits(exponent.trim_start_matches('+'))?.checked_sub(decimals.len() as u128);
        let digits = parse_digits(&format!("{units}{decimals}"))?;
        power(10, zeros.ok_or(CountError::Malformed)?).and_then(|scale| digits.checked_mul(scale))
    } else {
        Some(parse_digits(&text)?)
    };
    value
        .filter(|&value| value <= MAX_COUNT.into())
        .map(|value| value as u64)
        .ok_or(CountError::TooLarge)
}

/// Parses two coordinates, such as `12, -40`, `(12 -40)` or `x=12 y=-40`.
pub fn parse_coordinates(text: &str) -> Option<[i64; 2]> {
    let text = text.replace(['−', '–'], "-");
    let is_separator = |letter: char| letter.is_whitespace() || ",;()[]=:xyXY".contains(letter);
    let numbers = text.split(is_separator).filter(|word| !word.is_empty());
    numbers.map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>()?.try_into().ok()
}

/// Parses digits that may be in groups of three. `1,5` is ambiguous, so it is refused.
fn parse_digits(text: &str) -> Result<u128, CountError> {
    let groups: Vec<&str> = text.trim().split([',', '_', ' ']).collect();
    let is_digits = |group: &&str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    if !groups.iter().all(is_digits) || groups[1..].iter().any(|group| group.len() != 3) {
        return Err(CountError::Malformed);
    }
    groups.concat().parse().map_err(|_| CountError::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_type_them() {
        for (text, value) in [
            ("1000000", 1_000_000),
            ("1,000,000", 1_000_000),
            ("1e9", 1_000_000_000),
            ("2.5E3", 2500),
            ("2.5 Billion", 2_500_000_000),
            (" 2^30 ", 1 << 30),
            ("10^18", MAX_COUNT),
            ("0", 0),
        ] {
            assert_eq!(parse_count(text), Ok(value), "{text}");
        }
        for text in ["", "-1", "1.5", "1,5", "1.25e1", "soon", "2^", "e"] {
            assert_eq!(parse_count(text), Err(CountError::Malformed), "{text}");
        }
        for text in ["2^60", "1e19", "9^999999999999", "1000000000000000001"] {
            assert_eq!(parse_count(text), Err(CountError::TooLarge), "{text}");
        }
    }

    #[test]
    fn coordinates_are_read_as_people_type_them() {
        for text in ["12, -40", "12 -40", "(12,-40)", "x=12 y=−40", " x 12   y -40 ", "+12;-40"] {
            assert_eq!(parse_coordinates(text), Some([12, -40]), "{text}");
        }
        for text in ["", "12", "1,000, 2,000", "1.5, 2", "a, b", "99999999999999999999, 0"] {
            assert_eq!(parse_coordinates(text), None, "{text}");
        }
    }

    #[test]
    fn numbers_are_grouped_and_foreign_text_is_defused() {
        assert_eq!(
            [0u32, 999, 1103, 1_234_567].map(with_commas),
            ["0", "999", "1,103", "1,234,567"]
        );
        assert_eq!(
            [999_999, 2_500_000, 999_600_000, 12_345_678_901_234, 1 << 94].map(roughly),
            ["999,999", "2.5 million", "1 billion", "12.3 trillion", "1.98 × 10^28"]
        );
        assert_eq!(one_line("a\n\u{1b}[31mb"), "a  [31mb");
    }
}
