//! Reads and writes Golly's macrocell format, which is a quadtree with one node on each line.
//!
//! Nodes are numbered from 1, and the last is the root. A leaf is a picture of 8 x 8 cells. Any
//! other node is its level and the numbers of its four children, where 0 is empty. With more than
//! two states, a node of level 1 holds four cell states instead.
//!
//! A two-state pattern is read and written as a tree, without being expanded into tiles.

mod write;

pub use write::{write_multi_state_nodes, write_nodes};

use super::{
    DocumentPart,
    body::{BodyLines, Grammar, LineRole, TextSpan, is_mostly, symbol_groups},
    builder::DocumentBuilder,
    characters::{normalise, strip_keyword},
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::life::{
    self, BitPlanes, CellState, LimitError, MemoryLimit, RuleFamily, TileRows, Tree,
    hashlife::store::{EMPTY, NodeStore, SquareId},
    tree::square::{LEAF_LEVEL, Leaf, TILE_LEVEL},
};

/// The level of the file's own leaves, which are 8 x 8.
const FILE_LEAF_LEVEL: u8 = 3;
/// The highest level that is read. It is far beyond the coordinate limit, but a file may have empty
/// space all round its pattern.
const HIGHEST_LEVEL: u8 = 120;

const LEAF_SYMBOLS: [char; 3] = ['.', '*', '$'];

pub fn is_header(text: &str) -> bool {
    strip_keyword(text, "[M2]").is_some()
}

#[derive(Clone, Copy)]
struct Nodes;

impl Grammar for Nodes {
    const HAS_HEADER: bool = true;

    fn judge(&self, text: &str) -> LineRole {
        let in_leaf = |c: char| LEAF_SYMBOLS.contains(&c);
        let in_branch = |c: char| c.is_ascii_digit() || c == ' ';
        let numbers = |text: &str| text.split_whitespace().count();
        if text.chars().all(in_branch) && numbers(text) == 5
            || text.chars().all(in_leaf) && text.contains('$')
        {
            LineRole::Cells
        } else if is_mostly(text, |c| in_leaf(c) || in_branch(c)) {
            LineRole::Damaged
        } else if symbol_groups(text, in_branch).any(|stretch| numbers(stretch.text) >= 4)
            || text.contains("*$")
        {
            LineRole::CellsInProse
        } else {
            LineRole::Prose
        }
    }

    fn begins_another(&self, line: Line) -> bool {
        is_header(line.text)
    }
}

/// A node of the file. One that is smaller than the store's leaves is kept in the top-left corner
/// of a leaf.
#[derive(Clone, Copy)]
struct Square {
    level: u8,
    id: SquareId,
    /// Whether a later node refers to this one.
    is_used: bool,
}

impl Square {
    fn new(level: u8, id: SquareId) -> Self {
        Self { level, id, is_used: false }
    }
}

/// The file's nodes, reduced to one bit plane. Every plane reads every line.
struct Plane {
    /// The index of the plane's bit in a [`CellState`].
    bit: usize,
    store: NodeStore,
    squares: Vec<Square>,
}

pub fn read<'a>(draft: &mut DocumentBuilder, lines: Lines<'a>) -> Result<TextSpan<'a>, ReadError> {
    let mut planes: Vec<Plane> = Vec::new();
    let mut body = BodyLines::after_header(Nodes, lines)?;
    for item in &mut body {
        let (line, role) = item?;
        if role == LineRole::Comment {
            draft.read_comment(line)?;
        }
        if !role.is_cell_data() {
            continue;
        }
        let text = normalise(line.text);
        let afterlife = draft.family();
        if planes.is_empty() {
            let new = |bit| Plane { bit, store: NodeStore::default(), squares: Vec::new() };
            planes.extend(afterlife.all_planes().map(new));
        }
        let mut memory = 0;
        for plane in &mut planes {
            plane.read(&text, afterlife).map_err(|fault| line.error(fault))?;
            memory += u128::from(plane.store.memory()) + size_of_val(&plane.squares[..]) as u128;
        }
        draft.memory_limit().check_working(memory)?;
    }

    let unfinished = planes.first().and_then(|plane| plane.squares.split_last());
    if unfinished.is_some_and(|(_, earlier)| earlier.iter().any(|square| !square.is_used)) {
        draft.warn("some nodes are no part of the last one, so the pattern may be cut off");
        draft.note_unread(DocumentPart::OtherText);
    }
    let mut trees = vec![Tree::default(); planes.last().map_or(1, |plane| plane.bit + 1)];
    for plane in planes {
        let bit = plane.bit;
        trees[bit] = plane.into_tree(draft.memory_limit())?;
    }
    place(draft, trees)?;
    Ok(body.span)
}

