//! Rule tables, which are the text of Golly's `.rule` files.
//!
//! A file has sections. `@RULE` gives the name, `@TABLE` ([`transitions`]) or `@TREE` ([`tree`]) the
//! next states, and `@NAMES` and `@COLORS` the states' names and colours.

mod built_in;
mod error;
mod matching;
mod symmetry;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;

use std::{fmt, str::FromStr, sync::OnceLock};

pub use built_in::{ant_name, ant_turns, built_in_text};
use error::{TableError, TableFault};
pub use transitions::Transition;
use transitions::TransitionList;

use super::{diagram::Diagram, interned::Definition, lookup::StateLookup};
use crate::{
    life::{Bytes, Offset, RuleError},
    text::{excerpt, one_line},
};

/// The size of the longest text of a table.
pub const MAX_TABLE_SIZE: Bytes = Bytes::mebibytes(16);
const LONGEST_NAME: usize = 120;

pub struct RuleTable {
    pub name: String,
    /// The file's text without its icons, which is what a board carries.
    pub text: String,
    pub is_built_in: bool,
    pub diagram: Diagram,
    /// It is large, so it is made only for a table that runs.
    lookup: OnceLock<StateLookup>,
    /// A tree has no transitions.
    transitions: Option<TransitionList>,
    /// The name and the colour of each state, where the file gives them.
    pub state_names: Vec<Option<String>>,
    pub colours: Vec<Option<[u8; 3]>>,
}

/// A line of the file, without its comment and the blanks around it.
#[derive(Clone, Copy)]
struct TableLine<'a> {
    number: usize,
    text: &'a str,
    comment: &'a str,
}

impl TableLine<'_> {
    fn error(self, fault: TableFault) -> TableError {
        TableError { line: self.number, fault }
    }

    fn unexpected(self, expected: &'static str, found: &str) -> TableError {
        self.error(TableFault::Unexpected { expected, found: excerpt(found) })
    }
}

struct Section<'a> {
    heading: TableLine<'a>,
    /// The lines that are not blank.
    lines: Vec<TableLine<'a>>,
}

impl RuleTable {
    /// Returns whether `name` can be a table's. Such a name cannot lead out of a folder.
    pub fn is_name(name: &str) -> bool {
        let is_allowed = |letter: char| letter.is_alphanumeric() || "-_+.'()&=".contains(letter);
        (1..=LONGEST_NAME).contains(&name.len())
            && !name.starts_with('.')
            && name.chars().all(is_allowed)
    }

    pub fn lookup(&self) -> &StateLookup {
        self.lookup.get_or_init(|| StateLookup::new(&self.diagram))
    }

    /// Returns the first transition that matches, if the table lists transitions. `state_at` is given
    /// offsets from the cell.
    pub fn matching_transition(&self, state_at: impl Fn(Offset) -> u8) -> Option<&Transition> {
        let states = self.diagram.inputs.in_table_order().iter().map(|&offset| state_at(offset));
        self.transitions.as_ref()?.first_match(&Vec::from_iter(states))
    }

    pub fn lists_transitions(&self) -> bool {
        self.transitions.is_some()
    }

    /// Returns the first paragraph of the file's own description.
    pub fn description(&self) -> String {
        let lines = self.text.lines().skip(1).map(|line| line.trim_start_matches(['#', ' ']));
        let paragraph = lines.skip_while(|line| line.is_empty());
        let paragraph = paragraph.take_while(|line| !line.is_empty() && !line.starts_with('@'));
        one_line(&Vec::from_iter(paragraph.take(8)).join(" "))
    }

