//! The library, as a caller outside the crate uses it.

use lifescope::{
    analysis::Behaviour,
    life::{Cells, LimitError, Offset, Pattern, Pos, Rule, Timeline, Universe},
};

const GLIDER: &str = "bo$2bo$3o!";
const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
    2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn parse(text: &str) -> Pattern {
    text.parse().expect("a valid pattern")
}

/// Returns Gosper's gun after it has fired ten billion gliders.
fn giant() -> Pattern {
    let mut gun = parse(GOSPER_GUN);
    gun.advance(30 * 10_000_000_000).expect("within the limits");
    gun
}

#[test]
fn every_format_parses_to_the_same_cells() {
    let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Pos::new(x, y));
    let life_106 = "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n";
    for text in [GLIDER, "\u{feff}!Name: Glider\r\n.O.\r\n..O\r\nOOO\r\n", life_106] {
        assert_eq!(parse(text), Cells::from_iter(cells).into(), "{text}");
    }
    let error = "x = 3, y = 3, rule = B9/S\nooo!".parse::<Pattern>().unwrap_err();
    assert_eq!(error.line, Some(1));
}

#[test]
fn reading_notes_an_rle_that_is_cut_short() {
    let notes = |text: &str| Pattern::read(text.as_bytes()).unwrap().1;
    assert_eq!(notes("x = 3, y = 3\nbo$2bo$3o!").len(), 0);
    assert_eq!(notes("x = 3, y = 3\nbo$2b").len(), 1);
}

#[test]
fn a_matrix_keeps_its_walls() {
    let mut board = parse("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]");
    board.advance(1).unwrap();
    let mut expected = parse("[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]");
    expected.generation = 1;
    assert_eq!(board, expected);
}

#[test]
fn text_keeps_the_states_rule_edges_position_and_generation() {
    for rule in ["B3/S23", "LifeHistory", "345/2/4", "B36/S23:T20,10", "B2/S34H", "B0124/S5"] {
        let mut pattern = parse(&format!("x = 3, y = 3, rule = {rule}\n{GLIDER}"));
        pattern.advance(7).unwrap();
        assert_eq!(parse(&pattern.to_string()), pattern, "{rule}");
    }
}

#[test]
fn a_rule_keeps_history_and_a_pattern_drops_states_that_its_rule_lacks() {
    let history: Rule = "LifeHistory".parse().unwrap();
    assert_eq!(history.to_string(), "LifeHistory");
    let mut marked = parse(GLIDER).with_rule(history);
    let mut plain = parse(GLIDER);
    marked.advance(8).unwrap();
    plain.advance(8).unwrap();
    assert_eq!(marked.bounding_box(), Some((Pos::new(0, 0), Pos::new(4, 4))));
    assert_eq!(marked.with_rule(Rule::default()), plain);
}

#[test]
fn a_population_counts_dying_cells() {
    let pattern = parse("x = 3, y = 1, rule = /2/3\nABB!");
    let universe = Universe::new(&pattern);
    assert_eq!((pattern.population(), universe.population(), universe.live_count()), (3, 3, 1));
}

#[test]
fn a_pattern_too_large_to_expand_is_written_played_or_refused() {
    let giant = giant();
    assert_eq!(giant.population(), 36 + 5 * 10_000_000_000);
    for rule in ["Life", "LifeHistory"] {
        let text = giant.clone().with_rule(rule.parse().unwrap()).to_string();
        assert_eq!(parse(&text).with_rule(Rule::default()), giant, "{rule}");
    }

    let too_large = Some(LimitError::Memory { limit: 2 << 30 });
    assert_eq!(giant.live_cells().err(), too_large);
    assert_eq!(giant.identify().err(), too_large);
    let mut universe = Universe::new(&giant);
    assert_eq!(universe.advance(1).err(), too_large);
    assert_eq!(u128::from(universe.population()), giant.population());
    assert_eq!(universe.pattern(), giant);

    let mut timeline = Timeline::new(giant.clone());
    timeline.advance(300).unwrap();
    assert_eq!(timeline.pattern().population(), giant.population() + 50);
    timeline.seek(giant.generation).unwrap();
    assert_eq!(timeline.pattern(), giant);
}

#[test]
fn a_failed_advance_leaves_the_pattern_unchanged() {
    let mut glider = parse(GLIDER);
    assert_eq!(glider.advance(u64::MAX), Err(LimitError::Coordinates));
    assert_eq!(glider, parse(GLIDER));
}

#[test]
fn a_spaceship_and_a_gun_are_identified() {
    let Behaviour::Periodic(cycle) = parse(GLIDER).identify().unwrap().behaviour else {
        panic!("a glider is periodic");
    };
    assert_eq!((cycle.period, cycle.displacement), (4, Offset::new(1, 1)));
    let gun = parse(GOSPER_GUN).identify().unwrap().growth.unwrap();
    assert_eq!((gun.kind(), gun.cycle.period), ("gun", 30));
    assert_eq!(gun.emits[0].example.name(), Some("Glider"));
}
