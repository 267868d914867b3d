//! Tests of reading and writing that cover all formats, and the helpers for the other tests.

mod annotations;
mod damage;
mod forms;
mod loss;
mod states;
mod tables;

use std::{cell::Cell, io::Write};

use proptest::{
    bool::weighted,
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use super::*;
use crate::life::Pattern;
use crate::life::{Boundary, COORDINATE_LIMIT, Cells, Offset, Pos, arbitrary, naive};

const LIMIT: MemoryLimit = MemoryLimit::DEFAULT;

fn load(input: impl AsRef<[u8]>) -> Result<LoadedDocument, ReadError> {
    read(input.as_ref(), ReadOptions::default())
}

fn overriding(rule: &str) -> ReadOptions {
    let rule = RuleOverride::parse(rule, TableSearch::in_folders(&[], open_on_disk));
    ReadOptions { rule: Some(rule.unwrap()), ..ReadOptions::default() }
}

fn pattern_of(input: impl AsRef<[u8]>) -> Pattern {
    let shown = String::from_utf8_lossy(input.as_ref()).into_owned();
    load(input)
        .unwrap_or_else(|error| panic!("{error}\n{shown}"))
        .document
        .pattern
        .expanded(LIMIT)
        .unwrap()
}

/// Returns the message of the error that reading `input` gives.
fn error_message(input: impl AsRef<[u8]>) -> String {
    load(input).err().expect("should be refused").to_string()
}

fn written(format: Format, document: &Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(&mut bytes, document, LIMIT).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// A glider in each format that can be read.
const GLIDERS: [&str; 14] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
    "x = 3, y = 3\nbo$2b\no$3o",
    "bo$2bo$3o!",
    "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA!",
    "!Name: Glider\n.O.\n..O\nOOO",
    " *\n  *\n***",
    "#Life 1.05\n#P -1 -1\n.*\n..*\n***",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
    "[M2] (x)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1",
    "xq4_456",
    "[[0,1,0],\n[0,0,1],\n[1,1,1]]",
    "0,1,0\n0,0,1\n1,1,1",
    "0 1 0\n0 0 1\n1 1 1",
    "010\n001\n111",
];

#[test]
fn every_format_survives_every_way_of_saving_and_pasting() {
    let each_line = |text: &str, prefix: &str| {
        text.lines().map(|line| format!("{prefix}{line} \n")).collect::<String>()
    };
    for text in GLIDERS {
        let utf16 = |unit: fn(u16) -> [u8; 2], text: &str| {
            text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
        };
        let mut variants: Vec<Vec<u8>> = [
            text.to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.to_uppercase(),
            text.to_lowercase(),
            text.replace(' ', "\u{a0}"),
            format!("\u{feff}{text}"),
            each_line(text, "\t  "),
            each_line(text, "> > "),
            format!("Look at this!\n\n```text\n{text}\n```\nNice, no?"),
            format!("Hi all,\n\n{text}\n\nIt moves 1 cell every 4 steps.\nBye"),
            format!("[quote=\"x\"]Try [code]{text}[/code] now[/quote]"),
            format!("<pre>{text}</pre>"),
            each_line(text, "\x1b[1;32m"),
            format!("Code: Select all\n{}", each_line(text, "    ")),
        ]
        .map(String::into_bytes)
        .into();
        variants.extend([
            utf16(u16::to_le_bytes, &format!("\u{feff}{text}")),
            utf16(u16::to_be_bytes, &format!("\u{feff}{text}")),
            gzip(text.as_bytes()),
            [b"Voil\xe0:\n", text.as_bytes()].concat(),
        ]);
        for variant in variants {
            let shown = String::from_utf8_lossy(&variant).into_owned();
            assert_eq!(
                pattern_of(variant).live().placed_at(Pos::ORIGIN),
                naive::drawn(naive::GLIDER),
                "{shown}"
            );
        }
    }
}

#[test]
fn patterns_are_found_in_chat_and_spreadsheets() {
    for text in [
        "try x = 3, y = 3, rule = B3/S23 bo$2bo$3o! it glides",
        "x = 3, y = 3, rule = Day & Night bo$2bo$3o!",
        "it is `bo$2bo$3o!` of course",
        "it is bo$2bo$3o! of course",
        "see https://catagolue.example/object/xq4_456/b3s23",
        "sep=;\nMy board;;\n;;\n\"0\";\"1\";\"0\";\n0,0;0,0;1,0;\n1;1;1;\n;;\n",
        "A\tB\tC\nFALSE\tTRUE\tFALSE\nFALSE\tFALSE\tTRUE\nTRUE\tTRUE\tTRUE",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00",
        "[[ ZOOM 4 ]] [[Glider]]\n[[false,true,false],[false,false,true],[true,true,true]]",
        "array([[0 1 0]\n [0 0 1]\n [1 1 1]])",
        "{\"board\": [\n  [\n    0, 1, 0\n  ],\n [0,0,1], [1,1,1],\n]}",
        "[M2]\n#R LifeHistory\n1 0 1 2 0\n1 0 0 3 4\n1 5 1 0 0\n1 1 0 0 0\n2 1 2 3 4",
    ] {
        assert_eq!(
            pattern_of(text).live().placed_at(Pos::ORIGIN),
            naive::drawn(naive::GLIDER),
            "{text}"
        );
    }
}

#[test]
fn damage_is_named_and_never_skipped() {
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2b?$3o!", "line 2"),
        ("x = 3, y = 3\nbo$\nwhoops\n2bo$3o!", "line 3"),
        ("x = 3, y = 3\nbo$2bo$3", "cut off"),
        ("x = 3, y = 3\n.AB$2C!", "multi-state"),
        (".O.\n..Q\nOOO", "line 2"),
        (".Q.\n..O\nOOO", "line 1"),
        (".O.\n..O\nOO.Q", "line 3"),
        ("#DIV/0!,1,0\n1,1,0", "row 1, column 1"),
        ("[[null,1],[0,1]]", "null"),
        ("0,1\n1,x", "row 2, column 2"),
        ("0,1,0\n1,,1", "row 2, column 2"),
        ("0,1,2\n0,1,1", "\"2\""),
        ("0,1\nwhat\n1,1", "line 2"),
        ("|1| |1|\n| |1| |", "empty"),
        ("[[0,1],[1,0]", "cut off"),
        ("#Life 1.06\n1 2 3", "line 2"),
        ("[M2]\n.*$\n5 1 0 0 0", "level"),
        ("xs5_33", "5 cells"),
        ("yl144_1_16_afb5f3db", "no cells"),
        ("", "no pattern"),
        ("x = 1, y = 1, rule = \u{7}]2J\no!", "unknown rule \" ]2J\""),
    ] {
        assert!(error_message(text).contains(cause), "{text}: {}", error_message(text));
    }
    assert!(error_message(&gzip(b"bo$2bo$3o!")[..14]).contains("gzip"));
}

