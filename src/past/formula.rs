//! Writes a few generations of a board as clauses, and has the SAT solver fill in the unknown cells.

use std::cell::Cell;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rustc_hash::FxHashMap;

use super::{
    cases::{Case, Fact},
    clock::Clock,
};
use crate::{
    cancel::stop_if_cancelled,
    life::{Cells, Edges, Offset, Pos},
};

/// One generation of the board.
pub struct Layer {
    /// The cells that the solver chooses.
    pub unknown: Cells,
    /// Of the other cells, those that are alive.
    pub known: Cells,
}

/// How the solver guesses. Other guesses lead it to another answer.
#[derive(Clone, Copy, Default)]
pub struct Guessing {
    pub seed: u64,
    /// Whether it first tries some cells alive. Otherwise it first tries each cell dead.
    pub scatters_cells: bool,
}

pub enum Answer {
    /// The live cells of the first layer.
    Found(Cells),
    Impossible,
    OutOfTime,
}

pub struct Formula<'a> {
    solver: Solver<Timer<'a>>,
    edges: Edges,
    /// A literal that is always true.
    yes: Lit,
    /// For each layer, its known live cells, and a literal for each unknown cell.
    layers: Vec<(&'a Cells, FxHashMap<Pos, Lit>)>,
}

impl<'a> Formula<'a> {
    pub fn new(
        layers: &'a [Layer],
        edges: Edges,
        Guessing { seed, scatters_cells }: Guessing,
        clock: Clock<'a>,
    ) -> Self {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        // Rare restarts and few learnt clauses make text several times as quick to solve.
        let options = SolverOpts {
            restart_first: 2000,
            learntsize_factor: 0.01,
            min_learnts_lim: 500,
            rnd_init_act: true,
            random_seed: random.random_range(1..1_000_000).into(),
            ..SolverOpts::default()
        };
        let mut solver = Solver::new(options, Timer { clock, calls: Cell::new(0) });
        let yes = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![yes]);
        let mut literals_for = |cells: &Cells| {
            // The solver tries false first, so a negated variable begins as a live cell.
            let mut literal = || {
                let begins_alive = scatters_cells && random.random_ratio(1, 3);
                Lit::new(solver.new_var_default(), !begins_alive)
            };
            cells.iter().map(|cell| (cell, literal())).collect()
        };
        let layers =
            layers.iter().map(|layer| (&layer.known, literals_for(&layer.unknown))).collect();
        Self { solver, edges, yes, layers }
    }

    /// Returns the literal that says that `cell` is alive.
    fn cell(&self, layer: usize, cell: Pos) -> Lit {
        let (known, unknown) = &self.layers[layer];
        match self.edges.resolve(cell) {
            Some(cell) if let Some(&literal) = unknown.get(&cell) => literal,
            cell => is(self.yes, cell.is_some_and(|cell| known.contains(cell))),
        }
    }

    fn require(&mut self, any_of: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut any_of.into_iter().collect());
    }

    /// Requires that `cells` of the layer after `layer` follow from it, by the rule with these `cases`.
    pub fn require_step(&mut self, layer: usize, cases: &[Case], cells: &Cells) {
        let mut row_sums = FxHashMap::default();
        for cell in cells.iter() {
            stop_if_cancelled();
            let next = self.cell(layer + 1, cell);
            for Case { facts, lives } in cases {
                let mut literal_for = |fact| match fact {
                    Fact::IsAlive(offset) => self.cell(layer, cell + offset),
                    Fact::RowHas { dy, count } => {
                        let middle = cell + Offset::new(0, dy);
                        row_sums.entry(middle).or_insert_with(|| self.row_sum(layer, middle))
                            [count - 1]
                    }
                };
                let other_case = facts.iter().map(|&(fact, holds)| is(literal_for(fact), !holds));
                let clause = Vec::from_iter(other_case.chain([is(next, *lives)]));
                self.require(clause);
            }
        }
    }

    /// Returns literals that say that at least one, two and three cells of a row of three are alive.
    fn row_sum(&mut self, layer: usize, middle: Pos) -> [Lit; 3] {
        let row = [-1, 0, 1].map(|dx| self.cell(layer, middle + Offset::new(dx, 0)));
        // The cells decide these, so the solver need never guess them.
        let at_least = [(); 3].map(|()| Lit::new(self.solver.new_var(lbool::UNDEF, false), true));
        for subset in 1..8_u32 {
            let size = subset.count_ones() as usize;
            let chosen = || (0..3).filter(move |bit| subset >> bit & 1 == 1).map(|bit| row[bit]);
            self.require(chosen().map(|cell| !cell).chain([at_least[size - 1]]));
            self.require(chosen().chain([!at_least[3 - size]]));
        }
        at_least
    }

    /// Rules out one answer.
    pub fn forbid(&mut self, answer: &Cells) {
        let (known, unknown) = &self.layers[0];
        if answer.iter().all(|cell| unknown.contains_key(&cell) || known.contains(cell)) {
            let differs = unknown.iter().map(|(&cell, &alive)| is(alive, !answer.contains(cell)));
            self.require(Vec::from_iter(differs));
        }
    }

    /// Allows at most `limit` live cells among the unknown ones of the first layer.
    pub fn limit_population(&mut self, limit: usize) {
        let mut cells = Vec::from_iter(self.layers[0].1.clone());
        cells.sort_unstable();
        // Each literal is true if at least as many cells as its index have been counted so far.
        let mut reached = vec![!self.yes; limit + 1];
        reached[0] = self.yes;
        for (_, alive) in cells {
            self.require([!alive, !reached[limit]]);
            for count in (1..=limit).rev() {
                let now = Lit::new(self.solver.new_var(lbool::UNDEF, false), true);
                self.require([!reached[count], now]);
                self.require([!alive, !reached[count - 1], now]);
                reached[count] = now;
            }
        }
    }

    pub fn solve(mut self) -> Answer {
        match self.solver.solve_limited(&[]) {
            answer if answer == lbool::TRUE => {
                let (known, unknown) = &self.layers[0];
                let alive =
                    unknown.iter().filter(|own| self.solver.value_lit(*own.1) == lbool::TRUE);
                Answer::Found(alive.map(|(&cell, _)| cell).chain(known.iter()).collect())
            }
            answer if answer == lbool::FALSE => Answer::Impossible,
            _ => Answer::OutOfTime,
        }
    }
}

/// Returns the literal that says that `literal` has `value`.
fn is(literal: Lit, value: bool) -> Lit {
    if value { literal } else { !literal }
}

struct Timer<'a> {
    clock: Clock<'a>,
    calls: Cell<u32>,
}

impl Callbacks for Timer<'_> {
    /// The solver asks at each guess, which is too often to read a browser's clock. It asks twice
    /// before it stops, so the count stands still once time has run out.
    fn stop(&self) -> bool {
        let stops = self.calls.get().is_multiple_of(64) && self.clock.has_run_out();
        self.calls.update(|calls| calls.wrapping_add((!stops).into()));
        stops
    }
}
