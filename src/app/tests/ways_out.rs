//! Tests that any board survives being saved, copied or linked, and then opened again.

use proptest::prelude::*;

use super::*;
use crate::{
    app::{
        edit::Editor,
        files::{
            PathPurpose, Question,
            clipboard::{self, CopyAs, CopyOptions},
            pasting::{self, PasteMode},
            question,
            save::BoardToSave,
        },
        platform::{PageUrl, clipboard::SystemClipboard},
    },
    formats::Format,
    life::{Area, Edges, arbitrary},
};

#[derive(Clone, Copy, Debug)]
enum Route {
    File(Format),
    Copy,
    CopyOfASelectionRoundAll,
    Matrix,
    Link,
    Autosave,
}

impl Game {
    pub fn clipboard_text(&mut self) -> Option<String> {
        self.world_mut().resource_mut::<SystemClipboard>().get_text()
    }

    fn select_round_all(&mut self) {
        let all = self.grid().ruleset().edges.finite_area().or(self.grid().present().bounds());
        let Area { min, max } = all.unwrap_or(Area::of_cell(Pos::ORIGIN)).grown(2);
        self.select(&[(min.x, min.y), (max.x, max.y)]);
    }
}

/// Returns the board that comes back, or `None` if the app asked a question and wrote nothing.
fn round_trip(pattern: &Pattern, route: Route) -> Option<Pattern> {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    game.start(Recording::new(pattern.clone(), default(), MemoryLimit::DEFAULT));
    game.insert_resource(PageUrl("https://example.org/".into())).init_resource::<SystemClipboard>();
    let mut path = folder.path().join("board");
    match route {
        Route::File(format) => {
            path.set_extension(format.extensions()[0]);
            let purpose =
                PathPurpose::Save(BoardToSave::of(game.grid(), pattern.generation).into());
            game.request(|commands| question::use_path(purpose, path.clone(), commands));
        }
        Route::Copy => game.run(clipboard::copy),
        Route::CopyOfASelectionRoundAll => {
            game.select_round_all();
            game.run(clipboard::copy);
        }
        Route::Matrix => game.run_with(
            clipboard::copy_with_options,
            CopyOptions { copy_as: CopyAs::Matrix, ..default() },
        ),
        Route::Link => game.run_with(
            clipboard::copy_with_options,
            CopyOptions { copy_as: CopyAs::Link, ..default() },
        ),
        Route::Autosave => {
            assert!(game.quit());
            return Some(
                Game::launch(&["--paused"], Some(folder.path())).grid().present().pattern(),
            );
        }
    }
    if let Some(question) = game.take_question() {
        assert!(matches!(question, Question::LossySave(_) | Question::LossyCopy(_)));
        assert!(!path.exists() && game.clipboard_text().is_none());
        return None;
    }
    game.run(new::clear);
    match (route, game.clipboard_text()) {
        (Route::Link, Some(link)) => game.follow(&link),
        (_, Some(text)) => game.run_with(pasting::paste_text, (PasteMode::AsBoard, text)),
        (_, None) => game.open(path),
    }
    Some(game.grid().present().pattern())
}

proptest! {
    #![proptest_config(arbitrary::config(60))]
    #[test]
    fn a_board_comes_back_with_the_same_future_or_the_user_is_asked_first(
        pattern in prop_oneof![3 => arbitrary::any_pattern(), 1 => arbitrary::board(arbitrary::edges())],
    ) {
        let future = naive::future_states(&pattern, 3);
        let copies = [Route::Copy, Route::CopyOfASelectionRoundAll, Route::Matrix, Route::Link];
        let others = copies.into_iter().chain([Route::Autosave]);
        for route in Format::ALL.map(Route::File).into_iter().chain(others) {
            let may_ask = matches!(
                route,
                Route::Matrix | Route::File(Format::Cells | Format::Life106 | Format::Json)
            );
            match round_trip(&pattern, route) {
                Some(back) => {
                    prop_assert_eq!(back.ruleset(), pattern.ruleset(), "{:?}", route);
                    prop_assert!(naive::future_states(&back, 3) == future, "{:?}", route);
                }
                None => prop_assert!(may_ask, "{:?}", route),
            }
        }
    }
}

#[test]
fn a_copy_from_an_odd_generation_keeps_its_background_and_warns_as_a_stamp() {
    let rule = "B03/S23".parse().unwrap();
    let mut game = Game::with(Pattern { rule, ..naive::drawn(naive::GLIDER).into() });
    game.init_resource::<SystemClipboard>();
    game.step(1);
    game.run(clipboard::copy);
    game.step(1);
    game.run_with(pasting::paste, PasteMode::AsStamp);
    assert!(game.notices().contains("other phase") && game.get::<Editor>().stamp.is_some());
    game.run_with(pasting::paste, PasteMode::AsBoard);
    game.step(1);
    assert_eq!((game.cells().population(), game.grid().ruleset().edges), (6, Edges::OPEN));
}
