//! Conway's Game of Life.
pub mod life;
mod progress;
mod text;
