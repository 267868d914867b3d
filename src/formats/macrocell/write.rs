//! Writes macrocell nodes. Each distinct square is written once, after its children.

use std::{
    io::{self, Write},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::FILE_LEAF_LEVEL;
use crate::life::{
    Pos, Rule, TilePlanes, TileRows, Tree,
    tree::square::{self, LEAF_LEVEL, Leaf, SquareKey, SquareParts, quarter_offset},
};

/// Writes the nodes, which follow the header and the comments.
pub fn write_nodes(out: &mut impl Write, tree: &Tree, rule: Rule) -> io::Result<()> {
    let (root, level) = tree.central_square();
    let lists_states = !rule.is_two_state_life_like();
    let mut writer = NodeWriter {
        out,
        lists_states,
        by_key: Default::default(),
        by_content: Default::default(),
    };
    writer.write_square(&root, level).map(drop)
}

/// A node's number in the file, counted from 1. The empty square is 0.
type NodeNumber = u64;

/// What one line of the file holds.
#[derive(PartialEq, Eq, Hash)]
enum NodeContent {
    Leaf([u8; 8]),
    Quarters([NodeNumber; 4]),
    States([u8; 4]),
}

/// Each method writes the nodes of a square that are not in the file yet, and returns the square's
/// number.
struct NodeWriter<'a, W> {
    out: &'a mut W,
    /// Whether the smallest nodes are four states each, and not pictures.
    lists_states: bool,
    /// The squares already visited, so that a shared subtree is walked only once.
    by_key: FxHashMap<SquareKey, NodeNumber>,
    /// The nodes already written.
    by_content: FxHashMap<NodeContent, NodeNumber>,
}

impl<W: Write> NodeWriter<'_, W> {
    fn write_square(&mut self, square: &square::Square, level: u8) -> io::Result<NodeNumber> {
        let Some(parts) = square.parts() else { return Ok(0) };
        self.write_once(square.key(), |writer| match parts {
            SquareParts::Quarters(quarters) => writer.write_branch(level, |writer, corner| {
                writer.write_square(&quarters[corner], level - 1)
            }),
            SquareParts::Leaves(leaves) if !writer.lists_states => writer
                .write_branch(level, |writer, corner| writer.write_leaf(leaves[corner].as_ref())),
            _ => {
                let tile = square.planes();
                writer.write_states(&tile, &tile.occupied(), level, Pos::ORIGIN)
            }
        })
    }

    /// Writes the part of `tile` that has its top-left cell at `corner`.
    fn write_states(
        &mut self,
        tile: &TilePlanes,
        occupied: &TileRows,
        level: u8,
        corner: Pos,
    ) -> io::Result<NodeNumber> {
        let side = 1 << level;
        let corner_of = |quarter| corner + quarter_offset(quarter, level);
        let columns = occupied[corner.y as usize..][..side].iter().fold(0, |all, row| all | row);
        match level {
            _ if columns >> corner.x << (64 - side) == 0 => Ok(0),
            1 => {
                let states = [0, 1, 2, 3].map(|quarter| tile.state_at(corner_of(quarter)).number());
                self.write_node(level, NodeContent::States(states))
            }
            _ => self.write_branch(level, |writer, quarter| {
                writer.write_states(tile, occupied, level - 1, corner_of(quarter))
            }),
        }
    }

    fn write_leaf(&mut self, leaf: Option<&Arc<Leaf>>) -> io::Result<NodeNumber> {
        let Some(leaf) = leaf else { return Ok(0) };
        let key = Arc::as_ptr(leaf).addr();
        self.write_once(key, |writer| writer.write_part_of_leaf(leaf, LEAF_LEVEL, 0, 0))
    }

    /// Calls `write`, unless the square with `key` has been written already.
    fn write_once(
        &mut self,
        key: SquareKey,
        write: impl FnOnce(&mut Self) -> io::Result<NodeNumber>,
    ) -> io::Result<NodeNumber> {
        if let Some(&number) = self.by_key.get(&key) {
            return Ok(number);
        }
        let number = write(self)?;
        self.by_key.insert(key, number);
        Ok(number)
    }

    fn write_part_of_leaf(
        &mut self,
        leaf: &Leaf,
        level: u8,
        x: usize,
        y: usize,
    ) -> io::Result<NodeNumber> {
        if level == FILE_LEAF_LEVEL {
            return self.write_node(
                level,
                NodeContent::Leaf(std::array::from_fn(|row| (leaf[y + row] >> x) as u8)),
            );
        }
        let half = 1 << (level - 1);
        self.write_branch(level, |writer, corner| {
            writer.write_part_of_leaf(leaf, level - 1, x + corner % 2 * half, y + corner / 2 * half)
        })
    }

    fn write_branch(
        &mut self,
        level: u8,
        mut quarter: impl FnMut(&mut Self, usize) -> io::Result<NodeNumber>,
    ) -> io::Result<NodeNumber> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.write_node(level, NodeContent::Quarters(quarters))
    }

    /// Returns the number of the node with `content`, and writes the node if it is new.
    fn write_node(&mut self, level: u8, content: NodeContent) -> io::Result<NodeNumber> {
        if let Some(&number) = self.by_content.get(&content) {
            return Ok(number);
        }
        match content {
            NodeContent::Leaf([0, 0, 0, 0, 0, 0, 0, 0]) | NodeContent::Quarters([0, 0, 0, 0]) => {
                return Ok(0);
            }
            NodeContent::Quarters([nw, ne, sw, se]) => {
                writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?
            }
            NodeContent::States([nw, ne, sw, se]) => writeln!(self.out, "1 {nw} {ne} {sw} {se}")?,
            NodeContent::Leaf(rows) => {
                let height = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
                for row in &rows[..height] {
                    for x in 0..u8::BITS - row.leading_zeros() {
                        self.out.write_all(if row >> x & 1 == 1 { b"*" } else { b"." })?;
                    }
                    self.out.write_all(b"$")?;
                }
                writeln!(self.out)?;
            }
        }
        let number = self.by_content.len() as NodeNumber + 1;
        self.by_content.insert(content, number);
        Ok(number)
    }
}
