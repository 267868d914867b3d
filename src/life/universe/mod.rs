//! The grid engine: sparse tiles, double-buffered, that sleep while nothing near them changes.
//!
//! A generation has two beats. *Counting* reads the front buffer and writes every cell's next
//! state to the back buffer; it can stop and resume. The *swap* then shows them all at once.
//!
//! Before counting, the back buffer holds the generation before the present one. Wherever the
//! present equals the generation two before it, the next one is therefore already there. So only
//! rows next to such a difference are computed, and still lifes and blinkers cost nothing.

mod counting;
#[cfg(test)]
mod tests;
mod tiles;

use counting::Batch;
use tiles::Tiles;

use super::{
    Area, Bytes, Cells, Edges, LimitError, Pattern, Pos, Rows, Ruleset, TilePos, kernel::Kernel,
    tile,
};

/// Words of 64 slots that are counted between two looks at the clock.
const WORDS_PER_BATCH: usize = 128;
/// The work in a generation, in bands of Conway's rule, from which a second thread pays.
const WORK_WORTH_THREADS: u64 = 6000;
const GENERATIONS_BETWEEN_TIDYING: u64 = 64;
/// What a generation costs beside its bands, in bands.
const GENERATION_OVERHEAD: u64 = 8;

/// A running pattern.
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
    tiles: Tiles,
    /// Cells that were loaded outside the edges. As in Golly, they act on one step and vanish.
    strays: Cells,
    ruleset: Ruleset,
    generation: u64,
    /// For even and for odd generations; they differ under B0.
    kernels: [Kernel; 2],
    limit: Bytes,
    /// The first word of `tiles.awake` that this generation has yet to count.
    cursor: usize,
    work: u64,
    work_at_last_swap: u64,
    use_threads: bool,
}

impl Universe {
    /// Starts from `pattern`, with a memory limit of 2 GiB.
    pub fn new(pattern: &Pattern) -> Self {
        Self::with_limit(pattern, Bytes::DEFAULT_LIMIT)
    }

    pub(crate) fn with_limit(pattern: &Pattern, limit: Bytes) -> Self {
        Self::from_cells(&pattern.cells, pattern.ruleset(), pattern.generation, limit)
    }

    pub(crate) fn from_cells(
        cells: &Cells,
        ruleset: Ruleset,
        generation: u64,
        limit: Bytes,
    ) -> Self {
        let Ruleset { rule, edges } = ruleset;
        let count = cells.tiles().len();
        // Room for the fringe that wakes around the cells.
        let mut tiles = Tiles::new(edges, count + count / 4 + 4 * count.isqrt() + 8);
        tiles.edit(cells, |_, given| given);
        let strays = match cells.bounds() {
            Some(bounds) if !edges.area().encloses(bounds) => {
                cells.without(&cells.within(edges.area()))
            }
            _ => Cells::default(),
        };
        let even = Kernel::new(rule.for_stored_cells(0));
        let odd =
            if rule.alternates() { Kernel::new(rule.for_stored_cells(1)) } else { even.clone() };
        Self {
            tiles,
            strays,
            ruleset,
            generation,
            kernels: [even, odd],
            limit,
            cursor: 0,
            work: 0,
            work_at_last_swap: 0,
            use_threads: false,
        }
    }

    /// Checks that a universe of so many tiles fits in `limit`.
    pub(crate) fn check_room(tiles: u128, limit: Bytes) -> Result<(), LimitError> {
        limit.allows(tiles.saturating_mul(Tiles::TILE_BYTES as u128))
    }

    /// Advances by `generations`. At a limit it stops, whole, at the last generation reached.
    pub fn advance(&mut self, generations: u64) -> Result<(), LimitError> {
        for _ in 0..generations {
            self.count_neighbours(|| false)?;
            self.apply_update();
        }
        Ok(())
    }

