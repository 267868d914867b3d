//! Describes the difference between two boards as objects removed and objects added.
//!
//! Only the surroundings of the differing cells are examined, so the rest may be anything.

use super::{Census, Object};
use crate::life::{Cells, Pattern};

pub struct ObjectChanges {
    pub removed: Census,
    pub added: Census,
}

impl ObjectChanges {
    /// Compares two boards. In each census, `changing_cells` counts the cells that differ and
    /// belong to no object.
    pub fn between(before: &Pattern, after: &Pattern, max_period: u64, effort: u64) -> Self {
        let lost = before.live().without(&after.live());
        let gained = after.live().without(&before.live());
        let differing = lost.symmetric_difference(&gained);
        let mut horizon = 4;
        loop {
            // Cropping creates debris at the cut. It is the same on both boards, and too far away
            // to reach the differing cells within `horizon` generations.
            let near = after.edges.tiles_around(&differing, 64 + horizon as i64 / 2);
            let [before, after] =
                [before, after].map(|board| board.with_cells(board.live().intersection(&near)));
            let [old, new] = [&before, &after].map(|board| Census::take(board, horizon, effort));
            // An object may lie wholly within the cells of one on the other board.
            let mut touched =
                objects_touching(&old, &lost, &before).cells_at(before.generation, before.edges);
            touched.add(
                &objects_touching(&new, &gained, &after).cells_at(after.generation, after.edges),
            );
            let changed_objects = |census: &Census, board: &Pattern, differing: &Cells| {
                let found = objects_touching(census, &touched, board);
                let known = found.cells_at(board.generation, board.edges);
                Census { changing_cells: differing.without(&known).population(), ..found }
            };
            let changes = Self {
                removed: changed_objects(&old, &before, &lost),
                added: changed_objects(&new, &after, &gained),
            };
            let is_over_budget = horizon * after.live().population() > effort;
            if changes.explains_all_cells() || horizon >= max_period || is_over_budget {
                return changes;
            }
            horizon = max_period.min(4 * horizon);
        }
    }

    /// Returns whether objects account for every cell that differs.
    pub fn explains_all_cells(&self) -> bool {
        self.removed.changing_cells + self.added.changing_cells == 0
    }
}

/// Returns the objects of `census`, which was taken on `board`, that contain any of `cells`.
fn objects_touching(census: &Census, cells: &Cells, board: &Pattern) -> Census {
    let touches = |object: &&Object| {
        let mut object_cells =
            object.cells_at(board.generation).filter_map(|at| board.edges.resolve(at));
        object_cells.any(|cell| cells.contains(cell))
    };
    Census { objects: census.objects.iter().filter(touches).cloned().collect(), changing_cells: 0 }
}
