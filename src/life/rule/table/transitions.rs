//! Reads the transitions of a `@TABLE`.
//!
//! The first transition that matches wins, and with none a cell keeps its state. A variable that a
//! transition uses twice is *bound*: it stands for the same state both times. So a transition has one
//! *case* for each choice of its bound variables.

use std::{collections::BTreeMap, sync::Arc};

use super::{Section, TableError, TableFault, TableLine, symmetry::TableSymmetry};
use crate::{
    life::rule::diagram::Inputs,
    text::{excerpt, one_line},
};

/// The most cases that all transitions together may have.
const MAX_CASES: usize = 1 << 18;
/// A longer transition or comment is cut where it is quoted.
const MAX_QUOTED_BYTES: usize = 160;

/// The states of a variable, in the order in which it lists them.
type States = Arc<[u8]>;

pub(super) enum Entry {
    AnyOf(States),
    /// An index into the transition's bound variables.
    Bound(usize),
}

pub struct Transition {
    pub(super) line: usize,
    /// The transition as the file writes it, and any comment on its line.
    pub text: String,
    pub comment: String,
    /// The cell, its neighbours, and the next state.
    pub(super) entries: Vec<Entry>,
    /// The bound variables. As in Golly, they are sorted by name, and the first changes fastest.
    pub(super) bound: Vec<States>,
}

impl Transition {
    pub(super) fn case_count(&self) -> usize {
        self.bound.iter().map(|states| states.len()).fold(1, usize::saturating_mul)
    }
}

pub struct TransitionList {
    pub(super) states: usize,
    pub(super) inputs: Inputs,
    pub(super) symmetry: TableSymmetry,
    pub(super) transitions: Vec<Transition>,
}

impl TransitionList {
    pub(super) fn read(section: &Section) -> Result<Self, TableError> {
        let header_length = section.lines.iter().take_while(|line| line.text.contains(':')).count();
        let (header, body) = section.lines.split_at(header_length);
        let mut list = Self::from_header(header, *body.first().unwrap_or(&section.heading))?;
        let mut variables = BTreeMap::new();
        let mut cases = 0_usize;
        for &line in body {
            if let Some(definition) =
                line.text.strip_prefix("var").filter(|rest| rest.starts_with([' ', '\t']))
            {
                let (name, states) = definition
                    .split_once('=')
                    .ok_or_else(|| line.unexpected("a variable such as var a={0,1}", line.text))?;
                let states =
                    list.read_states(states, &variables).map_err(|fault| line.error(fault))?;
                variables.insert(name.trim(), states);
                continue;
            }
            let transition =
                list.read_transition(line, &variables).map_err(|fault| line.error(fault))?;
            cases = cases.saturating_add(transition.case_count());
            if cases > MAX_CASES {
                return Err(line.error(TableFault::TooLarge));
            }
            list.transitions.push(transition);
        }
        Ok(list)
    }

