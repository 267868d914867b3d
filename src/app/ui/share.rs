//! The Share dialog, which exports pictures, links, RLE and matrices.

use std::sync::Arc;

use bevy_egui::egui::{self, ColorImage, DragValue, Rect, Sense, TextureHandle, Ui, vec2};

use super::{app_access::AppAccess, icons, style::to_egui_colour, system_text, widgets};
use crate::{
    app::{
        edit::Editor,
        files::{
            PathPurpose,
            clipboard::{self, CopyAs, CopyOptions},
            pictures::{self, PictureOptions, PicturePreview, PictureToSave},
            question,
        },
        game::PuzzleAttempt,
        request::Request,
    },
    export::Crop,
    life::Area,
    picture::RgbImage,
};

const MAX_CAPTION_CHARS: usize = 140;

#[derive(Default)]
pub struct ShareDialogState {
    shows_view: bool,
    from_start: bool,
    caption: String,
    /// The number of frames in a GIF, or `None` to choose it automatically.
    frames: Option<u64>,
    /// Whether these choices were made for one puzzle's solution, and end with the dialog.
    pub is_for_solution: bool,
    preview: Option<(Arc<RgbImage>, TextureHandle)>,
}

impl ShareDialogState {
    /// Sets up a GIF of a puzzle's solution.
    pub fn show_solution(&mut self, caption: String, frames: Option<u64>) {
        *self =
            Self { from_start: true, caption, frames, is_for_solution: true, ..Self::default() };
    }
}

/// Returns whether a picture is to be saved. After a copy the dialog stays, for another.
pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut ShareDialogState) -> bool {
    let grid = app.grid();
    let selection = app.get::<Editor>().selected_part(grid);
    let crop =
        if state.shows_view { Crop::View } else { selection.map_or(Crop::Pattern, Crop::Area) };
    let caption = state.caption.clone();
    let scale = ui.pixels_per_point();
    let has_run = grid.generation() > grid.log().first_generation();
    // If every cell has died, only the start is worth showing.
    let from_start = has_run && (state.from_start || grid.population() == 0);
    let options =
        PictureOptions { is_still: true, crop, from_start, frames: state.frames, caption, scale };
    show_preview(ui, app, options.clone(), &mut state.preview);

    let part = match selection {
        Some(_) => (false, "The selection", "Only what is selected"),
        None => {
            (false, "The pattern", "Cropped to the live cells. Select a part to share only that")
        }
    };
    let view = (true, "The whole view", "The board as the window shows it");
    widgets::labelled_row(ui, "Show", |ui| {
        widgets::choice_buttons(ui, &mut state.shows_view, [part, view])
    });
    widgets::labelled_row(ui, "From", |ui| {
        let start = (true, "The start", "The board as it was drawn or opened");
        let mut chosen = from_start;
        ui.add_enabled_ui(has_run && grid.population() > 0, |ui| {
            widgets::choice_buttons(ui, &mut chosen, [(false, "Now", "This generation"), start])
        });
        state.from_start ^= chosen != from_start;
    });
    widgets::labelled_row(ui, "Caption", |ui| {
        let field = system_text::text_field(&mut state.caption).char_limit(MAX_CAPTION_CHARS);
        ui.add(
            field.hint_text("Optional, under the picture").margin(6).desired_width(f32::INFINITY),
        )
    });
    widgets::labelled_row(ui, "Length", |ui| length_field(ui, &mut state.frames));
    ui.add_space(2.0);

    let has_content =
        grid.population() > 0 || has_run || grid.ruleset().edges.finite_area().is_some();
    let buttons = ui.add_enabled_ui(has_content, |ui| {
        ui.horizontal_wrapped(|ui| export_buttons(ui, app, options, selection)).inner
    });
    let is_empty = grid.population() == 0 && !has_run;
    widgets::notice_line(
        ui,
        app,
        if is_empty { "The board is empty. Draw something first." } else { " " },
    );
    buttons.inner
}

/// Shows a button for each kind of export. Returns whether one for a picture was clicked.
fn export_buttons(
    ui: &mut Ui,
    app: &mut AppAccess,
    options: PictureOptions,
    selection: Option<Area>,
) -> bool {
    let gif_button = widgets::primary_button(app, format!("{}  Save GIF…", icons::FILM_STRIP));
    let saves_gif = ui.add(gif_button).on_hover_text("A film that loops").clicked();
    let saves_png = widgets::button(ui, icons::IMAGE, "Save PNG…", "One still picture");
    let link = (CopyAs::Link, icons::LINK, "Copy link", "It opens this pattern in a browser");
    let texts = [
        (CopyAs::Pattern, icons::COPY, "Copy RLE", "Text that Life programs read"),
        (CopyAs::Matrix, icons::GRID_NINE, "Copy matrix", "Rows of 0s and 1s"),
    ];
    // A link to a puzzle's bare cells would be taken for a link to the puzzle.
    let link =
        app.site_address().filter(|_| app.try_get::<PuzzleAttempt>().is_none()).map(|_| link);
    let mut copied = None;
    for (copy_as, icon, name, tooltip) in link.into_iter().chain(texts) {
        if widgets::button(ui, icon, name, tooltip) {
            copied = Some(copy_as);
        }
    }
    if saves_gif || saves_png {
        let picture =
            PictureToSave::of(app.world, PictureOptions { is_still: saves_png, ..options });
        app.run_with(question::choose_path, PathPurpose::Picture(picture.into()));
    } else if let Some(copy_as) = copied {
        let options = CopyOptions { area: selection, from_start: options.from_start, copy_as };
        app.run_with(clipboard::copy_with_options, options);
    }
    saves_gif || saves_png
}

fn show_preview(
    ui: &mut Ui,
    app: &mut AppAccess,
    options: PictureOptions,
    shown: &mut Option<(Arc<RgbImage>, TextureHandle)>,
) {
    let height = (ui.ctx().content_rect().height() - 352.0).clamp(60.0, 300.0);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(rect, 6, app.colours().raised);
    let scale = options.scale;
    let room = rect.shrink(6.0).size() * options.scale;
    app.run_with(pictures::refresh_preview, (options, [room.x as usize, room.y as usize]));

    let Some(image) = &app.get::<PicturePreview>().image else { return };
    shown.take_if(|shown| !Arc::ptr_eq(&shown.0, image));
    let (_, texture) = shown.get_or_insert_with(|| {
        let pixels = image.pixels.iter().copied().map(to_egui_colour).collect();
        let pixels = ColorImage::new([image.width, image.height], pixels);
        (image.clone(), ui.ctx().load_texture("preview", pixels, Default::default()))
    });
    let fitting = (room / texture.size_vec2()).min_elem().min(1.0);
    let rect = Rect::from_center_size(rect.center(), texture.size_vec2() * fitting / scale);
    egui::Image::new(&*texture).paint_at(ui, rect);
}

fn length_field(ui: &mut Ui, frames: &mut Option<u64>) {
    let tooltip = "One loop if it repeats. Otherwise until it settles, or 100 generations";
    if ui.checkbox(&mut frames.is_none(), "Automatic").on_hover_text(tooltip).changed() {
        *frames = frames.xor(Some(100));
    }
    if let Some(frames) = frames {
        ui.add(DragValue::new(frames).range(1..=10_000).suffix(" generations"))
            .on_hover_text("The GIF has one frame for each");
    }
}
