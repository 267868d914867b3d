//! Tests of periods, apgcodes, settling and cell fates, mostly against published results.

mod aim;
mod families;
mod foresight;
mod growth;

use std::cell::Cell;

use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    life::{Area, Cells, Offset, Orientation, Pattern, Pos, Universe, arbitrary, naive},
    progress::Progress,
};

fn identified(pattern: impl Into<Pattern>) -> Identification {
    identify(&pattern.into(), IdentifyLimits::DEFAULT, &Progress::default()).unwrap()
}

fn counts(census: &Census) -> Vec<(String, u64)> {
    census.counts().iter().map(|entry| (entry.example.apgcode().to_owned(), entry.count)).collect()
}

fn listed(expected: &[(&str, u64)]) -> Vec<(String, u64)> {
    expected.iter().map(|&(code, count)| (code.to_owned(), count)).collect()
}

fn after(pattern: impl Into<Pattern>, generations: u64) -> Pattern {
    let mut universe = Universe::new(&pattern.into());
    universe.advance(generations).unwrap();
    universe.pattern()
}

#[test]
fn objects_have_their_published_codes_in_any_phase_and_orientation() {
    for (picture, code, description) in [
        ("OO/OO", "xs4_33", "still life"),
        (".OO./O..O/.OO.", "xs6_696", "still life"),
        ("OO../O..O/..OO", "xs6_39c", "still life"),
        ("OO/O.O/.OO/...OO/...O.O/....OO", "xs12_g8o653z11", "still life"),
        ("OOO", "xp2_7", "period 2"),
        ("OO/O/...O/..OO", "xp2_318c", "period 2"),
        (naive::GLIDER, "xq4_153", "spaceship, c/4 diagonal"),
        (".O..O/O/O...O/OOOO", "xq4_6frc", "spaceship, c/2 orthogonal"),
        ("..O....O/OO.OOOO.OO/..O....O", "xp15_4r4z4r4", "period 15"),
    ] {
        for (orientation, phase) in crate::life::Lattice::Square
            .orientations()
            .flat_map(|orientation| (0..15).map(move |phase| (orientation, phase)))
        {
            let report =
                identified(after(orientation.apply_to_cells(&naive::drawn(picture)), phase));
            assert_eq!(counts(&report.census), listed(&[(code, 1)]));
            assert!(
                matches!(report.behaviour, Behaviour::Periodic(cycle) if cycle.to_string() == description)
            );
        }
    }
}

#[test]
fn oscillators_and_spaceships_have_their_published_statistics() {
    for (picture, stats) in [
        ("OOO", "3 cells, heat 4, volatility 0.80, mod 1"),
        ("O.O.O/O...O/O...O/O...O/O.O.O", "48 to 72 cells, heat 42.7, volatility 0.73, mod 3"),
        ("..O....O/OO.OOOO.OO/..O....O", "12 to 40 cells, heat 22.4, volatility 1.00, mod 15"),
        (naive::GLIDER, "5 cells, heat 4, volatility 1.00, mod 2"),
        (".O..O/O/O...O/OOOO", "9 to 12 cells, heat 11, volatility 1.00, mod 2"),
    ] {
        let board = after(naive::drawn(picture), 100);
        let object = &identified(board.clone()).census.objects[0];
        assert_eq!(object.stats().unwrap().to_string(), stats);
        assert_eq!(CycleStats::of_pattern(&board, object.cycle()), object.stats());
    }
    assert_eq!(identified(naive::drawn("OO/OO")).census.objects[0].stats(), None);
}

