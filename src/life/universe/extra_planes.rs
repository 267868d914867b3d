//! The planes that tiles have beside their live cells. A rule of two states has none.

use std::ops::Range;

use crate::life::tile::Aligned;
use crate::life::{CellState, ExtraPlanes, Rule, TilePos, TileRows, kernel::Kernel};

/// Each is double-buffered and indexed by slot, like the live plane.
#[derive(Clone)]
pub struct ExtraTilePlanes {
    pub rule: Rule,
    pub front: Vec<Vec<Aligned>>,
    pub back: Vec<Vec<Aligned>>,
    /// Finds the cells that have any neighbour. It is made when a barrier is first drawn.
    pub any_neighbour_kernel: Option<Kernel>,
}

impl ExtraTilePlanes {
    pub fn new(rule: Rule) -> Self {
        let front = vec![Vec::new(); rule.family.extra_planes().len()];
        Self { rule, back: front.clone(), front, any_neighbour_kernel: None }
    }

    /// As bits of an [`CellState`].
    fn planes(&self) -> Range<usize> {
        self.rule.family.extra_planes()
    }

    pub fn rows(&self, slot: usize, plane: usize) -> &TileRows {
        let own = self.front.get(plane.wrapping_sub(self.planes().start));
        own.map_or(&TileRows::EMPTY, |own| &own[slot].0)
    }

    pub fn rows_mut(&mut self, slot: usize, plane: usize) -> &mut TileRows {
        let index = plane - self.planes().start;
        &mut self.front[index][slot].0
    }

    /// To be called before `extra` are drawn.
    pub fn prepare_for(&mut self, extra: &ExtraPlanes) {
        if !extra.plane(CellState::BARRIER_PLANE).is_empty() && self.any_neighbour_kernel.is_none()
        {
            let any = Rule::from_fn(self.rule.neighbourhood, |_, around| around != 0);
            self.any_neighbour_kernel = Some(Kernel::new(any));
        }
    }

    pub fn is_blank(&self, slot: usize) -> bool {
        self.front.iter().chain(&self.back).all(|plane| plane[slot].0.is_blank())
    }

    /// The cells with any mark, in the slots that have a position.
    pub fn count_occupied(&self, positions: &[Option<TilePos>]) -> u64 {
        // Dispatched so that the processor's own bit counting is used where it has any.
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
            let mut total = 0;
            for slot in (0..positions.len()).filter(|&slot| positions[slot].is_some()) {
                let mut any = TileRows::EMPTY;
                for plane in &self.front {
                    (0..64).for_each(|y| any[y] |= plane[slot].0[y]);
                }
                total += any.population();
            }
            total
        })
    }

    pub fn push_slot(&mut self) {
        self.front
            .iter_mut()
            .chain(&mut self.back)
            .for_each(|plane| plane.push(Aligned(TileRows::EMPTY)));
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }
}
