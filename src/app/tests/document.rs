//! Tests of a board's name and backing file, and of saving to that file.

use egui_kittest::kittest::Queryable;

use super::{
    panels::{open, press, type_into_field},
    *,
};
use crate::app::{
    files::{
        PathPurpose, Question,
        pictures::{PictureOptions, PictureToSave},
        question,
        save::BoardToSave,
    },
    settings::Settings,
};

impl Game {
    pub fn take_question(&mut self) -> Option<Question> {
        self.world_mut().remove_resource()
    }

    pub fn is_unsaved(&self) -> bool {
        self.boards().shown().summary.is_unsaved
    }

    pub fn answer_with_path(&mut self, path: PathBuf) {
        let Some(Question::Path { purpose, .. }) = self.take_question() else {
            panic!("not asked")
        };
        self.request(|commands| {
            question::use_path(purpose.clone(), purpose.complete_path(path), commands)
        });
    }

    fn choose_moment(&mut self, wants_start: bool) {
        let Some(Question::StartOrPresent { start, present, is_new_file, .. }) =
            self.take_question()
        else {
            panic!("not asked")
        };
        self.run_with(
            question::save_board,
            (if wants_start { start } else { present }, is_new_file),
        );
    }
}

fn opened(text: &str, name: &str) -> (Game, PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    (Game::launch(&[path.to_str().unwrap(), "--paused"], None), path, folder)
}

fn text_of(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn save_writes_to_the_boards_file_in_its_format_and_the_mark_follows() {
    let (mut game, path, _folder) = opened("OO\n", "pair.txt");
    assert_eq!(game.boards().shown().summary.name.as_deref(), Some("pair.txt"));
    assert!(!game.is_unsaved());
    game.drag(&[(2, 0)]);
    assert!(game.is_unsaved());
    game.undo();
    assert!(!game.is_unsaved());
    game.drag(&[(3, 0)]);
    game.run(question::save);
    assert!(game.take_question().is_none() && !game.is_unsaved());
    assert_eq!(text_of(&path), "!Name: \nOO.O\n");

    game.change(|grid: &mut Grid| grid.set_metadata(Metadata::named("Trio")));
    assert!(game.is_unsaved());
    game.run(new::clear);
    assert_eq!(game.boards().shown().summary.name, None);
    game.undo();
    game.run(question::save);
    assert_eq!(text_of(&path), "!Name: Trio\nOO.O\n");
}

#[test]
fn a_board_that_has_run_is_never_saved_over_its_start_without_asking() {
    let (mut game, path, _folder) = opened("x = 2, y = 1\n2o!", "a.rle");
    game.drag(&[(2, 0)]);
    game.step(1);
    game.run(question::save);
    assert_eq!(text_of(&path), "x = 2, y = 1\n2o!");
    game.choose_moment(true);
    assert_eq!(text_of(&path), "x = 3, y = 1, rule = B3/S23\n3o!\n");
    assert!(!game.is_unsaved());

    game.run(question::save);
    game.step(1);
    game.choose_moment(false);
    assert_eq!(text_of(&path), "#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");

    game.drag(&[(9, 9)]);
    game.run(question::save);
    game.choose_moment(true);
    assert!(game.is_unsaved(), "the start does not hold the last edit");
}

#[test]
fn save_as_moves_the_board_to_its_new_file_unless_it_fails() {
    let (mut game, path, folder) = opened("x = 2, y = 1\n2o!", "a.rle");
    let file = |game: &Game| game.boards().shown().details.file.clone().unwrap().path;
    game.drag(&[(2, 0)]);
    game.run(question::save_as);
    game.answer_with_path(folder.path().join("no/folder.rle"));
    assert!(game.notices().contains("Cannot save") && game.is_unsaved() && file(&game) == path);
    game.run(question::save_as);
    game.answer_with_path(folder.path().join("b"));
    assert!(!game.notices().contains("Cannot save") && !game.is_unsaved());
    assert_eq!(
        (file(&game), text_of(&path)),
        (folder.path().join("b.rle"), "x = 2, y = 1\n2o!".into())
    );
}

#[test]
fn a_file_that_holds_more_than_would_be_written_is_not_written_over_unasked() {
    for (text, lost) in [
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "the second pattern"),
        ("#Life 1.06\n#D Mine\n#R 23/36\n0 0", "the rule and the comments"),
        ("#MCell 4.20\n#L 2A", "the form"),
        ("#Life 1.05\n#P 0 0\n**", "the form"),
        ("board = [[0, 1]]\nprint(board)", "the other text"),
        ("Look at this:\nx = 1, y = 1\no!", "the other text"),
    ] {
        let (mut game, path, _folder) = opened(text, "a.rle");
        game.drag(&[(0, 0)]);
        // The second request to save comes before the first one's question has been answered.
        game.request(|commands| (0..2).for_each(|_| commands.run(question::save)));
        let Some(Question::LossySave(refused)) = game.take_question() else { panic!("{text}") };
        assert!(refused.loss.to_string().contains(lost), "{text}: {}", refused.loss);

        game.run(question::save_as);
        game.answer_with_path(path.clone());
        assert_eq!(text_of(&path) == text, game.take_question().is_some());
        assert!(
            text_of(&path) == text || text_of(&path).contains("#C Mine\nx = 0, y = 0, rule = B36")
        );
    }
}

