//! File access through the operating system.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub use std::fs::{remove_file as remove, rename};

use crate::atomic;
pub use crate::{atomic::write, source::display_name};

pub fn data_folder() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "lifescope")?.data_dir().to_owned())
}

pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Returns the file's size in bytes, or `None` if there is no such file.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.len())
}

/// Returns the path to which a file opened from `path` is saved again. Standard input, a pipe and a
/// library name have none.
pub fn backing_path(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|file| path != "-" && file.is_file())
}

/// Returns the path that is written when the user asks to save to `path`.
pub fn destination(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.to_owned())
}

/// Writes a file in the data folder, creating its parent folders if need be.
pub fn write_stored(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write(path, |out| {
        fill(out).and_then(|()| out.flush())?;
        // The system's own timestamp is too coarse to order two writes in a row.
        let _ = out.get_ref().set_modified(SystemTime::now());
        Ok(())
    })
}

/// Returns the modification time and name of each file in `folder`.
pub fn list(folder: &Path) -> impl Iterator<Item = (SystemTime, String)> + use<> {
    let entry = |file: fs::DirEntry| {
        Some((file.metadata().ok()?.modified().ok()?, file.file_name().into_string().ok()?))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry)
}

/// Sets a file's modification time.
pub fn set_time(path: &Path, time: SystemTime) -> io::Result<()> {
    File::options().write(true).open(path)?.set_modified(time)
}

/// Removes the half-written files that a killed process left in `folder`.
pub fn remove_unfinished(folder: &Path) {
    atomic::remove_abandoned(folder, "");
}

/// Returns the paths in `folder` and its subfolders. Hidden ones are left out, and links to folders
/// are not followed.
pub fn walk(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    fs::read_dir(folder)?;
    let is_shown =
        |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown);
    Ok(entries.flatten().map(walkdir::DirEntry::into_path))
}

/// Returns the size and the modification time of an ordinary file. Reading any other, such as a
/// pipe, could wait for ever.
pub fn size_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
    // serde cannot serialise a time before the epoch.
    Some((file.len(), file.modified().ok()?.max(SystemTime::UNIX_EPOCH)))
}
