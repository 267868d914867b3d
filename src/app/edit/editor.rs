//! The current tool, stamp and selection, and what the pointer does with them.

use bevy::prelude::*;

use super::{
    annotating::{self, AnnotationDrag},
    brush::Brush,
    motion::Motion,
    queue::{EdgesChanged, EditQueue, MoveRefused, request_edit},
    request::EditRequest,
    restrictions::Restrictions,
    selection::{SelectedRegion, Selection, SelectionMoved},
    stamp::{Blend, Stamp},
};
use crate::{
    app::{
        request::Request,
        simulation::{BoardShown, Grid, Playback, playback},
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

/// The pointer has been pressed away from a pinned stamp, which now follows it again.
#[derive(Event)]
pub struct StampUnpinned;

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
enum EditGesture {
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
struct Stroke {
    /// Where the next segment begins.
    from: Pos,
    /// A stroke sets every cell to one state, so crossing itself toggles nothing back.
    state: CellState,
    /// A straight stroke draws one line, when the pointer is released.
    is_straight: bool,
    has_painted: bool,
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
    gesture: Option<EditGesture>,
    /// The cells that make way for the pinned stamp, and the cells that it has while they do.
    pinned_swap: Option<(Cells, Cells)>,
    /// The cell that was last pressed to place the stamp in a puzzle.
    pub placed_at: Option<Pos>,
}

impl Editor {
    fn deselect(&mut self) {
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
    fn placement(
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
            let state = editor.brush.state_under(grid.ruleset().rule.family);
            let erases = grid.present().state_at(cell) == state;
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
pub fn drag(In(to): In<Pos>, editor: ResMut<Editor>, grid: Res<Grid>, mut commands: Commands) {
    let Editor { gesture, selection, brush, .. } = editor.into_inner();
    match gesture {
        Some(EditGesture::Stroke(stroke)) if !stroke.is_straight => {
            stroke.paint_to(to, brush, &grid, &mut commands);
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
    mut commands: Commands,
) {
    match editor.gesture.take() {
        Some(EditGesture::Stroke(mut stroke)) => {
            stroke.paint_to(to, &editor.brush, &grid, &mut commands);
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
    /// Requests the segment from where the stroke is to the cell `to`.
    fn paint_to(&mut self, to: Pos, brush: &Brush, grid: &Grid, commands: &mut Commands) {
        // Staying on a cell draws it once, though the board may run on and kill it.
        if self.has_painted && self.from == to {
            return;
        }
        let cells = brush.sweep(self.from, to, grid.ruleset().rule.lattice());
        let starts_stroke = !self.has_painted;
        commands
            .run_with(request_edit, EditRequest::Paint { cells, state: self.state, starts_stroke });
        self.from = to;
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
