//! Holds Aim against the published collisions of two gliders, and runs what it lists.

use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::{
    analysis::{AimOutcome, AimSearch, Census, ObjectCount, Shot, flights_ahead, lanes_of},
    library::{self, ShotList},
    life::{Area, Cells, Offset, Pattern, Pos, Universe, arbitrary, naive},
};

fn stamp(name: &str, x: i64, y: i64) -> Cells {
    library::find(name).unwrap().stamp_cells().live.placed_at(Pos::new(x, y))
}

fn with(board: &Pattern, piece: &Cells) -> Pattern {
    let mut board = board.clone();
    board.live_mut().add(piece);
    board
}

fn after(board: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(board);
    universe.advance(generations).unwrap();
    universe.pattern()
}

fn aim(board: &Pattern, piece: &Cells) -> (AimSearch, Vec<Shot>) {
    let mut search = AimSearch::new(board.clone(), piece, 1000).unwrap();
    let shots = search.run(|| false).unwrap();
    (search, shots)
}

fn list(board: &Pattern, piece: &Cells) -> ShotList {
    let (search, shots) = aim(board, piece);
    ShotList::new(shots, &search)
}

fn ways(list: &ShotList) -> BTreeMap<&str, usize> {
    list.0.iter().map(|group| (&*group.label, group.ways.len())).collect()
}

/// Returns `board` with the first shot that has this `label`.
fn with_shot(board: &Pattern, piece: &Cells, label: &str) -> Pattern {
    let list = list(board, piece);
    let group = list.0.iter().find(|group| group.label == label);
    let shot = &group.unwrap_or_else(|| panic!("no {label} in {:?}", ways(&list))).ways[0];
    with(&board.with_cells(board.live().without(&shot.erased)), &shot.cells)
}

fn by_apgcode(counts: &[ObjectCount]) -> BTreeMap<String, u64> {
    counts.iter().map(|entry| (entry.example.apgcode().into(), entry.count)).collect()
}

/// The numbers are those of the Life Lexicon's entry "2-glider collision".
#[test]
fn two_gliders_collide_in_71_ways() {
    let board = Pattern::from(stamp("glider", 0, 0));
    for piece in [stamp("glider", 20, 10), stamp("glider", -4, 3)] {
        let list = list(&board, &piece);
        let ways = ways(&list);
        assert_eq!(ways.values().sum::<usize>(), 71, "{ways:?}");
        for (label, count) in [
            ("Both vanish", 28),
            ("A block", 6),
            ("A pond", 2),
            ("A blinker", 3),
            ("A glider", 2),
            ("A beehive", 1),
            ("A boat", 1),
            ("A loaf", 1),
            ("An eater", 1),
        ] {
            assert_eq!(ways[label], count, "{label}");
        }
    }
}

#[test]
fn every_listed_result_is_what_the_board_comes_to() {
    for (target, rule) in [
        ("glider", "B3/S23"),
        ("block", "B3/S23"),
        ("blinker", "B3/S23"),
        ("eater-1", "B3/S23"),
        ("loaf", "B36/S23"),
    ] {
        let board = Pattern::from(stamp(target, 0, 0)).with_rule(rule.parse().unwrap());
        let (search, shots) = aim(&board, &stamp("glider", -12, -10));
        let mut settled = 0;
        for Shot { cells, outcome, .. } in shots {
            let start = with(&board, &cells);
            let AimOutcome::Settles { survives, removed, added } = outcome else {
                let lifespan = start.identify().unwrap().lifespan;
                assert!(lifespan > search.generations - 200, "{target}: {lifespan}");
                continue;
            };
            let mut expected = by_apgcode(&added);
            let is_target_left = removed.is_empty();
            for kept in [is_target_left.then_some(&*board.live()), survives.then_some(&cells)]
                .into_iter()
                .flatten()
            {
                let alone = board.with_cells(kept.clone()).identify().unwrap();
                *expected.entry(alone.objects()[0].example.apgcode().into()).or_default() += 1;
            }
            let end = Census::take(&after(&start, search.generations), 64, u64::MAX);
            assert_eq!((by_apgcode(&end.counts()), end.changing_cells), (expected, 0), "{target}");
            settled += 1;
        }
        assert!(settled > 5, "{target}: {settled}");
    }
}

