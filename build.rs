//! Lists the files that `src/assets.rs` embeds.

use std::{env, error::Error, fmt::Write, fs, io, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?;
    for (folder, extension) in [("lessons", "toml"), ("patterns", "rle"), ("themes", "toml")] {
        println!("cargo::rerun-if-changed=assets/{folder}");
        let mut code = String::from("&[\n");
        for stem in stems(&Path::new("assets").join(folder), extension)? {
            let path = format!("/assets/{folder}/{stem}.{extension}");
            let bytes = format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))"#);
            writeln!(code, "    ({stem:?}, {bytes}),")?;
        }
        fs::write(Path::new(&out_dir).join(format!("{folder}.rs")), code + "]\n")?;
    }
    Ok(())
}

/// Returns the stems of the files with `extension`, sorted by file name. Hidden files are left out,
/// because editors and file managers create some with the same extension.
pub(crate) fn stems(folder: &Path, extension: &str) -> io::Result<Vec<String>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension() == Some(extension.as_ref()) && path.is_file());
    paths.sort();
    let stems = paths.iter().filter_map(|path| path.file_stem()?.to_str());
    Ok(stems.filter(|stem| !stem.starts_with('.')).map(String::from).collect())
}
