//! Counts the live cells in wide neighbourhoods, at a cost that hardly depends on the range.
//!
//! The cells in one row of a neighbourhood are the difference of two *prefix sums* of that row. So a
//! count is the sum of the prefix sums along the neighbourhood's right side, less those along its
//! left. Prefix sums are in turn accumulated down columns and diagonals, so that a straight part of a
//! side takes only one subtraction. A square has two such parts, and a diamond four.

use fearless_simd::{prelude::*, u32x16};

use crate::life::WideRule;

/// The prefix sums of the bits of each byte.
static PREFIX_SUMS: [[u32; 8]; 256] = {
    let mut sums = [[0; 8]; 256];
    let mut index = 0;
    while index < 8 * 256 {
        sums[index / 8][index % 8] = ((index / 8) & ((2 << (index % 8)) - 1)).count_ones();
        index += 1;
    }
    sums
};

/// One accumulated sum, by its place relative to the cell whose neighbours are counted.
#[derive(Clone, Copy)]
struct Term {
    /// An index into [`Outline::slopes`].
    slope: usize,
    dx: i64,
    dy: i64,
}

/// The sides of a neighbourhood, cut into straight parts.
#[derive(Clone)]
pub struct Outline {
    range: usize,
    /// The directions in which sums are accumulated, as columns for each row.
    slopes: Vec<i64>,
    /// For each part, the sum to add and the sum to subtract.
    parts: Vec<[Term; 2]>,
}

impl Outline {
    pub fn of(rule: &WideRule) -> Self {
        let range = i64::from(rule.range);
        let mut outline = Self { range: range as usize, slopes: Vec::new(), parts: Vec::new() };
        let widening =
            |dy: i64| (dy < range).then(|| rule.half_width(dy + 1) - rule.half_width(dy));
        let mut top = -range;
        while top <= range {
            let slope = widening(top).filter(|slope| slope.abs() <= 1).unwrap_or(0);
            let bottom = (top..range).find(|&dy| widening(dy) != Some(slope)).unwrap_or(range);
            let ends = [(bottom, rule.half_width(bottom)), (top - 1, rule.half_width(top) - slope)];
            let right = ends.map(|(dy, width)| outline.term(slope, width, dy));
            let [left_end, left_start] =
                ends.map(|(dy, width)| outline.term(-slope, -width - 1, dy));
            outline.parts.extend([right, [left_start, left_end]]);
            top = bottom + 1;
        }
        outline
    }

    fn term(&mut self, slope: i64, dx: i64, dy: i64) -> Term {
        let known = self.slopes.iter().position(|&known| known == slope);
        let slope = known.unwrap_or_else(|| {
            self.slopes.push(slope);
            self.slopes.len() - 1
        });
        Term { slope, dx, dy }
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }
}

/// The accumulated sums of the latest rows of a window of cells. Sums wrap round, which leaves their
/// differences right.
pub struct WindowSums<'a> {
    outline: &'a Outline,
    prefix_sums: Vec<u32>,
    /// For each slope, a ring of rows. A row has a spare column at each end.
    rings: Vec<u32>,
    ring_rows: usize,
    /// The place in each ring of the latest row.
    latest: usize,
    /// For each part, the indices of its two sums for the window's first column.
    starts: Vec<[usize; 2]>,
}

impl<'a> WindowSums<'a> {
    /// Begins a window whose rows have `row_bytes` bytes, below endless empty rows.
    pub fn new(outline: &'a Outline, row_bytes: usize) -> Self {
        let ring_rows = 2 * outline.range + 2;
        let rings = vec![0; outline.slopes.len() * ring_rows * (8 * row_bytes + 2)];
        let starts = vec![[0; 2]; outline.parts.len()];
        Self { outline, prefix_sums: vec![0; 8 * row_bytes], rings, ring_rows, latest: 0, starts }
    }

    /// Adds the next row, which has one bit for each cell.
    #[inline(always)]
    pub fn push_row(&mut self, row: &[u64]) {
        let mut total = 0;
        for (index, sums) in self.prefix_sums.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let own = &PREFIX_SUMS[usize::from((row[index / 8] >> (index % 8 * 8)) as u8)];
            for (sum, own) in sums.iter_mut().zip(own) {
                *sum = total + own;
            }
            total += own[7];
        }
        let width = self.prefix_sums.len();
        let before = self.latest;
        self.latest = if before + 1 == self.ring_rows { 0 } else { before + 1 };
        for (ring, &slope) in self.outline.slopes.iter().enumerate() {
            let above = self.start_of(ring, before).wrapping_add_signed(-slope as isize);
            let here = self.start_of(ring, self.latest);
            let rows = self.rings.get_disjoint_mut([above..above + width, here..here + width]);
            let [above, here] = rows.expect("the rows of a ring do not overlap");
            for ((sum, above), own) in here.iter_mut().zip(&*above).zip(&self.prefix_sums) {
                *sum = above.wrapping_add(*own);
            }
        }
    }

    #[inline(always)]
    fn start_of(&self, ring: usize, row: usize) -> usize {
        (ring * self.ring_rows + row) * (self.prefix_sums.len() + 2) + 1
    }

    /// Prepares [`Self::counts`] for the row whose neighbourhoods end in the latest row.
    #[inline(always)]
    pub fn begin_counting(&mut self) {
        let range = self.outline.range as i64;
        for (index, part) in self.outline.parts.iter().enumerate() {
            for (end, &Term { slope, dx, dy }) in part.iter().enumerate() {
                let back = (range - dy) as usize;
                let row = self.latest + if back > self.latest { self.ring_rows } else { 0 } - back;
                self.starts[index][end] =
                    self.start_of(slope, row).wrapping_add_signed((range + 1 + dx) as isize);
            }
        }
    }

    /// Returns the counts for 64 cells, each with the cell itself. The first cell is `x` columns
    /// after the window's margin, which is the range plus one.
    #[inline(always)]
    pub fn counts<V: Simd>(&self, simd: V, x: usize) -> [u32x16<V>; 4] {
        let mut counts = [u32x16::splat(simd, 0); 4];
        for &[added, subtracted] in &self.starts {
            let added = self.rings[added + x..][..64].as_chunks().0;
            let subtracted = self.rings[subtracted + x..][..64].as_chunks().0;
            for (index, count) in counts.iter_mut().enumerate() {
                *count += u32x16::load_array_ref(simd, &added[index])
                    - u32x16::load_array_ref(simd, &subtracted[index]);
            }
        }
        counts
    }
}
