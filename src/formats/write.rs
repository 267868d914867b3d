//! Choosing a format for a document, and writing it.

use std::{
    io::{self, Write},
    path::Path,
};

use flate2::{Compression, write::GzEncoder};

use super::{
    Document, INPUT_LIMIT, LONGEST_COMMENT, Part, brackets,
    format::{Format, is_gzip},
    life106, longest_text, macrocell, plaintext, rle,
};
use crate::{
    atomic,
    life::{
        About, Afterlife, Area, Body, Bytes, Edges, Layers, LimitError, MemoryLimit, Rule, Ruleset,
        Size, Universe, engine::State,
    },
    text::{grouped, one_line},
};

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
    /// RLE, unless `body` is a tree that would make very long text.
    pub fn usual_for(body: &Body) -> Self {
        match body {
            Body::Tree(tree) if tree.tile_count() > 1 << 15 || tree.population() > 1 << 21 => {
                Self::Mc
            }
            _ => Self::Rle,
        }
    }

    /// `preferred` if that can hold `document`, or else RLE, or else macrocell, which holds any.
    pub fn holding(document: &Document, preferred: Option<Self>, limit: MemoryLimit) -> Self {
        let holds = |format: &Self| {
            format.loss(document, None).is_none_or(|loss| loss.is_slight)
                && format.check_size(&document.state, limit).is_ok()
        };
        preferred.into_iter().chain([Self::Rle]).find(holds).unwrap_or(Self::Mc)
    }

    /// Checks that a tree can be expanded within `limit`, and that a picture can be read again.
    fn check_size(self, state: &State, limit: MemoryLimit) -> Result<(), WriteError> {
        if self != Self::Mc && matches!(state.body, Body::Tree(_)) {
            Universe::check_room(state.body.tile_count().into(), limit)?;
        }
        let (area, bytes_per_cell) = match self {
            Self::Cells => (state.body.bounds(), 1),
            Self::Json => (matrix_area(state), 2),
            _ => return Ok(()),
        };
        let size = area.map(Area::size).unwrap_or_default();
        let bytes = (size.cells() + u128::from(size.height)).saturating_mul(bytes_per_cell);
        match bytes <= INPUT_LIMIT.0.into() {
            true => Ok(()),
            false => Err(WriteError::TooWide { size, format: self }),
        }
    }

    /// `limit` bounds the memory for expanding a tree. A refusal comes before any output.
    pub fn write(
        self,
        out: &mut impl Write,
        document: &Document,
        limit: MemoryLimit,
    ) -> Result<(), WriteError> {
        let Document { state, about } = document;
        self.check_size(state, limit)?;
        match self {
            Self::Rle => {
                let cells = state.body.layers(limit)?;
                rle::write_position(out, cells.bounds(), state.ruleset.edges, state.generation)?;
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
            Self::Cells => plaintext::write(out, &state.body.layers(limit)?.live, about)?,
            Self::Life106 => life106::write(out, &state.body.layers(limit)?.live)?,
            Self::Json => {
                brackets::write(out, &state.body.layers(limit)?.live, matrix_area(state))?
            }
        }
        Ok(())
    }

    /// For the clipboard or a link. It has a position and a generation only where they decide the
    /// future.
    pub fn text_of(self, mut document: Document, limit: MemoryLimit) -> Result<String, WriteError> {
        let is_needed = |part: Part| part.decides_future_of(&document.state);
        let has_position = is_needed(Part::Position) || is_needed(Part::Generation);
        if !is_needed(Part::Generation) {
            document.state.generation = 0;
        }
        let mut text = ShortText { bytes: Vec::new(), longest: longest_text(limit) };
        if self == Self::Rle && !has_position {
            write_comments(&mut text, &document.about)?;
            rle::write(&mut text, &*document.state.body.layers(limit)?, document.state.ruleset)?;
        } else {
            self.write(&mut text, &document, limit)?;
        }
        Ok(String::from_utf8(text.bytes).map_err(io::Error::other)?)
    }

    /// The contents of a file at `path`, which are packed if its name ends in `.gz`.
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
        let mut packer = io::BufWriter::new(GzEncoder::new(out, Compression::default()));
        self.write(&mut packer, document, limit)?;
        packer.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        Ok(())
    }

    pub fn save(
        self,
        path: &Path,
        document: &Document,
        limit: MemoryLimit,
    ) -> Result<(), WriteError> {
        atomic::write(path, |out| self.write_file(path, out, document, limit))
    }
}

/// Text in memory that refuses to grow too long.
struct ShortText {
    bytes: Vec<u8>,
    longest: Bytes,
}

impl Write for ShortText {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + more.len()) as u64 > self.longest.0 {
            let why = format!("the text would take more than {}; save a file", self.longest);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn matrix_area(state: &State) -> Option<Area> {
    state.ruleset.edges.finite_area().or(state.body.bounds())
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
