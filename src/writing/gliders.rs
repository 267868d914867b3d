//! Builds any set of dots out of gliders. Two gliders crash to make a pond for each dot.
//!
//! The right half is built from the right, column by column from the middle outwards, and each column
//! from the top down. So the gliders fly only over dots that are not yet built. The left half is its
//! mirror image, and the two halves are built at the same time.

use std::collections::BTreeSet;

use crate::life::{Cells, LimitError, Offset, Pos, Universe};

/// The distance from one pond to the next. No crash of two gliders fits between closer ones.
const PITCH: i64 = 7;
/// The generations from one crash to the next. With fewer, gliders would meet on their way.
const INTERVAL: u64 = 22;
/// The generations before the first crash, in which the swarm is seen to fly in.
const LEAD_IN: u64 = 60;
/// The generations that a crash takes.
const CRASH_TIME: u64 = 10;
const POND: &str = ".OO./O..O/O..O/.OO.";
/// The two gliders just before they meet, in the pond's own coordinates, each with the direction that
/// it has come from.
const GLIDERS: [(&str, Offset); 2] =
    [("..O.O/..OO./...O.", Offset::new(1, -1)), ("//////...OO./...O.O/...O..", Offset::new(1, 1))];

pub struct Synthesis {
    pub gliders: Cells,
    pub ponds: Cells,
    /// The generation from which there are only the ponds.
    pub generations: u64,
}

pub fn synthesis_of(dots: &Cells) -> Result<Synthesis, LimitError> {
    let dots = Vec::from_iter(dots.iter());
    // The left half waits for the middle column, so both halves take a turn for each of its dots.
    let turns_with = |&middle: &i64| {
        let count =
            |side: fn(&i64, &i64) -> bool| dots.iter().filter(|dot| side(&dot.x, &middle)).count();
        count(i64::le).max(count(i64::ge))
    };
    let columns = BTreeSet::from_iter(dots.iter().map(|dot| dot.x));
    let middle = columns.into_iter().min_by_key(turns_with).unwrap_or(0);
    let (mut left, mut right): (Vec<Pos>, Vec<Pos>) = dots.iter().partition(|dot| dot.x < middle);
    left.sort_by_key(|dot| (-dot.x, dot.y));
    right.sort_by_key(|dot| (dot.x, dot.y));
    // A crash can stand a pond beside it, but not another crash.
    let wait = right.iter().filter(|dot| dot.x == middle).count() as u64;
    let crashes = (0..).zip(right).chain((wait..).zip(left));

    let phases = [phases_of(GLIDERS[0].0)?, phases_of(GLIDERS[1].0)?];
    let pond = Cells::from_picture(POND);
    let mut gliders = Vec::new();
    let mut ponds = Vec::new();
    let mut generations = 0;
    for (turn, dot) in crashes {
        let time = LEAD_IN + turn * INTERVAL;
        let place = |cell: Pos| {
            let x = if dot.x < middle { 3 - cell.x } else { cell.x };
            Pos::new(PITCH * dot.x + x, PITCH * dot.y + cell.y)
        };
        let distance = time.div_ceil(4);
        for (phases, (_, from)) in phases.iter().zip(GLIDERS) {
            let back = Offset::new(from.dx * distance as i64, from.dy * distance as i64);
            let phase = &phases[(4 * distance - time) as usize];
            gliders.extend(phase.iter().map(|cell| place(cell + back)));
        }
        ponds.extend(pond.iter().map(place));
        generations = generations.max(time + CRASH_TIME);
    }
    Ok(Synthesis {
        gliders: Cells::from_iter(gliders),
        ponds: Cells::from_iter(ponds),
        generations,
    })
}

/// Returns a glider now, and in the next three generations.
fn phases_of(picture: &str) -> Result<Vec<Cells>, LimitError> {
    let mut glider = Universe::new(&Cells::from_picture(picture).into());
    let phase = |_| {
        let cells = glider.live_cells();
        glider.advance(1).map(|()| cells)
    };
    (0..4).map(phase).collect()
}
