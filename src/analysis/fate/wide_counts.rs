//! Counts the neighbours of single cells under Larger than Life.

use crate::life::{Area, BitPlanes, Cells, Offset, Pos, WideRule, timeline::Snapshot};

pub struct WideCounts {
    rule: &'static WideRule,
    /// The cells whose neighbours can be counted, and the neighbours themselves.
    window: Area,
    /// For each row of `window`, the number of live cells before each column, and in all.
    prefix_sums: Vec<Vec<u32>>,
}

impl WideCounts {
    pub fn new(board: &Snapshot, rule: &'static WideRule, area: Area) -> Self {
        let edges = board.ruleset().edges;
        let window = area.grown(rule.range.into());
        let mut live = Cells::default();
        edges.resolve_area(window).for_each(|part| live.add(&board.live_within(part)));
        let live = BitPlanes::from(live);
        let mut state_at = live.state_reader();
        let row = |y| {
            let mut sums = vec![0];
            for x in window.min.x..=window.max.x {
                let is_alive =
                    edges.resolve(Pos::new(x, y)).is_some_and(|cell| state_at(cell).has_plane(0));
                sums.push(sums[sums.len() - 1] + u32::from(is_alive));
            }
            sums
        };
        Self { rule, window, prefix_sums: (window.min.y..=window.max.y).map(row).collect() }
    }

    /// Returns whether its count lets `cell` live, and that count.
    pub fn outcome(&self, cell: Pos, alive: bool) -> (bool, u32) {
        let range = i64::from(self.rule.range);
        let Offset { dx: x, dy: y } = cell - self.window.min;
        let in_row = |dy: i64| {
            let sums = self.prefix_sums.get((y + dy) as usize)?;
            let half_width = self.rule.half_width(dy);
            Some(sums.get((x + half_width + 1) as usize)? - sums.get((x - half_width) as usize)?)
        };
        let all: u32 = (-range..=range).filter_map(in_row).sum();
        let count = all.saturating_sub((alive && !self.rule.counts_middle).into());
        (self.rule.lives(alive, count), count)
    }
}
