//! A tour's card, its marks on the board, and the control that it points at.

use bevy_egui::egui::Ui;

use super::{bar, canvas::Canvas, controls, icons, screen::Screen, timeline, widgets};
use crate::{
    app::{
        game::{
            self, Touring,
            tour::{self, Standing},
        },
        request::Request,
        simulation::Grid,
    },
    lessons::{Step, Task},
    life::Area,
    text::counted,
};

pub fn show(ui: &mut Ui, touring: &Touring, screen: &mut Screen, text_height: f32) {
    let (step, colours) = (touring.step(), screen.colours());
    let count = format!("{} of {}", touring.index + 1, touring.tour.steps.len());
    if widgets::card_header(ui, &touring.tour.title, &count, "End the tour") {
        game::leave(screen);
    }
    widgets::prose(ui, ("tour", touring.index), text_height + 70.0, |ui| {
        ui.label(&step.text);
        match &touring.standing {
            Standing::Waiting => _ = tracing(step, screen.grid()).map(|words| ui.weak(words)),
            Standing::Amiss(what) => _ = ui.colored_label(colours.warning, what),
            Standing::Done => {
                let then = if step.then.is_empty() { "Well done." } else { &step.then };
                ui.colored_label(colours.success, format!("{}  {then}", icons::CHECK_CIRCLE));
            }
        }
    });
    ui.horizontal(|ui| {
        let onward = match (touring.is_at_the_end(), touring.tour.ends_at_first_puzzle) {
            (false, _) => "Next",
            (true, true) => "Your first puzzle",
            (true, false) => "Finish",
        };
        if matches!(touring.standing, Standing::Amiss(_))
            && ui.add(widgets::primary(screen, "Try again")).clicked()
        {
            screen.run(tour::retry);
        }
        let button = match touring.standing {
            Standing::Done => ui.add(widgets::primary(screen, onward)),
            _ => ui.button("Skip this step"),
        };
        if button.clicked() {
            screen.run(game::go_on);
        }
    });
}

/// How far the drawing of a step's outline has got.
fn tracing(step: &Step, grid: &Grid) -> Option<String> {
    let sketch =
        step.board.as_ref().filter(|own| !own.site.is_empty() && grid.generation() == 0)?;
    let drawn = grid.cells_within(sketch.frame.grown(64)).without(&sketch.live);
    let (missing, astray) = (sketch.site.without(&drawn), drawn.without(&sketch.site));
    Some(match (missing.population(), astray.population()) {
        (_, astray @ 1..) => {
            format!("{} outside the outline. A click erases one.", counted(astray, "cell"))
        }
        (0, _) => "The outline is filled. Press Play.".into(),
        (missing, _) => format!("{} still to fill.", counted(missing, "cell")),
    })
}

pub fn mark(canvas: &Canvas, touring: &Touring, screen: &Screen) {
    let (Some(sketch), generation) = (&touring.step().board, screen.grid().generation()) else {
        return;
    };
    if generation == 0 {
        canvas.guide(&sketch.site);
    }
    if let Some(target) = sketch.target.filter(|_| generation <= 1) {
        canvas.dashed_area(target.grown(1), 0.0, canvas.colours.weak);
        canvas.outline(canvas.rect_of(target), 8, 3.5, canvas.colours.gold);
    }
}

/// The name of the control that the user is to operate next.
pub fn control_to_ring(touring: &Touring, screen: &Screen) -> Option<&'static str> {
    let step = Some(touring.step()).filter(|_| touring.standing == Standing::Waiting)?;
    match step.until {
        Task::ChangeSpeed => Some(bar::SPEED_SLIDER),
        Task::Explain if !(controls::EXPLAIN.is_on)(screen) => Some(controls::EXPLAIN.name),
        Task::Step | Task::Explain => Some(controls::STEP.name),
        Task::Make(_) => {
            let guide = step.board.iter().flat_map(|sketch| sketch.site.bounds());
            let is_begun = |area: Area| !screen.grid().cells_within(area).is_empty();
            (screen.grid().generation() > 0 || guide.into_iter().all(is_begun))
                .then_some(controls::PLAY.name)
        }
        Task::Rewind => Some(timeline::NAME),
        Task::UseLibrary => (!screen.settings.panel_open).then_some(controls::PANEL.name),
    }
}
