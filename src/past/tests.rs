//! Holds the search against brute force and against the naive counter.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

use super::{
    search::{FIRST_MARGIN, MAX_CELLS, WIDEST_OPEN_MARGIN},
    *,
};
use crate::{
    cancel, library,
    life::{Area, Boundary, Cells, Edges, MemoryLimit, Pattern, Pos, Ruleset, Size, board, naive},
    progress::Progress,
};

/// No test comes near this, so none depends on the machine's speed.
const AN_HOUR: Duration = Duration::from_secs(3600);

fn search(present: &Pattern, generations: u64) -> Search {
    Search::new(present.clone(), generations, MemoryLimit::DEFAULT).unwrap()
}

fn find(present: &Pattern, generations: u64, known: &[Cells]) -> Result<Pattern, NoPast> {
    search(present, generations).find(known, Clock::start(AN_HOUR, &Progress::default()))
}

fn after(past: &Pattern, generations: u64) -> Pattern {
    (0..generations).fold(past.clone(), |board, _| naive::step(&board))
}

/// Returns the walled board that has a live cell for each set bit, in reading order.
fn walled(size: Size, bits: u32) -> Pattern {
    let edges = Edges::new(Boundary::Wall, size);
    let cells = (0..).zip(edges.area().positions()).filter(|(bit, _)| bits >> bit & 1 == 1);
    Pattern { edges, ..Cells::from_iter(cells.map(|(_, cell)| cell)).into() }
}

/// Returns the next generation of every walled board, by the plain reference.
fn all_successors(Size { width, height }: Size) -> Vec<u32> {
    let successor = |bits: u32| {
        let row = |y| (0..width).map(|x| (bits >> (y * width + x) & 1) as u8).collect();
        let next = board::next_generation(&Vec::from_iter((0..height).map(row))).unwrap();
        (0..).zip(next.concat()).map(|(bit, cell)| u32::from(cell) << bit).sum()
    };
    (0..1 << (width * height)).map(successor).collect()
}

#[test]
fn a_walled_board_up_to_four_by_four_has_a_past_exactly_if_brute_force_finds_one() {
    // Debug builds leave out the 73,728 largest boards, which release builds solve quickly.
    let max_cells = if cfg!(debug_assertions) { 9 } else { 16 };
    let sizes = (1..=4).flat_map(|width| (1..=4).map(move |height| Size::new(width, height)));
    for size in sizes.filter(|size| size.cell_count() <= max_cells) {
        let successors = all_successors(size);
        let reachable = BTreeSet::from_iter(successors.iter().copied());
        (0..successors.len() as u32).into_par_iter().for_each(|bits| {
            let present = walled(size, bits);
            match find(&present, 1, &[]) {
                Ok(past) => assert_eq!(after(&past, 1).live(), present.live()),
                Err(error) => {
                    assert_eq!(error, NoPast::Impossible { generations: 1, has_edges: true });
                    assert!(!reachable.contains(&bits), "{size:?} {bits:b}");
                }
            }
        });
    }
}

#[test]
fn asking_for_another_lists_every_past_and_asking_for_fewer_ends_at_the_least() {
    let size = Size::new(3, 3);
    let successors = all_successors(size);
    let mut pasts: HashMap<u32, Vec<u32>> = HashMap::new();
    (0..512).for_each(|bits| {
        pasts.entry(successors[successors[bits as usize] as usize]).or_default().push(bits)
    });
    for bits in 0..512 {
        let present = walled(size, bits);
        let mut found = Vec::new();
        let error = loop {
            match find(&present, 2, &found) {
                Ok(past) => found.push(past.into_live()),
                Err(error) => break error,
            }
        };
        let Some(expected) = pasts.get(&bits) else {
            assert_eq!(
                (found.len(), error),
                (0, NoPast::Impossible { generations: 2, has_edges: true })
            );
            continue;
        };
        assert_eq!((found.len(), error), (expected.len(), NoPast::NoOther));
        assert!(expected.iter().all(|&bits| found.contains(&walled(size, bits).live())));

        let progress = Progress::default();
        let clock = Clock::start(AN_HOUR, &progress);
        let largest = found.iter().max_by_key(|past| past.population()).unwrap();
        let least = match search(&present, 2).find_smaller(largest, clock) {
            Ok(smaller) => smaller.into_live(),
            Err(_) => largest.clone(),
        };
        let fewest = expected.iter().map(|bits| bits.count_ones()).min().unwrap();
        assert_eq!(least.population(), u64::from(fewest), "{bits:b}");
        let error = search(&present, 2).find_smaller(&least, clock).unwrap_err();
        assert_eq!(error, NoPast::NoneSmaller { margin: FIRST_MARGIN });
    }
}

