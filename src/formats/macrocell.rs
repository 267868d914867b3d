//! Macrocell: a quadtree, one node to a line. It is read and written without expanding it.

use std::{
    io::{self, Write},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::{
    body::{Body, Extent, Grammar, Role, is_mostly, stretches},
    characters::{plain, strip_keyword},
    draft::Draft,
    error::{Fault, ReadError},
    lines::{Line, Lines},
};
use crate::life::{
    self, LimitError, Rows, Tree,
    hashlife::store::{EMPTY, Id, Store},
    tree::square::{self, Key, LEAF_LEVEL, Leaf, Parts, TILE_LEVEL},
};

/// The level of the file's own leaves, which are 8 x 8.
const PICTURE_LEVEL: u8 = 3;
/// Far beyond the coordinate limit, but a file may have empty space all round.
const HIGHEST_LEVEL: u8 = 120;

const LEAF_SYMBOLS: [char; 3] = ['.', '*', '$'];

pub fn is_header(text: &str) -> bool {
    strip_keyword(text, "[M2]").is_some()
}

#[derive(Clone, Copy)]
struct Nodes;

impl Grammar for Nodes {
    const HAS_HEADER: bool = true;

    fn judge(&self, text: &str) -> Role {
        let in_leaf = |c: char| LEAF_SYMBOLS.contains(&c);
        let in_branch = |c: char| c.is_ascii_digit() || c == ' ';
        let numbers = |text: &str| text.split_whitespace().count();
        if text.chars().all(in_branch) && numbers(text) == 5
            || text.chars().all(in_leaf) && text.contains('$')
        {
            Role::Cells
        } else if is_mostly(text, |c| in_leaf(c) || in_branch(c)) {
            Role::Damaged
        } else if stretches(text, in_branch).any(|stretch| numbers(stretch.text) >= 4)
            || text.contains("*$")
        {
            Role::AmidWords
        } else {
            Role::Prose
        }
    }

    fn begins_another(&self, line: Line) -> bool {
        is_header(line.text)
    }
}

/// A square smaller than the store's leaves is kept in the top-left corner of one.
#[derive(Clone, Copy)]
struct Square {
    level: u8,
    id: Id,
    /// Whether a later node refers to it.
    is_used: bool,
}

impl Square {
    fn new(level: u8, id: Id) -> Self {
        Self { level, id, is_used: false }
    }
}

pub fn read<'a>(draft: &mut Draft, lines: Lines<'a>) -> Result<Extent<'a>, ReadError> {
    let mut store = Store::default();
    let mut squares: Vec<Square> = Vec::new();
    let mut body = Body::after_header(Nodes, lines)?;
    for item in &mut body {
        let (line, role) = item?;
        if role == Role::Comment {
            draft.read_comment(line)?;
        }
        if !role.is_for_the_reader() {
            continue;
        }
        let text = plain(line.text);
        let square = if text.starts_with(LEAF_SYMBOLS) {
            read_picture(&text).map(|leaf| Square::new(PICTURE_LEVEL, store.add_leaf(&leaf)))
        } else {
            read_node(&text, &mut squares, &mut store, draft)
        };
        squares.push(square.map_err(|fault| line.error(fault))?);
        draft
            .memory_limit()
            .allows(u128::from(store.memory()) + size_of_val(&squares[..]) as u128)?;
    }

    let mut root = squares.pop().unwrap_or(Square::new(TILE_LEVEL, EMPTY));
    if squares.iter().any(|square| !square.is_used) {
        draft.warn("some nodes are no part of the last one, so the pattern may be cut off");
    }
    if root.level < TILE_LEVEL {
        let (mut rows, margin) = (Rows::EMPTY, 32 - (1 << (root.level - 1)));
        for (y, &row) in store.leaf(root.id).iter().enumerate() {
            rows[y + margin] = u64::from(row) << margin;
        }
        root = Square::new(TILE_LEVEL, store.add_tile(&rows));
    }
    let padded = store.padded(root.id, root.level);
    draft.place_absolute(life::Body::Tree(store.export(padded, root.level + 1)?));
    Ok(body.extent)
}

fn read_picture(text: &str) -> Result<Leaf, Fault> {
    let mut leaf = [0; 32];
    let (mut x, mut y) = (0, 0);
    for byte in text.bytes() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                leaf[y] |= u32::from(byte == b'*') << x;
                x += 1;
            }
            _ => return Err(Fault::unexpected("a leaf node of at most 8 x 8 cells", text)),
        }
    }
    Ok(leaf)
}

