//! Predicts what would come of adding a piece, such as a stamp, to a board.
//!
//! Three universes run side by side: the board with the piece, the board without it, and the piece
//! alone. The differences between them give the result.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{
    Census, Emitter, LinearGrowth, Object, ObjectCount, PopulationTrend, changes::ObjectChanges,
    collision::any_may_collide, trend::shortest_period,
};
use crate::life::{Cells, Edges, LimitError, Pattern, Universe};

/// The longest period of a resulting object that is recognised.
const MAX_PERIOD: u64 = 64;
/// The cell-generations that each census may follow.
const CENSUS_EFFORT: u64 = 100_000;
/// The effort for finding guns, puffers and rakes, as [`LinearGrowth::find`] counts it.
const EMITTER_EFFORT: u64 = 2_000_000;
/// The number of final generations in which a finished reaction must be seen to repeat.
const SETTLED_WINDOW: usize = 96;

/// How the reaction between the piece and the board ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ReactionOutcome {
    /// The piece is an object or an emitter, and neither it nor the board disturbs the other.
    Misses {
        /// Whether the piece holds a spaceship or an emitter.
        travels: bool,
    },
    /// From generation `since` on, the piece's only effect is that the objects in `removed` are missing
    /// and those in `added` are new.
    Settles {
        since: u64,
        removed: Vec<ObjectCount>,
        added: Vec<ObjectCount>,
        /// Whether the new objects are exactly the piece, as it would be had it run alone.
        survives: bool,
    },
    /// A stream of spaceships keeps the reaction going. Compared with the board and the piece each
    /// run alone, the objects in `removed` are missing and those in `added` are new.
    SteadyStream {
        removed: Vec<ObjectCount>,
        added: Vec<ObjectCount>,
    },
    /// These emitters work on the board or in the piece alone, but not once the two are together.
    DestroysEmitters(Vec<LinearGrowth>),
    StillChanging,
}

impl ReactionOutcome {
    fn is_over(&self) -> bool {
        matches!(self, Self::Misses { .. } | Self::Settles { .. })
    }
}

/// The predicted effect of adding a piece to a board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Foresight {
    pub outcome: ReactionOutcome,
    /// Whether nothing more can happen after `last_generation`.
    pub is_final: bool,
    pub generations_run: u64,
    pub last_generation: u64,
    /// Every cell that is alive at some time only because of the piece.
    pub path: Cells,
    /// The cells that are alive in the last generation only because of the piece.
    pub gained: Cells,
    /// The cells that are dead in the last generation only because of the piece.
    pub lost: Cells,
}

impl Foresight {
    /// Predicts the effect of replacing the cells `erased` with `piece`. The run stops after
    /// `generations`, or sooner once it has spent `effort`: one tile's generation costs 1.
    pub fn compute(
        board: &Pattern,
        erased: &Cells,
        piece: &Cells,
        generations: u64,
        effort: u64,
    ) -> Result<Self, LimitError> {
        let mut run = ReactionRun::new(board, erased, piece);
        while run.age() < generations && run.effort_spent < effort {
            run.advance()?;
        }
        let without_piece = run.without_piece.pattern();
        let with_piece = run.with_piece.pattern();
        let outcome = match run.outcome(&without_piece, &with_piece) {
            Some(outcome) if outcome.is_over() => outcome,
            steady => {
                let is_steady = steady.is_some();
                run.destroyed_emitters(is_steady)
                    .or(steady)
                    .unwrap_or(ReactionOutcome::StillChanging)
            }
        };
        Ok(Self {
            is_final: outcome.is_over() && is_at_rest(&with_piece),
            outcome,
            generations_run: run.age(),
            last_generation: with_piece.generation,
            gained: with_piece.live().without(&without_piece.live()),
            lost: without_piece.live().without(&with_piece.live()),
            path: run.path,
        })
    }
}

/// The three universes, and a record of how they have differed.
struct ReactionRun {
    without_piece: Universe,
    with_piece: Universe,
    piece_alone: Universe,
    /// Whether the piece and the board have affected each other yet.
    have_met: bool,
    path: Cells,
    effort_spent: u64,
    /// For each generation, the number of cells that differ with and without the piece.
    differing: Vec<u64>,
    /// For each generation, a hash of the cells that differ.
    hashes: Vec<u64>,
    /// For each generation, the number of live cells in the piece alone.
    piece_populations: Vec<u64>,
    /// For each generation, the number of live cells on the board alone.
    board_populations: Vec<u64>,
}

impl ReactionRun {
    fn new(board: &Pattern, erased: &Cells, piece: &Cells) -> Self {
        let mut with_piece = Universe::new(board);
        with_piece.edit(erased, &piece.clone().into());
        let mut run = Self {
            without_piece: Universe::new(board),
            with_piece,
            piece_alone: Universe::new(&board.with_cells(piece.clone())),
            have_met: false,
            path: Cells::default(),
            effort_spent: 0,
            differing: Vec::new(),
            hashes: Vec::new(),
            piece_populations: Vec::new(),
            board_populations: Vec::new(),
        };
        run.record_generation();
        run
    }

    fn age(&self) -> u64 {
        self.hashes.len() as u64 - 1
    }

    fn advance(&mut self) -> Result<(), LimitError> {
        for universe in [&mut self.without_piece, &mut self.with_piece, &mut self.piece_alone] {
            universe.advance(1)?;
            self.effort_spent += universe.tile_count() as u64;
        }
        self.record_generation();
        Ok(())
    }

