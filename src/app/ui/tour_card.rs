//! A tour's card, its marks on the board, and the control that it points at.

use bevy_egui::egui::Ui;

use super::{
    app_access::AppAccess, bottom_bar, canvas::Canvas, controls, icons, timeline_graph, widgets,
};
use crate::{
    app::{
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

pub fn show(ui: &mut Ui, tour: &ActiveTour, app: &mut AppAccess, text_height: f32) {
    let step = tour.step();
    let colours = app.colours();
    let count = format!("{} of {}", tour.step_index + 1, tour.tour.steps.len());
    if widgets::card_header(ui, &tour.tour.title, &count, "End the tour") {
        game::leave_lesson(app);
    }
    widgets::scrolling_text(ui, ("tour", tour.step_index), text_height + 70.0, |ui| {
        ui.label(&step.text);
        match &tour.status {
            StepStatus::Waiting => _ = tracing(step, app.grid()).map(|words| ui.weak(words)),
            StepStatus::WentWrong(what) => _ = ui.colored_label(colours.warning, what),
            StepStatus::Done => {
                let then = if step.then.is_empty() { "Well done." } else { &step.then };
                ui.colored_label(colours.success, format!("{}  {then}", icons::CHECK_CIRCLE));
            }
        }
    });
    ui.horizontal(|ui| {
        let onward = match (tour.is_last_step(), tour.tour.ends_at_first_puzzle) {
            (false, _) => "Next",
            (true, true) => "Your first puzzle",
            (true, false) => "Finish",
        };
        if matches!(tour.status, StepStatus::WentWrong(_))
            && ui.add(widgets::primary_button(app, "Try again")).clicked()
        {
            app.run(tour::retry_step);
        }
        let button = match tour.status {
            StepStatus::Done => ui.add(widgets::primary_button(app, onward)),
            _ => ui.button("Skip this step"),
        };
        if button.clicked() {
            app.run(game::continue_tour);
        }
    });
}

/// How far the drawing of a step's outline has got.
fn tracing(step: &TourStep, grid: &Grid) -> Option<String> {
    let sketch =
        step.board.as_ref().filter(|own| !own.buildable.is_empty() && grid.generation() == 0)?;
    let drawn = grid.live_within(sketch.bounds.grown(64)).without(&sketch.live);
    let (missing, astray) = (sketch.buildable.without(&drawn), drawn.without(&sketch.buildable));
    Some(match (missing.population(), astray.population()) {
        (_, astray @ 1..) => {
            format!("{} outside the outline. A click erases one.", counted(astray, "cell"))
        }
        (0, _) => "The outline is filled. Press Play.".into(),
        (missing, _) => format!("{} still to fill.", counted(missing, "cell")),
    })
}

pub fn draw_on_board(canvas: &Canvas, tour: &ActiveTour, app: &AppAccess) {
    let (Some(sketch), generation) = (&tour.step().board, app.grid().generation()) else {
        return;
    };
    if generation == 0 {
        canvas.outline_cells_to_draw(&sketch.buildable);
    }
    if let Some(target) = sketch.target.filter(|_| generation <= 1) {
        canvas.outline_area_dashed(target.grown(1), 0.0, canvas.colours.weak);
        canvas.outline_rect(canvas.rect_of(target), 8, 3.5, canvas.colours.gold);
    }
}

/// The name of the control that the user is to operate next.
pub fn control_to_highlight(tour: &ActiveTour, app: &AppAccess) -> Option<&'static str> {
    let step = Some(tour.step()).filter(|_| tour.status == StepStatus::Waiting)?;
    match step.until {
        TourTask::ChangeSpeed => Some(bottom_bar::SPEED_SLIDER),
        TourTask::Explain if !(controls::EXPLAIN.is_on)(app) => Some(controls::EXPLAIN.name),
        TourTask::Step | TourTask::Explain => Some(controls::STEP.name),
        TourTask::Make(_) => {
            let guide = step.board.iter().flat_map(|sketch| sketch.buildable.bounds());
            let is_begun = |area: Area| !app.grid().live_within(area).is_empty();
            (app.grid().generation() > 0 || guide.into_iter().all(is_begun))
                .then_some(controls::PLAY.name)
        }
        TourTask::Rewind => Some(timeline_graph::NAME),
        TourTask::UseLibrary => (!app.settings.panel_open).then_some(controls::PATTERNS_PAGE.name),
    }
}
