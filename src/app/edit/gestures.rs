//! What pressing, dragging and releasing the pointer do with the current tool or stamp.

use bevy::prelude::*;

use super::{
    annotating::{self, AnnotationDrag},
    brush::Brush,
    editor::{EditGesture, Editor, Stroke, Tool},
    motion::Motion,
    queue::{EditQueue, request_edit},
    request::EditRequest,
    restrictions::Restrictions,
    selection::SelectedRegion,
    stamp::Stamp,
};
use crate::{
    app::{
        notices::Notice,
        request::Request,
        simulation::{Grid, Playback, playback},
        view::View,
    },
    life::{CellState, Cells, Offset, Pos},
};

/// The pointer has been pressed away from a pinned stamp, which now follows it again.
#[derive(Event)]
pub struct StampUnpinned;

/// The pointer has been pressed on a cell.
pub fn press(In(cell): In<Pos>, mut commands: Commands) {
    commands.run_with(begin_gesture, Press { cell, draws_straight_line: false });
}

/// The pointer has been pressed on a cell, with the key for a straight line held.
pub fn press_for_line(In(cell): In<Pos>, mut commands: Commands) {
    commands.run_with(begin_gesture, Press { cell, draws_straight_line: true });
}

struct Press {
    cell: Pos,
    draws_straight_line: bool,
}

fn begin_gesture(
    In(Press { cell, draws_straight_line }): In<Press>,
    mut editor: ResMut<Editor>,
    mut queue: ResMut<EditQueue>,
    (grid, view): (Res<Grid>, Res<View>),
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    queue.begin_press();
    if editor.tool == Tool::Annotate && editor.stamp.is_none() {
        let drag = AnnotationDrag::begin(cell, &grid.metadata().annotations, view.current);
        return editor.gesture = Some(EditGesture::Annotate(drag));
    }
    if restrictions.is_some() && grid.target_generation() > 0 {
        return editor.gesture = Some(EditGesture::Rewind);
    }
    if let Some(&Restrictions { zone, takes_rings: true, .. }) = restrictions.as_deref() {
        let adds = !annotating::ringed_cells(&grid).contains(cell);
        editor.gesture = Some(EditGesture::Ring { adds, zone });
        return commands.run_with(drag, cell);
    }
    let is_beside = |stamp: &Stamp| !stamp.placed_area(stamp.bounds, cell).grown(1).contains(cell);
    if editor.stamp.as_ref().is_some_and(|stamp| stamp.is_pinned() && is_beside(stamp)) {
        editor.unpin_stamp();
        editor.pointer = Some(cell);
        return commands.trigger(StampUnpinned);
    }
    if let Some(placement) = editor.placement(cell, &grid, restrictions.as_deref()) {
        editor.unpin_stamp();
        if restrictions
            .is_some_and(|own| placement.areas().iter().all(|&area| own.zone.encloses(area)))
        {
            editor.placed_at = Some(cell);
        }
        return commands.run_with(request_edit, placement);
    }
    // An empty board pauses, so that the first cells do not die while the rest are being drawn.
    if grid.present().bounds().is_none() {
        commands.change(Playback::pause);
    }
    let is_on_selection = editor.selected(&grid).is_some_and(|area| area.contains(cell));
    editor.gesture = Some(match editor.tool {
        Tool::Draw => {
            // A stroke that begins on a cell in the brush's own state erases.
            let rule = grid.ruleset().rule;
            let state = if restrictions.is_some() {
                rule.first_state_to_draw()
            } else {
                editor.brush.state_under(rule)
            };
            let is_editable =
                restrictions.is_none_or(|own| !own.editable(&Cells::from_iter([cell])).is_empty());
            let erases = is_editable && grid.present().state_at(cell) == state;
            EditGesture::Stroke(Stroke {
                from: cell,
                state: if erases { CellState::DEAD } else { state },
                is_straight: draws_straight_line,
                has_painted: false,
            })
        }
        Tool::Select if is_on_selection => EditGesture::Move { from: cell, by: Offset::ZERO },
        Tool::Select => EditGesture::Select { from: cell, previous: editor.selection.region },
        Tool::Inspect | Tool::Annotate => return,
    });
    commands.run_with(drag, cell);
}

