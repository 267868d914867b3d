//! One generation of a board, as all but its engine see it.

use std::sync::Arc;

use crate::life::{Area, Bytes, Cells, LimitError, Pattern, Pos, Ruleset, Universe};

/// Taking one costs nothing: the board is copied only if it changes while the snapshot is held.
#[derive(Clone)]
pub struct Snapshot(pub(super) Arc<Universe>);

impl Snapshot {
    pub fn of(pattern: &Pattern, limit: Bytes) -> Self {
        Universe::with_limit(pattern, limit).into()
    }

    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    pub fn ruleset(&self) -> Ruleset {
        self.0.ruleset()
    }

    pub fn bounds(&self) -> Option<Area> {
        self.0.bounds()
    }

    pub fn is_alive(&self, cell: Pos) -> bool {
        self.0.is_alive(cell)
    }

    pub fn cells_within(&self, area: Area) -> Cells {
        self.0.cells_within(area)
    }

    /// Those of `cells` that are alive.
    pub fn alive_among(&self, cells: &Cells) -> Cells {
        self.0.alive_among(cells)
    }

    pub fn pattern(&self) -> Pattern {
        self.0.pattern()
    }

    /// The squares of 64 x 64 cells in use, which is what copying the board costs.
    pub fn tile_count(&self) -> usize {
        self.0.tile_count()
    }

    /// Checks that the board could run with `draw` added, beside the copy that undo keeps.
    pub fn check_room_for(&self, draw: &Cells, limit: Bytes) -> Result<(), LimitError> {
        let added = draw.tiles().filter(|(at, _)| !self.0.has_tile(*at)).count();
        let left = Bytes(limit.0.saturating_sub(draw.memory()));
        let room = Universe::check_room((self.tile_count() + added) as u128, left);
        if added == 0 || room.is_ok() { Ok(()) } else { Err(limit.exceeded()) }
    }

    #[inline]
    pub(super) fn make_mut(&mut self) -> &mut Universe {
        Arc::make_mut(&mut self.0)
    }
}

impl From<Universe> for Snapshot {
    fn from(universe: Universe) -> Self {
        Self(Arc::new(universe))
    }
}
