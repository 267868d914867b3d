//! Runs one soup to its end.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    ash::AshReader,
    flights::{CHECK_INTERVAL, Flights, LONG_INTERVAL},
};
use crate::{
    analysis::{
        Behaviour, Census, IdentifyLimits, LinearGrowth, Object, SettledBoard, identify_or_give_up,
    },
    library,
    life::{Area, Cells, Pattern, Pos, Rule, SoupGrid, Universe},
    progress::Progress,
};

/// The generations between two searches for spaceships.
const TAKE_OFF_INTERVAL: u64 = 32;
/// Most soups are asleep by this generation, and so need no check for longer periods.
const FIRST_REPEAT_CHECK: u64 = 512;

/// The work that one soup may take.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The patches that the soup grid may compute. The average soup in Life takes about a thousand.
    grid_work: u64,
    /// The limits for a soup that the soup grid has not finished.
    universe_work: u64,
    limits: IdentifyLimits,
}

impl Effort {
    pub const FULL: Self = Self::new(1_000_000, 20_000_000, 100_000, 20_000);
    /// This is enough for most soups of a rule that does not explode.
    pub const BRIEF: Self = Self::new(30_000, 100_000, 1000, 500);

    const fn new(
        grid_work: u64,
        universe_work: u64,
        max_generations: u64,
        max_growth: u64,
    ) -> Self {
        Self {
            grid_work,
            universe_work,
            limits: IdentifyLimits { max_generations, max_growth, ..IdentifyLimits::DEFAULT },
        }
    }
}

/// What became of a soup.
pub enum Fate {
    /// It became these objects, by this generation at the latest.
    Settles { census: Census, by: u64 },
    /// It holds a gun, a puffer or a rake.
    Emits(Box<LinearGrowth>),
    /// It grows in some other way.
    Grows,
    /// It was still changing at a limit on generations or work.
    Unsettled,
}

impl Fate {
    /// Returns the apgcode of each object. Of the emitters, only the named puffers have one.
    pub fn apgcodes(&self) -> impl Iterator<Item = &str> {
        let (objects, puffer) = match self {
            Self::Settles { census, .. } => (&census.objects[..], None),
            Self::Emits(growth) => (&[][..], library::named_puffer(growth)),
            Self::Grows | Self::Unsettled => (&[][..], None),
        };
        objects.iter().map(Object::apgcode).chain(puffer.map(|puffer| puffer.apgcode))
    }
}

/// Why the soup grid has stopped.
#[derive(PartialEq)]
enum Stop {
    /// The cells have only repeated since this generation, and all spaceships have left.
    Asleep(u64),
    /// The cells seem to repeat with a longer period.
    Repeating,
    /// The pattern is too large or too old for the grid.
    Unfinished,
}

/// Runs soups under one rule, and keeps what it has learnt about shapes. That changes no result.
pub struct SoupRunner {
    rule: Rule,
    effort: Effort,
    grid: SoupGrid,
    flights: Flights,
    ash: AshReader,
}

