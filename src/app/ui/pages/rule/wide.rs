//! The controls that put a Larger than Life rule together.

use std::ops::RangeInclusive;

use bevy_egui::egui::{DragValue, Ui};

use crate::{
    app::ui::widgets,
    life::{Rule, WideRule, WideShape},
    text::with_commas,
};

/// The numbers that are being dragged or typed: the range, and the ends of birth and of survival.
#[derive(Default)]
pub struct PendingNumbers {
    range: Option<u32>,
    counts: [[Option<u32>; 2]; 2],
}

pub fn show(ui: &mut Ui, pending: &mut PendingNumbers, before: &WideRule, rule: &mut Rule) {
    let mut wide = before.clone();
    let shapes = [
        (WideShape::Square, "Square", "Every cell within the range, across and down"),
        (WideShape::Diamond, "Diamond", "Every cell within so many steps along rows and columns"),
        (WideShape::Round, "Round", "Every cell within a circle"),
    ];
    widgets::choice_buttons(ui, &mut wide.shape, shapes);
    widgets::labelled_row(ui, "Range", |ui| {
        wide.range =
            number_field(ui, "Range", &mut pending.range, wide.range, 2..=WideRule::MAX_RANGE);
        ui.weak(format!("{} cells", with_commas(before.size())));
    });
    let size = before.size();
    let rows = [("Born", &mut wide.birth, 1), ("Survives", &mut wide.survival, 0)];
    for ((name, counts, lowest), [pending_least, pending_most]) in
        rows.into_iter().zip(&mut pending.counts)
    {
        let [counts] = &mut counts[..] else {
            widgets::labelled_row(ui, name, |ui| ui.weak("as typed in the rule"));
            continue;
        };
        widgets::labelled_row(ui, name, |ui| {
            let (least, most) = counts.clone().into_inner();
            let new_least = number_field(
                ui,
                &format!("{name} with at least"),
                pending_least,
                least,
                lowest..=size,
            );
            ui.label("to");
            let new_most = number_field(
                ui,
                &format!("{name} with at most"),
                pending_most,
                most,
                lowest..=size,
            );
            *counts = if new_least == least {
                least.min(new_most)..=new_most
            } else {
                new_least..=most.max(new_least)
            };
        });
    }
    // Only Golly's notation can say this, and that has one range of counts for each.
    if wide.fits_mcell_notation() {
        ui.checkbox(&mut wide.counts_middle, "A live cell counts itself");
    }
    if wide != *before {
        *rule = Rule::from_wide(wide.rescaled_from(size)).unwrap_or(*rule);
    }
}

fn number_field(
    ui: &mut Ui,
    name: &str,
    pending: &mut Option<u32>,
    current: u32,
    range: RangeInclusive<u32>,
) -> u32 {
    let mut number = pending.unwrap_or(current);
    let field = ui.add(DragValue::new(&mut number).range(range).speed(0.1)).on_hover_text(name);
    widgets::commit_when_released(ui, &field, pending, current, number)
}
