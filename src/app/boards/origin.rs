//! Where a board came from, and how its start is made from there.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::backing_file::{BackingFile, modified_time};
use crate::{
    app::{jobs::JobError, platform::rule_tables::open_file},
    formats::{Document, LoadedDocument, ReadOptions},
    life::{Area, COORDINATE_LIMIT, MemoryLimit, Metadata, Pattern, Ruleset, Size, Soup, Symmetry},
    source,
};

/// Autosave stores this type, so it is part of a file format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The cells may exist nowhere else.
    #[default]
    None,
    /// The library pattern of this name.
    Library(String),
    Soup(SeededSoup),
    /// The board's own file.
    File,
    /// The cells exist elsewhere, such as in a link, but cannot be read from there again.
    Elsewhere,
}

/// Everything that is needed to make a soup again. The field guide stores this type too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeededSoup {
    /// The seed is stored as text, because TOML's integers stop at 2^63.
    pub seed: String,
    density: f32,
    symmetry: Symmetry,
    width: u64,
    height: u64,
    /// The rule, with the board's edges and any table of its own.
    rule: String,
}

impl SeededSoup {
    pub fn new(Soup { density, seed, symmetry }: Soup, size: Size, ruleset: Ruleset) -> Self {
        let Size { width, height } = size;
        Self {
            seed: seed.to_string(),
            density,
            symmetry,
            width,
            height,
            rule: format!("{ruleset:#}"),
        }
    }

    pub fn make(&self, limit: MemoryLimit) -> Result<Document, JobError> {
        let Self { density, symmetry, .. } = *self;
        let soup = Soup { density, symmetry, seed: self.seed.parse().unwrap_or_default() };
        let side = |side: u64| side.clamp(1, COORDINATE_LIMIT as u64);
        let size = Size::new(side(self.width), side(self.height));
        let ruleset: Ruleset = self.rule.parse().map_err(JobError::context("No soup"))?;
        let lattice = ruleset.rule.lattice();
        let cells = soup.fill_under(Area::centred(size), ruleset.rule, limit);
        let pattern = cells.and_then(|cells| Pattern::new(cells, ruleset, 0).fitted_to(limit));
        let shape = soup.describe_within(size, lattice);
        let comments = vec![format!("{shape}, density {:.0}%", 100.0 * density)];
        Ok(Document {
            pattern: pattern.map_err(JobError::context("No soup"))?,
            metadata: Metadata { comments, ..Metadata::named(format!("Soup {}", soup.seed)) },
        })
    }
}

/// Reads the pattern at `path`. Standard input, a pipe and a library name give no backing file.
pub fn read_pattern_file(
    path: &Path,
    options: &ReadOptions,
) -> Result<(LoadedDocument, Option<BackingFile>), JobError> {
    let modified = modified_time(path);
    let loaded = source::open(open_file, path, options).map_err(JobError::new)?;
    let file = BackingFile::as_read(path, &loaded, modified);
    Ok((loaded, file))
}
