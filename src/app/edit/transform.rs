//! The commands that act on the stamp if there is one, and otherwise on the selection.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    editor::Editor,
    gestures::{move_selection, press, release},
    motion::Motion,
    queue::request_edit,
    request::EditRequest,
    restrictions::Restrictions,
    stamp::{AgeStamp, Stamp},
};
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{Grid, playback},
        view::View,
    },
    life::{Area, Pos, timeline::Snapshot},
    progress::Progress,
};

const AGEING: JobQueue = JobQueue::announced("Advancing the stamp", QueuePolicy::NewestOnly);
const SHRINKING: JobQueue = JobQueue::announced("Shrinking the selection", QueuePolicy::NewestOnly);

pub fn move_stamp_or_selection(
    In(motion): In<Motion>,
    mut editor: ResMut<Editor>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    match (&mut editor.stamp, motion) {
        (Some(stamp), Motion::Turn(turn)) if restrictions.is_some() => {
            commands.run_with(update_placed_stamp, stamp.clone());
            stamp.turn_in_place(turn);
        }
        (Some(stamp), Motion::Turn(turn)) => stamp.orientation = stamp.orientation.then(turn),
        (Some(stamp), Motion::Shift(by) | Motion::Nudge(by)) => stamp.nudge = stamp.nudge + by,
        (Some(_), Motion::Advance) => commands.run_with(age_stamp, 1),
        (Some(_), Motion::Rewind) => commands.run_with(age_stamp, -1),
        (None, _) => commands.run_with(move_selection, motion),
    }
}

/// In a puzzle, gives the copy of the stamp that was just placed the stamp's new shape. A pointer
/// that has gone elsewhere in the zone is choosing a place for another copy.
fn update_placed_stamp(
    In(before): In<Stamp>,
    editor: Res<Editor>,
    (grid, restrictions): (Res<Grid>, Option<Res<Restrictions>>),
    mut commands: Commands,
) {
    let Some((stamp, at)) = editor.stamp.as_ref().zip(editor.placed_at) else { return };
    let Some(restrictions) = restrictions else { return };
    let zone = restrictions.zone;
    let cells_of = |stamp: &Stamp| {
        let at = stamp.kept_within(zone, at);
        let fits = zone.encloses(stamp.placed_area(stamp.bounds, at));
        Some(stamp.placed(at, grid.limit()).ok().filter(|_| fits)?.live_within(zone))
    };
    let Some((erase, draw)) = cells_of(&before).zip(cells_of(stamp)) else { return };
    let is_on_board = erase.without(&restrictions.placed_at_start(&grid)).is_empty();
    if is_on_board && editor.pointer.is_none_or(|cell| cell == at || !zone.contains(cell)) {
        commands.run_with(playback::seek, 0);
        commands.run_with(request_edit, EditRequest::Swap { erase, draw });
    }
}

/// In a puzzle, turns the stamp as its nearest copy on the board is turned. An undone turn would
/// otherwise leave the stamp's arrow pointing one way, and that copy flying another.
pub(super) fn follow_placed_stamp(
    editor: ResMut<Editor>,
    (grid, restrictions): (Res<Grid>, Option<Res<Restrictions>>),
) {
    let Editor { stamp: Some(stamp), placed_at: Some(at), .. } = editor.into_inner() else {
        return;
    };
    if let Some(restrictions) = restrictions {
        *at = stamp.turn_as_copy_in(&restrictions.placed_at_start(&grid), *at).unwrap_or(*at);
    }
}

/// Advances the stamp by so many generations, or takes it back if they are negative.
fn age_stamp(
    In(generations): In<i64>,
    editor: Res<Editor>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let Some(stamp) = editor.stamp.clone() else { return };
    let job = AgeStamp {
        age: stamp.age + generations,
        stamp,
        rule: grid.ruleset().rule,
        generation: grid.generation(),
        limit: grid.limit(),
    };
    let then = |aged, commands: &mut Commands| commands.run_with(take_aged_stamp, aged);
    jobs.enqueue_or_run_now(job.is_quick(), (AGEING, ValidWhile::Always), job, then, &mut commands);
}

fn take_aged_stamp(In(aged): In<Stamp>, mut editor: ResMut<Editor>, mut commands: Commands) {
    if let Some(stamp) = &mut editor.stamp {
        commands.run_with(update_placed_stamp, stamp.clone());
        stamp.take_cells_from(aged);
    }
}

/// Moves the top-left corner of the stamp or the selection to a cell.
pub fn move_corner_to(
    In(corner): In<Pos>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    editor.pin_stamp(corner);
    if let Some(area) = editor.selected(&grid).filter(|_| editor.stamp.is_none()) {
        commands.run_with(move_selection, Motion::Shift(corner - area.min));
    }
}

pub fn bring_held_into_view(editor: Res<Editor>, grid: Res<Grid>, mut view: ResMut<View>) {
    if let Some(area) = editor.held_area(&grid) {
        view.bring_into_view(area);
    }
}

pub fn place_stamp(editor: Res<Editor>, grid: Res<Grid>, mut commands: Commands) {
    let is_pinned = editor.stamp.as_ref().is_some_and(Stamp::is_pinned);
    let pinned_area = editor.held_area(&grid).filter(|_| is_pinned);
    if let Some(at) = pinned_area.map(Area::centre).or(editor.pointer) {
        commands.run_with(press, at);
        commands.run_with(release, at);
    }
}

pub fn delete_selection(editor: Res<Editor>, grid: Res<Grid>, mut commands: Commands) {
    if let Some(area) = editor.selected(&grid) {
        commands.run_with(request_edit, EditRequest::Erase(area));
    }
}

/// Finds the bounds and the number of the cells that lie in an area.
#[derive(Serialize, Deserialize)]
pub struct MeasureArea {
    board: Snapshot,
    area: Area,
}

impl MeasureArea {
    /// Returns the job, and whether it can be done within a frame.
    pub fn new(board: &Snapshot, area: Area) -> (Self, bool) {
        (Self { board: board.clone(), area }, EditRequest::Erase(area).is_quick(board))
    }
}

impl Job for MeasureArea {
    type Output = (Option<Area>, u128);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let cells = self.board.cells_within(self.area);
        Ok((cells.bounds(), cells.population()))
    }
}

pub fn shrink_selection(
    editor: Res<Editor>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let Some(area) = editor.selected(&grid) else { return };
    let (job, is_quick) = MeasureArea::new(grid.present(), area);
    let then = |(bounds, _), commands: &mut Commands| match bounds {
        Some(area) => commands.change(move |editor: &mut Editor| editor.selection.change_to(area)),
        None => commands.queue(Notice::info("The selection has no live cells to shrink to")),
    };
    jobs.enqueue_or_run_now(
        is_quick,
        (SHRINKING, ValidWhile::SameEdit(grid.revision())),
        job,
        then,
        &mut commands,
    );
}
