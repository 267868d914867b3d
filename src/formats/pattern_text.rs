//! Converts a [`Pattern`] from and to text, for callers of the library.

use std::{fmt, io::Read, str::FromStr};

use super::{Document, Format, ReadError, ReadOptions, read, write::write_macrocell};
use crate::life::{MemoryLimit, Metadata, Pattern};

impl Pattern {
    /// Reads a pattern file of up to 256 MiB, which may be gzipped or zipped. The format is recognised by the
    /// content: RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, an apgcode, or a matrix of 0s
    /// and 1s. The pattern's name and comments are not kept. A rule table must be built in, follow the
    /// pattern, or be in the same zip.
    ///
    /// Also returns the notes that the program would print, about anything that may have been read
    /// differently from how its author meant it, such as an RLE that seems to be cut short.
    pub fn read(source: impl Read) -> Result<(Self, Vec<String>), ReadError> {
        let loaded = read(source, ReadOptions::default())?;
        Ok((loaded.document.pattern, loaded.warnings))
    }
}

/// Reads a pattern in any format, as [`Pattern::read`] does, but without its notes.
impl FromStr for Pattern {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Ok(Self::read(text.as_bytes())?.0)
    }
}

/// Writes RLE, with the pattern's position and generation. A pattern whose cells would take more
/// than 2 GiB one by one is written as macrocell instead.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let document = Document { pattern: self.clone(), metadata: Metadata::default() };
        let mut text = Vec::new();
        if Format::Rle.write(&mut text, &document, MemoryLimit::DEFAULT).is_err() {
            write_macrocell(&mut text, &document).map_err(|_| fmt::Error)?;
        }
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
