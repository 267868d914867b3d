//! Shows the puzzle that is being made: its card, and its zone and target on the board.

use bevy_egui::egui::{Button, Id, Ui};

use super::{
    app_access::{AppAccess, Dialog},
    canvas::Canvas,
    focus, icons,
    input_device::InputDevice,
    widgets,
};
use crate::{
    app::{
        game::maker::{self, Marking},
        request::Request,
    },
    lessons::{Draft, Goal},
    text::counted,
};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Marking(Marking),
    Form,
}

pub fn show(ui: &mut Ui, draft: &Draft, app: &mut AppAccess) {
    let marking = app.try_get::<Marking>().copied();
    let is_prediction = draft.goal == Goal::Predict;
    ui.spacing_mut().item_spacing.y = 6.0;
    if widgets::card_header(ui, "Make a puzzle", "", "Put the puzzle aside") {
        app.run(maker::close_card);
    }
    let task = draft.goal.plain_brief(app.grid().ruleset().rule);
    match marking {
        Some(Marking::Zone) if is_prediction => {
            ui.colored_label(app.colours().accent, "Drag over the board that is to be predicted.")
        }
        Some(Marking::Zone) => {
            ui.colored_label(app.colours().accent, "Drag over where the player may place cells.")
        }
        Some(Marking::Target) => ui.colored_label(app.colours().accent, "Drag over the target."),
        None if matches!(draft.goal, Goal::Become { .. }) => ui.label(format!(
            "Your cells become dots on an empty board. {task} The player has {}.",
            counted(draft.cells, "cell")
        )),
        None if draft.zone.is_none() => {
            ui.label("Draw what the player starts with. Then mark where they may place cells.")
        }
        None if is_prediction => ui.label(task),
        None => ui.label(format!("{task} The player has {}.", counted(draft.cells, "cell"))),
    };
    let is_keyboard = InputDevice::of(ui) == InputDevice::Keyboard;
    if is_keyboard && marking.is_some() {
        widgets::note(
            ui,
            "Move with the arrows. Press Enter at one corner, and again at the other.",
        );
    }
    // After each step the keyboard goes on to the next: a part to mark, the form, and then Solve it.
    let step = marking
        .map(Step::Marking)
        .or((app.shared.dialog == Some(Dialog::Draft)).then_some(Step::Form));
    let last_step = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(Id::new("draft step")), step)
    });
    let finished = last_step.filter(|_| step.is_none());
    if finished.is_some() && focus::is_on_cell_cursor(ui) {
        focus::toggle_cell_cursor(ui);
    }
    ui.horizontal_wrapped(|ui| {
        let parts =
            [(Marking::Zone, "zone", draft.zone), (Marking::Target, "target", draft.target)];
        for (part, name, area) in parts.into_iter().take(1 + usize::from(draft.goal.needs_target()))
        {
            let icon = if area.is_some() { icons::CHECK_CIRCLE } else { icons::SELECTION };
            let button = Button::new(format!("{icon}  Mark the {name}"));
            let button = ui.add(button.selected(marking == Some(part)));
            if area.is_none() && marking.is_none() && !app.has_dialog() {
                focus::offer(&button);
            }
            if button.clicked() {
                app.run_with(maker::mark, part);
                if is_keyboard {
                    focus::toggle_cell_cursor(ui);
                }
            }
        }
        let form = ui.button(format!("{}  Goal and words…", icons::NOTE_PENCIL));
        if finished == Some(Step::Marking(Marking::Zone)) {
            focus::offer(&form);
        }
        if form.on_hover_text("The goal, the cells and stamps allowed, and the brief").clicked() {
            app.shared.dialog = Some(Dialog::Draft);
        }
    });
    let solve = ui.add(widgets::primary_button(app, format!("{}  Solve it", icons::PLAY)));
    if finished.is_some() {
        focus::offer(&solve);
    }
    if solve.on_hover_text("Your win sets the par. Then it can be shared").clicked() {
        app.run(maker::try_out);
    }
}

pub fn draw_on_board(canvas: &Canvas, draft: &Draft) {
    let target = draft.target.filter(|_| draft.goal.needs_target());
    let mut taken =
        Vec::from_iter(draft.zone.into_iter().chain(target).map(|area| canvas.rect_of(area)));
    if let Some(zone) = draft.zone {
        canvas.highlight_area(zone, 0.07);
        canvas.caption(zone, "Zone", canvas.colours.accent, &mut taken);
    }
    if let Some(target) = target {
        canvas.outline_area_dashed(target, 0.0, canvas.colours.text);
        canvas.caption(target, "Target", canvas.colours.text, &mut taken);
    }
}
