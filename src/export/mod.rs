//! Exports a board as a picture: one generation as a PNG, or a span of them as a looping GIF.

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
    picture::{
        self, GifWriter, Palette, Point, RgbImage, TexelMap, Viewport,
        annotations::AnnotationLayer, paint,
    },
    progress::Progress,
};

const LONGEST_SIDE: f64 = 8192.0;
const MOST_FRAMES: u64 = 10_000;
const MAX_TOTAL_PIXELS: f64 = 4e9;
/// The longest period that is looked for. A longer one would mean a slow search and a long GIF.
const MAX_LOOP_PERIOD: u64 = 600;
/// The number of generations that a gun's stream is given to reach the edge of the picture.
const MAX_FILL_TIME: u64 = 400;
/// A picture that ends up repeating with a shorter period is taken to show ash, not a gun.
const MIN_GUN_PERIOD: u64 = 8;
/// The number of frames that show the ash before the GIF starts again.
const ASH_FRAMES: u64 = 12;
const HELD_FRAME_SECONDS: u16 = 3;
/// The number of frames for a pattern that does not repeat.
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
    /// The pattern at the view's zoom, in a picture no larger than it needs.
    Pattern,
    /// This area at the view's zoom, in a picture no larger than it needs.
    Area(Area),
}

/// How an animation leads up to one frame that matters, instead of looping.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pacing {
    pub generations_per_frame: u64,
    /// The index of the frame that is held.
    pub held_frame: u64,
}

/// The settings for exporting a picture or an animation.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExportOptions {
    pub view: Viewport,
    pub palette: Palette,
    /// The cells' ages, as far as the caller already knows them.
    pub texels: TexelMap,
    pub caption: Option<Arc<RgbImage>>,
    pub annotations: AnnotationLayer,
    /// The number of generations that run before the first frame, to give it ages and trails.
    pub lead_in: u64,
    /// The number of frames, or `None` to choose it: one period, if the pattern repeats.
    pub frames: Option<u64>,
    pub frames_per_second: f64,
    pub pacing: Option<Pacing>,
    pub crop: Crop,
    pub limit: MemoryLimit,
}

/// Checks that an export with this size in pixels and this many frames is within the limits.
pub fn check_size(size: Point, frames: u64) -> Result<(), ExportError> {
    if ![size.x, size.y].iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)) {
        return Err(ExportError::BadSize);
    }
    let is_within_limits =
        (1..=MOST_FRAMES).contains(&frames) && size.x * size.y * frames as f64 <= MAX_TOTAL_PIXELS;
    if is_within_limits { Ok(()) } else { Err(ExportError::BadLength) }
}

impl ExportOptions {
    pub fn write_png(self, out: impl Write, board: &Snapshot) -> Result<(), ExportError> {
        Ok(picture::write_png(out, &self.first_frame(board)?)?)
    }

    /// Renders only the first frame.
    pub fn first_frame(self, board: &Snapshot) -> Result<RgbImage, ExportError> {
        Ok(Self { frames: Some(1), ..self }.into_renderer(board, &Progress::default())?.frame())
    }

    /// Writes a looping GIF, and returns its number of frames.
    pub fn write_gif(
        self,
        out: impl Write,
        board: &Snapshot,
        progress: &Progress,
    ) -> Result<u64, ExportError> {
        let rate = self.frames_per_second;
        let pacing = self.pacing;
        let mut renderer = self.into_renderer(board, progress)?;
        progress.set_total(renderer.frames);
        let first = renderer.frame();
        let mut gif = GifWriter::new(out, &first, &renderer.palette, rate)?;
        let holds_first_frame = renderer.holds_first_frame;
        let seconds_for = |index| match pacing {
            Some(pacing) if pacing.held_frame == index => HELD_FRAME_SECONDS,
            _ => u16::from(index == 0 && holds_first_frame),
        };
        gif.add_frame(&first, seconds_for(0))?;
        for done in 1..renderer.frames {
            progress.set_done(done);
            renderer.advance(pacing.map_or(1, |pacing| pacing.generations_per_frame), progress)?;
            gif.add_frame(&renderer.frame(), seconds_for(done))?;
        }
        gif.finish()?;
        Ok(renderer.frames)
    }

