//! The files in the user's data folder, which last from one launch to the next.

use std::{
    fmt::Display,
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::files;

/// A folder whose files are named relative to it. Without this resource, the app stores nothing.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct FileStore(pub PathBuf);

impl FileStore {
    pub fn in_data_folder() -> Option<Self> {
        files::data_folder().map(Self)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn display_path(&self, name: &str) -> String {
        files::display_name(&self.path(name))
    }

    pub fn exists(&self, name: &str) -> bool {
        self.size(name).is_some()
    }

    pub fn size(&self, name: &str) -> Option<u64> {
        files::size(&self.path(name))
    }

    pub fn read(&self, name: &str) -> io::Result<impl BufRead + use<>> {
        files::open(&self.path(name)).map(BufReader::new)
    }

    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        files::write_stored(&self.path(name), fill)
    }

    /// Returns the modification time and name of each file in `folder`, newest first.
    pub fn list(&self, folder: &str) -> Vec<(SystemTime, String)> {
        let in_folder = |(time, name)| (time, format!("{folder}/{name}"));
        let mut names: Vec<_> = files::list(&self.path(folder)).map(in_folder).collect();
        names.sort_unstable_by(|a, b| b.cmp(a));
        names
    }

    pub fn set_time(&self, name: &str, time: SystemTime) -> io::Result<()> {
        files::set_time(&self.path(name), time)
    }

    pub fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        files::rename(self.path(name), self.path(to))
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        files::remove(self.path(name))
    }

    /// Removes the half-written files that a killed process left in `folder`.
    pub fn remove_unfinished(&self, folder: &str) {
        files::remove_unfinished(&self.path(folder));
    }

    /// Renames an unusable file, so that it is never overwritten. Returns a message for the user.
    pub fn set_aside(&self, name: &str, why: impl Display) -> io::Result<String> {
        let mut names = (1..10_000).map(|number| format!("{name}.set-aside-{number}"));
        let aside = names.find(|aside| !self.exists(aside)).ok_or(io::ErrorKind::AlreadyExists)?;
        self.rename(name, &aside)?;
        Ok(format!("A saved file was set aside as {}: {why}", self.display_path(&aside)))
    }
}
