//! Pictures to share: one generation as PNG, or a span of them as a looping GIF.

use std::{io, path::Path, sync::Arc};

use crate::{
    analysis::{Cycle, find_cycle},
    atomic,
    life::{
        Area, Body, Bytes, LimitError, Pos,
        engine::{Strider, obstacle_to_hashlife},
        history::Snapshot,
    },
    picture::{Field, GifWriter, Image, Palette, Point, Theme, Viewport, paint, write_png},
    progress::Progress,
};

const LONGEST_SIDE: f64 = 8192.0;
const MOST_FRAMES: u64 = 10_000;
const MOST_PIXELS: f64 = 4e9;
/// Longer periods are not looked for: they would make a long search and a long film.
const LONGEST_LOOP: u64 = 600;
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
    #[error("cancelled")]
    Cancelled,
}

/// How a span of generations is filmed.
#[derive(Clone, Copy)]
pub struct Film {
    pub view: Viewport,
    pub theme: &'static Theme,
    pub trail: u8,
    /// Generations that run before the first frame, to give it ages and trails.
    pub lead_in: u64,
    /// `None` for one period of a pattern that repeats.
    pub frames: Option<u64>,
    pub frames_per_second: f64,
    /// Whether to aim the view at the pattern, rather than use it as it is.
    pub fit: bool,
    pub limit: Bytes,
}

pub fn check_size(size: Point, frames: u64) -> Result<(), ExportError> {
    if ![size.x, size.y].iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)) {
        return Err(ExportError::BadSize);
    }
    let is_bearable =
        (1..=MOST_FRAMES).contains(&frames) && size.x * size.y * frames as f64 <= MOST_PIXELS;
    if is_bearable { Ok(()) } else { Err(ExportError::BadLength) }
}

pub fn save_png(path: &Path, image: &Image) -> Result<(), ExportError> {
    atomic::write(path, |out| Ok(write_png(out, image)?))
}

impl Film {
    /// The first frame alone.
    pub fn still(self, board: &Snapshot) -> Result<Image, ExportError> {
        Ok(Self { frames: Some(1), ..self }.set_up(board, &Progress::default())?.frame())
    }

    /// Returns the number of frames.
    pub fn save_gif(
        self,
        path: &Path,
        board: &Snapshot,
        progress: &Progress,
    ) -> Result<u64, ExportError> {
        let mut shoot = self.set_up(board, progress)?;
        progress.set_total(shoot.frames);
        atomic::write(path, |out| {
            let first = shoot.frame();
            let mut gif = GifWriter::new(out, &first, self.theme, self.frames_per_second)?;
            gif.add(&first)?;
            for done in 1..shoot.frames {
                progress.set_done(done);
                shoot.advance(progress)?;
                gif.add(&shoot.frame())?;
            }
            Ok::<(), ExportError>(gif.finish()?)
        })?;
        Ok(shoot.frames)
    }

    fn set_up(self, board: &Snapshot, progress: &Progress) -> Result<Shoot, ExportError> {
        check_size(self.view.size, self.frames.unwrap_or(1))?;
        let may_loop = self.frames != Some(1) && board.tile_count() <= Body::SMALL;
        let cycle = may_loop.then(|| find_cycle(&board.pattern(), LONGEST_LOOP)).flatten();
        let frames = self.frames.or(cycle.map(|cycle| cycle.period)).unwrap_or(DEFAULT_FRAMES);
        check_size(self.view.size, frames)?;

        // Ages and trails must repeat too before the loop is seamless.
        let warm_up = |cycle: Cycle| {
            u64::from(self.trail.max(Palette::OLD_AGE) + 1).next_multiple_of(cycle.period)
        };
        let lead_in = self.lead_in + cycle.map_or(0, warm_up);
        let mut view = self.view;
        if self.fit {
            let span = cycle.map_or(frames, |cycle| cycle.period);
            view = view.fitted(self.reach(board, span, cycle, progress)?, 40.0);
            // Whole pixels keep all cells the same size.
            view = if view.zoom() >= 1.0 { view.zoomed(view.zoom().floor()) } else { view };
        }
        let mut shoot = Shoot {
            actor: Actor::new(board, self.limit),
            field: Field::default(),
            palette: Palette::new(self.theme, self.trail),
            view,
            cycle,
            elapsed: 0,
            frames,
        };
        shoot.field.observe(&shoot.actor.board, view.window());
        (0..lead_in).try_for_each(|_| shoot.advance(progress))?;
        Ok(shoot)
    }

