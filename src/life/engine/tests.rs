use proptest::prelude::*;

use super::*;
use crate::life::{
    Area, Bytes, Cells, Offset, Pos, Size, Soup, Symmetry, Universe, arbitrary, hashlife::HashLife,
    naive,
};
use crate::text::MAX_COUNT;

const LIDKA: &str = ".O/O.O/.O////////........O/......O.O/.....OO.O//....OOO";

fn run(
    pattern: &Pattern,
    generations: u64,
    engine: Engine,
    limit: MemoryLimit,
) -> Result<Pattern, LimitError> {
    pattern.clone().advanced(generations, engine, limit, &Progress::default())
}

fn expanded(result: Result<Pattern, LimitError>) -> Pattern {
    result.unwrap().expanded(MemoryLimit::DEFAULT).unwrap()
}

fn on_grid(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern);
    universe.advance(generations).unwrap();
    universe.pattern()
}

/// Returns HashLife after `generations`, having paused it at every chance on the way.
fn hashlife_with_pauses(pattern: &Pattern, mut generations: u64, limit: MemoryLimit) -> HashLife {
    let mut life = HashLife::new(&pattern.cells.to_tree(), pattern.rule, limit);
    while let Some(step) = generations.checked_ilog2() {
        generations -= life.advance(step, &mut || true).unwrap();
    }
    life
}

proptest! {
    #![proptest_config(arbitrary::config(120))]
    #[test]
    fn hashlife_equals_the_grid_for_random_patterns_rules_and_distances(
        pattern in prop_oneof![arbitrary::pattern(), arbitrary::any_pattern()],
        generations in 0..200u64,
    ) {
        let pattern = Pattern { edges: Edges::OPEN, ..pattern };
        let expected = on_grid(&pattern, generations);
        let automatic = run(&pattern, generations, Engine::Auto, MemoryLimit::DEFAULT);
        prop_assert_eq!(&expanded(automatic), &expected);
        let is_unsuited = why_hashlife_cannot_run(pattern.ruleset()).is_some();
        prop_assert_eq!(is_unsuited, pattern.rule.background_alternates() || pattern.rule.range() > 1);
        let by_hashlife = run(&pattern, generations, Engine::Hashlife, MemoryLimit::DEFAULT);
        prop_assert_eq!(expanded(by_hashlife), expected);
    }
}

proptest! {
    #![proptest_config(arbitrary::config(6))]
    #[test]
    fn hashlife_stays_exact_when_it_must_collect_garbage(
        mut cells in arbitrary::scatter(60),
        generations in 2000..5000u64,
    ) {
        cells.add(&naive::drawn(naive::ACORN).moved(Offset::new(300, 0)));
        let pattern = cells.into();
        let bytes = 150_000;
        let limit = MemoryLimit::new(Bytes(bytes));
        let held = |limit| hashlife_with_pauses(&pattern, generations, limit).memory();
        prop_assert!(held(MemoryLimit::DEFAULT) > 2 * bytes && held(limit) < bytes + 4096);
        let tight = run(&pattern, generations, Engine::Hashlife, limit);
        prop_assert_eq!(expanded(tight), on_grid(&pattern, generations));
    }
}

#[test]
fn hashlife_is_exact_on_a_board_wide_enough_for_full_batches_and_across_pauses() {
    let soup = Soup { density: 0.3, seed: 7, symmetry: Symmetry::None };
    let cells = soup
        .fill(
            Area::centred(Size::new(700, 500)),
            crate::life::Lattice::Square,
            MemoryLimit::DEFAULT,
        )
        .unwrap();
    let pattern = Pattern::from(cells);
    let generations = 333;
    for limit in [MemoryLimit::DEFAULT, MemoryLimit::new(Bytes(600_000))] {
        let life = hashlife_with_pauses(&pattern, generations, limit);
        assert!(life.memory() <= limit.working_bytes());
        let tree = life.to_tree().unwrap();
        assert_eq!(
            tree.to_planes(MemoryLimit::DEFAULT),
            Ok(on_grid(&pattern, generations).into_live().into())
        );
    }
}

#[test]
fn lidka_has_1623_cells_at_generation_two_to_the_thirty() {
    for engine in [Engine::Auto, Engine::Hashlife] {
        let result =
            run(&naive::drawn(LIDKA).into(), 1 << 30, engine, MemoryLimit::DEFAULT).unwrap();
        assert_eq!(result.cells.population(), 1623);
    }
}

