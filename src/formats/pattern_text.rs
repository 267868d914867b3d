//! Converts a [`Pattern`] from and to text, for callers of the library.

use std::{fmt, str::FromStr};

use super::{Document, Format, ReadError, ReadOptions, read, write::write_macrocell};
use crate::life::{MemoryLimit, Metadata, Pattern};

/// Reads a pattern in any format that the program reads, which is recognised by its content: RLE,
/// macrocell, plaintext, Life 1.05 or 1.06, MCell, an apgcode, or a matrix of 0s and 1s. The
/// pattern's name and comments are not kept.
impl FromStr for Pattern {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Ok(read(text.as_bytes(), ReadOptions::default())?.document.pattern)
    }
}

/// Writes RLE, with the pattern's position and generation. A pattern whose cells would take more
/// than 2 GiB one by one is written as macrocell instead.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let document = Document { pattern: self.clone(), metadata: Metadata::default() };
        let mut text = Vec::new();
        if Format::Rle.write(&mut text, &document, MemoryLimit::DEFAULT).is_err() {
            write_macrocell(&mut text, &document, None).map_err(|_| fmt::Error)?;
        }
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
