//! Cells that follow the pointer. They are turned only when placed, so any size handles alike.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::find_cycle,
    app::jobs::{Job, JobError},
    life::{
        Area, CellStore, Cells, LimitError, MemoryLimit, Offset, Orientation, Pattern, Pos, Rule,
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
    pub cells: Arc<CellStore>,
    pub bounds: Area,
    pub orientation: Orientation,
    /// From the pointer.
    pub nudge: Offset,
    /// The generations from `original` to `cells`.
    pub age: i64,
    #[serde(with = "crate::wire::shared")]
    original: Arc<CellStore>,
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
    pub fn new(cells: impl Into<CellStore>) -> Option<Self> {
        let cells = Arc::new(cells.into());
        let (bounds, original) = (cells.bounds()?, cells.clone());
        let (turn, nudge, grip) = (Orientation::IDENTITY, Offset::ZERO, bounds.centre());
        // Counting would not do, since a browser's workers make stamps too.
        let id = rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).unwrap_or_default();
        Some(Self { cells, bounds, orientation: turn, nudge, age: 0, original, id, grip })
    }

    pub fn was_made_from(&self, cells: &Cells) -> bool {
        matches!(&*self.original, CellStore::Planes(own) if own.live == *cells)
    }

    /// Where a part of the stamp lands when its middle is held `at` a cell.
    pub fn placed_area(&self, part: Area, at: Pos) -> Area {
        self.orientation.apply_to_area(part).moved(self.way_to(at))
    }

    pub fn placed(&self, at: Pos, limit: MemoryLimit) -> Result<CellStore, LimitError> {
        self.cells.turned(self.orientation, self.way_to(at), limit)
    }

    /// Takes on the cells of `aged`, unless that is another stamp.
    pub(super) fn become_like(&mut self, aged: Self) {
        if self.id == aged.id {
            *self = Self { orientation: self.orientation, nudge: self.nudge, ..aged };
        }
    }

    fn way_to(&self, at: Pos) -> Offset {
        at + self.nudge - self.orientation.apply_to_area(Area::of_cell(self.grip)).min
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
enum AgeStampError {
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

    fn work_out(self, progress: &Progress) -> Result<Stamp, AgeStampError> {
        let Self { stamp, age, rule, generation, limit } = self;
        let body = (*stamp.original).clone().restricted_to(rule.family);
        // A stamp without marks gains none by ageing.
        let rule = if body.has_extra_planes() { rule } else { rule.without_history() };
        let (ruleset, generation) = (Ruleset { rule, ..Ruleset::default() }, generation % 2);
        let (time, shift) = match (u64::try_from(age), &body) {
            (Ok(time), _) => (time, Offset::ZERO),
            (_, CellStore::Planes(cells)) => {
                let cycle =
                    find_cycle(&Pattern::new(cells.clone(), ruleset, generation), LONGEST_PERIOD);
                let (phase, shift) =
                    cycle.ok_or(AgeStampError::NoPast)?.phase_and_offset(age as u64);
                (phase as u64, shift)
            }
            _ => return Err(AgeStampError::NoPast),
        };
        let start = State { cells: body, ruleset, generation };
        let cells = start.advanced(time, Engine::Auto, limit, progress)?.cells;
        let cells = cells.within(Area::WORLD).turned(Orientation::IDENTITY, shift, limit)?;
        Ok(Stamp {
            bounds: cells.bounds().ok_or(AgeStampError::DiesOut)?,
            cells: cells.into(),
            age,
            ..stamp
        })
    }
}

impl Job for AgeStamp {
    type Output = Stamp;

    fn run(self, progress: &Progress) -> Result<Stamp, JobError> {
        let way = if self.age < self.stamp.age { "go back" } else { "advance" };
        self.work_out(progress).map_err(JobError::context(format!("The stamp cannot {way}")))
    }
}
