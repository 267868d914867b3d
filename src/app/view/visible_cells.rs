//! Reads the cells in view once a frame, and chooses between sprites and the far view.

use std::time::Duration;

use bevy::prelude::*;

use super::View;
use crate::{
    app::{
        jobs::Revision,
        settings::Settings,
        simulation::{BoardShown, Grid, Playback},
    },
    life::{Area, Pos, Rule},
    picture::{Palette, Texel, TexelMap, TexelRect, Theme},
};

/// Below this many pixels per cell, the far view replaces the sprites.
pub const FAR_VIEW_BELOW_ZOOM: f64 = 2.6;
/// Above this many pixels per cell, the sprites return.
const SPRITES_ABOVE_ZOOM: f64 = 3.0;
/// With reduced motion, a running board is redrawn at this interval, which keeps any flashing below
/// three times a second.
const REDUCED_MOTION_INTERVAL: Duration = Duration::from_millis(250);

/// The cells in view, with their ages, and how they are drawn.
#[derive(Resource)]
pub struct VisibleCells {
    /// A texel for each cell in view, or for each square of cells when zoomed far out.
    pub texels: TexelMap,
    pub palette: Palette,
    /// Whether cells are drawn without trails and glow.
    pub hides_effects: bool,
    /// Whether dead cells leave no trail, because that would blur what there is to see.
    pub hides_trails: bool,
    /// Whether old cells stay bright, because they are what there is to see.
    pub keeps_cells_bright: bool,
    /// Whether the far view's one image replaces the sprites.
    pub uses_far_view: bool,
    /// The most sprites that the graphics adapter draws with ease.
    pub sprite_budget: usize,
    /// Whether the board has cells, and none is in view.
    pub is_pattern_out_of_view: bool,
    /// Whether the texels, the palette or `uses_far_view` changed in this frame.
    pub has_changed: bool,
    /// Whether this frame shows another board or a jump in time, which is not animated.
    pub has_jumped: bool,
    last_reading: Option<Reading>,
    /// The theme, the trail length, the glow and the oldest age that `palette` was made from.
    palette_inputs: (&'static Theme, u8, u8, u8),
    /// When the view last switched between sprites and the far view.
    last_switched_at: Duration,
}

/// Which state of the grid was read, and when.
#[derive(Clone, Copy)]
struct Reading {
    revision: Revision,
    discontinuities: u64,
    at: Duration,
}

impl Default for VisibleCells {
    fn default() -> Self {
        let palette_inputs =
            (&Theme::all()[0], Palette::DEFAULT_TRAIL, Palette::DEFAULT_GLOW, Palette::OLD_AGE);
        Self {
            texels: TexelMap::default(),
            palette: Palette::new(palette_inputs.0, palette_inputs.1, palette_inputs.2),
            hides_effects: false,
            hides_trails: false,
            keeps_cells_bright: false,
            uses_far_view: false,
            sprite_budget: 60_000,
            is_pattern_out_of_view: false,
            has_changed: false,
            has_jumped: false,
            last_reading: None,
            palette_inputs,
            last_switched_at: Duration::ZERO,
        }
    }
}

impl VisibleCells {
    pub fn two_state_palette(&self) -> Palette {
        let (theme, trail, glow, oldest) = self.palette_inputs;
        Palette::new(theme, trail, glow).ageing_up_to(oldest)
    }

    /// Returns the area in which cells have sprites, or `None` in the far view.
    pub(super) fn sprite_area(&self) -> Option<Area> {
        (!self.uses_far_view).then(|| self.texels.rect().area())
    }

    /// Returns the texel of `cell`, if the cell is within the [`Self::sprite_area`].
    pub(super) fn sprite_texel(&self, cell: Pos) -> Option<Texel> {
        self.texels.get(cell).filter(|_| !self.uses_far_view)
    }

    /// Returns the cells that need a sprite: those of the population, and the trails.
    ///
    /// This is not for the far view, in which a texel may cover many cells.
    pub(super) fn drawn_cells(&self) -> impl Iterator<Item = (Pos, Texel)> {
        let cells = self.texels.rect().area().positions().zip(self.texels.texels());
        cells.filter(|&(_, texel)| self.palette.has_sprite(texel))
    }

