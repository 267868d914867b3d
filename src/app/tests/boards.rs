//! Tests of several open boards: where each opens, what it keeps, and that jobs still reach it.

use bevy_egui::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{
    panels::{open_sized, press},
    puzzles::custom_puzzle,
    *,
};
use crate::{
    app::{
        edit::{Editor, Tool, jump},
        files::{
            PathPurpose, Question,
            clipboard::{self, CopyContent},
            matrix::{self, Matrix},
            pasting::{self, PasteMode},
            question,
            save::BoardToSave,
        },
        jobs::Jobs,
        view::View,
    },
    library,
    life::{Area, Boundary, Edges},
    picture::Point,
};

impl Game {
    fn open_entry(&mut self, name: &str) {
        self.run_with(new::open_entry, library::find(name).unwrap());
    }

    fn speed(&self) -> f64 {
        self.get::<Playback>().speed().per_second()
    }
}

#[test]
fn a_board_takes_over_only_one_that_was_merely_looked_at() {
    let mut game = Game::launch(&[], None);
    game.open_entry("pulsar");
    game.wait(0.5);
    game.open_entry("block");
    assert_eq!(game.tabs(), [">Block"]);
    game.drag(&[(9, 9)]);
    game.open_entry("glider");
    game.run_with(
        clipboard::copy_content,
        (CopyContent::Pattern(clipboard::on_open_plane(default(), game.grid().present())), None),
    );
    game.open_entry("toad");
    game.run_with(new::open_empty, Placement::Beside);
    game.show_tab(2);
    game.open_entry("pulsar");
    assert_eq!(game.tabs(), ["Block", "Glider", ">Pulsar", "Untitled"]);

    game.undo();
    assert_eq!(game.tabs(), ["Block", "Glider", ">Toad", "Untitled"]);
    game.undo();
    game.close_board();
    assert_eq!(game.tabs(), ["Block", "Glider", ">Untitled"]);
}

#[test]
fn each_board_keeps_its_run_view_speed_and_selection_through_switches_and_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    let state = |game: &Game| {
        let selection = game.get::<Editor>().selected(game.grid());
        (game.grid().present().pattern(), game.get::<View>().to_saved(), game.speed(), selection)
    };
    let mut states = Vec::new();
    for (length, speed) in [(3, 0.5), (10, f64::INFINITY), (14, 70.0)] {
        game.run(new::clear);
        game.change(|editor: &mut Editor| editor.set_tool(Tool::Draw));
        game.drag(&[(1, 0), (length, 0)]);
        game.step(length as u64);
        game.set_speed(speed);
        game.change(move |view: &mut View| view.pan(Point::new(7.0 * length as f64, 0.0)));
        game.change(|editor: &mut Editor| editor.set_tool(Tool::Select));
        game.drag(&[(-length, -1), (2, 2)]);
        states.push(state(&game));
    }
    for _ in 0..2 {
        for index in [0, 2, 1] {
            // The board is there without waiting for any job.
            let id = game.boards().open().nth(index).unwrap().id;
            game.request_holding_jobs(|commands| {
                commands.run_with(tabs::show, (id, Placement::Beside))
            });
            assert_eq!(state(&game), states[index]);
        }
        game.wait(2.0);
        game.crash();
        game = Game::launch(&[], Some(folder.path()));
        assert_eq!(game.tabs(), ["Untitled", ">Untitled", "Untitled"]);
    }
}

#[test]
fn a_jump_and_queued_edits_reach_their_board_out_of_sight_even_behind_a_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["glider", "--paused"], Some(folder.path()));
    let glider = game.cells();
    game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 4000));
    game.request_holding_jobs(|commands| commands.run(new::clear));
    game.change_holding_jobs(|recipe: &mut new::SoupRecipe| recipe.soup.density = 1.0);
    game.change_holding_jobs(|editor: &mut Editor| editor.set_tool(Tool::Select));
    game.drag_holding_jobs(&[(0, 0), (1999, 1999)]);
    game.request_holding_jobs(|commands| commands.run(new::fill_selection));
    game.change_holding_jobs(|editor: &mut Editor| editor.set_tool(Tool::Draw));
    game.drag_holding_jobs(&[(-5, 0)]);
    game.begin(custom_puzzle("'vanish'", 6, "++++"));
    assert!(game.cells().is_empty() && game.notices().is_empty(), "{}", game.notices());
    game.drag(&[(9, 9)]);
    assert!(game.cells().is_empty(), "the puzzle has its limits back");
    game.wait(2.0);
    game.crash();

    let mut game = Game::launch(&[], Some(folder.path()));
    game.show_tab(0);
    assert_eq!((game.generation(), game.cells()), (4000, glider.moved(Offset::new(1000, 1000))));
    game.show_tab(1);
    assert_eq!(game.cells().population(), 2000 * 2000 + 1);
}