/// The pressed pointer has moved to a cell.
pub fn drag(
    In(to): In<Pos>,
    editor: ResMut<Editor>,
    grid: Res<Grid>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    let Editor { gesture, selection, brush, .. } = editor.into_inner();
    match gesture {
        Some(EditGesture::Stroke(stroke)) if !stroke.is_straight => {
            stroke.paint_to(to, brush, &grid, restrictions.as_deref(), &mut commands);
        }
        Some(EditGesture::Select { from, .. }) => selection.span(*from, to),
        Some(EditGesture::Move { from, by }) => *by = to - *from,
        Some(EditGesture::Annotate(drag)) => drag.to = to,
        &mut Some(EditGesture::Ring { adds, zone }) => {
            let cell = Cells::from_iter([to]).within(zone);
            let mut rings = annotating::ringed_cells(&grid).without(&cell);
            if adds {
                rings.add(&cell);
            }
            commands.run_with(annotating::set_rings, rings);
        }
        Some(EditGesture::Stroke(_) | EditGesture::Rewind) | None => {}
    }
}

/// The pointer has been released on a cell.
pub fn release(
    In(to): In<Pos>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    match editor.gesture.take() {
        Some(EditGesture::Stroke(mut stroke)) => {
            stroke.paint_to(to, &editor.brush, &grid, restrictions.as_deref(), &mut commands);
            if let Some(restrictions) = restrictions.filter(|_| !stroke.has_painted) {
                commands.queue(Notice::info(restrictions.why_not_editable(to)));
            }
        }
        Some(EditGesture::Select { from, .. }) => editor.selection.span(from, to),
        Some(EditGesture::Move { from, .. }) => {
            commands.run_with(move_selection, Motion::Shift(to - from));
        }
        Some(EditGesture::Rewind) => commands.run_with(playback::seek, 0),
        Some(EditGesture::Annotate(mut drag)) => {
            drag.to = to;
            drag.finish(&grid, &mut commands);
        }
        Some(EditGesture::Ring { .. }) | None => {}
    }
}

impl Stroke {
    /// Requests the segment from where the stroke is to the cell `to`, or the part of it that
    /// `restrictions` allow.
    fn paint_to(
        &mut self,
        to: Pos,
        brush: &Brush,
        grid: &Grid,
        restrictions: Option<&Restrictions>,
        commands: &mut Commands,
    ) {
        // Staying on a cell draws it once, though the board may run on and kill it.
        if self.has_painted && self.from == to {
            return;
        }
        let from = std::mem::replace(&mut self.from, to);
        let mut cells = brush.sweep(from, to, grid.ruleset().rule.lattice());
        if let Some(restrictions) = restrictions {
            cells = restrictions.editable(&cells);
            if cells.is_empty() {
                return;
            }
            let past_limit = restrictions.past_limit(&cells, from, grid.present());
            if self.state != CellState::DEAD && !past_limit.is_empty() {
                commands.queue(Notice::info(restrictions.too_many_cells()));
                cells = cells.without(&past_limit);
            }
        }
        let starts_stroke = !self.has_painted;
        commands
            .run_with(request_edit, EditRequest::Paint { cells, state: self.state, starts_stroke });
        self.has_painted = true;
    }
}

pub(super) fn move_selection(
    In(motion): In<Motion>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if let Some(from) = editor.selected(&grid) {
        let follows_move = editor.selection.is_moved();
        editor.selection.region = SelectedRegion::Moved(motion.apply_to_area(from));
        commands.run_with(request_edit, EditRequest::Move { from, motion, follows_move });
    }
}
