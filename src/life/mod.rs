//! The game itself: rules, cells, and the engines that advance them.
//!
//! | Use | For |
//! |---|---|
//! | [`board`] | Conway's four rules on an m x n board, in their plainest form |
//! | [`Pattern`] | cells under any [`Rule`], which can be read, written and advanced any distance |
//! | [`Universe`] | making one generation after another, on bit-packed tiles |
//! | [`Timeline`] | the same with a past, to go back to any earlier generation |

mod annotation;
#[cfg(test)]
pub(crate) mod arbitrary;
mod bit_planes;
pub mod board;
mod catagolue_soup;
mod cell_store;
mod cells;
mod edges;
pub(crate) mod engine;
mod geometry;
pub(crate) mod hashlife;
mod kernel;
mod lattice;
mod limits;
#[cfg(test)]
pub(crate) mod naive;
mod orientation;
mod pattern;
mod rule;
mod rule_error;
mod soup;
mod soup_grid;
mod symmetry;
mod tile;
mod tile_planes;
pub(crate) mod timeline;
pub(crate) mod tree;
mod universe;

pub use cells::Cells;
pub use edges::Edges;
pub use geometry::{Offset, Pos};
pub use limits::LimitError;
pub use pattern::Pattern;
pub use rule::Rule;
pub use rule_error::RuleError;
pub use timeline::Timeline;
pub use universe::Universe;

pub(crate) use annotation::Annotation;
pub(crate) use bit_planes::{BitPlanes, BitPlanesBuilder, ExtraPlanes};
pub(crate) use catagolue_soup::{CatagolueSoup, SoupNameError, SoupSymmetry};
pub(crate) use cell_store::CellStore;
pub(crate) use cells::{CellRun, CellsBuilder};
pub(crate) use edges::{Axis, Boundary};
pub(crate) use geometry::{Area, NEIGHBOURS, Size};
pub(crate) use lattice::Lattice;
pub(crate) use limits::{Bytes, COORDINATE_LIMIT, MemoryLimit};
pub(crate) use orientation::Orientation;
pub(crate) use pattern::Metadata;
use rule::RuleFamily;
pub(crate) use rule::{
    CellState, Condition, MAX_TABLE_SIZE, NAMED_RULES, Neighbourhood, RuleTable, Ruleset, WideRule,
    WideShape, ant_name,
};
pub(crate) use soup::Soup;
pub(crate) use soup_grid::SoupGrid;
pub(crate) use symmetry::Symmetry;
pub(crate) use tile::{TilePos, TileRows};
pub(crate) use tile_planes::TilePlanes;
pub(crate) use tree::Tree;
