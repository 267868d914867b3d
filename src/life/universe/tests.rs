//! Holds the grid engine against the plain board functions and the naive counter.

use fearless_simd::Level;
use proptest::{bool::weighted, collection::vec, prelude::*};

use super::*;
use crate::life::{
    Boundary, COORDINATE_LIMIT, Lattice, Offset, Pos, Size, Soup, Symmetry, arbitrary, board, naive,
};

/// Returns every instruction set that this processor has.
fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

#[test]
fn universe_equals_both_classic_functions_on_awkward_sizes() {
    const SIDES: [u64; 5] = [1, 63, 64, 65, 129];
    for size in SIDES.into_iter().flat_map(|w| SIDES.map(|h| Size::new(w, h))) {
        let area = Area::centred(size);
        proptest!(arbitrary::config(2), |(cells in arbitrary::soup(area, 0.4))| {
            let as_board = |cells: &Cells| -> Vec<Vec<u8>> {
                let flat: Vec<u8> = area.positions().map(|at| cells.contains(at).into()).collect();
                flat.chunks(size.width as usize).map(<[u8]>::to_vec).collect()
            };
            let mut in_place = as_board(&cells);
            let edges = Edges::new(Boundary::Wall, size);
            let mut universe = Universe::new(&Pattern { edges, ..cells.into() });
            for _ in 0..6 {
                let copy = board::next_generation(&in_place).unwrap();
                board::advance_in_place(&mut in_place).unwrap();
                universe.advance(1).unwrap();
                prop_assert_eq!(&in_place, &copy, "on {}", edges);
                let cells = universe.live_cells();
                prop_assert_eq!(as_board(&cells), copy, "on {}", edges);
                prop_assert_eq!(cells.within(area), cells, "on {}", edges);
            }
        });
    }
}

proptest! {
    #![proptest_config(arbitrary::config(400))]
    #[test]
    fn every_kernel_equals_the_naive_counter_for_any_rule_and_edges(
        mut expected in arbitrary::any_pattern(),
    ) {
        let at_level = |level| {
            let mut universe = Universe::new(&expected);
            if let Counter::LifeLike(kernels) = &mut universe.counter {
                kernels.iter_mut().for_each(|kernel| kernel.set_level(level));
            }
            universe
        };
        let mut universes: Vec<_> = simd_levels().into_iter().map(at_level).collect();
        for _ in 0..8 {
            expected = naive::step(&expected);
            for universe in &mut universes {
                universe.advance(1).unwrap();
                prop_assert_eq!(&universe.pattern(), &expected);
            }
        }
    }
}

#[derive(Clone, Debug)]
struct TestEdit {
    after_generations: u64,
    count_first: bool,
    /// Flags that select which of the occupied cells to erase.
    erase: Vec<bool>,
    draw: BitPlanes,
}

fn board_and_edits() -> impl Strategy<Value = (Pattern, Vec<TestEdit>)> {
    let rules = ["B3/S23", "23/3/4", "LifeHistory", "WireWorld", "R2,C3,S5-9,B6-8,NN"];
    let ruleset = (arbitrary::any_edges(), proptest::sample::select(rules.to_vec()))
        .prop_filter_map("edges", |(edges, rule)| {
            Ruleset { rule: rule.parse().unwrap(), edges }.checked().ok()
        });
    ruleset.prop_flat_map(|Ruleset { rule, edges }| {
        let draw = (arbitrary::cells_on(edges), vec(weighted(0.3), 256), arbitrary::state_seeds())
            .prop_map(move |(cells, flags, seeds)| {
                let cells = arbitrary::selected(cells.iter(), &flags).collect();
                arbitrary::with_states(&cells, &seeds, rule)
            });
        let edit = (0..60u64, any::<bool>(), vec(weighted(0.1), 256), draw).prop_map(
            |(after_generations, count_first, erase, draw)| TestEdit {
                after_generations,
                count_first,
                erase,
                draw,
            },
        );
        (
            arbitrary::board(Just(edges)).prop_map(move |board| Pattern { rule, ..board }),
            vec(edit, 1..12),
        )
    })
}

