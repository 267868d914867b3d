//! The side panel, with one file for each of its pages.

mod board;
mod earlier;
mod edges;
mod file;
mod guide;
mod look;
mod matrix;
mod objects;
mod patterns;
mod rule;

use bevy_egui::egui::{self, Align2, Margin, RichText, ScrollArea, Ui, vec2};

use super::{
    app_access::AppAccess,
    fates,
    form_factor::{FormFactor, icon_button_side},
    icons,
    list_items::{clickable_item, paint_text_line},
    overlay_layout::NARROW_WIDTH,
    widgets,
};
use crate::app::{insight::ExplainMode, settings::PanelPage};

const WIDTH: f32 = 328.0;

const TABS: [(PanelPage, &str, &str); 6] = [
    (PanelPage::Patterns, icons::SQUARES_FOUR, "Patterns"),
    (PanelPage::Board, icons::GRID_NINE, "Board"),
    (PanelPage::Objects, icons::SHAPES, "Objects"),
    (PanelPage::Guide, icons::BOOK_OPEN, "Guide"),
    (PanelPage::Look, icons::PALETTE, "Look"),
    (PanelPage::File, icons::FOLDER_OPEN, "File"),
];

#[derive(Default)]
pub struct SidePanelState {
    pub patterns: patterns::PatternsPageState,
    board: board::BoardPageState,
    guide: guide::GuidePageState,
    board_search: earlier::BoardSearch,
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut SidePanelState) {
    let is_topmost = !app.has_dialog() && !egui::Popup::is_any_open(ui);
    let is_escaped =
        is_topmost && is_sheet(ui, app) && ui.input(|input| input.key_pressed(egui::Key::Escape));
    let board_width =
        ui.available_width() - if FormFactor::of(ui) == FormFactor::Portrait { 0.0 } else { WIDTH };
    let frame = egui::Frame::new().fill(app.colours().panel).inner_margin(Margin::symmetric(14, 8));
    let panel = match FormFactor::of(ui) {
        FormFactor::Portrait => {
            let room = ui.available_height();
            egui::Panel::bottom("sheet").exact_size((0.64 * room).max(360.0).min(room))
        }
        _ => egui::Panel::right("side").exact_size(WIDTH),
    };
    panel.resizable(false).frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| tabs(ui, app));
        // The panel has taken the room of explain mode's card.
        if board_width < NARROW_WIDTH && app.get::<ExplainMode>().is_on {
            fates::show_short_key(ui, app);
        }
        let page = app.settings.page;
        let mut contents = |ui: &mut Ui| match page {
            PanelPage::Patterns => patterns::show(ui, app, &mut state.patterns),
            PanelPage::Board => board::show(ui, app, &mut state.board),
            PanelPage::Objects => objects::show(ui, app),
            PanelPage::Guide => guide::show(ui, app, &mut state.guide),
            PanelPage::Look => look::show(ui, app),
            PanelPage::File => file::show(ui, app, &mut state.board_search),
        };
        match page {
            PanelPage::Patterns => contents(ui),
            _ => {
                ScrollArea::vertical()
                    .id_salt(page as u8)
                    .auto_shrink(false)
                    .show(ui, contents)
                    .inner
            }
        }
    });
    app.settings.panel_open &= !is_escaped;
}

/// Returns whether the panel is open in a compact window, where it covers most of the board.
pub fn is_sheet(context: &egui::Context, app: &AppAccess) -> bool {
    app.settings.panel_open && !app.shared.hides_controls && FormFactor::of(context).is_compact()
}

fn tabs(ui: &mut Ui, app: &mut AppAccess) {
    let colours = app.colours();
    let paint_text = |ui: &Ui, at, text, size, colour| {
        paint_text_line(
            ui,
            at,
            Align2::CENTER_CENTER,
            60.0,
            RichText::new(text).size(size).color(colour),
        );
    };
    ui.spacing_mut().item_spacing.x = 0.0;
    let width = (ui.available_width() - icon_button_side(ui) + 6.0) / TABS.len() as f32;
    for (page, icon, name) in TABS {
        let is_open = app.settings.page == page;
        let tab = clickable_item(ui, vec2(width, 46.0), &format!("{name} page"), false);
        let rect = tab.rect;
        let colour = if is_open { colours.accent } else { colours.weak };
        paint_text(ui, rect.center() - vec2(0.0, 8.0), icon, 19.0, colour);
        paint_text(ui, rect.center() + vec2(0.0, 12.0), name, 11.0, colour);
        if is_open {
            ui.painter().hline(rect.shrink(6.0).x_range(), rect.bottom(), (2.0, colour));
        }
        if tab.clicked() {
            app.settings.page = page;
        }
    }
    let close = clickable_item(ui, vec2(ui.available_width(), 46.0), "Close the panel", false);
    let close_icon = if FormFactor::of(ui) == FormFactor::Portrait {
        icons::CARET_DOWN
    } else {
        icons::CARET_RIGHT
    };
    paint_text(ui, close.rect.center(), close_icon, 16.0, colours.weak);
    app.settings.panel_open = !widgets::with_name(close, "Close the panel", "").clicked();
}
