//! Classifies the window by its size, which decides how the controls are laid out.

use bevy_egui::egui::{Context, Vec2, vec2};

/// The smallest window with the full layout.
const MIN_FULL_SIZE: Vec2 = vec2(720.0, 480.0);
const MOUSE_BUTTON_SIDE: f32 = 34.0;
const TOUCH_BUTTON_SIDE: f32 = 44.0;

#[derive(Clone, Copy, PartialEq)]
pub enum FormFactor {
    /// The desktop layout.
    Full,
    /// An upright phone: fewer and larger controls, and the side panel as a sheet at the bottom.
    Portrait,
    /// A phone on its side: fewer and larger controls, and the side panel at the right.
    Landscape,
}

impl FormFactor {
    pub fn of(context: &Context) -> Self {
        match context.content_rect().size() {
            size if size.x >= MIN_FULL_SIZE.x && size.y >= MIN_FULL_SIZE.y => Self::Full,
            size if size.x >= 440.0 && size.x > size.y => Self::Landscape,
            _ => Self::Portrait,
        }
    }

    pub fn is_compact(self) -> bool {
        self != Self::Full
    }
}

/// Returns the side of an icon button. Eight buttons fit across the narrowest phone.
pub fn icon_button_side(context: &Context) -> f32 {
    let fitting = ((context.content_rect().width() - 22.0) / 8.0).floor();
    match FormFactor::of(context) {
        FormFactor::Full => MOUSE_BUTTON_SIDE,
        _ => fitting.clamp(MOUSE_BUTTON_SIDE, TOUCH_BUTTON_SIDE),
    }
}

/// Returns the gap between icon buttons in a row. Compact layouts have no room for one.
pub fn icon_button_gap(context: &Context) -> f32 {
    if FormFactor::of(context).is_compact() { 0.0 } else { 2.0 }
}