proptest! {
    #![proptest_config(arbitrary::config(100))]
    #[test]
    fn edits_wake_sleeping_tiles_and_cancel_counted_generations(
        (mut expected, edits) in board_and_edits(),
    ) {
        let mut universe = Universe::new(&expected);
        for TestEdit { after_generations, count_first, erase, draw } in edits {
            for _ in 0..after_generations {
                expected = naive::step(&expected);
                universe.advance(1).unwrap();
            }
            prop_assert_eq!(&universe.pattern(), &expected);
            if count_first {
                universe.count_neighbours(|| true).unwrap();
            }
            let erase: Cells =
                arbitrary::selected(expected.planes().occupied().iter(), &erase).collect();
            universe.edit(&erase, &draw);
            let mut states = naive::states_of(&expected.planes());
            states.retain(|&cell, _| !erase.contains(cell));
            states.extend(naive::states_of(&draw));
            let planes = naive::planes_of(states, expected.rule);
            expected = Pattern::new(planes, expected.ruleset(), expected.generation);
        }
    }
}

proptest! {
    #![proptest_config(arbitrary::config(10))]
    #[test]
    fn threads_give_the_naive_answer(
        rule in prop_oneof![arbitrary::any_rule(), arbitrary::table_rule(), arbitrary::wide_rule(2..3)],
        soups in vec(arbitrary::soup(Area::centred(Size::new(6, 6)), 0.3), 16 * 16),
    ) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let mut expected = Pattern { rule, ..Pattern::default() };
        for (at, soup) in Area::centred(Size::new(16, 16)).positions().zip(soups) {
            expected.live_mut().add(&soup.moved((at - Pos::ORIGIN) * 128));
        }
        let mut universe = Universe::new(&expected);
        for _ in 0..4 {
            universe.threads = Threads(3);
            // The tiles that woke round the soups have slots out of order.
            universe.tiles.sort_if_scattered();
            pool.install(|| universe.advance(1)).unwrap();
            expected = naive::step(&expected);
            prop_assert_eq!(&universe.pattern(), &expected);
        }
    }
}

#[test]
fn sorting_the_slots_changes_no_cell() {
    for rule in ["B3/S23", "LifeHistory", "345/2/4"] {
        let gliders = Area::centred(Size::new(6, 3)).positions().flat_map(|at| {
            Vec::from_iter(naive::drawn(".O./..O/OOO").moved((at - Pos::ORIGIN) * 61).iter())
        });
        let start = Pattern::from(Cells::from_iter(gliders)).with_rule(rule.parse().unwrap());
        let mut sorted = Universe::new(&start);
        let mut plain = sorted.clone();
        for _ in 0..12 {
            sorted.tiles.sort_if_scattered();
            sorted.advance(45).unwrap();
            plain.advance(45).unwrap();
            assert_eq!(sorted.pattern(), plain.pattern(), "{rule}");
        }
        assert_ne!(sorted.tiles.positions, plain.tiles.positions, "{rule}");
    }
}

#[test]
fn a_half_counted_generation_is_invisible_and_survives_an_edit() {
    let blinker = naive::drawn("OOO");
    let field = Area::centred(Size::new(100, 100)).positions();
    let cells =
        field.flat_map(|at| blinker.iter().map(move |cell| cell + (at - Pos::new(-1, -1)) * 64));
    let mut expected = Pattern::from(cells.map(|cell| cell + Offset::new(9, 9)).collect::<Cells>());
    let mut universe = Universe::new(&expected);

    assert_eq!(universe.count_neighbours(|| true), Ok(false));
    assert_eq!(universe.pattern(), expected);
    let draw: Cells =
        expected.live().iter().step_by(97).map(|cell| cell + Offset::new(0, 1)).collect();
    universe.edit(&Cells::default(), &draw.clone().into());
    expected.live_mut().add(&draw);
    for _ in 0..3 {
        while !universe.count_neighbours(|| true).unwrap() {}
        universe.apply_update();
        expected = naive::step(&expected);
        assert_eq!(universe.pattern(), expected);
    }
}

