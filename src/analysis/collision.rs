//! Whether any two objects on the open plane will ever come close.
//!
//! Only objects of different velocity can. For each two velocities, the objects are swept across
//! their relative motion, so each is compared with just the likeliest one in its lane.

use std::collections::{BTreeMap, BinaryHeap};

use super::{Cycle, Object, cycle::gcd};
use crate::life::Area;

/// It may say so of a near miss, until the two have passed each other.
pub fn any_may_collide(objects: &[Object], generation: u64) -> bool {
    let mut fleets: BTreeMap<Velocity, Vec<Area>> = BTreeMap::new();
    for object in objects {
        // Moving the boxes smoothly instead of by whole periods is off by at most one shift each.
        let area = object
            .envelope_at(generation)
            .grown(object.cycle().displacement.chebyshev_length() + 1);
        fleets.entry(Velocity::of(object.cycle())).or_default().push(area);
    }
    fleets.iter().enumerate().any(|(index, (own, chasers))| {
        let mut others = fleets.iter().take(index);
        others.any(|(other, targets)| may_meet(chasers, targets, own.relative_to(*other)))
    })
}

/// Cells along each axis, and the generations that they take, in lowest terms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Velocity([i64; 2], i64);

impl Velocity {
    pub fn of(Cycle { period, displacement: shift }: Cycle) -> Self {
        let common = gcd(gcd(shift.dx.unsigned_abs(), shift.dy.unsigned_abs()), period) as i64;
        Self([shift.dx / common, shift.dy / common], period as i64 / common)
    }

    /// Only the direction is right.
    fn relative_to(self, other: Self) -> [i128; 2] {
        [0, 1].map(|axis| i128::from(self.0[axis] * other.1 - other.0[axis] * self.1))
    }
}

/// Whether a chaser that goes `way` runs into a target that stays.
fn may_meet(chasers: &[Area], targets: &[Area], way: [i128; 2]) -> bool {
    let lane = |area: &Area| extent(area, [way[1], -way[0]]);
    let mut all: Vec<_> = (chasers.iter().map(|area| (lane(area), 0, area)))
        .chain(targets.iter().map(|area| (lane(area), 1, area)))
        .collect();
    all.sort_unstable_by_key(|(lane, ..)| lane.0);

    // The hindmost chaser and the foremost target come first, each with the end of its lane.
    let mut open = [BinaryHeap::new(), BinaryHeap::new()];
    all.into_iter().any(|((left, right), side, area)| {
        let (rear, front) = extent(area, way);
        let lead = [-rear, front][side];
        open[side].push((lead, right));
        let others = &mut open[1 - side];
        while others.peek().is_some_and(|&(_, end)| end < left) {
            others.pop();
        }
        others.peek().is_some_and(|&(other, _)| lead + other >= 0)
    })
}

/// The least and the greatest product of `axis` with a cell of `area`.
fn extent(area: &Area, axis: [i128; 2]) -> (i128, i128) {
    let ends = |low: i64, high: i64, scale: i128| {
        let (a, b) = (i128::from(low) * scale, i128::from(high) * scale);
        (a.min(b), a.max(b))
    };
    let (x, y) = (ends(area.min.x, area.max.x, axis[0]), ends(area.min.y, area.max.y, axis[1]));
    (x.0 + y.0, x.1 + y.1)
}
