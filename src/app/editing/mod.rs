//! Editing by hand: drawing, stamps, the selection, undo and redo.

mod selection;
mod stroke;

use std::sync::Arc;

use bevy::prelude::*;
use selection::Selection;
pub use selection::SelectionAction;
use stroke::Stroke;

use super::{
    action::Perform,
    camera::{self, View, ViewAction},
    lesson,
    notices::Notice,
    playback::PlayAction,
    simulation::Grid,
};
use crate::life::{
    Area, Boundary, Cells, Edges, Offset, Orientation, Pos, Symmetry, history::UndoStep,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Select,
    /// Pans by dragging, and picks objects by clicking.
    Inspect,
}

/// What a held pointer button is doing.
enum Gesture {
    Stroke(Stroke),
    Select { from: Pos },
    Move { from: Pos, by: Offset },
}

#[derive(Resource)]
pub struct Editor {
    pub tool: Tool,
    /// The brush's width in cells.
    pub brush: u8,
    pub symmetry: Symmetry,
    /// Strokes are mirrored about the middle of this.
    pub symmetry_frame: Area,
    /// Cells that follow the pointer, centred on the origin.
    pub stamp: Option<Arc<Cells>>,
    selection: Option<Selection>,
    gesture: Option<Gesture>,
}

impl Default for Editor {
    fn default() -> Self {
        let symmetry_frame = Area::of(Pos::ORIGIN);
        Self {
            tool: Tool::Draw,
            brush: 1,
            symmetry: Symmetry::None,
            symmetry_frame,
            stamp: None,
            selection: None,
            gesture: None,
        }
    }
}

impl Editor {
    pub fn forget_board(&mut self) {
        (self.selection, self.gesture) = (None, None);
    }

    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.stamp.is_some()
    }

    pub fn selected(&self, grid: &Grid) -> Option<Area> {
        self.selection.as_ref()?.area(grid)
    }

    /// The selection, unless it is the whole board.
    pub fn selected_part(&self, grid: &Grid) -> Option<Area> {
        self.selection.as_ref().filter(|selection| !matches!(selection, Selection::All))?.area(grid)
    }

    /// How far the selection is being dragged.
    pub fn dragged_by(&self) -> Option<Offset> {
        if let Some(Gesture::Move { by, .. }) = self.gesture { Some(by) } else { None }
    }

    /// The cells that drawing at `pointer` would cover, or the straight line being drawn.
    pub fn brush_preview(&self, pointer: Pos) -> Cells {
        match &self.gesture {
            Some(Gesture::Stroke(stroke)) => stroke.cells_to(pointer, self),
            _ => Stroke::new(pointer, true, false).cells_to(pointer, self),
        }
    }
}

pub enum EditAction {
    /// `straight` draws one line, on release.
    Press {
        cell: Pos,
        straight: bool,
    },
    Drag(Pos),
    Release(Pos),
    SetTool(Tool),
    SetBrush(u8),
    SetSymmetry(Symmetry),
    TakeStamp(Cells),
    /// Turns the stamp, or else the selection.
    Turn(Orientation),
    /// Drops the stamp, or else the selection.
    Drop,
    Selection(SelectionAction),
    Undo,
    Redo,
}

pub fn apply(action: EditAction, world: &mut World) {
    world.resource_scope(|world, mut editor: Mut<Editor>| match action {
        EditAction::Press { cell, straight } => press(cell, straight, &mut editor, world),
        EditAction::Drag(cell) => drag(cell, false, &mut editor, world),
        EditAction::Release(cell) => drag(cell, true, &mut editor, world),
        EditAction::SetTool(tool) => {
            editor.forget_board();
            (editor.tool, editor.stamp) = (tool, None);
        }
        EditAction::SetBrush(width) => editor.brush = width,
        EditAction::SetSymmetry(symmetry) => {
            let board = world.resource::<Grid>().universe().ruleset().edges.finite_area();
            editor.symmetry_frame = board.unwrap_or(Area::of(world.resource::<View>().middle()));
            editor.symmetry = symmetry;
        }
        EditAction::TakeStamp(cells) => {
            editor.forget_board();
            editor.stamp =
                cells.bounds().map(|bounds| Arc::new(cells.moved(Pos::ORIGIN - bounds.centre())));
        }
        EditAction::Turn(turn) => match &editor.stamp {
            Some(stamp) => editor.stamp = Some(Arc::new(turn.of_cells(stamp))),
            None => selection::apply(SelectionAction::Turn(turn), &mut editor, world),
        },
        EditAction::Drop => {
            if editor.stamp.take().is_none() {
                editor.forget_board();
            }
        }
        EditAction::Selection(action) => selection::apply(action, &mut editor, world),
        EditAction::Undo | EditAction::Redo => {
            editor.forget_board();
            retrace(matches!(action, EditAction::Undo), world);
        }
    });
}

