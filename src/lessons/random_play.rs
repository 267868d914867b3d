//! Measures a puzzle's difficulty by how often a random placement wins it.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};
use rayon::prelude::*;

use super::Puzzle;
use crate::{
    life::{Cells, Lattice, Offset},
    progress::Progress,
};

pub const RANDOM_TRIALS: u64 = 2000;

impl Puzzle {
    /// Returns the fraction of [`RANDOM_TRIALS`] random placements that win. The seeds are fixed.
    pub fn random_win_rate(&self, progress: &Progress) -> f64 {
        // A small build area has few distinct placements, so each is judged only once.
        let mut guesses: HashMap<Cells, u64> = HashMap::new();
        (0..RANDOM_TRIALS)
            .for_each(|seed| *guesses.entry(self.random_placement(seed)).or_default() += 1);
        progress.set_total(guesses.len() as u64);
        let wins = guesses.par_iter().filter(|(guess, _)| {
            progress.set_done(progress.done() + 1);
            !progress.is_cancelled() && self.is_won_by(guess)
        });
        wins.map(|(_, times)| times).sum::<u64>() as f64 / RANDOM_TRIALS as f64
    }

    /// Returns a legal placement of a random number of cells. An even seed places the puzzle's
    /// stamps, if any fits. Otherwise the cells are scattered.
    pub(super) fn random_placement(&self, seed: u64) -> Cells {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let max_cells = self.max_cells.min(self.board.buildable.population());
        let budget = rng.random_range(max_cells.min(1)..=max_cells);
        let stamped = seed.is_multiple_of(2).then(|| self.random_stamps(budget, rng));
        stamped.filter(|cells| !cells.is_empty()).unwrap_or_else(|| {
            let empty =
                self.build_area.positions().filter(|&cell| self.board.buildable.contains(cell));
            empty.sample(rng, budget as usize).into_iter().collect()
        })
    }

    /// Places random stamps until `budget` cells are placed, or no further stamp is allowed.
    fn random_stamps(&self, budget: u64, rng: &mut Xoshiro256PlusPlus) -> Cells {
        let mut placed = Cells::default();
        for _ in 0..budget.min(64) {
            let shapes = self.stamps.iter().map(|entry| entry.pattern().live());
            let affordable =
                shapes.filter(|shape| placed.population() + shape.population() <= self.max_cells);
            let turned = affordable.flat_map(|shape| {
                Lattice::Square
                    .orientations()
                    .map(move |orientation| orientation.apply_to_cells(&shape))
            });
            let fitting = turned.filter_map(|shape| {
                let shape = shape.placed_at(self.build_area.min);
                let bounds = shape.bounds().filter(|&bounds| self.build_area.encloses(bounds))?;
                Some((shape, self.build_area.max - bounds.max))
            });
            let Some((shape, slack)) = fitting.choose(rng).filter(|_| placed.population() < budget)
            else {
                break;
            };
            let offset =
                Offset::new(rng.random_range(0..=slack.dx), rng.random_range(0..=slack.dy));
            placed.add(&shape.moved(offset).without(&self.board.live));
        }
        placed
    }
}
