//! The card of the chosen pattern: what it is, and what can be done with it.

use bevy_egui::egui::{self, Align, Button, Label, Layout, Margin, Popup, RichText, Ui, vec2};

use super::results::Item;
use crate::{
    app::{
        boards::new::{self, LibraryUsed},
        collection::{Contents, PatternChoices, PatternFile, kept, using},
        edit::Stamp,
        files::Question,
        request::Request,
        ui::{
            app_access::AppAccess,
            form_factor::{FormFactor, icon_button_side},
            icons, widgets,
        },
    },
    library::LibraryEntry,
    life::{Rule, Size},
    text::{capitalised, counted, with_commas},
};

/// Shows the card at the bottom of the page. If it `takes_focus`, Enter then opens the pattern.
pub fn show(ui: &mut Ui, app: &mut AppAccess, item: &Item, takes_focus: bool) {
    let frame =
        egui::Frame::new().inner_margin(Margin { top: 10, bottom: 4, ..Default::default() });
    let is_compact = FormFactor::of(ui).is_compact();
    let height = match is_compact {
        false => {
            if item.is_scene() {
                150.0
            } else {
                188.0
            }
        }
        true if ui.available_height() > 320.0 => 116.0,
        true => 56.0,
    };
    let panel = egui::Panel::bottom("chosen pattern").exact_size(height).resizable(false);
    panel.frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        if is_compact {
            compact_card(ui, app, item, takes_focus)
        } else {
            full_card(ui, app, item, takes_focus)
        }
    });
}

fn title(ui: &mut Ui, item: &Item, width: f32) {
    let name = Label::new(RichText::new(item.name()).heading()).truncate();
    widgets::fixed_width(ui, width, |ui| ui.add(name));
}

fn full_card(ui: &mut Ui, app: &mut AppAccess, item: &Item, takes_focus: bool) {
    const BUTTON_HEIGHT: f32 = 30.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let buttons = if kept_file(item).is_some() { 3.0 } else { 1.0 };
        title(ui, item, ui.available_width() - buttons * icon_button_side(ui));
        marking_buttons(ui, app, item);
    });
    let height = ui.available_height() - BUTTON_HEIGHT - 4.0;
    widgets::scrolling_text(ui, item.key(), height, |ui| describe(ui, app, item));
    ui.with_layout(Layout::left_to_right(Align::Max), |ui| {
        let size = vec2((ui.available_width() - 8.0) / 2.0, BUTTON_HEIGHT);
        open_and_stamp_buttons(ui, app, item, size, takes_focus);
    });
}

/// Shows the card of a compact window. A menu holds whatever may have no room.
fn compact_card(ui: &mut Ui, app: &mut AppAccess, item: &Item, takes_focus: bool) {
    let size = vec2(70.0, ui.spacing().interact_size.y);
    ui.horizontal(|ui| {
        title(ui, item, ui.available_width() - 2.0 * (size.x + 8.0) - icon_button_side(ui) - 8.0);
        let more = widgets::icon_button(ui, icons::DOTS_THREE, false);
        Popup::menu(&widgets::with_name(more, "More about this pattern", "")).show(|ui| {
            ui.set_width(260.0);
            widgets::scrolling_text(ui, item.key(), 140.0, |ui| {
                // A menu would stretch each line to its full width.
                ui.with_layout(Layout::top_down(Align::Min), |ui| describe(ui, app, item));
            });
            widgets::icon_row(ui, |ui| marking_buttons(ui, app, item));
        });
        open_and_stamp_buttons(ui, app, item, size, takes_focus);
    });
    if ui.available_height() > 20.0 {
        widgets::scrolling_text(ui, item.key(), ui.available_height(), |ui| {
            describe(ui, app, item)
        });
    }
}

fn kept_file(item: &Item) -> Option<&PatternFile> {
    if let Item::File(file) = item { file.is_kept.then_some(file) } else { None }
}