#[test]
fn methuselahs_reach_their_published_populations() {
    for (picture, generation, population) in
        [(naive::R_PENTOMINO, 1103, 116), (naive::ACORN, 5206, 633)]
    {
        let mut universe = Universe::new(&naive::drawn(picture).into());
        universe.advance(generation).unwrap();
        assert_eq!(universe.live_count(), population);
    }
}

#[test]
fn a_glider_leaves_no_tiles_behind_and_ash_costs_nothing() {
    let mut glider = Universe::new(&naive::drawn(naive::GLIDER).into());
    glider.advance(100_000).unwrap();
    assert_eq!(glider.live_cells(), naive::drawn(naive::GLIDER).moved(Offset::new(25_000, 25_000)));
    assert!(glider.tile_count() <= 8);

    let mut ash = Universe::new(&naive::drawn("OO...OOO/OO......").into());
    ash.advance(4).unwrap();
    assert!(ash.tiles.awake.iter().all(|&slots| slots == 0));
}

#[test]
fn multi_state_ash_sleeps_too_and_each_plane_costs_the_same() {
    let ash = |rule: &str| {
        let cells = naive::drawn("OO...OOO/OO......");
        let ruleset = rule.parse().unwrap();
        let mut universe = Universe::new(&Pattern::new(cells.moved(Offset::new(9, 9)), ruleset, 0));
        universe.advance(300).unwrap();
        assert!(universe.tiles.awake.iter().all(|&slots| slots == 0), "{rule}");
        universe.memory() - TileStore::TILE_BYTES as u64
    };
    let rules = ["B3/S23:K99*,99", "23/3/3", "23/3/5", "LifeHistory", "23/3/256"];
    assert_eq!(rules.map(ash), [0, 1, 2, 3, 8].map(|planes| planes * 1024));
}

#[test]
fn a_changed_public_field_leaves_no_impossible_state() {
    let rule = "/2/9".parse().unwrap();
    let mut universe = Universe::new(&Pattern { rule, ..naive::drawn("O").into() });
    universe.advance(5).unwrap();
    let dying = universe.pattern();
    assert_eq!(
        (dying.live().population(), universe.live_count(), universe.population()),
        (0, 0, 1)
    );
    for (rule, state) in [("/2/7", 6), ("/2/6", 0), ("B3/S23", 0)] {
        let changed = dying.clone().with_rule(rule.parse().unwrap());
        assert_eq!(Universe::new(&changed).state_at(Pos::ORIGIN).number(), state);
    }
}

#[test]
fn a_large_soup_takes_under_four_bits_a_cell() {
    let soup = Soup { density: 0.3, seed: 1, symmetry: Symmetry::None };
    let cells = soup
        .fill(Area::centred(Size::new(2048, 2048)), Lattice::Square, MemoryLimit::DEFAULT)
        .unwrap();
    let mut universe = Universe::new(&cells.into());
    universe.advance(20).unwrap();
    assert!(universe.memory() * 8 < 4 * 2048 * 2048);
}

#[test]
fn limits_stop_the_run_and_leave_it_whole() {
    let seeds = Pattern { rule: "B1/S".parse().unwrap(), ..naive::drawn("O").into() };
    let mut universe = Universe::with_limit(&seeds, MemoryLimit::new(crate::life::Bytes(12_000)));
    assert_eq!(universe.advance(1000), Err(LimitError::Memory { limit: 12_000 }));
    let mut unlimited = Universe::new(&seeds);
    unlimited.advance(universe.generation()).unwrap();
    assert_eq!(universe.pattern(), unlimited.pattern());

    let far = Offset::new(COORDINATE_LIMIT - 10, 0);
    let mut glider = Universe::new(&naive::drawn(naive::GLIDER).moved(far).into());
    assert_eq!(glider.advance(1000), Err(LimitError::Coordinates));
    assert_eq!(glider.live_count(), 5);
}

