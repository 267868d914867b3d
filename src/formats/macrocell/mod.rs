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
const MAX_LEVEL: u8 = 120;

const LEAF_SYMBOLS: [char; 3] = ['.', '*', '$'];

pub fn is_header(text: &str) -> bool {
    strip_keyword(text, "[M2]").is_some()
}

#[derive(Clone, Copy)]
struct MacrocellGrammar;

impl Grammar for MacrocellGrammar {
    const HAS_HEADER: bool = true;

    fn classify(&self, text: &str) -> LineRole {
        let in_leaf = |c: char| LEAF_SYMBOLS.contains(&c);
        let in_branch = |c: char| c.is_ascii_digit() || c == ' ';
        let numbers = |text: &str| text.split_whitespace().count();
        if text.chars().all(in_branch) && numbers(text) == 5
            || text.chars().all(in_leaf) && text.contains('$')
        {
            LineRole::Cells
        } else if is_mostly(text, |c| in_leaf(c) || in_branch(c)) {
            LineRole::Damaged
        } else if symbol_groups(text, in_branch).any(|group| numbers(group.text) >= 4)
            || text.contains("*$")
        {
            LineRole::CellsInProse
        } else {
            LineRole::Prose
        }
    }

    fn starts_another_pattern(&self, line: Line) -> bool {
        is_header(line.text)
    }
}

/// A node of the file. One that is smaller than the store's leaves is kept in the top-left corner
/// of a leaf.
#[derive(Clone, Copy)]
struct FileNode {
    level: u8,
    id: SquareId,
    /// Whether a later node refers to this one.
    is_used: bool,
}

impl FileNode {
    fn new(level: u8, id: SquareId) -> Self {
        Self { level, id, is_used: false }
    }
}

/// The file's nodes, reduced to one bit plane. Every plane reads every line.
struct PlaneReader {
    /// The index of the plane's bit in a [`CellState`].
    bit: usize,
    store: NodeStore,
    nodes: Vec<FileNode>,
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    lines: Lines<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let mut planes: Vec<PlaneReader> = Vec::new();
    let mut body = BodyLines::after_header(MacrocellGrammar, lines)?;
    for item in &mut body {
        let (line, role) = item?;
        if role == LineRole::Comment {
            builder.read_comment(line)?;
        }
        if !role.is_cell_data() {
            continue;
        }
        let text = normalise(line.text);
        let family = builder.family();
        if planes.is_empty() {
            let new = |bit| PlaneReader { bit, store: NodeStore::default(), nodes: Vec::new() };
            planes.extend(family.all_planes().map(new));
        }
        let mut memory = 0;
        for plane in &mut planes {
            plane.read(&text, family).map_err(|kind| line.error(kind))?;
            memory += u128::from(plane.store.memory()) + size_of_val(&plane.nodes[..]) as u128;
        }
        builder.memory_limit().check_working(memory)?;
    }

    let root_and_earlier = planes.first().and_then(|plane| plane.nodes.split_last());
    if root_and_earlier.is_some_and(|(_, earlier)| earlier.iter().any(|node| !node.is_used)) {
        builder.warn("some nodes are no part of the last one, so the pattern may be cut off");
        builder.note_unread(DocumentPart::OtherText);
    }
    let mut trees = vec![Tree::default(); planes.last().map_or(1, |plane| plane.bit + 1)];
    for plane in planes {
        let bit = plane.bit;
        trees[bit] = plane.into_tree(builder.memory_limit())?;
    }
    place(builder, trees)?;
    Ok(body.span)
}