#[test]
fn doubts_become_warnings() {
    for (text, doubt) in [
        ("#MCell 4.20\n#RULE 23/3\n#DIV #SYSTEM,act=1\n#L 3A", "noise"),
        ("x = 9, y = 9\nbo$2bo", "cut off"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "more than one"),
        ("x = 5, y = 1, rule = B3/S23:P3,3\n5o!", "2 cells"),
    ] {
        assert!(load(text).unwrap().warnings.concat().contains(doubt), "{text}");
    }
    assert!(GLIDERS.iter().all(|text| load(text).unwrap().warnings.is_empty()));
}

#[test]
fn a_few_bytes_cannot_ask_for_billions_of_cells() {
    assert!(error_message("x = 1, y = 1\n999999999999o!").contains("memory limit"));
    assert!(
        error_message(format!("x = 1, y = 1\n{}!", "50000000o64$".repeat(9)))
            .contains("memory limit")
    );
    assert!(error_message("x = 1, y = 1\n99999999999999999999999bo!").contains("2^60"));
    assert!(matches!(
        decode_text(&gzip(&[b'.'; 5000])[..], Bytes(1000)),
        Err(ReadErrorKind::TooLarge(_))
    ));

    let levels: String =
        (4..=50).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let huge = load(format!("[M2]\n*$\n{levels}")).unwrap().document;
    assert_eq!(huge.pattern.cells.population(), 1 << 94);
    assert!(written(Format::Mc, &huge).len() < 2000);
    assert!(Format::Rle.write(&mut Vec::new(), &huge, LIMIT).is_err());
}

