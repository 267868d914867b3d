//! The small widgets and layouts that all panels share.

use std::{fmt::Debug, hash::Hash};

use bevy_egui::egui::{
    self, Align2, Atom, Button, Context, Id, Pos2, Rect, Response, RichText, Sense, Ui, Vec2,
    WidgetInfo, WidgetType, vec2,
};

use super::{
    app_access::AppAccess,
    controls::Control,
    form_factor::{FormFactor, icon_button_gap, icon_button_side},
    icons,
    input_device::is_touch,
    system_text,
};
use crate::{app::notices::Notices, text::excerpt};

/// Names a button that shows no words, for its tooltip and for assistive tools.
pub fn with_name(response: Response, name: &str, keys: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), name));
    with_tooltip(response, name, keys)
}

/// Adds a tooltip that also shows the shortcut `keys`, unless they are empty.
pub fn with_tooltip(response: Response, tooltip: &str, keys: &str) -> Response {
    let contents = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.label(tooltip);
            if !keys.is_empty() && !is_touch(ui) {
                key_cap(ui, keys);
            }
        });
    };
    response.on_hover_ui(contents).on_disabled_hover_ui(contents)
}

/// Shows a shortcut on a key cap, without which a full stop or a comma would go unseen.
pub fn key_cap(ui: &mut Ui, keys: &str) {
    let colour = ui.visuals().selection.stroke.color;
    let text = ui.painter().layout_no_wrap(keys.into(), egui::FontId::monospace(11.5), colour);
    let (rect, _) = ui.allocate_exact_size(vec2(text.size().x + 12.0, 19.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 4, ui.visuals().widgets.inactive.weak_bg_fill);
    ui.painter().galley(rect.center() - text.size() / 2.0, text, colour);
}

pub fn icon_button(ui: &mut Ui, icon: &str, is_selected: bool) -> Response {
    toolbar_button(ui, icon, "", is_selected)
}

/// Shows a toolbar's button: an icon, followed by `text` unless that is empty.
pub fn toolbar_button(ui: &mut Ui, icon: &str, text: &str, is_selected: bool) -> Response {
    let icon = RichText::new(icon).size(19.0);
    let side = Vec2::splat(icon_button_side(ui));
    let (button, padding) = match text {
        "" => (Button::selectable(is_selected, (Atom::grow(), icon, Atom::grow())).gap(0.0), 0.0),
        _ => (Button::selectable(is_selected, (icon, text)).gap(6.0), 10.0),
    };
    let previous_padding =
        std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(padding, 0.0));
    let response = ui.add(button.min_size(side));
    ui.spacing_mut().button_padding = previous_padding;
    response
}

pub fn icon_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(vec2(0.0, icon_button_side(ui)), layout, |ui| {
        ui.spacing_mut().item_spacing.x = icon_button_gap(ui);
        contents(ui);
    });
}

/// Shows a card's title, a remark and a close button. Returns whether the button was clicked.
pub fn card_header(ui: &mut Ui, title: &str, remark: &str, close: &str) -> bool {
    let row = ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            let is_closed = close_button(ui, close, "");
            ui.weak(remark);
            let title = egui::Label::new(RichText::new(excerpt(title)).heading()).truncate();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(title));
            is_closed
        })
    });
    row.inner
}

/// Returns a scroll area that grows up to `height`, even if its container was shorter last frame.
pub fn scroll_area_up_to(height: f32) -> egui::ScrollArea {
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height)
}

/// Shows text of any length, which scrolls if it is taller than the whole lines in `height`.
pub fn scrolling_text(
    ui: &mut Ui,
    id: impl Hash + Debug,
    height: f32,
    contents: impl FnOnce(&mut Ui),
) {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let line = ui.painter().layout_no_wrap("A".into(), font, egui::Color32::PLACEHOLDER).size().y;
    ui.scope(|ui| {
        ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
        let whole_lines = |height: f32| (height / line).floor().max(1.0) * line;
        scroll_area_up_to(whole_lines(height))
            .id_salt(id)
            .auto_shrink([false, true])
            .show(ui, contents);
    });
}

