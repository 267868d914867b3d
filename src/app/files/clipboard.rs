//! Copying to the clipboard, as a pattern, a matrix or a link.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::link;
use crate::{
    app::{
        edit::{
            Alteration, Editor, QUICK,
            queue::{self, Edits},
        },
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::{Notice, Notices},
        platform::{Address, clipboard::Clipboard},
        request::Request,
        simulation::{Grid, Playback},
    },
    formats::{self, Document, Format},
    life::{
        About, Area, Body, Boundary, Bytes, Edges, LimitError, Orientation, Ruleset, engine::State,
        history::Snapshot,
    },
    progress::Progress,
    text::{counted, grouped},
};

const COPYING: Lane = Lane::announced("Copying", Order::Newest);

/// The selection, or else the whole board. A cut also deletes it, once the clipboard has it.
pub fn copy(
    In(cuts): In<bool>,
    grid: Res<Grid>,
    editor: Res<Editor>,
    edits: Res<Edits>,
    mut commands: Commands,
) {
    let part = editor.selected_part(&grid);
    let job = match part.and_then(|area| edits.held_in(area, &grid)) {
        Some(held) => Copying::Pattern(
            held.clone(),
            Ruleset { edges: Edges::OPEN, ..grid.ruleset() },
            default(),
        ),
        None => Copying::pattern(&grid, part, grid.about()),
    };
    commands.run_with(copy_cells, (job, editor.selected(&grid).filter(|_| cuts)));
}

/// What a panel's button copies.
#[derive(Default)]
pub struct Excerpt {
    /// `None` for the whole board.
    pub area: Option<Area>,
    /// Whether it is taken from the start of the run, and not from the present.
    pub from_start: bool,
    pub form: Form,
}

#[derive(Clone, Copy, Default)]
pub enum Form {
    #[default]
    Pattern,
    Matrix,
    Link,
}

pub fn copy_excerpt(
    In(Excerpt { area, from_start, form }): In<Excerpt>,
    (grid, playback, address): (Res<Grid>, Res<Playback>, Option<Res<Address>>),
    mut commands: Commands,
) {
    let start = from_start.then(|| Snapshot::of(&grid.capture().recording.start(), grid.limit()));
    let board = start.as_ref().unwrap_or(&grid);
    let pattern = || Copying::pattern(board, area, grid.about());
    let job = match (form, address) {
        (Form::Matrix, _) => Copying::matrix(board, area, grid.limit()),
        (Form::Link, Some(address)) => Ok(Copying::Link {
            pattern: pattern().into(),
            address: address.0.clone(),
            speed: playback.speed().per_second(),
            is_paused: !playback.is_playing(),
        }),
        _ => Ok(pattern()),
    };
    match job {
        Ok(job) => commands.run_with(copy_cells, (job, None)),
        Err(error) => commands.queue(Notice::problem(format!("Cannot copy: {error}"))),
    }
}

#[derive(Serialize, Deserialize)]
pub enum Copying {
    Pattern(Body, Ruleset, Arc<About>),
    Matrix(State),
    Apgcode(String),
    Link { pattern: Box<Copying>, address: String, speed: f64, is_paused: bool },
}

/// Text for the clipboard, and what to call it.
#[derive(Serialize, Deserialize)]
pub struct Written {
    text: String,
    what: String,
}

impl Copying {
    fn pattern(board: &Snapshot, part: Option<Area>, about: Arc<About>) -> Self {
        let edges = if part.is_some() { Edges::OPEN } else { board.ruleset().edges };
        let is_whole = part.is_none_or(|part| board.bounds().is_some_and(|all| part.encloses(all)));
        Self::Pattern(
            board.part(part.unwrap_or(Area::WORLD)),
            Ruleset { edges, ..board.ruleset() },
            if is_whole { about } else { default() },
        )
    }