    /// The present generation's number.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        tile::population_of(self.tiles().map(|(_, rows)| rows))
    }

    /// A copy of the present state.
    pub fn pattern(&self) -> Pattern {
        Pattern::new(self.cells(), self.ruleset, self.generation)
    }

    /// The bytes that the tiles in use take.
    pub fn memory(&self) -> u64 {
        (self.tiles.count() * Tiles::TILE_BYTES) as u64
    }

    /// Works out the next generation out of sight, and returns whether that is complete.
    /// On a large board it asks `should_pause` now and then; the next call resumes.
    pub(crate) fn count_neighbours(
        &mut self,
        mut should_pause: impl FnMut() -> bool,
    ) -> Result<bool, LimitError> {
        self.check_limits()?;
        let Tiles { front, back, links, activity, awake, .. } = &mut self.tiles;
        let kernel = &self.kernels[self.generation as usize % 2];
        let all = Batch { front, first_slot: 0, awake, links, back, activity };
        let mut rest = all.split(self.cursor).1;
        while !rest.awake.is_empty() {
            let words = rest.awake.len().min(WORDS_PER_BATCH);
            let (batch, later) = rest.split(words);
            self.work += if self.use_threads {
                count_on_threads(kernel, batch, rayon::current_num_threads())
            } else {
                kernel.run(batch)
            };
            self.cursor += words;
            rest = later;
            if !rest.awake.is_empty() && should_pause() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The simultaneous update. [`Self::count_neighbours`] must have completed.
    pub(crate) fn apply_update(&mut self) {
        debug_assert_eq!(self.cursor, self.tiles.awake.len());
        if !self.strays.is_empty() {
            return self.step_with_strays();
        }
        self.tiles.swap();
        self.cursor = 0;
        self.generation += 1;
        self.use_threads =
            (self.work - self.work_at_last_swap) * self.kernels[0].cost() >= WORK_WORTH_THREADS;
        self.work += GENERATION_OVERHEAD + self.tiles.awake.len() as u64 / 8;
        self.work_at_last_swap = self.work;
        if self.generation.is_multiple_of(GENERATIONS_BETWEEN_TIDYING) {
            self.tiles.free_empty();
        }
    }

    /// Kills `erase`, then brings `draw` to life. Any half-counted generation starts over.
    pub(crate) fn edit(&mut self, erase: &Cells, draw: &Cells) {
        self.strays = self.strays.without(erase);
        self.tiles.edit(erase, |own, erased| own & !erased);
        self.tiles.edit(draw, |own, drawn| own | drawn);
        self.cursor = 0;
    }

    pub(crate) fn set_limit(&mut self, limit: Bytes) {
        self.limit = limit;
    }

    pub(crate) fn ruleset(&self) -> Ruleset {
        self.ruleset
    }

    /// A measure of the effort spent so far that does not depend on the clock.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.count()
    }

    pub(crate) fn has_tile(&self, at: TilePos) -> bool {
        self.tiles.get(at).is_some()
    }

    pub(crate) fn cells(&self) -> Cells {
        let mut cells = Cells::from_tiles(self.tiles.iter().map(|(at, rows)| (at, rows.clone())));
        cells.add(&self.strays);
        cells
    }

    pub(crate) fn cells_within(&self, area: Area) -> Cells {
        let mut cells = self.strays.within(area);
        cells.add(&Cells::clipping(self.board_tiles_in(area), area));
        cells
    }

    /// Those of `cells` that are alive.
    pub(crate) fn alive_among(&self, cells: &Cells) -> Cells {
        let on_board = cells
            .tiles()
            .filter_map(|(at, rows)| Some((at, rows.combined(self.tiles.get(at)?, |a, b| a & b))));
        let mut alive = Cells::from_tiles(on_board);
        alive.add(&self.strays.without(&self.strays.without(cells)));
        alive
    }

    /// The cells on the board that are alive in just one of the two.
    pub(crate) fn difference(&self, other: &Self) -> Cells {
        let in_own = self.tiles.iter().filter_map(|(at, rows)| {
            let theirs = other.tiles.get(at).unwrap_or(&Rows::EMPTY);
            (rows != theirs).then(|| (at, rows.combined(theirs, |a, b| a ^ b)))
        });
        let only_theirs = other.tiles.iter().filter(|&(at, _)| !self.has_tile(at));
        Cells::from_tiles(in_own.chain(only_theirs.map(|(at, rows)| (at, rows.clone()))))
    }

    pub(crate) fn bounds(&self) -> Option<Area> {
        tile::bounds_of(self.tiles())
    }

    pub(crate) fn is_alive(&self, cell: Pos) -> bool {
        self.tiles.get(TilePos::holding(cell)).is_some_and(|rows| rows.holds(cell))
            || self.strays.contains(cell)
    }

    /// The tiles that overlap `area`, in no order. A place may come twice, with different cells.
    pub(crate) fn tiles_in(&self, area: Area) -> impl Iterator<Item = (TilePos, &Rows)> {
        let strays =
            self.strays.tiles().filter(move |(at, _)| at.area().intersection(area).is_some());
        self.board_tiles_in(area).chain(strays)
    }

    fn board_tiles_in(&self, area: Area) -> Box<dyn Iterator<Item = (TilePos, &Rows)> + '_> {
        if TilePos::count_covering(area) < self.tiles.count() as u128 / 4 {
            Box::new(TilePos::covering(area).filter_map(|at| Some((at, self.tiles.get(at)?))))
        } else {
            Box::new(
                self.tiles.iter().filter(move |(at, _)| at.area().intersection(area).is_some()),
            )
        }
    }

    pub(crate) fn tiles(&self) -> impl Iterator<Item = (TilePos, &Rows)> {
        self.tiles.iter().chain(self.strays.tiles())
    }

    #[inline]
    fn check_limits(&mut self) -> Result<(), LimitError> {
        if self.limit.allows(self.memory().into()).is_err() {
            self.tiles.free_empty();
            self.limit.allows(self.memory().into())?;
        }
        let at_the_limit = |bounds: Area| {
            let reach = bounds.grown(1).intersection(self.ruleset.edges.area());
            reach.is_some_and(|reach| !Area::WORLD.encloses(reach))
        };
        if self.tiles.near_the_limit && self.bounds().is_some_and(at_the_limit) {
            return Err(LimitError::Coordinates);
        }
        if self.generation == u64::MAX { Err(LimitError::Generations) } else { Ok(()) }
    }

    /// Steps on the open plane, with the far side of each seam copied next to the board.
    #[cold]
    fn step_with_strays(&mut self) {
        let edges = self.ruleset.edges;
        let area = edges.area();
        let mut open = Pattern { edges: Edges::OPEN, ..self.pattern() };
        let board = open.cells.within(area);
        open.cells = open.cells.within(area.grown(1));
        edges.laps().for_each(|lap| open.cells.add(&board.moved(lap).within(area.grown(1))));
        let mut open = Self::with_limit(&open, Bytes::UNLIMITED);
        // Only the coordinate limit can refuse this, and then the strays merely vanish.
        let _ = open.advance(1);
        let next = Pattern::new(open.cells_within(area), self.ruleset, self.generation + 1);
        *self = Self {
            work: self.work,
            work_at_last_swap: self.work,
            ..Self::with_limit(&next, self.limit)
        };
    }
}

/// Gives each thread about the same number of awake tiles, and the same ones each generation.
fn count_on_threads(kernel: &Kernel, batch: Batch, threads: usize) -> u64 {
    const TILES_WORTH_A_THREAD: usize = 96;
    let counts = || batch.awake.iter().map(|slots| slots.count_ones() as usize);
    let total: usize = counts().sum();
    let threads = threads.min(total / TILES_WORTH_A_THREAD);
    if threads < 2 {
        return kernel.run(batch);
    }
    let mut seen = 0;
    let words = counts().take_while(|count| {
        seen += count;
        seen - count / 2 <= total * (threads / 2) / threads
    });
    let words = words.count();
    let (first, second) = batch.split(words);
    let (first, second) = rayon::join(
        || count_on_threads(kernel, first, threads / 2),
        || count_on_threads(kernel, second, threads - threads / 2),
    );
    first + second
}
