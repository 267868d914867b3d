//! Runs the kernel on patches of a soup grid.

use fearless_simd::{prelude::*, u32x16};

use super::{BORDER, LANES, PATCH_LANES, SIDE, STRIPS, Strips, area_of, shifted};
use crate::life::{
    Area, Offset, Pos,
    kernel::{Band, KernelTask, Logic},
    tile::set_bits,
};

/// The columns and the lanes of a patch that are not its border.
const OWN_COLUMNS: u32 = u32::MAX << BORDER & u32::MAX >> BORDER;
const OWN_LANES: u64 = 0x7FFE;

/// The even rows and the odd rows of a patch, with its border.
type Rows<S> = [u32x16<S>; 2];

/// A patch's place, and its cells after a step.
#[repr(align(64))]
pub struct Patch {
    /// The even rows and the odd rows. The first and the last of each mean nothing.
    rows: [[u32; 16]; 2],
    strip: usize,
    first_lane: usize,
    pub(super) has_changed: bool,
}

impl Patch {
    pub fn area(&self) -> Area {
        area_of(self.strip..self.strip + 1, self.first_lane..self.first_lane + PATCH_LANES)
    }

    pub fn own_rows(&self) -> [&[u32]; 2] {
        self.rows.each_ref().map(|rows| &rows[1..=PATCH_LANES])
    }

    /// Returns whether the cells are in so few rows and columns that they may be a small spaceship
    /// or two.
    pub fn is_sparse(&self) -> bool {
        let [even, odd] = self.own_rows();
        let lanes = || even.iter().zip(odd).map(|(even, odd)| even | odd);
        lanes().filter(|&lane| lane != 0).count() <= 6
            && lanes().fold(0, |all, lane| all | lane).count_ones() <= 10
    }
}

impl Strips {
    /// Loads a patch, which must not touch the grid's edge.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, strip: usize, first_lane: usize) -> Rows<S> {
        let lanes = first_lane - 1..first_lane + 15;
        let strips = &self.strips[strip - 1..strip + 2];
        let mut patch = [u32x16::splat(simd, 0); 2];
        for (parity, rows) in patch.iter_mut().enumerate() {
            let west = u32x16::from_slice(simd, &strips[0][parity][lanes.clone()]);
            let middle = u32x16::from_slice(simd, &strips[1][parity][lanes.clone()]);
            let east = u32x16::from_slice(simd, &strips[2][parity][lanes.clone()]);
            *rows = west >> SIDE as u32 | middle | east << SIDE as u32;
        }
        patch
    }

    #[inline(always)]
    fn is_at_edge(&self) -> bool {
        self.due.strips & (1 | 1 << (STRIPS - 1)) != 0
            || self.used_lanes.start < 2
            || self.used_lanes.end > LANES - 32
    }

    /// Makes one step.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, logic: &impl Logic) {
        self.patches.clear();
        // Each patch begins at the first lane that is due and not yet covered.
        let words = (self.used_lanes.start - 1) / 64..self.used_lanes.end / 64 + 1;
        let strips = std::mem::take(&mut self.due.strips);
        for strip in set_bits(strips) {
            let mut covered = 0;
            for word in words.clone() {
                let mut due = std::mem::take(&mut self.due.words[strip][word % 16]) & !covered;
                covered = 0;
                while due != 0 {
                    let bit = due.trailing_zeros();
                    let [low, high] = shifted((1 << PATCH_LANES) - 1, bit as usize);
                    due &= !low;
                    covered = high;
                    let first_lane = 64 * word + bit as usize;
                    self.patches.push(Patch {
                        rows: [[0; 16]; 2],
                        strip,
                        first_lane,
                        has_changed: false,
                    });
                }
            }
        }
        for index in 0..self.patches.len() {
            self.compute(simd, logic, index);
        }
        let mut lanes = self.used_lanes.clone();
        for patch in &self.patches {
            let first = patch.first_lane;
            for (rows, next) in self.strips[patch.strip % STRIPS].iter_mut().zip(&patch.rows) {
                rows[first..first + PATCH_LANES].copy_from_slice(&next[1..=PATCH_LANES]);
            }
            lanes = lanes.start.min(first)..lanes.end.max(first + PATCH_LANES);
        }
        self.mark_as_used(strips, lanes);
        self.work += self.patches.len() as u64;
        self.generation += BORDER as u64;
    }

    /// Computes a patch, and marks the lanes near its changes as due.
    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, logic: &impl Logic, index: usize) {
        let Patch { strip, first_lane, .. } = self.patches[index];
        let before = self.load(simd, strip, first_lane);
        let after = next_generation(logic, next_generation(logic, before));
        let patch = &mut self.patches[index];
        for (rows, stored) in after.into_iter().zip(&mut patch.rows) {
            (rows & OWN_COLUMNS).store_slice(stored);
        }
        let changes = before[0] ^ after[0] | before[1] ^ after[1];
        let west = 0b11 << BORDER;
        for (neighbour, columns) in
            [(strip - 1, west), (strip + 1, west << (SIDE - 2)), (strip, OWN_COLUMNS)]
        {
            let lanes = nonzero_lanes(changes & columns);
            self.due.add(neighbour, first_lane - 1, lanes | lanes << 1 | lanes >> 1);
            patch.has_changed = lanes != 0;
        }
    }
}

