//! The tables that need no file. They have Golly's names and state numbers.

use std::fmt::Write;

const WIREWORLD: &str = include_str!("../../../../assets/rules/WireWorld.rule");
const LOOPS: &str = include_str!("../../../../assets/rules/Langtons-Loops.rule");

const ANT: &str = "Langtons-Ant";
const ANT_TURNS: &str = "RL";
const ANT_PREFIX: &str = "LangtonsAnt_";
/// Each colour takes five states: one without an ant, and one for each way that an ant can face.
const MAX_TURNS: usize = 256 / 5;
const HEADINGS: [&str; 4] = ["north", "east", "south", "west"];

/// Returns the text of the built-in table that has exactly this `name`.
pub fn built_in_text(name: &str) -> Option<String> {
    match name {
        "WireWorld" => Some(WIREWORLD.into()),
        "Langtons-Loops" => Some(LOOPS.into()),
        _ => ant_turns(name).map(|turns| ant_text(name, turns)),
    }
}

/// Returns the turns of the ant that has this `name`: an `L` or an `R` for each colour.
pub fn ant_turns(name: &str) -> Option<&str> {
    let turns = if name == ANT { ANT_TURNS } else { name.strip_prefix(ANT_PREFIX)? };
    let are_turns = turns.chars().all(|turn| turn == 'L' || turn == 'R');
    (are_turns && (2..=MAX_TURNS).contains(&turns.len())).then_some(turns)
}

pub fn ant_name(turns: &str) -> String {
    if turns == ANT_TURNS { ANT.into() } else { format!("{ANT_PREFIX}{turns}") }
}

/// Writes an ant's table. The colours come first, and then four states for an ant on each colour. An
/// ant's heading is the one that it arrived with. Ants that arrive in a cell together vanish.
fn ant_text(name: &str, turns: &str) -> String {
    let colours = turns.len();
    let ant = |colour: usize, heading: usize| colours + 4 * colour + heading;
    let ants_on = |colour: usize| (0..4).map(move |heading| ant(colour, heading));
    let list = |states: &mut dyn Iterator<Item = usize>| {
        Vec::from_iter(states.map(|state| state.to_string())).join(",")
    };
    let side = |colour: usize| if turns.as_bytes()[colour] == b'R' { "right" } else { "left" };

    let mut lines = vec![
        format!("@RULE {name}\n"),
        "An ant turns left or right by the colour of its cell, gives the cell the next colour, and steps forward.\n".into(),
        format!("@TABLE\nn_states:{}\nneighborhood:vonNeumann\nsymmetries:none", 5 * colours),
    ];
    // An ant from the north heads south, and so on round the cell.
    for (from, name) in HEADINGS.into_iter().enumerate() {
        let turn = |colour| if side(colour) == "right" { 1 } else { 3 };
        let coming =
            Vec::from_iter((0..colours).map(|colour| ant(colour, (from + 6 - turn(colour)) % 4)));
        let others = (0..5 * colours).filter(|state| !coming.contains(state));
        lines.push(format!("var none_{name}={{{}}}", list(&mut others.into_iter())));
        lines.push(format!("var from_{name}={{{}}}", list(&mut coming.into_iter())));
        lines.push(format!("var {name}={{none_{name},from_{name}}}"));
    }
    for colour in 0..colours {
        let before = (colour + colours - 1) % colours;
        lines.push(format!("var leaving{colour}={{{}}}", list(&mut ants_on(before))));
        lines.push(format!("var colour{colour}={{{colour},leaving{colour}}}"));
        for (from, name) in HEADINGS.into_iter().enumerate() {
            let mut line = format!("colour{colour}");
            for other in HEADINGS {
                let _ = write!(line, ",{}_{other}", if other == name { "from" } else { "none" });
            }
            lines.push(format!(
                "{line},{} # The ant steps in from the {name}.",
                ant(colour, (from + 2) % 4)
            ));
        }
        lines.push(format!(
            "leaving{colour},north,east,south,west,{colour} # The ant turns {}, and leaves the next colour behind.",
            side(before)
        ));
    }
    lines.push("\n@NAMES".into());
    for colour in 0..colours {
        lines.extend(
            (colour > 0).then(|| format!("{colour} colour {colour}, turn {}", side(colour))),
        );
        let ground = if colour == 0 { String::new() } else { format!(", on colour {colour}") };
        lines.extend(
            ants_on(colour)
                .zip(HEADINGS)
                .map(|(state, heading)| format!("{state} ant facing {heading}{ground}")),
        );
    }
    lines.push("\n@COLORS".into());
    lines.extend((colours..5 * colours).map(|state| format!("{state} 255 70 70")));
    lines.join("\n") + "\n"
}
