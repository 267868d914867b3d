//! Follows cells through time, and groups those whose descendants come near each other.
//!
//! Cells are handled as runs in reading order, so that neighbours are found by walking two lists.

use super::{Cycle, cycle::CycleDetector};
use crate::life::{Area, CellRun, Edges, LimitError, MemoryLimit, Offset, Pattern, Pos, Universe};

/// A run, and the index of one of its ancestors.
type Labelled = (CellRun, usize);

pub struct Lineage {
    universe: Universe,
    edges: Edges,
    reach: i64,
    ancestors: Vec<Labelled>,
    /// A union-find forest over the labels.
    parents: Vec<usize>,
    living: Vec<Labelled>,
}

impl Lineage {
    /// With a `reach` of 1, groups are cells that touch. With 2, they are cells that share a
    /// neighbour, and separate groups cannot have influenced each other.
    pub fn new(pattern: &Pattern, reach: i64) -> Self {
        let ancestors: Vec<Labelled> = pattern.cells.runs().into_iter().zip(0..).collect();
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

    /// Each cell of the next generation inherits from the cells around it.
    pub fn advance(&mut self) -> Result<(), LimitError> {
        const ORPHAN: usize = usize::MAX;
        self.universe.advance(1)?;
        let born = self.universe.live_cells().runs();
        let mut labels = vec![ORPHAN; born.len()];
        for_each_near(
            born.iter().copied(),
            &self.living,
            self.edges,
            [-1, 1],
            1,
            |index, parent| {
                labels[index] = match labels[index] {
                    ORPHAN => parent,
                    own => join(&mut self.parents, own, parent),
                }
            },
        );
        self.living = born.into_iter().zip(labels).filter(|heir| heir.1 != ORPHAN).collect();
        self.join_near_cells();
        Ok(())
    }

    /// The cycle, if the cells have just come round to `origin`.
    pub fn cycle_since(&self, origin: &CycleDetector) -> Option<Cycle> {
        origin.completed_cycle(&self.universe, self.population())
    }

    /// After one period, joins each cell with the ancestor whose place it has taken.
    pub fn close_cycle(&mut self, shift: Offset) {
        let places =
            self.ancestors.iter().map(|&(run, _)| CellRun { start: run.start + shift, ..run });
        for_each_near(places, &self.living, Edges::OPEN, [0, 0], 0, |label, heir| {
            join(&mut self.parents, label, heir);
        });
    }

    /// The starting cells, by group.
    pub fn groups(&mut self) -> Vec<Vec<Pos>> {
        let (mut groups, mut places) = (Vec::new(), vec![0; self.ancestors.len()]);
        for &(CellRun { start, length }, label) in &self.ancestors {
            // A root is the first of its group.
            let root = root(&mut self.parents, label);
            if root == label {
                places[root] = groups.len();
                groups.push(Vec::new());
            }
            groups[places[root]].extend((0..length as i64).map(|dx| start + Offset::new(dx, 0)));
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

fn last_of(run: CellRun) -> Pos {
    run.start + Offset::new(run.length as i64 - 1, 0)
}

/// Visits the index of each of `runs` with the label of each of `others` that lies between `rows`
/// of it, which are at most three, and within `reach` columns, or within `reach` across a seam.
/// Both must be in reading order.
fn for_each_near(
    runs: impl Iterator<Item = CellRun>,
    others: &[Labelled],
    edges: Edges,
    [above, below]: [i64; 2],
    reach: i64,
    mut visit: impl FnMut(usize, usize),
) {
    let mut rests = [others; 3];
    for (index, run) in runs.enumerate() {
        let around = Area::spanning(run.start, last_of(run)).grown(reach);
        if edges.has_seams() && !edges.area().encloses(around) {
            let outside = around.positions().filter(|&cell| !edges.area().contains(cell));
            for cell in outside.filter_map(|cell| edges.resolve(cell)) {
                let next = others.get(others.partition_point(|other| last_of(other.0) < cell));
                next.iter()
                    .filter(|other| other.0.start <= cell)
                    .for_each(|other| visit(index, other.1));
            }
        }
        for (dy, rest) in (above..=below).zip(&mut rests) {
            let (from, to) =
                (run.start + Offset::new(-reach, dy), last_of(run) + Offset::new(reach, dy));
            while let [(first, _), later @ ..] = *rest
                && last_of(*first) < from
            {
                *rest = later;
            }
            for &(_, label) in rest.iter().take_while(|(other, _)| other.start <= to) {
                visit(index, label);
            }
        }
    }
}

fn root(parents: &mut [usize], mut label: usize) -> usize {
    while parents[label] != label {
        parents[label] = parents[parents[label]];
        label = parents[label];
    }
    label
}

fn join(parents: &mut [usize], a: usize, b: usize) -> usize {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b)] = a.min(b);
    a.min(b)
}
