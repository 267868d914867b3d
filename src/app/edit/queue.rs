//! Applies edits in the order in which they were requested. A small edit is applied at once. A
//! large one is computed by a job, for which the board and any later edits wait.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    annotation_change::AnnotationChange,
    compute::{ComputeEdit, ComputedEdit},
    motion::{LiftedCells, Motion},
    press::PressState,
    request::EditRequest,
    restrictions::Restrictions,
    selection::{Selection, SelectionMoved},
};
use crate::{
    app::{
        jobs::{JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::Grid,
    },
    life::{
        Area, CellStore,
        timeline::{EditId, UndoStep},
    },
};

pub const EDITS: JobQueue = JobQueue::announced("Editing", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.init_resource::<EditQueue>().add_systems(Update, start_next_edit);
}

/// A move of the selection did not happen. Its cells are still in this area.
#[derive(Event)]
pub struct MoveRefused(pub Area);

#[derive(Event)]
pub struct EdgesChanged;

/// An edit has changed the board.
#[derive(Event)]
pub struct Edited {
    /// Whether the edit brought in cells from elsewhere.
    pub is_stamp: bool,
}

#[derive(Resource, Default)]
pub struct EditQueue {
    waiting: VecDeque<EditRequest>,
    state: QueueState,
    press: PressState,
    /// What the active edit, or else the last one, does to the annotations.
    annotation_change: AnnotationChange,
}

/// What the queue is doing, or else what the last edit has left for the next one.
#[derive(Default)]
enum QueueState {
    /// The next edit starts afresh.
    #[default]
    Idle,
    /// A stroke has changed the board, and its further segments join the same step of undo.
    AfterStroke,
    /// The selection has moved, and a further move takes the same cells along.
    AfterMove(FinishedMove),
    /// An edit is being computed.
    Computing(ActiveEdit),
}

struct FinishedMove {
    lifted: LiftedCells,
    /// The board just after the move. `lifted` holds only until the board changes in another way.
    revision: Revision,
    series: MoveSeries,
}

/// What successive moves of one selection pass on to each other.
#[derive(Clone, Copy, Default)]
struct MoveSeries {
    /// Where the selection is once hexagons have been turned in it. That area may take in cells
    /// that the selection has not lifted.
    area_after_hex_turn: Option<Area>,
    /// The edit that the last move made, if it was a nudge. A further nudge is undone with it.
    last_nudge: Option<EditId>,
}

/// What is needed of a request when its edit is applied.
#[derive(Clone, Copy)]
enum ActiveEdit {
    Stroke { has_changed_board: bool },
    Stamp,
    Move { from: Area, motion: Motion, series: MoveSeries },
    Other,
}

impl EditQueue {
    pub fn is_busy(&self) -> bool {
        matches!(self.state, QueueState::Computing(_))
    }

    pub fn cancel(&mut self, jobs: &mut Jobs) {
        jobs.cancel(EDITS);
        self.waiting.clear();
        self.press = PressState::Over;
    }

    /// Makes the next edit start afresh, even if it moves the same selection again.
    pub(super) fn end_series(&mut self) {
        if !self.is_busy() {
            self.state = QueueState::Idle;
        }
    }

    pub(super) fn begin_press(&mut self) {
        self.press = PressState::After(self.waiting.len() + usize::from(self.is_busy()));
    }

    /// Drops the requests of the last press, and takes back what they have changed.
    pub(super) fn revert_press(&mut self, grid: &mut Grid, jobs: &mut Jobs) {
        match std::mem::take(&mut self.press) {
            PressState::After(0) => self.cancel(jobs),
            PressState::After(earlier) => {
                self.waiting.truncate(earlier - usize::from(self.is_busy()))
            }
            PressState::Changed(log, last_edit) if grid.last_edit() == last_edit => {
                self.cancel(jobs);
                grid.restore_log(log);
            }
            PressState::Changed(..) | PressState::Over => {}
        }
    }

    /// Returns the cells of the selection in `area`, if they are not simply all that lie there.
    pub fn selected_cells_in(&self, area: Area, grid: &Grid) -> Option<&CellStore> {
        let last_move = self.last_move_on(grid)?;
        (last_move.series.area_after_hex_turn == Some(area)).then_some(&last_move.lifted.cells)
    }

    /// Returns the generations by which `selection` has been advanced since the board last changed
    /// in another way.
    pub fn selection_age(&self, selection: &Selection, grid: &Grid) -> i64 {
        self.last_move_on(grid).filter(|_| selection.is_moved()).map_or(0, |last| last.lifted.age)
    }

    /// Returns the job that would compute `request` now, for a preview. A selection that stands
    /// where it was moved to has a preview only while it still holds the cells that it lifted.
    pub fn preview(&self, request: EditRequest, grid: &Grid) -> Option<ComputeEdit> {
        let EditRequest::Move { motion, follows_move: true, .. } = request else {
            return Some(ComputeEdit::new(request, None, grid));
        };
        // Copying many lifted cells in every frame would be felt.
        let last_move = self.last_move_on(grid).filter(|_| request.is_quick(grid.present()));
        let lifted = last_move.map(|last| last.lifted.clone());
        (lifted.is_some() || !motion.is_nudge()).then(|| ComputeEdit::new(request, lifted, grid))
    }

    /// Returns the last move, if nothing has changed the board since.
    fn last_move_on(&self, grid: &Grid) -> Option<&FinishedMove> {
        match &self.state {
            QueueState::AfterMove(last) if last.revision == grid.revision() => Some(last),
            _ => None,
        }
    }

    /// Goes to the state of computing `request`, and returns the lifted cells that it acts on.
    fn begin(&mut self, request: &EditRequest, grid: &Grid) -> Option<LiftedCells> {
        let acts_on_lifted = match *request {
            EditRequest::Move { follows_move, .. } => {
                follows_move && self.last_move_on(grid).is_some()
            }
            EditRequest::Erase(area) => self.selected_cells_in(area, grid).is_some(),
            _ => false,
        };
        let last_change = acts_on_lifted.then(|| std::mem::take(&mut self.annotation_change));
        self.annotation_change =
            AnnotationChange::of(request, last_change, &grid.metadata().annotations);
        let active = match (request, &self.state) {
            (&EditRequest::Paint { starts_stroke, .. }, state) => ActiveEdit::Stroke {
                has_changed_board: !starts_stroke && matches!(state, QueueState::AfterStroke),
            },
            (EditRequest::Place(..) | EditRequest::Swap { .. }, _) => ActiveEdit::Stamp,
            (
                &EditRequest::Move { from, motion, follows_move: true },
                QueueState::AfterMove(last),
            ) => {
                let series = MoveSeries {
                    area_after_hex_turn: last.series.area_after_hex_turn.filter(|_| acts_on_lifted),
                    last_nudge: last.series.last_nudge.filter(|_| motion.is_nudge()),
                };
                ActiveEdit::Move { from, motion, series }
            }
            (&EditRequest::Move { from, motion, .. }, _) => {
                ActiveEdit::Move { from, motion, series: default() }
            }
            _ => ActiveEdit::Other,
        };
        match std::mem::replace(&mut self.state, QueueState::Computing(active)) {
            QueueState::AfterMove(last) if acts_on_lifted => Some(last.lifted),
            _ => None,
        }
    }

    /// Leaves the state of computing an edit that failed, was cancelled or was forbidden.
    fn abandon(&mut self, active: ActiveEdit, commands: &mut Commands) {
        self.press.count_earlier_edit();
        self.state = match active {
            ActiveEdit::Stroke { has_changed_board: true } => QueueState::AfterStroke,
            _ => QueueState::Idle,
        };
        if let ActiveEdit::Move { from, .. } = active {
            // The other requests were meant for a selection that is not where they expect it.
            self.waiting.retain(|request| {
                matches!(request, EditRequest::Paint { .. } | EditRequest::Place(..))
            });
            self.press = PressState::Over;
            commands.trigger(MoveRefused(from));
        }
    }
}

impl ActiveEdit {
    fn undo_step(self, grid: &Grid) -> UndoStep {
        match self {
            Self::Stroke { has_changed_board: true } => UndoStep::Continued,
            Self::Move { series, .. } if series.last_nudge == Some(grid.revision().edit) => {
                UndoStep::Continued
            }
            _ => UndoStep::New,
        }
    }
}

pub fn request_edit(
    In(request): In<EditRequest>,
    mut queue: ResMut<EditQueue>,
    mut commands: Commands,
) {
    if !matches!(
        request,
        EditRequest::Paint { .. } | EditRequest::Place(..) | EditRequest::Swap { .. }
    ) {
        queue.press = PressState::Over;
    }
    queue.waiting.push_back(request);
    commands.run(start_next_edit);
}

pub fn start_next_edit(
    mut queue: ResMut<EditQueue>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if jobs.has_active_job(EDITS) {
        return;
    }
    // With no job running, an edit that is still active will never be applied.
    if let QueueState::Computing(active) = queue.state {
        queue.abandon(active, &mut commands);
    }
    let Some(request) = queue.waiting.pop_front() else { return };
    let lifted = queue.begin(&request, &grid);
    let is_quick = request.is_quick(grid.present());
    jobs.enqueue_or_run_now(
        is_quick,
        (EDITS, ValidWhile::SameGeneration(grid.revision())),
        ComputeEdit::new(request, lifted, &grid),
        |computed, commands: &mut Commands| {
            commands.run_with(finish_edit, computed);
            commands.run(start_next_edit);
        },
        &mut commands,
    );
    // A quick edit that fails skips the callback above, so the queue is restarted here too.
    commands.run(start_next_edit);
}

/// Applies the active edit, now that it has been computed, and leaves its state for the next.
fn finish_edit(
    In((edit, lifted)): In<(ComputedEdit, Option<LiftedCells>)>,
    mut queue: ResMut<EditQueue>,
    mut grid: ResMut<Grid>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    let QueueState::Computing(active) = queue.state else { return };
    if let Some(reason) =
        restrictions.as_ref().and_then(|own| own.why_forbidden(&edit, grid.present()))
    {
        commands.queue(Notice::info(reason));
        return queue.abandon(active, &mut commands);
    }
    let undo_step = active.undo_step(&grid);
    let changes_board = !edit.is_empty();
    let precedes_press = queue.press.count_earlier_edit();
    if changes_board {
        let apply = |grid: &mut Grid| apply_to_grid(edit, undo_step, grid, &mut commands);
        if precedes_press {
            apply(&mut grid)
        } else {
            queue.press.record(&mut grid, apply)
        }
        commands.trigger(Edited { is_stamp: matches!(active, ActiveEdit::Stamp) });
    }
    // A puzzle's annotations are its maker's, and stay where they are.
    if restrictions.is_none() && !matches!(queue.annotation_change, AnnotationChange::None) {
        let annotations = queue.annotation_change.apply_to(grid.metadata().annotations.clone());
        grid.annotate(annotations, if changes_board { UndoStep::Continued } else { UndoStep::New });
    }
    queue.state = match (active, lifted) {
        (ActiveEdit::Stroke { has_changed_board }, _) if has_changed_board || changes_board => {
            QueueState::AfterStroke
        }
        (ActiveEdit::Move { from, motion, mut series }, Some(lifted)) => {
            if changes_board {
                let to = motion.selection_after(from, lifted.cells.bounds());
                let has_turned_hexagons =
                    motion.turns_hexagons() || series.area_after_hex_turn.is_some();
                series.area_after_hex_turn = has_turned_hexagons.then_some(to);
                let edit = grid.last_edit();
                series.last_nudge = motion.is_nudge().then_some(edit);
                commands.trigger(SelectionMoved { from, to, motion, undo_step, edit });
            }
            QueueState::AfterMove(FinishedMove { lifted, revision: grid.revision(), series })
        }
        _ => QueueState::Idle,
    };
}

/// Changes the grid, and tells the user of anything that the change has cost.
fn apply_to_grid(
    edit: ComputedEdit,
    undo_step: UndoStep,
    grid: &mut Grid,
    commands: &mut Commands,
) {
    let times_trimmed = grid.log().times_trimmed();
    let has_later_edits = grid.last_edit_by(grid.generation()) != grid.last_edit();
    match edit {
        ComputedEdit::Patch { erase, draw } => grid.patch(erase, draw, undo_step),
        ComputedEdit::Whole { pattern, board, left_out } => {
            if pattern.edges != grid.ruleset().edges {
                commands.trigger(EdgesChanged);
            }
            grid.replace(*pattern, board, undo_step);
            if let Some(left_out) = left_out {
                commands.queue(Notice::info(format!("{left_out}. Undo brings them back")));
            }
        }
    }
    if grid.log().times_trimmed() != times_trimmed {
        commands.queue(Notice::info("The oldest steps of undo were let go, to make room"));
    }
    if has_later_edits {
        commands.queue(Notice::info("This replaces your later edits. Undo brings them back"));
    }
}
