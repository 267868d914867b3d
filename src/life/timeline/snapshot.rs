//! One generation of a board, whichever engine holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::life::{
    Area, BitPlanes, CellState, CellStore, Cells, LimitError, MemoryLimit, NEIGHBOURS, Pattern,
    Pos, RuleFamily, Ruleset, Tree, Universe,
    engine::{State, why_hashlife_cannot_run},
};

/// Taking one costs nothing: a grid is copied only if it changes while the snapshot is held.
#[derive(Clone, Serialize, Deserialize)]
pub enum Snapshot {
    Grid(Arc<Universe>),
    Tree { tree: Tree, ruleset: Ruleset, generation: u64 },
}

impl Snapshot {
    /// A tree stays one if it is large and HashLife can run it, or if it is too large to expand.
    /// Tiles always make a grid, so new ones must have been [`State::fitted`].
    pub fn of(state: &State, limit: MemoryLimit) -> Self {
        let &State { cells: ref body, ruleset, generation } = state;
        let tree = match body {
            CellStore::Planes(cells) => {
                return Universe::from_bit_planes(cells, ruleset, generation, limit).into();
            }
            CellStore::Tree(tree) => tree,
        };
        let may_stay =
            why_hashlife_cannot_run(ruleset).is_none() && tree.tile_count() > CellStore::FEW_TILES;
        let on_grid = (!may_stay).then(|| state.to_universe(limit).ok()).flatten();
        on_grid.map(Self::from).unwrap_or_else(|| {
            // Counted now, by whatever job made it, so that history need not within a frame.
            tree.memory();
            Self::Tree { tree: tree.clone(), ruleset, generation }
        })
    }

    pub fn is_tree(&self) -> bool {
        matches!(self, Self::Tree { .. })
    }

    #[inline]
    pub fn generation(&self) -> u64 {
        match self {
            Self::Grid(universe) => universe.generation(),
            Self::Tree { generation, .. } => *generation,
        }
    }

    pub fn ruleset(&self) -> Ruleset {
        match self {
            Self::Grid(universe) => universe.ruleset(),
            Self::Tree { ruleset, .. } => *ruleset,
        }
    }

    pub fn bounds(&self) -> Option<Area> {
        match self {
            Self::Grid(universe) => universe.bounds(),
            Self::Tree { tree, .. } => tree.bounds(),
        }
    }

    /// See [`BitPlanes::population`].
    pub fn population(&self) -> u128 {
        match self {
            Self::Grid(universe) => universe.population().into(),
            Self::Tree { tree, .. } => tree.population(),
        }
    }

    /// The squares of 64 x 64 cells in use, which is what handling every cell costs. Saturates.
    #[inline]
    pub fn tile_count(&self) -> u64 {
        match self {
            Self::Grid(universe) => universe.tile_count() as u64,
            Self::Tree { tree, .. } => tree.tile_count(),
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Grid(universe) => universe.memory(),
            Self::Tree { tree, .. } => tree.memory(),
        }
    }

    pub fn is_alive(&self, cell: Pos) -> bool {
        match self {
            Self::Grid(universe) => universe.is_alive(cell),
            Self::Tree { tree, .. } => tree.contains(cell),
        }
    }

    pub fn state_at(&self, cell: Pos) -> CellState {
        match self {
            Self::Grid(universe) => universe.state_at(cell),
            Self::Tree { tree, .. } => CellState(tree.contains(cell).into()),
        }
    }

    /// What each of the [`NEIGHBOURS`] of `cell` holds. Those that the rule ignores are dead.
    pub fn neighbours(&self, cell: Pos) -> [CellState; 8] {
        let Ruleset { rule, edges } = self.ruleset();
        std::array::from_fn(|bit| {
            let at = cell + NEIGHBOURS[bit];
            // A cell that was loaded outside the edges counts too.
            match edges.resolve(at).map(|across| self.state_at(across)) {
                _ if rule.neighbourhood.mask() >> bit & 1 == 0 => CellState::DEAD,
                None | Some(CellState::DEAD) => self.state_at(at),
                Some(ink) => ink,
            }
        })
    }

