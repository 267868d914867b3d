//! What an edit does to a board, worked out on a snapshot and within the memory limit.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    motion::{LiftedCells, Motion},
    stamp::{Blend, Stamp},
};
use crate::{
    app::jobs::{Job, JobError},
    life::{
        Area, BitPlanes, BitPlanesBuilder, CellRun, CellState, CellStore, Cells, Edges, LimitError,
        MemoryLimit, Orientation, Pos, RuleFamily, Ruleset, Soup, TilePos,
        engine::{EngineError, State},
        timeline::Snapshot,
    },
    progress::Progress,
    text::counted,
};

/// The tiles that an edit may handle within a frame.
pub const QUICK_EDIT_TILES: u128 = 512;

#[derive(Serialize, Deserialize)]
pub enum EditRequest {
    /// One segment of a stroke. A dead ink erases.
    Paint {
        cells: Cells,
        ink: CellState,
        is_first: bool,
    },
    Place(Stamp, Pos, Blend),
    /// A few cells give way to others.
    Swap {
        erase: Cells,
        draw: Cells,
    },
    Erase(Area),
    Fill(Area, Soup),
    /// `again` says that the last move left the selection there.
    Move {
        from: Area,
        motion: Motion,
        again: bool,
    },
    SetRuleset(Ruleset),
}

impl EditRequest {
    pub fn is_quick(&self, board: &Snapshot) -> bool {
        self.cost(board) <= QUICK_EDIT_TILES
    }

    /// Where a stamp lands, or where a selection is and where it goes.
    pub fn areas(&self) -> Vec<Area> {
        match self {
            Self::Place(stamp, at, _) => vec![stamp.placed_area(stamp.bounds, *at)],
            Self::Swap { draw, .. } => draw.bounds().into_iter().collect(),
            Self::Move { from, motion, .. } => vec![*from, motion.of_area(*from)],
            _ => Vec::new(),
        }
    }

