//! How far a pattern may grow, and the error for going further.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// No cell lies further than this from the origin, so sums of coordinates cannot overflow.
pub const COORDINATE_LIMIT: i64 = 1 << 60;

/// The memory that the grid engine needs for one tile of a two-state rule.
pub const BYTES_PER_TILE: usize = 1168;

const REMEDY: &str = if cfg!(target_family = "wasm") {
    "the desktop app has room for more"
} else {
    "raise it with --max-memory"
};

/// A pattern would not fit within a limit. Whatever reports this still holds a whole generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LimitError {
    /// It needs more memory than allowed.
    #[error("the pattern needs more than the memory limit of {}; {REMEDY}", Bytes(*.limit))]
    Memory {
        /// The limit, in bytes.
        limit: u64,
    },
    /// A cell would lie more than 2^60 from the origin.
    #[error("the pattern reaches beyond the coordinate limit of ±2^60")]
    Coordinates,
    /// The generation number would not fit in 64 bits.
    #[error("the generation count would overflow")]
    Generations,
    /// A Larger than Life rule was given edges that are shifted or twisted.
    #[error("Larger than Life runs only on the open plane, within walls or on a plain torus")]
    SkewedEdges,
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    /// The default memory limit. In a browser, the page and each worker may take this much.
    pub const DEFAULT_LIMIT: Self =
        Self::mebibytes(if cfg!(target_family = "wasm") { 256 } else { 2048 });

    pub const fn mebibytes(count: u64) -> Self {
        Self(count << 20)
    }
}

/// The user's memory limit, and how much of it the work at hand may take.
///
/// The process stays within twice the stated limit. The second half is for copies of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryLimit {
    /// The limit that the user asked for. Errors name this figure.
    stated: Bytes,
    /// The bytes allowed for working memory, such as HashLife's or a census's.
    working: u64,
    /// The bytes allowed for one board, as a grid or as a tree.
    board: u64,
}

impl MemoryLimit {
    pub const DEFAULT: Self = Self::new(Bytes::DEFAULT_LIMIT);
    /// No limit, for work whose size is bounded in another way.
    pub const UNLIMITED: Self = Self::new(Bytes(u64::MAX));

    pub const fn new(stated: Bytes) -> Self {
        Self { stated, working: stated.0, board: stated.0 }
    }

    /// Returns the smaller share that the window gives its board. The window also holds the board's
    /// start and undo steps, and a copy for each save or other job.
    pub fn for_window(self) -> Self {
        Self { board: self.stated.0 / 4, ..self.undivided().divided_by(2) }
    }

    /// Returns the whole limit that the user stated.
    pub fn undivided(self) -> Self {
        Self::new(self.stated)
    }

    pub fn divided_by(self, divisor: u64) -> Self {
        self.at_most(Bytes(self.working / divisor))
    }

    pub fn at_most(self, Bytes(most): Bytes) -> Self {
        Self { working: self.working.min(most), board: self.board.min(most), ..self }
    }

    pub fn working_bytes(self) -> u64 {
        self.working
    }

    /// Checks that `needed` bytes of working memory fit.
    pub fn check_working(self, needed: u128) -> Result<(), LimitError> {
        if needed <= self.working.into() { Ok(()) } else { Err(self.exceeded_error()) }
    }

    /// Checks that a board of `needed` bytes fits.
    pub fn check_board(self, needed: u128) -> Result<(), LimitError> {
        if needed <= self.board.into() { Ok(()) } else { Err(self.exceeded_error()) }
    }

    /// Checks that this many tiles of a two-state rule fit on the grid engine.
    pub fn check_tiles(self, tiles: u128) -> Result<(), LimitError> {
        self.check_board(tiles.saturating_mul(BYTES_PER_TILE as u128))
    }

    pub fn exceeded_error(self) -> LimitError {
        LimitError::Memory { limit: self.stated.0 }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        humansize::SizeFormatter::new(self.0, humansize::BINARY.decimal_places(1)).fmt(f)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected a size such as 512M or 2GiB")]
pub struct ParseBytesError;

impl FromStr for Bytes {
    type Err = ParseBytesError;

    fn from_str(text: &str) -> Result<Self, ParseBytesError> {
        let bytes = parse_size::Config::new().with_binary().parse_size(text);
        bytes.ok().filter(|&bytes| bytes > 0).map(Self).ok_or(ParseBytesError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_common_spellings() {
        for text in ["2G", "2GiB", "2 gb", "2048M", "2147483648"] {
            assert_eq!(text.parse::<Bytes>().unwrap().to_string(), "2 GiB");
        }
        assert_eq!("1.5k".parse::<Bytes>().unwrap(), Bytes(1536));
        for text in ["", "G", "-1", "0", "2 lots", "nan"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}
