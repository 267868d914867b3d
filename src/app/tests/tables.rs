//! Tests of the app under rule tables and Larger than Life.

use super::{
    families::read,
    panels::{open, press},
    *,
};
use crate::{
    app::{
        edit::jump,
        files::{
            link,
            pasting::{self, PasteMode},
        },
        game::{PuzzleAttempt, lesson_start},
        view::cells::{Alive, CellSprite},
    },
    lessons::{self, Lesson},
};

/// A cell in state 1 moves east, and leaves state 2 behind.
const TABLE: &str = "@RULE Snail\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    0,1,0,1\n1,{0,2},0,2\n@NAMES\n1 snail\n2 slime\n";
const SNAIL: &str = "x = 1, y = 1, rule = Snail\nA!\n";

impl Game {
    fn state_numbers(&self) -> Vec<u8> {
        naive::states_of(&self.grid().present().pattern().planes()).into_values().collect()
    }
}

#[test]
fn a_board_carries_its_table_through_a_restart_and_an_undone_change_of_rule() {
    let [data, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(files.path().join("Snail.rule"), TABLE).unwrap();
    fs::write(files.path().join("a.rle"), SNAIL).unwrap();
    let mut game = Game::launch(&["--paused"], Some(data.path()));
    game.open(files.path().join("a.rle"));
    game.step(2);
    game.set_ruleset("Life".parse().unwrap());
    assert!(game.quit());
    drop(files);
    fs::remove_dir_all(data.path().join("rules")).unwrap();

    let mut game = Game::launch(&["--paused"], Some(data.path()));
    game.undo();
    game.step(1);
    assert_eq!(game.state_numbers(), [2, 2, 2, 1]);
}

#[test]
fn of_a_pattern_and_its_table_that_are_opened_together_the_pattern_is_shown() {
    let files = tempfile::tempdir().unwrap();
    fs::write(files.path().join("Snail.rule"), TABLE).unwrap();
    fs::write(files.path().join("a.rle"), SNAIL).unwrap();
    for [first, second] in [["a.rle", "Snail.rule"], ["Snail.rule", "a.rle"]] {
        let mut game = Game::launch(&["--paused"], None);
        game.request_holding_jobs(|commands| {
            commands.run_with(open::open, files.path().join(first))
        });
        game.open(files.path().join(second));
        game.step(1);
        assert_eq!(game.state_numbers(), [2, 1], "{first} first");
    }
}

#[test]
fn a_table_that_was_opened_once_is_found_again_unless_it_has_a_built_in_name() {
    let data = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--paused"], Some(data.path()));
    let paste = |game: &mut Game, text: &str| {
        game.run_with(pasting::paste_text, (PasteMode::AsBoard, text.into()))
    };
    paste(&mut game, SNAIL);
    assert!(game.notices().contains("Snail.rule is missing"));
    paste(&mut game, TABLE);
    assert_eq!((game.grid().ruleset().to_string(), game.grid().population()), ("Snail".into(), 0));
    paste(&mut game, &TABLE.replace("Snail", "WireWorld"));

    // A pattern's own copy does not replace the table that was opened.
    paste(&mut game, &format!("{SNAIL}{}", TABLE.replace("0,1,0,1", "0,1,0,2")));

    let mut game = game.restart(&["--paused"]);
    paste(&mut game, SNAIL);
    game.step(1);
    assert_eq!(game.state_numbers(), [2, 1]);
    paste(&mut game, "x = 1, y = 1, rule = WireWorld\nC!");
    assert_eq!(game.grid().ruleset(), "WireWorld".parse().unwrap());
}

#[test]
fn a_link_and_a_stored_board_of_version_eleven_open_without_any_file() {
    let mut game = Game::launch(&["--paused"], None);
    let text = percent_encoding::utf8_percent_encode(
        &(SNAIL.to_owned() + TABLE),
        percent_encoding::NON_ALPHANUMERIC,
    )
    .to_string();
    game.run_with(link::follow, format!("pattern={text}&paused"));
    game.step(3);
    assert_eq!(game.state_numbers(), [2, 2, 2, 1]);

    // The stored board is that snail, after a jump of a million generations.
    let folder = data_folder_of_version(11);
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    assert_eq!(game.grid().population(), 1_000_001);
    assert_eq!(game.grid().present().state_at(Pos::new(999_999, 0)).number(), 2);
    game.run_with(playback::seek, 2);
    assert_eq!(game.state_numbers(), [2, 2, 1]);
}

#[test]
fn wire_is_drawn_at_first_and_every_state_has_a_sprite() {
    let mut game = Game::with(read("WireWorld", ""));
    game.drag(&[(0, 0), (3, 0)]);
    game.paint(1, &[(0, 0)]);
    game.step(1);
    game.assert_shows("BA2C");
    game.wait(0.5);
    let mut sprites = game.world_mut().query::<(&CellSprite, Has<Alive>)>();
    let mut found =
        Vec::from_iter(sprites.iter(game.world()).map(|(cell, alive)| (cell.pos.x, alive)));
    found.sort_unstable();
    assert_eq!(found, [(0, false), (1, true), (2, false), (3, false)]);
}

#[test]
fn a_tree_with_states_is_drawn_on_undone_and_stored() {
    let data = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--paused", "langtons-ant"], Some(data.path()));
    game.run_with(jump::go_to, 11_000 + 104 * 1_000_000);
    assert!(game.grid().present().is_tree());
    game.paint(5, &[(200, -200)]);
    let mut game = game.restart(&["--paused"]);
    assert_eq!(game.grid().present().state_at(Pos::new(200, -200)).number(), 5);
    game.undo();
    assert_eq!(game.grid().population(), 834 + 12_000_000);
}

#[test]
fn a_circuit_puzzle_takes_only_wire_and_keeps_its_own() {
    let puzzle = lessons::puzzles().find(|puzzle| puzzle.rule.is_wireworld()).unwrap();
    let mut game = Game::with(read("WireWorld", ""));
    game.paint(1, &[(0, 0)]);
    game.run_with(lesson_start::begin_lesson, Lesson::Puzzle(puzzle.clone()));
    let own_wire = puzzle.board.wire.within(puzzle.build_area).iter().next().unwrap();
    for cell in puzzle.board.solution.iter().chain([own_wire]) {
        game.drag(&[(cell.x, cell.y)]);
    }
    assert_eq!(game.grid().present().pattern(), puzzle.pattern_with(&puzzle.board.solution));
    game.step(30);
    game.wait(0.5);
    assert!(game.get::<PuzzleAttempt>().has_won());
}

#[test]
fn the_board_page_changes_an_ants_turns_and_a_wide_rules_shape() {
    for (rule, labels, expected) in [
        ("Langtons-Ant", ["Add a colour", "On colour 0, turn right"], "LangtonsAnt_LLR"),
        ("Bosco", ["Diamond", "Wrap around"], "R5,C0,M1,S17..29,B17..23,NN:T100,60"),
    ] {
        let mut window = open(Game::with(read(rule, "A")), 1.0);
        ["Patterns", "Board page"]
            .into_iter()
            .chain(labels)
            .for_each(|label| press(&mut window, label));
        assert_eq!(window.state().grid().ruleset().to_string(), expected);
        // The new ant faces north, which is the first state after the three colours.
        assert_eq!(
            window.state().grid().recording().start().state(Pos::ORIGIN),
            if rule == "Bosco" { 1 } else { 3 }
        );
    }
    let mut game = Game::with(read("B3/S23:K30*,20", "A"));
    game.set_ruleset(Ruleset { rule: "Bosco".parse().unwrap(), ..game.grid().ruleset() });
    assert!(game.notices().contains("plain torus") && game.grid().ruleset().rule.is_life_like());
}
