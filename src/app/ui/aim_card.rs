//! The card that lists what the aimed stamp would do, and places it.

use bevy_egui::egui::{Button, Id, ProgressBar, TextStyle, Ui, UiBuilder, vec2};

use super::{
    app_access::AppAccess,
    controls, focus,
    form_factor::icon_button_side,
    icons,
    input_device::{InputDevice, is_touch},
    widgets,
};
use crate::{
    app::{
        edit::Editor,
        insight::{
            Aim,
            aim::{self, AimStatus},
        },
        request::Request,
    },
    text::counted,
};

/// Shows the card within `height`. Its list scrolls, so that the buttons stay in sight.
pub fn show(ui: &mut Ui, aim: &Aim, app: &mut AppAccess, height: f32) {
    let top = ui.cursor().top();
    ui.spacing_mut().item_spacing.y = 4.0;
    if widgets::card_header(ui, "Aim", "", "Stop aiming") {
        app.change(|editor: &mut Editor| _ = editor.unpin_stamp());
    }
    let elsewhere =
        format!("{} the board to aim elsewhere.", if is_touch(ui) { "Tap" } else { "Click" });
    let (target, generations, tried, total, is_exhaustive) = match &aim.status {
        AimStatus::Starting => return widgets::note(ui, "Looking for a target…"),
        AimStatus::Failed(cause) => return drop(ui.label(format!("{cause}. {elsewhere}"))),
        &AimStatus::Found { ref target, generations, tried, total, is_exhaustive, .. } => {
            (target, generations, tried, total, is_exhaustive)
        }
    };
    let ways: usize = aim.shots.0.iter().map(|group| group.ways.len()).sum();
    let heading = ui.label(format!("At {target}"));
    heading.on_hover_text(format!("Each way is run for {}", counted(generations, "generation")));
    if tried < total {
        let line = ui.text_style_height(&TextStyle::Small);
        ui.add(ProgressBar::new(tried as f32 / total as f32).desired_height(line));
    } else if aim.chosen_shot().is_some_and(|shot| !shot.erased.is_empty()) {
        widgets::error_note(ui, "Placing it erases the spaceships in its way.");
    } else if ways == 0 {
        return widgets::note(ui, format!("The stamp cannot reach it from here. {elsewhere}"));
    } else {
        let limit = if is_exhaustive { "" } else { ", of too many to try" };
        widgets::note(ui, format!("{}{limit}. {elsewhere}", counted(ways as u64, "way")));
    }
    ui.add_space(2.0);
    widgets::icon_row(ui, |ui| chosen_way_buttons(ui, aim, app));
    let room = (height - (ui.cursor().top() - top)).max(60.0);
    widgets::scroll_area_up_to(room).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, group) in aim.shots.0.iter().enumerate() {
            let chosen_way =
                aim.chosen.as_ref().filter(|chosen| chosen.0 == group.label).map(|chosen| chosen.1);
            let ways = counted(group.ways.len() as u64, "way").replace(' ', "\u{a0}");
            let text = format!("{} ({ways})", group.label);
            let button = Button::selectable(chosen_way.is_some(), text)
                .wrap()
                .min_size(vec2(ui.available_width(), 0.0));
            // A row keeps its identity while others are inserted above it.
            let row = ui
                .scope_builder(UiBuilder::new().id(Id::new(&group.label)), |ui| ui.add(button))
                .inner;
            if index == 0 && tried == total && aim.chosen.is_none() {
                focus::offer(&row);
            }
            // With the keyboard, the stamp follows the focus, and Enter places it.
            let is_keyboard = InputDevice::of(ui) == InputDevice::Keyboard;
            let steps = focus::arrow_steps(&row) as isize;
            match chosen_way {
                None if row.clicked() || is_keyboard && row.has_focus() => {
                    app.run_with(aim::choose, (group.label.clone(), 0));
                }
                Some(_) if row.clicked() && is_keyboard => (controls::PLACE.perform)(app),
                Some(way) if steps != 0 => {
                    let way = (way as isize + steps).rem_euclid(group.ways.len() as isize);
                    app.run_with(aim::choose, (group.label.clone(), way as usize));
                }
                _ => {}
            }
        }
    });
}

/// Shows the button that places the stamp, and those that go from way to way.
fn chosen_way_buttons(ui: &mut Ui, aim: &Aim, app: &mut AppAccess) {
    ui.set_min_height(icon_button_side(ui));
    let Some((label, way)) = &aim.chosen else {
        return drop(ui.weak("Choose a result, and the stamp goes there"));
    };
    app.primary_button(ui, controls::PLACE, "Place");
    let group = aim.shots.0.iter().find(|group| group.label == *label);
    let count = group.map_or(1, |group| group.ways.len());
    let mut arrow = |ui: &mut Ui, icon, name, way: usize| {
        let button = ui.add_enabled(count > 1, |ui: &mut Ui| widgets::icon_button(ui, icon, false));
        if widgets::with_name(button, name, "").clicked() {
            app.run_with(aim::choose, (label.clone(), way));
        }
    };
    ui.spacing_mut().item_spacing.x = 2.0;
    arrow(ui, icons::CARET_LEFT, "Previous way", way + count - 1);
    arrow(ui, icons::CARET_RIGHT, "Next way", way + 1);
    ui.weak(format!("{} of {count}", way + 1));
}
