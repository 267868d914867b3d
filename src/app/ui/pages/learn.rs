//! The way into the tour and the challenges.

use bevy_egui::egui::{Align2, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{paint_line, tile};
use crate::{
    app::{
        lesson::{LessonAction, Scores},
        ui::{Screen, commands::Command, widgets},
    },
    lessons::{self, Lesson},
    text::counted,
};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    widgets::section(ui, "How Life works");
    ui.label("A live cell with two or three live neighbours survives. An empty one with three is born. All others end up empty.");
    ui.horizontal(|ui| {
        if ui
            .add(widgets::primary(screen, "Start the tour"))
            .on_hover_text("Two minutes, hands on")
            .clicked()
        {
            lessons::tour().into_iter().for_each(|tour| screen.send(LessonAction::Begin(tour)));
        }
        screen.text_button(ui, Command::Explain, "Explain");
    });

    widgets::section(ui, "Challenges");
    widgets::note(ui, "Your own board waits until you come back. Fewer cells is a better score.");
    ui.spacing_mut().item_spacing.y = 2.0;
    for (number, challenge) in (1..).zip(lessons::challenges()) {
        let response = tile(ui, screen, vec2(ui.available_width(), 32.0), &challenge.title, false)
            .on_hover_text(&challenge.brief);
        let rect = response.rect;
        paint_line(
            ui,
            rect.left_center() + vec2(24.0, 0.0),
            Align2::RIGHT_CENTER,
            24.0,
            RichText::new(format!("{number}")).weak(),
        );
        paint_line(
            ui,
            rect.left_center() + vec2(36.0, 0.0),
            Align2::LEFT_CENTER,
            160.0,
            (&challenge.title).into(),
        );
        if let Some(&best) = screen.get::<Scores>().best.get(&challenge.title) {
            let score = RichText::new(format!("{}  {}", counted(best, "cell"), icons::TROPHY))
                .color(screen.colours().accent);
            paint_line(
                ui,
                rect.right_center() - vec2(10.0, 0.0),
                Align2::RIGHT_CENTER,
                100.0,
                score,
            );
        }
        if response.clicked() {
            screen.send(LessonAction::Begin(Lesson::Challenge(challenge.clone())));
        }
    }
}
