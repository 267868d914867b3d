//! Tests of how daily puzzles are opened, scored and shared.

use chrono::{Days, NaiveDate};

use super::{panels::*, *};
use crate::{
    app::{
        files::pasting::{self, PasteMode},
        game::{FirstWin, SavedPuzzles, Scores},
        platform::{PageUrl, clipboard::SystemClipboard},
    },
    lessons::daily,
};

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

#[test]
fn a_daily_name_opens_its_puzzle_from_the_command_line_a_link_and_the_clipboard() {
    let mut game = Game::launch(&["daily:2027-01-05"], None);
    assert_eq!(game.puzzle().day, Some(day("2027-01-05")));
    game.follow("#pattern=daily%3A2027-01-06");
    assert_eq!(game.puzzle().day, Some(day("2027-01-06")));
    game.run_with(
        pasting::paste_text,
        (PasteMode::AskIfMatrix, "https://a.example/#pattern=daily".into()),
    );
    assert_eq!(game.puzzle().day, Some(daily::today()));
    game.follow("#pattern=daily:2027-13-01");
    assert!(game.notices().contains("no date") && game.get::<SavedPuzzles>().entries.is_empty());
}

#[test]
fn a_streak_counts_days_won_on_time_and_survives_until_tomorrow_is_over() {
    let mut scores = Scores::default();
    let first = day("2027-01-04");
    for (puzzle_day, won_on) in [(0, 0), (1, 2), (2, 2), (3, 3), (3, 9)] {
        let puzzle = daily::puzzle(first + Days::new(puzzle_day)).unwrap();
        scores.record(
            &puzzle,
            &puzzle.board.solution,
            FirstWin { day: first + Days::new(won_on), tries: 1, help: default() },
        );
    }
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(|today| scores.streak(first + Days::new(today))),
        [1, 1, 1, 2, 2, 0]
    );
    assert_eq!(scores.of_day(first + Days::new(1)).unwrap().stars, 3);
}

#[test]
fn todays_puzzle_is_won_from_the_list_and_its_result_spoils_nothing() {
    let mut game = Game::with(Cells::default());
    game.insert_resource(PageUrl("https://a.example/".into()));
    game.init_resource::<SystemClipboard>();
    let mut window = open_sized(game, (390.0, 720.0));
    press(&mut window, "Puzzles");
    press(&mut window, "Today's puzzle");
    let game = window.state_mut();
    let puzzle = game.puzzle();
    assert!(!game.play_to_verdict().won);
    game.run_with(playback::seek, 0);
    window.run_steps(3);
    press(&mut window, "Hint");
    press(&mut window, "Another hint");
    let game = window.state_mut();
    game.click_cells(&puzzle.board.solution);
    assert!(game.play_to_verdict().won);
    window.run_steps(3);
    assert!(shows_text(&window, "Your streak is 1 day"));
    press(&mut window, "Share it");
    press_containing(&mut window, "Copy my result");
    let result = window.state_mut().clipboard_text().unwrap();
    let lines = Vec::from_iter(result.lines());
    assert!(
        lines[1].starts_with("⭐⭐⭐") && lines[2] == "⬛🟩 won on try 2, with 2 hints",
        "{result}"
    );
    assert_eq!(lines[3..], [format!("https://a.example/#pattern=daily:{}", daily::today())]);
}

#[test]
fn a_stamp_that_was_placed_is_in_hand_again_when_the_player_comes_back() {
    let mut game = Game::launch(&["daily:2027-01-05"], None);
    let puzzle = game.puzzle();
    game.click_cells(&puzzle.board.solution);
    game.follow("#pattern=daily:2027-01-06");
    game.follow("#pattern=daily:2027-01-05");
    game.wait(0.1);
    game.drag(&[(puzzle.build_area.centre().x, puzzle.build_area.centre().y)]);
    assert_eq!(game.cells().without(&puzzle.board.live).population(), 5);
}
