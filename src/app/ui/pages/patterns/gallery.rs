//! The grid of thumbnails. Only the rows in sight are laid out, so a list may be of any length.

use std::path::PathBuf;

use bevy_egui::egui::{Align2, Id, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};

use super::{
    card,
    preview::{self, HoverPreview},
    results::{Item, Section},
};
use crate::{
    app::{
        collection::{Contents, PatternChoices},
        ui::{
            app_access::AppAccess,
            icons,
            input_device::InputDevice,
            list_items::{clickable_item, paint_name_below, paint_text_line},
            thumbnail, widgets,
        },
    },
    life::{Area, Cells, Lattice},
};

const GAP: f32 = 4.0;
const ITEM_HEIGHT: f32 = 100.0;
const ROW_HEIGHT: f32 = ITEM_HEIGHT + GAP;

#[derive(Default)]
pub struct Gallery {
    /// Whether the chosen pattern has yet to be brought into sight.
    pub scrolls_to_chosen: bool,
    /// Whether a pattern has just been chosen with the keyboard.
    pub was_chosen_by_key: bool,
    preview: Option<HoverPreview>,
}

impl Gallery {
    /// Shows the sections, and puts the key of a clicked pattern in `chosen`. `marked` is the key
    /// of the pattern on the card. Returns the files in sight.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        app: &mut AppAccess,
        sections: &[Section],
        marked: Option<&str>,
        chosen: &mut Option<String>,
    ) -> Vec<PathBuf> {
        // Tab can only reach a row that is laid out, so there is one more at each end.
        let in_sight = ui.clip_rect().expand(ROW_HEIGHT + 40.0).y_range();
        let mut previewed = self.preview.take();
        let mut files = Vec::new();
        for (number, Section { title, items }) in sections.iter().enumerate() {
            widgets::section_heading(ui, title);
            let columns = if items[0].is_scene() { 2 } else { 3 };
            let pitch = vec2((ui.available_width() + GAP) / columns as f32, ROW_HEIGHT);
            let rows = items.len().div_ceil(columns);
            let size = vec2(ui.available_width(), rows as f32 * ROW_HEIGHT - GAP);
            let block = ui.allocate_exact_size(size, Sense::hover()).0;
            let rect_of = |index: usize| {
                let place = vec2((index % columns) as f32, (index / columns) as f32);
                Rect::from_min_size(block.min + place * pitch, pitch - vec2(GAP, GAP))
            };
            let is_chosen = |item: &Item| Some(item.key()) == chosen.as_deref();
            if self.scrolls_to_chosen
                && let Some(index) = items.iter().position(is_chosen)
            {
                ui.scroll_to_rect(rect_of(index), None);
                self.scrolls_to_chosen = false;
            }
            let index_at = |y: f32| columns * ((y - block.top()) / ROW_HEIGHT).ceil() as usize;
            let shown = items
                .iter()
                .enumerate()
                .take(index_at(in_sight.max))
                .skip(index_at(in_sight.min - ROW_HEIGHT));
            for (index, item) in shown {
                let rect = rect_of(index);
                let ui = &mut ui.new_child(
                    UiBuilder::new().id(Id::new((number, index, item.key()))).max_rect(rect),
                );
                let response =
                    clickable_item(ui, rect.size(), item.name(), Some(item.key()) == marked);
                if response.clicked() {
                    *chosen = Some(item.key().into());
                    self.was_chosen_by_key =
                        InputDevice::of(ui) == InputDevice::Keyboard && !item.is_scene();
                }
                // A scene is only there to be watched, so a single click opens it.
                if if item.is_scene() { response.clicked() } else { response.double_clicked() } {
                    card::open(app, item);
                }
                match *item {
                    Item::File(ref file) => files.push(file.path().to_owned()),
                    Item::Library(entry)
                        if response.hovered()
                            && !entry.is_scene()
                            && !app.settings.reduced_motion =>
                    {
                        let running = previewed.take_if(|last| std::ptr::eq(last.entry, entry));
                        self.preview =
                            Some(preview::advance(running, entry, ui.input(|input| input.time)));
                        ui.ctx().request_repaint();
                    }
                    Item::Library(_) => {}
                }
                if ui.is_rect_visible(rect) {
                    self.paint(ui, app, rect, item);
                }
            }
        }
        files
    }

    fn paint(&self, ui: &Ui, app: &AppAccess, rect: Rect, item: &Item) {
        let height = if item.is_scene() { 76.0 } else { 62.0 };
        let picture =
            Rect::from_min_size(rect.min + vec2(4.0, 4.0), vec2(rect.width() - 8.0, height));
        paint_name_below(ui, picture, item.name().into());
        let draw = |cells: &Cells, area: Option<Area>, lattice: Lattice| {
            let squares = || cells.iter().flat_map(|cell| lattice.display_squares(cell));
            let area =
                area.filter(|_| lattice == Lattice::Square).or_else(|| Area::bounding(squares()));
            thumbnail::draw(ui, app.settings.theme(), picture, area, squares());
        };
        let draw_icon = |icon: &str, colour| {
            draw(Cells::empty(), None, Lattice::Square);
            paint_text_line(
                ui,
                picture.center(),
                Align2::CENTER_CENTER,
                60.0,
                RichText::new(icon).size(24.0).color(colour),
            );
        };
        let colours = app.colours();
        match item {
            Item::Library(entry) => {
                let lattice = entry.pattern().rule.lattice();
                match self.preview.as_ref().filter(|preview| std::ptr::eq(preview.entry, *entry)) {
                    Some(preview) => draw(&preview.universe.live_cells(), preview.area, lattice),
                    None => draw(entry.thumbnail_cells(), None, lattice),
                }
            }
            Item::File(file) => match &file.contents {
                Contents::Read(summary) => draw(&summary.picture, None, summary.rule.lattice()),
                Contents::Unread => draw_icon("", colours.weak),
                Contents::TooLarge => draw_icon(icons::FILE, colours.weak),
                Contents::Bad(_) => draw_icon(icons::WARNING, colours.warning),
            },
        }
        if app.get::<PatternChoices>().favourites.contains(item.key()) {
            let star = RichText::new(icons::STAR).size(14.0).color(colours.gold);
            paint_text_line(
                ui,
                pos2(picture.right() - 2.0, picture.top() + 1.0),
                Align2::RIGHT_TOP,
                20.0,
                star,
            );
        }
    }
}
