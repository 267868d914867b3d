//! Shows the open boards: as a strip of tabs, or as a list where a compact window has no room.

use bevy_egui::egui::{
    Align2, Context, Frame, Id, Key, Margin, PointerButton, Pos2, Rect, RichText, Ui, Vec2, pos2,
    vec2,
};

use super::{
    app_access::{AppAccess, Dialog},
    controls::{BOARDS, CLOSE_BOARD, DETAILS, FILE_PAGE, NEW_BOARD, REOPEN_BOARD},
    form_factor::icon_button_side,
    icons,
    list_items::{ROW_HEIGHT, clickable_item, paint_text_line, thumbnail_row},
    thumbnail, widgets,
};
use crate::{
    app::{
        boards::{Board, Placement, Purpose, tabs},
        request::Request,
    },
    lessons::Lesson,
    life::Area,
    text::with_commas,
};

const MIN_TAB_WIDTH: f32 = 140.0;
const MAX_TAB_WIDTH: f32 = 200.0;
const CLOSE_WIDTH: f32 = 26.0;
const GAP: f32 = 2.0;

pub fn show_strip(context: &Context, rect: Rect, app: &mut AppAccess) {
    let frame = Frame::new().fill(app.colours().panel).inner_margin(Margin::symmetric(6, 3));
    let inner = rect.size() - frame.total_margin().sum();
    widgets::floating(context, "tabs", Align2::LEFT_TOP, rect.left_top(), frame, |ui| {
        ui.set_min_size(inner);
        ui.set_max_size(inner);
        let boards: Vec<_> = app.boards().open().collect();
        let room = inner.x - 2.0 * (icon_button_side(ui) + GAP);
        let count = ((room / (MIN_TAB_WIDTH + GAP)) as usize).clamp(1, boards.len());
        let width = (room / count as f32 - GAP).min(MAX_TAB_WIDTH).floor();
        // If some tabs do not fit, the others move only as far as is needed to include the shown one.
        let shown =
            boards.iter().position(|board| board.id == app.boards().shown().id).unwrap_or(0);
        let first = ui.data_mut(|data| {
            let first: &mut usize = data.get_temp_mut_or_default(Id::new("first tab"));
            *first =
                (*first).clamp(shown.saturating_sub(count - 1), shown).min(boards.len() - count);
            *first
        });
        widgets::icon_row(ui, |ui| {
            for board in &boards[first..first + count] {
                ui.push_id(board.id, |ui| tab(ui, board, vec2(width, inner.y), app));
            }
            app.icon_buttons(ui, &[NEW_BOARD]);
            if count < boards.len() {
                list_button(ui, app);
            }
        });
    });
}

