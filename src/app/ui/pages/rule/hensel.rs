//! Hensel's letters as small pictures, each of which switches one arrangement of neighbours.

use bevy_egui::egui::{Align2, Rect, RichText, StrokeKind, Ui, Vec2, vec2};

use crate::{
    app::ui::{
        list_items::{clickable_item, paint_text_line},
        style::Colours,
        widgets,
    },
    life::{Condition, NEIGHBOURS, Rule},
};

const CELL: f32 = 9.0;

pub fn show(ui: &mut Ui, colours: Colours, alive: &mut bool, rule: &mut Rule) {
    widgets::choice_buttons(
        ui,
        alive,
        [
            (false, "Born with", "The arrangements of neighbours in which a cell is born"),
            (true, "Survives with", "The arrangements of neighbours in which a cell survives"),
        ],
    );
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        for condition in (1..8).flat_map(|count| Condition::of_count(*alive, count).letters()) {
            let is_on = rule.outcome_of(condition) != Some(false);
            let name = condition.to_string();
            let button = clickable_item(ui, vec2(38.0, 50.0), &name, is_on);
            paint(ui, colours, button.rect, condition, is_on);
            if button.has_focus() {
                ui.painter().rect_stroke(button.rect, 8, (1.5, colours.text), StrokeKind::Inside);
            }
            if button.on_hover_text(format!("{name}, turned or mirrored in any way")).clicked() {
                *rule = rule.with_switched(condition).unwrap_or(*rule);
            }
        }
    });
}

fn paint(ui: &Ui, colours: Colours, rect: Rect, condition: Condition, is_on: bool) {
    let Some((letter, around)) = condition.letter else { return };
    let middle = rect.center_top() + vec2(0.0, 5.0 + 1.5 * CELL);
    let square =
        |offset: Vec2| Rect::from_center_size(middle + offset * CELL, Vec2::splat(CELL - 1.0));
    let strong = if is_on { colours.accent } else { colours.weak };
    for (bit, offset) in NEIGHBOURS.into_iter().enumerate() {
        let colour = if around >> bit & 1 == 1 { strong } else { colours.background };
        ui.painter().rect_filled(square(vec2(offset.dx as f32, offset.dy as f32)), 2, colour);
    }
    match condition.alive {
        true => ui.painter().circle_filled(middle, 3.0, colours.text),
        false => ui.painter().circle_stroke(middle, 2.5, (1.0, colours.weak)),
    };
    let label = RichText::new(format!("{}{letter}", condition.count)).size(11.0).color(strong);
    paint_text_line(
        ui,
        rect.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        rect.width(),
        label,
    );
}
