//! Makes a puzzle from the board on show.
//!
//! The [`Draft`] is one of the board's details. [`try_out`] opens it as a puzzle on another board, and
//! the maker's win there sets its par and saves it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{attempt::PuzzleAttempt, lesson_start, saved_puzzles::SavedPuzzles};
use crate::{
    app::{
        boards::{Boards, LessonProgress, NewBoard, Placement, Purpose, tabs},
        edit::{Editor, Tool},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        settings::Settings,
        simulation::{BoardShown, Grid, Playback},
        view::{View, camera},
    },
    lessons::{Draft, Lesson},
    life::{Area, Metadata, timeline::Recording},
    progress::Progress,
    text::capitalised,
};

const TOPIC: &str = "making a puzzle";
const MEASURING_LUCK: JobQueue = JobQueue::quiet("measuring luck", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_observer(measure_luck);
    app.add_systems(Update, take_selection.run_if(resource_exists::<Marking>));
    app.add_observer(|_: On<BoardShown>, mut commands: Commands| {
        commands.remove_resource::<Marking>()
    });
}

/// While this resource exists, the next selection becomes that part of the draft.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Marking {
    Zone,
    Target,
}

/// Opens the draft's card. A lesson's board is copied first, since it cannot be edited freely.
pub fn begin(boards: Res<Boards>, grid: Res<Grid>, mut commands: Commands) {
    commands.change(|settings: &mut Settings| settings.panel_open = false);
    commands.run(super::welcome::dismiss);
    if boards.purpose().is_lesson() {
        let metadata = Metadata { annotations: grid.metadata().annotations.clone(), ..default() };
        let recording = Recording::new(grid.recording().start(), metadata, grid.limit());
        commands
            .run_with(tabs::open, (NewBoard { recording, details: default() }, Placement::Beside));
    }
    commands.run(open_card);
}

fn open_card(
    (mut boards, mut editor): (ResMut<Boards>, ResMut<Editor>),
    (mut playback, mut view): (ResMut<Playback>, ResMut<View>),
    grid: Res<Grid>,
) {
    /// The cells around the drawing that are brought into view, as room for the zone.
    const ROOM: i64 = 6;
    let details = &mut boards.shown_mut().details;
    let draft = details.draft.get_or_insert_with(Draft::default);
    // The card may open over the drawing.
    let drawing = grid.present().bounds().map(|_| camera::area_to_fit(&grid));
    if let Some(area) =
        [drawing, draft.zone, draft.target].into_iter().flatten().reduce(Area::union)
    {
        view.glide_to(area.grown(ROOM));
    }
    if editor.tool == Tool::Annotate {
        editor.set_tool(Tool::Draw);
    }
    details.shows_draft = true;
    details.is_kept = true;
    playback.pause();
}

/// Closes the card. The draft stays with the board.
pub fn close_card(mut boards: ResMut<Boards>, mut commands: Commands) {
    boards.shown_mut().details.shows_draft = false;
    commands.remove_resource::<Marking>();
}

pub fn set_draft(In(draft): In<Draft>, mut boards: ResMut<Boards>, mut notices: ResMut<Notices>) {
    boards.shown_mut().details.draft = Some(draft);
    notices.withdraw(TOPIC);
}

pub fn mark(
    In(part): In<Marking>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if editor.selected(&grid).is_none() {
        editor.set_tool(Tool::Select);
    }
    commands.insert_resource(part);
}

fn take_selection(
    (marking, boards, grid): (Res<Marking>, Res<Boards>, Res<Grid>),
    mut editor: ResMut<Editor>,
    mut commands: Commands,
) {
    if editor.tool != Tool::Select {
        return commands.remove_resource::<Marking>();
    }
    let area = editor.selected(&grid).filter(|_| !editor.is_pressed());
    if let Some(draft) = boards.shown().details.draft.clone().filter(|_| area.is_some()) {
        let draft = match *marking {
            Marking::Zone => Draft { zone: area, ..draft },
            Marking::Target => Draft { target: area, ..draft },
        };
        editor.set_tool(Tool::Draw);
        commands.run_with(set_draft, draft);
    }
}

/// Opens the draft as a puzzle for its maker to solve, or says what it lacks.
pub fn try_out(boards: Res<Boards>, grid: Res<Grid>, mut commands: Commands) {
    let Some(draft) = &boards.shown().details.draft else { return };
    commands.change(|notices: &mut Notices| notices.withdraw(TOPIC));
    match draft.to_puzzle(grid.present(), &grid.metadata().annotations) {
        Ok(puzzle) => {
            let progress = LessonProgress { is_trial: true, ..default() };
            commands.run_with(lesson_start::show_board, (Lesson::Puzzle(puzzle), progress));
        }
        Err(error) => {
            commands.queue(Notice::problem(capitalised(&error.to_string())).with_topic(TOPIC))
        }
    }
}

/// Finds out how often luck wins the puzzle on show, if the user has made it.
fn measure_luck(
    _: On<BoardShown>,
    (boards, saved, grid): (Res<Boards>, Res<SavedPuzzles>, Res<Grid>),
    mut jobs: ResMut<Jobs>,
) {
    if let Purpose::Lesson(lesson @ Lesson::Puzzle(puzzle), progress) = boards.purpose()
        && (progress.is_trial || saved.made_copy_of(puzzle).is_some())
    {
        let valid_while = ValidWhile::SameBoard(grid.revision());
        jobs.enqueue(MEASURING_LUCK, valid_while, MeasureLuck(lesson.clone()), |luck, commands| {
            commands.change(move |attempt: &mut PuzzleAttempt| attempt.luck = luck)
        });
    }
}

#[derive(Serialize, Deserialize)]
struct MeasureLuck(Lesson);

impl Job for MeasureLuck {
    type Output = Option<f64>;

    fn run(self, progress: &Progress) -> Result<Option<f64>, JobError> {
        Ok(self.0.puzzles().first().map(|puzzle| puzzle.random_win_rate(progress)))
    }
}
