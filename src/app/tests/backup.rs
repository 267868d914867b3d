//! Tests of backing up everything as one file, and of restoring it.

use std::collections::BTreeMap;

use flate2::{Compression, write::GzEncoder};

use super::*;
use crate::app::{
    files::backup,
    game::{FieldGuide, Scores},
    settings::Settings,
};
use crate::life::Rule;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/backup-1.lifescope");

/// Returns the population of each closed board that holds work, found by opening it.
fn earlier_work(game: &mut Game) -> Vec<u64> {
    let work = game.earlier_boards().into_iter().filter(|board| board.summary.holds_work);
    let mut populations = Vec::from_iter(work.map(|board| {
        game.run_with(tabs::reopen, board.file_name.clone());
        game.cells().population()
    }));
    populations.sort();
    populations
}

fn board_files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = fs::read_dir(folder.join("boards")).unwrap().map(|file| file.unwrap().path());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// Starts an app with two drawings, of which one is large enough for a cell file, and some records.
fn game_with_work(folder: &Path) -> Game {
    let mut game = game_with_line(folder, 3);
    for (title, cells) in [("Bloom", 4), ("Due east", 9)] {
        game.record_win(title, cells);
    }
    game.change(|guide: &mut FieldGuide| guide.entry("xs4_33", Rule::LIFE).unwrap().count = 7);
    game.change(|settings: &mut Settings| (settings.theme, settings.glow) = ("Paper".into(), 11));
    game.start(Recording::new(
        Cells::from_iter((0..500).map(|x| Pos::new(100 * x, 0))).into(),
        default(),
        MemoryLimit::DEFAULT,
    ));
    game.wait(2.0);
    game.drag(&[(1, 5)]);
    game
}

#[test]
fn a_backup_carries_all_work_to_another_device_and_overwrites_nothing() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = first.path().join("all.lifescope");
    let mut game = game_with_work(first.path());
    game.run_with(backup::back_up, path.clone());
    game.wait(0.2);
    assert!(game.notices().contains("Backed up 2 boards"), "{}", game.notices());

    let mut game = game_with_line(second.path(), 8);
    for (title, cells) in [("Bloom", 6), ("Due east", 5), ("Heartbeat", 1)] {
        game.record_win(title, cells);
    }
    game.change(|settings: &mut Settings| settings.glow = 22);
    game.wait(2.0);
    let own = board_files(second.path());
    for expected in ["Restored 2 boards", "here already"] {
        game.open(&path);
        assert!(game.notices().contains(expected), "{}", game.notices());
    }
    assert!(own.iter().all(|(path, bytes)| fs::read(path).unwrap() == *bytes));

    let mut game = game.restart(&[]);
    assert_eq!(game.cells().population(), 8);
    assert_eq!(["Bloom", "Due east", "Heartbeat"].map(|title| game.best_in(title)), [4, 5, 1]);
    assert_eq!(game.get::<FieldGuide>().under(Rule::LIFE).finds["xs4_33"].count, 7);
    assert_eq!((&*game.get::<Settings>().theme, game.get::<Settings>().glow), ("Paper", 22));
    assert_eq!(earlier_work(&mut game), [3, 501]);
}

#[test]
fn an_old_backup_leaves_later_work_on_the_same_board_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.lifescope");
    let mut game = game_with_work(folder.path());
    game.run_with(backup::back_up, path.clone());
    game.wait(0.2);
    game.drag(&[(1, 9), (4, 9)]);
    let mut game = game.restart(&[path.to_str().unwrap()]).restart(&[]);
    assert_eq!(game.cells().population(), 505);
    assert_eq!(earlier_work(&mut game), [501]);
}

#[test]
fn a_backup_of_version_one_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[SAMPLE], Some(folder.path()));
    assert_eq!(&*game.get::<Settings>().theme, "Paper");
    // No puzzle has claimed this score yet.
    assert!(toml::to_string(game.get::<Scores>()).unwrap().contains("B = 9"));
    assert_eq!(game.get::<FieldGuide>().under(Rule::LIFE).finds["xs4_33"].count, 7);
    assert_eq!(earlier_work(&mut game), [3, 501]);
}

/// Returns a backup with these entries. Each is a name, a claimed size and the data.
fn archive_of(entries: &[(&str, u64, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for &(name, size, data) in entries {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(size);
        header.set_cksum();
        archive.append(&header, data.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

#[test]
fn a_bad_backup_is_refused_with_its_cause_and_adds_nothing() {
    let sample = fs::read(SAMPLE).unwrap();
    let mut flipped = sample.clone();
    flipped[sample.len() - 6] ^= 1;
    let version = ("lifescope-backup", 1, "1");
    let board = ("boards/a.b.board", 1, "x");
    for (bytes, cause) in [
        (b"x = 1, y = 1\no!".to_vec(), "not a Lifescope backup"),
        (Vec::new(), "not a Lifescope backup"),
        (sample[..sample.len() - 200].to_vec(), "damaged"),
        (flipped, "damaged"),
        (archive_of(&[("lifescope-backup", 1, "3"), board]), "newer"),
        (archive_of(&[version, board, ("boards/../../x.board", 1, "x")]), "damaged"),
        (archive_of(&[version, board, ("patterns/x.exe", 1, "x")]), "damaged"),
        (archive_of(&[version, board, ("/x.toml", 1, "x")]), "damaged"),
        (archive_of(&[version, board, ("cells/a.b.cells", 1 << 32, "")]), "may hold 4 GiB"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bad.lifescope");
        fs::write(&path, bytes).unwrap();
        let mut game = Game::launch(&["--paused"], Some(folder.path())).restart(&["--paused"]);
        let before = board_files(folder.path());
        game.open(path);
        assert!(game.notices().contains(cause), "{cause}: {}", game.notices());
        assert!(board_files(folder.path()) == before && game.get::<Scores>().puzzles.is_empty());
    }
}

#[test]
fn a_backups_patterns_are_added_once_and_replace_none() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("patterns");
    fs::create_dir(&kept).unwrap();
    fs::write(kept.join("a.rle"), "o!").unwrap();
    fs::write(kept.join("renamed.rle"), "4o!").unwrap();
    let path = folder.path().join("all.lifescope");
    let entries = [
        ("patterns/A.rle", 3, "2o!"),
        ("patterns/../../b.rle", 3, "3o!"),
        ("patterns/c.rle", 3, "4o!"),
    ];
    fs::write(&path, archive_of(&[&[("lifescope-backup", 1, "2")], &entries[..]].concat()))
        .unwrap();
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    for _ in 0..2 {
        game.open(&path);
        assert_eq!(game.kept(), ["a: 1", "A 2: 2", "b: 3", "renamed: 4"]);
    }
}

#[test]
fn kept_patterns_and_favourites_go_to_another_device() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = first.path().join("all.lifescope");
    let mut game = game_with_line(first.path(), 3);
    game.keep_as("c/7 ✓ 线");
    game.toggle_favourite("c/7 ✓ 线");
    game.run_with(backup::back_up, path.clone());
    game.wait(2.0);
    let mut game = Game::launch(&[path.to_str().unwrap()], Some(second.path()));
    assert_eq!(game.kept(), ["c/7 ✓ 线: 3, favourite"]);
}

#[test]
fn a_backup_of_version_two_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[&SAMPLE.replace("backup-1", "backup-2")], Some(folder.path()));
    assert_eq!(game.kept(), ["Kite/1: 5, favourite"]);
    assert_eq!(earlier_work(&mut game), [5]);
}
