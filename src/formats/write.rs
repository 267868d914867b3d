//! Chooses a format for a document, and writes the document in it.

use std::{
    io::{self, Write},
    path::Path,
};

use flate2::{Compression, write::GzEncoder};

use super::{
    Document, DocumentPart, INPUT_LIMIT, MAX_COMMENT_BYTES,
    annotations::comments_to_write,
    brackets, embedded_table,
    format::{Format, is_gzip},
    life106, macrocell, max_text_size, plaintext, rle,
};
use crate::{
    atomic,
    life::{
        Area, BitPlanes, Bytes, CellStore, Edges, LimitError, MemoryLimit, Metadata, Pattern, Rule,
        Ruleset, Size,
    },
    text::{one_line, with_commas},
};

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}, or write macrocell, which needs no expanding")]
    Limit(#[from] LimitError),
    #[error(
        "{} x {} cells as {} would take more than {INPUT_LIMIT}; use RLE or macrocell",
        with_commas(.size.width), with_commas(.size.height), .format.name()
    )]
    TooWide { size: Size, format: Format },
}

impl Format {
    /// Returns RLE, or macrocell if `cells` is a tree that would make a very long RLE.
    pub fn default_for(cells: &CellStore) -> Self {
        match cells {
            CellStore::Tree(tree) if tree.tile_count() > 1 << 15 || tree.population() > 1 << 21 => {
                Self::Mc
            }
            _ => Self::Rle,
        }
    }

    /// Returns the first format that can hold `document`: `preferred`, RLE, or macrocell, which
    /// holds any document.
    pub fn lossless_for(document: &Document, preferred: Option<Self>, limit: MemoryLimit) -> Self {
        let holds = |format: &Self| {
            format.loss(document, None).is_none_or(|loss| loss.is_negligible)
                && format.check_size(&document.pattern, limit).is_ok()
        };
        preferred.into_iter().chain([Self::Rle]).find(holds).unwrap_or(Self::Mc)
    }

    /// Checks that a tree can be expanded within `limit`, and that a picture or a matrix would be
    /// small enough to read again.
    fn check_size(self, pattern: &Pattern, limit: MemoryLimit) -> Result<(), WriteError> {
        if self != Self::Mc && matches!(pattern.cells, CellStore::Tree(_)) {
            limit.check_tiles(pattern.cells.tile_count().into())?;
        }
        let (area, bytes_per_cell) = match self {
            Self::Cells => (pattern.cells.bounds(), 1),
            Self::Json => (matrix_area(pattern), 2),
            _ => return Ok(()),
        };
        let size = area.map(Area::size).unwrap_or_default();
        let bytes = (size.cell_count() + u128::from(size.height)).saturating_mul(bytes_per_cell);
        match bytes <= INPUT_LIMIT.0.into() {
            true => Ok(()),
            false => Err(WriteError::TooWide { size, format: self }),
        }
    }

    /// Writes `document`. `limit` bounds the memory for expanding a tree. If the document is too
    /// large, this fails before it writes anything.
    pub fn write(
        self,
        out: &mut impl Write,
        document: &Document,
        limit: MemoryLimit,
    ) -> Result<(), WriteError> {
        let Document { pattern, metadata } = document;
        self.check_size(pattern, limit)?;
        match self {
            Self::Rle => {
                let cells = pattern.cells.to_planes(limit)?;
                rle::write_position(out, cells.bounds(), pattern.edges, pattern.generation)?;
                write_comments(out, metadata, cells.bounds())?;
                rle::write(out, &cells, pattern.ruleset())?;
            }
            Self::Mc => write_macrocell(out, document)?,
            Self::Cells => plaintext::write(out, &pattern.cells.to_planes(limit)?.live, metadata)?,
            Self::Life106 => life106::write(out, &pattern.cells.to_planes(limit)?.live)?,
            Self::Json => {
                brackets::write(out, &pattern.cells.to_planes(limit)?.live, matrix_area(pattern))?
            }
        }
        Ok(())
    }

