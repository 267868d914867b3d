//! The tool in hand, and what the pointer does with it.

use bevy::prelude::*;

use super::{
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
        jobs::Jobs,
        request::Request,
        simulation::{BoardReplaced, Grid, Playback, playback},
        view::{View, camera},
    },
    life::{Area, BitPlanes, CellState, CellStore, Cells, Lattice, Offset, Pos, timeline::EditId},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Editor>();
    app.add_systems(First, |editor: Res<Editor>, mut edits: ResMut<EditQueue>| {
        edits.is_mid_stroke = matches!(editor.gesture, Some(EditGesture::Stroke { .. }));
    });
    app.add_observer(|_: On<BoardReplaced>, mut editor: ResMut<Editor>| editor.let_go());
    app.add_observer(|refused: On<MoveRefused>, mut editor: ResMut<Editor>| {
        editor.selection.change_to(refused.0);
    });
    app.add_observer(|moved: On<SelectionMoved>, mut editor: ResMut<Editor>| {
        editor.selection.note(*moved)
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
}

/// What a held pointer button is doing.
#[derive(Clone, Copy)]
enum EditGesture {
    /// It sets every cell the same way, so crossing itself toggles nothing back.
    Stroke {
        from: Pos,
        ink: CellState,
        is_straight: bool,
        is_first: bool,
    },
    Select {
        from: Pos,
    },
    Move {
        from: Pos,
        by: Offset,
    },
}

#[derive(Resource, Default)]
pub struct Editor {
    pub tool: Tool,
    pub brush: Brush,
    pub stamp: Option<Stamp>,
    pub blend: Blend,
    /// The cell that the pointer was last over.
    pub pointer: Option<Pos>,
    pub(super) selection: Selection,
    gesture: Option<EditGesture>,
}

impl Editor {
    fn let_go(&mut self) {
        (self.selection.extent, self.gesture) = (SelectedRegion::None, None);
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.let_go();
        (self.tool, self.stamp) = (tool, None);
    }

    pub fn set_stamp(&mut self, stamp: Option<Stamp>) {
        self.let_go();
        (self.stamp, self.pointer) = (stamp, None);
    }

    /// Drops the stamp, or else the selection.
    pub fn drop_stamp_or_selection(&mut self) {
        if self.stamp.take().is_none() {
            self.let_go();
        }
    }

    pub fn select_all(&mut self) {
        self.set_tool(Tool::Select);
        self.selection.extent = SelectedRegion::All;
    }

    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.stamp.is_some()
    }

    pub fn selected(&self, grid: &Grid) -> Option<Area> {
        self.selection.area(grid)
    }

    /// The selection, unless it is the whole board.
    pub fn selected_part(&self, grid: &Grid) -> Option<Area> {
        self.selection.part(grid)
    }

    /// How far the selection is being dragged.
    pub fn dragged_by(&self) -> Option<Offset> {
        if let Some(EditGesture::Move { by, .. }) = self.gesture { Some(by) } else { None }
    }

    /// How far the arrows have taken the stamp from the pointer, or the selection in their last run.
    pub fn nudged_by(&self) -> Option<Offset> {
        let of_stamp = self.stamp.as_ref().map(|stamp| stamp.nudge);
        of_stamp.filter(|&by| by != Offset::ZERO).or(self.selection.nudged_by())
    }

    /// What a click would do with the stamp, or letting go with the selection. One that has been
    /// moved and let go is nudged by nothing.
    pub fn pending_edit(
        &self,
        grid: &Grid,
        restrictions: Option<&Restrictions>,
    ) -> Option<EditRequest> {
        let placement = self.pointer.and_then(|at| self.placement(at, grid, restrictions));
        placement.or_else(|| {
            let again = self.selection.is_moved();
            let motion = self.dragged_by().map_or(Motion::Nudge(Offset::ZERO), Motion::Shift);
            Some(EditRequest::Move { from: self.selected(grid)?, motion, again })
        })
    }

    fn placement(
        &self,
        at: Pos,
        grid: &Grid,
        restrictions: Option<&Restrictions>,
    ) -> Option<EditRequest> {
        let stamp = self.stamp.as_ref()?;
        let swap = restrictions.and_then(|limits| {
            let is_small = stamp.cells.population() <= limits.max_cells.min(1000).into();
            let Ok(CellStore::Planes(BitPlanes { live: draw, .. })) =
                is_small.then(|| stamp.placed(at, grid.limit()))?
            else {
                return None;
            };
            Some(EditRequest::Swap { erase: limits.displaced_by(&draw, grid), draw })
        });
        Some(swap.unwrap_or(EditRequest::Place(stamp.clone(), at, self.blend)))
    }

    /// The cells that drawing at `pointer` would cover, or the straight line being drawn.
    pub fn brush_preview(&self, pointer: Pos, lattice: Lattice) -> Cells {
        let from =
            if let Some(EditGesture::Stroke { from, .. }) = self.gesture { from } else { pointer };
        self.brush.sweep(from, pointer, lattice)
    }
}

