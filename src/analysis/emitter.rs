//! The guns, puffers and rakes on a board. Each group of restless cells is run by itself, so one
//! is known whatever becomes of its output.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{
    Census, LinearGrowth, Object, collision::Velocity, cycle::generations_of, lineage::Lineage,
};
use crate::life::{Area, Cells, Edges, Offset, Pattern, Pos, Universe};

/// For how long cells are followed, to see which belong together.
const HORIZONS: [u64; 4] = [32, 64, 128, 256];
/// What the output meets within so many generations counts as a part of its source.
const MUZZLE: u64 = 32;
/// Cell-generations that are followed.
const CENSUS_EFFORT: u64 = 1_000_000;
const WITNESSES: usize = 12;

#[derive(Serialize, Deserialize)]
pub struct Emitter {
    /// What it is called. Empty until someone who knows the library says.
    pub label: String,
    pub growth: LinearGrowth,
    /// One phase, without what it has given off.
    pub core: Pattern,
    bounds: Area,
    /// For each phase, a few cells that have just been born.
    witnesses: Vec<Vec<Pos>>,
}

impl Emitter {
    /// Searches `board` part by part, within `effort` as [`LinearGrowth::find`] counts it.
    pub fn find_all(board: &Pattern, mut effort: u64) -> Vec<Self> {
        let (mut census, now) = (Census::take(board, 4, u64::MAX), board.generation);
        let restless = board.cells.without(&census.cells_at(now, board.edges));
        // Old output, which may be most of the board, is left out.
        let near = board.edges.tiles_around(&restless, 32);
        let is_near = |cell| board.edges.resolve(cell).is_some_and(|at| near.contains(at));
        census.objects.retain(|object| !object.cells_at(now).any(is_near));
        let board = &board.with_cells(board.cells.without(&census.cells_at(now, board.edges)));

        let (mut lineage, mut looked, mut followed) = (Lineage::new(board, 2), 0, 0);
        // With each, a cell of its group and the horizon that it was found at.
        let mut found: Vec<(Self, Pos, u64)> = Vec::new();
        let mut tried = Vec::new();
        for horizon in HORIZONS.into_iter().filter(|_| !restless.is_empty()) {
            while looked < horizon && followed < CENSUS_EFFORT && lineage.advance().is_ok() {
                (looked, followed) = (looked + 1, followed + lineage.population());
            }
            for group in lineage.groups() {
                let key = (group[0], group.len());
                if effort == 0
                    || !group.iter().any(|&cell| restless.contains(cell))
                    || tried.contains(&key)
                {
                    continue;
                }
                tried.push(key);
                let cells: Cells = group.into_iter().collect();
                let inside: Vec<_> =
                    (0..found.len()).filter(|&at| cells.contains(found[at].1)).collect();
                let is_open = |at: usize| found[at].2 < found[at].0.growth.cycle.period + MUZZLE;
                if inside.len() > 1 || !inside.iter().all(|&at| is_open(at)) {
                    continue;
                }
                let alone = Pattern { edges: Edges::OPEN, ..board.with_cells(cells) };
                let width =
                    alone.cells.bounds().map_or(0, |area| (area.max - area.min).chebyshev_length());
                let generations = 12 * horizon + 10 * width as u64 + 300;
                let source = Self::find(&alone, generations, &mut effort);
                if let Some(source) = source.filter(|source| {
                    source.is_present(board.generation, |cell| board.cells.contains(cell))
                }) {
                    inside.into_iter().for_each(|at| drop(found.swap_remove(at)));
                    found.push((source, key.0, horizon));
                }
            }
        }
        found.into_iter().map(|(source, ..)| source).collect()
    }

