//! Chooses the cells that may have been alive, and says what a failure has proved.

use std::time::Duration;

use super::{
    cases::{Case, cases_of},
    clock::Clock,
    error::NoPast,
    formula::{Answer, Formula, Guessing, Layer},
};
use crate::life::{Area, Cells, Edges, MemoryLimit, Pattern, Universe};

pub const TIME_LIMIT: Duration = Duration::from_secs(30);
/// A narrower margin leaves so few pasts that they take longer to find.
pub(super) const FIRST_MARGIN: u64 = 3;
/// The search goes no further on a board without an end.
pub(super) const WIDEST_OPEN_MARGIN: u64 = 8;
/// The most cells, summed over the generations, that a formula may have.
pub(super) const MAX_CELLS: u64 = 40_000;
/// About what the solver needs for one clause, with what it learns.
const BYTES_PER_CLAUSE: u64 = 100;
const CLAUSES_PER_ROW_SUM: u64 = 14;

pub struct Search {
    pub(super) present: Cells,
    /// An empty board with the rule, the edges and the generation of the past.
    blank: Pattern,
    /// The cases for each step. They differ only under a rule whose background flashes.
    steps: Vec<Vec<Case>>,
    max_cells: u64,
}

impl Search {
    /// Prepares to look for what `present` was, so many `generations` ago.
    pub fn new(present: Pattern, generations: u64, limit: MemoryLimit) -> Result<Self, NoPast> {
        let present = present.without_marks();
        let rule = present.rule;
        if !rule.is_two_state_life_like() {
            return Err(NoPast::ManyStates);
        }
        // Before generation 0, only the phase of a flashing background has to be right.
        let phase =
            u64::from(rule.background_alternates() && (present.generation ^ generations) & 1 == 1);
        let generation = present.generation.checked_sub(generations).unwrap_or(phase);
        let steps = (generation..generation + generations)
            .map(|generation| cases_of(rule.for_stored_cells(generation)));
        let steps = Vec::from_iter(steps);
        let clauses = steps.iter().map(Vec::len).max().unwrap_or(0) as u64 + CLAUSES_PER_ROW_SUM;
        let max_cells = MAX_CELLS.min(limit.working_bytes() / (clauses * BYTES_PER_CLAUSE));
        if present.population() > max_cells.into() {
            return Err(NoPast::TooLarge(max_cells));
        }
        let blank = Pattern { generation, ..present.with_cells(Cells::default()) };
        Ok(Self { present: present.into_live(), blank, steps, max_cells })
    }

    /// Returns a past that is none of the `rejected` ones.
    pub fn find(&self, rejected: &[Cells], clock: Clock) -> Result<Pattern, NoPast> {
        let mut none_within = None;
        let mut margin = FIRST_MARGIN;
        loop {
            let (answer, is_widest) = match self.try_margin(margin, rejected, clock) {
                Err(NoPast::TooLarge(_)) if margin > FIRST_MARGIN => break,
                tried => tried?,
            };
            match answer {
                Answer::Found(past) => return self.checked(self.pruned(past, rejected, clock)?),
                Answer::Impossible => none_within = Some(margin),
                Answer::OutOfTime => {}
            }
            if is_widest || clock.has_run_out() {
                break;
            }
            margin = (margin + 1).next_power_of_two();
        }
        Err(match none_within {
            Some(margin) if !clock.has_run_out() => {
                NoPast::NoneWithin { margin, has_others: !rejected.is_empty() }
            }
            _ => NoPast::GaveUp { seconds: clock.elapsed().as_secs(), none_within },
        })
    }

    /// Looks for a past within `margin`, and also says whether that is the widest margin to try. It
    /// fails if it proves that no margin would do.
    fn try_margin(
        &self,
        margin: u64,
        rejected: &[Cells],
        clock: Clock,
    ) -> Result<(Answer, bool), NoPast> {
        let edges = self.blank.edges;
        // An empty board's other pasts have to be somewhere.
        let middle = Cells::from_iter([edges.area().centre()]);
        let region =
            self.grown(if self.present.is_empty() { &middle } else { &self.present }, margin)?;
        let (layers, changed) = self.layers_from(&region, &Cells::default(), &self.present)?;
        let board = edges.finite_area();
        let is_whole_board =
            board.is_some_and(|board| board.size().cell_count() == region.population().into());
        let is_widest = is_whole_board || board.is_none() && margin >= WIDEST_OPEN_MARGIN;

        let guessing =
            Guessing { seed: margin + 1000 * rejected.len() as u64, scatters_cells: false };
        let own_clock = clock.share(if is_widest { 1 } else { 2 });
        let mut formula = self.formula(&layers, &changed, guessing, own_clock);
        rejected.iter().for_each(|past| formula.forbid(past));
        match formula.solve() {
            Answer::Impossible if is_whole_board && !rejected.is_empty() => Err(NoPast::NoOther),
            Answer::Impossible
                if is_whole_board || rejected.is_empty() && self.is_orphan(&region, clock) =>
            {
                let generations = self.steps.len() as u64;
                Err(NoPast::Impossible { generations, has_edges: edges != Edges::OPEN })
            }
            answer => Ok((answer, is_widest)),
        }
    }

