//! Copying to the clipboard, as a pattern, a matrix or a link.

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
    formats::{Document, Format, Loss},
    life::{
        About, Area, Body, Boundary, Edges, LimitError, MemoryLimit, Orientation, Ruleset,
        engine::State, history::Snapshot,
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
    let document = match part.and_then(|area| edits.held_in(area, &grid)) {
        Some(held) => alone(held.clone(), &grid),
        None => part_of(&grid, part, &grid.about()),
    };
    let cut = editor.selected(&grid).filter(|_| cuts);
    commands.run_with(copy_cells, (Copying::Pattern(document), cut));
}

/// Some of a board's cells on the open plane, under its rule and in its generation.
pub fn alone(body: Body, board: &Snapshot) -> Document {
    let ruleset = Ruleset { edges: Edges::OPEN, ..board.ruleset() };
    Document { state: State { body, ruleset, generation: board.generation() }, about: default() }
}

/// A part that has all the cells is the board itself, with its edges and its comments.
fn part_of(board: &Snapshot, part: Option<Area>, about: &About) -> Document {
    let all = || board.bounds().or(board.ruleset().edges.finite_area());
    let body = board.part(part.unwrap_or(Area::WORLD));
    if part.is_some_and(|part| !all().is_some_and(|all| part.encloses(all))) {
        return alone(body, board);
    }
    let state = State { body, ruleset: board.ruleset(), generation: board.generation() };
    Document { state, about: about.clone() }
}

/// A part that is not the whole of a bounded board becomes a board with walls.
fn matrix_of(
    board: &Snapshot,
    part: Option<Area>,
    limit: MemoryLimit,
) -> Result<Document, LimitError> {
    let Some(part) = part.filter(|&part| Some(part) != board.ruleset().edges.finite_area()) else {
        return Ok(Document { state: board.state(), about: default() });
    };
    let edges = Edges::new(Boundary::Wall, part.size());
    let body = board.part(part).turned(Orientation::SAME, edges.area().min - part.min, limit)?;
    let mut document = alone(body, board);
    document.state.ruleset.edges = edges;
    Ok(document)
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

/// Nothing was copied, because a matrix would not run as the board does.
#[derive(Event, Clone)]
pub struct LossyCopy {
    pub matrix: Document,
    /// The same cells as RLE would have them.
    pub pattern: Document,
    pub loss: Loss,
}

pub fn copy_excerpt(
    In(Excerpt { area, from_start, form }): In<Excerpt>,
    (grid, playback, address): (Res<Grid>, Res<Playback>, Option<Res<Address>>),
    mut commands: Commands,
) {
    let start = from_start.then(|| Snapshot::of(&grid.capture().recording.start(), grid.limit()));
    let board = start.as_ref().unwrap_or(&grid);
    let pattern = || part_of(board, area, &grid.about());
    let copying = match (form, address) {
        (Form::Matrix, _) => match matrix_of(board, area, grid.limit()) {
            Ok(document) => match Format::Json.loss(&document, None) {
                Some(loss) if !loss.is_slight => {
                    return commands.trigger(LossyCopy {
                        matrix: document,
                        pattern: pattern(),
                        loss,
                    });
                }
                _ => Copying::Matrix(document),
            },
            Err(error) => return commands.queue(Notice::problem(format!("Cannot copy: {error}"))),
        },
        (Form::Link, Some(address)) => Copying::Link {
            document: pattern(),
            address: address.0.clone(),
            speed: playback.speed().per_second(),
            is_paused: !playback.is_playing(),
        },
        _ => Copying::Pattern(pattern()),
    };
    commands.run_with(copy_cells, (copying, None));
}

#[derive(Serialize, Deserialize)]
pub enum Copying {
    Pattern(Document),
    Matrix(Document),
    Apgcode(String),
    Link { document: Document, address: String, speed: f64, is_paused: bool },
}

impl Copying {
    fn is_quick(&self) -> bool {
        let tiles = match self {
            Self::Apgcode(_) => 0,
            Self::Pattern(document) | Self::Link { document, .. } => {
                document.state.body.tile_count().into()
            }
            Self::Matrix(Document { state, .. }) => {
                let area = state.ruleset.edges.finite_area().or(state.body.bounds());
                area.map_or(0, |area| area.size().cells() / (64 * 64))
            }
        };
        tiles <= QUICK
    }
}

#[derive(Serialize, Deserialize)]
struct WriteText(Copying, MemoryLimit);

/// Text for the clipboard, and what to call it.
#[derive(Serialize, Deserialize)]
struct Written {
    text: String,
    what: String,
}

impl Job for WriteText {
    type Output = Written;

    fn run(self, _: &Progress) -> Result<Written, Failure> {
        let Self(copying, limit) = self;
        match copying {
            Copying::Apgcode(text) => Ok(Written { text, what: "the apgcode".into() }),
            Copying::Pattern(document) => write_pattern(document, limit),
            Copying::Link { document, address, speed, is_paused } => {
                let link =
                    link::to(&address, &write_pattern(document, limit)?.text, speed, is_paused);
                let text = link.map_err(Failure::of("Cannot copy a link"))?;
                let what = format!("a link of {}", counted(text.len() as u64, "character"));
                Ok(Written { text, what })
            }
            Copying::Matrix(document) => {
                let what = format!("generation {} as a matrix", grouped(document.state.generation));
                let text =
                    Format::Json.text_of(document, limit).map_err(Failure::of("Cannot copy"))?;
                Ok(Written { text: text.trim_end().into(), what })
            }
        }
    }
}

fn write_pattern(document: Document, limit: MemoryLimit) -> Result<Written, Failure> {
    let State { body, ruleset, .. } = &document.state;
    let cells = match body.has_marks() && !ruleset.rule.afterlife.decays() {
        true => format!("the marks and {}", counted(body.population(), "live cell")),
        false => counted(body.population(), "cell"),
    };
    let format = Format::holding(&document, Some(Format::usual_for(body)), limit);
    let text = format.text_of(document, limit).map_err(Failure::of("Cannot copy"))?;
    Ok(Written { text, what: format!("{cells} as {}", format.name()) })
}

pub fn copy_cells(
    In((copying, cut)): In<(Copying, Option<Area>)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let then = move |text, commands: &mut Commands| commands.run_with(hand_over, (text, cut));
    let basis = cut.map_or(Basis::Nothing, |_| Basis::Edit(grid.revision()));
    let is_quick = copying.is_quick();
    jobs.start_or_do(
        is_quick,
        (COPYING, basis),
        WriteText(copying, grid.limit()),
        then,
        &mut commands,
    );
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
