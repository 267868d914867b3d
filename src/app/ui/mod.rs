//! The egui panels and overlays. They read the world, and change it only by queueing commands.

mod aim_card;
mod annotations;
mod app_access;
mod board_edges;
mod board_tabs;
mod bottom_bar;
mod canvas;
mod card_column;
mod cell_cursor;
mod cell_states;
mod control_highlights;
mod controls;
mod daily_card;
mod dialogs;
mod double_click;
mod draft_card;
mod draft_form;
mod drop_down;
mod fates;
mod focus;
mod foresight_line;
mod form_factor;
mod go_to;
mod grid_lines;
mod hunt_status;
mod icons;
mod input_device;
mod list_items;
mod menu;
mod message_bar;
mod object_labels;
mod overlay;
mod overlay_layout;
mod pages;
mod past_card;
mod pointer;
mod puzzle_card;
mod puzzle_list;
mod puzzle_overlay;
mod questions;
mod send;
mod share;
mod shortcuts;
mod sliders;
mod stars;
mod status_line;
mod style;
mod system_text;
mod thumbnail;
mod timeline_graph;
mod tints;
mod toasts;
mod toolbars;
mod tour_card;
mod welcome;
mod widgets;
mod write_dialog;

use app_access::{AppAccess, SharedUiState};
use bevy::{ecs::world::CommandQueue, prelude::*};
use bevy_egui::egui::{self, Ui};
pub use controls::ctrl_shortcuts;
use input_device::InputDevice;
use overlay_layout::OverlayLayout;
pub use status_line::describe_board;
#[cfg(test)]
pub use style::Colours;

use super::{
    collection::kept::PatternKept,
    edit::Editor,
    files::open::FolderOpened,
    game::{ActiveTour, Hunt, PuzzleAttempt, Welcome},
    insight::ExplainMode,
    platform,
    request::Request,
    settings::{PanelPage, Settings},
    simulation::BoardShown,
    view::View,
};
use crate::picture::Point;

pub fn plugin(app: &mut App) {
    app.init_resource::<UiState>();
    app.add_observer(|_: On<BoardShown>, mut state: ResMut<UiState>| {
        state.shared.highlighted_kind = None
    });
    app.add_observer(|kept: On<PatternKept>, mut state: ResMut<UiState>| {
        state.panels.pages.patterns.show_kept(kept.0.clone());
    });
    app.add_observer(
        |opened: On<FolderOpened>, mut state: ResMut<UiState>, mut settings: ResMut<Settings>| {
            state.panels.pages.patterns.show_folder(opened.0.clone());
            settings.open_page(PanelPage::Patterns);
        },
    );
}

/// Everything that the interface remembers between frames.
#[derive(Resource, Default)]
pub struct UiState {
    shared: SharedUiState,
    applied_style: Option<style::StyleInputs>,
    panels: PanelStates,
}

/// The state that belongs to single panels.
#[derive(Default)]
struct PanelStates {
    pages: pages::SidePanelState,
    held_button: Option<pointer::HeldButton>,
    cell_cursor: cell_cursor::CellCursor,
    /// The control that had the keyboard focus in the last frame.
    focused: Option<egui::Id>,
    /// Whether a dialog, a menu or a sheet was open in the last frame.
    is_board_covered: bool,
    dialogs: dialogs::DialogStates,
    /// The path or the name typed into the open question.
    typed_answer: Option<String>,
}

impl UiState {
    pub fn wants_full_screen(&mut self) -> &mut bool {
        &mut self.shared.is_full_screen
    }

    /// Returns whether the last frame said something about the cell under the pointer.
    pub fn explains_hovered_cell(&self) -> bool {
        self.shared.explains_hovered_cell
    }

    /// Returns whether a dialog, a menu or a sheet is open, which Esc would close.
    pub fn is_board_covered(&self) -> bool {
        self.panels.is_board_covered
    }
}

/// Draws the whole interface, and then applies the commands that it queued.
pub fn draw(ui: &mut Ui, world: &mut World) {
    let mut queue = CommandQueue::default();
    world.resource_scope(|world, mut ui_state: Mut<UiState>| {
        let UiState { shared, applied_style, panels } = &mut *ui_state;
        let settings = world.resource::<Settings>().clone();
        if style::apply_if_changed(ui.ctx(), &settings, applied_style) {
            let commands = Commands::new(&mut queue, world);
            let mut app =
                AppAccess { world, context: ui.ctx().clone(), commands, shared, settings };
            draw_panels(ui, &mut app, panels);
            *world.resource_mut() = app.settings;
        }
    });
    queue.apply(world);
}