#[inline(always)]
fn nonzero_lanes<S: Simd>(rows: u32x16<S>) -> u64 {
    !rows.simd_eq(0).to_bitmask() & OWN_LANES
}

/// Returns a patch's next generation, in which one more cell of its border is wrong.
#[inline(always)]
fn next_generation<S: Simd>(logic: &impl Logic, [even, odd]: Rows<S>) -> Rows<S> {
    let above = odd.shift_elements_right::<1>(0);
    let below = even.shift_elements_left::<1>(0);
    // A word of a band holds two rows, whose cells meet only in the border.
    let [a, b, c, d]: [Band<S>; 4] =
        [above.bitcast(), even.bitcast(), odd.bitcast(), below.bitcast()];
    let [even, odd] = logic.next_bands([[a, b, c], [b, c, d]], None);
    [even.bitcast(), odd.bitcast()]
}

/// See [`super::SoupGrid::advance`].
pub(super) struct Advance<'a> {
    pub cells: &'a mut Strips,
    pub steps: u64,
}

impl KernelTask for Advance<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, simd: S, logic: &L) -> bool {
        for _ in 0..self.steps {
            if self.cells.is_at_edge() {
                return false;
            }
            self.cells.step(simd, logic);
        }
        true
    }
}

/// See [`super::SoupGrid::for_each_cell_of_ash`].
pub(super) struct ReadAsh<'a, F> {
    pub cells: &'a Strips,
    pub visit: F,
}

impl<F: FnMut(Pos, u8)> KernelTask for ReadAsh<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(mut self, simd: S, logic: &L) {
        for strip in set_bits(self.cells.used_strips) {
            for first_lane in self.cells.used_lanes.clone().step_by(PATCH_LANES) {
                let now = self.cells.load(simd, strip, first_lane);
                let next = next_generation(logic, now);
                let corner =
                    area_of(strip..strip + 1, first_lane..first_lane + 1).min + Offset::new(-2, -2);
                for parity in 0..2 {
                    let either = (now[parity] | next[parity]) & OWN_COLUMNS;
                    let (now, next) = (now[parity].to_array(), next[parity].to_array());
                    for lane in set_bits(nonzero_lanes(either)) {
                        for column in set_bits(((now[lane] | next[lane]) & OWN_COLUMNS).into()) {
                            let phases = now[lane] >> column & 1 | (next[lane] >> column & 1) << 1;
                            let offset = Offset::new(column as i64, (2 * lane + parity) as i64);
                            (self.visit)(corner + offset, phases as u8);
                        }
                    }
                }
            }
        }
    }
}
