//! Holds compiled tables against a plain reading of their transitions, and fuzzes the parser.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use super::*;
use crate::life::{NEIGHBOURS, Pattern, Pos, Rule, arbitrary, naive};

const STATES: u8 = 4;
/// The variables `a`, `b` and `c`. The last lists its states out of order.
const VARIABLES: [&[u8]; 3] = [&[0, 1, 2, 3], &[1, 2], &[3, 0]];

/// Returns every order in which `size` neighbours round a cell match under `symmetry`.
fn orders(symmetry: &str, size: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::from_iter(0..size)];
    let turns = symmetry.strip_prefix("rotate").map_or(1, |rest| rest[..1].parse().unwrap());
    let mut index = 0;
    while let Some(order) = orders.get(index).cloned() {
        let mut images = vec![order.clone(); 3];
        images[0].rotate_left(if symmetry == "permute" { 1 } else { size / turns });
        if symmetry == "permute" || symmetry == "reflect" {
            images[1].swap(0, 1);
        } else if symmetry.contains("reflect") {
            images[2][1..].reverse();
        }
        for image in images {
            if !orders.contains(&image) {
                orders.push(image);
            }
        }
        index += 1;
    }
    orders
}

/// Finds the next state by trying everything. An entry from `STATES` on is a variable.
fn plain_next_state(transitions: &[Vec<u8>], orders: &[Vec<usize>], cells: &[u8]) -> u8 {
    for entries in transitions {
        let value = |entry: u8, choice: [usize; 3]| match entry.checked_sub(STATES).map(usize::from)
        {
            Some(variable) => VARIABLES[variable][choice[variable]],
            None => entry,
        };
        let matches = |&choice: &[usize; 3]| {
            let is_match = |order: &Vec<usize>| {
                order
                    .iter()
                    .zip(&cells[1..])
                    .all(|(&index, &state)| value(entries[index + 1], choice) == state)
            };
            value(entries[0], choice) == cells[0] && orders.iter().any(is_match)
        };
        // Of several matches, Golly takes the first choice of the variables that are used twice.
        let is_bound = |variable: usize| {
            entries.iter().filter(|&&entry| entry == STATES + variable as u8).count() > 1
        };
        let rank = |choice: &[usize; 3]| {
            [2, 1, 0].map(|variable| is_bound(variable).then_some(choice[variable]))
        };
        let choices = (0..16).map(|number| [number % 4, number / 4 % 2, number / 8]);
        if let Some(choice) = choices.filter(matches).min_by_key(rank) {
            return value(entries[cells.len()], choice);
        }
    }
    cells[0]
}