#[test]
fn no_lane_to_a_still_life_is_left_out() {
    // With a second object far away, each way is tried from every side.
    let board = with(&stamp("boat", 0, 0).into(), &stamp("block", 900, 0));
    let (_, shots) = aim(&board, &stamp("glider", -12, -12));
    // The naive rule tries every lane from one side, and the boat has four sides.
    let hits = board.rule.lattice().rotations().flat_map(|turn| {
        let board = &board;
        (-10..=10).filter(move |&lane| {
            let glider = turn
                .apply_to_cells(&naive::drawn(naive::GLIDER).moved(Offset::new(lane - 20, -20)));
            let end = (0..160).fold(with(board, &glider), |pattern, _| naive::step(&pattern));
            end.live() != with(board, &after(&glider.into(), 160).live()).live()
        })
    });
    assert_eq!(shots.len(), hits.count());
}

#[test]
fn a_guns_lane_is_known_before_its_first_glider_is_out() {
    let gun = Pattern::from(stamp("gosper-glider-gun", 0, 0));
    let lanes = lanes_of(&flights_ahead(&gun, 1000), gun.edges);
    let later = after(&gun, 600).into_live();
    let gliders = Cells::from_iter(later.iter().filter(|cell| cell.y > 20));
    assert!(gliders.population() > 80 && gliders.without(&lanes).is_empty());
    assert!(lanes.iter().all(|cell| (cell.x - cell.y - 14).abs() <= 3));
}

/// Returns whether the population stays within bounds for a long time.
fn is_bounded(board: &Pattern) -> bool {
    after(board, 6000).population() == after(board, 3000).population()
}

#[test]
fn an_eater_is_aimed_at_a_stream_before_it_flows_and_while_it_does() {
    for age in [0, 300, 311, 322] {
        let gun = after(&stamp("gosper-glider-gun", 0, 0).into(), age);
        let eaten = with_shot(&gun, &stamp("eater-1", 44, 24), "Eats the stream");
        assert!(is_bounded(&eaten), "{age}");
        let near = |time| after(&eaten, time).live().within(Area::of_cell(Pos::ORIGIN).grown(80));
        assert_eq!(near(900), near(930), "{age}");
    }
}

#[test]
fn a_gun_is_aimed_at_an_eater() {
    let eater = Pattern::from(stamp("eater-1", 0, 0));
    assert!(is_bounded(&with_shot(
        &eater,
        &stamp("gosper-glider-gun", -50, -30),
        "Eats the stream"
    )));
}

#[test]
fn a_snark_is_too_slow_for_a_gosper_gun_but_turns_a_slower_stream_either_way() {
    let snark = stamp("snark", 50, 40);
    let fast = list(&stamp("gosper-glider-gun", 0, 0).into(), &snark);
    assert!(fast.0[0].label.starts_with("Turns one spaceship, but this stream is too fast"));
    assert!(ways(&fast).keys().all(|label| !label.starts_with("Turns the stream")));
    let simkin = Pattern::from(stamp("simkin-glider-gun", 0, 0));
    let lane = lanes_of(&flights_ahead(&simkin, 1000), simkin.edges);
    let on_lane = lane.iter().find(|cell| cell.y.abs() == 70).unwrap();
    let sparse = list(&simkin, &snark.placed_at(on_lane));
    assert_eq!(
        ways(&sparse).keys().filter(|label| label.starts_with("Turns the stream")).count(),
        2
    );

    let slow = Pattern::from(stamp("p60-gun", 0, 0));
    let list = list(&slow, &snark);
    let turns =
        Vec::from_iter(list.0.iter().filter(|group| group.label.starts_with("Turns the stream")));
    assert_eq!(turns.len(), 2, "{:?}", ways(&list));
    let original = slow.identify().unwrap().growth.unwrap().emits[0].example.cycle().displacement;
    for group in turns {
        let growth = with(&slow, &group.ways[0].cells).identify().unwrap().growth.unwrap();
        let Offset { dx, dy } = growth.emits[0].example.cycle().displacement;
        assert_eq!((growth.cycle.period, dx * original.dx + dy * original.dy), (60, 0));
        assert_eq!([dy < 0, dx < 0], ["up", "left"].map(|word| group.label.contains(word)));
    }
}