    /// The area that the pattern takes up in its frames, as seen by a view that follows it.
    fn reach(
        self,
        board: &Snapshot,
        frames: u64,
        cycle: Option<Cycle>,
        progress: &Progress,
    ) -> Result<Area, ExportError> {
        if let Some(area) = board.ruleset().edges.finite_area() {
            return Ok(area);
        }
        let mut actor = Actor::new(board, self.limit);
        (0..if cycle.is_some() { 0 } else { self.lead_in })
            .try_for_each(|_| actor.step(progress))?;
        let mut reach = actor.board.bounds();
        for _ in 1..frames {
            actor.step(progress)?;
            reach = reach.into_iter().chain(actor.board.bounds()).reduce(Area::union);
        }
        let wake = if cycle.is_some_and(Cycle::moves) { 3 } else { 0 };
        Ok(reach.unwrap_or(Area::of(Pos::ORIGIN)).grown(wake))
    }
}

/// A board that goes on a generation at a time, on the engine that holds it.
struct Actor {
    board: Snapshot,
    strider: Strider,
    limit: Bytes,
}

impl Actor {
    fn new(board: &Snapshot, limit: Bytes) -> Self {
        Self { board: board.clone(), strider: Strider::default(), limit }
    }

    fn step(&mut self, progress: &Progress) -> Result<(), ExportError> {
        match &mut self.board {
            Snapshot::Grid(universe) => Arc::make_mut(universe).advance(1)?,
            // It would be on the grid if it fitted.
            Snapshot::Tree { ruleset, .. } if obstacle_to_hashlife(*ruleset).is_some() => {
                return Err(self.limit.exceeded().into());
            }
            Snapshot::Tree { tree, ruleset, generation } => {
                *generation = generation.checked_add(1).ok_or(LimitError::Generations)?;
                *tree = self.strider.stride(tree, ruleset.rule, 1, self.limit, progress)?.tree;
            }
        }
        if progress.is_cancelled() { Err(ExportError::Cancelled) } else { Ok(()) }
    }
}

struct Shoot {
    actor: Actor,
    field: Field,
    palette: Palette,
    view: Viewport,
    cycle: Option<Cycle>,
    elapsed: u64,
    frames: u64,
}

impl Shoot {
    /// Travels with a spaceship, so that its last frame leads into its first.
    fn view(&self) -> Viewport {
        let Some(Cycle { period, shift }) = self.cycle else { return self.view };
        let pixels =
            |cells: i64| (cells * self.elapsed as i64) as f64 / period as f64 * self.view.zoom();
        self.view.panned(Point::new(pixels(shift.dx), pixels(shift.dy)))
    }

    fn advance(&mut self, progress: &Progress) -> Result<(), ExportError> {
        self.actor.step(progress)?;
        self.elapsed += 1;
        self.field.observe(&self.actor.board, self.view().window());
        Ok(())
    }

    fn frame(&self) -> Image {
        paint(&self.field, self.view(), &self.palette)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Universe, naive};

    fn board(picture: &str) -> Snapshot {
        Universe::new(&naive::drawn(picture).into()).into()
    }

    fn film(frames: Option<u64>) -> Film {
        let view = Viewport::new(Point::new(120.0, 90.0), 1.0);
        Film {
            view,
            theme: &Theme::all()[0],
            trail: 12,
            lead_in: 0,
            frames,
            frames_per_second: 10.0,
            fit: true,
            limit: Bytes::DEFAULT_LIMIT,
        }
    }

    fn frames_of(picture: &str, frames: Option<u64>) -> Vec<Vec<u8>> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("film.gif");
        film(frames).save_gif(&path, &board(picture), &Progress::default()).unwrap();
        let decoder = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
        decoder.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect()
    }

    #[test]
    fn a_periodic_pattern_gives_one_seamless_period() {
        for (picture, period) in
            [("OOO", 2), (naive::GLIDER, 4), ("..O....O/OO.OOOO.OO/..O....O", 15)]
        {
            assert_eq!(frames_of(picture, None).len(), period);
            let longer = frames_of(picture, Some(period as u64 + 1));
            assert!(longer[0] == longer[period] && longer[0] != longer[1], "{picture}");
        }
        assert_eq!(frames_of(naive::R_PENTOMINO, Some(7)).len(), 7);
    }

    #[test]
    fn a_refused_or_cancelled_film_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, pattern) = (folder.path().join("film.gif"), board(naive::ACORN));
        let progress = Progress::default();
        assert!(matches!(
            film(Some(1 << 40)).save_gif(&path, &pattern, &progress),
            Err(ExportError::BadLength)
        ));
        progress.cancel();
        let cancelled = Film { fit: false, ..film(None) }.save_gif(&path, &pattern, &progress);
        assert!(matches!(cancelled, Err(ExportError::Cancelled)));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