impl Game {
    fn change_holding_jobs<R: Resource<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        change: impl FnOnce(&mut R) + Send + 'static,
    ) {
        self.request_holding_jobs(|commands| commands.change(change));
    }
}

#[test]
fn each_of_several_files_opens_and_a_bad_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("bad.rle", "x = 1"), ("a.rle", "o!"), ("b.rle", "2o!"), ("c.rle", "3o!")];
    let mut game = Game::launch(&[], None);
    game.request(|commands| {
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
            commands.run_with(open::open, folder.path().join(name));
        }
    });
    assert_eq!(game.tabs(), [">a.rle", "b.rle", "c.rle"]);
    assert!(game.notices().contains("bad.rle"));
    game.run(new::clear);
    game.drag(&[(0, 0)]);
    game.open(folder.path().join("b.rle"));
    assert_eq!(game.tabs(), ["a.rle", "c.rle", "Untitled", ">b.rle"]);
    game.drag(&[(5, 0)]);
    game.run(question::save);
    game.show_tab(2);
    game.open(folder.path().join("b.rle"));
    assert!(
        game.tabs() == ["a.rle", "c.rle", "Untitled", ">b.rle"] && game.grid().log().can_undo()
    );
}

#[test]
fn a_new_board_is_at_the_origin_of_the_endless_plane() {
    let mut game = Game::launch(&[], None);
    game.run_with(matrix::open, Matrix::read("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]").unwrap());
    game.change(|view: &mut View| view.pan(Point::new(9000.0, 9000.0)));
    game.run(new::clear);
    assert_eq!(
        (game.grid().ruleset().edges, game.get::<View>().centre_cell()),
        (Edges::OPEN, Pos::ORIGIN)
    );
}

#[test]
fn an_empty_board_adopts_the_rule_that_a_pasted_pattern_names() {
    let mut game = Game::with(Cells::default());
    let rule_after = |game: &mut Game, text: &str| {
        game.run_with(pasting::paste_text, (PasteMode::AsStamp, text.into()));
        game.grid().ruleset().to_string()
    };
    assert_eq!(rule_after(&mut game, "x = 3, y = 1, rule = B36/S23:T9,9\n3o!"), "B36/S23");
    assert_eq!(rule_after(&mut game, "OO\nOO"), "B36/S23");
    game.drag(&[(0, 0)]);
    assert_eq!(rule_after(&mut game, "x = 3, y = 1, rule = B3/S23\n3o!"), "B36/S23");
}

#[test]
fn a_links_speed_stays_with_its_board_and_the_users_passes_on() {
    let mut game = Game::with(Cells::default());
    game.set_speed(30.0);
    for link in ["#pattern=pulsar&speed=max&paused", "#speed=max&paused"] {
        game.follow(link);
        assert_eq!(game.speed(), f64::INFINITY);
        game.run_with(new::request_soup, new::SoupSeed::FromRecipe);
        assert_eq!(game.speed(), 30.0);
    }
}

#[test]
fn a_cancelled_jump_returns_to_where_it_began() {
    for is_still_seeking in [true, false] {
        let mut game = Game::with(naive::drawn(naive::ACORN));
        game.step(3000);
        game.run_with(playback::seek, 7);
        game.set_frame_budget(if is_still_seeking { Duration::ZERO } else { Duration::MAX });
        game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 1 << 40));
        assert_eq!(game.get::<Jobs>().has_active_job(jump::JUMPS), !is_still_seeking);
        game.set_frame_budget(Duration::MAX);
        game.run(jump::cancel);
        game.wait(0.1);
        assert_eq!(game.generation(), 7);
        assert!(!game.has::<Question>(), "the jump had got nowhere");
    }
}

