//! Tests of the ways in which people write a glider, and of mistakes that must not be read as one.

use super::*;

fn assert_gliders(texts: &[&str]) {
    for text in texts {
        let cells = pattern_of(text).live().placed_at(Pos::ORIGIN);
        assert_eq!(cells, naive::drawn(naive::GLIDER), "{text}");
    }
}

#[test]
fn a_board_is_read_from_the_brackets_of_any_language() {
    let boards = [
        "let board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
        "let b: [[u8; 3]; 3] = [[0u8, 1, 0], [0, 0, 1], [1, 1, 1]];",
        "int[][] board = new int[][]{ new int[]{0,1,0}, new int[]{0,0,1}, new int[]{1,1,1} };",
        "int b[3][3] = {\n  {0, 1, 0}, /* top\n [1, 1, 1] */\n  {0, 0, 1}, \
         // {1, 1}\n  {1, 1, 1}\n};",
        "board := [][]int{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}",
        "val b = arrayOf(intArrayOf(0, 1, 0), intArrayOf(0, 0, 1), intArrayOf(1, 1, 1))",
        "np.array([[0., 1., 0.],\n  [0., 0., 1.],  # [1, 1, 1]\n  [1., 1., 1.]], dtype=np.uint8)",
        "((False, True, False), (False, False, True), (True, True, True))",
        "let b = [| [|0; 1; 0|]; (* top *) [|0; 0; 1|]; [|1; 1; 1|] |]",
        "local b = { {0,1,0}, -- top\n {0,0,1}, {1,1,1} }",
        "(defvar *board*\n  '((0 1 0) ; top row\n    ;; the rest\n    (0 0 1)\n    (1 1 1)))",
        "(def g [[0 1 0]\n  ;; [1 1 0]\n  [0 0 1]\n  [1 1 1]])",
        "[ [0; 1; 0]\n; [0; 0; 1]\n; [1; 1; 1] ]",
        "((0, 1, 0),\n;(0, 0, 1),\n(1, 1, 1))",
        "A = [0 1 0; % top\n 0 0 1; 1 1 1];",
        "A = [0 1 0\n 0 0 1\n 1 1 1]",
        "[[\"0\",\"1\",\"0\"],[\"0\",\"0\",\"1\"],[\"1\",\"1\",\"1\"]]",
        "输入：board = ［［０，１，０］，【0，0，1】，[1、1、1]］",
        "\\[\\[0,1,0\\],\\[0,0,1\\],\\[1,1,1\\]\\]",
    ];
    assert_gliders(&boards);
    for text in boards {
        let loaded = load(text).unwrap();
        assert!(loaded.is_matrix && loaded.warnings.is_empty(), "{text}");
        assert_eq!(loaded.document.pattern.ruleset().to_string(), "B3/S23:P3,3", "{text}");
    }
}

#[test]
fn a_picture_is_read_in_any_usual_pair_of_characters() {
    for live in ["#", "X", "x", "*", "O", "o"] {
        for dead in [".", "-", "_"] {
            let picture = ".O.\n..O\nOOO".replace('O', live).replace('.', dead);
            let spaced = picture.replace(live, &format!("{live} "));
            let spaced = spaced.replace(dead, &format!("{dead} "));
            assert_gliders(&[&picture, &spaced, &format!("A glider:\n{picture}\n\nIt moves.")]);
        }
    }
}

#[test]
fn a_picture_is_read_in_squares_blocks_and_circles() {
    for [live, dead] in [
        ["■", "□"],
        ["█", "░"],
        ["█", " "],
        ["█", "."],
        ["●", "○"],
        ["O", "·"],
        ["⬛\u{FE0F}", "⬜"],
    ] {
        let picture = ".O.\n..O\nOOO".replace('.', dead).replace('O', live);
        assert_gliders(&[&picture, &format!("A glider:\n{picture}\n\nIt moves.")]);
        let damaged = format!("{}?{picture}", live);
        assert_eq!(load(&damaged).err().and_then(|error| error.line), Some(1), "{damaged}");
    }
    assert_gliders(&["□ ■ □\n□ □ ■\n■ ■ ■", "  ██\n    ██\n██████", "░░██░░\n░░░░██\n██████"]);
    assert!(load("  ██\n    ██\n██████").unwrap().warnings.concat().contains("two characters"));
    assert_eq!(pattern_of("██  ██\n██  ██").into_live(), naive::drawn("OO..OO/OO..OO"));
}

