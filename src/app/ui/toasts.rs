//! The toasts that pile up above the bottom bar: a notice, the progress of background jobs, and the
//! totals of a hunt.

use std::time::Duration;

use bevy_egui::egui::{self, Align2, Context, Margin, ProgressBar, Rect, Sense, Ui, Vec2};

use super::{
    app_access::{AppAccess, Dialog},
    canvas::Canvas,
    controls, hunt_status, icons,
    overlay_layout::OverlayLayout,
    pages,
    style::Colours,
    widgets,
};
use crate::{
    app::{
        boards::{Placement, tabs},
        edit::Editor,
        fonts,
        game::ActiveTour,
        jobs::{Jobs, PendingJob, QueuePolicy},
        notices::{Notice, Notices},
        request::Request,
        simulation::{Grid, Playback},
        view::{View, VisibleCells},
    },
    text::with_commas,
};

/// A job shows its progress only once it has taken this long.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

pub fn show(context: &Context, canvas: &Canvas, overlays: &mut OverlayLayout, app: &mut AppAccess) {
    let colours = app.colours();
    let has_no_card = app.is_lesson() && overlays.card_column.is_none();
    let now = app.grid().revision();
    let has_dialog = app.has_dialog();
    app.shared.offers_past_of.take_if(|board| *board != now || has_dialog);
    let mut toast = |id, contents: &mut dyn FnMut(&mut Ui)| {
        toast(context, overlays, colours, (id, None), contents)
    };

    if app.boards().purpose().is_hunt()
        && !app.shared.hides_controls
        && !pages::is_sheet(context, app)
    {
        toast(egui::Id::new("hunt"), &mut |ui| hunt_status::show(ui, app));
    }
    let is_slow =
        |job: &&PendingJob| job.queue.is_announced && job.queued_at.elapsed() > PROGRESS_DELAY;
    for job in app.get::<Jobs>().active().filter(is_slow) {
        toast(egui::Id::new(job.queued_at), &mut |ui| job_progress(ui, job, app));
    }
    if app.grid().is_seeking_slowly() && !app.get::<Playback>().is_playing() {
        toast(egui::Id::new("seek"), &mut |ui| seek_progress(ui, app));
    }
    if offers_to_find_pattern(app) {
        toast(egui::Id::new("lost"), &mut |ui| {
            app.text_button(ui, controls::FIT, "Nothing in view. Find the pattern")
        });
    }
    if app.shared.offers_past_of.is_some() {
        toast(egui::Id::new("past"), &mut |ui| offer_of_past(ui, app));
    }
    // A lesson's board leaves room for only one toast, and a notice comes first.
    if has_no_card && app.get::<Notices>().is_empty() {
        toast(egui::Id::new("card"), &mut |ui| {
            let is_tour = app.try_get::<ActiveTour>().is_some();
            let label = if is_tour { "Back to the tour" } else { "Back to the puzzle" };
            app.settings.panel_open &= !ui.add(widgets::primary_button(app, label)).clicked();
        });
    }
    // Share shows the notice itself.
    let notice = app.get::<Notices>().shown().filter(|_| app.shared.dialog != Some(Dialog::Share));
    if let Some(notice) = notice {
        show_notice(notice, canvas, overlays, app);
    }
}