/// Stores the cells, given one tree for each plane. A board's tree holds only live cells, so a
/// pattern with any other state must be expanded into tiles.
fn place(draft: &mut DocumentBuilder, mut trees: Vec<Tree>) -> Result<(), LimitError> {
    let is_empty = |tree: &Tree| tree.root().is_empty();
    let has_marks = !trees[1..].iter().all(is_empty);
    let afterlife = draft.effective_ruleset().rule.family;
    if has_marks && afterlife == RuleFamily::TwoState {
        draft.note_dropped_states();
    } else if has_marks {
        let tiles = trees.iter().map(Tree::tile_count).max().unwrap_or(0);
        let planes = draft.family().extra_planes().len() as u128 + 1;
        match draft.memory_limit().check_tiles(u128::from(tiles) * planes) {
            Ok(()) => {
                let planes = trees.iter().map(|tree| tree.cells_within(life::Area::WORLD));
                draft.place_absolute(BitPlanes::from_iter(planes).into());
                return Ok(());
            }
            Err(_)
                if is_empty(&trees[CellState::BARRIER_PLANE])
                    && draft.try_drop_history_family() =>
            {
                draft.note_unread(DocumentPart::Marks);
                draft.warn(
                    "with its History marks the pattern would not fit in memory, \
                     so they were left out",
                );
            }
            Err(error) => return Err(error),
        }
    }
    draft.place_absolute(life::CellStore::Tree(trees.swap_remove(0)));
    Ok(())
}

impl Plane {
    fn read(&mut self, text: &str, afterlife: RuleFamily) -> Result<(), ReadErrorKind> {
        let square = if text.starts_with(LEAF_SYMBOLS) {
            let leaf = read_picture(text)?;
            Square::new(
                FILE_LEAF_LEVEL,
                if self.bit == 0 { self.store.add_leaf(&leaf) } else { EMPTY },
            )
        } else {
            let has_bit = |state| {
                let ink = afterlife
                    .cell_state(state)
                    .ok_or_else(|| ReadErrorKind::no_such_state(state, afterlife))?;
                Ok(ink.has_plane(self.bit))
            };
            read_node(text, &mut self.squares, &mut self.store, has_bit)?
        };
        self.squares.push(square);
        Ok(())
    }

    fn into_tree(self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        let Self { mut store, mut squares, .. } = self;
        let mut root = squares.pop().unwrap_or(Square::new(TILE_LEVEL, EMPTY));
        if root.level < TILE_LEVEL {
            // A root that is smaller than a tile is centred in one.
            let mut rows = TileRows::EMPTY;
            let margin = 32 - (1 << (root.level - 1));
            for (y, &row) in store.leaf(root.id).iter().enumerate() {
                rows[y + margin] = u64::from(row) << margin;
            }
            root = Square::new(TILE_LEVEL, store.add_tile(&rows));
        }
        let padded = store.padded(root.id, root.level);
        store.export(padded, root.level + 1, limit)
    }
}

/// Parses a leaf such as `.*$..*$***$`.
fn read_picture(text: &str) -> Result<Leaf, ReadErrorKind> {
    let mut leaf = [0; 32];
    let (mut x, mut y) = (0, 0);
    for byte in text.bytes() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                leaf[y] |= u32::from(byte == b'*') << x;
                x += 1;
            }
            _ => return Err(ReadErrorKind::unexpected("a leaf node of at most 8 x 8 cells", text)),
        }
    }
    Ok(leaf)
}

/// Parses a node that is not a leaf. `has_bit` says whether a cell state is set in this plane.
fn read_node(
    text: &str,
    squares: &mut [Square],
    store: &mut NodeStore,
    has_bit: impl Fn(u64) -> Result<bool, ReadErrorKind>,
) -> Result<Square, ReadErrorKind> {
    let numbers: Option<Vec<u64>> =
        text.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
    let Some(&[level @ (1..), nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(ReadErrorKind::unexpected("a node: its level and four children", text));
    };
    let level = u8::try_from(level)
        .ok()
        .filter(|&level| level <= HIGHEST_LEVEL)
        .ok_or(LimitError::Coordinates)?;

    let mut quarters = [EMPTY; 4];
    for (quarter, node) in quarters.iter_mut().zip([nw, ne, sw, se]).filter(|&(_, node)| node != 0)
    {
        *quarter = if level == 1 {
            let mut cell = [0; 32];
            cell[0] = has_bit(node)?.into();
            store.add_leaf(&cell)
        } else {
            let child = usize::try_from(node - 1).ok().and_then(|index| squares.get_mut(index));
            let child = child.ok_or(ReadErrorKind::UndefinedNode(node))?;
            if child.level != level - 1 {
                return Err(ReadErrorKind::WrongLevel {
                    node,
                    found: child.level,
                    expected: level - 1,
                });
            }
            child.is_used = true;
            child.id
        };
    }
    if level > LEAF_LEVEL {
        return Ok(Square::new(level, store.join(level, quarters)));
    }
    let mut leaf = [0; 32];
    let half = 1 << (level - 1);
    for (corner, quarter) in quarters.into_iter().enumerate() {
        for (y, row) in store.leaf(quarter)[..half].iter().enumerate() {
            leaf[y + corner / 2 * half] |= row << (corner % 2 * half);
        }
    }
    Ok(Square::new(level, store.add_leaf(&leaf)))
}
