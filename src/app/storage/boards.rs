//! Automatically saved boards: ordinary RLE files whose first comment gives their version.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use crate::{
    formats::{self, Document, Fault, Format, Loaded, ReadError, ReadOptions, WriteError},
    life::{Bytes, LimitError},
    text::one_line,
};

const MARK: &str = "Lifescope autosave, version ";
const VERSION: u32 = 1;

/// A board is deleted once it is both beyond this many and older than [`KEPT_FOR`].
const KEPT: usize = 30;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct SavedBoard {
    pub path: PathBuf,
    pub name: Option<String>,
    pub saved: SystemTime,
}

#[derive(Debug, thiserror::Error)]
pub enum SavedBoardError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is incomplete")]
    Incomplete,
    #[error("it was saved by a newer Lifescope")]
    Newer,
}

impl SavedBoardError {
    /// As opposed to a sound file that cannot be opened just now.
    pub fn is_the_files_fault(&self) -> bool {
        !matches!(
            self,
            Self::Unreadable(ReadError {
                fault: Fault::Io(_) | Fault::Limit(LimitError::Memory { .. }),
                ..
            })
        )
    }
}

fn folder_in(data: &Path) -> PathBuf {
    data.join("boards")
}

pub fn fresh_path(data: &Path) -> PathBuf {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    folder_in(data).join(format!("{}-{}.rle", now.as_micros(), std::process::id()))
}

/// Newest first.
pub fn list(data: &Path) -> Vec<SavedBoard> {
    let files = fs::read_dir(folder_in(data)).into_iter().flatten().flatten();
    let mut files: Vec<(SystemTime, PathBuf)> = files
        .filter(|file| file.path().extension().is_some_and(|extension| extension == "rle"))
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
        .collect();
    files.sort_unstable_by(|a, b| b.cmp(a));
    for (saved, path) in files.split_off(KEPT.min(files.len())) {
        if saved.elapsed().is_ok_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_file(path);
        } else {
            files.push((saved, path));
        }
    }
    files
        .into_iter()
        .map(|(saved, path)| SavedBoard { name: name_in(&path), path, saved })
        .collect()
}

fn name_in(path: &Path) -> Option<String> {
    let lines = BufReader::new(File::open(path).ok()?.take(2048)).lines();
    lines.map_while(Result::ok).find_map(|line| line.strip_prefix("#N ").map(one_line))
}

pub fn write_board(path: &Path, mut document: Document) -> Result<(), WriteError> {
    document.about.comments.insert(0, format!("{MARK}{VERSION}"));
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Format::Rle.save(path, &document, Bytes(u64::MAX))
}

pub fn read_board(path: &Path, memory_limit: Bytes) -> Result<Loaded, SavedBoardError> {
    let mut file = File::open(path).map_err(ReadError::from)?;
    // Whatever was allowed to run must come back, however long its text.
    let mut loaded = formats::read(
        &file,
        ReadOptions { memory_limit, input_limit: Bytes(u64::MAX), rule: None },
    )?;
    let comments = &mut loaded.document.about.comments;
    let version =
        comments.first().and_then(|comment| comment.strip_prefix(MARK)?.parse::<u32>().ok());
    match version {
        Some(version) if version > VERSION => Err(SavedBoardError::Newer),
        Some(_) if ends_whole(&mut file).unwrap_or(false) => {
            comments.remove(0);
            Ok(loaded)
        }
        _ => Err(SavedBoardError::Incomplete),
    }
}

fn ends_whole(file: &mut File) -> io::Result<bool> {
    let mut end = [0; 3];
    file.seek(SeekFrom::End(-3))?;
    file.read_exact(&mut end)?;
    Ok(end.contains(&b'!'))
}
