//! The grid engine: sparse, double-buffered tiles that sleep while nothing near them changes.
//!
//! A generation has two phases. *Counting* reads the front buffer and writes every cell's next
//! state to the back buffer. It can pause and resume. The *swap* then shows all the new states at
//! once.
//!
//! Before counting, the back buffer holds the previous generation. Wherever the current generation
//! equals the one two before it, the next generation equals the previous one, and so is already in
//! the back buffer. Only the rows next to a difference are computed, so still lifes and blinkers
//! cost nothing. A tile is *awake* while it has such rows.
//!
//! A rule with more than two states gives each tile extra planes, which [`multi_state`] updates
//! once the neighbours have been counted. A rule table is computed by [`table_step`], and Larger than
//! Life by [`wide_step`].

mod activity;
mod counting;
mod extra_planes;
mod links;
mod memory;
mod multi_state;
mod queries;
mod seams;
mod table_step;
#[cfg(test)]
mod tests;
mod threads;
mod tile_access;
mod tiles;
mod wide_step;
mod wide_sums;
mod work;

use counting::LiveBatch;
use multi_state::ExtraBatch;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use threads::{Threads, TileWork};
use tiles::TileStore;
use work::{Counter, CountingWork, TileStep};

use super::{
    Area, BitPlanes, CellStore, Cells, Edges, LimitError, MemoryLimit, Pattern, Rule, Ruleset,
    Tree, tile,
};
use crate::cancel::stop_if_cancelled;

/// How many words of the `awake` bit set, at 64 tiles each, are counted between chances to pause.
const WORDS_PER_BATCH: usize = 128;
/// The number of generations between searches for empty tiles.
const FREE_EMPTY_TILES_EVERY: u64 = 64;
/// The fixed work of a generation, apart from computing its rows.
const GENERATION_OVERHEAD: u64 = 8;

/// A pattern on the grid engine, which is the quickest way to make one generation at a time.
///
/// ```
/// use lifescope::life::{Cells, Pattern, Pos, Universe};
///
/// let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| Pos::new(x, y));
/// let mut universe = Universe::new(&Pattern::from(Cells::from_iter(r_pentomino)));
/// universe.advance(1103)?;
/// assert_eq!(universe.population(), 116);
/// # Ok::<(), lifescope::life::LimitError>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    tiles: TileStore,
    /// Cells that were loaded outside the edges. As in Golly, they affect one generation and then
    /// vanish. Under Larger than Life they only vanish.
    strays: BitPlanes,
    /// The cells, if [`Self::new`] was given more than fit in the tiles.
    too_large: Option<Tree>,
    ruleset: Ruleset,
    generation: u64,
    counter: Counter,
    limit: MemoryLimit,
    /// The first word of `tiles.awake` that this generation has yet to count.
    next_word: usize,
    work: u64,
    work_at_last_swap: u64,
    threads: Threads,
}

impl Universe {
    /// Starts from `pattern`, with a memory limit of 2 GiB. A pattern that is too large for that
    /// can still be read back, but [`Self::advance`] refuses it. [`Pattern::advance`] has no such
    /// limit on size.
    pub fn new(pattern: &Pattern) -> Self {
        Self::with_limit(pattern, MemoryLimit::DEFAULT)
    }

    pub(crate) fn with_limit(pattern: &Pattern, limit: MemoryLimit) -> Self {
        let holding = |planes: &_| {
            Self::from_bit_planes(planes, pattern.ruleset(), pattern.generation, limit)
        };
        match &pattern.cells {
            CellStore::Tree(tree) if limit.check_tiles(tree.tile_count().into()).is_err() => {
                Self { too_large: Some(tree.clone()), ..holding(&BitPlanes::default()) }
            }
            _ => holding(&pattern.planes()),
        }
    }

