//! Tests of `lifescope write` and `lifescope past`.

use crate::lifescope;

#[test]
fn a_written_text_lands_as_still_lifes_and_an_unknown_letter_is_named() {
    let gliders = lifescope(&["write", "Hi"], "").stdout;
    let dots = lifescope(&["write", "hi", "--style", "plain", "--stats"], "").json();
    let landed = lifescope(&["identify", "-", "--json"], &gliders).json();
    assert_eq!(landed["population"], 8 * dots["population"].as_u64().unwrap());
    assert_eq!(landed["period"], 1);
    let refused = lifescope(&["write", "Hi 猫"], "");
    assert!(refused.code == Some(1) && refused.stdout.is_empty() && refused.stderr.contains('猫'));
}

#[test]
fn a_past_is_printed_in_the_inputs_format_or_the_reason_is_given() {
    let matrix = "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n";
    let past = lifescope(&["past", "-"], matrix).stdout;
    assert_eq!(lifescope(&["run", "-"], &past).stdout, matrix);

    let cells = |arguments: &[&str], input: &str| {
        let printed = lifescope(&[arguments, &["--format", "life106"]].concat(), input).stdout;
        Vec::from_iter(printed.lines().filter(|line| !line.starts_with('#')).map(String::from))
    };
    let past = lifescope(&["past", "glider", "-g", "3"], "").stdout;
    assert_eq!(cells(&["run", "-", "-g", "3"], &past), cells(&["run", "glider", "-g", "0"], ""));

    for (input, reason) in [("[[1,0,0]]", "Garden of Eden"), ("x = 0, y = 0\n99999o!", "too large")]
    {
        let refused = lifescope(&["past", "-"], input);
        assert!(refused.code == Some(1) && refused.stderr.contains(reason), "{}", refused.stderr);
    }
}
