//! Opens a message as a scene, and paces a GIF of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        boards::{Boards, Details, NewBoard, Origin, Placement, Reveal, Subject, new, tabs},
        edit::Editor,
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{Grid, Speed},
        view::SavedView,
    },
    export::{Crop, ExportOptions, Pacing},
    formats::Document,
    life::{Area, MemoryLimit, timeline::Recording},
    picture::{Point, Viewport},
    progress::Progress,
    writing::{self, Message, WritingError},
};

const WRITING: JobQueue = JobQueue::announced("Writing", QueuePolicy::NewestOnly);
/// The time that a message takes to arrive.
const SECONDS: f64 = 6.0;
/// The cells that are shown on each side of a message.
const MARGIN: i64 = 8;
/// The speed at which plain letters dissolve, and for how many generations a GIF shows that.
const DISSOLVING_SPEED: f64 = 8.0;
const DISSOLVING_TIME: u64 = 40;

/// Returns the board that turns into `message`, framed and paced.
pub(super) fn board_of(
    message: Message,
    limit: MemoryLimit,
    progress: &Progress,
) -> Result<NewBoard, WritingError> {
    let writing = message.write(progress)?;
    let speed = match writing.generation {
        0 => DISSOLVING_SPEED.into(),
        generation => Speed::rounded(generation as f64 / SECONDS, 2),
    };
    let details = Details {
        origin: Origin::Elsewhere,
        view: Some(SavedView::fitting(writing.area.grown(MARGIN))),
        speed: Some(speed),
        is_playing: writing.generation > 0,
        reveal: Some(Reveal::new(writing.generation, Subject::Message(message, writing.area))),
        ..default()
    };
    let Document { pattern, metadata } = writing.document();
    Ok(NewBoard { recording: Recording::new(pattern, metadata, limit), details })
}

#[derive(Serialize, Deserialize)]
struct Write(Message, MemoryLimit);

impl Job for Write {
    type Output = NewBoard;

    fn run(self, progress: &Progress) -> Result<NewBoard, JobError> {
        board_of(self.0, self.1, progress).map_err(JobError::context("Cannot write that"))
    }
}

pub fn open(
    In(message): In<Message>,
    (boards, grid): (Res<Boards>, Res<Grid>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let placement = Placement::TakeOverFrom(boards.shown().id);
    commands.change(new::withdraw_old_notices);
    jobs.enqueue(
        WRITING,
        ValidWhile::Always,
        Write(message, grid.limit()),
        move |board, commands| commands.run_with(tabs::open, (board, placement)),
    );
}

/// Has gliders build the selection, or else the whole board.
pub fn build_drawing(grid: Res<Grid>, editor: Res<Editor>, mut commands: Commands) {
    let area = editor.selected_part(&grid).unwrap_or(Area::WORLD);
    match Message::drawing(&grid.present().cells_within(area)) {
        Ok(drawing) => commands.run_with(open, drawing),
        Err(error) => commands.queue(Notice::problem(format!("Cannot build that: {error}"))),
    }
}

/// Returns the message on show, if it says all that there is to say about its board.
pub(super) fn standing_for<'a>(boards: &'a Boards, grid: &Grid) -> Option<&'a Message> {
    let reveal = boards.shown().details.reveal_in(grid)?;
    let Subject::Message(message, _) = &reveal.subject else { return None };
    (*grid.metadata() == writing::metadata_for(reveal.generation)).then_some(message)
}

/// Sets up a GIF that runs from a board's start to its message, and holds on that.
pub(super) fn pace_gif(export: &mut ExportOptions, reveal: &Reveal, area: Area) {
    const MIN_SIDE: f64 = 720.0;
    const MAX_FRAMES: u64 = 150;
    let area = area.grown(MARGIN.max(area.size().width as i64 / 10));
    let size = export.view.drawn_size_of(area.size());
    let zoom = (MIN_SIDE / size.x.max(size.y)).ceil().min(16.0);
    export.view = Viewport::new(Point::new(size.x * zoom, size.y * zoom), zoom).centred_on(area);
    export.crop = Crop::View;

    // The trails of the last gliders fade before the frame is held.
    let fading = if reveal.is_fleeting() { 0 } else { export.palette.lookback_generations() };
    let generations = reveal.generation + fading;
    let generations_per_frame = generations.div_ceil(MAX_FRAMES).max(1);
    let held_frame = generations.div_ceil(generations_per_frame);
    export.pacing = Some(Pacing { generations_per_frame, held_frame });
    (export.frames, export.frames_per_second) = match held_frame {
        0 => (Some(DISSOLVING_TIME), 10.0),
        // A GIF times its frames in hundredths of a second.
        _ => {
            (Some(held_frame + 1), 100.0 / (100.0 * SECONDS / held_frame as f64).round().min(100.0))
        }
    };
}
