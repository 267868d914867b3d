//! Whether a placement wins. That is decided by running the board, so any solution counts.

use super::{Goal, Puzzle};
use crate::{
    analysis::{
        Behaviour, Census, Identification, IdentifyLimits, Object, active_area, identify_or_give_up,
    },
    life::{Area, Cells, Pattern, Tree, Universe},
    progress::Progress,
};

const BOUNDS: IdentifyLimits =
    IdentifyLimits { max_generations: 30_000, max_growth: 20_000, ..IdentifyLimits::DEFAULT };
/// A spaceship has got away once it is this many cells beyond all else that stays.
const HEAD_START: i64 = 32;

impl Puzzle {
    pub fn is_won_by(&self, placed: &Cells) -> bool {
        self.allows(placed) && PuzzleRun::new(self, placed).is_won()
    }
}

pub struct PuzzleRun<'a> {
    pub puzzle: &'a Puzzle,
    pub start: Pattern,
    pub target: Area,
}

impl<'a> PuzzleRun<'a> {
    pub fn new(puzzle: &'a Puzzle, placed: &Cells) -> Self {
        let target = puzzle.board.target.unwrap_or(Area::WORLD);
        Self { puzzle, start: puzzle.pattern_with(placed), target }
    }

    /// Shows `look` the generations from 1 to `last`, until it finds something.
    pub fn run_until<T>(
        &self,
        last: u64,
        mut look: impl FnMut(&Universe) -> Option<T>,
    ) -> Option<T> {
        let mut board = Universe::new(&self.start);
        while board.generation() < last {
            let is_over = board.generation() > 0 && board.live_count() == 0;
            if is_over || board.advance(1).is_err() {
                break;
            }
            if let Some(found) = look(&board) {
                return Some(found);
            }
        }
        None
    }

    pub fn cells_at(&self, generation: u64) -> Cells {
        let cells =
            |board: &Universe| (board.generation() == generation).then(|| board.live_cells());
        if generation == 0 {
            self.start.cells.clone()
        } else {
            self.run_until(generation, cells).unwrap_or_default()
        }
    }

    /// What becomes of the board, as far as the goal cares. One that outgrows the memory counts as
    /// unsettled.
    pub fn identify(&self) -> Identification {
        let enough = match self.puzzle.goal {
            // It takes a while to be sure that a board has settled.
            Goal::Last { generations } => 2 * generations + 512,
            Goal::Reach { within, .. } | Goal::Grow { within, .. } => {
                within.min(BOUNDS.max_generations)
            }
            _ => u64::MAX,
        };
        let is_spoilt = |board: &Universe| {
            self.puzzle.goal.forbids_escapes() && !escaped_spaceships(&board.pattern()).is_empty()
        };
        let bounds = if enough == u64::MAX {
            BOUNDS
        } else {
            IdentifyLimits { max_generations: u64::MAX, ..BOUNDS }
        };
        identify_or_give_up(&self.start, bounds, &Progress::default(), |board| {
            board.generation() >= enough || is_spoilt(board)
        })
        .unwrap_or_else(|_| Identification::unsettled(&Universe::new(&self.start), 0))
    }

    /// `within`, or else the time by which the board has settled and its spaceships have gone by.
    pub fn generations_to_check(&self, within: u64) -> u64 {
        let report = (within > 1000).then(|| self.identify());
        let over = report.and_then(|Identification { behaviour: outcome, lifespan, .. }| {
            let frame = self.puzzle.board.bounds;
            let crossing = lifespan + (frame.max - frame.min).chebyshev_length() as u64 + 8;
            outcome.period()?.checked_mul(crossing)?.checked_add(lifespan)
        });
        over.unwrap_or(within).min(within)
    }

    pub fn first_arrival(&self, within: u64) -> Option<(u64, Area)> {
        self.run_until(self.generations_to_check(within), |board| {
            Some((board.generation(), board.live_cells_within(self.target).bounds()?))
        })
    }

    pub fn first_generation_with(&self, population: u64, within: u64) -> Option<u64> {
        self.run_until(self.generations_to_check(within), |board| {
            (board.live_count() >= population).then(|| board.generation())
        })
    }

    fn is_won(&self) -> bool {
        match self.puzzle.goal {
            Goal::Reach { from, within } => {
                self.first_arrival(within).is_some_and(|at| at.0 >= from)
            }
            Goal::Grow { population, within } => {
                self.first_generation_with(population, within).is_some()
            }
            _ => self.is_goal_met_by(&self.identify()),
        }
    }

    pub fn is_goal_met_by(&self, report: &Identification) -> bool {
        let (objects, stays_put) =
            (&report.census.objects, report.census.spaceships().next().is_none());
        let period = report.behaviour.period();
        match &self.puzzle.goal {
            Goal::StillLife => period == Some(1) && report.lifespan == 0 && stays_put,
            Goal::Oscillate { period: wanted } => period == Some(*wanted) && stays_put,
            Goal::Make { object } => {
                !objects.is_empty() && objects.iter().all(|own| own.apgcode() == object)
            }
            Goal::Vanish => report.behaviour == Behaviour::DiesOut,
            Goal::Stop => report.behaviour != Behaviour::Unsettled && stays_put,
            Goal::Protect => {
                // Far enough on for any spaceship to have left the target.
                let at_the_end = report.census.cells_at(1 << 40, Default::default());
                period.is_some() && self.is_target_intact(&at_the_end)
            }
            Goal::Last { generations } => {
                report.behaviour == Behaviour::Unsettled || report.lifespan >= *generations
            }
            Goal::Reach { .. } | Goal::Grow { .. } => false,
        }
    }

    pub fn is_target_intact(&self, cells: &Cells) -> bool {
        cells.within(self.target) == self.puzzle.board.live.within(self.target)
    }
}

/// The spaceships that are heading away, with a head start on everything else.
pub fn escaped_spaceships(board: &Pattern) -> Vec<Object> {
    let is_wide = |area: Area| (area.max - area.min).chebyshev_length() > HEAD_START;
    let action = board.cells.bounds().filter(|&bounds| is_wide(bounds));
    let Some(action) =
        action.and_then(|_| active_area(&Tree::from_cells(&board.cells), board.rule))
    else {
        return Vec::new();
    };
    let outside = board.cells.without(&board.cells.within(action));
    let outside = Pattern::new(outside, board.ruleset(), board.generation);
    let is_clear = |ship: &&Object| {
        ship.envelope_at(board.generation).intersection(action.grown(HEAD_START)).is_none()
    };
    Census::take(&outside, 4, u64::MAX).spaceships().filter(is_clear).cloned().collect()
}
