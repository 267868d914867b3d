//! Named bytes that last from one start to the next: the files of the user's data folder.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::PathBuf,
    time::SystemTime,
};

use bevy::prelude::Resource;

use crate::{atomic, source::shown};

#[derive(Resource, Clone)]
pub struct Store(pub PathBuf);

impl Store {
    pub fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "lifescope")?;
        Some(Self(folders.data_dir().to_owned()))
    }

    pub fn shown(&self, name: &str) -> String {
        shown(&self.0.join(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.join(name).exists()
    }

    pub fn size(&self, name: &str) -> u64 {
        self.0.join(name).metadata().map_or(0, |file| file.len())
    }

    pub fn read(&self, name: &str) -> io::Result<impl BufRead + use<>> {
        File::open(self.0.join(name)).map(BufReader::new)
    }

    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> io::Result<()> {
        let path = self.0.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        atomic::write(&path, |out| {
            fill(out).and_then(|()| out.flush())?;
            // The system's own stamp is too coarse to order two writes in a row.
            let _ = out.get_ref().set_modified(SystemTime::now());
            Ok(())
        })
    }

    /// The names in a folder with the times they were written, newest first.
    pub fn list(&self, folder: &str) -> Vec<(SystemTime, String)> {
        let entry = |file: fs::DirEntry| {
            let name = format!("{folder}/{}", file.file_name().to_str()?);
            Some((file.metadata().ok()?.modified().ok()?, name))
        };
        let files = fs::read_dir(self.0.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> = files.filter_map(entry).collect();
        names.sort_unstable_by(|a, b| b.cmp(a));
        names
    }

    pub fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(name), self.0.join(to))
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }

    /// Clears away what a killed window left half written.
    pub fn tidy(&self, folder: &str) {
        atomic::remove_abandoned(&self.0.join(folder), "");
    }

    /// Renames what cannot be used, so that it is never overwritten. Returns what to tell the user.
    pub fn set_aside(&self, name: &str, why: impl Display) -> io::Result<String> {
        let mut names = (1..10_000).map(|number| format!("{name}.set-aside-{number}"));
        let aside = names.find(|aside| !self.has(aside)).ok_or(io::ErrorKind::AlreadyExists)?;
        self.rename(name, &aside)?;
        Ok(format!("A saved file was set aside as {}: {why}", self.shown(&aside)))
    }
}
