//! Takes one look at the cells in view each frame, and decides how they are drawn.

use std::time::Duration;

use bevy::prelude::*;

use super::View;
use crate::{
    app::{
        jobs::Revision,
        settings::Settings,
        simulation::{BoardReplaced, Grid, Playback},
    },
    life::RuleFamily,
    picture::{Palette, TexelMap, TexelRect, Theme},
};

/// Pixels per cell at which sprites give way to the far view, and at which they return.
pub const FAR_VIEW_BELOW_ZOOM: f64 = 2.6;
const NEAR_ABOVE: f64 = 3.0;
/// With reduced motion a running board is redrawn this seldom, which keeps any flashing below
/// three times a second.
const CALM_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Resource)]
pub struct VisibleCells {
    pub field: TexelMap,
    pub palette: Palette,
    /// Whether cells go without trails and glow.
    pub hides_effects: bool,
    /// Whether one image stands in for the sprites.
    pub uses_far_view: bool,
    /// The most sprites that the graphics adapter draws with ease.
    pub sprite_budget: usize,
    /// Whether the board has cells, and none is in view.
    pub is_pattern_out_of_view: bool,
    /// Whether the field or the palette changed in this frame.
    pub has_changed: bool,
    /// Whether this frame shows another board, so that nothing should grow or shrink into it.
    pub has_jumped: bool,
    seen: Option<Seen>,
    colours: (&'static Theme, u8, u8),
    family: RuleFamily,
    went_far_at: Duration,
}

#[derive(Clone, Copy)]
struct Seen {
    revision: Revision,
    leaps: u64,
    at: Duration,
}

impl Default for VisibleCells {
    fn default() -> Self {
        let colours = (&Theme::all()[0], Palette::DEFAULT_TRAIL, Palette::DEFAULT_GLOW);
        Self {
            field: TexelMap::default(),
            palette: Palette::new(colours.0, colours.1, colours.2),
            hides_effects: false,
            uses_far_view: false,
            sprite_budget: 60_000,
            is_pattern_out_of_view: false,
            has_changed: false,
            has_jumped: false,
            seen: None,
            colours,
            family: RuleFamily::TwoState,
            went_far_at: Duration::ZERO,
        }
    }
}

impl VisibleCells {
    pub fn two_state_palette(&self) -> Palette {
        let (theme, trail, glow) = self.colours;
        Palette::new(theme, trail, glow)
    }

    /// Watches the last few generations again, so that a leap in time keeps the colours of age.
    fn recall_ages(&mut self, grid: &Grid, window: TexelRect) {
        /// What may be done within a frame: texels looked at, and steps of a tile.
        const TEXELS: usize = 6_000_000;
        const EFFORT: u64 = 150_000;
        // A board that has just been opened has only its start to replay from.
        let effort = if self.seen.is_none() { 10 * EFFORT } else { EFFORT };
        let generations = self
            .palette
            .lookback_generations()
            .min((TEXELS / (window.width * window.height)) as u64);
        let mut field = TexelMap::default();
        field.reset(grid.generation_span().0);
        if grid.replay(generations, effort, |board| field.observe(board, window)) {
            self.field = field;
        } else if self.seen.is_none() || window.shift == 0 {
            // From afar, the ages of a moment ago are a better guess than this.
            self.field.reset(grid.generation_span().0);
        }
    }
}

pub fn forget_previous_board(_: On<BoardReplaced>, mut visible: ResMut<VisibleCells>) {
    visible.seen = None;
}

pub fn update_visible_cells(
    mut visible: ResMut<VisibleCells>,
    grid: Res<Grid>,
    view: Res<View>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    let visible = &mut *visible;
    let now = Seen { revision: grid.revision(), leaps: grid.discontinuities(), at: time.elapsed() };
    let window = view.current.texel_rect();
    let is_held_back = |seen: Seen| {
        let is_too_soon = settings.reduced_motion
            && playback.is_playing()
            && seen.revision.edit == now.revision.edit
            && now.at - seen.at < CALM_INTERVAL;
        is_too_soon || grid.is_seeking_unseen()
    };
    visible.has_changed = window != visible.field.rect()
        || visible.seen.is_none_or(|seen| seen.revision != now.revision && !is_held_back(seen));
    visible.has_jumped =
        visible.has_changed && visible.seen.is_none_or(|seen| seen.leaps != now.leaps);
    let has_skipped = visible.has_changed
        && !(playback.is_playing() || grid.is_seeking())
        && visible.seen.is_some_and(|seen| now.revision.generation > seen.revision.generation + 1);
    if visible.has_jumped || has_skipped {
        visible.recall_ages(&grid, window);
    } else if window.shift > 0 && !playback.is_playing() && visible.field.would_reveal_cells(window)
    {
        visible.field.equalise_ages();
    }
    if visible.has_changed {
        grid.observe(&mut visible.field, window);
        visible.seen = Some(now);
        visible.is_pattern_out_of_view = grid.population() > 0 && visible.field.is_blank();
    }
    let (trail, glow) =
        if visible.hides_effects { (0, 0) } else { (settings.trail(), settings.glow) };
    let colours = (settings.theme(), trail, glow);
    let family = grid.ruleset().rule.family;
    if (colours, family) != (visible.colours, visible.afterlife) {
        visible.colours = colours;
        visible.afterlife = family;
        visible.has_changed = true;
        visible.palette = visible.two_state_palette().for_family(family);
    }

    // Each threshold for coming back lies well inside the one for leaving, so nothing flickers.
    let was_far = visible.uses_far_view && !visible.has_jumped;
    let (least_zoom, budget) = if was_far {
        (NEAR_ABOVE, visible.sprite_budget * 3 / 4)
    } else {
        (FAR_VIEW_BELOW_ZOOM, visible.sprite_budget)
    };
    let is_crowded = || {
        visible.field.texels().filter(|&texel| visible.palette.has_sprite(texel)).count() > budget
    };
    let must_linger = was_far
        && playback.is_playing()
        && !view.is_moving()
        && now.at - visible.went_far_at < Duration::from_secs(2);
    let is_far = view.current.zoom() < least_zoom || must_linger || is_crowded();
    if is_far != visible.uses_far_view {
        visible.uses_far_view = is_far;
        visible.has_changed = true;
        visible.went_far_at = now.at;
    }
}
