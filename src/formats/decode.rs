//! Turns a file's bytes into text, by decompressing them and detecting their encoding.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::GzDecoder;

use super::error::ReadErrorKind;
use crate::{cancel::stop_if_cancelled, life::Bytes};

const GZIP: &[u8] = b"\x1f\x8b";
/// A file is sometimes compressed again in transit, but an endless chain must not be followed.
const MAX_GZIP_LAYERS: usize = 3;

/// The first bytes of file types that people open by mistake, with a name for each.
const OTHER_FILE_TYPES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a zip archive or a spreadsheet workbook"),
    (b"\x89PNG", "a PNG picture"),
    (b"GIF8", "a GIF picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "a rich-text document"),
];

/// Reads all of `source` as text. Fails if it exceeds `limit`, before or after decompression.
pub fn decode_text(source: impl Read, limit: Bytes) -> Result<String, ReadErrorKind> {
    decode(read_bytes(source, limit)?)
}

/// Reads all of `source`, and undoes any gzip.
pub fn read_bytes(source: impl Read, limit: Bytes) -> Result<Vec<u8>, ReadErrorKind> {
    let mut bytes = Vec::new();
    append(source, &mut bytes, limit, |error| match error.kind() {
        io::ErrorKind::IsADirectory => ReadErrorKind::OtherFileType("a folder"),
        _ => ReadErrorKind::Io(error),
    })?;
    for _ in 0..MAX_GZIP_LAYERS {
        if bytes.starts_with(GZIP) {
            bytes = decompress(&bytes, limit)?;
        }
    }
    Ok(bytes)
}

pub fn decode(bytes: Vec<u8>) -> Result<String, ReadErrorKind> {
    if let Some((_, kind)) =
        OTHER_FILE_TYPES.iter().find(|(signature, _)| bytes.starts_with(signature))
    {
        return Err(ReadErrorKind::OtherFileType(kind));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // ASCII lines tell the detector nothing, and it is slow on them.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    let mut text = match detector.guess(None, Utf8Detection::Allow).decode(&bytes).0 {
        // A large text that is already UTF-8 must not be copied.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|_| ReadErrorKind::Binary)?
        }
        text => text.into_owned(),
    };
    // Remove any padding, and the end-of-file character of DOS.
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    if text.contains('\0') { Err(ReadErrorKind::Binary) } else { Ok(text) }
}

/// Decompresses every member of a gzip file. Archives and old transfers pad the file with zeros.
fn decompress(mut compressed: &[u8], limit: Bytes) -> Result<Vec<u8>, ReadErrorKind> {
    let mut bytes = Vec::new();
    while compressed.iter().any(|&byte| byte != 0) {
        append(GzDecoder::new(&mut compressed), &mut bytes, limit, ReadErrorKind::Gzip)?;
    }
    Ok(bytes)
}

/// Appends all of `source` to `bytes`, in chunks so that a cancelled job stops soon.
fn append(
    mut source: impl Read,
    bytes: &mut Vec<u8>,
    limit: Bytes,
    wrap_error: fn(io::Error) -> ReadErrorKind,
) -> Result<(), ReadErrorKind> {
    const CHUNK: u64 = 1 << 20;
    loop {
        stop_if_cancelled();
        let read = source.by_ref().take(CHUNK).read_to_end(bytes).map_err(wrap_error)?;
        if bytes.len() as u64 > limit.0 {
            return Err(ReadErrorKind::TooLarge(limit));
        } else if (read as u64) < CHUNK {
            return Ok(());
        }
    }
}