#[test]
fn what_a_soup_became_has_a_past_under_any_rule_and_edges() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let rules = [
        "B3/S23",
        "B36/S23",
        "B2/S",
        "B2-a/S12",
        "B2/S34H",
        "B13/S01V",
        "B013/S2",
        "B0123478/S34678",
    ];
    let edges =
        ["", ":P7,5", ":T6,5", ":T2,1", ":T6+2,5", ":K6*,5", ":K6*+1,4", ":C6,5", ":S5", ":T0,4"];
    for (rule, edges) in rules.iter().flat_map(|rule| edges.map(|edges| (rule, edges))) {
        let ruleset: Ruleset = format!("{rule}{edges}").parse().unwrap();
        let room = Area::centred(Size::new(4, 4)).intersection(ruleset.edges.area()).unwrap();
        let soup = Cells::from_iter(room.positions().filter(|_| random.random_ratio(2, 5)));
        let generations = random.random_range(1..=2);
        let start = Pattern::new(soup, ruleset, random.random_range(0..2));
        let mut present = after(&start, generations);
        // A board that is opened afresh has no generations before it.
        present.generation %= 2;
        let past =
            find(&present, generations, &[]).unwrap_or_else(|error| panic!("{ruleset}: {error}"));
        assert_eq!(after(&past, generations).live(), present.live(), "{ruleset}");
    }
}

#[test]
fn only_a_proof_is_called_a_garden_of_eden() {
    let proved = Err(NoPast::Impossible { generations: 1, has_edges: false });
    // Nothing is born under this rule, and a cell survives only with eight neighbours.
    let shrinking =
        |picture| Pattern::from(naive::drawn(picture)).with_rule("B/S8".parse().unwrap());
    assert!(find(&shrinking("O...O"), 1, &[]).is_ok());
    assert_eq!(find(&shrinking("O.O"), 1, &[]), proved);
    assert_eq!(find(library::find("garden-of-eden").unwrap().pattern(), 1, &[]), proved);

    // Under this rule, a finite row grows at both ends. An endless one need not.
    let lone = Pattern::from(naive::drawn("O")).with_rule("B1357/S1357".parse().unwrap());
    let tiny = Pattern { edges: "T0,1".parse().unwrap(), ..lone };
    let error = find(&tiny, 1, &[]).unwrap_err();
    assert_eq!(error, NoPast::NoneWithin { margin: WIDEST_OPEN_MARGIN, has_others: false });

    let progress = Progress::default();
    let glider = Pattern::from(naive::drawn(naive::GLIDER));
    let error = search(&glider, 3).find(&[], Clock::start(Duration::ZERO, &progress)).unwrap_err();
    assert!(matches!(error, NoPast::GaveUp { none_within: None, .. }), "{error}");
}

#[test]
fn a_large_board_or_a_rule_with_dying_states_is_refused_and_a_cancelled_search_stops() {
    let row = |length| Pattern::from(Cells::from_iter((0..length).map(|x| Pos::new(x, 0))));
    assert_eq!(find(&row(10_000), 1, &[]), Err(NoPast::TooLarge(MAX_CELLS)));
    let refusal = |pattern| Search::new(pattern, 1, MemoryLimit::DEFAULT).err();
    assert_eq!(refusal(row(100_000)), Some(NoPast::TooLarge(MAX_CELLS)));
    assert_eq!(refusal(row(3).with_rule("B2/S/C3".parse().unwrap())), Some(NoPast::ManyStates));

    let search = search(&row(40), 3);
    assert!(cancel::run_cancelled(|job| search.find(&[], Clock::start(AN_HOUR, job))).is_none());
}
