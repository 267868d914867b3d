//! Periods and settling under rules and edges other than Life's.

use super::*;
use crate::{
    formats,
    life::{Lattice, MemoryLimit},
};

fn read(rule: &str, body: &str) -> Pattern {
    let text = format!("x = 0, y = 0, rule = {rule}\n{body}!");
    let state = formats::read(text.as_bytes(), Default::default()).unwrap().document.pattern;
    state.expanded(MemoryLimit::DEFAULT).unwrap().without_marks()
}

/// Returns the first generation that recurs in place, and its period.
fn naive_cycle(mut pattern: Pattern, max_generations: usize) -> Option<(u64, u64)> {
    let mut seen = Vec::new();
    while seen.len() < max_generations {
        let states = naive::states_of(&pattern.planes());
        if let Some(first) = seen.iter().position(|earlier| *earlier == states) {
            return Some((first as u64, (seen.len() - first) as u64));
        }
        seen.push(states);
        pattern = naive::step(&pattern).without_marks();
    }
    None
}

#[test]
fn dying_cells_are_part_of_what_must_come_round() {
    let ship = identified(read("/2/3", "2A$2B"));
    let north = Cycle { period: 1, displacement: Offset::new(0, -1) };
    assert_eq!((ship.behaviour, ship.population), (Behaviour::Periodic(north), 4));
    assert!(ship.census.objects.is_empty());
    // The block is still from the start, but the cell beside it takes three generations to go.
    let block = identified(read("23/3/5", "2A5.B$2A"));
    assert_eq!(
        (block.behaviour, block.lifespan, block.population),
        (Behaviour::Settles { period: 1 }, 3, 4)
    );
    let spark = identified(read("/2/9", "A"));
    assert_eq!((spark.behaviour, spark.lifespan), (Behaviour::DiesOut, 8));
}

#[test]
fn a_glider_is_free_of_barriers_only_once_it_has_passed_them() {
    let doomed = identified(read("LifeHistory", ".A$2.A$3A200$190.30F"));
    assert!(doomed.behaviour == Behaviour::DiesOut && doomed.lifespan > 780, "{doomed:?}");
    let free = identified(read("LifeHistory", "3F3$4.A$5.A$3.3A"));
    assert_eq!(counts(&free.census), listed(&[("xq4_153", 1)]));
}

#[test]
fn a_hexagonal_object_has_one_code_however_it_is_turned() {
    let flipper = after(read("B2/S34H", "o$bo$obo"), 40);
    let identify_cells = |cells| identified(read("B2/S34H", "").with_cells(cells));
    let codes = Lattice::Hexagonal.orientations().map(|orientation| {
        counts(&identify_cells(orientation.apply_to_cells(&flipper.live())).census)
    });
    let codes = Vec::from_iter(codes);
    assert!(!codes[0].is_empty() && codes.iter().all(|code| *code == codes[0]), "{codes:?}");
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn a_small_board_settles_when_the_naive_counter_first_repeats(
        rule in select(&["B3/S23", "B2/S34H", "345/2/4", "23/3/3", "LifeHistory"]),
        edges in select(&["T10+3,9", "K10*,9", "K9,10*+1", "C10,9", "S9", "T10,9"]),
        cells in arbitrary::soup(Area::of_cell(crate::life::Pos::ORIGIN).grown(4), 0.35),
        seeds in arbitrary::state_seeds(),
    ) {
        let ruleset: crate::life::Ruleset = format!("{rule}:{edges}").parse().unwrap();
        let pattern = Pattern::new(arbitrary::with_states(&cells, &seeds, ruleset.rule), ruleset, 0).without_marks();
        let Some((from, period)) = naive_cycle(pattern.clone(), 400) else { return Ok(()) };
        let found = identified(pattern);
        prop_assert_eq!(found.lifespan, from, "{:?}", found.behaviour);
        // Spaceships are back in phase before they are back in place.
        prop_assert!(period.is_multiple_of(found.behaviour.period().unwrap_or(1)), "{:?}", found.behaviour);
        prop_assert_eq!(found.behaviour == Behaviour::DiesOut, found.population == 0);
    }
}
