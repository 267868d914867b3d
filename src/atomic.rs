//! Writing a file so that a failure leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
    time::Duration,
};

const PREFIX: &str = ".lifescope-";
const SUFFIX: &str = ".partial";

/// Fills a temporary file beside `path`, then moves it into place.
pub fn write<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<(), E>,
) -> Result<(), E> {
    let fill_file = |file: &File| -> Result<(), E> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        Ok(out.flush()?)
    };
    let existing = fs::metadata(path).ok();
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
    // Through a link, it is the target that is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::metadata(folder)?;
    remove_abandoned(folder, SUFFIX);
    let temporary = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |name| File::create_new(name))?;
    // Where locks are not supported, nothing counts as abandoned either.
    let _ = temporary.as_file().lock();
    if let Some(found) = existing {
        temporary.as_file().set_permissions(found.permissions())?;
    }
    fill_file(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Deletes the temporary files of writers that were killed. A living writer holds a lock on its own.
pub fn remove_abandoned(folder: &Path, suffix: &str) {
    let is_abandoned = |file: File| {
        let found = file.metadata().ok()?;
        // One that is empty and new may be about to be locked.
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
            Err(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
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
