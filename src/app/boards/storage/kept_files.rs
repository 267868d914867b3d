//! The files of the patterns that the user has kept, in the data folder.
//!
//! A pattern's name is its file's stem. Characters that some system does not allow there are written
//! as in a URL, so `c/7` is `c%2F7.rle`.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::{
    app::platform::{
        FileStore,
        listing::{ListedFile, pattern_files},
    },
    formats::split_pattern_name,
    text::{fold_for_search, one_line},
};

pub const KEPT_FOLDER: &str = "patterns";
/// A longer stem, with a number and an extension, would not fit in the name of a backup's entry.
const MAX_STEM_BYTES: usize = 72;

pub fn list(store: &FileStore) -> Vec<ListedFile> {
    pattern_files(&store.path(KEPT_FOLDER)).map(|listing| listing.files).unwrap_or_default()
}

pub fn paths(store: &FileStore) -> Vec<PathBuf> {
    list(store).into_iter().map(|file| file.path).collect()
}

pub fn name_of(path: &Path) -> String {
    let stem = split_pattern_name(path).unwrap_or_default().0;
    one_line(&percent_decode_str(stem).decode_utf8_lossy())
}

/// Returns the file name for a pattern's name. `ending` is its extension, with the dot.
pub fn file_name(name: &str, ending: &str) -> String {
    stem_for(name) + ending
}

fn stem_for(name: &str) -> String {
    let mut stem = String::new();
    for letter in one_line(name).trim().chars() {
        let is_reserved = r#"/\:*?"<>|%"#.contains(letter) || letter == '.' && stem.is_empty();
        let text = if is_reserved { format!("%{:02X}", letter as u32) } else { letter.into() };
        if stem.len() + text.len() > MAX_STEM_BYTES {
            break;
        }
        stem += &text;
    }
    if stem.is_empty() { "Stamp".into() } else { stem }
}

/// Returns a path in `folder` for this name, with a number added if one of `others` has the name.
pub fn unused_path(folder: &Path, name: &str, ending: &str, others: &[PathBuf]) -> PathBuf {
    // Some systems do not tell capitals from small letters, or one form of an accent from another.
    let key = |path: &Path| fold_for_search(&name_of(path));
    let taken = Vec::from_iter(others.iter().map(|other| key(other)));
    let stem = stem_for(name);
    let numbers =
        std::iter::once(String::new()).chain((2..).map(|number: u32| format!(" {number}")));
    let mut paths = numbers.map(|number| folder.join(format!("{stem}{number}{ending}")));
    paths.find(|path| !taken.contains(&key(path))).unwrap_or_default()
}
