//! Opens a board from a typed or pasted matrix of 0s and 1s.

use bevy::prelude::*;

use super::open::Opened;
use crate::{
    app::{boards::Placement, notices::Notice, simulation::Grid},
    formats::{self, LoadedDocument, ReadError, ReadOptions},
    life::{Bytes, MemoryLimit, Size},
};

/// Text that has been read as an m x n board.
pub struct Matrix(LoadedDocument);

#[derive(Debug, thiserror::Error)]
pub enum MatrixError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("a matrix has rows of 0 and 1. For other patterns, use File, Open the clipboard")]
    OtherPattern,
}

impl Matrix {
    /// Parses `text`. This is quick enough to call at each keystroke.
    pub fn read(text: &str) -> Result<Self, MatrixError> {
        // Without a low limit, a few bytes of RLE could describe a board that is slow to build.
        let options = ReadOptions::within(MemoryLimit::new(Bytes::mebibytes(16)));
        let loaded = formats::read(text.as_bytes(), options)?;
        loaded.is_matrix.then_some(Self(loaded)).ok_or(MatrixError::OtherPattern)
    }

    pub fn size(&self) -> Size {
        self.0.document.pattern.edges.size()
    }
}

pub fn open(In(Matrix(loaded)): In<Matrix>, grid: Res<Grid>, mut commands: Commands) {
    match Opened::from_loaded(loaded, default(), grid.limit()) {
        Ok(opened) => opened.show(Placement::TakeOver, &mut commands),
        Err(error) => commands.queue(Notice::problem(format!("Cannot open the matrix: {error}"))),
    }
}
