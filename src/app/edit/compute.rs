//! Works out what an [`EditRequest`] does to a board, on a snapshot and within the memory limit.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    ageing::AgeingError,
    motion::{LiftedCells, Motion},
    request::{EditRequest, LONGEST_SIDE},
    stamp::{Blend, Stamp},
};
use crate::{
    analysis::active_area,
    app::{
        jobs::{Job, JobError},
        simulation::Grid,
    },
    life::{
        Area, BitPlanes, BitPlanesBuilder, Boundary, CellRun, CellState, CellStore, Cells, Edges,
        LimitError, MemoryLimit, Orientation, Pattern, Pos, Rule, Ruleset, Size,
        timeline::Snapshot,
    },
    progress::Progress,
    text::counted,
};

#[derive(Serialize, Deserialize)]
pub struct ComputeEdit {
    pub request: EditRequest,
    pub board: Snapshot,
    /// The cells that the selection holds from its last move. A move leaves its own here.
    pub lifted: Option<LiftedCells>,
    pub limit: MemoryLimit,
}

#[derive(Serialize, Deserialize)]
pub enum ComputedEdit {
    /// A small change. Both sets hold only cells whose state changes.
    Patch { erase: Cells, draw: BitPlanes },
    /// The whole new board, both for the timeline to keep and ready to run.
    Whole {
        pattern: Box<Pattern>,
        board: Snapshot,
        /// Says what a new rule or new edges have no place for.
        left_out: Option<String>,
    },
}

impl ComputedEdit {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Patch { erase, draw } if erase.is_empty() && draw.is_empty())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Ageing(#[from] AgeingError),
    #[error("it would push cells off the board")]
    OffTheBoard,
}

impl Job for ComputeEdit {
    type Output = (ComputedEdit, Option<LiftedCells>);

    fn run(mut self, _: &Progress) -> Result<Self::Output, JobError> {
        let edit = match self.request {
            EditRequest::SetRuleset(ruleset) => self.change_ruleset(ruleset),
            EditRequest::FitEdges(boundary) => self.fit_edges(boundary),
            _ => self.change_cells(),
        };
        Ok((edit.map_err(JobError::context("Cannot make that edit"))?, self.lifted))
    }
}

/// The cells that an edit takes away, and those that it then lays down.
type ErasedAndDrawn = (CellStore, CellStore);

impl ComputeEdit {
    pub(super) fn new(request: EditRequest, lifted: Option<LiftedCells>, grid: &Grid) -> Self {
        Self { request, board: grid.present().clone(), lifted, limit: grid.limit() }
    }

    pub fn erased_and_drawn(&mut self) -> Result<ErasedAndDrawn, EditError> {
        let board = &self.board;
        let Ruleset { rule, edges } = board.ruleset();
        let board_area = edges.area().intersection(Area::WORLD).ok_or(EditError::OffTheBoard)?;
        let nothing = CellStore::default;
        let (erase, draw) = match self.request {
            EditRequest::SetRuleset(_) | EditRequest::FitEdges(_) => (nothing(), nothing()),
            EditRequest::Paint { ref cells, state: CellState::DEAD, .. } => {
                (board.planes_among(cells).into(), nothing())
            }
            EditRequest::Paint { ref cells, state, .. } => {
                let painted = BitPlanes::filled(&cells.within(board_area), state);
                (nothing(), painted.restricted_to(rule).into())
            }
            EditRequest::Place(ref stamp, at, blend) => self.place(stamp, at, blend, board_area)?,
            EditRequest::Swap { ref erase, ref draw } => (
                board.planes_among(erase).into(),
                BitPlanes::filled(draw, rule.first_state_to_draw()).into(),
            ),
            EditRequest::Erase(area) => match self.lifted.take() {
                Some(LiftedCells { cells, beneath, .. }) => (cells, beneath),
                None => (board.cells_within(area), nothing()),
            },
            EditRequest::Fill(area, soup) => {
                let cells = soup.fill_under(area, rule, self.limit)?;
                (board.cells_within(area), cells.into())
            }
            EditRequest::Move { from, motion, .. } => self.move_selection(from, motion)?,
        };
        if draw.bounds().is_some_and(|bounds| !board_area.encloses(bounds)) {
            return Err(EditError::OffTheBoard);
        }
        Ok((erase, draw))
    }

    fn place(
        &self,
        stamp: &Stamp,
        at: Pos,
        blend: Blend,
        board_area: Area,
    ) -> Result<ErasedAndDrawn, LimitError> {
        let Self { ref board, limit, .. } = *self;
        let Ruleset { rule, edges } = board.ruleset();
        let cells = stamp.placed(at, limit)?.restricted_to(rule);
        let cells = wrap_across_seams(cells, edges, limit)?.within(board_area);
        Ok(match blend {
            Blend::Add => (CellStore::default(), cells),
            Blend::Replace => {
                let mut erase = CellStore::default();
                for area in edges.resolve_area(stamp.placed_area(stamp.bounds, at)) {
                    erase = erase.covered_with(&board.cells_within(area), limit)?;
                }
                (erase, cells)
            }
            Blend::Flip => {
                // Only a table's further states are as much in the way as live cells.
                let solid = if rule.table().is_some() { rule } else { Rule::LIFE };
                let beneath = board.cells_among(&cells, limit)?.restricted_to(solid);
                let draw = cells.without(&beneath, limit)?;
                (beneath, draw)
            }
        })
    }