pub fn centre_symmetry(mut editor: ResMut<Editor>, grid: Res<Grid>, view: Res<View>) {
    editor.brush.symmetry_area =
        grid.ruleset().edges.finite_area().unwrap_or(Area::of_cell(view.centre_cell()));
}

/// A straight stroke draws one line, on release.
pub fn press(
    In((from, is_straight)): In<(Pos, bool)>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    if restrictions.is_some() && grid.target_generation() > 0 {
        return commands.run_with(playback::seek, 0);
    }
    if let Some(placement) = editor.placement(from, &grid, restrictions.as_deref()) {
        return commands.run_with(request_edit, placement);
    }
    // On an empty board, a drawing is finished before it runs.
    if grid.bounds().is_none() {
        commands.change(Playback::pause);
    }
    let is_on_selection = editor.selected(&grid).is_some_and(|area| area.contains(from));
    editor.gesture = Some(match editor.tool {
        Tool::Draw => {
            let ink = editor.brush.state_under(grid.ruleset().rule.family);
            let ink = if grid.state_at(from) == ink { CellState::DEAD } else { ink };
            EditGesture::Stroke { from, ink, is_straight, is_first: true }
        }
        Tool::Select if is_on_selection => EditGesture::Move { from, by: Offset::ZERO },
        Tool::Select => EditGesture::Select { from },
        Tool::Inspect => return,
    });
    commands.run_with(drag, (from, false));
}

pub fn drag(
    In((to, is_release)): In<(Pos, bool)>,
    editor: ResMut<Editor>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    let Editor { gesture, selection, brush, .. } = editor.into_inner();
    match gesture {
        // Staying on a cell draws it once, though the board may run on and kill it.
        Some(EditGesture::Stroke { from, is_first: false, .. }) if *from == to => {}
        Some(EditGesture::Stroke { is_straight: true, .. }) if !is_release => {}
        Some(EditGesture::Stroke { from, ink, is_first, .. }) => {
            let (cells, is_first) =
                (brush.sweep(*from, to, grid.ruleset().rule.lattice()), std::mem::take(is_first));
            commands.run_with(request_edit, EditRequest::Paint { cells, ink: *ink, is_first });
            *from = to;
        }
        Some(EditGesture::Select { from }) => {
            let area = Area::spanning(*from, to);
            selection.extent =
                if to == *from { SelectedRegion::None } else { SelectedRegion::Part(area) };
        }
        Some(EditGesture::Move { from, .. }) if is_release => {
            commands.run_with(move_selection, Motion::Shift(to - *from));
        }
        Some(EditGesture::Move { from, by }) => *by = to - *from,
        None => {}
    }
    gesture.take_if(|_| is_release);
}

pub(super) fn move_selection(
    In(motion): In<Motion>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if let Some(from) = editor.selected(&grid) {
        let again = editor.selection.is_moved();
        editor.selection.extent = SelectedRegion::Moved(motion.of_area(from));
        commands.run_with(request_edit, EditRequest::Move { from, motion, again });
    }
}

/// Undo if `backwards`, or else redo. An edit that has yet to land is the one that undo takes back.
pub fn retrace(
    In(backwards): In<bool>,
    mut grid: ResMut<Grid>,
    mut editor: ResMut<Editor>,
    mut edits: ResMut<EditQueue>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    if edits.is_busy() && backwards {
        edits.cancel(&mut jobs);
    } else if if backwards { grid.can_undo() } else { grid.can_redo() } {
        commands.change(Playback::pause);
        let (before, replaced) = (grid.last_edit_by(u64::MAX), grid.retrace(backwards));
        let work = if backwards { before } else { grid.last_edit_by(u64::MAX) };
        edits.retraced = editor.selection.retrace(work, backwards).then(|| grid.revision());
        editor.gesture = None;
        let Some(replaced) = replaced else { return };
        commands.trigger(replaced);
        if grid.bounds().is_some() {
            let area = camera::area_to_fit(&grid);
            commands.change(move |view: &mut View| view.jump_to(area));
        }
    }
}

/// The gesture was not meant. `work` is the board's last edit before it began.
pub fn revert_gesture(
    In(work): In<EditId>,
    mut editor: ResMut<Editor>,
    (grid, playback, edits): (Res<Grid>, Res<Playback>, Res<EditQueue>),
    mut commands: Commands,
) {
    editor.gesture = None;
    if grid.last_edit_by(u64::MAX) != work || edits.is_busy() {
        commands.run_with(retrace, true);
        if playback.is_playing() {
            commands.change(Playback::play);
        }
    }
}
