//! What an edit does to a board, worked out on a snapshot and within the memory limit.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    motion::{Lifted, Motion},
    stamp::{Blend, Stamp},
};
use crate::{
    app::jobs::{Failure, Job},
    life::{
        Afterlife, Area, Body, Cells, Edges, Ink, Layers, LayersBuilder, LimitError, MemoryLimit,
        Orientation, Pos, Ruleset, Run, Soup, TilePos,
        engine::{EngineError, State},
        history::Snapshot,
    },
    progress::Progress,
    text::counted,
};

/// The tiles that an edit may handle within a frame.
pub const QUICK: u128 = 512;

#[derive(Serialize, Deserialize)]
pub enum Alteration {
    /// One segment of a stroke. A dead ink erases.
    Paint {
        cells: Cells,
        ink: Ink,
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
    Ruleset(Ruleset),
}

impl Alteration {
    pub fn is_quick(&self, board: &Snapshot) -> bool {
        self.cost(board) <= QUICK
    }

    /// Where a stamp lands, or where a selection is and where it goes.
    pub fn areas(&self) -> Vec<Area> {
        match self {
            Self::Place(stamp, at, _) => vec![stamp.landing(stamp.bounds, *at)],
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
            Self::Ruleset(_) => board.tile_count().into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Alter {
    pub alteration: Alteration,
    pub board: Snapshot,
    pub lifted: Option<Lifted>,
    pub limit: MemoryLimit,
}

#[derive(Serialize, Deserialize)]
pub enum Altered {
    /// Each holds only cells that it changes.
    Patch { erase: Cells, draw: Layers },
    /// `left_out` says what a new rule or new edges have no place for.
    Whole { state: Box<State>, board: Snapshot, left_out: Option<String> },
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("it would push cells off the board")]
    OffTheBoard,
}

impl Job for Alter {
    type Output = (Altered, Option<Lifted>);

    fn run(mut self, _: &Progress) -> Result<Self::Output, Failure> {
        let altered = self.work_out().map_err(Failure::of("Cannot make that edit"))?;
        Ok((altered, self.lifted))
    }
}

impl Alter {
    /// The cells that it takes away, and those that it then lays down.
    pub fn erased_and_drawn(&mut self) -> Result<(Body, Body), Refusal> {
        let (board, Ruleset { rule, edges }, limit) =
            (&self.board, self.board.ruleset(), self.limit);
        let room = edges.area().intersection(Area::WORLD).ok_or(Refusal::OffTheBoard)?;
        let nothing = Body::default;
        let (erase, draw) = match self.alteration {
            Alteration::Ruleset(_) => (nothing(), nothing()),
            Alteration::Paint { ref cells, ink: Ink::DEAD, .. } => {
                (board.among(cells).into(), nothing())
            }
            Alteration::Paint { ref cells, ink, .. } => {
                (nothing(), Layers::filled(&cells.within(room), ink).under(rule.afterlife).into())
            }
            Alteration::Place(ref stamp, at, blend) => {
                let cells = stamp.placed(at, limit)?.under(rule.afterlife);
                let cells = wrapped(cells, edges, limit)?.within(room);
                match blend {
                    Blend::Add => (nothing(), cells),
                    Blend::Replace => {
                        let mut parts = edges.images(stamp.landing(stamp.bounds, at));
                        (
                            parts.try_fold(nothing(), |all, area| {
                                all.with(&board.part(area), limit)
                            })?,
                            cells,
                        )
                    }
                    Blend::Flip => {
                        let beneath = board.beneath(&cells, limit)?.under(Afterlife::Nothing);
                        let draw = cells.without(&beneath, limit)?;
                        (beneath, draw)
                    }
                }
            }
            Alteration::Swap { ref erase, ref draw } => {
                (board.alive_among(erase).into(), draw.clone().into())
            }
            Alteration::Erase(area) => match self.lifted.take() {
                Some(Lifted { cells, beneath }) => (cells, beneath),
                None => (board.part(area), nothing()),
            },
            Alteration::Fill(area, soup) => {
                let cells = soup.fill(area, rule.lattice(), limit)?;
                (board.part(area), cells.into())
            }
            Alteration::Move { from, motion, .. } => {
                let lift = || Lifted { cells: board.part(from), beneath: nothing() };
                let Lifted { cells, beneath } = self.lifted.take().unwrap_or_else(lift);
                let moved = motion.of_cells(from, &cells, board, limit)?;
                let leaving = cells.without(&beneath, limit)?;
                let still_beneath = beneath.without(&beneath.without(&moved, limit)?, limit)?;
                let newly_beneath = board.beneath(&moved, limit)?.without(&cells, limit)?;
                // What it has lain on comes back, if that was in another state.
                let uncovered =
                    if cells.has_marks() || beneath.has_marks() { beneath } else { nothing() };
                let beneath = newly_beneath.with(&still_beneath, limit)?;
                self.lifted = Some(Lifted { cells: moved.clone(), beneath });
                (leaving, uncovered.with(&moved, limit)?)
            }
        };
        if draw.bounds().is_some_and(|bounds| !room.encloses(bounds)) {
            return Err(Refusal::OffTheBoard);
        }
        Ok((erase, draw))
    }

    fn work_out(&mut self) -> Result<Altered, Refusal> {
        if let Alteration::Ruleset(ruleset) = self.alteration {
            return Ok(self.under(ruleset)?);
        }
        let ((erase, draw), board, limit) = (self.erased_and_drawn()?, &self.board, self.limit);
        if let Body::Flat(draw) = &draw {
            board.check_room_for(draw, limit)?;
        }
        // Applying a larger patch would be felt, so the job builds the whole board instead.
        if let (Body::Flat(erase), Body::Flat(draw)) = (&erase, &draw)
            && erase.tile_count() + draw.tile_count() <= Body::SMALL
        {
            let covered = draw.occupied();
            let changed = draw.unlike(&board.among(&covered));
            let draw = draw.map(|plane| plane.common(&changed));
            return Ok(Altered::Patch { erase: erase.occupied().without(&covered), draw });
        }
        let mut state = board.state();
        state.body = state.body.without(&erase, limit)?;
        state.body = state.body.with(&draw, limit)?;
        drop((erase, draw));
        let state = state.fitted(limit)?;
        Ok(Altered::Whole {
            board: Snapshot::of(&state, limit),
            state: state.into(),
            left_out: None,
        })
    }

    fn under(&self, ruleset: Ruleset) -> Result<Altered, LimitError> {
        let State { mut body, ruleset: old, generation } = self.board.state();
        // A board is centred on the origin, so a pattern that is elsewhere comes along.
        let area = ruleset.edges.area();
        if let Some(bounds) =
            body.bounds().filter(|&b| !area.encloses(b) && ruleset.edges != old.edges)
        {
            body = body.turned(Orientation::SAME, area.centre() - bounds.centre(), self.limit)?;
        }
        let mut state = State { body: body.within(area), ruleset, generation };
        let cropped = body.population() - state.body.population();
        let fits = !state.body.keep_to(ruleset.rule.afterlife);
        let left_out = match cropped {
            1.. => Some(format!("{} did not fit", counted(cropped, "cell"))),
            0 if fits => None,
            0 if old.rule.afterlife.decays() => {
                Some("This rule has no place for some dying cells".into())
            }
            0 => Some("This rule has no place for the marks".into()),
        };
        drop(body);
        let state = state.fitted(self.limit)?;
        Ok(Altered::Whole {
            board: Snapshot::of(&state, self.limit),
            state: state.into(),
            left_out,
        })
    }
}

/// What hangs over a seam comes in at its other side.
fn wrapped(body: Body, edges: Edges, limit: MemoryLimit) -> Result<Body, LimitError> {
    if !edges.has_seams() {
        return Ok(body);
    }
    let all = body.layers(limit)?;
    let (inside, mut ink_at) = (all.within(edges.area()), all.reader());
    let outside = all.occupied().without(&inside.occupied());
    // Several cells may come to one place, which can hold only one state.
    let arrivals: FxHashMap<Pos, Ink> =
        outside.iter().filter_map(|cell| Some((edges.resolve(cell)?, ink_at(cell)))).collect();
    let mut across = LayersBuilder::new(limit);
    arrivals.into_iter().try_for_each(|(start, ink)| across.add(Run { start, length: 1 }, ink))?;
    Body::from(across.finish()?).with(&inside.into(), limit)
}
