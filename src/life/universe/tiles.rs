//! Stores a universe's tiles, the links between them, and which of them are awake.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    activity::{Activity, DueRows, TileChange, WakingWork},
    extra_planes::ExtraTilePlanes,
    links::{MISSING, TileExtent, TileLinks, TileSlot, WALL, direction},
    threads::Threads,
};
use crate::life::{
    Area, Cells, Edges, NEIGHBOURS, Pos, Ruleset, TilePos, TileRows,
    tile::{AlignedTile, bit_range, set_bits},
};

/// A universe's tiles, as parallel arrays that are indexed by [`TileSlot`].
#[derive(Clone)]
pub struct TileStore {
    pub edges: Edges,
    /// How far a change reaches in one generation.
    pub range: i64,
    /// The live cells of the current generation.
    pub front: Vec<AlignedTile>,
    /// The live cells of the previous generation, until the next generation overwrites them.
    pub back: Vec<AlignedTile>,
    pub extra: ExtraTilePlanes,
    pub links: Vec<TileLinks>,
    pub activity: Vec<Activity>,
    /// One bit per slot, set if the tile has rows to compute or a change to pass on.
    pub awake: Vec<u64>,
    /// Scratch space for the old value of `awake` during a swap. It is all zeros between swaps.
    were_awake: Vec<u64>,
    /// One bit per slot, set if the tile has been awake since the last search for empty tiles.
    recently_awake: Vec<u64>,
    /// Each slot's position, or `None` if the slot holds no tile of the board.
    pub positions: Vec<Option<TilePos>>,
    pub index: FxHashMap<TilePos, TileSlot>,
    /// The tiles just outside a board with skewed edges. See [`super::seams`].
    pub ghosts: FxHashMap<TilePos, TileSlot>,
    free: Vec<TileSlot>,
    /// The number of tiles that have been created since the slots were sorted.
    created: usize,
    /// Whether any tile has come near the coordinate limit.
    pub near_coordinate_limit: bool,
}

impl TileStore {
    /// The bytes that a tile takes under a two-state rule, with its share of the index.
    pub const TILE_BYTES: usize = 2 * size_of::<AlignedTile>()
        + size_of::<TileLinks>()
        + size_of::<Activity>()
        + size_of::<Option<TilePos>>()
        + 2 * size_of::<(TilePos, TileSlot)>();

    pub fn new(Ruleset { rule, edges }: Ruleset, capacity: usize) -> Self {
        let mut tiles = Self {
            edges,
            range: rule.range(),
            front: Vec::with_capacity(capacity),
            back: Vec::with_capacity(capacity),
            extra: ExtraTilePlanes::new(rule),
            links: Vec::with_capacity(capacity),
            activity: Vec::with_capacity(capacity),
            awake: Vec::new(),
            were_awake: Vec::new(),
            recently_awake: Vec::new(),
            positions: Vec::with_capacity(capacity),
            index: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
            ghosts: FxHashMap::default(),
            free: Vec::new(),
            created: 0,
            near_coordinate_limit: false,
        };
        for _ in [MISSING, WALL] {
            tiles.push_slot();
        }
        tiles
    }

    pub fn count(&self) -> usize {
        self.index.len()
    }

    /// Returns one plane of a slot's current cells. Plane 0 holds the live cells.
    #[inline]
    pub fn rows(&self, slot: usize, plane: usize) -> &TileRows {
        if plane == 0 { &self.front[slot].0 } else { self.extra.rows(slot, plane) }
    }

    /// Returns one plane of a slot's current cells for writing. The rule must use `plane`.
    pub fn rows_mut(&mut self, slot: usize, plane: usize) -> &mut TileRows {
        if plane == 0 { &mut self.front[slot].0 } else { self.extra.rows_mut(slot, plane) }
    }

    pub fn get(&self, at: TilePos, plane: usize) -> Option<&TileRows> {
        self.index.get(&at).map(|&slot| self.rows(slot as usize, plane))
    }

