//! What would come of adding a piece to a board: it is run with the piece and without.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{
    Census, Emitter, LinearGrowth, Object, ObjectCount, PopulationTrend, changes::ObjectChanges,
    collision::any_may_collide, trend::shortest_period,
};
use crate::life::{Cells, Edges, LimitError, Pattern, Universe};

/// Of an object that is left.
const LONGEST_PERIOD: u64 = 64;
/// Cell-generations for each census.
const CENSUS_EFFORT: u64 = 100_000;
/// For finding the guns, puffers and rakes, as [`LinearGrowth::find`] counts it.
const SOURCE_EFFORT: u64 = 2_000_000;
/// The last generations, in which a reaction that is over must be seen to repeat.
const CALM: usize = 96;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ReactionOutcome {
    /// The piece is an object or a gun, and neither it nor the board disturbs the other.
    Misses {
        travels: bool,
    },
    /// From generation `by` on, the board has just these objects fewer and more than without it.
    Settles {
        by: u64,
        gone: Vec<ObjectCount>,
        come: Vec<ObjectCount>,
        survives: bool,
    },
    /// A stream is involved. These are gone from the board and the piece, each run alone, or new.
    SteadyStream {
        gone: Vec<ObjectCount>,
        come: Vec<ObjectCount>,
    },
    /// These would work on the board or in the piece alone, and no longer do.
    DestroysEmitters(Vec<LinearGrowth>),
    StillChanging,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Foresight {
    pub outcome: ReactionOutcome,
    /// Whether nothing more can happen after `last`.
    pub is_final: bool,
    /// The generations looked ahead, and the last of them.
    pub generations_run: u64,
    pub last_generation: u64,
    /// Every cell that is alive at some time only because of the piece.
    pub path: Cells,
    /// Those that are so in the last generation.
    pub gained: Cells,
    /// Those that are dead then because of it.
    pub lost: Cells,
}

impl Foresight {
    /// The piece takes the place of the cells `erased`. Looks less far than `generations` if that
    /// would take over `effort` steps of a tile.
    pub fn compute(
        board: &Pattern,
        erased: &Cells,
        piece: &Cells,
        generations: u64,
        effort: u64,
    ) -> Result<Self, LimitError> {
        let mut run = Run::new(board, erased, piece);
        while run.age() < generations && run.spent < effort {
            run.advance()?;
        }
        let (without, with) = (run.without.pattern(), run.with.pattern());
        let ending = match run.ending(&without, &with) {
            Some(plain @ (ReactionOutcome::Misses { .. } | ReactionOutcome::Settles { .. })) => {
                plain
            }
            other => {
                run.wreckage(other.is_some()).or(other).unwrap_or(ReactionOutcome::StillChanging)
            }
        };
        Ok(Self {
            is_final: matches!(
                ending,
                ReactionOutcome::Misses { .. } | ReactionOutcome::Settles { .. }
            ) && is_at_rest(&with),
            outcome: ending,
            generations_run: run.age(),
            last_generation: with.generation,
            gained: with.cells.without(&without.cells),
            lost: without.cells.without(&with.cells),
            path: run.path,
        })
    }
}

struct Run {
    without: Universe,
    with: Universe,
    alone: Universe,
    have_met: bool,
    path: Cells,
    spent: u64,
    /// For each generation: the number and a hash of the cells that differ with the piece, and
    /// the population of the piece and of the board, each alone.
    differing: Vec<u64>,
    hashes: Vec<u64>,
    populations: Vec<u64>,
    board_populations: Vec<u64>,
}

impl Run {
    fn new(board: &Pattern, erased: &Cells, piece: &Cells) -> Self {
        let mut with = Universe::new(board);
        with.edit(erased, &piece.clone().into());
        let mut run = Self {
            without: Universe::new(board),
            with,
            alone: Universe::new(&board.with_cells(piece.clone())),
            have_met: false,
            path: Cells::default(),
            spent: 0,
            differing: Vec::new(),
            hashes: Vec::new(),
            populations: Vec::new(),
            board_populations: Vec::new(),
        };
        run.take_notes();
        run
    }

    fn age(&self) -> u64 {
        self.hashes.len() as u64 - 1
    }

    fn advance(&mut self) -> Result<(), LimitError> {
        for universe in [&mut self.without, &mut self.with, &mut self.alone] {
            universe.advance(1)?;
            self.spent += universe.tile_count() as u64;
        }
        self.take_notes();
        Ok(())
    }

    fn take_notes(&mut self) {
        let difference = self.with.live_difference(&self.without);
        let gained = self.with.states_among(&difference).live;
        self.have_met = self.have_met || gained != difference || gained != self.alone.live_cells();
        self.path.add(&gained);
        self.differing.push(difference.population());
        self.hashes.push(FxBuildHasher.hash_one(&difference));
        self.populations.push(self.alone.live_count());
        self.board_populations.push(self.without.live_count());
    }

    fn ending(&self, without: &Pattern, with: &Pattern) -> Option<ReactionOutcome> {
        let half = self.hashes.len() / 2;
        let grows = |series: &[u64]| {
            PopulationTrend::find(series, half).is_some_and(|trend| trend.min_gain() > 0)
        };
        let is_source = grows(&self.populations);
        let is_object = 2 * shortest_period(&self.populations) <= self.age();
        if !self.have_met && (is_source || is_object) {
            let travels = is_source
                || Census::take(&self.alone.pattern(), LONGEST_PERIOD, CENSUS_EFFORT)
                    .spaceships()
                    .count()
                    > 0;
            return Some(ReactionOutcome::Misses { travels });
        }
        if is_source || grows(&self.differing) {
            return PopulationTrend::find(&self.differing, half)
                .map(|_| self.steady(without, with));
        }
        PopulationTrend::find(&self.differing, CALM)
            .or_else(|| PopulationTrend::find(&self.differing, half))?;
        let changes = ObjectChanges::between(without, with, LONGEST_PERIOD, CENSUS_EFFORT);
        let foretells = |&(age, &hash): &(usize, &u64)| {
            let generation = with.generation - self.age() + age as u64;
            let [gone, come] = [&changes.removed, &changes.added]
                .map(|side| side.cells_at(generation, with.edges));
            FxBuildHasher.hash_one(gone.symmetric_difference(&come)) == hash
        };
        let notes: Vec<_> = self.hashes.iter().enumerate().collect();
        let unsettled = notes.partition_point(|note| !foretells(note)) as u64;
        (changes.explains_all_cells() && unsettled < self.age()).then(|| ReactionOutcome::Settles {
            by: with.generation - self.age() + unsettled,
            gone: changes.removed.counts(),
            come: changes.added.counts(),
            survives: is_object
                && changes.added.cells_at(with.generation, with.edges) == self.alone.live_cells(),
        })
    }

    /// Searching chaos for machines is slow, so it is left out unless the difference `is_steady`.
    fn wreckage(&self, is_steady: bool) -> Option<ReactionOutcome> {
        let sides = [(&self.without, &self.board_populations), (&self.alone, &self.populations)];
        let regular = sides.into_iter().filter(|(_, populations)| {
            self.have_met
                && (is_steady
                    || PopulationTrend::find(populations, populations.len() / 2).is_some())
        });
        let sources =
            regular.flat_map(|(side, _)| Emitter::find_all(&side.pattern(), SOURCE_EFFORT));
        let Pattern { cells, edges, generation, .. } = self.with.pattern();
        let is_alive = |cell| edges.resolve(cell).is_some_and(|at| cells.contains(at));
        let wrecks: Vec<_> = sources
            .filter(|own| !own.is_present(generation, is_alive))
            .map(|own| own.growth)
            .collect();
        (!wrecks.is_empty()).then_some(ReactionOutcome::DestroysEmitters(wrecks))
    }

    fn steady(&self, without: &Pattern, with: &Pattern) -> ReactionOutcome {
        let objects = |board: &Pattern, others: &Cells| {
            let mut census = Census::take(board, 4, u64::MAX);
            let is_among = |object: &Object| {
                let mut cells =
                    object.cells_at(board.generation).filter_map(|at| board.edges.resolve(at));
                cells.all(|cell| others.contains(cell))
            };
            census.objects.retain(|object| !is_among(object));
            census
        };
        let alone = self.alone.pattern();
        let (mut gone, mut either) = (objects(without, &with.cells), without.cells.clone());
        gone.objects.extend(objects(&alone, &with.cells).objects);
        either.add(&alone.cells);
        ReactionOutcome::SteadyStream { gone: gone.counts(), come: objects(with, &either).counts() }
    }
}

fn is_at_rest(board: &Pattern) -> bool {
    if board.cells.population() > CENSUS_EFFORT / 4 {
        return false;
    }
    let census = Census::take(board, LONGEST_PERIOD, CENSUS_EFFORT);
    let may_lap = board.edges != Edges::OPEN && census.spaceships().next().is_some();
    census.changing_cells == 0 && !may_lap && !any_may_collide(&census.objects, board.generation)
}
