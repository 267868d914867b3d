//! The page's tabs, and the controls that each tab has above its patterns.

use std::{collections::BTreeMap, path::Path};

use bevy_egui::egui::{Button, ComboBox, Label, RichText, Ui, vec2};

use super::results::{Browse, Tab};
use crate::{
    app::{
        collection::{
            self, Collection, Folder,
            kept::{self, DeletedPatterns},
        },
        edit::Editor,
        files::{PathPurpose, question},
        platform::IS_DESKTOP,
        request::Request,
        ui::{app_access::AppAccess, controls, drop_down, icons, widgets},
    },
    cancel::Lazy,
    library,
    text::{capitalised, counted, excerpt, with_commas},
};

/// Each choice of a filter is a term of a search, and its name.
type Choices = Vec<(String, String)>;

/// The kinds, and each period and speed that the library has.
static FILTERS: Lazy<[(&str, Choices); 3]> = Lazy::new(|| {
    #[rustfmt::skip]
    let kinds = [
        "spaceship", "gun", "oscillator", "still life", "reflector", "eater", "conduit", "puffer",
        "methuselah", "reaction",
    ];
    let claims = || library::entries().map(|entry| entry.claim);
    let periods =
        claims().filter_map(|claim| claim.period()).map(|period| (period, format!("p{period}")));
    let ships = claims().filter_map(|claim| claim.cycle()).filter(|cycle| cycle.moves());
    let speeds = ships.map(|cycle| {
        let slowness = 1000 * cycle.period / cycle.displacement.chebyshev_length() as u64;
        ((slowness, cycle.speed()), cycle.speed())
    });
    let choices = |terms: Vec<String>| terms.into_iter().map(|term| (term.clone(), term)).collect();
    [
        ("Kind", kinds.map(|kind| (kind.into(), capitalised(kind))).into()),
        ("Period", choices(BTreeMap::from_iter(periods).into_values().collect())),
        ("Speed", choices(BTreeMap::from_iter(speeds).into_values().collect())),
    ]
});

pub fn tabs(ui: &mut Ui, browse: &mut Browse) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let size = vec2((ui.available_width() - 8.0) / 3.0, ui.spacing().interact_size.y);
        for (tab, name, tooltip) in [
            (Tab::Scenes, "Scenes", "Boards made for watching"),
            (Tab::Classics, "Classics", "The named patterns of Life"),
            (Tab::Mine, "Mine", "Your favourites, the patterns that you keep, and your folders"),
        ] {
            let button = Button::new(name).selected(browse.tab == tab && !browse.is_search());
            if ui.add_sized(size, button).on_hover_text(tooltip).clicked() {
                browse.tab = tab;
                browse.search.clear();
            }
        }
    });
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, browse: &mut Browse, is_list_empty: bool) {
    let collection = app.get::<Collection>();
    if browse.tab == Tab::Mine || browse.is_search() {
        undo_row(ui, app);
    }
    match browse.tab {
        _ if browse.is_search() => {
            reading_note(ui, collection.folders.iter().map(Folder::unread_count).sum());
            if is_list_empty {
                ui.weak("No pattern matches. Try \"gun\", \"p30\" or \"c/4\".");
            }
        }
        Tab::Scenes => {}
        Tab::Classics => {
            ui.horizontal(|ui| filters(ui, browse));
            if is_list_empty {
                ui.weak("No classic has all of these.");
            }
        }
        Tab::Mine => own_controls(ui, app, browse, is_list_empty),
    }
}

fn filters(ui: &mut Ui, browse: &mut Browse) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let width = (ui.available_width() - 8.0) / 3.0;
    for (term, (title, choices)) in browse.filters.iter_mut().zip(&*FILTERS) {
        let chosen = choices.iter().find(|choice| choice.0 == *term);
        // A speed's direction has no room on the button.
        let text = chosen.map_or(*title, |choice| choice.1.trim_end_matches(" orthogonal"));
        let combo = ComboBox::from_id_salt(title).selected_text(text.replace("diagonal", "diag."));
        let options = choices.iter().map(|(term, name)| (&**term, &**name, ""));
        let options = [("", "Any", "")].into_iter().chain(options);
        let (button, picked) = widgets::fixed_width(ui, width, |ui| {
            drop_down::show(ui, combo.width(width).height(320.0).truncate(), *term, options)
        });
        widgets::with_name(button, &format!("{title} of pattern"), "");
        *term = picked.unwrap_or(term);
    }
}

