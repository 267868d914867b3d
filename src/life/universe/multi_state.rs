//! Computes a generation under a Life-like rule with more than two states.
//!
//! From the live plane alone, the kernel finds the cells that the rule's table would let live. Each
//! cell's next state then follows from that and its own state, with the same vector instructions.

use fearless_simd::{dispatch, prelude::*};

use super::{
    activity::{Activity, DueRows},
    counting::{LiveBatch, WORK_PER_BAND, whole_bands},
    extra_planes::ExtraTilePlanes,
    tile_access::BandWriter,
};
use crate::life::{
    RuleFamily, TileRows,
    kernel::{BANDS, Band, Kernel, load},
    tile::{AlignedTile, set_bits},
};

const MAX_EXTRA_PLANES: usize = 8;

/// The extra planes of the tiles in a [`LiveBatch`].
pub struct ExtraBatch<'a> {
    family: RuleFamily,
    /// Finds the cells that touch a barrier. It is `None` if no barrier has been drawn.
    any_neighbour_kernel: Option<&'a Kernel>,
    pub front: &'a [Vec<AlignedTile>],
    pub back: Vec<&'a mut [AlignedTile]>,
}

impl<'a> ExtraBatch<'a> {
    /// Returns a batch of all tiles, or `None` under a two-state rule.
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

    /// Computes the live plane and the extra planes of `batch`, and returns the work done.
    pub fn count(self, batch: LiveBatch, kernel: &Kernel) -> u64 {
        dispatch!(kernel.level(), simd => self.count_with_simd(simd, batch, kernel))
    }

    #[inline(always)]
    fn count_with_simd<V: Simd>(mut self, simd: V, batch: LiveBatch, kernel: &Kernel) -> u64 {
        let LiveBatch { front, first_slot, awake, links, back, activity } = batch;
        let mut table_result = [AlignedTile(TileRows::EMPTY)];
        let mut near_barrier = [AlignedTile(TileRows::EMPTY)];
        let plane_count = self.front.len();
        let mut work = 0;
        for (word, &slots) in awake.iter().enumerate() {
            for index in set_bits(slots).map(|bit| word * 64 + bit) {
                let slot = first_slot + index;
                let due_rows = whole_bands(std::mem::take(&mut activity[index].due).all);
                let run = |kernel: &Kernel, front: &[AlignedTile], back: &mut [AlignedTile]| {
                    let activity =
                        &mut [Activity { due: DueRows::whole(due_rows), ..Activity::default() }];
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
                    .map_or(0, |kernel| run(kernel, &self.front[0], &mut near_barrier));

                let mut output = BandWriter::new(simd, &mut back[index].0);
                for band in (0..BANDS).filter(|&band| due_rows.to_le_bytes()[band] != 0) {
                    let mut planes = [Band::splat(simd, 0); MAX_EXTRA_PLANES];
                    for (bits, plane) in planes.iter_mut().zip(self.front) {
                        *bits = load(simd, &plane[slot].0, band);
                    }
                    let alive = load(simd, &front[slot].0, band);
                    let lives = load(simd, &table_result[0].0, band);
                    let lives = match self.family {
                        RuleFamily::Numbered(dying_states) => {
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
                    for (&bits, plane) in planes.iter().zip(&mut self.back) {
                        output.write_to(&mut plane[index].0, band, bits);
                    }
                    work += WORK_PER_BAND * plane_count as u64;
                }
                activity[index].change.include(output.change());
            }
        }
        work
    }
}

/// Adds one to each dying cell's `count`, and clears the counts that had reached `dying_states`.
/// Returns the cells that are alive next.
#[inline(always)]
pub fn step_generations<V: Simd>(
    alive: Band<V>,
    lives: Band<V>,
    count: &mut [Band<V>],
    dying_states: u8,
) -> Band<V> {
    let mut dying = Band::splat(alive.simd, 0);
    let mut unfinished = Band::splat(alive.simd, 0);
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

/// Updates the History family's marks, whose planes [`CellState`](crate::life::CellState)
/// describes. Returns the cells that are alive next.
#[inline(always)]
fn step_history<V: Simd>(
    alive: Band<V>,
    lives: Band<V>,
    [barrier, low, high, ..]: &mut [Band<V>; MAX_EXTRA_PLANES],
    near_barrier: Band<V>,
) -> Band<V> {
    let lives = lives & !*barrier & !(alive & near_barrier);
    // States 3, 4 and 5 only ever become one another. A cell stays 5 for as long as it lives.
    let marked = *high | (alive & *low);
    let stays_five = alive & *high & lives;
    *low = (marked & lives & !stays_five) | (!marked & !lives & (alive | *low));
    *high = (marked & !lives) | stays_five;
    lives
}
