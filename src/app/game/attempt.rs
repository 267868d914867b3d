//! Sets up a puzzle's board, and keeps track of what the player has placed on it.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    analysis::{Census, Object},
    app::{
        boards::{Boards, Details, LessonProgress, NewBoard, Purpose, PuzzleHelp},
        edit::{EditRequest, Editor, Stamp, annotating, queue::request_edit},
        jobs::Revision,
        request::Request,
        simulation::{BoardShown, Grid, playback},
        view::SavedView,
    },
    lessons::{GoalProgress, Lesson, Puzzle, Verdict},
    life::{Area, Cells, MemoryLimit, Metadata, Offset, timeline::Recording},
};

pub fn plugin(app: &mut App) {
    app.add_observer(follow_shown_board);
}

/// A resource that exists while a puzzle is on show.
#[derive(Resource)]
pub struct PuzzleAttempt {
    pub puzzle: Arc<Puzzle>,
    /// The player's cells at generation 0, or the cells that they have marked in a prediction.
    pub placed: Cells,
    /// Whether the player is the puzzle's maker, who has to win it before it can be shared.
    pub is_trial: bool,
    /// The share of random placements that win, once it has been measured for the maker.
    pub luck: Option<f64>,
    pub meter: GoalProgress,
    /// The seconds since the verdict was shown, or `None` until the run reaches it.
    pub verdict_shown_for: Option<f32>,
    pub(super) verdict: Option<Verdict>,
    /// The revision of the board that `placed` and `meter` were read from.
    read_at: Option<Revision>,
    /// The place and the heading of each spaceship that the puzzle begins with.
    pub spaceships: Vec<(Area, Offset)>,
    /// The seconds for which this run has played.
    pub(super) seconds_played: f32,
}

impl PuzzleAttempt {
    pub fn has_fresh_verdict(&self) -> bool {
        self.verdict_shown_for.is_some_and(|seconds| seconds < 0.3)
    }

    pub fn shown_verdict(&self) -> Option<&Verdict> {
        self.verdict_shown_for.and(self.verdict.as_ref())
    }

    pub fn has_won(&self) -> bool {
        self.shown_verdict().is_some_and(|verdict| verdict.won)
    }
}

pub(super) fn board_of(
    puzzle: Arc<Puzzle>,
    progress: LessonProgress,
    limit: MemoryLimit,
) -> NewBoard {
    NewBoard {
        recording: Recording::new(
            puzzle.pattern_with(&default()),
            Metadata { annotations: puzzle.annotations.clone(), ..Metadata::named(&puzzle.title) },
            limit,
        ),
        details: Details {
            view: Some(SavedView::fitting(puzzle.board.bounds)),
            speed: Some(puzzle.speed.into()),
            purpose: Purpose::Lesson(Lesson::Puzzle(puzzle), progress),
            ..default()
        },
    }
}

fn follow_shown_board(_: On<BoardShown>, boards: Res<Boards>, mut commands: Commands) {
    let Purpose::Lesson(Lesson::Puzzle(puzzle), progress) = boards.purpose() else {
        return commands.remove_resource::<PuzzleAttempt>();
    };
    commands.insert_resource(PuzzleAttempt {
        puzzle: puzzle.clone(),
        placed: default(),
        is_trial: progress.is_trial,
        luck: None,
        meter: default(),
        verdict_shown_for: None,
        verdict: None,
        read_at: None,
        spaceships: spaceships_of(puzzle),
        seconds_played: 0.0,
    });
}

fn spaceships_of(puzzle: &Puzzle) -> Vec<(Area, Offset)> {
    /// A census of a larger board would hold up the frame.
    const MAX_CELLS: u64 = 500;
    if puzzle.board.live.population() > MAX_CELLS || puzzle.is_prediction() {
        return Vec::new();
    }
    let heading =
        |ship: &Object| Some((Area::bounding(ship.cells_at(0))?, ship.cycle().displacement));
    Census::take(&puzzle.pattern_with(&default()), 4, u64::MAX)
        .spaceships()
        .filter_map(heading)
        .collect()
}

/// Reads the player's cells and the progress towards the goal from the board.
pub(super) fn read_board(
    mut attempt: ResMut<PuzzleAttempt>,
    grid: Res<Grid>,
    mut editor: ResMut<Editor>,
) {
    /// Measuring the progress on a larger board would hold up the frame.
    const MAX_TILES: u64 = 256;
    let read_at = attempt.read_at;
    if read_at == Some(grid.revision()) || grid.is_seeking_unseen() {
        return;
    }
    if read_at.is_none_or(|read_at| read_at.edit != grid.revision().edit) {
        let placed = grid.recording().start().cells.planes_within(attempt.puzzle.build_area);
        let placed = placed.occupied().without(&attempt.puzzle.board.occupied());
        if placed != attempt.placed {
            attempt.placed = placed;
            attempt.verdict = None;
        }
    }
    // A player who comes back to a stamp that they have placed expects to move it, not to draw on it.
    if read_at.is_none() && editor.stamp.is_none() {
        let stamps = attempt.puzzle.stamps.iter().map(|entry| entry.pattern().live().into_owned());
        let mut stamps = stamps
            .filter(|cells| cells.population() == attempt.placed.population())
            .filter_map(Stamp::new);
        stamps.any(|stamp| editor.take_up(stamp, &attempt.placed));
    }
    if grid.present().tile_count() <= MAX_TILES {
        attempt.meter = attempt.puzzle.goal_progress(&attempt.placed, &grid.present().pattern());
    }
    attempt.read_at = Some(grid.revision());
}

/// Puts `cells` on the puzzle's board, in place of the player's.
pub fn place(In(cells): In<Cells>, attempt: Res<PuzzleAttempt>, mut commands: Commands) {
    commands.run_with(playback::seek, 0);
    commands.change(|editor: &mut Editor| editor.set_stamp(None));
    match attempt.puzzle.is_prediction() {
        true => commands.run_with(annotating::set_rings, cells),
        false => commands.run_with(
            request_edit,
            EditRequest::Swap { erase: attempt.placed.clone(), draw: cells },
        ),
    }
}

pub fn set_help(In(help): In<PuzzleHelp>, mut boards: ResMut<Boards>) {
    if let Purpose::Lesson(_, progress) = &mut boards.shown_mut().details.purpose {
        progress.help = help;
    }
}