    /// Starts from `planes`, which must have no state that the rule lacks.
    pub(crate) fn from_bit_planes(
        planes: &BitPlanes,
        ruleset: Ruleset,
        generation: u64,
        limit: MemoryLimit,
    ) -> Self {
        let BitPlanes { live: cells, extra } = planes;
        let Ruleset { rule, edges } = ruleset;
        let count = cells.tiles().len();
        // The capacity allows for the empty tiles that wake around the cells.
        let mut tiles = TileStore::new(ruleset, count + count / 4 + 4 * count.isqrt() + 8);
        tiles.edit(0, cells, |_, given| given);
        tiles.extra.prepare_for(extra);
        for plane in rule.family.extra_planes() {
            tiles.edit(plane, extra.plane(plane), |_, given| given);
        }
        let outside = |cells: &Cells| match cells.bounds() {
            Some(bounds) if !edges.area().encloses(bounds) => {
                cells.without(&cells.within(edges.area()))
            }
            _ => Cells::default(),
        };
        let strays = BitPlanes { live: outside(cells), extra: extra.map(outside) };
        Self {
            tiles,
            strays,
            too_large: None,
            ruleset,
            generation,
            counter: Counter::new(rule),
            limit,
            next_word: 0,
            work: 0,
            work_at_last_swap: 0,
            threads: Threads::ONE,
        }
    }

    /// Advances by `generations`. At a limit, the universe stays at the last complete generation.
    pub fn advance(&mut self, generations: u64) -> Result<(), LimitError> {
        if self.too_large.is_some() {
            return Err(self.limit.exceeded_error());
        }
        for _ in 0..generations {
            self.count_neighbours(|| false)?;
            self.apply_update();
        }
        Ok(())
    }

    /// Returns the number of the current generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Returns the number of live cells. Of dying states and of a table's states, only state 1 is alive.
    pub fn live_count(&self) -> u64 {
        if let Some(tree) = &self.too_large {
            return tree.restricted_to(Rule::LIFE).population().try_into().unwrap_or(u64::MAX);
        }
        tile::population_of(self.live_tiles().map(|(_, rows)| rows))
    }

    /// Returns a copy of the current generation.
    pub fn pattern(&self) -> Pattern {
        let cells = match &self.too_large {
            Some(tree) => CellStore::Tree(tree.clone()),
            None => self.bit_planes().into(),
        };
        Pattern::new(cells, self.ruleset, self.generation)
    }

