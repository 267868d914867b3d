//! Tests of what the data folder keeps: autosaved boards, settings and scores.

use super::*;
use crate::{
    app::{
        edit::jump,
        files::{Question, quit},
        game::Scores,
        settings::Settings,
        view::View,
    },
    lessons::{self, Lesson},
    picture::Point,
};

fn quit(game: Game) {
    assert!(game.quit());
}

#[test]
fn an_edit_survives_a_crash_and_the_last_moment_survives_an_exit() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 7);
    game.wait(2.0);
    let drawn = game.cells();
    game.crash();

    let mut game = Game::launch(&[], Some(folder.path()));
    assert_eq!(game.cells(), drawn);
    game.step(5);
    game.set_speed(f64::INFINITY);
    game.change(|settings: &mut Settings| settings.theme = "Paper".into());
    let board = game.grid().present().pattern();
    let settings = game.get::<Settings>().clone();
    quit(game);

    let game = Game::launch(&[], Some(folder.path()));
    assert_eq!((game.grid().present().pattern(), game.get::<Settings>()), (board, &settings));
}

#[test]
fn two_windows_a_file_and_a_puzzle_cost_nobody_a_board() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = game_with_line(folder.path(), 4);
    let mut second = game_with_line(folder.path(), 5);
    first.record_win("Bloom", 3);
    second.record_win("Heartbeat", 4);
    first.begin(Lesson::Puzzle(lessons::puzzles().next().unwrap().clone()));
    second.run(new::clear);
    second.drag(&[(1, 0), (6, 0)]);
    [first, second].into_iter().for_each(quit);

    assert_eq!(Game::launch(&[], Some(folder.path())).get::<Scores>().puzzles.len(), 2);
    assert_eq!(populations_kept(folder.path()), [4, 5, 6]);
}

#[test]
fn two_windows_that_show_one_board_keep_both_of_their_changes() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = game_with_line(folder.path(), 4);
    first.wait(2.0);
    let mut second = Game::launch(&[], Some(folder.path()));
    second.wait(2.0);
    assert_eq!(
        files_in(folder.path(), "boards").len(),
        first.boards().open().count() + 1,
        "looking adds no file"
    );
    for (window, length) in [(&mut first, 1), (&mut second, 2)] {
        window.drag(&[(1, 9), (length, 9)]);
        window.wait(2.0);
    }
    [first, second].into_iter().for_each(Game::crash);
    assert_eq!(populations_kept(folder.path()), [5, 6]);
}

#[test]
fn damaged_and_newer_files_are_set_aside_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("boards")).unwrap();
    let files = [
        ("settings.toml", "version = 3\ntheme = 7"),
        ("progress.toml", "\0\0\0"),
        ("boards/1.rle", "#C Lifescope autosave, version 1\nx = 3, y = 1\n2o"),
        ("boards/2.rle", "#C Lifescope autosave, version 2\nx = 1, y = 1\no!\n"),
        ("boards/3.board", "{\"version\":3}\n"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let game = Game::launch(&[], Some(folder.path()));
    assert!(game.notices().contains("set aside"));
    quit(game);
    for (name, text) in files {
        assert_eq!(
            fs::read_to_string(folder.path().join(format!("{name}.set-aside-1"))).unwrap(),
            text
        );
    }
}

/// Returns a data folder that cannot be created until the file at its path is removed.
fn blocked_folder() -> (PathBuf, tempfile::TempDir) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("data"), "").unwrap();
    (home.path().join("data"), home)
}

#[test]
fn a_failed_save_keeps_its_notice_up_and_is_tried_again() {
    let (folder, _home) = blocked_folder();
    let mut game = game_with_line(&folder, 3);
    game.run(new::clear);
    game.drag(&[(0, 0), (4, 0)]);
    game.record_win("Bloom", 3);
    game.wait(40.0);
    assert!(game.notices().contains("cannot be saved") && game.notices().contains("progress.toml"));
    fs::remove_file(&folder).unwrap();
    game.wait(5.0);
    assert_eq!(game.notices(), "");
    game.crash();

    let mut game = Game::launch(&["--paused"], Some(&folder));
    assert_eq!((game.cells().population(), game.best_in("Bloom")), (5, 3));
    game.show_tab(0);
    assert_eq!(game.cells().population(), 3);
}

