//! The way into the tour and the challenges.

use bevy_egui::egui::{Align2, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use super::tiles::{paint_line, tile};
use crate::{
    app::{
        game::{self, Scores},
        ui::{controls, screen::Screen, widgets},
    },
    lessons::{self, Lesson},
    text::counted,
};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    widgets::section(ui, "How Life works");
    ui.label("A live cell with two or three live neighbours survives. An empty one with three is born. All others end up empty.");
    ui.horizontal(|ui| {
        let tour = ui.add(widgets::primary(screen, "Start the tour"));
        if tour.on_hover_text("Two minutes, hands on").clicked() {
            lessons::tour().into_iter().for_each(|tour| game::begin(tour, screen));
        }
        screen.text_button(ui, controls::EXPLAIN, "Explain");
    });

    widgets::section(ui, "Challenges");
    widgets::note(ui, "Your own board waits until you come back. Fewer cells is a better score.");
    ui.spacing_mut().item_spacing.y = 2.0;
    for (number, challenge) in (1..).zip(lessons::challenges()) {
        let response = tile(ui, vec2(ui.available_width(), 32.0), &challenge.title, false)
            .on_hover_text(&challenge.brief);
        let (left, right) = (response.rect.left_center(), response.rect.right_center());
        let number = RichText::new(format!("{number}")).weak();
        paint_line(ui, left + vec2(24.0, 0.0), Align2::RIGHT_CENTER, 24.0, number);
        paint_line(ui, left + vec2(36.0, 0.0), Align2::LEFT_CENTER, 160.0, &challenge.title);
        if let Some(&best) = screen.get::<Scores>().best.get(&challenge.title) {
            let score = RichText::new(format!("{}  {}", counted(best, "cell"), icons::TROPHY))
                .color(screen.colours().accent);
            paint_line(ui, right - vec2(10.0, 0.0), Align2::RIGHT_CENTER, 100.0, score);
        }
        if response.clicked() {
            game::begin(Lesson::Challenge(challenge.clone()), screen);
        }
    }
}
