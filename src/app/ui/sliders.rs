//! Sliders that work with a mouse, a finger and the arrow keys.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Response, Slider, Ui, Vec2, WidgetInfo, vec2};

use super::{
    focus,
    form_factor::FormFactor,
    widgets::{labelled_row, with_tooltip},
};

/// What a slider is called, and which values it takes.
pub struct SliderSpec<'a> {
    pub name: &'a str,
    pub tooltip: &'a str,
    /// The shortcuts that do the same, if there are any.
    pub keys: &'a str,
    pub range: RangeInclusive<f64>,
    /// Returns the value that lies so many presses of the right arrow key from the present one.
    pub stepped: &'a dyn Fn(i32) -> f64,
}

/// Shows a slider that fills `width` and has no number. Returns the value that it was moved to.
pub fn bare_slider(ui: &mut Ui, spec: &SliderSpec, mut value: f64, width: f32) -> Option<f64> {
    let SliderSpec { name, tooltip, keys, range, stepped } = spec;
    let response = ui.scope(|ui| {
        ui.spacing_mut().slider_width = width;
        // egui sizes the slider's handle by this height.
        let is_compact = FormFactor::of(ui).is_compact();
        ui.spacing_mut().interact_size.y = if is_compact { 30.0 } else { 20.0 };
        let visuals = ui.visuals_mut();
        visuals.selection.bg_fill = visuals.selection.stroke.color;
        let widgets = &mut visuals.widgets;
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            widget.fg_stroke = egui::Stroke::new(2.5, visuals.selection.stroke.color);
        }
        let slider = Slider::new(&mut value, range.clone()).show_value(false).smart_aim(false);
        ui.add(slider.clamping(egui::SliderClamping::Edits))
    });
    response.inner.widget_info(|| WidgetInfo::slider(true, value, name));
    let is_sliding = scroll_or_slide(ui, &response.inner);
    let slider = with_tooltip(response.inner, tooltip, keys);
    match focus::arrow_steps(&slider) {
        0 => (slider.changed() && is_sliding).then_some(value),
        steps => Some(stepped(steps).clamp(*range.start(), *range.end())),
    }
}

/// Scrolls the surrounding list if a finger sets out vertically from the slider. Returns whether
/// the drag should move the slider instead.
fn scroll_or_slide(ui: &Ui, slider: &Response) -> bool {
    let (is_touched, moved) = ui
        .input(|input| (input.any_touches(), input.pointer.total_drag_delta().unwrap_or_default()));
    let id = slider.id.with("scrolls");
    let scrolls = ui.data_mut(|data| {
        if slider.dragged() && is_touched && moved != Vec2::ZERO {
            Some(*data.get_temp_mut_or(id, moved.y.abs() > moved.x.abs()))
        } else {
            data.remove_temp::<bool>(id)
        }
    });
    if scrolls == Some(true) {
        ui.scroll_with_delta_animation(
            vec2(0.0, slider.drag_delta().y),
            egui::style::ScrollAnimation::none(),
        );
    }
    scrolls.map_or(!is_touched, |scrolls| !scrolls)
}

/// Shows a name, a slider and its value as text. Returns the value that it was moved to.
pub fn slider_row(ui: &mut Ui, spec: &SliderSpec, value: f64, value_text: &str) -> Option<f64> {
    const VALUE_WIDTH: f32 = 62.0;
    labelled_row(ui, spec.name, |ui| {
        let moved = bare_slider(ui, spec, value, ui.available_width() - VALUE_WIDTH);
        ui.weak(value_text);
        moved
    })
}
