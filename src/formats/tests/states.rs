//! Tests of patterns with more than two states, and of MCell files.

use super::*;
use crate::life::Area;

/// Lists each non-empty cell as `x,y=state`.
fn states_in(pattern: &Pattern) -> String {
    let states = naive::states_of(&pattern.planes());
    Vec::from_iter(states.iter().map(|(at, state)| format!("{},{}={state}", at.x, at.y))).join(" ")
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn rle_and_macrocell_hold_every_state_rule_and_edge(pattern in arbitrary::any_pattern()) {
        let document = Document::new(pattern.clone(), Metadata::default());
        for format in Format::ALL {
            let loss = format.loss(&document, None);
            let loss = loss.map(|loss| loss.to_string()).unwrap_or_default();
            if matches!(format, Format::Rle | Format::Mc) {
                let text = written(format, &document);
                prop_assert_eq!(&pattern_of(&text), &pattern);
                prop_assert_eq!((load(&text).unwrap().warnings, loss), Default::default());
            } else {
                let says_so = ["the dying cells", "the marks", "states above 1"].iter().any(|part| loss.contains(part));
                prop_assert_eq!(says_so, !pattern.planes().extra.is_empty());
            }
        }
    }

    #[test]
    fn runs_of_any_length_land_where_they_are_counted(
        runs in vec((prop_oneof![0..4i64, 25..70i64], any::<bool>()), 0..60),
        left in -70..70i64,
    ) {
        let mut text = format!("#CXRLE Pos={left},0\nx = 0, y = 0\n");
        let mut expected = vec![];
        let mut x = left;
        for (length, is_alive) in runs {
            text += &format!("{length}{}", if is_alive { 'o' } else { 'b' });
            expected.extend((x..x + length).filter(|_| is_alive).map(|x| Pos::new(x, 0)));
            x += length;
        }
        prop_assert_eq!(pattern_of(text + "!").into_live(), Cells::from_iter(expected));
    }
}

#[test]
fn letters_are_the_states_that_golly_makes_of_them() {
    for (text, states) in [
        ("x = 6, y = 1, rule = /2/256\nAO2pAbyO!", "0,0=1 1,0=15 2,0=25 3,0=25 5,0=255"),
        ("x = 2, y = 2, rule = /2/30\nGp\nB$\nHX!", "0,0=7 1,0=26 0,1=8 1,1=24"),
        ("x = 3, y = 1, rule = B36/S23History\nBEF!", "0,0=2 1,0=5 2,0=6"),
        ("x = 2, y = 1, rule = MAPARYXfhZofugWaH7oaIDogA==/3:T9,9\nAB!", "-1,0=1 0,0=2"),
        ("[M2]\n#R 345/2/4\n1 0 1 3 2\n", "0,0=1 -1,1=3 0,1=2"),
        ("#MCell 4.20\n#GAME Generations\n#RULE 345/2/40\n#L $2.2\n#L A$.aB", "2,1=1 3,1=1 1,2=26"),
        // MCell colours the cells of Life by their age.
        (
            "#MCell 4.20\r\n#GAME Life\r\n#RULE 23/3\r\n#CCOLORS 9\r\n#L AC.aA\r\n",
            "0,0=1 1,0=1 3,0=1",
        ),
        ("#MCell 2.0\n#BOARD 10x8\n#WRAP 1\n#L 3A$.A", "-1,-1=1 0,-1=1 1,-1=1 0,0=1"),
    ] {
        assert_eq!(states_in(&pattern_of(text)), states, "{text}");
    }
}

#[test]
fn an_mcell_file_gives_its_rule_edges_and_description_and_not_its_settings() {
    let text = "#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#SPEED 20\n\
        #BOARD 30x20\n#WRAP 0\n#D One\n#D Two\n#L AB";
    let LoadedDocument { document, warnings, .. } = load(text).unwrap();
    assert_eq!(document.pattern.ruleset().to_string(), "/2/3:P30,20");
    assert_eq!((document.metadata.comments, warnings), (vec!["One".into(), "Two".into()], vec![]));
    // A converted file may keep MCell's first line.
    assert_eq!(pattern_of("#MCell 4.20\nx = 3, y = 1\n3o!").into_live(), naive::drawn("OOO"));
}

#[test]
fn what_cannot_be_run_or_is_damaged_is_named() {
    for (text, cause) in [
        ("x = 2, y = 1, rule = /2/3\nAC!", "line 2: a cell has state C, but the rule has only 3"),
        ("x = 2, y = 1, rule = /2/256\nAyP!", "state yP"),
        ("x = 2, y = 1, rule = /2/40\nAp$A!", "a state from A to X"),
        ("x = 2, y = 1, rule = LifeHistory\nAG!", "state G"),
        ("[M2]\n#R /2/3\n1 0 1 3 2\n", "state 3"),
        (
            "#MCell 4.20\n#GAME Larger than Life\n#RULE R5,C0,M1\n#L A",
            "line 3: cannot run this Larger",
        ),
        ("#MCell 4.20\n#GAME Rules table\n#RULE 1,0,1\n#L A", "Rules table"),
        ("#MCell 4.20\n#GAME Weighted Life\n#RULE NW1\n#L A", "Weighted Life"),
        ("#MCell 4.20\n#GAME Generations\n#L AB", "no #RULE"),
        ("#MCell 4.20\n#RULE 23/3\n#L 3A$\n.A.A$\n#L 2A", "line 4: expected #L"),
        ("#MCell 4.20\n#RULE 23/3\n#L 3A$2", "cut off"),
        ("#MCell 4.20\n#RULE 23/3\n#L 3A?", "line 3"),
        ("#MCell 4.20\n#BOARD wide\n#L 3A", "a size"),
        ("#MCell 4.20\n#RULE 23/3\n", "no cells"),
    ] {
        assert!(error_message(text).contains(cause), "{text}: {}", error_message(text));
    }
}

#[test]
fn another_rule_keeps_the_states_that_it_has_and_warns_of_the_rest() {
    for (rule, states, warns) in [
        ("/2/5", "0,0=1 1,0=2 2,0=3", false),
        ("/2/3", "0,0=1 1,0=2", true),
        ("LifeHistory", "0,0=1", true),
    ] {
        let options = overriding(rule);
        let loaded = read(&b"x = 3, y = 1, rule = 345/2/4\nABC!"[..], options).unwrap();
        assert_eq!(states_in(&loaded.document.pattern.expanded(LIMIT).unwrap()), states);
        assert_eq!(loaded.warnings.concat().contains("left out"), warns, "{rule}");
    }
}

#[test]
fn a_history_tree_too_large_to_expand_keeps_its_marks() {
    let levels = (2..=30).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 1));
    let text = format!("[M2]\n#R LifeHistory\n1 3 2 0 0\n{}", String::from_iter(levels));
    let loaded = load(&text).unwrap();
    let pattern = &loaded.document.pattern;
    assert_eq!((pattern.population(), loaded.warnings.len()), (1 << 58, 0));
    let near =
        pattern.with_cells(pattern.cells.within(Area::spanning(Pos::ORIGIN, Pos::new(1, 1))));
    assert_eq!(states_in(&near), "0,1=3 1,1=2");
    assert!(load(written(Format::Mc, &loaded.document)).unwrap().document.pattern == *pattern);
}