    /// What `pattern` as a whole is, or turns into.
    pub fn find(pattern: &Pattern, generations: u64, effort: &mut u64) -> Option<Self> {
        let growth = LinearGrowth::find(pattern, generations, effort)?;
        let core = core_of(&growth)?;
        let (bounds, cycle) = (core.cells.bounds()?, growth.cycle);
        let mut before = core.cells.clone();
        let phases = (1..=cycle.period).zip(generations_of(&core).skip(1)).map(|(time, cells)| {
            let area = bounds.moved(cycle.displacement_after(time as i64));
            let mut born: Vec<Pos> = cells.without(&before).within(area).iter().collect();
            before = cells;
            // The front is there from the start, before any exhaust has built up behind it.
            let along = |cell: Pos| {
                (cell - area.min).dx * cycle.displacement.dx
                    + (cell - area.min).dy * cycle.displacement.dy
            };
            born.sort_by_key(|&cell| (-along(cell), FxBuildHasher.hash_one(cell)));
            born.truncate(WITNESSES.min(born.len().div_ceil(if cycle.moves() { 2 } else { 1 })));
            born
        });
        Some(Self { label: String::new(), witnesses: phases.collect(), growth, core, bounds })
    }

    /// Whether it is there in `generation`, on a board whose cells `is_alive` tells.
    pub fn is_present(&self, generation: u64, is_alive: impl Fn(Pos) -> bool) -> bool {
        let (phase, place) = self.phase_and_offset(generation.wrapping_sub(1));
        let witnesses = &self.witnesses[phase];
        // A file often leaves out the sparks.
        2 * witnesses.iter().filter(|&&cell| is_alive(cell + place)).count() > witnesses.len()
    }

    /// Where its core is, give or take a spark.
    pub fn area_at(&self, generation: u64) -> Area {
        let (phase, place) = self.phase_and_offset(generation);
        self.bounds.moved(place + self.growth.cycle.displacement_after(phase as i64))
    }

    /// The phase, and the way that it has come by the start of that period.
    pub fn phase_and_offset(&self, generation: u64) -> (usize, Offset) {
        self.growth.cycle.phase_and_offset(generation.wrapping_sub(self.core.generation))
    }

    /// The cells of its core in `generation`.
    pub fn cells_at(&self, generation: u64) -> Cells {
        let (phase, place) = self.phase_and_offset(generation);
        let cells = generations_of(&self.core).nth(phase).unwrap_or_default().moved(place);
        let (area, now) =
            (self.area_at(generation), Pattern { generation, ..self.core.with_cells(cells) });
        let mut output = Census::take(&now, self.growth.longest_emitted_period(), CENSUS_EFFORT);
        let is_clear =
            |object: &Object| object.envelope_at(generation).intersection(area).is_none();
        output.objects.retain(|object| is_clear(object) && !keeps_up(object, &self.growth));
        now.cells.without(&output.cells_at(generation, Edges::OPEN))
    }
}

fn keeps_up(object: &Object, growth: &LinearGrowth) -> bool {
    Velocity::of(object.cycle()) == Velocity::of(growth.cycle)
}

/// The board without the objects that get away from the core for good, or that only lie near it.
fn core_of(growth: &LinearGrowth) -> Option<Pattern> {
    let (board, now) = (&growth.board, growth.board.generation);
    let free = Census::take(board, growth.longest_emitted_period().max(64), CENSUS_EFFORT);
    let active = board.cells.without(&free.cells_at(now, Edges::OPEN)).bounds()?;
    let mut later = Universe::new(board);
    later
        .advance(4 * (active.max - active.min).chebyshev_length() as u64 + 2 * growth.cycle.period)
        .ok()?;
    let lasts =
        |object: &Object| object.cells_at(later.generation()).all(|cell| later.is_alive(cell));
    let (mut bystanders, mut leaving) = (Census::default(), Census::default());
    (bystanders.objects, leaving.objects) =
        free.objects.into_iter().filter(lasts).partition(|object| keeps_up(object, growth));
    let core = board.with_cells(board.cells.without(&leaving.cells_at(now, Edges::OPEN)));
    for (time, cells) in (now..=now + growth.cycle.period).zip(generations_of(&core)) {
        if bystanders.objects.is_empty() {
            break;
        }
        let rest = cells.symmetric_difference(&bystanders.cells_at(time, Edges::OPEN));
        bystanders.objects.retain(|own| rest.within(own.envelope_at(time).grown(2)).is_empty());
    }
    Some(Pattern { cells: core.cells.without(&bystanders.cells_at(now, Edges::OPEN)), ..core })
}
