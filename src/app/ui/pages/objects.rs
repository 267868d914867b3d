//! The census, and what to do when the board settles.

use bevy_egui::egui::{Align2, Button, Rect, RichText, Ui, Vec2, vec2};

use super::{paint_line, tile};
use crate::{
    analysis::Tally,
    app::{
        objects::Objects,
        settings::WhenSettled,
        ui::{Screen, commands::Command, style::to_egui, thumbnail, widgets},
    },
    library::name_of,
    life::Area,
    text::{counted, grouped},
};

const MOST_ROWS: usize = 200;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    screen.wants_objects = true;
    widgets::section(ui, "When the board settles");
    ui.horizontal(|ui| {
        for (choice, name, tip) in [
            (WhenSettled::KeepGoing, "Keep going", "Only show a notice"),
            (WhenSettled::Pause, "Pause", "Stop once nothing new can happen"),
            (
                WhenSettled::NewSoup,
                "New soup",
                "Start afresh. With F11 and H, this makes a screensaver",
            ),
        ] {
            if ui
                .add(Button::new(name).selected(screen.settings.when_settled == choice))
                .on_hover_text(tip)
                .clicked()
            {
                screen.settings.when_settled = choice;
            }
        }
    });

    widgets::section(ui, "Census");
    screen.text_button(ui, Command::Labels, "Labels on the board");
    let objects = screen.get::<Objects>();
    let Some(survey) = &objects.survey else {
        ui.weak(if objects.is_too_crowded {
            "There are too many cells to count. Zoom in to count those in view."
        } else {
            "Counting…"
        });
        return;
    };
    let place = if survey.region.is_some() { " in view" } else { "" };
    let (found, changing) =
        (counted(survey.sightings.len() as u64, "object"), counted(survey.changing, "cell"));
    ui.label(format!("{found}{place}, {changing} still changing"));
    widgets::note(
        ui,
        format!("At generation {}. Choose a row to highlight it.", grouped(survey.generation)),
    );
    ui.spacing_mut().item_spacing.y = 2.0;
    for tally in survey.tallies.iter().take(MOST_ROWS) {
        row(ui, screen, tally, survey.generation);
    }
    if survey.tallies.len() > MOST_ROWS {
        widgets::note(
            ui,
            format!("and {}", counted((survey.tallies.len() - MOST_ROWS) as u64, "rarer kind")),
        );
    }
}

fn row(ui: &mut Ui, screen: &mut Screen, Tally { example, count }: &Tally, generation: u64) {
    let apgcode = example.apgcode();
    let name = name_of(apgcode, screen.grid().universe().ruleset().rule).unwrap_or(apgcode);
    let is_chosen = screen.state.highlighted.as_deref() == Some(apgcode);
    let response =
        tile(ui, screen, vec2(ui.available_width(), 48.0), name, is_chosen).on_hover_text(apgcode);
    if response.clicked() {
        screen.state.highlighted = (!is_chosen).then(|| apgcode.to_owned());
    }
    let rect = response.rect;
    if !ui.is_rect_visible(rect) {
        return;
    }
    let picture = Rect::from_min_size(rect.min + Vec2::splat(4.0), Vec2::splat(40.0));
    ui.painter().rect_filled(picture, 6, screen.colours().background);
    if let Some(frame) = Area::around(example.cells_at(generation)) {
        thumbnail::draw(
            ui.painter(),
            picture.shrink(5.0),
            frame,
            example.cells_at(generation),
            to_egui(screen.settings.theme().alive_at(0.4)),
        );
    }
    let width = rect.width() - 116.0;
    paint_line(ui, rect.left_center() + vec2(54.0, 0.0), Align2::LEFT_BOTTOM, width, name.into());
    paint_line(
        ui,
        rect.left_center() + vec2(54.0, 2.0),
        Align2::LEFT_TOP,
        width,
        RichText::new(example.cycle().to_string()).small().weak(),
    );
    paint_line(
        ui,
        rect.right_center() - vec2(10.0, 0.0),
        Align2::RIGHT_CENTER,
        60.0,
        RichText::new(grouped(*count)).size(16.0),
    );
}
