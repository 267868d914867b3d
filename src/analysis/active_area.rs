//! Finds a board's active area: its bounding box without the spaceships that are leaving it.
//!
//! Each of the four edges is found separately. It lies at the furthest cell in that direction which
//! is not part of a spaceship heading that way. Results are cached for each square of the tree, so
//! a gun's endless stream, which is only a few distinct squares, is cheap.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::FxHashMap;

use super::find_cycle;
use crate::life::{
    Area, Cells, Offset, Pattern, Pos, Rule, TilePos, Tree,
    tree::square::{Square, SquareKey, TILE_LEVEL, quarter_offset},
};

/// The longest period of a spaceship that is recognised.
const MAX_SHIP_PERIOD: u64 = 48;
/// A spaceship is recognised only if its cells lie within this distance of each other.
const MAX_SHIP_WIDTH: i64 = 24;
/// The most squares that are examined for one edge. Any further squares count as active.
const MAX_SQUARES: usize = 20_000;

/// Returns the active area, or `None` if the board is empty or holds only spaceships flying apart.
pub fn active_area(tree: &Tree, rule: Rule) -> Option<Area> {
    // Spaceships are recognised by their live cells alone.
    if !rule.is_two_state_life_like() {
        return tree.bounds();
    }
    let mut search = EdgeSearch {
        rule,
        direction: Offset::ZERO,
        reaches: Default::default(),
        displacements: Default::default(),
    };
    let mut block = [&Square::EMPTY; 9];
    block[4] = tree.root();
    let mut reach = |dx, dy| {
        search.direction = Offset::new(dx, dy);
        search.reaches.clear();
        search.reach(block, Tree::LEVEL)
    };
    let min = Tree::CORNER + Offset::new(-reach(-1, 0)?, -reach(0, -1)?);
    let max = Tree::CORNER + Offset::new(reach(1, 0)?, reach(0, 1)?);
    (min.x <= max.x && min.y <= max.y).then_some(Area { min, max })
}

/// A square and its eight neighbours, in reading order. The square itself is at index 4.
type SquareBlock<'a> = [&'a Square; 9];

/// The search for one edge. Its distances are all measured along `direction`.
struct EdgeSearch {
    rule: Rule,
    /// A unit step towards the edge.
    direction: Offset,
    /// The cached results of [`Self::reach`].
    reaches: FxHashMap<[SquareKey; 9], Option<i64>>,
    /// The displacement per period of each shape seen so far. Only a spaceship's is not zero.
    displacements: FxHashMap<Cells, Offset>,
}

impl EdgeSearch {
    fn distance_along(&self, offset: Offset) -> i64 {
        offset.dx * self.direction.dx + offset.dy * self.direction.dy
    }

    /// Returns the distance from the square's top-left cell to its furthest live cell.
    fn outermost(&self, square: &Square) -> Option<i64> {
        let Area { min, max } = square.bounds()?;
        Some(self.distance_along(min - Pos::ORIGIN).max(self.distance_along(max - Pos::ORIGIN)))
    }

    /// Returns the distance from the middle square's top-left cell to its furthest active cell.
    fn reach(&mut self, block: SquareBlock, level: u8) -> Option<i64> {
        let key = block.map(Square::key);
        if let Some(&known) = self.reaches.get(&key) {
            return known;
        }
        let reach = match level {
            _ if self.reaches.len() > MAX_SQUARES => return self.outermost(block[4]),
            TILE_LEVEL => self.reach_in_tile(block),
            _ => self.reach_in_quarters(block, level),
        };
        self.reaches.insert(key, reach);
        reach
    }

    fn reach_in_quarters(&mut self, block: SquareBlock, level: u8) -> Option<i64> {
        let mut quarters = [0, 1, 2, 3].map(|corner| {
            let start = self.distance_along(quarter_offset(corner, level));
            (
                self.outermost(&block[4].quarters()[corner]).map(|distance| start + distance),
                start,
                corner,
            )
        });
        quarters.sort_unstable_by_key(|&quarter| Reverse(quarter));
        let mut furthest = None;
        for (outermost, start, corner) in quarters {
            if outermost > furthest {
                let inner = std::array::from_fn(|index| {
                    let (column, row) = (1 + corner % 2 + index % 3, 1 + corner / 2 + index / 3);
                    &block[row / 2 * 3 + column / 2].quarters()[row % 2 * 2 + column % 2]
                });
                furthest =
                    furthest.max(self.reach(inner, level - 1).map(|distance| start + distance));
            }
        }
        furthest
    }

