//! Tests of the boards that are closed: how they are listed, deleted and forgotten.

use std::{sync::Arc, time::SystemTime};

use egui_kittest::kittest::Queryable;

use super::{
    panels::{open, press, type_into_field},
    storing::{files_in, populations_kept},
    *,
};
use crate::{
    app::{
        boards::storage::earlier::{self, EarlierBoard, EarlierBoards},
        files::pasting::{self, PasteMode},
        game,
        settings::{PanelPage, Settings},
    },
    lessons, library,
};

impl Game {
    pub fn earlier_boards(&mut self) -> Vec<Arc<EarlierBoard>> {
        self.run(earlier::refresh_list);
        self.get::<EarlierBoards>().closed(self.boards()).cloned().collect()
    }
}

#[test]
fn a_closed_board_is_listed_with_its_rule_size_and_thumbnail() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 64);
    game.set_ruleset("HighLife".parse().unwrap());
    game.step(9);
    let cells = game.cells();
    game.close_board();

    let mut game = game.restart(&[]);
    let listed = game.earlier_boards().into_iter().find(|board| board.summary.holds_work).unwrap();
    let summary = &listed.summary;
    assert_eq!(
        (summary.population, summary.size, summary.generation, &*summary.rule),
        (64, (64, 1), 9, "HighLife")
    );
    assert_eq!(summary.thumbnail().collect::<Cells>(), naive::drawn(&"O".repeat(32)));
    assert_eq!(
        listed.bytes_on_disk,
        folder.path().join(&listed.file_name).metadata().unwrap().len()
    );
    game.run_with(tabs::reopen, listed.file_name.clone());
    assert_eq!((game.cells(), game.tabs()), (cells, vec![">Untitled".into()]));
}

#[test]
fn an_open_board_is_not_listed_while_the_list_is_out_of_date() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 5);
    game.wait(10.0);
    game.earlier_boards();
    let file = files_in(folder.path(), "boards");
    game.drag(&[(1, 2), (4, 2)]);
    game.wait(10.0);
    assert_ne!(files_in(folder.path(), "boards"), file);
    game.request_holding_jobs(|commands| commands.run(earlier::refresh_list));
    let mut listed = game.get::<EarlierBoards>().closed(game.boards());
    assert!(listed.all(|board| !board.summary.holds_work));
}

#[test]
fn thumbnails_tell_soups_apart() {
    for size in ["112x60", "2000x2000"] {
        let [one, other] = ["1", "2"].map(|seed| {
            let game = Game::launch(&["--soup", size, "--seed", seed, "--paused"], None);
            game.boards().shown().summary.thumbnail().collect::<Cells>()
        });
        let differing = one.symmetric_difference(&other).population();
        assert!(2 * differing > one.population(), "{size}: {differing}");
    }
}

#[test]
fn work_outlasts_any_age_and_any_number_of_boards_that_were_looked_at() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 7);
    game.close_board();
    game.run_with(pasting::paste_text, (PasteMode::AsBoard, "2o$2o!".into()));
    game.step(3);
    game.run_with(new::request_soup, new::SoupSeed::Random);
    assert_eq!(game.tabs()[0], "Untitled", "a pasted board is never taken over");
    game.show_tab(0);
    game.close_board();
    fs::copy(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1/boards/1-1.rle"),
        folder.path().join("boards/1-1.rle"),
    )
    .unwrap();
    for path in files_in(folder.path(), "boards") {
        fs::File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
    }
    library::entries().take(40).for_each(|entry| game.run_with(new::open_entry, entry));

    let mut game = game.restart(&["--paused"]);
    assert_eq!(populations_kept(folder.path()), [4, 5, 7]);
    assert_eq!(game.earlier_boards().len(), 3 + 30);
}

