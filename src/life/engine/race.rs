//! The automatic engine. Nothing about a pattern tells in advance which engine will be quicker, so
//! both set out from it and take turns, and the first to arrive gives the result.
//!
//! The grid engine's speed predicts when it will finish, and HashLife's does not. So HashLife gets
//! at least half the time, and more while it is ahead or the grid's finish is far off, until it has
//! used almost as much time as the grid will need in all. The race takes at most about twice as long as the better
//! engine would alone.

use std::time::Duration;

use web_time::Instant;

use super::Engine;
use crate::{
    cancel::stop_if_cancelled,
    life::{CellStore, LimitError, MemoryLimit, Pattern, Universe, hashlife::HashLife},
    progress::Progress,
};

/// A run of no more generations than this gives HashLife little time to reuse anything.
const SHORT_RUN: u64 = 8192;
/// HashLife's first step is at most this long; later ones double, so that progress can be seen.
const FIRST_STEP: u64 = 1024;
const TURN_LENGTH: Duration = Duration::from_millis(2);
/// About what it takes to move one tile from one engine's form to the other's, and step it once.
const TILE_CONVERSION: Duration = Duration::from_micros(5);

/// Advances `start` by `total` generations, or by fewer if `progress` says to finish early. Returns
/// the cells, and the generations that they have advanced.
pub fn run(
    start: Pattern,
    total: u64,
    engine: Engine,
    limit: MemoryLimit,
    progress: &Progress,
) -> Result<(CellStore, u64), LimitError> {
    let half_limit = if engine == Engine::Auto { limit.divided_by(2) } else { limit };
    let tiles = start.cells.tile_count();
    let conversion = TILE_CONVERSION.saturating_mul(tiles.try_into().unwrap_or(u32::MAX));
    let is_planes = matches!(start.cells, CellStore::Planes(_));
    let mut race = Race {
        grid: Contender::new(
            engine != Engine::Hashlife,
            if is_planes { Duration::ZERO } else { conversion },
        ),
        hashlife: Contender::new(
            engine != Engine::Grid,
            if is_planes { conversion } else { Duration::ZERO },
        ),
        is_grid_only: engine == Engine::Grid,
        start,
        total,
    };
    loop {
        stop_if_cancelled();
        if race.furthest() == total || progress.should_finish_early() {
            return race.finish(limit);
        }
        let is_grids_turn =
            race.grid.is_racing && (!race.hashlife.is_racing || race.is_grids_turn());
        let turn_limit =
            if race.grid.is_racing && race.hashlife.is_racing { half_limit } else { limit };
        let outcome =
            if is_grids_turn { race.grid_turn(turn_limit) } else { race.hashlife_turn(turn_limit) };
        match outcome {
            Ok(()) => progress.set_done(race.furthest()),
            // One engine may fit where the other does not, and may then have all the memory.
            Err(LimitError::Memory { .. }) if race.grid.is_racing && race.hashlife.is_racing => {
                if is_grids_turn {
                    race.grid.drop_out()
                } else {
                    race.hashlife.drop_out()
                }
            }
            Err(LimitError::Memory { .. }) if engine == Engine::Auto => {
                let other = if is_grids_turn { Engine::Hashlife } else { Engine::Grid };
                race.grid.drop_out();
                race.hashlife.drop_out();
                return run(race.start, total, other, limit, progress);
            }
            Err(error) => return Err(error),
        }
    }
}

/// One engine's part in the race.
struct Contender<T> {
    is_racing: bool,
    /// The engine's own copy of the pattern, which is made on its first turn.
    attempt: Option<T>,
    /// The time used. It starts at the cost of converting the pattern to this engine's form, so that
    /// the conversion is made only in a race that is long enough to be worth it.
    spent: Duration,
}

impl<T> Contender<T> {
    fn new(is_racing: bool, spent: Duration) -> Self {
        Self { is_racing, attempt: None, spent }
    }

    fn drop_out(&mut self) {
        self.is_racing = false;
        self.attempt = None;
    }
}

struct Race {
    start: Pattern,
    total: u64,
    is_grid_only: bool,
    grid: Contender<GridAttempt>,
    hashlife: Contender<HashLifeAttempt>,
}

impl Race {
    fn is_grids_turn(&self) -> bool {
        let grid = self.grid.spent.as_secs_f64();
        let hashlife = self.hashlife.spent.as_secs_f64();
        let Some(run) = &self.grid.attempt else { return grid <= hashlife };
        let grid_time_left = run.seconds_per_generation * run.remaining as f64;
        // HashLife may use this fraction of all the time that the grid engine will need.
        let max_fraction = if self.total <= SHORT_RUN { 0.25 } else { 0.8 };
        let is_hashlife_ahead = self.furthest() > self.total - run.remaining;
        let hashlife_share = if is_hashlife_ahead {
            8.0
        } else {
            (grid_time_left / (grid + hashlife) / 8.0).clamp(1.0, 8.0)
        };
        hashlife >= max_fraction * (grid + grid_time_left) || hashlife >= grid * hashlife_share
    }