#[test]
fn rows_may_be_strings_in_a_list() {
    for (text, edges) in [
        (r#"["010", "001", "111"]"#, "P3,3"),
        ("board = [\n  '010',\n  '001',\n  '111',\n]\nprint(board)", "P3,3"),
        (r#"{"name": "glider", "rows": ["0 1 0","0 0 1","1 1 1"]}"#, "P3,3"),
        (r#"[["010"], ["001"], ["111"]]"#, "P3,3"),
        (r#"[".O.", "..O", "OOO"]"#, ""),
        (r####"String[] g = {".#.", "..#", "###"};"####, ""),
        ("[\" X \",\n \"  X\",\n \"XXX\"]", ""),
        ("\".*.\\n\" +\n\"..*\\n\" +\n\"***\\n\"", ""),
    ] {
        assert_gliders(&[text]);
        assert_eq!(pattern_of(text).edges, edges.parse().unwrap_or_default(), "{text}");
    }
    for text in [
        r#"["010", "0x1", "111"]"#,
        r#"["012", "001", "111"]"#,
        r#"["010", "001", "11"]"#,
        r#"[".O.", "..O", "OOQ"]"#,
        r#"["QO.", "..O", "OOO"]"#,
    ] {
        assert_eq!(load(text).err().and_then(|error| error.line), Some(1), "{text}");
    }
}

proptest! {
    #![proptest_config(arbitrary::config(500))]
    #[test]
    fn a_sheet_of_ones_and_blanks_is_the_board_that_zeros_would_make(
        bits in (2..6usize).prop_flat_map(|width| vec(vec(weighted(0.3), width), 1..6)),
        separator in select(&[",", ";", "\t"]),
        [dead, live] in select(&[["", "1"], ["\"\"", "\"1\""], ["", "TRUE"], [" ", "1.0"]]),
        ending in select(&["\n", "\r\n"]),
    ) {
        prop_assume!(bits.concat().contains(&true));
        let text = |dead, live| -> String {
            let field = |&is_alive: &bool| if is_alive { live } else { dead };
            let cells = |row: &Vec<bool>| Vec::from_iter(row.iter().map(field));
            bits.iter().map(|row| cells(row).join(separator) + ending).collect()
        };
        prop_assert_eq!(pattern_of(text(dead, live)), pattern_of(text("0", "1")));
    }
}

#[test]
fn a_sheet_may_have_short_rows_but_no_gap_of_unknown_size() {
    assert_eq!(pattern_of("\t1\n\t\t1\n1\t1\t1"), pattern_of("010\n001\n111"));
    assert_gliders(&["A,B,C\n,1,\n,,1\n1,1,1", "Mine,,\n,1,\n,,1\n1,1,1"]);
    assert!(error_message("1,,1\n,n/a,1").contains("row 2, column 2"));
    assert!(load(",,\n1,,1").unwrap().warnings.concat().contains("blank rows"));
    assert_eq!(load("1,,\n,,1").unwrap().warnings, [""; 0]);
    for text in ["1,,1\n\n,1,", ",0,1\n0,1,", "1   1\n1 1", "1\n\n1"] {
        assert!(error_message(text).contains("in doubt"), "{text}");
    }
}

#[test]
fn blank_lines_in_a_picture_are_rows_unless_every_row_has_one() {
    let traffic_light = "..OOO..\n\nO.....O\nO.....O\nO.....O\n\n..OOO..";
    assert_eq!(
        pattern_of(traffic_light).into_live(),
        naive::drawn(&traffic_light.replace('\n', "/"))
    );
    let double_spaced = ".O.\n\n..O\n\nOOO";
    assert_gliders(&[double_spaced]);
    for text in [double_spaced, "11\n\n01\n11"] {
        assert!(load(text).unwrap().warnings.concat().contains("blank line"), "{text}");
    }
}

#[test]
fn the_other_fields_of_a_record_are_no_rows() {
    assert_gliders(&[
        r#"{"origin": [0,0], "colour": [0,0,1], "cells": [[0,1,0],[0,0,1],[1,1,1]]}"#,
    ]);
}

#[test]
fn numbers_above_a_pattern_are_its_size_and_no_matrix() {
    let picture = "-X--------\n--X-------\nXXX-------";
    let matrix = picture.replace('-', "0").replace('X', "1");
    for size in ["10\n10\n", "11\n10\n100\n", "10\n10\n\n"] {
        assert_gliders(&[&format!("{size}{picture}"), &format!("{size}x = 3, y = 3\nbo$2bo$3o!")]);
    }
    assert_gliders(&[&format!("10\n10\n\n{matrix}")]);
    assert_eq!(pattern_of("10\n11").live().population(), 3);
}

#[test]
fn files_of_other_kinds_are_called_what_they_are() {
    for (text, kind) in [
        ("@RULE A\nA glider:\nx = 3, y = 3\nbo$2bo$3o!\n@TABLE\n010001", "rule table"),
        ("# rules: 2\nn_states:2\nneighborhood:vonNeumann\n010001\n111000", "rule table"),
        ("num_states=2\nnum_neighbors=4\n1 0 1\n1 1 0", "rule table"),
        ("! seed\n-3k5h@!\nOO.\n.OO", "dblife"),
        ("! seed\n.O\n2.O\n3O", "dblife"),
    ] {
        assert!(error_message(text).contains(kind), "{text}: {}", error_message(text));
    }
    assert_gliders(&["x = 3, y = 3\nbo$2bo$3o!\n@RULE Notes"]);
}

#[test]
fn header_fields_come_in_any_order_and_unknown_ones_are_ignored() {
    for header in [
        "rule = B36/S23, x = 3, y = 3",
        "y=3,rule=HighLife,x=3",
        "rule = B36/S23\nx = 3, y = 3",
        "x = 3, y = 3\nrule = B36/S23",
        "x = 3, y = 3, h = -1, v = 4, rule = B36/S23, skip = 2",
        "x = 3, y = 3, rule = B36/S23, color = 255 0 0",
        "fps = 10, x = 3, y = 3, rule = 23/36, title = my glider",
        "#Reposted from the forum\n#Glider, c/4\n#G moves at c/4\nx = 3, y = 3, rule = high-life",
    ] {
        for text in [format!("{header}\nbo$2bo$3o!"), format!("{header} bo$2bo$3o!")] {
            assert_gliders(&[&text]);
            assert_eq!(pattern_of(&text).rule.to_string(), "B36/S23", "{text}");
        }
    }
}

#[test]
fn coordinates_are_read_under_any_version_of_the_header() {
    let pairs = "1 0\n2 1\n0 2\n1 2\n2 2";
    assert_gliders(&[&format!("#Life 1.05\n{pairs}"), &format!("#Life 1.03\n#N\n{pairs}")]);
    assert!(error_message(pairs).contains("#Life 1.06"), "alone, they might be row and column");
}

#[test]
fn a_line_that_could_be_part_of_the_pattern_is_named() {
    for (text, line) in [
        ("Input: 0 1 0\n0 0 1\n1 1 1", 1),
        ("0,1,0\n0,0,1\n1,1,1 <- the last row", 3),
        ("-,1,-\n-,-,1\n1,1,1", 1),
        ("NaN 1 NaN\n0 0 1\n1 1 1", 1),
        ("0,1,0\n0,0,1\nO,O,1", 3),
        (",x,\n,,1\n1,1,1", 1),
        (",x,\n0,0,1\n1,1,1", 1),
        ("0 1 0\n0 0 1\nx x x", 3),
        (".X.\n001\n111", 1),
        ("glider: .O.\n..O\nOOO", 1),
        (".O.\n..O\nOOO (a glider)", 3),
        ("[code]###[/code]\n..#\n.#.", 1),
        ("[[0,1,0]],\n[0,0,1],\n[1,1,1]]", 1),
        ("x = 3, y = 3\nthe cells were here", 1),
        ("x = 3, y = 3\nbo!$2bo$3o!", 2),
        ("#Life 1.05\nnothing here", 2),
        ("#[1,0],\n [1,0]]", 2),
        ("b = ((1,0,0(,\n(1,0,0))", 1),
        ("![[0,1],[1,1]]", 1),
        ("[code]##[/code]\n##\n.#", 1),
        ("\tx\n\t\tx\nx\tx\tx", 3),
        ("# Glider\n#\n.#.\n..#\n###", 2),
        ("My glider\n*********\n\n.*.\n..*\n***", 2),
        ("Posted in\n2019\n\nbo$2bo$3o!", 2),
        ("bo$2bo$3o\n\nBob", 3),
    ] {
        assert_eq!(load(text).err().and_then(|error| error.line), Some(line), "{text}");
    }
}

#[test]
fn of_two_patterns_the_first_is_read_with_a_note() {
    for (first, between, second) in [
        ("0 1 0\n0 0 1\n1 1 1", "\n\n", "1 1 0\n1 1 0\n0 0 0"),
        ("Input: [[0,1,0],[0,0,1],[1,1,1]]", "\n", "Output: [[0,0,0],[1,0,1],[0,1,1]]"),
        (".O.\n..O\nOOO", "\nAnd a block:\n", "OO\nOO"),
        (".O.\n..O\nOOO", "\n\n", "OO.\nOO.\n..."),
        ("x = 3, y = 3\nbo$2bo$3o!", "\n", "x = 2, y = 2\n2o$2o!"),
        ("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2", "\n", "#Life 1.06\n7 7"),
    ] {
        let text = [first, between, second].concat();
        assert_gliders(&[&text]);
        let line = [first, between].concat().matches('\n').count() + 1;
        let notes = load(&text).unwrap().warnings.concat();
        assert!(notes.contains("only the first") && notes.ends_with(&format!("line {line}")));
    }
}

#[test]
fn what_was_perhaps_meant_otherwise_is_never_passed_in_silence() {
    for (text, doubt) in [
        ("{\"rule\": \"B36/S23\", \"cells\": [[0,1],[1,1]]}", "rule B36/S23"),
        ("x = 3, y = 1, rules = b36s23\n3o!", "rule B36/S23"),
        ("This one is for HighLife:\n\n2o$o!", "rule B36/S23"),
        ("2o$o!\nrule = Seeds", "rule B2/S"),
        ("np.array([[0,1],[0,1]]).T", "without \".T\""),
        ("A = [0 1; 1 1]';", "without \"';\""),
        ("# block\nOO\nOO\n# blinker\nOOO", "comment on line 4"),
    ] {
        assert!(load(text).unwrap().warnings.concat().contains(doubt), "{text}");
    }
    for text in ["A still life, whose seeds are in B3/S23:\n2o$2o!", "#C or HighLife\n#r 23/3\no!"]
    {
        assert_eq!(load(text).unwrap().warnings, [""; 0], "{text}");
    }
}

#[test]
fn comments_after_the_end_of_an_rle_are_kept() {
    let loaded = load("#C before\nx = 3, y = 3\nbo$2bo$3o! found in 1969\n\n  1. c/4\n#C last\n");
    let LoadedDocument { document, original, .. } = loaded.unwrap();
    assert_eq!(document.metadata.comments, ["before", "found in 1969", "", "  1. c/4", "last"]);
    assert_eq!(original.unread, []);
    assert_eq!(load(written(Format::Rle, &document)).unwrap().document.metadata, document.metadata);
}

#[test]
fn a_name_is_read_in_the_encoding_that_it_was_saved_in() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    for (encoding, name) in [
        (WINDOWS_1252, "Planeur découvert à Cambridge – l’été"),
        (WINDOWS_1251, "Планер, самый маленький корабль"),
        (SHIFT_JIS, "グライダーは最小の移動物体です"),
        (GBK, "滑翔机是生命游戏中最小的飞船"),
    ] {
        let text = format!("#N {name}\nx = 3, y = 3\nbo$2bo$3o!\n");
        let metadata = load(encoding.encode(&text).0).unwrap().document.metadata;
        assert_eq!(metadata.name.as_deref(), Some(name));
    }
}

#[test]
fn gzip_may_be_padded_with_zeros_and_come_in_members() {
    let members = [gzip(b"x = 3, y = 3\nbo$"), gzip(b"2bo$3o!"), vec![0; 512]].concat();
    assert_eq!(pattern_of(&members).into_live(), naive::drawn(naive::GLIDER));
    assert!(error_message([&members[..], b"more"].concat()).contains("gzip"));
}