    fn record_generation(&mut self) {
        let difference = self.with_piece.live_difference(&self.without_piece);
        let gained = self.with_piece.states_among(&difference).live;
        self.have_met =
            self.have_met || gained != difference || gained != self.piece_alone.live_cells();
        self.path.add(&gained);
        self.differing.push(difference.population());
        self.hashes.push(FxBuildHasher.hash_one(&difference));
        self.piece_populations.push(self.piece_alone.live_count());
        self.board_populations.push(self.without_piece.live_count());
    }

    /// Classifies the reaction from the final boards. Returns `None` if it is still irregular.
    fn outcome(&self, without_piece: &Pattern, with_piece: &Pattern) -> Option<ReactionOutcome> {
        let half = self.hashes.len() / 2;
        let grows = |series: &[u64]| {
            PopulationTrend::find(series, half).is_some_and(|trend| trend.min_gain() > 0)
        };
        let is_emitter = grows(&self.piece_populations);
        let is_object = 2 * shortest_period(&self.piece_populations) <= self.age();
        if !self.have_met && (is_emitter || is_object) {
            let travels = is_emitter
                || Census::take(&self.piece_alone.pattern(), MAX_PERIOD, CENSUS_EFFORT)
                    .spaceships()
                    .count()
                    > 0;
            return Some(ReactionOutcome::Misses { travels });
        }
        if is_emitter || grows(&self.differing) {
            return PopulationTrend::find(&self.differing, half)
                .map(|_| self.steady_stream(without_piece, with_piece));
        }
        PopulationTrend::find(&self.differing, SETTLED_WINDOW)
            .or_else(|| PopulationTrend::find(&self.differing, half))?;
        let changes = ObjectChanges::between(without_piece, with_piece, MAX_PERIOD, CENSUS_EFFORT);
        let is_explained = |&(age, &hash): &(usize, &u64)| {
            let generation = with_piece.generation - self.age() + age as u64;
            let [removed, added] = [&changes.removed, &changes.added]
                .map(|side| side.cells_at(generation, with_piece.edges));
            FxBuildHasher.hash_one(removed.symmetric_difference(&added)) == hash
        };
        // The reaction was over from the first generation whose difference these objects explain.
        let records: Vec<_> = self.hashes.iter().enumerate().collect();
        let unsettled = records.partition_point(|record| !is_explained(record)) as u64;
        (changes.explains_all_cells() && unsettled < self.age()).then(|| ReactionOutcome::Settles {
            since: with_piece.generation - self.age() + unsettled,
            removed: changes.removed.counts(),
            added: changes.added.counts(),
            survives: is_object
                && changes.added.cells_at(with_piece.generation, with_piece.edges)
                    == self.piece_alone.live_cells(),
        })
    }

    /// Returns the emitters that the reaction has destroyed, if any. Searching a chaotic universe
    /// for emitters is slow, so it is skipped unless the reaction `is_steady`.
    fn destroyed_emitters(&self, is_steady: bool) -> Option<ReactionOutcome> {
        let sides = [
            (&self.without_piece, &self.board_populations),
            (&self.piece_alone, &self.piece_populations),
        ];
        let regular = sides.into_iter().filter(|(_, populations)| {
            self.have_met
                && (is_steady
                    || PopulationTrend::find(populations, populations.len() / 2).is_some())
        });
        let emitters =
            regular.flat_map(|(side, _)| Emitter::find_all(&side.pattern(), EMITTER_EFFORT));
        let cells = self.with_piece.live_cells();
        let edges = self.with_piece.ruleset().edges;
        let generation = self.with_piece.generation();
        let is_alive = |cell| edges.resolve(cell).is_some_and(|at| cells.contains(at));
        let destroyed: Vec<_> = emitters
            .filter(|emitter| !emitter.is_present(generation, is_alive))
            .map(|emitter| emitter.growth)
            .collect();
        (!destroyed.is_empty()).then_some(ReactionOutcome::DestroysEmitters(destroyed))
    }

    fn steady_stream(&self, without_piece: &Pattern, with_piece: &Pattern) -> ReactionOutcome {
        let piece_alone = self.piece_alone.pattern();
        let mut removed = objects_missing_from(without_piece, &with_piece.live());
        removed.objects.extend(objects_missing_from(&piece_alone, &with_piece.live()).objects);
        let mut undisturbed = without_piece.live().into_owned();
        undisturbed.add(&piece_alone.live());
        let added = objects_missing_from(with_piece, &undisturbed);
        ReactionOutcome::SteadyStream { removed: removed.counts(), added: added.counts() }
    }
}

/// Returns the objects on `board`, with periods up to 4, that are not wholly among `others`.
fn objects_missing_from(board: &Pattern, others: &Cells) -> Census {
    let mut census = Census::take(board, 4, u64::MAX);
    let is_among = |object: &Object| {
        let mut cells = object.cells_at(board.generation).filter_map(|at| board.edges.resolve(at));
        cells.all(|cell| others.contains(cell))
    };
    census.objects.retain(|object| !is_among(object));
    census
}

/// Returns whether `board` is known to hold only objects that will never collide.
fn is_at_rest(board: &Pattern) -> bool {
    if board.live().population() > CENSUS_EFFORT / 4 {
        return false;
    }
    let census = Census::take(board, MAX_PERIOD, CENSUS_EFFORT);
    let may_reach_edge = board.edges != Edges::OPEN && census.spaceships().next().is_some();
    census.changing_cells == 0
        && !may_reach_edge
        && !any_may_collide(&census.objects, board.generation)
}
