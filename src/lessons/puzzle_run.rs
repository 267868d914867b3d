//! Decides whether a placement wins a puzzle. The board is run, so any valid solution counts.

use std::cell::Cell;

use super::{Goal, Puzzle};
use crate::{
    analysis::{
        Behaviour, Census, Identification, IdentifyLimits, Object, active_area, identify_or_give_up,
    },
    life::{Area, Bytes, Cells, MemoryLimit, Pattern, Tree, Universe},
    progress::Progress,
};

const LIMITS: IdentifyLimits = IdentifyLimits {
    max_generations: 30_000,
    max_growth: 20_000,
    memory: MemoryLimit::new(Bytes::mebibytes(256)),
};
/// A run is given up after this much [`work_for_step`], so that no goal takes long to judge.
const MAX_WORK: u64 = 20_000_000;
/// A spaceship has escaped once it is this many cells beyond the board's active area.
const ESCAPE_DISTANCE: i64 = 32;

impl Puzzle {
    pub fn is_won_by(&self, placed: &Cells) -> bool {
        match self.is_prediction() {
            true => *placed == self.board.solution,
            false => self.allows(placed) && PuzzleRun::new(self, placed).is_won(),
        }
    }
}

/// A puzzle with the player's cells placed. Each question about it runs the board from the start.
pub struct PuzzleRun<'a> {
    pub puzzle: &'a Puzzle,
    pub start: Pattern,
    pub target: Area,
    /// The generation in which a run reached a limit, if one has.
    pub gave_up_at: Cell<Option<u64>>,
    /// The work of the present run.
    work: Cell<u64>,
}

/// Estimates the work of making one generation, and of looking at its cells.
fn work_for_step(board: &Universe) -> u64 {
    board.tile_count() as u64 + board.live_count() / 16
}

impl<'a> PuzzleRun<'a> {
    pub fn new(puzzle: &'a Puzzle, placed: &Cells) -> Self {
        let target = puzzle.board.target.unwrap_or(Area::WORLD);
        Self {
            puzzle,
            start: puzzle.pattern_with(placed),
            target,
            gave_up_at: Cell::new(None),
            work: Cell::new(0),
        }
    }

    /// Counts one generation of `board` as work of the present run.
    pub fn spend(&self, board: &Universe) {
        self.work.set(self.work.get() + work_for_step(board));
    }

    /// Calls `inspect` on generations 1 to `last`, and returns its first `Some`. The run also stops
    /// once the board is empty or reaches a limit.
    pub fn run_until<T>(
        &self,
        last: u64,
        mut inspect: impl FnMut(&Universe) -> Option<T>,
    ) -> Option<T> {
        let mut board = Universe::with_limit(&self.start, LIMITS.memory);
        self.work.set(0);
        while board.generation() < last && (board.generation() == 0 || board.live_count() > 0) {
            self.spend(&board);
            if self.work.get() > MAX_WORK || board.advance(1).is_err() {
                self.gave_up_at.set(Some(board.generation()));
                break;
            }
            if let Some(found) = inspect(&board) {
                return Some(found);
            }
        }
        None
    }

    pub fn cells_at(&self, generation: u64) -> Cells {
        let cells =
            |board: &Universe| (board.generation() == generation).then(|| board.live_cells());
        if generation == 0 {
            self.start.live().into_owned()
        } else {
            self.run_until(generation, cells).unwrap_or_default()
        }
    }

    /// Identifies the board, running it only as far as the goal needs. A board that outgrows the
    /// memory limit counts as unsettled.
    pub fn identify(&self) -> Identification {
        let generations_needed = match self.puzzle.goal {
            // It takes a while to be sure that a board has settled.
            Goal::Last { generations } => 2 * generations + 512,
            Goal::Reach { within, .. } | Goal::Grow { within, .. } => {
                within.min(LIMITS.max_generations)
            }
            _ => u64::MAX,
        };
        let has_forbidden_escape = |board: &Universe| {
            self.puzzle.goal.forbids_escapes() && !escaped_spaceships(&board.pattern()).is_empty()
        };
        let limits = if generations_needed == u64::MAX {
            LIMITS
        } else {
            IdentifyLimits { max_generations: u64::MAX, ..LIMITS }
        };
        identify_or_give_up(&self.start, limits, &Progress::default(), |board| {
            board.generation() >= generations_needed
                || board.generation() * work_for_step(board) > MAX_WORK
                || has_forbidden_escape(board)
        })
        .unwrap_or_else(|_| Identification::unsettled(&Universe::new(&self.start), 0))
    }

