//! The share of a generation that rules with more than two states add.
//!
//! The kernel says, from the live plane alone, which cells the rule's table would let live. What
//! follows from that is decided for each cell by itself, with the same vector instructions.

use fearless_simd::{dispatch, prelude::*};

use super::{
    counting::{BandWriter, LiveBatch, WORK_PER_BAND},
    extra_planes::ExtraTilePlanes,
    tiles::Activity,
};
use crate::life::{
    RuleFamily, TileRows,
    kernel::{BANDS, Band, Kernel, load},
    tile::Aligned,
    tile::set_bits,
};

const MAX_EXTRA_PLANES: usize = 8;

/// The marks' part of a [`LiveBatch`].
pub struct ExtraBatch<'a> {
    family: RuleFamily,
    /// Finds the cells that touch a barrier, if there may be any.
    any_neighbour_kernel: Option<&'a Kernel>,
    front: &'a [Vec<Aligned>],
    back: Vec<&'a mut [Aligned]>,
}

impl<'a> ExtraBatch<'a> {
    /// `None` under a rule of two states.
    #[inline]
    pub fn of(extra: &'a mut ExtraTilePlanes) -> Option<Self> {
        let ExtraTilePlanes { rule, front, back, any_neighbour_kernel } = extra;
        (!front.is_empty()).then(|| Self {
            family: rule.family,
            any_neighbour_kernel: any_neighbour_kernel.as_ref(),
            front,
            back: back.iter_mut().map(Vec::as_mut_slice).collect(),
        })
    }

    pub fn split(self, slots: usize) -> (Self, Self) {
        let (back, later) = self.back.into_iter().map(|plane| plane.split_at_mut(slots)).unzip();
        (Self { back, ..self }, Self { back: later, ..self })
    }

    /// Works out every plane of `batch`, and returns the work.
    pub fn count(self, batch: LiveBatch, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level(), simd => self.count_with_simd(simd, batch, kernel))
    }

    #[inline(always)]
    fn count_with_simd<V: Simd>(mut self, simd: V, batch: LiveBatch, kernel: &Kernel) -> u64 {
        let LiveBatch { front, first_slot, awake, links, back, activity } = batch;
        let (mut table_result, mut near_barrier) =
            ([Aligned(TileRows::EMPTY)], [Aligned(TileRows::EMPTY)]);
        let (plane_count, mut work) = (self.front.len(), 0);
        for (word, &slots) in awake.iter().enumerate() {
            for index in set_bits(slots).map(|bit| word * 64 + bit) {
                let (slot, due_rows) =
                    (first_slot + index, std::mem::take(&mut activity[index].due_rows));
                let run = |kernel: &Kernel, front: &[Aligned], back: &mut [Aligned]| {
                    let activity = &mut [Activity { due_rows, ..Activity::default() }];
                    kernel.run(LiveBatch {
                        front,
                        first_slot: slot,
                        awake: &[1],
                        links,
                        back,
                        activity,
                    })
                };
                work += run(kernel, front, &mut table_result);
                work += self
                    .any_neighbour_kernel
                    .map_or(0, |own| run(own, &self.front[0], &mut near_barrier));

                let mut output = BandWriter::new(simd, &mut back[index].0);
                for band in (0..BANDS).filter(|&band| due_rows.to_le_bytes()[band] != 0) {
                    let mut planes = [Band::splat(simd, 0); MAX_EXTRA_PLANES];
                    for (own, plane) in planes.iter_mut().zip(self.front) {
                        *own = load(simd, &plane[slot].0, band);
                    }
                    let alive = load(simd, &front[slot].0, band);
                    let lives = load(simd, &table_result[0].0, band);
                    let lives = match self.family {
                        RuleFamily::Generations(dying_states) => {
                            step_generations(alive, lives, &mut planes[..plane_count], dying_states)
                        }
                        _ => step_history(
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
                    work += WORK_PER_BAND * plane_count as u64;
                }
                activity[index].change.include(output.change());
            }
        }
        work
    }
}

/// Counts each dying cell on by one in `count`, up to `dying_states`. Returns the cells that live.
#[inline(always)]
fn step_generations<V: Simd>(
    alive: Band<V>,
    lives: Band<V>,
    count: &mut [Band<V>],
    dying_states: u8,
) -> Band<V> {
    let (mut dying, mut unfinished) = (Band::splat(alive.simd, 0), Band::splat(alive.simd, 0));
    for (bit, &plane) in count.iter().enumerate() {
        dying |= plane;
        unfinished |= plane ^ (u64::from(dying_states >> bit & 1) * u64::MAX);
    }
    let mut carry = dying | (alive & !lives);
    for plane in count {
        (*plane, carry) = ((*plane ^ carry) & unfinished, *plane & carry);
    }
    lives & !dying
}

/// Brings History's marks up to date. Returns the cells that live.
#[inline(always)]
fn step_history<V: Simd>(
    alive: Band<V>,
    lives: Band<V>,
    [barrier, low, high, ..]: &mut [Band<V>; MAX_EXTRA_PLANES],
    near_barrier: Band<V>,
) -> Band<V> {
    let lives = lives & !*barrier & !(alive & near_barrier);
    // States 3, 4 and 5 only ever become one another. A cell stays 5 for as long as it lives.
    let (marked, stays_five) = (*high | (alive & *low), alive & *high & lives);
    *low = (marked & lives & !stays_five) | (!marked & !lives & (alive | *low));
    *high = (marked & !lives) | stays_five;
    lives
}