#[test]
fn cells_at_opposite_ends_of_the_world_are_cheap_but_no_picture() {
    let ends = [-COORDINATE_LIMIT, COORDINATE_LIMIT].map(|end| Pos::new(end, end));
    let document = Document::new(Cells::from_iter(ends).into(), Metadata::default());
    for format in [Format::Rle, Format::Mc, Format::Life106] {
        assert_eq!(pattern_of(written(format, &document)).into_live(), Cells::from_iter(ends));
    }
    for format in [Format::Cells, Format::Json] {
        assert!(matches!(
            format.write(&mut Vec::new(), &document, LIMIT),
            Err(WriteError::TooWide { .. })
        ));
    }
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn writing_then_reading_is_the_identity(
        mut pattern in arbitrary::pattern(),
        far in -1i64 << 50..1 << 50,
        is_empty in weighted(0.1),
    ) {
        if pattern.edges == Edges::OPEN {
            *pattern.live_mut() = pattern.live().moved(Offset::new(far, -77));
        }
        if is_empty {
            *pattern.live_mut() = Cells::default();
        }
        let comments =
            ["x = 1, y = 1, rule = B2/S".into(), String::new(), "é! `3o!` [[0]]".into()].into();
        let metadata =
            Metadata { name: Some("XRLE Gen=5".into()), author: Some("R 1 2".into()), comments, annotations: Vec::new() };
        let document = Document::new(pattern.clone(), metadata.clone());
        for format in Format::ALL {
            let bytes = written(format, &document);
            let back = pattern_of(&bytes);
            let metadata_back = load(&bytes).unwrap().document.metadata;
            match format {
                Format::Rle | Format::Mc => {
                    prop_assert_eq!((&back, &metadata_back), (&pattern, &metadata));
                }
                Format::Life106 => prop_assert_eq!(&back.live(), &pattern.live()),
                Format::Cells => prop_assert_eq!(
                    (&*back.live(), &metadata_back),
                    (&pattern.live().placed_at(Pos::ORIGIN), &metadata)
                ),
                Format::Json if pattern.edges.finite_area().is_some() => {
                    prop_assert_eq!(
                        (&back.live(), back.edges),
                        (&pattern.live(), Edges::new(Boundary::Wall, pattern.edges.size()))
                    );
                }
                Format::Json => prop_assert_eq!(
                    back.live().placed_at(Pos::ORIGIN),
                    pattern.live().placed_at(Pos::ORIGIN)
                ),
            }
            if (back, metadata_back) != (pattern.clone(), metadata.clone()) {
                prop_assert!(format.loss(&document, None).is_some(), "{:?}", format);
            }
        }
        let rle = String::from_utf8(written(Format::Rle, &document)).unwrap();
        prop_assert!(
            rle.lines().filter(|line| !line.starts_with(['#', 'x'])).all(|line| line.len() <= 70)
        );
    }
}

#[test]
fn no_mutation_of_a_valid_file_panics() {
    const PIECES: [&str; 20] = [
        "\n",
        "$",
        "!",
        "#",
        "#P ",
        "#R ",
        "#CXRLE Pos=",
        "-",
        "9",
        "1152921504606846976",
        "99999999999999999999",
        "é",
        "…",
        "[",
        "]",
        ",",
        " ",
        ":T",
        "`",
        "\u{feff}",
    ];
    let options = ReadOptions {
        memory_limit: MemoryLimit::new(Bytes::mebibytes(4)),
        ..ReadOptions::default()
    };
    let piece = prop_oneof![
        4 => select(&PIECES).prop_map(Vec::from),
        1 => vec(any::<u8>(), 1),
    ];
    let splices = vec((any::<Index>(), 0..3usize, piece), 1..5);
    let accepted = Cell::new(0);
    proptest!(arbitrary::config(20_000), |(file in select(&GLIDERS), splices in splices)| {
        let mut bytes = Vec::from(file);
        for (at, removed, piece) in splices {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + removed).min(bytes.len()), piece);
        }
        if let Ok(loaded) = read(&bytes[..], options.clone()) {
            accepted.set(accepted.get() + 1);
            let _ = Format::Rle.write(&mut std::io::sink(), &loaded.document, options.memory_limit);
        }
    });
    assert!((1000..19_000).contains(&accepted.get()), "the mutations should reach both outcomes");
}
