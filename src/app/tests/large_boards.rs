//! Tests of what large boards cost on disk and in memory.

use super::{storing::files_in, *};
use crate::{
    app::{
        boards::storage::earlier,
        edit::{Editor, Stamp, jump},
        files::question,
    },
    formats::{Document, Format},
};

/// This soup is too large for its present to be stored after a few generations.
const SIDE: u64 = 4200;

fn soup_file(folder: &Path, side: u64) -> PathBuf {
    let game =
        Game::launch(&["--soup", &format!("{side}x{side}"), "--seed", "1", "--paused"], None);
    let path = folder.join("soup.rle");
    let document = Document::new(game.grid().present().pattern(), default());
    Format::Rle.save(&path, &document, MemoryLimit::DEFAULT).unwrap();
    path
}

fn bytes_in(folder: &Path, subfolder: &str) -> u64 {
    files_in(folder, subfolder).iter().map(|path| path.metadata().unwrap().len()).sum()
}

#[test]
fn looking_stores_the_origin_and_editing_stores_the_start_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = soup_file(folder.path(), SIDE);
    let size = format!("{SIDE}x{SIDE}");
    for (index, arguments) in
        [&[file.to_str().unwrap(), "--paused"][..], &["--soup", &size, "--paused"]]
            .into_iter()
            .enumerate()
    {
        let data = folder.path().join(index.to_string());
        let mut game = Game::launch(arguments, Some(&data));
        game.step(2);
        let looked_at = game.grid().present().pattern();
        let mut game = game.restart(&[]);
        assert!(game.grid().present().pattern() == looked_at);
        assert!(bytes_in(&data, "boards") < 2000 && bytes_in(&data, "cells") == 0);

        let mut cell_files = Vec::new();
        for x in 0..3 {
            game.drag(&[(9000 + x, 0)]);
            game.wait(1.5);
            cell_files.push(FileStore(data.clone()).list("cells"));
        }
        assert!(cell_files[0].len() == 1 && cell_files.iter().all(|files| *files == cell_files[0]));
        assert!(bytes_in(&data, "boards") < 4000 && bytes_in(&data, "cells") < SIDE * SIDE / 7);
        let edited = game.grid().present().pattern();
        game.crash();
        let _ = fs::remove_file(&file);
        assert!(Game::launch(&[], Some(&data)).grid().present().pattern() == edited);
    }
}

#[test]
fn a_board_that_was_looked_at_follows_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = soup_file(folder.path(), 900);
    let arguments = [file.to_str().unwrap(), "--paused"];
    let mut game = Game::launch(&arguments, Some(folder.path())).restart(&arguments);
    game.step(3);
    assert_eq!(game.tabs(), [">soup.rle"]);
    assert!(game.quit());

    let changed = "x = 3, y = 1\n3o!";
    let whole = fs::read(&file).unwrap();
    fs::write(&file, changed).unwrap();
    let game = Game::launch(&[], Some(folder.path()));
    assert_eq!((game.cells(), game.generation()), (naive::drawn("OOO"), 0));
    assert!(game.notices().contains("has changed") && game.quit());

    fs::write(&file, whole).unwrap();
    assert!(Game::launch(&arguments, Some(folder.path())).quit());
    fs::remove_file(&file).unwrap();
    assert!(Game::launch(&[], Some(folder.path())).notices().contains("soup.rle is gone"));
}

#[test]
fn saving_over_the_origin_keeps_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let file = soup_file(folder.path(), 900);
    let mut game = Game::launch(&[file.to_str().unwrap(), "--paused"], Some(folder.path()));
    let start = game.cells();
    game.step(3);
    game.run_with(
        question::save_board,
        (crate::app::files::save::BoardToSave::of(game.grid(), 3), false),
    );
    let mut game = game.restart(&[]);
    assert!(game.generation() == 3 && !game.is_unsaved());
    game.run_with(playback::seek, 0);
    assert!(game.cells() == start);
}

#[test]
fn cell_files_keep_every_state_and_go_when_no_board_needs_them() {
    for rule in ["B3/S23", "345/2/4", "LifeHistory"] {
        let folder = tempfile::tempdir().unwrap();
        let mut game =
            Game::launch(&["--soup", "900x900", "--rule", rule, "--paused"], Some(folder.path()));
        game.drag(&[(2000, 0)]);
        for _ in 0..3 {
            game.step(2);
            game.wait(1.5);
            assert_eq!(files_in(folder.path(), "cells").len(), 2, "the start and the present");
        }
        game.run_with(jump::go_to, 20);
        let board = game.grid().present().pattern();
        let mut game = game.restart(&[]);
        assert!(game.grid().present().pattern() == board, "{rule}");

        game.close_board();
        let name = game.earlier_boards()[0].file_name.clone();
        game.run_with(earlier::delete, name);
        for path in files_in(folder.path(), "cells") {
            fs::File::options()
                .write(true)
                .open(path)
                .unwrap()
                .set_modified(std::time::UNIX_EPOCH)
                .unwrap();
        }
        let game = game.restart(&[]);
        assert!(!files_in(folder.path(), "cells").is_empty(), "the deletion can still be undone");
        let deleted = files_in(folder.path(), "boards")
            .into_iter()
            .find(|path| path.extension().unwrap() != "board")
            .unwrap();
        fs::rename(&deleted, deleted.with_extension("deleted-1")).unwrap();
        game.restart(&[]).crash();
        assert_eq!(files_in(folder.path(), "cells"), [] as [PathBuf; 0]);
    }
}

