//! One generation of a running board, whichever engine holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    life::{
        Area, BitPlanes, CellState, CellStore, Cells, LimitError, MemoryLimit, NEIGHBOURS, Pattern,
        Pos, Ruleset, Universe,
        engine::{HashLifeRun, why_hashlife_cannot_run},
    },
    progress::Progress,
};

/// A board that is ready to run. Cloning it costs nothing: a tree never changes, and a universe is
/// copied only if it changes while a clone is held.
#[derive(Clone, Serialize, Deserialize)]
pub enum Snapshot {
    /// The grid engine holds the board.
    Universe(Arc<Universe>),
    /// The pattern's cells are a tree, for HashLife.
    Tree(Pattern),
}

impl Snapshot {
    /// Makes `pattern` ready to run. A tree stays one if it is large and HashLife can run it, or if
    /// it is too large to expand. Bit planes always go on the grid engine, which refuses to step
    /// them if they are over the limit. [`Pattern::fitted_to`] avoids that.
    pub fn of(pattern: &Pattern, limit: MemoryLimit) -> Self {
        let tree = match &pattern.cells {
            CellStore::Planes(planes) => {
                let universe =
                    Universe::from_bit_planes(planes, pattern.ruleset(), pattern.generation, limit);
                return universe.into();
            }
            CellStore::Tree(tree) => tree,
        };
        let suits_hashlife = why_hashlife_cannot_run(pattern.ruleset()).is_none()
            && tree.tile_count() > CellStore::FEW_TILES;
        if !suits_hashlife && let Ok(universe) = pattern.to_universe(limit) {
            return universe.into();
        }
        // A tree caches its size. Measuring it here, in a job, spares the timeline a slow frame.
        tree.memory();
        Self::Tree(pattern.clone())
    }

