//! The Rule section of the Board page, in which a rule is chosen by name, typed, or put together
//! with the controls that suit it.

mod hensel;
mod life_like;
mod table;
mod wide;

use bevy_egui::egui::{Button, ComboBox, Key, Ui};

use crate::{
    app::{
        game::new_rules,
        jobs::{BoardId, Jobs},
        platform::RuleTables,
        request::Request,
        ui::{
            app_access::AppAccess, drop_down, form_factor::FormFactor, icons, system_text, widgets,
        },
    },
    life::{NAMED_RULES, Neighbourhood, Rule, Ruleset},
};

#[derive(Default)]
pub struct RuleSectionState {
    /// The rule's text while it is being typed, or after it was refused.
    typed: Option<String>,
    /// Why the rule that was typed or chosen is refused.
    refusal: Option<String>,
    /// The board and the ruleset that `typed` was typed for.
    typed_for: Option<(BoardId, Ruleset)>,
    /// The number of states while it is being dragged or typed.
    states: Option<u32>,
    wide_numbers: wide::PendingNumbers,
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
    if is_stale || ui.input(|input| input.key_pressed(Key::Escape)) {
        (state.typed, state.refusal) = (None, None);
    }
    let Ruleset { mut rule, edges } = rule_menu_and_field(ui, app, state, before);
    discovery_row(ui, app, rule, &mut state.shows_arrangements);
    if let Some(table) = rule.table() {
        table::show(ui, app, table, rule);
        return Ruleset { rule, edges };
    }
    if let Some(wide) = rule.wide() {
        wide::show(ui, &mut state.wide_numbers, wide, &mut rule);
    } else {
        life_like::neighbourhood_buttons(ui, &mut rule);
        life_like::neighbour_count_rows(ui, &mut rule);
        if state.shows_arrangements && rule.neighbourhood == Neighbourhood::Moore {
            hensel::show(ui, app.colours(), &mut state.shows_survival, &mut rule);
        }
    }
    life_like::states_row(ui, &mut state.states, &mut rule);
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
    app: &AppAccess,
    state: &mut RuleSectionState,
    mut ruleset: Ruleset,
) -> Ruleset {
    let tables = app.get::<RuleTables>();
    let mut parse = |text: &str| {
        let choice = tables.parse(text);
        state.refusal = choice.as_ref().err().map(ToString::to_string);
        choice.ok().map(|choice| choice.to_ruleset(ruleset.edges))
    };
    let before = ruleset.rule;
    let chosen = ui.horizontal(|ui| {
        let from_menu = rule_menu(ui, &app.settings.favourite_rules, tables, before.without_history());
        let from_menu = from_menu.and_then(|notation| parse(&notation)).map(|chosen| {
            let with_history = before.has_marks().then(|| chosen.rule.with_history().ok()).flatten();
            Ruleset { rule: with_history.unwrap_or(chosen.rule), ..chosen }
        });
        let mut text = state.typed.clone().unwrap_or(before.notation());
        let field =
            ui.add(system_text::text_field(&mut text).margin(5).desired_width(f32::INFINITY));
        let field = field.on_hover_text(
            "A name, or a rule such as B36/S23, 345/2/4, B2/S34H, R2,C2,S5-9,B6-8 or MAP…. Enter applies it",
        );
        if field.changed() {
            parse(&text);
        }
        // Enter on a table's name takes up the table that has that name now.
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.changed() || is_entered {
            state.typed = Some(text);
        }
        let typed = state.typed.as_deref().filter(|_| field.lost_focus()).and_then(&mut parse);
        state.typed.take_if(|_| typed.is_some());
        typed.or(from_menu)
    });
    ruleset = chosen.inner.unwrap_or(ruleset);
    if let Some(refusal) = &state.refusal {
        widgets::error_note(ui, refusal);
    }
    ruleset
}

/// Shows the menu, and returns the notation of the rule that is chosen.
fn rule_menu(
    ui: &mut Ui,
    favourites: &[String],
    tables: &RuleTables,
    current: Rule,
) -> Option<String> {
    let title = current.name().or(current.table().map(|table| &*table.name));
    let menu = ComboBox::from_id_salt("rule").width(140.0).height(335.0).truncate();
    let menu = menu.selected_text(title.unwrap_or("Custom"));
    let titled = |notation: &String| {
        format!("{}  {}", icons::HEART, notation.parse().map_or(notation.clone(), Rule::title))
    };
    let titles = Vec::from_iter(favourites.iter().map(titled));
    let favourites = favourites
        .iter()
        .zip(&titles)
        .map(|(notation, title)| (&**notation, &**title, &**notation));
    let named = NAMED_RULES.into_iter().map(|(name, notation)| (notation, name, notation));
    let opened = tables.names().map(|name| (name, name, "A rule table of yours"));
    let current = current.to_string();
    let (menu, chosen) =
        drop_down::show(ui, menu, &*current, favourites.chain(named).chain(opened));
    menu.on_hover_text("Your favourites, well-known rules, and your rule tables");
    chosen.map(String::from)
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
        let can_mutate =
            rule.is_life_like() && !app.get::<Jobs>().has_active_job(new_rules::SURPRISES);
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
        let button = ui
            .add_enabled(rule.is_life_like() && rule.neighbourhood == Neighbourhood::Moore, button);
        *shows_arrangements ^=
            widgets::with_name(button, "Arrangements of neighbours (Hensel's letters)", "")
                .clicked();
    });
}
