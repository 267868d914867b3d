//! Today's puzzle and the calendar of past ones, at the top of the Puzzles dialog.

use bevy_egui::egui::{Align2, Rect, Response, RichText, Sense, Ui, vec2};
use chrono::{Datelike, Months, NaiveDate};

use super::{
    app_access::AppAccess,
    icons,
    list_items::{clickable_item, paint_text_line},
    stars, widgets,
};
use crate::{
    app::game::Scores,
    lessons::daily::{self, Kind},
    text::counted,
};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Returns the day that was chosen, and the button for today's puzzle. `month` is the first day of the
/// month that the calendar shows, if it is open.
pub fn show(
    ui: &mut Ui,
    app: &AppAccess,
    month: &mut Option<NaiveDate>,
) -> (Option<NaiveDate>, Response) {
    let today = daily::today();
    let scores = app.get::<Scores>();
    let colours = app.colours();
    let card = bevy_egui::egui::Frame::NONE.fill(colours.raised).corner_radius(10).inner_margin(12);
    let shown = card.show(ui, |ui| {
        ui.set_width(ui.available_width() - 10.0);
        ui.horizontal(|ui| {
            let kind = daily::kind_of(today);
            ui.heading(format!("{}  {}", icon_of(kind), kind.title()));
            if let Some(score) = scores.of_day(today) {
                let (row, _) = ui.allocate_exact_size(vec2(60.0, 20.0), Sense::hover());
                stars::draw(ui, row, score.stars, f32::INFINITY, colours);
            }
        });
        ui.weak(format!("{} · {}", today.format("%A %-d %B"), daily::difficulty_of(today)));
        let play = ui.horizontal_wrapped(|ui| {
            let play = ui.add(widgets::primary_button(app, "Today's puzzle"));
            let calendar = ui
                .selectable_label(month.is_some(), format!("{}  Past days", icons::CALENDAR_DOTS));
            if calendar.clicked() {
                *month = month.xor(today.with_day(1));
            }
            if let streak @ 1.. = scores.streak(today) {
                let text = RichText::new(format!("{} {}", icons::FIRE, counted(streak, "day")));
                ui.label(text.color(colours.gold))
                    .on_hover_text("Your streak: puzzles won on their own day, in a row");
            }
            play
        });
        let past_day = month.as_mut().and_then(|month| calendar(ui, app, month, today));
        (past_day.or(play.inner.clicked().then_some(today)), play.inner)
    });
    shown.inner
}

fn calendar(
    ui: &mut Ui,
    app: &AppAccess,
    month: &mut NaiveDate,
    today: NaiveDate,
) -> Option<NaiveDate> {
    let side = (ui.available_width() / 7.0).min(56.0).floor();
    ui.horizontal(|ui| {
        let earlier = month.checked_sub_months(Months::new(1));
        let later = month.checked_add_months(Months::new(1)).filter(|&later| later <= today);
        for (other, icon, name) in [
            (earlier, icons::CARET_LEFT, "Earlier month"),
            (later, icons::CARET_RIGHT, "Later month"),
        ] {
            let button = ui
                .add_enabled(other.is_some(), |ui: &mut Ui| widgets::icon_button(ui, icon, false));
            *month =
                other.filter(|_| widgets::with_name(button, name, "").clicked()).unwrap_or(*month);
        }
        ui.label(month.format("%B %Y").to_string());
    });
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    let (names, _) = ui.allocate_exact_size(vec2(7.0 * side, 20.0), Sense::hover());
    for (column, name) in (0..7u8).zip(WEEKDAYS) {
        let at = names.left_center() + vec2((f32::from(column) + 0.5) * side, 0.0);
        paint_text_line(ui, at, Align2::CENTER_CENTER, side, RichText::new(name).small().weak());
    }
    let blanks = (0..month.weekday().num_days_from_monday()).map(|_| None);
    let days = month.iter_days().take_while(|day| day.month() == month.month() && *day <= today);
    let mut chosen = None;
    for week in Vec::from_iter(blanks.chain(days.map(Some))).chunks(7) {
        ui.horizontal(|ui| {
            for &day in week {
                match day {
                    None => ui.add_space(side),
                    Some(day) if day_button(ui, app, day, day == today, side) => chosen = Some(day),
                    Some(_) => {}
                }
            }
        });
    }
    chosen
}

fn day_button(ui: &mut Ui, app: &AppAccess, day: NaiveDate, is_today: bool, width: f32) -> bool {
    let response =
        clickable_item(ui, vec2(width, 42.0), &day.format("%-d %B").to_string(), is_today);
    let rect = response.rect;
    paint_text_line(
        ui,
        rect.center_top() + vec2(0.0, 5.0),
        Align2::CENTER_TOP,
        width,
        day.day().to_string(),
    );
    let row = Rect::from_center_size(rect.center_bottom() - vec2(0.0, 10.0), vec2(33.0, 11.0));
    if let Some(score) = app.get::<Scores>().of_day(day) {
        stars::draw(ui, row, score.stars, f32::INFINITY, app.colours());
    } else {
        let icon = RichText::new(icon_of(daily::kind_of(day))).small().weak();
        paint_text_line(ui, row.center(), Align2::CENTER_CENTER, width, icon);
    }
    response
        .on_hover_text(format!("{} · {}", daily::kind_of(day).title(), daily::difficulty_of(day)))
        .clicked()
}

fn icon_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Destroy => icons::BOMB,
        Kind::Protect => icons::SHIELD,
        Kind::Deliver => icons::TARGET,
        Kind::OneCell => icons::BUTTERFLY,
        Kind::Stop => icons::HAND_PALM,
        Kind::Transform => icons::SHAPES,
        Kind::Grow => icons::PLANT,
    }
}