#[test]
fn a_glider_is_exact_at_the_furthest_generation() {
    let glider = naive::drawn(naive::GLIDER);
    let far = expanded(run(&glider.clone().into(), MAX_COUNT, Engine::Auto, MemoryLimit::DEFAULT));
    assert_eq!(far.into_live(), glider.moved(Offset::new(1, 1) * (MAX_COUNT as i64 / 4)));
}

#[test]
fn a_repeating_torus_skips_its_laps() {
    // The glider is home again every 4 * 12 generations.
    let pattern = Pattern { edges: "T12".parse().unwrap(), ..naive::drawn(naive::GLIDER).into() };
    let far = expanded(run(&pattern, MAX_COUNT, Engine::Auto, MemoryLimit::DEFAULT));
    assert_eq!(far.generation, MAX_COUNT);
    assert_eq!(far.live(), on_grid(&pattern, MAX_COUNT % 48).live());
}

#[test]
fn what_cannot_be_done_is_an_error() {
    let glider = Pattern::from(naive::drawn(naive::GLIDER));
    let failure = |pattern: &Pattern, generations, engine, limit| {
        run(pattern, generations, engine, limit).err()
    };
    let limit = MemoryLimit::DEFAULT;

    let near_the_end = Pattern::from(glider.live().moved(Offset::new((1 << 60) - 9, 0)));
    assert_eq!(
        failure(&near_the_end, 1000, Engine::Hashlife, limit),
        Some(LimitError::Coordinates)
    );
    let old = Pattern { generation: u64::MAX - 1, ..glider.clone() };
    assert_eq!(failure(&old, 2, Engine::Auto, limit), Some(LimitError::Generations));
    let bounded = Pattern { edges: "P9".parse().unwrap(), ..glider.clone() };
    assert_eq!(why_hashlife_cannot_run(bounded.ruleset()), Some(HashLifeUnsuited::Bounded));
    let chaos = Pattern { rule: "B2/S".parse().unwrap(), ..naive::drawn(naive::ACORN).into() };
    assert_eq!(
        failure(&chaos, 1 << 20, Engine::Auto, MemoryLimit::new(Bytes(100_000))),
        Some(LimitError::Memory { limit: 100_000 })
    );

    let advance = |progress: &_| glider.advanced(9, Engine::Auto, limit, progress);
    assert!(crate::cancel::run_cancelled(advance).is_none());
}

#[test]
fn tiles_too_many_for_a_grid_become_a_tree_or_are_refused() {
    let places = Area::from_corner(Pos::ORIGIN, Size::new(40, 40)).positions();
    let blocks = places.flat_map(|at| {
        Area::from_corner(Pos::new(192 * at.x, 192 * at.y), Size::new(2, 2)).positions()
    });
    let pattern = Pattern::from(Cells::from_iter(blocks));
    let fitted = |rule: &str, mebibytes| {
        let result = Pattern::new(pattern.cells.clone(), rule.parse().unwrap(), 0);
        result.fitted_to(MemoryLimit::new(Bytes::mebibytes(mebibytes)))
    };
    // Each block lies in a tile's corner, and so wakes three more tiles.
    for (rule, enough) in [("B3/S23", 8), ("B3/S23:T99999", 8), ("LifeHistory", 27)] {
        let result = fitted(rule, enough).unwrap();
        let memory = result.to_universe(MemoryLimit::DEFAULT).unwrap().memory();
        assert!(matches!(result.cells, CellStore::Planes(_)) && memory <= enough << 20, "{rule}");
        assert!(memory > (enough - 2) << 20, "{rule}: {memory}");
        assert_eq!(fitted(rule, enough - 2).is_ok(), !rule.contains(':'));
    }
    let tree = fitted("B3/S23", 1).unwrap();
    assert!(matches!(tree.cells, CellStore::Tree(_)));
    assert_eq!(expanded(Ok(tree)), pattern);
}

#[test]
fn the_ant_builds_its_road_on_both_engines_and_within_little_memory() {
    let ant: Pattern = "x = 1, y = 1, rule = Langtons-Ant\nB!".parse().unwrap();
    let on_the_road = on_grid(&ant, 11_000);
    assert_eq!(on_the_road.population(), 834);
    for limit in [MemoryLimit::DEFAULT, MemoryLimit::new(Bytes(200_000))] {
        assert_eq!(expanded(run(&ant, 11_000, Engine::Hashlife, limit)), on_the_road);
    }
    // The road gains twelve cells in every 104 steps.
    let far = run(&ant, 11_000 + 104 * 1_000_000_000, Engine::Auto, MemoryLimit::DEFAULT).unwrap();
    assert_eq!(far.population(), 834 + 12_000_000_000);
}
