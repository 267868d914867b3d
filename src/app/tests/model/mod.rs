//! A model test: random requests, jobs that finish in any order, quits and crashes lose no work.
//!
//! Each edit places or moves still lifes, called pieces, far from all other cells. So the [`Model`]
//! knows where the pieces are in every generation without running Life. A [`Session`] sends the
//! same requests as the panels do, and compares the app with the model after every frame.

mod expected;
mod operation;

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use expected::{Model, ModelStep, Piece, StepCells, cells_of, expected_steps};
use operation::{Ending, FilesWritten, MoveBy, Operation, operation};
use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{
    app::{
        edit::{
            Editor, Motion, Stamp, Tool,
            board::{OPENING, SoupRecipe},
            jump,
        },
        files::{PathPurpose, earlier, question, save::BoardToSave},
        game,
        jobs::{Job, JobError, Revision, ValidWhile},
        notices::Notice,
    },
    lessons::{self, Lesson},
    life::{
        Area, arbitrary,
        timeline::{Change, UndoStep},
    },
    progress::Progress,
};

/// The pieces lie in this area, which nothing from the middle of the board has time to reach.
const PIECE_AREA: Area =
    Area { min: Pos::new(1_000_000, -1_000_000), max: Pos::new(2_000_000, 1_000_000) };
/// A tower has this many blocks, each in a tile of its own. That is too many to edit in one frame.
const TOWER_BLOCKS: i64 = 520;
const JUMP_GENERATIONS: u64 = 5000;
/// After this many frames an autosave is due.
const FRAMES_UNTIL_AUTOSAVE: u32 = 70;

const EDIT_QUEUE: &str = "Editing";
const AUTOSAVE_QUEUE: &str = "autosave";

fn recorded_steps(grid: &Grid) -> StepCells {
    let mut steps = StepCells::new();
    let mut cells = Cells::default();
    for edit in &grid.capture().recording.edits()[1..] {
        match &*edit.change {
            Change::Whole(state) => cells = state.cells.live_within(PIECE_AREA),
            Change::Patch { erase, draw } => {
                cells = cells.without(erase);
                cells.add(&draw.live);
            }
        }
        steps.pop_if(|_| edit.undo_step == UndoStep::Continued);
        steps.push((edit.generation, cells.clone()));
    }
    steps
}

/// Identifies what a board shows, in a way that outlasts a restart.
#[derive(Debug, PartialEq)]
struct Fingerprint {
    name: Option<String>,
    generation: u64,
    cell_hash: u64,
}

impl Fingerprint {
    fn of(game: &Game) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let cells = game.cells();
        let hashes = cells.iter().map(|cell| hasher.hash_one(cell));
        Self {
            name: game.grid().metadata().name.clone(),
            generation: game.generation(),
            cell_hash: hashes.fold(0, u64::wrapping_add),
        }
    }
}

/// A state that the user's board had at the end of a frame.
struct BoardAtOneTime {
    revision: Revision,
    fingerprint: Fingerprint,
    model: Model,
}

/// The app from one launch until it quits or crashes, with the model that it must agree with.
struct Session<'a> {
    folder: &'a Path,
    game: Game,
    model: Model,
    /// Every state that the board has had since the launch, oldest first.
    moments: Vec<BoardAtOneTime>,
    /// The index of the moment in which the last completed autosave was queued.
    saved_moment: usize,
    /// The index of the moment in which the pending autosave was queued.
    saving_moment: Option<usize>,
    /// Whether a new board has been asked for, and is still wanted.
    is_opening: bool,
    /// The generation that a jump is heading for, while the jump is still wanted.
    jump_target: Option<u64>,
}

/// Launches the app with seeks that advance one generation a frame, so that they are still under
/// way when other things happen.
fn launch(folder: &Path) -> Game {
    let mut game = Game::launch(&["--paused"], Some(folder));
    assert!(!game.notices().contains("aside") && !game.notices().contains("Cannot"));
    game.world_mut().resource_mut::<SoupRecipe>().soup.seed = 1;
    game.set_frame_budget(Duration::ZERO);
    game
}