/// Stores the cells, given one tree for each plane. A board's tree holds only live cells, so a
/// pattern with any other state must be expanded into tiles.
fn place(builder: &mut DocumentBuilder, mut trees: Vec<Tree>) -> Result<(), LimitError> {
    let is_empty = |tree: &Tree| tree.root().is_empty();
    let has_extra_states = !trees[1..].iter().all(is_empty);
    let family = builder.effective_ruleset().rule.family;
    if has_extra_states && family == RuleFamily::TwoState {
        builder.note_dropped_states();
    } else if has_extra_states {
        let tiles = trees.iter().map(Tree::tile_count).max().unwrap_or(0);
        let planes = builder.family().extra_planes().len() as u128 + 1;
        match builder.memory_limit().check_tiles(u128::from(tiles) * planes) {
            Ok(()) => {
                let planes = trees.iter().map(|tree| tree.cells_within(life::Area::WORLD));
                builder.place_absolute(BitPlanes::from_iter(planes).into());
                return Ok(());
            }
            Err(_)
                if is_empty(&trees[CellState::BARRIER_PLANE])
                    && builder.try_drop_history_family() =>
            {
                builder.note_unread(DocumentPart::Marks);
                builder.warn(
                    "with its History marks the pattern would not fit in memory, \
                     so they were left out",
                );
            }
            Err(error) => return Err(error),
        }
    }
    builder.place_absolute(life::CellStore::Tree(trees.swap_remove(0)));
    Ok(())
}

impl PlaneReader {
    fn read(&mut self, text: &str, family: RuleFamily) -> Result<(), ReadErrorKind> {
        let node = if text.starts_with(LEAF_SYMBOLS) {
            let leaf = read_leaf(text)?;
            FileNode::new(
                FILE_LEAF_LEVEL,
                if self.bit == 0 { self.store.add_leaf(&leaf) } else { EMPTY },
            )
        } else {
            let has_bit = |state| {
                let cell_state = family
                    .cell_state(state)
                    .ok_or_else(|| ReadErrorKind::no_such_state(state, family))?;
                Ok(cell_state.has_plane(self.bit))
            };
            read_node(text, &mut self.nodes, &mut self.store, has_bit)?
        };
        self.nodes.push(node);
        Ok(())
    }

    fn into_tree(self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        let Self { mut store, mut nodes, .. } = self;
        let mut root = nodes.pop().unwrap_or(FileNode::new(TILE_LEVEL, EMPTY));
        if root.level < TILE_LEVEL {
            // A root that is smaller than a tile is centred in one.
            let mut rows = TileRows::EMPTY;
            let margin = 32 - (1 << (root.level - 1));
            for (y, &row) in store.leaf(root.id).iter().enumerate() {
                rows[y + margin] = u64::from(row) << margin;
            }
            root = FileNode::new(TILE_LEVEL, store.add_tile(&rows));
        }
        let padded = store.padded(root.id, root.level);
        store.export(padded, root.level + 1, limit)
    }
}

/// Parses a leaf such as `.*$..*$***$`.
fn read_leaf(text: &str) -> Result<Leaf, ReadErrorKind> {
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
    nodes: &mut [FileNode],
    store: &mut NodeStore,
    has_bit: impl Fn(u64) -> Result<bool, ReadErrorKind>,
) -> Result<FileNode, ReadErrorKind> {
    let numbers: Option<Vec<u64>> =
        text.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
    let Some(&[level @ (1..), nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(ReadErrorKind::unexpected("a node: its level and four children", text));
    };
    let level = u8::try_from(level)
        .ok()
        .filter(|&level| level <= MAX_LEVEL)
        .ok_or(LimitError::Coordinates)?;

    let mut quarters = [EMPTY; 4];
    for (quarter, node) in quarters.iter_mut().zip([nw, ne, sw, se]).filter(|&(_, node)| node != 0)
    {
        *quarter = if level == 1 {
            let mut cell = [0; 32];
            cell[0] = has_bit(node)?.into();
            store.add_leaf(&cell)
        } else {
            let child = usize::try_from(node - 1).ok().and_then(|index| nodes.get_mut(index));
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
        return Ok(FileNode::new(level, store.join(level, quarters)));
    }
    let mut leaf = [0; 32];
    let half = 1 << (level - 1);
    for (corner, quarter) in quarters.into_iter().enumerate() {
        for (y, row) in store.leaf(quarter)[..half].iter().enumerate() {
            leaf[y + corner / 2 * half] |= row << (corner % 2 * half);
        }
    }
    Ok(FileNode::new(level, store.add_leaf(&leaf)))
}
