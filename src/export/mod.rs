//! Pictures to share: one generation as PNG, or a span of them as a looping GIF.

mod stepper;
#[cfg(test)]
mod tests;

use std::{
    io::{self, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use stepper::{BoardStepper, Repetition};

use crate::{
    analysis::{Cycle, active_area, find_cycle},
    life::{Area, CellStore, LimitError, MemoryLimit, Pos, timeline::Snapshot},
    picture::{self, Caption, GifWriter, Palette, Point, RgbImage, TexelMap, Viewport, paint},
    progress::Progress,
};

const LONGEST_SIDE: f64 = 8192.0;
const MOST_FRAMES: u64 = 10_000;
const MOST_PIXELS: f64 = 4e9;
/// Longer periods are not looked for: they would make a long search and a long film.
const LONGEST_LOOP: u64 = 600;
/// The generations that a gun is given to fill its picture.
const FILLING: u64 = 400;
/// Anything that repeats sooner is only what a pattern has left behind.
const SHORTEST_MACHINE: u64 = 8;
/// The frames that show what is left, before a film begins again.
const ENDING: u64 = 12;
/// The span of a pattern that does not repeat.
const DEFAULT_FRAMES: u64 = 100;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("a picture's sides must be from 1 to {LONGEST_SIDE} pixels")]
    BadSize,
    #[error("an animation has from 1 to {MOST_FRAMES} frames, and at most 4 billion pixels in all")]
    BadLength,
}

/// What a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Crop {
    /// The view as it is.
    View,
    /// The pattern, as large as the view's size allows.
    Fitted,
    /// The pattern or an area, at the view's zoom, in a picture no larger than it needs.
    Pattern,
    Area(Area),
}

/// How a span of generations is filmed.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExportOptions {
    pub view: Viewport,
    pub palette: Palette,
    /// The ages that are known already.
    pub field: TexelMap,
    pub caption: Option<Arc<Caption>>,
    /// Generations that run before the first frame, to give it ages and trails.
    pub lead_in: u64,
    /// `None` for one period of a pattern that repeats.
    pub frames: Option<u64>,
    pub frames_per_second: f64,
    pub crop: Crop,
    pub limit: MemoryLimit,
}

pub fn check_size(size: Point, frames: u64) -> Result<(), ExportError> {
    if ![size.x, size.y].iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)) {
        return Err(ExportError::BadSize);
    }
    let is_bearable =
        (1..=MOST_FRAMES).contains(&frames) && size.x * size.y * frames as f64 <= MOST_PIXELS;
    if is_bearable { Ok(()) } else { Err(ExportError::BadLength) }
}

impl ExportOptions {
    pub fn write_png(self, out: impl Write, board: &Snapshot) -> Result<(), ExportError> {
        Ok(picture::write_png(out, &self.first_frame(board)?)?)
    }

    /// The first frame alone.
    pub fn first_frame(self, board: &Snapshot) -> Result<RgbImage, ExportError> {
        Ok(Self { frames: Some(1), ..self }.set_up(board, &Progress::default())?.frame())
    }

    /// Returns the number of frames.
    pub fn write_gif(
        self,
        out: impl Write,
        board: &Snapshot,
        progress: &Progress,
    ) -> Result<u64, ExportError> {
        let rate = self.frames_per_second;
        let mut shoot = self.set_up(board, progress)?;
        progress.set_total(shoot.frames);
        let first = shoot.frame();
        let mut gif = GifWriter::new(out, &first, &shoot.palette, rate)?;
        if shoot.is_story {
            gif.add_long_frame(&first)?
        } else {
            gif.add_frame(&first)?
        }
        for done in 1..shoot.frames {
            progress.set_done(done);
            shoot.advance(progress)?;
            gif.add_frame(&shoot.frame())?;
        }
        gif.finish()?;
        Ok(shoot.frames)
    }