    /// Advances the board on the engine that holds it. A universe makes all of `max_generations`.
    /// HashLife makes as many as it can in one stride, and at least one unless it is cancelled. It
    /// keeps what it has computed in `hashlife`, for the next call.
    pub fn advance(
        &mut self,
        max_generations: u64,
        hashlife: &mut HashLifeRun,
        limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<(), LimitError> {
        let pattern = match self {
            Self::Universe(universe) => return Arc::make_mut(universe).advance(max_generations),
            Self::Tree(pattern) => pattern,
        };
        // A board that HashLife cannot run is a tree only because it does not fit on the grid.
        if why_hashlife_cannot_run(pattern.ruleset()).is_some() {
            return Err(limit.exceeded_error());
        }
        pattern.generation.checked_add(max_generations).ok_or(LimitError::Generations)?;
        let tree = pattern.cells.to_tree();
        let stride = hashlife.stride(&tree, pattern.rule, max_generations, limit, progress)?;
        pattern.cells = CellStore::Tree(stride.tree);
        pattern.generation += stride.generations;
        Ok(())
    }

    /// Like [`Self::pattern`], but consumes the snapshot. A job that kept it would share its universe
    /// with the window, which would then have to copy that universe before playing on.
    pub fn into_pattern(self) -> Pattern {
        self.pattern()
    }

    /// Hands the board to HashLife, which must be able to run it.
    pub fn into_tree(self) -> Self {
        let pattern = self.into_pattern();
        Self::Tree(pattern.with_cells(CellStore::Tree(pattern.cells.to_tree())))
    }

    /// Hands the board to the grid engine if it is a tree, and returns its universe.
    pub fn expand(&mut self, limit: MemoryLimit) -> Result<&mut Universe, LimitError> {
        match self {
            Self::Universe(universe) => Ok(Arc::make_mut(universe)),
            Self::Tree(pattern) => {
                *self = pattern.to_universe(limit)?.into();
                self.expand(limit)
            }
        }
    }

    pub fn is_tree(&self) -> bool {
        matches!(self, Self::Tree(_))
    }

    #[inline]
    pub fn generation(&self) -> u64 {
        match self {
            Self::Universe(universe) => universe.generation(),
            Self::Tree(pattern) => pattern.generation,
        }
    }

    pub fn ruleset(&self) -> Ruleset {
        match self {
            Self::Universe(universe) => universe.ruleset(),
            Self::Tree(pattern) => pattern.ruleset(),
        }
    }

    pub fn bounds(&self) -> Option<Area> {
        match self {
            Self::Universe(universe) => universe.bounds(),
            Self::Tree(pattern) => pattern.cells.bounds(),
        }
    }

    /// See [`Pattern::population`].
    pub fn population(&self) -> u128 {
        match self {
            Self::Universe(universe) => universe.population().into(),
            Self::Tree(pattern) => pattern.cells.population(),
        }
    }

    /// Returns the number of 64 x 64 tiles in use, which measures the cost of visiting every cell.
    #[inline]
    pub fn tile_count(&self) -> u64 {
        match self {
            Self::Universe(universe) => universe.tile_count() as u64,
            Self::Tree(pattern) => pattern.cells.tile_count(),
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Universe(universe) => universe.memory(),
            Self::Tree(pattern) => pattern.cells.memory(),
        }
    }

    pub fn is_alive(&self, cell: Pos) -> bool {
        match self {
            Self::Universe(universe) => universe.is_alive(cell),
            Self::Tree(pattern) => pattern.is_alive(cell),
        }
    }

    pub fn state_at(&self, cell: Pos) -> CellState {
        match self {
            Self::Universe(universe) => universe.state_at(cell),
            Self::Tree(pattern) => pattern.cells.state_at(cell),
        }
    }

    /// Returns the state of each of the [`NEIGHBOURS`] of `cell`. Those that the rule ignores are
    /// given as dead.
    pub fn neighbours(&self, cell: Pos) -> [CellState; 8] {
        let Ruleset { rule, edges } = self.ruleset();
        std::array::from_fn(|bit| {
            let neighbour = cell + NEIGHBOURS[bit];
            match edges.resolve(neighbour).map(|on_board| self.state_at(on_board)) {
                _ if rule.neighbourhood.mask() >> bit & 1 == 0 => CellState::DEAD,
                // A cell that was loaded outside the edges counts too.
                None | Some(CellState::DEAD) => self.state_at(neighbour),
                Some(state) => state,
            }
        })
    }

    /// Returns the cells in `area`, which may be of any size.
    pub fn cells_within(&self, area: Area) -> CellStore {
        match self {
            Self::Universe(universe) => universe.bit_planes_within(area).into(),
            Self::Tree(pattern) => pattern.cells.within(area),
        }
    }

    /// Returns the cells in `area`, which must be known to hold few, because a tree is expanded.
    pub fn planes_within(&self, area: Area) -> BitPlanes {
        match self {
            Self::Universe(universe) => universe.bit_planes_within(area),
            Self::Tree(pattern) => pattern.cells.planes_within(area),
        }
    }

    /// Returns the live cells in `area`, which must be known to hold few.
    pub fn live_within(&self, area: Area) -> Cells {
        match self {
            Self::Universe(universe) => universe.live_cells_within(area),
            Self::Tree(pattern) => pattern.cells.live_within(area),
        }
    }

    /// Returns those of `positions` that are alive.
    pub fn alive_among(&self, positions: &Cells) -> Cells {
        self.planes_among(positions).live
    }

    /// Returns what the board holds at `positions`.
    pub fn planes_among(&self, positions: &Cells) -> BitPlanes {
        match self {
            Self::Universe(universe) => universe.states_among(positions),
            Self::Tree(pattern) => pattern.cells.to_tree().planes_among(positions),
        }
    }

    /// Returns what the board holds at `positions`, of which there may be any number.
    pub fn cells_among(
        &self,
        positions: &CellStore,
        limit: MemoryLimit,
    ) -> Result<CellStore, LimitError> {
        match positions {
            CellStore::Tree(tree) => {
                let board = self.pattern().cells.to_tree();
                tree.combined(&board, |a, b| a & b, limit).map(CellStore::from)
            }
            CellStore::Planes(planes) => Ok(self.planes_among(&planes.occupied()).into()),
        }
    }

    /// Returns a copy of the board. A tree stays a tree.
    pub fn pattern(&self) -> Pattern {
        match self {
            Self::Universe(universe) => universe.pattern(),
            Self::Tree(pattern) => pattern.clone(),
        }
    }

    /// Checks that the grid engine could run with `draw` added, beside the copy that undo keeps.
    pub fn check_room_for(&self, draw: &BitPlanes, limit: MemoryLimit) -> Result<(), LimitError> {
        let Self::Universe(universe) = self else { return Ok(()) };
        let new_tiles = draw.occupied().tiles().filter(|(at, _)| !universe.has_tile(*at)).count();
        let needed = universe.memory() + new_tiles as u64 * universe.tile_bytes() + draw.memory();
        if new_tiles == 0 { Ok(()) } else { limit.check_board(needed.into()) }
    }

    /// See [`CellStore::patch`].
    pub(super) fn patch(&mut self, erase: &Cells, draw: &BitPlanes) {
        match self {
            Self::Universe(universe) => Arc::make_mut(universe).edit(erase, draw),
            Self::Tree(pattern) => pattern.cells.patch(erase, draw),
        }
    }

    #[inline]
    pub(super) fn universe_mut(&mut self) -> Option<&mut Universe> {
        match self {
            Self::Universe(universe) => Some(Arc::make_mut(universe)),
            Self::Tree(_) => None,
        }
    }
}

impl From<Universe> for Snapshot {
    fn from(universe: Universe) -> Self {
        Self::Universe(Arc::new(universe))
    }
}
