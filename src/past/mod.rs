//! Finds a past: a pattern that becomes exactly a given one, some generations later.
//!
//! 1. [`cases`] turns the rule's table into cases.
//! 2. A [`Search`] chooses which cells may have been alive: those within a *margin* of the pattern.
//! 3. [`formula`] writes all the generations as clauses for a SAT solver. They are solved together,
//!    because going back one generation at a time soon ends in a pattern that has no past.
//! 4. If there is no answer, the search tries to prove that no margin would do, and then widens it.
//!
//! Every answer is run on the real engine before it is returned.

mod cases;
mod clock;
mod error;
mod formula;
mod search;
mod smaller;
#[cfg(test)]
mod tests;

pub use clock::Clock;
pub use error::NoPast;
pub use search::{Search, TIME_LIMIT};
