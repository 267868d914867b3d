use std::collections::BTreeSet;

use super::*;
use crate::{library, life::Pos};

const AHEAD: u64 = 300;

fn foresee(board: &Pattern, piece: &Cells) -> Foresight {
    Foresight::compute(board, &Cells::default(), piece, AHEAD, u64::MAX).unwrap()
}

fn codes(tallies: &[ObjectCount]) -> Vec<(&str, u64)> {
    tallies.iter().map(|tally| (tally.example.apgcode(), tally.count)).collect()
}

fn naive_run(pattern: Pattern) -> Vec<Pattern> {
    std::iter::successors(Some(pattern), |board| Some(naive::step(board)))
        .take(AHEAD as usize + 1)
        .collect()
}

#[test]
fn each_forecast_is_what_then_happens() {
    let seen = std::cell::RefCell::new(BTreeSet::new());
    let pieces = select(&[naive::GLIDER, naive::GLIDER, ".O..O/O/O...O/OOOO", "OOO/.O.", "OO/OO"]);
    let targets = select(&["OO/OO", "OOO", "OO/O.O/..O/..OO", "OOO/O/.O", ".OO./O..O/.OO."]);
    let edges = select(&["P0", "P0", "T60,50"]);
    proptest!(arbitrary::config(70), |(piece in pieces, target in targets, edges in edges, lane in -8..9i64, age in 0..4u64)| {
        let board = Pattern { edges: edges.parse().unwrap(), ..after(naive::drawn(target), age) };
        let piece = naive::drawn(piece).moved(Offset::new(lane - 9, -9));
        let foresight = foresee(&board, &piece);
        let both = board.with_cells(board.cells.symmetric_difference(&piece));
        let (without, with) = (naive_run(board.clone()), naive_run(both.clone()));

        let gained: Vec<Cells> = with.iter().zip(&without).map(|(a, b)| a.cells.without(&b.cells)).collect();
        prop_assert_eq!(&foresight.path, &gained.iter().flat_map(Cells::iter).collect());
        prop_assert_eq!(Some(&foresight.gained), gained.last());
        let (end, end_without) = (&with[AHEAD as usize], &without[AHEAD as usize]);
        prop_assert_eq!(&foresight.lost, &end_without.cells.without(&end.cells));

        let count = |board: &Pattern| counts(&Census::take(board, 64, u64::MAX));
        match &foresight.outcome {
            ReactionOutcome::Misses { .. } => {
                seen.borrow_mut().insert("misses");
                let alone = naive_run(board.with_cells(piece.clone()));
                prop_assert!(alone.iter().zip(&gained).all(|(own, gained)| own.cells == *gained));
                prop_assert!(foresight.lost.is_empty());
            }
            ReactionOutcome::Settles { by, gone, come, .. } => {
                seen.borrow_mut().insert(if come.is_empty() { "vanishes" } else { "leaves" });
                let mut expected = std::collections::BTreeMap::from_iter(count(end_without));
                codes(gone).into_iter().for_each(|(code, count)| *expected.get_mut(code).unwrap() -= count);
                codes(come).into_iter().for_each(|(code, count)| *expected.entry(code.into()).or_default() += count);
                expected.retain(|_, count| *count > 0);
                prop_assert_eq!(expected, count(end).into_iter().collect());
                if foresight.is_final {
                    prop_assert_eq!(*by, board.generation + report(both).lifespan);
                }
            }
            _ => prop_assert!(!foresight.is_final),
        }
        if foresight.is_final {
            let objects = Census::take(end, 64, u64::MAX);
            let far = after(end.clone(), 3000);
            prop_assert_eq!(objects.cells_at(far.generation, far.edges), far.cells);
        }
    });
    assert_eq!(seen.into_inner(), ["leaves", "misses", "vanishes"].into());
}

#[test]
fn what_lies_beyond_the_reach_is_not_claimed() {
    let block = Pattern::from(naive::drawn("OO/OO").moved(Offset::new(200, 200)));
    let far = foresee(&block, &naive::drawn(naive::GLIDER));
    assert!(matches!(far.outcome, ReactionOutcome::Misses { travels: true }) && !far.is_final);
    let restless = foresee(&block, &naive::drawn(naive::R_PENTOMINO));
    assert!(
        matches!(restless.outcome, ReactionOutcome::StillChanging)
            && restless.generations_run == AHEAD
    );
    let hurried =
        Foresight::compute(&block, &Cells::default(), &naive::drawn(naive::ACORN), AHEAD, 200);
    assert!(hurried.unwrap().generations_run < AHEAD);
}

#[test]
fn a_gun_and_an_eater_run_steadily_whichever_is_in_hand() {
    let gun = library::find("gosper-glider-gun").unwrap().pattern.cells.placed_at(Pos::ORIGIN);
    let eater = naive::drawn("OO/O.O/..O/..OO").moved(Offset::new(38, 24));
    for (board, piece) in [(&gun, &eater), (&eater, &gun)] {
        let foresight = foresee(&board.clone().into(), piece);
        let ReactionOutcome::SteadyStream { gone, come } = &foresight.outcome else {
            panic!("{:?}", foresight.outcome)
        };
        let ships = |cells: Cells| {
            Census::take(&after(cells, AHEAD), 4, u64::MAX).spaceships().count() as u64
        };
        let eaten = ships(gun.clone()) - ships(gun.symmetric_difference(&eater));
        assert_eq!((codes(gone), codes(come)), (vec![("xq4_153", eaten)], vec![]));
    }
}

#[test]
fn a_gun_is_said_to_be_wrecked_just_when_it_is() {
    let gun = library::find("gosper-glider-gun").unwrap().pattern.cells.placed_at(Pos::ORIGIN);
    let eater = naive::drawn("OO/O.O/..O/..OO").moved(Offset::new(38, 24));
    let (body, mut wrecks) = (gun.bounds().unwrap(), 0);
    for (x, y) in [(9, 6), (27, 6), (3, 2), (18, 10), (30, 15), (34, 21), (10, -9), (60, 46)] {
        let block = naive::drawn("OO/OO").moved(Offset::new(x, y));
        for (board, piece) in
            [(&gun, &block), (&block, &gun), (&gun.symmetric_difference(&eater), &block)]
        {
            let mut both = board.clone();
            both.add(piece);
            let [intact, then] =
                [&gun, &both].map(|own| after(own.clone(), AHEAD).cells.within(body));
            let ending = foresee(&board.clone().into(), piece).outcome;
            let is_wrecked =
                matches!(&ending, ReactionOutcome::DestroysEmitters(own) if own.len() == 1);
            assert_eq!(is_wrecked, !intact.without(&then).is_empty(), "{x} {y}");
            wrecks += u32::from(is_wrecked);
        }
    }
    assert!((6..=18).contains(&wrecks), "{wrecks}");
}
