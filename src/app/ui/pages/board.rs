//! The Board page: the rule, the edges and size, the board as a matrix, and random soups.

use bevy_egui::egui::{Separator, Ui};

use super::{edges, matrix, rule};
use crate::{
    app::{
        boards::new::{self, SoupRecipe},
        edit::EditRequest,
        request::Request,
        ui::{
            app_access::AppAccess,
            controls,
            sliders::{self, SliderSpec},
            system_text,
            toolbars::symmetry_buttons,
            widgets,
        },
    },
    life::Ruleset,
};

#[derive(Default)]
pub struct BoardPageState {
    matrix: matrix::MatrixSectionState,
    rule: rule::RuleSectionState,
    edges: edges::EdgesSectionState,
    /// The text in the Seed field while it has the focus, which need not be a number yet.
    typed_seed: Option<String>,
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut BoardPageState) {
    let current = app.grid().ruleset();
    widgets::section_heading(ui, "Rule");
    let mut wanted = rule::show(ui, app, &mut state.rule, current);
    next_section(ui, "Edges");
    let edges = edges::show(ui, app, &mut state.edges, current.edges);
    // A typed rule may name edges too.
    if edges != current.edges {
        wanted.edges = edges;
    }
    next_section(ui, "Board as a matrix");
    matrix::show(ui, app, &mut state.matrix);
    next_section(ui, "Random soup");
    soup_section(ui, app, &mut state.typed_seed, current);
    if wanted != current {
        app.run_with(new::change_ruleset, EditRequest::SetRuleset(wanted));
    }
}

fn next_section(ui: &mut Ui, title: &str) {
    ui.add(Separator::default().spacing(2.0));
    widgets::section_heading(ui, title);
}

fn soup_section(
    ui: &mut Ui,
    app: &mut AppAccess,
    typed_seed: &mut Option<String>,
    Ruleset { rule, edges }: Ruleset,
) {
    let before = *app.get::<SoupRecipe>();
    let SoupRecipe { mut soup, mut size } = before;
    let shown = format!("{:.0}%", 100.0 * soup.density);
    let density = f64::from(soup.density);
    let spec = SliderSpec {
        name: "Density",
        tooltip: "The share of cells that start alive",
        keys: "",
        range: 0.01..=1.0,
        stepped: &|steps| ((100.0 * density).round() + f64::from(steps)) / 100.0,
    };
    let moved = sliders::slider_row(ui, &spec, density, &shown);
    soup.density = moved.unwrap_or(density) as f32;
    if edges.finite_area().is_none() {
        edges::size_fields(ui, &mut size, 1, "The soup's width and height in cells");
    }
    widgets::labelled_row(ui, "Symmetry", |ui| {
        let name =
            soup.describe_within(SoupRecipe { soup, size }.size_within(edges), rule.lattice());
        ui.weak(name).on_hover_text("As Catagolue names it. The last digit depends on the size")
    });
    soup.symmetry = ui
        .horizontal_wrapped(|ui| symmetry_buttons(ui, soup.symmetry, rule.lattice()))
        .inner
        .unwrap_or(soup.symmetry);
    soup.seed = seed_field(ui, typed_seed, soup.seed);
    if (SoupRecipe { soup, size }) != before {
        app.insert_resource(SoupRecipe { soup, size });
    }
    ui.horizontal(|ui| {
        app.text_button(ui, controls::SOUP, "New soup");
        let tooltip = "Make the soup with exactly these settings";
        if ui.button("Use this seed").on_hover_text(tooltip).clicked() {
            app.run_with(new::request_soup, new::SoupSeed::FromRecipe);
        }
    });
}

/// Shows the Seed field and returns the seed, which is unchanged while the field holds no number.
fn seed_field(ui: &mut Ui, typed: &mut Option<String>, seed: u64) -> u64 {
    let mut text = typed.take().unwrap_or_else(|| seed.to_string());
    let field = widgets::labelled_row(ui, "Seed", |ui| {
        ui.add(system_text::text_field(&mut text).margin(5).desired_width(140.0))
            .on_hover_text("The same seed and settings give the same soup")
    });
    let number = text.trim().parse::<u64>();
    if number.is_err() && !text.trim().is_empty() {
        widgets::error_note(ui, "A seed is a whole number of up to 19 digits");
    }
    *typed = field.has_focus().then_some(text);
    number.ok().filter(|_| field.changed()).unwrap_or(seed)
}
