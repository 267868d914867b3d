//! Any requests, with jobs completing in any order and restarts between, lose no edit.
//!
//! Each edit stamps a block of its own, far from all else, so it lasts for ever unless it is lost.

use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{
    app::{
        edit::{Editor, Stamp, board::OPENING, jump},
        files::{PathPurpose, earlier, question, save::BoardToSave},
        game,
    },
    lessons::{self, Lesson},
    life::arbitrary,
};

#[derive(Clone, Debug)]
enum Operation {
    Draw,
    Undo,
    Step(u64),
    Rewind,
    Jump,
    Clear,
    Open,
    Soup,
    Save,
    VisitPuzzle { leaves: bool },
    Complete(Index),
    Idle,
    Quit,
    Crash,
}

fn operation() -> impl Strategy<Value = Operation> {
    use Operation::*;
    let rare = [Undo, Rewind, Jump, Jump, Clear, Open, Open, Soup, Save, Idle, Quit, Crash];
    prop_oneof![
        4 => Just(Draw),
        2 => (1..40u64).prop_map(Step),
        5 => any::<Index>().prop_map(Complete),
        1 => any::<bool>().prop_map(|leaves| VisitPuzzle { leaves }),
        12 => prop::sample::select(rare.to_vec()),
    ]
}

#[derive(Default)]
struct Model {
    /// The steps of undo on the board in view: a block, or else a jump.
    steps: Vec<Option<Pos>>,
    /// The blocks on boards that were left.
    left: Vec<Pos>,
    blocks_drawn: i64,
    /// Whether a new board, or a jump, is on its way and still wanted.
    is_opening: bool,
    is_jumping: bool,
}

const JUMP: u64 = 5000;

impl Model {
    fn leave_board(&mut self) {
        self.left.extend(self.steps.drain(..).flatten());
        self.call_off_all();
    }

    fn call_off_all(&mut self) {
        (self.is_opening, self.is_jumping) = (false, false);
    }

    fn complete(&mut self, game: &mut Game, index: usize) {
        let lane = game.get::<Jobs>().pending[index].queue;
        game.work_off(index);
        game.update();
        if lane == OPENING && self.is_opening {
            self.leave_board();
        } else if lane.name == "Jumping ahead" && std::mem::take(&mut self.is_jumping) {
            self.steps.push(None);
        }
    }

    fn complete_all(&mut self, game: &mut Game) {
        while let Some(&index) = game.ready_jobs().first() {
            self.complete(game, index);
        }
    }
}

/// Seeks go a generation a frame, so they are under way when other things happen.
fn launch(folder: &Path) -> Game {
    let mut game = Game::launch(&["--paused"], Some(folder));
    assert!(!game.notices().contains("aside") && !game.notices().contains("Cannot"));
    game.allow_per_frame(Duration::ZERO);
    game
}

fn arrive(game: &mut Game, requests: impl FnOnce(&mut Commands)) {
    game.allow_per_frame(Duration::MAX);
    game.ask(requests);
    game.allow_per_frame(Duration::ZERO);
}

fn go_to_the_end(game: &mut Game) {
    arrive(game, |commands| commands.run_with(playback::seek, u64::MAX));
}

fn block(number: i64) -> Pos {
    Pos::new(1_000_000 + 10 * number, 0)
}

proptest! {
    #![proptest_config(arbitrary::config(40))]
    #[test]
    fn no_edit_is_ever_lost(operations in vec(operation(), 1..50)) {
        let folder = tempfile::tempdir().unwrap();
        let (mut game, mut model) = (launch(folder.path()), Model::default());
        for operation in operations {
            let before = game.grid().revision();
            match operation {
                Operation::Draw => {
                    go_to_the_end(&mut game);
                    model.blocks_drawn += 1;
                    let at = block(model.blocks_drawn);
                    game.ask(|commands| {
                        commands.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(naive::drawn("OO/OO"))));
                        commands.run_with(editor::press, at);
                    });
                    model.steps.push(Some(at));
                }
                Operation::Undo if model.steps.pop().is_none() => {}
                Operation::Undo => game.ask(|commands| commands.run(undo::undo)),
                Operation::Step(count) => arrive(&mut game, |commands| (0..count).for_each(|_| commands.run(explain::step))),
                Operation::Rewind => game.ask(|commands| commands.run_with(playback::seek, before.generation / 2)),
                Operation::Jump => {
                    let wanted = game.grid().generation_span().1 + JUMP;
                    arrive(&mut game, |commands| commands.run_with(jump::go_to, wanted));
                    model.is_jumping = true;
                    continue;
                }
                Operation::Clear => {
                    game.ask(|commands| commands.run(board::clear));
                    model.leave_board();
                }
                Operation::Open | Operation::Soup => {
                    game.ask(|commands| match operation {
                        Operation::Open => commands.run_with(open::open, "pulsar".into()),
                        _ => commands.run_with(board::request_soup, board::SoupSeed::FromRecipe),
                    });
                    model.is_opening = true;
                }
                Operation::Save => {
                    let purpose = PathPurpose::Save(BoardToSave::of(game.grid(), game.generation()));
                    game.ask(|commands| question::use_path(purpose, folder.path().join("a.rle"), commands));
                }
                Operation::VisitPuzzle { leaves } => {
                    let lesson = Lesson::Puzzle(lessons::puzzles().next().unwrap().clone());
                    game.ask(|commands| game::begin_lesson(lesson, commands));
                    model.call_off_all();
                    if leaves {
                        game.ask(game::leave_lesson);
                    } else {
                        prop_assert!(game.end());
                        game = launch(folder.path());
                    }
                }
                Operation::Complete(choice) => match &game.ready_jobs()[..] {
                    [] => {}
                    ready => model.complete(&mut game, *choice.get(ready)),
                },
                Operation::Idle => (0..70).for_each(|_| game.update()),
                Operation::Quit => {
                    prop_assert!(game.end());
                    (game, _) = (launch(folder.path()), model.call_off_all());
                    prop_assert_eq!(game.generation(), before.generation);
                }
                Operation::Crash => {
                    for _ in 0..140 {
                        model.complete_all(&mut game);
                        game.update();
                    }
                    game.crash();
                    (game, _) = (launch(folder.path()), model.call_off_all());
                }
            }
            // Delivery comes a frame after the change that makes a job stale.
            game.update();
            model.is_jumping &= game.grid().revision() == before;
            let recording = game.grid().capture().recording;
            let step_of = |edit: &crate::life::timeline::Edit| match &*edit.change {
                crate::life::timeline::Change::Patch { draw, .. } => draw.bounds().map(|area| area.max),
                _ => None,
            };
            let steps: Vec<_> = recording.edits()[1..].iter().map(step_of).collect();
            prop_assert_eq!(&steps, &model.steps);
        }

        prop_assert!(game.end());
        model.leave_board();
        let mut game = Game::launch(&["pulsar", "--paused"], Some(folder.path()));
        for name in game.earlier_boards().iter().map(|board| board.file_name.clone()) {
            game.run_with(earlier::reopen, name);
            go_to_the_end(&mut game);
            model.left.retain(|&block| !game.grid().is_alive(block));
        }
        prop_assert_eq!(model.left, []);
    }
}
