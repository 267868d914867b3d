//! Names the objects on a grid that is asleep, from a cache of the shapes that have been seen.

use rustc_hash::FxHashMap;

use super::MAX_CACHED_SHAPES;
use crate::{
    analysis::{Census, Object},
    life::{Cells, Offset, Pattern, Pos, Rule, SoupGrid},
};

/// The width of [`AshReader::phases`], which covers the whole grid.
const WIDTH: usize = 2048;
const CORNER: Pos = Pos::new(-(WIDTH as i64) / 2, -(WIDTH as i64) / 2);

/// A cell's index in [`AshReader::phases`] times four, plus its entry there.
type PackedCell = u32;

pub struct AshReader {
    rule: Rule,
    /// For each cell in reading order, a bit for each of two generations in which it is alive. It
    /// is all zeros between two soups.
    phases: Vec<u8>,
    /// The objects of each group of cells, or `None` if the group does not behave so by itself. The
    /// cells are sorted, and counted from the first.
    shapes: FxHashMap<Vec<PackedCell>, Option<Vec<Object>>>,
    cells: Vec<PackedCell>,
    group: Vec<PackedCell>,
}

impl AshReader {
    pub fn new(rule: Rule) -> Self {
        let phases = vec![0; WIDTH * WIDTH];
        Self { rule, phases, shapes: FxHashMap::default(), cells: Vec::new(), group: Vec::new() }
    }

    /// Returns the objects on `grid`, which must be asleep.
    pub fn objects_on(&mut self, grid: &SoupGrid) -> Option<Vec<Object>> {
        if self.shapes.len() > MAX_CACHED_SHAPES {
            self.shapes.clear();
        }
        self.cells.clear();
        grid.for_each_cell_of_ash(|cell, phases| {
            let Offset { dx, dy } = cell - CORNER;
            self.cells.push(((dy as usize * WIDTH + dx as usize) as u32) << 2 | u32::from(phases));
        });
        // Groups of touching cells have far fewer shapes. But some objects, such as the aircraft
        // carrier, have parts that only share a neighbour.
        let generation = grid.generation();
        self.objects_within::<1>(generation).or_else(|| self.objects_within::<2>(generation))
    }

    /// Groups the cells that are within `REACH` of each other, and returns the groups' objects.
    fn objects_within<const REACH: usize>(&mut self, generation: u64) -> Option<Vec<Object>> {
        for &cell in &self.cells {
            self.phases[cell as usize >> 2] = cell as u8 & 3;
        }
        let mut objects = Vec::with_capacity(self.cells.len() / 4);
        let mut is_complete = true;
        for index in 0..self.cells.len() {
            let Some(first) = self.take_group::<REACH>(self.cells[index] as usize >> 2) else {
                continue;
            };
            if !self.shapes.contains_key(&self.group) {
                self.shapes.insert(self.group.clone(), objects_of(&self.group, self.rule));
            }
            let offset =
                CORNER - Pos::ORIGIN + Offset::new((first % WIDTH) as i64, (first / WIDTH) as i64);
            match &self.shapes[&self.group] {
                Some(found) => {
                    objects.extend(found.iter().map(|one| one.moved(offset, generation)))
                }
                None => is_complete = false,
            }
        }
        is_complete.then_some(objects)
    }

    /// Moves the group of the cell at index `start` from `phases` to `group`, and returns the index
    /// of its first cell. Returns `None` if that cell has been taken already.
    fn take_group<const REACH: usize>(&mut self, start: usize) -> Option<usize> {
        let Self { phases, group, .. } = self;
        if phases[start] == 0 {
            return None;
        }
        group.clear();
        group.push((start as u32) << 2 | u32::from(std::mem::take(&mut phases[start])));
        let mut visited = 0;
        while let Some(&cell) = group.get(visited) {
            visited += 1;
            let corner = (cell as usize >> 2) - REACH * (WIDTH + 1);
            for first in (0..2 * REACH + 1).map(|row| corner + row * WIDTH) {
                for (index, phases) in (first as u32..).zip(&mut phases[first..][..2 * REACH + 1]) {
                    if *phases != 0 {
                        group.push(index << 2 | u32::from(std::mem::take(phases)));
                    }
                }
            }
        }
        group.sort_unstable();
        let first = group[0] & !3;
        group.iter_mut().for_each(|cell| *cell -= first);
        Some(first as usize >> 2)
    }
}

/// Returns the objects of a group whose first cell is at the origin, if they have its two phases.
fn objects_of(group: &[PackedCell], rule: Rule) -> Option<Vec<Object>> {
    let place = |cell: &PackedCell| {
        let index = (*cell as usize >> 2) + WIDTH / 2;
        Pos::new((index % WIDTH) as i64 + CORNER.x, (index / WIDTH) as i64)
    };
    let phase =
        |bit: u32| Cells::from_iter(group.iter().filter(|&cell| cell & bit != 0).map(place));
    let [even, odd] = [1, 2].map(phase);
    let alone = Pattern::from(even.clone()).with_rule(rule);
    let census = Census::take(&alone, 2, u64::MAX);
    let cells_at = |generation| census.cells_at(generation, alone.edges);
    let is_alike = cells_at(0) == even && cells_at(1) == odd && cells_at(2) == even;
    is_alike.then_some(census.objects)
}
