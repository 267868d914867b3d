//! The Edges section of the Board page: the board's size, and how its sides are joined.

use bevy_egui::egui::{ComboBox, DragValue, Response, Ui, WidgetInfo, WidgetType};

use crate::{
    app::{
        boards::new,
        edit::{EditRequest, LONGEST_SIDE},
        request::Request,
        ui::{app_access::AppAccess, drop_down, widgets},
    },
    life::{Axis, Boundary, Edges, Size},
};

const KLEIN: Boundary = Boundary::Klein { twisted: Axis::Horizontal, is_shifted: false };
const SURFACES: [(Boundary, &str); 5] = [
    (Boundary::Wrap, "What leaves one side comes in straight opposite"),
    (
        Boundary::Shifted { along: Axis::Horizontal, by: 1 },
        "One pair of sides is joined out of line",
    ),
    (KLEIN, "What crosses one pair of sides comes back mirrored"),
    (Boundary::CrossSurface, "What crosses any side comes back mirrored"),
    (Boundary::Sphere, "The top is joined to the left, and the right to the bottom"),
];

/// The values that are still being dragged or typed.
#[derive(Default)]
pub struct EdgesSectionState {
    size: Option<Size>,
    shift: Option<i64>,
}

/// Shows the section, and returns the edges that the user has chosen.
pub fn show(
    ui: &mut Ui,
    app: &mut AppAccess,
    state: &mut EdgesSectionState,
    current: Edges,
) -> Edges {
    let mut boundary = current.boundary();
    let joined = boundary.filter(|_| current.has_seams()).unwrap_or(Boundary::Wrap);
    let options = [
        (None, "Endless", "The board goes on for ever"),
        (Some(Boundary::Wall), "Walls", "Nothing lives beyond the edge"),
        (Some(joined), "Wrap around", "What leaves one side comes in at another"),
    ];
    widgets::choice_buttons(ui, &mut boundary, options);
    let Some(mut boundary) = boundary else {
        widgets::labelled_row(ui, "Size", |ui| ui.weak("No limit"));
        return Edges::OPEN;
    };
    let has_surfaces = app.grid().ruleset().rule.wide().is_none();
    // Finding room for the action may take a job, so that is an edit of its own.
    let mut fit_to_action = |boundary| {
        app.run_with(new::change_ruleset, EditRequest::FitEdges(boundary));
        current
    };
    if current == Edges::OPEN {
        return fit_to_action(boundary);
    }

    let before = state.size.unwrap_or(current.size());
    let mut size = before;
    let (min_side, tooltip) = match boundary.is_skewed() {
        true => (1, "In cells"),
        false => (0, "In cells. 0 leaves that direction endless"),
    };
    let fields = size_fields(ui, &mut size, min_side, tooltip);
    if boundary == Boundary::Sphere {
        let side = if size.width == before.width { size.height } else { size.width };
        size = Size::new(side, side);
    }
    let size = widgets::commit_when_released(ui, &fields, &mut state.size, current.size(), size);
    if boundary != Boundary::Wall && has_surfaces {
        surface_menu(ui, &mut boundary);
        seam_options(ui, &mut boundary, size, &mut state.shift);
    }
    if boundary.is_skewed() && current.boundary() != Some(boundary) {
        return fit_to_action(boundary);
    }
    Edges::new(boundary, size)
}

fn surface_menu(ui: &mut Ui, boundary: &mut Boundary) {
    let is_chosen =
        |option: &Boundary| std::mem::discriminant(option) == std::mem::discriminant(boundary);
    let Some(&(chosen, tooltip)) = SURFACES.iter().find(|surface| is_chosen(&surface.0)) else {
        return;
    };
    widgets::labelled_row(ui, "Surface", |ui| {
        let menu = ComboBox::from_id_salt("surface")
            .width(ui.available_width())
            .selected_text(chosen.name());
        let options =
            SURFACES.into_iter().map(|(option, tooltip)| (option, option.name(), tooltip));
        let (menu, wanted) = drop_down::show(ui, menu, chosen, options);
        *boundary = wanted.filter(|&wanted| wanted != chosen).unwrap_or(*boundary);
        widgets::with_tooltip(menu, tooltip, "")
            .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Choose the surface"));
    });
    if boundary.is_skewed() {
        widgets::note(ui, format!("{tooltip}. Places on the rim with the same sign are joined."));
    }
}

fn seam_options(ui: &mut Ui, boundary: &mut Boundary, size: Size, pending_shift: &mut Option<i64>) {
    let axis_buttons = |ui: &mut Ui, axis: &mut Axis, tooltip| {
        let options = [
            (Axis::Horizontal, "Top and bottom", tooltip),
            (Axis::Vertical, "Left and right", tooltip),
        ];
        widgets::choice_buttons(ui, axis, options);
    };
    match boundary {
        Boundary::Shifted { along, by } => {
            axis_buttons(ui, along, "The sides that are out of line");
            let mut shift = pending_shift.unwrap_or(*by);
            let max_shift = along.length_in(size) as i64 - 1;
            let field = widgets::labelled_row(ui, "Shift", |ui| {
                let field = DragValue::new(&mut shift).range(-max_shift..=max_shift);
                ui.add(field).on_hover_text("How many cells further along its side a cell comes in")
            });
            *by = widgets::commit_when_released(ui, &field, pending_shift, *by, shift);
        }
        Boundary::Klein { twisted, is_shifted } => {
            axis_buttons(ui, twisted, "The sides that are joined in reverse");
            if twisted.length_in(size).is_multiple_of(2) {
                ui.checkbox(is_shifted, "Shifted by one cell")
                    .on_hover_text("Golly's +1 after the star");
            }
        }
        _ => {}
    }
}

pub fn size_fields(ui: &mut Ui, size: &mut Size, min_side: u64, tooltip: &str) -> Response {
    widgets::labelled_row(ui, "Size", |ui| {
        let field = |ui: &mut Ui, side, unit| {
            let field = DragValue::new(side).suffix(unit).range(min_side..=LONGEST_SIDE);
            ui.add(field.clamp_existing_to_range(false)).on_hover_text(tooltip)
        };
        // Long numbers leave no room for the words.
        let units = if size.width.max(size.height) < 10_000 { [" wide", " high"] } else { [""; 2] };
        let width = field(ui, &mut size.width, units[0]);
        ui.weak("×");
        width | field(ui, &mut size.height, units[1])
    })
}