pub fn primary_button<'a>(app: &AppAccess, text: impl Into<RichText>) -> Button<'a> {
    let colours = app.colours();
    Button::new(text.into().color(colours.panel)).fill(colours.accent)
}

/// Shows a button with an icon and a text. Returns whether it was clicked.
pub fn button(ui: &mut Ui, icon: &str, text: &str, tooltip: &str) -> bool {
    ui.button(format!("{icon}  {text}")).on_hover_text(tooltip).clicked()
}

/// Shows a button with a cross. Returns whether it was clicked.
pub fn close_button(ui: &mut Ui, name: &str, keys: &str) -> bool {
    with_name(icon_button(ui, icons::X, false), name, keys).clicked()
}

/// Shows a row of buttons, of which one is chosen. Each option is a value, a name and a tooltip.
pub fn choice_buttons<T: PartialEq, const N: usize>(
    ui: &mut Ui,
    chosen: &mut T,
    options: [(T, &str, &str); N],
) {
    ui.horizontal(|ui| {
        for (value, name, tooltip) in options {
            if ui.add(Button::new(name).selected(*chosen == value)).on_hover_text(tooltip).clicked()
            {
                *chosen = value;
            }
        }
    });
}

impl AppAccess<'_> {
    /// Shows each control as a button with only its icon.
    pub(super) fn icon_buttons(&mut self, ui: &mut Ui, controls: &[Control]) {
        for &control in controls {
            let button = |ui: &mut Ui| icon_button(ui, control.icon, (control.is_on)(self));
            let response = ui.add_enabled((control.is_available)(self), button);
            self.bind_control(response, control, control.name);
        }
    }

    /// Shows a control as a button with its icon and `text`.
    pub(super) fn text_button(&mut self, ui: &mut Ui, control: Control, text: &str) {
        self.control_button(ui, control, text);
    }

    /// Like [`Self::text_button`], but returns whether the button was clicked.
    pub(super) fn control_button(&mut self, ui: &mut Ui, control: Control, text: &str) -> bool {
        let button =
            Button::new(format!("{}  {text}", control.icon)).selected((control.is_on)(self));
        let response = ui.add_enabled((control.is_available)(self), button);
        let is_clicked = response.clicked();
        self.bind_control(response, control, text);
        is_clicked
    }

    pub(super) fn primary_button(&mut self, ui: &mut Ui, control: Control, text: &str) {
        self.bind_control(
            ui.add(primary_button(self, format!("{}  {text}", control.icon))),
            control,
            text,
        );
    }

    /// Gives a widget the control's tooltip, and performs the control when the widget is clicked.
    pub(super) fn bind_control(&mut self, response: Response, control: Control, label: &str) {
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), label));
        self.shared.report_control_rect(control.name, response.rect);
        if with_tooltip(response, control.name, &control.shortcut_text()).clicked() {
            (control.perform)(self);
        }
    }
}

/// Shows a name in a column of fixed width, followed by `controls`.
pub fn labelled_row<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        fixed_width(ui, 66.0, |ui| ui.label(name));
        controls(ui)
    })
    .inner
}

/// Shows `contents` at a fixed width, so that changing numbers do not push their neighbours.
pub fn fixed_width<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(vec2(width, ui.spacing().interact_size.y), layout, |ui| {
        ui.set_width(width);
        contents(ui)
    })
    .inner
}

pub fn section_heading(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).size(11.5).extra_letter_spacing(1.2).weak());
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}

pub fn error_note(ui: &mut Ui, text: impl ToString) {
    ui.label(RichText::new(text.to_string()).small().color(ui.visuals().error_fg_color));
}

/// Shows the present notice, or else `otherwise`. A dialog needs this, because it covers the toasts.
pub fn notice_line(ui: &mut Ui, app: &AppAccess, otherwise: &str) {
    match app.get::<Notices>().shown() {
        Some(notice) if notice.is_problem => error_note(ui, &notice.text),
        Some(notice) => note(ui, &notice.text),
        None => note(ui, otherwise),
    }
}

pub fn right_aligned<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), contents).inner
}

