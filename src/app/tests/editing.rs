use super::*;
use crate::{
    app::{
        editing::{Editor, SelectionAction, Tool},
        files::{FileAction, Files, Pasting, Purpose},
        lesson::{LessonAction, Lessons, Scores},
    },
    lessons::{self, Lesson},
    life::{Offset, Orientation, Symmetry, naive},
};

fn select(game: &mut Game, from: (i64, i64), to: (i64, i64)) {
    game.send(EditAction::SetTool(Tool::Select));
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
    game.send(EditAction::Undo);
    assert_eq!(game.cells(), stroke);
    game.send(EditAction::Undo);
    assert!(game.cells().is_empty());
    game.send(EditAction::Redo);
    assert_eq!(game.cells(), stroke);
}

#[test]
fn brush_line_and_symmetry_shape_a_stroke() {
    let mut game = Game::with(Pattern { edges: "P10,10".parse().unwrap(), ..default() });
    game.send(EditAction::SetSymmetry(Symmetry::Mirror));
    game.send(EditAction::Press { cell: Pos::new(-5, 0), straight: true });
    game.send(EditAction::Drag(Pos::new(3, 4)));
    game.send(EditAction::Release(Pos::new(-3, 0)));
    assert_eq!(game.cells(), naive::drawn("OOO....OOO").moved(Offset::new(-5, 0)));

    let mut game = Game::with(Cells::default());
    game.send(EditAction::SetBrush(5));
    game.drag(&[(2, 2)]);
    assert_eq!(game.cells(), naive::drawn(".OOO./OOOOO/OOOOO/OOOOO/.OOO."));
}

#[test]
fn a_moved_selection_passes_over_other_cells_without_taking_them() {
    let mut game = Game::with(naive::drawn("OO.O/O..O"));
    select(&mut game, (0, 0), (1, 1));
    (0..5).for_each(|_| game.send(EditAction::Selection(SelectionAction::Move(Offset::new(1, 0)))));
    assert_eq!(game.cells(), naive::drawn("...O.OO/...O.O."));
    game.send(EditAction::Turn(Orientation::CLOCKWISE));
    assert_eq!(game.cells(), naive::drawn("...O.OO/...O..O"));
    game.drag(&[(5, 0), (0, 0)]);
    assert_eq!(game.cells(), naive::drawn("OO.O/.O.O"));
    game.send(EditAction::Selection(SelectionAction::Delete));
    assert_eq!(game.cells(), naive::drawn("...O/...O"));
}

#[test]
fn what_is_copied_can_be_pasted_turned_and_stamped_again_and_again() {
    let mut game = Game::with(naive::drawn("OOO/O"));
    game.send(EditAction::Selection(SelectionAction::All));
    game.send(FileAction::Copy);
    let text = game.get::<Files>().copied.clone().unwrap();
    assert_eq!(text, "x = 3, y = 2, rule = B3/S23\n3o$o!\n");

    game.send(BoardAction::Clear);
    game.send(FileAction::PasteText(Pasting::AsStamp, text));
    game.send(EditAction::Turn(Orientation::FLIP_X));
    game.drag(&[(1, 1)]);
    game.drag(&[(5, 1)]);
    assert_eq!(game.cells(), naive::drawn("OOO.OOO/..O...O"));
    game.send(EditAction::Drop);
    assert!(game.get::<Editor>().stamp.is_none());
}

#[test]
fn clear_open_resize_and_rule_change_can_all_be_undone() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    let changes: [Action; 5] = [
        BoardAction::SetRuleset("B36/S23".parse().unwrap()).into(),
        BoardAction::SetRuleset("B36/S23:T4,4".parse().unwrap()).into(),
        FileAction::Chosen(Purpose::Open, "pulsar".into()).into(),
        BoardAction::MakeSoup.into(),
        BoardAction::Clear.into(),
    ];
    let mut boards = Vec::new();
    for change in changes {
        game.step(7);
        boards.push(game.get::<Grid>().universe().pattern());
        game.send(change);
        assert_ne!(Some(&game.get::<Grid>().universe().pattern()), boards.last());
    }
    while let Some(board) = boards.pop() {
        game.send(EditAction::Undo);
        assert_eq!(game.get::<Grid>().universe().pattern(), board);
    }
}

#[test]
fn a_bad_file_or_paste_shows_its_cause_and_leaves_the_board() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.send(FileAction::Chosen(Purpose::Open, "no/such.rle".into()));
    game.send(FileAction::PasteText(Pasting::AsBoard, "x = 1, y = 1, rule = 345/2/4\nA!".into()));
    assert!(game.notices().contains("no such file") && game.notices().contains("Generations"));
    assert_eq!(game.cells(), naive::drawn(naive::ACORN));
}

#[test]
fn a_challenge_fences_the_player_in_scores_a_win_and_returns_their_board() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.step(9);
    let own = game.get::<Grid>().universe().pattern();
    let challenge = lessons::challenges().next().unwrap();
    game.send(LessonAction::Begin(Lesson::Challenge(challenge.clone())));
    let result = |game: &Game| {
        game.get::<Lessons>().attempt.as_ref().unwrap().result().map(|verdict| verdict.won)
    };

    game.drag(&[(-9, -9)]);
    assert!(game.cells().is_empty());
    game.drag(&[(1, 1), (6, 1), (6, 2)]);
    assert_eq!(game.cells().population(), challenge.cells);
    game.send(PlayAction::Play);
    game.wait(5.0);
    assert_eq!(result(&game), Some(false));

    game.send(BoardAction::Clear);
    game.drag(&[(1, 1), (2, 1), (2, 2), (1, 2)]);
    game.send(PlayAction::Play);
    game.wait(2.0);
    assert_eq!((result(&game), game.get::<Scores>().best[&challenge.title]), (Some(true), 4));

    game.send(LessonAction::Leave);
    assert_eq!(game.get::<Grid>().universe().pattern(), own);
}

#[test]
fn each_step_of_the_tour_waits_for_the_user_to_do_the_thing() {
    let mut game = Game::launch(&[], None);
    game.send(LessonAction::Begin(lessons::tour().unwrap()));
    let trace_the_guide = |game: &mut Game| {
        let guide = game
            .get::<Lessons>()
            .tour
            .as_ref()
            .unwrap()
            .step()
            .board
            .as_ref()
            .unwrap()
            .site
            .clone();
        guide.iter().for_each(|cell| game.drag(&[(cell.x, cell.y)]));
        game.send(PlayAction::Play);
    };
    let deeds: [&dyn Fn(&mut Game); 6] = [
        &|game| game.send(PlayAction::Faster),
        &trace_the_guide,
        &|game| {
            game.send(Action::ToggleExplain);
            game.step(2);
        },
        &trace_the_guide,
        &|game| game.send(PlayAction::Seek(3)),
        &|game| game.send(BoardAction::OpenEntry(crate::library::find("pulsar").unwrap())),
    ];
    let step = |game: &Game| game.get::<Lessons>().tour.as_ref().map(|touring| touring.index);
    for (index, deed) in deeds.into_iter().enumerate() {
        game.wait(3.0);
        assert_eq!(step(&game), Some(index));
        deed(&mut game);
        game.wait(4.0);
    }
    assert_eq!(step(&game), None);
}
