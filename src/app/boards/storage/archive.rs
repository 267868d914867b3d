//! The backup file, which holds the user's work from the data folder.
//!
//! It is a tar archive, compressed with gzip. Version 2 has these entries in order:
//!
//! 1. `lifescope-backup`, which holds the version as text;
//! 2. the records, such as `progress.toml`;
//! 3. each board that holds work, after the cell files that it refers to;
//! 4. each kept pattern, in `patterns/` without subfolders. Version 1 has none.
//!
//! Every entry has the name and the time that its file has in the data folder.

use std::{
    collections::HashSet,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::{
    format::{BOARDS_FOLDER, CELLS_FOLDER, board_files, current_header},
    kept_files::{self, KEPT_FOLDER},
};
use crate::{
    app::platform::{FileStore, files, listing::ListedFile},
    cancel::stop_if_cancelled,
    formats::{INPUT_LIMIT, split_pattern_name},
    life::Bytes,
};

pub const EXTENSION: &str = "lifescope";
const VERSION_ENTRY: &str = "lifescope-backup";
const VERSION: &str = "2";
const READABLE_VERSIONS: [&str; 2] = ["1", VERSION];
const MAX_UNPACKED: Bytes = Bytes::mebibytes(4096);
const MAX_RECORD: Bytes = Bytes::mebibytes(16);
const MAX_ENTRIES: usize = 100_000;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("it is not a Lifescope backup")]
    NotABackup,
    #[error("it was made by a newer Lifescope")]
    Newer,
    #[error("it is incomplete or damaged")]
    Damaged,
    #[error("a backup may hold {MAX_UNPACKED} in 100,000 files, and this is more")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The stored files that go into a backup.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    /// Each file's name and time.
    pub files: Vec<(String, SystemTime)>,
    pub board_count: u64,
    pub pattern_count: u64,
}

impl Contents {
    pub fn of(store: &FileStore, records: &[&str]) -> Self {
        let now = SystemTime::now();
        let records = records.iter().filter(|name| store.exists(name));
        let mut contents = Self {
            files: records.map(|&name| (name.into(), now)).collect(),
            board_count: 0,
            pattern_count: 0,
        };
        let mut cell_files = HashSet::new();
        for (time, name) in board_files(store).filter(|(_, name)| is_stored_name(name)) {
            // A file of another version may hold work too.
            let header = current_header(store, &name);
            if header.as_ref().is_none_or(|header| header.summary.holds_work) {
                let cells = header.into_iter().flat_map(|header| header.cell_files);
                let cells = cells.filter(|cells| {
                    is_stored_name(cells) && store.exists(cells) && cell_files.insert(cells.clone())
                });
                contents.files.extend(cells.map(|cells| (cells, now)).chain([(name, time)]));
                contents.board_count += 1;
            }
        }
        for ListedFile { path, modified, .. } in kept_files::list(store) {
            if let Some(name) = path.strip_prefix(&store.0).ok().and_then(Path::to_str) {
                contents.files.push((name.into(), modified));
                contents.pattern_count += 1;
            }
        }
        contents
    }

    pub fn write(&self, store: &FileStore, out: impl Write) -> Result<(), ArchiveError> {
        let size_of = |name| store.size(name).unwrap_or(0);
        let total: u64 = self.files.iter().map(|(name, _)| size_of(name)).sum();
        if total > MAX_UNPACKED.0 || self.files.len() > MAX_ENTRIES {
            return Err(ArchiveError::TooLarge);
        }
        let mut archive = tar::Builder::new(GzEncoder::new(out, Compression::fast()));
        let mut append = |name: &str, time: SystemTime, size, data: &mut dyn Read| {
            let mut header = tar::Header::new_gnu();
            header.set_size(size);
            header.set_mode(0o644);
            header.set_mtime(
                time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs(),
            );
            archive.append_data(&mut header, name, data)
        };
        append(VERSION_ENTRY, SystemTime::now(), VERSION.len() as u64, &mut VERSION.as_bytes())?;
        for (name, time) in &self.files {
            // A record may be replaced at any moment, so the size is that of what was read.
            let mut bytes = Vec::new();
            store.read(name)?.read_to_end(&mut bytes)?;
            let name = kept_pattern(name).map_or(name.clone(), |(name, ending)| {
                format!("{KEPT_FOLDER}/{}", kept_files::file_name(&name, ending))
            });
            append(&name, *time, bytes.len() as u64, &mut &*bytes)?;
        }
        archive.into_inner()?.finish()?;
        Ok(())
    }
}

/// What a backup has given.
#[derive(Default, Serialize, Deserialize)]
pub struct Restored {
    pub new_boards: u64,
    pub known_boards: u64,
    pub new_patterns: u64,
    /// The name and the bytes of each record, which have yet to be merged.
    pub records: Vec<(String, Vec<u8>)>,
}

