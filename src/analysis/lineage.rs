//! Follows cells through time, and groups those whose descendants come near each other.

use rustc_hash::FxHashMap;

use crate::life::{Area, Edges, LimitError, Offset, Pattern, Pos, Universe};

pub struct Lineage {
    universe: Universe,
    edges: Edges,
    /// The cells at the start. A label is an index into these.
    ancestors: Vec<Pos>,
    /// A union-find forest over the labels.
    parents: Vec<usize>,
    labels: FxHashMap<Pos, usize>,
    /// Half of the offsets at which two cells count as near; the other half is their opposites.
    near: Vec<Offset>,
}

impl Lineage {
    /// With a `reach` of 1, groups are cells that touch. With 2, they are cells that share a
    /// neighbour, and separate groups cannot have influenced each other.
    pub fn new(pattern: &Pattern, reach: i64) -> Self {
        let ancestors: Vec<Pos> = pattern.cells.iter().collect();
        let square = Area::of(Pos::ORIGIN).grown(reach).positions();
        let mut lineage = Self {
            universe: Universe::new(pattern),
            edges: pattern.edges,
            parents: (0..ancestors.len()).collect(),
            labels: ancestors.iter().copied().zip(0..).collect(),
            ancestors,
            near: square
                .filter(|&cell| cell > Pos::ORIGIN)
                .map(|cell| cell - Pos::ORIGIN)
                .collect(),
        };
        lineage.join_near_cells();
        lineage
    }

    pub fn population(&self) -> usize {
        self.labels.len()
    }

    /// Each cell of the next generation inherits from the cells around it.
    pub fn advance(&mut self) -> Result<(), LimitError> {
        self.universe.advance(1)?;
        let mut next = FxHashMap::with_capacity_and_hasher(self.labels.len(), Default::default());
        for cell in self.universe.cells().iter() {
            let around = Area::of(cell).grown(1).positions();
            let labels =
                around.filter_map(|parent| self.labels.get(&self.edges.resolve(parent)?).copied());
            next.extend(
                labels.reduce(|a, b| join(&mut self.parents, a, b)).map(|label| (cell, label)),
            );
        }
        self.labels = next;
        self.join_near_cells();
        Ok(())
    }

    /// After one period, joins each cell with the ancestor whose place it has taken.
    pub fn close_cycle(&mut self, shift: Offset) {
        for (label, &ancestor) in self.ancestors.iter().enumerate() {
            if let Some(&heir) = self.labels.get(&(ancestor + shift)) {
                join(&mut self.parents, label, heir);
            }
        }
    }

    /// The starting cells, by group.
    pub fn groups(&mut self) -> Vec<Vec<Pos>> {
        let mut groups = vec![Vec::new(); self.ancestors.len()];
        for (label, &cell) in self.ancestors.iter().enumerate() {
            groups[root(&mut self.parents, label)].push(cell);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    fn join_near_cells(&mut self) {
        for (&cell, &label) in &self.labels {
            for &step in &self.near {
                if let Some(&other) =
                    self.edges.resolve(cell + step).and_then(|other| self.labels.get(&other))
                {
                    join(&mut self.parents, label, other);
                }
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