impl<'a> Session<'a> {
    fn new(folder: &'a Path, game: Game, model: Model) -> Self {
        let mut session = Self {
            folder,
            game,
            model,
            moments: Vec::new(),
            saved_moment: 0,
            saving_moment: None,
            is_opening: false,
            jump_target: None,
        };
        session.check_and_record();
        session
    }

    /// Carries out requests without running a frame.
    fn request(&mut self, requests: impl FnOnce(&mut Commands)) {
        requests(&mut self.game.world_mut().commands());
        self.game.world_mut().flush();
    }

    /// Runs a frame. The model must already hold what the frame is expected to bring about.
    fn run_frame(&mut self) {
        self.game.update();
        if !self.game.grid().is_lent() {
            self.check_and_record();
        }
        if self.pending_job(AUTOSAVE_QUEUE).is_none() {
            self.saving_moment = None;
        } else {
            self.saving_moment.get_or_insert(self.moments.len() - 1);
        }
    }

    /// Runs a frame with time for any number of generations.
    fn run_long_frame(&mut self) {
        self.game.set_frame_budget(Duration::MAX);
        self.run_frame();
        self.game.set_frame_budget(Duration::ZERO);
    }

    fn check_and_record(&mut self) {
        let revision = self.game.grid().revision();
        let last = self.moments.last();
        if last.is_none_or(|last| last.model != self.model) {
            self.check_steps();
        } else if last.is_some_and(|last| last.revision == revision) {
            return;
        }
        if last.is_some_and(|last| last.revision != revision) {
            self.jump_target = None;
        }
        let expected = cells_of(self.model.pieces_at(revision.generation));
        assert_eq!(self.game.grid().present().live_within(PIECE_AREA), expected);
        let fingerprint = Fingerprint::of(&self.game);
        self.moments.push(BoardAtOneTime { revision, fingerprint, model: self.model.clone() });
    }

    fn check_steps(&self) {
        assert_eq!(recorded_steps(self.game.grid()), expected_steps(&self.model.steps));
    }

    /// Returns the index of the job that may run next in the queue with this name.
    fn pending_job(&self, queue_name: &str) -> Option<usize> {
        let pending = &self.game.get::<Jobs>().pending;
        self.game.ready_jobs().into_iter().find(|&index| pending[index].queue.name == queue_name)
    }

    /// Runs a job to its end. The app hears of the result only in the next frame.
    fn run_job(&mut self, index: usize) {
        let queue = self.game.get::<Jobs>().pending[index].queue;
        self.game.run_job(index);
        if queue == OPENING && std::mem::take(&mut self.is_opening) {
            self.model.leave_board();
        } else if queue == jump::JUMPS
            && let Some(generation) = self.jump_target.take()
        {
            self.model.steps.push(ModelStep { generation, pieces: self.model.latest_pieces() });
        } else if queue.name == AUTOSAVE_QUEUE {
            self.saved_moment = self.saving_moment.take().unwrap();
        }
    }

    fn finish_job(&mut self, index: usize) {
        self.run_job(index);
        self.run_frame();
    }

    /// Runs frames until an autosave is pending, if one is to come, and returns its index.
    fn wait_for_autosave(&mut self) -> Option<usize> {
        for _ in 0..FRAMES_UNTIL_AUTOSAVE {
            if self.saving_moment.is_none() {
                self.run_frame();
            }
        }
        self.pending_job(AUTOSAVE_QUEUE)
    }

    fn seek_to_end(&mut self) {
        self.request(|commands| commands.run_with(playback::seek, u64::MAX));
        self.run_long_frame();
        // A tree advances only by jobs.
        while self.game.grid().is_seeking() {
            if let Some(index) = self.pending_job(simulation::warp::STRIDES.name) {
                self.run_job(index);
            }
            self.run_long_frame();
        }
    }

