//! Derives the interface's colours and egui's style from the current theme.

use bevy_egui::egui::{
    self, Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, ecolor::HsvaGamma, vec2,
};

use super::{
    double_click::DoubleClickGuard, form_factor::FormFactor, icons, system_text::SystemText,
};
use crate::{
    app::{fonts, settings::Settings},
    picture::{Rgb, Theme},
};

pub fn to_egui_colour(Rgb([red, green, blue]): Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The colours of the panels and overlays under one theme.
#[derive(Clone, Copy)]
pub struct Colours {
    pub background: Color32,
    pub panel: Color32,
    /// A surface that stands out a little from the panel.
    pub raised: Color32,
    pub line: Color32,
    pub text: Color32,
    /// The colour of secondary text.
    pub weak: Color32,
    pub accent: Color32,
    pub warning: Color32,
    pub success: Color32,
    /// The colour of stars, and of whatever a tour points at.
    pub gold: Color32,
    /// The colour of the cells that foresight expects to be added.
    pub foresight_added: Color32,
    /// The colour of the cells that foresight expects to be lost.
    pub foresight_removed: Color32,
    is_light: bool,
}

impl Colours {
    pub fn of(theme: &Theme) -> Self {
        let towards_text = |share| to_egui_colour(theme.panel.mix(theme.text, share));
        // If panels have the board's colour, stronger lines have to set them apart.
        let is_flat = theme.panel == theme.background;
        let light_or_dark =
            |light, dark| to_egui_colour(Rgb(if theme.is_light() { light } else { dark }));
        Self {
            is_light: theme.is_light(),
            background: to_egui_colour(theme.background),
            panel: to_egui_colour(theme.panel),
            raised: towards_text(if is_flat { 0.2 } else { 0.08 }),
            line: towards_text(if is_flat { 0.55 } else { 0.14 }),
            text: to_egui_colour(theme.text),
            weak: towards_text(if is_flat { 0.85 } else { 0.66 }),
            accent: to_egui_colour(theme.accent),
            warning: light_or_dark([178, 34, 52], [255, 138, 138]),
            success: light_or_dark([22, 116, 62], [118, 232, 152]),
            gold: light_or_dark([214, 140, 0], [255, 206, 84]),
            foresight_added: unlike_live_cells(
                theme,
                [[255, 206, 84], [80, 190, 255]],
                [0, 96, 176],
            ),
            foresight_removed: unlike_live_cells(
                theme,
                [[255, 138, 138], [150, 150, 150]],
                [104, 104, 104],
            ),
        }
    }

    /// Returns a translucent `colour`. Bevy blends in linear light, where egui's own fading turns
    /// any colour grey on a light background.
    pub fn faded(self, colour: Color32, strength: f32) -> Color32 {
        if !self.is_light {
            return colour.gamma_multiply(strength);
        }
        let [red, green, blue, _] = colour.gamma_multiply(strength.powf(1.0 / 2.2)).to_array();
        Color32::from_rgba_premultiplied(red, green, blue, (255.0 * strength) as u8)
    }

    /// Returns the frame for a row or column of icon buttons.
    pub fn toolbar_frame(self) -> egui::Frame {
        self.card_frame().inner_margin(4)
    }

    /// Returns the frame for anything that floats over the board.
    pub fn card_frame(self) -> egui::Frame {
        egui::Frame::new()
            .fill(self.panel)
            .stroke(Stroke::new(1.0, self.line))
            .corner_radius(10)
            .inner_margin(12)
    }
}

/// Returns the colour for a light theme, or else the first of the two colours for a dark theme,
/// unless its hue is like that of the live cells.
fn unlike_live_cells(theme: &Theme, [usual, other]: [[u8; 3]; 2], light: [u8; 3]) -> Color32 {
    const SIMILAR_HUES: f32 = 0.1;
    let hsv = |colour| HsvaGamma::from(to_egui_colour(colour));
    let is_similar = |&alive: &Rgb| {
        let gap = (hsv(alive).h - hsv(Rgb(usual)).h).abs();
        hsv(alive).s > 0.3 && gap.min(1.0 - gap) < SIMILAR_HUES
    };
    to_egui_colour(Rgb(match theme.alive.iter().any(is_similar) {
        _ if theme.is_light() => light,
        true => other,
        false => usual,
    }))
}

/// Everything that egui's style depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct StyleInputs {
    theme: &'static Theme,
    reduced_motion: bool,
    is_compact: bool,
}

