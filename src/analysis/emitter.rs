//! Finds the emitters on a board: its guns, puffers and rakes.
//!
//! Each group of changing cells is run alone, so an emitter is recognised whatever becomes of its
//! output on the real board.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{
    Census, Cycle, LinearGrowth, Object, collision::Velocity, cycle::generations_of,
    lineage::Lineage,
};
use crate::life::{Area, Cells, Edges, Offset, Pattern, Pos, Universe};

/// The numbers of generations after which cells are grouped by their influence on each other.
const HORIZONS: [u64; 4] = [32, 64, 128, 256];
/// Anything that the output meets within this many generations counts as part of the emitter.
const ATTACHMENT_TIME: u64 = 32;
/// The cell-generations that one census or lineage may follow.
const CENSUS_EFFORT: u64 = 1_000_000;
/// The most sample cells that are kept for each phase.
const MAX_SAMPLES: usize = 12;

/// A gun, a puffer or a rake, at its position on a board.
#[derive(Serialize, Deserialize)]
pub struct Emitter {
    /// The name that is shown. It starts empty, because this module cannot see the pattern library.
    pub label: String,
    pub growth: LinearGrowth,
    /// One phase of the emitter, without its output.
    pub core: Pattern,
    bounds: Area,
    /// For each phase, a few cells that have just been born. [`Self::is_present`] looks for them.
    sample_cells: Vec<Vec<Pos>>,
}

/// An emitter that has been found, and that a longer horizon may replace with a larger one.
struct EmitterCandidate {
    emitter: Emitter,
    /// Any cell of the group that the emitter was found in.
    cell: Pos,
    horizon: u64,
}

impl EmitterCandidate {
    /// Returns whether the horizon was too short to have shown all the emitter's parts.
    fn may_be_incomplete(&self) -> bool {
        self.horizon < self.emitter.growth.cycle.period + ATTACHMENT_TIME
    }
}

impl Emitter {
    /// Finds the emitters on `board`, group by group. `effort` is as for [`LinearGrowth::find`].
    pub fn find_all(board: &Pattern, mut effort: u64) -> Vec<Self> {
        let mut census = Census::take(board, 4, u64::MAX);
        let now = board.generation;
        let changing = board.live().without(&census.cells_at(now, board.edges));
        // Old output, which may be most of the board, is left out.
        let near = board.edges.tiles_around(&changing, 32);
        let is_near = |cell| board.edges.resolve(cell).is_some_and(|at| near.contains(at));
        census.objects.retain(|object| !object.cells_at(now).any(is_near));
        let board = &board.with_cells(board.live().without(&census.cells_at(now, board.edges)));

        let mut lineage = Lineage::by_influence(board);
        let mut elapsed = 0;
        let mut census_effort_spent = 0;
        let mut found: Vec<EmitterCandidate> = Vec::new();
        let mut tried = Vec::new();
        for horizon in HORIZONS.into_iter().filter(|_| !changing.is_empty()) {
            while elapsed < horizon
                && census_effort_spent < CENSUS_EFFORT
                && lineage.advance().is_ok()
            {
                elapsed += 1;
                census_effort_spent += lineage.population();
            }
            for group in lineage.groups() {
                let key = (group[0], group.len());
                if effort == 0
                    || !group.iter().any(|&cell| changing.contains(cell))
                    || tried.contains(&key)
                {
                    continue;
                }
                tried.push(key);
                let cells: Cells = group.into_iter().collect();
                let inside: Vec<_> =
                    (0..found.len()).filter(|&at| cells.contains(found[at].cell)).collect();
                if inside.len() > 1 || !inside.iter().all(|&at| found[at].may_be_incomplete()) {
                    continue;
                }
                let alone = board.with_cells_on_plane(cells);
                let width = alone
                    .live()
                    .bounds()
                    .map_or(0, |area| (area.max - area.min).chebyshev_length());
                let generations = 12 * horizon + 10 * width as u64 + 300;
                if let Some(emitter) = Self::find(&alone, generations, &mut effort)
                    && emitter.is_present(board.generation, |cell| board.live().contains(cell))
                {
                    inside.into_iter().for_each(|at| drop(found.swap_remove(at)));
                    found.push(EmitterCandidate { emitter, cell: key.0, horizon });
                }
            }
        }
        found.into_iter().map(|candidate| candidate.emitter).collect()
    }

