//! Runs the library pattern that is under the pointer, within its thumbnail.

use crate::{
    library::LibraryEntry,
    life::{Area, Universe},
};

/// A preview starts over after this many generations, before it outgrows its thumbnail.
const PREVIEW_GENERATIONS: u64 = 280;

pub struct HoverPreview {
    pub entry: &'static LibraryEntry,
    pub universe: Universe,
    started_at: f64,
    /// The largest area that the pattern has covered so far, so that the scale never pulses.
    pub area: Option<Area>,
}

pub fn advance(
    running: Option<HoverPreview>,
    entry: &'static LibraryEntry,
    now: f64,
) -> HoverPreview {
    let running = running.filter(|preview| {
        preview.universe.generation() < PREVIEW_GENERATIONS && preview.universe.live_count() < 3000
    });
    let mut preview = running.unwrap_or_else(|| HoverPreview {
        entry,
        universe: Universe::new(entry.pattern()),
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
