//! Tests of the search against `identify`, the naive counter, and what apgsearch has found.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::{
    analysis::{Behaviour, ObjectKind},
    library::{self, Rarity},
    life::{Area, Cells, Condition, Offset, Pattern, Pos, Size, SoupGrid, arbitrary, naive},
};

type Counts = BTreeMap<String, u64>;

fn counts_of<'a>(apgcodes: impl Iterator<Item = &'a str>) -> Counts {
    let mut counts = Counts::new();
    apgcodes.for_each(|apgcode| *counts.entry(apgcode.into()).or_default() += 1);
    counts
}

fn search(root: &str, symmetry: &str, rule: &str) -> Search {
    Search::new(root.into(), symmetry.parse().unwrap(), rule.parse().unwrap()).unwrap()
}

fn tally_of(search: &Search, indices: Range<u64>) -> Tally {
    search.run(indices, Some(0), |_, _| ControlFlow::Continue(()))
}

/// Checks a pattern's objects and lifespan against those that `identify` finds.
fn assert_as_identified(runner: &mut SoupRunner, cells: &[Pos], name: &str) {
    let pattern = Pattern::from(Cells::from_iter(cells.iter().copied())).with_rule(runner.rule());
    let expected = pattern.identify().unwrap();
    let fate = runner.fate_of(cells);
    let Fate::Settles { census, by } = &fate else {
        return assert_eq!(expected.behaviour, Behaviour::Unsettled, "{name}");
    };
    let objects = expected.census.objects.iter().map(|object| object.apgcode());
    assert_eq!(counts_of(fate.apgcodes()), counts_of(objects), "{name}");
    assert_eq!(runner.lifespan_of(cells, census, *by), expected.lifespan, "{name}");
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn the_soup_grid_agrees_with_the_naive_counter(
        soup in arbitrary::soup(Area::centred(Size::new(20, 40)), 0.4),
        place in arbitrary::position(90),
        spark in arbitrary::scatter(30),
        rule in arbitrary::two_state_rule().prop_filter("no B0", |rule| !rule.lives(false, 0)),
    ) {
        let mut grid = SoupGrid::new(rule);
        grid.set(&[Pos::new(1, 1), Pos::new(300, -200)], true);
        grid.clear();
        let mut board = Pattern { rule, ..Pattern::default() };
        for cells in [soup, spark].map(|cells| cells.moved(place - Pos::ORIGIN)) {
            grid.set(&Vec::from_iter(cells.iter()), true);
            board.live_mut().add(&cells);
            prop_assert!(grid.advance(6));
            board = (0..6 * SoupGrid::STEP).fold(board, |board, _| naive::step(&board));
            prop_assert_eq!(&Cells::from_iter(grid.cells_within(Area::WORLD)), &*board.live());
            let part = Area::from_corner(place, Size::new(33, 7));
            prop_assert_eq!(grid.bounds_within(part), board.live().within(part).bounds());
        }
    }
}

#[test]
fn each_soup_ends_as_identify_says_under_any_rule_and_symmetry() {
    let others = [
        "B36/S23",
        "B3/S2-i34q",
        "B368/S245",
        "B2-a/S12",
        "B2/S34H",
        "B0123478/S01234678",
        "B03/S23",
    ];
    let cases = [("C1", "Life", 150), ("D8_1", "Life", 15), ("C2_2", "Life", 15)];
    for (symmetry, rule, soups) in cases.into_iter().chain(others.map(|rule| ("C1", rule, 8))) {
        let search = search("t", symmetry, rule);
        let mut runner = SoupRunner::new(search.rule(), Effort::FULL);
        for soup in (0..soups).map(|index| search.soup(index)) {
            assert_as_identified(&mut runner, &soup.cells(), &format!("{soup} {rule}"));
        }
    }
}

#[test]
fn a_spaceship_that_is_off_the_grid_still_hits_what_is_in_its_way() {
    let ship = |name| library::find(name).unwrap().pattern().live().into_owned();
    let glider = naive::drawn(".O./..O/OOO");
    let targets = [
        naive::drawn("OO/OO"),
        naive::drawn("OOO/O../.O."),
        naive::drawn(naive::R_PENTOMINO),
        naive::drawn("O..O./....O/O...O/.OOOO").moved(Offset::new(-60, 0)),
        ship("pulsar"),
    ];
    let mut runner = SoupRunner::new(Rule::LIFE, Effort::FULL);
    for (index, target) in targets.iter().enumerate() {
        for lane in -7..7 {
            let target = target.moved(Offset::new(60 + lane, 60));
            let cells: Vec<Pos> = glider.iter().chain(target.iter()).collect();
            assert_as_identified(&mut runner, &cells, &format!("target {index}, lane {lane}"));
        }
    }
}

/// The counts are apgsearch's, for the same seeds.
#[test]
fn soups_are_catagolues_own() {
    let found = |symmetry| {
        let search = search("k_lifescope", symmetry, "Life");
        let fate = SoupRunner::new(Rule::LIFE, Effort::FULL).fate_of(&search.soup(1).cells());
        let counts = counts_of(fate.apgcodes());
        (fate.apgcodes().count(), counts.get("xs4_33").copied().unwrap_or(0))
    };
    // All objects, and the blocks among them.
    let expected = [
        (21, 8),
        (22, 4),
        (20, 4),
        (42, 14),
        (16, 0),
        (12, 0),
        (94, 34),
        (90, 29),
        (6, 4),
        (8, 4),
        (26, 18),
        (202, 54),
        (28, 8),
        (16, 0),
        (20, 8),
        (12, 0),
    ];
    assert_eq!(SoupSymmetry::ALL.map(|symmetry| found(symmetry.name())), expected);

    // The SHA-256 of "abc" begins with BA 78.
    let cells = CatagolueSoup::named("soup:abc").unwrap().unwrap().pattern(Rule::LIFE);
    assert!(cells.live().to_rows(Area::centred(Size::new(16, 16)))[0].starts_with("O.OOO.O..OOOO"));
}