    /// Waits for the edit that has just been requested, and which leads to `steps`. Returns the
    /// ending instead if the edit is a job and is not to finish.
    fn finish_edit(&mut self, steps: Vec<ModelStep>, ending: Ending) -> Result<(), Ending> {
        if self.pending_job(EDIT_QUEUE).is_some() {
            self.run_frame();
            let Ending::Finish = ending else { return Err(ending) };
            self.run_job(self.pending_job(EDIT_QUEUE).unwrap());
        }
        self.model.steps = steps;
        self.run_frame();
        Ok(())
    }

    /// Returns `steps` with one more, which leaves `pieces` on the board in the present generation.
    fn with_step(&self, steps: &[ModelStep], pieces: Vec<Piece>) -> Vec<ModelStep> {
        [steps, &[ModelStep { generation: self.game.generation(), pieces }]].concat()
    }

    fn place(&mut self, piece: Piece, ending: Ending) -> Result<(), Ending> {
        self.seek_to_end();
        let cells = cells_of(&[piece]);
        // A stamp is held by its middle.
        let middle = cells.bounds().unwrap().centre();
        self.request(|commands| {
            commands.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(cells)));
            commands.run_with(editor::press, middle);
        });
        let pieces = [self.model.latest_pieces(), vec![piece]].concat();
        self.finish_edit(self.with_step(&self.model.steps, pieces), ending)
    }

    fn move_pieces(
        &mut self,
        range: [Index; 2],
        rows: i64,
        by: MoveBy,
        ending: Ending,
    ) -> Result<(), Ending> {
        let mut pieces = self.model.latest_pieces();
        if pieces.is_empty() {
            return Ok(());
        }
        let [one, other] = range.map(|index| index.index(pieces.len()));
        let selected = one.min(other)..=one.max(other);
        let area = cells_of(&pieces[selected.clone()]).bounds().unwrap();
        self.seek_to_end();
        self.request(|commands| {
            commands.change(|editor: &mut Editor| editor.set_tool(Tool::Select));
            drag_pointer(area.min, area.max, commands);
        });

        let steps_before = self.model.steps.clone();
        let offset = Offset::new(0, rows);
        // Only the last request is interrupted.
        let endings = match by {
            MoveBy::Dragging => vec![ending],
            MoveBy::NudgingTwice => vec![Ending::Finish, ending],
        };
        for ending in endings {
            self.request(|commands| match by {
                MoveBy::Dragging => drag_pointer(area.min, area.min + offset, commands),
                MoveBy::NudgingTwice => {
                    commands.run_with(transform::move_stamp_or_selection, Motion::Nudge(offset));
                }
            });
            for piece in &mut pieces[selected.clone()] {
                piece.top_left = piece.top_left + offset;
            }
            self.finish_edit(self.with_step(&steps_before, pieces.clone()), ending)?;
        }
        Ok(())
    }

    /// Ends the app while an edit is pending, or undoes that edit.
    fn interrupt_edit(mut self, ending: Ending) -> Self {
        match ending {
            Ending::Finish => {}
            Ending::Undo => self.request(|commands| commands.run(undo::undo)),
            Ending::Quit => return self.quit(),
            Ending::Crash => return self.crash(),
        }
        self
    }

    fn begin_puzzle(&mut self) {
        let lesson = Lesson::Puzzle(lessons::puzzles().next().unwrap().clone());
        self.request(|commands| game::begin_lesson(lesson, commands));
        self.is_opening = false;
        self.jump_target = None;
        self.run_frame();
    }

    /// Quits and launches again. The board must come back as it last was.
    fn quit(self) -> Self {
        assert!(self.game.quit());
        let game = launch(self.folder);
        assert_eq!(Fingerprint::of(&game), self.moments.last().unwrap().fingerprint);
        Self::new(self.folder, game, self.model)
    }

    /// Crashes and launches again. The board must come back as it was at some moment, no earlier
    /// than the last completed autosave. The model returns to that moment.
    fn crash(self) -> Self {
        self.game.crash();
        let game = launch(self.folder);
        let fingerprint = Fingerprint::of(&game);
        let steps = recorded_steps(game.grid());
        let is_reopened = |moment: &BoardAtOneTime| {
            moment.fingerprint == fingerprint && expected_steps(&moment.model.steps) == steps
        };
        let Some(moment) = self.moments.into_iter().skip(self.saved_moment).find(is_reopened)
        else {
            panic!("since its last autosave, the board has never been {fingerprint:?}");
        };
        Self::new(self.folder, game, moment.model)
    }

    fn crash_during_autosave(mut self, written: FilesWritten) -> Self {
        match (self.wait_for_autosave(), written) {
            (None, _) | (_, FilesWritten::None) => {}
            (Some(index), FilesWritten::AllButLast) => {
                without_last_write(self.folder, || self.game.run_job(index));
            }
            (Some(index), FilesWritten::All) => self.run_job(index),
        }
        self.crash()
    }

    fn crash_at_rest(mut self) -> Self {
        for _ in 0..2 * FRAMES_UNTIL_AUTOSAVE {
            while let Some(&index) = self.game.ready_jobs().first() {
                self.finish_job(index);
            }
            self.run_frame();
        }
        let model = self.model.clone();
        let session = self.crash();
        assert_eq!(session.model.steps, model.steps);
        Self { model, ..session }
    }

    /// Carries out an operation. `number` is different for each.
    fn perform(mut self, operation: Operation, number: i64) -> Self {
        match operation {
            Operation::Place { blocks, ending } => {
                let top_left = Pos::new(PIECE_AREA.min.x + 10 * number, 0);
                if let Err(ending) = self.place(Piece { top_left, blocks }, ending) {
                    return self.interrupt_edit(ending);
                }
            }
            Operation::Move { range, rows, by, ending } => {
                if let Err(ending) = self.move_pieces(range, rows, by, ending) {
                    return self.interrupt_edit(ending);
                }
            }
            Operation::Undo => {
                if self.model.steps.pop().is_some() {
                    self.request(|commands| commands.run(undo::undo));
                }
            }
            Operation::Step(generations) => {
                for _ in 0..generations {
                    self.request(|commands| commands.run(explain::step));
                }
                self.run_long_frame();
            }
            Operation::Rewind => {
                let generation = self.game.generation() / 2;
                self.request(|commands| commands.run_with(playback::seek, generation));
            }
            Operation::Jump => {
                self.seek_to_end();
                let generation = self.game.generation() + JUMP_GENERATIONS;
                self.request(|commands| commands.run_with(jump::go_to, generation));
                self.jump_target = Some(generation);
            }
            Operation::Clear => {
                self.request(|commands| commands.run(board::clear));
                self.model.leave_board();
                self.is_opening = false;
            }
            Operation::Open => {
                self.request(|commands| commands.run_with(open::open, "pulsar".into()));
                self.is_opening = true;
            }
            Operation::Soup => {
                self.request(|commands| {
                    commands.run_with(board::request_soup, board::SoupSeed::FromRecipe)
                });
                self.is_opening = true;
            }
            Operation::Save => {
                let purpose = PathPurpose::Save(
                    BoardToSave::of(self.game.grid(), self.game.generation()).into(),
                );
                let path = self.folder.join("a.rle");
                self.request(|commands| question::use_path(purpose, path, commands));
            }
            Operation::VisitPuzzle => {
                self.begin_puzzle();
                self.request(game::leave_lesson);
            }
            Operation::QuitInPuzzle => {
                self.begin_puzzle();
                return self.quit();
            }
            Operation::FinishJob(choice) => {
                let ready = self.game.ready_jobs();
                if !ready.is_empty() {
                    self.run_job(*choice.get(&ready));
                }
            }
            Operation::Idle => (0..FRAMES_UNTIL_AUTOSAVE).for_each(|_| self.run_frame()),
            Operation::Autosave => {
                if let Some(index) = self.wait_for_autosave() {
                    self.run_job(index);
                }
            }
            Operation::Quit => return self.quit(),
            Operation::Crash => return self.crash(),
            Operation::CrashDuringAutosave(written) => return self.crash_during_autosave(written),
            Operation::CrashAtRest => return self.crash_at_rest(),
        }
        self
    }

    /// Quits, and checks that each board with pieces is among the earlier boards, with its steps.
    fn check_earlier_boards(mut self) {
        assert!(self.game.quit());
        self.model.leave_board();
        let mut missing = self.model.boards_left;
        let mut game = Game::launch(&["pulsar", "--paused"], Some(self.folder));
        for board in game.earlier_boards() {
            game.run_with(earlier::reopen, board.file_name.clone());
            game.run_with(playback::seek, u64::MAX);
            while game.grid().is_seeking() {
                game.update_and_finish_jobs();
            }
            let steps = recorded_steps(game.grid());
            if let Some((_, cells)) = steps.last() {
                assert_eq!(game.grid().present().live_within(PIECE_AREA), *cells);
            }
            missing.retain(|left| expected_steps(left) != steps);
        }
        assert!(missing.is_empty(), "these boards were lost: {missing:?}");
    }
}

