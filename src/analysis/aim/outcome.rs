//! Runs the board with the piece in one placement, and says what comes of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{AimSearch, placement::Placement};
use crate::{
    analysis::{Census, Object, ObjectCount, PopulationTrend, changes::ObjectChanges, cycle::lcm},
    life::{Area, Cells, LimitError, Universe},
};

/// The longest period of a resulting object that is recognised.
const MAX_PERIOD: u64 = 64;
const CENSUS_EFFORT: u64 = 100_000;
/// The number of final generations in which a reaction without a stream must be seen to repeat.
const SETTLED_WINDOW: usize = 96;
/// A reaction that has added this many cells is not followed any further.
const MAX_GAIN: u64 = 2000;
/// [`PopulationTrend`] needs a rising series, so this much is added for each generation.
const RAMP: u64 = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AimOutcome {
    /// The reaction ends, with the objects in `removed` missing and those in `added` new. If the
    /// piece survives, it is in neither.
    Settles { survives: bool, removed: Vec<ObjectCount>, added: Vec<ObjectCount> },
    /// A stream keeps the reaction going. The counts are for each `period`, and spaceships that fly
    /// in different directions are counted apart.
    Steady { survives: bool, period: u64, removed: Vec<ObjectCount>, added: Vec<ObjectCount> },
    /// The piece recovers from one spaceship, which it may turn, but the stream wrecks it.
    TooSlow { turns: bool },
    /// The reaction has not ended in time, or has wrecked an emitter or a piece in a stream.
    Mess,
}

/// What happens when a piece that stands still meets a stream's first spaceship, and nothing else.
enum FirstShip {
    Misses,
    /// The piece is whole again afterwards.
    IsHandled {
        turns: bool,
    },
    /// The piece is gone, and has left no more cells than the spaceship had.
    Clears,
    Wrecks,
}

/// Compares runs that have the piece with the run that lacks it.
pub struct PlacementRunner<'a> {
    search: &'a AimSearch,
    /// The population of the board alone, in each generation.
    populations: Vec<u64>,
    /// The board alone, at the end.
    undisturbed: Universe,
}

impl<'a> PlacementRunner<'a> {
    pub fn new(search: &'a AimSearch) -> Result<Self, LimitError> {
        let mut undisturbed = Universe::new(&search.board);
        let step = |_| undisturbed.advance(1).map(|()| undisturbed.live_count());
        let populations = (0..search.generations).map(step).collect::<Result<_, _>>()?;
        Ok(Self { search, populations, undisturbed })
    }

    /// Returns `None` if the piece has no room there, or meets nothing.
    pub fn outcome(
        &self,
        placement: Placement,
        piece: &Cells,
        erased: &Cells,
    ) -> Result<Option<AimOutcome>, LimitError> {
        let AimSearch { board, generations, .. } = self.search;
        let around = piece.iter().flat_map(|cell| Area::of_cell(cell).grown(1).positions());
        let is_on_board = piece.bounds().is_some_and(|bounds| board.edges.area().encloses(bounds));
        if !is_on_board || !board.live().intersection(&around.collect()).without(erased).is_empty()
        {
            return Ok(None);
        }
        let failure = match self.first_ship(placement, piece)? {
            Some(FirstShip::Misses) => return Ok(None),
            Some(FirstShip::Wrecks) => return Ok(Some(AimOutcome::Mess)),
            Some(FirstShip::IsHandled { turns }) => AimOutcome::TooSlow { turns },
            Some(FirstShip::Clears) | None => AimOutcome::Mess,
        };

        let mut together = Universe::new(board);
        together.edit(erased, &piece.clone().into());
        let mut gains = Vec::with_capacity(self.populations.len());
        for (time, &without_piece) in (1..).zip(&self.populations) {
            together.advance(1)?;
            let population = together.live_count();
            if population > without_piece + piece.population() + MAX_GAIN {
                return Ok(Some(failure));
            }
            gains.push(time * RAMP + population - without_piece);
        }
        let mut alone = Universe::new(&board.with_cells(piece.clone()));
        alone.advance(*generations)?;
        if together.live_cells() == self.side_by_side(&alone) {
            return Ok(None);
        }
        // Nobody aims a gun or a reflector for the sake of its wreckage.
        let must_survive = matches!(failure, AimOutcome::TooSlow { .. })
            || self.search.piece.emits_every.is_some();
        Ok(Some(match self.classify(together, alone, &gains)? {
            Some(
                outcome @ (AimOutcome::Settles { survives, .. }
                | AimOutcome::Steady { survives, .. }),
            ) if survives || !must_survive => outcome,
            _ => failure,
        }))
    }

