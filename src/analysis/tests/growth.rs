//! Tests of guns, puffers and rakes, and of the limits of a search.

use super::*;
use crate::{
    library::{self, name_of_growth},
    life::{Bytes, LimitError, Pos},
};

fn library_cells(slug: &str) -> Cells {
    library::find(slug).unwrap().pattern().live().into_owned()
}

fn together(parts: &[Cells]) -> Cells {
    parts.iter().flat_map(Cells::iter).collect()
}

/// Returns the kind, the period, the distance moved in a period, and the objects emitted.
fn summary(growth: &LinearGrowth) -> (&str, u64, i64, Vec<(&str, u64)>) {
    let emits = growth.emits.iter().map(|entry| (entry.example.apgcode(), entry.count));
    (
        growth.kind(),
        growth.cycle.period,
        growth.cycle.displacement.chebyshev_length(),
        emits.collect(),
    )
}

const GLIDER: &str = "xq4_153";

#[test]
fn guns_puffers_and_rakes_are_as_published_in_any_phase_and_orientation() {
    for (slug, kind, period, cells, emits) in [
        ("gosper-glider-gun", "gun", 30, 0, (GLIDER, 1)),
        ("simkin-glider-gun", "gun", 120, 0, (GLIDER, 1)),
        ("new-gun", "gun", 46, 0, (GLIDER, 1)),
        ("ak-94", "gun", 94, 0, (GLIDER, 1)),
        ("b-52-bomber", "gun", 104, 0, (GLIDER, 2)),
        ("space-rake", "rake", 20, 10, (GLIDER, 1)),
        ("backrake", "rake", 8, 4, (GLIDER, 1)),
        ("pufferfish", "puffer", 12, 6, ("xs4_33", 2)),
        ("blinker-puffer", "puffer", 8, 4, ("xp2_7", 1)),
    ] {
        for (orientation, phase) in
            crate::life::Lattice::Square.orientations().zip([0, 1, 7, 18, 45, 77, 101, 333])
        {
            let board = after(orientation.apply_to_cells(&library_cells(slug)), phase);
            let growth = identified(board.clone()).growth.unwrap();
            assert_eq!(summary(&growth), (kind, period, cells, vec![emits]), "{slug} {phase}");

            let emitters = Emitter::find_all(&board, u64::MAX);
            let names: Vec<_> =
                emitters.iter().map(|emitter| name_of_growth(&emitter.growth)).collect();
            assert_eq!(names, [Some(library::find(slug).unwrap().name())], "{slug} {phase}");
            let later = after(board, 1000 + phase);
            assert!(emitters[0].is_present(later.generation, |cell| later.live().contains(cell)));
            assert!(emitters[0].cells_at(later.generation).without(&later.live()).is_empty());
            assert!(!emitters[0].is_present(later.generation, |_| false));
        }
    }
}

#[test]
fn emitters_that_are_not_in_the_library_are_found_by_running_them() {
    let far_apart =
        Orientation::HALF_TURN.apply_to_cells(&library_cells("new-gun")).moved(Offset::new(0, -90));
    let both =
        identified(together(&[library_cells("gosper-glider-gun"), far_apart])).growth.unwrap();
    assert_eq!(summary(&both), ("gun", 690, 0, vec![(GLIDER, 690 / 30 + 690 / 46)]));
    assert_eq!(name_of_growth(&both), None);

    // The block-laying switch engine, as published.
    let engine = identified(library_cells("five-by-five-seed")).growth.unwrap();
    assert_eq!(summary(&engine), ("puffer", 288, 24, vec![("xs4_33", 8)]));
    assert!(identified(library_cells("spacefiller")).growth.is_none());
}

#[test]
fn a_gun_keeps_its_name_beside_an_oscillator_of_another_period() {
    let pulsar = library_cells("pulsar").moved(Offset::new(0, -60));
    for phase in 0..3 {
        let growth =
            identified(after(together(&[library_cells("new-gun"), pulsar.clone()]), phase)).growth;
        assert_eq!(name_of_growth(&growth.unwrap()), Some("New gun"), "{phase}");
    }
}

#[test]
fn what_only_lies_near_a_gun_is_no_part_of_its_core() {
    let gun = library_cells("gosper-glider-gun").placed_at(Pos::ORIGIN);
    let litter = [("OO/OO", -20, 3), ("OOO", 10, -30)]
        .map(|(shape, x, y)| naive::drawn(shape).moved(Offset::new(x, y)));
    let board = together(&[gun.clone(), together(&litter)]).into();
    let emitter = Emitter::find(&board, 2000, &mut { u64::MAX }).unwrap();
    let core = emitter.cells_at(3000);
    assert!(gun.without(&core).is_empty() && together(&litter).intersection(&core).is_empty());
}

