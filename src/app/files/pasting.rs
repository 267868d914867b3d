//! Pasting any pattern, as a stamp or as a board.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    open::{Opened, warning_notice},
    question::Question,
};
use crate::{
    app::{
        edit::{Editor, Stamp, board::OPENING},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        platform::clipboard::Clipboard,
        request::Request,
        simulation::{BoardReplaced, Grid},
    },
    formats::{self, LoadedDocument, ReadOptions},
    life::{Area, MemoryLimit, Rule, RuleFamily, Ruleset, Size, engine::State},
    progress::Progress,
};

const PASTING: JobQueue = JobQueue::announced("Pasting", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    // What was said of a stamp was about the board that it was for.
    app.add_observer(|_: On<BoardReplaced>, mut notices: ResMut<Notices>| {
        notices.withdraw(PASTING.name)
    });
}

#[derive(Clone, Copy)]
pub enum PasteMode {
    AsStamp,
    AsBoard,
    /// Anything else becomes a stamp.
    AskIfMatrix,
}

pub fn paste(In(pasting): In<PasteMode>, mut clipboard: Clipboard, mut commands: Commands) {
    clipboard.read(&mut commands, move |text, commands| match text {
        Ok(text) => commands.run_with(paste_text, (pasting, text)),
        Err(error) => commands
            .queue(Notice::problem(format!("Cannot paste: {error}")).with_topic(PASTING.name)),
    });
}

pub fn paste_text(
    In((pasting, text)): In<(PasteMode, String)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let board = ReadBoard { text, limit: grid.limit() };
    if let PasteMode::AsBoard = pasting {
        return jobs.start(OPENING, ValidWhile::SameBoard(grid.revision()), board, Opened::show);
    }
    let asks = matches!(pasting, PasteMode::AskIfMatrix);
    let job = ReadStamp { board, rule: grid.ruleset().rule, generation: grid.generation(), asks };
    jobs.start(PASTING, ValidWhile::Always, job, |pasted, commands| match pasted {
        Pasted::Matrix { text, size } => {
            commands.insert_resource(Question::BoardOrStamp { text, size })
        }
        Pasted::Stamp(stamp, warnings) => {
            commands.change(|editor: &mut Editor| editor.set_stamp(Some(stamp)));
            warnings
                .into_iter()
                .for_each(|text| commands.queue(warning_notice(text).with_topic(PASTING.name)));
        }
    });
}

#[derive(Serialize, Deserialize)]
struct ReadBoard {
    text: String,
    limit: MemoryLimit,
}

impl ReadBoard {
    fn load(&self) -> Result<LoadedDocument, JobError> {
        let options = ReadOptions { memory_limit: self.limit, ..default() };
        formats::read(self.text.as_bytes(), options).map_err(JobError::context("Cannot paste"))
    }
}

impl Job for ReadBoard {
    type Output = Opened;

    fn run(self, _: &Progress) -> Result<Opened, JobError> {
        Opened::from_loaded(self.load()?, None, self.limit)
            .map_err(JobError::context("Cannot paste"))
    }
}

#[derive(Serialize, Deserialize)]
struct ReadStamp {
    board: ReadBoard,
    /// The rule and the generation of the board that it is for.
    rule: Rule,
    generation: u64,
    asks: bool,
}

#[derive(Serialize, Deserialize)]
enum Pasted {
    Stamp(Stamp, Vec<String>),
    Matrix { text: String, size: Size },
}

impl Job for ReadStamp {
    type Output = Pasted;

    fn run(self, _: &Progress) -> Result<Pasted, JobError> {
        let LoadedDocument { document, mut warnings, is_matrix, .. } = self.board.load()?;
        if is_matrix && self.asks {
            return Ok(Pasted::Matrix {
                text: self.board.text,
                size: document.state.ruleset.edges.size(),
            });
        }
        let state = document
            .state
            .fitted_to(self.board.limit)
            .map_err(JobError::context("Cannot paste"))?;
        let State { cells: body, ruleset: Ruleset { rule, .. }, generation } = state;
        if rule.without_history() != self.rule.without_history() {
            warnings.push(format!("this pattern is for {rule}, and the board runs {}. Ctrl+Shift+O opens it with its own rule", self.rule));
        } else if body.has_extra_planes() && self.rule.family == RuleFamily::TwoState {
            warnings.push("this pattern has History marks, and the board keeps none. Turn on History under Board, or open it with Ctrl+Shift+O".into());
        } else if rule.background_is_alive(generation) != rule.background_is_alive(self.generation)
        {
            warnings.push("the background flashes under this rule, and this pattern is for its other phase. Step the board once before you place it".into());
        }
        let stamp = Stamp::new(body.within(Area::WORLD)).ok_or("the pattern has no live cells");
        Ok(Pasted::Stamp(stamp.map_err(JobError::context("Cannot paste"))?, warnings))
    }
}
