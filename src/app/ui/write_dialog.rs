//! The dialog in which a message is typed, and the way in which it arrives is chosen.

use bevy_egui::egui::{
    Button, Key, Modifiers, Response, Sense, TextBuffer, Ui,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{app_access::AppAccess, icons, system_text, thumbnail, widgets};
use crate::{
    app::{
        edit::{Editor, Stamp},
        files::message,
        platform,
        request::Request,
    },
    text::{capitalised, one_line},
    writing::{MAX_CHARACTERS, Message, Style, WritingError},
};

const EXAMPLE: &str = "Happy birthday!";
const STYLES: [(Style, &str, &str); 3] = [
    (Style::Gliders, "Gliders", "Gliders crash, and leave the words for good."),
    (Style::Chaos, "Out of chaos", "A scatter of cells turns into the words, for one moment."),
    (Style::Plain, "Plain", "The letters are live cells, which dissolve when you play."),
];

#[derive(Default)]
pub struct WriteState {
    text: String,
    style: Style,
    /// Whether the field has been given the focus since the dialog opened.
    pub has_begun: bool,
}

/// Returns whether the dialog should close.
pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut WriteState) -> bool {
    let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
    let field = text_box(ui, state);
    let message = Message::Text(state.text.clone(), state.style);
    let dots = message.dots();
    let (preview, _) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::hover());
    let shown = dots.as_ref().ok();
    let bounds = shown.and_then(|dots| dots.bounds());
    thumbnail::draw(
        ui,
        app.settings.theme(),
        preview,
        bounds,
        shown.iter().flat_map(|dots| dots.iter()),
    );
    let style = state.style;
    widgets::choice_buttons(ui, &mut state.style, STYLES);
    if state.style != style {
        go_on_typing(&field);
    }
    match &dots {
        Ok(_) | Err(WritingError::NoText) => STYLES
            .iter()
            .filter(|style| style.0 == state.style)
            .for_each(|style| widgets::note(ui, style.2)),
        Err(WritingError::NotInFont(character)) => {
            let character = one_line(&character.to_string());
            widgets::error_note(ui, format!("The font has no \"{character}\". Delete it to go on."))
        }
        Err(error) => widgets::error_note(ui, capitalised(&format!("{error}."))),
    }
    let buttons = ui.horizontal_wrapped(|ui| {
        let write = ui.add_enabled(
            dots.is_ok(),
            widgets::primary_button(app, format!("{}  Write it", icons::PLAY)),
        );
        let keys = if platform::is_mac() { "Cmd+Enter" } else { "Ctrl+Enter" };
        let write = widgets::with_tooltip(write, "Open the message as a board", keys);
        if write.clicked() || is_entered && dots.is_ok() {
            app.run_with(message::open, message);
            return true;
        }
        if state.style == Style::Plain {
            let stamp = ui.add_enabled(
                dots.is_ok(),
                Button::new(format!("{}  Take as a stamp", icons::STAMP)),
            );
            if stamp.clicked() {
                let stamp = dots.ok().and_then(Stamp::new);
                app.change(|editor: &mut Editor| editor.set_stamp(stamp));
            }
            return stamp.clicked();
        }
        state.style == Style::Gliders && drawing_button(ui, app)
    });
    buttons.inner
}

/// Gives the focus back to the text, if the click in this frame has taken it from there.
fn go_on_typing(field: &Response) {
    if field.lost_focus() {
        field.request_focus();
    }
}

fn text_box(ui: &mut Ui, state: &mut WriteState) -> Response {
    let row = ui.horizontal(|ui| {
        // Text beyond the limit is kept, so that the error can say how much must go.
        let field = system_text::text_area(&mut state.text).char_limit(4 * MAX_CHARACTERS);
        let field = field.hint_text(EXAMPLE).margin(6).desired_rows(3);
        let field = field.desired_width(ui.available_width() - 64.0);
        let area = widgets::scroll_area_up_to(70.0).auto_shrink([true, true]);
        let mut field = area.show(ui, |ui| field.show(ui)).inner;
        let response = field.response.response.clone();
        let heart = widgets::icon_button(ui, icons::HEART, false);
        if widgets::with_name(heart, "Add a heart", "").clicked() {
            let end = CCursor::new(state.text.chars().count());
            let selected = field.state.cursor.char_range().unwrap_or(CCursorRange::one(end));
            let mut cursor = state.text.delete_selected(&selected);
            state.text.insert_text_at(&mut cursor, "♥", usize::MAX);
            field.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
            field.state.store(ui.ctx(), response.id);
            go_on_typing(&response);
        } else if !std::mem::replace(&mut state.has_begun, true) {
            widgets::focus_and_select(ui, field);
        }
        response
    });
    row.inner
}

/// Shows the button that has gliders build what is on the board. Returns whether it was clicked.
fn drawing_button(ui: &mut Ui, app: &mut AppAccess) -> bool {
    let has_selection = app.get::<Editor>().selected_part(app.grid()).is_some();
    let text = match (has_selection, app.grid().log().is_edited()) {
        (true, _) => "Build the selection",
        (false, true) => "Build my drawing",
        (false, false) => "Build this board",
    };
    let button = ui.add_enabled(
        app.grid().population() > 0,
        Button::new(format!("{}  {text}", icons::SCRIBBLE)),
    );
    let tooltip = "Gliders build the cells that you have drawn, instead of a text";
    let is_clicked = widgets::with_tooltip(button, tooltip, "").clicked();
    if is_clicked {
        app.run(message::build_drawing);
    }
    is_clicked
}
