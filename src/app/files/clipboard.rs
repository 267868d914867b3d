//! Copying as RLE, and pasting any pattern as a stamp or as a board.

use bevy::prelude::*;

use super::open::{Opened, note};
use crate::{
    app::{
        edit::{Alteration, Editor, Stamp, board::OPENING, queue},
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::Notice,
        platform::clipboard::Clipboard,
        request::Request,
        simulation::Grid,
    },
    formats::{self, Loaded, ReadOptions},
    life::{Area, Bytes, Cells, Edges, Rule, Ruleset},
    progress::Progress,
    text::counted,
};

const COPYING: Lane = Lane::announced("Copying", Order::Newest);
const PASTING: Lane = Lane::announced("Pasting", Order::Newest);

/// The selection, or else the whole board. A cut also deletes it, once the clipboard has it.
pub fn copy(In(cuts): In<bool>, grid: Res<Grid>, editor: Res<Editor>, mut commands: Commands) {
    let part = editor.selected_part(&grid);
    let edges = if part.is_some() { Edges::OPEN } else { grid.ruleset().edges };
    let job = WriteRle(
        grid.cells_within(part.unwrap_or(Area::WORLD)),
        Ruleset { edges, ..grid.ruleset() },
    );
    commands.run_with(copy_cells, (job, editor.selected(&grid).filter(|_| cuts)));
}

pub struct WriteRle(pub Cells, pub Ruleset);

impl Job for WriteRle {
    type Output = (String, u64);

    fn run(self, _: &Progress) -> Result<Self::Output, Failure> {
        Ok((formats::to_rle(&self.0, self.1), self.0.population()))
    }
}

pub fn copy_cells(
    In((job, cut)): In<(WriteRle, Option<Area>)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let then = move |rle, commands: &mut Commands| commands.run_with(hand_over, (rle, cut));
    let is_quick = job.0.tiles().len() as u128 <= queue::QUICK;
    let basis = cut.map_or(Basis::Nothing, |_| Basis::Edit(grid.revision()));
    jobs.start_or_do(is_quick, (COPYING, basis), job, then, &mut commands);
}

fn hand_over(
    In(((text, cells), cut)): In<((String, u64), Option<Area>)>,
    mut clipboard: Clipboard,
    mut commands: Commands,
) {
    let cells = counted(cells, "cell");
    if let Err(error) = clipboard.set(&text) {
        return commands
            .queue(Notice::problem(format!("Cannot copy {cells}: {error}")).about(COPYING.name));
    }
    commands.queue(Notice::info(format!("Copied {cells} as RLE")));
    cut.into_iter().for_each(|area| commands.run_with(queue::alter, Alteration::Erase(area)));
}

#[derive(Clone, Copy)]
pub enum Pasting {
    AsStamp,
    AsBoard,
}

pub fn paste(In(pasting): In<Pasting>, mut clipboard: Clipboard, mut commands: Commands) {
    match clipboard.get() {
        Some(text) => commands.run_with(paste_text, (pasting, text)),
        None => commands.queue(Notice::problem("The clipboard holds no text").about(PASTING.name)),
    }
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
    let job = ReadStamp(board, grid.ruleset().rule);
    jobs.start(PASTING, Basis::Nothing, job, |(stamp, warnings), commands| {
        commands.change(|editor: &mut Editor| editor.take_stamp(Some(stamp)));
        warnings.into_iter().for_each(|text| commands.queue(note(text).about(PASTING.name)));
    });
}

struct ReadBoard {
    text: String,
    limit: Bytes,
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
        Opened::board(self.load()?, None, self.limit)
    }
}

/// With the rule of the board that it is for.
struct ReadStamp(ReadBoard, Rule);

impl Job for ReadStamp {
    type Output = (Stamp, Vec<String>);

    fn run(self, _: &Progress) -> Result<Self::Output, Failure> {
        let Loaded { document, mut warnings, .. } = self.0.load()?;
        let pattern =
            document.state.into_pattern(self.0.limit).map_err(Failure::of("Cannot paste"))?;
        if pattern.rule != self.1 {
            warnings.push(format!("this pattern is for {}, and the board runs {}. Ctrl+Shift+O opens it with its own rule", pattern.rule, self.1));
        }
        let stamp = Stamp::new(pattern.cells).ok_or("the pattern has no live cells");
        Ok((stamp.map_err(Failure::of("Cannot paste"))?, warnings))
    }
}
