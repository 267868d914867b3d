//! What the Rule section shows of a rule table. Changing an ant's turns there starts a new ant,
//! because the old states would mean something else.

use bevy_egui::egui::{Button, Ui};

use crate::{
    app::{
        boards::{Placement, new},
        request::Request,
        ui::{app_access::AppAccess, icons, widgets},
    },
    life::{Rule, RuleTable, ant_name},
    text::counted,
};

pub fn show(ui: &mut Ui, app: &mut AppAccess, table: &RuleTable, rule: Rule) {
    let states = counted(rule.state_count() - 1, "state");
    widgets::note(
        ui,
        format!("{} The coloured square among the tools has its {states}.", table.description())
            .trim_start(),
    );
    if let Some(turns) = rule.ant_turns() {
        turn_buttons(ui, app, turns);
    }
}

fn turn_buttons(ui: &mut Ui, app: &mut AppAccess, before: &str) {
    let mut turns = String::new();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label("Turns");
        for (colour, turn) in before.chars().enumerate() {
            let (side, other) = if turn == 'R' { ("right", 'L') } else { ("left", 'R') };
            let button = ui.add(Button::new(turn.to_string()));
            let is_switched =
                widgets::with_name(button, &format!("On colour {colour}, turn {side}"), "")
                    .clicked();
            turns.push(if is_switched { other } else { turn });
        }
        if widgets::with_name(ui.button(icons::PLUS), "Add a colour", "").clicked() {
            turns.push('R');
        }
        if widgets::with_name(
            ui.add_enabled(before.len() > 2, Button::new(icons::MINUS)),
            "Remove the last colour",
            "",
        )
        .clicked()
        {
            turns.pop();
        }
    });
    if turns != before
        && let Ok(rule) = ant_name(&turns).parse()
    {
        app.run_with(new::open_under, (rule, Placement::TakeOver));
    }
}
