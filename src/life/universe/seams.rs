//! Handles skewed edges, which are shifted, twisted or rotated, so that a tile cannot simply be
//! linked to the tile beyond.
//!
//! The tiles along such an edge are linked to *ghost tiles* instead, which lie just outside the
//! board and are never computed. The row or column of a ghost that faces the board is a copy of the
//! cells across the seam, and is updated whenever those cells change.

use super::{
    activity::TileChange,
    links::{TileSlot, direction::*},
    tiles::TileStore,
};
use crate::life::{Area, NEIGHBOURS, Offset, Pos, TilePos, tile::set_bits};

/// A ghost tile that is being written, and the bounding box of its changed cells.
struct GhostUpdate {
    at: TilePos,
    slot: TileSlot,
    changed: Option<Area>,
}

impl TileStore {
    /// Copies the changed cells of a tile that lie along the board's sides into the ghost tiles.
    #[inline(always)]
    pub fn copy_across_seams(&mut self, slot: TileSlot, change: TileChange) {
        if self.edges.is_skewed() && change.rows != 0 {
            self.copy_sides(slot, change);
        }
    }

    /// Copies the board's corner cells into the ghost tiles, and keeps the ghosts asleep.
    #[inline(always)]
    pub fn finish_seams(&mut self) {
        if self.edges.is_skewed() {
            self.copy_corners();
            for &slot in self.ghosts.values() {
                self.awake[slot as usize / 64] &= !(1 << (slot % 64));
            }
        }
    }

    fn copy_sides(&mut self, slot: TileSlot, TileChange { rows, columns }: TileChange) {
        let Some(at) = self.positions[slot as usize] else { return };
        let edges = self.edges;
        let Area { min, max } = edges.area();
        let origin = at.origin();
        let (top, bottom) = (min.y - origin.y, max.y - origin.y);
        let (left, right) = (min.x - origin.x, max.x - origin.x);
        for (side, line) in [(N, top), (S, bottom), (W, left), (E, right)] {
            let is_row = side == N || side == S;
            let (lines, along) = if is_row { (rows, columns) } else { (columns, rows) };
            if (0..64).contains(&line) && lines >> line & 1 == 1 {
                let cells = set_bits(along).map(|index| match is_row {
                    true => origin + Offset::new(index as i64, line),
                    false => origin + Offset::new(line, index as i64),
                });
                let with_copy = |cell| Some((cell, edges.outside_copy(cell, NEIGHBOURS[side])?));
                self.copy_to_ghosts(slot, cells.filter_map(with_copy));
            }
        }
    }

    fn copy_corners(&mut self) {
        for corner in self.edges.outer_corners() {
            let Some(cell) = self.edges.resolve(corner) else { continue };
            let slot = self.slot_at(TilePos::containing(cell));
            self.copy_to_ghosts(slot, std::iter::once((cell, corner)));
        }
    }

    /// Copies cells of the tile in `slot`. Each of `copies` is a cell and its destination just
    /// outside the board.
    fn copy_to_ghosts(&mut self, slot: TileSlot, copies: impl Iterator<Item = (Pos, Pos)>) {
        let Area { min, max } = self.edges.area();
        let mut ghost: Option<GhostUpdate> = None;
        for (cell, outside) in copies {
            let inside = Pos::new(outside.x.clamp(min.x, max.x), outside.y.clamp(min.y, max.y));
            let offset = outside - inside;
            let facing = |coordinate: i64, step: i64| [63, coordinate & 63, 0][(step + 1) as usize];
            let (x, y) = (facing(inside.x, offset.dx), facing(inside.y, offset.dy));
            let at = TilePos::containing(inside) + offset;
            if let Some(done) = ghost.take_if(|ghost| ghost.at != at) {
                self.wake_beside(done);
            }
            let ghost = ghost.get_or_insert_with(|| GhostUpdate {
                at,
                slot: self.ghost_at(at),
                changed: None,
            });
            for plane in self.extra.rule.family.all_planes() {
                let bit = u64::from(self.rows(slot as usize, plane).is_set(cell));
                let row = &mut self.rows_mut(ghost.slot as usize, plane)[y as usize];
                if *row >> x & 1 != bit {
                    *row ^= 1 << x;
                    let flipped = Area::of_cell(outside);
                    ghost.changed = Some(ghost.changed.map_or(flipped, |all| all.union(flipped)));
                }
            }
        }
        ghost.into_iter().for_each(|done| self.wake_beside(done));
    }

    /// Wakes the rows of the board that touch a ghost's changed cells.
    fn wake_beside(&mut self, GhostUpdate { changed, .. }: GhostUpdate) {
        if let Some(area) = changed.and_then(|area| area.grown(1).intersection(self.edges.area())) {
            self.wake_area(area);
        }
    }

    /// Returns the slot of the ghost tile at `at`, creating it if necessary.
    fn ghost_at(&mut self, at: TilePos) -> TileSlot {
        self.ghosts.get(&at).copied().unwrap_or_else(|| {
            let slot = self.push_slot();
            let beside = NEIGHBOURS.map(|offset| self.slot_at(at + offset));
            self.link_neighbours_to(beside, slot);
            self.ghosts.insert(at, slot);
            slot
        })
    }
}
