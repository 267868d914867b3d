//! The dialog for the goal, the allowance and the words of the puzzle that is being made.

use std::{mem::discriminant, ops::RangeInclusive};

use bevy_egui::egui::{Button, ComboBox, DragValue, Ui};

use super::{app_access::AppAccess, drop_down, focus, system_text, widgets};
use crate::{
    app::{game::maker, request::Request},
    lessons::{Draft, Goal},
    library,
};

const STAMPS: [&str; 8] =
    ["glider", "lwss", "block", "beehive", "boat", "blinker", "eater-1", "r-pentomino"];
const TIMES: RangeInclusive<u64> = 1..=30_000;

/// Returns each kind of goal, with the numbers that it starts with, and its name.
fn goals() -> [(Goal, &'static str); 11] {
    [
        (Goal::Vanish, "Destroy everything"),
        (Goal::Stop, "Stop what flies"),
        (Goal::Protect, "Protect a target"),
        (Goal::Reach { from: 0, within: 100 }, "Reach a target"),
        (Goal::Make { object: "xs4_33".into() }, "Make an object"),
        (Goal::StillLife, "Never change"),
        (Goal::Oscillate { period: 2 }, "Repeat"),
        (Goal::Grow { population: 30, within: 100 }, "Grow"),
        (Goal::Last { generations: 100 }, "Keep changing"),
        (Goal::Become { generations: 1, cells: Vec::new() }, "Find a past of my cells"),
        (Goal::Predict, "Predict the next generation"),
    ]
}

/// Returns whether the dialog should close. Each change is applied at once, so closing loses nothing.
pub fn show(ui: &mut Ui, app: &mut AppAccess) -> bool {
    let Some(stored) = &app.boards().shown().details.draft else { return true };
    let mut draft = stored.clone();
    let plain_brief = draft.goal.plain_brief(app.grid().ruleset().rule);
    widgets::labelled_row(ui, "Goal", |ui| goal_list(ui, &mut draft.goal));
    goal_fields(ui, &mut draft.goal);
    if draft.goal != Goal::Predict {
        number_row(ui, "Allow", &mut draft.cells, 1..=1000, " cells");
        widgets::labelled_row(ui, "Stamps", |ui| {
            ui.horizontal_wrapped(|ui| stamp_buttons(ui, &mut draft))
        });
    }
    for (name, text, hint, limit) in [
        ("Title", &mut draft.title, "My puzzle", 60),
        ("Brief", &mut draft.brief, plain_brief.as_str(), 400),
        ("Hint", &mut draft.hint, "Optional", 400),
    ] {
        let field = system_text::text_field(text).char_limit(limit).hint_text(hint);
        widgets::labelled_row(ui, name, |ui| ui.add(field.margin(6).desired_width(f32::INFINITY)));
    }
    if draft != *stored {
        app.run_with(maker::set_draft, draft);
    }
    let done = ui.add(widgets::primary_button(app, "Done"));
    if done.clicked() {
        // The card then offers the focus to its next step.
        done.surrender_focus();
    }
    done.clicked()
}

fn goal_list(ui: &mut Ui, goal: &mut Goal) {
    let goals = goals();
    let current =
        goals.iter().position(|own| discriminant(&own.0) == discriminant(goal)).unwrap_or(0);
    let combo =
        ComboBox::from_id_salt("goal").selected_text(goals[current].1).width(220.0).height(420.0);
    let options = goals.iter().enumerate().map(|(index, own)| (index, own.1, ""));
    let (button, picked) = drop_down::show(ui, combo, current, options);
    focus::offer(&button);
    if let Some(index) = picked.filter(|&index| index != current) {
        *goal = goals[index].0.clone();
    }
}

fn goal_fields(ui: &mut Ui, goal: &mut Goal) {
    match goal {
        Goal::Oscillate { period } => number_row(ui, "Every", period, 2..=1000, " generations"),
        Goal::Last { generations } => number_row(ui, "For", generations, TIMES, " generations"),
        Goal::Become { generations, .. } => {
            number_row(ui, "After", generations, TIMES, " generations")
        }
        Goal::Reach { from, within } => {
            number_row(ui, "Within", within, TIMES, " generations");
            number_row(ui, "Not before", from, 0..=*within, "");
        }
        Goal::Grow { population, within } => {
            number_row(ui, "To", population, 1..=20_000, " cells");
            number_row(ui, "Within", within, TIMES, " generations");
        }
        Goal::Make { object } => {
            let kinds = Vec::from_iter(
                library::named_objects().iter().filter(|kind| kind.example.is_none()),
            );
            let current = kinds.iter().position(|kind| kind.apgcode == *object).unwrap_or(0);
            let combo =
                ComboBox::from_id_salt("object").selected_text(kinds[current].name).width(220.0);
            let options = kinds.iter().enumerate().map(|(index, kind)| (index, kind.name, ""));
            if let Some(index) = widgets::labelled_row(ui, "Object", |ui| {
                drop_down::show(ui, combo, current, options).1
            }) {
                *object = kinds[index].apgcode.into();
            }
        }
        Goal::StillLife | Goal::Vanish | Goal::Stop | Goal::Protect | Goal::Predict => {}
    }
}

fn number_row(ui: &mut Ui, name: &str, number: &mut u64, range: RangeInclusive<u64>, unit: &str) {
    let unit = if *number == 1 { unit.trim_end_matches('s') } else { unit };
    widgets::labelled_row(ui, name, |ui| ui.add(DragValue::new(number).range(range).suffix(unit)));
}

fn stamp_buttons(ui: &mut Ui, draft: &mut Draft) {
    for entry in STAMPS.into_iter().filter_map(library::find) {
        let is_chosen = draft.stamps.contains(&entry.slug);
        if ui.add(Button::new(entry.name()).selected(is_chosen)).clicked() {
            draft.stamps.retain(|slug| *slug != entry.slug);
            if !is_chosen {
                draft.stamps.push(entry.slug.clone());
                draft.cells = draft.cells.max(entry.pattern().live().population());
            }
        }
    }
}