#[test]
fn quitting_tries_again_and_reports_a_failure() {
    for is_mended in [true, false] {
        let (folder, _home) = blocked_folder();
        let mut game = game_with_line(&folder, 3);
        game.wait(2.0);
        game.run(quit::quit);
        assert!(matches!(game.get(), Question::QuitUnsaved(_)) && game.should_exit().is_none());
        if is_mended {
            fs::remove_file(&folder).unwrap();
        }
        assert_eq!(game.quit(), is_mended);
        assert_eq!(Game::launch(&["--paused"], Some(&folder)).cells().population() == 3, is_mended);
    }
}

#[test]
fn quitting_a_running_board_saves_it_and_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    game.change(Playback::play);
    game.run(quit::quit);
    assert_eq!(game.should_exit(), Some(AppExit::Success));
    game.crash();
    assert_eq!(Game::launch(&[], Some(folder.path())).cells().population(), 3);
}

#[test]
fn a_restart_keeps_the_whole_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 10);
    game.step(30);
    game.drag(&[(20, 20), (24, 20)]);
    game.step(10);
    game.set_ruleset("B36/S23:T90,90".parse().unwrap());
    game.run_with(jump::go_to, 900);
    let moments = [0, 7, 30, 39, 40, 900, 35];
    let boards_at = |game: &mut Game| {
        moments.map(|generation| {
            game.run_with(playback::seek, generation);
            game.grid().present().pattern()
        })
    };
    let boards = boards_at(&mut game);
    game.change(|view: &mut View| view.pan(Point::new(123.0, -45.0)));
    let view = game.get::<View>().to_saved();
    let graph = game.grid().log().population_graph().count();
    quit(game);

    let mut game = Game::launch(&[], Some(folder.path()));
    assert_eq!(
        (&game.grid().present().pattern(), game.get::<View>().to_saved()),
        (&boards[6], view)
    );
    assert!(game.is_unsaved() && game.grid().log().population_graph().count() >= graph);
    assert_eq!(boards_at(&mut game), boards);
    (0..3).for_each(|_| game.undo());
    assert_eq!((game.generation(), game.grid().log().edit_generations().max()), (30, Some(0)));
}

#[test]
fn a_board_that_goes_on_over_several_starts_has_one_file() {
    let folder = tempfile::tempdir().unwrap();
    quit(game_with_line(folder.path(), 3));
    for row in 1..4 {
        let mut game = Game::launch(&["--paused"], Some(folder.path()));
        game.drag(&[(0, 9 * row)]);
        game.wait(2.0);
        game.drag(&[(5, 9 * row)]);
        quit(game);
        assert_eq!(populations_kept(folder.path()), [3 + 2 * row as u128]);
    }
}

pub fn files_in(folder: &Path, subfolder: &str) -> Vec<PathBuf> {
    let store = FileStore(folder.to_owned());
    store.list(subfolder).iter().map(|(_, name)| store.path(name)).collect()
}

/// Opens each stored board that holds work, in a copy of the data folder, and counts its cells.
pub fn populations_kept(folder: &Path) -> Vec<u128> {
    let mut populations = Vec::new();
    visit_stored_boards(folder, |game, _| {
        populations.extend(
            game.boards().shown().summary.holds_work.then(|| game.grid().present().population()),
        )
    });
    populations.sort_unstable();
    populations
}

/// Shows each stored board in turn, in a copy of the data folder. `visit` gets the file's name too.
pub fn visit_stored_boards(folder: &Path, mut visit: impl FnMut(&mut Game, &str)) {
    let copy = tempfile::tempdir().unwrap();
    super::stored_versions::copy_folder(folder, copy.path());
    let store = FileStore(copy.path().to_owned());
    let names = store.list("boards");
    let mut game = Game::launch(&["pulsar", "--paused"], None);
    game.insert_resource(store);
    for (_, name) in names {
        game.run_with(tabs::reopen, name.clone());
        assert!(!game.notices().contains("aside") && !game.notices().contains("Cannot"));
        visit(&mut game, &name);
    }
}

