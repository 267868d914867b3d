//! The card of a tour or a challenge, their marks on the board, and the offer of the tour.

use bevy_egui::egui::{
    self, Align, Align2, Context, FontId, Layout, RichText, Ui, Vec2, pos2, vec2,
};
use egui_phosphor::regular as icons;

use super::{canvas::Canvas, controls, screen::Screen, style::to_egui, toolbars, widgets};
use crate::{
    app::game::{self, Attempt, Scores, Touring},
    lessons::{self, Lesson},
    life::Area,
    text::counted,
};

pub fn show(
    context: &Context,
    canvas: &Canvas,
    screen: &mut Screen,
    hint_for: &mut Option<String>,
) {
    // Between the two toolbars if it fits there, and otherwise below the right one.
    let width = (canvas.rect.width() - toolbars::REACH - 40.0).min(440.0);
    let is_roomy = canvas.rect.width() > width + 2.0 * 300.0;
    let x = canvas.rect.center().x.max(canvas.rect.left() + toolbars::REACH + width / 2.0 + 12.0);
    let at = pos2(x, canvas.rect.top() + if is_roomy { toolbars::MARGIN } else { toolbars::REACH });
    let card = |contents: &mut dyn FnMut(&mut Ui)| {
        widgets::floating(context, "lesson", Align2::CENTER_TOP, at, canvas.colours.card(), |ui| {
            ui.set_width(width);
            contents(ui);
        });
    };
    if let Some(touring) = screen.find::<Touring>() {
        let sketch = touring.step().board.iter().filter(|_| screen.grid().generation() == 0);
        for cell in sketch.flat_map(|sketch| sketch.site.iter()) {
            canvas.dashed(canvas.rect_of(Area::of(cell)).shrink(3.0), canvas.colours.accent);
        }
        card(&mut |ui| tour(ui, touring, screen));
    } else if let Some(attempt) = screen.find::<Attempt>() {
        mark_challenge(canvas, attempt, screen);
        card(&mut |ui| challenge(ui, attempt, screen, hint_for));
    } else if !screen.settings.tour_offered && is_undisturbed(screen) {
        offer_tour(context, canvas, screen);
    }
}

/// The offer waits while the user is busy with something else.
fn is_undisturbed(screen: &Screen) -> bool {
    !screen.settings.panel_open
        && !(controls::EXPLAIN.is_on)(screen)
        && toolbars::options(screen).is_none()
}

fn offer_tour(context: &Context, canvas: &Canvas, screen: &mut Screen) {
    let corner = canvas.rect.shrink(toolbars::MARGIN).right_bottom();
    let frame = canvas.colours.card().inner_margin(egui::Margin::symmetric(12, 4));
    widgets::floating(context, "offer", Align2::RIGHT_BOTTOM, corner, frame, |ui| {
        ui.horizontal(|ui| {
            ui.set_min_height(widgets::ICON_BUTTON);
            ui.label("New to Life?");
            if ui.button("Take the tour").on_hover_text("Two minutes, hands on").clicked() {
                lessons::tour().into_iter().for_each(|tour| game::begin(tour, screen));
            }
            screen.settings.tour_offered |=
                widgets::close_button(ui, "Not now: the tour stays under Learn", "");
        });
    });
}

/// A title, a remark beside it, and the button that leaves the lesson.
fn header(ui: &mut Ui, screen: &mut Screen, title: &str, remark: &str, leave: &str) {
    ui.horizontal(|ui| {
        widgets::at_right(ui, |ui| {
            if widgets::close_button(ui, leave, "") {
                game::leave(screen);
            }
            ui.colored_label(screen.colours().accent, remark);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(title).heading()).truncate())
            });
        });
    });
}

fn tour(ui: &mut Ui, touring: &Touring, screen: &mut Screen) {
    let remark = format!("{} of {}", touring.index + 1, touring.tour.steps.len());
    header(ui, screen, &touring.tour.title, &remark, "End the tour");
    ui.label(&touring.step().text);
    ui.horizontal(|ui| {
        if touring.done_for.is_some() {
            ui.colored_label(
                screen.colours().accent,
                format!("{}  Well done", icons::CHECK_CIRCLE),
            );
        } else if ui.button("Skip this step").clicked() {
            game::tour::next_step(touring, screen);
        }
    });
}