const KINDS: [(&str, usize, &str); 4] = [
    ("vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"),
    ("Moore", 8, "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
    ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"),
    ("oneDimensional", 2, "none reflect permute"),
];

proptest! {
    #![proptest_config(arbitrary::config(120))]
    #[test]
    fn a_compiled_table_gives_what_its_first_matching_transition_does(
        (neighbourhood, size, symmetries) in select(&KINDS),
        symmetry: Index,
        mut transitions in vec(vec(0..STATES + 3, 10), 1..6),
        samples in vec((any::<Index>(), any::<Index>(), vec(0..STATES, 9), any::<bool>()), 30),
    ) {
        let symmetry = *symmetry.get(&Vec::from_iter(symmetries.split(' ')));
        transitions.insert(0, vec![0; 10]);
        let mut text = format!("@RULE T\n@TABLE\nn_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
        text += "var a={0,1,2,3}\nvar b={1,2}\nvar c={3,0}\n";
        for entries in &mut transitions {
            entries.truncate(size + 2);
            if !entries[..=size].contains(&entries[size + 1]) {
                entries[size + 1] %= STATES;
            }
            text += &Vec::from_iter(entries.iter().map(|&entry| &"0123abc"[entry.into()..=entry.into()])).join(",");
            text += "\n";
        }
        let table: RuleTable = text.parse().unwrap();
        let orders = orders(symmetry, size);
        for (transition, order, mut cells, is_aimed) in samples {
            cells.truncate(size + 1);
            // Random cells would seldom match any transition.
            if is_aimed {
                let entries = transition.get(&transitions);
                let places = [0].into_iter().chain(order.get(&orders).iter().map(|index| index + 1));
                let value = |entry: u8| if entry < STATES { entry } else { cells[usize::from(entry - STATES)] };
                cells = places.map(|place| value(entries[place])).collect();
            }
            let offsets = table.diagram.inputs.in_table_order();
            let state_at = |offset| cells[offsets.iter().position(|&own| own == offset).unwrap()];
            let expected = plain_next_state(&transitions, &orders, &cells);
            prop_assert_eq!(table.diagram.next_state(state_at), expected, "{}{:?}", text, cells);
            prop_assert!(expected == cells[0] || table.matching_transition(state_at).is_some());
        }
    }
}

const TABLE: &str = "@RULE Sample\nA sample.\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
    var a={0,1}\nvar b={a,2}\n0,1,a,a,b,2 # Comment\n210001\n@NAMES\n1 seed\n@COLORS\n0 0 0 100 100 100\n@ICONS\nXPM\n";
/// A cell takes the state of its northern neighbour.
const TREE: &str = "@RULE Fall\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n";

#[test]
fn a_tree_and_the_names_and_colours_are_read() {
    let mut falling: Pattern = format!("x = 1, y = 1, rule = Fall\no!\n{TREE}").parse().unwrap();
    falling.advance(5).unwrap();
    assert_eq!(Vec::from_iter(falling.live().iter()), [Pos::new(0, 5)]);

    let rule: Rule = TABLE.parse().unwrap();
    assert_eq!([1, 2].map(|state| rule.state_name(state)), ["Seed", "State 2"]);
    let table = rule.table().unwrap();
    assert_eq!(table.colours, [None, Some([0; 3]), Some([100; 3])]);
    assert!(table.description() == "A sample." && !table.text.contains("XPM"));
    assert_eq!(format!("{rule:#}").parse(), Ok(rule));
}

#[test]
fn damage_is_named_with_its_line() {
    for (text, from, to, message) in [
        (TABLE, "n_states:3", "n_states:257", "line 4: expected from 2 to 256 states"),
        (TABLE, "n_states", "nstates", "line 4: expected n_states, neighborhood or"),
        (TABLE, "vonNeumann", "triangular", "line 5: expected Moore"),
        (TABLE, "rotate4", "rotate8", "line 6: this neighbourhood has no symmetry"),
        (TABLE, "symmetries:rotate4\n", "", "line 6: symmetries must be given"),
        (TABLE, "{a,2}", "{z,2}", "line 8: \"z\" is neither"),
        (TABLE, "a,a,b,2", "a,a,2", "line 9: this line has 5 entries, but needs 6"),
        (TABLE, "a,a,b,2", "a,a,0,b", "line 9: the next state \"b\""),
        (TABLE, "210001", "000001", "line 10: empty space would turn into state 1"),
        (TABLE, "@TABLE", "@TABEL", "line 1: a rule table needs"),
        (TREE, "5 6 7", "5 6 9", "line 14: node 9 is used before"),
        (TREE, "5 6 7\n", "", "line 13: the tree is cut off"),
        (TREE, "1 1 1", "1 1 2", "line 7: there is no state 2"),
    ] {
        let error = text.replacen(from, to, 1).parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_table_that_would_be_enormous_is_refused() {
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let variables = String::from_iter("abcd".chars().map(|name| format!("var {name}={{{all}}}\n")));
    let header = format!(
        "@RULE Huge\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{variables}"
    );
    for transition in ["1,a,a,b,b,c,c,d,d,2", "1,a,a,b,b,c,d,1,2,a"] {
        let error = format!("{header}{transition}").parse::<Rule>().unwrap_err();
        assert!(error.to_string().contains("too large"), "{error}");
    }
}

#[test]
fn an_ant_with_any_turns_walks_as_a_plain_one_does() {
    for turns in ["RL", "LLRR", "LRRRRRLLR", &"RLL".repeat(17)] {
        let rule: Rule = ant_name(turns).parse().unwrap();
        let colours = turns.len();
        let ant = naive::planes_of([(Pos::ORIGIN, colours as u8)], rule);
        let mut pattern = Pattern::default().with_rule(rule).with_cells(ant);
        pattern.advance(500).unwrap();

        let mut expected = naive::StateMap::new();
        let (mut at, mut heading) = (Pos::ORIGIN, 0);
        for _ in 0..500 {
            let colour = expected.entry(at).or_default();
            heading =
                (heading + if turns.as_bytes()[usize::from(*colour)] == b'R' { 1 } else { 3 }) % 4;
            *colour = (*colour + 1) % colours as u8;
            at = at + NEIGHBOURS[2 * heading];
        }
        let colour = expected.entry(at).or_default();
        *colour = (colours + 4 * usize::from(*colour) + heading) as u8;
        expected.retain(|_, state| *state > 0);
        assert_eq!(naive::states_of(&pattern.planes()), expected, "{turns}");
    }
}

proptest! {
    #![proptest_config(arbitrary::config(3000))]
    #[test]
    fn no_damage_makes_the_parser_panic_or_accept_a_table_that_it_cannot_read_again(
        text in select(&[TABLE, TREE]),
        edits in vec((any::<Index>(), 0..6usize, select(&SCRAPS)), 1..5),
    ) {
        let mut text = text.to_owned();
        for (place, length, scrap) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), scrap);
        }
        match text.parse::<RuleTable>() {
            Ok(table) => {
                let again: RuleTable = table.text.parse().unwrap();
                prop_assert!(again.diagram == table.diagram && again.text == table.text);
                let last = table.diagram.states as u8 - 1;
                let mut next = [0];
                table.lookup().find_next_states(&[last; 9], 4, 3, &mut next);
                prop_assert_eq!(next[0], u32::from(table.diagram.next_state(|_| last)));
            }
            Err(RuleError::BadTable { line, .. }) => prop_assert!(line <= text.split(['\n', '\r']).count()),
            Err(other) => prop_assert!(false, "{}", other),
        }
    }
}

const SCRAPS: [&str; 24] = [
    "",
    "\n",
    "\r",
    " ",
    ",",
    "{",
    "}",
    "=",
    ":",
    "#",
    "@",
    "0",
    "1",
    "2",
    "9",
    "-1",
    "a",
    "é",
    "var ",
    "99999999999999999999",
    "\n@TREE\n",
    "\n@TABLE\n",
    "\n@ICONS\n",
    "\u{a0}",
];
