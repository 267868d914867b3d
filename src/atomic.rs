//! Writes a file so that a failure leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

const PREFIX: &str = ".lifescope-";
const SUFFIX: &str = ".partial";
/// The most symbolic links that are followed. It is more than any system follows, so a loop of
/// links ends in the system's own error.
const MAX_LINKS: usize = 64;

/// Locks the list of the temporary files that this process has made, and that may still exist.
fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fills a temporary file beside `path`, then moves it into place.
pub fn write<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T, E>,
) -> Result<T, E> {
    let fill_file = |file: &File| -> Result<T, E> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        let output = fill(&mut out)?;
        out.flush()?;
        Ok(output)
    };
    // If the path is a symbolic link, its target is replaced or created, and the link stays.
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        #[cfg(unix)]
        if let Some(stream) = open_descriptor(&path) {
            return fill_file(&stream?);
        }
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.parent().unwrap_or(&path).join(target);
    }
    let existing = match fs::metadata(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    match &existing {
        // A device or a pipe must be written to, not replaced.
        Some(found) if !found.is_file() => return fill_file(&File::create(path)?),
        Some(found) if found.permissions().readonly() => {
            return Err(
                io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into()
            );
        }
        _ => {}
    }
    let folder = path.parent().unwrap_or(&path);
    fs::metadata(folder)?;
    remove_abandoned(folder, SUFFIX);
    let temporary =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |name| {
            let mut temporary_files = temporary_files();
            temporary_files.retain(|earlier| earlier.exists());
            File::create_new(name).inspect(|_| temporary_files.push(name.into()))
        })?;
    // The lock marks the file as in use. Where locking fails, no file counts as abandoned either.
    let _ = temporary.as_file().lock();
    if let Some(found) = existing {
        ignore_unsupported(temporary.as_file().set_permissions(found.permissions()))?;
    }
    let output = fill_file(temporary.as_file())?;
    ignore_unsupported(temporary.as_file().sync_all())?;
    temporary.persist(path).map_err(|failure| failure.error)?;
    Ok(output)
}

/// Opens `path` if it is `/dev/fd/1` or the like. Those are streams that the shell has opened, and
/// they may hold earlier output that must be kept.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;
    let descriptors = fs::canonicalize("/dev/fd").ok()?;
    fs::canonicalize(path.parent()?).ok().filter(|folder| *folder == descriptors)?;
    Some(match path.file_name()?.to_str()? {
        // A duplicated descriptor shares its position with whatever else writes to the stream.
        "1" => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        "2" => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => File::options().append(true).open(path),
    })
}

/// Treats "not supported" as success, since network shares may support neither syncing nor
/// permissions.
fn ignore_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| match error.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        #[cfg(unix)]
        _ if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) => Ok(()),
        _ => Err(error),
    })
}

/// Deletes this process's temporary files, and prevents new ones until `exit` has ended the
/// process.
pub fn remove_temporary_files_and_exit(exit: impl FnOnce()) {
    let temporary_files = temporary_files();
    temporary_files.iter().for_each(|path| _ = fs::remove_file(path));
    exit();
}

/// Deletes the temporary files that killed processes left in `folder`. A process that is still
/// writing holds a lock on its file.
pub fn remove_abandoned(folder: &Path, suffix: &str) {
    let is_abandoned = |file: File| {
        let found = file.metadata().ok()?;
        // A file that is empty and new may be about to be locked.
        let has_begun =
            found.len() > 0 || found.modified().ok()?.elapsed().ok()? > Duration::from_secs(5);
        (has_begun && file.try_lock().is_ok()).then_some(())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(suffix))
            && File::open(entry.path()).ok().and_then(is_abandoned).is_some()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("board.rle");
        write(&path, |out| out.write_all(b"old")).unwrap();
        let failed = write(&path, |out| {
            out.write_all(&[0; 1 << 20])?;
            Err::<(), _>(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_stays_a_link_whether_or_not_its_target_exists() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("boards")).unwrap();
        for (link, target) in [("latest", "boards/b"), ("boards/b", "c"), ("circle", "circle")] {
            std::os::unix::fs::symlink(target, at(link)).unwrap();
        }
        for text in ["made", "replaced"] {
            write(&at("latest"), |out| out.write_all(text.as_bytes())).unwrap();
            assert_eq!(fs::read_to_string(at("boards/c")).unwrap(), text);
        }
        assert!(write(&at("circle"), |out| out.write_all(b"o!")).is_err());
        assert!(["latest", "boards/b", "circle"].iter().all(|link| at(link).is_symlink()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn being_unable_to_sync_is_no_failure_but_a_lost_write_is() {
        let refused = File::open("/dev/null").unwrap().sync_all();
        assert!(refused.is_err() && ignore_unsupported(refused).is_ok());
        for (code, is_harmless) in
            [(libc::ENOTSUP, true), (libc::EIO, false), (libc::ENOSPC, false)]
        {
            let outcome = ignore_unsupported(Err(io::Error::from_raw_os_error(code)));
            assert_eq!(outcome.is_ok(), is_harmless);
        }
    }

    #[test]
    fn a_write_clears_away_a_killed_writers_file_but_not_a_living_ones() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at(".lifescope-abc123.partial"), "x = 3").unwrap();
        fs::write(at(".lifescope-backup"), "mine").unwrap();
        write(&at("slow.rle"), |out| {
            out.write_all(&[b'o'; 1 << 17])?;
            write(&at("quick.rle"), |out| out.write_all(b"o!"))
        })
        .unwrap();
        let mut names: Vec<_> =
            fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, [".lifescope-backup", "quick.rle", "slow.rle"]);
    }
}