#[test]
fn walls_fit_the_action_and_leave_out_escaped_gliders() {
    let mut game = Game::with(naive::drawn(naive::R_PENTOMINO));
    game.run_with(jump::go_to, 100_000);
    game.run_with(new::change_ruleset, EditRequest::FitEdges(Boundary::Wall));
    // The R-pentomino leaves 116 cells, of which six gliders have 30.
    assert_eq!(game.cells().population(), 86);
    assert!(game.grid().ruleset().edges.size().width < 200 && game.notices().contains("30 cells"));
}

#[test]
fn a_pinch_takes_back_only_its_own_stroke() {
    let press_and_drag = |game: &mut Game| {
        game.request_holding_jobs(|commands| commands.run_with(gestures::press, Pos::new(50, 50)));
        game.request_holding_jobs(|commands| commands.run_with(gestures::drag, Pos::new(55, 50)));
    };
    // The board neither rewinds nor forgets what can be redone.
    let mut game = Game::with(naive::drawn(naive::GLIDER));
    game.step(4);
    game.drag(&[(-9, 0)]);
    game.undo();
    press_and_drag(&mut game);
    game.step(8);
    game.run(undo::revert_press);
    assert_eq!(
        (game.generation(), game.cells()),
        (12, naive::drawn(naive::GLIDER).moved(Offset::new(3, 3)))
    );
    game.run(undo::redo);
    assert!(game.cells().contains(Pos::new(-9, 0)));

    // An earlier edit goes on being computed, and the selection stays.
    let mut game = Game::with(Cells::default());
    game.change(|recipe: &mut new::SoupRecipe| recipe.soup.density = 1.0);
    game.change(|editor: &mut Editor| editor.set_tool(Tool::Select));
    game.drag(&[(100, 0), (2099, 1999)]);
    game.request_holding_jobs(|commands| commands.run(new::fill_selection));
    press_and_drag(&mut game);
    game.request_holding_jobs(|commands| commands.run(undo::revert_press));
    assert_eq!(
        game.get::<Editor>().selected(game.grid()),
        Some(Area::spanning(Pos::new(100, 0), Pos::new(2099, 1999)))
    );
    game.change_holding_jobs(|editor: &mut Editor| editor.set_tool(Tool::Draw));
    press_and_drag(&mut game);
    game.run(undo::revert_press);
    assert_eq!(game.cells().population(), 2000 * 2000);

    // A puzzle that has run stays where it is.
    game.begin(custom_puzzle("'still-life'", 6, "++++/++++"));
    game.click_cells(&naive::drawn("OO/OO"));
    game.step(5);
    press_and_drag(&mut game);
    game.run(undo::revert_press);
    assert_eq!(game.generation(), 5);
}

#[test]
fn tabs_appear_with_the_second_board_and_work_by_pointer_and_by_key() {
    let mut window = open_sized(Game::launch(&["block"], None), (1280.0, 720.0));
    assert!(window.query_by_label("Block tab").is_none());
    let key = |window: &mut panels::Window, modifiers, key| {
        window.key_press_modifiers(modifiers, key);
        window.run_steps(4);
        window.state().tabs()
    };
    assert_eq!(key(&mut window, Modifiers::COMMAND, Key::T), ["Block", ">Untitled"]);
    window.state_mut().drag(&[(0, 0)]);
    press(&mut window, "Block tab");
    assert_eq!(window.state().tabs(), [">Block", "Untitled"]);
    assert_eq!(key(&mut window, Modifiers::COMMAND, Key::Tab), ["Block", ">Untitled"]);
    assert_eq!(key(&mut window, Modifiers::COMMAND, Key::W), [">Block"]);
    assert_eq!(
        key(&mut window, Modifiers::COMMAND | Modifiers::SHIFT, Key::T),
        ["Block", ">Untitled"]
    );
    press(&mut window, "Close Block");
    assert_eq!(
        (window.state().tabs(), window.state().cells().population()),
        (vec![">Untitled".into()], 1)
    );
}

#[test]
fn a_phone_lists_its_boards_in_a_sheet() {
    let mut window = open_sized(Game::launch(&["block"], None), (390.0, 844.0));
    assert!(window.query_by_label("Open boards").is_none());
    window.state_mut().drag(&[(9, 9)]);
    press(&mut window, "Clear the board");
    assert!(window.query_by_label("Block tab").is_none());
    press(&mut window, "Open boards");
    window.run_steps(20);
    press(&mut window, "*Block");
    assert_eq!(window.state().tabs(), [">Block", "Untitled"]);
}

