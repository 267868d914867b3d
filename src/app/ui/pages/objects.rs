//! The Objects page: the census of the board, and what to do when the board settles.

use std::collections::BTreeMap;

use bevy_egui::egui::{RichText, Ui};

use crate::{
    analysis::{Census, ObjectCount},
    app::{
        game::hunt,
        insight::Objects,
        request::Request,
        settings::WhenSettled,
        ui::{
            app_access::AppAccess, controls, list_items::thumbnail_row, object_labels::short_name,
            widgets,
        },
        view::TrackedObject,
    },
    library::{describe_output, label_of},
    text::{counted, excerpt, with_commas},
};

const MAX_ROWS: usize = 200;

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    app.change(Objects::request_survey);
    widgets::section_heading(ui, "When the board settles");
    // A hunt is no setting, so it stands for none.
    let options = [
        (Some(WhenSettled::KeepGoing), "Keep going", "Only show a notice"),
        (
            Some(WhenSettled::Pause),
            "Pause",
            "Stop at the first generation after which nothing new happens",
        ),
        (None, "New soup", "A hunt under this board's rule. With F11 and H, a screensaver"),
    ];
    let before = (!app.boards().purpose().is_hunt()).then_some(app.settings.when_settled);
    let mut chosen = before;
    widgets::choice_buttons(ui, &mut chosen, options);
    match chosen {
        _ if chosen == before => {}
        None => app.run(hunt::hunt_from_shown_board),
        Some(when_settled) => {
            app.settings.when_settled = when_settled;
            app.run(hunt::stop);
        }
    }

    widgets::section_heading(ui, "On the board");
    if !Census::applies_to(app.grid().ruleset().rule) {
        ui.weak("Objects are only told apart under rules of two states. This one has dying cells too, so the board is watched as a whole: you hear when it dies out or repeats.");
        return;
    }
    app.text_button(ui, controls::LABELS, "Labels on the board");
    let objects = app.get::<Objects>();
    let Some(survey) = &objects.survey else {
        ui.weak(if objects.is_too_crowded {
            "There are too many cells to count. Zoom in to count those in view."
        } else {
            "Counting…"
        });
        return;
    };
    let place = if survey.region.is_some() { " in view" } else { "" };
    let rest = Some(survey.changing_cells).filter(|&cells| cells > 0);
    let rest = rest.map(|cells| format!(", and {} in no object yet", counted(cells, "cell")));
    let found = counted(survey.objects.len() as u64, "object");
    ui.label(format!("{found}{place}{}", rest.unwrap_or_default()));
    let now = survey.revision.generation;
    widgets::note(ui, format!("At generation {}. Choose a row to highlight it.", with_commas(now)));
    ui.spacing_mut().item_spacing.y = 2.0;
    let rule = app.grid().ruleset().rule;
    emitter_rows(ui, app, &survey.objects);
    for ObjectCount { example, count } in survey.tallies.iter().take(MAX_ROWS) {
        let apgcode = example.apgcode();
        let count = RichText::new(with_commas(*count)).size(16.0);
        let name = &label_of(example, rule);
        let is_chosen = app.shared.highlighted_kind.as_deref() == Some(apgcode);
        let text = [name.as_str(), &example.cycle().plain_description()];
        let cells = || example.cells_at(now).flat_map(|cell| rule.lattice().display_squares(cell));
        let row = thumbnail_row(ui, app, cells, text, count, is_chosen);
        if row.on_hover_text(format!("{} · {}", example.cycle(), excerpt(apgcode))).clicked() {
            app.shared.highlighted_kind = (!is_chosen).then(|| apgcode.to_owned());
        }
    }
    if let rest @ 1.. = survey.tallies.len().saturating_sub(MAX_ROWS) {
        widgets::note(ui, format!("and {}", counted(rest as u64, "rarer kind")));
    }
}

/// Shows a row for each kind of gun, puffer and rake. They come first in `objects`.
fn emitter_rows(ui: &mut Ui, app: &mut AppAccess, objects: &[TrackedObject]) {
    let mut kinds = BTreeMap::new();
    for tracked in objects {
        let TrackedObject::Emitter(emitter) = tracked else { break };
        kinds.entry(tracked.kind_key()).or_insert((tracked, emitter, 0u64)).2 += 1;
    }
    for (kind, (tracked, emitter, count)) in kinds {
        let is_chosen = app.shared.highlighted_kind.as_deref() == Some(&kind);
        let name = short_name(tracked, app.grid().ruleset().rule);
        let count = RichText::new(with_commas(count)).size(16.0);
        let text = [name.as_str(), &describe_output(&emitter.growth)];
        let core = emitter.core.live();
        let row = thumbnail_row(ui, app, || core.iter(), text, count, is_chosen);
        if row.on_hover_text(emitter.growth.to_string()).clicked() {
            app.shared.highlighted_kind = (!is_chosen).then(|| kind.into_owned());
        }
    }
}