    /// The cells in any state in `area`, which must be known to hold few.
    pub fn planes_within(&self, area: Area) -> BitPlanes {
        match self {
            Self::Grid(universe) => universe.bit_planes_within(area),
            Self::Tree { tree, .. } => tree.cells_within(area).into(),
        }
    }

    /// The live ones, cell by cell, so `area` must be known to hold few. [`Self::part`] is for any
    /// area.
    pub fn live_within(&self, area: Area) -> Cells {
        match self {
            Self::Grid(universe) => universe.live_cells_within(area),
            Self::Tree { tree, .. } => tree.cells_within(area),
        }
    }

    pub fn cells_within(&self, area: Area) -> CellStore {
        match self {
            Self::Grid(universe) => universe.bit_planes_within(area).into(),
            Self::Tree { tree, .. } => tree.within(area).into(),
        }
    }

    /// Those of `cells` that are alive.
    pub fn alive_among(&self, cells: &Cells) -> Cells {
        self.planes_among(cells).live
    }

    /// What the board holds in the places of `cells`.
    pub fn planes_among(&self, cells: &Cells) -> BitPlanes {
        match self {
            Self::Grid(universe) => universe.states_among(cells),
            Self::Tree { tree, .. } => tree.live_cells_among(cells).into(),
        }
    }

    /// The same for cells in either form.
    pub fn cells_among(
        &self,
        body: &CellStore,
        limit: MemoryLimit,
    ) -> Result<CellStore, LimitError> {
        match body {
            CellStore::Tree(tree) if self.ruleset().rule.family == RuleFamily::TwoState => tree
                .combined(&self.state().cells.to_tree(), |a, b| a & b, limit)
                .map(CellStore::from),
            _ => Ok(self.planes_among(&body.to_planes(limit)?.occupied()).into()),
        }
    }

    /// Cell by cell, so the board must be known to be small. [`Self::state`] is for any board.
    pub fn pattern(&self) -> Pattern {
        match self {
            Self::Grid(universe) => universe.pattern(),
            _ => Pattern::new(self.live_within(Area::WORLD), self.ruleset(), self.generation()),
        }
    }

    pub fn state(&self) -> State {
        match *self {
            Self::Grid(ref universe) => universe.pattern().into(),
            Self::Tree { ref tree, ruleset, generation } => {
                State { cells: CellStore::Tree(tree.clone()), ruleset, generation }
            }
        }
    }

    /// Checks that a grid could run with `draw` added, beside the copy that undo keeps.
    pub fn check_room_for(&self, draw: &BitPlanes, limit: MemoryLimit) -> Result<(), LimitError> {
        let Self::Grid(universe) = self else { return Ok(()) };
        let added = draw.occupied().tiles().filter(|(at, _)| !universe.has_tile(*at)).count();
        let needed = universe.memory() + added as u64 * universe.tile_bytes() + draw.memory();
        if added == 0 { Ok(()) } else { limit.check_board(needed.into()) }
    }

    /// See [`Body::patch`].
    pub(super) fn patch(&mut self, erase: &Cells, draw: &BitPlanes) {
        match self {
            Self::Grid(universe) => Arc::make_mut(universe).edit(erase, draw),
            Self::Tree { tree, .. } => tree.patch(erase, &draw.live),
        }
    }

    #[inline]
    pub(super) fn grid_mut(&mut self) -> Option<&mut Universe> {
        match self {
            Self::Grid(universe) => Some(Arc::make_mut(universe)),
            Self::Tree { .. } => None,
        }
    }
}

impl From<Universe> for Snapshot {
    fn from(universe: Universe) -> Self {
        Self::Grid(Arc::new(universe))
    }
}
