//! Tests of the puzzles in which the player marks the next generation.

use super::{puzzles::built_in, *};
use crate::{
    app::game::{PuzzleAttempt, Scores, lesson_start},
    lessons::Lesson,
};

#[test]
fn a_wrong_mark_is_explained_and_only_the_right_ones_step_the_board() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    game.begin(Lesson::Puzzle(built_in("All at once").clone()));
    let row = game.cells();
    game.drag(&[(0, -1), (0, 0), (0, 1), (1, 1)]);
    game.drag(&[(9, 9)]);
    assert_eq!(
        game.play_to_verdict().message,
        "This empty cell has 2 live neighbours, so it stays empty. Take its ring away. All the rest is right."
    );
    game.step(1);
    game.wait(0.2);
    assert_eq!((game.generation(), game.cells()), (0, row));

    let mut game = game.restart(&[]);
    game.undo();
    assert!(game.play_to_verdict().won);
    assert_eq!(
        (game.generation(), game.cells()),
        (1, naive::drawn("O/O/O").moved(Offset::new(0, -1)))
    );
    assert_eq!(game.get::<Scores>().of(&game.puzzle()).unwrap().stars, 3);
    game.run(new::clear);
    assert!(game.get::<PuzzleAttempt>().placed.is_empty() && game.cells().population() == 3);
}

#[test]
fn practice_goes_on_from_the_last_round_that_was_won() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    for round in 1..=3 {
        game.run(lesson_start::begin_practice);
        assert_eq!(game.puzzle().title, format!("Practice {round}"));
        game.click_cells(&naive::step(&game.grid().present().pattern()).into_live());
        assert!(game.play_to_verdict().won);
        game = game.restart(&[]);
    }
}
