//! The bar under a message, which plays it again and sends it.

use bevy_egui::egui::{Align2, Button, Context, Margin, Ui};

use super::{
    app_access::{AppAccess, Dialog},
    controls,
    form_factor::icon_button_side,
    icons,
    overlay_layout::OverlayLayout,
    send, widgets,
};
use crate::{
    app::{
        files::{
            PathPurpose,
            clipboard::{self, CopyAs, CopyOptions},
            pictures::{PictureOptions, PictureToSave},
            question,
        },
        game::reveal,
        request::Request,
    },
    export::Crop,
};

pub fn show(context: &Context, overlays: &mut OverlayLayout, app: &mut AppAccess) {
    if !app.has_message_bar() || overlays.shows_tool_options {
        return;
    }
    let stack = overlays.stack_area;
    let frame = app.colours().card_frame().inner_margin(Margin::same(5));
    let at = stack.center_bottom();
    let shown = widgets::floating(context, "message", Align2::CENTER_BOTTOM, at, frame, |ui| {
        ui.set_max_width(stack.width() - 12.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().interact_size.y = icon_button_side(ui);
        ui.horizontal_wrapped(|ui| buttons(ui, app));
    });
    overlays.reserve_in_stack(shown);
}

fn buttons(ui: &mut Ui, app: &mut AppAccess) {
    let link = ui.add(widgets::primary_button(app, format!("{}  Copy link", icons::LINK)));
    if link.on_hover_text("It plays this message, and its address does not give it away").clicked()
    {
        match app.site_address() {
            Some(_) => copy_link(app),
            None => app.shared.dialog = Some(Dialog::Site),
        }
    }
    gif_button(ui, app);
    if widgets::button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Again", "Play it from the start") {
        app.run(reveal::play_from_start);
    }
    let write = widgets::icon_button(ui, controls::WRITE.icon, false);
    app.bind_control(write, controls::WRITE, "Write another");
    if widgets::close_button(ui, "Close this bar", "") {
        app.run(reveal::close_card);
    }
}

/// Returns whether it was clicked.
fn gif_button(ui: &mut Ui, app: &mut AppAccess) -> bool {
    let is_clicked =
        widgets::button(ui, icons::FILM_STRIP, "GIF", "Save a film that holds on the message");
    if is_clicked {
        let options = PictureOptions {
            is_still: false,
            crop: Crop::Pattern,
            from_start: true,
            frames: None,
            caption: String::new(),
            scale: 1.0,
        };
        let picture = PictureToSave::of(app.world, options);
        app.run_with(question::choose_path, PathPurpose::Picture(picture.into()));
    }
    is_clicked
}

fn copy_link(app: &mut AppAccess) {
    let options = CopyOptions { area: None, from_start: true, copy_as: CopyAs::Link };
    app.run_with(clipboard::copy_with_options, options);
}

/// Asks for the site that a desktop does not know. Returns whether the dialog should close.
pub fn ask_for_site(ui: &mut Ui, app: &mut AppAccess) -> bool {
    let field = send::site_field(ui, app, "GIF");
    let is_entered = widgets::is_entered(&field);
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let has_site = app.site_address().is_some();
    let buttons = ui.horizontal(|ui| {
        let copy = ui.add_enabled(has_site, Button::new(format!("{}  Copy link", icons::LINK)));
        let copies = copy.clicked() || has_site && is_entered;
        if copies {
            copy_link(app);
        }
        gif_button(ui, app) || copies
    });
    buttons.inner
}
