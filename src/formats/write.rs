//! The formats that can be written.

use std::{
    io::{self, Write},
    path::Path,
};

use flate2::{Compression, write::GzEncoder};

use super::{Document, INPUT_LIMIT, LONGEST_COMMENT, brackets, life106, macrocell, plaintext, rle};
use crate::{
    atomic,
    life::{About, Afterlife, Area, Body, Bytes, Edges, Layers, LimitError, Rule, Ruleset, Size},
    text::{grouped, one_line},
};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Run-length encoding
    Rle,
    /// Plaintext
    Cells,
    /// Life 1.06
    Life106,
    /// Macrocell
    Mc,
    /// An m x n board of 0s and 1s
    Json,
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}, or write macrocell, which needs no expanding")]
    Limit(#[from] LimitError),
    #[error(
        "{} x {} cells as {} would take more than {INPUT_LIMIT}; use RLE or macrocell",
        grouped(.size.width), grouped(.size.height), .format.name()
    )]
    TooWide { size: Size, format: Format },
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Rle, Self::Cells, Self::Life106, Self::Mc, Self::Json];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Cells => "plaintext",
            Self::Life106 => "Life 1.06",
            Self::Mc => "macrocell",
            Self::Json => "JSON",
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Rle => &["rle"],
            Self::Cells => &["cells"],
            Self::Life106 => &["lif", "life"],
            Self::Mc => &["mc"],
            Self::Json => &["json"],
        }
    }

    /// RLE, unless `body` is a tree that would make very long text.
    pub fn usual_for(body: &Body) -> Self {
        match body {
            Body::Tree(tree) if tree.tile_count() > 1 << 15 || tree.population() > 1 << 21 => {
                Self::Mc
            }
            _ => Self::Rle,
        }
    }

    /// The format that the extension names, looking past `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
        let extension = name.extension()?;
        Self::ALL.into_iter().find(|format| {
            format.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    }

    /// `limit` bounds the memory for expanding a tree. A refusal comes before any output.
    pub fn write(
        self,
        out: &mut impl Write,
        document: &Document,
        limit: Bytes,
    ) -> Result<(), WriteError> {
        let Document { state, about } = document;
        let bounds = state.body.bounds();
        let check_picture = |area: Option<Area>, bytes_per_cell: u128| {
            let size = area.map(Area::size).unwrap_or_default();
            let bytes = (size.cells() + u128::from(size.height)).saturating_mul(bytes_per_cell);
            INPUT_LIMIT.allows(bytes).map_err(|_| WriteError::TooWide { size, format: self })
        };
        match self {
            Self::Rle => {
                let cells = state.body.layers(limit)?;
                rle::write_position(out, bounds, state.ruleset.edges, state.generation)?;
                write_comments(out, about)?;
                rle::write(out, &cells, state.ruleset)?;
            }
            Self::Mc => {
                let has_states = state.ruleset.rule.afterlife != Afterlife::Nothing;
                let layers = has_states.then(|| state.body.layers(limit)).transpose()?;
                writeln!(out, "[M2] (lifescope)\n#R {}", state.ruleset)?;
                if state.generation > 0 {
                    writeln!(out, "#G {}", state.generation)?;
                }
                write_comments(out, about)?;
                match layers {
                    Some(layers) => macrocell::write_states(out, &layers)?,
                    None => macrocell::write_nodes(out, &state.body.tree())?,
                }
            }
            Self::Cells => {
                check_picture(bounds, 1)?;
                plaintext::write(out, &state.body.layers(limit)?.live, about)?;
            }
            Self::Life106 => life106::write(out, &state.body.layers(limit)?.live)?,
            Self::Json => {
                let area = state.ruleset.edges.finite_area().or(bounds);
                check_picture(area, 2)?;
                brackets::write(out, &state.body.layers(limit)?.live, area)?;
            }
        }
        Ok(())
    }

    /// The same as a string, for the clipboard.
    pub fn text_of(self, document: &Document, limit: Bytes) -> Result<String, WriteError> {
        let mut text = Vec::new();
        self.write(&mut text, document, limit)?;
        Ok(String::from_utf8_lossy(text.trim_ascii_end()).into())
    }

    /// The contents of a file at `path`, which are packed if its name ends in `.gz`.
    pub fn write_file(
        self,
        path: &Path,
        out: &mut impl Write,
        document: &Document,
        limit: Bytes,
    ) -> Result<(), WriteError> {
        if !is_gzip(path) {
            return self.write(out, document, limit);
        }
        let mut packer = io::BufWriter::new(GzEncoder::new(out, Compression::default()));
        self.write(&mut packer, document, limit)?;
        packer.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        Ok(())
    }

    pub fn save(self, path: &Path, document: &Document, limit: Bytes) -> Result<(), WriteError> {
        atomic::write(path, |out| self.write_file(path, out, document, limit))
    }
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn write_comments(out: &mut impl Write, about: &About) -> io::Result<()> {
    let fields =
        [('N', about.name.as_slice()), ('O', about.author.as_slice()), ('C', &about.comments)];
    for (key, text) in
        fields.into_iter().flat_map(|(key, lines)| lines.iter().map(move |line| (key, line)))
    {
        let text = one_line(text);
        let mut rest = text.as_str();
        loop {
            let (line, later) = rest.split_at(rest.floor_char_boundary(LONGEST_COMMENT));
            writeln!(out, "{}", format!("#{key} {line}").trim_end())?;
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

/// RLE that holds nothing but the cells and where they are, under any rule that has their states.
pub fn write_cells(out: &mut impl Write, cells: &Layers) -> io::Result<()> {
    rle::write_position(out, cells.bounds(), Edges::OPEN, 0)?;
    let mut rule = Rule::LIFE;
    rule.afterlife = cells.afterlife();
    rle::write(out, cells, Ruleset { rule, edges: Edges::OPEN })
}

/// The same, but a tree is macrocell with a line `!` after it.
pub fn write_body(out: &mut impl Write, body: &Body) -> io::Result<()> {
    match body {
        Body::Flat(cells) => write_cells(out, cells),
        Body::Tree(tree) => {
            writeln!(out, "[M2]")?;
            macrocell::write_nodes(out, tree)?;
            writeln!(out, "!")
        }
    }
}

/// RLE for the clipboard. Position only matters on a bounded board, so only there is it given.
pub fn to_rle(cells: &Layers, ruleset: Ruleset, about: &About) -> String {
    let mut text = Vec::new();
    // Writing to memory cannot fail.
    if ruleset.edges != Edges::OPEN {
        let _ = rle::write_position(&mut text, cells.bounds(), ruleset.edges, 0);
    }
    let _ = write_comments(&mut text, about);
    let _ = rle::write(&mut text, cells, ruleset);
    String::from_utf8(text).unwrap_or_default()
}
