//! The shape of the window, which decides how the controls are laid out.

use bevy_egui::egui::{Context, Vec2, vec2};

/// The smallest window with the full layout.
const ROOMY: Vec2 = vec2(720.0, 480.0);
const FOR_A_POINTER: f32 = 34.0;
const FOR_A_THUMB: f32 = 44.0;

#[derive(Clone, Copy, PartialEq)]
pub enum FormFactor {
    Full,
    /// As a phone: fewer and larger controls, with panels as sheets from the bottom.
    Portrait,
    /// The same, with sheets from the right.
    Landscape,
}

impl FormFactor {
    pub fn of(context: &Context) -> Self {
        match context.content_rect().size() {
            size if size.x >= ROOMY.x && size.y >= ROOMY.y => Self::Full,
            size if size.x >= 440.0 && size.x > size.y => Self::Landscape,
            _ => Self::Portrait,
        }
    }

    pub fn is_compact(self) -> bool {
        self != Self::Full
    }
}

/// The side of a button that shows an icon. Eight of them fit across the narrowest phone.
pub fn icon_button_side(context: &Context) -> f32 {
    let fitting = ((context.content_rect().width() - 22.0) / 8.0).floor();
    match FormFactor::of(context) {
        FormFactor::Full => FOR_A_POINTER,
        _ => fitting.clamp(FOR_A_POINTER, FOR_A_THUMB),
    }
}

/// Between such buttons in a row. Those for a thumb need all the room.
pub fn icon_button_gap(context: &Context) -> f32 {
    if FormFactor::of(context).is_compact() { 0.0 } else { 2.0 }
}