    /// Returns `document` as text for the clipboard or a link. The position and the generation are
    /// included only if they affect how the pattern evolves.
    pub fn write_to_string(
        self,
        mut document: Document,
        limit: MemoryLimit,
    ) -> Result<String, WriteError> {
        let is_needed = |part: DocumentPart| part.affects_evolution_of(&document.pattern);
        let has_position = is_needed(DocumentPart::Position) || is_needed(DocumentPart::Generation);
        if !is_needed(DocumentPart::Generation) {
            document.pattern.generation = 0;
        }
        let mut text = LimitedBuffer { bytes: Vec::new(), max_size: max_text_size(limit) };
        if self == Self::Rle && !has_position {
            write_comments(&mut text, &document.metadata, document.pattern.bounds())?;
            rle::write(
                &mut text,
                &*document.pattern.cells.to_planes(limit)?,
                document.pattern.ruleset(),
            )?;
        } else {
            self.write(&mut text, &document, limit)?;
        }
        Ok(String::from_utf8(text.bytes).map_err(io::Error::other)?)
    }

    /// Writes to `out` the contents for a file at `path`, compressed if its name ends in `.gz`.
    pub fn write_file(
        self,
        path: &Path,
        out: &mut impl Write,
        document: &Document,
        limit: MemoryLimit,
    ) -> Result<(), WriteError> {
        if !is_gzip(path) {
            return self.write(out, document, limit);
        }
        let mut encoder = io::BufWriter::new(GzEncoder::new(out, Compression::default()));
        self.write(&mut encoder, document, limit)?;
        encoder.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        Ok(())
    }

    /// Saves `document` at `path`. A failure leaves any old file as it was.
    pub fn save(
        self,
        path: &Path,
        document: &Document,
        limit: MemoryLimit,
    ) -> Result<(), WriteError> {
        atomic::write(path, |out| self.write_file(path, out, document, limit))
    }
}

pub(super) fn write_macrocell(
    out: &mut impl Write,
    Document { pattern, metadata }: &Document,
) -> io::Result<()> {
    writeln!(out, "[M2] (lifescope)\n#R {}", pattern.ruleset())?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_comments(out, metadata, pattern.bounds())?;
    embedded_table::write(out, pattern.rule, &format!("{} ", embedded_table::MACROCELL_KEY))?;
    macrocell::write_nodes(out, &pattern.cells.to_tree(), pattern.rule)
}

/// A buffer that fails instead of growing beyond `max_size`.
struct LimitedBuffer {
    bytes: Vec<u8>,
    max_size: Bytes,
}

impl Write for LimitedBuffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + more.len()) as u64 > self.max_size.0 {
            let message = format!("the text would take more than {}; save a file", self.max_size);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns the area that a matrix covers: a finite board, or else the pattern's bounding box.
pub fn matrix_area(pattern: &Pattern) -> Option<Area> {
    pattern.edges.finite_area().or(pattern.cells.bounds())
}

/// Writes the `#N`, `#O` and `#C` lines, splitting any that are too long.
fn write_comments(
    out: &mut impl Write,
    metadata: &Metadata,
    bounds: Option<Area>,
) -> io::Result<()> {
    let name = metadata.name.iter().map(|text| ('N', text.into()));
    let author = metadata.author.iter().map(|text| ('O', text.into()));
    let comments = comments_to_write(metadata, bounds).map(|text| ('C', text));
    for (key, text) in name.chain(author).chain(comments) {
        let text = one_line(&text);
        let mut rest = text.as_str();
        loop {
            let (line, later) = rest.split_at(rest.floor_char_boundary(MAX_COMMENT_BYTES));
            writeln!(out, "{}", format!("#{key} {line}").trim_end())?;
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

/// Writes RLE that holds only the cells and their position. Its rule is a placeholder that has the
/// cells' states.
fn write_cells(out: &mut impl Write, cells: &BitPlanes) -> io::Result<()> {
    rle::write_position(out, cells.bounds(), Edges::OPEN, 0)?;
    let rule = Rule::with_states_of(cells.bits());
    rle::write(out, cells, Ruleset { rule, edges: Edges::OPEN })
}

/// Writes bit planes as [`write_cells`] does, and a tree as macrocell followed by a line with `!`.
pub fn write_cell_store(out: &mut impl Write, cells: &CellStore) -> io::Result<()> {
    match cells {
        CellStore::Planes(planes) => write_cells(out, planes),
        CellStore::Tree(tree) => {
            let rule = Rule::with_states_of(cells.bits());
            writeln!(out, "[M2]\n#R {rule}")?;
            macrocell::write_nodes(out, tree, rule)?;
            writeln!(out, "!")
        }
    }
}
