//! The share of a generation that rules with more than two states add.
//!
//! The kernel says, from the live plane alone, which cells the rule's table would let live. What
//! follows from that is decided for each cell by itself, with the same vector instructions.

use fearless_simd::{dispatch, prelude::*};

use super::{
    counting::{Batch, Output, WORK_OF_A_BAND},
    extra_planes::MarkPlanes,
    tiles::Activity,
};
use crate::life::{
    RuleFamily, TileRows,
    kernel::{BANDS, Band, Kernel, load},
    tile::Aligned,
    tile::set_bits,
};

const MOST_PLANES: usize = 8;

/// The marks' part of a [`Batch`].
pub struct MarkBatch<'a> {
    afterlife: RuleFamily,
    /// Finds the cells that touch a barrier, if there may be any.
    touching: Option<&'a Kernel>,
    front: &'a [Vec<Aligned>],
    back: Vec<&'a mut [Aligned]>,
}

impl<'a> MarkBatch<'a> {
    /// `None` under a rule of two states.
    #[inline]
    pub fn of(marks: &'a mut MarkPlanes) -> Option<Self> {
        let MarkPlanes { rule, front, back, touching } = marks;
        (!front.is_empty()).then(|| Self {
            afterlife: rule.family,
            touching: touching.as_ref(),
            front,
            back: back.iter_mut().map(Vec::as_mut_slice).collect(),
        })
    }

    pub fn split(self, slots: usize) -> (Self, Self) {
        let (back, later) = self.back.into_iter().map(|plane| plane.split_at_mut(slots)).unzip();
        (Self { back, ..self }, Self { back: later, ..self })
    }

    /// Works out every plane of `batch`, and returns the work.
    pub fn count(self, batch: Batch, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level(), simd => self.count_with(simd, batch, kernel))
    }

    #[inline(always)]
    fn count_with<V: Simd>(mut self, simd: V, batch: Batch, kernel: &Kernel) -> u64 {
        let Batch { front, first_slot, awake, links, back, activity } = batch;
        let (mut by_table, mut near_barrier) =
            ([Aligned(TileRows::EMPTY)], [Aligned(TileRows::EMPTY)]);
        let (depth, mut work) = (self.front.len(), 0);
        for (word, &slots) in awake.iter().enumerate() {
            for index in set_bits(slots).map(|bit| word * 64 + bit) {
                let (slot, due) = (first_slot + index, std::mem::take(&mut activity[index].due));
                let run = |kernel: &Kernel, front: &[Aligned], back: &mut [Aligned]| {
                    let activity = &mut [Activity { due, ..Activity::default() }];
                    kernel.run(Batch {
                        front,
                        first_slot: slot,
                        awake: &[1],
                        links,
                        back,
                        activity,
                    })
                };
                work += run(kernel, front, &mut by_table);
                work += self.touching.map_or(0, |own| run(own, &self.front[0], &mut near_barrier));

                let mut output = Output::new(simd, &mut back[index].0);
                for band in (0..BANDS).filter(|&band| due.to_le_bytes()[band] != 0) {
                    let mut planes = [Band::splat(simd, 0); MOST_PLANES];
                    for (own, plane) in planes.iter_mut().zip(self.front) {
                        *own = load(simd, &plane[slot].0, band);
                    }
                    let alive = load(simd, &front[slot].0, band);
                    let lives = load(simd, &by_table[0].0, band);
                    let lives = match self.afterlife {
                        RuleFamily::Generations(steps) => {
                            decay(alive, lives, &mut planes[..depth], steps)
                        }
                        _ => remember(
                            alive,
                            lives,
                            &mut planes,
                            load(simd, &near_barrier[0].0, band),
                        ),
                    };
                    output.write(band, lives);
                    for (&own, plane) in planes.iter().zip(&mut self.back) {
                        output.write_to(&mut plane[index].0, band, own);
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