    /// Computes the next generation into the back buffer, and returns whether that is complete.
    ///
    /// On a large board it calls `should_pause` now and then. After a pause, the next call resumes.
    pub(crate) fn count_neighbours(
        &mut self,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<bool, LimitError> {
        stop_if_cancelled();
        self.check_limits()?;
        let step = match &self.counter {
            Counter::LifeLike(kernels) => TileStep::Kernel(&kernels[self.generation as usize % 2]),
            Counter::Table(lookup) => TileStep::Table(lookup, self.threads),
            Counter::Wide(wide) => {
                if !wide.count(&mut self.tiles, self.threads, &mut self.work, &mut should_pause) {
                    return Ok(false);
                }
                self.next_word = self.tiles.awake.len();
                return self.check_room_for_update().map(|()| true);
            }
        };
        let TileStore { front, back, extra, links, activity, awake, .. } = &mut self.tiles;
        let live = LiveBatch { front, first_slot: 0, awake, links, back, activity };
        let mut rest =
            CountingWork { step, live, extra: ExtraBatch::of(extra) }.split(self.next_word).1;
        while !rest.live.awake.is_empty() {
            let words = rest.live.awake.len().min(WORDS_PER_BATCH);
            let (batch, later) = rest.split(words);
            self.work += self.threads.run(batch);
            self.next_word += words;
            rest = later;
            if !rest.live.awake.is_empty() && should_pause() {
                return Ok(false);
            }
        }
        self.check_room_for_update()?;
        Ok(true)
    }

    /// Updates all cells simultaneously. [`Self::count_neighbours`] must have completed.
    pub(crate) fn apply_update(&mut self) {
        debug_assert_eq!(self.next_word, self.tiles.awake.len());
        if !self.strays.is_empty() {
            match self.counter {
                Counter::Wide(_) => self.strays = BitPlanes::default(),
                _ => return self.step_with_strays(),
            }
        }
        self.tiles.swap(self.threads);
        self.next_word = 0;
        self.generation += 1;
        self.threads =
            Threads::for_work((self.work - self.work_at_last_swap) * self.counter.cost());
        self.work += GENERATION_OVERHEAD + self.tiles.awake.len() as u64 / 8;
        self.work_at_last_swap = self.work;
        if self.generation.is_multiple_of(FREE_EMPTY_TILES_EVERY) {
            self.tiles.free_empty();
            if self.threads != Threads::ONE {
                self.tiles.sort_if_scattered();
            }
        }
    }

    /// Clears the cells in `erase`, then writes `draw` on top. A half-counted generation starts
    /// over.
    pub(crate) fn edit(&mut self, erase: &Cells, draw: &BitPlanes) {
        self.strays = self.strays.without(erase);
        self.tiles.extra.prepare_for(&draw.extra);
        let family = self.ruleset.rule.family;
        let covered = draw.occupied();
        for plane in family.all_planes() {
            self.tiles.edit(plane, erase, |row, erased| row & !erased);
            if !family.extra_planes().is_empty() {
                self.tiles.edit(plane, &covered, |row, covered| row & !covered);
            }
            self.tiles.edit(plane, draw.plane(plane), |row, drawn| row | drawn);
        }
        self.next_word = 0;
    }

    pub(crate) fn set_limit(&mut self, limit: MemoryLimit) {
        self.limit = limit;
    }

    pub(crate) fn ruleset(&self) -> Ruleset {
        self.ruleset
    }

    /// Returns the work done so far, a measure of effort that does not depend on the clock. One
    /// unit is the cost of computing four rows of a tile.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.count()
    }

    #[inline]
    fn check_limits(&mut self) -> Result<(), LimitError> {
        self.ruleset.checked()?;
        self.make_room_for(|_| 0)?;
        let at_coordinate_limit = |bounds: Area| {
            let reach = bounds.grown(self.tiles.range).intersection(self.ruleset.edges.area());
            reach.is_some_and(|reach| !Area::WORLD.encloses(reach))
        };
        if self.tiles.near_coordinate_limit && self.bounds().is_some_and(at_coordinate_limit) {
            return Err(LimitError::Coordinates);
        }
        if self.generation == u64::MAX { Err(LimitError::Generations) } else { Ok(()) }
    }

    /// Advances one generation on the open plane, so that the strays take part. The far side of
    /// each seam is first copied next to the board.
    #[cold]
    fn step_with_strays(&mut self) {
        let edges = self.ruleset.edges;
        let area = edges.area();
        let mut open = self.bit_planes().within(area.grown(1));
        let copy_outside =
            |plane: &Cells| plane.iter().flat_map(|cell| edges.outside_copies(cell)).collect();
        open.overwrite_with(&open.within(area).map(copy_outside));
        let ruleset = Ruleset { edges: Edges::OPEN, ..self.ruleset };
        let mut open =
            Self::from_bit_planes(&open, ruleset, self.generation, MemoryLimit::UNLIMITED);
        // Only the coordinate limit can make this fail, and then the strays simply vanish.
        let _ = open.advance(1);
        let next = Pattern::new(open.bit_planes_within(area), self.ruleset, self.generation + 1);
        *self = Self {
            work: self.work,
            work_at_last_swap: self.work,
            ..Self::with_limit(&next, self.limit)
        };
    }
}

impl Serialize for Universe {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        (self.pattern(), self.limit).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Universe {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(source).map(|(pattern, limit)| Self::with_limit(&pattern, limit))
    }
}
