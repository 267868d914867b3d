//! The first start: the name in cells, which dissolves by the rules, and three ways in.

use bevy_egui::egui::{Align2, Context, Margin, Rect, RichText, Ui, Vec2, vec2};

use super::{
    app_access::AppAccess, canvas::Canvas, controls, form_factor::icon_button_side, icons,
    overlay_layout::OverlayLayout, style::to_egui_colour, widgets,
};
use crate::{
    app::{
        game::{Welcome, welcome},
        request::Request,
    },
    cancel::Lazy,
    life::{Cells, Pos, Universe},
};

const NAME: [&str; 7] = [
    "O.....OOO.OOOOO.OOOOO..OOOO..OOOO..OOO..OOOO..OOOOO",
    "O......O..O.....O.....O.....O.....O...O.O...O.O....",
    "O......O..O.....O.....O.....O.....O...O.O...O.O....",
    "O......O..OOOO..OOOO...OOO..O.....O...O.OOOO..OOOO.",
    "O......O..O.....O.........O.O.....O...O.O.....O....",
    "O......O..O.....O.........O.O.....O...O.O.....O....",
    "OOOOO.OOO.O.....OOOOO.OOOO...OOOO..OOO..O.....OOOOO",
];
/// Seconds for which the name stands, and then takes to dissolve.
const STANDS: f32 = 2.2;
const DISSOLVES: f32 = 1.8;

static GENERATIONS: Lazy<Vec<Cells>> = Lazy::new(|| {
    let cells = (0..)
        .zip(NAME)
        .flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| Pos::new(x as i64, y)));
    let mut universe = Universe::new(&cells.collect::<Cells>().into());
    let first = universe.live_cells();
    let later = (0..20).map_while(|_| universe.advance(1).ok().map(|()| universe.live_cells()));
    std::iter::once(first).chain(later).collect()
});

pub fn is_title_showing(door: &Welcome) -> bool {
    door.seconds_shown < STANDS + DISSOLVES
}

/// It is only paint: the board runs under it, and takes the pointer.
pub fn draw_title(canvas: &Canvas, door: &Welcome, app: &AppAccess) {
    let gone = ((door.seconds_shown - STANDS) / DISSOLVES).max(0.0);
    if gone >= 1.0 || app.settings.reduced_motion && gone > 0.0 {
        return;
    }
    let veil = 0.97 * (1.0 - gone * gone);
    canvas.painter.rect_filled(
        canvas.rect,
        0,
        canvas.colours.faded(canvas.colours.background, veil),
    );
    let size = vec2(NAME[0].len() as f32, NAME.len() as f32);
    let side = ((canvas.rect.width() - 160.0).max(0.8 * canvas.rect.width()) / size.x)
        .floor()
        .clamp(2.0, 16.0);
    let corner = (canvas.rect.center() - size * side / 2.0).round();
    for cell in GENERATIONS[(gone * GENERATIONS.len() as f32) as usize].iter() {
        let middle = corner + (vec2(cell.x as f32, cell.y as f32) + Vec2::splat(0.5)) * side;
        let colour = to_egui_colour(app.settings.theme().alive_at(cell.x as f32 / size.x));
        let square = Rect::from_center_size(middle, Vec2::splat(0.9 * side * (1.0 - gone * gone)));
        canvas.painter.rect_filled(square, 0.22 * square.width(), colour);
    }
    canvas.painter.ctx().request_repaint();
}

pub fn show_card(context: &Context, overlays: &mut OverlayLayout, app: &mut AppAccess) {
    const LINE: &str = "Conway's Game of Life: four simple rules, and cells that you can draw.";
    let stack = overlays.stack_area;
    let frame = app.colours().card_frame().inner_margin(Margin::symmetric(12, 5));
    let at = stack.center_bottom();
    let shown = widgets::floating(context, "door", Align2::CENTER_BOTTOM, at, frame, |ui| {
        ui.set_max_width(stack.width() - 26.0);
        ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
        let is_roomy = stack.width() > 880.0;
        if !is_roomy {
            ui.add_space(4.0);
            ui.label(LINE);
        }
        ui.spacing_mut().interact_size.y =
            if overlays.form_factor.is_compact() { icon_button_side(ui) } else { 30.0 };
        ui.horizontal_wrapped(|ui| {
            if is_roomy {
                ui.label(RichText::new(LINE).size(15.0));
                ui.add_space(6.0);
            }
            ways_in(ui, app);
        });
    });
    overlays.reserve_in_stack(shown);
}

fn ways_in(ui: &mut Ui, app: &mut AppAccess) {
    app.primary_button(ui, controls::TOUR, "Learn");
    let puzzles = widgets::button(ui, controls::PUZZLES.icon, "Puzzles", controls::PUZZLES.name);
    let sandbox = widgets::button(ui, icons::PENCIL_SIMPLE, "Sandbox", "An empty board to draw on");
    let is_closed = widgets::close_button(ui, "Just watch", "");
    if puzzles || sandbox || is_closed {
        app.run(welcome::dismiss);
    }
    if puzzles {
        (controls::PUZZLES.perform)(app);
    } else if sandbox {
        (controls::CLEAR.perform)(app);
    }
}
