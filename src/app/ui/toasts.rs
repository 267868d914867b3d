//! Notices, and the progress of background jobs, stacked at the foot of the board.

use std::time::Duration;

use bevy_egui::egui::{self, Align2, Context, Margin, ProgressBar, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{Screen, widgets};
use crate::{
    app::{
        action::Action,
        jobs::{Job, JobKind, Jobs},
        notices::{Notices, Tone},
    },
    text::grouped,
};

/// Work that is over sooner is not worth a mention.
const WORTH_MENTIONING: Duration = Duration::from_millis(300);

pub fn show(context: &Context, board: Rect, screen: &mut Screen) {
    let colours = screen.colours();
    let frame = colours.card().inner_margin(Margin::symmetric(14, 9));
    let widest = (board.width() - 60.0).clamp(100.0, 520.0);
    // Clear of a strip of tool options at the very bottom.
    let mut at = board.center_bottom() - vec2(0.0, 64.0);
    let mut toast = |id: egui::Id, contents: &mut dyn FnMut(&mut Ui)| {
        let area = egui::Area::new(id)
            .order(egui::Order::Foreground)
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(at)
            .sense(Sense::CLICK);
        let shown = area.show(context, |ui| {
            ui.set_max_width(widest);
            frame.show(ui, contents);
        });
        at.y -= shown.response.rect.height() + 6.0;
        shown.response
    };

    for job in screen.get::<Jobs>().running().filter(|job| job.started.elapsed() > WORTH_MENTIONING)
    {
        if let Some(label) = job.kind.label() {
            toast(egui::Id::new(job.started), &mut |ui| progress(ui, job, label, screen));
        }
    }
    for notice in screen.get::<Notices>().shown().iter().rev() {
        let shown = toast(egui::Id::new(&notice.text), &mut |ui| match notice.tone {
            Tone::Info => drop(ui.label(&notice.text)),
            Tone::Problem => drop(
                ui.colored_label(colours.warning, format!("{}  {}", icons::WARNING, notice.text)),
            ),
        });
        if shown.clicked() {
            screen.send(Action::Dismiss(notice.text.clone()));
        }
    }
}

fn progress(ui: &mut Ui, job: &Job, label: &str, screen: &mut Screen) {
    let (done, total) = (job.progress.done(), job.progress.total());
    ui.horizontal(|ui| {
        ui.label(format!("{label}…"));
        if total > 0 {
            ui.add(
                ProgressBar::new(done as f32 / total as f32)
                    .desired_width(130.0)
                    .desired_height(6.0)
                    .fill(screen.colours().accent),
            );
        }
        if job.kind != JobKind::Save && ui.button("Cancel").clicked() {
            screen.send(Action::Cancel(job.kind));
        }
    });
    if total > 0 {
        widgets::note(ui, format!("{} of {}", grouped(done), grouped(total)));
    }
}
