//! Converts between HashLife's [`NodeStore`] and immutable [`Tree`]s, which anyone may keep.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    leaf::{LeafCells, StateLeaf},
    store::{EMPTY, NodeStore, Quarters, SquareId},
};
use crate::life::{
    CellState, LimitError, MemoryLimit, Rule, TilePlanes, TileRows, Tree,
    tile::set_bits,
    tree::square::{Leaf, Square, SquareKey, SquareParts, TILE_LEVEL},
};

/// A kind of leaf whose squares the size of a tile can be converted.
pub trait TileConversion: LeafCells {
    fn import_tile(store: &mut NodeStore<Self>, tile: &Square) -> SquareId;

    fn export_tile(exporter: &mut TreeExporter<Self>, id: SquareId) -> Square;
}

impl TileConversion for Leaf {
    fn import_tile(store: &mut NodeStore<Self>, tile: &Square) -> SquareId {
        let Some(SquareParts::Leaves(leaves)) = tile.parts() else { return EMPTY };
        let leaves =
            leaves.each_ref().map(|leaf| leaf.as_ref().map_or(EMPTY, |leaf| store.add_leaf(leaf)));
        store.join(TILE_LEVEL, leaves)
    }

    fn export_tile(exporter: &mut TreeExporter<Self>, id: SquareId) -> Square {
        let TreeExporter { store, leaves, memory, .. } = exporter;
        let mut shared = |id| {
            let leaf = leaves.entry(id).or_insert_with(|| {
                *memory += Square::BYTES;
                Arc::new(*store.leaf(id))
            });
            leaf.clone()
        };
        Square::from_leaves(store.node(id).quarters.map(|id| (id != EMPTY).then(|| shared(id))))
    }
}

impl TileConversion for StateLeaf {
    fn import_tile(store: &mut NodeStore<Self>, tile: &Square) -> SquareId {
        let mut states = [[0; 64]; 64];
        for (bit, rows) in tile.planes().iter() {
            for (states, &row) in states.iter_mut().zip(rows.iter()) {
                set_bits(row).for_each(|x| states[x] |= 1 << bit);
            }
        }
        store.add_cells(TILE_LEVEL, [0, 0], &|x, y| CellState(states[y][x]).number())
    }

    fn export_tile(exporter: &mut TreeExporter<Self>, id: SquareId) -> Square {
        let TreeExporter { store, rule, .. } = *exporter;
        let mut planes = [TileRows::EMPTY; CellState::PLANES];
        let mut pending = vec![(id, TILE_LEVEL, 0, 0)];
        while let Some((id, level, x, y)) = pending.pop() {
            if level > Self::LEVEL {
                let half = 1 << (level - 1);
                let quarters =
                    store.node(id).quarters.into_iter().enumerate().filter(|&(_, id)| id != EMPTY);
                pending.extend(quarters.map(|(corner, id)| {
                    (id, level - 1, x + corner % 2 * half, y + corner / 2 * half)
                }));
                continue;
            }
            for (index, &number) in
                store.leaf(id).0.iter().enumerate().filter(|&(_, &number)| number != 0)
            {
                for plane in rule.cell_state(number.into()).unwrap_or(CellState::DEAD).planes() {
                    planes[plane][y + index / Self::SIDE] |= 1 << (x + index % Self::SIDE);
                }
            }
        }
        Square::from_planes(TilePlanes::from_iter(planes.into_iter().enumerate()))
    }
}

impl<L: TileConversion> NodeStore<L> {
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
        let id = match square.parts() {
            None => return EMPTY,
            Some(SquareParts::Quarters(quarters)) => {
                let quarters = quarters
                    .each_ref()
                    .map(|quarter| self.import_square(quarter, level - 1, known));
                self.join(level, quarters)
            }
            Some(_) => L::import_tile(self, square),
        };
        known.insert(square.key(), id);
        id
    }

    /// Builds a tree from `root`, which must be larger than a tile, and have the states of `rule`.
    /// Fails if any cell is beyond the coordinate limit, or if the tree would not fit in `limit`.
    pub fn export(
        &self,
        root: SquareId,
        level: u8,
        rule: Rule,
        limit: MemoryLimit,
    ) -> Result<Tree, LimitError> {
        let mut quarters = self.node(root).quarters;
        for _ in Tree::LEVEL..level {
            quarters = self.central_quarters(quarters).ok_or(LimitError::Coordinates)?;
        }
        let level = level.min(Tree::LEVEL);
        let mut export = TreeExporter {
            store: self,
            rule,
            squares: Default::default(),
            leaves: Default::default(),
            memory: 0,
            limit,
        };
        Tree::from_central_quarters(export.quarters(quarters, level - 1)?, level, export.memory)
    }
}

pub struct TreeExporter<'a, L> {
    store: &'a NodeStore<L>,
    rule: Rule,
    squares: FxHashMap<SquareId, Square>,
    leaves: FxHashMap<SquareId, Arc<L>>,
    memory: u64,
    limit: MemoryLimit,
}

impl<L: TileConversion> TreeExporter<'_, L> {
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
        self.limit.check_board(self.memory.into())?;
        self.store.prefetch_quarters(id, level);
        let square = match level {
            TILE_LEVEL => L::export_tile(self, id),
            _ => Square::from_quarters(
                level,
                self.quarters(self.store.node(id).quarters, level - 1)?,
            ),
        };
        self.memory += square.own_memory();
        self.squares.insert(id, square.clone());
        Ok(square)
    }
}