    /// Returns the slot of the tile at `at`, or the blank [`MISSING`] slot if none is stored.
    pub fn slot_at(&self, at: TilePos) -> TileSlot {
        self.index.get(&at).copied().unwrap_or(MISSING)
    }

    /// Returns the position and the slot of every stored tile.
    pub fn slots(&self) -> impl Iterator<Item = (TilePos, usize)> {
        self.positions.iter().enumerate().filter_map(|(slot, at)| Some(((*at)?, slot)))
    }

    pub fn iter(&self, plane: usize) -> impl Iterator<Item = (TilePos, &TileRows)> {
        self.slots().map(move |(at, slot)| (at, self.rows(slot, plane)))
    }

    /// Edits one plane of the current generation. `join` gets each old row and the same row of
    /// `cells`, and returns the new row. Cells off the board are ignored.
    pub fn edit(&mut self, plane: usize, cells: &Cells, join: impl Fn(u64, u64) -> u64) {
        for (at, given) in cells.tiles() {
            let Some(slot) = self.find_or_create(at) else { continue };
            let extent = self.links[slot as usize].extent;
            let rows = self.rows_mut(slot as usize, plane);
            let mut change = TileChange::default();
            for y in usize::from(extent.top)..=usize::from(extent.bottom) {
                let flipped = (join(rows[y], given[y]) ^ rows[y]) & extent.columns();
                rows[y] ^= flipped;
                change.rows |= u64::from(flipped != 0) << y;
                change.columns |= flipped;
            }
            // Edited rows do not follow from the previous generation, so the back buffer is wrong
            // for them twice: now, and once more after the swap.
            self.activity[slot as usize].change.include(change);
            self.wake_around(slot, change);
            self.copy_across_seams(slot, change);
        }
        self.finish_seams();
    }

    /// Makes the back buffer current, and wakes every row that borders a change.
    pub fn swap(&mut self, threads: Threads) {
        std::mem::swap(&mut self.front, &mut self.back);
        self.extra.swap();
        std::mem::swap(&mut self.awake, &mut self.were_awake);
        for (recently, slots) in self.recently_awake.iter_mut().zip(&self.were_awake) {
            *recently |= slots;
        }
        if !self.edges.is_skewed() && self.range == 1 {
            let Self { links, activity, awake, were_awake, .. } = self;
            threads.run(WakingWork { first_slot: 0, links, activity, awake, changed: were_awake });
        }
        for word in 0..self.were_awake.len() {
            for slot in
                set_bits(std::mem::take(&mut self.were_awake[word])).map(|bit| word * 64 + bit)
            {
                let change = std::mem::take(&mut self.activity[slot].change);
                self.wake_around(slot as TileSlot, change);
                self.copy_across_seams(slot as TileSlot, change);
            }
        }
        self.finish_seams();
    }

    /// Returns an upper bound on the number of tiles that the next swap will create.
    #[cold]
    pub fn count_about_to_be_created(&self) -> u64 {
        if self.range > 1 {
            let changes = self
                .awake_slots()
                .filter_map(|slot| self.activity[slot].change.area(self.positions[slot]?));
            let woken = changes.flat_map(|area| self.edges.resolve_area(area.grown(self.range)));
            let missing =
                woken.flat_map(TilePos::covering).filter(|at| !self.index.contains_key(at));
            return FxHashSet::from_iter(missing).len() as u64;
        }
        let missing_beside = |slot: usize| {
            let TileLinks { neighbours, extent } = &self.links[slot];
            let mut missing = 0;
            self.activity[slot].change.for_each_woken(*extent, |direction, _| {
                missing +=
                    u64::from(direction.is_some_and(|direction| neighbours[direction] == MISSING));
            });
            missing
        };
        self.awake_slots().map(missing_beside).sum()
    }

