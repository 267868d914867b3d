//! Predicts whether any two objects on the unbounded plane will ever come close to each other.
//!
//! Only objects with different velocities can. For each pair of velocities, a sweep runs at right
//! angles to the relative motion, and compares each object with the likeliest one in its lane.

use std::collections::{BTreeMap, BinaryHeap};

use super::{Cycle, Object, cycle::gcd};
use crate::life::{Area, Offset};

/// Returns whether any two objects may collide after `generation`. A near miss may count as a
/// collision until the two objects have passed each other.
pub fn any_may_collide(objects: &[Object], generation: u64) -> bool {
    let mut by_velocity: BTreeMap<Velocity, Vec<Area>> = BTreeMap::new();
    for object in objects {
        // The sweep moves each box smoothly, not by whole periods. The margin covers that error,
        // which is at most one period's displacement.
        let area = object
            .envelope_at(generation)
            .grown(object.cycle().displacement.chebyshev_length() + 1);
        by_velocity.entry(Velocity::of(object.cycle())).or_default().push(area);
    }
    by_velocity.iter().enumerate().any(|(index, (velocity, chasers))| {
        let mut others = by_velocity.iter().take(index);
        others.any(|(other, targets)| {
            may_collide(chasers, targets, velocity.direction_relative_to(*other))
        })
    })
}

/// A velocity as a fraction in lowest terms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Velocity {
    /// The cells moved along x and y.
    cells: [i64; 2],
    generations: i64,
}

impl Velocity {
    pub fn of(Cycle { period, displacement: Offset { dx, dy } }: Cycle) -> Self {
        let divisor = gcd(gcd(dx.unsigned_abs(), dy.unsigned_abs()), period) as i64;
        Self { cells: [dx / divisor, dy / divisor], generations: period as i64 / divisor }
    }

    /// Returns the direction of this velocity as seen from `other`. Its length means nothing.
    fn direction_relative_to(self, other: Self) -> [i128; 2] {
        [0, 1].map(|axis| {
            i128::from(self.cells[axis] * other.generations - other.cells[axis] * self.generations)
        })
    }
}

/// Returns whether any of `chasers`, moving in `direction`, runs into a stationary target.
fn may_collide(chasers: &[Area], targets: &[Area], direction: [i128; 2]) -> bool {
    let lane = |area: &Area| project(area, [direction[1], -direction[0]]);
    let mut all: Vec<_> = (chasers.iter().map(|area| (lane(area), 0, area)))
        .chain(targets.iter().map(|area| (lane(area), 1, area)))
        .collect();
    all.sort_unstable_by_key(|(lane, ..)| lane.0);

    // Heap 0 holds the chasers in the current lane, rearmost on top, and heap 1 the targets,
    // foremost on top. Each entry also has the end of its lane, so that it can be dropped after
    // that.
    let mut heaps = [BinaryHeap::new(), BinaryHeap::new()];
    all.into_iter().any(|((left, right), side, area)| {
        let (rear, front) = project(area, direction);
        let lead = [-rear, front][side];
        heaps[side].push((lead, right));
        let others = &mut heaps[1 - side];
        while others.peek().is_some_and(|&(_, end)| end < left) {
            others.pop();
        }
        others.peek().is_some_and(|&(other, _)| lead + other >= 0)
    })
}

/// Returns the least and the greatest dot product of `axis` with a cell of `area`.
fn project(area: &Area, axis: [i128; 2]) -> (i128, i128) {
    let ends = |low: i64, high: i64, scale: i128| {
        let (a, b) = (i128::from(low) * scale, i128::from(high) * scale);
        (a.min(b), a.max(b))
    };
    let (x, y) = (ends(area.min.x, area.max.x, axis[0]), ends(area.min.y, area.max.y, axis[1]));
    (x.0 + y.0, x.1 + y.1)
}
