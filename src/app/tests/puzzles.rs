//! Tests that play puzzles through the real systems.

use std::sync::Arc;

use super::*;
use crate::{
    app::{
        boards::Purpose,
        edit::{Editor, Motion, Stamp},
        files::pasting::{self, PasteMode},
        game::{self, FirstWin, PuzzleAttempt, Scores},
    },
    lessons::{self, Lesson, Puzzle, Verdict, daily},
    library,
    life::Orientation,
};

pub fn stored(name: &str) -> Lesson {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name);
    Lesson::read(fs::File::open(path).unwrap()).unwrap()
}

pub fn custom_puzzle(goal: &str, cells: u32, board: &str) -> Lesson {
    let board = board.replace('/', "\n");
    let text = format!(
        "version = 2\ntitle = 'T'\n[challenge]\nbrief = 'B'\ncells = {cells}\ngoal = {{ kind = {goal} }}\nboard = '''{board}'''"
    );
    Lesson::read(text.as_bytes()).unwrap()
}

pub fn built_in(title: &str) -> &'static Arc<Puzzle> {
    lessons::puzzles().find(|puzzle| puzzle.title == title).unwrap()
}

impl Game {
    /// Records a win with so many cells, in a built-in puzzle.
    pub fn record_win(&mut self, title: &'static str, cells: i64) {
        let placed = Cells::from_iter((0..cells).map(|x| Pos::new(x, 0)));
        let win = FirstWin { day: daily::today(), tries: 1, help: default() };
        self.change(move |scores: &mut Scores| scores.record(built_in(title), &placed, win));
    }

    pub fn best_in(&self, title: &str) -> u64 {
        self.get::<Scores>().of(built_in(title)).unwrap().cells
    }

    pub fn puzzle(&self) -> Arc<Puzzle> {
        self.get::<PuzzleAttempt>().puzzle.clone()
    }

    pub fn best_of_shown(&self) -> u64 {
        self.get::<Scores>().of(&self.puzzle()).unwrap().cells
    }

    pub fn begin(&mut self, lesson: Lesson) {
        self.run_with(game::begin_lesson, lesson);
    }

    pub fn click_cells(&mut self, cells: &Cells) {
        cells.iter().for_each(|cell| self.drag(&[(cell.x, cell.y)]));
    }

    /// Plays until the verdict shows, for twenty seconds at most.
    pub fn play_to_verdict(&mut self) -> Verdict {
        self.change(Playback::play);
        for _ in 0..100 {
            self.wait(0.2);
            if let Some(verdict) = self.get::<PuzzleAttempt>().shown_verdict() {
                return verdict.clone();
            }
        }
        panic!("no verdict in {}", self.get::<PuzzleAttempt>().puzzle.title);
    }

    pub fn has<R: Resource>(&self) -> bool {
        self.world().contains_resource::<R>()
    }
}

#[test]
fn a_puzzle_fences_the_player_in_scores_a_win_and_returns_their_board() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.step(9);
    let users_board = game.grid().present().pattern();
    game.begin(custom_puzzle("'still-life'", 6, &["++++++++"; 4].join("/")));
    game.drag(&[(-9, -9)]);
    assert!(game.cells().is_empty());
    game.drag(&[(1, 1), (6, 1), (6, 2)]);
    assert_eq!(game.cells().population(), 6);
    assert!(!game.play_to_verdict().won);
    assert!(game.generation() == 1 && !game.get::<Playback>().is_playing());

    game.drag(&[(0, 0)]);
    assert_eq!((game.generation(), game.cells().population()), (0, 6), "a click only rewinds");
    game.run(new::clear);
    game.drag(&[(1, 1), (2, 1), (2, 2), (1, 2)]);
    assert_eq!((game.play_to_verdict().won, game.best_of_shown()), (true, 4));
    game.run(tabs::go_back);
    assert_eq!(game.grid().present().pattern(), users_board);
}

#[test]
fn every_puzzle_is_won_on_the_board_within_seconds() {
    let mut game = Game::with(Cells::default());
    for puzzle in lessons::puzzles() {
        game.begin(Lesson::Puzzle(puzzle.clone()));
        game.click_cells(&puzzle.board.solution);
        assert!(game.play_to_verdict().won, "{}", puzzle.title);
    }
    assert_eq!(game.get::<Scores>().puzzles.len(), lessons::puzzles().count());
}

#[test]
fn a_distant_verdict_is_hurried_to_and_the_speed_then_returns() {
    let mut game = Game::with(Cells::default());
    game.begin(custom_puzzle("'last', generations = 2000", 5, "+++/+++/+++"));
    game.click_cells(&naive::drawn(naive::R_PENTOMINO));
    assert_eq!(
        game.play_to_verdict().message,
        "It lasted 1,103 of 2,000 generations. Just flying on does not count as changing."
    );
    game.wait(0.2);
    assert_eq!((game.generation(), game.get::<Playback>().speed().per_second()), (1107, 12.0));
}

