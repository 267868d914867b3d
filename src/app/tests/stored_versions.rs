//! Tests that the files of earlier releases, kept in `tests/stored`, still open whole.

use super::*;
use crate::app::{
    collection::PatternChoices,
    edit::Editor,
    game::{ActiveTour, PuzzleAttempt, SavedPuzzles, Scores},
    settings::{PanelPage, Settings},
    view::View,
};
use crate::life::Annotation;
use crate::life::Area;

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
        speed: f64::INFINITY,
        trail: 30,
        reduced_motion: true,
        grid_lines: false,
        labels: true,

        panel_open: true,
        page: PanelPage::Look,
        window_width: 900,
        window_height: 700,
        playing: false,
        tour_offered: true,
        recent_files: vec!["/patterns/gun.rle".into()],
        ..default()
    };
    assert_eq!((game.get::<Settings>(), game.best_in("Heartbeat")), (&expected, 3));
    let glider = naive::drawn(naive::GLIDER).moved(Offset::new(-4, 2));
    assert_eq!(
        game.grid().present().pattern(),
        Pattern::new(glider, "B36/S23:T30,20".parse().unwrap(), 77)
    );
    assert_eq!(
        *game.grid().metadata(),
        Metadata { comments: vec!["Mine".into()], ..Metadata::named("Kite") }
    );

    game.open(stored.join("challenge.toml"));
    assert_eq!(game.grid().metadata().name.as_deref(), Some("Demolition"));
}

#[test]
fn settings_of_version_two_open_whole_and_the_learn_page_became_the_guide() {
    let settings_from = |text: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.toml"), text).unwrap();
        let game = Game::launch(&["--soup", "9"], Some(folder.path()));
        assert_eq!(game.notices(), "");
        game.get::<Settings>().clone()
    };
    for stored in [
        include_str!("../../../tests/stored/version-2/settings.toml"),
        include_str!("../../../tests/stored/version-3/settings.toml"),
    ] {
        let written = toml::to_string(&settings_from(stored)).unwrap();
        let is_kept = |line| written.lines().any(|written_line| written_line == line);
        assert!(stored.lines().skip(1).all(is_kept), "{written}");
    }
    assert_eq!(settings_from("version = 1\npage = 'learn'").page, PanelPage::Guide);
}

/// The stored board starts as a glider. A block is drawn at generation 4, the rule becomes HighLife
/// at 8, and a jump leads to 1,000.
#[test]
fn a_board_of_version_two_opens_whole() {
    let folder = data_folder_of_version(2);
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    let metadata = Metadata {
        author: Some("Me".into()),
        comments: vec!["Mine".into()],
        ..Metadata::named("Kite")
    };
    let file = game.boards().shown().details.file.clone().unwrap();
    assert_eq!(
        (&*game.grid().metadata(), file.path, game.is_unsaved()),
        (&metadata, "/patterns/kite.rle".into(), true)
    );
    assert_eq!(
        (
            game.generation(),
            (game.grid().log().first_generation(), game.grid().log().last_generation())
        ),
        (6, (0, 1000))
    );
    assert_eq!(
        (game.get::<View>().target_zoom(), game.get::<View>().centre_cell()),
        (20.0, Pos::new(3, -2))
    );

    let glider = |generation: i64| {
        naive::drawn(naive::GLIDER).moved(Offset::new(generation / 4, generation / 4))
    };
    let block = naive::drawn("OO/OO").moved(Offset::new(-9, 0));
    for (generation, rule) in [(0, "B3/S23"), (4, "B3/S23"), (8, "B36/S23"), (1000, "B36/S23")] {
        game.run_with(playback::seek, generation as u64);
        let mut cells = glider(generation);
        cells.add(&if generation >= 4 { block.clone() } else { default() });
        assert_eq!(
            game.grid().present().pattern(),
            Pattern::new(cells, rule.parse().unwrap(), generation as u64)
        );
    }
}

