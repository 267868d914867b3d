//! Reads a `@TREE`, which is a diagram with one node on each line: its depth, and then its children.
//! Nodes are numbered from 0, depth 1 is the last level, and the last node is the root.

use super::{Section, TableError, TableFault, TableLine};
use crate::life::rule::diagram::{Diagram, DiagramBuilder, Inputs, Node};

pub(super) fn read(section: &Section) -> Result<Diagram, TableError> {
    let header_length = section.lines.iter().take_while(|line| line.text.contains('=')).count();
    let (header, body) = section.lines.split_at(header_length);
    let field = |key: &'static str| {
        let mut fields = header.iter().filter_map(|&line| Some((line, line.text.split_once('=')?)));
        let missing = body.first().unwrap_or(&section.heading).error(TableFault::Missing(key));
        let (line, (_, value)) = fields.find(|(_, (own, _))| own.trim() == key).ok_or(missing)?;
        Ok((line, number(line, value.trim())?))
    };
    let states = match field("num_states")? {
        (_, states @ 2..=256) => states,
        (line, _) => return Err(line.unexpected("from 2 to 256 states", line.text)),
    };
    let inputs = match field("num_neighbors")? {
        (_, 4) => Inputs::VonNeumann,
        (_, 8) => Inputs::Moore,
        (line, _) => return Err(line.unexpected("4 or 8 neighbours", line.text)),
    };
    let (count_line, count) = field("num_nodes")?;

    let mut builder = DiagramBuilder::new(inputs, states);
    // The depth of each node of the file, and its number in the builder.
    let mut nodes: Vec<(usize, Node)> = Vec::new();
    for &line in body {
        let numbers = line.text.split_whitespace().map(|word| number(line, word));
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        if numbers.len() != states + 1 {
            return Err(
                line.error(TableFault::WrongLength { found: numbers.len(), needed: states + 1 })
            );
        }
        let depth = numbers[0];
        if !(1..=inputs.count()).contains(&depth) {
            return Err(line.unexpected("a depth up to one more than num_neighbors", line.text));
        }
        let child = |&child: &usize| match nodes.get(child) {
            _ if depth == 1 && child < states => Ok(child as Node),
            _ if depth == 1 => Err(TableFault::NoSuchState { state: child.to_string(), states }),
            Some(&(own_depth, node)) if own_depth == depth - 1 => Ok(node),
            _ => Err(TableFault::BadNode(child)),
        };
        let children = numbers[1..].iter().map(child).collect::<Result<Vec<_>, _>>();
        let children = children.map_err(|fault| line.error(fault))?;
        let node = builder.node(inputs.count() - depth, &children);
        nodes.push((depth, node.map_err(|_| line.error(TableFault::TooLarge))?));
    }
    match nodes.last() {
        Some(&(depth, root)) if depth == inputs.count() && nodes.len() == count => {
            Ok(builder.finish(root, inputs.in_tree_order()))
        }
        _ => Err(body.last().unwrap_or(&count_line).error(TableFault::WrongNodeCount)),
    }
}

fn number(line: TableLine, word: &str) -> Result<usize, TableError> {
    word.parse().map_err(|_| line.unexpected("a number", word))
}