    fn read(text: &str) -> Result<Self, TableError> {
        if text.len() as u64 > MAX_TABLE_SIZE.0 {
            return Err(TableError { line: 1, fault: TableFault::TooLong });
        }
        let (sections, kept_text) = split_sections(text)?;
        let heading = sections[0].heading;
        let name = heading.text.split_whitespace().nth(1).unwrap_or_default();
        if !Self::is_name(name) {
            return Err(heading.unexpected("a name of letters, digits, - and _ after @RULE", name));
        }
        let first_of = |keywords: &[&str]| {
            sections.iter().find(|section| keywords.contains(&keyword_of(section.heading.text)))
        };
        let definition =
            first_of(&["@TABLE", "@TREE"]).ok_or(heading.error(TableFault::NoTransitions))?;
        let (diagram, transitions) = if keyword_of(definition.heading.text) == "@TREE" {
            (tree::read(definition)?, None)
        } else {
            let list = TransitionList::read(definition)?;
            let diagram =
                list.compile().map_err(|_| definition.heading.error(TableFault::TooLarge))?;
            (diagram, Some(list))
        };
        if let state @ 1.. = diagram.next_state(|_| 0) {
            let transition = transitions
                .as_ref()
                .and_then(|list| list.first_match(&vec![0; diagram.inputs.count()]));
            let line = transition.map_or(definition.heading.number, |transition| transition.line);
            return Err(TableError { line, fault: TableFault::FillsEmptySpace(state) });
        }
        let lines_of = |keyword| first_of(&[keyword]).map_or(&[][..], |section| &section.lines);
        Ok(Self {
            name: name.into(),
            is_built_in: built_in_text(name).is_some_and(|text| text == kept_text),
            text: kept_text,
            lookup: OnceLock::new(),
            state_names: read_names(lines_of("@NAMES"), diagram.states),
            colours: read_colours(lines_of("@COLORS"), diagram.states),
            diagram,
            transitions,
        })
    }
}

fn keyword_of(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

/// Returns the sections, of which the first is `@RULE`, and their text without any icons.
fn split_sections(text: &str) -> Result<(Vec<Section<'_>>, String), TableError> {
    let mut sections: Vec<Section> = Vec::new();
    let mut kept_text = String::new();
    let mut is_in_icons = false;
    for (number, whole) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let (text, comment) = whole.split_once('#').unwrap_or((whole, ""));
        let line = TableLine { number, text: text.trim(), comment: comment.trim() };
        let is_heading =
            line.text.strip_prefix('@').is_some_and(|rest| rest.starts_with(char::is_uppercase));
        match sections.last_mut() {
            None if line.text.is_empty() => continue,
            None if keyword_of(line.text) != "@RULE" => {
                return Err(line.unexpected("@RULE", line.text));
            }
            Some(section) if !is_heading => {
                section.lines.extend(Some(line).filter(|line| !line.text.is_empty()))
            }
            _ => {
                is_in_icons = keyword_of(line.text) == "@ICONS";
                sections.push(Section { heading: line, lines: Vec::new() });
            }
        }
        if !is_in_icons {
            kept_text.extend([if is_heading { whole.trim() } else { whole.trim_end() }, "\n"]);
        }
    }
    if sections.is_empty() {
        return Err(TableError { line: 1, fault: TableFault::NoTransitions });
    }
    kept_text.truncate(kept_text.trim_end().len() + 1);
    Ok((sections, kept_text))
}

/// Reads lines such as `1 electron head`. As in Golly, any other line is ignored.
fn read_names(lines: &[TableLine], states: usize) -> Vec<Option<String>> {
    let mut names = vec![None; states];
    for (state, name) in lines.iter().filter_map(|line| line.text.split_once(char::is_whitespace)) {
        if let Some(known) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *known = Some(excerpt(name.trim()));
        }
    }
    names
}

/// Reads lines of a state and its colour, or of the two ends of a gradient over the live states.
fn read_colours(lines: &[TableLine], states: usize) -> Vec<Option<[u8; 3]>> {
    let mut colours = vec![None; states];
    for line in lines {
        let words = line.text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match Vec::from_iter(words.map_while(|word| word.parse::<u8>().ok()).take(6))[..] {
            ref ends @ [_, _, _, _, _, _] => {
                for (step, colour) in colours[1..].iter_mut().enumerate() {
                    let share = step as f32 / (states - 2).max(1) as f32;
                    *colour = Some(std::array::from_fn(|channel| {
                        let (from, to) = (f32::from(ends[channel]), f32::from(ends[channel + 3]));
                        (from + share * (to - from)).round() as u8
                    }));
                }
            }
            [state, red, green, blue, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([red, green, blue]);
            }
            _ => {}
        }
    }
    colours
}

impl FromStr for RuleTable {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::read(text).map_err(|TableError { line, fault }| RuleError::BadTable {
            line,
            why: fault.to_string(),
        })
    }
}

impl fmt::Display for RuleTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Definition for RuleTable {
    fn memory(&self) -> usize {
        let diagram: usize = self.diagram.levels.iter().map(|level| size_of_val(&level[..])).sum();
        let transitions = self.transitions.as_ref().map_or(0, TransitionList::memory);
        self.text.len() + diagram + transitions
    }
}