#[test]
fn what_was_drawn_in_a_step_of_the_tour_outlasts_the_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    game.run_with(game::begin_lesson, lessons::tour().unwrap());
    game.run(game::continue_tour);
    game.drag(&[(50, 50), (56, 50)]);
    let drawn = game.cells();
    (0..3).for_each(|_| game.run(game::continue_tour));

    let mut game = game.restart(&[]);
    let mut kept = game.earlier_boards();
    kept.retain(|board| board.summary.holds_work);
    assert_eq!(kept.len(), 1, "the steps that were only skipped are not kept");
    assert_eq!(kept[0].summary.title(), "Tour, step 2");
    game.run_with(tabs::reopen, kept[0].file_name.clone());
    assert!(game.cells() == drawn && !game.boards().purpose().is_lesson());
}

#[test]
fn a_board_is_searched_for_deleted_and_brought_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    for (name, length) in [("Kite", 3), ("Whale", 4)] {
        game.run(new::clear);
        game.drag(&[(1, 0), (length, 0)]);
        game.change(move |grid: &mut Grid| grid.set_metadata(Metadata::named(name)));
        game.close_board();
    }
    game.change(|settings: &mut Settings| settings.open_page(PanelPage::File));
    let mut window = open(game, 1.0);
    type_into_field(&mut window, 0, "b3/s23 KIT");
    assert!(window.query_by_label("Whale").is_none());
    press(&mut window, "Delete Kite");
    assert!(window.query_by_label("Kite").is_none());
    press(&mut window, "Undo deleting Kite");
    press(&mut window, "Kite");
    assert_eq!(window.state().cells().population(), 3);

    type_into_field(&mut window, 0, "whale");
    window.state_mut().close_board();
    window.run_steps(20);
    assert!(
        window.query_by_label("Delete Kite").is_some(),
        "the search hides no board just closed"
    );
    press(&mut window, "Delete Whale");
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    assert!(game.earlier_boards().iter().all(|board| board.summary.title() != "Whale"));
    // The file itself goes once the time for undoing is over.
    let is_deleted = |path: &PathBuf| path.to_str().unwrap().contains(".deleted-");
    let deleted = files_in(folder.path(), "boards").into_iter().find(is_deleted).unwrap();
    fs::rename(&deleted, deleted.with_extension("deleted-1")).unwrap();
    game.restart(&["--paused"]).crash();
    assert!(!files_in(folder.path(), "boards").iter().any(is_deleted));
}

#[test]
fn an_earlier_board_that_proves_damaged_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 5);
    game.close_board();
    let mut game = game.restart(&[]);
    let name = game.earlier_boards()[0].file_name.clone();
    fs::write(folder.path().join(&name), "{\"version\":5}\n").unwrap();
    game.run_with(tabs::reopen, name.clone());
    assert!(game.notices().contains("set aside") && !folder.path().join(name).exists());
}

#[test]
fn a_board_is_found_by_its_rule_however_that_is_written() {
    for (rule, searches) in [
        ("B1357/S1357/C3:T999,998", ["B1357/S1357/C3:T999,998", "b1357/s1357", "1357/1357/3"]),
        ("Star Wars", ["345/2/4", "B2/S345/C4", "star"]),
        ("Day & Night", ["B3678/S34678", "34678/3678", "b36"]),
    ] {
        let game = Game::with(Pattern::new(naive::drawn("OO"), rule.parse().unwrap(), 0));
        let summary = &game.boards().shown().summary;
        assert_eq!(searches.map(|search| summary.matches(search)), [true; 3], "{rule}");
        assert!(!summary.matches("B3/S23"), "{rule}");
    }
}

#[test]
fn a_name_is_found_however_its_accents_are_typed() {
    let mut game = Game::with(naive::drawn("OO"));
    game.run_with(pasting::paste_text, (PasteMode::AsBoard, "#N Việt 생명\n2o$2o!".into()));
    let summary = &game.boards().shown().summary;
    let searches = ["VIỆT", "Vie\u{323}\u{302}t", "viet", "생명", "vat"];
    assert_eq!(searches.map(|search| summary.matches(search)), [true, true, true, true, false]);
}
