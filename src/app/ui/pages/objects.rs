//! The Objects page: the census of the board, and what to do when the board settles.

use std::collections::BTreeMap;

use bevy_egui::egui::{RichText, Ui};

use crate::{
    analysis::ObjectCount,
    app::{
        game::{hunt, watch},
        insight::Objects,
        request::Request,
        settings::WhenSettled,
        ui::{
            app_access::AppAccess, controls, form_factor::FormFactor, list_items::thumbnail_row,
            widgets,
        },
        view::{CameraMode, TrackedObject, View},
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
        (None, "New soup", "Watch one soup after another. With F11 and H, a screensaver"),
    ];
    let before = (!app.boards().purpose().is_watch()).then_some(app.settings.when_settled);
    let mut chosen = before;
    widgets::choice_buttons(ui, &mut chosen, options);
    match chosen {
        _ if chosen == before => {}
        None => app.run(watch::watch_from_shown_board),
        Some(when_settled) => {
            app.settings.when_settled = when_settled;
            if before.is_none() {
                app.run(hunt::stop);
            }
        }
    }

    widgets::section_heading(ui, "On the board");
    if !app.grid().ruleset().rule.has_objects() {
        ui.weak("Objects are only told apart under Life-like rules of two states. Under this one, the board is watched as a whole: you hear when it dies out or repeats.");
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
    widgets::note(
        ui,
        format!("At generation {}. Choose a row to go to its objects in turn.", with_commas(now)),
    );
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
            go_to_next(ui, app, &survey.objects, apgcode);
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
        let name = tracked.label();
        let count = RichText::new(with_commas(count)).size(16.0);
        let text = [name.as_str(), &describe_output(&emitter.growth)];
        let core = emitter.core.live();
        let row = thumbnail_row(ui, app, || core.iter(), text, count, is_chosen);
        if row.on_hover_text(emitter.growth.to_string()).clicked() {
            go_to_next(ui, app, objects, &kind);
        }
    }
}

/// Highlights a kind of object, goes to one of them and opens its card. That is the one after the
/// object whose card is open, or else the one nearest to the middle of the view.
fn go_to_next(ui: &Ui, app: &mut AppAccess, objects: &[TrackedObject], kind: &str) {
    /// The view zooms in until an object's shape can be made out.
    const MIN_ZOOM: f64 = 6.0;
    let board = app.grid().present();
    let of_kind = objects.iter().filter(|object| object.kind_key() == kind);
    let mut all = Vec::from_iter(of_kind.map(|object| (object.area(board).centre(), object)));
    all.sort_by_key(|&(centre, _)| centre);
    let picked = app.shared.picked_object.as_ref().filter(|picked| picked.0.kind_key() == kind);
    let middle = app.get::<View>().centre_cell();
    let first = match picked.map(|picked| picked.0.area(board).centre()) {
        // Two censuses may put the same spaceship's middle a cell or two apart.
        Some(last) => {
            (0..all.len()).min_by_key(|&at| (all[at].0 - last).chebyshev_length()).map(|at| at + 1)
        }
        None => (0..all.len()).min_by_key(|&at| (all[at].0 - middle).chebyshev_length()),
    };
    let mut in_turn = all.iter().cycle().skip(first.unwrap_or(0)).take(all.len());
    app.shared.highlighted_kind = Some(kind.into());
    let Some(&(_, object)) = in_turn.find(|(_, object)| object.is_on_board(board)) else { return };
    let area = object.outline_area(board);
    let followed = object.moves().then(|| object.clone());
    app.change(move |view: &mut View| {
        view.centre_on(area.grown(4), MIN_ZOOM);
        if let Some(object) = followed {
            view.mode = CameraMode::FollowObject(object);
        }
    });
    app.shared.next_picked_object = Some(object.clone());
    // In a compact window the panel covers most of the board, so it closes.
    app.settings.panel_open &= !FormFactor::of(ui).is_compact();
}
