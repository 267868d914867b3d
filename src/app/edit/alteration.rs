//! What an edit does to a board, worked out on a snapshot and within the memory limit.

use super::stamp::Stamp;
use crate::{
    app::jobs::{Failure, Job},
    life::{
        Area, Boundary, Bytes, Cells, Edges, LimitError, Offset, Orientation, Pattern, Pos,
        Ruleset, Soup, TilePos, history::Snapshot,
    },
    progress::Progress,
};

/// Applying a patch of more tiles would be felt, so the job builds the whole board instead.
const LARGEST_PATCH: usize = 4096;

pub enum Alteration {
    /// One segment of a stroke.
    Paint {
        cells: Cells,
        draws: bool,
        is_first: bool,
    },
    Place(Stamp, Pos),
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
    /// About how many tiles it handles.
    pub fn cost(&self, board: &Snapshot) -> u128 {
        match self {
            Self::Paint { .. } => 0,
            Self::Place(stamp, _) => stamp.cells.tiles().len() as u128,
            Self::Fill(area, _) => TilePos::count_covering(*area),
            Self::Erase(area) | Self::Move { from: area, .. } => {
                TilePos::count_covering(*area).min(board.tile_count() as u128)
            }
            Self::Ruleset(_) => board.tile_count() as u128,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Motion {
    Shift(Offset),
    Turn(Orientation),
}

impl Motion {
    pub fn of_area(self, area: Area) -> Area {
        match self {
            Self::Shift(by) => area.moved(by),
            Self::Turn(turn) => turn.in_place(area),
        }
    }
}

/// Remembered from one move to the next, so that passing over other cells does not pick them up.
pub struct Lifted {
    cells: Cells,
    beneath: Cells,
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
    Whole { pattern: Pattern, board: Snapshot, cropped: u64 },
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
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
    fn work_out(&mut self) -> Result<Altered, Refusal> {
        let (board, edges) = (&self.board, self.board.ruleset().edges);
        let room = edges.area().intersection(Area::WORLD).ok_or(Refusal::OffTheBoard)?;
        let (erase, draw) = match self.alteration {
            Alteration::Ruleset(ruleset) => return Ok(self.under(ruleset)),
            Alteration::Paint { ref cells, draws: true, .. } => {
                (Cells::default(), cells.within(room))
            }
            Alteration::Paint { ref cells, .. } => (board.alive_among(cells), Cells::default()),
            Alteration::Place(ref stamp, at) => {
                (Cells::default(), wrapped(stamp.placed(at), edges).within(room))
            }
            Alteration::Erase(area) => (board.cells_within(area), Cells::default()),
            Alteration::Fill(area, soup) => {
                // A third of the limit goes to the copy that undo keeps.
                let cells = soup.fill(area, Bytes(self.limit.0 / 3 * 2));
                let cells = cells.map_err(|_| self.limit.exceeded())?;
                (board.cells_within(area), cells)
            }
            Alteration::Move { from, motion, .. } => {
                let lift = || Lifted { cells: board.cells_within(from), beneath: Cells::default() };
                let Lifted { cells, beneath } = self.lifted.take().unwrap_or_else(lift);
                let moved = match motion {
                    Motion::Shift(by) => cells.moved(by),
                    Motion::Turn(turn) => turn.turn_with(from, &cells),
                };
                let leaving = cells.without(&beneath);
                let beneath = board.alive_among(&moved).without(&leaving);
                self.lifted = Some(Lifted { cells: moved.clone(), beneath });
                (leaving, moved)
            }
        };
        if draw.bounds().is_some_and(|bounds| !room.encloses(bounds)) {
            return Err(Refusal::OffTheBoard);
        }
        board.check_room_for(&draw, self.limit)?;
        if erase.tiles().len() + draw.tiles().len() <= LARGEST_PATCH {
            let (erase, draw) = (erase.without(&draw), draw.without(&board.alive_among(&draw)));
            return Ok(Altered::Patch { erase, draw });
        }
        let mut pattern = board.pattern();
        pattern.cells = pattern.cells.without(&erase);
        pattern.cells.add(&draw);
        drop((erase, draw));
        Ok(Altered::Whole { board: Snapshot::of(&pattern, self.limit), pattern, cropped: 0 })
    }

    fn under(&self, ruleset: Ruleset) -> Altered {
        let Pattern { mut cells, edges, generation, .. } = self.board.pattern();
        // A board is centred on the origin, so a pattern that is elsewhere comes along.
        let area = ruleset.edges.area();
        if let Some(bounds) =
            cells.bounds().filter(|&b| !area.encloses(b) && ruleset.edges != edges)
        {
            cells = cells.moved(area.centre() - bounds.centre());
        }
        let pattern = Pattern::new(cells.within(area), ruleset, generation);
        let cropped = cells.population() - pattern.cells.population();
        Altered::Whole { board: Snapshot::of(&pattern, self.limit), pattern, cropped }
    }
}

/// On a torus, what hangs over one side comes in at the other.
fn wrapped(cells: Cells, edges: Edges) -> Cells {
    if edges.boundary() != Some(Boundary::Wrap) {
        return cells;
    }
    let mut inside = cells.within(edges.area());
    inside.add(&cells.without(&inside).iter().filter_map(|cell| edges.resolve(cell)).collect());
    inside
}
