//! The toast on a hunt's board, with its totals and its best find.

use bevy_egui::egui::{RichText, Ui};

use super::{app_access::AppAccess, controls, widgets};
use crate::{
    app::{
        boards::{Purpose, SearchProgress},
        game::{
            FieldGuide, Hunt, hunt,
            search::{self, RunningSearch},
        },
        request::Request,
        simulation::Playback,
    },
    library::{Rarity, noun_phrase},
    life::Rule,
    text::counted,
};

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    match app.boards().purpose() {
        &Purpose::Watch { soups, objects } => watch_status(ui, soups, objects, app),
        Purpose::Search(progress) => search_status(ui, progress, app),
        Purpose::Own | Purpose::Lesson(..) => {}
    }
}

fn watch_status(ui: &mut Ui, soups: u64, objects: u64, app: &mut AppAccess) {
    let rule = app.grid().ruleset().rule;
    let found = app.get::<FieldGuide>().progress_text(rule);
    let totals = format!("{}, {}, {found}", counted(soups, "soup"), counted(objects, "object"));
    ui.horizontal_wrapped(|ui| {
        let is_playing = app.get::<Playback>().is_playing();
        let state = match &app.get::<Hunt>().rare_find {
            _ if is_playing => "Watching".into(),
            Some(rare) => format!("Rare find: {}! So far", with_rarity(rare, rule)),
            None => "Paused".into(),
        };
        ui.label(format!("{state}: {totals} in the guide"));
        if !is_playing {
            app.primary_button(ui, controls::PLAY, "Go on");
        }
        stop_button(ui, app);
    });
}

fn search_status(ui: &mut Ui, progress: &SearchProgress, app: &mut AppAccess) {
    let rule = app.grid().ruleset().rule;
    let is_running = app
        .try_get::<RunningSearch>()
        .is_some_and(|running| running.board == app.boards().shown().id);
    if let Some(best) = &progress.best {
        ui.label(
            RichText::new(format!("Best so far: {}", with_rarity(best, rule)))
                .color(app.colours().accent),
        );
    }
    ui.horizontal_wrapped(|ui| {
        // The buttons come first, so that the growing numbers do not move them.
        if !is_running && ui.add(widgets::primary_button(app, "Go on")).clicked() {
            app.run(search::resume);
        }
        stop_button(ui, app);
        let state = if is_running { "Hunting" } else { "Paused" };
        let found = app.get::<FieldGuide>().progress_text(rule);
        ui.label(format!("{state}: {}, {found} in the guide", counted(progress.soups, "soup")));
    });
}

fn stop_button(ui: &mut Ui, app: &mut AppAccess) {
    if ui.button("Stop").on_hover_text("End the hunt, and keep the soup on show").clicked() {
        app.run(hunt::stop);
    }
}

/// Returns, for example, `a canoe, 1 in 300,000`.
fn with_rarity(apgcode: &str, rule: Rule) -> String {
    let rarity = Rarity::of(apgcode, rule).map(|rarity| format!(", {rarity}"));
    noun_phrase(apgcode, 1, rule) + &rarity.unwrap_or_default()
}
