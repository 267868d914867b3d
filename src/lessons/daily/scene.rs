//! A board with a goal, which may become a daily puzzle, and the moves that it offers.

use super::{
    field::Field,
    shapes::{Shape, placed_at},
};
use crate::{
    lessons::Goal,
    life::{Area, Pos},
};

pub struct Scene {
    pub live: Vec<Pos>,
    pub zone: Area,
    pub target: Option<Area>,
    /// Empty room that the board shows, because a crash happens there.
    pub meeting_place: Option<Area>,
    pub stamp: Option<Shape>,
    pub max_cells: usize,
    pub goal: Goal,
    pub brief: String,
}

/// A win must be clear by this generation, so that the player can watch it happen.
pub const MAX_GENERATIONS: u64 = 160;

impl Scene {
    pub fn new(
        live: Vec<Pos>,
        zone: Area,
        stamp: Option<Shape>,
        goal: Goal,
        brief: String,
    ) -> Self {
        let max_cells = stamp.map_or(1, Shape::population);
        Self { live, zone, target: None, meeting_place: None, stamp, max_cells, goal, brief }
    }

    /// Returns each way to put `shape`, whose corner is the origin, on empty cells of the zone.
    pub fn placements_of(&self, shape: &[Pos]) -> impl Iterator<Item = Vec<Pos>> {
        let board = Field::of(&self.live);
        let all = self.zone.positions().map(|corner| placed_at(shape.to_vec(), corner));
        all.filter(move |cells| {
            cells.iter().all(|&cell| self.zone.contains(cell) && !board.is_alive(cell))
        })
    }

    /// Returns each way to place one stamp.
    pub fn stamp_placements(&self) -> Vec<Vec<Pos>> {
        let shapes = Vec::from_iter(self.stamp.into_iter().flat_map(Shape::orientations));
        shapes.iter().flat_map(|shape| self.placements_of(shape)).collect()
    }

    /// Returns the moves that a player would try first: with the stamps, or else with touching cells.
    pub fn plain_moves(&self) -> Vec<Vec<Pos>> {
        let pair = |dx, dy| placed_at(vec![Pos::ORIGIN, Pos::new(dx, dy)], Pos::ORIGIN);
        let stamps = self.stamp_placements();
        match (self.stamp.map(Shape::population), self.max_cells) {
            (None, 1) => self.placements_of(&[Pos::ORIGIN]).collect(),
            (None, _) => [pair(1, 0), pair(0, 1), pair(1, 1), pair(-1, 1)]
                .iter()
                .flat_map(|pair| self.placements_of(pair))
                .collect(),
            (Some(cells), allowed) if cells == allowed => stamps,
            (Some(_), _) => {
                let pairs = stamps.iter().enumerate().flat_map(|(index, second)| {
                    stamps[..index].iter().map(move |first| (first, second))
                });
                let apart =
                    pairs.filter(|(first, second)| (first[0] - second[0]).chebyshev_length() > 3);
                apart.map(|(first, second)| [&first[..], second].concat()).collect()
            }
        }
    }
}
