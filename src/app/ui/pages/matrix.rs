//! The matrix section of the Board page, in which an m × n board is typed as a matrix, stepped, and
//! read back as a matrix.

use bevy_egui::egui::{
    Align, Button, DragValue, Event, Id, Key, Label, Modifiers, RichText, Ui, text::CCursorRange,
};

use crate::{
    app::{
        boards::new,
        edit::{Editor, LONGEST_SIDE},
        files::{
            clipboard::{self, CopyOptions},
            matrix::{self, Matrix, MatrixError},
            pasting::{self, PasteMode},
        },
        game::past,
        jobs::BoardId,
        request::Request,
        simulation::playback,
        ui::{app_access::AppAccess, controls, icons, system_text, widgets},
    },
    formats::{Document, Format},
    life::{Rule, Size},
    text::{counted, with_commas},
};

const EXAMPLE: &str = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]";
/// A longer paste goes straight to the board, because it would make the text box too slow.
const MAX_TEXT_BYTES: usize = 20_000;
/// A board with a longer side than this is not shown as text.
const MAX_SHOWN_SIDE: u64 = 64;
const BOX_HEIGHT: f32 = 110.0;

pub struct MatrixSectionState {
    text: String,
    error: Option<MatrixError>,
    /// Whether `text` has changed since it was last put on the board.
    has_unapplied_text: bool,
    /// The board that `text` belongs to, or `None` while a board is being made from `text`.
    board: Option<BoardId>,
    /// The size of the next empty board.
    size: Size,
}

impl Default for MatrixSectionState {
    fn default() -> Self {
        Self {
            text: String::new(),
            error: None,
            has_unapplied_text: false,
            board: None,
            size: Size::new(10, 10),
        }
    }
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut MatrixSectionState) {
    let board = app.grid().revision().board_id;
    if state.board.replace(board).is_some_and(|before| before != board) {
        *state = MatrixSectionState { size: state.size, ..MatrixSectionState::default() };
    }
    if std::mem::take(&mut app.shared.scrolls_to_matrix) {
        ui.scroll_to_cursor(Some(Align::Min));
    }
    new_board_row(ui, app, &mut state.size);
    let is_entered = text_box(ui, app, state);
    let is_empty = state.text.trim().is_empty();
    let is_lesson = app.is_lesson();
    let has_error = state.error.is_some();
    // "Next state" first opens a matrix that has just been typed, rather than step the old board.
    let has_unapplied_text = !is_empty && state.has_unapplied_text;
    ui.horizontal_wrapped(|ui| {
        let mut button = |is_enabled, icon, text, tooltip, keys: &str| {
            let button = ui.add_enabled(is_enabled, Button::new(format!("{icon}  {text}")));
            widgets::with_tooltip(button, tooltip, keys).clicked()
        };
        let verb = if is_empty { "Try the example" } else { "Show as a board" };
        let tooltip = "Put the matrix on a walled board, under Conway's rule";
        let opens = button(!has_error, icons::GRID_NINE, verb, tooltip, "") || is_entered;
        let is_matrix = app.grid().ruleset().edges.finite_area().is_some();
        let can_step = if has_unapplied_text { !has_error } else { is_matrix };
        let step = controls::STEP;
        let steps = button(can_step, step.icon, "Next state", step.name, &step.shortcut_text());
        let tooltip = "Step back, or find a matrix that becomes this one";
        let steps_back =
            button(can_step && !is_lesson, icons::CARET_LEFT, "Previous state", tooltip, "");
        if opens && is_empty {
            state.text = EXAMPLE.into();
        }
        if (opens || (steps || steps_back) && has_unapplied_text)
            && let Ok(matrix) = Matrix::read(&state.text)
        {
            state.has_unapplied_text = false;
            state.board = None;
            app.run_with(matrix::open, matrix);
            app.shared.scrolls_to_matrix = true;
        }
        if steps {
            (controls::STEP.perform)(app);
        } else if steps_back && controls::has_past(app) && !has_unapplied_text {
            app.run(playback::step_back);
        } else if steps_back {
            app.change(Editor::deselect);
            app.run_with(past::find, 1);
        }
    });
    board_as_matrix(ui, app);
}

