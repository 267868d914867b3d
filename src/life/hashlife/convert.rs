//! Converts between HashLife's [`NodeStore`] and immutable [`Tree`]s, which anyone may keep.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::store::{EMPTY, NodeStore, Quarters, SquareId};
use crate::life::{
    LimitError, MemoryLimit, Tree,
    tree::square::{Leaf, Square, SquareKey, SquareParts, TILE_LEVEL},
};

impl NodeStore {
    /// Adds the squares of `tree`, and returns the root's id and level.
    pub fn import(&mut self, tree: &Tree) -> (SquareId, u8) {
        let (square, level) = tree.central_square();
        (self.import_square(&square, level, &mut FxHashMap::default()), level)
    }

    fn import_square(
        &mut self,
        square: &Square,
        level: u8,
        known: &mut FxHashMap<SquareKey, SquareId>,
    ) -> SquareId {
        if let Some(&id) = known.get(&square.key()) {
            return id;
        }
        let quarters = match square.parts() {
            None => return EMPTY,
            Some(SquareParts::Leaves(leaves)) => leaves
                .each_ref()
                .map(|leaf| leaf.as_ref().map_or(EMPTY, |leaf| self.add_leaf(leaf))),
            Some(SquareParts::Quarters(quarters)) => {
                quarters.each_ref().map(|quarter| self.import_square(quarter, level - 1, known))
            }
        };
        let id = self.join(level, quarters);
        known.insert(square.key(), id);
        id
    }

    /// Builds a tree from `root`, which must be larger than a tile. Fails if any cell is beyond the
    /// coordinate limit, or if the tree would not fit in `limit`.
    pub fn export(
        &self,
        root: SquareId,
        level: u8,
        limit: MemoryLimit,
    ) -> Result<Tree, LimitError> {
        let mut quarters = self.node(root).quarters;
        for _ in Tree::LEVEL..level {
            quarters = self.central_quarters(quarters).ok_or(LimitError::Coordinates)?;
        }
        let level = level.min(Tree::LEVEL);
        let mut export = TreeExporter {
            store: self,
            squares: Default::default(),
            leaves: Default::default(),
            limit,
        };
        Tree::from_central_quarters(export.quarters(quarters, level - 1)?, level, export.memory())
    }
}

struct TreeExporter<'a> {
    store: &'a NodeStore,
    squares: FxHashMap<SquareId, Square>,
    leaves: FxHashMap<SquareId, Arc<Leaf>>,
    limit: MemoryLimit,
}

impl TreeExporter<'_> {
    fn memory(&self) -> u64 {
        (self.squares.len() + self.leaves.len()) as u64 * Square::BYTES
    }

    fn quarters(&mut self, ids: Quarters, level: u8) -> Result<[Square; 4], LimitError> {
        let mut square = |corner: usize| self.square(ids[corner], level);
        Ok([square(0)?, square(1)?, square(2)?, square(3)?])
    }

    fn square(&mut self, id: SquareId, level: u8) -> Result<Square, LimitError> {
        if id == EMPTY {
            return Ok(Square::EMPTY);
        }
        if let Some(known) = self.squares.get(&id) {
            return Ok(known.clone());
        }
        self.limit.check_board(self.memory().into())?;
        self.store.prefetch_quarters(id, level);
        let quarters = self.store.node(id).quarters;
        let square = match level {
            TILE_LEVEL => {
                Square::from_leaves(quarters.map(|id| (id != EMPTY).then(|| self.leaf(id))))
            }
            _ => Square::from_quarters(level, self.quarters(quarters, level - 1)?),
        };
        self.squares.insert(id, square.clone());
        Ok(square)
    }

    fn leaf(&mut self, id: SquareId) -> Arc<Leaf> {
        self.leaves.entry(id).or_insert_with(|| Arc::new(*self.store.leaf(id))).clone()
    }
}
