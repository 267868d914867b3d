//! The clickable items of lists and galleries, and helpers that paint their text.

use bevy_egui::egui::{
    self, Align2, Rect, Response, RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::{app_access::AppAccess, thumbnail};
use crate::life::{Area, Pos};

pub const ROW_HEIGHT: f32 = 52.0;

/// Allocates a blank button for the caller to paint on. `name` is for assistive tools.
pub fn clickable_item(ui: &mut Ui, size: Vec2, name: &str, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_selected, name));
    if is_selected {
        ui.painter().rect_filled(rect, 8, ui.visuals().selection.bg_fill);
    } else if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 8, ui.visuals().widgets.inactive.weak_bg_fill);
    }
    response
}

/// Paints one line of text, truncated to `width`. Returns the width that it took.
pub fn paint_text_line(
    ui: &Ui,
    at: egui::Pos2,
    anchor: Align2,
    width: f32,
    text: impl Into<RichText>,
) -> f32 {
    let wrap = Some(egui::TextWrapMode::Truncate);
    let style = egui::TextStyle::Body;
    let line = egui::WidgetText::from(text.into()).into_galley(ui, wrap, width, style);
    let rect = anchor.anchor_size(at, line.size());
    ui.painter().galley(rect.min, line, ui.visuals().text_color());
    rect.width()
}

/// Paints a name under its thumbnail, on up to two lines.
pub fn paint_name_below(ui: &Ui, thumbnail: Rect, name: RichText) {
    let mut layout = egui::text::LayoutJob { halign: egui::Align::Center, ..Default::default() };
    name.size(11.5).append_to(&mut layout, ui.style(), Default::default(), egui::Align::Min);
    layout.wrap.max_width = thumbnail.width() + 6.0;
    layout.wrap.max_rows = 2;
    let lines = ui.painter().layout_job(layout);
    ui.painter().galley(
        thumbnail.center_bottom() + vec2(0.0, 3.0),
        lines,
        ui.visuals().text_color(),
    );
}

/// Shows a row with a thumbnail, a name above its description, and a remark at the right.
pub fn thumbnail_row<I: Iterator<Item = Pos>>(
    ui: &mut Ui,
    app: &AppAccess,
    cells: impl Fn() -> I,
    [name, description]: [&str; 2],
    remark: RichText,
    is_selected: bool,
) -> Response {
    let response = clickable_item(ui, vec2(ui.available_width(), ROW_HEIGHT), name, is_selected);
    let rect = response.rect;
    if ui.is_rect_visible(rect) {
        let picture = Rect::from_min_size(rect.min + Vec2::splat(4.0), vec2(68.0, 44.0));
        thumbnail::draw(ui, app.settings.theme(), picture, Area::bounding(cells()), cells());
        let left = rect.left_center() + vec2(80.0, 0.0);
        let width = rect.width() - 88.0;
        let remark_width =
            paint_text_line(ui, left + vec2(width, 0.0), Align2::RIGHT_BOTTOM, 76.0, remark);
        paint_text_line(ui, left, Align2::LEFT_BOTTOM, width - remark_width - 6.0, name);
        paint_text_line(
            ui,
            left + vec2(0.0, 2.0),
            Align2::LEFT_TOP,
            width,
            RichText::new(description).small().weak(),
        );
    }
    response
}
