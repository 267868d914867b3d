//! Edits take effect in the order asked: a small one at once, and a large one as a job, for which
//! the board and any later edits wait.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    motion::{LiftedCells, Motion},
    request::{ComputeEdit, ComputedEdit, EditRequest},
    restrictions::Restrictions,
    selection::SelectionMoved,
};
use crate::{
    app::{
        jobs::{JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{BoardReplaced, Grid, Playback},
    },
    life::{
        Area, CellStore,
        timeline::{EditId, UndoStep},
    },
};

const LANE: JobQueue = JobQueue::announced("Editing", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.init_resource::<EditQueue>().add_systems(Update, proceed);
    app.add_observer(|_: On<BoardReplaced>, mut edits: ResMut<EditQueue>| *edits = default());
}

/// A move of the selection did not happen. Its cells are still in this area.
#[derive(Event)]
pub struct MoveRefused(pub Area);

#[derive(Event)]
pub struct EdgesChanged;

/// An edit has changed the board.
#[derive(Event)]
pub struct Edited {
    /// Whether it brought in cells from elsewhere.
    pub is_stamp: bool,
}

#[derive(Resource, Default)]
pub struct EditQueue {
    /// At warp the board waits for a stroke, which would otherwise be gone before it is seen.
    pub(super) is_mid_stroke: bool,
    waiting: VecDeque<EditRequest>,
    active: Option<Active>,
    /// It holds only until the board changes in another way.
    lifted: Option<(Revision, LiftedCells)>,
    /// Where the selection is after hexagons have turned in it. It may take in cells that it has
    /// not lifted.
    loose_frame: Option<Area>,
    /// Whether the stroke in hand has changed anything yet.
    stroke_has_begun: bool,
    /// The work that the last nudge did.
    last_nudge: Option<EditId>,
    /// The board as it was just after a move was undone or redone.
    pub(super) retraced: Option<Revision>,
}

/// The edit that is being worked out.
struct Active {
    is_paint: bool,
    is_stamp: bool,
    moved: Option<(Area, Motion)>,
}

impl EditQueue {
    pub fn is_busy(&self) -> bool {
        self.active.is_some()
    }

    pub fn cancel(&mut self, jobs: &mut Jobs) {
        jobs.cancel(LANE);
        self.waiting.clear();
    }

    /// The cells of a selection in `area`, if they are not simply all that lie there.
    pub fn selected_cells_in(&self, area: Area, grid: &Grid) -> Option<&CellStore> {
        let (revision, lifted) = self.lifted.as_ref().filter(|_| self.loose_frame == Some(area))?;
        (*revision == grid.revision()).then_some(&lifted.cells)
    }

    /// The job that would carry out `alteration` now. A selection that stands still has one only
    /// while it holds the cells that it was moved with, or taken back with.
    pub fn preview(&self, alteration: EditRequest, grid: &Grid) -> Option<ComputeEdit> {
        let again = matches!(alteration, EditRequest::Move { again: true, .. });
        let lifted = self.lifted.as_ref().filter(|lifted| again && lifted.0 == grid.revision());
        let lifted = lifted.filter(|_| alteration.is_quick(grid)).map(|lifted| lifted.1.clone());
        let stands_still = matches!(alteration, EditRequest::Move { motion: Motion::Nudge(_), .. });
        let is_retraced = self.retraced == Some(grid.revision());
        (lifted.is_some() || is_retraced || !stands_still).then(|| ComputeEdit {
            request: alteration,
            board: (*grid).clone(),
            lifted,
            limit: grid.limit(),
        })
    }
}

pub fn request_edit(
    In(alteration): In<EditRequest>,
    mut edits: ResMut<EditQueue>,
    mut commands: Commands,
) {
    edits.waiting.push_back(alteration);
    commands.run(proceed);
}

fn proceed(
    mut edits: ResMut<EditQueue>,
    mut jobs: ResMut<Jobs>,
    mut playback: ResMut<Playback>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    playback.is_held = jobs.is_running(LANE) || edits.is_mid_stroke && playback.speed().is_warp();
    if jobs.is_running(LANE) {
        return;
    }
    // An edit that is still active never landed.
    if let Some((from, _)) = edits.active.take().and_then(|active| active.moved) {
        edits
            .waiting
            .retain(|edit| matches!(edit, EditRequest::Paint { .. } | EditRequest::Place(..)));
        commands.trigger(MoveRefused(from));
    }
    let Some(alteration) = edits.waiting.pop_front() else { return };
    let (moved, again) = match alteration {
        EditRequest::Move { from, motion, again } => (Some((from, motion)), again),
        EditRequest::Erase(area) => (None, edits.selected_cells_in(area, &grid).is_some()),
        _ => (None, false),
    };
    edits.last_nudge.take_if(|_| !again || !matches!(moved, Some((_, Motion::Nudge(_)))));
    let lifted = edits.lifted.take().filter(|lifted| again && lifted.0 == grid.revision());
    edits.loose_frame.take_if(|_| lifted.is_none());
    edits.stroke_has_begun &= matches!(alteration, EditRequest::Paint { is_first: false, .. });
    edits.active = Some(Active {
        is_paint: matches!(alteration, EditRequest::Paint { .. }),
        is_stamp: matches!(alteration, EditRequest::Place(..)),
        moved,
    });

    let is_quick = alteration.is_quick(&grid);
    let (board, lifted) = (grid.clone(), lifted.map(|lifted| lifted.1));
    let job = ComputeEdit { request: alteration, board, lifted, limit: grid.limit() };
    let then = |altered, commands: &mut Commands| {
        commands.run_with(land, altered);
        commands.run(proceed);
    };
    jobs.start_or_run_now(
        is_quick,
        (LANE, ValidWhile::SameGeneration(grid.revision())),
        job,
        then,
        &mut commands,
    );
    commands.run(proceed);
}

fn land(
    In((altered, lifted)): In<(ComputedEdit, Option<LiftedCells>)>,
    mut edits: ResMut<EditQueue>,
    mut grid: ResMut<Grid>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    let (depth, work) = (grid.edits_before_present(), grid.last_edit_by(u64::MAX));
    let has_later_edits = grid.last_edit_by(grid.generation()) != work;
    let is_continued = edits.stroke_has_begun || edits.last_nudge == Some(work);
    let step = if is_continued { UndoStep::Continued } else { UndoStep::New };
    match altered {
        ComputedEdit::Patch { erase, draw } if erase.is_empty() && draw.is_empty() => {}
        ComputedEdit::Patch { erase, draw } => {
            if let Some(why) =
                restrictions.and_then(|limits| limits.objection(&grid, &erase, &draw.live))
            {
                return commands.queue(Notice::info(why));
            }
            grid.patch(erase, draw, step);
            edits.stroke_has_begun = edits.active.as_ref().is_some_and(|active| active.is_paint);
        }
        ComputedEdit::Whole { .. } if restrictions.is_some() => {
            return commands.queue(Notice::info(Restrictions::OUTSIDE));
        }
        ComputedEdit::Whole { state, board, left_out } => {
            if state.ruleset.edges != grid.ruleset().edges {
                commands.trigger(EdgesChanged);
            }
            grid.replace(*state, board, step);
            if let Some(left_out) = left_out {
                commands.queue(Notice::info(format!("{left_out}. Undo brings them back")));
            }
        }
    }
    if grid.last_edit_by(u64::MAX) != work {
        commands.trigger(Edited { is_stamp: edits.active.iter().any(|active| active.is_stamp) });
        if let Some((from, motion)) = edits.active.as_ref().and_then(|active| active.moved) {
            let cells = lifted.as_ref().and_then(|lifted| lifted.cells.bounds());
            let (to, work) = (motion.frame_after(from, cells), grid.last_edit_by(u64::MAX));
            let is_skewed = matches!(motion, Motion::Turn(turn) if !turn.keeps_rectangles());
            edits.loose_frame = (is_skewed || edits.loose_frame.is_some()).then_some(to);
            edits.last_nudge = matches!(motion, Motion::Nudge(_)).then_some(work);
            commands.trigger(SelectionMoved { from, to, motion, step, work });
        }
        let lost_old = (grid.edits_before_present() <= depth)
            .then_some("The oldest steps of undo were let go, to make room");
        let cut_off =
            has_later_edits.then_some("This replaces your later edits. Undo brings them back");
        lost_old.into_iter().chain(cut_off).for_each(|told| commands.queue(Notice::info(told)));
    }
    (edits.active, edits.lifted) = (None, lifted.map(|lifted| (grid.revision(), lifted)));
}
