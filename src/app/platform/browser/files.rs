//! File access through the page, which holds files in memory (see `assets/web/files.js`).
//!
//! Files in the data folder are kept in the browser's storage. Any other file that is written
//! becomes a download.

use std::{
    io::{self, Cursor, ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use web_time::SystemTime;

use super::host;
use crate::source;

const DATA_FOLDER: &str = "stored";

/// Returns the data folder. Iframes have a separate one, so that viewing a page that embeds the app
/// changes nothing in the visitor's own copy.
pub fn data_folder() -> Option<PathBuf> {
    let folder = Path::new(DATA_FOLDER);
    Some(if host::frame_identity().is_some() { folder.join("frames") } else { folder.into() })
}

pub fn display_name(path: &Path) -> String {
    match path.strip_prefix(DATA_FOLDER) {
        Ok(name) => format!("this browser's {}", source::display_name(name)),
        Err(_) => source::display_name(path),
    }
}

pub fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    host::read(&path.to_string_lossy()).map(Cursor::new).ok_or(ErrorKind::NotFound.into())
}

pub fn size(path: &Path) -> Option<u64> {
    host::size(&path.to_string_lossy()).map(|size| size as u64)
}

pub fn backing_path(path: &Path) -> Option<PathBuf> {
    Some(path.into())
}

/// Returns the file name of `path`, because a download has no folder.
pub fn destination(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}

pub fn write<T, E>(path: &Path, fill: impl FnOnce(&mut Vec<u8>) -> Result<T, E>) -> Result<T, E> {
    let mut bytes = Vec::new();
    fill(&mut bytes).inspect(|_| host::write(&path.to_string_lossy(), &bytes))
}

pub fn write_stored(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    write(path, |out| fill(out))
}

pub fn list(folder: &Path) -> impl Iterator<Item = (SystemTime, String)> + use<> {
    let prefix = format!("{}/", folder.display());
    host::paths(&prefix).into_iter().map(move |path| (time(&path), path[prefix.len()..].to_owned()))
}

pub fn walk(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(host::paths(&format!("{}/", folder.display())).into_iter().map(PathBuf::from))
}

pub fn size_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    Some((size(path)?, time(&path.to_string_lossy())))
}

fn time(path: &str) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(host::time(path) as u64)
}

pub fn set_time(path: &Path, time: SystemTime) -> io::Result<()> {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    host::set_time(&path.to_string_lossy(), since_epoch.as_millis() as f64);
    Ok(())
}

pub fn rename(path: PathBuf, to: PathBuf) -> io::Result<()> {
    let is_moved = host::rename(&path.to_string_lossy(), &to.to_string_lossy());
    is_moved.then_some(()).ok_or(ErrorKind::NotFound.into())
}

pub fn remove(path: PathBuf) -> io::Result<()> {
    host::remove(&path.to_string_lossy());
    Ok(())
}

/// Does nothing, because a browser writes a file whole or not at all.
pub fn remove_unfinished(_folder: &Path) {}