#[test]
fn a_damaged_cell_file_gives_a_message_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--soup", "900x900", "--paused"], Some(folder.path()));
    game.drag(&[(2000, 0)]);
    assert!(game.quit());
    let path = files_in(folder.path(), "cells").remove(0);
    let whole = fs::read(&path).unwrap();
    // A few flips only make gzip copy the same bytes from elsewhere, and so do no damage.
    let flipped = (whole.len() / 2..).find_map(|at| {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        let unpacked =
            std::io::copy(&mut flate2::read::GzDecoder::new(&flipped[..]), &mut std::io::sink());
        unpacked.is_err().then_some(flipped)
    });
    let flipped = flipped.unwrap();
    for damaged in [&whole[..0], &whole[..whole.len() / 2], &whole[..whole.len() - 1], &flipped] {
        fs::write(&path, damaged).unwrap();
        let game = Game::launch(&[], Some(folder.path()));
        assert!(game.notices().contains("Cannot reopen"), "{}", game.notices());
        assert_eq!(fs::read(&path).unwrap(), damaged);
        game.crash();
    }
}

#[test]
fn boards_that_do_not_fit_in_memory_keep_their_tabs_and_come_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut game =
        Game::launch(&["--soup", "900x900", "--paused", "--max-memory", "8M"], Some(folder.path()));
    let mut patterns = Vec::new();
    for seed in 0..6 {
        game.change(move |recipe: &mut new::SoupRecipe| recipe.soup.seed = seed);
        game.run_with(new::request_soup, new::SoupSeed::FromRecipe);
        game.drag(&[(2000, 0)]);
        patterns.push(game.grid().present().pattern());
        game.wait(0.1);
        assert!(game.boards().hidden_memory() <= 1 << 20);
    }
    for (index, pattern) in patterns.iter().enumerate() {
        game.show_tab(index);
        assert!(game.grid().present().pattern() == *pattern && game.is_unsaved());
        game.undo();
        assert!(!game.grid().present().is_alive(Pos::new(2000, 0)));
    }
}

#[test]
fn a_large_file_that_was_named_no_longer_depends_on_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = soup_file(folder.path(), 900);
    let mut game = Game::launch(&[file.to_str().unwrap(), "--paused"], Some(folder.path()));
    let cells = game.cells();
    game.change(|grid: &mut Grid| grid.set_metadata(Metadata::named("Mine")));
    fs::remove_file(file).unwrap();
    let game = game.restart(&[]);
    assert!(game.tabs() == [">Mine"] && game.cells() == cells);
}

#[test]
fn a_large_stamp_is_stored_once_and_a_lost_keyframe_is_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--soup", "900x900", "--paused"], Some(folder.path()));
    let stamp = Stamp::new(game.cells());
    game.run(new::clear);
    game.change(|editor: &mut Editor| editor.set_stamp(stamp));
    game.drag(&[(0, 0)]);
    game.wait(1.5);
    let stamp_file = files_in(folder.path(), "cells");
    game.change(|editor: &mut Editor| editor.set_stamp(None));
    game.drag(&[(2000, 0), (2002, 0)]);
    game.step(3);
    game.wait(1.5);
    let board = game.grid().present().pattern();
    assert!(game.quit() && bytes_in(folder.path(), "boards") < 4000);

    let files = files_in(folder.path(), "cells");
    assert_eq!(files[1..], stamp_file);
    fs::remove_file(&files[0]).unwrap();
    assert!(Game::launch(&[], Some(folder.path())).grid().present().pattern() == board);
}

#[test]
fn a_tab_that_is_closed_while_it_is_read_stays_closed() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--soup", "900x900", "--paused"], Some(folder.path()));
    game.run_with(new::open_empty, Placement::Beside);
    let mut game = game.restart(&[]);
    let id = game.boards().open().next().unwrap().id;
    game.request_holding_jobs(|commands| commands.run_with(tabs::show, (id, Placement::Beside)));
    game.run_with(tabs::close, id);
    assert_eq!(game.tabs(), [">Untitled"]);
}