#[test]
fn a_soups_name_is_read_as_it_is_written_or_refused() {
    let read = |name| CatagolueSoup::named(name).map(|soup| soup.map(|soup| soup.to_string()).ok());
    for name in ["soup:k_Ab1", "soup:D8_1/x", "soup:D2_+1/é"] {
        assert_eq!(read(name), Some(Some(name.into())));
    }
    assert_eq!(read(" Soup:c1/Ab\n"), Some(Some("soup:Ab".into())));
    assert_eq!(read("soup:D2_ 1/a"), Some(Some("soup:D2_+1/a".into())));
    for name in ["soup:", "soup:D9/a", "soup:C1/", "soup:a b", "soup:C1/a/b"] {
        assert_eq!(read(name), Some(None), "{name}");
    }
    assert_eq!([read("soup"), read("soupé.rle")], [None, None]);
}

#[test]
fn tallies_of_parts_merge_into_the_tally_of_the_whole() {
    let search = search("t", "C1", "Life");
    let mut merged = tally_of(&search, 0..7);
    merged.merge(tally_of(&search, 7..60));
    let mut lifespans = Vec::new();
    let whole = search.run(0..60, None, |result, _| {
        lifespans.extend(result.lifespan);
        ControlFlow::Continue(())
    });
    assert_eq!(merged, whole);
    lifespans.sort_unstable();
    assert!(
        whole.longest.iter().map(|soup| soup.lifespan).eq(lifespans.into_iter().rev().take(10))
    );
}

#[test]
fn what_grows_is_told_apart_and_the_switch_engines_have_catagolues_codes() {
    let mut runner = SoupRunner::new(Rule::LIFE, Effort::FULL);
    let mut codes_of = |name| {
        let cells = library::find(name).unwrap().pattern().live().placed_at(Pos::ORIGIN);
        let fate = runner.fate_of(&Vec::from_iter(cells.iter()));
        assert!(matches!(fate, Fate::Emits(_)), "{name}");
        String::from_iter(fate.apgcodes().map(|code| &code[..10]))
    };
    assert_eq!(codes_of("five-by-five-seed"), "yl144_1_16");
    assert_eq!(codes_of("time-bomb"), "yl384_1_59");
    assert_eq!(codes_of("gosper-glider-gun"), "");

    let seeds = tally_of(&search("t", "C1", "Seeds"), 0..5);
    assert!(seeds.is_explosive() && seeds.growing.soups == [0, 1, 2, 3, 4]);
}

#[test]
fn rarity_is_catagolues_and_only_for_life() {
    let rarity = |apgcode| Rarity::of(apgcode, Rule::LIFE).unwrap().to_string();
    // Catagolue gives these as 30.9%, 0.0128% and 0.0000259% of all objects.
    assert_eq!(rarity("xs4_33"), "1 in 3");
    assert_eq!(rarity("xq4_6frc"), "1 in 7,800");
    assert_eq!(rarity("xs13_g88m96z121"), "1 in 3.9 million");
    assert_eq!(rarity("xp2_31ago"), "rarer than 1 in 10 million");
    assert_eq!(Rarity::of("xs4_33", "HighLife".parse().unwrap()), None);
    assert_eq!(library::common_objects().len(), 100);
}

#[test]
fn a_surprise_is_a_new_rule_whose_soup_settles_and_whose_finds_are_real() {
    let surprises = [1, 2, 3].map(Surprise::find);
    assert_ne!(surprises[0].rule, surprises[1].rule);
    for Surprise { rule, spaceships, oscillators, soup } in surprises {
        let identified = soup.pattern(rule).identify().unwrap();
        assert!(identified.behaviour != Behaviour::Unsettled && identified.lifespan > 60, "{rule}");
        assert!(!spaceships.is_empty() && !oscillators.is_empty());
        for object in spaceships.iter().chain(&oscillators) {
            let start = Pattern::from(Cells::from_iter(object.cells_at(0))).with_rule(rule);
            let cycle = object.cycle();
            let later = (0..cycle.period).fold(start.clone(), |board, _| naive::step(&board));
            assert_eq!(*later.live(), start.live().moved(cycle.displacement), "{rule}");
            assert_eq!(ObjectKind::of(object.apgcode()).period(), Some(cycle.period));
        }
    }
}

#[test]
fn a_mutation_changes_one_condition_and_keeps_the_family() {
    for text in ["B3/S23", "B2/S34H", "345/2/4", "B3/S2-i34qHistory", "B2/S013V"] {
        let rule: Rule = text.parse().unwrap();
        for seed in 0..20 {
            let (condition, mutant) = mutation_of(rule, seed);
            let mut changed = Condition::all(rule.neighbourhood);
            changed.retain(|&each| rule.outcome_of(each) != mutant.outcome_of(each));
            assert_eq!(
                (changed, mutant.state_count()),
                (vec![condition], rule.state_count()),
                "{text}"
            );
            assert!(!mutant.lives(false, 0) && !mutant.lives(false, 1));
        }
    }
    let two_i = Condition::of_count(true, 2).letters().find(|each| each.to_string() == "S2i");
    assert_eq!(Rule::LIFE.with_switched(two_i.unwrap()).unwrap().to_string(), "B3/S2-i3");
}
