//! Tests of making a puzzle, sending it, and receiving it.

use bevy_egui::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{
    panels::*,
    puzzles::{built_in, custom_puzzle},
    *,
};
use crate::{
    app::{
        files::{
            link,
            pasting::{self, PasteMode},
        },
        game::{PuzzleAttempt, SavedPuzzles, attempt, maker},
        platform::clipboard::SystemClipboard,
    },
    lessons::{Draft, Goal, Lesson, ShareOptions},
    life::{Area, Size},
};

fn titles(game: &Game) -> Vec<(&str, bool)> {
    let entries = game.get::<SavedPuzzles>().entries.iter();
    entries.map(|entry| (entry.lesson.title(), entry.is_mine)).collect()
}

#[test]
fn a_puzzle_is_made_solved_and_sent_and_is_won_from_its_link_on_a_phone() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    game.run(new::clear);
    game.click_cells(&naive::drawn("OO/OO"));
    let mut window = open(game, 1.0);
    press(&mut window, "Puzzles");
    press(&mut window, "Make a puzzle");
    press_containing(&mut window, "Solve it");
    assert!(window.state().notices().contains("no zone yet"));
    press_containing(&mut window, "Mark the zone");
    window.state_mut().drag(&[(2, 0), (4, 1)]);
    window.run_steps(3);
    press_containing(&mut window, "Goal and words");
    type_into_field(&mut window, 0, "<b>Mine</b>");

    let mut window = open(window.into_state().restart(&[]), 1.0);
    press_containing(&mut window, "Solve it");
    press(&mut window, "Share");
    assert!(shows_text(&window, "Solve your puzzle first") && !shows_text(&window, "Copy link"));
    press(&mut window, "Close");
    let game = window.state_mut();
    game.init_resource::<SystemClipboard>();
    game.drag(&[(6, 3)]);
    assert!(!game.play_to_verdict().won && titles(game).is_empty());
    let solution = Cells::from_iter([Pos::new(4, 2)]);
    game.run_with(attempt::place, solution.clone());
    assert!(game.play_to_verdict().won);
    assert!(
        titles(game) == [("<b>Mine</b>", true)] && game.get::<PuzzleAttempt>().luck > Some(0.0)
    );
    window.run_steps(3);
    press(&mut window, "Share it");
    type_into_field(&mut window, 0, "school.example/life");
    press_containing(&mut window, "Copy link");
    let link = window.state_mut().clipboard_text().unwrap();
    assert!(link.starts_with("https://school.example/life#pattern="));

    let mut window = open_sized(Game::with(Cells::default()), (390.0, 720.0));
    let pupil = window.state_mut();
    pupil.follow(&link);
    assert!(pupil.puzzle().board.solution.is_empty() && pupil.puzzle().par == 1);
    window.run_steps(60);
    for cell in solution.iter() {
        let at = middle_of(&window, cell);
        click_at(&mut window, at);
    }
    assert!(window.state_mut().play_to_verdict().won);
    assert_eq!(titles(window.state()), [("<b>Mine</b>", false)]);
}

#[test]
fn a_zone_is_marked_by_keyboard_until_enter_whether_or_not_shift_is_held() {
    for begins_with_enter in [true, false] {
        let mut game = Game::with(naive::drawn("OO/OO"));
        game.run(maker::begin);
        let mut window = open(game, 1.0);
        window.get_by_label_contains("Mark the zone").focus();
        window.run_steps(2);
        press_keys(&mut window, Modifiers::NONE, &[Key::Enter]);
        match begins_with_enter {
            true => press_keys(&mut window, Modifiers::NONE, &[Key::Enter, Key::ArrowRight]),
            false => press_keys(&mut window, Modifiers::SHIFT, &[Key::ArrowRight]),
        }
        press_keys(&mut window, Modifiers::SHIFT, &[Key::ArrowRight, Key::ArrowDown]);
        press_keys(&mut window, Modifiers::NONE, &[Key::ArrowRight, Key::Enter]);
        let game = window.state();
        let zone = game.boards().shown().details.draft.as_ref().unwrap().zone;
        assert_eq!((zone.map(Area::size), game.cells().population()), (Some(Size::new(4, 2)), 4));
        assert!(window.get_by_label_contains("Goal and words").is_focused());
        press_keys(&mut window, Modifiers::NONE, &[Key::Enter]);
        window.get_by_label("Done").focus();
        window.run_steps(2);
        press_keys(
            &mut window,
            Modifiers::NONE,
            &[if begins_with_enter { Key::Enter } else { Key::Escape }],
        );
        assert!(window.get_by_label_contains("Solve it").is_focused());
    }
}