    /// Most placements in a stream are wrecked at once, and this finds that out far more cheaply
    /// than a run of the whole board. Returns `None` unless a still piece is aimed at a stream.
    fn first_ship(
        &self,
        placement: Placement,
        piece: &Cells,
    ) -> Result<Option<FirstShip>, LimitError> {
        let search = self.search;
        let applies = search.stream.is_some() && search.piece.stands_still();
        let Some((ship, bounds)) = search.ship.as_ref().filter(|_| applies).zip(piece.bounds())
        else {
            return Ok(None);
        };
        let now = search.board.generation;
        let mut cells = Cells::from_iter(ship.cells_at(now));
        cells.add(piece);
        let mut pair = Universe::new(&search.board.with_cells_on_plane(cells));
        // A larger device takes longer to recover.
        let time = search.contact + 200 + 8 * (bounds.max - bounds.min).chebyshev_length() as u64;
        pair.advance(time)?;
        let left = pair.live_cells();
        let age = (placement.age + time as usize) % search.piece.phases.len();
        let whole = Placement { age, ..placement }.cells_of(&search.piece);
        let passing = Cells::from_iter(ship.cells_at(now + time));
        Ok(Some(match whole.without(&left).is_empty() {
            true if left.without(&whole) == passing => FirstShip::Misses,
            true => {
                let rest =
                    Census::take(&pair.pattern().with_cells(left.without(&whole)), 4, u64::MAX);
                let is_turned =
                    |out: &Object| out.apgcode() == ship.apgcode() && out.cycle() != ship.cycle();
                FirstShip::IsHandled { turns: matches!(&rest.objects[..], [out] if is_turned(out)) }
            }
            false if left.population() <= passing.population() => FirstShip::Clears,
            false => FirstShip::Wrecks,
        }))
    }

    /// Returns the final cells as they would be had the board and the piece not met.
    fn side_by_side(&self, alone: &Universe) -> Cells {
        let mut cells = self.undisturbed.live_cells();
        cells.add(&alone.live_cells());
        cells
    }

    /// Describes the end of a run. Returns `None` if that is still irregular.
    fn classify(
        &self,
        together: Universe,
        alone: Universe,
        gains: &[u64],
    ) -> Result<Option<AimOutcome>, LimitError> {
        let interval = self.search.stream_interval();
        let short = interval.is_none().then(|| PopulationTrend::find(gains, SETTLED_WINDOW));
        let Some(trend) = short.flatten().or_else(|| PopulationTrend::find(gains, gains.len() / 2))
        else {
            return Ok(None);
        };
        let period = lcm(trend.period(), interval.unwrap_or(1));
        let survives = self.survives(together.clone(), alone.clone(), period)?;
        let settled = || self.settled(&together, &alone, survives);
        if interval.is_none() && trend.slope() == RAMP as f64 {
            return Ok(settled());
        }
        let mut rates = Rates::default();
        rates.add(together.clone(), period, 1)?;
        rates.add(self.undisturbed.clone(), period, -1)?;
        rates.add(alone.clone(), period, -i64::from(survives))?;
        let [removed, added] = [-1, 1].map(|sign| rates.with_sign(sign));
        let is_steady = survives || !removed.is_empty() || !added.is_empty();
        let ended = (removed.is_empty() && added.is_empty()).then(settled).flatten();
        Ok(ended.or(is_steady.then_some(AimOutcome::Steady { survives, period, removed, added })))
    }

    /// Returns whether the piece is whole at some time in the next `period`. Of an emitter, only
    /// the core has to be.
    fn survives(
        &self,
        mut together: Universe,
        mut alone: Universe,
        period: u64,
    ) -> Result<bool, LimitError> {
        if self.search.piece.emits_every.is_some() {
            let output = Census::take(&alone.pattern(), 4, u64::MAX);
            let ships = output.spaceships().flat_map(|ship| ship.cells_at(alone.generation()));
            let core = alone.live_cells().without(&ships.collect());
            return Ok(core.iter().all(|cell| together.is_alive(cell)));
        }
        for _ in 0..period {
            if alone.live_count() > 0
                && alone.live_cells().iter().all(|cell| together.is_alive(cell))
            {
                return Ok(true);
            }
            together.advance(1)?;
            alone.advance(1)?;
        }
        Ok(false)
    }

    /// Returns the objects that differ, if nothing else does.
    fn settled(&self, together: &Universe, alone: &Universe, survives: bool) -> Option<AimOutcome> {
        let after = together.pattern();
        let before =
            if survives { self.side_by_side(alone) } else { self.undisturbed.live_cells() };
        let changes =
            ObjectChanges::between(&after.with_cells(before), &after, MAX_PERIOD, CENSUS_EFFORT);
        changes.explains_all_cells().then(|| AimOutcome::Settles {
            survives,
            removed: changes.removed.counts(),
            added: changes.added.counts(),
        })
    }
}

/// How the number of objects changes in a period, by apgcode and direction.
#[derive(Default)]
struct Rates(BTreeMap<(String, i64, i64), (Object, i64)>);

impl Rates {
    /// Adds the change over the next `period` of `universe`, multiplied by `weight`.
    fn add(&mut self, mut universe: Universe, period: u64, weight: i64) -> Result<(), LimitError> {
        for (generations, sign) in [(0, -weight), (period, weight)] {
            universe.advance(generations)?;
            for object in Census::take(&universe.pattern(), 4, u64::MAX).objects {
                let direction = object.cycle().displacement;
                let key = (object.apgcode().into(), direction.dx, direction.dy);
                self.0.entry(key).or_insert((object, 0)).1 += sign;
            }
        }
        Ok(())
    }

    fn with_sign(&self, sign: i64) -> Vec<ObjectCount> {
        let rates = self.0.values().filter(|(_, rate)| rate.signum() == sign);
        rates
            .map(|(object, rate)| ObjectCount {
                example: object.clone(),
                count: rate.unsigned_abs(),
            })
            .collect()
    }
}