/// Shows the box for typing a matrix. Returns whether the matrix should be opened now.
fn text_box(ui: &mut Ui, app: &mut AppAccess, state: &mut MatrixSectionState) -> bool {
    let id = Id::new("matrix");
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let is_pasted = has_focus && take_whole_paste(ui, app, &mut state.text);
    // While brackets are open, or where there are none, Enter begins the next row.
    let count = |brackets| state.text.matches(brackets).count();
    let are_brackets_closed = (1..=count([']', '}', ')'])).contains(&count(['[', '{', '(']));
    let is_entered = has_focus
        && ui.input_mut(|input| {
            input.consume_key(Modifiers::COMMAND, Key::Enter)
                || are_brackets_closed && input.consume_key(Modifiers::NONE, Key::Enter)
        });

    let edit = system_text::text_area(&mut state.text).id(id);
    let edit = edit.hint_text(format!("Type or paste, for example\n{EXAMPLE}"));
    let edit = edit.desired_rows(2).desired_width(f32::INFINITY).margin(6);
    let area = widgets::scroll_area_up_to(BOX_HEIGHT).id_salt(id);
    let mut shown = area.show(ui, |ui| edit.show(ui)).inner;
    if is_pasted {
        shown.state.cursor.set_char_range(Some(CCursorRange::one(shown.galley.end())));
        shown.state.store(ui.ctx(), id);
    }
    let field = shown.response;
    // The box has its own scroll area, which keeps the usual request from the page's.
    if field.gained_focus() {
        ui.scroll_to_rect(
            field.rect.with_max_y(field.rect.bottom().min(field.rect.top() + BOX_HEIGHT)),
            None,
        );
    }
    if is_entered && state.error.is_none() {
        // Without the focus in the box, the keys that step and play work again.
        field.surrender_focus();
    }
    if field.changed() || is_pasted {
        state.has_unapplied_text = true;
        state.error = Matrix::read(&state.text).err();
    }
    state.error.take_if(|_| state.text.trim().is_empty());
    match &state.error {
        // A matrix that is still being typed gets a note rather than an error.
        Some(error) if field.has_focus() && !are_brackets_closed => {
            widgets::note(ui, error.to_string())
        }
        Some(error) => widgets::error_note(ui, error),
        None => {}
    }
    is_entered || is_pasted
}

/// Replaces `text` with a pasted matrix, which would make no sense in the middle of another.
/// Returns whether it did.
fn take_whole_paste(ui: &Ui, app: &mut AppAccess, text: &mut String) -> bool {
    let mut is_pasted = false;
    let mut is_taken = |pasted: &String| {
        let is_nested = pasted.matches(['[', '{', '(']).count() > 1;
        if pasted.len() > MAX_TEXT_BYTES {
            app.run_with(pasting::paste_text, (PasteMode::AsBoard, pasted.clone()));
            text.clear();
        } else if Matrix::read(pasted).is_ok_and(|matrix| is_nested || matrix.size().height > 1) {
            *text = pasted.trim().into();
            is_pasted = true;
        } else {
            return false;
        }
        true
    };
    ui.input_mut(|input| {
        input.events.retain(|event| !matches!(event, Event::Paste(pasted) if is_taken(pasted)))
    });
    is_pasted
}

fn board_as_matrix(ui: &mut Ui, app: &mut AppAccess) {
    let grid = app.grid();
    let ruleset = app.grid().ruleset();
    let Some(size) = ruleset.edges.finite_area().map(|area| area.size()) else { return };
    ui.horizontal(|ui| {
        let rule = (ruleset.rule != Rule::LIFE).then(|| format!(" of {}", ruleset.rule));
        let title =
            format!("Generation {}{}", with_commas(grid.generation()), rule.unwrap_or_default());
        widgets::right_aligned(ui, |ui| {
            if widgets::button(ui, icons::COPY, "Copy matrix", "As one line of nested brackets") {
                app.run_with(
                    clipboard::copy_with_options,
                    CopyOptions { copy_as: clipboard::CopyAs::Matrix, ..Default::default() },
                );
            }
            let width = ui.available_width();
            widgets::fixed_width(ui, width, |ui| ui.add(Label::new(title).truncate()));
        });
    });
    // The controls for skewed edges need the room that the matrix would take.
    if ruleset.edges.is_skewed() {
        return;
    }
    if size.width.max(size.height) > MAX_SHOWN_SIDE {
        let (rows, columns) = (counted(size.height, "row"), counted(size.width, "column"));
        return widgets::note(ui, format!("{rows} of {columns} are too many to show here."));
    }
    let rows = Format::Json.write_to_string(
        Document { pattern: grid.present().pattern(), metadata: Default::default() },
        grid.limit(),
    );
    let rows = rows.unwrap_or_default().trim_end().replace("],[", "],\n [");
    let area = widgets::scroll_area_up_to(380.0).hscroll(true).id_salt("present matrix");
    // The font is small enough for the 25 columns that LeetCode allows.
    let font_size = (230.0 / size.width as f32).clamp(9.0, 12.0);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.add(
            Label::new(RichText::new(rows).monospace().size(font_size)).selectable(true).extend(),
        );
    });
}

fn new_board_row(ui: &mut Ui, app: &mut AppAccess, size: &mut Size) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_clicked = ui.button("New board").on_hover_text("Empty, with walls").clicked();
        // Long numbers leave no room for the words.
        let units = if size.width.max(size.height) < 100 { [" rows", " columns"] } else { [""; 2] };
        let side = |side, unit| DragValue::new(side).range(1..=LONGEST_SIDE).suffix(unit);
        ui.add(side(&mut size.height, units[0])).on_hover_text("m, the new board's height");
        ui.weak("×");
        ui.add(side(&mut size.width, units[1])).on_hover_text("n, the new board's width");
        if is_clicked {
            app.run_with(new::open_walled, *size);
            app.shared.scrolls_to_matrix = true;
        }
    });
}
