//! Builds a tree from tiles. Equal squares are shared, so a repetitive board makes a small tree.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Tree,
    square::{Leaf, Square, SquareKey, TILE_LEVEL, leaves_of},
};
use crate::life::{Cells, LimitError, MemoryLimit, Offset, TilePos, TileRows};

impl Tree {
    /// Builds a tree with no memory limit. The caller must know that `cells` are few enough.
    pub fn from_cells(cells: &Cells) -> Self {
        Self::try_from_cells(cells, MemoryLimit::UNLIMITED).expect("there is no limit to pass")
    }

    /// Builds a tree, or fails if it would not fit in `limit`.
    pub fn try_from_cells(cells: &Cells, limit: MemoryLimit) -> Result<Self, LimitError> {
        const ORIGIN_TILE: i64 = 1 << (Tree::LEVEL - 1 - TILE_LEVEL);
        let mut interner =
            Interner { leaves: FxHashSet::default(), squares: FxHashMap::default(), limit };
        let mut squares = Vec::new();
        for (at, rows) in tiles_shifted_by_one_row(cells) {
            squares.push(([at.x + ORIGIN_TILE, at.y + ORIGIN_TILE], interner.tile(&rows)?));
        }
        for level in TILE_LEVEL + 1..=Self::LEVEL {
            let mut parents: FxHashMap<[i64; 2], [Square; 4]> = FxHashMap::default();
            for ([x, y], square) in squares.drain(..) {
                parents.entry([x / 2, y / 2]).or_default()[(2 * (y % 2) + x % 2) as usize] = square;
            }
            for (at, quarters) in parents {
                let keys = quarters.each_ref().map(Square::key);
                let parent = interner.square(keys, || Square::from_quarters(level, quarters))?;
                squares.push((at, parent));
            }
        }
        Ok(Self::new(squares.pop().unwrap_or_default().1))
    }
}

/// Cuts `cells` into the tree's tiles, which start one row lower than the grid's. See
/// [`Tree::CORNER`].
fn tiles_shifted_by_one_row(cells: &Cells) -> impl Iterator<Item = (TilePos, TileRows)> {
    let positions = cells.tiles().flat_map(|(at, rows)| {
        let above = at + -Tree::ROW_DOWN;
        [(rows[0] != 0 && cells.tile(above).is_none()).then_some(above), Some(at)]
    });
    let rows_at = |at: TilePos| {
        let mut rows = cells.tile(at).cloned().unwrap_or(TileRows::EMPTY);
        rows.copy_within(1.., 0);
        rows[63] = cells.tile(at + Offset::new(0, 1)).map_or(0, |below| below[0]);
        (at, rows)
    };
    positions.flatten().map(rows_at).filter(|(_, rows)| !rows.is_blank())
}

/// Shares equal leaves and squares. A square is identified by the addresses of its parts.
struct Interner {
    leaves: FxHashSet<Arc<Leaf>>,
    squares: FxHashMap<[SquareKey; 4], Square>,
    limit: MemoryLimit,
}

impl Interner {
    fn tile(&mut self, rows: &TileRows) -> Result<Square, LimitError> {
        let leaves = leaves_of(rows).map(|leaf| (leaf != [0; 32]).then(|| self.leaf(leaf)));
        let address =
            |leaf: &Option<Arc<Leaf>>| leaf.as_ref().map_or(0, |leaf| Arc::as_ptr(leaf).addr());
        self.square(leaves.each_ref().map(address), || Square::from_leaves(leaves))
    }

    fn leaf(&mut self, leaf: Leaf) -> Arc<Leaf> {
        self.leaves.get(&leaf).cloned().unwrap_or_else(|| {
            let new = Arc::new(leaf);
            self.leaves.insert(new.clone());
            new
        })
    }

    fn square(
        &mut self,
        keys: [SquareKey; 4],
        make: impl FnOnce() -> Square,
    ) -> Result<Square, LimitError> {
        let count = (self.leaves.len() + self.squares.len()) as u64;
        self.limit.check_board((count * Square::BYTES).into())?;
        Ok(self.squares.entry(keys).or_insert_with(make).clone())
    }
}
