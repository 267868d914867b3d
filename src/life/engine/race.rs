//! Nothing about a pattern tells in advance which engine will win, so both take turns.
//!
//! The grid's pace predicts its finish, which HashLife's does not. So HashLife gets at least half
//! the time, and more while the grid's finish is far off, until it has used almost as much as the
//! grid will need in all. Whichever is better, the race takes at most about twice as long.

use std::time::Duration;

use web_time::Instant;

use super::{Engine, EngineError, State};
use crate::{
    cancel::stop_if_cancelled,
    life::{CellStore, LimitError, MemoryLimit, Pattern, Universe, hashlife::HashLife},
    progress::Progress,
};

const SHORT_RUN: u64 = 8192;
/// HashLife's first step is at most this long; later ones double, so that progress can be seen.
const FIRST_STEP: u64 = 1024;
const TURN: Duration = Duration::from_millis(2);
/// About what it takes to move one tile from one engine's form to the other's, and step it once.
const TILE_CONVERSION: Duration = Duration::from_micros(5);

/// Returns the cells, and the generations that they have advanced.
pub fn run(
    start: State,
    total: u64,
    engine: Engine,
    limit: MemoryLimit,
    progress: &Progress,
) -> Result<(CellStore, u64), EngineError> {
    let share = if engine == Engine::Auto { limit.divided_by(2) } else { limit };
    let tiles = start.cells.tile_count();
    let conversion = TILE_CONVERSION.saturating_mul(tiles.try_into().unwrap_or(u32::MAX));
    let is_flat = matches!(start.cells, CellStore::Planes(_));
    let mut race = Race {
        grid: Contender::new(
            engine != Engine::Hashlife,
            if is_flat { Duration::ZERO } else { conversion },
        ),
        hashlife: Contender::new(
            engine != Engine::Grid,
            if is_flat { conversion } else { Duration::ZERO },
        ),
        is_grid_only: engine == Engine::Grid,
        start,
        total,
    };
    loop {
        stop_if_cancelled();
        if race.furthest() == total || progress.should_finish_early() {
            return Ok(race.finish(limit)?);
        }
        let grids_turn = race.grid.is_in && (!race.hashlife.is_in || race.is_grids_turn());
        let room = if race.grid.is_in && race.hashlife.is_in { share } else { limit };
        let outcome = if grids_turn { race.grid_turn(room) } else { race.hashlife_turn(room) };
        match outcome {
            Ok(()) => progress.set_done(race.furthest()),
            // One engine may fit where the other does not, and may then have all the memory.
            Err(LimitError::Memory { .. }) if race.grid.is_in && race.hashlife.is_in => {
                if grids_turn {
                    race.grid.retire()
                } else {
                    race.hashlife.retire()
                }
            }
            Err(LimitError::Memory { .. }) if engine == Engine::Auto => {
                let other = if grids_turn { Engine::Hashlife } else { Engine::Grid };
                race.grid.retire();
                race.hashlife.retire();
                return run(race.start, total, other, limit, progress);
            }
            Err(error) => return Err(error.into()),
        }
    }
}

struct Contender<T> {
    is_in: bool,
    /// Made on its first turn.
    runner: Option<T>,
    /// Starts with the cost of converting the pattern, so that is only paid when worthwhile.
    spent: Duration,
}

impl<T> Contender<T> {
    fn new(is_in: bool, spent: Duration) -> Self {
        Self { is_in, runner: None, spent }
    }

    fn retire(&mut self) {
        (self.is_in, self.runner) = (false, None);
    }
}

struct Race {
    start: State,
    total: u64,
    is_grid_only: bool,
    grid: Contender<GridAttempt>,
    hashlife: Contender<HashLifeAttempt>,
}

impl Race {
    fn is_grids_turn(&self) -> bool {
        let (grid, hashlife) = (self.grid.spent.as_secs_f64(), self.hashlife.spent.as_secs_f64());
        let Some(run) = &self.grid.runner else { return grid <= hashlife };
        let to_go = run.seconds_per_generation * run.remaining as f64;
        // A short run gives HashLife little time to reuse anything, so it is a poorer bet.
        let stake = if self.total <= SHORT_RUN { 0.25 } else { 0.8 };
        let hashlife_share = (to_go / (grid + hashlife) / 8.0).clamp(1.0, 8.0);
        hashlife >= stake * (grid + to_go) || hashlife >= grid * hashlife_share
    }

