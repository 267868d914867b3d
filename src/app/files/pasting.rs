//! Pastes a pattern in any format from the clipboard, as a stamp or as a new board. A pasted link
//! is followed, and a pasted lesson begins.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    link,
    open::{Opened, keep_table, show_warnings},
    question::Question,
};
use crate::{
    app::{
        boards::{Boards, Placement, tabs::OPENING},
        edit::{EditRequest, Editor, Stamp, queue::request_edit},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::{ABOUT_SHOWN_BOARD, Notice, Notices},
        platform::{
            RuleTables,
            clipboard::Clipboard,
            rule_tables::{TableOpened, files_to_read, open_file},
        },
        request::Request,
        simulation::{BoardShown, Grid},
    },
    formats::{LoadedDocument, ReadOptions},
    life::{Area, Pattern, Rule, Ruleset, Size},
    progress::Progress,
    source::Content,
};

const PASTING: JobQueue = JobQueue::announced("Pasting", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    // Warnings about a pasted stamp apply only to the board that it was pasted for.
    app.add_observer(|_: On<BoardShown>, mut notices: ResMut<Notices>| {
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
    (grid, boards, tables): (Res<Grid>, Res<Boards>, Res<RuleTables>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    if let Some(fragment) = link::fragment_of(&text) {
        return commands.run_with(link::follow, fragment.into());
    }
    let board = ReadBoard { text, options: tables.read_options(grid.limit()) };
    if let PasteMode::AsBoard = mode {
        let placement = Placement::TakeOverFrom(boards.shown().id);
        return jobs.enqueue(OPENING, ValidWhile::Always, board, move |opened, commands| {
            opened.show(placement, commands)
        });
    }
    let asks_if_matrix = matches!(mode, PasteMode::AskIfMatrix);
    let job = ReadStamp {
        board,
        rule: grid.ruleset().rule,
        generation: grid.generation(),
        asks_if_matrix,
        adopts_rule: grid.present().bounds().is_none() && !boards.purpose().is_lesson(),
    };
    let asked_at = grid.revision();
    jobs.enqueue(PASTING, ValidWhile::Always, job, move |pasted, commands| match pasted {
        Pasted::Board(opened) => opened.show(Placement::TakeOver, commands),
        Pasted::Matrix { text, size } => {
            commands.insert_resource(Question::BoardOrStamp { text, size })
        }
        Pasted::Stamp { stamp, warnings, adopted_rule } => {
            if let Some(rule) = adopted_rule {
                commands.run_with(adopt_rule, (rule, asked_at));
            }
            commands.change(|editor: &mut Editor| editor.set_stamp(Some(*stamp)));
            show_warnings(warnings, PASTING, commands);
        }
    });
}

/// Gives an empty board the rule of what was pasted, unless the board has changed since `asked_at`.
fn adopt_rule(In((rule, asked_at)): In<(Rule, Revision)>, grid: Res<Grid>, mut commands: Commands) {
    if grid.revision().edit == asked_at.edit {
        commands
            .run_with(request_edit, EditRequest::SetRuleset(Ruleset { rule, ..grid.ruleset() }));
        commands.run_with(keep_table, (rule, TableOpened::WithPattern));
        let name = rule.title();
        commands.queue(
            Notice::info(format!("The board now runs {name}, the pattern's own rule"))
                .with_topic(ABOUT_SHOWN_BOARD),
        );
    }
}

/// The job that parses pasted text as a new board.
#[derive(Serialize, Deserialize)]
struct ReadBoard {
    text: String,
    options: ReadOptions,
}

impl ReadBoard {
    fn load(&self) -> Result<Content, JobError> {
        Content::read(self.text.as_bytes(), &self.options, open_file)
            .map_err(JobError::context("Cannot paste"))
    }
}

impl Job for ReadBoard {
    type Output = Opened;

    fn files(&self) -> Vec<PathBuf> {
        files_to_read(None, &self.options)
    }

    fn run(self, _: &Progress) -> Result<Opened, JobError> {
        Opened::from_content(self.load()?, default(), self.options.memory_limit)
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
    /// Whether the board is empty, and so takes on a rule that the pattern names.
    adopts_rule: bool,
}

#[derive(Serialize, Deserialize)]
enum Pasted {
    Stamp {
        stamp: Box<Stamp>,
        warnings: Vec<String>,
        adopted_rule: Option<Rule>,
    },
    Matrix {
        text: String,
        size: Size,
    },
    /// A lesson or a rule table, neither of which can be a stamp.
    Board(Box<Opened>),
}

impl Job for ReadStamp {
    type Output = Pasted;

    fn files(&self) -> Vec<PathBuf> {
        files_to_read(None, &self.board.options)
    }

    fn run(self, _: &Progress) -> Result<Pasted, JobError> {
        let LoadedDocument { document, mut warnings, is_matrix, names_rule, .. } =
            match self.board.load()? {
                Content::Pattern(loaded) => *loaded,
                Content::Lesson(lesson) => return Ok(Pasted::Board(Opened::Lesson(lesson).into())),
                Content::Table(rule) => {
                    return Ok(Pasted::Board(Opened::Table(rule).into()));
                }
            };
        if is_matrix && self.asks_if_matrix {
            return Ok(Pasted::Matrix {
                text: self.board.text,
                size: document.pattern.edges.size(),
            });
        }
        let pattern = document
            .pattern
            .fitted_to(self.board.options.memory_limit)
            .map_err(JobError::context("Cannot paste"))?;
        let Pattern { cells, rule, generation, .. } = pattern;
        let adopted_rule = Some(rule).filter(|_| {
            self.adopts_rule
                && names_rule
                && rule != self.rule.without_history()
                && rule != self.rule
        });
        let board_rule = adopted_rule.unwrap_or(self.rule);
        if !rule.evolves_like(board_rule) {
            warnings.push(format!("this pattern is for {rule}, and the board runs {}. To run it under its own rule, choose \"Open the clipboard\" on the File page", self.rule));
        } else if cells.has_extra_planes() && !board_rule.has_extra_states() {
            warnings.push("this pattern has History marks, and the board keeps none. Turn on History under Board, or use Open the clipboard on the File page".into());
        } else if rule.background_is_alive(generation) != rule.background_is_alive(self.generation)
        {
            warnings.push("the background flashes under this rule, and this pattern is for its other phase. Step the board once before you place it".into());
        }
        let stamp = Stamp::new(cells.within(Area::WORLD))
            .map(|stamp| stamp.with_annotations(document.metadata.annotations))
            .ok_or("the pattern has no live cells");
        Ok(Pasted::Stamp {
            stamp: stamp.map_err(JobError::context("Cannot paste"))?.into(),
            warnings,
            adopted_rule,
        })
    }
}
