//! Finds out what a board holds and what will become of it: periods, objects and settling.
//!
//! There is no table of known shapes. Every result comes from running cells, so any rule works.
//! [`Pattern::identify`](crate::life::Pattern::identify) classifies a whole pattern. Inside the
//! crate, a `Census` lists the objects on a board.
//!
//! An *object* is a still life, an oscillator or a spaceship. An *emitter* is a gun, a puffer or a
//! rake. A search that could run for long takes an `effort`, which limits its work. A census counts
//! effort in *cell-generations*: following one live cell for one generation costs 1.

mod active_area;
mod aim;
mod apgcode;
mod board_stats;
mod census;
mod changes;
mod collision;
mod cycle;
mod cycle_stats;
mod emitter;
mod fate;
mod flights;
mod foresight;
mod formation;
mod growth;
mod identify;
mod lineage;
mod settling;
mod shape;
#[cfg(test)]
mod tests;
mod trend;

pub use census::{Object, ObjectCount};
pub use cycle::Cycle;
pub use growth::LinearGrowth;
pub use identify::{Behaviour, Identification};

pub(crate) use active_area::active_area;
pub(crate) use aim::{AimOutcome, AimSearch, Shot, Stream};
pub(crate) use apgcode::ObjectKind;
pub(crate) use board_stats::BoardStats;
pub(crate) use census::Census;
pub(crate) use collision::any_may_collide;
pub(crate) use cycle::{find_cycle, gcd};
pub(crate) use cycle_stats::CycleStats;
pub(crate) use emitter::Emitter;
pub(crate) use fate::{CellFate, Forecast, legend};
pub(crate) use flights::{Flight, flights_ahead, lanes_of};
pub(crate) use foresight::{Foresight, ReactionOutcome};
pub(crate) use formation::find_formation;
pub(crate) use identify::{IdentifyLimits, identify, identify_or_give_up};
pub(crate) use settling::{SettledBoard, SettlingBudget};
pub(crate) use trend::PopulationTrend;