#[test]
fn a_puzzle_that_was_left_while_sped_up_has_its_own_speed_again() {
    let mut game = Game::with(Cells::default());
    let lesson = custom_puzzle("'last', generations = 2000", 5, "+++/+++/+++");
    game.begin(lesson.clone());
    game.click_cells(&naive::drawn(naive::R_PENTOMINO));
    game.change(Playback::play);
    game.wait(6.5);
    assert!(game.get::<Playback>().speed().per_second() > 12.0);
    game.run(tabs::go_back);
    game.begin(lesson);
    assert_eq!(game.get::<Playback>().speed().per_second(), 12.0);
}

#[test]
fn a_stamp_placed_again_in_a_puzzle_moves() {
    let mut game = Game::with(Cells::default());
    let block = naive::drawn("OO/OO");
    game.begin(custom_puzzle("'vanish'", 8, &["++++++++++++++++"; 4].join("/")));
    let stamp = Stamp::new(block.clone());
    game.change(|editor: &mut Editor| editor.set_stamp(stamp));
    let blocks_at = |lefts: &[i64]| -> Cells {
        lefts.iter().flat_map(|&x| Vec::from_iter(block.moved(Offset::new(x, 0)).iter())).collect()
    };
    for (click, lefts) in [(1, &[0][..]), (2, &[1]), (14, &[1, 13]), (10, &[1, 9]), (40, &[1, 9])] {
        game.drag(&[(click, 1)]);
        assert_eq!(game.cells(), blocks_at(lefts), "after a click at {click}");
    }
}

#[test]
fn a_puzzle_stays_open_with_its_cells_whatever_else_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.rle");
    fs::write(&file, "5o!").unwrap();
    let board_requests: [&dyn Fn(&mut Game); 5] = [
        &|game| game.run_with(new::request_soup, new::SoupSeed::Random),
        &|game| game.run_with(new::open_entry, library::find("pulsar").unwrap()),
        &|game| game.run_with(new::open_walled, crate::life::Size::new(5, 5)),
        &|game| game.run_with(pasting::paste_text, (PasteMode::AsBoard, "3o!".into())),
        &|game| game.open(&file),
    ];
    let mut game = game_with_line(folder.path(), 7);
    game.wait(2.0);
    let lesson = custom_puzzle("'vanish'", 6, "++++");
    game.begin(lesson.clone());
    game.drag(&[(1, 0), (2, 0)]);
    for request_board in board_requests {
        request_board(&mut game);
        assert!(!game.has::<PuzzleAttempt>() && game.tabs()[1] == "T");
        game.begin(lesson.clone());
        assert!(game.has::<PuzzleAttempt>() && game.tabs()[1] == ">T");
        assert_eq!(game.cells(), naive::drawn(".OO"));
    }
}

#[test]
fn a_puzzle_comes_back_after_a_kill_and_after_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let lesson = custom_puzzle("'still-life'", 3, "++++");
    let mut game = game_with_line(folder.path(), 7);
    game.begin(lesson.clone());
    game.drag(&[(1, 0), (2, 0)]);
    assert!(!game.play_to_verdict().won);
    game.run_with(playback::seek, 0);
    game.wait(2.0);
    let purpose = game.boards().purpose().clone();
    assert!(
        matches!(&purpose, Purpose::Lesson(_, progress) if progress.failed_placements.len() == 1)
    );
    game.crash();

    let mut game = Game::launch(&[], Some(folder.path()));
    assert_eq!(
        (game.get::<PuzzleAttempt>().placed.clone(), game.notices()),
        (naive::drawn(".OO"), String::new())
    );
    assert!(*game.boards().purpose() == purpose);
    game.drag(&[(9, 9)]);
    assert_eq!(game.cells(), naive::drawn(".OO"), "the puzzle's limits hold");
    game.run(tabs::go_back);
    game.drag(&[(9, 9)]);
    assert_eq!(game.cells().population(), 8, "the user's own board has none");

    let mut game = game.restart(&[]);
    assert_eq!(game.tabs(), [">Untitled"]);
    game.begin(lesson);
    assert_eq!(game.cells(), naive::drawn(".OO"));
}

#[test]
fn stored_puzzles_of_each_version_open_whole() {
    let mut game = Game::with(Cells::default());
    for (file, par, stamps) in [
        ("version-1/challenge.toml", 1, 0),
        ("version-2/puzzle.toml", 6, 1),
        ("version-3/puzzle.toml", 6, 1),
        ("version-4/puzzle.toml", 1, 1),
        ("version-5/puzzle.toml", 1, 0),
        ("version-6/puzzle.toml", 1, 0),
    ] {
        game.begin(stored(file));
        let puzzle = game.get::<PuzzleAttempt>().puzzle.clone();
        game.click_cells(&puzzle.board.solution);
        assert_eq!(
            (game.play_to_verdict().won, puzzle.par, puzzle.stamps.len()),
            (true, par, stamps)
        );
    }
}

