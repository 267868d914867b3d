//! The welcome screen of the first start. It spells the title in cells, which dissolve under Life's
//! rule, and offers the tour, the puzzles and an empty board.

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
    life::{Cells, Universe},
};

const TITLE: [&str; 7] = [
    "O.....OOO.OOOOO.OOOOO..OOOO..OOOO..OOO..OOOO..OOOOO",
    "O......O..O.....O.....O.....O.....O...O.O...O.O....",
    "O......O..O.....O.....O.....O.....O...O.O...O.O....",
    "O......O..OOOO..OOOO...OOO..O.....O...O.OOOO..OOOO.",
    "O......O..O.....O.........O.O.....O...O.O.....O....",
    "O......O..O.....O.........O.O.....O...O.O.....O....",
    "OOOOO.OOO.O.....OOOOO.OOOO...OOOO..OOO..O.....OOOOO",
];
/// How long the title stands still before it dissolves.
const STILL_SECONDS: f32 = 2.2;
const DISSOLVE_SECONDS: f32 = 1.8;

static TITLE_GENERATIONS: Lazy<Vec<Cells>> = Lazy::new(|| {
    let mut universe = Universe::new(&Cells::from_rows(TITLE, "O").into());
    let first = universe.live_cells();
    let later = (0..20).map_while(|_| universe.advance(1).ok().map(|()| universe.live_cells()));
    std::iter::once(first).chain(later).collect()
});

pub fn is_title_showing(welcome: &Welcome) -> bool {
    welcome.seconds_shown < STILL_SECONDS + DISSOLVE_SECONDS
}

/// Paints the title over the board, which goes on running and still takes the pointer.
pub fn draw_title(canvas: &Canvas, welcome: &Welcome, app: &AppAccess) {
    let dissolved = ((welcome.seconds_shown - STILL_SECONDS) / DISSOLVE_SECONDS).max(0.0);
    if dissolved >= 1.0 || app.settings.reduced_motion && dissolved > 0.0 {
        return;
    }
    let backdrop_opacity = 0.97 * (1.0 - dissolved * dissolved);
    canvas.painter.rect_filled(
        canvas.rect,
        0,
        canvas.colours.faded(canvas.colours.background, backdrop_opacity),
    );
    let size = vec2(TITLE[0].len() as f32, TITLE.len() as f32);
    let side = ((canvas.rect.width() - 160.0).max(0.8 * canvas.rect.width()) / size.x)
        .floor()
        .clamp(2.0, 16.0);
    let corner = (canvas.rect.center() - size * side / 2.0).round();
    for cell in TITLE_GENERATIONS[(dissolved * TITLE_GENERATIONS.len() as f32) as usize].iter() {
        let middle = corner + (vec2(cell.x as f32, cell.y as f32) + Vec2::splat(0.5)) * side;
        let colour = to_egui_colour(app.settings.theme().alive_at(cell.x as f32 / size.x));
        let square =
            Rect::from_center_size(middle, Vec2::splat(0.9 * side * (1.0 - dissolved * dissolved)));
        canvas.painter.rect_filled(square, 0.22 * square.width(), colour);
    }
    canvas.painter.ctx().request_repaint();
}

pub fn show_card(context: &Context, overlays: &mut OverlayLayout, app: &mut AppAccess) {
    const TAGLINE: &str = "Conway's Game of Life: four simple rules, and cells that you can draw.";
    let stack = overlays.stack_area;
    let frame = app.colours().card_frame().inner_margin(Margin::symmetric(12, 5));
    let at = stack.center_bottom();
    let shown = widgets::floating(context, "door", Align2::CENTER_BOTTOM, at, frame, |ui| {
        ui.set_max_width(stack.width() - 26.0);
        ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
        let is_wide = stack.width() > 880.0;
        if !is_wide {
            ui.add_space(4.0);
            ui.label(TAGLINE);
        }
        ui.spacing_mut().interact_size.y =
            if overlays.form_factor.is_compact() { icon_button_side(ui) } else { 30.0 };
        ui.horizontal_wrapped(|ui| {
            if is_wide {
                ui.label(RichText::new(TAGLINE).size(15.0));
                ui.add_space(6.0);
            }
            start_buttons(ui, app);
        });
    });
    overlays.reserve_in_stack(shown);
}

fn start_buttons(ui: &mut Ui, app: &mut AppAccess) {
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