#[test]
fn undone_edits_and_a_future_that_was_cut_off_survive_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    game.run(new::clear);
    game.step(10);
    game.drag(&[(1, 0), (7, 0)]);
    let line = game.cells();
    game.run_with(playback::seek, 0);
    game.drag(&[(9, 9)]);
    game.drag(&[(5, 5)]);
    game.undo();

    let mut game = game.restart(&[]);
    game.run(undo::redo);
    assert_eq!(game.cells(), Cells::from_iter([Pos::new(9, 9), Pos::new(5, 5)]));
    (0..2).for_each(|_| game.undo());
    game.run_with(playback::seek, 10);
    assert_eq!(game.cells(), line);
}

#[test]
fn a_long_name_or_author_is_no_damage() {
    let metadata = Metadata {
        name: Some("é".repeat(700) + " end"),
        author: Some("Many people ".repeat(200) + "more"),
        comments: vec!["Mine".into()],
        ..default()
    };
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("boards")).unwrap();
    let mut old = Metadata {
        comments: vec!["Lifescope autosave, version 1".into(), "Mine".into()],
        ..metadata.clone()
    };
    let document =
        crate::formats::Document::new(naive::drawn("OOO").into(), std::mem::take(&mut old));
    crate::formats::Format::Rle
        .save(&folder.path().join("boards/1.rle"), &document, MemoryLimit::DEFAULT)
        .unwrap();
    for _version in [1, 2] {
        let game = Game::launch(&["--paused"], Some(folder.path()));
        assert_eq!((game.notices(), &*game.grid().metadata()), (String::new(), &metadata));
        quit(game);
    }
}

#[test]
fn an_autosave_cut_off_anywhere_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    quit(game_with_line(folder.path(), 5));
    let is_the_line = |path: &PathBuf| fs::read_to_string(path).unwrap().contains("\n5o!");
    let path = files_in(folder.path(), "boards").into_iter().find(is_the_line).unwrap();
    let whole = fs::read(&path).unwrap();
    for length in (0..whole.len() - 1).rev().step_by(23) {
        fs::write(&path, &whole[..length]).unwrap();
        let game = Game::launch(&[], Some(folder.path()));
        assert!(game.notices().contains("set aside"), "{length}");
        game.crash();
    }
}

#[test]
fn a_damaged_autosave_of_any_size_gives_way_to_the_one_before() {
    let folder = tempfile::tempdir().unwrap();
    quit(game_with_line(folder.path(), 5));
    fs::write(folder.path().join("open-boards.json"), "{").unwrap();
    let newest = files_in(folder.path(), "boards")
        .into_iter()
        .find(|path| fs::read_to_string(path).unwrap().contains("\n5o!"));
    fs::File::options()
        .write(true)
        .open(newest.unwrap())
        .unwrap()
        .set_modified(std::time::SystemTime::now())
        .unwrap();
    let damaged = fs::File::create(folder.path().join("boards/9.board")).unwrap();
    damaged.set_len(17 << 20).unwrap();
    damaged.set_modified(std::time::SystemTime::now() + Duration::from_secs(60)).unwrap();
    let game = Game::launch(&["--paused"], Some(folder.path()));
    assert!(game.notices().contains("set aside") && game.cells().population() == 5);
    assert!(folder.path().join("boards/9.board.set-aside-1").exists());
}

#[test]
fn a_board_that_was_saved_under_a_limit_reopens_under_it_though_it_is_over_its_share() {
    let folder = tempfile::tempdir().unwrap();
    let game = Game::launch(&["--soup", "640x640", "--paused"], Some(folder.path()));
    let board = game.grid().present().pattern();
    quit(game);
    let game = Game::launch(&["--max-memory", "200K", "--paused"], Some(folder.path()));
    assert!(game.grid().present().pattern() == board);
}

#[test]
fn what_a_killed_window_left_half_written_is_cleared_away() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("boards")).unwrap();
    let litter = [".lifescope-a1B2c3", "boards/.lifescope-a1B2c3.partial"]
        .map(|name| folder.path().join(name));
    litter.iter().for_each(|path| fs::write(path, "half").unwrap());
    Game::launch(&[], Some(folder.path())).crash();
    assert!(!litter.iter().any(|path| path.exists()));
}
