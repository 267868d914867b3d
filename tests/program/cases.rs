//! Tests of files as people really save and paste them. `cases/expected.tsv` gives each expected
//! result and its source.

use regex_lite::Regex;

use crate::lifescope;

#[test]
fn every_case_gives_its_expected_result() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");
    let table = std::fs::read_to_string(format!("{folder}/expected.tsv")).unwrap();
    assert_eq!(table.lines().count(), std::fs::read_dir(folder).unwrap().count());
    for line in table.lines().skip(1) {
        let columns: Vec<&str> = line.split('\t').collect();
        let [file, generations, population, width, height, message, _why] = columns[..] else {
            panic!("{line}")
        };
        let path = format!("{folder}/{file}");
        let outcome = lifescope(&["run", &path, "-g", generations, "--stats"], "");
        let printed = outcome.stderr.replace(&path, "");
        let cause = Regex::new(&format!("(?i){message}")).unwrap();
        // A case with both figures and a message is ambiguous, so either answer is accepted.
        if message != "-" && outcome.code == Some(1) && cause.is_match(&printed) {
            continue;
        }
        assert!(population != "refuse" && outcome.code == Some(0), "{file}: {printed}");
        let stats = outcome.json();
        assert_eq!(
            ["population", "width", "height"].map(|key| stats[key].to_string()),
            [population, width, height],
            "{file}"
        );
    }
}
