//! The planes that a tile has beside its live cells, and their share of a generation.
//!
//! The kernel says, from the live plane alone, which cells the rule's table would let live. What
//! follows from that is decided for each cell by itself, with the same vector instructions.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{
    counting::{Batch, Output, Surroundings, WORK_OF_A_BAND},
    tiles::Aligned,
};
use crate::life::{
    Afterlife, Ink, Rows, Rule, TilePos,
    kernel::{BANDS, Band, Job, Logic, Touching, load},
    tile::set_bits,
};

const MOST_PLANES: usize = 8;

/// Double-buffered like the live plane. Each slot has all of its planes in a row.
#[derive(Clone)]
pub struct MarkPlanes {
    rule: Rule,
    planes: Range<usize>,
    front: Vec<Aligned>,
    back: Vec<Aligned>,
    /// Until a barrier has been drawn, nothing looks for the cells beside one.
    may_have_barriers: bool,
}

impl MarkPlanes {
    pub fn new(rule: Rule) -> Self {
        let (front, back) = Default::default();
        Self { rule, planes: rule.afterlife.planes(), front, back, may_have_barriers: false }
    }

    /// As bits of an [`Ink`].
    pub fn planes(&self) -> Range<usize> {
        self.planes.clone()
    }

    pub fn bytes_per_tile(&self) -> usize {
        2 * self.planes.len() * size_of::<Aligned>()
    }

    fn places(&self, slot: usize) -> Range<usize> {
        slot * self.planes.len()..(slot + 1) * self.planes.len()
    }

    pub fn rows(&self, slot: usize, plane: usize) -> &Rows {
        let own = self.front[self.places(slot)].get(plane.wrapping_sub(self.planes.start));
        own.map_or(&Rows::EMPTY, |rows| &rows.0)
    }

    pub fn rows_mut(&mut self, slot: usize, plane: usize) -> &mut Rows {
        self.may_have_barriers |= plane == Ink::BARRIER;
        &mut self.front[slot * self.planes.len() + plane - self.planes.start].0
    }

    pub fn is_blank(&self, slot: usize) -> bool {
        let both = self.front[self.places(slot)].iter().chain(&self.back[self.places(slot)]);
        both.into_iter().all(|rows| rows.0.is_blank())
    }

    /// The cells with any mark, in the slots that have a position.
    pub fn count_marked(&self, positions: &[Option<TilePos>]) -> u64 {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
            let mut total = 0;
            for (planes, at) in self.front.chunks(self.planes.len()).zip(positions) {
                let mut any = Rows::EMPTY;
                for plane in planes.iter().filter(|_| at.is_some()) {
                    (0..64).for_each(|y| any[y] |= plane.0[y]);
                }
                total += any.population();
            }
            total
        })
    }

    pub fn push_slot(&mut self) {
        for buffer in [&mut self.front, &mut self.back] {
            buffer.resize(buffer.len() + self.planes.len(), Aligned(Rows::EMPTY));
        }
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }

    pub fn lend(&mut self) -> MarkBatch<'_> {
        let Self { rule, planes, front, back, may_have_barriers } = self;
        let barriers = may_have_barriers.then_some(Touching(rule.neighbourhood));
        MarkBatch { afterlife: rule.afterlife, barriers, depth: planes.len(), front, back }
    }
}

/// The marks' part of a [`Batch`].
pub struct MarkBatch<'a> {
    afterlife: Afterlife,
    barriers: Option<Touching>,
    depth: usize,
    front: &'a [Aligned],
    back: &'a mut [Aligned],
}

impl MarkBatch<'_> {
    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    pub fn split(self, slots: usize) -> (Self, Self) {
        let (back, later) = self.back.split_at_mut(slots * self.depth);
        (Self { back, ..self }, Self { back: later, ..self })
    }
}

pub struct WithMarks<'a>(pub Batch<'a>);

impl Job for WithMarks<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Simd, L: Logic>(self, simd: V, logic: &L) -> u64 {
        let Batch { front, first_slot, awake, links, back, activity, marks } = self.0;
        let MarkBatch { afterlife, barriers, depth, .. } = marks;
        let (mut by_table, mut near_barrier) = (Aligned(Rows::EMPTY), Aligned(Rows::EMPTY));
        let mut work = 0;
        for (word, &slots) in awake.iter().enumerate() {
            for index in set_bits(slots).map(|bit| word * 64 + bit) {
                let (slot, due) = (first_slot + index, std::mem::take(&mut activity[index].due));
                let tile = Surroundings::new(simd, front, 1, slot, &links[slot]);
                tile.sweep(logic, due, &mut by_table.0, &mut work);
                if let Some(touching) = &barriers {
                    let tile = Surroundings::new(simd, marks.front, depth, slot, &links[slot]);
                    tile.sweep(touching, due, &mut near_barrier.0, &mut work);
                }

                let now = &marks.front[slot * depth..][..depth];
                let next = &mut marks.back[index * depth..][..depth];
                let mut output = Output::new(simd, &mut back[index].0);
                for band in (0..BANDS).filter(|&band| due.to_le_bytes()[band] != 0) {
                    let (alive, lives) =
                        (load(simd, &front[slot].0, band), load(simd, &by_table.0, band));
                    let mut planes = [Band::splat(simd, 0); MOST_PLANES];
                    for (own, rows) in planes.iter_mut().zip(now) {
                        *own = load(simd, &rows.0, band);
                    }
                    let lives = match afterlife {
                        Afterlife::Decay(steps) => decay(alive, lives, &mut planes[..depth], steps),
                        _ => remember(alive, lives, &mut planes, load(simd, &near_barrier.0, band)),
                    };
                    output.write(band, lives);
                    for (&own, rows) in planes.iter().zip(&mut *next) {
                        output.write_to(&mut rows.0, band, own);
                    }
                    work += WORK_OF_A_BAND * depth as u64;
                }
                activity[index].change.include(output.change());
            }
        }
        work
    }
}

/// Counts each dying cell on by one in `count`, up to `steps`. Returns the cells that live.
#[inline(always)]
fn decay<V: Simd>(alive: Band<V>, lives: Band<V>, count: &mut [Band<V>], steps: u8) -> Band<V> {
    let (mut dying, mut unfinished) = (Band::splat(alive.simd, 0), Band::splat(alive.simd, 0));
    for (bit, &plane) in count.iter().enumerate() {
        dying |= plane;
        unfinished |= plane ^ (u64::from(steps >> bit & 1) * u64::MAX);
    }
    let mut carry = dying | (alive & !lives);
    for plane in count {
        (*plane, carry) = ((*plane ^ carry) & unfinished, *plane & carry);
    }
    lives & !dying
}

/// Brings History's marks up to date. Returns the cells that live.
#[inline(always)]
fn remember<V: Simd>(
    alive: Band<V>,
    lives: Band<V>,
    [barrier, low, high, ..]: &mut [Band<V>; MOST_PLANES],
    near_barrier: Band<V>,
) -> Band<V> {
    let lives = lives & !*barrier & !(alive & near_barrier);
    // States 3, 4 and 5 only ever become one another. A cell stays 5 for as long as it lives.
    let (marked, stays_five) = (*high | (alive & *low), alive & *high & lives);
    *low = (marked & lives & !stays_five) | (!marked & !lives & (alive | *low));
    *high = (marked & !lives) | stays_five;
    lives
}