fn tab(ui: &mut Ui, board: &Board, size: Vec2, app: &mut AppAccess) {
    let is_shown = board.id == app.boards().shown().id;
    let title = title_of(board, app);
    let colours = app.colours();
    let rect = Rect::from_min_size(ui.cursor().min, size);
    if is_shown {
        ui.painter().rect_filled(rect, 8, ui.visuals().selection.bg_fill);
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    let response =
        clickable_item(ui, size - vec2(CLOSE_WIDTH, 0.0), &format!("{title} tab"), is_shown);
    let close_name = format!("Close {title}");
    let close = clickable_item(ui, vec2(CLOSE_WIDTH, size.y), &close_name, false);

    let picture = Rect::from_min_size(response.rect.min + vec2(3.0, 3.0), vec2(38.0, size.y - 6.0));
    let pixels = || board.summary.thumbnail();
    thumbnail::draw(ui, app.settings.theme(), picture, Area::bounding(pixels()), pixels());
    draw_lesson_icon(ui, board, picture.center(), app);
    let text = RichText::new(marked_title_of(board, app)).color(if is_shown {
        colours.text
    } else {
        colours.weak
    });
    let at = pos2(picture.right() + 7.0, picture.center().y);
    paint_text_line(ui, at, Align2::LEFT_CENTER, response.rect.right() - at.x, text);
    paint_text_line(
        ui,
        close.rect.center(),
        Align2::CENTER_CENTER,
        CLOSE_WIDTH,
        RichText::new(icons::X).color(colours.weak),
    );

    let keys = if is_shown { CLOSE_BOARD.shortcut_text() } else { String::new() };
    let response = response.on_hover_text(format!("{title}\n{}", description_of(board)));
    if widgets::with_tooltip(close, &close_name, &keys).clicked()
        || response.clicked_by(PointerButton::Middle)
    {
        app.run_with(tabs::close, board.id);
    } else if response.double_clicked() && is_shown {
        (DETAILS.perform)(app);
    } else if response.clicked() {
        app.run_with(tabs::show, (board.id, Placement::Beside));
    }
}

/// Shows the button that opens the list, with the number of open boards on it.
pub fn list_button(ui: &mut Ui, app: &mut AppAccess) {
    let button = widgets::icon_button(ui, BOARDS.icon, false);
    let colours = app.colours();
    let corner = button.rect.center() + vec2(10.0, -10.0);
    let count =
        RichText::new(app.boards().open().count().to_string()).size(10.5).color(colours.panel);
    ui.painter().circle_filled(corner, 8.0, colours.accent);
    paint_text_line(ui, corner, Align2::CENTER_CENTER, 20.0, count);
    app.bind_control(button, BOARDS, BOARDS.name);
}

/// Shows the list of open boards. Returns whether the user has chosen where to go.
pub fn show_list(ui: &mut Ui, app: &mut AppAccess, height: f32) -> bool {
    let mut has_chosen = false;
    widgets::scroll_area_up_to(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for board in app.boards().open() {
            has_chosen |=
                ui.push_id(board.id, |ui| ui.horizontal(|ui| list_row(ui, board, app)).inner).inner;
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (control, text) in
            [(NEW_BOARD, "New board"), (REOPEN_BOARD, "Reopen"), (FILE_PAGE, "Earlier boards")]
        {
            has_chosen |= app.control_button(ui, control, text);
        }
    });
    has_chosen
}

fn list_row(ui: &mut Ui, board: &Board, app: &mut AppAccess) -> bool {
    let is_shown = board.id == app.boards().shown().id;
    let size = vec2(ui.available_width() - icon_button_side(ui) - 2.0 * GAP, ROW_HEIGHT);
    let texts = [&*marked_title_of(board, app), &*description_of(board)];
    let row = ui.allocate_ui(size, |ui| {
        thumbnail_row(ui, app, || board.summary.thumbnail(), texts, RichText::new(""), is_shown)
    });
    // egui ignores a request for the focus in a dialog's first frames, so the request is repeated.
    let wants_focus = is_shown && app.shared.dialog == Some(Dialog::Boards { has_focus: false });
    if wants_focus && row.inner.has_focus() {
        app.shared.dialog = Some(Dialog::Boards { has_focus: true });
    } else if wants_focus {
        row.inner.request_focus();
    }

    draw_lesson_icon(ui, board, row.inner.rect.left_center() + vec2(38.0, 0.0), app);
    let is_deleted = row.inner.has_focus() && ui.input(|input| input.key_pressed(Key::Delete));
    if widgets::close_button(ui, &format!("Close {}", title_of(board, app)), "Delete") || is_deleted
    {
        app.run_with(tabs::close, board.id);
        app.shared.dialog = Some(Dialog::Boards { has_focus: false });
    } else if row.inner.clicked() {
        app.run_with(tabs::show, (board.id, Placement::Beside));
    }
    row.inner.clicked()
}

/// A lesson often begins without cells, and then an icon stands in for its thumbnail.
fn draw_lesson_icon(ui: &Ui, board: &Board, at: Pos2, app: &AppAccess) {
    let icon = match board.details.purpose {
        _ if board.summary.population > 0 => return,
        Purpose::Lesson(Lesson::Puzzle(_) | Lesson::Set(_), _) => icons::PUZZLE_PIECE,
        Purpose::Lesson(Lesson::Tour(_), _) => icons::GRADUATION_CAP,
        Purpose::Own | Purpose::Watch { .. } | Purpose::Search(_) => return,
    };
    paint_text_line(
        ui,
        at,
        Align2::CENTER_CENTER,
        30.0,
        RichText::new(icon).size(18.0).color(app.colours().accent),
    );
}

/// Returns the board's title, with a number if an earlier tab has the same one.
fn title_of(board: &Board, app: &AppAccess) -> String {
    let plain = |board: &Board| match board.details.purpose {
        Purpose::Search(_) => "Hunt".into(),
        Purpose::Watch { .. } => "Soups".into(),
        Purpose::Own | Purpose::Lesson(..) => board.summary.title(),
    };
    let title = plain(board);
    let earlier = app.boards().open().take_while(|other| other.id != board.id);
    match earlier.filter(|other| plain(other) == title).count() {
        0 => title,
        count => format!("{title} {}", count + 1),
    }
}

/// Returns the title, after the same mark for unsaved changes as in the window's title.
fn marked_title_of(board: &Board, app: &AppAccess) -> String {
    format!("{}{}", if board.summary.is_unsaved { "*" } else { "" }, title_of(board, app))
}

fn description_of(board: &Board) -> String {
    match &board.details.purpose {
        Purpose::Lesson(Lesson::Puzzle(_) | Lesson::Set(_), _) => "Puzzle".into(),
        Purpose::Lesson(Lesson::Tour(tour), progress) => {
            format!("Step {} of {}", progress.step + 1, tour.steps.len())
        }
        _ => {
            format!("{} · generation {}", board.summary.rule, with_commas(board.summary.generation))
        }
    }
}
