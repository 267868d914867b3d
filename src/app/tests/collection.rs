//! Tests of the user's own patterns: keeping, renaming and deleting them, and listing folders.

use std::sync::Arc;

use bevy_egui::egui::{self, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{editing::select, panels::*, *};
use crate::app::{
    collection::{Collection, Contents, PatternChoices, PatternFile, kept, using},
    edit::Editor,
    files::Question,
    settings::records::Record,
};

impl Game {
    /// Lists and reads every folder, and returns the files of the one at `index`.
    fn listed_files(&mut self, index: usize) -> Vec<Arc<PatternFile>> {
        for _ in 0..8 {
            self.change(|collection: &mut Collection| collection.request(Vec::new()));
        }
        self.get::<Collection>().folders[index].files.clone()
    }

    fn kept_file(&mut self, name: &str) -> Arc<PatternFile> {
        self.listed_files(0).into_iter().find(|file| file.name == name).unwrap()
    }

    /// Describes each kept pattern by its name and its population.
    pub fn kept(&mut self) -> Vec<String> {
        let describe = |file: Arc<PatternFile>, game: &Self| {
            let Contents::Read(summary) = &file.contents else { panic!("{}", file.name) };
            let is_favourite = game.get::<PatternChoices>().favourites.contains(&file.key);
            format!(
                "{}: {}{}",
                file.name,
                summary.population,
                if is_favourite { ", favourite" } else { "" }
            )
        };
        self.listed_files(0).into_iter().map(|file| describe(file, self)).collect()
    }

    pub fn keep_as(&mut self, name: &str) {
        self.run(kept::keep);
        let Some(Question::Name { path, .. }) = self.world_mut().remove_resource() else {
            panic!()
        };
        self.run_with(kept::rename, (path, name.into()));
    }

    pub fn toggle_favourite(&mut self, name: &str) {
        let key = self.kept_file(name).key.clone();
        self.change(|choices: &mut PatternChoices| choices.toggle_favourite(key));
    }
}

#[test]
fn a_kept_selection_is_an_rle_file_and_stamps_on_another_board_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 9);
    game.set_ruleset("B36/S23".parse().unwrap());
    select(&mut game, (0, -1), (4, 1));
    game.keep_as("Four");
    let text = fs::read_to_string(folder.path().join("patterns/Four.rle")).unwrap();
    assert_eq!(text, "x = 4, y = 1, rule = B36/S23\n4o!\n");

    let mut game = game.restart(&["block", "--paused"]);
    let file = game.kept_file("Four");
    game.run_with(using::pick_up, file.clone());
    assert!(game.notices().contains("Four is made for the rule B36/S23"), "{}", game.notices());
    game.drag(&[(20, 20)]);
    assert_eq!(game.cells().population(), 8);
    game.run_with(using::open, file);
    assert_eq!(game.tabs().last().unwrap(), ">Four");
}

#[test]
fn no_name_overwrites_a_pattern_or_leaves_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 1);
    for name in ["gun", "GUN", "../up", ".hidden", "50%41", "a\\b:c", &"é".repeat(200)] {
        game.keep_as(name);
    }
    let names = Vec::from_iter(game.listed_files(0).iter().map(|file| file.name.clone()));
    assert_eq!(names, ["../up", ".hidden", "50%41", "a\\b:c", "gun", "GUN 2", &"é".repeat(36)]);
    assert_eq!(fs::read_dir(folder.path().join("patterns")).unwrap().count(), 7);
}

#[test]
fn two_keeps_in_one_frame_and_a_quit_lose_neither() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    game.request_holding_jobs(|commands| (0..2).for_each(|_| commands.run(kept::keep)));
    assert_eq!(game.restart(&[]).kept(), ["Stamp: 3", "Stamp 2: 3"]);
}

#[test]
fn a_favourite_survives_renaming_and_a_deletion_is_undone_beside_its_successor() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    game.keep_as("old");
    game.toggle_favourite("old");
    let path = game.kept_file("old").path().to_owned();
    game.run_with(kept::rename, (path, "new".into()));
    let mut game = game.restart(&["--paused"]);
    assert_eq!(game.kept(), ["new: 3, favourite"]);

    game.toggle_favourite("new");
    let path = game.kept_file("new").path().to_owned();
    game.run_with(kept::delete, path);
    assert!(game.kept().is_empty());
    game.drag(&[(9, 9)]);
    game.keep_as("new");
    let mut game = game.restart(&["--paused"]);
    game.run(kept::undo_delete);
    assert_eq!(game.kept(), ["new: 4", "new 2: 3"]);
}

