//! Tries a piece, such as a stamp, against what is near it, in every lane, timing and turn.
//!
//! 1. [`target`] chooses a lane or a group of cells, and the time of the meeting.
//! 2. [`placement`] lists where the piece must start to make its first contact at that time.
//! 3. [`outcome`] runs the whole board with the piece in each of those places.

mod outcome;
mod piece;
mod placement;
mod target;
mod track;

pub use outcome::AimOutcome;
use outcome::PlacementRunner;
use piece::Piece;
use placement::Placement;
use serde::{Deserialize, Serialize};
pub use target::Stream;
use target::Target;

use super::{Census, Object, ObjectCount, cycle::lcm};
use crate::life::{Area, Cells, LimitError, Pattern, Rule};

/// A stream is followed for this many of its intervals, so that it can be seen to repeat.
const INTERVALS_FOLLOWED: u64 = 12;
const MAX_GENERATIONS: u64 = 6000;

#[derive(Debug, thiserror::Error)]
pub enum AimError {
    #[error("Aim needs a Life-like rule of two states")]
    TooManyStates,
    #[error("Aim takes a stamp of 1 to 2,000 live cells, and up to 256 cells across")]
    PieceTooLarge,
    #[error("There is nothing near here to aim at")]
    NoTarget,
    #[error("Neither the stamp nor what is near it travels, so they would never meet")]
    NeverMeet,
}

/// One placement of the piece, and what comes of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shot {
    /// The piece's cells, where they are to be added to the board.
    pub cells: Cells,
    /// The cells that must be erased to make room, which are whole spaceships of a stream.
    pub erased: Cells,
    /// Shots that are the same collision, only turned or reflected, have the same `way`.
    pub way: u64,
    pub outcome: AimOutcome,
}

/// A search that can be paused between any two placements.
#[derive(Serialize, Deserialize)]
pub struct AimSearch {
    board: Pattern,
    piece: Piece,
    /// The target, if it is a spaceship.
    pub ship: Option<Object>,
    /// The target, if it is a stream.
    pub stream: Option<Stream>,
    /// See [`Target::passed`].
    passed: Vec<Cells>,
    /// The objects that the target consists of, as far as they are recognised.
    pub target_objects: Vec<ObjectCount>,
    /// The area that the target covers at the contact.
    pub target_area: Option<Area>,
    /// The generations until the first contact.
    contact: u64,
    /// The generations for which each placement is run.
    pub generations: u64,
    /// The placements that are still to be tried, with the next one last.
    untried: Vec<Placement>,
    pub placement_count: usize,
    /// Whether every placement is tried. There may be too many.
    pub is_exhaustive: bool,
}

impl AimSearch {
    /// Prepares to aim `piece` from where it is. Each reaction is followed for at least `lookahead`
    /// generations.
    pub fn new(board: Pattern, piece: &Cells, lookahead: u64) -> Result<Self, AimError> {
        if !board.rule.has_objects() {
            return Err(AimError::TooManyStates);
        }
        let piece = Piece::new(piece, &board).ok_or(AimError::PieceTooLarge)?;
        let target = Target::nearest(&board, &piece, lookahead).ok_or(AimError::NoTarget)?;
        let (untried, is_exhaustive) = placement::placements(&piece, &target, &board);
        if untried.is_empty() {
            return Err(AimError::NeverMeet);
        }
        let cells = Cells::from_iter(target.track.cells_at(0));
        let alone = board.with_cells_on_plane(cells);
        let mut search = Self {
            target_objects: Census::take(&alone, 64, 1_000_000).counts(),
            target_area: Area::bounding(target.track.cells_at(target.contact.start)),
            ship: target.ship,
            stream: target.stream,
            passed: target.passed,
            contact: target.contact.start as u64,
            generations: 0,
            placement_count: untried.len(),
            is_exhaustive,
            untried,
            piece,
            board,
        };
        // Only the second half of the run is examined, so the contact must be well before that.
        let for_stream = search.stream_interval().map_or(0, |interval| {
            (INTERVALS_FOLLOWED * interval).max(search.contact + lookahead).min(MAX_GENERATIONS)
        });
        search.generations = search.contact + lookahead.max(for_stream);
        Ok(search)
    }

    /// Returns the generations after which the stream and the piece are back in step, if either the
    /// target or the piece is a stream.
    pub fn stream_interval(&self) -> Option<u64> {
        let interval = self
            .stream
            .map(|stream| stream.period)
            .into_iter()
            .chain(self.piece.emits_every)
            .reduce(lcm)?;
        Some(lcm(interval, self.piece.cycle.map_or(1, |cycle| cycle.period)))
    }

    /// Returns what the piece emits, if it is a gun, a puffer or a rake. One spaceship of each
    /// period goes to the target.
    pub fn own_stream(&self) -> Option<Stream> {
        self.piece.emits_every.map(|period| Stream { ships: 1, period })
    }

    /// Returns the cells of the passed spaceships that leave no room for `piece`.
    fn ships_in_the_way(&self, piece: &Cells) -> Cells {
        let Some(room) = piece.bounds().map(|bounds| bounds.grown(3)) else {
            return Cells::default();
        };
        let ships = self.passed.iter().filter(|ship| !ship.within(room).is_empty());
        ships.flat_map(Cells::iter).collect()
    }

    pub fn rule(&self) -> Rule {
        self.board.rule
    }

    pub fn untried_count(&self) -> usize {
        self.untried.len()
    }

    /// Tries placements until none is left or `should_pause`, and returns those that meet something.
    pub fn run(&mut self, mut should_pause: impl FnMut() -> bool) -> Result<Vec<Shot>, LimitError> {
        let mut untried = std::mem::take(&mut self.untried);
        let runner = PlacementRunner::new(self)?;
        let mut shots = Vec::new();
        while let Some(placement) = untried.pop() {
            let cells = placement.cells_of(&self.piece);
            let erased = self.ships_in_the_way(&cells);
            if let Some(outcome) = runner.outcome(placement, &cells, &erased)? {
                shots.push(Shot { cells, erased, way: placement.way, outcome });
            }
            if should_pause() {
                break;
            }
        }
        self.untried = untried;
        Ok(shots)
    }
}