    /// Returns a past that is found part by part, which is far quicker than all at once. A part
    /// should follow its neighbour in `parts`. It may fail although there is a past.
    pub fn find_in_parts(&self, parts: &[Cells], clock: Clock) -> Option<Pattern> {
        let mut past = Cells::default();
        let mut done = Cells::default();
        for part in parts {
            done.add(part);
            past = self.extended(&past, &done, part.bounds()?, clock)?;
        }
        self.checked(past).ok()
    }

    /// Changes `past` around `area`, so that it becomes `present`.
    fn extended(&self, past: &Cells, present: &Cells, area: Area, clock: Clock) -> Option<Cells> {
        // The cells that stay may be in the way, so each try chooses more of them afresh.
        for margin in (FIRST_MARGIN..).take_while(|_| !clock.has_run_out()) {
            let near = Cells::from_iter(area.grown(margin as i64).positions());
            let (layers, changed) = self.layers_from(&near, past, present).ok()?;
            let guessing = Guessing { seed: margin - FIRST_MARGIN, scatters_cells: true };
            if let Answer::Found(cells) = self.formula(&layers, &changed, guessing, clock).solve() {
                return Some(cells);
            }
        }
        None
    }

    /// Returns the layers in which `region` of `past` is chosen afresh and the end is `present`. Also
    /// returns the cells of the last layer that the choice can change.
    pub(super) fn layers_from(
        &self,
        region: &Cells,
        past: &Cells,
        present: &Cells,
    ) -> Result<(Vec<Layer>, Cells), NoPast> {
        let mut rest = Universe::new(&self.blank.with_cells(past.without(region)));
        let mut unknown = region.clone();
        let mut layers = Vec::new();
        let mut cells = 0;
        for _ in &self.steps {
            let reached = self.grown(&unknown, 1)?;
            cells += reached.population();
            if cells > self.max_cells {
                return Err(NoPast::TooLarge(self.max_cells));
            }
            layers.push(Layer { unknown, known: rest.live_cells() });
            rest.advance(1)?;
            unknown = reached;
        }
        layers.push(Layer { unknown: Cells::default(), known: present.clone() });
        Ok((layers, unknown))
    }

    /// Returns the formula in which each layer's unknown cells follow from the layer before, and so do
    /// the `last` layer's cells that are given.
    pub(super) fn formula<'a>(
        &self,
        layers: &'a [Layer],
        last: &Cells,
        guessing: Guessing,
        clock: Clock<'a>,
    ) -> Formula<'a> {
        let mut formula = Formula::new(layers, self.blank.edges, guessing, clock);
        for (index, cases) in self.steps.iter().enumerate() {
            let is_last = index + 1 == self.steps.len();
            formula.require_step(
                index,
                cases,
                if is_last { last } else { &layers[index + 1].unknown },
            );
        }
        formula
    }

    /// Tries to prove that nothing gives `region` its present cells, whatever is left around it.
    fn is_orphan(&self, region: &Cells, clock: Clock) -> bool {
        // Here the cells that matter grow fewer with time, instead of more.
        let layers = (1..=self.steps.len() as u64).rev().map(|steps_left| {
            Some(Layer { unknown: self.grown(region, steps_left).ok()?, known: Cells::default() })
        });
        let present = Layer { unknown: Cells::default(), known: self.present.clone() };
        let Some(layers): Option<Vec<_>> = layers.chain([Some(present)]).collect() else {
            return false;
        };
        let formula = self.formula(&layers, region, Guessing::default(), clock.share(3));
        matches!(formula.solve(), Answer::Impossible)
    }

    /// Returns the cells of the board that are within `margin` of `cells`.
    pub(super) fn grown(&self, cells: &Cells, margin: u64) -> Result<Cells, NoPast> {
        (0..margin).try_fold(cells.clone(), |cells, _| {
            let near = cells.iter().flat_map(|cell| Area::of_cell(cell).grown(1).positions());
            let near = Cells::from_iter(near.filter_map(|cell| self.blank.edges.resolve(cell)));
            let fits = near.population() <= self.max_cells;
            if fits { Ok(near) } else { Err(NoPast::TooLarge(self.max_cells)) }
        })
    }

    fn is_past(&self, cells: &Cells) -> Result<bool, NoPast> {
        let mut board = Universe::new(&self.blank.with_cells(cells.clone()));
        board.advance(self.steps.len() as u64)?;
        Ok(board.live_cells() == self.present)
    }

    pub(super) fn checked(&self, past: Cells) -> Result<Pattern, NoPast> {
        if self.is_past(&past)? {
            Ok(self.blank.with_cells(past))
        } else {
            Err(NoPast::FailedCheck)
        }
    }

    /// Removes each cell that makes no difference, unless that gives one of the `rejected` pasts.
    fn pruned(&self, past: Cells, rejected: &[Cells], clock: Clock) -> Result<Cells, NoPast> {
        let mut cells = past.iter().take_while(|_| !clock.has_run_out());
        cells.try_fold(past.clone(), |past, cell| {
            let fewer = past.without(&Cells::from_iter([cell]));
            Ok(if !rejected.contains(&fewer) && self.is_past(&fewer)? { fewer } else { past })
        })
    }
}
