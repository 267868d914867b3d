//! The game itself: rules, cells, and the engines that advance them.
//!
//! [`board`] is the rule in its plainest form. [`Universe`] does the same work on bit-packed
//! tiles, and [`History`] makes a universe's past reachable.

#[cfg(test)]
pub(crate) mod arbitrary;
pub mod board;
mod body;
mod cells;
mod edges;
pub(crate) mod engine;
mod geometry;
pub(crate) mod hashlife;
pub(crate) mod history;
mod kernel;
mod lattice;
mod layers;
mod limits;
#[cfg(test)]
pub(crate) mod naive;
mod orientation;
mod pattern;
mod rule;
mod soup;
mod symmetry;
mod tile;
pub(crate) mod tree;
mod universe;

pub use cells::Cells;
pub use edges::Edges;
pub use geometry::Pos;
pub use history::History;
pub use limits::LimitError;
pub use pattern::Pattern;
pub use rule::{Rule, RuleError};
pub use universe::Universe;

pub(crate) use body::Body;
pub(crate) use cells::{CellsBuilder, Run};
pub(crate) use edges::{Axis, Boundary};
pub(crate) use geometry::{Area, Offset, Size};
pub(crate) use lattice::Lattice;
pub(crate) use layers::{Layers, LayersBuilder, Marks};
pub(crate) use limits::{Bytes, COORDINATE_LIMIT, GENERATION_LIMIT, MemoryLimit};
pub(crate) use orientation::Orientation;
pub(crate) use pattern::About;
pub(crate) use rule::{Afterlife, Ink, NAMED_RULES, NEIGHBOURS, Neighbourhood, Ruleset};
pub(crate) use soup::Soup;
pub(crate) use symmetry::Symmetry;
pub(crate) use tile::{Rows, TilePos};
pub(crate) use tree::Tree;