/// Shows a toast at the bottom of the stack area, or at its top if it would cover `subject` there.
/// Returns whether it was clicked.
fn toast(
    context: &Context,
    overlays: &mut OverlayLayout,
    colours: Colours,
    (id, subject): (egui::Id, Option<Rect>),
    contents: &mut dyn FnMut(&mut Ui),
) -> bool {
    let stack = overlays.stack_area;
    let size = context.memory(|memory| memory.area_rect(id)).map_or(Vec2::ZERO, |last| last.size());
    // Once the stack area is full, further toasts wait for room.
    if size.y > stack.height() && stack.height() < 100.0 {
        return false;
    }
    let usual = Align2::CENTER_BOTTOM.align_size_within_rect(size, stack);
    let covers_subject = subject.is_some_and(|subject| subject.intersects(usual.expand(12.0)));
    let pivot = if covers_subject { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
    let area = egui::Area::new(id).order(egui::Order::Foreground).sense(Sense::CLICK);
    let shown = area.pivot(pivot).fixed_pos(pivot.pos_in_rect(&stack)).show(context, |ui| {
        ui.set_max_width(stack.width().clamp(100.0, 520.0));
        colours.card_frame().inner_margin(Margin::symmetric(14, 9)).show(ui, contents);
    });
    overlays.reserve_in_stack(shown.response.rect);
    shown.response.clicked()
}

fn show_notice(
    notice: &Notice,
    canvas: &Canvas,
    overlays: &mut OverlayLayout,
    app: &mut AppAccess,
) {
    let colours = app.colours();
    let text = fonts::left_to_right(&notice.text);
    let place = (egui::Id::new(&text), notice.subject.map(|area| canvas.rect_of(area)));
    let is_clicked =
        toast(&app.context, overlays, colours, place, &mut |ui| match notice.is_problem {
            true => drop(ui.colored_label(colours.warning, format!("{}  {text}", icons::WARNING))),
            false => drop(ui.label(&text)),
        });
    if is_clicked {
        app.change(move |notices: &mut Notices| notices.dismiss(&text));
    }
}

fn offers_to_find_pattern(app: &AppAccess) -> bool {
    let grid = app.grid();
    let view = app.get::<View>();
    let is_occupied = app.shared.hides_controls
        || app.has_dialog()
        || app.is_lesson()
        || app.get::<Editor>().is_busy();
    let is_view_changing = view.is_moving() || view.is_following() || grid.is_seeking();
    !is_occupied && !is_view_changing && app.get::<VisibleCells>().is_pattern_out_of_view
}

fn offer_of_past(ui: &mut Ui, app: &mut AppAccess) {
    ui.horizontal_wrapped(|ui| {
        ui.label("What came before?");
        app.text_button(ui, controls::FIND_PAST, controls::FIND_PAST.name);
        if widgets::close_button(ui, "Not now", "") {
            app.shared.offers_past_of = None;
        }
    });
}

fn seek_progress(ui: &mut Ui, app: &mut AppAccess) {
    ui.horizontal(|ui| {
        ui.label(format!(
            "Working out generation {}…",
            with_commas(app.grid().target_generation())
        ));
        if ui.button("Stop here").clicked() {
            app.change(Grid::cancel_seek);
        }
    });
}

fn job_progress(ui: &mut Ui, job: &PendingJob, app: &mut AppAccess) {
    let &PendingJob { queue, ref task, .. } = job;
    let (done, total) = (task.progress.done(), task.progress.total());
    let other_board =
        job.board().filter(|&id| id != app.boards().shown().id).and_then(|id| app.boards().get(id));
    ui.horizontal(|ui| {
        let place = other_board.map(|board| format!(" on {}", board.summary.title()));
        let state = if task.has_begun() { "…" } else { " waits its turn" };
        ui.label(format!("{}{}{state}", queue.name, place.unwrap_or_default()));
        if total > 0 {
            let bar = ProgressBar::new(done as f32 / total as f32).fill(app.colours().accent);
            ui.add(bar.desired_width(130.0).desired_height(6.0));
        }
        if queue.policy != QueuePolicy::Saves && ui.button("Cancel").clicked() {
            // The job's board is shown, because the user may be asked what to do with a part result.
            if let Some(board) = other_board {
                app.run_with(tabs::show, (board.id, Placement::Beside));
            }
            app.change(move |jobs: &mut Jobs| jobs.interrupt(queue));
        }
    });
    if total > 0 {
        let text = format!("{} of {} {}", with_commas(done), with_commas(total), queue.unit);
        widgets::note(ui, text.trim_end());
    }
}
