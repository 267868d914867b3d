//! Tests of drawing, selecting, stamping and undo.

use super::*;
use crate::{
    app::{
        edit::{Editor, Motion, Tool},
        files::{
            clipboard,
            pasting::{self, PasteMode},
        },
    },
    life::{Orientation, Symmetry},
};

pub fn select(game: &mut Game, from: (i64, i64), to: (i64, i64)) {
    game.change(|editor: &mut Editor| editor.set_tool(Tool::Select));
    game.drag(&[from, to]);
}

#[test]
fn a_fast_stroke_has_no_gaps_toggles_nothing_twice_and_is_one_undo() {
    let mut game = Game::with(Cells::default());
    game.drag(&[(0, 0), (40, 13), (0, 0)]);
    let stroke = game.cells();
    assert!((0..=40).all(|x| stroke.iter().any(|cell| cell.x == x)));
    assert!((41..=45).contains(&stroke.population()));

    game.drag(&[(0, 0), (40, 13), (0, 0), (0, 9)]);
    assert!(game.cells().is_empty(), "a stroke that starts on a live cell only erases");
    game.undo();
    assert_eq!(game.cells(), stroke);
    game.undo();
    assert!(game.cells().is_empty());
    game.run(undo::redo);
    assert_eq!(game.cells(), stroke);
}

#[test]
fn brush_line_and_symmetry_shape_a_stroke() {
    let mut game = Game::with(Pattern { edges: "P10,10".parse().unwrap(), ..default() });
    game.change(|editor: &mut Editor| editor.brush.symmetry = Symmetry::Mirror);
    game.run_with(gestures::press_for_line, Pos::new(-5, 0));
    game.run_with(gestures::drag, Pos::new(3, 4));
    game.run_with(gestures::release, Pos::new(-3, 0));
    assert_eq!(game.cells(), naive::drawn("OOO....OOO").moved(Offset::new(-5, 0)));

    let mut game = Game::with(Cells::default());
    game.change(|editor: &mut Editor| editor.brush.width = 5);
    game.drag(&[(2, 2)]);
    assert_eq!(game.cells(), naive::drawn(".OOO./OOOOO/OOOOO/OOOOO/.OOO."));
}

#[test]
fn a_moved_selection_passes_over_other_cells_without_taking_them() {
    let mut game = Game::with(naive::drawn("OO.O/O..O"));
    select(&mut game, (0, 0), (1, 1));
    (0..5).for_each(|_| {
        game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(1, 0)))
    });
    assert_eq!(game.cells(), naive::drawn("...O.OO/...O.O."));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::CLOCKWISE));
    assert_eq!(game.cells(), naive::drawn("...O.OO/...O..O"));
    game.drag(&[(5, 0), (0, 0)]);
    assert_eq!(game.cells(), naive::drawn("OO.O/.O.O"));
    game.run(transform::delete_selection);
    assert_eq!(game.cells(), naive::drawn("...O/...O"));
}

#[test]
fn a_cut_that_no_clipboard_takes_says_so_and_deletes_nothing() {
    let mut game = Game::with(naive::drawn("OOO/O"));
    game.change(Editor::select_all);
    game.run(clipboard::cut);
    assert_eq!(game.cells().population(), 4);
    assert!(game.notices().starts_with("Cannot copy 4 cells"));
}

#[test]
fn an_edit_in_the_past_says_that_it_replaces_later_ones() {
    let mut game = Game::with(Cells::default());
    game.step(20);
    game.drag(&[(0, 0)]);
    assert_eq!(game.notices(), "");
    game.run_with(playback::seek, 0);
    game.drag(&[(5, 5)]);
    assert!(game.notices().contains("replaces your later edits"));
}

#[test]
fn a_refused_move_leaves_the_selection_on_its_cells() {
    let mut game =
        Game::with(Pattern { edges: "P10,10".parse().unwrap(), ..naive::drawn("OO").into() });
    select(&mut game, (0, 0), (1, 1));
    for dx in [9, -1] {
        game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(dx, 0)));
    }
    assert!(game.notices().contains("off the board"));
    assert_eq!(game.cells(), naive::drawn("OO").moved(Offset::new(-1, 0)));
}

#[test]
fn what_is_pasted_can_be_turned_and_stamped_again_and_again() {
    let mut game = Game::with(Cells::default());
    game.run_with(pasting::paste_text, (PasteMode::AsStamp, "x = 3, y = 2\n3o$o!".into()));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::CLOCKWISE));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::FLIP_X));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::CLOCKWISE));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::FLIP_X));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::FLIP_X));
    game.drag(&[(1, 1)]);
    game.drag(&[(5, 1)]);
    assert_eq!(game.cells(), naive::drawn("OOO.OOO/..O...O"));
    game.change(Editor::drop_stamp_or_selection);
    assert!(game.get::<Editor>().stamp.is_none());
}

#[test]
fn clear_open_resize_and_rule_change_can_all_be_undone() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    let changes: [fn(&mut Commands); 5] = [
        |commands| {
            commands
                .run_with(new::change_ruleset, EditRequest::SetRuleset("B36/S23".parse().unwrap()))
        },
        |commands| {
            commands.run_with(
                new::change_ruleset,
                EditRequest::SetRuleset("B36/S23:T4,4".parse().unwrap()),
            )
        },
        |commands| commands.run_with(open::open, "pulsar".into()),
        |commands| commands.run_with(new::request_soup, new::SoupSeed::FromRecipe),
        |commands| commands.run(new::clear),
    ];
    let mut boards = Vec::new();
    for change in changes {
        game.step(7);
        boards.push(game.grid().present().pattern());
        game.request(change);
        assert_ne!(Some(&game.grid().present().pattern()), boards.last());
    }
    while let Some(board) = boards.pop() {
        game.undo();
        assert_eq!(game.grid().present().pattern(), board);
    }
}

#[test]
fn a_bad_file_or_paste_shows_its_cause_and_leaves_the_board() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.open("no/such.rle");
    game.run_with(
        pasting::paste_text,
        (PasteMode::AsBoard, "x = 1, y = 1, rule = Evoloop\nA!".into()),
    );
    assert!(game.notices().contains("no such file") && game.notices().contains("Evoloop"));
    assert_eq!(game.cells(), naive::drawn(naive::ACORN));
}