/// Shows the star, and for a kept pattern the buttons that rename and delete it.
fn marking_buttons(ui: &mut Ui, app: &mut AppAccess, item: &Item) {
    let is_favourite = app.get::<PatternChoices>().favourites.contains(item.key());
    let mut is_clicked = |icon, name, is_on| {
        widgets::with_name(widgets::icon_button(ui, icon, is_on), name, "").clicked()
    };
    if let Some(file) = kept_file(item) {
        let path = file.path().to_owned();
        if is_clicked(icons::NOTE_PENCIL, "Rename", false) {
            app.insert_resource(Question::Name {
                path: path.clone(),
                name: file.name.clone(),
                title: "Rename",
            });
        }
        if is_clicked(icons::TRASH, "Delete the pattern", false) {
            app.run_with(kept::delete, path);
        }
    }
    if is_clicked(icons::STAR, "Favourite", is_favourite) {
        let key = item.key().to_owned();
        app.change(|choices: &mut PatternChoices| choices.toggle_favourite(key));
    }
}

fn describe(ui: &mut Ui, app: &AppAccess, item: &Item) {
    let lead =
        |ui: &mut Ui, text: &str| ui.label(RichText::new(text).small().color(app.colours().accent));
    let paragraph = |ui: &mut Ui, text: &str| {
        if !text.is_empty() {
            ui.label(RichText::new(text).size(13.0));
        }
    };
    match item {
        Item::Library(entry) => {
            if !entry.is_scene() {
                lead(ui, &capitalised(&entry.claim.plain_description()));
            }
            let comments = entry.metadata().comments.join(" ");
            if !entry.is_from_lexicon() {
                paragraph(ui, &comments);
            }
            widgets::note(ui, facts_of(entry).join(" · "));
            if entry.is_from_lexicon() {
                widgets::note(ui, comments);
            }
        }
        Item::File(file) => match &file.contents {
            Contents::Unread => widgets::note(ui, "Reading…"),
            Contents::TooLarge => widgets::note(
                ui,
                "This is too large for a thumbnail, and is read when you open it.",
            ),
            Contents::Bad(cause) => widgets::error_note(ui, cause),
            Contents::Read(summary) => {
                let Size { width, height } = summary.size;
                let rule = Some(summary.rule).filter(|&rule| rule != Rule::LIFE);
                let rule = rule.map(|rule| format!(" · {rule}")).unwrap_or_default();
                let cells = counted(summary.population, "cell");
                lead(
                    ui,
                    &format!("{cells} in {} × {}{rule}", with_commas(width), with_commas(height)),
                );
                paragraph(ui, &summary.about);
            }
        },
    }
}

fn facts_of(entry: &LibraryEntry) -> Vec<String> {
    let terms =
        Some(entry.claim.to_string()).filter(|terms| *terms != entry.claim.plain_description());
    let others =
        Vec::from_iter(entry.other_names().filter(|_| !entry.name().ends_with(')'))).join(", ");
    let others = (!others.is_empty()).then(|| format!("also {others}"));
    [entry.discovery(), terms, others].into_iter().flatten().collect()
}

fn open_and_stamp_buttons(
    ui: &mut Ui,
    app: &mut AppAccess,
    item: &Item,
    size: egui::Vec2,
    takes_focus: bool,
) {
    let button = ui.add_sized(size, widgets::primary_button(app, "Open"));
    if takes_focus {
        button.request_focus();
    }
    let opens = button.on_hover_text("Run it on a new board. Undo brings yours back").clicked();
    if opens {
        open(app, item);
    }
    let button = ui.add_sized(size, Button::new("Stamp"));
    let stamps = button
        .on_hover_text("Place copies of it on this board. In a search, Shift+Enter")
        .clicked();
    if stamps {
        pick_up(app, item);
    }
    // In a compact window the panel covers most of the board, so it closes.
    app.settings.panel_open &= !((opens || stamps) && FormFactor::of(ui).is_compact());
}

pub fn open(app: &mut AppAccess, item: &Item) {
    app.shared.opened_pattern = Some(item.key().into());
    match item {
        Item::Library(entry) => app.run_with(new::open_entry, *entry),
        Item::File(file) => app.run_with(using::open, file.clone()),
    }
}

pub fn pick_up(app: &mut AppAccess, item: &Item) {
    match item {
        Item::File(file) => app.run_with(using::pick_up, file.clone()),
        Item::Library(entry) => {
            let stamp = Stamp::new(entry.stamp_cells());
            app.run_with(using::hold_stamp, (stamp, entry.pattern().rule, entry.name().into()));
            app.trigger(LibraryUsed);
        }
    }
}
