//! What a board holds and where it is going: periods, objects, and settling.
//!
//! Nothing is recognised by sight. Every claim comes from running cells, so any rule works.

mod action;
mod apgcode;
mod census;
mod changes;
mod cycle;
mod fate;
mod figures;
mod foresight;
mod growth;
mod identify;
mod lineage;
mod meeting;
mod settling;
mod source;
mod species;
mod stats;
#[cfg(test)]
mod tests;
mod trend;

pub use action::find_action;
pub use census::{Census, Object, Tally};
pub use cycle::{Cycle, find_cycle};
pub use fate::{Fate, Forecast};
pub use figures::Figures;
pub use foresight::{Ending, Foresight};
pub use growth::Growth;
pub use identify::{Bounds, Outcome, Report, identify, identify_unless};
pub use settling::{Patience, Settled};
pub use source::Source;
pub use stats::Stats;
pub use trend::Trend;