    /// Returns the emitter that `pattern` as a whole is, or turns into within `generations`.
    pub fn find(pattern: &Pattern, generations: u64, effort: &mut u64) -> Option<Self> {
        let growth = LinearGrowth::find(pattern, generations, effort)?;
        let core = core_of(&growth)?;
        let bounds = core.live().bounds()?;
        let cycle = growth.cycle;
        let mut before = core.live().into_owned();
        let phases = (1..=cycle.period).zip(generations_of(&core).skip(1)).map(|(time, cells)| {
            let area = bounds.moved(cycle.displacement_after(time as i64));
            let born = cells.without(&before).within(area).iter().collect();
            before = cells;
            choose_samples(born, area.min, cycle)
        });
        Some(Self { label: String::new(), sample_cells: phases.collect(), growth, core, bounds })
    }

    /// Returns whether the emitter is running in `generation`, on the board that `is_alive` reads.
    pub fn is_present(&self, generation: u64, is_alive: impl Fn(Pos) -> bool) -> bool {
        let (phase, offset) = self.phase_and_offset(generation.wrapping_sub(1));
        let sample_cells = &self.sample_cells[phase];
        // A majority is enough, because a pattern file often leaves out the sparks.
        2 * sample_cells.iter().filter(|&&cell| is_alive(cell + offset)).count()
            > sample_cells.len()
    }

    /// Returns the core's bounding box in `generation`, give or take a spark.
    pub fn area_at(&self, generation: u64) -> Area {
        let (phase, offset) = self.phase_and_offset(generation);
        self.bounds.moved(offset + self.growth.cycle.displacement_after(phase as i64))
    }

    /// Returns the phase in `generation`, and how far the core had moved when that period began.
    pub fn phase_and_offset(&self, generation: u64) -> (usize, Offset) {
        self.growth.cycle.phase_and_offset(generation.wrapping_sub(self.core.generation))
    }

    /// Returns the cells of the core in `generation`.
    pub fn cells_at(&self, generation: u64) -> Cells {
        let (phase, offset) = self.phase_and_offset(generation);
        let cells = generations_of(&self.core).nth(phase).unwrap_or_default().moved(offset);
        let area = self.area_at(generation);
        let now = Pattern { generation, ..self.core.with_cells(cells) };
        let mut output = Census::take(&now, self.growth.longest_emitted_period(), CENSUS_EFFORT);
        let is_clear =
            |object: &Object| object.envelope_at(generation).intersection(area).is_none();
        output.objects.retain(|object| is_clear(object) && !moves_with_core(object, &self.growth));
        now.live().without(&output.cells_at(generation, Edges::OPEN))
    }
}

/// Picks a few of the cells just `born` in a core whose top-left cell is `corner`. A moving core's
/// front is preferred, because it is there from the start, before any exhaust has built up.
fn choose_samples(mut born: Vec<Pos>, corner: Pos, cycle: Cycle) -> Vec<Pos> {
    let Offset { dx, dy } = cycle.displacement;
    let distance_ahead = |cell: Pos| (cell - corner).dx * dx + (cell - corner).dy * dy;
    born.sort_by_key(|&cell| (-distance_ahead(cell), FxBuildHasher.hash_one(cell)));
    born.truncate(MAX_SAMPLES.min(born.len().div_ceil(if cycle.moves() { 2 } else { 1 })));
    born
}

fn moves_with_core(object: &Object, growth: &LinearGrowth) -> bool {
    Velocity::of(object.cycle()) == Velocity::of(growth.cycle)
}

/// Returns the growing board without the objects that leave the core for good, and without
/// bystanders, which keep pace with the core but never interact with it.
fn core_of(growth: &LinearGrowth) -> Option<Pattern> {
    let board = &growth.board;
    let now = board.generation;
    let census = Census::take(board, growth.longest_emitted_period().max(64), CENSUS_EFFORT);
    let active = board.live().without(&census.cells_at(now, Edges::OPEN)).bounds()?;
    let mut later = Universe::new(board);
    later
        .advance(4 * (active.max - active.min).chebyshev_length() as u64 + 2 * growth.cycle.period)
        .ok()?;
    let survives =
        |object: &Object| object.cells_at(later.generation()).all(|cell| later.is_alive(cell));
    let mut bystanders = Census::default();
    let mut leaving = Census::default();
    (bystanders.objects, leaving.objects) = census
        .objects
        .into_iter()
        .filter(survives)
        .partition(|object| moves_with_core(object, growth));
    let core = board.with_cells(board.live().without(&leaving.cells_at(now, Edges::OPEN)));
    for (time, cells) in (now..=now + growth.cycle.period).zip(generations_of(&core)) {
        if bystanders.objects.is_empty() {
            break;
        }
        let rest = cells.symmetric_difference(&bystanders.cells_at(time, Edges::OPEN));
        bystanders
            .objects
            .retain(|object| rest.within(object.envelope_at(time).grown(2)).is_empty());
    }
    Some(core.with_cells(core.live().without(&bystanders.cells_at(now, Edges::OPEN))))
}
