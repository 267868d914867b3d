//! Lists the ways in which a piece can come within reach of a target.
//!
//! A placement is known by the cells of both at the first moment of contact. Placements whose cells
//! differ only by a shift are the same. If they differ by a turn, they count as one *way*.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{piece::Piece, target::Target, track::Track};
use crate::{
    analysis::Cycle,
    life::{Area, Cells, Edges, Offset, Orientation, Pattern, Pos},
};

/// The listing ends once its placements hold this many cells in all.
const MAX_CELLS_COMPARED: usize = 5_000_000;
/// The cells within this distance of the target take part in the collision.
const COLLISION_MARGIN: i64 = 6;

/// The piece is advanced by `age` generations, turned about the origin, and then moved.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placement {
    pub age: usize,
    pub turn: Orientation,
    pub offset: Offset,
    /// Identifies the collision, however it is turned or reflected.
    pub way: u64,
}

impl Placement {
    pub fn cells_of(self, piece: &Piece) -> Cells {
        piece.phases[self.age]
            .iter()
            .map(|cell| self.turn.apply_to_cell(cell) + self.offset)
            .collect()
    }
}

/// A placement, with what is needed to choose among those that make the same contact.
struct Candidate {
    placement: Placement,
    /// Identifies the cells at the contact.
    shape: u64,
    /// Whether it is turned, and then how poor its place is.
    cost: (bool, i64),
}

/// Returns the placements with the best one last, and whether those are all. Each way comes once
/// before any comes again.
pub fn placements(piece: &Piece, target: &Target, board: &Pattern) -> (Vec<Placement>, bool) {
    let (mut found, is_complete) = candidates(piece, target, board);
    found.sort_by_key(|candidate| candidate.cost);
    let mut shapes = FxHashSet::default();
    found.retain(|candidate| shapes.insert(candidate.shape));
    let mut ways = FxHashSet::default();
    let (mut best, repeats): (Vec<_>, Vec<_>) = found
        .into_iter()
        .map(|candidate| candidate.placement)
        .partition(|placement| ways.insert(placement.way));
    // With nothing else on the board, a spaceship does the same from every side.
    let is_alone =
        board.edges == Edges::OPEN && *board.live() == target.track.cells_at(0).collect();
    if !(is_alone && piece.cycle.is_some_and(Cycle::moves)) {
        best.extend(repeats);
    }
    best.reverse();
    (best, is_complete)
}

/// Returns the candidates for each turn, age and time of contact, and whether the effort sufficed.
fn candidates(piece: &Piece, target: &Target, board: &Pattern) -> (Vec<Candidate>, bool) {
    let turns = Vec::from_iter(board.rule.symmetries());
    // Under a flashing background, a piece that is an odd number of generations older is another.
    let ages = (0..piece.phases.len()).step_by(1 + usize::from(board.rule.background_alternates()));
    let timings =
        Vec::from_iter(ages.flat_map(|age| target.contact.clone().map(move |time| (age, time))));
    let generations = target.contact.end + piece.phases.len() as i64;
    let track = Track::of_pattern(&piece.on_plane_of(board), piece.cycle, generations);
    let is_emitter = piece.emits_every.is_some();

    let mut found = Vec::new();
    let mut cells_compared = 0;
    for &turn in &turns {
        let track = track.turned(turn);
        for &(age, time) in &timings {
            let start = Area::bounding(track.cells_at(age as i64));
            let met = Area::bounding(target.track.cells_at(time));
            let Some((start, collision)) = start.zip(met.map(|area| area.grown(COLLISION_MARGIN)))
            else {
                continue;
            };
            for offset in first_contacts(&track, age as i64, target, time) {
                // Any of an emitter's spaceships makes the same collision, so the others are left out.
                let own = track.cells_at(age as i64 + time).map(|cell| cell + offset);
                let own = own.filter(|&cell| !is_emitter || collision.contains(cell));
                let cells = Vec::from_iter(own.chain(target.track.cells_at(time)));
                cells_compared += cells.len();
                if cells_compared > MAX_CELLS_COMPARED {
                    return (found, false);
                }
                let way = turns.iter().map(|&turn| shape_hash(&cells, turn)).min().unwrap_or(0);
                let start = start.centre() + offset;
                // The furthest emitter hits with its first spaceship, so none gets away beforehand.
                let distance = match is_emitter {
                    true => -(start - collision.centre()).chebyshev_length(),
                    false => (start - piece.centre).chebyshev_length(),
                };
                found.push(Candidate {
                    placement: Placement { age, turn, offset, way },
                    shape: shape_hash(&cells, Orientation::IDENTITY),
                    cost: (turn != Orientation::IDENTITY, distance),
                });
            }
        }
    }
    (found, true)
}

/// Returns the offsets at which the piece comes within reach of the target at `time`, and not before.
fn first_contacts(piece: &Track, age: i64, target: &Target, time: i64) -> Vec<Offset> {
    // A spaceship must be able to have come from afar. In this time it passes the other entirely.
    let passing_time = 8 * (piece.length() + target.track.length() + 8);
    let is_flight = piece.moves() || target.track.moves();
    let since = if is_flight { (time - passing_time).min(0) } else { 0 };
    let mut offsets = target.track.offsets_within_reach(time, piece, age + time);
    offsets.retain(|&offset| {
        !(since..time)
            .rev()
            .any(|then| target.track.is_within_reach(then, piece, age + then, offset))
    });
    offsets
}

/// Returns a hash of the turned cells that does not depend on where they are.
fn shape_hash(cells: &[Pos], turn: Orientation) -> u64 {
    let mut turned = Vec::from_iter(cells.iter().map(|&cell| turn.apply_to_cell(cell)));
    turned.sort_unstable();
    let from_first = |&cell: &Pos| Pos::ORIGIN + (cell - turned[0]);
    FxBuildHasher.hash_one(Vec::from_iter(turned.iter().map(from_first)))
}
