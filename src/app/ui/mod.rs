//! The panels and overlays. They read the world, and change it only by sending actions.

mod bar;
mod canvas;
mod commands;
mod dialogs;
mod fates;
mod labels;
mod lesson_card;
mod pages;
mod pointer;
mod shortcuts;
mod style;
mod thumbnail;
mod timeline;
mod toasts;
mod toolbars;
mod widgets;

use bevy::prelude::{Mut, Resource, Result, With, World};
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};
use egui::Ui;

use super::{
    action::Action,
    camera::{View, ViewAction},
    files::Files,
    objects::{Objects, Sighting},
    settings::Settings,
    simulation::Grid,
};
use crate::picture::{Point, Theme};

/// What the panels remember between frames, and nothing else needs.
#[derive(Resource, Default)]
pub struct UiState {
    pub is_full_screen: bool,
    is_hidden: bool,
    shows_brush: bool,
    /// The title of the challenge whose hint was asked for.
    hint_for: Option<String>,
    dialog: Option<dialogs::Dialog>,
    /// What has been typed into the open dialog.
    typed: Option<String>,
    held: Option<pointer::Held>,
    /// The object whose card is open.
    picked: Option<Sighting>,
    picked_at: Option<egui::Pos2>,
    /// The apgcode whose objects are highlighted.
    highlighted: Option<String>,
    pages: pages::State,
    styled_as: Option<(&'static Theme, bool)>,
}

/// What a panel works with.
struct Screen<'w> {
    world: &'w World,
    state: &'w mut UiState,
    /// A copy, which is written back after the pass.
    settings: Settings,
    actions: Vec<Action>,
    wants_objects: bool,
    wants_exit: bool,
}

impl<'w> Screen<'w> {
    fn get<R: Resource>(&self) -> &'w R {
        self.world.resource()
    }

    fn grid(&self) -> &'w Grid {
        self.get()
    }

    fn colours(&self) -> style::Colours {
        style::Colours::of(self.settings.theme())
    }

    fn send(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }
}

pub fn draw_in_window(world: &mut World) -> Result {
    let context = world
        .query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>()
        .single_mut(world)?
        .get_mut()
        .clone();
    let builder = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    draw(&mut Ui::new(context, "window".into(), builder), world);
    Ok(())
}

pub fn draw(ui: &mut Ui, world: &mut World) {
    if let Some(text) = world.resource_mut::<Files>().copied.take() {
        ui.ctx().copy_text(text);
    }
    world.resource_scope(|world, mut state: Mut<UiState>| {
        let settings = world.resource::<Settings>().clone();
        if !style::keep_current(ui.ctx(), &settings, &mut state.styled_as) {
            return;
        }
        let mut screen = Screen {
            world,
            state: &mut state,
            settings,
            actions: Vec::new(),
            wants_objects: false,
            wants_exit: false,
        };
        lay_out(ui, &mut screen);

        let Screen { settings, actions, wants_objects, wants_exit, .. } = screen;
        *world.resource_mut() = settings;
        world.resource_mut::<Objects>().is_wanted = wants_objects;
        world.write_message_batch(actions);
        if wants_exit {
            world.write_message(bevy::app::AppExit::Success);
        }
    });
}

fn lay_out(ui: &mut Ui, screen: &mut Screen) {
    let window = ui.max_rect();
    shortcuts::read(ui.ctx(), screen);
    if !screen.state.is_hidden {
        bar::show(ui, screen);
        if screen.settings.panel_open {
            pages::show(ui, screen);
        }
    }
    let board = ui.available_rect_before_wrap();
    let (view, size) =
        (screen.get::<View>(), Point::new(board.width().into(), board.height().into()));
    let window = bevy::math::Vec2::new(window.max.x + window.min.x, window.max.y + window.min.y);
    if view.shown.size != size || view.window_size != window {
        screen.send(ViewAction::Resize { board: size, window });
    }

    let canvas = canvas::Canvas::new(ui, board, screen);
    let hovered = pointer::read(ui, &canvas, screen);
    canvas.draw_board(screen, hovered);
    if !screen.state.is_hidden {
        fates::show(ui.ctx(), &canvas, screen, hovered);
        labels::show(ui.ctx(), &canvas, screen, hovered);
        toolbars::show(ui.ctx(), board, screen);
        lesson_card::show(ui.ctx(), &canvas, screen);
    }
    toasts::show(ui.ctx(), board, screen);
    dialogs::show(ui.ctx(), screen);
}
