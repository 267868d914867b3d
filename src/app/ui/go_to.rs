//! The dialog for exact numbers: a generation, a position, and the size of a step.

use bevy_egui::egui::{Button, Ui};

use super::{
    app_access::{AppAccess, GoToField},
    system_text, widgets,
};
use crate::{
    app::{
        edit::{Editor, jump, transform},
        insight::ExplainMode,
        request::Request,
        simulation::{Playback, StepSize},
        view::View,
    },
    life::{Area, Pos},
    text::{CountError, MAX_COUNT, counted, parse_coordinates, parse_count, with_commas},
};

/// Returns whether the dialog should close. `fields` holds the typed texts.
pub fn show(
    ui: &mut Ui,
    app: &mut AppAccess,
    fields: &mut Option<[String; 3]>,
    first: GoToField,
) -> bool {
    let held = app.get::<Editor>().held_area(app.grid());
    let [generation, position, step] = fields.get_or_insert_with(|| {
        let corner = held.map(|area| format!("{}, {}", area.min.x, area.min.y));
        [
            String::new(),
            corner.unwrap_or_default(),
            app.get::<Playback>().step_size().generations().to_string(),
        ]
    });
    let is_done = generation_row(ui, app, generation, first == GoToField::Generation)
        | position_row(ui, app, position, first == GoToField::Position);
    // A lesson and Explain go one generation at a time.
    let has_step_size = !app.is_lesson() && !app.get::<ExplainMode>().is_on;
    is_done | (has_step_size && step_row(ui, app, step))
}

/// Shows a field and its button. Returns `value` once the button or Enter is pressed.
fn row<T>(
    ui: &mut Ui,
    [title, hint, verb]: [&str; 3],
    text: &mut String,
    takes_focus: bool,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    const BUTTON_WIDTH: f32 = 64.0;
    widgets::section_heading(ui, title);
    let row = ui.horizontal(|ui| {
        let width = ui.available_width() - BUTTON_WIDTH - 26.0;
        let field =
            system_text::text_field(text).hint_text(hint).margin(8).desired_width(width).show(ui);
        let is_entered = widgets::is_entered(&field.response);
        let size = [BUTTON_WIDTH, field.response.rect.height()];
        // Enter on a text that is wrong leaves the focus there, so that it can be put right.
        if is_entered || field.response.gained_focus() {
            widgets::focus_and_select(ui, field);
        } else if takes_focus {
            widgets::take_free_focus(ui, field);
        }
        let value = parse(text);
        let button =
            ui.add_enabled(value.is_some(), |ui: &mut Ui| ui.add_sized(size, Button::new(verb)));
        value.filter(|_| is_entered || button.clicked())
    });
    row.inner
}

/// Parses a generation. With a sign in front, it counts from the generation `now`.
fn parse_generation(text: &str, now: u64) -> Result<u64, CountError> {
    let text = text.trim();
    if let Some(back) = text.strip_prefix(['-', '−']) {
        return Ok(now.saturating_sub(parse_count(back)?));
    }
    match text.strip_prefix('+') {
        Some(on) => now
            .checked_add(parse_count(on)?)
            .filter(|&sum| sum <= MAX_COUNT)
            .ok_or(CountError::TooLarge),
        None => parse_count(text),
    }
}

fn generation_row(ui: &mut Ui, app: &mut AppAccess, text: &mut String, takes_focus: bool) -> bool {
    let now = app.grid().target_generation();
    let labels = ["Generation", "1,000 or 1e9 or +30 or -30", "Go"];
    let wanted = row(ui, labels, text, takes_focus, |text| parse_generation(text, now).ok());
    match parse_generation(text, now) {
        Ok(generation) => widgets::note(ui, format!("Generation {}", with_commas(generation))),
        Err(_) if text.trim_matches([' ', '+', '-']).is_empty() => {
            widgets::note(ui, "Anything up to 10^18. The graph leads back here.")
        }
        Err(error) => widgets::error_note(ui, error),
    }
    wanted.map(|generation| app.run_with(jump::go_to, generation)).is_some()
}

fn position_row(ui: &mut Ui, app: &mut AppAccess, text: &mut String, takes_focus: bool) -> bool {
    /// The view zooms in until one cell can be told from the next.
    const MIN_ZOOM: f64 = 8.0;
    let editor = app.get::<Editor>();
    let held = match editor.selected(app.grid()) {
        _ if editor.stamp.is_some() => Some("stamp"),
        selection => selection.map(|_| "selection"),
    };
    let title = held.map_or("Cell".into(), |held| format!("Position of the {held}"));
    let parse = |text: &str| {
        parse_coordinates(text)
            .map(|[x, y]| Pos::new(x, y))
            .filter(|&cell| Area::WORLD.contains(cell))
    };
    let wanted = row(
        ui,
        [&title, "x, y", if held.is_some() { "Move" } else { "Look" }],
        text,
        takes_focus,
        parse,
    );
    match held {
        _ if parse(text).is_none() && !text.trim().is_empty() => {
            widgets::error_note(ui, "Expected two whole numbers up to 10^18, such as 120, -45")
        }
        Some(_) => widgets::note(ui, "Its top-left cell goes there. y grows downwards."),
        None => widgets::note(ui, "The view goes to this cell. y grows downwards."),
    }
    let Some(cell) = wanted else { return false };
    if held.is_none() {
        app.change(move |view: &mut View| view.centre_on(Area::of_cell(cell), MIN_ZOOM));
        return true;
    }
    app.run_with(transform::move_corner_to, cell);
    app.run(transform::bring_held_into_view);
    true
}

fn step_row(ui: &mut Ui, app: &mut AppAccess, text: &mut String) -> bool {
    let parse = |text: &str| parse_count(text).ok().and_then(StepSize::new);
    let wanted = row(ui, ["Step size", "1", "Set"], text, false, parse);
    match parse(text).map(StepSize::generations) {
        Some(1) => {
            widgets::note(ui, "Step and Play show every generation. 30 holds a p30 circuit still.")
        }
        Some(size) => widgets::note(
            ui,
            format!("Step and Play go {} at a time.", counted(size, "generation")),
        ),
        None => widgets::error_note(
            ui,
            format!("Expected a number from 1 to {}", with_commas(StepSize::MAX)),
        ),
    }
    wanted
        .map(|size| app.change(move |playback: &mut Playback| playback.set_step_size(size)))
        .is_some()
}
