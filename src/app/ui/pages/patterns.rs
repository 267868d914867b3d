//! The Patterns page: the library as a searchable grid of thumbnails, and the chosen pattern's
//! card.

use bevy_egui::egui::{self, Rect, RichText, ScrollArea, Ui, vec2};

use super::name_match::NameMatch;
use crate::{
    app::{
        boards::new::{self, LibraryUsed},
        edit::{Editor, Stamp},
        notices::Notice,
        request::Request,
        ui::{
            app_access::AppAccess,
            form_factor::FormFactor,
            icons,
            list_items::{clickable_item, paint_name_below},
            system_text, thumbnail, widgets,
        },
    },
    library::{self, LibraryEntry},
    life::{Area, Lattice, Universe},
    text::capitalised,
};

const GAP: f32 = 4.0;
/// A preview starts over after this many generations, before it outgrows its thumbnail.
const PREVIEW_GENERATIONS: u64 = 280;

#[derive(Default)]
pub struct PatternsPageState {
    query: String,
    chosen: Option<&'static LibraryEntry>,
    preview: Option<HoverPreview>,
}

/// The pattern under the pointer, which runs in its thumbnail.
struct HoverPreview {
    entry: &'static LibraryEntry,
    universe: Universe,
    started_at: f64,
    /// The largest area that the pattern has covered so far, so that the scale never pulses.
    area: Option<Area>,
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut PatternsPageState) {
    let hint = format!("{}  Search by name or kind", icons::MAGNIFYING_GLASS);
    let search = system_text::text_field(&mut state.query).hint_text(hint).margin(7);
    let mut is_entered = false;
    // A very short window has no search field, because the list needs the room.
    if ui.available_height() > 160.0 {
        let field = ui.add(search.desired_width(f32::INFINITY));
        if std::mem::take(&mut app.shared.focuses_search) {
            state.query.clear();
            field.request_focus();
        }
        state.chosen.take_if(|_| field.changed());
        is_entered = widgets::is_entered(&field) && !state.query.trim().is_empty();
    }
    let groups = matching_groups(&state.query);
    let found = || groups.iter().flat_map(|group| &group.1).copied();
    let Some(chosen) = found()
        .find(|&entry| state.chosen.is_some_and(|chosen| std::ptr::eq(chosen, entry)))
        .or(found().next())
    else {
        ui.weak("No pattern matches. Try \"gun\" or \"period 3\".");
        return;
    };
    if is_entered {
        app.run_with(new::open_entry, chosen);
        app.settings.panel_open &= !FormFactor::of(ui).is_compact();
    }

    let frame =
        egui::Frame::new().inner_margin(egui::Margin { top: 10, bottom: 4, ..Default::default() });
    let (height, show_card): (_, fn(&mut Ui, &mut AppAccess, &'static LibraryEntry)) =
        match FormFactor::of(ui) {
            FormFactor::Full => (if chosen.is_scene() { 140.0 } else { 172.0 }, full_card),
            _ => (if ui.available_height() > 320.0 { 116.0 } else { 56.0 }, compact_card),
        };
    egui::Panel::bottom("chosen pattern")
        .exact_size(height)
        .resizable(false)
        .frame(frame)
        .show(ui, |ui| show_card(ui, app, chosen));
    ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        let room = ui.available_width() + GAP;
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let mut previewed = state.preview.take();
        for (title, entries) in groups.iter().filter(|group| !group.1.is_empty()) {
            widgets::section_heading(ui, title);
            let columns = if entries[0].is_scene() { 2 } else { 3 };
            let width = room / columns as f32 - GAP;
            for row in entries.chunks(columns) {
                ui.horizontal(|ui| {
                    for &entry in row {
                        let is_chosen = std::ptr::eq(entry, chosen);
                        let response =
                            clickable_item(ui, vec2(width, 100.0), entry.name(), is_chosen);
                        if response.clicked() {
                            state.chosen = Some(entry);
                        }
                        // A scene is only there to be watched, so a single click opens it.
                        if response.double_clicked() && !entry.is_scene()
                            || response.clicked() && entry.is_scene()
                        {
                            app.run_with(new::open_entry, entry);
                        }
                        if response.hovered() && !entry.is_scene() && !app.settings.reduced_motion {
                            let running = previewed.take_if(|last| std::ptr::eq(last.entry, entry));
                            state.preview =
                                Some(advance_preview(running, entry, ui.input(|input| input.time)));
                            ui.ctx().request_repaint();
                        }
                        paint_thumbnail(ui, app, response.rect, entry, state.preview.as_ref());
                    }
                });
            }
        }
    });
}

/// Returns each group's title and its entries that match `query`, with the best match first.
fn matching_groups(query: &str) -> Vec<(&'static str, Vec<&'static LibraryEntry>)> {
    let rank = |entry: &&LibraryEntry| {
        NameMatch::of(entry.name(), query).min(NameMatch::of(&entry.slug, query))
    };
    let mut groups = Vec::from_iter(library::groups().iter().map(|group| {
        let mut entries = Vec::from_iter(group.matching(query));
        entries.sort_by_key(rank);
        (&*group.title, entries)
    }));
    groups.sort_by_key(|(_, entries)| entries.first().map(rank));
    groups
}

