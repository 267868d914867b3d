//! Reads and writes Golly's macrocell format, which is a quadtree with one node on each line.
//!
//! Nodes are numbered from 1, and the last is the root. A leaf is a picture of 8 x 8 cells. Any
//! other node is its level and the numbers of its four children, where 0 is empty. With more than
//! two states, a node of level 1 holds four cell states instead.
//!
//! A pattern is read and written as a tree, without being expanded into tiles.

mod write;

pub use write::write_nodes;

use super::{
    DocumentPart,
    body::{BodyLines, Grammar, LineRole, TextSpan, is_mostly, symbol_groups},
    builder::DocumentBuilder,
    characters::{normalise, strip_keyword},
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::life::{
    CellStore, LimitError, MemoryLimit, Rule, Tree,
    hashlife::{
        StateLeaf, TileConversion,
        store::{EMPTY, NodeStore, SquareId},
    },
    tree::square::{Leaf, TILE_LEVEL},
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

/// The nodes that have been read.
struct NodeReader<L> {
    /// The rule that gives the states their meaning.
    rule: Rule,
    store: NodeStore<L>,
    nodes: Vec<FileNode>,
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    lines: Lines<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let mut body = BodyLines::after_header(MacrocellGrammar, lines)?;
    // The comments above the first node name the rule, which decides how nodes are stored.
    let first = next_node(builder, &mut body)?;
    let tree = match builder.rule_of_states().has_extra_states() {
        true => read_nodes::<StateLeaf>(builder, first, &mut body),
        false => read_nodes::<Leaf>(builder, first, &mut body),
    };
    builder.place_absolute(CellStore::Tree(tree?));
    Ok(body.span)
}

/// Returns the next line that has a node, and reads the comments before it.
fn next_node<'a>(
    builder: &mut DocumentBuilder,
    body: &mut BodyLines<'a, MacrocellGrammar>,
) -> Result<Option<Line<'a>>, ReadError> {
    for item in body {
        match item? {
            (line, LineRole::Comment) => builder.read_comment(line)?,
            (line, role) if role.is_cell_data() => return Ok(Some(line)),
            _ => {}
        }
    }
    Ok(None)
}

fn read_nodes<'a, L: TileConversion>(
    builder: &mut DocumentBuilder,
    mut next: Option<Line<'a>>,
    body: &mut BodyLines<'a, MacrocellGrammar>,
) -> Result<Tree, ReadError> {
    let mut reader = NodeReader::<L> {
        rule: builder.rule_of_states(),
        store: NodeStore::default(),
        nodes: Vec::new(),
    };
    while let Some(line) = next {
        let text = normalise(line.text);
        let node = if text.starts_with(LEAF_SYMBOLS) {
            reader.read_picture(&text)
        } else {
            reader.read_branch(&text)
        };
        reader.nodes.push(node.map_err(|kind| line.error(kind))?);
        let memory = u128::from(reader.store.memory()) + size_of_val(&reader.nodes[..]) as u128;
        builder.memory_limit().check_working(memory)?;
        next = next_node(builder, body)?;
    }
    if reader.nodes.iter().rev().skip(1).any(|node| !node.is_used) {
        builder.warn("some nodes are no part of the last one, so the pattern may be cut off");
        builder.note_unread(DocumentPart::OtherText);
    }
    Ok(reader.into_tree(builder.memory_limit())?)
}

impl<L: TileConversion> NodeReader<L> {
    /// Parses a leaf such as `.*$..*$***$`.
    fn read_picture(&mut self, text: &str) -> Result<FileNode, ReadErrorKind> {
        let mut rows = [0_u8; 8];
        let (mut x, mut y) = (0, 0);
        for byte in text.bytes() {
            match byte {
                b'$' => (x, y) = (0, y + 1),
                b'.' | b'*' if x < 8 && y < 8 => {
                    rows[y] |= u8::from(byte == b'*') << x;
                    x += 1;
                }
                _ => {
                    return Err(ReadErrorKind::unexpected(
                        "a leaf node of at most 8 x 8 cells",
                        text,
                    ));
                }
            }
        }
        let id = self.store.add_cells(FILE_LEAF_LEVEL, [0, 0], &|x, y| rows[y] >> x & 1);
        Ok(FileNode::new(FILE_LEAF_LEVEL, id))
    }

    /// Parses a node that is not a picture.
    fn read_branch(&mut self, text: &str) -> Result<FileNode, ReadErrorKind> {
        let numbers: Option<Vec<u64>> =
            text.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
        let Some(&[level @ (1..), nw, ne, sw, se]) = numbers.as_deref() else {
            return Err(ReadErrorKind::unexpected("a node: its level and four children", text));
        };
        let children = [nw, ne, sw, se];
        let level = u8::try_from(level)
            .ok()
            .filter(|&level| level <= MAX_LEVEL)
            .ok_or(LimitError::Coordinates)?;
        if level == 1 {
            return match children.into_iter().find(|&state| self.rule.cell_state(state).is_none()) {
                Some(state) => Err(ReadErrorKind::no_such_state(state, self.rule)),
                None => Ok(FileNode::new(
                    1,
                    self.store.add_cells(1, [0, 0], &|x, y| children[2 * y + x] as u8),
                )),
            };
        }
        let mut quarters = [EMPTY; 4];
        for (quarter, node) in quarters.iter_mut().zip(children).filter(|&(_, node)| node != 0) {
            let child = usize::try_from(node - 1).ok().and_then(|index| self.nodes.get_mut(index));
            let child = child.ok_or(ReadErrorKind::UndefinedNode(node))?;
            if child.level != level - 1 {
                return Err(ReadErrorKind::WrongLevel {
                    node,
                    found: child.level,
                    expected: level - 1,
                });
            }
            child.is_used = true;
            *quarter = child.id;
        }
        Ok(FileNode::new(
            level,
            match level > L::LEVEL {
                true => self.store.join(level, quarters),
                false => {
                    self.store.add_leaf(&L::joined(1 << (level - 1), self.store.leaves(quarters)))
                }
            },
        ))
    }

    fn into_tree(self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        let Self { rule, mut store, mut nodes } = self;
        let FileNode { mut level, mut id, .. } =
            nodes.pop().unwrap_or(FileNode::new(TILE_LEVEL, EMPTY));
        if level <= L::LEVEL {
            // A root that is no larger than a leaf is centred in a square of four.
            let (leaf, side) = (*store.leaf(id), 1 << level);
            let centred = |x: usize, y: usize| match [x, y]
                .map(|along| along.wrapping_sub(L::SIDE - side / 2))
            {
                [x, y] if x < side && y < side => leaf.state_at(x, y),
                _ => 0,
            };
            level = L::LEVEL + 1;
            id = store.add_cells(level, [0, 0], &centred);
        }
        while level <= TILE_LEVEL {
            id = store.padded(id, level);
            level += 1;
        }
        store.export(id, level, rule, limit)
    }
}
