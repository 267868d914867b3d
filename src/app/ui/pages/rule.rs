//! The Rule section of the Board page, in which a rule is chosen by name, typed, or put together
//! from its neighbourhood, neighbour counts and states.

use bevy_egui::egui::{
    Button, Checkbox, ComboBox, DragValue, Key, Ui, WidgetInfo, WidgetType, vec2,
};

use super::hensel;
use crate::{
    app::{
        game::new_rules,
        jobs::{BoardId, Jobs},
        request::Request,
        ui::{
            app_access::AppAccess, drop_down, form_factor::FormFactor, icons, system_text, widgets,
        },
    },
    formats::RuleOverride,
    life::{Condition, NAMED_RULES, Neighbourhood, Rule, RuleFamily, Ruleset},
};

#[derive(Default)]
pub struct RuleSectionState {
    /// The rule's text while it is being typed, or after it was refused.
    typed: Option<String>,
    /// The board and the ruleset that `typed` was typed for.
    typed_for: Option<(BoardId, Ruleset)>,
    /// The number of states while it is being dragged or typed.
    states: Option<u32>,
    shows_arrangements: bool,
    /// Whether the arrangements on show are those for survival, and not for birth.
    shows_survival: bool,
}

/// Shows the section, and returns the ruleset that the user has chosen.
pub fn show(
    ui: &mut Ui,
    app: &mut AppAccess,
    state: &mut RuleSectionState,
    before: Ruleset,
) -> Ruleset {
    let board = app.grid().revision().board_id;
    let is_stale = state.typed_for.replace((board, before)) != Some((board, before));
    state.typed.take_if(|_| is_stale || ui.input(|input| input.key_pressed(Key::Escape)));
    let Ruleset { mut rule, edges } =
        rule_menu_and_field(ui, &app.settings.favourite_rules, &mut state.typed, before);
    discovery_row(ui, app, rule, &mut state.shows_arrangements);
    let mut neighbourhood = rule.neighbourhood;
    let options = [
        (Neighbourhood::Moore, "Squares", "Eight neighbours, at the sides and corners (Moore)"),
        (Neighbourhood::Hexagonal, "Hexagons", "Six neighbours"),
        (Neighbourhood::VonNeumann, "Sides only", "Squares with four neighbours (von Neumann)"),
    ];
    widgets::choice_buttons(ui, &mut neighbourhood, options);
    if neighbourhood != rule.neighbourhood {
        rule = rule.with_neighbourhood(neighbourhood);
    }
    neighbour_count_rows(ui, &mut rule);
    if state.shows_arrangements && rule.neighbourhood == Neighbourhood::Moore {
        hensel::show(ui, app.colours(), &mut state.shows_survival, &mut rule);
    }
    family_row(ui, &mut state.states, &mut rule);
    if rule.lives(false, 0) {
        widgets::note(
            ui,
            "Empty space comes alive under this rule, so the board shows the cells that differ from it.",
        );
    }
    Ruleset { rule, edges }
}

fn rule_menu_and_field(
    ui: &mut Ui,
    favourites: &[String],
    typed: &mut Option<String>,
    mut ruleset: Ruleset,
) -> Ruleset {
    ui.horizontal(|ui| {
        let current = ruleset.rule.without_history();
        let family = ruleset.rule.family;
        let menu = ComboBox::from_id_salt("rule").width(140.0).height(335.0).truncate();
        let menu = menu.selected_text(current.name().unwrap_or("Custom"));
        let favourites = favourites.iter().filter_map(|notation| {
            let rule: Rule = notation.parse().ok()?;
            Some((rule, format!("{}  {}", icons::HEART, rule.title()), notation))
        });
        let favourites = Vec::from_iter(favourites);
        let named = NAMED_RULES
            .into_iter()
            .map(|(name, notation)| (notation.parse().unwrap_or(Rule::LIFE), name, notation));
        let options = favourites
            .iter()
            .map(|(rule, name, notation)| (*rule, &**name, notation.as_str()))
            .chain(named);
        let (menu, chosen) = drop_down::show(ui, menu, current, options);
        if let Some(rule) = chosen {
            ruleset.rule = rule;
            if family == RuleFamily::History && !rule.family.is_generations() {
                ruleset.rule.family = family;
            }
        }
        menu.on_hover_text("Your favourites, and well-known rules");
        let mut text = typed.clone().unwrap_or(ruleset.rule.to_string());
        let field =
            ui.add(system_text::text_field(&mut text).margin(5).desired_width(f32::INFINITY));
        let field = field.on_hover_text(
            "A name, or a rule such as B36/S23, 345/2/4, B2/S34H or MAP…. Enter applies it",
        );
        if field.changed() {
            *typed = Some(text.clone());
        }
        if let Some(choice) =
            field.lost_focus().then(|| text.parse::<RuleOverride>().ok()).flatten()
        {
            ruleset = choice.to_ruleset(ruleset.edges);
            *typed = None;
        }
    });
    if let Some(Err(error)) = typed.as_ref().map(|text| text.parse::<RuleOverride>()) {
        widgets::error_note(ui, error);
    }
    ruleset
}

