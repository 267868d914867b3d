//! A set of cells as a quadtree, which can be far larger than memory if it repeats itself.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::store::{EMPTY, Id, Store, TILE_LEVEL};
use crate::life::{Area, Bytes, Cells, LimitError, Offset, Pos, TilePos, Universe};

/// From the tree's coordinates to the board's: macrocell files put the root's centre at (0, 1).
const TO_BOARD: Offset = Offset::new(0, 1);

#[derive(Clone)]
pub struct Tree {
    pub store: Store,
    pub root: Id,
    /// Above [`TILE_LEVEL`], so that the root's quarters are made of whole tiles.
    pub level: u8,
    /// Worked out once. A step clears it.
    pub(super) measures: OnceLock<Result<Measures, LimitError>>,
}

/// What is in a square, with corners relative to its own top-left cell. Counts saturate.
#[derive(Clone, Copy)]
struct Contents {
    population: u128,
    tiles: u128,
    min: [i128; 2],
    max: [i128; 2],
}

/// The size of a tree's cells, found without expanding it.
#[derive(Clone, Copy, Default)]
pub struct Measures {
    pub population: u128,
    pub bounds: Option<Area>,
    pub tiles: u128,
}

impl Tree {
    /// Higher levels would overflow the arithmetic on their coordinates.
    pub const HIGHEST_LEVEL: u8 = 120;

    pub fn new(store: Store, root: Id, level: u8) -> Self {
        let mut tree = Self { store, root, level, measures: OnceLock::new() };
        if level == TILE_LEVEL {
            let quarters = tree.store.node(root).quarters;
            tree.surround(quarters);
        }
        tree
    }

    pub fn from_cells(cells: &Cells) -> Self {
        let mut store = Store::default();
        let cells = cells.moved(-TO_BOARD);
        let mut squares: Vec<(TilePos, Id)> =
            cells.tiles().map(|(at, rows)| (at, store.add_tile(rows))).collect();
        let mut level = TILE_LEVEL;
        loop {
            level += 1;
            // The last four squares meet at the origin, where halving never brings them together.
            let is_last =
                squares.iter().all(|(at, _)| [at.x, at.y].iter().all(|c| (-1..=0).contains(c)));
            let mut parents: FxHashMap<TilePos, [Id; 4]> = FxHashMap::default();
            for (at, id) in squares {
                let (x, y) = (at.x + i64::from(is_last), at.y + i64::from(is_last));
                parents.entry(TilePos { x: x >> 1, y: y >> 1 }).or_default()
                    [(2 * (y & 1) + (x & 1)) as usize] = id;
            }
            squares = parents
                .into_iter()
                .map(|(at, quarters)| (at, store.join(level, quarters)))
                .collect();
            if is_last {
                return Self::new(store, squares.first().map_or(EMPTY, |root| root.1), level);
            }
        }
    }

    /// Doubles the root's side with empty space.
    pub(super) fn pad(&mut self) {
        self.surround(self.store.node(self.root).quarters);
    }

    fn surround(&mut self, quarters: [Id; 4]) {
        let padded = std::array::from_fn(|corner| {
            let mut outer = [EMPTY; 4];
            outer[3 - corner] = quarters[corner];
            self.store.join(self.level, outer)
        });
        self.level += 1;
        self.root = self.store.join(self.level, padded);
    }

    /// Fails if any cell is beyond the coordinate limit; so the population cannot overflow.
    pub fn measure(&self) -> Result<Measures, LimitError> {
        *self.measures.get_or_init(|| self.count())
    }

    fn count(&self) -> Result<Measures, LimitError> {
        let Some(contents) = self.contents(self.root, self.level, &mut FxHashMap::default()) else {
            return Ok(Measures::default());
        };
        let half = 1i128 << (self.level - 1);
        let on_board = |[x, y]: [i128; 2]| {
            let cell = Pos::new(
                (x - half).try_into().ok()?,
                (y - half + i128::from(TO_BOARD.dy)).try_into().ok()?,
            );
            Area::WORLD.contains(cell).then_some(cell)
        };
        let (min, max) =
            on_board(contents.min).zip(on_board(contents.max)).ok_or(LimitError::Coordinates)?;
        Ok(Measures {
            population: contents.population,
            bounds: Some(Area { min, max }),
            tiles: contents.tiles,
        })
    }

    fn contents(&self, id: Id, level: u8, known: &mut FxHashMap<Id, Contents>) -> Option<Contents> {
        if id == EMPTY {
            return None;
        }
        if let Some(&contents) = known.get(&id) {
            return Some(contents);
        }
        let quarters = self.store.node(id).quarters;
        let contents = if level == TILE_LEVEL {
            let rows = self.store.rows(quarters);
            let Area { min, max } = rows.bounds(TilePos::default())?;
            let (min, max) = ([min.x.into(), min.y.into()], [max.x.into(), max.y.into()]);
            Contents { population: rows.population().into(), tiles: 1, min, max }
        } else {
            let placed = (0..).zip(quarters).filter_map(|(corner, quarter)| {
                let inner = self.contents(quarter, level - 1, known)?;
                let shift = |[x, y]: [i128; 2]| {
                    [x + ((corner % 2) << (level - 1)), y + ((corner / 2) << (level - 1))]
                };
                Some(Contents { min: shift(inner.min), max: shift(inner.max), ..inner })
            });
            placed.reduce(|a, b| Contents {
                population: a.population.saturating_add(b.population),
                tiles: a.tiles.saturating_add(b.tiles),
                min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
                max: [0, 1].map(|axis| a.max[axis].max(b.max[axis])),
            })?
        };
        known.insert(id, contents);
        Some(contents)
    }

    /// Expands the tree, if running the cells on the grid would fit in `limit`.
    pub fn to_cells(&self, limit: Bytes) -> Result<Cells, LimitError> {
        Universe::check_room(self.measure()?.tiles, limit)?;
        let first = -(1i128 << (self.level - 1 - TILE_LEVEL));
        let mut pending = vec![(self.root, self.level, first, first)];
        let tiles = std::iter::from_fn(|| {
            loop {
                let (id, level, x, y) = pending.pop()?;
                let quarters = self.store.node(id).quarters;
                if level == TILE_LEVEL {
                    return Some((TilePos { x: x as i64, y: y as i64 }, self.store.rows(quarters)));
                }
                let half = 1 << (level - 1 - TILE_LEVEL);
                for (corner, quarter) in (0..).zip(quarters).filter(|quarter| quarter.1 != EMPTY) {
                    pending.push((
                        quarter,
                        level - 1,
                        x + corner % 2 * half,
                        y + corner / 2 * half,
                    ));
                }
            }
        });
        Ok(Cells::from_tiles(tiles).moved(TO_BOARD))
    }
}
