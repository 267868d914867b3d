//! Notices, and the progress of background jobs, stacked at the foot of the board.

use std::time::Duration;

use bevy_egui::egui::{self, Align2, Context, Margin, ProgressBar, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{controls, screen::Screen, widgets};
use crate::{
    app::{
        edit::Editor,
        jobs::{Jobs, Order, Pending},
        notices::Notices,
        request::Request,
        simulation::{Grid, Playback},
        view::{Look, View},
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

    let is_slow = |job: &&Pending| job.lane.is_announced && job.since.elapsed() > WORTH_MENTIONING;
    for job in screen.get::<Jobs>().wanted().filter(is_slow) {
        toast(egui::Id::new(job.since), &mut |ui| progress(ui, job, screen));
    }
    if screen.grid().is_seeking_slowly() && !screen.get::<Playback>().is_playing() {
        toast(egui::Id::new("seek"), &mut |ui| seek(ui, screen));
    }
    if is_lost(screen) {
        toast(egui::Id::new("lost"), &mut |ui| {
            screen.text_button(ui, controls::FIT, "Nothing in view. Find the pattern")
        });
    }
    for notice in screen.get::<Notices>().iter().rev() {
        let text = notice.text.clone();
        let shown = toast(egui::Id::new(&text), &mut |ui| match notice.is_problem {
            true => drop(ui.colored_label(colours.warning, format!("{}  {text}", icons::WARNING))),
            false => drop(ui.label(&text)),
        });
        if shown.clicked() {
            screen.change(move |notices: &mut Notices| notices.dismiss(&text));
        }
    }
}

fn is_lost(screen: &Screen) -> bool {
    let (grid, view) = (screen.grid(), screen.get::<View>());
    let is_occupied = screen.state.is_hidden || grid.is_lent() || screen.get::<Editor>().is_busy();
    let is_on_its_way = view.is_moving() || view.is_following() || grid.is_seeking();
    !is_occupied && !is_on_its_way && screen.get::<Look>().misses_every_cell
}

fn seek(ui: &mut Ui, screen: &mut Screen) {
    ui.horizontal(|ui| {
        ui.label(format!("Working out generation {}…", grouped(screen.grid().destination())));
        if ui.button("Stop here").clicked() {
            screen.change(Grid::give_up_seeking);
        }
    });
}

fn progress(ui: &mut Ui, &Pending { lane, ref task, .. }: &Pending, screen: &mut Screen) {
    let (done, total) = (task.progress.done(), task.progress.total());
    ui.horizontal(|ui| {
        ui.label(format!("{}…", lane.name));
        if total > 0 {
            let bar = ProgressBar::new(done as f32 / total as f32).fill(screen.colours().accent);
            ui.add(bar.desired_width(130.0).desired_height(6.0));
        }
        if lane.order != Order::Saves && ui.button("Cancel").clicked() {
            screen.change(move |jobs: &mut Jobs| jobs.interrupt(lane));
        }
    });
    if total > 0 {
        widgets::note(ui, format!("{} of {}", grouped(done), grouped(total)));
    }
}
