//! The Guide page: the field guide, and the hunt through soups that fills it.

use bevy_egui::egui::{Align2, Rect, RichText, Ui, vec2};

use crate::{
    analysis::find_cycle,
    app::{
        game::{
            FieldGuide,
            field_guide::GuideEntry,
            hunt::{self, COMMON_KINDS},
            replay,
        },
        request::Request,
        ui::{
            app_access::AppAccess,
            form_factor::FormFactor,
            icons,
            list_items::{clickable_item, paint_name_below, paint_text_line},
            thumbnail, widgets,
        },
    },
    library::{self, NamedObject},
    text::{counted, roughly, with_commas},
};

const COLUMNS: usize = 3;
const GAP: f32 = 4.0;

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    let guide = app.get::<FieldGuide>();
    ui.horizontal(|ui| {
        ui.heading("Field guide");
        widgets::right_aligned(ui, |ui| {
            ui.add_space(8.0);
            ui.colored_label(app.colours().accent, guide.progress_text())
        });
    });
    widgets::note(
        ui,
        "Each fills in when it arises from your own drawing, or from a soup: a patch of random cells. Stamps, puzzles and the tour do not count.",
    );
    ui.horizontal(|ui| {
        let is_hunting = app.boards().purpose().is_hunt();
        let (text, tooltip) = match is_hunting {
            true => (format!("{}  Stop hunting", icons::STOP), "Keep the present soup"),
            false => (format!("{}  Go hunting", icons::DICE_FIVE), "Run one soup after another"),
        };
        if ui.add(widgets::primary_button(app, text)).on_hover_text(tooltip).clicked() {
            if is_hunting { app.run(hunt::stop) } else { app.run(hunt::go_hunting) }
        }
        ui.checkbox(&mut app.settings.stop_at_rare_finds, "Stop at a rare find")
            .on_hover_text(format!("Anything but the {COMMON_KINDS} commonest"));
    });
    ui.checkbox(&mut app.settings.announce_finds, "Announce new finds");

    let width = (ui.available_width() - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32;
    ui.spacing_mut().item_spacing = vec2(GAP, GAP);
    let (common, rare) = library::named_objects().split_at(COMMON_KINDS);
    for (title, kinds) in [("Common", common), ("Rare", rare)] {
        widgets::section_heading(ui, title);
        for row in kinds.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for kind in row {
                    guide_item(ui, app, kind, guide.finds.get(&kind.apgcode), width);
                }
            });
        }
    }
}

fn guide_item(
    ui: &mut Ui,
    app: &mut AppAccess,
    kind: &NamedObject,
    entry: Option<&GuideEntry>,
    width: f32,
) {
    let response = clickable_item(ui, vec2(width, 100.0), &kind.name, false);
    let rect = response.rect;
    let colours = app.colours();
    let cells = &kind.cells;
    if ui.is_rect_visible(rect) {
        let picture = Rect::from_min_size(rect.min + vec2(4.0, 4.0), vec2(width - 8.0, 62.0));
        let name = RichText::new(&kind.name);
        if let Some(entry) = entry {
            thumbnail::draw(ui, app.settings.theme(), picture, cells.bounds(), cells.iter());
            let count = RichText::new(roughly(entry.count.into())).size(11.0).color(colours.accent);
            paint_text_line(ui, picture.max - vec2(4.0, 1.0), Align2::RIGHT_BOTTOM, width, count);
            paint_name_below(ui, picture, name);
        } else {
            let shades = [colours.background, colours.background.lerp_to_gamma(colours.text, 0.17)];
            thumbnail::draw_with_colours(ui, shades, picture, cells.bounds(), cells.iter());
            paint_name_below(ui, picture, name.weak());
        }
    }
    let tooltip = match entry {
        None => "Not found yet".into(),
        Some(GuideEntry { count, soup: None }) => {
            format!("{} from your drawings", with_commas(*count))
        }
        Some(GuideEntry { count, soup: Some(soup) }) => {
            let seen = counted(*count, "sighting");
            format!("{seen}. Its first soup had the seed {}: click to replay it", soup.seed)
        }
    };
    let response = response.on_hover_ui(|ui| {
        let cycle = find_cycle(&cells.clone().into(), 64);
        let behaviour =
            cycle.map(|cycle| format!(": {}", cycle.plain_description())).unwrap_or_default();
        ui.label(format!("{}{behaviour}\n{tooltip}", kind.name));
    });
    let is_clicked = response.clicked();
    if let Some(soup) = entry.and_then(|entry| entry.soup.clone()).filter(|_| is_clicked) {
        app.settings.panel_open &= !FormFactor::of(ui).is_compact();
        app.run_with(replay::replay_find, (soup, kind.apgcode.clone()));
    }
}
