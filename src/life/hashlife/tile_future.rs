//! The base case of HashLife's recursion under a two-state Life-like rule: the future of a square
//! the size of a tile.
//!
//! The grid engine's kernel runs the tile for up to 16 generations. In that time, nothing outside
//! the tile can affect its central 32 x 32 cells.

use fearless_simd::prelude::*;

use super::{
    stepper::BaseCase,
    store::{NodeStore, Quarters},
};
use crate::life::{
    TileRows,
    kernel::{self, BAND_ROWS, BANDS, Band, BandAccess, FlankedBand, Kernel, KernelTask, Logic},
    tree::square::{Leaf, cut_leaf, rows_of},
};

impl BaseCase for Kernel {
    type Leaf = Leaf;

    fn futures(
        &self,
        store: &NodeStore<Leaf>,
        tiles: &[Quarters],
        generations: usize,
    ) -> Vec<Leaf> {
        let future = |tile: &Quarters| TileFuture { quarters: store.leaves(*tile), generations };
        tiles.iter().map(|tile| self.run(future(tile))).collect()
    }
}

/// Computes the central leaf of a tile, `generations` later.
struct TileFuture<'a> {
    quarters: [&'a Leaf; 4],
    generations: usize,
}

impl KernelTask for TileFuture<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, simd: S, logic: &L) -> Leaf {
        let mut buffers = Buffers([rows_of(self.quarters), TileRows::EMPTY]);
        let [mut now, mut next] = buffers.0.each_mut();
        // These rows may differ from two generations before, which `next` still holds. They are
        // narrowed down only twice, because comparing more often costs as much as it saves.
        let mut changing_rows = rows_that_differ(now, next, u64::MAX);
        for generation in 1..=self.generations {
            // Only the rows and columns inside this margin can still affect the central leaf.
            let margin = 16 + generation - self.generations;
            let relevant = u64::MAX << margin & u64::MAX >> margin;
            changing_rows = (changing_rows | changing_rows << 1 | changing_rows >> 1) & relevant;
            if changing_rows != 0 {
                let above = changing_rows.trailing_zeros();
                let below = changing_rows.leading_zeros();
                let bands = above as usize / BAND_ROWS..BANDS - below as usize / BAND_ROWS;
                let before = matches!(generation, 2 | 8).then(|| next.clone());
                logic.sweep(&mut IsolatedTile { simd, now, next }, bands);
                if let Some(before) = &before {
                    changing_rows = rows_that_differ(before, next, relevant);
                }
            }
            (now, next) = (next, now);
        }
        cut_leaf(now, 16, 16)
    }
}

#[inline(always)]
fn rows_that_differ(one: &TileRows, other: &TileRows, columns: u64) -> u64 {
    let mut rows = 0;
    for y in 0..64 {
        rows |= u64::from((one[y] ^ other[y]) & columns != 0) << y;
    }
    rows
}

#[repr(align(64))]
struct Buffers([TileRows; 2]);

/// A tile without its neighbours. Errors spread inwards from its border by one cell a generation.
struct IsolatedTile<'a, S> {
    now: &'a TileRows,
    next: &'a mut TileRows,
    simd: S,
}

impl<S: Simd> BandAccess<S> for IsolatedTile<'_, S> {
    #[inline(always)]
    fn read(&self, band: usize) -> FlankedBand<S> {
        let centre = kernel::load(self.simd, self.now, band);
        FlankedBand { west: centre << 1, centre, east: centre >> 1 }
    }

    #[inline(always)]
    fn read_above(&self, band: usize) -> FlankedBand<S> {
        self.read(band.saturating_sub(1))
    }

    #[inline(always)]
    fn read_below(&self, band: usize) -> FlankedBand<S> {
        self.read(band + 1)
    }

    #[inline(always)]
    fn write(&mut self, band: usize, next: Band<S>) {
        kernel::store(next, self.next, band);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::{Area, Cells, Offset, Pattern, Pos, Size, arbitrary, naive};

    proptest! {
        #![proptest_config(arbitrary::config(100))]
        #[test]
        fn unchanging_rows_are_skipped_only_until_activity_reaches_them(
            (ash, age) in (arbitrary::scatter(30), 0..30),
            spark in arbitrary::soup(Area::from_corner(Pos::ORIGIN, Size::new(5, 5)), 0.4),
            place in arbitrary::position(30),
            rule in arbitrary::two_state_rule()
                .prop_filter("no B0", |rule| !rule.lives(false, 0)),
        ) {
            let later = |board, generations| (0..generations).fold(board, |b, _| naive::step(&b));
            let mut board = later(Pattern { rule, ..ash.into() }, age);
            board.live_mut().add(&spark.moved(place - Pos::ORIGIN));
            let tile = Area::from_corner(Pos::ORIGIN, Size::new(64, 64));
            *board.live_mut() = board.live().moved(Offset::new(32, 32)).within(tile);
            let cells = board.live();
            let rows = cells.tile(Default::default()).unwrap_or(&TileRows::EMPTY);
            let leaves = crate::life::tree::square::leaves_of(rows);
            for generations in [1, 2, 4, 8, 16] {
                let task = TileFuture { quarters: leaves.each_ref(), generations };
                let leaf = Kernel::new(rule).run(task);
                let middle = tile.grown(-16);
                let is_set = |cell: &Pos| leaf[cell.y as usize - 16] >> (cell.x - 16) & 1 == 1;
                let found: Cells = middle.positions().filter(is_set).collect();
                let expected = later(board.clone(), generations as i32).live().within(middle);
                prop_assert_eq!(found, expected);
            }
        }
    }
}
