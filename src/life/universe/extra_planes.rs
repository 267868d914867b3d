//! Stores the planes that tiles have beside the live plane. A two-state rule has none.

use std::ops::Range;

use crate::life::{
    CellState, ExtraPlanes, Rule, TilePos, TileRows, kernel::Kernel, tile::AlignedTile,
};

/// The extra planes of all tiles. Each plane is double-buffered and indexed by slot, like the live
/// plane.
#[derive(Clone)]
pub struct ExtraTilePlanes {
    pub rule: Rule,
    pub front: Vec<Vec<AlignedTile>>,
    pub back: Vec<Vec<AlignedTile>>,
    /// Finds the cells that touch a barrier, when run on the barrier plane. It is made when a
    /// barrier is first drawn.
    pub any_neighbour_kernel: Option<Kernel>,
}

impl ExtraTilePlanes {
    pub fn new(rule: Rule) -> Self {
        let front = vec![Vec::new(); rule.family.extra_planes().len()];
        Self { rule, back: front.clone(), front, any_neighbour_kernel: None }
    }

    /// Returns the stored planes, as bit numbers of a [`CellState`].
    fn planes(&self) -> Range<usize> {
        self.rule.family.extra_planes()
    }

    /// Returns one plane of a slot, which is blank if the rule does not use `plane`.
    pub fn rows(&self, slot: usize, plane: usize) -> &TileRows {
        let tiles = self.front.get(plane.wrapping_sub(self.planes().start));
        tiles.map_or(&TileRows::EMPTY, |tiles| &tiles[slot].0)
    }

    pub fn rows_mut(&mut self, slot: usize, plane: usize) -> &mut TileRows {
        let index = plane - self.planes().start;
        &mut self.front[index][slot].0
    }

    /// Makes the barrier kernel if `extra` has barriers. Call this before drawing `extra`.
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

    /// Counts the cells that are set in any extra plane, in the slots that have a position.
    pub fn count_occupied(&self, positions: &[Option<TilePos>]) -> u64 {
        // The dispatch lets the compiler use the processor's popcount instruction, if it has one.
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
            .for_each(|plane| plane.push(AlignedTile(TileRows::EMPTY)));
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }
}
