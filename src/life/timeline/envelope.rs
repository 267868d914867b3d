//! A run's envelope: every cell that has been alive in it, found by replaying the run.

use serde::{Deserialize, Serialize};

use super::{Cursor, Edit, EditId, EditLog, Snapshot};
use crate::life::{Area, Cells, LimitError, MemoryLimit, Pattern, Universe};

/// An envelope is extended a little at a time, and starts again if the run's past changes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Envelope {
    /// The live cells of every generation before the cursor's, as its last edit left it.
    earlier_cells: Cells,
    /// The live cells of the cursor's generation, after all the edits in it.
    latest_cells: Cells,
    /// How far the replay has come, and the id of the edit at the cursor's position. The cursor
    /// stops before the edits of the last generation, because the user may still be making those.
    cursor: Option<(Cursor, EditId)>,
    /// A board since which no cell has been added. If it comes again, the run only repeats.
    cycle_start: Option<Pattern>,
}

impl Envelope {
    pub fn cells(&self) -> Cells {
        let mut cells = self.earlier_cells.clone();
        cells.add(&self.latest_cells);
        cells
    }

    /// Returns the generation that the envelope is complete up to.
    pub fn generation(&self) -> u64 {
        self.cursor.as_ref().map_or(0, |(cursor, _)| cursor.board.generation())
    }

    /// Replays the run towards generation `target`, which must not be before its last edit, and
    /// steps about `max_tile_steps` tiles at most. Returns whether it has arrived.
    pub fn catch_up(
        &mut self,
        log: &EditLog,
        target: u64,
        max_tile_steps: u64,
        limit: MemoryLimit,
    ) -> Result<bool, LimitError> {
        let mut cursor = match self.take_cursor_on(log, target) {
            Some(cursor) => cursor,
            None => {
                *self = Self::default();
                let start = log[0].change.whole().expect("a start holds the whole board");
                Cursor { board: start.to_universe(limit)?.into(), position: 0 }
            }
        };
        let outcome = self.replay(&mut cursor, log, target, max_tile_steps, limit);
        self.cursor = Some((cursor.clone(), log[cursor.position].latest_id));
        outcome?;
        while let Some(edit) = cursor.due_edit(log) {
            apply_if_expandable(&mut cursor, edit, limit)?;
        }
        self.latest_cells = cursor.board.live_within(Area::WORLD);
        Ok(cursor.board.generation() >= target)
    }

    /// Returns the cursor, if all that it has replayed is still part of the run.
    fn take_cursor_on(&mut self, log: &EditLog, target: u64) -> Option<Cursor> {
        let (Cursor { board, .. }, id) = self.cursor.take()?;
        let position = log.iter().position(|edit| edit.latest_id == id)?;
        let end = log.next_edit_generation(position).unwrap_or(target);
        (board.generation() <= end).then_some(Cursor { board, position })
    }

    fn replay(
        &mut self,
        cursor: &mut Cursor,
        log: &EditLog,
        target: u64,
        max_tile_steps: u64,
        limit: MemoryLimit,
    ) -> Result<(), LimitError> {
        let mut tile_steps = 0;
        while tile_steps < max_tile_steps && cursor.board.generation() < target {
            if let Some(edit) = cursor.due_edit(log) {
                apply_if_expandable(cursor, edit, limit)?;
                self.cycle_start = None;
            } else {
                let next_stop = log.next_edit_generation(cursor.position).unwrap_or(target);
                self.step_towards(next_stop, &mut cursor.board, limit)?;
                tile_steps += cursor.board.tile_count() + 1;
            }
        }
        Ok(())
    }

    /// Adds the board's cells and advances it by a generation, or by whole periods if it repeats.
    fn step_towards(
        &mut self,
        stop: u64,
        board: &mut Snapshot,
        limit: MemoryLimit,
    ) -> Result<(), LimitError> {
        let universe = board.expand(limit)?;
        limit.check_working(self.earlier_cells.memory().into())?;
        if self.earlier_cells.add_tiles(universe.live_tiles()) {
            self.cycle_start = None;
        }
        universe.advance(1)?;
        let now = universe.generation();
        match &self.cycle_start {
            // Only even periods are tried, because under B0 the background has period 2.
            Some(start)
                if (now - start.generation) % 2 == 0 && start.cells == universe.pattern().cells =>
            {
                let period = now - start.generation;
                let generation = stop - (stop - now) % period;
                let skipped_to = Pattern { generation, ..start.clone() };
                *universe = Universe::with_limit(&skipped_to, limit);
                // The next period is measured from here, or it would span all that was skipped.
                self.cycle_start = Some(skipped_to);
            }
            // Ever longer waits between fresh starts let any period show.
            Some(_) if !now.is_power_of_two() => {}
            _ if now.is_multiple_of(64) => self.cycle_start = Some(universe.pattern()),
            _ => {}
        }
        Ok(())
    }
}

/// Applies an edit, unless it brings a board that is too large to visit cell by cell.
fn apply_if_expandable(
    cursor: &mut Cursor,
    edit: &Edit,
    limit: MemoryLimit,
) -> Result<(), LimitError> {
    if let Some(pattern) = edit.change.whole() {
        pattern.check_fits_universe(limit)?;
    }
    cursor.apply(edit, limit);
    Ok(())
}
