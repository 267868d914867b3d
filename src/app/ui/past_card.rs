//! The dialog that starts the search for a past, and the card beside a past that has been found.

use bevy_egui::egui::{Button, Ui};

use super::{app_access::AppAccess, focus, icons, widgets};
use crate::{
    app::{
        boards::Reveal,
        edit::Editor,
        game::{
            past::{self, Instead},
            reveal,
        },
        request::Request,
        simulation::playback,
    },
    text::counted,
};

const DEPTHS: [u64; 3] = [1, 2, 3];

/// Returns whether the dialog should close.
pub fn show_dialog(ui: &mut Ui, app: &mut AppAccess) -> bool {
    let has_selection = app.get::<Editor>().selected_part(app.grid()).is_some();
    let what = if has_selection { "the selection" } else { "this board" };
    ui.label(format!("Find cells that turn into exactly {what}. How far back?"));
    let chosen = ui.horizontal_wrapped(|ui| {
        let buttons = DEPTHS.map(|depth| match counted(depth, "generation") {
            text if depth == 1 => ui.add(widgets::primary_button(app, text)),
            text => ui.button(text),
        });
        focus::offer(&buttons[0]);
        DEPTHS.into_iter().zip(buttons).find(|(_, button)| button.clicked()).map(|(depth, _)| depth)
    });
    widgets::note(
        ui,
        "Further back takes longer. Some patterns have many pasts, and some have none.",
    );
    chosen.inner.inspect(|&depth| app.run_with(past::find, depth)).is_some()
}

pub fn show(ui: &mut Ui, reveal: &Reveal, app: &mut AppAccess) {
    let grid = app.grid();
    let start = grid.log().first_generation();
    let steps = reveal.generation.saturating_sub(start);
    let is_at_start = grid.target_generation() == start;
    ui.spacing_mut().item_spacing.y = 6.0;
    if widgets::card_header(ui, "A past", "", "Close this card") {
        app.run(reveal::close_card);
    }
    ui.label(match reveal.generation.checked_sub(grid.target_generation()) {
        Some(0) => "This is your pattern, exactly.".into(),
        Some(left) => format!("In {}, this becomes your pattern.", counted(left, "generation")),
        None => "Your pattern has come and gone.".into(),
    });
    ui.horizontal_wrapped(|ui| {
        let (icon, text) =
            if is_at_start { (icons::PLAY, "Run it") } else { (icons::SKIP_BACK, "Rewind") };
        match ui.add(widgets::primary_button(app, format!("{icon}  {text}"))).clicked() {
            true if is_at_start => app.run(reveal::play_from_start),
            true => app.run_with(playback::seek, start),
            false => {}
        }
        for (instead, text, tooltip) in [
            (Instead::Another, "Another", "A different past"),
            (Instead::FewerCells, "Fewer cells", "A past with fewer live cells"),
        ] {
            if ui.button(text).on_hover_text(tooltip).clicked() {
                app.run_with(past::find_instead, instead);
            }
        }
    });
    ui.horizontal(|ui| {
        ui.weak("Generations back");
        for depth in DEPTHS {
            if ui.add(Button::new(depth.to_string()).selected(depth == steps)).clicked()
                && depth != steps
            {
                app.run_with(past::find_instead, Instead::Generations(depth));
            }
        }
    });
}