#[test]
fn pseudo_objects_are_taken_apart_and_true_ones_are_not() {
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    for (picture, expected) in [
        ("OO.OO/OO.OO", ("xs4_33", 2)),
        ("OO.OO/OO.OO//OO.OO/OO.OO", ("xs4_33", 4)),
        ("OOO/.O.", ("xp2_7", 4)),
        ("OOOOOOO", ("xs6_696", 4)),
        ("O.O.O/O...O/O...O/O...O/O.O.O", (pulsar, 1)),
        ("OO/OO//OOOO/O..O", ("xs10_32qr", 1)),
    ] {
        assert_eq!(
            counts(&identified(naive::drawn(picture)).census),
            listed(&[expected]),
            "{picture}"
        );
    }
}

#[test]
fn methuselahs_settle_as_published() {
    let r = identified(naive::drawn(naive::R_PENTOMINO));
    assert_eq!(
        (r.behaviour, r.lifespan, r.population),
        (Behaviour::Settles { period: 4 }, 1103, 116)
    );
    let expected = [
        ("xs4_33", 8),
        ("xq4_153", 6),
        ("xp2_7", 4),
        ("xs6_696", 4),
        ("xs5_253", 1),
        ("xs6_356", 1),
        ("xs7_2596", 1),
    ];
    assert_eq!(counts(&r.census), listed(&expected));

    let acorn = identified(naive::drawn(naive::ACORN));
    assert_eq!((acorn.lifespan, acorn.population), (5206, 633));
    let diehard = identified(naive::drawn("......O/OO/.O...OOO"));
    assert_eq!(
        (diehard.behaviour, diehard.lifespan, diehard.population),
        (Behaviour::DiesOut, 130, 0)
    );
}

#[test]
fn a_glider_on_its_way_to_a_collision_has_not_settled() {
    let mut cells = naive::drawn(naive::GLIDER);
    cells.add(&naive::drawn("OO/OO").moved(Offset::new(2000, 2000)));
    assert!(identified(cells).lifespan > 7900);

    let walled = Pattern { edges: "P400".parse().unwrap(), ..naive::drawn(naive::GLIDER).into() };
    assert_eq!(counts(&identified(walled).census), listed(&[("xs4_33", 1)]));
}

#[test]
fn oscillators_side_by_side_have_their_common_period_however_long() {
    let mut cells = Cells::default();
    // Periods 15, 14 and 8 give 840, far more than a run this short could see repeat.
    let pictures = [
        "..O....O/OO.OOOO.OO/..O....O",
        ".O.....O/O.O...O.O/O..O.O..O/..O...O/..OO.OO",
        "OOO/OOO/OOO/...OOO/...OOO/...OOO",
    ];
    for (place, picture) in (0..).zip(pictures) {
        cells.add(&naive::drawn(picture).moved(Offset::new(40 * place, 0)));
    }
    let limits = IdentifyLimits { max_generations: 100, ..IdentifyLimits::DEFAULT };
    let report = identify(&cells.into(), limits, &Progress::default()).unwrap();
    assert_eq!(
        report.behaviour,
        Behaviour::Periodic(Cycle { period: 840, displacement: Offset::ZERO })
    );
}

#[test]
fn objects_are_whole_across_a_seam() {
    for generations in 0..40 {
        let torus = after(
            Pattern { edges: "T10".parse().unwrap(), ..naive::drawn(naive::GLIDER).into() },
            generations,
        );
        assert_eq!(counts(&Census::take(&torus, 64, u64::MAX)), listed(&[("xq4_153", 1)]));
    }
}

#[test]
fn what_is_changing_is_counted_as_such() {
    let mut cells = naive::drawn(naive::R_PENTOMINO);
    cells.add(&naive::drawn("OOO").moved(Offset::new(20, 0)));
    let census = Census::take(&cells.into(), 256, u64::MAX);
    assert_eq!((counts(&census), census.changing_cells), (listed(&[("xp2_7", 1)]), 5));
}

