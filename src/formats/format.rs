//! The formats that can be written, with their names and file extensions.

use std::path::Path;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Run-length encoding
    Rle,
    /// Plaintext
    Cells,
    /// Life 1.06
    Life106,
    /// Macrocell
    Mc,
    /// An m x n board of 0s and 1s
    Json,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Rle, Self::Cells, Self::Life106, Self::Mc, Self::Json];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Cells => "plaintext",
            Self::Life106 => "Life 1.06",
            Self::Mc => "macrocell",
            Self::Json => "JSON",
        }
    }

    /// Returns the format's file extensions, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Rle => &["rle"],
            Self::Cells => &["cells"],
            Self::Life106 => &["lif", "life"],
            Self::Mc => &["mc"],
            Self::Json => &["json"],
        }
    }

    /// Returns the format that the extension of `path` implies, ignoring a final `.gz`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
        let extension = name.extension()?;
        Self::ALL.into_iter().find(|format| {
            format.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    }
}

/// Returns whether the name of `path` ends in `.gz`.
pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub const TABLE_ENDING: &str = ".rule";

/// The extensions of the files that are taken for patterns. `.gz` may follow each.
pub const PATTERN_EXTENSIONS: [&str; 9] =
    ["rle", "cells", "lif", "life", "l", "mc", "mcl", "json", "txt"];

/// Splits a pattern file's name into its stem and the rest, such as `.rle.gz`. Returns `None` for a
/// hidden file, and for any other kind of file.
pub fn split_pattern_name(path: &(impl AsRef<Path> + ?Sized)) -> Option<(&str, &str)> {
    let name = path.as_ref().file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
    let unzipped = match name.rsplit_once('.')? {
        (rest, last) if last.eq_ignore_ascii_case("gz") => rest,
        _ => name,
    };
    let (stem, extension) = unzipped.rsplit_once('.')?;
    let is_known = PATTERN_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    is_known.then(|| name.split_at(stem.len()))
}
