//! Pasting any pattern, as a stamp or as a board.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    open::{Opened, note},
    question::Question,
};
use crate::{
    app::{
        edit::{Editor, Stamp, board::OPENING},
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::{Notice, Notices},
        platform::clipboard::Clipboard,
        request::Request,
        simulation::{BoardReplaced, Grid},
    },
    formats::{self, Loaded, ReadOptions},
    life::{Afterlife, Area, MemoryLimit, Rule, Ruleset, Size, engine::State},
    progress::Progress,
};

const PASTING: Lane = Lane::announced("Pasting", Order::Newest);

pub fn plugin(app: &mut App) {
    // What was said of a stamp was about the board that it was for.
    app.add_observer(|_: On<BoardReplaced>, mut notices: ResMut<Notices>| {
        notices.withdraw(PASTING.name)
    });
}

#[derive(Clone, Copy)]
pub enum Pasting {
    AsStamp,
    AsBoard,
    /// Anything else becomes a stamp.
    AskIfMatrix,
}

pub fn paste(In(pasting): In<Pasting>, mut clipboard: Clipboard, mut commands: Commands) {
    clipboard.read(&mut commands, move |text, commands| match text {
        Ok(text) => commands.run_with(paste_text, (pasting, text)),
        Err(error) => {
            commands.queue(Notice::problem(format!("Cannot paste: {error}")).about(PASTING.name))
        }
    });
}

pub fn paste_text(
    In((pasting, text)): In<(Pasting, String)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let board = ReadBoard { text, limit: grid.limit() };
    if let Pasting::AsBoard = pasting {
        return jobs.start(OPENING, Basis::Board(grid.revision()), board, Opened::show);
    }
    let asks = matches!(pasting, Pasting::AskIfMatrix);
    let job = ReadStamp { board, rule: grid.ruleset().rule, generation: grid.generation(), asks };
    jobs.start(PASTING, Basis::Nothing, job, |pasted, commands| match pasted {
        Pasted::Matrix { text, size } => commands.insert_resource(Question::Matrix { text, size }),
        Pasted::Stamp(stamp, warnings) => {
            commands.change(|editor: &mut Editor| editor.take_stamp(Some(stamp)));
            warnings.into_iter().for_each(|text| commands.queue(note(text).about(PASTING.name)));
        }
    });
}

#[derive(Serialize, Deserialize)]
struct ReadBoard {
    text: String,
    limit: MemoryLimit,
}

impl ReadBoard {
    fn load(&self) -> Result<Loaded, Failure> {
        let options = ReadOptions { memory_limit: self.limit, ..default() };
        formats::read(self.text.as_bytes(), options).map_err(Failure::of("Cannot paste"))
    }
}

impl Job for ReadBoard {
    type Output = Opened;

    fn run(self, _: &Progress) -> Result<Opened, Failure> {
        Opened::board(self.load()?, None, self.limit).map_err(Failure::of("Cannot paste"))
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

    fn run(self, _: &Progress) -> Result<Pasted, Failure> {
        let Loaded { document, mut warnings, is_matrix, .. } = self.board.load()?;
        if is_matrix && self.asks {
            return Ok(Pasted::Matrix {
                text: self.board.text,
                size: document.state.ruleset.edges.size(),
            });
        }
        let state = document.state.fitted(self.board.limit).map_err(Failure::of("Cannot paste"))?;
        let State { body, ruleset: Ruleset { rule, .. }, generation } = state;
        if rule.unmarked() != self.rule.unmarked() {
            warnings.push(format!("this pattern is for {rule}, and the board runs {}. Ctrl+Shift+O opens it with its own rule", self.rule));
        } else if body.has_marks() && self.rule.afterlife == Afterlife::Nothing {
            warnings.push("this pattern has History marks, and the board keeps none. Turn on History under Board, or open it with Ctrl+Shift+O".into());
        } else if rule.background_is_alive(generation) != rule.background_is_alive(self.generation)
        {
            warnings.push("the background flashes under this rule, and this pattern is for its other phase. Step the board once before you place it".into());
        }
        let stamp = Stamp::new(body.within(Area::WORLD)).ok_or("the pattern has no live cells");
        Ok(Pasted::Stamp(stamp.map_err(Failure::of("Cannot paste"))?, warnings))
    }
}