/// Restyles egui if the inputs have changed. Returns false in the first pass, which must not draw,
/// because the fonts and the style only take effect in the next pass.
pub fn apply_if_changed(
    context: &egui::Context,
    settings: &Settings,
    applied: &mut Option<StyleInputs>,
) -> bool {
    let wanted = StyleInputs {
        theme: settings.theme(),
        reduced_motion: settings.reduced_motion,
        is_compact: FormFactor::of(context).is_compact(),
    };
    let previous = applied.replace(wanted);
    if previous.is_none() {
        let mut fonts = fonts::built_in();
        icons::add_to_fonts(&mut fonts);
        context.set_fonts(fonts);
        // Ctrl with + and - would scale the panels but not the board beneath them.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        // A click counts however long it takes, since frames and fingers can be slow.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        // egui's default for browsers assumes that a notch is several lines.
        context.options_mut(|options| options.input_options.line_scroll_speed = 40.0);
        context.add_plugin(DoubleClickGuard::default());
        context.add_plugin(SystemText::default());
    }
    if previous != Some(wanted) {
        context.set_theme(if wanted.theme.is_light() {
            egui::Theme::Light
        } else {
            egui::Theme::Dark
        });
        context.global_style_mut(|style| apply_theme(style, wanted));
        context.request_repaint();
    }
    previous.is_some()
}

fn apply_theme(
    style: &mut egui::Style,
    StyleInputs { theme, reduced_motion, is_compact }: StyleInputs,
) {
    let colours = Colours::of(theme);
    for (text_style, size) in [
        (TextStyle::Heading, 17.0),
        (TextStyle::Body, 14.0),
        (TextStyle::Button, 14.0),
        (TextStyle::Small, 12.0),
    ] {
        style.text_styles.insert(text_style, FontId::proportional(size));
    }
    style.animation_time = if reduced_motion { 0.0 } else { 0.12 };
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(10.0, 5.0);
    spacing.interact_size = vec2(48.0, if is_compact { 40.0 } else { 26.0 });
    spacing.scroll = egui::style::ScrollStyle::floating();
    // The bar always shows, because it is the sign that there is more.
    spacing.scroll.dormant_handle_opacity = 0.6;
    spacing.scroll.floating_width = 4.0;
    spacing.scroll.floating_allocated_width = 9.0;
    // Bevy blends in linear colour, which turns a light fade grey.
    if theme.is_light() {
        spacing.scroll.fade.strength = 0.0;
    }
    spacing.slider_rail_height = 5.0;
    spacing.icon_width = 16.0;
    spacing.tooltip_width = 300.0;
    spacing.combo_height = 340.0;
    spacing.menu_margin = Margin::same(8);
    spacing.window_margin = Margin::same(if is_compact { 10 } else { 16 });

    let visuals = &mut style.visuals;
    let tinted = |share| colours.panel.lerp_to_gamma(colours.accent, share);
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.extreme_bg_color = colours.background;
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.weak_text_color = Some(colours.weak);
    visuals.error_fg_color = colours.warning;
    visuals.selection.bg_fill = tinted(0.24);
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    // egui's light preset thins its text, which Bevy's linear blending then washes out.
    visuals.text_options = egui::Visuals::dark().text_options;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.text_cursor.stroke = Stroke::new(2.0, colours.accent);
    // A blinking cursor would keep the window from going idle.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    let hover = colours.raised.lerp_to_gamma(colours.text, 0.1);
    for (widget, fill) in [
        (&mut widgets.noninteractive, colours.panel),
        (&mut widgets.inactive, colours.raised),
        (&mut widgets.hovered, hover),
        (&mut widgets.open, hover),
        (&mut widgets.active, tinted(0.35)),
    ] {
        widget.bg_fill = fill.lerp_to_gamma(colours.text, 0.08);
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.5, colours.text);
        widget.corner_radius = CornerRadius::same(7);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.line);
}