#[test]
fn the_extrapolated_population_at_a_limit_matches_a_real_run() {
    for (slug, generations, growth) in
        [("gosper-glider-gun", 5003, 9999), ("space-rake", 9000, 700)]
    {
        let start = library_cells(slug);
        let limits = IdentifyLimits {
            max_generations: generations,
            max_growth: growth,
            ..IdentifyLimits::DEFAULT
        };
        let report = identify(&start.clone().into(), limits, &Progress::default()).unwrap();
        let mut run = Universe::new(&start.clone().into());
        while run.generation() < generations && run.live_count() <= start.population() + growth {
            run.advance(16.min(generations - run.generation())).unwrap();
        }
        assert!(report.growth.is_some());
        assert_eq!((report.lifespan, report.population), (run.generation(), run.live_count()));
    }
}

#[test]
fn a_gun_whose_stream_is_eaten_far_away_settles_but_is_still_named_on_the_board() {
    for distance in [12, 30, 600] {
        let eater =
            naive::drawn("OO/O.O/..O/..OO").moved(Offset::new(26 + distance, 12 + distance));
        let board = Pattern::from(together(&[
            library_cells("gosper-glider-gun").placed_at(Pos::ORIGIN),
            eater,
        ]));
        let report = identified(board.clone());
        assert_eq!((report.behaviour.period(), report.growth.is_some()), (Some(30), false));
        let running = after(board, 3001);
        let census = identified(running.clone()).census;
        assert_eq!(census.cells_at(3001, running.edges), *running.live());
        assert_eq!(counts(&census), counts(&report.census));
        let emitters = Emitter::find_all(&running, u64::MAX);
        let names: Vec<_> =
            emitters.iter().map(|emitter| name_of_growth(&emitter.growth)).collect();
        assert_eq!(names, [Some("Gosper glider gun")]);
    }
}

#[test]
fn any_period_is_found_if_the_generations_allow() {
    let torus = Pattern { edges: "T100,99".parse().unwrap(), ..naive::drawn(naive::GLIDER).into() };
    let lap = Cycle { period: 4 * 100 * 99, displacement: Offset::ZERO };
    assert_eq!(identified(torus.clone()).behaviour, Behaviour::Periodic(lap));
    // With a spark, the start never comes back.
    let sparked = Pattern {
        cells: together(&[torus.live().into_owned(), naive::drawn("O").moved(Offset::new(30, 0))])
            .into(),
        ..torus
    };
    assert_eq!(identified(sparked).lifespan, 1);
}

#[test]
fn the_memory_limit_covers_the_census() {
    let places = Area::from_corner(Pos::ORIGIN, crate::life::Size::new(60, 60)).positions();
    let glider = naive::drawn(naive::GLIDER);
    let fleet: Vec<_> = places.map(|at| glider.moved((at - Pos::ORIGIN) * 8)).collect();
    let within = |mebibytes| {
        let memory = crate::life::MemoryLimit::new(Bytes::mebibytes(mebibytes));
        let limits = IdentifyLimits { memory, ..IdentifyLimits::DEFAULT };
        identify(&together(&fleet).into(), limits, &Progress::default())
            .map(|result| result.census.objects.len())
    };
    assert_eq!(within(1), Err(LimitError::Memory { limit: 1 << 20 }));
    assert_eq!(within(8), Ok(3600));
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn objects_that_will_not_meet_never_do(
        parts in proptest::collection::vec((0..4usize, 0..8usize, arbitrary::position(90)), 2..5),
    ) {
        let shapes = ["OO/OO", naive::GLIDER, naive::GLIDER, ".O..O/O/O...O/OOOO"];
        let part = |&(shape, orientation, at): &(usize, usize, Pos)| {
            crate::life::Lattice::Square.orientations().nth(orientation).unwrap().apply_to_cells(&naive::drawn(shapes[shape])).placed_at(at)
        };
        let parts: Vec<_> = parts.iter().map(part).collect();
        let objects = parts.iter().flat_map(|cells| Census::take(&cells.clone().into(), 4, u64::MAX).objects);
        let objects: Vec<_> = objects.collect();
        let gap = |a: &Object, b: &Object, time| {
            a.cells_at(time).flat_map(|cell| b.cells_at(time).map(move |other| (cell - other).chebyshev_length())).min()
        };
        let pairs = objects.iter().flat_map(|a| objects.iter().map(move |b| (a, b)));
        let pairs = pairs.filter(|(a, b)| a.cycle() != b.cycle());
        let least = pairs.flat_map(|(a, b)| (0..1500).filter_map(move |time| gap(a, b, time))).min();
        match collision::any_may_collide(&objects, 0) {
            true => prop_assert!(least.is_some_and(|cells| cells < 25)),
            false => prop_assert!(least.is_none_or(|cells| cells > 2)),
        }
    }
}

#[test]
fn a_wick_under_a_flashing_background_grows_steadily_and_gives_off_nothing() {
    let start = Pattern { rule: "B02a8/S012ae4".parse().unwrap(), ..naive::drawn("OO/O").into() };
    let limits = IdentifyLimits { max_generations: 250, ..IdentifyLimits::DEFAULT };
    let report = identify(&start, limits, &Progress::default()).unwrap();
    let last = (0..250).fold(start, |board, _| naive::step(&board));
    assert_eq!(report.population, last.live().population());
    assert!(report.trend.is_some() && report.growth.is_none());
}
