//! Tests of `lifescope search`, and of soups as names.

use super::*;

fn search(arguments: &[&str]) -> ProgramOutput {
    lifescope(&[&["search", "--seed", "k_test"], arguments].concat(), "")
}

#[test]
fn a_search_gives_the_same_on_any_number_of_threads_and_its_soups_can_be_checked_by_name() {
    let [one, three] =
        ["1", "3"].map(|threads| search(&["--soups", "450", "--json", "--threads", threads]));
    assert_eq!(one.stdout, three.stdout);
    let census = one.json();
    assert_eq!(census["soups"], 450);
    let identified = |seed: &serde_json::Value| {
        lifescope(&["identify", &format!("soup:{}", seed.as_str().unwrap()), "--json"], "").json()
    };
    let rarest = census["objects"].as_array().unwrap().last().unwrap();
    let objects = identified(&rarest["seeds"][0])["objects"].take();
    assert!(
        objects.as_array().unwrap().iter().any(|object| object["apgcode"] == rarest["apgcode"])
    );
    let longest = &census["longest"][0];
    assert_eq!(identified(&longest["seed"])["lifespan"], longest["lifespan"]);

    let text = search(&["--soups", "450"]).stdout;
    let soup = format!("soup:{}", longest["seed"].as_str().unwrap());
    assert!(text.contains("Block (xs4_33)") && text.contains(", 1 in ") && text.contains(&soup));
}

#[test]
fn each_soup_has_a_line_in_order_that_agrees_with_identify() {
    let lines =
        search(&["--soups", "210", "--each", "--symmetry", "D4_x1", "--rule", "2x2"]).stdout;
    let soups =
        Vec::from_iter(lines.lines().map(|line| line.parse::<serde_json::Value>().unwrap()));
    assert!(
        soups
            .iter()
            .map(|soup| soup["seed"].as_str().unwrap())
            .eq((0..210).map(|index| format!("k_test{index}")))
    );
    let identified =
        lifescope(&["identify", "soup:D4_x1/k_test209", "--rule", "2x2", "--json"], "").json();
    assert_eq!(
        [&soups[209]["lifespan"], &soups[209]["objects"]],
        [&identified["lifespan"], &identified["objects"]]
    );
}

#[test]
fn what_cannot_be_searched_is_refused_with_its_cause() {
    let cases = [
        ("--rule", "Seeds", 1, "explosive"),
        ("--rule", "/2/3", 1, "rule of two states"),
        ("--rule", "B3/S23:T20,20", 2, "open plane"),
        ("--symmetry", "D9", 2, "D8_4"),
    ];
    for (option, value, code, cause) in cases {
        let output = search(&[option, value]);
        assert!(output.code == Some(code) && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn a_pattern_may_follow_a_remark_that_begins_like_a_soups_name() {
    let text = "Soup: my best so far\nx = 3, y = 1, rule = B3/S23\n3o!\n";
    assert_eq!(lifescope(&["run", "-", "--stats"], text).json()["population"], 3);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_search_ends_with_whole_results_and_says_how_many() {
    use std::io::{BufRead, BufReader};

    // The tests may themselves run with signals ignored.
    let mut command = Command::new("env");
    command.args(["--default-signal", PROGRAM, "search", "--soups", "1e12", "--each"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let count = 1 + lines.filter(|line| line.as_ref().unwrap().ends_with('}')).count();
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap().replace(',', "");
    assert!(
        output.status.success() && message.contains(&format!("after {count} soups")),
        "{message}"
    );
}
