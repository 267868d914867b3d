//! Every cell that has been alive in a run, found by playing its timeline again.

use serde::{Deserialize, Serialize};

use super::{Change, Edit, EditId};
use crate::life::{Cells, LimitError, MemoryLimit, Pattern, Universe};

/// It is brought up to date a slice at a time, and starts again if the run has gone another way.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Envelope {
    /// Those of each generation that has been left behind, as its last edit left it.
    past: Cells,
    /// The board that it has come to, and the edit in force there.
    replay: Option<(Universe, EditId)>,
    /// A board since which no cell has been added, to notice when all only repeats.
    calm: Option<Pattern>,
}

impl Envelope {
    pub fn cells(&self) -> Cells {
        let mut cells = self.past.clone();
        cells.add_tiles(self.replay.iter().flat_map(|(universe, _)| universe.live_tiles()));
        cells
    }

    /// The generation that it is complete up to.
    pub fn generation(&self) -> u64 {
        self.replay.as_ref().map_or(0, |(universe, _)| universe.generation())
    }

    /// Heads for `generation` under the last edit of `timeline`, for about `effort` steps of a
    /// tile. Returns whether it has arrived.
    pub fn catch_up(
        &mut self,
        timeline: &[Edit],
        generation: u64,
        mut effort: u64,
        limit: MemoryLimit,
    ) -> Result<bool, LimitError> {
        let mut next = self.position_on(timeline, generation).map_or(0, |position| position + 1);
        if next == 0 {
            *self = Self::default();
        }
        while effort > 0 {
            let goal = timeline.get(next).map_or(generation, |edit| edit.generation);
            if next > 0 && self.generation() < goal {
                effort = effort.saturating_sub(self.step_towards(goal, limit)?);
            } else if let Some(edit) = timeline.get(next) {
                self.apply(edit, limit)?;
                next += 1;
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn position_on(&self, timeline: &[Edit], generation: u64) -> Option<usize> {
        let (edit, now) = (self.replay.as_ref()?.1, self.generation());
        let position = timeline.iter().position(|own| own.id == edit)?;
        (now <= timeline.get(position + 1).map_or(generation, |next| next.generation))
            .then_some(position)
    }

    fn apply(&mut self, edit: &Edit, limit: MemoryLimit) -> Result<(), LimitError> {
        match &*edit.change {
            Change::Whole(state) => self.replay = Some((state.to_universe(limit)?, edit.id)),
            Change::Patch { erase, draw } => self.replay.iter_mut().for_each(|(universe, id)| {
                universe.edit(erase, draw);
                *id = edit.id;
            }),
        }
        self.calm = None;
        Ok(())
    }

    /// Returns the effort.
    fn step_towards(&mut self, goal: u64, limit: MemoryLimit) -> Result<u64, LimitError> {
        let Some((universe, _)) = &mut self.replay else { return Ok(0) };
        limit.check_working(self.past.memory().into())?;
        if self.past.add_tiles(universe.live_tiles()) {
            self.calm = None;
        }
        universe.advance(1)?;
        let now = universe.generation();
        match &self.calm {
            Some(calm)
                if (now - calm.generation) % 2 == 0 && calm.has_same_cells(&universe.pattern()) =>
            {
                let laps = (goal - now) / (now - calm.generation);
                let skipped = laps * (now - calm.generation);
                *universe =
                    Universe::from_bit_planes(&calm.planes(), calm.ruleset(), now + skipped, limit);
            }
            // Ever longer waits between fresh starts let any period show.
            Some(_) if !now.is_power_of_two() => {}
            _ if now.is_multiple_of(64) => self.calm = Some(universe.pattern()),
            _ => {}
        }
        Ok(universe.tile_count() as u64 + 1)
    }
}