#[test]
fn a_save_that_would_lose_the_rule_offers_a_whole_file_or_goes_ahead() {
    let (mut game, path, folder) = opened("OOO\n", "a.cells");
    game.set_ruleset("HighLife".parse().unwrap());
    let mut window = open(game, 1.0);
    let save = |window: &mut panels::Window, answer| {
        window.state_mut().run(question::save);
        window.run_steps(4);
        window.get_by_label_contains("plaintext cannot hold the rule");
        assert!(text_of(&path) == "OOO\n" && window.state().is_unsaved());
        press(window, answer);
    };
    save(&mut window, "Save a new RLE file…");
    press(&mut window, "Close");
    save(&mut window, "Save it all the same");
    assert_eq!(text_of(&path), "!Name: \nOOO\n");

    window.state_mut().run(question::save);
    window.run_steps(4);
    press(&mut window, "Save a new RLE file…");
    press(&mut window, "Save it");
    assert_eq!(text_of(&folder.path().join("a.rle")), "x = 3, y = 1, rule = B36/S23\n3o!\n");
}

#[test]
fn a_name_gains_the_extension_that_it_lacks_and_a_pictures_name_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(Game::with(naive::drawn("OOO")), 1.0);
    for (typed, written) in [
        ("pic.png", None),
        ("my glider v1.2", Some("my glider v1.2.rle")),
        ("b.LIF.gz", Some("b.LIF.gz")),
        ("c.txt", Some("c.txt")),
    ] {
        window.state_mut().run(question::save_as);
        window.run_steps(4);
        type_into_field(&mut window, 0, folder.path().join(typed).to_str().unwrap());
        window.key_press(bevy_egui::egui::Key::Enter);
        window.run_steps(4);
        assert_eq!(window.query_by_label_contains("For a picture").is_some(), written.is_none());
        let mut files = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap());
        let file = files.next().inspect(|file| fs::remove_file(file.path()).unwrap());
        assert_eq!(file.map(|file| file.file_name()), written.map(Into::into));
    }
}

#[test]
fn a_file_that_something_else_has_changed_is_not_written_over_unasked() {
    let (mut game, path, _folder) = opened("o!", "a.rle");
    for x in 1..3 {
        game.drag(&[(x, 0)]);
        game.run(question::save);
        assert!(game.take_question().is_none());
    }
    fs::write(&path, "#C An evening's work\n2o!").unwrap();
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    game.run(question::save);
    assert!(text_of(&path).contains("evening") && game.notices().contains("has changed"));
    game.answer_with_path(path.clone());
    assert!(text_of(&path).ends_with("3o!\n") && !game.notices().contains("has changed"));
}

#[test]
fn saving_again_keeps_the_comments_after_the_cells() {
    let (mut game, path, _folder) =
        opened("#C First\nx = 1, y = 1\no! A cell\n#C Found\non a Tuesday.", "a.rle");
    game.run(question::save);
    assert_eq!(
        text_of(&path),
        "#C First\n#C A cell\n#C Found\n#C on a Tuesday.\nx = 1, y = 1, rule = B3/S23\no!\n"
    );
}

#[test]
fn what_is_saved_or_pictured_is_the_board_at_the_moment_of_asking() {
    let folder = tempfile::tempdir().unwrap();
    let mut game =
        Game::with(Pattern { rule: "HighLife".parse().unwrap(), ..naive::drawn("OOO").into() });
    let purposes = |game: &Game| {
        let [png, gif] = [true, false].map(|is_still| {
            let crop = crate::export::Crop::View;
            let caption = String::new();
            Box::new(PictureToSave::of(
                game.world(),
                PictureOptions {
                    is_still,
                    crop,
                    from_start: false,
                    frames: None,
                    caption,
                    scale: 1.0,
                },
            ))
        });
        [
            PathPurpose::Save(BoardToSave::of(game.grid(), 0).into()),
            PathPurpose::Picture(png),
            PathPurpose::Picture(gif),
        ]
    };
    let at_once = purposes(&game);
    let late = purposes(&game);
    for (name, purposes) in [("at-once", at_once), ("late", late)] {
        for purpose in purposes {
            game.run_with(question::choose_path, purpose);
            game.answer_with_path(folder.path().join(name));
        }
        assert!(game.notices().contains("2 frames"));
        game.drag(&[(0, 1), (2, 3)]);
        game.step(3);
    }
    let bytes = |name: &str| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(bytes("late.rle"), b"x = 3, y = 1, rule = B36/S23\n3o!\n");
    assert!(bytes("late.png").starts_with(b"\x89PNG") && bytes("late.png") == bytes("at-once.png"));
    assert_eq!(bytes("late.gif"), bytes("at-once.gif"));

    game.run_with(question::choose_path, PathPurpose::Save(BoardToSave::of(game.grid(), 0).into()));
    game.answer_with_path(folder.path().join("d.cells"));
    assert!(matches!(game.take_question(), Some(Question::LossySave(_))));
    assert!(!folder.path().join("d.cells").exists());
}

#[test]
fn a_file_that_fails_to_open_is_not_listed_and_its_error_goes_with_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let good = folder.path().join("good.rle");
    let broken = folder.path().join("broken.mc");
    fs::write(&broken, "[M2]\n*$\n4 1 1 1 9\n").unwrap();
    fs::write(&good, "3o!").unwrap();
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    game.open(&broken);
    assert!(game.notices().contains("line 3"), "{}", game.notices());
    game.open(&good);
    game.wait(2.0);
    assert_eq!(
        (game.notices(), &game.get::<Settings>().recent_files),
        (String::new(), &vec![good.clone()])
    );

    fs::write(&good, "nothing").unwrap();
    game.open(&good);
    game.run_with(new::open_entry, crate::library::find("pulsar").unwrap());
    assert_eq!(game.notices(), "");
    assert!(game.quit());
    assert!(Game::launch(&[], Some(folder.path())).get::<Settings>().recent_files.is_empty());
}
