//! Records where a tile has changed, and from that which rows the next generation must compute.

use super::{
    links::{MISSING, TileExtent, TileLinks, WALL, direction::*},
    threads::TileWork,
};
use crate::life::{Area, Offset, TilePos, tile::set_bits};

/// What is pending for one tile.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub due: DueRows,
    /// The changes since the last swap.
    pub change: TileChange,
}

/// The rows of a tile that must be computed. In every other row the back buffer is already right.
#[derive(Clone, Copy, Default)]
pub struct DueRows {
    pub all: u64,
    /// Those whose first or last cell is due, and for which the tiles at the sides must be read.
    pub at_sides: u64,
}

impl DueRows {
    pub fn whole(rows: u64) -> Self {
        Self { all: rows, at_sides: rows }
    }

    #[inline(always)]
    pub fn include(&mut self, other: Self) {
        self.all |= other.all;
        self.at_sides |= other.at_sides;
    }
}

/// A bit for each row and each column in which a tile differs from what its buffer held before.
#[derive(Clone, Copy, Default)]
pub struct TileChange {
    pub rows: u64,
    pub columns: u64,
}

impl TileChange {
    #[inline(always)]
    pub fn include(&mut self, other: Self) {
        self.rows |= other.rows;
        self.columns |= other.columns;
    }

    /// Returns the bounding box of the change, if its tile lies at `at`.
    pub fn area(self, at: TilePos) -> Option<Area> {
        let corner = |x: u32, y: u32| at.origin() + Offset::new(x.into(), y.into());
        let max = corner(self.columns.checked_ilog2()?, self.rows.checked_ilog2()?);
        Some(Area { min: corner(self.columns.trailing_zeros(), self.rows.trailing_zeros()), max })
    }

    /// Calls `wake` with the rows that touch the change, and with the direction of their tile. The
    /// changed tile itself has none.
    #[inline(always)]
    pub fn for_each_woken(self, extent: TileExtent, mut wake: impl FnMut(Option<usize>, DueRows)) {
        let Self { rows, columns } = self;
        if rows == 0 {
            return;
        }
        let beside = (rows | rows << 1 | rows >> 1) & extent.rows();
        let above = (rows >> extent.top & 1) << extent.north;
        let below = (rows >> extent.bottom & 1) << extent.south;
        let sides = if columns & (0b11 | 0b11 << 62) != 0 { u64::MAX } else { 0 };
        wake(None, DueRows { all: beside, at_sides: beside & sides });
        for (direction, all) in [(N, above), (S, below)] {
            if all != 0 {
                wake(Some(direction), DueRows { all, at_sides: all & sides });
            }
        }
        for (column, [up, level, down]) in [(extent.left, [NW, W, SW]), (extent.right, [NE, E, SE])]
        {
            if columns >> column & 1 == 1 {
                for (direction, rows) in [(up, above), (level, beside), (down, below)] {
                    if rows != 0 {
                        wake(Some(direction), DueRows::whole(rows));
                    }
                }
            }
        }
    }
}

/// Passes on the changes among consecutive slots. A tile stays in `changed` if it wakes one that is
/// missing or in another range.
///
/// `links` covers all slots. The other slices start at `first_slot`.
pub struct WakingWork<'a> {
    pub first_slot: usize,
    pub links: &'a [TileLinks],
    pub activity: &'a mut [Activity],
    pub awake: &'a mut [u64],
    pub changed: &'a mut [u64],
}

impl TileWork for WakingWork<'_> {
    fn slots(&self) -> &[u64] {
        self.changed
    }

    fn split(self, words: usize) -> (Self, Self) {
        let slots = (words * 64).min(self.activity.len());
        let (activity, later_activity) = self.activity.split_at_mut(slots);
        let (awake, later_awake) = self.awake.split_at_mut(words);
        let (changed, later_changed) = self.changed.split_at_mut(words);
        let later = Self {
            first_slot: self.first_slot + slots,
            activity: later_activity,
            awake: later_awake,
            changed: later_changed,
            ..self
        };
        (Self { activity, awake, changed, ..self }, later)
    }

    fn run(self) -> u64 {
        let Self { first_slot, links, activity, awake, changed } = self;
        for (word, slots) in changed.iter_mut().enumerate() {
            for bit in set_bits(std::mem::take(slots)) {
                let own = word * 64 + bit;
                let TileLinks { neighbours, extent } = &links[first_slot + own];
                let change = std::mem::take(&mut activity[own].change);
                change.for_each_woken(
                    *extent,
                    #[inline(always)]
                    |direction, rows| {
                        let index = match direction.map(|direction| neighbours[direction]) {
                            None => own,
                            Some(WALL) => return,
                            Some(MISSING) => usize::MAX,
                            Some(slot) => (slot as usize).wrapping_sub(first_slot),
                        };
                        if let Some(woken) = activity.get_mut(index) {
                            woken.due.include(rows);
                            awake[index / 64] |= 1 << (index % 64);
                        } else {
                            activity[own].change = change;
                            *slots |= 1 << bit;
                        }
                    },
                );
            }
        }
        0
    }
}
