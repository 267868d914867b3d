//! How two boards differ, in objects. What they share may be anything, and is not looked at.

use super::{Census, Object};
use crate::life::{Cells, Pattern};

pub struct ObjectChanges {
    pub removed: Census,
    pub added: Census,
}

impl ObjectChanges {
    /// Each census counts as changing the cells that differ and belong to no object.
    pub fn between(before: &Pattern, after: &Pattern, longest: u64, effort: u64) -> Self {
        let (lost, gained) =
            (before.cells.without(&after.cells), after.cells.without(&before.cells));
        let differing = lost.symmetric_difference(&gained);
        let mut horizon = 4;
        loop {
            // The cut makes debris, but the same on both boards, and too far off to arrive in time.
            let near = after.edges.tiles_around(&differing, 64 + horizon as i64 / 2);
            let [before, after] =
                [before, after].map(|board| board.with_cells(board.cells.intersection(&near)));
            let [old, new] = [&before, &after].map(|board| Census::take(board, horizon, effort));
            // An object may lie wholly within the cells of one on the other board.
            let mut touched =
                holding(&old, &lost, &before).cells_at(before.generation, before.edges);
            touched.add(&holding(&new, &gained, &after).cells_at(after.generation, after.edges));
            let side = |census: &Census, board: &Pattern, differing: &Cells| {
                let found = holding(census, &touched, board);
                let known = found.cells_at(board.generation, board.edges);
                Census { changing_cells: differing.without(&known).population(), ..found }
            };
            let changes =
                Self { removed: side(&old, &before, &lost), added: side(&new, &after, &gained) };
            let is_spent = horizon * after.cells.population() > effort;
            if changes.explains_all_cells() || horizon >= longest || is_spent {
                return changes;
            }
            horizon = longest.min(4 * horizon);
        }
    }

    /// Whether objects account for every cell that differs.
    pub fn explains_all_cells(&self) -> bool {
        self.removed.changing_cells + self.added.changing_cells == 0
    }
}

/// The objects on `board` that have any of `cells`.
fn holding(census: &Census, cells: &Cells, board: &Pattern) -> Census {
    let has_one = |object: &&Object| {
        let mut own = object.cells_at(board.generation).filter_map(|at| board.edges.resolve(at));
        own.any(|cell| cells.contains(cell))
    };
    Census { objects: census.objects.iter().filter(has_one).cloned().collect(), changing_cells: 0 }
}
