//! Clips, combines, moves and rotates trees. Each distinct square is handled once, so the cost
//! depends on a tree's memory and not on its population.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{
    Tree,
    square::{Square, SquareKey, TILE_LEVEL, quarter_offset},
};
use crate::life::{
    Area, BitPlanes, Cells, LimitError, MemoryLimit, Offset, Orientation, Pos, Rule, TilePlanes,
    TilePos, TileRows,
};

type SquareResult = Result<Square, LimitError>;

/// The squares that an operation has made so far, keyed by their inputs.
struct Memo<K> {
    squares: FxHashMap<K, Square>,
    memory: u128,
    limit: MemoryLimit,
}

impl<K: Hash + Eq> Memo<K> {
    fn new(limit: MemoryLimit) -> Self {
        Self { squares: FxHashMap::default(), memory: 0, limit }
    }

    /// Returns the square for `key`, making it if it is new: from `planes` at the tile level, and
    /// from `quarter` above that.
    fn get_or_make(
        &mut self,
        key: K,
        level: u8,
        planes: impl FnOnce() -> TilePlanes,
        mut quarter: impl FnMut(&mut Self, usize) -> SquareResult,
    ) -> SquareResult {
        if let Some(known) = self.squares.get(&key) {
            return Ok(known.clone());
        }
        self.limit.check_working(self.memory)?;
        let square = if level == TILE_LEVEL {
            Square::from_planes(planes())
        } else {
            let four = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
            Square::from_quarters(level, four)
        };
        // A tile comes with up to four leaves.
        self.memory += u128::from(square.own_memory().max(5 * Square::BYTES));
        self.squares.insert(key, square.clone());
        Ok(square)
    }
}

/// Runs `work` with no memory limit. It is for results that cannot be much larger than their
/// inputs.
fn unlimited<T>(work: impl FnOnce(MemoryLimit) -> Result<T, LimitError>) -> T {
    work(MemoryLimit::UNLIMITED).expect("there is no limit to pass")
}

impl Tree {
    pub fn within(&self, area: Area) -> Self {
        let Some(area) = area.intersection(Area::WORLD) else { return Self::default() };
        let area = area.moved(Pos::ORIGIN - Self::CORNER);
        Self::new(unlimited(|limit| clip(&mut Memo::new(limit), &self.root, Self::LEVEL, area)))
    }

    /// Combines two trees with the bitwise operation `join`, which is told which of 64 cells are
    /// occupied in each, and says which to keep. A cell that is occupied in both gets its state from
    /// `other`. `join(0, 0)` must be 0.
    pub fn combined(
        &self,
        other: &Self,
        join: fn(u64, u64) -> u64,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        combine(&mut Memo::new(limit), [&self.root, &other.root], Self::LEVEL, join).map(Self::new)
    }

    /// Empties the cells in `erase`, then lays `draw` over what is left.
    pub fn patch(&mut self, erase: &Cells, draw: &BitPlanes) {
        *self = unlimited(|limit| {
            let rest = self.combined(&Self::from_cells(erase), |a, b| a & !b, limit)?;
            rest.combined(&Self::from_planes(draw), |a, b| a | b, limit)
        });
    }

    /// See [`BitPlanes::restricted_to`].
    pub fn restricted_to(&self, rule: Rule) -> Self {
        if !self.root.bits().has_extra_planes() {
            return self.clone();
        }
        Self::new(unlimited(|limit| restrict(&mut Memo::new(limit), &self.root, Self::LEVEL, rule)))
    }

    /// Applies `orientation` about cell (0, 0), and then moves the tree. The result must lie within
    /// the coordinate limit.
    pub fn transformed(
        &self,
        orientation: Orientation,
        by: Offset,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        let transformed = Self::new(match orientation {
            Orientation::IDENTITY => self.root.clone(),
            _ => {
                transform_about_centre(&mut Memo::new(limit), &self.root, Self::LEVEL, orientation)?
            }
        });
        let Some((before, after)) = self.bounds().zip(transformed.bounds()) else {
            return Ok(transformed);
        };
        let by = orientation.apply_to_area(before).min + by - after.min;
        let mut four = [&Square::EMPTY; 4];
        four[usize::from(by.dx > 0) + 2 * usize::from(by.dy > 0)] = &transformed.root;
        shifted_window(&mut Memo::new(limit), four, Self::LEVEL, -by).map(Self::new)
    }
}

