//! The files in `assets`, which are embedded in the program from lists that `build.rs` generates.

/// Each file's name without its extension, and its contents, in the order of the file names.
type Folder = &'static [(&'static str, &'static [u8])];

pub static LESSONS: Folder = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));
pub static PATTERNS: Folder = include!(concat!(env!("OUT_DIR"), "/patterns.rs"));
pub static THEMES: Folder = include!(concat!(env!("OUT_DIR"), "/themes.rs"));

#[cfg(test)]
#[path = "../build.rs"]
#[allow(dead_code, reason = "only Cargo calls its `main`")]
mod build_script;

#[cfg(test)]
mod tests {
    use std::fs;

    use super::build_script::stems;

    #[test]
    fn stray_files_are_not_embedded_and_the_rest_are_sorted() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let strays = [".DS_Store", "._a.toml", ".toml", "a.toml~", "#a.toml#", "Thumbs.db", "toml"];
        for name in ["b.toml", "c.d.toml", "a.toml"].into_iter().chain(strays) {
            fs::write(path(name), "").unwrap();
        }
        fs::create_dir(path("folder.toml")).unwrap();
        #[cfg(unix)]
        for name in [".#a.toml", "dangling.toml"] {
            std::os::unix::fs::symlink("nowhere", path(name)).unwrap();
        }
        assert_eq!(stems(folder.path(), "toml").unwrap(), ["a", "b", "c.d"]);
    }
}