fn discovery_row(ui: &mut Ui, app: &mut AppAccess, rule: Rule, shows_arrangements: &mut bool) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if widgets::button(
            ui,
            icons::DICE_FIVE,
            "Surprise me",
            "Open a random rule that has spaceships and oscillators",
        ) {
            app.run(new_rules::surprise_me);
            app.settings.panel_open &= !FormFactor::of(ui).is_compact();
        }
        // While a surprise is on its way, the user would mean that rule and not this one.
        let can_mutate = !app.get::<Jobs>().has_active_job(new_rules::SURPRISES);
        let tooltip = "Change one condition of this rule. Undo takes it back";
        if ui
            .add_enabled_ui(can_mutate, |ui| widgets::button(ui, icons::DNA, "Mutate", tooltip))
            .inner
        {
            app.run(new_rules::mutate);
        }
        let notation = rule.without_history().to_string();
        let favourites = &mut app.settings.favourite_rules;
        let place = favourites.iter().position(|favourite| *favourite == notation);
        let name = if place.is_some() {
            "Remove this rule from your favourites"
        } else {
            "Keep this rule as a favourite"
        };
        if widgets::with_name(ui.add(Button::new(icons::HEART).selected(place.is_some())), name, "")
            .clicked()
        {
            match place {
                Some(place) => drop(favourites.remove(place)),
                None => favourites.push(notation),
            }
        }
        let button = Button::new(icons::GRID_NINE).selected(*shows_arrangements);
        let button = ui.add_enabled(rule.neighbourhood == Neighbourhood::Moore, button);
        *shows_arrangements ^=
            widgets::with_name(button, "Arrangements of neighbours (Hensel's letters)", "")
                .clicked();
    });
}

fn neighbour_count_rows(ui: &mut Ui, rule: &mut Rule) {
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
                let is_possible = alive || count > 0 || !rule.family.is_generations();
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

fn family_row(ui: &mut Ui, pending_states: &mut Option<u32>, rule: &mut Rule) {
    widgets::labelled_row(ui, "States", |ui| {
        let mut has_history = rule.family == RuleFamily::History;
        let current = rule.without_history().family.state_count();
        let mut states = pending_states.unwrap_or(current);
        let field = DragValue::new(&mut states).range(2..=256).speed(0.1);
        let field = ui.add_enabled(!has_history && !rule.lives(false, 0), field);
        let field = field
            .on_hover_text("With more than 2, a cell fades for a while after it dies, and nothing is born there meanwhile. These are the Generations rules")
            .on_disabled_hover_text("More states go neither with History nor with birth from 0 neighbours");
        let states = widgets::commit_when_released(ui, &field, pending_states, current, states);
        let history = ui.add_enabled(current == 2, Checkbox::new(&mut has_history, "History"));
        history
            .on_hover_text("Cells leave a mark where they have lived, and you can draw marks and barriers, as in Golly's LifeHistory")
            .on_disabled_hover_text("History follows rules of two states");
        let family = if has_history {
            Some(RuleFamily::History)
        } else {
            RuleFamily::with_state_count(states)
        };
        *rule = family.and_then(|family| rule.with_family(family).ok()).unwrap_or(*rule);
    });
}
