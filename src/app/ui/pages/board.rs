//! The board's edges and size, the board as a matrix, the rule, and soups.

use bevy_egui::egui::{
    self, Button, DragValue, Response, TextEdit, Ui, WidgetInfo, WidgetType, vec2,
};

use super::matrix;
use crate::{
    app::{
        edit::board::{self, LONGEST_SIDE, SoupRecipe},
        request::Request,
        ui::{controls, screen::Screen, toolbars::symmetries, widgets},
    },
    formats::RuleChoice,
    life::{Boundary, Edges, NAMED_RULES, Rule, Ruleset, Size},
};

#[derive(Default)]
pub struct State {
    matrix: matrix::State,
    /// The rule's text while it is being typed, or after it was refused.
    typed_rule: Option<String>,
    /// The board's size while it is being dragged or typed.
    size: Option<Size>,
}

pub fn show(ui: &mut Ui, screen: &mut Screen, state: &mut State) {
    let current = screen.grid().ruleset();
    // The edges come first, because they change the height of the sections below.
    widgets::section(ui, "Edges");
    let with_edges = Ruleset { edges: edges(ui, screen, state, current.edges), ..current };
    widgets::section(ui, "Board as a matrix");
    matrix::show(ui, screen, &mut state.matrix);
    widgets::section(ui, "Rule");
    let wanted = rule(ui, state, with_edges);
    widgets::section(ui, "Random soup");
    soup(ui, screen, current.edges);
    if wanted != current {
        screen.run_with(board::set_ruleset, wanted);
    }
}

fn size_fields(ui: &mut Ui, size: &mut Size, least: u64, tip: &str) -> Response {
    widgets::row(ui, "Size", |ui| {
        let field = |ui: &mut Ui, side, unit| {
            let field = DragValue::new(side).suffix(unit).range(least..=LONGEST_SIDE);
            ui.add(field.clamp_existing_to_range(false)).on_hover_text(tip)
        };
        // Long numbers leave no room for the words.
        let units = if size.width.max(size.height) < 10_000 { [" wide", " high"] } else { [""; 2] };
        let width = field(ui, &mut size.width, units[0]);
        ui.weak("×");
        width | field(ui, &mut size.height, units[1])
    })
}

fn soup(ui: &mut Ui, screen: &mut Screen, edges: Edges) {
    let before = *screen.get::<SoupRecipe>();
    let SoupRecipe { mut soup, mut size } = before;
    let shown = format!("{:.0}%", 100.0 * soup.density);
    let (density, tip) = (soup.density.into(), "The share of cells that start alive");
    let moved = widgets::slider_row(ui, "Density", tip, density, 0.01..=1.0, &shown);
    soup.density = moved.unwrap_or(density) as f32;
    if edges.finite_area().is_none() {
        size_fields(ui, &mut size, 1, "The soup's width and height in cells");
    }
    widgets::row(ui, "Symmetry", |ui| {
        let name = soup.shape_in(SoupRecipe { soup, size }.size_within(edges));
        ui.weak(name).on_hover_text("As Catagolue names it. The last digit depends on the size")
    });
    soup.symmetry =
        ui.horizontal(|ui| symmetries(ui, soup.symmetry)).inner.unwrap_or(soup.symmetry);
    widgets::row(ui, "Seed", |ui| {
        let mut digits = soup.seed.to_string();
        ui.add(TextEdit::singleline(&mut digits).margin(5).desired_width(140.0))
            .on_hover_text("The same seed and settings give the same soup");
        soup.seed = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(soup.seed) };
    });
    if (SoupRecipe { soup, size }) != before {
        screen.insert_resource(SoupRecipe { soup, size });
    }
    ui.horizontal(|ui| {
        screen.text_button(ui, controls::SOUP, "New soup");
        let tip = "Make the soup with exactly these settings";
        if ui.button("Use this seed").on_hover_text(tip).clicked() {
            screen.run_with(board::soup, false);
        }
    });
}