#[test]
fn a_gosper_guns_stream_is_thinned_and_sent_round_a_snark_into_an_eater() {
    let gun = Pattern::from(stamp("gosper-glider-gun", 0, 0));
    let thinned =
        with_shot(&gun, &stamp("gosper-glider-gun", 30, 60), "Thins the stream: eats 1 in 2");
    let turned = with_shot(&thinned, &stamp("snark", 130, 116), "Turns the stream up and right");
    let done = with_shot(&turned, &stamp("eater-1", 190, 80), "Eats the stream");
    assert!(!is_bounded(&turned));
    assert_eq!(after(&done, 3000).live(), after(&done, 3060).live());
}

proptest! {
    #![proptest_config(arbitrary::config(12))]
    /// Any cells are aimed at any others, and the first shots are checked by the naive rule.
    #[test]
    fn a_shot_that_settles_has_the_listed_population_under_any_rule(
        rule in prop::sample::select(&["B3/S23:T40,30", "B3/S23:P40,30", "B36/S125", "B2/S34H", "B2/S", "B3/S2-i34q", "B017/S01"][..]),
        piece in arbitrary::scatter(2),
        is_glider in any::<bool>(),
    ) {
        let board = Pattern::new(stamp("block", 0, 0), rule.parse().unwrap(), 0);
        let piece = if is_glider { stamp("glider", -9, -9) } else { piece.moved(Offset::new(-9, -9)) };
        let Ok(mut search) = AimSearch::new(board.clone(), &piece, 100) else { return Ok(()) };
        for Shot { cells, outcome, .. } in (0..3).flat_map(|_| search.run(|| true).unwrap()).collect::<Vec<_>>() {
            let AimOutcome::Settles { survives: false, removed, added } = outcome else { continue };
            let end = search.generations;
            let population = |start: Pattern| (0..end).fold(start, |now, _| naive::step(&now)).population();
            let cells_in = |counts: &[ObjectCount]| {
                counts.iter().map(|entry| entry.count as u128 * entry.example.cells_at(end).count() as u128).sum::<u128>()
            };
            prop_assert_eq!(population(with(&board, &cells)) + cells_in(&removed), population(board.clone()) + cells_in(&added));
        }
    }
}

#[test]
fn a_snark_goes_into_a_flowing_stream_in_place_of_the_gliders_in_its_way() {
    let gun = after(&stamp("p60-gun", 0, 0).into(), 700);
    let on_lane = gun.live().iter().find(|cell| cell.y > 80).unwrap();
    let list = list(&gun, &stamp("snark", on_lane.x, on_lane.y));
    let turns = list.0.iter().filter(|group| group.label.starts_with("Turns the stream"));
    let shots = Vec::from_iter(turns.map(|group| &group.ways[0]));
    assert_eq!(shots.len(), 2, "{:?}", ways(&list));
    for Shot { cells, erased, .. } in shots {
        let board = with(&gun.with_cells(gun.live().without(erased)), cells);
        let near = |time| after(&board, time).live().within(Area::of_cell(on_lane).grown(40));
        assert!(erased.population() % 5 == 0 && near(1200) == near(1260));
    }
}
