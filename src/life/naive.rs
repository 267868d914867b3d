//! An independent, slow answer for tests, and seeded random inputs to ask it about.

use std::collections::{BTreeSet, HashSet};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Area, Boundary, Cells, Edges, NEIGHBOURS, Pattern, Pos, Rule, Size};

pub type Random = Xoshiro256PlusPlus;

/// Runs a property once per seed, and names the seed that fails.
pub fn for_seeds(seeds: u64, mut property: impl FnMut(&mut Random)) {
    struct Report(u64);
    impl Drop for Report {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("failed with seed {}", self.0);
            }
        }
    }
    for seed in 0..seeds {
        let _report = Report(seed);
        property(&mut Random::seed_from_u64(seed));
    }
}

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

pub fn position(rng: &mut Random, reach: i64) -> Pos {
    Pos::new(rng.random_range(-reach..=reach), rng.random_range(-reach..=reach))
}

/// A few small dense patches within about `reach` of the origin.
pub fn scatter(rng: &mut Random, reach: i64) -> Cells {
    let mut cells = Vec::new();
    for _ in 0..rng.random_range(1..5) {
        let patch = Area::of(position(rng, reach)).grown(rng.random_range(1..8));
        cells.extend(patch.positions().filter(|_| rng.random_bool(0.4)));
    }
    cells.into_iter().collect()
}

/// Life, a totalistic rule or a Hensel rule; sometimes with B0.
pub fn rule(rng: &mut Random) -> Rule {
    let kind = rng.random_range(0..3);
    let mut text = String::new();
    for half in ["B", "/S"] {
        text += half;
        for count in 0..=8usize {
            if rng.random_bool(if half == "B" && count < 3 { 0.2 } else { 0.45 }) {
                text += &count.to_string();
                let letters = &"ceaiknjqrytwz"[..[0, 2, 6, 10, 13][count.min(8 - count)]];
                text.extend(letters.chars().filter(|_| kind == 2 && rng.random_bool(0.5)));
            }
        }
    }
    if kind == 0 { Rule::LIFE } else { text.parse().unwrap() }
}

/// The plane, or walls or seams at distances that cut tiles awkwardly.
pub fn edges(rng: &mut Random) -> Edges {
    let mut side = || [0, 1, 2, 7, 63, 64, 65, 128, 129, 131][rng.random_range(0..10)];
    let size = Size::new(side(), side());
    match rng.random_range(0..3) {
        0 => Edges::OPEN,
        1 => Edges::new(Boundary::Wall, size),
        _ => Edges::new(Boundary::Wrap, size),
    }
}

/// Random cells on a random board, with some along its edges.
pub fn pattern(rng: &mut Random) -> Pattern {
    let edges = edges(rng);
    Pattern {
        cells: cells_on(rng, edges),
        rule: rule(rng),
        edges,
        generation: rng.random_range(0..4),
    }
}

pub fn cells_on(rng: &mut Random, edges: Edges) -> Cells {
    let corner = edges.finite_area().map_or(Pos::new(-64, -64), |area| area.min);
    let torus = Edges::new(Boundary::Wrap, edges.size());
    let mut cells = scatter(rng, 66);
    cells.add(&scatter(rng, 2).moved(corner - Pos::ORIGIN));
    cells.iter().filter_map(|cell| torus.resolve(cell)).collect()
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
