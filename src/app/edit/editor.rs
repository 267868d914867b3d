//! The current tool, stamp and selection.

use bevy::prelude::*;

use super::{
    annotating::AnnotationDrag,
    brush::Brush,
    motion::Motion,
    queue::{EdgesChanged, EditQueue, MoveRefused},
    request::EditRequest,
    restrictions::Restrictions,
    selection::{SelectedRegion, Selection, SelectionMoved},
    stamp::{Blend, Stamp},
};
use crate::{
    app::{
        request::Request,
        simulation::{BoardShown, Grid, Playback},
        view::{View, camera},
    },
    life::{Area, BitPlanes, CellState, CellStore, Cells, Lattice, Offset, Pos},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Editor>();
    app.add_systems(
        RunFixedMainLoop,
        hold_board_for_edits.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
    );
    app.add_observer(|_: On<BoardShown>, mut commands: Commands| {
        commands.change(Editor::end_gesture);
        commands.change(|editor: &mut Editor| _ = editor.unpin_stamp());
        commands.run(centre_symmetry);
    });
    app.add_observer(|refused: On<MoveRefused>, mut editor: ResMut<Editor>| {
        editor.selection.change_to(refused.0);
    });
    app.add_observer(|moved: On<SelectionMoved>, mut editor: ResMut<Editor>| {
        editor.selection.record_move(*moved)
    });
    app.add_observer(|_: On<EdgesChanged>, mut commands: Commands| {
        commands.run(camera::fit_whole_board);
        commands.run(centre_symmetry);
    });
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Select,
    /// Pans by dragging, and picks objects by clicking.
    Inspect,
    /// Adds a label by clicking, and an arrow by dragging.
    Annotate,
}

/// What a held pointer button is doing.
#[derive(Clone, Copy)]
pub(super) enum EditGesture {
    Stroke(Stroke),
    Select {
        from: Pos,
        previous: SelectedRegion,
    },
    Move {
        from: Pos,
        by: Offset,
    },
    Annotate(AnnotationDrag),
    /// Puts a ring on each cell of a Predict puzzle that it crosses, or takes the rings away.
    Ring {
        adds: bool,
        zone: Area,
    },
    /// A puzzle that has run goes back to its start when the button is released.
    Rewind,
}

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    /// Where the next segment begins.
    pub from: Pos,
    /// A stroke sets every cell to one state, so crossing itself toggles nothing back.
    pub state: CellState,
    /// A straight stroke draws one line, when the pointer is released.
    pub is_straight: bool,
    pub has_painted: bool,
}

#[derive(Resource, Default)]
pub struct Editor {
    pub tool: Tool,
    pub brush: Brush,
    pub stamp: Option<Stamp>,
    pub blend: Blend,
    /// The cell that the pointer was last over.
    pub pointer: Option<Pos>,
    pub selection: Selection,
    pub(super) gesture: Option<EditGesture>,
    /// The cells that make way for the pinned stamp, and the cells that it has while they do.
    pinned_swap: Option<(Cells, Cells)>,
    /// The cell that was last pressed to place the stamp in a puzzle.
    pub placed_at: Option<Pos>,
}