impl SoupRunner {
    /// The rule must have two states.
    pub fn new(rule: Rule, effort: Effort) -> Self {
        let grid = SoupGrid::new(rule.for_stored_cells(0));
        Self { rule, effort, grid, flights: Flights::new(rule), ash: AshReader::new(rule) }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn fate_of(&mut self, soup: &[Pos]) -> Fate {
        let stop = self.run(soup, u64::MAX);
        if let Stop::Asleep(by) = stop
            && let Some(mut objects) = self.ash.objects_on(&self.grid)
        {
            objects.append(&mut self.flights.ships);
            return Fate::Settles { census: Census { objects, changing_cells: 0 }, by };
        }
        if stop == Stop::Unfinished {
            // Growth is recognised far sooner from a small start than among far-flung gliders.
            self.run(soup, 0);
        }
        let pattern = self.pattern();
        let Effort { limits, universe_work, .. } = self.effort;
        let is_too_long = |universe: &Universe| universe.work() > universe_work;
        let Ok(result) = identify_or_give_up(&pattern, limits, &Progress::default(), is_too_long)
        else {
            return Fate::Grows;
        };
        match result.growth {
            Some(growth) => Fate::Emits(growth.into()),
            None if result.behaviour != Behaviour::Unsettled => {
                Fate::Settles { census: result.census, by: pattern.generation + result.lifespan }
            }
            None if result.trend.is_some() || result.population > limits.max_growth => Fate::Grows,
            None => Fate::Unsettled,
        }
    }

    /// Returns the first generation in which a soup is only the objects that it settles into. This
    /// takes several times as long as finding those.
    pub fn lifespan_of(&mut self, soup: &[Pos], census: &Census, settled_by: u64) -> u64 {
        let settled = SettledBoard::of_objects(census.clone(), settled_by);
        let mut lead = 32;
        loop {
            self.run(soup, settled_by.saturating_sub(lead));
            let earlier = self.pattern();
            if earlier.generation == 0 || !settled.describes(&earlier) {
                let first = settled.first_settled_pattern(&earlier, self.effort.limits.memory);
                return first.map_or(settled_by, |pattern| pattern.generation);
            }
            lead *= 4;
        }
    }

    /// Runs `soup` on the soup grid, for up to `generations`.
    fn run(&mut self, soup: &[Pos], generations: u64) -> Stop {
        let Self { rule, effort, grid, flights, .. } = self;
        grid.clear();
        flights.clear();
        grid.set(soup, true);
        let mut repeats = RepeatDetector::default();
        let mut awake_until = 0;
        // The soup grid has one kernel, and a flashing background needs two.
        while grid.generation() + CHECK_INTERVAL <= generations && !rule.background_alternates() {
            if grid.is_asleep() {
                if flights.have_left(grid) {
                    return Stop::Asleep(awake_until);
                }
                if generations - grid.generation() >= LONG_INTERVAL
                    && flights.miss_the_ash(grid)
                    && grid.advance(LONG_INTERVAL / SoupGrid::STEP)
                {
                    continue;
                }
            }
            if grid.generation().is_multiple_of(TAKE_OFF_INTERVAL) && !grid.is_asleep() {
                if grid.work() > effort.grid_work {
                    break;
                }
                if grid.generation() >= FIRST_REPEAT_CHECK && repeats.has_seen(grid) {
                    return Stop::Repeating;
                }
                flights.take_off(grid);
            }
            if !flights.put_back_if_near(grid) {
                break;
            }
            if !grid.is_asleep() {
                awake_until = grid.generation() + CHECK_INTERVAL;
            }
            if !grid.advance(CHECK_INTERVAL / SoupGrid::STEP) {
                break;
            }
        }
        Stop::Unfinished
    }

    /// Returns the generation that [`Self::run`] has stopped at.
    fn pattern(&self) -> Pattern {
        let generation = self.grid.generation();
        let ships = self.flights.ships.iter().flat_map(|ship| ship.cells_at(generation));
        let cells: Cells = self.grid.cells_within(Area::WORLD).into_iter().chain(ships).collect();
        Pattern { generation, ..Pattern::from(cells).with_rule(self.rule) }
    }
}

/// Notices when the patches that change are as they once were, by Brent's method.
#[derive(Default)]
struct RepeatDetector {
    hash: Option<u64>,
    hashed_at: u64,
}

impl RepeatDetector {
    fn has_seen(&mut self, grid: &SoupGrid) -> bool {
        let hashes = grid
            .changed_patches()
            .map(|patch| FxBuildHasher.hash_one((patch.area().min, patch.own_rows())));
        let hash = Some(hashes.fold(0, u64::wrapping_add));
        let is_repeat = hash == self.hash;
        if grid.generation() >= 2 * self.hashed_at {
            *self = Self { hash, hashed_at: grid.generation() };
        }
        is_repeat
    }
}