fn own_controls(ui: &mut Ui, app: &mut AppAccess, browse: &mut Browse, is_list_empty: bool) {
    let collection = app.get::<Collection>();
    let editor = app.get::<Editor>();
    let what = match editor.selected(app.grid()) {
        _ if editor.stamp.is_some() => "Keep the stamp",
        Some(_) => "Keep the selection",
        None => "Keep this board",
    };
    ui.horizontal(|ui| {
        let keep = ui.button(format!("{}  {what}", controls::KEEP.icon));
        if widgets::with_tooltip(keep, controls::KEEP.name, &controls::KEEP.shortcut_text())
            .clicked()
        {
            app.run(kept::keep);
        }
        if widgets::button(ui, icons::FOLDER_PLUS, "Add a folder", "List its pattern files here") {
            app.run_with(question::choose_path, PathPurpose::Folder);
        }
    });
    let Some(folder) = browse.shown_folder(collection) else { return };
    if collection.folders.iter().any(|folder| !folder.is_kept) {
        ui.horizontal(|ui| folder_row(ui, app, browse, folder));
    }
    if let Some(problem) = &folder.problem {
        widgets::error_note(ui, problem);
    } else if !folder.is_listed() && !folder.is_kept {
        ui.weak("Looking for patterns…");
    } else if is_list_empty && folder.is_listed() {
        ui.weak(match folder.is_kept {
            true => {
                "What you keep is listed here, ready to stamp. So are the patterns that you star."
            }
            false => "This folder has no pattern files.",
        });
    } else if !folder.is_kept {
        let until = if IS_DESKTOP { "" } else { ", until you close this page" };
        let files = counted(folder.files.len() as u64, "file");
        widgets::note(
            ui,
            format!(
                "{files}{until}. The key {} opens the next one.",
                controls::NEXT_PATTERN.shortcut_text()
            ),
        );
    }
}

/// Shows the list of folders, and a button that takes the chosen one off it.
fn folder_row(ui: &mut Ui, app: &mut AppAccess, browse: &mut Browse, shown: &Folder) {
    let folders = &app.get::<Collection>().folders;
    let name_of = |folder: &Folder| match folder.is_kept {
        true => "Kept, and favourites".into(),
        false => excerpt(&folder.title()),
    };
    let names = Vec::from_iter(
        folders.iter().map(|folder| (name_of(folder), folder.path.to_string_lossy())),
    );
    let options =
        folders.iter().zip(&names).map(|(folder, (name, path))| (&*folder.path, &**name, &**path));
    let width = ui.available_width() - 52.0;
    let combo =
        ComboBox::from_id_salt("folder").selected_text(name_of(shown)).width(width).truncate();
    let (button, picked): (_, Option<&Path>) =
        widgets::fixed_width(ui, width, |ui| drop_down::show(ui, combo, &*shown.path, options));
    widgets::with_name(button, "Folder to show", "");
    if let Some(path) = picked {
        browse.folder = Some(path.into());
    }
    if !shown.is_kept && widgets::close_button(ui, "Stop listing this folder. Its files stay", "") {
        app.run_with(collection::remove_folder, shown.path.clone());
    }
}

fn reading_note(ui: &mut Ui, unread: usize) {
    if unread > 0 {
        widgets::note(ui, format!("Still reading {} of your files", with_commas(unread as u64)));
    }
}

fn undo_row(ui: &mut Ui, app: &mut AppAccess) {
    let Some(deleted) = app.get::<DeletedPatterns>().last() else { return };
    ui.horizontal(|ui| {
        let undo = ui.button(format!("{}  Undo", icons::ARROW_U_UP_LEFT));
        if widgets::with_name(undo, &format!("Undo deleting {}", deleted.name), "").clicked() {
            app.run(kept::undo_delete);
        }
        ui.add(Label::new(RichText::new(format!("Deleted {}", deleted.name)).weak()).truncate());
    });
}