    fn move_selection(&mut self, from: Area, motion: Motion) -> Result<ErasedAndDrawn, EditError> {
        let Self { ref board, limit, .. } = *self;
        let before =
            self.lifted.take().unwrap_or_else(|| LiftedCells::new(board.cells_within(from)));
        let mut after = before.moved(motion, from, board, limit)?;
        let LiftedCells { cells, beneath, .. } = before;
        let moved = &after.cells;
        let leaving = cells.without(&beneath, limit)?;
        let still_beneath = beneath.without(&beneath.without(moved, limit)?, limit)?;
        let newly_beneath = board.cells_among(moved, limit)?.without(&cells, limit)?;
        // With two states, a cell beneath is still alive. With more, its state must be put back.
        let has_states = cells.has_extra_planes() || beneath.has_extra_planes();
        let uncovered = if has_states { beneath } else { CellStore::default() };
        let drawn = uncovered.covered_with(moved, limit)?;
        after.beneath = newly_beneath.covered_with(&still_beneath, limit)?;
        self.lifted = Some(after);
        Ok((leaving, drawn))
    }

    fn change_cells(&mut self) -> Result<ComputedEdit, EditError> {
        let (erase, draw) = self.erased_and_drawn()?;
        let Self { ref board, limit, .. } = *self;
        if let CellStore::Planes(draw) = &draw {
            board.check_room_for(draw, limit)?;
        }
        if let (CellStore::Planes(erase), CellStore::Planes(draw)) = (&erase, &draw)
            && erase.tile_count() + draw.tile_count() <= CellStore::FEW_TILES
        {
            let covered = draw.occupied();
            let changed = draw.differing_cells(&board.planes_among(&covered));
            let draw = draw.map(|plane| plane.intersection(&changed));
            return Ok(ComputedEdit::Patch { erase: erase.occupied().without(&covered), draw });
        }
        // Applying a larger patch would stall a frame, so the job builds the whole board instead.
        let mut pattern = board.pattern();
        pattern.cells = pattern.cells.without(&erase, limit)?;
        pattern.cells = pattern.cells.covered_with(&draw, limit)?;
        drop((erase, draw));
        self.whole_board(pattern, None)
    }

    /// Returns the bounds of the cells, without any spaceships that have escaped.
    fn area_of_action(&self) -> Result<Option<Area>, LimitError> {
        let Pattern { cells, rule, edges, .. } = self.board.pattern();
        let is_open = edges == Edges::OPEN;
        let tree = is_open.then(|| cells.to_tree_within(self.limit)).transpose()?;
        Ok(tree.and_then(|tree| active_area(&tree, rule)).or(cells.bounds()))
    }

    fn fit_edges(&self, boundary: Boundary) -> Result<ComputedEdit, EditError> {
        let Ruleset { rule, edges } = self.board.ruleset();
        let needed = self.area_of_action()?.map(Area::size).unwrap_or_default();
        let side = |present: u64, needed: u64, usual: u64| match present {
            0 => (needed + 4).next_multiple_of(10).clamp(usual, LONGEST_SIDE),
            _ => present,
        };
        let width = side(edges.size().width, needed.width, 100);
        let height = side(edges.size().height, needed.height, 60);
        let width = if boundary == Boundary::Sphere { width.max(height) } else { width };
        self.change_ruleset(Ruleset { rule, edges: Edges::new(boundary, Size::new(width, height)) })
    }

    fn change_ruleset(&self, ruleset: Ruleset) -> Result<ComputedEdit, EditError> {
        let ruleset = ruleset.checked()?;
        let Pattern { mut cells, rule: old_rule, edges: old_edges, generation } =
            self.board.pattern();
        // A bounded board is centred on the origin, so a pattern that is elsewhere is moved there.
        let area = ruleset.edges.area();
        if let Some(bounds) = cells.bounds()
            && !area.encloses(bounds)
            && ruleset.edges != old_edges
            && let Some(action) = self.area_of_action()?
            && !area.encloses(action)
        {
            let to_centre = area.centre() - action.centre();
            cells = cells.transformed(Orientation::IDENTITY, to_centre, self.limit)?;
        }
        let mut pattern = Pattern::new(cells.within(area), ruleset, generation);
        let cropped = cells.population() - pattern.cells.population();
        drop(cells);
        let has_lost_states = pattern.cells.restrict_to(ruleset.rule);
        let left_out = if cropped > 0 {
            Some(format!("{} did not fit", counted(cropped, "cell")))
        } else {
            has_lost_states
                .then(|| format!("This rule has no place for {}", old_rule.extra_states_noun()))
        };
        self.whole_board(pattern, left_out)
    }

    fn whole_board(
        &self,
        pattern: Pattern,
        left_out: Option<String>,
    ) -> Result<ComputedEdit, EditError> {
        let pattern = pattern.fitted_to(self.limit)?;
        let board = Snapshot::of(&pattern, self.limit);
        Ok(ComputedEdit::Whole { pattern: pattern.into(), board, left_out })
    }
}

/// Brings the cells that hang over a joined edge in at its other side.
fn wrap_across_seams(
    cells: CellStore,
    edges: Edges,
    limit: MemoryLimit,
) -> Result<CellStore, LimitError> {
    if !edges.has_seams() {
        return Ok(cells);
    }
    let all = cells.to_planes(limit)?;
    let inside = all.within(edges.area());
    let outside = all.occupied().without(&inside.occupied());
    let mut state_at = all.state_reader();
    // Several cells may come to one place, which can hold only one state.
    let arrivals: FxHashMap<Pos, CellState> =
        outside.iter().filter_map(|cell| Some((edges.resolve(cell)?, state_at(cell)))).collect();
    let mut wrapped = BitPlanesBuilder::new(limit);
    for (start, state) in arrivals {
        wrapped.add(CellRun { start, length: 1 }, state)?;
    }
    CellStore::from(wrapped.finish()?).covered_with(&inside.into(), limit)
}