    /// Chooses the view and the number of frames, and runs the board up to the first frame.
    fn into_renderer(
        mut self,
        board: &Snapshot,
        progress: &Progress,
    ) -> Result<FrameRenderer, ExportError> {
        let rule = board.ruleset().rule;
        self.view.lattice = rule.lattice();
        self.palette = self.palette.for_rule(rule);
        let may_loop = self.frames != Some(1)
            && self.pacing.is_none()
            && board.tile_count() <= CellStore::FEW_TILES;
        let cycle = may_loop
            .then(|| find_cycle(&board.pattern().without_marks(), MAX_LOOP_PERIOD))
            .flatten();
        let mut frames = self.frames.or(cycle.map(|cycle| cycle.period)).unwrap_or(DEFAULT_FRAMES);
        // The length is checked before anything is run, and the size once it is known.
        check_size(Point::new(1.0, 1.0), frames)?;

        // Ages and trails must repeat too before the loop is seamless.
        let warm_up =
            |cycle: Cycle| self.palette.lookback_generations().next_multiple_of(cycle.period);
        let mut lead_in = self.lead_in + cycle.map_or(0, warm_up);
        let span = cycle.map_or(frames, |cycle| cycle.period);
        let covered = || self.area_covered(board, span, cycle, progress);
        // A label covers more cells as the zoom falls, so it is measured twice.
        let annotated = |area: Area, zoom_for: &dyn Fn(Area) -> f64| {
            (0..2).fold(area, |fitted, _| self.annotations.extend(area, zoom_for(fitted)))
        };
        let view = match self.crop {
            Crop::View => self.view,
            Crop::Fitted => {
                let fitted = |area| self.view.fitted(area, 40.0);
                let view = fitted(annotated(covered()?, &|area| fitted(area).zoom()));
                view.zoomed(in_whole_pixels(view.zoom()))
            }
            Crop::Area(area) => self.cropped_to(area),
            Crop::Pattern => {
                let all = covered()?;
                let all = all.grown(2 + (all.max - all.min).chebyshev_length() / 100);
                // Including spaceships that escaped long ago would shrink the rest to a speck.
                let is_spread = self.cropped_to(all).zoom() < self.view.zoom() / 2.0;
                let active = || active_area(&board.pattern().cells.to_tree(), board.ruleset().rule);
                let active = is_spread.then(active).flatten();
                let area = active.and_then(|area| area.grown(12).intersection(all)).unwrap_or(all);
                let annotated = annotated(area, &|area| self.cropped_to(area).zoom());
                self.cropped_to(annotated.grown(i64::from(annotated != area)))
            }
        };
        let mut holds_first_frame = cycle.is_none() && self.crop != Crop::Fitted;
        if holds_first_frame && may_loop && self.frames.is_none() {
            let stepper = BoardStepper::new(board, self.limit);
            match stepper.find_repetition(
                view.visible_area(),
                MAX_FILL_TIME,
                MAX_LOOP_PERIOD,
                progress,
            )? {
                Some(Repetition { from, period: period @ MIN_GUN_PERIOD.. }) => {
                    frames = period;
                    holds_first_frame = false;
                    lead_in += from + self.palette.lookback_generations();
                }
                Some(Repetition { from, .. }) => frames = frames.min(from + ASH_FRAMES),
                None => {}
            }
        }
        check_size(view.size, frames)?;
        let Self { texels, palette, caption, annotations, limit, .. } = self;
        let stepper = BoardStepper::new(board, limit);
        let mut renderer = FrameRenderer {
            stepper,
            texels,
            palette,
            caption,
            annotations,
            view,
            cycle,
            elapsed: 0,
            frames,
            holds_first_frame,
        };
        renderer.texels.observe(&renderer.stepper.board, view.texel_rect());
        (0..lead_in).try_for_each(|_| renderer.advance(1, progress))?;
        Ok(renderer)
    }

