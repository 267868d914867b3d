//! Splits a periodic group of cells into objects, the way that the Life community counts them.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Cycle, CycleStats, apgcode, cycle::generations_of, find_cycle, lineage::Lineage};
use crate::life::{Area, Cells, Pattern, Pos, Rule};

/// The number of subsets of a group's islands that are tried before it is accepted as one object.
/// An island is a set of cells that touch at some time in the period.
const MAX_SUBSETS: usize = 2000;

/// An object in one orientation and starting phase. Many objects on a board may share one shape.
#[derive(Debug, Serialize, Deserialize)]
pub struct ObjectShape {
    pub apgcode: String,
    pub rule: Rule,
    pub cycle: Cycle,
    /// The cells in each generation of one period.
    pub phases: Vec<Vec<Pos>>,
    /// The bounding box of all the phases.
    pub envelope: Area,
    #[serde(skip)]
    pub stats: OnceLock<Option<CycleStats>>,
}

impl ObjectShape {
    fn new(pattern: &Pattern, cycle: Cycle) -> Option<Self> {
        let phases: Vec<Vec<Pos>> = generations_of(pattern)
            .take(cycle.period as usize)
            .map(|cells| cells.iter().collect())
            .collect();
        let envelope = Area::bounding(phases.iter().flatten().copied())?;
        let apgcode = apgcode::canonical_apgcode(&phases, cycle, pattern.rule);
        Some(Self { apgcode, rule: pattern.rule, cycle, phases, envelope, stats: OnceLock::new() })
    }
}

/// Splits a pattern that has `cycle` into the smallest parts that would each evolve the same alone.
/// So a bi-block is two blocks, while a pulsar's quadrants need each other and stay together.
pub fn split_into_objects(pattern: &Pattern, cycle: Cycle) -> Option<Vec<ObjectShape>> {
    let mut lineage = Lineage::by_contact(pattern);
    for _ in 0..cycle.period {
        lineage.advance().ok()?;
    }
    lineage.close_cycle(cycle.displacement);

    let part = |cells: Cells| pattern.with_cells(cells);
    let mut pending = vec![lineage.groups()];
    let mut found = Vec::new();
    while let Some(islands) = pending.pop() {
        let whole = part(islands.iter().flatten().copied().collect());
        let separable = subsets(islands.len()).take(MAX_SUBSETS).find(|chosen| {
            let first =
                part(chosen.iter().flat_map(|&index| islands[index].iter().copied()).collect());
            are_independent(&whole, &first, &part(whole.live().without(&first.live())), cycle)
        });
        match separable {
            Some(chosen) => {
                let mut halves = [Vec::new(), Vec::new()];
                for (index, island) in islands.into_iter().enumerate() {
                    halves[usize::from(chosen.contains(&index))].push(island);
                }
                pending.extend(halves);
            }
            None => found.push(ObjectShape::new(&whole, find_cycle(&whole, cycle.period)?)?),
        }
    }
    Some(found)
}

/// Returns whether `first` and `second`, each run alone for a period, always add up to `whole`, and
/// `first` then repeats.
fn are_independent(whole: &Pattern, first: &Pattern, second: &Pattern, cycle: Cycle) -> bool {
    let generations = generations_of(whole)
        .zip(generations_of(first).zip(generations_of(second)))
        .take(cycle.period as usize + 1);
    (0..).zip(generations).all(|(time, (together, (one, mut other)))| {
        let is_disjoint = one.population() + other.population() == together.population();
        other.add(&one);
        is_disjoint
            && other == together
            && (time < cycle.period || one == first.live().moved(cycle.displacement))
    })
}

/// Yields the subsets of `0..count` that have up to half its members, smallest first.
fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (1..=count / 2).flat_map(move |size| {
        std::iter::successors(Some((0..size).collect::<Vec<_>>()), move |previous| {
            let mut next = previous.clone();
            let movable = (0..size).rfind(|&slot| next[slot] < count - size + slot)?;
            let first = next[movable] + 1;
            next.splice(movable.., first..first + size - movable);
            Some(next)
        })
    })
}