fn challenge(ui: &mut Ui, attempt: &Attempt, screen: &mut Screen, hint_for: &mut Option<String>) {
    let (challenge, colours) = (&attempt.challenge, screen.colours());
    let used = attempt.placed.population();
    let remark = format!("{} left", counted(challenge.cells.saturating_sub(used), "cell"));
    header(ui, screen, &challenge.title, &remark, "Leave the challenge");
    match attempt.result() {
        None => ui.label(&challenge.brief),
        Some(verdict) if verdict.won => ui.colored_label(
            colours.accent,
            format!("{}  Solved with {}! {}", icons::TROPHY, counted(used, "cell"), verdict.remark),
        ),
        Some(verdict) => ui.colored_label(colours.warning, format!("Not yet. {}", verdict.remark)),
    };
    let has_won = attempt.result().is_some_and(|verdict| verdict.won);
    hint_for.take_if(|title| *title != challenge.title);
    if hint_for.is_some() && !has_won {
        ui.weak(&challenge.hint);
    }
    ui.horizontal(|ui| {
        let next = lessons::challenges().skip_while(|other| other.title != challenge.title).nth(1);
        if let Some(next) = next.filter(|_| has_won)
            && ui.add(widgets::primary(screen, "Next challenge")).clicked()
        {
            game::begin(Lesson::Challenge(next.clone()), screen);
        }
        match screen.grid().generation() {
            0 => screen.text_button(ui, controls::PLAY, "Run it"),
            _ => screen.text_button(ui, controls::RETRY, "Retry"),
        };
        if !has_won
            && !challenge.hint.is_empty()
            && hint_for.is_none()
            && ui.button("Hint").clicked()
        {
            *hint_for = Some(challenge.title.clone());
        }
        if let Some(&best) = screen.get::<Scores>().best.get(&challenge.title) {
            widgets::at_right(ui, |ui| ui.weak(format!("Best: {}", counted(best, "cell"))));
        }
    });
}

fn mark_challenge(canvas: &Canvas, attempt: &Attempt, screen: &Screen) {
    let (challenge, colours) = (&attempt.challenge, canvas.colours);
    let title = |area: Area, text: &str, colour| {
        let below = canvas.rect_of(area).left_bottom() + vec2(0.0, 5.0);
        canvas.painter.text(below, Align2::LEFT_TOP, text, FontId::proportional(12.5), colour);
    };
    if screen.grid().generation() == 0 {
        canvas.highlight(challenge.site, 0.07);
        title(challenge.site, "Place cells here", colours.accent);
    }
    if let Some(target) = challenge.board.target {
        canvas.dashed(canvas.rect_of(target), colours.text);
        title(target, "Target", colours.text);
    }
    if let Some(seconds) = attempt.shown_for.filter(|_| {
        attempt.result().is_some_and(|verdict| verdict.won) && !screen.settings.reduced_motion
    }) {
        confetti(canvas, seconds, screen);
    }
}

/// Cells in the theme's colours burst from the middle, and fall.
fn confetti(canvas: &Canvas, seconds: f32, screen: &Screen) {
    const LASTS: f32 = 2.2;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if seconds > LASTS {
        return;
    }
    for piece in (0..140u8).map(f32::from) {
        let (spread, tint) = ((piece * 0.7549).fract(), (piece * 0.5698).fract());
        let flown = (0.15 + 0.45 * spread) * canvas.rect.height() * (1.0 - (-3.5 * seconds).exp());
        let at = canvas.rect.center()
            + Vec2::angled(piece * GOLDEN_ANGLE) * vec2(1.5 * flown, flown)
            + vec2(0.0, 70.0 * seconds * seconds);
        let colour = to_egui(screen.settings.theme().alive_at(tint));
        let side = (6.0 + 7.0 * tint) * (2.0 * (1.0 - seconds / LASTS)).min(1.0);
        canvas.painter.rect_filled(egui::Rect::from_center_size(at, Vec2::splat(side)), 2, colour);
    }
    canvas.painter.ctx().request_repaint();
}