    pub fn awake_slots(&self) -> impl Iterator<Item = usize> {
        let words = self.awake.iter().enumerate();
        words.flat_map(|(word, &slots)| set_bits(slots).map(move |bit| word * 64 + bit))
    }

    /// Frees the tiles that are asleep and empty.
    pub fn free_empty(&mut self) {
        for word in 0..self.recently_awake.len() {
            let asleep = std::mem::take(&mut self.recently_awake[word]) & !self.awake[word];
            for slot in set_bits(asleep).map(|bit| word * 64 + bit) {
                if self.front[slot].0.is_blank()
                    && self.back[slot].0.is_blank()
                    && self.extra.is_blank(slot)
                    && let Some(at) = self.positions[slot].take()
                {
                    self.index.remove(&at);
                    self.link_neighbours_to(self.links[slot].neighbours, MISSING);
                    self.free.push(slot as TileSlot);
                }
            }
        }
    }

    /// Puts the tiles' slots in reading order, once many new tiles have spoilt that. A thread takes
    /// a range of slots, and reading tiles that another thread has written is slow.
    pub fn sort_if_scattered(&mut self) {
        if self.created < self.count() / 4 || self.edges.is_skewed() {
            return;
        }
        self.created = 0;
        let mut order: Vec<usize> = (0..self.positions.len()).collect();
        order[WALL as usize + 1..]
            .sort_by_key(|&slot| (self.positions[slot].is_none(), self.positions[slot]));
        let mut new_slot = vec![MISSING; order.len()];
        (0..).zip(order).for_each(|(new, old)| new_slot[old] = new);
        let neighbours = self.links.iter_mut().flat_map(|links| &mut links.neighbours);
        for slot in neighbours.chain(self.index.values_mut()).chain(&mut self.free) {
            *slot = new_slot[*slot as usize];
        }
        for slot in 0..new_slot.len() {
            while let other = new_slot[slot] as usize
                && other != slot
            {
                new_slot.swap(slot, other);
                self.swap_slots(slot, other);
            }
        }
    }

    fn swap_slots(&mut self, a: usize, b: usize) {
        let extra = self.extra.front.iter_mut().chain(&mut self.extra.back);
        extra.chain([&mut self.front, &mut self.back]).for_each(|plane| plane.swap(a, b));
        self.links.swap(a, b);
        self.activity.swap(a, b);
        self.positions.swap(a, b);
        for bits in [&mut self.awake, &mut self.recently_awake] {
            let differs = (bits[a / 64] >> (a % 64) ^ bits[b / 64] >> (b % 64)) & 1;
            bits[a / 64] ^= differs << (a % 64);
            bits[b / 64] ^= differs << (b % 64);
        }
    }

    /// Wakes the rows that touch a change, in the tile itself and in its neighbours.
    fn wake_around(&mut self, slot: TileSlot, change: TileChange) {
        if self.range > 1 {
            let changed = self.positions[slot as usize].and_then(|at| change.area(at));
            let (edges, range) = (self.edges, self.range);
            let reached =
                changed.into_iter().flat_map(|area| edges.resolve_area(area.grown(range)));
            return reached.for_each(|area| self.wake_area(area));
        }
        change.for_each_woken(self.links[slot as usize].extent, |direction, rows| {
            let woken = direction.map_or(Some(slot), |direction| {
                match self.links[slot as usize].neighbours[direction] {
                    MISSING => self.create_neighbour(slot, direction),
                    WALL => None,
                    neighbour => Some(neighbour),
                }
            });
            woken.into_iter().for_each(|woken| self.wake(woken, rows));
        });
    }

    /// Wakes the rows of `area`, which must be on the board.
    pub fn wake_area(&mut self, area: Area) {
        for at in TilePos::covering(area) {
            if let Some((slot, Area { min, max })) =
                self.find_or_create(at).zip(area.intersection(at.area()))
            {
                let rows = bit_range((min.y & 63) as u32, (max.y & 63) as u32);
                self.wake(slot, DueRows::whole(rows));
            }
        }
    }