#[test]
fn a_fleet_that_enters_new_tiles_all_at_once_stops_before_it_passes_the_limit() {
    let glider = naive::drawn(naive::GLIDER);
    let places = (0..100).map(|index| Offset::new(256 * index + 50, 50));
    let fleet: Cells = places.flat_map(|by| glider.iter().map(move |cell| cell + by)).collect();
    let limit = MemoryLimit::new(crate::life::Bytes(150_000));
    let mut universe = Universe::with_limit(&fleet.into(), limit);
    assert_eq!(universe.advance(100), Err(limit.exceeded_error()));
    assert!(universe.generation() > 30 && universe.memory() <= 150_000, "{}", universe.memory());
}

#[test]
fn cells_outside_the_walls_act_once_and_vanish() {
    // A vertical blinker just beyond the right wall gives birth to one cell inside it.
    let cells = naive::drawn("O/O/O").moved(Offset::new(2, -1));
    let mut universe = Universe::new(&Pattern { edges: "P4,4".parse().unwrap(), ..cells.into() });
    assert_eq!(universe.live_count(), 3);
    universe.advance(1).unwrap();
    assert_eq!(universe.live_cells(), Cells::from_iter([Pos::new(1, 0)]));
}

proptest! {
    #![proptest_config(arbitrary::config(6))]
    #[test]
    fn a_range_that_spans_tiles_gives_the_naive_answer(
        rule in arbitrary::wide_rule(32..70),
        edges in proptest::sample::select(&["T41,23", "T70,9", "P30,25", "P131,5"][..]),
        seed: u64,
    ) {
        let edges: Edges = edges.parse().unwrap();
        let soup = Soup { density: 0.3, seed, symmetry: Symmetry::None };
        let cells = soup.fill(edges.area(), Lattice::Square, MemoryLimit::DEFAULT).unwrap();
        // The counts are centred on what such a soup has, so that both outcomes occur.
        let wide = rule.wide().unwrap();
        let mean = if edges.has_seams() { 0.3 * f64::from(wide.size()) } else { 0.8 * cells.population() as f64 } as u32;
        let wide = crate::life::WideRule { survival: vec![0..=mean], birth: vec![mean..=wide.size()], ..wide.clone() };
        let start = Pattern::new(cells, Ruleset { rule: Rule::from_wide(wide).unwrap(), edges }, 0);
        let mut universe = Universe::new(&start);
        universe.advance(1).unwrap();
        prop_assert_eq!(universe.pattern(), naive::step(&start));
    }
}

#[test]
fn one_cell_gives_birth_to_its_whole_neighbourhood_at_the_largest_range() {
    // The round neighbourhood's size is the number of lattice points within a radius of 500.5.
    for (shape, size) in [('M', 1001 * 1001), ('N', 2 * 500 * 501 + 1), ('C', 786_997)] {
        let rule = format!("R500,C0,M1,S1..1,B1..1,N{shape}").parse().unwrap();
        let mut universe = Universe::new(&Pattern { rule, ..naive::drawn("O").into() });
        while !universe.count_neighbours(|| true).unwrap() {}
        universe.apply_update();
        assert_eq!(
            (universe.population(), universe.bounds()),
            (size, Some(Area::of_cell(Pos::ORIGIN).grown(500)))
        );
    }
}

#[test]
fn a_wide_rule_stops_at_the_limits_and_at_a_twisted_edge() {
    let seed = Pattern {
        rule: "R100,C0,M1,S1..999,B1..999,NM".parse().unwrap(),
        ..naive::drawn("O").into()
    };
    let limit = MemoryLimit::new(crate::life::Bytes(300_000));
    let mut universe = Universe::with_limit(&seed, limit);
    assert_eq!(universe.advance(100), Err(limit.exceeded_error()));
    assert!(universe.generation() > 0 && universe.memory() <= 300_000);
    let far = seed.with_cells(seed.live().moved(Offset::new(COORDINATE_LIMIT - 150, 0)));
    assert_eq!(Universe::new(&far).advance(2), Err(LimitError::Coordinates));
    let twisted = Pattern { edges: "K300*,300".parse().unwrap(), ..seed };
    assert_eq!(Universe::new(&twisted).advance(1), Err(LimitError::SkewedEdges));
}
