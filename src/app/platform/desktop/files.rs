//! The system's files.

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

/// `None` if there is no such file.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.len())
}

/// Where a file that was opened is saved again. `None` for standard input, a pipe or a library name.
pub fn home(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|file| path != "-" && file.is_file())
}

/// Where a file that the user names is saved.
pub fn destination(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.to_owned())
}

/// Writes a file of the data folder.
pub fn store(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write(path, |out| {
        fill(out).and_then(|()| out.flush())?;
        // The system's own stamp is too coarse to order two writes in a row.
        let _ = out.get_ref().set_modified(SystemTime::now());
        Ok(())
    })
}

/// The names in a folder, with the times they were written.
pub fn list(folder: &Path) -> impl Iterator<Item = (SystemTime, String)> + use<> {
    let entry = |file: fs::DirEntry| {
        Some((file.metadata().ok()?.modified().ok()?, file.file_name().into_string().ok()?))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry)
}

/// Clears away what a killed window left half written.
pub fn tidy(folder: &Path) {
    atomic::remove_abandoned(folder, "");
}
