//! Settings and scores as versioned TOML files, shared between windows.

use std::{
    fmt::Display,
    fs,
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    app::{lesson::Scores, notices::Notice, settings::Settings},
    atomic,
    source::shown,
};

const VERSION: u32 = 1;

pub trait Record: Default + PartialEq + Serialize + DeserializeOwned {
    const FILE: &str;

    /// Keeps what another window has added to the file.
    fn merged_with(self, on_disk: Self) -> Self;
}

impl Record for Settings {
    const FILE: &str = "settings.toml";

    fn merged_with(self, on_disk: Self) -> Self {
        let mut merged = Self {
            recent_files: on_disk.recent_files,
            tour_offered: self.tour_offered || on_disk.tour_offered,
            ..self
        };
        self.recent_files.into_iter().rev().for_each(|path| merged.remember(path));
        merged
    }
}

impl Record for Scores {
    const FILE: &str = "progress.toml";

    fn merged_with(mut self, on_disk: Self) -> Self {
        on_disk.best.iter().for_each(|(title, &cells)| self.record(title, cells));
        self
    }
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// Renames a file that cannot be used, so that it is never overwritten. Either way there is
/// something to tell.
pub fn set_aside(path: &Path, why: &dyn Display) -> Result<Notice, Notice> {
    let names = (1..).map(|number| path.with_added_extension(format!("set-aside-{number}")));
    let aside = names.take(10_000).find(|name| !name.exists()).unwrap_or_default();
    match fs::rename(path, &aside) {
        Ok(()) => {
            Ok(Notice::problem(format!("A saved file was set aside as {}: {why}", shown(&aside))))
        }
        Err(error) => Err(Notice::problem(format!(
            "{} cannot be used ({why}) or set aside ({error})",
            shown(path)
        ))),
    }
}

/// The default if there is no file yet. An error means that the file must be left alone.
fn read<R: Record>(path: &Path, notices: &mut Vec<Notice>) -> Result<R, Notice> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(R::default());
        }
        Err(error) => return Err(Notice::problem(format!("Cannot read {}: {error}", shown(path)))),
    };
    let why = match (toml::from_slice(&bytes), toml::from_slice(&bytes)) {
        (Ok(Header { version }), _) if version > VERSION => "it was saved by a newer Lifescope",
        (Ok(_), Ok(record)) => return Ok(record),
        _ => "it is damaged",
    };
    notices.push(set_aside(path, &why)?);
    Ok(R::default())
}

pub fn load<R: Record>(folder: &Path, notices: &mut Vec<Notice>) -> R {
    read(&folder.join(R::FILE), notices).unwrap_or_else(|notice| {
        notices.push(notice);
        R::default()
    })
}

fn save<R: Record>(folder: &Path, record: R, notices: &mut Vec<Notice>) -> Result<(), Notice> {
    let path = folder.join(R::FILE);
    let merged = record.merged_with(read(&path, notices)?);
    let written = toml::to_string(&merged).map_err(io::Error::other).and_then(|text| {
        fs::create_dir_all(folder)?;
        atomic::write(&path, |out| write!(out, "version = {VERSION}\n{text}"))
    });
    written.map_err(|error| Notice::problem(format!("Cannot save {}: {error}", shown(&path))))
}

pub fn save_changed(
    folder: &Path,
    old: (Settings, Scores),
    new: (Settings, Scores),
) -> Vec<Notice> {
    let mut notices = Vec::new();
    let settings = (new.0 != old.0).then(|| save(folder, new.0, &mut notices).err());
    let scores = (new.1 != old.1).then(|| save(folder, new.1, &mut notices).err());
    notices.extend([settings, scores].into_iter().flatten().flatten());
    notices
}