fn paint_thumbnail(
    ui: &Ui,
    app: &AppAccess,
    rect: Rect,
    entry: &LibraryEntry,
    preview: Option<&HoverPreview>,
) {
    if !ui.is_rect_visible(rect) {
        return;
    }
    let (area, cells) = match preview.filter(|preview| std::ptr::eq(preview.entry, entry)) {
        Some(preview) => (preview.area, &preview.universe.live_cells()),
        None => (entry.thumbnail_cells().bounds(), entry.thumbnail_cells()),
    };
    let height = if entry.is_scene() { 76.0 } else { 62.0 };
    let picture = Rect::from_min_size(rect.min + vec2(4.0, 4.0), vec2(rect.width() - 8.0, height));
    paint_name_below(ui, picture, entry.name().into());
    let lattice = entry.pattern.rule.lattice();
    let squares = || cells.iter().flat_map(|cell| lattice.display_squares(cell));
    let area = if lattice == Lattice::Square { area } else { Area::bounding(squares()) };
    thumbnail::draw(ui, app.settings.theme(), picture, area, squares());
}

fn advance_preview(
    running: Option<HoverPreview>,
    entry: &'static LibraryEntry,
    now: f64,
) -> HoverPreview {
    let running = running.filter(|preview| {
        preview.universe.generation() < PREVIEW_GENERATIONS && preview.universe.live_count() < 3000
    });
    let mut preview = running.unwrap_or_else(|| HoverPreview {
        entry,
        universe: Universe::new(&entry.pattern),
        started_at: now,
        area: None,
    });
    let due =
        (((now - preview.started_at) * entry.speed().min(16.0)) as u64).min(PREVIEW_GENERATIONS);
    // A library pattern reaches no limit in so short a run.
    let _ = preview.universe.advance(due.saturating_sub(preview.universe.generation()));
    if let Some(bounds) = preview.universe.bounds() {
        let recentred = |area: Area| {
            if entry.needs_following() { area.moved(bounds.centre() - area.centre()) } else { area }
        };
        preview.area = Some(preview.area.map_or(bounds, |area| recentred(area).union(bounds)));
    }
    preview
}

fn full_card(ui: &mut Ui, app: &mut AppAccess, entry: &'static LibraryEntry) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.heading(entry.name());
    describe(ui, app, entry);
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Max), |ui| {
        let size = vec2((ui.available_width() - 8.0) / 2.0, 30.0);
        open_and_stamp_buttons(ui, app, entry, size);
    });
}

/// Shows the card of a compact window, whose description scrolls in whatever room is left.
fn compact_card(ui: &mut Ui, app: &mut AppAccess, entry: &'static LibraryEntry) {
    let size = vec2(70.0, ui.spacing().interact_size.y);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        let name = egui::Label::new(RichText::new(entry.name()).heading()).truncate();
        widgets::fixed_width(ui, ui.available_width() - 2.0 * (size.x + 8.0), |ui| ui.add(name));
        open_and_stamp_buttons(ui, app, entry, size);
    });
    if ui.available_height() > 20.0 {
        widgets::scrolling_text(ui, &entry.slug, ui.available_height(), |ui| {
            describe(ui, app, entry)
        });
    }
}

fn describe(ui: &mut Ui, app: &AppAccess, entry: &LibraryEntry) {
    let words = entry.claim.plain_description();
    let terms = entry.claim.to_string();
    if !entry.is_scene() {
        ui.label(RichText::new(capitalised(&words)).small().color(app.colours().accent));
    }
    ui.label(RichText::new(entry.metadata.comments.join(" ")).size(13.0));
    let details = entry.metadata.author.iter().cloned().chain((terms != words).then_some(terms));
    widgets::note(ui, details.collect::<Vec<_>>().join(" · "));
}

fn open_and_stamp_buttons(
    ui: &mut Ui,
    app: &mut AppAccess,
    entry: &'static LibraryEntry,
    size: egui::Vec2,
) {
    let open = ui.add_sized(size, widgets::primary_button(app, "Open"));
    let opens = open.on_hover_text("Run it on a new board. Undo brings yours back").clicked();
    if opens {
        app.run_with(new::open_entry, entry);
    }
    let stamp = ui.add_sized(size, egui::Button::new("Stamp"));
    let stamps = stamp.on_hover_text("Place copies of it on this board").clicked();
    if stamps {
        let stamp = Stamp::new(entry.pattern.cells.clone());
        app.change(|editor: &mut Editor| editor.set_stamp(stamp));
        app.trigger(LibraryUsed);
        let name = entry.name();
        let rule = entry.pattern.rule;
        if rule != app.grid().ruleset().rule {
            let text =
                format!("{name} is made for the rule {rule}, so it will behave differently here");
            app.queue(Notice::info(text));
        }
    }
    // In a compact window the panel covers most of the board, so it closes.
    app.settings.panel_open &= !((opens || stamps) && FormFactor::of(ui).is_compact());
}