fn read_node(
    text: &str,
    squares: &mut [Square],
    store: &mut Store,
    draft: &mut Draft,
) -> Result<Square, Fault> {
    let numbers: Option<Vec<u64>> =
        text.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
    let Some(&[level @ (1..), nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(Fault::unexpected("a node: its level and four children", text));
    };
    let level = u8::try_from(level)
        .ok()
        .filter(|&level| level <= HIGHEST_LEVEL)
        .ok_or(LimitError::Coordinates)?;

    let mut quarters = [EMPTY; 4];
    for (quarter, node) in quarters.iter_mut().zip([nw, ne, sw, se]).filter(|pair| pair.1 != 0) {
        *quarter = if level == 1 {
            let mut cell = [0; 32];
            cell[0] = draft.is_alive(node)?.into();
            store.add_leaf(&cell)
        } else {
            let child = usize::try_from(node - 1).ok().and_then(|index| squares.get_mut(index));
            let child = child.ok_or(Fault::UndefinedNode(node))?;
            if child.level != level - 1 {
                return Err(Fault::WrongLevel { node, found: child.level, expected: level - 1 });
            }
            child.is_used = true;
            child.id
        };
    }
    if level > LEAF_LEVEL {
        return Ok(Square::new(level, store.join(level, quarters)));
    }
    let (mut leaf, half) = ([0; 32], 1 << (level - 1));
    for (corner, quarter) in quarters.into_iter().enumerate() {
        for (y, row) in store.leaf(quarter)[..half].iter().enumerate() {
            leaf[y + corner / 2 * half] |= row << (corner % 2 * half);
        }
    }
    Ok(Square::new(level, store.add_leaf(&leaf)))
}

/// Writes the nodes, which follow the header and the comments.
pub fn write_nodes(out: &mut impl Write, tree: &Tree) -> io::Result<()> {
    let (root, level) = tree.middle();
    let mut writer =
        NodeWriter { out, by_key: FxHashMap::default(), by_content: FxHashMap::default() };
    writer.square(&root, level).map(drop)
}

/// A node's line number; 0 is the empty square.
type Number = u64;

#[derive(PartialEq, Eq, Hash)]
enum Content {
    Picture([u8; 8]),
    Quarters([Number; 4]),
}

struct NodeWriter<'a, W> {
    out: &'a mut W,
    by_key: FxHashMap<Key, Number>,
    by_content: FxHashMap<Content, Number>,
}

impl<W: Write> NodeWriter<'_, W> {
    fn square(&mut self, square: &square::Square, level: u8) -> io::Result<Number> {
        let Some(parts) = square.parts() else { return Ok(0) };
        self.once(square.key(), |writer| {
            writer.branch(level, |writer, corner| match parts {
                Parts::Quarters(quarters) => writer.square(&quarters[corner], level - 1),
                Parts::Leaves(leaves) => leaves[corner].as_ref().map_or(Ok(0), |leaf| {
                    let key = Arc::as_ptr(leaf).addr();
                    writer.once(key, |writer| writer.part_of_leaf(leaf, LEAF_LEVEL, 0, 0))
                }),
            })
        })
    }

    fn once(
        &mut self,
        key: Key,
        write: impl FnOnce(&mut Self) -> io::Result<Number>,
    ) -> io::Result<Number> {
        if let Some(&number) = self.by_key.get(&key) {
            return Ok(number);
        }
        let number = write(self)?;
        self.by_key.insert(key, number);
        Ok(number)
    }

    fn part_of_leaf(&mut self, leaf: &Leaf, level: u8, x: usize, y: usize) -> io::Result<Number> {
        if level == PICTURE_LEVEL {
            return self.number(
                level,
                Content::Picture(std::array::from_fn(|row| (leaf[y + row] >> x) as u8)),
            );
        }
        let half = 1 << (level - 1);
        self.branch(level, |writer, corner| {
            writer.part_of_leaf(leaf, level - 1, x + corner % 2 * half, y + corner / 2 * half)
        })
    }

    fn branch(
        &mut self,
        level: u8,
        mut quarter: impl FnMut(&mut Self, usize) -> io::Result<Number>,
    ) -> io::Result<Number> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.number(level, Content::Quarters(quarters))
    }

    /// The number of the line with `content`, which is written now if it is new.
    fn number(&mut self, level: u8, content: Content) -> io::Result<Number> {
        if let Some(&number) = self.by_content.get(&content) {
            return Ok(number);
        }
        match content {
            Content::Picture([0, 0, 0, 0, 0, 0, 0, 0]) | Content::Quarters([0, 0, 0, 0]) => {
                return Ok(0);
            }
            Content::Quarters([nw, ne, sw, se]) => {
                writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?
            }
            Content::Picture(rows) => {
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
        let number = self.by_content.len() as Number + 1;
        self.by_content.insert(content, number);
        Ok(number)
    }
}
