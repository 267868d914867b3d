//! A stamp: cells that follow the pointer until they are placed. The cells are turned only when
//! they are placed, so a stamp of any size is as quick to handle.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::find_cycle,
    app::jobs::{Job, JobError},
    life::{
        Area, CellStore, Cells, LimitError, MemoryLimit, Offset, Orientation, Pattern, Pos, Rule,
        Ruleset, engine::Engine,
    },
    progress::Progress,
};

/// A stamp can go back to before it was picked up only if it repeats within this period.
const LONGEST_PERIOD: u64 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(with = "crate::wire::shared")]
    pub cells: Arc<CellStore>,
    pub bounds: Area,
    pub orientation: Orientation,
    /// How far the arrow keys have taken the stamp from the pointer.
    pub nudge: Offset,
    /// The generations from `original` to `cells`.
    pub age: i64,
    /// The cells as they were picked up.
    #[serde(with = "crate::wire::shared")]
    original: Arc<CellStore>,
    /// Identifies the stamp at every age.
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
    /// Returns `None` if there are no cells.
    pub fn new(cells: impl Into<CellStore>) -> Option<Self> {
        let cells = Arc::new(cells.into());
        let bounds = cells.bounds()?;
        // A counter would not do, since a browser's workers make stamps too.
        let id = rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).unwrap_or_default();
        Some(Self {
            original: cells.clone(),
            cells,
            bounds,
            orientation: Orientation::IDENTITY,
            nudge: Offset::ZERO,
            age: 0,
            id,
            grip: bounds.centre(),
        })
    }

    pub fn was_made_from(&self, cells: &Cells) -> bool {
        matches!(&*self.original, CellStore::Planes(own) if own.live == *cells)
    }

    /// Returns where a part of the stamp goes when the stamp's middle is held `at` a cell.
    pub fn placed_area(&self, part: Area, at: Pos) -> Area {
        self.orientation.apply_to_area(part).moved(self.offset_to(at))
    }

    pub fn placed(&self, at: Pos, limit: MemoryLimit) -> Result<CellStore, LimitError> {
        self.cells.transformed(self.orientation, self.offset_to(at), limit)
    }

    /// Takes on the cells of `aged`, unless that is another stamp.
    pub(super) fn take_cells_from(&mut self, aged: Self) {
        if self.id == aged.id {
            *self = Self { orientation: self.orientation, nudge: self.nudge, ..aged };
        }
    }

    fn offset_to(&self, at: Pos) -> Offset {
        at + self.nudge - self.orientation.apply_to_area(Area::of_cell(self.grip)).min
    }
}

/// Runs a stamp by itself until it is `age` generations from how it was picked up.
#[derive(Serialize, Deserialize)]
pub struct AgeStamp {
    pub stamp: Stamp,
    pub age: i64,
    pub rule: Rule,
    /// The board's generation, which matters under a rule whose background flashes.
    pub generation: u64,
    pub limit: MemoryLimit,
}

#[derive(Debug, thiserror::Error)]
enum AgeStampError {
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

    fn aged_stamp(self, progress: &Progress) -> Result<Stamp, AgeStampError> {
        let Self { stamp, age, rule, generation, limit } = self;
        let cells = (*stamp.original).clone().restricted_to(rule.family);
        // A stamp without marks gains none by ageing.
        let rule = if cells.has_extra_planes() { rule } else { rule.without_history() };
        let ruleset = Ruleset { rule, ..Ruleset::default() };
        let generation = generation % 2;
        // A stamp that repeats has the same past as a later phase of itself, moved back.
        let (generations, shift) = match (u64::try_from(age), &cells) {
            (Ok(generations), _) => (generations, Offset::ZERO),
            (_, CellStore::Planes(cells)) => {
                let cycle =
                    find_cycle(&Pattern::new(cells.clone(), ruleset, generation), LONGEST_PERIOD);
                let (phase, shift) =
                    cycle.ok_or(AgeStampError::NoPast)?.phase_and_offset(age as u64);
                (phase as u64, shift)
            }
            _ => return Err(AgeStampError::NoPast),
        };
        let start = Pattern::new(cells, ruleset, generation);
        let cells = start.advanced(generations, Engine::Auto, limit, progress)?.cells;
        let cells = cells.within(Area::WORLD).transformed(Orientation::IDENTITY, shift, limit)?;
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
        let verb = if self.age < self.stamp.age { "go back" } else { "advance" };
        self.aged_stamp(progress).map_err(JobError::context(format!("The stamp cannot {verb}")))
    }
}
