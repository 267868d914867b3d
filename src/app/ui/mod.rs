//! The panels and overlays. They read the world, and change it only by queueing commands.

mod bar;
mod canvas;
mod column;
mod controls;
mod dialogs;
mod fates;
mod forecast;
mod form;
mod front_door;
mod grid_lines;
mod icons;
mod inks;
mod labels;
mod menu;
mod overlay;
mod pages;
mod places;
mod pointer;
mod puzzle_card;
mod puzzle_list;
mod puzzle_marks;
mod questions;
mod readout;
mod rim;
mod rings;
mod screen;
mod share;
mod shortcuts;
mod sliders;
mod stars;
mod style;
mod thumbnail;
mod tiles;
mod timeline;
mod toasts;
mod toolbars;
mod tour_card;
mod washes;
mod widgets;

use bevy::{ecs::world::CommandQueue, prelude::*};
use bevy_egui::egui::Ui;
pub use controls::keys_with_ctrl;
use places::Places;
use screen::{Screen, Shared};

use super::{
    edit::Editor,
    game::{Attempt, FrontDoor, Touring},
    request::Request,
    settings::Settings,
    view::View,
};
use crate::picture::Point;

/// What the panels remember between frames.
#[derive(Resource, Default)]
pub struct Panels {
    shared: Shared,
    styled_as: Option<style::Dress>,
    own: Own,
}

#[derive(Default)]
struct Own {
    pages: pages::State,
    held: Option<pointer::Held>,
    share: share::State,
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
    let touring = screen.find::<Touring>();
    screen.state.to_ring = touring.and_then(|touring| tour_card::control_to_ring(touring, screen));
    if !screen.state.is_hidden {
        bar::show(ui, screen);
        if screen.settings.panel_open {
            pages::show(ui, screen, &mut own.pages);
        }
    }
    let board = ui.available_rect_before_wrap();
    let (view, size) =
        (screen.get::<View>(), Point::new(board.width().into(), board.height().into()));
    let mut places = Places::new(board, ui.ctx(), screen);
    let margins = places.margins;
    if (view.shown.size, view.window_size, view.margins) != (size, window, margins) {
        screen.change(move |view: &mut View| view.resize(size, window, margins));
    }

    let (context, canvas) = (ui.ctx(), canvas::Canvas::new(ui, board, screen));
    let hovered = pointer::read(ui, &canvas, screen, &mut own.held);
    if hovered.is_some_and(|cell| screen.get::<Editor>().pointer != Some(cell)) {
        screen.change(move |editor: &mut Editor| editor.pointer = hovered);
    }
    washes::draw(&canvas, screen);
    overlay::draw(&canvas, screen, hovered);
    if !screen.state.is_hidden {
        places.readout.into_iter().for_each(|place| readout::show(&canvas, place, screen, hovered));
        let legend = fates::draw(context, &canvas, screen, hovered);
        // In a lesson, a name under the pointer would cover the board and give it away.
        let is_veiled =
            screen.grid().is_lent() || screen.find().is_some_and(front_door::shows_name);
        let resting = hovered.filter(|_| own.held.is_none() && !is_veiled);
        labels::show(context, &canvas, &places, screen, resting);
        if let Some(touring) = touring {
            tour_card::mark(&canvas, touring, screen);
        } else if let Some(attempt) = screen.find::<Attempt>() {
            let aimed = hovered.or(overlay::waiting_stamp(&canvas, screen));
            puzzle_marks::draw(&canvas, attempt, screen, aimed);
        } else if let Some(door) = screen.find::<FrontDoor>() {
            front_door::draw_name(&canvas, door, screen);
            if !(places.form.is_compact() && screen.settings.panel_open) {
                front_door::show_card(context, &mut places, screen);
            }
        }
        match places.column {
            Some(column) => column::show(context, column, &canvas, screen, legend),
            // A verdict is not to be missed, so the side panel gives way to it.
            None => screen.settings.panel_open &= !screen.find().is_some_and(Attempt::has_news),
        }
        toolbars::show(context, &mut places, screen);
        forecast::show(context, &mut places, screen);
        // A sheet may leave it no room, and has its own way out.
        if board.size().min_elem() > 60.0 || !screen.settings.panel_open {
            menu::show(context, &places, screen);
        }
    }
    toasts::show(context, &mut places, screen);
    if !questions::show(context, screen, &mut own.path) {
        dialogs::show(context, screen, &mut own.fields, &mut own.share);
    }
    rings::draw(context, screen);
}
