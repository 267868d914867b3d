//! Cells that follow the pointer. They are turned only when placed, so any size handles alike.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::find_cycle,
    app::jobs::{Failure, Job},
    life::{
        Area, Body, Cells, LimitError, MemoryLimit, Offset, Orientation, Pattern, Pos, Rule,
        Ruleset,
        engine::{Engine, EngineError, State},
    },
    progress::Progress,
};

/// Of a stamp that can go back to before it was picked up.
const LONGEST_PERIOD: u64 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(with = "crate::wire::shared")]
    pub cells: Arc<Body>,
    pub bounds: Area,
    pub turn: Orientation,
    /// From the pointer.
    pub nudge: Offset,
    /// The generations from `original` to `cells`.
    pub age: i64,
    #[serde(with = "crate::wire::shared")]
    original: Arc<Body>,
    /// The same at every age, and for no other stamp.
    id: u64,
    /// The cell under the pointer, which is the middle of the original.
    grip: Pos,
}

/// What a stamp does to the cells beneath it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    #[default]
    Add,
    /// Clears the stamp's rectangle first.
    Replace,
    /// Each of the stamp's cells swaps the state of the one beneath it.
    Flip,
}

impl Blend {
    pub fn next(self) -> Self {
        match self {
            Self::Add => Self::Replace,
            Self::Replace => Self::Flip,
            Self::Flip => Self::Add,
        }
    }
}

impl Stamp {
    pub fn new(cells: impl Into<Body>) -> Option<Self> {
        let cells = Arc::new(cells.into());
        let (bounds, original) = (cells.bounds()?, cells.clone());
        let (turn, nudge, grip) = (Orientation::SAME, Offset::ZERO, bounds.centre());
        // Counting would not do, since a browser's workers make stamps too.
        let id = rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).unwrap_or_default();
        Some(Self { cells, bounds, turn, nudge, age: 0, original, id, grip })
    }

    pub fn is_of(&self, cells: &Cells) -> bool {
        matches!(&*self.original, Body::Flat(own) if own.live == *cells)
    }

    /// Where a part of the stamp lands when its middle is held `at` a cell.
    pub fn landing(&self, part: Area, at: Pos) -> Area {
        self.turn.of_area(part).moved(self.way_to(at))
    }

    pub fn placed(&self, at: Pos, limit: MemoryLimit) -> Result<Body, LimitError> {
        self.cells.turned(self.turn, self.way_to(at), limit)
    }

    /// Takes on the cells of `aged`, unless that is another stamp.
    pub(super) fn become_like(&mut self, aged: Self) {
        if self.id == aged.id {
            *self = Self { turn: self.turn, nudge: self.nudge, ..aged };
        }
    }

    fn way_to(&self, at: Pos) -> Offset {
        at + self.nudge - self.turn.of_area(Area::of(self.grip)).min
    }
}

/// Runs a stamp by itself until it is `age` generations from how it was picked up.
#[derive(Serialize, Deserialize)]
pub struct AgeStamp {
    pub stamp: Stamp,
    pub age: i64,
    pub rule: Rule,
    /// Of the board, which matters where the background flashes.
    pub generation: u64,
    pub limit: MemoryLimit,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("none of its cells would be left")]
    DiesOut,
    #[error("it is as it was picked up, and only what repeats has a known past")]
    NoPast,
}

impl AgeStamp {
    pub fn is_quick(&self) -> bool {
        let steps = self.age.try_into().unwrap_or(LONGEST_PERIOD);
        self.stamp.cells.tile_count().saturating_mul(steps + 64) <= 20_000
    }

    fn work_out(self, progress: &Progress) -> Result<Stamp, Refusal> {
        let Self { stamp, age, rule, generation, limit } = self;
        let body = (*stamp.original).clone().under(rule.afterlife);
        // A stamp without marks gains none by ageing.
        let rule = if body.has_marks() { rule } else { rule.unmarked() };
        let (ruleset, generation) = (Ruleset { rule, ..Ruleset::default() }, generation % 2);
        let (time, shift) = match (u64::try_from(age), &body) {
            (Ok(time), _) => (time, Offset::ZERO),
            (_, Body::Flat(cells)) => {
                let cycle =
                    find_cycle(&Pattern::new(cells.clone(), ruleset, generation), LONGEST_PERIOD);
                let (phase, shift) = cycle.ok_or(Refusal::NoPast)?.phase_and_place(age as u64);
                (phase as u64, shift)
            }
            _ => return Err(Refusal::NoPast),
        };
        let start = State { body, ruleset, generation };
        let cells = start.advanced(time, Engine::Auto, limit, progress)?.body;
        let cells = cells.within(Area::WORLD).turned(Orientation::SAME, shift, limit)?;
        Ok(Stamp {
            bounds: cells.bounds().ok_or(Refusal::DiesOut)?,
            cells: cells.into(),
            age,
            ..stamp
        })
    }
}

impl Job for AgeStamp {
    type Output = Stamp;

    fn run(self, progress: &Progress) -> Result<Stamp, Failure> {
        let way = if self.age < self.stamp.age { "go back" } else { "advance" };
        self.work_out(progress).map_err(Failure::of(format!("The stamp cannot {way}")))
    }
}