    fn set_up(
        mut self,
        board: &Snapshot,
        progress: &Progress,
    ) -> Result<FrameRenderer, ExportError> {
        let rule = board.ruleset().rule;
        (self.view.lattice, self.palette) = (rule.lattice(), self.palette.for_family(rule.family));
        let may_loop = self.frames != Some(1) && board.tile_count() <= CellStore::FEW_TILES;
        let cycle =
            may_loop.then(|| find_cycle(&board.pattern().without_marks(), LONGEST_LOOP)).flatten();
        let mut frames = self.frames.or(cycle.map(|cycle| cycle.period)).unwrap_or(DEFAULT_FRAMES);
        // The length is checked before anything is run, and the size once it is known.
        check_size(Point::new(1.0, 1.0), frames)?;

        // Ages and trails must repeat too before the loop is seamless.
        let warm_up =
            |cycle: Cycle| self.palette.lookback_generations().next_multiple_of(cycle.period);
        let mut lead_in = self.lead_in + cycle.map_or(0, warm_up);
        let span = cycle.map_or(frames, |cycle| cycle.period);
        let reach = || self.reach(board, span, cycle, progress);
        let view = match self.crop {
            Crop::View => self.view,
            Crop::Fitted => {
                let view = self.view.fitted(reach()?, 40.0);
                view.zoomed(in_whole_pixels(view.zoom()))
            }
            Crop::Area(area) => self.cropped_to(area),
            Crop::Pattern => {
                let all = reach()?;
                let all = all.grown(2 + (all.max - all.min).chebyshev_length() / 100);
                // Spaceships that have long escaped would leave the rest a speck.
                let is_spread = self.cropped_to(all).zoom() < self.view.zoom() / 2.0;
                let action = || active_area(&board.state().cells.to_tree(), board.ruleset().rule);
                let action = is_spread.then(action).flatten();
                self.cropped_to(
                    action.and_then(|area| area.grown(12).intersection(all)).unwrap_or(all),
                )
            }
        };
        let mut is_story = cycle.is_none() && self.crop != Crop::Fitted;
        if is_story && may_loop && self.frames.is_none() {
            let actor = BoardStepper::new(board, self.limit);
            match actor.find_repetition(view.visible_area(), FILLING, LONGEST_LOOP, progress)? {
                Some(Repetition { from, period: period @ SHORTEST_MACHINE.. }) => {
                    (frames, is_story) = (period, false);
                    lead_in += from + self.palette.lookback_generations();
                }
                Some(Repetition { from, .. }) => frames = frames.min(from + ENDING),
                None => {}
            }
        }
        check_size(view.size, frames)?;
        let Self { field, palette, caption, limit, .. } = self;
        let actor = BoardStepper::new(board, limit);
        let mut shoot = FrameRenderer {
            actor,
            field,
            palette,
            caption,
            view,
            cycle,
            elapsed: 0,
            frames,
            is_story,
        };
        shoot.field.observe(&shoot.actor.board, view.texel_rect());
        (0..lead_in).try_for_each(|_| shoot.advance(progress))?;
        Ok(shoot)
    }

    /// At the view's zoom, unless the picture would then outgrow the view or be tiny.
    fn cropped_to(&self, area: Area) -> Viewport {
        const SMALLEST_SIDE: f64 = 200.0;
        let Point { x: width, y: height } = self.view.drawn_size_of(area.size());
        let fitting = (self.view.size.x / width).min(self.view.size.y / height);
        let wanted = self.view.zoom().max(SMALLEST_SIDE / width.max(height));
        let whole = Some(wanted.ceil()).filter(|&whole| wanted >= 1.0 && whole <= fitting);
        let zoom = whole.unwrap_or(wanted.min(fitting));
        let mut view =
            Viewport::new(Point::new((width * zoom).ceil(), (height * zoom).ceil()), zoom);
        view.lattice = self.view.lattice;
        view.centred_on(area)
    }

    /// The area that the pattern takes up in its frames, as seen by a view that follows it.
    fn reach(
        &self,
        board: &Snapshot,
        frames: u64,
        cycle: Option<Cycle>,
        progress: &Progress,
    ) -> Result<Area, ExportError> {
        if let Some(area) = board.ruleset().edges.finite_area() {
            return Ok(area);
        }
        let mut actor = BoardStepper::new(board, self.limit);
        (0..if cycle.is_some() { 0 } else { self.lead_in })
            .try_for_each(|_| actor.step(progress))?;
        let mut reach = actor.board.bounds();
        for _ in 1..frames {
            actor.step(progress)?;
            reach = reach.into_iter().chain(actor.board.bounds()).reduce(Area::union);
        }
        let wake = if cycle.is_some_and(Cycle::moves) { 3 } else { 0 };
        Ok(reach.unwrap_or(Area::of_cell(Pos::ORIGIN)).grown(wake))
    }
}

/// Which keeps all cells the same size.
fn in_whole_pixels(zoom: f64) -> f64 {
    if zoom >= 1.0 { zoom.floor() } else { zoom }
}

struct FrameRenderer {
    actor: BoardStepper,
    field: TexelMap,
    palette: Palette,
    caption: Option<Arc<Caption>>,
    view: Viewport,
    cycle: Option<Cycle>,
    elapsed: u64,
    frames: u64,
    /// It has a beginning, which is held long enough to be seen.
    is_story: bool,
}

impl FrameRenderer {
    /// Travels with a spaceship, so that its last frame leads into its first.
    fn view(&self) -> Viewport {
        let Some(Cycle { period, displacement: shift }) = self.cycle else { return self.view };
        let cells = |cells: i64| (cells * self.elapsed as i64) as f64 / period as f64;
        self.view.panned(self.view.pixels_for(Point::new(cells(shift.dx), cells(shift.dy))))
    }

    fn advance(&mut self, progress: &Progress) -> Result<(), ExportError> {
        self.actor.step(progress)?;
        self.elapsed += 1;
        self.field.observe(&self.actor.board, self.view().texel_rect());
        Ok(())
    }

    fn frame(&self) -> RgbImage {
        let image = paint(&self.field, self.view(), &self.palette);
        self.caption.iter().fold(image, |image, caption| image.captioned(caption, &self.palette))
    }
}