/// Runs `autosave`, and then puts the board file that it wrote last back as it was.
fn without_last_write(folder: &Path, autosave: impl FnOnce()) {
    let store = FileStore(folder.to_owned());
    let backup = tempfile::tempdir_in(folder).unwrap();
    fs::create_dir(backup.path().join("boards")).unwrap();
    // A write replaces its file, so a hard link keeps the old contents and the old time.
    let before = store.list("boards");
    for (_, name) in &before {
        fs::hard_link(store.path(name), backup.path().join(name)).unwrap();
    }
    autosave();
    let newest_written = store.list("boards").into_iter().find(|file| !before.contains(file));
    let Some((_, name)) = newest_written else { return };
    fs::remove_file(store.path(&name)).unwrap();
    if before.iter().any(|(_, old_name)| *old_name == name) {
        fs::rename(backup.path().join(&name), store.path(&name)).unwrap();
    }
}

fn drag_pointer(from: Pos, to: Pos, commands: &mut Commands) {
    commands.run_with(editor::press, from);
    commands.run_with(editor::drag, to);
    commands.run_with(editor::release, to);
}

fn check_against_model(operations: Vec<Operation>) {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::new(folder.path(), launch(folder.path()), Model::default());
    for (number, operation) in (0..).zip(operations) {
        session = session.perform(operation, number);
        // A job that one frame has made stale is dropped in the next.
        session.run_frame();
        session.run_frame();
        session.check_steps();
    }
    session.check_earlier_boards();
}