/// Handles input and draws every panel. The board gets the space that the panels leave.
fn draw_panels(ui: &mut Ui, app: &mut AppAccess, panels: &mut PanelStates) {
    let window = Vec2::from_array((ui.max_rect().max + ui.max_rect().min.to_vec2()).into());
    InputDevice::update(ui.ctx());
    focus::scroll_into_view(ui.ctx(), &mut panels.focused);
    shortcuts::handle_keyboard(ui.ctx(), app);
    let tour = app.try_get::<ActiveTour>();
    app.shared.tour_control = tour.and_then(|tour| tour_card::control_to_highlight(tour, app));
    if !app.shared.hides_controls {
        bottom_bar::show(ui, app);
        if app.settings.panel_open {
            pages::show(ui, app, &mut panels.pages);
        }
    }
    let board = ui.available_rect_before_wrap();
    let view = app.get::<View>();
    let size = Point::new(board.width().into(), board.height().into());
    let mut overlays = OverlayLayout::new(board, ui.ctx(), app);
    let margins = overlays.margins;
    if (view.current.size, view.window_size, view.margins) != (size, window, margins) {
        app.change(move |view: &mut View| view.resize(size, window, margins));
    }

    let context = ui.ctx();
    let canvas = canvas::Canvas::new(ui, board, app);
    let hovered = pointer::handle_pointer(ui, &canvas, app, &mut panels.held_button);
    let hovered =
        panels.cell_cursor.show(ui, &canvas, overlays.clear_area(board), hovered, app).or(hovered);
    let has_foresight = app.get::<Editor>().stamp.is_some() && (controls::FORESIGHT.is_on)(app);
    app.shared.explains_hovered_cell =
        hovered.is_some() && (has_foresight || app.get::<ExplainMode>().is_on);
    if hovered.is_some_and(|cell| app.get::<Editor>().pointer != Some(cell)) {
        app.change(move |editor: &mut Editor| editor.pointer = hovered);
    }
    tints::draw(&canvas, app);
    overlay::draw(&canvas, app, hovered);
    let label_rects = annotations::draw(&canvas, app);
    if !app.shared.hides_controls {
        if let Some(rect) = overlays.status_line {
            status_line::show(&canvas, rect, app, hovered);
        }
        let legend = fates::draw(context, &canvas, app, hovered);
        if let Some(tour) = tour {
            tour_card::draw_on_board(&canvas, tour, app);
        } else if let Some(attempt) = app.try_get::<PuzzleAttempt>() {
            let stamp_position = hovered.or(overlay::parked_stamp_position(&canvas, app));
            puzzle_overlay::draw(&canvas, attempt, app, stamp_position);
        } else if let Some(draft) = app.boards().shown().details.shown_draft() {
            draft_card::draw_on_board(&canvas, draft);
        } else if let Some(welcome) = app.try_get::<Welcome>() {
            welcome::draw_title(&canvas, welcome, app);
            if !(overlays.form_factor.is_compact() && app.settings.panel_open) {
                welcome::show_card(context, &mut overlays, app);
            }
        }
        match overlays.card_column {
            Some(column) => card_column::show(context, column, &canvas, app, legend),
            // The side panel has taken the card's room. It closes so that a verdict is seen.
            None => {
                app.settings.panel_open &=
                    !app.try_get().is_some_and(PuzzleAttempt::has_fresh_verdict)
            }
        }
        if let Some(rect) = overlays.tabs {
            board_tabs::show_strip(context, rect, app);
        }
        toolbars::show(context, &mut overlays, app);
        message_bar::show(context, &mut overlays, app);
        foresight_line::show(context, &mut overlays, app);
        // In a lesson, an object's name would cover the board and give the answer away.
        let hides_object_names =
            app.is_lesson() || app.try_get().is_some_and(welcome::is_title_showing);
        let idle_hover = hovered.filter(|_| panels.held_button.is_none() && !hides_object_names);
        // An object's card keeps to the room that the bars above have left.
        object_labels::show(context, &canvas, &overlays, app, idle_hover, label_rects);
        // A bottom sheet may leave no room for the menu. The sheet has its own close button.
        if board.size().min_elem() > 60.0 || !app.settings.panel_open {
            menu::show(context, &overlays, app);
        }
    }
    toasts::show(context, &canvas, &mut overlays, app);
    if !questions::show(context, app, &mut panels.typed_answer) {
        dialogs::show(context, app, &mut panels.dialogs);
    }
    // A dialog may be about the soup on show.
    if app.has_dialog() {
        app.change(Hunt::put_off_next_soup);
    }
    panels.is_board_covered =
        app.has_dialog() || egui::Popup::is_any_open(context) || pages::is_sheet(context, app);
    if !platform::IS_DESKTOP {
        focus::add_exit_to_page(ui);
    }
    control_highlights::draw(context, app);
}