    fn furthest(&self) -> u64 {
        let grid = self.grid.attempt.as_ref().map_or(0, |run| self.total - run.remaining);
        grid.max(self.hashlife.attempt.as_ref().map_or(0, |run| run.advanced))
    }

    fn finish(self, limit: MemoryLimit) -> Result<(CellStore, u64), LimitError> {
        let furthest = self.furthest();
        let Self { start, grid, hashlife, .. } = self;
        let hashlife = hashlife.attempt.filter(|run| run.advanced == furthest);
        let grid = grid.attempt.filter(|_| hashlife.is_none());
        // The other copies are freed before one more is made.
        let start = Some(start.cells).filter(|_| grid.is_none() && hashlife.is_none());
        let cells = match (start, grid, hashlife) {
            (_, Some(run), _) => CellStore::Planes(run.universe.bit_planes()),
            (_, _, Some(run)) => CellStore::Tree(run.engine.into_tree(limit)?),
            (start, ..) => start.unwrap_or_default(),
        };
        Ok((cells, furthest))
    }

    fn grid_turn(&mut self, turn_limit: MemoryLimit) -> Result<(), LimitError> {
        let run = match &mut self.grid.attempt {
            Some(run) => run,
            attempt => {
                let universe = self.start.to_universe(turn_limit)?;
                // With no other engine to start from them, the cells need not be held twice.
                if self.is_grid_only {
                    self.start.cells = CellStore::default();
                }
                attempt.insert(GridAttempt::new(universe, self.total))
            }
        };
        run.universe.set_limit(turn_limit);
        self.grid.spent += run.take_turn()?;
        Ok(())
    }

    fn hashlife_turn(&mut self, turn_limit: MemoryLimit) -> Result<(), LimitError> {
        let Pattern { cells, rule, .. } = &self.start;
        let HashLifeAttempt { engine, advanced } = match &mut self.hashlife.attempt {
            Some(run) => run,
            attempt => {
                let engine = HashLife::new(&cells.to_tree_within(turn_limit)?, *rule, turn_limit);
                attempt.insert(HashLifeAttempt { engine, advanced: 0 })
            }
        };
        engine.set_limit(turn_limit);
        // Resuming descends from the root again, so turns lengthen to keep that cheap.
        let turn = (self.hashlife.spent / 8).clamp(TURN_LENGTH, 25 * TURN_LENGTH);
        let began = Instant::now();
        let step = (self.total - *advanced).min(FIRST_STEP.max(*advanced)).ilog2();
        *advanced += engine.advance(step, &mut || began.elapsed() >= turn)?;
        self.hashlife.spent += began.elapsed();
        Ok(())
    }
}

struct HashLifeAttempt {
    engine: HashLife,
    advanced: u64,
}

/// The grid engine, which also notices when the board repeats, and then skips whole periods.
struct GridAttempt {
    universe: Universe,
    remaining: u64,
    seconds_per_generation: f64,
    /// The board to compare with. It is replaced at doubling intervals, so that a cycle of any
    /// length is found (Brent's method).
    earlier_board: Option<Pattern>,
    advanced: u64,
}

impl GridAttempt {
    /// The interval is even, so that under B0 the earlier board has the same background.
    const CYCLE_CHECK_INTERVAL: u64 = 1 << 12;

    fn new(universe: Universe, remaining: u64) -> Self {
        Self { universe, remaining, seconds_per_generation: 0.0, earlier_board: None, advanced: 0 }
    }

    fn take_turn(&mut self) -> Result<Duration, LimitError> {
        let began = Instant::now();
        let before = self.advanced;
        let mut batch = 1;
        while self.remaining > 0 && began.elapsed() < TURN_LENGTH {
            let to_next_check =
                Self::CYCLE_CHECK_INTERVAL - self.advanced % Self::CYCLE_CHECK_INTERVAL;
            let generations = self.remaining.min(batch).min(to_next_check);
            self.universe.advance(generations)?;
            self.advanced += generations;
            self.remaining -= generations;
            if generations == to_next_check && self.remaining > 32 * Self::CYCLE_CHECK_INTERVAL {
                self.skip_whole_periods();
            }
            batch = (batch * 2).min(256);
        }
        let spent = began.elapsed();
        self.seconds_per_generation = spent.as_secs_f64() / (self.advanced - before).max(1) as f64;
        Ok(spent)
    }

    fn skip_whole_periods(&mut self) {
        let now = self.universe.pattern();
        match &self.earlier_board {
            Some(earlier_board) if earlier_board.cells == now.cells => {
                self.remaining %= now.generation - earlier_board.generation
            }
            _ if self.advanced.is_power_of_two() => self.earlier_board = Some(now),
            _ => {}
        }
    }
}
