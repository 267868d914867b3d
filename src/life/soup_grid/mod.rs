//! A grid for running one small pattern after another, in a single array whose middle stays in the
//! processor's cache.
//!
//! The array is cut into *strips* that are 28 cells wide. A row of a strip is a `u32`, with those
//! cells in its middle. The even rows and the odd rows are stored apart, and a *lane* is one of each.
//! So the rows above and below a vector of rows are mostly just another vector.
//!
//! A *patch* is any 28 rows of a strip. With a border of two cells it fits in vector registers, and
//! can run there for two generations. That is a *step*. Patches are put only where cells differ from
//! a step before, so still lifes and blinkers cost nothing.

mod stepping;

use std::ops::Range;

use stepping::{Advance, Patch, ReadAsh};

use super::{
    Area, Offset, Pos, Rule,
    kernel::Kernel,
    tile::{bit_range, set_bits},
};

/// The width of a patch, and its height.
const SIDE: usize = 28;
const BORDER: usize = 2;
const PATCH_LANES: usize = SIDE / 2;
const STRIPS: usize = 64;
const LANES: usize = 960;
/// The grid's top-left cell. The origin lies in the middle of a strip.
const CORNER: Pos = Pos::new(-((STRIPS + 1) as i64) * SIDE as i64 / 2, -(LANES as i64));

/// The even rows and the odd rows of a strip.
type Strip = [[u32; LANES]; 2];

/// A two-state pattern near the origin of the plane. The rule must not have B0.
pub struct SoupGrid {
    kernel: Kernel,
    cells: Strips,
}

struct Strips {
    strips: Box<[Strip; STRIPS]>,
    due: DueLanes,
    /// The strips and the lanes outside which no cell has been alive.
    used_strips: u64,
    used_lanes: Range<usize>,
    /// The patches of the last step.
    patches: Vec<Patch>,
    generation: u64,
    work: u64,
}

/// The lanes to compute in the next step.
struct DueLanes {
    /// A bit for each strip that has any.
    strips: u64,
    /// For each strip, a bit for each lane.
    words: Box<[[u64; 16]; STRIPS]>,
}

impl DueLanes {
    /// Adds lanes of a strip. Bit 0 of `lanes` stands for the lane `first`.
    #[inline(always)]
    fn add(&mut self, strip: usize, first: usize, lanes: u64) {
        let words = &mut self.words[strip % STRIPS];
        let [low, high] = shifted(lanes, first % 64);
        words[first / 64 % 16] |= low;
        words[(first / 64 + 1) % 16] |= high;
        self.strips |= u64::from(lanes != 0) << (strip % STRIPS);
    }
}

/// Shifts `bits` left, into two words. A `u128` would do it with a slow instruction.
#[inline(always)]
fn shifted(bits: u64, shift: usize) -> [u64; 2] {
    [bits << shift, bits >> 1 >> (63 - shift)]
}

impl SoupGrid {
    /// The generations in a step.
    pub const STEP: u64 = BORDER as u64;
    /// The cells that can be set.
    pub const AREA: Area = Area { min: Pos::new(-800, -800), max: Pos::new(800, 800) };

    pub fn new(rule: Rule) -> Self {
        let strips = vec![[[0; LANES]; 2]; STRIPS].try_into().expect("it has that length");
        let cells = Strips {
            strips,
            due: DueLanes { strips: 0, words: Box::new([[0; _]; _]) },
            used_strips: 0,
            used_lanes: LANES / 2..LANES / 2,
            patches: Vec::new(),
            generation: 0,
            work: 0,
        };
        Self { kernel: Kernel::new(rule), cells }
    }

    /// Empties the grid, and goes back to generation 0.
    pub fn clear(&mut self) {
        let cells = &mut self.cells;
        for strip in set_bits(std::mem::take(&mut cells.used_strips)) {
            cells.strips[strip].iter_mut().for_each(|rows| rows[cells.used_lanes.clone()].fill(0));
        }
        set_bits(std::mem::take(&mut cells.due.strips))
            .for_each(|strip| cells.due.words[strip].fill(0));
        cells.used_lanes = LANES / 2..LANES / 2;
        cells.patches.clear();
        cells.generation = 0;
        cells.work = 0;
    }

    /// Brings cells of [`Self::AREA`] to life, or kills them.
    pub fn set(&mut self, cells: &[Pos], alive: bool) {
        let Some(bounds) = Area::bounding(cells.iter().copied()) else { return };
        for &cell in cells {
            let (x, y) = column_and_row(cell);
            let row = &mut self.cells.strips[x / SIDE][y % 2][y / 2];
            let bit = 1 << (x % SIDE + BORDER);
            *row = if alive { *row | bit } else { *row & !bit };
        }
        let near = bounds.grown(BORDER as i64);
        let (left, top) = column_and_row(near.min);
        let (right, bottom) = column_and_row(near.max);
        let lanes = top / 2..bottom / 2 + 1;
        for strip in left / SIDE..=right / SIDE {
            lanes.clone().for_each(|lane| self.cells.due.add(strip, lane, 1));
        }
        self.cells.mark_as_used(self.cells.due.strips, lanes);
    }

