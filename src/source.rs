//! Opens the FILE argument of the command line, which is a path, `-` for standard input, or the
//! name of a library pattern.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use same_file::Handle;

use crate::{
    formats::{self, LoadedDocument, ReadError, ReadOptions},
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

/// Returns `path` as it should be shown to the user.
pub fn display_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { one_line(&path.to_string_lossy()) }
}

/// Returns `path` if it is the name of a library pattern, and no file has that name.
pub fn library_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| !path.exists() && library::find(name).is_some())
}

/// Returns whether writing `output` would replace `input`, which may have another name or be `-`.
pub fn is_same_file(input: &Path, output: &Path) -> bool {
    // Opening a pipe to look at it could wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let input = if input == "-" { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}

/// Reads the pattern that `path` names.
pub fn open(path: &Path, options: ReadOptions) -> Result<LoadedDocument, OpenError> {
    open_with(|| File::open(path), path, options)
}

/// Reads a pattern like [`open`], but opens the file with `open_file`. A browser needs this,
/// because it has no file system.
pub fn open_with<R: Read>(
    open_file: impl FnOnce() -> io::Result<R>,
    path: &Path,
    options: ReadOptions,
) -> Result<LoadedDocument, OpenError> {
    let loaded = match (path != "-").then(open_file) {
        None => formats::read(io::stdin().lock(), options),
        Some(Ok(file)) => formats::read(file, options),
        Some(Err(error)) => match library_name(path).and_then(library::find) {
            Some(entry) => formats::read(&*entry.rle(), options),
            None if error.kind() == io::ErrorKind::NotFound => {
                return Err(OpenError::Missing(display_name(path)));
            }
            None => Err(error.into()),
        },
    };
    loaded.map_err(|error| OpenError::Unreadable(display_name(path), error))
}