impl Editor {
    pub fn deselect(&mut self) {
        self.selection.region = SelectedRegion::None;
        self.end_gesture();
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Ends the gesture, and puts back the selection that it has replaced.
    pub(super) fn cancel_gesture(&mut self) {
        if let Some(EditGesture::Select { previous, .. }) = self.gesture.take() {
            self.selection.region = previous;
        }
    }

    /// Goes back to the usual tool and brush, with no stamp.
    pub fn reset_tools(&mut self) {
        *self = Self { selection: std::mem::take(&mut self.selection), ..default() };
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.deselect();
        self.tool = tool;
        self.stamp = None;
    }

    pub fn set_stamp(&mut self, stamp: Option<Stamp>) {
        self.deselect();
        self.stamp = stamp;
        self.pointer = None;
        self.placed_at = None;
    }

    /// Takes `stamp` in hand as if it had just been placed, if `cells` have a copy of it. Returns whether
    /// they do.
    pub fn take_up(&mut self, mut stamp: Stamp, cells: &Cells) -> bool {
        let Some(at) = stamp.turn_as_copy_in(cells, Pos::ORIGIN) else { return false };
        self.set_stamp(Some(stamp));
        self.placed_at = Some(at);
        true
    }

    /// Holds the stamp still, with its top-left cell at `corner`.
    pub fn pin_stamp(&mut self, corner: Pos) {
        self.pinned_swap = None;
        if let Some(stamp) = &mut self.stamp {
            self.pointer = Some(stamp.pin(corner));
        }
    }

    /// Gives the stamp other cells, and pins it where they are. Placing it there also erases `erased`.
    pub fn pin_stamp_as(&mut self, cells: Cells, erased: Cells) {
        if let Some((held, mut stamp)) = self.stamp.as_ref().zip(Stamp::new(cells.clone())) {
            stamp.id = held.id;
            let corner = stamp.bounds.min;
            self.stamp = Some(stamp);
            self.pin_stamp(corner);
            self.pinned_swap = (!erased.is_empty()).then_some((erased, cells));
        }
    }

    /// Returns whether the stamp was pinned.
    pub fn unpin_stamp(&mut self) -> bool {
        self.stamp.as_mut().is_some_and(Stamp::unpin)
    }

    /// Returns where the stamp is, or else the selection.
    pub fn held_area(&self, grid: &Grid) -> Option<Area> {
        match &self.stamp {
            Some(stamp) => Some(stamp.placed_area(stamp.bounds, self.pointer?)),
            None => self.selected(grid),
        }
    }

    /// Lets go of one thing: the stamp's pin, or else the stamp, or else the selection.
    pub fn drop_stamp_or_selection(&mut self) {
        if !self.unpin_stamp() && self.stamp.take().is_none() {
            self.deselect();
        }
    }

    pub fn select_all(&mut self) {
        self.set_tool(Tool::Select);
        self.selection.region = SelectedRegion::All;
    }

    pub fn is_pressed(&self) -> bool {
        self.gesture.is_some()
    }

    /// Whether the pointer is in use, for a gesture or for carrying a stamp.
    pub fn is_busy(&self) -> bool {
        self.is_pressed() || self.stamp.is_some()
    }

    pub fn selected(&self, grid: &Grid) -> Option<Area> {
        self.selection.area(grid.present())
    }

    /// Returns the selection, unless it is the whole board.
    pub fn selected_part(&self, grid: &Grid) -> Option<Area> {
        self.selection.part(grid.present())
    }

    /// Returns how far the selection is being dragged.
    pub fn dragged_by(&self) -> Option<Offset> {
        if let Some(EditGesture::Move { by, .. }) = self.gesture { Some(by) } else { None }
    }

    pub fn annotation_drag(&self) -> Option<AnnotationDrag> {
        if let Some(EditGesture::Annotate(drag)) = self.gesture { Some(drag) } else { None }
    }

    /// Returns how far the arrow keys have taken the stamp from the pointer, or else how far their
    /// last series of presses has taken the selection.
    pub fn nudged_by(&self) -> Option<Offset> {
        let of_stamp = self.stamp.as_ref().map(|stamp| stamp.nudge);
        of_stamp.filter(|&by| by != Offset::ZERO).or(self.selection.nudged_by())
    }

    /// Returns what a click would do with the stamp, or what a release would do with the selection.
    /// A selection that has just been moved gives a nudge by nothing, so that the outcome of that
    /// move can still be previewed.
    pub fn pending_edit(
        &self,
        grid: &Grid,
        restrictions: Option<&Restrictions>,
    ) -> Option<EditRequest> {
        if let Some(placement) = self.pointer.and_then(|at| self.placement(at, grid, restrictions))
        {
            return Some(placement);
        }
        let follows_move = self.selection.is_moved();
        let motion = match self.dragged_by() {
            Some(by) => Motion::Shift(by),
            None if follows_move || self.selection.was_moved_by_undo(grid.revision()) => {
                Motion::Nudge(Offset::ZERO)
            }
            None => return None,
        };
        Some(EditRequest::Move { from: self.selected(grid)?, motion, follows_move })
    }

    /// Returns the edit that places the stamp `at` a cell, if there is a stamp.
    pub(super) fn placement(
        &self,
        at: Pos,
        grid: &Grid,
        restrictions: Option<&Restrictions>,
    ) -> Option<EditRequest> {
        let stamp = self.stamp.as_ref()?;
        if let Some((erase, draw)) = self.pinned_swap.clone().filter(|_| stamp.is_pinned())
            && stamp.placed(at, grid.limit()).is_ok_and(|cells| cells == draw.clone().into())
        {
            return Some(EditRequest::Swap { erase, draw });
        }
        // In a puzzle, the player's earlier cells make way for the stamp.
        if let Some(restrictions) = restrictions
            && stamp.cells.population() <= restrictions.max_cells.min(1000).into()
            && let at = stamp.kept_within(restrictions.zone, at)
            && let Ok(CellStore::Planes(BitPlanes { live, .. })) = stamp.placed(at, grid.limit())
        {
            let erase = restrictions.displaced_by(&live, grid.present());
            return Some(EditRequest::Swap { erase, draw: live });
        }
        Some(EditRequest::Place(stamp.clone(), at, self.blend))
    }

    /// Returns the cells that drawing at `pointer` would cover, or the straight line being drawn.
    pub fn brush_preview(&self, pointer: Pos, lattice: Lattice) -> Cells {
        let from = match self.gesture {
            Some(EditGesture::Stroke(stroke)) => stroke.from,
            _ => pointer,
        };
        self.brush.sweep(from, pointer, lattice)
    }
}

/// The board waits for an edit that is being computed. At warp it also waits for a stroke, which
/// would otherwise be gone before it is seen.
fn hold_board_for_edits(
    editor: Res<Editor>,
    queue: Res<EditQueue>,
    mut playback: ResMut<Playback>,
) {
    let is_drawing = matches!(editor.gesture, Some(EditGesture::Stroke(_)));
    playback.is_held = queue.is_busy() || is_drawing && playback.speed().is_warp();
}

/// Puts the centre of mirrored strokes in the middle of a bounded board, or else of the view.
pub fn centre_symmetry(mut editor: ResMut<Editor>, grid: Res<Grid>, view: Res<View>) {
    editor.brush.symmetry_area =
        grid.ruleset().edges.finite_area().unwrap_or(Area::of_cell(view.centre_cell()));
}