/// Returns a folder of 40 rows of cells, a file in a subfolder, and some files that are no patterns.
fn folder_of_patterns() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    (1..=40).for_each(|length| write(&format!("row {length:02}.rle"), &format!("{length}o!")));
    fs::create_dir(folder.path().join("sub")).unwrap();
    write("sub/seed.RLE", "#C Found in a Café\nx = 1, y = 1, rule = B36/S23\no!");
    write("bad.rle", "x = 1, y = 1, rule = B9/S\no!");
    write("bomb.rle", "x = 0, y = 0\n999999999999o!");
    write("picture.png", "");
    write(".hidden.rle", "o!");
    folder
}

#[test]
fn a_folder_is_listed_after_a_restart_and_a_bad_file_is_marked_with_its_cause() {
    let data = tempfile::tempdir().unwrap();
    let folder = folder_of_patterns();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("sub/loop.rle")).unwrap();
    let mut game = Game::launch(&["--paused"], Some(data.path()));
    game.open(folder.path());
    let mut game = game.restart(&["--paused"]);
    let files = game.listed_files(1);
    assert_eq!(files.len(), 43);
    assert!(matches!(&files[0].contents, Contents::Bad(cause) if cause.contains("9 neighbours")));
    assert!(matches!(&files[1].contents, Contents::TooLarge));
    assert!(files[2..].iter().all(|file| matches!(file.contents, Contents::Read(_))));

    drop(folder);
    let mut game = game.restart(&["--paused"]);
    assert!(
        game.listed_files(1).is_empty() && game.get::<Collection>().folders[1].problem.is_some()
    );
}

#[test]
fn a_folders_files_are_searched_and_opened_in_turn() {
    let data = tempfile::tempdir().unwrap();
    let folder = folder_of_patterns();
    let mut window = open(Game::launch(&["--paused"], Some(data.path())), 1.0);
    window.state_mut().open(folder.path());
    window.run_steps(12);
    assert!(window.query_by_label("row 03").is_some() && window.query_by_label("row 40").is_none());
    press(&mut window, "row 01");
    for (key, title) in [("}", "row 02.rle"), ("}", "row 03.rle"), ("{", "row 02.rle")] {
        window.event(egui::Event::Text(key.into()));
        window.run_steps(4);
        assert_eq!(window.state().tabs(), [format!(">{title}")]);
    }
    for search in ["cafe", "b36/s23 seed", "highlife sub"] {
        type_into_field(&mut window, 0, search);
        assert!(window.query_all_by_label("seed").count() > 0, "{search}");
        assert!(window.query_by_label("row 01").is_none());
    }
}

#[test]
fn the_object_under_the_pointer_is_kept_under_its_name_with_one_key() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(Game::launch(&["honey-farm", "--paused"], Some(folder.path())), 1.0);
    let cell = window.state().cells().iter().next().unwrap();
    window.hover_at(middle_of(&window, cell));
    window.run_steps(8);
    press_keys(&mut window, Modifiers::COMMAND, &[Key::K]);
    press_keys(&mut window, Modifiers::NONE, &[Key::Escape, Key::P]);
    assert_eq!(window.state_mut().kept(), ["Beehive: 6"]);
    window.run_steps(4);
    press(&mut window, "Stamp");
    assert_eq!(window.state().get::<Editor>().stamp.as_ref().unwrap().cells.population(), 6);
}

#[test]
fn another_windows_favourites_are_kept_and_its_removals_too() {
    let choices = |keys: &str| PatternChoices {
        favourites: keys.chars().map(String::from).collect(),
        ..default()
    };
    assert_eq!(choices("acd").merged_with(&choices("abc"), choices("abe")), choices("ade"));
}

#[test]
fn undo_brings_back_a_pattern_that_was_just_deleted_and_then_goes_on_to_the_board() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    game.keep_as("row");
    let mut window = open(game, 1.0);
    press_keys(&mut window, Modifiers::NONE, &[Key::P]);
    press(&mut window, "Delete the pattern");
    for (kept, population) in [(0, 3), (1, 3), (1, 0)] {
        let game = window.state_mut();
        assert_eq!((game.kept().len(), game.cells().population()), (kept, population));
        press_keys(&mut window, Modifiers::COMMAND, &[Key::Z]);
    }
}

#[test]
fn what_is_built_on_a_library_pattern_is_not_credited_to_its_discoverer() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["gosper-glider-gun", "--paused"], Some(folder.path()));
    game.keep_as("as found");
    game.drag(&[(50, 50)]);
    game.keep_as("built on");
    let credits = |name| fs::read_to_string(folder.path().join(name)).unwrap().contains('#');
    assert_eq!(["patterns/as found.rle", "patterns/built on.rle"].map(credits), [true, false]);
}
