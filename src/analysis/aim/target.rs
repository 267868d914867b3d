//! Chooses what to aim at, and when the piece is to meet it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{piece::Piece, track::Track};
use crate::{
    analysis::{Flight, Object, find_cycle, flights_ahead, trend::shortest_period},
    life::{Area, Cells, Offset, Pattern, Pos},
};

/// Nothing further from the piece than this is aimed at.
const MAX_DISTANCE: i64 = 200;
/// A piece that stands still is aimed at a lane within this distance, even if other cells are nearer.
const LANE_DISTANCE: i64 = 48;
/// Cells with gaps up to this wide between them are one target, up to the longest side.
const WIDEST_GAP: i64 = 6;
const LONGEST_SIDE: u64 = 64;
const LONGEST_PERIOD: u64 = 64;
/// A target that does not repeat is met at any time within this many generations.
const UNSTABLE_FOR: i64 = 32;
const LONGEST_APPROACH: i64 = 400;
/// A lane holds a stream if at least this many spaceships follow the target.
const FOLLOWERS_IN_STREAM: usize = 2;

/// A lane in which so many `ships` pass in each `period`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stream {
    pub ships: u64,
    pub period: u64,
}

impl Stream {
    /// Finds the stream that spaceships with these sorted `delays` settle into, if they are enough.
    fn of_delays(delays: &[i64]) -> Option<Self> {
        let gaps = Vec::from_iter(delays.windows(2).map(|pair| pair[1].abs_diff(pair[0])));
        let later = Some(&gaps[gaps.len() / 2..]).filter(|_| gaps.len() >= FOLLOWERS_IN_STREAM)?;
        let ships = shortest_period(later);
        Some(Self { ships, period: later[..ships as usize].iter().sum() })
    }

    /// Returns how many spaceships pass in a whole number of periods.
    pub fn ships_in(self, generations: u64) -> u64 {
        generations / self.period * self.ships
    }
}

pub struct Target {
    pub track: Track,
    /// The times at which the piece may first come within reach. They cover each phase once.
    pub contact: Range<i64>,
    /// The spaceship that the target is, if it is one.
    pub ship: Option<Object>,
    /// The stream, if more spaceships follow in the same lane.
    pub stream: Option<Stream>,
    /// The spaceships ahead of the target in a flowing stream, which a still piece may replace.
    pub passed: Vec<Cells>,
}

impl Target {
    /// Returns the lane or the group of cells that is nearest to the piece.
    pub fn nearest(board: &Pattern, piece: &Piece, lookahead: u64) -> Option<Self> {
        let now = board.generation;
        // The second half is only for seeing which spaceships follow the target.
        let flights = flights_ahead(board, 2 * lookahead);
        let distance = |cell: Pos| (cell - piece.centre).chebyshev_length();
        let mut others = board.live().within(Area::of_cell(piece.centre).grown(MAX_DISTANCE));
        let present = flights.iter().filter(|flight| flight.first_seen == now);
        others = others.without(&present.flat_map(|flight| flight.ship.cells_at(now)).collect());
        let cell = others.iter().min_by_key(|&cell| distance(cell));

        let passing = nearest_passing(&flights, piece, now, lookahead).filter(|&(flight, time)| {
            let lane_distance = distance(position(&flight.ship, now + time));
            lane_distance <= cell.map_or(MAX_DISTANCE, distance)
                || piece.stands_still() && lane_distance <= LANE_DISTANCE
        });
        match passing {
            Some((flight, time)) => Some(Self::of_flight(flight, time, &flights, piece, now)),
            None => cell.map(|cell| Self::of_group(cell, &others, piece, board)),
        }
    }