    /// Returns a viewport that shows just `area`. It keeps the view's zoom, unless the picture
    /// would then be larger than the view, or tiny.
    fn cropped_to(&self, area: Area) -> Viewport {
        const MIN_SIDE: f64 = 200.0;
        let Point { x: width, y: height } = self.view.drawn_size_of(area.size());
        let fitting = (self.view.size.x / width).min(self.view.size.y / height);
        let wanted = self.view.zoom().max(MIN_SIDE / width.max(height));
        let whole = Some(wanted.ceil()).filter(|&whole| wanted >= 1.0 && whole <= fitting);
        let zoom = whole.unwrap_or(wanted.min(fitting));
        let mut view =
            Viewport::new(Point::new((width * zoom).ceil(), (height * zoom).ceil()), zoom);
        view.lattice = self.view.lattice;
        view.centred_on(area)
    }

    /// Returns the area that the pattern covers in its frames, as seen by a view that follows it.
    fn area_covered(
        &self,
        board: &Snapshot,
        frames: u64,
        cycle: Option<Cycle>,
        progress: &Progress,
    ) -> Result<Area, ExportError> {
        if let Some(area) = board.ruleset().edges.finite_area() {
            return Ok(area);
        }
        let mut stepper = BoardStepper::new(board, self.limit);
        (0..if cycle.is_some() { 0 } else { self.lead_in })
            .try_for_each(|_| stepper.step(progress))?;
        let mut covered = stepper.board.bounds();
        for _ in 1..frames {
            stepper.step(progress)?;
            covered = covered.into_iter().chain(stepper.board.bounds()).reduce(Area::union);
        }
        let trail_margin = if cycle.is_some_and(Cycle::moves) { 3 } else { 0 };
        Ok(covered.unwrap_or(Area::of_cell(Pos::ORIGIN)).grown(trail_margin))
    }
}

/// Rounds a zoom down to whole pixels per cell, so that all cells are drawn the same size.
fn in_whole_pixels(zoom: f64) -> f64 {
    if zoom >= 1.0 { zoom.floor() } else { zoom }
}

/// Advances a board and draws a frame for each generation.
struct FrameRenderer {
    stepper: BoardStepper,
    texels: TexelMap,
    palette: Palette,
    caption: Option<Arc<RgbImage>>,
    annotations: AnnotationLayer,
    view: Viewport,
    cycle: Option<Cycle>,
    elapsed: u64,
    frames: u64,
    /// Whether the first frame is shown for longer, because the GIF has a start and does not loop
    /// seamlessly.
    holds_first_frame: bool,
}

impl FrameRenderer {
    /// Returns the current view. It moves with a spaceship, so the last frame leads into the first.
    fn view(&self) -> Viewport {
        let Some(Cycle { period, displacement }) = self.cycle else { return self.view };
        let cells = |cells: i64| (cells * self.elapsed as i64) as f64 / period as f64;
        self.view.panned(
            self.view.pixels_for(Point::new(cells(displacement.dx), cells(displacement.dy))),
        )
    }

    fn advance(&mut self, generations: u64, progress: &Progress) -> Result<(), ExportError> {
        (0..generations).try_for_each(|_| self.stepper.step(progress))?;
        self.elapsed += generations;
        self.texels.observe(&self.stepper.board, self.view().texel_rect());
        Ok(())
    }

    fn frame(&self) -> RgbImage {
        let mut image = paint(&self.texels, self.view(), &self.palette);
        // They keep their place in the picture, even if its view moves with a spaceship.
        self.annotations.draw(&mut image, self.view, self.palette.theme);
        self.caption.iter().fold(image, |image, caption| image.captioned(caption, &self.palette))
    }
}
