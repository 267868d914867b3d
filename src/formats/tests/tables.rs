//! Tests of finding a pattern's rule table, and of zip archives.

use std::{fs, io::Cursor, path::Path};

use super::*;
use crate::source;

const PATTERN: &str = "x = 2, y = 1, rule = Drift\nAB!\n";

/// Returns a table under which state 1 becomes `next`.
fn table(next: u8) -> String {
    format!(
        "@RULE Drift\n\nIt is `simple`.\n@TABLE\nn_states:9\nneighborhood:oneDimensional\nsymmetries:none\n1,0,2,{next}\n"
    )
}

/// Returns which of the tables the pattern has.
fn table_of(mut pattern: Pattern) -> u8 {
    pattern.advance(1).unwrap();
    pattern.state(pattern.bounds().unwrap().min)
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_table_is_taken_from_the_nearest_place_that_has_it() {
    let [own, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let options = ReadOptions { table_folders: vec![other.path().into()], ..Default::default() };
    let open = |bytes: &[u8]| {
        let path = own.path().join("pattern");
        fs::write(&path, bytes).unwrap();
        let loaded = source::open(open_on_disk, &path, &options).map_err(|error| error.to_string());
        loaded.map(|loaded| table_of(loaded.document.pattern))
    };
    let missing = open(PATTERN.as_bytes()).unwrap_err();
    assert!(
        missing.contains("line 1: the rule table Drift.rule is missing")
            && missing.contains("--rules")
    );

    let put = |folder: &Path, text: &str| fs::write(folder.join("Drift.rule"), text).unwrap();
    put(other.path(), &table(3));
    assert_eq!(open(PATTERN.as_bytes()), Ok(3));
    put(own.path(), &table(4));
    assert_eq!(open(PATTERN.as_bytes()), Ok(4));
    let zipped = |pattern: &str| {
        zip(&[("a/b.rle", pattern.as_bytes()), ("Drift.rule", table(5).as_bytes())])
    };
    assert_eq!(open(&zipped(PATTERN)), Ok(5));
    assert_eq!(open(&zipped(&format!("{PATTERN}{}", table(6)))), Ok(6));

    put(own.path(), &table(3).replace("Drift", "Draft"));
    assert!(open(PATTERN.as_bytes()).unwrap_err().contains("own name after @RULE"));
    put(own.path(), &table(9));
    assert!(
        open(PATTERN.as_bytes())
            .unwrap_err()
            .contains("Drift.rule: rule table, line 8: there is no state 9")
    );
}

#[test]
fn a_rules_name_is_never_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(folder.path().join("Drift.rule"), table(3)).unwrap();
    let options = ReadOptions { table_folders: vec![inner], ..Default::default() };
    for name in ["../Drift", "..\\Drift", &format!("{}/Drift", folder.path().display())] {
        let error = read(PATTERN.replace("Drift", name).as_bytes(), options.clone()).err().unwrap();
        assert!(error.to_string().contains("unknown rule"), "{error}");
    }
    assert!(error_message(table(3).replace("Drift", "../Drift")).contains("a name of letters"));
}

#[test]
fn a_table_in_the_text_survives_pasting_and_is_written_again() {
    let table = table(7);
    for text in [
        format!("{PATTERN}{table}"),
        format!("{PATTERN}\n{table}").replace('\n', "\r\n"),
        format!("{table}\n{PATTERN}"),
        format!("Try this:\n```\n{PATTERN}{table}```\nIt drifts."),
        format!("[code]{table}[/code] and then [code]{PATTERN}[/code]"),
    ] {
        let loaded = load(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!((&loaded.warnings, &loaded.document.metadata.comments), (&vec![], &vec![]));
        for format in [Format::Rle, Format::Mc] {
            let copy = format.write_to_string(loaded.document.clone(), LIMIT).unwrap();
            assert_eq!(pattern_of(&copy).rule.table_to_carry(), Some(&*table), "{text}");
            assert_eq!(table_of(pattern_of(copy)), 7);
        }
    }
    assert!(error_message(format!("\n{PATTERN}{table}1,2\n")).contains("line 12: this line has 2"));
    assert!(error_message(&table).contains("the rule table Drift, not a pattern"));
    let unnamed = load(format!("x = 1, y = 1\no!\n{table}")).unwrap();
    assert!(unnamed.warnings.concat().contains("does not name it"));
    assert_eq!(unnamed.original.unread, [DocumentPart::OtherText]);
    assert!(!pattern_of("x = 1, y = 1, rule = WireWorld\nC!").to_string().contains('@'));
}

#[test]
fn an_archive_must_hold_one_pattern_within_the_limit() {
    let glider = GLIDERS[0].as_bytes();
    let with_clutter = zip(&[
        ("__MACOSX/._a.rle", b"\0"),
        ("README.txt", b"Hello"),
        ("a.RLE.gz", &gzip(glider)),
        ("a.lua", b""),
    ]);
    assert_eq!(pattern_of(&with_clutter), pattern_of(glider));
    assert!(error_message(zip(&[("a.rle", glider), ("b.rle", glider)])).contains("holds 2 files"));
    assert!(error_message(zip(&[("xl/workbook.xml", b"")])).contains("no pattern"));
    assert!(error_message(&with_clutter[..with_clutter.len() - 30]).contains("zip archive"));
    let bomb = zip(&[("a.rle", &vec![b' '; 17 << 20])]);
    let error =
        read(&bomb[..], ReadOptions::within(MemoryLimit::new(Bytes::mebibytes(1)))).err().unwrap();
    assert!(error.to_string().contains("memory limit"), "{error}");
}

#[test]
fn mcell_files_of_larger_than_life_have_their_rule_and_board() {
    let text = "#MCell 4.20\n#GAME Larger than Life\n#RULE R2,C3,M1,S3..5,B2..4,NN\n#BOARD 20x20\n#WRAP 1\n#L AB";
    let pattern = pattern_of(text);
    assert_eq!(
        (pattern.ruleset().to_string(), pattern.population()),
        ("R2,C3,M1,S3..5,B2..4,NN:T20,20".into(), 2)
    );
}