#[test]
fn undo_does_not_close_a_new_board_that_has_only_a_draft() {
    let mut game = Game::with(naive::drawn("OO/OO"));
    game.run(new::clear);
    game.run(maker::begin);
    game.undo();
    assert!(game.boards().shown().details.draft.is_some());
}

#[test]
fn a_drawing_becomes_a_puzzle_that_asks_for_its_past() {
    let mut game = Game::with(naive::drawn("OO/OO"));
    game.run(maker::begin);
    let goal = Goal::Become { generations: 1, cells: Vec::new() };
    let zone = Some(Area::spanning(Pos::new(-1, -1), Pos::new(2, 2)));
    game.run_with(maker::set_draft, Draft { goal, zone, ..default() });
    game.run(maker::try_out);
    let corner = game.puzzle().build_area.min + Offset::new(1, 1);
    assert!(game.cells().is_empty());
    assert_eq!(game.puzzle().wanted, naive::drawn("OO/OO").placed_at(corner));
    for (cells, wins) in [("OOO", false), ("OO/O.", true)] {
        game.run_with(attempt::place, naive::drawn(cells).placed_at(corner));
        assert_eq!(game.play_to_verdict().won, wins, "{cells}");
    }
    assert_eq!(game.get::<SavedPuzzles>().entries[0].lesson.puzzles()[0].par, 3);
}

#[test]
fn a_lesson_is_recognised_by_its_content_wherever_it_comes_from() {
    let folder = tempfile::tempdir().unwrap();
    let ways: [&dyn Fn(&mut Game, String); 5] = [
        &|game, text| {
            fs::write(folder.path().join("homework.rle"), text).unwrap();
            game.open(folder.path().join("homework.rle"));
        },
        &|game, text| game.follow(&link::encode_lesson("", &text).unwrap()),
        &|game, text| {
            game.run_with(
                pasting::paste_text,
                (PasteMode::AskIfMatrix, format!("```toml\n{text}\n```\n")),
            )
        },
        &|game, text| {
            let dare = format!(
                "Beat my 4 cells in T: {}",
                link::encode_lesson("http://a.example/", &text).unwrap()
            );
            game.run_with(pasting::paste_text, (PasteMode::AsBoard, dare))
        },
        &|game, text| {
            game.run_with(
                link::load_from_script,
                (text, Box::new(|result: Result<(), String>| result.unwrap()) as _),
            )
        },
    ];
    let lesson = custom_puzzle("'vanish'", 3, "OO++/OO++");
    for open in ways {
        let mut game = Game::with(Cells::default());
        open(&mut game, lesson.source().into());
        assert_eq!(game.puzzle().id, lesson.puzzles()[0].id);
    }
}

#[test]
fn a_set_is_played_in_its_order_and_is_listed_until_it_is_removed() {
    let order = ["Heartbeat", "Who survives?", "Stand still"];
    let puzzles = order.map(|title| built_in(title).clone());
    let set = Lesson::set_to_share("Class 7", &puzzles, ShareOptions::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    game.follow(&link::encode_lesson("", set.source()).unwrap());
    let mut window = open(game.restart(&[]), 1.0);
    for puzzle in &puzzles {
        assert_eq!(window.state().puzzle().title, puzzle.title);
        window.state_mut().click_cells(&puzzle.board.solution);
        assert!(window.state_mut().play_to_verdict().won);
        window.run_steps(3);
        press(&mut window, if puzzle.title == order[2] { "All puzzles" } else { "Next puzzle" });
    }
    let entry = window.state().get::<SavedPuzzles>().entries[0].clone();
    let mut game = window.into_state();
    assert_eq!(titles(&game), [("Class 7", false)]);
    game.change(move |saved: &mut SavedPuzzles| saved.remove(&entry));
    assert_eq!(titles(&game.restart(&[])), []);
}

#[test]
fn a_board_that_cannot_be_a_puzzle_says_why() {
    let mut game = Game::with(naive::drawn("OO/OO"));
    game.set_ruleset("/2/3".parse().unwrap());
    game.run(maker::begin);
    game.run(maker::try_out);
    assert!(game.notices().contains("two states") && !game.has::<PuzzleAttempt>());
}
