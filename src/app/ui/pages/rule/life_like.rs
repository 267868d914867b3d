//! The controls that put a Life-like rule together: its neighbourhood, its counts and its states.

use bevy_egui::egui::{Button, Checkbox, DragValue, Ui, WidgetInfo, WidgetType, vec2};

use crate::{
    app::ui::widgets,
    life::{Condition, Neighbourhood, Rule},
};

pub fn neighbourhood_buttons(ui: &mut Ui, rule: &mut Rule) {
    let mut neighbourhood = rule.neighbourhood;
    let options = [
        (Neighbourhood::Moore, "Squares", "Eight neighbours, at the sides and corners (Moore)"),
        (Neighbourhood::Hexagonal, "Hexagons", "Six neighbours"),
        (Neighbourhood::VonNeumann, "Sides only", "Squares with four neighbours (von Neumann)"),
    ];
    widgets::choice_buttons(ui, &mut neighbourhood, options);
    if neighbourhood != rule.neighbourhood {
        *rule = rule.with_neighbourhood(neighbourhood);
    }
}

pub fn neighbour_count_rows(ui: &mut Ui, rule: &mut Rule) {
    for (name, alive) in [("Born", false), ("Survives", true)] {
        widgets::labelled_row(ui, name, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding = vec2(0.0, 0.0);
            let width = (ui.available_width() / 9.0 - 2.0).max(21.0).floor();
            let size = vec2(width, ui.spacing().interact_size.y);
            for count in 0..=rule.neighbourhood.size() {
                let outcome = rule.outcome_for_count(alive, count);
                let text = if outcome.is_none() { format!("{count}*") } else { count.to_string() };
                let button = Button::new(text).selected(outcome != Some(false));
                let is_possible = alive || count > 0 || !rule.has_dying_states();
                let toggle = ui.add_enabled_ui(is_possible, |ui| ui.add_sized(size, button)).inner;
                let label = format!("{name} with {count}");
                toggle.widget_info(|| {
                    WidgetInfo::selected(
                        WidgetType::Button,
                        is_possible,
                        outcome != Some(false),
                        &label,
                    )
                });
                let partly = if outcome.is_none() { ", in some arrangements" } else { "" };
                let toggle = toggle
                    .on_disabled_hover_text("With dying cells, all of empty space would be dying");
                if toggle.on_hover_text(format!("{label} live neighbours{partly}")).clicked() {
                    *rule = rule.with_switched(Condition::of_count(alive, count)).unwrap_or(*rule);
                }
            }
        });
    }
}

/// Shows the number of states, and History. `pending` is the number while it is dragged or typed.
pub fn states_row(ui: &mut Ui, pending: &mut Option<u32>, rule: &mut Rule) {
    widgets::labelled_row(ui, "States", |ui| {
        let mut has_history = rule.has_marks();
        let plain = rule.without_history();
        let current = plain.state_count();
        let mut states = pending.unwrap_or(current);
        let field = DragValue::new(&mut states).range(2..=256).speed(0.1);
        let field = ui.add_enabled(!has_history && !rule.lives(false, 0), field);
        let field = field
            .on_hover_text("With more than 2, a cell fades for a while after it dies, and nothing is born there meanwhile. These are the Generations rules")
            .on_disabled_hover_text("More states go neither with History nor with birth from 0 neighbours");
        let states = widgets::commit_when_released(ui, &field, pending, current, states);
        let history =
            ui.add_enabled(rule.has_objects(), Checkbox::new(&mut has_history, "History"));
        history
            .on_hover_text("Cells leave a mark where they have lived, and you can draw marks and barriers, as in Golly's LifeHistory")
            .on_disabled_hover_text("History follows Life-like rules of two states");
        *rule = if has_history { plain.with_history() } else { plain.with_state_count(states) }
            .unwrap_or(*rule);
    });
}