    fn wake(&mut self, slot: TileSlot, rows: DueRows) {
        self.activity[slot as usize].due.include(rows);
        self.awake[slot as usize / 64] |= 1 << (slot % 64);
    }

    #[cold]
    fn create_neighbour(&mut self, slot: TileSlot, direction: usize) -> Option<TileSlot> {
        let on_board = self.positions[slot as usize]?.area().intersection(self.edges.area())?;
        self.create(TilePos::containing(self.cell_beyond(on_board, direction)?))
    }

    /// Returns a cell that touches `area` in the given direction, wrapping across a seam unless it
    /// is skewed.
    fn cell_beyond(&self, area: Area, direction: usize) -> Option<Pos> {
        let step = NEIGHBOURS[direction];
        let x = if step.dx > 0 { area.max.x } else { area.min.x };
        let y = if step.dy > 0 { area.max.y } else { area.min.y };
        let cell = Pos::new(x, y) + step;
        self.edges.resolve(cell).filter(|&across| across == cell || !self.edges.is_skewed())
    }

    pub fn find_or_create(&mut self, at: TilePos) -> Option<TileSlot> {
        self.index.get(&at).copied().or_else(|| self.create(at))
    }

    /// Adds a blank tile, unless `at` is off the board.
    fn create(&mut self, at: TilePos) -> Option<TileSlot> {
        let area = at.area().intersection(self.edges.area())?;
        let slot = self.free.pop().unwrap_or_else(|| self.push_slot());
        self.created += 1;
        self.index.insert(at, slot);
        self.positions[slot as usize] = Some(at);
        self.recently_awake[slot as usize / 64] |= 1 << (slot % 64);
        self.near_coordinate_limit |= !Area::WORLD.encloses(area.grown(self.range));

        let beyond: [_; 8] = std::array::from_fn(|direction| self.cell_beyond(area, direction));
        let neighbours = std::array::from_fn(|direction| match beyond[direction] {
            Some(cell) => self.slot_at(TilePos::containing(cell)),
            None => self.ghosts.get(&(at + NEIGHBOURS[direction])).copied().unwrap_or(WALL),
        });
        let within_tile = |coordinate: i64| (coordinate & 63) as u8;
        let extent = TileExtent {
            left: within_tile(area.min.x),
            right: within_tile(area.max.x),
            top: within_tile(area.min.y),
            bottom: within_tile(area.max.y),
            west: beyond[direction::W].map_or(63, |cell| within_tile(cell.x)),
            east: beyond[direction::E].map_or(0, |cell| within_tile(cell.x)),
            north: beyond[direction::N].map_or(63, |cell| within_tile(cell.y)),
            south: beyond[direction::S].map_or(0, |cell| within_tile(cell.y)),
        };
        self.links[slot as usize] = TileLinks { neighbours, extent };
        self.link_neighbours_to(neighbours, slot);
        Some(slot)
    }

    /// Points each of `neighbours` back at `slot`, which lies in their middle.
    pub fn link_neighbours_to(&mut self, neighbours: [TileSlot; 8], slot: TileSlot) {
        for (direction, neighbour) in neighbours.into_iter().enumerate() {
            if neighbour > WALL {
                self.links[neighbour as usize].neighbours[(direction + 4) % 8] = slot;
            }
        }
    }

    pub fn push_slot(&mut self) -> TileSlot {
        let slot = self.positions.len();
        self.front.push(AlignedTile(TileRows::EMPTY));
        self.back.push(AlignedTile(TileRows::EMPTY));
        self.extra.push_slot();
        self.links.push(TileLinks { neighbours: [MISSING; 8], extent: TileExtent::WHOLE });
        self.activity.push(Activity::default());
        self.positions.push(None);
        for bits in [&mut self.awake, &mut self.were_awake, &mut self.recently_awake] {
            bits.resize(slot / 64 + 1, 0);
        }
        slot as TileSlot
    }
}