fn rule(ui: &mut Ui, state: &mut State, mut ruleset: Ruleset) -> Ruleset {
    let before = ruleset;
    ui.horizontal(|ui| {
        let menu = egui::ComboBox::from_id_salt("rule")
            .width(140.0)
            .truncate()
            .selected_text(ruleset.rule.name().unwrap_or("Custom"));
        let menu = menu.show_ui(ui, |ui| {
            for (name, notation) in NAMED_RULES {
                let rule = notation.parse().unwrap_or(Rule::LIFE);
                ui.selectable_value(&mut ruleset.rule, rule, name).on_hover_text(notation);
            }
        });
        menu.response.on_hover_text("Well-known rules");
        let mut text = state.typed_rule.clone().unwrap_or(ruleset.rule.to_string());
        let field = ui.add(TextEdit::singleline(&mut text).margin(5).desired_width(f32::INFINITY));
        let field = field.on_hover_text("Any B/S or Hensel rule, or a name. Enter applies it");
        if field.changed() {
            state.typed_rule = Some(text.clone());
        }
        if let Some(choice) = field.lost_focus().then(|| text.parse::<RuleChoice>().ok()).flatten()
        {
            (ruleset, state.typed_rule) = (choice.over(ruleset.edges), None);
        }
    });
    if let Some(Err(error)) = state.typed_rule.as_ref().map(|text| text.parse::<RuleChoice>()) {
        widgets::problem(ui, error);
    }

    for (name, alive) in [("Born", false), ("Survives", true)] {
        widgets::row(ui, name, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding = vec2(0.0, 0.0);
            for count in 0..=8 {
                let outcome = ruleset.rule.lives_with(alive, count);
                let face = if outcome.is_none() { format!("{count}*") } else { count.to_string() };
                let toggle =
                    ui.add_sized([23.0, 26.0], Button::new(face).selected(outcome != Some(false)));
                let label = format!("{name} with {count}");
                toggle.widget_info(|| {
                    WidgetInfo::selected(WidgetType::Button, true, outcome != Some(false), &label)
                });
                let partly = if outcome.is_none() { ", in some arrangements" } else { "" };
                if toggle.on_hover_text(format!("{label} live neighbours{partly}")).clicked() {
                    ruleset.rule = ruleset.rule.with_outcome(alive, count, outcome != Some(true));
                }
            }
        });
    }
    if ruleset.rule.lives(false, 0) {
        widgets::note(
            ui,
            "Empty space comes alive under this rule, so the board shows the cells that differ from it.",
        );
    }
    state.typed_rule.take_if(|_| ruleset != before);
    ruleset
}

fn edges(ui: &mut Ui, screen: &Screen, state: &mut State, current: Edges) -> Edges {
    let mut boundary = current.boundary();
    let options = [
        (None, "Endless", "The board goes on for ever"),
        (Some(Boundary::Wall), "Walls", "Nothing lives beyond the edge"),
        (
            Some(Boundary::Wrap),
            "Wrap around",
            "A torus: what leaves one side comes in at the other",
        ),
    ];
    widgets::options(ui, &mut boundary, options);
    let Some(boundary) = boundary else {
        widgets::row(ui, "Size", |ui| ui.weak("No limit"));
        return Edges::OPEN;
    };
    if current == Edges::OPEN {
        // Roomy enough for what is there.
        let cells = screen.grid().bounds().map(|bounds| bounds.size()).unwrap_or_default();
        let side =
            |needed: u64, usual: u64| (needed + 4).next_multiple_of(10).clamp(usual, LONGEST_SIDE);
        return Edges::new(boundary, Size::new(side(cells.width, 100), side(cells.height, 60)));
    }
    let mut size = state.size.unwrap_or(current.size());
    let fields = size_fields(ui, &mut size, 0, "In cells. 0 leaves that direction endless");
    // Applying each size on the way would crop the pattern and flood the undo history.
    let is_editing = fields.dragged() || ui.ctx().text_edit_focused();
    state.size = (is_editing && size != current.size()).then_some(size);
    Edges::new(boundary, if is_editing { current.size() } else { size })
}
