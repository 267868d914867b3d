//! From bytes to text: gzip, byte-order marks, UTF-16, Latin-1 and invisible characters.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::Fault;
use crate::life::Bytes;

const GZIP: &[u8] = b"\x1f\x8b";
/// A file is sometimes packed again on its way, but a chain without end is no pattern.
const MOST_GZIP_LAYERS: usize = 3;

const OTHER_KINDS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a zip archive or a spreadsheet workbook"),
    (b"\x89PNG", "a PNG picture"),
    (b"GIF8", "a GIF picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "a rich-text document"),
];

pub fn text_of(source: impl Read, limit: Bytes) -> Result<String, Fault> {
    let mut bytes = read_within(source, limit, Fault::Io)?;
    for _ in 0..MOST_GZIP_LAYERS {
        if bytes.starts_with(GZIP) {
            bytes = read_within(MultiGzDecoder::new(&bytes[..]), limit, Fault::Gzip)?;
        }
    }
    if let Some((_, kind)) = OTHER_KINDS.iter().find(|kind| bytes.starts_with(kind.0)) {
        return Err(Fault::OtherKind(kind));
    }
    let mut text = match utf16_order(&bytes) {
        Some(unit) => {
            let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
            char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        }
        None => String::from_utf8(bytes).unwrap_or_else(|error| utf8_or_latin1(error.as_bytes())),
    };
    // Padding and DOS's end-of-file mark.
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    if text.contains('\0') {
        return Err(Fault::OtherKind("binary data"));
    }
    if text.contains('\x1b') {
        text = without_colour_codes(&text);
    }
    Ok(if text.is_ascii() { text } else { text.chars().filter_map(plain).collect() })
}

fn read_within(
    source: impl Read,
    limit: Bytes,
    fault: fn(std::io::Error) -> Fault,
) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    source.take(limit.0.saturating_add(1)).read_to_end(&mut bytes).map_err(fault)?;
    if bytes.len() as u64 > limit.0 { Err(Fault::TooLarge(limit)) } else { Ok(bytes) }
}

/// By the byte-order mark, or else by the zero halves of ASCII characters.
fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// Edited files mix the two, so only the bytes that are not UTF-8 are taken as Latin-1.
fn utf8_or_latin1(bytes: &[u8]) -> String {
    // Windows puts punctuation where Latin-1 has control codes.
    const WINDOWS: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
    let latin1 = |&byte: &u8| match byte {
        0x80..=0x9F => WINDOWS.chars().nth(usize::from(byte - 0x80)).unwrap_or(' '),
        _ => char::from(byte),
    };
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(latin1)))
        .collect()
}

/// Text copied from a terminal may carry them.
fn without_colour_codes(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        kept.extend(after_numbers.strip_prefix('m').map_or(["\x1b[", piece], |rest| ["", rest]));
    }
    kept
}

/// Undoes what web pages and word processors do to characters.
fn plain(character: char) -> Option<char> {
    match character {
        '\u{FEFF}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' => None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{2212}' | '\u{2010}' | '\u{2011}' => Some('-'),
        _ if !character.is_ascii() && character.is_whitespace() => Some(' '),
        _ => Some(character),
    }
}
