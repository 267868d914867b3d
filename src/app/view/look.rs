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
    life::Afterlife,
    picture::{Field, Palette, Theme, Window},
};

/// Pixels per cell at which sprites give way to the far view, and at which they return.
pub const FAR_BELOW: f64 = 2.6;
const NEAR_ABOVE: f64 = 3.0;
/// With reduced motion a running board is redrawn this seldom, which keeps any flashing below
/// three times a second.
const CALM_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Resource)]
pub struct Look {
    pub field: Field,
    pub palette: Palette,
    /// Whether cells go without trails and glow.
    pub is_plain: bool,
    /// Whether one image stands in for the sprites.
    pub is_far: bool,
    /// The most sprites that the graphics adapter draws with ease.
    pub sprite_budget: usize,
    /// Whether the board has cells, and none is in view.
    pub misses_every_cell: bool,
    /// Whether the field or the palette changed in this frame.
    pub is_new: bool,
    /// Whether this frame shows another board, so that nothing should grow or shrink into it.
    pub is_cut: bool,
    seen: Option<Seen>,
    colours: (&'static Theme, u8, u8),
    afterlife: Afterlife,
    went_far_at: Duration,
}

#[derive(Clone, Copy)]
struct Seen {
    revision: Revision,
    leaps: u64,
    at: Duration,
}

impl Default for Look {
    fn default() -> Self {
        let colours = (&Theme::all()[0], Palette::DEFAULT_TRAIL, Palette::DEFAULT_GLOW);
        Self {
            field: Field::default(),
            palette: Palette::new(colours.0, colours.1, colours.2),
            is_plain: false,
            is_far: false,
            sprite_budget: 60_000,
            misses_every_cell: false,
            is_new: false,
            is_cut: false,
            seen: None,
            colours,
            afterlife: Afterlife::Nothing,
            went_far_at: Duration::ZERO,
        }
    }
}

impl Look {
    pub fn palette_for_any_rule(&self) -> Palette {
        let (theme, trail, glow) = self.colours;
        Palette::new(theme, trail, glow)
    }

    /// Watches the last few generations again, so that a leap in time keeps the colours of age.
    fn recall_ages(&mut self, grid: &Grid, window: Window) {
        /// What may be done within a frame: texels looked at, and steps of a tile.
        const TEXELS: usize = 6_000_000;
        const EFFORT: u64 = 150_000;
        // A board that has just been opened has only its start to replay from.
        let effort = if self.seen.is_none() { 10 * EFFORT } else { EFFORT };
        let generations =
            self.palette.memory().min((TEXELS / (window.width * window.height)) as u64);
        let mut field = Field::default();
        field.forget(grid.span().0);
        if grid.replay(generations, effort, |board| field.observe(board, window)) {
            self.field = field;
        } else if self.seen.is_none() || window.shift == 0 {
            // From afar, the ages of a moment ago are a better guess than this.
            self.field.forget(grid.span().0);
        }
    }
}

pub fn forget_the_last_board(_: On<BoardReplaced>, mut look: ResMut<Look>) {
    look.seen = None;
}

pub fn observe(
    mut look: ResMut<Look>,
    grid: Res<Grid>,
    view: Res<View>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    let look = &mut *look;
    let now = Seen { revision: grid.revision(), leaps: grid.leaps(), at: time.elapsed() };
    let window = view.shown.window();
    let is_held_back = |seen: Seen| {
        let is_too_soon = settings.reduced_motion
            && playback.is_playing()
            && seen.revision.edit == now.revision.edit
            && now.at - seen.at < CALM_INTERVAL;
        is_too_soon || grid.is_in_passing()
    };
    look.is_new = window != look.field.window()
        || look.seen.is_none_or(|seen| seen.revision != now.revision && !is_held_back(seen));
    look.is_cut = look.is_new && look.seen.is_none_or(|seen| seen.leaps != now.leaps);
    let has_skipped = look.is_new
        && !(playback.is_playing() || grid.is_seeking())
        && look.seen.is_some_and(|seen| now.revision.generation > seen.revision.generation + 1);
    if look.is_cut || has_skipped {
        look.recall_ages(&grid, window);
    } else if window.shift > 0 && !playback.is_playing() && look.field.would_widen(window) {
        look.field.level_ages();
    }
    if look.is_new {
        grid.observe(&mut look.field, window);
        look.seen = Some(now);
        look.misses_every_cell = grid.population() > 0 && look.field.is_blank();
    }
    let (trail, glow) = if look.is_plain { (0, 0) } else { (settings.trail(), settings.glow) };
    let colours = (settings.theme(), trail, glow);
    let afterlife = grid.ruleset().rule.afterlife;
    if (colours, afterlife) != (look.colours, look.afterlife) {
        (look.colours, look.afterlife, look.is_new) = (colours, afterlife, true);
        look.palette = look.palette_for_any_rule().under(afterlife);
    }

    // Each threshold for coming back lies well inside the one for leaving, so nothing flickers.
    let was_far = look.is_far && !look.is_cut;
    let (least_zoom, budget) = if was_far {
        (NEAR_ABOVE, look.sprite_budget * 3 / 4)
    } else {
        (FAR_BELOW, look.sprite_budget)
    };
    let is_crowded =
        || look.field.texels().filter(|&texel| look.palette.shows(texel)).count() > budget;
    let must_linger = was_far
        && playback.is_playing()
        && !view.is_moving()
        && now.at - look.went_far_at < Duration::from_secs(2);
    let is_far = view.shown.zoom() < least_zoom || must_linger || is_crowded();
    if is_far != look.is_far {
        (look.is_far, look.is_new, look.went_far_at) = (is_far, true, now.at);
    }
}