    fn of_flight(flight: &Flight, time: u64, all: &[Flight], piece: &Piece, now: u64) -> Self {
        let ship = &flight.ship;
        // A spaceship in the same lane may be stopped before it gets here, or be made further on.
        let in_lane = all.iter().filter_map(|other| Some((other, delay(ship, &other.ship, now)?)));
        let (ahead, behind): (Vec<_>, Vec<_>) = in_lane.partition(|&(_, delay)| delay < 0);
        let arrivals = behind.into_iter().filter(|&(other, delay)| {
            delay == 0 || other.is_in_flight_at((now + time).saturating_add_signed(delay))
        });
        let mut delays = Vec::from_iter(arrivals.map(|(_, delay)| delay));
        delays.sort_unstable();
        let passed =
            ahead.into_iter().filter(|(other, _)| other.first_seen == now && piece.stands_still());
        let passed = Vec::from_iter(passed.map(|(other, _)| other.ship.cells_at(now).collect()));
        // In a stream that is already flowing, the most room is just ahead of a spaceship.
        let is_flowing = !passed.is_empty() && flight.first_seen == now;
        let first = if is_flowing { 1 } else { time.max(1) as i64 };
        Self {
            passed,
            track: Track::of_object(ship, now),
            contact: first..first + ship.cycle().period as i64,
            ship: Some(ship.clone()),
            stream: Stream::of_delays(&delays),
        }
    }

    fn of_group(cell: Pos, cells: &Cells, piece: &Piece, board: &Pattern) -> Self {
        let mut area = Area::of_cell(cell);
        while let Some(wider) = cells.within(area.grown(WIDEST_GAP + 1)).bounds()
            && wider != area
            && wider.size().width.max(wider.size().height) <= LONGEST_SIDE
        {
            area = wider;
        }
        let group = board.with_cells_on_plane(cells.within(area));
        let cycle = find_cycle(&group, LONGEST_PERIOD);
        let approach = piece.time_to_travel((cell - piece.centre).chebyshev_length());
        let longest = if cycle.is_some() { LONGEST_APPROACH } else { 2 * UNSTABLE_FOR };
        let first = approach.min(longest).max(piece.earliest_contact());
        let contact = first..first + cycle.map_or(UNSTABLE_FOR, |cycle| cycle.period as i64);
        Self {
            track: Track::of_pattern(&group, cycle, contact.end),
            contact,
            ship: None,
            stream: None,
            passed: Vec::new(),
        }
    }
}

fn position(ship: &Object, generation: u64) -> Pos {
    Area::bounding(ship.cells_at(generation)).map_or(Pos::ORIGIN, Area::centre)
}

/// Returns the first flight to pass closest to the piece, and the time at which it does.
fn nearest_passing<'a>(
    flights: &'a [Flight],
    piece: &Piece,
    now: u64,
    lookahead: u64,
) -> Option<(&'a Flight, u64)> {
    let passings = flights.iter().flat_map(|flight| {
        let earliest = piece.earliest_contact() as u64;
        let first = (flight.first_seen - now).max(earliest);
        // A lone spaceship is met further on, even if it has not been seen to get that far.
        let last = (flight.last_seen - now).min(lookahead).max(earliest);
        (first..=last).map(move |time| (flight, time))
    });
    let squared_distance = |&(flight, time): &(&Flight, u64)| {
        let Offset { dx, dy } = position(&flight.ship, now + time) - piece.centre;
        (dx.saturating_mul(dx).saturating_add(dy.saturating_mul(dy)), time)
    };
    passings.min_by_key(squared_distance)
}

/// Returns how many generations later `other` is where `ship` is now, if it is in the same lane.
fn delay(ship: &Object, other: &Object, now: u64) -> Option<i64> {
    let cycle = Some(ship.cycle()).filter(|&cycle| cycle == other.cycle())?;
    let gap = position(ship, now) - position(other, now);
    let Offset { dx, dy } = cycle.displacement;
    let period = cycle.period as i64;
    let periods = if dx.abs() > dy.abs() { gap.dx / dx } else { gap.dy / dy };
    let cells = Cells::from_iter(ship.cells_at(now));
    let is_there =
        |&delay: &i64| Cells::from_iter(other.cells_at(now.wrapping_add_signed(delay))) == cells;
    (periods.checked_sub(2)?.checked_mul(period)?..=(periods + 2).checked_mul(period)?)
        .find(is_there)
}