#[test]
fn turning_turns_the_glider_that_is_placed_and_keeps_it_in_the_zone() {
    let mut game = Game::with(Cells::default());
    game.begin(custom_puzzle("'vanish'", 10, &["++++++++++"; 4].join("/")));
    let turn = |game: &mut Game| {
        game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::CLOCKWISE))
    };
    game.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(naive::drawn(".O./..O/OOO"))));
    game.drag(&[(0, 0)]);
    turn(&mut game);
    let turned = naive::drawn("O../O.O/OO.");
    assert_eq!(game.cells(), turned);
    game.undo();
    assert_eq!(game.cells(), naive::drawn(".O./..O/OOO"));
    assert_eq!(game.get::<Editor>().stamp.as_ref().unwrap().orientation, Orientation::IDENTITY);
    game.run(undo::redo);
    assert_eq!(game.get::<Editor>().stamp.as_ref().unwrap().orientation, Orientation::CLOCKWISE);
    game.undo();
    turn(&mut game);
    assert_eq!(game.cells(), turned);
    game.change(|editor: &mut Editor| editor.pointer = Some(Pos::new(7, 1)));
    turn(&mut game);
    assert_eq!(game.cells(), turned, "the pointer is choosing a place for a second glider");

    game.run(new::clear);
    game.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(naive::drawn("OOO"))));
    game.drag(&[(4, 0)]);
    turn(&mut game);
    assert_eq!(game.cells(), naive::drawn("....O/....O/....O"));

    game.run(new::clear);
    game.change(|editor: &mut Editor| {
        editor.set_stamp(Stamp::new(naive::drawn(".OO./O..O/.O.O/..O.")))
    });
    game.drag(&[(4, 1)]);
    let placed = game.cells();
    for turns in 1..=4 {
        turn(&mut game);
        assert_eq!((game.cells().bounds(), game.cells() == placed), (placed.bounds(), turns == 4));
    }
}

#[test]
fn a_puzzles_own_cells_in_the_zone_cannot_be_erased_and_do_not_count() {
    let mut game = Game::with(Cells::default());
    game.begin(custom_puzzle("'vanish'", 1, "++++/+OO+/+OO+/++++"));
    let block = game.cells();
    game.drag(&[(1, 1)]);
    assert!(game.cells() == block && game.notices().contains("belongs to the puzzle"));
    game.drag(&[(0, 0), (1, 0)]);
    assert_eq!(game.get::<PuzzleAttempt>().placed, naive::drawn("O"));
    game.run(new::clear);
    assert_eq!(game.cells(), block);
}

#[test]
fn a_stroke_in_a_puzzle_draws_as_much_as_is_allowed() {
    let row = |xs: &[i64]| Cells::from_iter(xs.iter().map(|&x| Pos::new(x, 0)));
    for (path, placed, notice) in [
        ([(-3, 0), (1, 0)], row(&[0, 1]), ""),
        ([(2, 0), (4, 0)], row(&[3, 4]), ""),
        ([(0, 0), (9, 0)], row(&[0, 1, 3]), "The limit is 3 cells"),
        ([(9, 0), (0, 0)], row(&[4, 5, 6]), "The limit is 3 cells"),
        ([(0, 3), (4, 3)], row(&[]), "inside the marked area"),
    ] {
        let mut game = Game::with(Cells::default());
        game.begin(custom_puzzle("'vanish'", 3, "++O++++"));
        game.drag(&path);
        assert_eq!(game.get::<PuzzleAttempt>().placed, placed, "{path:?}");
        assert_eq!(game.notices().is_empty(), notice.is_empty(), "{path:?}");
        assert!(game.notices().contains(notice), "{path:?}");
        game.undo();
        assert_eq!(game.cells(), row(&[2]), "{path:?}");
    }
}

#[test]
fn the_best_solution_is_kept_and_two_puzzles_with_one_title_keep_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    let small = custom_puzzle("'still-life'", 6, &["++++"; 4].join("/"));
    game.begin(small.clone());
    for picture in [".OO./O..O/.OO.", ".O./O.O/.O.", "OO./O.O/.O."] {
        game.run_with(game::attempt::place, naive::drawn(picture));
        assert!(game.play_to_verdict().won);
    }
    game.begin(custom_puzzle("'still-life'", 6, &["+++++"; 4].join("/")));
    assert!(game.get::<Scores>().of(&game.puzzle()).is_none());
    let game = game.restart(&[]);
    let best = game.get::<Scores>().of(&small.puzzles()[0]).unwrap();
    assert_eq!(best.solution(), Some(naive::drawn(".O./O.O/.O.")));
}

#[test]
fn an_old_score_goes_to_the_first_old_file_with_its_title_and_to_no_other() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("progress.toml"), "version = 1\n[best]\nT = 4\nBloom = 7")
        .unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    for (board, best) in [("++++", Some(4)), ("+++++", None)] {
        game.run_with(
            pasting::paste_text,
            (PasteMode::AsStamp, custom_puzzle("'vanish'", 6, board).source().into()),
        );
        game = game.restart(&[]);
        assert_eq!(game.get::<Scores>().of(&game.puzzle()).map(|score| score.cells), best);
    }
    assert_eq!(game.best_in("Bloom"), 7);
}