    /// Replays the last few generations, so that cells have their right ages after a jump in time.
    fn recompute_ages(&mut self, grid: &Grid, rect: TexelRect) {
        /// The texels that a replay may read within one frame.
        const MAX_TEXELS: usize = 6_000_000;
        /// The tile updates that a replay may compute within one frame.
        const MAX_TILE_STEPS: u64 = 150_000;
        // A board that has just been opened has only its start to replay from.
        let tile_steps =
            if self.last_reading.is_none() { 10 * MAX_TILE_STEPS } else { MAX_TILE_STEPS };
        let generations = self
            .palette
            .lookback_generations()
            .min((MAX_TEXELS / (rect.width * rect.height)) as u64);
        let mut replayed = TexelMap::default();
        replayed.reset(grid.log().first_generation());
        if grid.replay(generations, tile_steps, |board| replayed.observe(board, rect)) {
            self.texels = replayed;
        } else if self.last_reading.is_none() || rect.shift == 0 {
            // The ages start afresh, except when zoomed far out: there the old ones are closer.
            self.texels.reset(grid.log().first_generation());
        }
    }

    /// Rebuilds the palette if the theme, the effects or the rule have changed.
    fn update_palette(&mut self, settings: &Settings, rule: Rule) {
        let trail = if self.hides_effects || self.hides_trails { 0 } else { settings.trail() };
        let glow = if self.hides_effects { 0 } else { settings.glow };
        let oldest = if self.keeps_cells_bright { 2 } else { Palette::OLD_AGE };
        let palette_inputs = (settings.theme(), trail, glow, oldest);
        if (palette_inputs, rule) != (self.palette_inputs, self.palette.rule()) {
            self.palette_inputs = palette_inputs;
            self.has_changed = true;
            self.palette = self.two_state_palette().for_rule(rule);
        }
    }

    /// Switches to the far view when cells are too small or too many for sprites, and back again.
    fn choose_sprites_or_far_view(&mut self, view: &View, playback: &Playback, now: Duration) {
        // The thresholds for returning to sprites are stricter, so the view does not flicker.
        let was_far = self.uses_far_view && !self.has_jumped;
        let min_zoom = if was_far { SPRITES_ABOVE_ZOOM } else { FAR_VIEW_BELOW_ZOOM };
        let max_sprites = if was_far { self.sprite_budget * 3 / 4 } else { self.sprite_budget };
        let sprite_count =
            || self.texels.texels().filter(|&texel| self.palette.has_sprite(texel)).count();
        let is_too_soon_to_return = was_far
            && playback.is_playing()
            && !view.is_moving()
            && now - self.last_switched_at < Duration::from_secs(2);
        let is_far =
            view.current.zoom() < min_zoom || is_too_soon_to_return || sprite_count() > max_sprites;
        if is_far != self.uses_far_view {
            self.uses_far_view = is_far;
            self.has_changed = true;
            self.last_switched_at = now;
        }
    }
}

pub fn forget_previous_board(_: On<BoardShown>, mut visible: ResMut<VisibleCells>) {
    visible.last_reading = None;
}

/// Reads the cells in view from the grid, if the grid or the view has changed.
pub fn update_visible_cells(
    mut visible: ResMut<VisibleCells>,
    grid: Res<Grid>,
    view: Res<View>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    let visible = &mut *visible;
    let now = Reading {
        revision: grid.revision(),
        discontinuities: grid.discontinuities(),
        at: time.elapsed(),
    };
    let rect = view.current.texel_rect();
    let skips_redraw = |last: Reading| {
        let is_too_soon = settings.reduced_motion
            && playback.is_playing()
            && last.revision.edit == now.revision.edit
            && now.at - last.at < REDUCED_MOTION_INTERVAL;
        let is_between_steps = playback.is_within_step() && last.revision.edit == now.revision.edit;
        is_too_soon || is_between_steps || grid.is_seeking_unseen()
    };
    visible.has_changed = rect != visible.texels.rect()
        || visible
            .last_reading
            .is_none_or(|last| last.revision != now.revision && !skips_redraw(last));
    visible.has_jumped = visible.has_changed
        && visible.last_reading.is_none_or(|last| last.discontinuities != now.discontinuities);
    let has_skipped = visible.has_changed
        && !(playback.is_playing() || grid.is_seeking())
        && visible
            .last_reading
            .is_some_and(|last| now.revision.generation > last.revision.generation + 1);
    if visible.has_jumped || has_skipped {
        visible.recompute_ages(&grid, rect);
    } else if rect.shift > 0 && !playback.is_playing() && visible.texels.would_reveal_cells(rect) {
        visible.texels.equalise_ages();
    }
    if visible.has_changed {
        grid.observe(&mut visible.texels, rect);
        if rect.shift > 0 && (visible.has_jumped || has_skipped) {
            visible.texels.reset_ages_of_moving_texels(grid.present());
        }
        visible.last_reading = Some(now);
        visible.is_pattern_out_of_view = grid.population() > 0 && visible.texels.is_blank();
    }
    visible.update_palette(&settings, grid.ruleset().rule);
    visible.choose_sprites_or_far_view(&view, &playback, now.at);
}