    /// Makes `steps` steps. Returns false, after fewer, if the pattern has reached the grid's edge.
    pub fn advance(&mut self, steps: u64) -> bool {
        self.kernel.run(Advance { cells: &mut self.cells, steps })
    }

    pub fn generation(&self) -> u64 {
        self.cells.generation
    }

    /// Returns the number of patches that have been computed since the grid was cleared.
    pub fn work(&self) -> u64 {
        self.cells.work
    }

    /// Returns whether the pattern now repeats with every step.
    pub fn is_asleep(&self) -> bool {
        self.cells.due.strips == 0
    }

    /// Returns the patches in which the last step has changed a cell.
    pub fn changed_patches(&self) -> impl Iterator<Item = &Patch> {
        self.cells.patches.iter().filter(|patch| patch.has_changed)
    }

    /// Returns a box outside which no cell has been alive.
    pub fn used_area(&self) -> Option<Area> {
        let Strips { used_strips, used_lanes, .. } = &self.cells;
        let last = used_strips.checked_ilog2()? as usize;
        Some(area_of(used_strips.trailing_zeros() as usize..last + 1, used_lanes.clone()))
    }

    /// Returns whether `area` has no live cell.
    pub fn is_blank_within(&self, area: Area) -> bool {
        self.parts_of(area).all(|part| part.occupied_columns() == 0)
    }

    /// Returns the bounding box of the live cells in `area`.
    pub fn bounds_within(&self, area: Area) -> Option<Area> {
        self.parts_of(area).filter_map(|part| part.bounds()).reduce(Area::union)
    }

    /// Returns the live cells in `area`.
    pub fn cells_within(&self, area: Area) -> Vec<Pos> {
        let mut cells = Vec::with_capacity(16);
        for part in self.parts_of(area) {
            for y in part.rows.clone() {
                cells.extend(set_bits(part.row(y).into()).map(|bit| part.cell(bit as u32, y)));
            }
        }
        cells
    }

    /// Calls `visit` with each cell that is alive in this generation or the next. It also gets bit
    /// 0 for this generation and bit 1 for the next. The grid must be asleep.
    pub fn for_each_cell_of_ash(&self, visit: impl FnMut(Pos, u8)) {
        self.kernel.run(ReadAsh { cells: &self.cells, visit });
    }

    /// Cuts the part of `area` that has been used into strips.
    fn parts_of(&self, area: Area) -> impl Iterator<Item = StripPart<'_>> {
        let area = self.used_area().and_then(|used| used.intersection(area));
        let [(left, top), (right, bottom)] =
            area.map_or([(SIDE, 0), (0, 0)], |area| [area.min, area.max].map(column_and_row));
        (left / SIDE..right / SIDE + 1).map(move |index| {
            let bit = |x: usize| (x.saturating_sub(index * SIDE).min(SIDE - 1) + BORDER) as u32;
            let columns = bit_range(bit(left), bit(right)) as u32;
            StripPart { strip: &self.cells.strips[index], index, columns, rows: top..bottom + 1 }
        })
    }
}

impl Strips {
    #[inline(always)]
    fn mark_as_used(&mut self, strips: u64, lanes: Range<usize>) {
        self.used_strips |= strips;
        self.used_lanes =
            self.used_lanes.start.min(lanes.start)..self.used_lanes.end.max(lanes.end);
    }
}

/// Returns the place of a cell on the grid, counted from the top left.
fn column_and_row(cell: Pos) -> (usize, usize) {
    ((cell.x - CORNER.x) as usize, (cell.y - CORNER.y) as usize)
}

fn area_of(strips: Range<usize>, lanes: Range<usize>) -> Area {
    let corner =
        |strip: usize, lane: usize| CORNER + Offset::new((strip * SIDE) as i64, 2 * lane as i64);
    Area {
        min: corner(strips.start, lanes.start),
        max: corner(strips.end, lanes.end) + Offset::new(-1, -1),
    }
}

/// Some columns and rows of one strip.
struct StripPart<'a> {
    strip: &'a Strip,
    index: usize,
    columns: u32,
    rows: Range<usize>,
}

impl StripPart<'_> {
    fn row(&self, y: usize) -> u32 {
        self.strip[y % 2][y / 2] & self.columns
    }

    fn cell(&self, bit: u32, y: usize) -> Pos {
        CORNER + Offset::new((self.index * SIDE + bit as usize - BORDER) as i64, y as i64)
    }

    fn occupied_columns(&self) -> u32 {
        let Range { start, end } = self.rows;
        let any = |rows: &[u32]| rows.iter().fold(0, |all, row| all | row);
        let even = any(&self.strip[0][start.div_ceil(2)..end.div_ceil(2)]);
        (even | any(&self.strip[1][start / 2..end / 2])) & self.columns
    }

    fn bounds(&self) -> Option<Area> {
        let columns = self.occupied_columns();
        let right = columns.checked_ilog2()?;
        let top = self.rows.clone().find(|&y| self.row(y) != 0)?;
        let bottom = self.rows.clone().rfind(|&y| self.row(y) != 0)?;
        Some(Area { min: self.cell(columns.trailing_zeros(), top), max: self.cell(right, bottom) })
    }
}
