//! What an edit does to a board, worked out on a snapshot and within the memory limit.

use super::{
    motion::{Lifted, Motion},
    stamp::{Blend, Stamp},
};
use crate::{
    app::jobs::{Failure, Job},
    life::{
        Area, Body, Boundary, Bytes, Cells, Edges, LimitError, Orientation, Pos, Ruleset, Soup,
        TilePos,
        engine::{EngineError, State},
        history::Snapshot,
    },
    progress::Progress,
};

/// The tiles that an edit may handle within a frame.
pub const QUICK: u128 = 512;

pub enum Alteration {
    /// One segment of a stroke.
    Paint {
        cells: Cells,
        draws: bool,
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

pub struct Alter {
    pub alteration: Alteration,
    pub board: Snapshot,
    pub lifted: Option<Lifted>,
    pub limit: Bytes,
}

pub enum Altered {
    /// `erase` holds only live cells, and `draw` only dead ones.
    Patch { erase: Cells, draw: Cells },
    /// `cropped` counts the cells that new edges left out.
    Whole { state: Box<State>, board: Snapshot, cropped: u128 },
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
    /// The cells that it kills, and those that it then brings to life.
    pub fn erased_and_drawn(&mut self) -> Result<(Body, Body), Refusal> {
        let (board, edges, limit) = (&self.board, self.board.ruleset().edges, self.limit);
        let room = edges.area().intersection(Area::WORLD).ok_or(Refusal::OffTheBoard)?;
        let nothing = Body::default;
        let (erase, draw) = match self.alteration {
            Alteration::Ruleset(_) => (nothing(), nothing()),
            Alteration::Paint { ref cells, draws: true, .. } => {
                (nothing(), cells.within(room).into())
            }
            Alteration::Paint { ref cells, .. } => (board.alive_among(cells).into(), nothing()),
            Alteration::Place(ref stamp, at, blend) => {
                let cells = wrapped(stamp.placed(at, limit)?, edges, limit)?.within(room);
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
                        let beneath = board.alive_in(&cells, limit)?;
                        let draw = cells.without(&beneath, limit)?;
                        (beneath, draw)
                    }
                }
            }
            Alteration::Swap { ref erase, ref draw } => {
                (board.alive_among(erase).into(), draw.clone().into())
            }
            Alteration::Erase(area) => (board.part(area), nothing()),
            Alteration::Fill(area, soup) => {
                // A third of the limit goes to the copy that undo keeps.
                let cells = soup.fill(area, Bytes(limit.0 / 3 * 2));
                let cells = cells.map_err(|_| limit.exceeded())?;
                (board.part(area), cells.into())
            }
            Alteration::Move { from, motion, .. } => {
                let lift = || Lifted { cells: board.part(from), beneath: nothing() };
                let Lifted { cells, beneath } = self.lifted.take().unwrap_or_else(lift);
                let moved = motion.of_cells(from, &cells, board, limit)?;
                let leaving = cells.without(&beneath, limit)?;
                let beneath = board.alive_in(&moved, limit)?.without(&leaving, limit)?;
                self.lifted = Some(Lifted { cells: moved.clone(), beneath });
                (leaving, moved)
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
            && (erase.tiles().len() + draw.tiles().len()) as u64 <= Body::SMALL
        {
            let (erase, draw) = (erase.without(draw), draw.without(&board.alive_among(draw)));
            return Ok(Altered::Patch { erase, draw });
        }
        let mut state = board.state();
        state.body = state.body.without(&erase, limit)?;
        state.body = state.body.with(&draw, limit)?;
        drop((erase, draw));
        Ok(Altered::Whole { board: Snapshot::of(&state, limit), state: state.into(), cropped: 0 })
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
        let state = State { body: body.within(area), ruleset, generation };
        let cropped = body.population() - state.body.population();
        Ok(Altered::Whole { board: Snapshot::of(&state, self.limit), state: state.into(), cropped })
    }
}

/// On a torus, what hangs over one side comes in at the other.
fn wrapped(body: Body, edges: Edges, limit: Bytes) -> Result<Body, LimitError> {
    if edges.boundary() != Some(Boundary::Wrap) {
        return Ok(body);
    }
    let cells = body.cells(limit)?;
    let mut inside = cells.within(edges.area());
    inside.add(&cells.without(&inside).iter().filter_map(|cell| edges.resolve(cell)).collect());
    Ok(inside.into())
}
