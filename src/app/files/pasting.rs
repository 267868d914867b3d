//! Pastes a pattern in any format from the clipboard, as a stamp or as a new board.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    open::{Opened, show_warnings},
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
    life::{Area, MemoryLimit, Pattern, Rule, RuleFamily, Size},
    progress::Progress,
};

const PASTING: JobQueue = JobQueue::announced("Pasting", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    // Warnings about a pasted stamp apply only to the board that it was pasted for.
    app.add_observer(|_: On<BoardReplaced>, mut notices: ResMut<Notices>| {
        notices.withdraw(PASTING.name)
    });
}

#[derive(Clone, Copy)]
pub enum PasteMode {
    AsStamp,
    AsBoard,
    /// Asks the user if the text is a matrix. Any other pattern becomes a stamp.
    AskIfMatrix,
}

pub fn paste(In(mode): In<PasteMode>, mut clipboard: Clipboard, mut commands: Commands) {
    clipboard.read(&mut commands, move |text, commands| match text {
        Ok(text) => commands.run_with(paste_text, (mode, text)),
        Err(error) => commands
            .queue(Notice::problem(format!("Cannot paste: {error}")).with_topic(PASTING.name)),
    });
}

pub fn paste_text(
    In((mode, text)): In<(PasteMode, String)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let board = ReadBoard { text, limit: grid.limit() };
    if let PasteMode::AsBoard = mode {
        return jobs.enqueue(OPENING, ValidWhile::SameBoard(grid.revision()), board, Opened::show);
    }
    let asks_if_matrix = matches!(mode, PasteMode::AskIfMatrix);
    let job = ReadStamp {
        board,
        rule: grid.ruleset().rule,
        generation: grid.generation(),
        asks_if_matrix,
    };
    jobs.enqueue(PASTING, ValidWhile::Always, job, |pasted, commands| match pasted {
        Pasted::Matrix { text, size } => {
            commands.insert_resource(Question::BoardOrStamp { text, size })
        }
        Pasted::Stamp(stamp, warnings) => {
            commands.change(|editor: &mut Editor| editor.set_stamp(Some(stamp)));
            show_warnings(warnings, PASTING, commands);
        }
    });
}

/// The job that parses pasted text as a new board.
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

/// The job that parses pasted text as a stamp, and warns if it will run differently on the board.
#[derive(Serialize, Deserialize)]
struct ReadStamp {
    board: ReadBoard,
    /// The rule of the board that the stamp is for.
    rule: Rule,
    /// The generation of the board that the stamp is for.
    generation: u64,
    asks_if_matrix: bool,
}

#[derive(Serialize, Deserialize)]
enum Pasted {
    /// The stamp, with warnings for the user.
    Stamp(Stamp, Vec<String>),
    Matrix {
        text: String,
        size: Size,
    },
}

impl Job for ReadStamp {
    type Output = Pasted;

    fn run(self, _: &Progress) -> Result<Pasted, JobError> {
        let LoadedDocument { document, mut warnings, is_matrix, .. } = self.board.load()?;
        if is_matrix && self.asks_if_matrix {
            return Ok(Pasted::Matrix {
                text: self.board.text,
                size: document.pattern.edges.size(),
            });
        }
        let pattern = document
            .pattern
            .fitted_to(self.board.limit)
            .map_err(JobError::context("Cannot paste"))?;
        let Pattern { cells, rule, generation, .. } = pattern;
        if rule.without_history() != self.rule.without_history() {
            warnings.push(format!("this pattern is for {rule}, and the board runs {}. Ctrl+Shift+O opens it with its own rule", self.rule));
        } else if cells.has_extra_planes() && self.rule.family == RuleFamily::TwoState {
            warnings.push("this pattern has History marks, and the board keeps none. Turn on History under Board, or open it with Ctrl+Shift+O".into());
        } else if rule.background_is_alive(generation) != rule.background_is_alive(self.generation)
        {
            warnings.push("the background flashes under this rule, and this pattern is for its other phase. Step the board once before you place it".into());
        }
        let stamp = Stamp::new(cells.within(Area::WORLD)).ok_or("the pattern has no live cells");
        Ok(Pasted::Stamp(stamp.map_err(JobError::context("Cannot paste"))?, warnings))
    }
}