    fn furthest(&self) -> u64 {
        let grid = self.grid.runner.as_ref().map_or(0, |run| self.total - run.remaining);
        grid.max(self.hashlife.runner.as_ref().map_or(0, |run| run.advanced))
    }

    fn finish(self, limit: MemoryLimit) -> Result<(CellStore, u64), LimitError> {
        let (furthest, Self { start, grid, hashlife, .. }) = (self.furthest(), self);
        let hashlife = hashlife.runner.filter(|run| run.advanced == furthest);
        let grid = grid.runner.filter(|_| hashlife.is_none());
        // The other copies are freed before one more is made.
        let start = Some(start.cells).filter(|_| grid.is_none() && hashlife.is_none());
        let body = match (start, grid, hashlife) {
            (_, Some(run), _) => CellStore::Planes(run.universe.bit_planes()),
            (_, _, Some(run)) => CellStore::Tree(run.life.into_tree(limit)?),
            (start, ..) => start.unwrap_or_default(),
        };
        Ok((body, furthest))
    }

    fn grid_turn(&mut self, room: MemoryLimit) -> Result<(), LimitError> {
        let run = match &mut self.grid.runner {
            Some(run) => run,
            runner => {
                let universe = self.start.to_universe(room)?;
                // With no other engine to start from them, the cells need not be held twice.
                if self.is_grid_only {
                    self.start.cells = CellStore::default();
                }
                runner.insert(GridAttempt::new(universe, self.total))
            }
        };
        run.universe.set_limit(room);
        self.grid.spent += run.take_turn()?;
        Ok(())
    }

    fn hashlife_turn(&mut self, room: MemoryLimit) -> Result<(), LimitError> {
        let State { cells: body, ruleset, .. } = &self.start;
        let HashLifeAttempt { life, advanced } = match &mut self.hashlife.runner {
            Some(run) => run,
            runner => {
                let life = HashLife::new(&body.to_tree_within(room)?, ruleset.rule, room);
                runner.insert(HashLifeAttempt { life, advanced: 0 })
            }
        };
        life.set_limit(room);
        // Resuming descends from the root again, so turns lengthen to keep that cheap.
        let (began, turn) = (Instant::now(), (self.hashlife.spent / 8).clamp(TURN, 25 * TURN));
        let step = (self.total - *advanced).min(FIRST_STEP.max(*advanced)).ilog2();
        *advanced += life.advance(step, &mut || began.elapsed() >= turn)?;
        self.hashlife.spent += began.elapsed();
        Ok(())
    }
}

struct HashLifeAttempt {
    life: HashLife,
    advanced: u64,
}

/// The grid, with a watch for the board repeating itself, after which whole laps are skipped.
struct GridAttempt {
    universe: Universe,
    remaining: u64,
    seconds_per_generation: f64,
    /// Replaced at doubling intervals, so that a cycle of any length is met (Brent's method).
    landmark: Option<Pattern>,
    advanced: u64,
}

impl GridAttempt {
    /// Even, so that the landmark has the same background under B0.
    const GENERATIONS_BETWEEN_LOOKS: u64 = 1 << 12;

    fn new(universe: Universe, remaining: u64) -> Self {
        Self { universe, remaining, seconds_per_generation: 0.0, landmark: None, advanced: 0 }
    }

    fn take_turn(&mut self) -> Result<Duration, LimitError> {
        let (began, before) = (Instant::now(), self.advanced);
        let mut stride = 1;
        while self.remaining > 0 && began.elapsed() < TURN {
            let to_next_look =
                Self::GENERATIONS_BETWEEN_LOOKS - self.advanced % Self::GENERATIONS_BETWEEN_LOOKS;
            let generations = self.remaining.min(stride).min(to_next_look);
            self.universe.advance(generations)?;
            self.advanced += generations;
            self.remaining -= generations;
            if generations == to_next_look && self.remaining > 32 * Self::GENERATIONS_BETWEEN_LOOKS
            {
                self.skip_laps();
            }
            stride = (stride * 2).min(256);
        }
        let spent = began.elapsed();
        self.seconds_per_generation = spent.as_secs_f64() / (self.advanced - before).max(1) as f64;
        Ok(spent)
    }

    fn skip_laps(&mut self) {
        let now = self.universe.pattern();
        match &self.landmark {
            Some(landmark) if landmark.has_same_cells(&now) => {
                self.remaining %= now.generation - landmark.generation
            }
            _ if self.advanced.is_power_of_two() => self.landmark = Some(now),
            _ => {}
        }
    }
}