/// Shows a modal dialog, and returns whether it should close. `contents` returns true to close it.
pub fn modal(
    context: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> bool,
) -> bool {
    let room = context.content_rect().size();
    let is_compact = FormFactor::of(context).is_compact();
    let frame = egui::Frame::window(&context.global_style());
    let id = Id::new(title);
    let mut width = width.min(room.x - 60.0);
    let mut area = egui::Modal::default_area(id);
    if FormFactor::of(context) == FormFactor::Portrait {
        width = room.x - frame.total_margin().sum().x;
        // A phone's keyboard comes up from below, so the dialog moves to the top during typing. It then
        // stays there until it closes, so that its buttons do not move away from a finger.
        let pass = context.cumulative_pass_nr();
        let key = id.with("last pass at the top");
        let was_at_top = context.data(|data| data.get_temp(key)) == Some(pass.wrapping_sub(1));
        let edge = if was_at_top || context.text_edit_focused() {
            context.data_mut(|data| data.insert_temp(key, pass));
            Align2::CENTER_TOP
        } else {
            Align2::CENTER_BOTTOM
        };
        area = area.anchor(edge, Vec2::ZERO);
    }
    let shown = egui::Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.set_width(width);
        let close = ui.horizontal(|ui| {
            ui.heading(title);
            right_aligned(ui, |ui| close_button(ui, "Close", "Esc"))
        });
        let height = (room.y - 84.0).max(40.0);
        let scroll = scroll_area_up_to(height);
        (if is_compact { scroll.show(ui, contents).inner } else { contents(ui) }) || close.inner
    });
    shown.inner || shown.should_close()
}

/// Shows a text field that takes the focus and selects its text. Returns whether Enter was pressed.
pub fn focused_text_field(ui: &mut Ui, text: &mut String, hint: &str) -> bool {
    let field = system_text::text_field(text).hint_text(hint).margin(8);
    let shown = field.desired_width(f32::INFINITY).show(ui);
    take_free_focus(ui, shown);
    ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Returns whether Enter has ended the typing in a one-line field.
pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// If nothing has the keyboard focus, gives it to `field` and selects the field's text.
pub fn take_free_focus(ui: &Ui, field: egui::text_edit::TextEditOutput) {
    if ui.memory(|memory| memory.focused().is_none()) {
        focus_and_select(ui, field);
    }
}

/// Gives `field` the keyboard focus and selects its text, so that typing replaces it.
pub fn focus_and_select(ui: &Ui, mut field: egui::text_edit::TextEditOutput) {
    field.response.request_focus();
    let all = egui::text::CCursorRange::select_all(&field.galley);
    field.state.cursor.set_char_range(Some(all));
    field.state.store(ui.ctx(), field.response.id);
}

/// Shows `contents` over the board, with its `pivot` at `at`. Returns the rectangle that it covers.
pub fn floating(
    context: &Context,
    id: &str,
    pivot: Align2,
    at: Pos2,
    frame: egui::Frame,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    // The area takes clicks, but not the keyboard focus.
    let area = egui::Area::new(Id::new(id)).sense(Sense::CLICK).pivot(pivot).fixed_pos(at);
    area.show(context, |ui| frame.show(ui, contents)).response.rect
}

/// Shows a caption that lets clicks through, with its `pivot` near `at`.
pub fn caption(context: &Context, frame: egui::Frame, pivot: Align2, at: Pos2, text: &str) {
    let area = egui::Area::new(Id::new(("caption", text.len())))
        .order(egui::Order::Tooltip)
        .interactable(false)
        .fade_in(false);
    area.pivot(pivot).fixed_pos(at - 6.0 * pivot.to_sign()).show(context, |ui| {
        ui.set_max_width(280.0);
        frame.inner_margin(8).corner_radius(7).show(ui, |ui| ui.label(text));
    });
}

/// Returns `current` while the field is being dragged or typed in, and `wanted` afterwards.
///
/// Meanwhile the value is kept in `pending`, because applying each value on the way would lose
/// cells and add many steps to undo.
pub fn commit_when_released<T: Copy + PartialEq>(
    ui: &Ui,
    field: &Response,
    pending: &mut Option<T>,
    current: T,
    wanted: T,
) -> T {
    let is_editing = field.dragged() || ui.ctx().text_edit_focused();
    *pending = (is_editing && wanted != current).then_some(wanted);
    if is_editing { current } else { wanted }
}