/// Returns the names of the stored files that a backup must not overwrite.
pub fn names_in_use(store: &FileStore) -> HashSet<String> {
    [BOARDS_FOLDER, CELLS_FOLDER]
        .into_iter()
        .flat_map(|folder| store.list(folder))
        .map(|(_, name)| name)
        .collect()
}

/// Adds the boards of the backup at `path` to `store`, except for the files named `in_use`. Adds its
/// patterns too, unless one of the files `kept` is the same.
pub fn restore(
    path: &Path,
    store: &FileStore,
    in_use: &HashSet<String>,
    mut kept: Vec<PathBuf>,
) -> Result<Restored, ArchiveError> {
    // The checksum comes last, so nothing is written until the whole file has been read once.
    read_entries(path, |_, _, _| Ok(()))?;
    let mut restored = Restored::default();
    let read_all = |data: &mut dyn Read| {
        let mut bytes = Vec::new();
        data.read_to_end(&mut bytes).map(|_| bytes)
    };
    let known: HashSet<_> =
        kept.iter().flat_map(|path| read_all(&mut files::open(path)?)).collect();
    read_entries(path, |name, time, data| {
        let is_board = name.starts_with(BOARDS_FOLDER);
        if !name.contains('/') {
            restored.records.push((name.into(), read_all(data)?));
        } else if let Some((name, ending)) = kept_pattern(name) {
            let bytes = read_all(data)?;
            if !known.contains(&bytes) {
                let path = kept_files::unused_path(&store.path(KEPT_FOLDER), &name, ending, &kept);
                files::write_stored(&path, |out| out.write_all(&bytes))?;
                kept.push(path);
                restored.new_patterns += 1;
            }
        } else if in_use.contains(name) {
            restored.known_boards += u64::from(is_board);
        } else {
            store.write(name, |out| io::copy(data, out).map(drop))?;
            // Of two files for one board the newer counts, so an old one must not look new.
            if is_board {
                store.set_time(name, time)?;
                restored.new_boards += 1;
            }
        }
        Ok(())
    })?;
    Ok(restored)
}

/// Calls `visit` with the name, the time and the data of each entry after the version.
fn read_entries(
    path: &Path,
    mut visit: impl FnMut(&str, SystemTime, &mut dyn Read) -> io::Result<()>,
) -> Result<(), ArchiveError> {
    let mut archive = tar::Archive::new(GzDecoder::new(files::open(path)?));
    // Raw entries leave out the extensions for long names, which are read whatever their size.
    let mut entries = archive.entries()?.raw(true);
    let first = entries.next().and_then(Result::ok);
    let first = first.filter(|entry| *entry.path_bytes() == *VERSION_ENTRY.as_bytes());
    let version = io::read_to_string(first.ok_or(ArchiveError::NotABackup)?.take(16));
    if !READABLE_VERSIONS.contains(&&*version.map_err(|_| ArchiveError::Damaged)?) {
        return Err(ArchiveError::Newer);
    }
    let mut total = 0u64;
    let mut records_total = 0u64;
    for (index, entry) in entries.enumerate() {
        stop_if_cancelled();
        let mut entry = entry.map_err(|_| ArchiveError::Damaged)?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        total = total.saturating_add(entry.size());
        records_total =
            records_total.saturating_add(if name.contains('/') { 0 } else { entry.size() });
        if total > MAX_UNPACKED.0 || index >= MAX_ENTRIES {
            return Err(ArchiveError::TooLarge);
        }
        let is_pattern = kept_pattern(&name).is_some() && entry.size() <= INPUT_LIMIT.0;
        if !(is_stored_name(&name) || is_pattern) || records_total > MAX_RECORD.0 {
            return Err(ArchiveError::Damaged);
        }
        let age = Duration::from_secs(entry.header().mtime().unwrap_or(0));
        let now = SystemTime::now();
        visit(
            &name,
            SystemTime::UNIX_EPOCH.checked_add(age).map_or(now, |time| time.min(now)),
            &mut entry,
        )?;
    }
    let rest = io::copy(&mut archive.into_inner().take(1 << 20), &mut io::sink());
    rest.map(drop).map_err(|_| ArchiveError::Damaged)
}

/// Returns the name and the ending of a kept pattern, if `name` is the file of one.
fn kept_pattern(name: &str) -> Option<(String, &str)> {
    let path = Path::new(name).strip_prefix(KEPT_FOLDER).ok()?;
    Some((kept_files::name_of(path), split_pattern_name(path)?.1))
}

/// Returns whether the app could have given a file this name. No such name leaves the data folder.
fn is_stored_name(name: &str) -> bool {
    let (folder, file) = name.split_once('/').unwrap_or(("", name));
    let extensions: &[&str] = match folder {
        BOARDS_FOLDER => &[".board", ".rle"],
        CELLS_FOLDER => &[".cells"],
        _ if file == name => &[".toml"],
        _ => &[],
    };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
    file.bytes().all(is_plain) && extensions.iter().any(|extension| file.ends_with(extension))
}
