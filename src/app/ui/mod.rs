//! The panels and overlays. They read the world, and change it only by queueing commands.

mod bar;
mod canvas;
mod controls;
mod dialogs;
mod fates;
mod labels;
mod lesson_card;
mod pages;
mod pointer;
mod questions;
mod screen;
mod shortcuts;
mod style;
mod thumbnail;
mod timeline;
mod toasts;
mod toolbars;
mod widgets;

use bevy::{ecs::world::CommandQueue, prelude::*};
use bevy_egui::egui::Ui;
use screen::{Screen, Shared};

use super::{request::Request, settings::Settings, view::View};
use crate::picture::{Point, Theme};

/// What the panels remember between frames.
#[derive(Resource, Default)]
pub struct Panels {
    shared: Shared,
    styled_as: Option<(&'static Theme, bool)>,
    own: Own,
}

#[derive(Default)]
struct Own {
    pages: pages::State,
    held: Option<pointer::Held>,
    /// The title of the challenge whose hint was asked for.
    hint_for: Option<String>,
    /// What has been typed into the open dialog, and into the open question.
    fields: Option<[String; 3]>,
    path: Option<String>,
}

impl Panels {
    pub fn wants_full_screen(&self) -> bool {
        self.shared.is_full_screen
    }
}

pub fn draw(ui: &mut Ui, world: &mut World) {
    let mut queue = CommandQueue::default();
    world.resource_scope(|world, mut panels: Mut<Panels>| {
        let Panels { shared: state, styled_as, own } = &mut *panels;
        let settings = world.resource::<Settings>().clone();
        if style::keep_current(ui.ctx(), &settings, styled_as) {
            let mut screen =
                Screen { world, state, settings, commands: Commands::new(&mut queue, world) };
            lay_out(ui, &mut screen, own);
            *world.resource_mut() = screen.settings;
        }
    });
    queue.apply(world);
}

fn lay_out(ui: &mut Ui, screen: &mut Screen, own: &mut Own) {
    let window = Vec2::from_array((ui.max_rect().max + ui.max_rect().min.to_vec2()).into());
    shortcuts::read(ui.ctx(), screen);
    if !screen.state.is_hidden {
        bar::show(ui, screen);
        if screen.settings.panel_open {
            pages::show(ui, screen, &mut own.pages);
        }
    }
    let board = ui.available_rect_before_wrap();
    let (view, size) =
        (screen.get::<View>(), Point::new(board.width().into(), board.height().into()));
    if view.shown.size != size || view.window_size != window {
        screen.change(move |view: &mut View| view.resize(size, window));
    }

    let canvas = canvas::Canvas::new(ui, board, screen);
    let hovered = pointer::read(ui, &canvas, screen, &mut own.held);
    canvas.draw_board(screen, hovered);
    if !screen.state.is_hidden {
        fates::show(ui.ctx(), &canvas, screen, hovered);
        labels::show(ui.ctx(), &canvas, screen, hovered.filter(|_| own.held.is_none()));
        toolbars::show(ui.ctx(), board, screen);
        lesson_card::show(ui.ctx(), &canvas, screen, &mut own.hint_for);
    }
    toasts::show(ui.ctx(), board, screen);
    if !questions::show(ui.ctx(), screen, &mut own.path) {
        dialogs::show(ui.ctx(), screen, &mut own.fields);
    }
}
