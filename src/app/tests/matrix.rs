//! Tests of typing, pasting, stepping, reading and saving an m x n matrix in the window.

use bevy_egui::egui::{Event, Key, accesskit::Role};
use egui_kittest::kittest::Queryable;

use super::{
    panels::{Window, open, press},
    *,
};
use crate::{
    app::{
        edit::Editor,
        files::{
            Question,
            pasting::{self, PasteMode},
            save::{self, BoardToSave},
        },
    },
    formats::Format,
};

/// The first example of LeetCode 289, and its answer as the page shows it.
const EXAMPLE: &str = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]";
const ANSWER: &str = "[[0,0,0],\n [1,0,1],\n [0,1,1],\n [0,1,0]]";

/// Opens the Board page on an acorn, with the keyboard focus in the matrix's text box.
fn board_page() -> Window {
    let mut window = open(Game::with(naive::drawn(naive::ACORN)), 1.0);
    press(&mut window, "Patterns");
    press(&mut window, "Board page");
    window.get_by_role(Role::MultilineTextInput).focus();
    window.run_steps(2);
    window
}

fn enter(window: &mut Window, event: Event) {
    window.event(event);
    window.run_steps(4);
}

fn press_beside_icon(window: &mut Window, label: &str) {
    window.get_by_label_contains(&format!("  {label}")).click();
    window.run_steps(4);
}

fn ruleset(window: &Window) -> String {
    window.state().grid().ruleset().to_string()
}

#[test]
fn a_typed_matrix_is_shown_stepped_and_read_back() {
    let mut window = board_page();
    for part in ["[[0,1,0],[0,0,1],", "[1,1,1],[0,0,0]]"] {
        assert_eq!(ruleset(&window), "B3/S23", "Enter within open brackets only ends the line");
        enter(&mut window, Event::Text(part.into()));
        window.key_press(Key::Enter);
        window.run_steps(4);
    }
    assert_eq!((ruleset(&window), window.state().generation()), ("B3/S23:P3,4".into(), 0));
    enter(&mut window, Event::Text(".".into()));
    assert!(window.query_by_label(ANSWER).is_some());
    press_beside_icon(&mut window, "Next state");
    assert_eq!(window.state().generation(), 2);
    press_beside_icon(&mut window, "Show as a board");
    assert_eq!(window.state().generation(), 0);
}

#[test]
fn the_next_state_is_that_of_the_matrix_just_typed_and_a_faulty_one_changes_nothing() {
    let mut window = board_page();
    enter(&mut window, Event::Text("0 1 0\n0 0 1\n1 1 1\n0 0".into()));
    assert!(window.query_by_label_contains("line 4").is_some());
    press_beside_icon(&mut window, "Next state");
    assert_eq!(window.state().cells(), naive::drawn(naive::ACORN));

    window.get_by_role(Role::MultilineTextInput).focus();
    window.run_steps(2);
    enter(&mut window, Event::Text(" 0".into()));
    press_beside_icon(&mut window, "Next state");
    assert!(window.query_by_label(ANSWER).is_some());
}

#[test]
fn a_matrix_pasted_into_the_box_replaces_the_last_whatever_its_size() {
    let mut window = board_page();
    let large = format!("{}\n", "01".repeat(150)).repeat(200);
    for (text, edges) in [(EXAMPLE, "P3,4"), ("[[1,1,0]]", "P3,1"), (&large, "P300,200")] {
        enter(&mut window, Event::Paste(text.into()));
        assert_eq!(ruleset(&window), format!("B3/S23:{edges}"));
        assert_eq!(window.state().cells().population(), text.matches('1').count() as u64);
        assert_eq!(window.state().notices(), "");
    }
}

#[test]
fn a_new_walled_board_is_one_click_and_can_be_undone() {
    let mut window = board_page();
    enter(&mut window, Event::Text("[[2]]".into()));
    press(&mut window, "New board");
    assert_eq!(window.get_by_role(Role::MultilineTextInput).value().as_deref(), Some(""));
    assert!(ruleset(&window) == "B3/S23:P10,10" && window.state().cells().is_empty());
    window.state_mut().undo();
    assert_eq!(window.state().cells(), naive::drawn(naive::ACORN));
}

#[test]
fn a_matrix_pasted_on_the_board_is_offered_as_a_board_or_a_stamp() {
    let mut window = open(Game::with(naive::drawn(naive::ACORN)), 1.0);
    let paste = |window: &mut Window, text: &str| {
        window.state_mut().run_with(pasting::paste_text, (PasteMode::AskIfMatrix, text.into()));
        window.run_steps(4);
    };
    let stamp = |window: &Window| window.state().get::<Editor>().stamp.clone().unwrap().cells;
    paste(&mut window, "3o!");
    assert!(!window.state().world().contains_resource::<Question>());
    assert_eq!(stamp(&window).population(), 3);

    paste(&mut window, EXAMPLE);
    press(&mut window, "Paste as a stamp");
    assert_eq!((stamp(&window).population(), ruleset(&window)), (5, "B3/S23".into()));

    paste(&mut window, EXAMPLE);
    press(&mut window, "Open as a board");
    press_beside_icon(&mut window, "Next state");
    assert!(window.query_by_label(ANSWER).is_some());
}

#[test]
fn saving_as_json_asks_only_if_the_file_would_run_differently() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with(Cells::default());
    game.run_with(pasting::paste_text, (PasteMode::AsBoard, EXAMPLE.into()));
    game.step(1);
    let path = folder.path().join("next.json");
    let is_asked = |game: &mut Game| {
        let draft = BoardToSave::of(game.grid(), 1);
        let path = path.clone();
        let destination =
            save::SaveRequest { to_save: draft, path, format: Format::Json, accepts_loss: false };
        game.run_with(save::write, destination);
        game.take_question().is_some()
    };
    assert!(!is_asked(&mut game));
    assert_eq!(fs::read_to_string(&path).unwrap(), ANSWER.replace("\n ", "") + "\n");
    game.set_ruleset("B3/S23:T3,4".parse().unwrap());
    assert!(is_asked(&mut game));
}