    /// About how many tiles it handles.
    fn cost(&self, board: &Snapshot) -> u128 {
        match self {
            Self::Paint { .. } | Self::Swap { .. } => 0,
            Self::Place(stamp, _, Blend::Replace) => {
                Self::Erase(stamp.bounds).cost(board) + u128::from(stamp.cells.tile_count())
            }
            Self::Place(stamp, ..) => stamp.cells.tile_count().into(),
            Self::Fill(area, _) => TilePos::count_covering(*area),
            Self::Erase(area) | Self::Move { from: area, .. } => {
                TilePos::count_covering(*area).min(board.tile_count().into())
            }
            Self::SetRuleset(_) => board.tile_count().into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ComputeEdit {
    pub request: EditRequest,
    pub board: Snapshot,
    pub lifted: Option<LiftedCells>,
    pub limit: MemoryLimit,
}

#[derive(Serialize, Deserialize)]
pub enum ComputedEdit {
    /// Each holds only cells that it changes.
    Patch { erase: Cells, draw: BitPlanes },
    /// `left_out` says what a new rule or new edges have no place for.
    Whole { state: Box<State>, board: Snapshot, left_out: Option<String> },
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("it would push cells off the board")]
    OffTheBoard,
}

impl Job for ComputeEdit {
    type Output = (ComputedEdit, Option<LiftedCells>);

    fn run(mut self, _: &Progress) -> Result<Self::Output, JobError> {
        let altered = self.work_out().map_err(JobError::context("Cannot make that edit"))?;
        Ok((altered, self.lifted))
    }
}

impl ComputeEdit {
    /// The cells that it takes away, and those that it then lays down.
    pub fn erased_and_drawn(&mut self) -> Result<(CellStore, CellStore), EditError> {
        let (board, Ruleset { rule, edges }, limit) =
            (&self.board, self.board.ruleset(), self.limit);
        let room = edges.area().intersection(Area::WORLD).ok_or(EditError::OffTheBoard)?;
        let nothing = CellStore::default;
        let (erase, draw) = match self.request {
            EditRequest::SetRuleset(_) => (nothing(), nothing()),
            EditRequest::Paint { ref cells, ink: CellState::DEAD, .. } => {
                (board.planes_among(cells).into(), nothing())
            }
            EditRequest::Paint { ref cells, ink, .. } => (
                nothing(),
                BitPlanes::filled(&cells.within(room), ink).restricted_to(rule.family).into(),
            ),
            EditRequest::Place(ref stamp, at, blend) => {
                let cells = stamp.placed(at, limit)?.restricted_to(rule.family);
                let cells = wrapped(cells, edges, limit)?.within(room);
                match blend {
                    Blend::Add => (nothing(), cells),
                    Blend::Replace => {
                        let mut parts = edges.resolve_area(stamp.placed_area(stamp.bounds, at));
                        (
                            parts.try_fold(nothing(), |all, area| {
                                all.covered_with(&board.cells_within(area), limit)
                            })?,
                            cells,
                        )
                    }
                    Blend::Flip => {
                        let beneath =
                            board.cells_among(&cells, limit)?.restricted_to(RuleFamily::TwoState);
                        let draw = cells.without(&beneath, limit)?;
                        (beneath, draw)
                    }
                }
            }
            EditRequest::Swap { ref erase, ref draw } => {
                (board.alive_among(erase).into(), draw.clone().into())
            }
            EditRequest::Erase(area) => match self.lifted.take() {
                Some(LiftedCells { cells, beneath }) => (cells, beneath),
                None => (board.cells_within(area), nothing()),
            },
            EditRequest::Fill(area, soup) => {
                let cells = soup.fill(area, rule.lattice(), limit)?;
                (board.cells_within(area), cells.into())
            }
            EditRequest::Move { from, motion, .. } => {
                let lift = || LiftedCells { cells: board.cells_within(from), beneath: nothing() };
                let LiftedCells { cells, beneath } = self.lifted.take().unwrap_or_else(lift);
                let moved = motion.of_cells(from, &cells, board, limit)?;
                let leaving = cells.without(&beneath, limit)?;
                let still_beneath = beneath.without(&beneath.without(&moved, limit)?, limit)?;
                let newly_beneath = board.cells_among(&moved, limit)?.without(&cells, limit)?;
                // What it has lain on comes back, if that was in another state.
                let uncovered = if cells.has_extra_planes() || beneath.has_extra_planes() {
                    beneath
                } else {
                    nothing()
                };
                let beneath = newly_beneath.covered_with(&still_beneath, limit)?;
                self.lifted = Some(LiftedCells { cells: moved.clone(), beneath });
                (leaving, uncovered.covered_with(&moved, limit)?)
            }
        };
        if draw.bounds().is_some_and(|bounds| !room.encloses(bounds)) {
            return Err(EditError::OffTheBoard);
        }
        Ok((erase, draw))
    }

    fn work_out(&mut self) -> Result<ComputedEdit, EditError> {
        if let EditRequest::SetRuleset(ruleset) = self.request {
            return Ok(self.under(ruleset)?);
        }
        let ((erase, draw), board, limit) = (self.erased_and_drawn()?, &self.board, self.limit);
        if let CellStore::Planes(draw) = &draw {
            board.check_room_for(draw, limit)?;
        }
        // Applying a larger patch would be felt, so the job builds the whole board instead.
        if let (CellStore::Planes(erase), CellStore::Planes(draw)) = (&erase, &draw)
            && erase.tile_count() + draw.tile_count() <= CellStore::FEW_TILES
        {
            let covered = draw.occupied();
            let changed = draw.differing_cells(&board.planes_among(&covered));
            let draw = draw.map(|plane| plane.intersection(&changed));
            return Ok(ComputedEdit::Patch { erase: erase.occupied().without(&covered), draw });
        }
        let mut state = board.state();
        state.cells = state.cells.without(&erase, limit)?;
        state.cells = state.cells.covered_with(&draw, limit)?;
        drop((erase, draw));
        let state = state.fitted_to(limit)?;
        Ok(ComputedEdit::Whole {
            board: Snapshot::of(&state, limit),
            state: state.into(),
            left_out: None,
        })
    }

    fn under(&self, ruleset: Ruleset) -> Result<ComputedEdit, LimitError> {
        let State { cells: mut body, ruleset: old, generation } = self.board.state();
        // A board is centred on the origin, so a pattern that is elsewhere comes along.
        let area = ruleset.edges.area();
        if let Some(bounds) =
            body.bounds().filter(|&b| !area.encloses(b) && ruleset.edges != old.edges)
        {
            body =
                body.turned(Orientation::IDENTITY, area.centre() - bounds.centre(), self.limit)?;
        }
        let mut state = State { cells: body.within(area), ruleset, generation };
        let cropped = body.population() - state.cells.population();
        let fits = !state.cells.restrict_to(ruleset.rule.family);
        let left_out = match cropped {
            1.. => Some(format!("{} did not fit", counted(cropped, "cell"))),
            0 if fits => None,
            0 if old.rule.family.is_generations() => {
                Some("This rule has no place for some dying cells".into())
            }
            0 => Some("This rule has no place for the marks".into()),
        };
        drop(body);
        let state = state.fitted_to(self.limit)?;
        Ok(ComputedEdit::Whole {
            board: Snapshot::of(&state, self.limit),
            state: state.into(),
            left_out,
        })
    }
}

/// What hangs over a seam comes in at its other side.
fn wrapped(body: CellStore, edges: Edges, limit: MemoryLimit) -> Result<CellStore, LimitError> {
    if !edges.has_seams() {
        return Ok(body);
    }
    let all = body.to_planes(limit)?;
    let (inside, mut ink_at) = (all.within(edges.area()), all.state_reader());
    let outside = all.occupied().without(&inside.occupied());
    // Several cells may come to one place, which can hold only one state.
    let arrivals: FxHashMap<Pos, CellState> =
        outside.iter().filter_map(|cell| Some((edges.resolve(cell)?, ink_at(cell)))).collect();
    let mut across = BitPlanesBuilder::new(limit);
    arrivals
        .into_iter()
        .try_for_each(|(start, ink)| across.add(CellRun { start, length: 1 }, ink))?;
    CellStore::from(across.finish()?).covered_with(&inside.into(), limit)
}
