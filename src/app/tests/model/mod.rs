//! A model test: random requests on several boards, puzzles and hunts, jobs that finish in any order,
//! quits and crashes lose no work.
//!
//! Each edit places or moves still lifes, called pieces, far from all other cells. So the [`Model`]
//! knows where the pieces are in every generation without running Life. A [`Session`] sends the
//! same requests as the panels do, and compares the app with the model after every frame.

mod expected;
mod operation;
mod restarts;

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use expected::{Model, ModelStep, Piece, StepCells, cells_of, expected_steps};
use operation::{Ending, FilesWritten, MoveBy, Operation, operation};
use proptest::{collection::vec, prelude::*, sample::Index};

use super::{puzzles::custom_puzzle, *};
use crate::{
    app::{
        boards::{new::SoupRecipe, tabs::OPENING},
        edit::{Editor, Motion, Stamp, Tool, jump},
        files::{PathPurpose, question, save::BoardToSave},
        game::{self, watch},
        jobs::{Job, JobError, Revision, ValidWhile},
        notices::Notice,
    },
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

/// A puzzle's board holds nothing but pieces.
fn piece_area(game: &Game) -> Area {
    if game.boards().purpose().is_lesson() { Area::WORLD } else { PIECE_AREA }
}

fn recorded_steps(game: &Game) -> StepCells {
    let mut steps = StepCells::new();
    let mut cells = Cells::default();
    for edit in game.grid().log().iter().skip(1) {
        match &*edit.change {
            Change::Whole(state) => cells = state.cells.live_within(piece_area(game)),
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
#[derive(Debug)]
struct Fingerprint {
    name: Option<String>,
    generation: u64,
    /// A board that is seeking has no cells to compare yet.
    cell_hash: Option<u64>,
}

impl Fingerprint {
    fn of(game: &Game) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let cells = game.cells();
        let hashes = cells.iter().map(|cell| hasher.hash_one(cell));
        Self {
            name: game.grid().metadata().name.clone(),
            generation: game.grid().target_generation(),
            cell_hash: (!game.grid().is_seeking()).then(|| hashes.fold(0, u64::wrapping_add)),
        }
    }

    fn matches(&self, other: &Self) -> bool {
        let has_same_cells =
            self.cell_hash.zip(other.cell_hash).is_none_or(|(own, other)| own == other);
        self.name == other.name && self.generation == other.generation && has_same_cells
    }
}

/// The board on show and the user's work at the end of a frame.
struct Moment {
    revision: (Revision, u64),
    fingerprint: Fingerprint,
    model: Model,
}

/// The app from one launch until it quits or crashes, with the model that it must agree with.
struct Session<'a> {
    folder: &'a Path,
    game: Game,
    model: Model,
    /// Every state that the board has had since the launch, oldest first.
    moments: Vec<Moment>,
    /// The index of the moment in which the last completed autosave was queued.
    saved_moment: usize,
    /// The index of the moment in which the pending autosave was queued.
    saving_moment: Option<usize>,
    /// The generation that each board's last jump was heading for, by its key.
    jump_targets: HashMap<String, u64>,
    /// The keys of the boards that must be open, because they hold work and were not closed.
    must_be_open: Vec<String>,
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
            jump_targets: HashMap::new(),
            must_be_open: Vec::new(),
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
        self.check_and_record();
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

    fn key(&self) -> String {
        self.game.boards().shown().key().into()
    }

    fn open_keys(&self) -> Vec<String> {
        self.game.boards().open().map(|board| board.key().into()).collect()
    }

    fn is_puzzle(&self) -> bool {
        self.game.boards().purpose().is_lesson()
    }

    fn check_and_record(&mut self) {
        let open = self.open_keys();
        assert!(self.must_be_open.iter().all(|key| open.contains(key)), "a board was replaced");
        self.must_be_open = open.into_iter().filter(|key| self.model.has_work(key)).collect();
        let revision = (self.game.grid().revision(), self.game.grid().target_generation());
        if self
            .moments
            .last()
            .is_some_and(|last| last.revision == revision && last.model == self.model)
        {
            return;
        }
        self.check_steps();
        let expected = cells_of(self.model.pieces_at(&self.key(), self.game.generation()));
        assert_eq!(self.game.grid().present().live_within(piece_area(&self.game)), expected);
        let fingerprint = Fingerprint::of(&self.game);
        self.moments.push(Moment { revision, fingerprint, model: self.model.clone() });
    }

    fn check_steps(&self) {
        assert_eq!(recorded_steps(&self.game), expected_steps(self.model.steps(&self.key())));
    }

    /// Returns the index of the job that may run next in the queue with this name.
    fn pending_job(&self, queue_name: &str) -> Option<usize> {
        let pending = &self.game.get::<Jobs>().pending;
        self.game.ready_jobs().into_iter().find(|&index| pending[index].queue.name == queue_name)
    }

    /// Runs a job to its end. The app hears of the result only in the next frame.
    fn run_job(&mut self, index: usize) {
        let job = &self.game.get::<Jobs>().pending[index];
        let queue = job.queue;
        let key = job.board().and_then(|id| Some(self.game.boards().get(id)?.key().to_owned()));
        self.game.run_job(index);
        if let Some(key) = key.filter(|_| queue == jump::JUMPS) {
            let step = ModelStep {
                generation: self.jump_targets[&key],
                pieces: self.model.latest_pieces(&key),
            };
            self.model.boards.entry(key).or_default().push(step);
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
        let key = self.key();

        if self.pending_job(EDIT_QUEUE).is_some() {
            self.run_frame();
            match ending {
                Ending::Finish => {}
                Ending::Leave => self.request(|commands| commands.run(new::clear)),
                Ending::Close => self.close(self.game.boards().shown().id),
                Ending::Undo | Ending::Quit | Ending::Crash => return Err(ending),
            }

            self.run_job(self.pending_job(EDIT_QUEUE).unwrap());
        }

        self.model.boards.insert(key, steps);
        self.run_frame();
        Ok(())
    }

    fn close(&mut self, id: u64) {
        let key = self.game.boards().get(id).unwrap().key().to_owned();
        self.must_be_open.retain(|other| *other != key);
        self.request(|commands| commands.run_with(tabs::close, id));
        assert!(!self.open_keys().contains(&key));
    }

    /// Returns `steps` with one more, which leaves `pieces` on the board in the present generation.
    fn with_step(&self, steps: &[ModelStep], pieces: Vec<Piece>) -> Vec<ModelStep> {
        [steps, &[ModelStep { generation: self.game.generation(), pieces }]].concat()
    }

    fn place(&mut self, number: i64, blocks: i64, ending: Ending) -> Result<(), Ending> {
        let piece = if self.is_puzzle() {
            self.request(|commands| commands.run_with(playback::seek, 0));
            Piece { top_left: Pos::new(4 * number, 0), blocks: 1 }
        } else {
            self.seek_to_end();
            Piece { top_left: Pos::new(PIECE_AREA.min.x + 10 * number, 0), blocks }
        };
        let cells = cells_of(&[piece]);
        // A stamp is held by its middle.
        let middle = cells.bounds().unwrap().centre();
        self.request(|commands| {
            commands.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(cells)));
            commands.run_with(gestures::press, middle);
            commands.run_with(gestures::release, middle);
        });
        let pieces = [self.model.latest_pieces(&self.key()), vec![piece]].concat();
        self.finish_edit(self.with_step(self.model.steps(&self.key()), pieces), ending)
    }

    fn move_pieces(
        &mut self,
        range: [Index; 2],
        rows: i64,
        by: MoveBy,
        ending: Ending,
    ) -> Result<(), Ending> {
        let mut pieces = self.model.latest_pieces(&self.key());
        if pieces.is_empty() || self.is_puzzle() {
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

        let steps_before = self.model.steps(&self.key()).to_vec();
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
            Ending::Finish | Ending::Leave | Ending::Close => {}
            Ending::Undo => self.request(|commands| commands.run(undo::undo)),
            Ending::Quit => return self.quit(),
            Ending::Crash => return self.crash(),
        }
        self
    }

    /// Carries out an operation. `number` is different for each.
    fn perform(mut self, operation: Operation, number: i64) -> Self {
        match operation {
            Operation::Place { blocks, ending } => {
                if let Err(ending) = self.place(number, blocks, ending) {
                    return self.interrupt_edit(ending);
                }
            }
            Operation::Move { range, rows, by, ending } => {
                if let Err(ending) = self.move_pieces(range, rows, by, ending) {
                    return self.interrupt_edit(ending);
                }
            }
            Operation::Undo => {
                if self.model.boards.get_mut(&self.key()).and_then(Vec::pop).is_some() {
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
            Operation::Jump if *self.game.boards().purpose() != default() => {}
            Operation::Jump => {
                self.seek_to_end();
                let generation = self.game.generation() + JUMP_GENERATIONS;
                self.request(|commands| commands.run_with(jump::go_to, generation));
                self.jump_targets.insert(self.key(), generation);
            }
            Operation::Clear if self.is_puzzle() => {}
            Operation::Clear => self.request(|commands| commands.run(new::clear)),
            Operation::Open => {
                self.request(|commands| commands.run_with(open::open, "pulsar".into()))
            }
            Operation::Soup => self.request(|commands| {
                commands.run_with(new::request_soup, new::SoupSeed::FromRecipe)
            }),
            Operation::Save => {
                let purpose = PathPurpose::Save(
                    BoardToSave::of(self.game.grid(), self.game.generation()).into(),
                );
                let path = self.folder.join(format!("{number}.rle"));
                self.request(|commands| question::use_path(purpose, path, commands));
            }
            Operation::Puzzle => {
                let puzzle = custom_puzzle(
                    "'still-life'",
                    1000,
                    &["+".repeat(250), "+".repeat(250)].join("/"),
                );
                self.request(|commands| commands.run_with(game::begin_lesson, puzzle));
            }
            Operation::Hunt => {
                self.request(|commands| commands.run_with(watch::watch_soups, default()))
            }
            Operation::Switch(choice) => {
                let id = self.open_board(choice);
                self.request(|commands| commands.run_with(tabs::show, (id, Placement::Beside)));
            }
            Operation::Close(choice) => self.close(self.open_board(choice)),
            Operation::GoBack => {
                let key = self.key();
                self.must_be_open.retain(|other| *other != key);
                self.request(|commands| commands.run(tabs::go_back));
            }
            Operation::Reopen(choice) => {
                let files = self.game.get::<FileStore>().list("boards");
                if !files.is_empty() {
                    self.request(|commands| {
                        commands.run_with(tabs::reopen, choice.get(&files).1.clone())
                    });
                }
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

    fn open_board(&self, choice: Index) -> u64 {
        *choice.get(&self.game.boards().open().map(|board| board.id).collect::<Vec<_>>())
    }
}

fn drag_pointer(from: Pos, to: Pos, commands: &mut Commands) {
    commands.run_with(gestures::press, from);
    commands.run_with(gestures::drag, to);
    commands.run_with(gestures::release, to);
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
    session.quit();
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