#[test]
fn a_settled_report_predicts_the_far_future() {
    let settled = Cell::new(0);
    let rules = select(&["B3/S23", "B36/S125", "B3/S2-i34q", "B0123478/S01234678"]);
    let boards = arbitrary::board(arbitrary::edges());
    proptest!(arbitrary::config(40), |(rule in rules, board in boards)| {
        let pattern = Pattern { rule: rule.parse().unwrap(), ..board };
        let limits = IdentifyLimits { max_generations: 3000, max_growth: 3000, ..IdentifyLimits::DEFAULT };
        let report = identify(&pattern, limits, &Progress::default()).unwrap();
        if report.behaviour != Behaviour::Unsettled {
            settled.set(settled.get() + 1);
            for later in [0, 1, 2001] {
                let future = after(pattern.clone(), report.lifespan + later);
                let predicted = report.census.cells_at(future.generation, pattern.edges);
                prop_assert_eq!(predicted, future.into_live());
            }
        }
    });
    assert!(settled.get() > 20);
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn every_predicted_fate_is_what_the_next_generation_does(pattern in arbitrary::any_pattern()) {
        let board = Universe::new(&pattern).into();
        let occupied = pattern.planes().occupied().into_owned();
        let near = occupied.iter().flat_map(|cell| Area::of_cell(cell).grown(2).positions());
        let near = Cells::from_iter(near.filter_map(|cell| pattern.edges.resolve(cell)));
        let forecast = Forecast::new(&board, near.bounds().unwrap_or(Area::of_cell(Pos::ORIGIN)));
        let legend = legend(&board);
        let next = naive::step(&pattern);
        for cell in near.iter() {
            let (fate, number) = forecast.fate_of(cell);
            if pattern.rule.table().is_some() {
                prop_assert_eq!((number, fate == CellFate::Stays), (next.state(cell).into(), next.state(cell) == pattern.state(cell)));
            } else {
                prop_assert_eq!(matches!(fate, CellFate::Survives | CellFate::Born), next.is_alive(cell));
            }
            let needs_no_symbol = matches!(fate, CellFate::StaysDead | CellFate::Stays | CellFate::Barrier);
            prop_assert!(needs_no_symbol || legend.iter().any(|entry| entry.0 == fate));
        }
    }
}

#[test]
fn a_reason_names_the_transition_or_the_count() {
    let reason = |text: &str, x| {
        let board = Universe::new(&text.parse().unwrap()).into();
        Forecast::new(&board, Area::of_cell(Pos::new(x, 0))).reason(Pos::new(x, 0))
    };
    let wire = "x = 3, y = 1, rule = WireWorld\nACA!";
    assert_eq!(
        reason(wire, 1),
        "Wire: becomes electron head. Wire that touches two heads becomes a head."
    );
    let own = "x = 1, y = 1, rule = Own\no!\n@RULE Own\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:reflect\n0,0,1,1 # It spreads.";
    assert_eq!(reason(own, 1), "Empty: becomes state 1.\nTransition 0,0,1,1 # It spreads.");
    assert_eq!(
        reason(own, 3),
        "Empty: stays as it is. No transition matches it and its neighbours."
    );
    assert_eq!(
        reason("x = 9, y = 1, rule = Bosco\n9o!", 1),
        "This live cell has 7 live neighbours within 5 cells, counting itself, fewer than 34, so it dies of under-population."
    );
}

#[test]
fn the_wording_follows_the_rule() {
    let conditions = |rule: &str| -> Vec<String> {
        let universe =
            Universe::new(&Pattern { rule: rule.parse().unwrap(), ..Pattern::default() });
        legend(&universe.into()).into_iter().map(|entry| entry.2).collect()
    };
    assert_eq!(
        conditions("Life"),
        [
            "fewer than 2 neighbours",
            "2 or 3 neighbours",
            "more than 3 neighbours",
            "exactly 3 neighbours"
        ]
    );
    assert_eq!(conditions("Bosco")[1], "34 to 58 neighbours");
    assert_eq!(conditions("Seeds"), ["always", "exactly 2 neighbours"]);
    assert_eq!(conditions("HighLife")[3], "3 or 6 neighbours");
}
