//! The Patterns page: a search, three tabs, a gallery of thumbnails and the chosen pattern's card.

mod card;
mod gallery;
mod preview;
mod results;
mod tab_controls;

use std::{collections::HashSet, path::PathBuf};

use bevy_egui::egui::{ScrollArea, Ui};
use gallery::Gallery;
use results::{Browse, Item, Section, Tab};

use crate::app::{
    collection::{Collection, PatternChoices},
    request::Request,
    ui::{app_access::AppAccess, form_factor::FormFactor, icons, system_text, widgets},
};

#[derive(Default)]
pub struct PatternsPageState {
    browse: Browse,
    /// What is listed, and what it was worked out from. Sorting thousands of files in every frame
    /// would be felt.
    results: Option<((Browse, u64, PatternChoices), Vec<Section>)>,
    /// The key of the chosen pattern. Without one, the card shows the first pattern.
    chosen: Option<String>,
    gallery: Gallery,
}

impl PatternsPageState {
    /// Turns to the kept pattern with this key.
    pub fn show_kept(&mut self, key: String) {
        self.browse = Browse { tab: Tab::Mine, ..Browse::default() };
        self.chosen = Some(key);
        self.gallery.scrolls_to_chosen = true;
    }

    pub fn show_folder(&mut self, folder: PathBuf) {
        self.browse = Browse { tab: Tab::Mine, folder: Some(folder), ..Browse::default() };
    }
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut PatternsPageState) {
    let PatternsPageState { browse, results, chosen, gallery } = state;
    // In a very short window the list needs the room, so there is no search and the tabs scroll.
    let is_short = ui.available_height() < 200.0;
    let is_entered = ui.available_height() > 160.0 && search_field(ui, app, browse);
    if !is_short {
        tab_controls::tabs(ui, browse);
    }

    let collection = app.get::<Collection>();
    let choices = app.get::<PatternChoices>();
    let inputs = (browse.clone(), collection.revision, choices.clone());
    let is_other_list = results.as_ref().is_some_and(|(old, _)| old.0 != *browse);
    chosen.take_if(|_| is_other_list && !gallery.scrolls_to_chosen);
    results.take_if(|(old, _)| *old != inputs);
    let sections = &results.get_or_insert_with(|| (inputs, browse.sections(collection, choices))).1;

    let items = || sections.iter().flat_map(|section| &section.items);
    let current = chosen.as_ref().or(app.shared.opened_pattern.as_ref());
    let position = current.and_then(|key| items().position(|item| item.key() == key));
    let step = std::mem::take(&mut app.shared.pattern_step);
    if let Some(next) = neighbour(sections, position, step) {
        card::open(app, next);
        *chosen = Some(next.key().into());
        gallery.scrolls_to_chosen = true;
    }
    let shown = items().find(|item| Some(item.key()) == chosen.as_deref()).or(items().next());
    if let Some(item) = shown {
        card::show(ui, app, item, std::mem::take(&mut gallery.was_chosen_by_key));
        if is_entered {
            let stamps = ui.input(|input| input.modifiers.shift);
            if stamps {
                card::pick_up(app, item)
            } else {
                card::open(app, item)
            }
            app.settings.panel_open &= !FormFactor::of(ui).is_compact();
        }
    }

    let needs_files = browse.tab == Tab::Mine || browse.is_search();
    let mut list = ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false);
    if is_other_list {
        list = list.vertical_scroll_offset(0.0);
    }
    list.show(ui, |ui| {
        if is_short {
            tab_controls::tabs(ui, browse);
        }
        tab_controls::show(ui, app, browse, sections.is_empty());
        let files_in_sight = gallery.show(ui, app, sections, shown.map(Item::key), chosen);
        if needs_files {
            app.change(|collection: &mut Collection| collection.request(files_in_sight));
        }
    });
}

/// Returns whether Enter has ended a search.
fn search_field(ui: &mut Ui, app: &mut AppAccess, browse: &mut Browse) -> bool {
    let hint = format!("{}  Search by name or kind", icons::MAGNIFYING_GLASS);
    let search = system_text::text_field(&mut browse.search).hint_text(hint).margin(7);
    let field = ui.add(search.desired_width(f32::INFINITY));
    if std::mem::take(&mut app.shared.focuses_search) {
        browse.search.clear();
        field.request_focus();
    }
    widgets::is_entered(&field) && browse.is_search()
}

/// Returns the pattern `step` places from the one at `position`, going round at the ends. A
/// favourite is listed twice, and counts only once.
fn neighbour(sections: &[Section], position: Option<usize>, step: isize) -> Option<&Item> {
    if step == 0 {
        return None;
    }
    let mut keys = HashSet::new();
    let items = sections.iter().flat_map(|section| &section.items).enumerate();
    let items = Vec::from_iter(items.filter(|(_, item)| keys.insert(item.key())));
    let index = items.iter().position(|&(index, _)| Some(index) == position);
    let next =
        index.map_or(0, |index| index as isize + step).checked_rem_euclid(items.len() as isize)?;
    Some(items[next as usize].1)
}
