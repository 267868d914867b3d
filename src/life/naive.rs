//! An independent, slow answer for tests.

use std::collections::{BTreeSet, HashSet};

use super::{Area, Boundary, Cells, NEIGHBOURS, Pattern, Pos};

/// One generation, by counting each cell's neighbours one at a time.
pub fn step(pattern: &Pattern) -> Pattern {
    let Pattern { rule, edges, generation, .. } = *pattern;
    let stored: HashSet<Pos> = pattern.cells.iter().collect();
    let wrap = |at: i64, length: u64| {
        let (length, half) = (length as i64, (length / 2) as i64);
        match edges.boundary() {
            _ if length == 0 || (-half..length - half).contains(&at) => Some(at),
            Some(Boundary::Wrap) => Some((at + half).rem_euclid(length) - half),
            _ => None,
        }
    };
    let on_board =
        |at: Pos| Some(Pos::new(wrap(at.x, edges.size().width)?, wrap(at.y, edges.size().height)?));
    let background = rule.lives(false, 0) && (rule.lives(true, 255) || generation % 2 == 1);
    let next_background = rule.lives(background, if background { 255 } else { 0 });
    let is_alive = |at: Pos| on_board(at).is_some_and(|at| stored.contains(&at)) != background;

    let near = stored.iter().flat_map(|&cell| Area::of(cell).grown(1).positions());
    let candidates: BTreeSet<Pos> = near.filter_map(on_board).collect();
    let cells = candidates.into_iter().filter(|&cell| {
        let around = (0..8).map(|bit| u8::from(is_alive(cell + NEIGHBOURS[bit])) << bit).sum();
        rule.lives(is_alive(cell), around) != next_background
    });
    Pattern { cells: cells.collect(), rule, edges, generation: generation + 1 }
}

/// Cells from a picture whose rows are separated by `/`.
pub fn drawn(picture: &str) -> Cells {
    let rows = (0..).zip(picture.split('/'));
    let marks =
        rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, c)| (Pos::new(x, y), c)));
    marks.filter(|mark| mark.1 == 'O').map(|mark| mark.0).collect()
}

pub const GLIDER: &str = ".O./..O/OOO";
pub const R_PENTOMINO: &str = ".OO/OO./.O.";
pub const ACORN: &str = ".O...../...O.../OO..OOO";
