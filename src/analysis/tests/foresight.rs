//! Tests Foresight's predictions against the naive counter.

use std::collections::BTreeSet;

use super::*;
use crate::{library, life::Pos};

const AHEAD: u64 = 300;

fn foresee(board: &Pattern, piece: &Cells) -> Foresight {
    Foresight::compute(board, &Cells::default(), piece, AHEAD, u64::MAX).unwrap()
}

fn codes(counts: &[ObjectCount]) -> Vec<(&str, u64)> {
    counts.iter().map(|entry| (entry.example.apgcode(), entry.count)).collect()
}

fn naive_run(pattern: Pattern) -> Vec<Pattern> {
    std::iter::successors(Some(pattern), |board| Some(naive::step(board)))
        .take(AHEAD as usize + 1)
        .collect()
}

#[test]
fn each_prediction_is_what_then_happens() {
    let seen = std::cell::RefCell::new(BTreeSet::new());
    let pieces = select(&[naive::GLIDER, naive::GLIDER, ".O..O/O/O...O/OOOO", "OOO/.O.", "OO/OO"]);
    let targets = select(&["OO/OO", "OOO", "OO/O.O/..O/..OO", "OOO/O/.O", ".OO./O..O/.OO."]);
    let edges = select(&["P0", "P0", "T60,50"]);
    proptest!(arbitrary::config(70), |(piece in pieces, target in targets, edges in edges, lane in -8..9i64, age in 0..4u64)| {
        let board = Pattern { edges: edges.parse().unwrap(), ..after(naive::drawn(target), age) };
        let piece = naive::drawn(piece).moved(Offset::new(lane - 9, -9));
        let foresight = foresee(&board, &piece);
        let both = board.with_cells(board.live().symmetric_difference(&piece));
        let without = naive_run(board.clone());
        let with = naive_run(both.clone());

        let gained: Vec<Cells> = with.iter().zip(&without).map(|(a, b)| a.live().without(&b.live())).collect();
        prop_assert_eq!(&foresight.path, &gained.iter().flat_map(Cells::iter).collect());
        prop_assert_eq!(Some(&foresight.gained), gained.last());
        let end = &with[AHEAD as usize];
        let end_without = &without[AHEAD as usize];
        prop_assert_eq!(&foresight.lost, &end_without.live().without(&end.live()));

        let count = |board: &Pattern| counts(&Census::take(board, 64, u64::MAX));
        match &foresight.outcome {
            ReactionOutcome::Misses { .. } => {
                seen.borrow_mut().insert("misses");
                let alone = naive_run(board.with_cells(piece.clone()));
                prop_assert!(alone.iter().zip(&gained).all(|(piece, gained)| *piece.live() == *gained));
                prop_assert!(foresight.lost.is_empty());
            }
            ReactionOutcome::Settles { since, removed, added, .. } => {
                seen.borrow_mut().insert(if added.is_empty() { "vanishes" } else { "leaves" });
                let mut expected = std::collections::BTreeMap::from_iter(count(end_without));
                codes(removed).into_iter().for_each(|(code, count)| *expected.get_mut(code).unwrap() -= count);
                codes(added).into_iter().for_each(|(code, count)| *expected.entry(code.into()).or_default() += count);
                expected.retain(|_, count| *count > 0);
                prop_assert_eq!(expected, count(end).into_iter().collect());
                if foresight.is_final {
                    prop_assert_eq!(*since, board.generation + identified(both).lifespan);
                }
            }
            _ => prop_assert!(!foresight.is_final),
        }
        if foresight.is_final {
            let objects = Census::take(end, 64, u64::MAX);
            let far = after(end.clone(), 3000);
            prop_assert_eq!(objects.cells_at(far.generation, far.edges), far.into_live());
        }
    });
    assert_eq!(seen.into_inner(), ["leaves", "misses", "vanishes"].into());
}

#[test]
fn nothing_is_claimed_beyond_the_generations_run() {
    let block = Pattern::from(naive::drawn("OO/OO").moved(Offset::new(200, 200)));
    let far = foresee(&block, &naive::drawn(naive::GLIDER));
    assert!(matches!(far.outcome, ReactionOutcome::Misses { travels: true }) && !far.is_final);
    let chaotic = foresee(&block, &naive::drawn(naive::R_PENTOMINO));
    assert!(
        matches!(chaotic.outcome, ReactionOutcome::StillChanging)
            && chaotic.generations_run == AHEAD
    );
    let low_effort =
        Foresight::compute(&block, &Cells::default(), &naive::drawn(naive::ACORN), AHEAD, 200);
    assert!(low_effort.unwrap().generations_run < AHEAD);
}

#[test]
fn a_gun_and_an_eater_run_steadily_whichever_is_the_piece() {
    let gun = library::find("gosper-glider-gun").unwrap().pattern().live().placed_at(Pos::ORIGIN);
    let eater = naive::drawn("OO/O.O/..O/..OO").moved(Offset::new(38, 24));
    for (board, piece) in [(&gun, &eater), (&eater, &gun)] {
        let foresight = foresee(&board.clone().into(), piece);
        let ReactionOutcome::SteadyStream { removed, added } = &foresight.outcome else {
            panic!("{:?}", foresight.outcome)
        };
        let ships = |cells: Cells| {
            Census::take(&after(cells, AHEAD), 4, u64::MAX).spaceships().count() as u64
        };
        let eaten = ships(gun.clone()) - ships(gun.symmetric_difference(&eater));
        assert_eq!((codes(removed), codes(added)), (vec![("xq4_153", eaten)], vec![]));
    }
}

#[test]
fn a_gun_is_reported_as_destroyed_exactly_when_it_is() {
    let gun = library::find("gosper-glider-gun").unwrap().pattern().live().placed_at(Pos::ORIGIN);
    let eater = naive::drawn("OO/O.O/..O/..OO").moved(Offset::new(38, 24));
    let gun_area = gun.bounds().unwrap();
    let mut destroyed_count = 0;
    for (x, y) in [(9, 6), (27, 6), (3, 2), (18, 10), (30, 15), (34, 21), (10, -9), (60, 46)] {
        let block = naive::drawn("OO/OO").moved(Offset::new(x, y));
        for (board, piece) in
            [(&gun, &block), (&block, &gun), (&gun.symmetric_difference(&eater), &block)]
        {
            let mut both = board.clone();
            both.add(piece);
            let [intact, then] =
                [&gun, &both].map(|cells| after(cells.clone(), AHEAD).live().within(gun_area));
            let outcome = foresee(&board.clone().into(), piece).outcome;
            let is_destroyed = matches!(&outcome, ReactionOutcome::DestroysEmitters(emitters) if emitters.len() == 1);
            assert_eq!(is_destroyed, !intact.without(&then).is_empty(), "{x} {y}");
            destroyed_count += u32::from(is_destroyed);
        }
    }
    assert!((6..=18).contains(&destroyed_count), "{destroyed_count}");
}
