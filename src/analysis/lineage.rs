//! Follows cells through time, and groups those whose descendants come near each other.
//!
//! Cells are handled as runs in reading order, so that neighbours are found by walking two lists.

use super::{Cycle, cycle::CycleDetector};
use crate::life::{Area, CellRun, Edges, LimitError, MemoryLimit, Offset, Pattern, Pos, Universe};

/// A run of cells and its label, the index of one of its ancestors in the starting pattern.
type LabelledRun = (CellRun, usize);

/// A running pattern, in which every live cell knows which starting cells it descends from.
pub struct Lineage {
    universe: Universe,
    edges: Edges,
    /// Live cells within this distance of each other join the same group.
    reach: i64,
    /// The runs of the starting pattern, each labelled with its own index.
    ancestors: Vec<LabelledRun>,
    /// A union-find forest over the labels.
    parents: Vec<usize>,
    /// The runs of the current generation.
    living: Vec<LabelledRun>,
}

impl Lineage {
    /// Groups the cells that touch.
    pub fn by_contact(pattern: &Pattern) -> Self {
        Self::with_reach(pattern, 1)
    }

    /// Groups the cells that share a neighbour, so separate groups cannot have affected each other.
    pub fn by_influence(pattern: &Pattern) -> Self {
        Self::with_reach(pattern, 2)
    }

    fn with_reach(pattern: &Pattern, reach: i64) -> Self {
        let ancestors: Vec<LabelledRun> = pattern.live().runs().into_iter().zip(0..).collect();
        let mut lineage = Self {
            universe: Universe::with_limit(pattern, MemoryLimit::UNLIMITED),
            edges: pattern.edges,
            reach,
            parents: (0..ancestors.len()).collect(),
            living: ancestors.clone(),
            ancestors,
        };
        lineage.join_near_cells();
        lineage
    }

    pub fn population(&self) -> u64 {
        self.living.iter().map(|(run, _)| run.length).sum()
    }

    /// Advances one generation. Each live cell joins the groups of the cells that were around it.
    pub fn advance(&mut self) -> Result<(), LimitError> {
        const UNLABELLED: usize = usize::MAX;
        self.universe.advance(1)?;
        let next_runs = self.universe.live_cells().runs();
        let mut labels = vec![UNLABELLED; next_runs.len()];
        for_each_near(
            next_runs.iter().copied(),
            &self.living,
            self.edges,
            [-1, 1],
            1,
            |index, parent| {
                labels[index] = match labels[index] {
                    UNLABELLED => parent,
                    label => join(&mut self.parents, label, parent),
                }
            },
        );
        self.living =
            next_runs.into_iter().zip(labels).filter(|&(_, label)| label != UNLABELLED).collect();
        self.join_near_cells();
        Ok(())
    }

    /// Returns the cycle if the cells have just come back to the pattern that `detector` holds.
    pub fn cycle_since(&self, detector: &CycleDetector) -> Option<Cycle> {
        detector.completed_cycle(&self.universe, self.population())
    }

    /// After one period, joins each cell with the ancestor whose place it has taken.
    pub fn close_cycle(&mut self, displacement: Offset) {
        let moved_ancestors = self
            .ancestors
            .iter()
            .map(|&(run, _)| CellRun { start: run.start + displacement, ..run });
        for_each_near(
            moved_ancestors,
            &self.living,
            Edges::OPEN,
            [0, 0],
            0,
            |label, descendant| {
                join(&mut self.parents, label, descendant);
            },
        );
    }

    /// Returns the starting cells, by group.
    pub fn groups(&mut self) -> Vec<Vec<Pos>> {
        let mut groups = Vec::new();
        let mut group_of_root = vec![0; self.ancestors.len()];
        for &(CellRun { start, length }, label) in &self.ancestors {
            // A root has the lowest label of its group, so it is visited first.
            let root = find_root(&mut self.parents, label);
            if root == label {
                group_of_root[root] = groups.len();
                groups.push(Vec::new());
            }
            groups[group_of_root[root]]
                .extend((0..length as i64).map(|dx| start + Offset::new(dx, 0)));
        }
        groups
    }

    fn join_near_cells(&mut self) {
        let runs = self.living.iter().map(|&(run, _)| run);
        for_each_near(
            runs,
            &self.living,
            self.edges,
            [0, self.reach],
            self.reach,
            |index, other| {
                join(&mut self.parents, self.living[index].1, other);
            },
        );
    }
}

fn last_cell(run: CellRun) -> Pos {
    run.start + Offset::new(run.length as i64 - 1, 0)
}

/// Calls `visit` with the index of each of `runs` and the label of each of `others` that is near
/// it.
///
/// Near means within `reach` columns, at a row offset from `above` to `below`, which may span at
/// most three rows. Across a seam it means within `reach`. Both lists must be in reading order.
fn for_each_near(
    runs: impl Iterator<Item = CellRun>,
    others: &[LabelledRun],
    edges: Edges,
    [above, below]: [i64; 2],
    reach: i64,
    mut visit: impl FnMut(usize, usize),
) {
    // For each row offset, the part of `others` that the walk has not yet passed.
    let mut remaining_by_row = [others; 3];
    for (index, run) in runs.enumerate() {
        let around = Area::spanning(run.start, last_cell(run)).grown(reach);
        if edges.has_seams() && !edges.area().encloses(around) {
            let outside = around.positions().filter(|&cell| !edges.area().contains(cell));
            for cell in outside.filter_map(|cell| edges.resolve(cell)) {
                let next = others.get(others.partition_point(|other| last_cell(other.0) < cell));
                next.iter()
                    .filter(|other| other.0.start <= cell)
                    .for_each(|other| visit(index, other.1));
            }
        }
        for (dy, remaining) in (above..=below).zip(&mut remaining_by_row) {
            let from = run.start + Offset::new(-reach, dy);
            let to = last_cell(run) + Offset::new(reach, dy);
            while let [(first, _), later @ ..] = *remaining
                && last_cell(*first) < from
            {
                *remaining = later;
            }
            for &(_, label) in remaining.iter().take_while(|(other, _)| other.start <= to) {
                visit(index, label);
            }
        }
    }
}

fn find_root(parents: &mut [usize], mut label: usize) -> usize {
    while parents[label] != label {
        parents[label] = parents[parents[label]];
        label = parents[label];
    }
    label
}

/// Merges the groups of two labels, and returns the new root, which is the lower of the old ones.
fn join(parents: &mut [usize], a: usize, b: usize) -> usize {
    let (a, b) = (find_root(parents, a), find_root(parents, b));
    parents[a.max(b)] = a.min(b);
    a.min(b)
}
