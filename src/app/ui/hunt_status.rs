//! The toast on a hunt's board, with its totals and its best find.

use bevy_egui::egui::Ui;

use super::{app_access::AppAccess, controls, icons, widgets};
use crate::{
    app::{
        boards::{Purpose, SearchProgress},
        game::{
            FieldGuide, Hunt, hunt,
            search::{self, RunningSearch},
        },
        request::Request,
        settings::PanelPage,
        simulation::Playback,
    },
    library::{Rarity, noun_phrase},
    life::{Rule, SoupSymmetry},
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
        buttons(ui, app);
        if !is_playing {
            app.primary_button(ui, controls::PLAY, "Go on");
        }
        let state = match &app.get::<Hunt>().rare_find {
            _ if is_playing => "Watching".into(),
            Some(rare) => format!("Rare find: {}! So far", with_rarity(rare, rule)),
            None => "Paused".into(),
        };
        ui.label(format!("{state}: {totals} in the guide"));
    });
}

fn search_status(ui: &mut Ui, progress: &SearchProgress, app: &mut AppAccess) {
    let rule = app.grid().ruleset().rule;
    let running =
        app.try_get::<RunningSearch>().filter(|running| running.board == app.boards().shown().id);
    let is_running = running.is_some();
    if let Some(best) = &progress.best {
        // Symmetry makes some objects far commoner than Catagolue's counts say.
        let is_symmetric =
            progress.symmetry != SoupSymmetry::default() && Rarity::of(best, rule).is_some();
        let caveat = if is_symmetric { " without symmetry" } else { "" };
        ui.colored_label(
            app.colours().accent,
            format!("Best so far: {}{caveat}", with_rarity(best, rule)),
        );
    }
    let newest = running.and_then(|running| running.newest.as_ref());
    let newest = newest.map(|apgcode| format!(". Newest: {}", noun_phrase(apgcode, 1, rule)));
    let found = app.get::<FieldGuide>().progress_text(rule);
    widgets::note(ui, format!("{found} in the guide{}", newest.unwrap_or_default()));
    ui.horizontal_wrapped(|ui| {
        buttons(ui, app);
        if !is_running && ui.add(widgets::primary_button(app, "Go on")).clicked() {
            app.run(search::resume);
        }
        let state = if is_running { "Hunting" } else { "Paused" };
        ui.label(format!("{state}: {}", counted(progress.soups, "soup")));
    });
}

/// These come before the totals, so that the growing numbers do not move them.
fn buttons(ui: &mut Ui, app: &mut AppAccess) {
    if !app.settings.panel_open
        && widgets::button(ui, icons::BOOK_OPEN, "Guide", "See what you have found")
    {
        app.settings.open_page(PanelPage::Guide);
    }
    if ui.button("Stop").on_hover_text("End the hunt, and keep the soup on show").clicked() {
        app.run(hunt::stop);
    }
}

/// Returns, for example, `a canoe, 1 in 300,000`.
fn with_rarity(apgcode: &str, rule: Rule) -> String {
    let rarity = Rarity::of(apgcode, rule).map(|rarity| format!(", {rarity}"));
    noun_phrase(apgcode, 1, rule) + &rarity.unwrap_or_default()
}