    /// Returns `within`, or the time by which the board has settled and its spaceships have left,
    /// if that is sooner.
    pub fn generations_to_check(&self, within: u64) -> u64 {
        let result = (within > 1000).then(|| self.identify());
        let all_gone_at = result.and_then(|Identification { behaviour, lifespan, .. }| {
            let Area { min, max } = self.puzzle.board.bounds;
            let crossing = lifespan + (max - min).chebyshev_length() as u64 + 8;
            behaviour.period()?.checked_mul(crossing)?.checked_add(lifespan)
        });
        all_gone_at.unwrap_or(within).min(within)
    }

    /// Returns the first generation that has live cells in the target, and their bounding box.
    pub fn first_arrival(&self, within: u64) -> Option<(u64, Area)> {
        self.run_until(self.generations_to_check(within), |board| {
            Some((board.generation(), board.live_cells_within(self.target).bounds()?))
        })
    }

    /// Returns the first generation that has at least `population` live cells.
    pub fn first_generation_with(&self, population: u64, within: u64) -> Option<u64> {
        self.run_until(self.generations_to_check(within), |board| {
            (board.live_count() >= population).then(|| board.generation())
        })
    }

    fn is_won(&self) -> bool {
        match self.puzzle.goal {
            Goal::Reach { from, within } => {
                self.first_arrival(within).is_some_and(|(arrival, _)| arrival >= from)
            }
            Goal::Grow { population, within } => {
                self.first_generation_with(population, within).is_some()
            }
            Goal::Become { generations, .. } => {
                self.cells_at(generations) == self.puzzle.wanted && self.gave_up_at.get().is_none()
            }
            _ => self.is_goal_met_by(&self.identify()),
        }
    }

    pub fn is_goal_met_by(&self, result: &Identification) -> bool {
        let objects = &result.census.objects;
        let stays_put = result.census.spaceships().next().is_none();
        let period = result.behaviour.period();
        match &self.puzzle.goal {
            Goal::StillLife => period == Some(1) && result.lifespan == 0 && stays_put,
            Goal::Oscillate { period: wanted } => period == Some(*wanted) && stays_put,
            Goal::Make { object } => {
                !objects.is_empty() && objects.iter().all(|found| found.apgcode() == object)
            }
            Goal::Vanish => result.behaviour == Behaviour::DiesOut,
            Goal::Stop => result.behaviour != Behaviour::Unsettled && stays_put,
            Goal::Protect => {
                // By this generation, any spaceship has left the target.
                let at_the_end = result.census.cells_at(1 << 40, Default::default());
                period.is_some() && self.is_target_intact(&at_the_end)
            }
            Goal::Last { generations } => {
                result.behaviour == Behaviour::Unsettled || result.lifespan >= *generations
            }
            Goal::Reach { .. } | Goal::Grow { .. } | Goal::Become { .. } | Goal::Predict => false,
        }
    }

    pub fn is_target_intact(&self, cells: &Cells) -> bool {
        cells.within(self.target) == self.puzzle.board.live.within(self.target)
    }
}

/// Returns the spaceships that are heading away, at least [`ESCAPE_DISTANCE`] from the active area.
pub fn escaped_spaceships(board: &Pattern) -> Vec<Object> {
    let is_wide = |area: Area| (area.max - area.min).chebyshev_length() > ESCAPE_DISTANCE;
    let active = board.live().bounds().filter(|&bounds| is_wide(bounds));
    let Some(active) =
        active.and_then(|_| active_area(&Tree::from_cells(&board.live()), board.rule))
    else {
        return Vec::new();
    };
    let outside = board.live().without(&board.live().within(active));
    let outside = board.with_cells(outside);
    let is_clear = |ship: &&Object| {
        ship.envelope_at(board.generation).intersection(active.grown(ESCAPE_DISTANCE)).is_none()
    };
    Census::take(&outside, 4, u64::MAX).spaceships().filter(is_clear).cloned().collect()
}
