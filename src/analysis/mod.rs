//! What a board holds and where it is going: periods, objects, and settling.
//!
//! Nothing is recognised by sight. Every claim comes from running cells, so any rule works.

mod active_area;
mod apgcode;
mod board_stats;
mod census;
mod changes;
mod collision;
mod cycle;
mod cycle_stats;
mod emitter;
mod fate;
mod foresight;
mod growth;
mod identify;
mod lineage;
mod settling;
mod shape;
#[cfg(test)]
mod tests;
mod trend;

pub use active_area::active_area;
pub use board_stats::BoardStats;
pub use census::{Census, Object, ObjectCount};
pub use cycle::{Cycle, find_cycle};
pub use cycle_stats::CycleStats;
pub use emitter::Emitter;
pub use fate::{CellFate, RuleExplainer};
pub use foresight::{Foresight, ReactionOutcome};
pub use growth::LinearGrowth;
pub use identify::{Behaviour, Identification, IdentifyLimits, identify, identify_or_give_up};
pub use settling::{SettledBoard, SettlingBudget};
pub use trend::PopulationTrend;
