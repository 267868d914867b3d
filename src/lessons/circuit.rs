//! Puzzles under WireWorld, in which the player lays wire to take an electron to the target.

use super::{GoalProgress, Puzzle, Verdict, goal::nearest, puzzle_run::PuzzleRun};
use crate::{
    life::{Area, Cells},
    text::{counted, with_commas},
};

impl Puzzle {
    /// Returns how far the nearest of these electron `heads` has come. `time` ends the text.
    pub(super) fn circuit_progress(&self, heads: &Cells, target: Area, time: &str) -> GoalProgress {
        let distance = |heads: &Cells| nearest(heads.iter(), target).map(|(distance, _)| distance);
        let whole = distance(&self.board.live).unwrap_or(1);
        match distance(heads) {
            Some(away) => GoalProgress::with_text(
                whole.saturating_sub(away),
                whole,
                format!("{} away{time}", counted(away, "cell")),
            ),
            None => GoalProgress { fraction: 0.0, text: "No electrons are left".into() },
        }
    }
}

impl PuzzleRun<'_> {
    /// Returns the loss for a circuit in which no electron reached the target by generation `within`.
    pub(super) fn explain_broken_circuit(&self, within: u64) -> Verdict {
        if let Some((arrival, area)) = self.first_arrival(within.saturating_mul(2)) {
            let message = format!("It is {} late.", counted(arrival - within, "generation"));
            return Verdict::loss(arrival, message, Some(area));
        }
        let mut closest = nearest(self.start.live().iter(), self.target);
        let mut end = 0;
        self.run_until::<()>(self.generations_to_check(within), |board| {
            end = board.generation();
            // Of two places that are equally near, the later is further along its wire.
            let now = nearest(board.live_cells().iter(), self.target);
            closest = now.into_iter().chain(closest).min_by_key(|&(distance, _)| distance);
            None
        });
        let message = match end < within {
            true => format!(
                "The last electron was gone by generation {}. The ring shows how far they came.",
                with_commas(end)
            ),
            false => "No electron arrived. The ring shows how far they came.".into(),
        };
        Verdict::loss(end, message, closest.map(|(_, cell)| Area::of_cell(cell)))
    }
}