fn retrace(backwards: bool, world: &mut World) {
    let mut grid = world.resource_mut::<Grid>();
    if !if backwards { grid.can_undo() } else { grid.can_redo() } {
        return;
    }
    let run = grid.run();
    if backwards {
        grid.undo()
    } else {
        grid.redo()
    }
    let is_another_board = grid.run() != run && grid.universe().bounds().is_some();
    world.perform(PlayAction::Pause);
    if is_another_board {
        world.perform(ViewAction::CutTo(camera::whole_board(world.resource())));
    }
}

fn press(cell: Pos, straight: bool, editor: &mut Editor, world: &mut World) {
    let grid = world.resource::<Grid>();
    if let Some(stamp) = &editor.stamp {
        let cells = wrapped(stamp.moved(cell - Pos::ORIGIN), grid.universe().ruleset().edges);
        commit(world, Cells::default(), cells, UndoStep::New);
        return;
    }
    editor.gesture = match editor.tool {
        _ if editor.selected(grid).is_some_and(|area| area.contains(cell))
            && editor.tool == Tool::Select =>
        {
            Some(Gesture::Move { from: cell, by: Offset::ZERO })
        }
        Tool::Draw => {
            Some(Gesture::Stroke(Stroke::new(cell, !grid.universe().is_alive(cell), straight)))
        }
        Tool::Select => Some(Gesture::Select { from: cell }),
        Tool::Inspect => None,
    };
    drag(cell, false, editor, world);
}

fn drag(cell: Pos, is_release: bool, editor: &mut Editor, world: &mut World) {
    let Some(mut gesture) = editor.gesture.take() else { return };
    match &mut gesture {
        Gesture::Stroke(stroke) => stroke.extend(cell, is_release, editor, world),
        Gesture::Select { from } => {
            editor.selection = (cell != *from).then(|| Selection::part(Area::spanning(*from, cell)))
        }
        Gesture::Move { from, .. } if is_release => {
            selection::apply(SelectionAction::Move(cell - *from), editor, world)
        }
        Gesture::Move { from, by } => *by = cell - *from,
    }
    editor.gesture = (!is_release).then_some(gesture);
}

/// On a torus, what hangs over one side comes in at the other.
fn wrapped(cells: Cells, edges: Edges) -> Cells {
    if edges.boundary() != Some(Boundary::Wrap) {
        return cells;
    }
    let mut inside = cells.within(edges.area());
    inside.add(&cells.without(&inside).iter().filter_map(|cell| edges.resolve(cell)).collect());
    inside
}

/// Every edit by hand ends here: kills `erase`, then brings `draw` to life, where that is allowed.
/// Returns whether anything changed.
pub fn commit(world: &mut World, erase: Cells, draw: Cells, step: UndoStep) -> bool {
    let universe = world.resource::<Grid>().universe();
    let Some(board) = universe.ruleset().edges.area().intersection(Area::WORLD) else {
        return false;
    };
    let draw = draw.within(board);
    let (erase, draw) =
        (universe.alive_among(&erase).without(&draw), draw.without(&universe.alive_among(&draw)));
    if erase.is_empty() && draw.is_empty() {
        return false;
    }
    if let Some(objection) = lesson::objection_to(&erase, &draw, world) {
        world.perform(Notice::info(objection));
        return false;
    }
    world.resource_mut::<Grid>().patch(erase, draw, step);
    true
}