/// Returns the part of `square` in `area`, which is relative to the square's top-left cell.
fn clip(
    memo: &mut Memo<(SquareKey, Area)>,
    square: &Square,
    level: u8,
    area: Area,
) -> SquareResult {
    let Some(area) = square.bounds().and_then(|bounds| bounds.intersection(area)) else {
        return Ok(Square::EMPTY);
    };
    if square.bounds() == Some(area) {
        return Ok(square.clone());
    }
    let clip_rows =
        |rows: &TileRows| rows.combined(&TileRows::mask(TilePos::default(), area), |a, b| a & b);
    memo.get_or_make(
        (square.key(), area),
        level,
        || square.planes().map(clip_rows),
        |memo, corner| {
            let area = area.moved(-quarter_offset(corner, level));
            clip(memo, &square.quarters()[corner], level - 1, area)
        },
    )
}

fn restrict(memo: &mut Memo<SquareKey>, square: &Square, level: u8, rule: Rule) -> SquareResult {
    if !square.bits().has_extra_planes() {
        return Ok(square.clone());
    }
    memo.get_or_make(
        square.key(),
        level,
        || square.planes().restricted_to(rule),
        |memo, corner| restrict(memo, &square.quarters()[corner], level - 1, rule),
    )
}

fn combine(
    memo: &mut Memo<[SquareKey; 2]>,
    pair @ [a, b]: [&Square; 2],
    level: u8,
    join: fn(u64, u64) -> u64,
) -> SquareResult {
    if a.is_empty() || b.is_empty() || a.key() == b.key() {
        let stays = join((!a.is_empty()).into(), (!b.is_empty()).into()) & 1 == 1;
        return Ok(if stays { pair[usize::from(a.is_empty())].clone() } else { Square::EMPTY });
    }
    let planes = || {
        let tiles = pair.map(Square::planes);
        let [in_a, in_b] = tiles.each_ref().map(TilePlanes::occupied);
        let kept = in_a.combined(&in_b, join);
        TilePlanes::zip(&tiles, |[a, b]| {
            TileRows(std::array::from_fn(|y| (a[y] & !in_b[y] | b[y]) & kept[y]))
        })
    };
    memo.get_or_make(pair.map(Square::key), level, planes, |memo, corner| {
        combine(memo, pair.map(|square| &square.quarters()[corner]), level - 1, join)
    })
}

/// Rotates or reflects a square about its own centre.
fn transform_about_centre(
    memo: &mut Memo<SquareKey>,
    square: &Square,
    level: u8,
    orientation: Orientation,
) -> SquareResult {
    if square.is_empty() {
        return Ok(Square::EMPTY);
    }
    let from_centre = |corner: usize| quarter_offset(corner, 2) + Offset::new(-1, -1);
    let planes =
        || square.planes().map(|rows| orientation.apply_to_tile(TilePos::default(), rows).1);
    memo.get_or_make(square.key(), level, planes, |memo, corner| {
        let from = (0..4)
            .find(|&from| orientation.apply_to_offset(from_centre(from)) == from_centre(corner));
        let quarter = &square.quarters()[from.unwrap_or(corner)];
        transform_about_centre(memo, quarter, level - 1, orientation)
    })
}

/// Cuts one square of `level` out of a 2 x 2 block of them, starting `shift` from the block's
/// top-left cell. Each coordinate of `shift` is taken modulo the square's side.
fn shifted_window(
    memo: &mut Memo<[SquareKey; 4]>,
    four: [&Square; 4],
    level: u8,
    shift: Offset,
) -> SquareResult {
    let [x, y] = [shift.dx, shift.dy].map(|along| along as u64 % (1 << level));
    if (x, y) == (0, 0) || four.iter().all(|square| square.is_empty()) {
        return Ok(four[0].clone());
    }
    let shift_rows = |tiles: [&TileRows; 4]| {
        TileRows(std::array::from_fn(|row| {
            let (half, row) = ((row + y as usize) / 64, (row + y as usize) % 64);
            let (west, east) = (tiles[2 * half][row], tiles[2 * half + 1][row]);
            ((u128::from(west) | u128::from(east) << 64) >> x) as u64
        }))
    };
    let planes = || TilePlanes::zip(&four.map(Square::planes), shift_rows);
    memo.get_or_make(four.map(Square::key), level, planes, |memo, corner| {
        let inner = std::array::from_fn(|part| {
            let column = (x >> (level - 1)) as usize + corner % 2 + part % 2;
            let row = (y >> (level - 1)) as usize + corner / 2 + part / 2;
            &four[row / 2 * 2 + column / 2].quarters()[row % 2 * 2 + column % 2]
        });
        shifted_window(memo, inner, level - 1, shift)
    })
}
