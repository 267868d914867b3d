//! Tests of Aim and the lanes in the window, by pointer and by keyboard.

use bevy_egui::egui::{Key, Modifiers};

use super::{panels::*, *};
use crate::{
    app::{
        edit::{Editor, Motion},
        game,
        insight::{Aim, Lanes, aim},
    },
    lessons::{self, Lesson},
    library,
    life::Orientation,
};

fn cells_of(name: &str) -> Cells {
    library::find(name).unwrap().stamp_cells().live
}

/// Returns a board with a blinker, and a glider in hand nearby.
fn game_with_glider_in_hand() -> Game {
    let mut game = Game::with(cells_of("blinker"));
    game.hold_stamp(cells_of("glider"), -9, -7);
    game
}

/// Returns the names of the objects that the board ends as.
fn final_objects(game: &Game) -> Vec<&'static str> {
    let result = game.grid().present().pattern().identify().unwrap();
    result.objects().iter().map(|entry| entry.example.name().unwrap()).collect()
}

fn is_aiming(game: &Game) -> bool {
    game.world().contains_resource::<Aim>()
}

#[test]
fn a_chosen_shot_is_placed_and_undone_at_any_window_size() {
    for size in [(1280.0, 720.0), (800.0, 600.0), (390.0, 720.0)] {
        let mut game = game_with_glider_in_hand();
        game.move_stamp_or_selection(Motion::Turn(Orientation::CLOCKWISE));
        game.move_stamp_or_selection(Motion::Nudge(Offset::new(2, 1)));
        game.move_stamp_or_selection(Motion::Advance);
        let mut window = open_sized(game, size);
        press(&mut window, "Aim");
        press(&mut window, "Both vanish (3\u{a0}ways)");
        press(&mut window, "Next way");
        press(&mut window, "Place");
        let game = window.state_mut();
        assert_eq!((game.cells().population(), final_objects(game)), (8, vec![]), "{size:?}");
        assert!(!is_aiming(game) && !game.get::<Editor>().stamp.as_ref().unwrap().is_pinned());
        game.undo();
        assert_eq!(game.cells(), cells_of("blinker"));
    }
}

#[test]
fn the_keyboard_alone_aims_and_places() {
    let mut window = open(game_with_glider_in_hand(), 1.0);
    press_keys(&mut window, Modifiers::NONE, &[Key::Q]);
    // The first result has the focus.
    press_keys(&mut window, Modifiers::NONE, &[Key::ArrowRight]);
    assert!(shows_text(&window, "2 of 3"));
    press_keys(&mut window, Modifiers::NONE, &[Key::ArrowDown; 5]);
    press_keys(&mut window, Modifiers::NONE, &[Key::Enter]);
    assert_eq!(final_objects(window.state()), ["Pond"]);
}

#[test]
fn a_click_beside_the_stamp_aims_there_and_one_on_it_places_it() {
    let mut game = game_with_glider_in_hand();
    game.run(aim::start);
    game.drag(&[(900, 900)]);
    assert!(is_aiming(&game) && game.get::<Aim>().shots.0.is_empty());
    game.drag(&[(9, 9)]);
    assert_eq!(game.cells(), cells_of("blinker"));
    game.run_with(aim::choose, ("A loaf".into(), 0));
    let Pos { x, y } = game.get::<Editor>().held_area(game.grid()).unwrap().max;
    game.drag(&[(x, y)]);
    assert_eq!(final_objects(&game), ["Loaf"]);
}

#[test]
fn the_list_goes_once_it_is_no_longer_true() {
    let changes: [fn(&mut Game); 5] = [
        |game| game.step(1),
        |game| game.set_ruleset("B36/S23".parse().unwrap()),
        |game| game.run_with(new::open_empty, Placement::Beside),
        |game| game.hold_stamp(cells_of("block"), 5, 5),
        |game| game.change(Editor::drop_stamp_or_selection),
    ];
    for change in changes {
        let mut game = game_with_glider_in_hand();
        game.run(aim::start);
        game.run_with(aim::choose, ("A loaf".into(), 0));
        change(&mut game);
        game.update_and_finish_jobs();
        assert!(!is_aiming(&game) && !game.get::<Editor>().stamp.as_ref().unwrap().is_pinned());
    }
}

#[test]
fn lanes_show_while_a_stamp_is_held_and_a_puzzle_has_neither_lanes_nor_aim() {
    let has_lanes = |game: &mut Game| {
        game.wait(0.1);
        !game.get::<Lanes>().cells.is_empty()
    };
    let mut game = Game::with(cells_of("gosper-glider-gun"));
    assert!(!has_lanes(&mut game));
    game.hold_stamp(cells_of("eater-1"), 40, 30);
    assert!(has_lanes(&mut game));

    let puzzle = lessons::puzzles().find(|puzzle| puzzle.title == "Roadblock").unwrap();
    game.run_with(game::begin_lesson, Lesson::Puzzle(puzzle.clone()));
    game.hold_stamp(cells_of("glider"), 0, 0);
    game.run(aim::start);
    assert!(!has_lanes(&mut game) && !is_aiming(&game));
}

#[test]
fn an_eater_replaces_a_glider_of_a_flowing_stream_in_one_step_of_undo() {
    let mut game = Game::with(cells_of("gosper-glider-gun").placed_at(Pos::ORIGIN));
    game.step(300);
    let before = game.cells();
    game.hold_stamp(cells_of("eater-1"), 46, 30);
    game.run(aim::start);
    game.run_with(aim::choose, ("Eats the stream".into(), 0));
    game.run(transform::place_stamp);
    assert_eq!(game.cells().population(), before.population() + 7 - 5);
    game.step(300);
    let population = game.cells().population();
    game.step(300);
    assert_eq!(game.cells().population(), population);
    game.undo();
    assert_eq!(game.cells(), before);
}
