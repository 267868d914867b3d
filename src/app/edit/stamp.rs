//! A stamp: cells that follow the pointer until they are placed. The cells are turned only when
//! they are placed, so a stamp of any size is as quick to handle.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ageing::{AgeingError, LONGEST_PERIOD, cells_at_age};
use crate::{
    app::jobs::{Job, JobError},
    life::{
        Annotation, Area, CellStore, Cells, Lattice, LimitError, MemoryLimit, Offset, Orientation,
        Pattern, Pos, Rule, Ruleset,
    },
    progress::Progress,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(with = "crate::wire::shared")]
    pub cells: Arc<CellStore>,
    pub bounds: Area,
    /// The annotations that are placed with the cells.
    pub annotations: Arc<[Annotation]>,
    pub orientation: Orientation,
    /// How far the arrow keys have taken the stamp from the pointer.
    pub nudge: Offset,
    /// Where the stamp is held whatever the pointer does, once it is aimed or given a position.
    pinned_at: Option<Pos>,
    /// The generations from `original` to `cells`.
    pub age: i64,
    /// The cells as they were picked up.
    #[serde(with = "crate::wire::shared")]
    original: Arc<CellStore>,
    /// Identifies the stamp at every age.
    pub id: u64,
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
            annotations: Arc::default(),
            orientation: Orientation::IDENTITY,
            nudge: Offset::ZERO,
            pinned_at: None,
            age: 0,
            id,
            grip: bounds.centre(),
        })
    }

    pub fn with_annotations(self, annotations: Vec<Annotation>) -> Self {
        Self { annotations: annotations.into(), ..self }
    }

    pub(super) fn placed_annotations(&self, at: Pos) -> Vec<Annotation> {
        let place = |cell| self.orientation.apply_to_cell(cell) + self.offset_to(at);
        self.annotations.iter().map(|annotation| annotation.with_anchors(place)).collect()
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

    /// Returns the nearest cell to `at` where the stamp is held within `zone`, if `at` is in the zone.
    pub fn kept_within(&self, zone: Area, at: Pos) -> Pos {
        let Area { min, max } = self.placed_area(self.bounds, at);
        let inwards = |below: i64, above: i64| below.max(0) + above.min(0);
        let dx = inwards(zone.min.x - min.x, zone.max.x - max.x);
        let dy = inwards(zone.min.y - min.y, zone.max.y - max.y);
        if zone.contains(at) { at + Offset::new(dx, dy) } else { at }
    }

    /// Turns the stamp about the middle of its rectangle, which may lie between cells.
    pub(super) fn turn_in_place(&mut self, turn: Orientation) {
        let wanted = turn.apply_in_place(self.placed_area(self.bounds, Pos::ORIGIN));
        self.orientation = self.orientation.then(turn);
        self.nudge = self.nudge + (wanted.min - self.placed_area(self.bounds, Pos::ORIGIN).min);
    }

    /// Turns the stamp as the copy of it among `cells` that is nearest to `near`. Returns the cell at
    /// which it then covers that copy.
    pub(super) fn turn_as_copy_in(&mut self, cells: &Cells, near: Pos) -> Option<Pos> {
        let own = self.cells.live_within(self.bounds);
        let first = own.iter().next()?;
        let turns = [self.orientation].into_iter().chain(Lattice::Square.orientations());
        let copies = turns.flat_map(|turn| {
            let moves = cells.iter().map(move |cell| (turn, cell - turn.apply_to_cell(first)));
            moves.filter(|&(turn, by)| {
                own.iter().all(|cell| cells.contains(turn.apply_to_cell(cell) + by))
            })
        });
        let (turn, at) = copies
            .map(|(turn, by)| (turn, turn.apply_to_cell(self.grip) + by))
            .min_by_key(|&(_, at)| (at - near).chebyshev_length())?;
        self.orientation = turn;
        self.nudge = Offset::ZERO;
        Some(at)
    }

    pub fn is_pinned(&self) -> bool {
        self.pinned_at.is_some()
    }

    /// Holds the stamp with its top-left cell at `corner`. Returns the cell that it is then held at.
    pub(super) fn pin(&mut self, corner: Pos) -> Pos {
        self.pinned_at = None;
        self.nudge = Offset::ZERO;
        let at = corner + (Pos::ORIGIN - self.placed_area(self.bounds, Pos::ORIGIN).min);
        *self.pinned_at.insert(at)
    }

    /// Lets the stamp follow the pointer again. Returns whether it was pinned.
    pub(super) fn unpin(&mut self) -> bool {
        self.pinned_at.take().inspect(|_| self.nudge = Offset::ZERO).is_some()
    }

    /// Takes on the cells of `aged`, unless that is another stamp.
    pub(super) fn take_cells_from(&mut self, aged: Self) {
        if self.id == aged.id {
            *self = Self {
                orientation: self.orientation,
                nudge: self.nudge,
                pinned_at: self.pinned_at,
                ..aged
            };
        }
    }

    fn offset_to(&self, at: Pos) -> Offset {
        self.pinned_at.unwrap_or(at) + self.nudge
            - self.orientation.apply_to_area(Area::of_cell(self.grip)).min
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

impl AgeStamp {
    pub fn is_quick(&self) -> bool {
        let steps = self.age.try_into().unwrap_or(LONGEST_PERIOD);
        self.stamp.cells.tile_count().saturating_mul(steps + 64) <= 20_000
    }

    fn aged_stamp(self, progress: &Progress) -> Result<Stamp, AgeingError> {
        let Self { stamp, age, rule, generation, limit } = self;
        let cells = (*stamp.original).clone().restricted_to(rule);
        // A stamp without marks gains none by ageing.
        let rule = if cells.has_extra_planes() { rule } else { rule.without_history() };
        let ruleset = Ruleset { rule, ..Ruleset::default() };
        let cells =
            cells_at_age(Pattern::new(cells, ruleset, generation % 2), age, limit, progress)?;
        Ok(Stamp {
            bounds: cells.bounds().ok_or(AgeingError::DiesOut)?,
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
