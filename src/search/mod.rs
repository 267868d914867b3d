//! Searches Catagolue's soups for objects, and rules for those that are worth searching.
//!
//! 1. [`runner`] runs a soup on the soup grid, until only still lifes and blinkers are left there.
//! 2. Meanwhile [`flights`] takes off the spaceships, which would never let the grid rest.
//! 3. [`ash`] names what is left, from a cache of shapes.
//! 4. Any other soup, such as one with a pulsar or a switch engine, is finished by `identify`.
//! 5. A [`Tally`] adds up the results.
//!
//! Every result is the one that `identify` gives for the same soup.

mod ash;
mod flights;
mod rules;
mod runner;
mod tally;
#[cfg(test)]
mod tests;

use std::{
    cell::Cell,
    ops::{ControlFlow, Range},
};

pub use rules::{Surprise, mutation_of};
pub use runner::Fate;
use runner::{Effort, SoupRunner};
use serde::{Deserialize, Serialize};
pub use tally::{Finds, LongLived, Tally, interest_of};

use crate::{
    cancel::stop_if_cancelled,
    life::{CatagolueSoup, Rule, SoupSymmetry},
};

/// A cache is emptied once it has this many shapes. A larger cache is no faster, and it fragments
/// glibc's heap: each entry is allocated among short-lived tiles, whose space is then not reused.
const MAX_CACHED_SHAPES: usize = 500;

#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("a search names objects only under a Life-like rule of two states, and {0} is not one")]
    ManyStates(Rule),
    #[error("{0} is explosive: too many of its soups grow or never settle")]
    Explosive(Rule),
    #[error("the search has stopped, because it has found a million kinds of object")]
    TooManyKinds,
}

/// The soups whose seeds are `root` followed by a number.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    pub root: String,
    pub symmetry: SoupSymmetry,
    rule: Rule,
}

/// What one soup of a search has become.
pub struct SoupResult {
    pub index: u64,
    pub fate: Fate,
    /// The generation in which it settled, if that was asked for.
    pub lifespan: Option<u64>,
}

impl Search {
    pub fn new(root: String, symmetry: SoupSymmetry, rule: Rule) -> Result<Self, SearchError> {
        match rule.has_objects() {
            true => Ok(Self { root, symmetry, rule: rule.without_history() }),
            false => Err(SearchError::ManyStates(rule)),
        }
    }

    /// Returns a root that is made from a random `number`.
    pub fn root_from(number: u64) -> String {
        const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
        let letters =
            (0..10).map(|place| char::from(LETTERS[(number >> (5 * place)) as usize % 32]));
        format!("{}_", String::from_iter(letters))
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn soup(&self, index: u64) -> CatagolueSoup {
        CatagolueSoup { symmetry: self.symmetry, seed: format!("{}{index}", self.root) }
    }

    /// Runs the soups with these `indices`, and shows each result and the tally so far to `visit`,
    /// which may end the search. With a `min_lifespan`, a lifespan is found only if it may be
    /// that long, and among the tally's longest.
    pub fn run(
        &self,
        indices: Range<u64>,
        min_lifespan: Option<u64>,
        mut visit: impl FnMut(&SoupResult, &Tally) -> ControlFlow<()>,
    ) -> Tally {
        // The runner's caches take a few thousand soups to fill, so each thread keeps its last one.
        thread_local!(static LAST_RUNNER: Cell<Option<SoupRunner>> = const { Cell::new(None) });
        let last = LAST_RUNNER.take().filter(|runner| runner.rule() == self.rule);
        let mut runner = last.unwrap_or_else(|| SoupRunner::new(self.rule, Effort::FULL));
        let mut tally = Tally::default();
        for index in indices {
            stop_if_cancelled();
            let cells = self.soup(index).cells();
            let fate = runner.fate_of(&cells);
            let wanted_from = min_lifespan.map_or(0, |given| given.max(tally.lifespan_to_beat()));
            let lifespan = match &fate {
                Fate::Settles { census, by } if *by >= wanted_from => {
                    Some(runner.lifespan_of(&cells, census, *by))
                }
                _ => None,
            };
            let result = SoupResult { index, fate, lifespan };
            tally.add(&result);
            if visit(&result, &tally).is_break() {
                break;
            }
        }
        LAST_RUNNER.set(Some(runner));
        tally
    }
}
