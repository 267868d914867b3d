//! The cells of a piece or a target through time, as they would be if nothing met them.

use std::cell::OnceCell;

use crate::{
    analysis::{Cycle, Object, cycle::generations_of},
    life::{Area, Cells, Offset, Orientation, Pattern, Pos},
};

/// Cells that are further apart than this share no neighbour, and so cannot affect each other.
const REACH: i64 = 2;
/// A track that does not repeat ends once it has more cells than this.
const MAX_POPULATION: u64 = 10_000;

/// Times count from the board's generation. Only a track that repeats has a past.
pub struct Track {
    /// One period, or else as many generations as are needed.
    phases: Vec<Phase>,
    pub cycle: Option<Cycle>,
}

struct Phase {
    cells: Vec<Pos>,
    bounds: Option<Area>,
    /// Every cell within [`REACH`] of a live one.
    surroundings: OnceCell<Cells>,
}

impl Phase {
    fn new(cells: impl Iterator<Item = Pos>) -> Self {
        let cells = Vec::from_iter(cells);
        Self { bounds: Area::bounding(cells.iter().copied()), cells, surroundings: OnceCell::new() }
    }

    fn surroundings(&self) -> &Cells {
        let around = |&cell| Area::of_cell(cell).grown(REACH).positions();
        self.surroundings.get_or_init(|| self.cells.iter().flat_map(around).collect())
    }
}

impl Track {
    /// Runs `pattern` for one `cycle`, or for `generations` if it has none.
    pub fn of_pattern(pattern: &Pattern, cycle: Option<Cycle>, generations: i64) -> Self {
        let count = cycle.map_or(generations as usize, |cycle| cycle.period as usize);
        let phases = generations_of(pattern)
            .take(count)
            .take_while(|cells| cycle.is_some() || cells.population() <= MAX_POPULATION)
            .map(|cells| Phase::new(cells.iter()));
        Self { phases: phases.collect(), cycle }
    }

    pub fn of_object(object: &Object, generation: u64) -> Self {
        let phases = (0..object.cycle().period).map(|time| object.cells_at(generation + time));
        Self { phases: phases.map(Phase::new).collect(), cycle: Some(object.cycle()) }
    }

    pub fn turned(&self, turn: Orientation) -> Self {
        let turned =
            |phase: &Phase| Phase::new(phase.cells.iter().map(|&at| turn.apply_to_cell(at)));
        let cycle = self
            .cycle
            .map(|cycle| Cycle { displacement: turn.apply_to_offset(cycle.displacement), ..cycle });
        Self { phases: self.phases.iter().map(turned).collect(), cycle }
    }

    pub fn moves(&self) -> bool {
        self.cycle.is_some_and(Cycle::moves)
    }

    /// Returns the longer side of the first phase.
    pub fn length(&self) -> i64 {
        self.phases[0].bounds.map_or(0, |area| (area.max - area.min).chebyshev_length() + 1)
    }

    fn phase_at(&self, time: i64) -> Option<(&Phase, Offset)> {
        let (index, offset) = match self.cycle {
            Some(cycle) => cycle.phase_and_offset(time as u64),
            None => (time.try_into().ok()?, Offset::ZERO),
        };
        Some((self.phases.get(index)?, offset))
    }

    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Pos> {
        let phase = self.phase_at(time).into_iter();
        phase.flat_map(|(phase, offset)| phase.cells.iter().map(move |&cell| cell + offset))
    }

    /// Returns every offset that brings `piece`, at `piece_time`, within reach of this track at
    /// `time`.
    pub fn offsets_within_reach(&self, time: i64, piece: &Self, piece_time: i64) -> Vec<Offset> {
        let Some((phase, shift)) = self.phase_at(time) else { return Vec::new() };
        let mut offsets = Cells::default();
        for cell in piece.cells_at(piece_time) {
            offsets.add(&phase.surroundings().moved(shift + (Pos::ORIGIN - cell)));
        }
        offsets.iter().map(|cell| cell - Pos::ORIGIN).collect()
    }

    /// Returns whether `offset` is among [`Self::offsets_within_reach`].
    pub fn is_within_reach(
        &self,
        time: i64,
        piece: &Self,
        piece_time: i64,
        offset: Offset,
    ) -> bool {
        let (Some((own, own_shift)), Some((other, shift))) =
            (self.phase_at(time), piece.phase_at(piece_time))
        else {
            return false;
        };
        let by = offset + shift + -own_shift;
        let boxes = own.bounds.zip(other.bounds);
        boxes.is_some_and(|(own, other)| own.grown(REACH).intersection(other.moved(by)).is_some())
            && other.cells.iter().any(|&cell| own.surroundings().contains(cell + by))
    }
}
