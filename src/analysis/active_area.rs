//! Where the action is: a board's bounds without the spaceships that are leaving it.
//!
//! Each side is found by itself, as the furthest cell that way which is no part of a ship heading
//! that way. A gun's endless stream is a few distinct squares, so each is only looked at once.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::FxHashMap;

use super::find_cycle;
use crate::life::{
    Area, Cells, Offset, Pattern, Pos, Rule, RuleFamily, TilePos, Tree,
    tree::square::{Square, SquareKey, TILE_LEVEL, quarter_offset},
};

const LONGEST_PERIOD: u64 = 48;
/// A ship's cells lie within this distance of each other.
const WIDEST_SHIP: i64 = 24;
/// Beyond this many squares on a side, all else counts as action.
const EFFORT: usize = 20_000;

/// `None` if there is nothing but ships flying apart, or nothing at all.
pub fn active_area(tree: &Tree, rule: Rule) -> Option<Area> {
    // A tree does not tell live cells from dying or marked ones.
    if rule.family != RuleFamily::TwoState {
        return tree.bounds();
    }
    let mut search =
        Search { rule, side: Offset::ZERO, reaches: Default::default(), ships: Default::default() };
    let mut around = [&Square::EMPTY; 9];
    around[4] = tree.root();
    let mut reach = |dx, dy| {
        search.side = Offset::new(dx, dy);
        search.reaches.clear();
        search.reach(around, Tree::LEVEL)
    };
    let min = Tree::CORNER + Offset::new(-reach(-1, 0)?, -reach(0, -1)?);
    let max = Tree::CORNER + Offset::new(reach(1, 0)?, reach(0, 1)?);
    (min.x <= max.x && min.y <= max.y).then_some(Area { min, max })
}

/// A square in the middle of its eight neighbours, in reading order.
type Around<'a> = [&'a Square; 9];

struct Search {
    rule: Rule,
    side: Offset,
    reaches: FxHashMap<[SquareKey; 9], Option<i64>>,
    /// How each shape travels.
    ships: FxHashMap<Cells, Offset>,
}

impl Search {
    fn along(&self, way: Offset) -> i64 {
        way.dx * self.side.dx + way.dy * self.side.dy
    }

    fn outermost(&self, square: &Square) -> Option<i64> {
        let Area { min, max } = square.bounds()?;
        Some(self.along(min - Pos::ORIGIN).max(self.along(max - Pos::ORIGIN)))
    }

    /// How far the middle square's action goes, from its top-left cell.
    fn reach(&mut self, around: Around, level: u8) -> Option<i64> {
        let key = around.map(Square::key);
        if let Some(&known) = self.reaches.get(&key) {
            return known;
        }
        let reach = match level {
            _ if self.reaches.len() > EFFORT => return self.outermost(around[4]),
            TILE_LEVEL => self.reach_in_tile(around),
            _ => self.reach_in_quarters(around, level),
        };
        self.reaches.insert(key, reach);
        reach
    }

    fn reach_in_quarters(&mut self, around: Around, level: u8) -> Option<i64> {
        let mut quarters = [0, 1, 2, 3].map(|corner| {
            let start = self.along(quarter_offset(corner, level));
            (self.outermost(&around[4].quarters()[corner]).map(|own| start + own), start, corner)
        });
        quarters.sort_unstable_by_key(|&quarter| Reverse(quarter));
        let mut furthest = None;
        for (outermost, start, corner) in quarters {
            if outermost > furthest {
                let inner = std::array::from_fn(|part| {
                    let (column, row) = (1 + corner % 2 + part % 3, 1 + corner / 2 + part / 3);
                    &around[row / 2 * 3 + column / 2].quarters()[row % 2 * 2 + column % 2]
                });
                furthest = furthest.max(self.reach(inner, level - 1).map(|own| start + own));
            }
        }
        furthest
    }

    fn reach_in_tile(&mut self, around: Around) -> Option<i64> {
        let place = |part: i64| TilePos { x: part % 3 - 1, y: part / 3 - 1 };
        let near =
            Cells::from_tiles((0..).zip(around).map(|(part, tile)| (place(part), tile.rows())));
        let mut own: Vec<Pos> = around[4].rows().cells(TilePos::default()).collect();
        own.sort_unstable_by_key(|&cell| self.along(cell - Pos::ORIGIN));
        while let Some(cell) = own.pop() {
            match cluster(&near, cell).filter(|cluster| self.is_leaving(cluster)) {
                Some(ship) => own.retain(|cell| !ship.contains(cell)),
                None => return Some(self.along(cell - Pos::ORIGIN)),
            }
        }
        None
    }

    fn is_leaving(&mut self, cluster: &BTreeSet<Pos>) -> bool {
        let (shape, rule) =
            (Cells::from_iter(cluster.iter().copied()).placed_at(Pos::ORIGIN), self.rule);
        let travel = *self.ships.entry(shape).or_insert_with_key(|shape| {
            let cycle = find_cycle(&Pattern { rule, ..shape.clone().into() }, LONGEST_PERIOD);
            cycle.map_or(Offset::ZERO, |cycle| cycle.displacement)
        });
        self.along(travel) > 0
    }
}

/// The cells that `start` can affect at once, and they in turn. `None` if too wide for a ship.
fn cluster(cells: &Cells, start: Pos) -> Option<BTreeSet<Pos>> {
    let (mut found, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(cell) = pending.pop() {
        if (cell - start).chebyshev_length() > WIDEST_SHIP {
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
        life::{
            MemoryLimit,
            engine::{Engine, State},
            naive,
        },
        progress::Progress,
    };

    fn action_after(cells: Cells, generations: u64) -> Option<Area> {
        let (state, limit) = (State::from(Pattern::from(cells)), MemoryLimit::DEFAULT);
        let state = state.advanced(generations, Engine::Hashlife, limit, &Progress::default());
        active_area(&state.unwrap().cells.to_tree(), Rule::LIFE)
    }

    #[test]
    fn escaped_ships_are_left_out_and_approaching_ones_are_not() {
        // The R-pentomino's ash is 109 x 51, and six gliders leave it.
        for generations in [2000, 1_000_001, 1_000_000_000_002] {
            let size = action_after(naive::drawn(naive::R_PENTOMINO), generations).unwrap().size();
            assert!(
                (109..=111).contains(&size.width) && (50..=52).contains(&size.height),
                "{size:?}"
            );
        }
        let gun = library::find("gosper-glider-gun").unwrap().pattern.cells.clone();
        let found = action_after(gun.clone(), 30_000_000_000).unwrap();
        assert!(
            found.encloses(gun.bounds().unwrap()) && gun.bounds().unwrap().grown(8).encloses(found)
        );

        let mut collision = naive::drawn(naive::GLIDER);
        assert_eq!(action_after(collision.clone(), 0), None);
        collision.add(&naive::drawn("OO/OO").moved(Offset::new(500, 500)));
        assert_eq!(action_after(collision.clone(), 0), collision.bounds());
    }
}
