//! Files as people really save and paste them. `cases/expected.tsv` gives each result and its source.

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
        if population == "refuse" {
            let said = outcome.err.replace(&path, "");
            // The column is a small regular expression: alternatives, some of them whole words.
            let names = |cause: &str| match cause
                .strip_prefix("\\b")
                .and_then(|word| word.strip_suffix("\\b"))
            {
                Some(word) => said.split(|c: char| !c.is_alphanumeric()).any(|own| own == word),
                None => said.contains(cause),
            };
            assert!(outcome.code == Some(1) && message.split('|').any(names), "{file}: {said}");
        } else {
            let stats = outcome.json();
            assert_eq!(
                ["population", "width", "height"].map(|key| stats[key].to_string()),
                [population, width, height],
                "{file}"
            );
        }
    }
}
