//! What FILE means: a file, `-` for standard input, or the name of a library pattern.

use std::{fs::File, io, path::Path};

use crate::{
    formats::{self, Loaded, ReadError, ReadOptions},
    library,
    text::one_line,
};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0}: no such file, and no library pattern of that name")]
    Missing(String),
    #[error("{0}: {1}")]
    Unreadable(String, ReadError),
}

/// A path as it may be shown to the user.
pub fn shown(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { one_line(&path.to_string_lossy()) }
}

/// The library's pattern of this name, unless a file has it.
pub fn library_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| !path.exists() && library::source_of(name).is_some())
}

pub fn open(path: &Path, options: ReadOptions) -> Result<Loaded, OpenError> {
    let loaded = if path == "-" {
        formats::read(io::stdin().lock(), options)
    } else if let Some(bytes) = library_name(path).and_then(library::source_of) {
        formats::read(bytes, options)
    } else {
        match File::open(path) {
            Ok(file) => formats::read(file, options),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(OpenError::Missing(shown(path)));
            }
            Err(error) => Err(error.into()),
        }
    };
    loaded.map_err(|error| OpenError::Unreadable(shown(path), error))
}
