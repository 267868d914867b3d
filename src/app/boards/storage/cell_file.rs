//! A file of many cells, which is quick to write and takes at most a bit for each cell.
//!
//! The file is gzip. After [`FIRST_LINE`] it has one set of cells, or a patch's two. A set begins with
//! a byte for its number of bit planes. Each plane is a count of tiles, and then each tile's x, y and
//! 64 rows, all as little-endian words of 64 bits. A tree has no planes, and is macrocell and `!`.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
};

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};

use super::format::{StorageError, read_inline_cells, read_through};
use crate::{
    formats::{self, ReadError},
    life::{Area, BitPlanes, CellStore, Cells, MemoryLimit, TilePos, TileRows},
};

const FIRST_LINE: &[u8] = b"Lifescope cells, version 1\n";

pub fn write(out: impl Write, sets: &[Cow<CellStore>]) -> io::Result<()> {
    let mut out = BufWriter::new(GzEncoder::new(out, Compression::fast()));
    out.write_all(FIRST_LINE)?;
    sets.iter().try_for_each(|cells| write_set(&mut out, cells))?;
    out.into_inner()?.finish().map(drop)
}

fn write_set(out: &mut impl Write, cells: &CellStore) -> io::Result<()> {
    let CellStore::Planes(planes) = cells else {
        out.write_all(&[0])?;
        return formats::write_cell_store(out, cells);
    };
    out.write_all(&[planes.planes().count() as u8])?;
    for plane in planes.planes() {
        out.write_all(&(plane.tiles().len() as u64).to_le_bytes())?;
        for (at, rows) in plane.tiles() {
            out.write_all([at.x, at.y].map(i64::to_le_bytes).as_flattened())?;
            out.write_all(rows.0.map(u64::to_le_bytes).as_flattened())?;
        }
    }
    Ok(())
}

pub fn read(
    file: impl BufRead,
    sets: usize,
    limit: MemoryLimit,
) -> Result<Vec<CellStore>, StorageError> {
    let file = &mut BufReader::new(GzDecoder::new(file));
    if read_through(b'\n', file)? != FIRST_LINE {
        return Err(StorageError::Newer);
    }
    let sets = (0..sets).map(|_| read_set(file, limit)).collect::<Result<_, _>>()?;
    // The checksum is at the end.
    io::copy(file, &mut io::sink())?;
    Ok(sets)
}

fn read_set(file: &mut impl BufRead, limit: MemoryLimit) -> Result<CellStore, StorageError> {
    match read_bytes(file)? {
        [0] => read_inline_cells(file, limit),
        [count] => Ok((0..count)
            .map(|_| read_plane(file, limit))
            .collect::<Result<BitPlanes, _>>()?
            .into()),
    }
}

fn read_plane(file: &mut impl Read, limit: MemoryLimit) -> Result<Cells, StorageError> {
    let count = u64::from_le_bytes(read_bytes(file)?);
    let memory = u128::from(count) * size_of::<TileRows>() as u128;
    limit.undivided().check_board(memory).map_err(ReadError::from)?;
    let [first, last] = [Area::WORLD.min, Area::WORLD.max].map(TilePos::containing);
    let mut result = Ok(());
    let mut read_tile = || {
        let x = i64::from_le_bytes(read_bytes(file)?);
        let y = i64::from_le_bytes(read_bytes(file)?);
        let bytes: [u8; size_of::<TileRows>()] = read_bytes(file)?;
        let rows =
            TileRows(std::array::from_fn(|row| u64::from_le_bytes(bytes.as_chunks().0[row])));
        let is_in_world = (first.x..=last.x).contains(&x) && (first.y..=last.y).contains(&y);
        is_in_world.then_some((TilePos { x, y }, rows)).ok_or(StorageError::Damaged)
    };
    let tiles = (0..count).map_while(|_| read_tile().map_err(|error| result = Err(error)).ok());
    let cells = Cells::from_tiles(tiles);
    result.map(|()| cells)
}

fn read_bytes<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}
