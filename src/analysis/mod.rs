//! What a board holds and where it is going: periods, objects, and settling.
//!
//! Nothing is recognised by sight. Every claim comes from running cells, so any rule works.

mod action;
mod apgcode;
mod census;
mod cycle;
mod fate;
mod identify;
mod lineage;
mod settling;
mod species;
#[cfg(test)]
mod tests;

pub use action::find_action;
pub use census::{Census, Object, Tally};
pub use cycle::{Cycle, find_cycle};
pub use fate::{Fate, Forecast};
pub use identify::{Bounds, Outcome, Report, identify, identify_unless};
pub use settling::Settled;