/// The stored board starts as Gosper's gun. A jump past a billion gliders makes it a tree, and then
/// a cell is drawn.
#[test]
fn a_board_of_version_three_opens_whole() {
    let folder = data_folder_of_version(3);
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    let gun = crate::library::find("gosper-glider-gun").unwrap().pattern();
    assert_eq!((game.generation(), game.grid().population()), (30_000_000_000, 5_000_000_037));
    assert!(game.grid().present().is_alive(Pos::new(-19, -8)));
    assert_eq!(game.grid().present().alive_among(&gun.live()), *gun.live());
    game.undo();
    assert_eq!(game.grid().population(), 5_000_000_036);
    game.undo();
    assert_eq!(game.grid().present().pattern(), *gun);
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Returns a block in each of 200 tiles in a row.
fn far_blocks() -> Cells {
    let block = naive::drawn("OO/OO");
    (0..200)
        .flat_map(|index| Vec::from_iter(block.moved(Offset::new(64 * index, 100)).iter()))
        .collect()
}

/// The stored folder has six tabs. The first is a glider, with a stamp of blocks at generation 4 and
/// a cell that is undone. The others are a large soup, a file, a puzzle, a tour and a hunt.
#[test]
fn boards_of_version_six_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-6"),
        folder.path(),
    );
    let mut game = Game::launch(&[], Some(folder.path()));
    assert_eq!(game.tabs()[..5], [">Kite", "Soup 6", "pair.rle", "T", "Tour"]);
    let mut cells = naive::drawn(naive::GLIDER).moved(Offset::new(2, 2));
    cells.add(&far_blocks());
    assert_eq!((game.cells(), game.generation(), game.is_unsaved()), (cells.clone(), 8, true));
    assert_eq!(game.get::<Playback>().speed(), simulation::Speed::MAX);
    let selection = game.get::<Editor>().selected(game.grid());
    assert_eq!(selection, Some(Area::spanning(Pos::new(-3, -3), Pos::new(5, 6))));
    game.run(undo::redo);
    assert!(game.cells().contains(Pos::new(-9, -9)));
    game.run_with(playback::seek, 0);
    assert_eq!(game.cells(), naive::drawn(naive::GLIDER));

    game.show_tab(1);
    let soup = Game::launch(&["--soup", "900x900", "--seed", "6", "--paused"], None);
    assert!(game.cells() == soup.cells() && game.boards().shown().details.finds.is_some());
    game.show_tab(2);
    let file = game.boards().shown().details.file.clone().unwrap();
    assert_eq!((game.cells(), file.path), (naive::drawn("OO"), "/patterns/pair.rle".into()));
    game.show_tab(3);
    assert_eq!(game.get::<PuzzleAttempt>().placed, naive::drawn(".OO"));
    game.show_tab(4);
    assert_eq!(game.get::<ActiveTour>().step_index, 1);
    game.show_tab(5);
    assert!(game.boards().purpose().is_hunt() && game.notices().is_empty());
}

#[test]
fn a_board_of_each_old_version_is_the_same_once_it_is_stored_anew() {
    for stored in [
        "version-2/boards/1-1.board",
        "version-3/boards/1-1.board",
        "version-4/boards/1-1.board",
        "version-4/boards/2-2.board",
        "version-5/boards/1-1.board",
    ] {
        let folder = data_folder_with(stored);
        let state = |game: &Game| {
            let board = game.boards().shown();
            let edits = Vec::from_iter(game.grid().log().edit_generations());
            let patterns = [game.grid().present().pattern(), game.grid().recording().start()];
            (
                patterns,
                edits,
                game.grid().metadata(),
                board.details.file.clone(),
                game.is_unsaved(),
                board.summary.holds_work,
            )
        };
        let game = Game::launch(&["--paused"], Some(folder.path()));
        let before = state(&game);
        let game = game.restart(&["--paused"]);
        assert!(state(&game) == before && before.5, "{stored}");
        assert!(!folder.path().join("boards/1-1.board").exists());
    }
}

/// The board is a glider at generation 260, which goes in steps of 130.
#[test]
fn a_board_of_version_seven_opens_whole() {
    let folder = data_folder_of_version(7);
    let mut game = Game::launch(&[], Some(folder.path()));
    game.run_with(playback::seek, 0);
    let start = game.cells();
    assert_eq!(start.placed_at(Pos::ORIGIN), naive::drawn(naive::GLIDER));
    game.step(2);
    assert_eq!((game.generation(), game.cells()), (260, start.moved(Offset::new(65, 65))));
}

#[test]
fn pattern_choices_of_version_one_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1/patterns.toml");
    fs::copy(stored, folder.path().join("patterns.toml")).unwrap();
    let expected = PatternChoices {
        favourites: ["patterns/Kite%2F1.rle".into(), "snark".into()].into(),
        folders: ["/patterns/guns".into()].into(),
    };
    assert_eq!(*Game::launch(&[], Some(folder.path())).get::<PatternChoices>(), expected);
}

/// The files are those of a teacher who has made one puzzle, and won it and a day's puzzle.
#[test]
fn a_draft_annotations_scores_saved_puzzles_and_a_site_open_whole() {
    let folder = data_folder_of_version(8);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for (version, name) in [(4, "settings.toml"), (2, "progress.toml"), (1, "puzzles.toml")] {
        fs::copy(stored.join(format!("version-{version}/{name}")), folder.path().join(name))
            .unwrap();
    }
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    assert_eq!(game.get::<Settings>().site, "https://school.example/life/");
    let draft = game.boards().shown().details.shown_draft().unwrap();
    let puzzle = draft.to_puzzle(game.grid().present(), &game.annotations()).unwrap();
    let made = game.get::<SavedPuzzles>().made_copy_of(&puzzle).unwrap();
    assert!(made.title == puzzle.title && made.is_won_by(&made.board.solution));
    let scores = game.get::<Scores>();
    assert_eq!(scores.of(made).unwrap().solution().as_ref(), Some(&made.board.solution));
    assert_eq!(scores.streak("2026-12-31".parse().unwrap()), 1);
    assert_eq!((game.annotations().len(), made.annotations.len()), (2, 2));
    game.undo();
    assert!(
        matches!(&game.annotations()[..], [Annotation::Label { text, .. }] if text == "A block")
    );
}
