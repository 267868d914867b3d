//! Everything that leaves the window for other people: pictures, RLE and matrices.

use bevy_egui::egui::{DragValue, Sense, TextEdit, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{controls, screen::Screen, thumbnail, widgets};
use crate::{
    app::{
        edit::Editor,
        files::{
            Purpose, clipboard,
            pictures::{Picture, Wishes},
            question,
        },
        request::Request,
        view::View,
    },
    export::Crop,
};

const LONGEST_CAPTION: usize = 140;
/// A preview of more cells would slow the frame.
const MOST_PREVIEWED: u128 = 20_000;

#[derive(Default)]
pub struct State {
    shows_view: bool,
    caption: String,
    /// The length of a GIF, unless it is to be one period.
    frames: Option<u64>,
}

/// Returns whether something was shared.
pub fn show(ui: &mut Ui, screen: &mut Screen, state: &mut State) -> bool {
    let grid = screen.grid();
    let selection = screen.get::<Editor>().selected_part(grid);
    let (crop, shown) = match selection {
        _ if state.shows_view => (Crop::View, Some(screen.get::<View>().shown.visible())),
        Some(area) => (Crop::Area(area), selection),
        None => (Crop::Pattern, grid.bounds()),
    };
    let height = (ui.ctx().content_rect().height() - 380.0).clamp(70.0, 200.0);
    let (plate, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let cells = shown.filter(|_| grid.population() <= MOST_PREVIEWED);
    let cells = cells.map(|area| grid.cells_within(area)).unwrap_or_default();
    thumbnail::draw(ui, screen.settings.theme(), plate, shown, cells.iter());

    let part = match selection {
        Some(_) => (false, "The selection", "Only what is selected"),
        None => {
            (false, "The pattern", "Cropped to the live cells. Select a part to share only that")
        }
    };
    let view = (true, "The whole view", "The board as the window shows it");
    widgets::row(ui, "Show", |ui| widgets::options(ui, &mut state.shows_view, [part, view]));
    widgets::row(ui, "Caption", |ui| {
        let field = TextEdit::singleline(&mut state.caption).char_limit(LONGEST_CAPTION);
        ui.add(
            field.hint_text("Optional, under the picture").margin(6).desired_width(f32::INFINITY),
        )
    });
    widgets::row(ui, "Length", |ui| length(ui, &mut state.frames));
    ui.add_space(2.0);

    let mut is_shared = false;
    ui.add_enabled_ui(
        grid.population() > 0 || grid.ruleset().edges.finite_area().is_some(),
        |ui| {
            ui.horizontal(|ui| {
                let gif = widgets::primary(screen, format!("{}  Save GIF…", icons::FILM_STRIP));
                let gif = ui.add(gif).on_hover_text("From this generation on, as a loop").clicked();
                let is_still = widgets::button(ui, icons::IMAGE, "Save PNG…", "This generation");
                let rle =
                    widgets::button(ui, icons::COPY, "Copy RLE", "Text that Life programs read");
                let matrix =
                    widgets::button(ui, icons::GRID_NINE, "Copy matrix", "Rows of 0s and 1s");
                if gif || is_still {
                    let (caption, scale) = (state.caption.clone(), ui.pixels_per_point());
                    let wishes = Wishes { is_still, crop, frames: state.frames, caption, scale };
                    let picture = Picture::of(screen.world, wishes);
                    screen.run_with(question::choose_path, Purpose::Picture(picture.into()));
                } else if rle {
                    (controls::COPY.perform)(screen);
                } else if matrix {
                    screen.run_with(clipboard::copy_matrix, selection);
                }
                is_shared = gif || is_still || rle || matrix;
            });
        },
    );
    if grid.population() == 0 {
        widgets::note(ui, "The board is empty. Draw something first.");
    }
    is_shared
}

fn length(ui: &mut Ui, frames: &mut Option<u64>) {
    let tip = "A seamless GIF if the board repeats; otherwise 100 generations";
    if ui.checkbox(&mut frames.is_none(), "Until it repeats").on_hover_text(tip).changed() {
        *frames = frames.xor(Some(100));
    }
    if let Some(frames) = frames {
        ui.add(DragValue::new(frames).range(1..=10_000).suffix(" generations"))
            .on_hover_text("The GIF has one frame for each");
    }
}