    fn matrix(board: &Snapshot, area: Option<Area>, limit: Bytes) -> Result<Self, LimitError> {
        let Some(area) = area else { return Ok(Self::Matrix(board.state())) };
        let edges = Edges::new(Boundary::Wall, area.size());
        let body =
            board.part(area).turned(Orientation::SAME, edges.area().min - area.min, limit)?;
        let (ruleset, generation) = (Ruleset { edges, ..board.ruleset() }, board.generation());
        Ok(Self::Matrix(State { body, ruleset, generation }))
    }

    fn is_quick(&self) -> bool {
        let tiles = match self {
            Self::Apgcode(_) => 0,
            Self::Link { pattern, .. } => return pattern.is_quick(),
            Self::Pattern(body, ..) => body.tile_count().into(),
            Self::Matrix(state) => {
                let area = state.ruleset.edges.finite_area().or(state.body.bounds());
                area.map_or(0, |area| area.size().cells() / (64 * 64))
            }
        };
        tiles <= QUICK
    }
}

impl Job for Copying {
    type Output = Written;

    fn run(self, _: &Progress) -> Result<Written, Failure> {
        self.write()
    }
}

impl Copying {
    fn write(self) -> Result<Written, Failure> {
        let limit = Bytes::DEFAULT_LIMIT;
        let (what, text) = match self {
            Self::Apgcode(code) => ("the apgcode".into(), Ok(code)),
            Self::Link { pattern, address, speed, is_paused } => {
                let link = link::to(&address, &pattern.write()?.text, speed, is_paused);
                let text = link.map_err(Failure::of("Cannot copy a link"))?;
                (format!("a link of {}", counted(text.len() as u64, "character")), Ok(text))
            }
            Self::Pattern(body, ruleset, about) => {
                let is_marked = body.has_marks() && !ruleset.rule.afterlife.decays();
                let cells =
                    counted(body.population(), if is_marked { "live cell" } else { "cell" });
                let cells = if is_marked { format!("the marks and {cells}") } else { cells };
                if Format::usual_for(&body) == Format::Rle {
                    let text =
                        body.layers(limit).map(|cells| formats::to_rle(&cells, ruleset, &about));
                    (format!("{cells} as RLE"), text.map_err(Into::into))
                } else {
                    let document = Document {
                        state: State { body, ruleset, generation: 0 },
                        about: (*about).clone(),
                    };
                    (
                        format!("{cells} as macrocell, since RLE would be too long"),
                        Format::Mc.text_of(&document, limit),
                    )
                }
            }
            Self::Matrix(state) => {
                let only =
                    if state.body.has_marks() { ", which holds only the live cells" } else { "" };
                let what = format!("generation {} as a matrix{only}", grouped(state.generation));
                (what, Format::Json.text_of(&Document { state, about: default() }, limit))
            }
        };
        Ok(Written { what, text: text.map_err(Failure::of("Cannot copy"))? })
    }
}

pub fn copy_cells(
    In((job, cut)): In<(Copying, Option<Area>)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let then = move |text, commands: &mut Commands| commands.run_with(hand_over, (text, cut));
    let basis = cut.map_or(Basis::Nothing, |_| Basis::Edit(grid.revision()));
    jobs.start_or_do(job.is_quick(), (COPYING, basis), job, then, &mut commands);
}

fn hand_over(
    In((Written { text, what }, cut)): In<(Written, Option<Area>)>,
    mut clipboard: Clipboard,
    mut commands: Commands,
) {
    clipboard.write(&text, &mut commands, move |outcome, commands| {
        if let Err(error) = outcome {
            let notice = Notice::problem(format!("Cannot copy {what}: {error}"));
            return commands.queue(notice.about(COPYING.name));
        }
        commands.change(|notices: &mut Notices| notices.withdraw(COPYING.name));
        commands.queue(Notice::info(format!("Copied {what}")));
        cut.into_iter().for_each(|area| commands.run_with(queue::alter, Alteration::Erase(area)));
    });
}
