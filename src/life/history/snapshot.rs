//! One generation of a board, whichever engine holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::life::{
    Afterlife, Area, Body, Cells, Ink, Layers, LimitError, MemoryLimit, NEIGHBOURS, Pattern, Pos,
    Ruleset, Tree, Universe,
    engine::{State, obstacle_to_hashlife},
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
        let &State { ref body, ruleset, generation } = state;
        let tree = match body {
            Body::Flat(cells) => {
                return Universe::from_layers(cells, ruleset, generation, limit).into();
            }
            Body::Tree(tree) => tree,
        };
        let may_stay = obstacle_to_hashlife(ruleset).is_none() && tree.tile_count() > Body::SMALL;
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

    /// See [`Layers::population`].
    pub fn count_cells(&self) -> u128 {
        match self {
            Self::Grid(universe) => universe.headcount().into(),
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

    pub fn ink_at(&self, cell: Pos) -> Ink {
        match self {
            Self::Grid(universe) => universe.ink_at(cell),
            Self::Tree { tree, .. } => Ink(tree.contains(cell).into()),
        }
    }

    /// What each of the [`NEIGHBOURS`] of `cell` holds. Those that the rule ignores are dead.
    pub fn neighbours(&self, cell: Pos) -> [Ink; 8] {
        let Ruleset { rule, edges } = self.ruleset();
        std::array::from_fn(|bit| {
            let at = cell + NEIGHBOURS[bit];
            // A cell that was loaded outside the edges counts too.
            match edges.resolve(at).map(|across| self.ink_at(across)) {
                _ if rule.neighbourhood.mask() >> bit & 1 == 0 => Ink::DEAD,
                None | Some(Ink::DEAD) => self.ink_at(at),
                Some(ink) => ink,
            }
        })
    }

    /// The cells in any state in `area`, which must be known to hold few.
    pub fn layers_within(&self, area: Area) -> Layers {
        match self {
            Self::Grid(universe) => universe.layers_within(area),
            Self::Tree { tree, .. } => tree.cells_within(area).into(),
        }
    }

    /// The live ones, cell by cell, so `area` must be known to hold few. [`Self::part`] is for any
    /// area.
    pub fn cells_within(&self, area: Area) -> Cells {
        match self {
            Self::Grid(universe) => universe.cells_within(area),
            Self::Tree { tree, .. } => tree.cells_within(area),
        }
    }

    pub fn part(&self, area: Area) -> Body {
        match self {
            Self::Grid(universe) => universe.layers_within(area).into(),
            Self::Tree { tree, .. } => tree.within(area).into(),
        }
    }

    /// Those of `cells` that are alive.
    pub fn alive_among(&self, cells: &Cells) -> Cells {
        self.among(cells).live
    }

    /// What the board holds in the places of `cells`.
    pub fn among(&self, cells: &Cells) -> Layers {
        match self {
            Self::Grid(universe) => universe.among(cells),
            Self::Tree { tree, .. } => tree.alive_among(cells).into(),
        }
    }

    /// The same for cells in either form.
    pub fn beneath(&self, body: &Body, limit: MemoryLimit) -> Result<Body, LimitError> {
        match body {
            Body::Tree(tree) if self.ruleset().rule.afterlife == Afterlife::Nothing => {
                tree.combined(&self.state().body.tree(), |a, b| a & b, limit).map(Body::from)
            }
            _ => Ok(self.among(&body.layers(limit)?.occupied()).into()),
        }
    }

    /// Cell by cell, so the board must be known to be small. [`Self::state`] is for any board.
    pub fn pattern(&self) -> Pattern {
        match self {
            Self::Grid(universe) => universe.pattern(),
            _ => Pattern::new(self.cells_within(Area::WORLD), self.ruleset(), self.generation()),
        }
    }

    pub fn state(&self) -> State {
        match *self {
            Self::Grid(ref universe) => universe.pattern().into(),
            Self::Tree { ref tree, ruleset, generation } => {
                State { body: Body::Tree(tree.clone()), ruleset, generation }
            }
        }
    }

    /// Checks that a grid could run with `draw` added, beside the copy that undo keeps.
    pub fn check_room_for(&self, draw: &Layers, limit: MemoryLimit) -> Result<(), LimitError> {
        let Self::Grid(universe) = self else { return Ok(()) };
        let added = draw.occupied().tiles().filter(|(at, _)| !universe.has_tile(*at)).count();
        let needed = universe.memory() + added as u64 * universe.tile_bytes() + draw.memory();
        if added == 0 { Ok(()) } else { limit.allows_board(needed.into()) }
    }

    /// See [`Body::patch`].
    pub(super) fn patch(&mut self, erase: &Cells, draw: &Layers) {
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