    /// Reads the lines such as `n_states:4`. `following` is the line after them.
    fn from_header(lines: &[TableLine], following: TableLine) -> Result<Self, TableError> {
        let is_known = |line: &&TableLine| {
            let key = line.text.split(':').next().unwrap_or_default().trim();
            ["n_states", "neighborhood", "symmetries"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(key))
        };
        if let Some(line) = lines.iter().find(|line| !is_known(line)) {
            return Err(line.unexpected("n_states, neighborhood or symmetries", line.text));
        }
        let field = |key: &'static str| {
            let mut fields =
                lines.iter().filter_map(|&line| Some((line, line.text.split_once(':')?)));
            let found = fields.rfind(|(_, (own, _))| own.trim().eq_ignore_ascii_case(key));
            found
                .map(|(line, (_, value))| (line, value.trim()))
                .ok_or(following.error(TableFault::Missing(key)))
        };
        let (line, states) = field("n_states")?;
        let states = states
            .parse()
            .ok()
            .filter(|states| (2..=256).contains(states))
            .ok_or_else(|| line.unexpected("from 2 to 256 states", states))?;
        let (line, name) = field("neighborhood")?;
        let inputs = match &*name.to_ascii_lowercase() {
            "moore" => Inputs::Moore,
            "vonneumann" => Inputs::VonNeumann,
            "hexagonal" => Inputs::Hexagonal,
            "onedimensional" => Inputs::OneDimensional,
            _ => {
                return Err(line.unexpected("Moore, vonNeumann, hexagonal or oneDimensional", name));
            }
        };
        let (line, name) = field("symmetries")?;
        let symmetry = TableSymmetry::named(name, inputs).map_err(|fault| line.error(fault))?;
        Ok(Self { states, inputs, symmetry, transitions: Vec::new() })
    }

    /// Reads a state, a variable's name, or several of those in braces.
    fn read_states(
        &self,
        text: &str,
        variables: &BTreeMap<&str, States>,
    ) -> Result<States, TableFault> {
        if let Some(states) = variables.get(text) {
            return Ok(states.clone());
        }
        let mut states = Vec::new();
        let mut is_listed = [false; 256];
        for word in text.split([',', '{', '}', ' ', '\t']).filter(|word| !word.is_empty()) {
            let listed = match variables.get(word) {
                Some(states) => &states[..],
                None => &[self.read_state(word)?],
            };
            states.extend(
                listed
                    .iter()
                    .filter(|&&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)),
            );
        }
        match states.is_empty() {
            true => Err(TableFault::Unexpected { expected: "some states", found: excerpt(text) }),
            false => Ok(states.into()),
        }
    }

    fn read_state(&self, word: &str) -> Result<u8, TableFault> {
        if !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(TableFault::UnknownVariable(excerpt(word)));
        }
        let state = word.parse().ok().filter(|&state| usize::from(state) < self.states);
        state.ok_or_else(|| TableFault::NoSuchState { state: excerpt(word), states: self.states })
    }

    fn read_transition(
        &self,
        line: TableLine,
        variables: &BTreeMap<&str, States>,
    ) -> Result<Transition, TableFault> {
        let words = self.split_entries(line.text);
        let needed = self.inputs.count() + 1;
        if words.len() != needed {
            return Err(TableFault::WrongLength { found: words.len(), needed });
        }
        let is_bound = |word: &&str| {
            variables.contains_key(word) && words.iter().filter(|other| *other == word).count() > 1
        };
        let mut names = Vec::from_iter(words.iter().copied().filter(is_bound));
        names.sort_unstable();
        names.dedup();
        let entry = |word: &&str| match names.binary_search(word) {
            Ok(variable) => Ok(Entry::Bound(variable)),
            Err(_) => self.read_states(word, variables).map(Entry::AnyOf),
        };
        let entries = words.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        if matches!(&entries[needed - 1], Entry::AnyOf(states) if states.len() > 1) {
            return Err(TableFault::AmbiguousOutput(excerpt(words[needed - 1])));
        }
        let quoted = |text: &str| one_line(&text[..text.floor_char_boundary(MAX_QUOTED_BYTES)]);
        Ok(Transition {
            line: line.number,
            text: quoted(line.text),
            comment: quoted(line.comment),
            entries,
            bound: names.iter().map(|name| variables[name].clone()).collect(),
        })
    }

    /// Splits a transition at the commas and blanks outside braces. Single digits need no commas.
    fn split_entries<'a>(&self, text: &'a str) -> Vec<&'a str> {
        if self.states <= 10 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return (0..text.len()).map(|index| &text[index..=index]).collect();
        }
        let mut is_in_braces = false;
        let separates = |letter: char| {
            is_in_braces = letter == '{' || is_in_braces && letter != '}';
            !is_in_braces && (letter == ',' || letter.is_whitespace())
        };
        text.split(separates).filter(|word| !word.is_empty()).collect()
    }

    pub fn memory(&self) -> usize {
        let entries = (self.inputs.count() + 1) * 2 * size_of::<Entry>();
        let memory =
            |own: &Transition| size_of_val(own) + entries + own.text.len() + own.comment.len();
        self.transitions.iter().map(memory).sum()
    }
}