#[test]
fn jobs_that_end_in_one_frame_each_reach_their_own_board() {
    let mut game = Game::with(Cells::default());
    game.change(|recipe: &mut new::SoupRecipe| recipe.soup.density = 1.0);
    for side in [2000, 2100, 2200] {
        game.request_holding_jobs(|commands| commands.run_with(new::open_empty, Placement::Beside));
        game.change_holding_jobs(|editor: &mut Editor| editor.set_tool(Tool::Select));
        game.drag_holding_jobs(&[(1, 1), (side, side)]);
        game.request_holding_jobs(|commands| commands.run(new::fill_selection));
    }
    (0..game.get::<Jobs>().pending.len()).for_each(|index| game.run_job(index));
    game.update_and_finish_jobs();
    let listed = game.boards().open().map(|board| board.summary.population);
    assert_eq!(Vec::from_iter(listed), [0, 2000 * 2000, 2100 * 2100, 2200 * 2200]);
}

#[test]
fn a_jump_that_is_still_seeking_goes_on_when_its_board_is_shown_again() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.step(3000);
    game.run_with(playback::seek, 0);
    game.set_frame_budget(Duration::ZERO);
    game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 5000));
    game.run_with(new::open_empty, Placement::Beside);
    game.set_frame_budget(Duration::MAX);
    game.show_tab(0);
    game.wait(0.1);
    assert_eq!(game.generation(), 5000);
}

#[test]
fn a_board_is_unsaved_once_another_has_replaced_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    for length in [3, 4] {
        game.run(new::clear);
        game.drag(&[(1, 0), (length, 0)]);
        let purpose = PathPurpose::Save(BoardToSave::of(game.grid(), 0).into());
        game.request(|commands| question::use_path(purpose, folder.path().join("a.rle"), commands));
        game.wait(2.0);
    }
    let marks =
        |game: &Game| Vec::from_iter(game.boards().open().map(|board| board.summary.is_unsaved));
    assert_eq!(marks(&game), [true, false]);
    let mut game = game.restart(&[]);
    assert_eq!(marks(&game), [true, false]);
    game.show_tab(0);
    assert_eq!(marks(&game), [true, false]);
}

#[test]
fn boards_are_named_listed_and_closed_by_keyboard_alone() {
    let mut window = open_sized(Game::launch(&["block"], None), (1280.0, 720.0));
    panels::press_keys(&mut window, Modifiers::COMMAND, &[Key::I]);
    window.event(Event::Text("Parts".into()));
    panels::press_keys(&mut window, Modifiers::NONE, &[Key::Enter]);
    panels::press_keys(&mut window, Modifiers::COMMAND, &[Key::T, Key::T, Key::B]);
    assert_eq!(window.state().tabs(), ["Parts", "Untitled", ">Untitled"]);
    panels::press_keys(
        &mut window,
        Modifiers::NONE,
        &[Key::Tab, Key::Enter, Key::ArrowUp, Key::Enter],
    );
    assert_eq!(window.state().tabs(), [">Parts", "Untitled"]);
    panels::press_keys(&mut window, Modifiers::COMMAND, &[Key::B]);
    panels::press_keys(&mut window, Modifiers::NONE, &[Key::ArrowDown, Key::Delete]);
    assert_eq!(window.state().tabs(), [">Parts"]);
}

#[test]
fn cancelling_a_jump_from_another_tab_shows_its_board_where_it_was() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.drag(&[(40, 40)]);
    game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 1_000_000));
    game.request_holding_jobs(|commands| commands.run_with(new::open_empty, Placement::Beside));
    // A job shows its progress only after a while, and here it must not run meanwhile.
    let mut jobs = game.world_mut().resource_mut::<Jobs>();
    jobs.pending.iter_mut().for_each(|job| job.queued_at -= Duration::from_secs(1));
    let frame = |ui: &mut bevy_egui::egui::Ui, game: &mut Game| {
        game.update();
        crate::app::ui::draw(ui, game.world_mut());
    };
    let mut window =
        egui_kittest::Harness::builder().with_max_steps(1000).build_ui_state(frame, game);
    window.run_steps(4);
    panels::press(&mut window, "Cancel");
    window.state_mut().finish_jobs();
    assert_eq!(window.state().tabs(), [">Untitled", "Untitled"]);
    assert_eq!((window.state().generation(), window.state().cells().population()), (0, 8));
}