proptest! {
    #![proptest_config(arbitrary::config(40))]

    #[test]
    fn no_work_is_lost_when_jobs_travel_as_bytes(operations in vec(operation(), 1..60)) {
        check_against_model(operations);
    }

    #[test]
    fn no_work_is_lost_when_jobs_share_memory(operations in vec(operation(), 1..60)) {
        JobHandle::with_shared_memory(|| check_against_model(operations));
    }
}

/// A job that counts the owners of the value that it holds.
#[derive(serde::Serialize, serde::Deserialize)]
struct CountOwners(Arc<u8>);

impl Job for CountOwners {
    type Output = usize;

    fn run(self, _: &Progress) -> Result<usize, JobError> {
        Ok(Arc::strong_count(&self.0))
    }
}

#[test]
fn a_job_shares_memory_with_the_app_only_when_a_test_asks_for_that() {
    fn start_job(mut jobs: ResMut<Jobs>, value: Local<Arc<u8>>, mut is_started: Local<bool>) {
        if !std::mem::replace(&mut *is_started, true) {
            jobs.enqueue(
                OPENING,
                ValidWhile::Always,
                CountOwners(value.clone()),
                |owners, commands| {
                    commands.queue(Notice::info(format!("Owners: {owners}")));
                },
            );
        }
    }
    let notices = || {
        let mut game = Game::with(Cells::default());
        game.add_systems(Update, start_job);
        game.update_and_finish_jobs();
        game.notices()
    };
    assert_eq!(notices(), "Owners: 1");
    assert_eq!(JobHandle::with_shared_memory(notices), "Owners: 2");
}
