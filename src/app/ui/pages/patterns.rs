//! The library: a searchable grid of thumbnails, and the chosen pattern's card.

use bevy_egui::egui::{self, Align2, Rect, RichText, ScrollArea, TextEdit, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{paint_line, tile};
use crate::{
    app::{
        board::BoardAction,
        editing::EditAction,
        lesson::LessonAction,
        notices::Notice,
        ui::{Screen, style::to_egui, thumbnail, widgets},
    },
    library::{self, Entry},
    life::{Area, Universe},
};

const COLUMNS: usize = 3;
const GAP: f32 = 4.0;
/// A preview starts over after this many generations, before it outgrows its thumbnail.
const PREVIEW_LENGTH: u64 = 280;

#[derive(Default)]
pub struct State {
    query: String,
    chosen: Option<&'static Entry>,
    preview: Option<Preview>,
}

/// The hovered pattern, running.
struct Preview {
    entry: &'static Entry,
    universe: Universe,
    began: f64,
    /// The largest extent so far, so that the scale never pumps in and out.
    frame: Option<Area>,
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let hint = format!("{}  Search by name or kind", icons::MAGNIFYING_GLASS);
    ui.add(
        TextEdit::singleline(&mut screen.state.pages.patterns.query)
            .hint_text(hint)
            .margin(7)
            .desired_width(f32::INFINITY),
    );
    let query = screen.state.pages.patterns.query.clone();
    let groups: Vec<(&str, Vec<&'static Entry>)> = library::groups()
        .iter()
        .map(|group| (&*group.title, group.matching(&query).collect()))
        .collect();
    let found = || groups.iter().flat_map(|group| &group.1).copied();
    let state = &screen.state.pages.patterns;
    let Some(chosen) = found()
        .find(|&entry| state.chosen.is_some_and(|chosen| std::ptr::eq(chosen, entry)))
        .or(found().next())
    else {
        ui.weak("No pattern matches. Try \"gun\" or \"period 3\".");
        return;
    };

    let frame =
        egui::Frame::new().inner_margin(egui::Margin { top: 10, bottom: 4, ..Default::default() });
    egui::Panel::bottom("chosen pattern")
        .exact_size(150.0)
        .resizable(false)
        .frame(frame)
        .show(ui, |ui| card(ui, screen, chosen));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let width = (ui.available_width() - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32;
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let mut previewed = screen.state.pages.patterns.preview.take();
        for (title, entries) in groups.iter().filter(|group| !group.1.is_empty()) {
            widgets::section(ui, title);
            for row in entries.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    row.iter().for_each(|&entry| {
                        entry_tile(
                            ui,
                            screen,
                            entry,
                            width,
                            std::ptr::eq(entry, chosen),
                            &mut previewed,
                        )
                    })
                });
            }
        }
    });
}

fn entry_tile(
    ui: &mut Ui,
    screen: &mut Screen,
    entry: &'static Entry,
    width: f32,
    is_chosen: bool,
    previewed: &mut Option<Preview>,
) {
    let response = tile(ui, screen, vec2(width, 88.0), entry.name(), is_chosen);
    if response.clicked() {
        screen.state.pages.patterns.chosen = Some(entry);
    }
    if response.double_clicked() {
        screen.send(BoardAction::OpenEntry(entry));
    }
    if !ui.is_rect_visible(response.rect) {
        return;
    }
    let picture = Rect::from_min_size(response.rect.min + vec2(4.0, 4.0), vec2(width - 8.0, 62.0));
    ui.painter().rect_filled(picture, 6, screen.colours().background);
    paint_line(
        ui,
        response.rect.center_bottom() - vec2(0.0, 4.0),
        Align2::CENTER_BOTTOM,
        width - 4.0,
        RichText::new(entry.name()).size(11.5),
    );

    let colour = to_egui(screen.settings.theme().alive_at(0.4));
    let painter = ui.painter_at(picture);
    if response.hovered() && !screen.settings.reduced_motion {
        let preview = run_preview(
            previewed.take_if(|preview| std::ptr::eq(preview.entry, entry)),
            entry,
            ui.input(|input| input.time),
        );
        preview.frame.into_iter().for_each(|frame| {
            thumbnail::draw(
                &painter,
                picture.shrink(5.0),
                frame,
                preview.universe.cells().iter(),
                colour,
            )
        });
        screen.state.pages.patterns.preview = Some(preview);
        ui.ctx().request_repaint();
    } else if let Some(frame) = entry.pattern.cells.bounds() {
        thumbnail::draw(&painter, picture.shrink(5.0), frame, entry.pattern.cells.iter(), colour);
    }
}

fn run_preview(running: Option<Preview>, entry: &'static Entry, now: f64) -> Preview {
    let running = running.filter(|preview| {
        preview.universe.generation() < PREVIEW_LENGTH && preview.universe.population() < 3000
    });
    let mut preview = running.unwrap_or_else(|| Preview {
        entry,
        universe: Universe::new(&entry.pattern),
        began: now,
        frame: None,
    });
    let due = (((now - preview.began) * entry.speed().min(16.0)) as u64).min(PREVIEW_LENGTH);
    // A library pattern reaches no limit in so short a run.
    let _ = preview.universe.advance(due.saturating_sub(preview.universe.generation()));
    if let Some(bounds) = preview.universe.bounds() {
        let carried = |frame: Area| {
            if entry.roams() { frame.moved(bounds.centre() - frame.centre()) } else { frame }
        };
        preview.frame = Some(preview.frame.map_or(bounds, |frame| carried(frame).union(bounds)));
    }
    preview
}

fn card(ui: &mut Ui, screen: &mut Screen, entry: &'static Entry) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.heading(entry.name());
    let credit =
        entry.about.author.as_ref().map(|author| format!(" · {author}")).unwrap_or_default();
    ui.add(
        egui::Label::new(
            RichText::new(format!("{}{credit}", entry.claim))
                .small()
                .color(screen.colours().accent),
        )
        .truncate(),
    );
    ui.label(RichText::new(entry.about.comments.join(" ")).size(13.0));
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Max), |ui| {
        let size = vec2((ui.available_width() - 8.0) / 2.0, 30.0);
        if ui
            .add_sized(size, widgets::primary(screen, "Open"))
            .on_hover_text("Run it on a new board. Undo brings yours back")
            .clicked()
        {
            screen.send(BoardAction::OpenEntry(entry));
        }
        if ui
            .add_sized(size, egui::Button::new("Stamp"))
            .on_hover_text("Place copies of it on this board")
            .clicked()
        {
            screen.send(EditAction::TakeStamp(entry.pattern.cells.clone()));
            screen.send(LessonAction::UsedLibrary);
            if entry.pattern.rule != screen.grid().universe().ruleset().rule {
                screen.send(Notice::info(format!(
                    "{} is made for the rule {}, so it will behave differently here",
                    entry.name(),
                    entry.pattern.rule
                )));
            }
        }
    });
}
