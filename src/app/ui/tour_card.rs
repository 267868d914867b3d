//! Shows a tour: its card, its outlines on the board, and which control it points at.

use bevy_egui::egui::Ui;

use super::{
    app_access::AppAccess, bottom_bar, canvas::Canvas, controls, icons, timeline_graph, widgets,
};
use crate::{
    app::{
        boards::tabs,
        game::{
            self, ActiveTour,
            tour::{self, StepStatus},
        },
        request::Request,
        simulation::Grid,
    },
    lessons::{TourStep, TourTask},
    life::Area,
    text::counted,
};

pub fn show(ui: &mut Ui, active: &ActiveTour, app: &mut AppAccess, text_height: f32) {
    let step = active.step();
    let colours = app.colours();
    let count = format!("{} of {}", active.step_index + 1, active.tour.steps.len());
    if widgets::card_header(ui, &active.tour.title, &count, "End the tour") {
        app.run(tabs::go_back);
    }
    widgets::scrolling_text(ui, ("tour", active.step_index), text_height + 70.0, |ui| {
        ui.label(&step.text);
        match &active.status {
            StepStatus::Waiting => _ = tracing_progress(step, app.grid()).map(|text| ui.weak(text)),
            StepStatus::WentWrong(message) => _ = ui.colored_label(colours.warning, message),
            StepStatus::Done => {
                let then = if step.then.is_empty() { "Well done." } else { &step.then };
                ui.colored_label(colours.success, format!("{}  {then}", icons::CHECK_CIRCLE));
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        let next_label = match (active.is_last_step(), active.tour.ends_at_first_puzzle) {
            (false, _) => "Next",
            (true, true) => "Your first puzzle",
            (true, false) => "Finish",
        };
        if matches!(active.status, StepStatus::WentWrong(_))
            && ui.add(widgets::primary_button(app, "Try again")).clicked()
        {
            app.run(tour::retry_step);
        }
        let button = match active.status {
            StepStatus::Done => ui.add(widgets::primary_button(app, next_label)),
            _ => ui.button("Skip this step"),
        };
        // The next step may have its own button in the very same place.
        if button.clicked() && !button.double_clicked() && !button.triple_clicked() {
            app.run(game::continue_tour);
        }
        if active.step_index > 0 && ui.button("Back").on_hover_text("The step before").clicked() {
            app.run(tour::go_back_a_step);
        }
    });
}

/// Describes how much of the step's outline the user has filled in.
fn tracing_progress(step: &TourStep, grid: &Grid) -> Option<String> {
    let board = step
        .board
        .as_ref()
        .filter(|board| !board.buildable.is_empty() && grid.generation() == 0)?;
    let drawn = grid.present().live_within(board.bounds.grown(64)).without(&board.live);
    let missing = board.buildable.without(&drawn);
    let outside = drawn.without(&board.buildable);
    Some(match (missing.population(), outside.population()) {
        (_, outside @ 1..) => {
            format!(
                "{} outside the outline. Draw on one again to erase it.",
                counted(outside, "cell")
            )
        }
        (0, _) => "The outline is filled. Press Play.".into(),
        (missing, _) => format!("{} still to fill.", counted(missing, "cell")),
    })
}

pub fn draw_on_board(canvas: &Canvas, active: &ActiveTour, app: &AppAccess) {
    let Some(board) = &active.step().board else { return };
    let generation = app.grid().generation();
    if generation == 0 {
        canvas.outline_cells_to_draw(&board.buildable);
    }
    if let Some(target) = board.target.filter(|_| generation <= 1) {
        canvas.outline_area_dashed(target.grown(1), 0.0, canvas.colours.weak);
        canvas.outline_rect(canvas.rect_of(target), 8, 3.5, canvas.colours.gold);
    }
}

/// Returns the name of the control that the user should operate next.
pub fn control_to_highlight(active: &ActiveTour, app: &AppAccess) -> Option<&'static str> {
    let step = Some(active.step()).filter(|_| active.status == StepStatus::Waiting)?;
    match step.until {
        TourTask::ChangeSpeed => Some(bottom_bar::SPEED_SLIDER),
        TourTask::Explain if !(controls::EXPLAIN.is_on)(app) => Some(controls::EXPLAIN.name),
        TourTask::Step | TourTask::Explain => Some(controls::STEP.name),
        TourTask::Make(_) => {
            let outline = step.board.iter().flat_map(|board| board.buildable.bounds());
            let is_begun = |area: Area| !app.grid().present().live_within(area).is_empty();
            (app.grid().generation() > 0 || outline.into_iter().all(is_begun))
                .then_some(controls::PLAY.name)
        }
        TourTask::Rewind => Some(timeline_graph::NAME),
        TourTask::UseLibrary => (!app.settings.panel_open).then_some(controls::PATTERNS_PAGE.name),
    }
}