    fn reach_in_tile(&mut self, block: SquareBlock) -> Option<i64> {
        let tile_pos = |index: i64| TilePos { x: index % 3 - 1, y: index / 3 - 1 };
        let near =
            Cells::from_tiles((0..).zip(block).map(|(index, tile)| (tile_pos(index), tile.rows())));
        let mut candidates: Vec<Pos> = block[4].rows().cells(TilePos::default()).collect();
        candidates.sort_unstable_by_key(|&cell| self.distance_along(cell - Pos::ORIGIN));
        while let Some(cell) = candidates.pop() {
            match cluster(&near, cell).filter(|cluster| self.is_leaving(cluster)) {
                Some(ship) => candidates.retain(|cell| !ship.contains(cell)),
                None => return Some(self.distance_along(cell - Pos::ORIGIN)),
            }
        }
        None
    }

    fn is_leaving(&mut self, cluster: &BTreeSet<Pos>) -> bool {
        let shape = Cells::from_iter(cluster.iter().copied()).placed_at(Pos::ORIGIN);
        let rule = self.rule;
        let displacement = *self.displacements.entry(shape).or_insert_with_key(|shape| {
            let cycle = find_cycle(&Pattern { rule, ..shape.clone().into() }, MAX_SHIP_PERIOD);
            cycle.map_or(Offset::ZERO, |cycle| cycle.displacement)
        });
        self.distance_along(displacement) > 0
    }
}

/// Returns the cells that are linked to `start` by steps of at most two cells, or `None` if they
/// spread too far to be a spaceship.
fn cluster(cells: &Cells, start: Pos) -> Option<BTreeSet<Pos>> {
    let mut found = BTreeSet::from([start]);
    let mut pending = vec![start];
    while let Some(cell) = pending.pop() {
        if (cell - start).chebyshev_length() > MAX_SHIP_WIDTH {
            return None;
        }
        let near = Area::of_cell(cell).grown(2).positions();
        pending.extend(near.filter(|&other| cells.contains(other) && found.insert(other)));
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        library,
        life::{MemoryLimit, Pattern, engine::Engine, naive},
        progress::Progress,
    };

    fn active_area_after(cells: Cells, generations: u64) -> Option<Area> {
        let pattern = Pattern::from(cells);
        let limit = MemoryLimit::DEFAULT;
        let pattern = pattern.advanced(generations, Engine::Hashlife, limit, &Progress::default());
        active_area(&pattern.unwrap().cells.to_tree(), Rule::LIFE)
    }

    #[test]
    fn escaped_ships_are_left_out_and_approaching_ones_are_not() {
        // The R-pentomino's ash is 109 x 51, and six gliders leave it.
        for generations in [2000, 1_000_001, 1_000_000_000_002] {
            let size =
                active_area_after(naive::drawn(naive::R_PENTOMINO), generations).unwrap().size();
            assert!(
                (109..=111).contains(&size.width) && (50..=52).contains(&size.height),
                "{size:?}"
            );
        }
        let gun = library::find("gosper-glider-gun").unwrap().pattern().live().into_owned();
        let found = active_area_after(gun.clone(), 30_000_000_000).unwrap();
        assert!(
            found.encloses(gun.bounds().unwrap()) && gun.bounds().unwrap().grown(8).encloses(found)
        );

        let mut collision = naive::drawn(naive::GLIDER);
        assert_eq!(active_area_after(collision.clone(), 0), None);
        collision.add(&naive::drawn("OO/OO").moved(Offset::new(500, 500)));
        assert_eq!(active_area_after(collision.clone(), 0), collision.bounds());
    }
}
