use std::{fs, path::PathBuf};

use super::*;
use crate::{
    app::{
        files::{FileAction, Purpose},
        lesson::{LessonAction, Scores},
        playback::Speed,
        settings::{Page, Settings, WhenSettled},
        storage::Storage,
    },
    lessons::{self, Lesson},
    life::{Offset, naive},
};

/// Lets five seconds pass, and the writing thread finish.
fn let_it_save(game: &mut Game) {
    game.wait(5.0);
    while game.get::<Storage>().is_busy() {
        game.update();
    }
}

fn quit(mut game: Game) {
    game.world_mut().write_message(AppExit::Success);
    game.update();
}

fn window_with_line(folder: &Path, length: i64) -> Game {
    let mut game = Game::launch(&[], Some(folder));
    game.send(BoardAction::Clear);
    game.drag(&[(1, 0), (length, 0)]);
    game
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

#[test]
fn an_edit_survives_a_crash_and_the_last_moment_survives_an_exit() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = window_with_line(folder.path(), 7);
    let_it_save(&mut game);
    let drawn = game.cells();
    drop(game);

    let mut game = Game::launch(&[], Some(folder.path()));
    assert_eq!(game.cells(), drawn);
    game.step(5);
    game.send(PlayAction::SetSpeed(Speed::MAX));
    game.world_mut().resource_mut::<Settings>().theme = "Paper".into();
    let (board, settings) =
        (game.get::<Grid>().universe().pattern(), game.get::<Settings>().clone());
    quit(game);

    let game = Game::launch(&[], Some(folder.path()));
    assert_eq!(
        (game.get::<Grid>().universe().pattern(), game.get::<Settings>()),
        (board, &settings)
    );
}

#[test]
fn two_windows_a_file_and_a_challenge_cost_nobody_a_board() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut second) =
        (window_with_line(folder.path(), 4), window_with_line(folder.path(), 5));
    first.world_mut().resource_mut::<Scores>().record("A", 3);
    second.world_mut().resource_mut::<Scores>().record("B", 4);
    first.send(LessonAction::Begin(Lesson::Challenge(
        lessons::challenges().next().unwrap().clone(),
    )));
    second.send(BoardAction::Clear);
    second.drag(&[(1, 0), (6, 0)]);
    [first, second].into_iter().for_each(quit);

    let mut game = Game::launch(&["pulsar", "--paused"], Some(folder.path()));
    assert_eq!(game.get::<Scores>().best.len(), 2);
    let earlier: Vec<PathBuf> =
        game.get::<Storage>().earlier_boards.iter().map(|board| board.path.clone()).collect();
    let mut populations = Vec::new();
    for path in earlier {
        game.send(FileAction::Reopen(path));
        populations.push(game.cells().population());
    }
    populations.sort_unstable();
    assert_eq!(populations, [4, 5, 6]);
}

#[test]
fn damaged_and_newer_files_are_set_aside_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("boards")).unwrap();
    let files = [
        ("settings.toml", "version = 2\ntheme = 7"),
        ("progress.toml", "\0\0\0"),
        ("boards/1.rle", "#C Lifescope autosave, version 1\nx = 3, y = 1\n2o"),
        ("boards/2.rle", "#C Lifescope autosave, version 2\nx = 1, y = 1\no!\n"),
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

#[test]
fn a_folder_that_cannot_be_written_gives_a_notice() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let mut game = window_with_line(not_a_folder.path(), 3);
    let_it_save(&mut game);
    assert!(game.notices().contains("cannot be saved"));
    assert_eq!(game.cells().population(), 3);
}

/// These files stand for what users have stored. They never change; a new version adds its own.
#[test]
fn files_of_version_one_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1");
    fs::create_dir(folder.path().join("boards")).unwrap();
    for name in ["settings.toml", "progress.toml", "boards/1-1.rle"] {
        fs::copy(stored.join(name), folder.path().join(name)).unwrap();
    }
    let mut game = Game::launch(&[], Some(folder.path()));
    let expected = Settings {
        theme: "Paper".into(),
        speed: Speed::MAX,
        trail: 30,
        reduced_motion: true,
        grid_lines: false,
        labels: true,
        when_settled: WhenSettled::NewSoup,
        panel_open: true,
        page: Page::Look,
        window_width: 900,
        window_height: 700,
        playing: false,
        tour_offered: true,
        recent_files: vec!["/patterns/gun.rle".into()],
    };
    assert_eq!((game.get::<Settings>(), game.get::<Scores>().best["Heartbeat"]), (&expected, 3));
    let glider = naive::drawn(naive::GLIDER).moved(Offset::new(-4, 2));
    assert_eq!(
        game.get::<Grid>().universe().pattern(),
        Pattern::new(glider, "B36/S23:T30,20".parse().unwrap(), 77)
    );
    assert_eq!(
        game.get::<Grid>().about(),
        Some(&About { comments: vec!["Mine".into()], ..About::named("Kite") })
    );

    game.send(FileAction::Chosen(Purpose::Open, stored.join("challenge.toml")));
    assert_eq!(game.get::<Grid>().name(), Some("Demolition"));
}

#[test]
fn saving_picks_the_format_and_says_what_it_cannot_hold() {
    let folder = tempfile::tempdir().unwrap();
    let mut game =
        Game::with(Pattern { rule: "HighLife".parse().unwrap(), ..naive::drawn("OOO").into() });
    for (purpose, name) in [
        (Purpose::Save, "a"),
        (Purpose::Png, "b"),
        (Purpose::Gif { frames: None }, "c"),
        (Purpose::Save, "d.cells"),
    ] {
        game.send(FileAction::Chosen(purpose, folder.path().join(name)));
    }
    assert!(game.notices().contains("2 frames") && game.notices().contains("cannot hold the rule"));
    assert_eq!(
        fs::read_to_string(folder.path().join("a.rle")).unwrap(),
        "x = 3, y = 1, rule = B36/S23\n3o!\n"
    );
    assert!(fs::read(folder.path().join("b.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(files_in(folder.path()).len(), 4);
}
