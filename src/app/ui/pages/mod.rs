//! The side panel, with one file for each of its pages.

mod board;
mod file;
mod learn;
mod look;
mod objects;
mod patterns;

use bevy_egui::egui::{
    self, Align, Align2, FontId, Layout, Margin, Response, ScrollArea, Sense, Ui, WidgetInfo,
    WidgetType, vec2,
};
use egui_phosphor::regular as icons;

use super::{Screen, commands::Command, widgets};
use crate::app::settings::Page;

const WIDTH: f32 = 328.0;

const TABS: [(Page, &str, &str); 6] = [
    (Page::Patterns, icons::SQUARES_FOUR, "Patterns"),
    (Page::Board, icons::GRID_NINE, "Board"),
    (Page::Objects, icons::SHAPES, "Objects"),
    (Page::Learn, icons::GRADUATION_CAP, "Learn"),
    (Page::Look, icons::PALETTE, "Look"),
    (Page::File, icons::FOLDER_OPEN, "File"),
];

#[derive(Default)]
pub struct State {
    patterns: patterns::State,
    board: board::State,
    /// The length of the next GIF, unless it is to be one period.
    gif_frames: Option<u64>,
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let frame = egui::Frame::new().fill(screen.colours().panel).inner_margin(Margin {
        left: 14,
        right: 14,
        top: 8,
        bottom: 8,
    });
    egui::Panel::right("side").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| {
        tabs(ui, screen);
        let page = match screen.settings.page {
            Page::Patterns => return patterns::show(ui, screen),
            Page::Board => board::show,
            Page::Objects => objects::show,
            Page::Learn => learn::show,
            Page::Look => look::show,
            Page::File => file::show,
        };
        ScrollArea::vertical()
            .id_salt(screen.settings.page as u8)
            .auto_shrink(false)
            .show(ui, |ui| page(ui, screen));
    });
}

fn tabs(ui: &mut Ui, screen: &mut Screen) {
    let colours = screen.colours();
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 46.0),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let width = (ui.available_width() - widgets::ICON_BUTTON + 6.0) / TABS.len() as f32;
            for (page, icon, name) in TABS {
                let is_open = screen.settings.page == page;
                let tab = tile(ui, screen, vec2(width, 46.0), &format!("{name} page"), false);
                let ink = if is_open { colours.accent } else { colours.weak };
                ui.painter().text(
                    tab.rect.center() - vec2(0.0, 8.0),
                    Align2::CENTER_CENTER,
                    icon,
                    FontId::proportional(19.0),
                    ink,
                );
                ui.painter().text(
                    tab.rect.center() + vec2(0.0, 12.0),
                    Align2::CENTER_CENTER,
                    name,
                    FontId::proportional(11.0),
                    ink,
                );
                if is_open {
                    ui.painter().hline(
                        tab.rect.shrink(6.0).x_range(),
                        tab.rect.bottom(),
                        egui::Stroke::new(2.0, ink),
                    );
                }
                if tab.clicked() {
                    screen.settings.page = page;
                }
            }
            let close =
                tile(ui, screen, vec2(ui.available_width(), 46.0), "Close the panel", false);
            ui.painter().text(
                close.rect.center(),
                Align2::CENTER_CENTER,
                icons::CARET_RIGHT,
                FontId::proportional(16.0),
                colours.weak,
            );
            if widgets::named(close, "Close the panel", &Command::Panel.keys()).clicked() {
                Command::Panel.perform(screen);
            }
        },
    );
}

/// A clickable surface that the caller paints on.
fn tile(ui: &mut Ui, screen: &Screen, size: egui::Vec2, name: &str, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_selected, name));
    if is_selected {
        ui.painter().rect_filled(rect, 8, ui.visuals().selection.bg_fill);
    } else if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 8, screen.colours().raised);
    }
    response
}

/// One line of text within `width`, cut short if need be.
fn paint_line(ui: &Ui, at: egui::Pos2, anchor: Align2, width: f32, text: egui::RichText) {
    let line = egui::WidgetText::from(text).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        width,
        egui::TextStyle::Body,
    );
    ui.painter().galley(anchor.anchor_size(at, line.size()).min, line, ui.visuals().text_color());
}
