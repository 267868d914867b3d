//! Compiles any rule's table into a small circuit of multiplexers.
//!
//! Each wire is identified by its truth table over the 512 configurations of a cell and its eight
//! neighbours.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::inputs::{CONWAY, MIDDLE, OFF, ON, SUM, derived_inputs};
use crate::life::Rule;

/// The order in which the table is split on input wires decides a circuit's size, so several orders
/// are tried. Once a list runs out, [`CircuitBuilder::best_split_wire`] chooses.
const SPLIT_ORDERS: [&[u8]; 10] = [
    &[],
    &[CONWAY, MIDDLE],
    &[MIDDLE, SUM + 1, SUM + 2, SUM],
    &[SUM + 2, SUM + 1, SUM, MIDDLE],
    &[SUM + 1, SUM + 2, SUM],
    &[CONWAY, MIDDLE, SUM, SUM + 2, SUM + 1],
    &[MIDDLE, 0, 1, 2, 3, 4, 5, 6, 7],
    &[MIDDLE, 0, 4, 2, 6, 1, 5, 3, 7],
    &[SUM + 2, SUM + 1, SUM, MIDDLE, SUM + 3, 1, 5, 3, 7, 0, 4, 2, 6],
    &[SUM + 3, SUM + 2, SUM + 1, SUM, MIDDLE, 1, 3, 5, 7, 0, 2, 4, 6],
];

/// A multiplexer. Its output is wire `if_on` where wire `selector` is on, and wire `if_off`
/// elsewhere.
#[derive(Clone, Copy)]
pub struct Gate {
    pub selector: u8,
    pub if_off: u8,
    pub if_on: u8,
}

/// One bit for each configuration. Bit `i` of a configuration's index is the value of input wire
/// `i`.
#[derive(Clone, Copy)]
struct TruthTable([u64; 8]);

impl TruthTable {
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn from_fn(holds: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum()
        }))
    }
}

impl BitAnd for TruthTable {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for TruthTable {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for TruthTable {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        (self | other) & !(self & other)
    }
}

impl Not for TruthTable {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// Returns several circuits for the table of `rule`. In each, the last gate says whether a cell
/// lives. There is always at least one, because splitting on one cell after another takes at most
/// 127 + 16 gates.
pub fn circuits_for(rule: Rule) -> impl Iterator<Item = Vec<Gate>> {
    let lives = TruthTable::from_fn(|cells| rule.lives(cells >> MIDDLE == 1, cells as u8));
    let cell = |wire: usize| TruthTable::from_fn(|cells| cells >> wire & 1 == 1);
    let around = std::array::from_fn(cell);
    let constants = [false, true].map(|is_on| TruthTable::from_fn(|_| is_on));
    let inputs = [&around[..], &derived_inputs(around, cell(MIDDLE.into())), &constants].concat();
    SPLIT_ORDERS.into_iter().filter_map(move |order| {
        let mut builder = CircuitBuilder { wires: inputs.clone(), gates: Vec::new() };
        let output = builder.wire(lives, !lives, order)?;
        if builder.gates.is_empty() || usize::from(output) + 1 < builder.wires.len() {
            builder.add(Gate { selector: ON, if_off: OFF, if_on: output })?;
        }
        Some(builder.gates)
    })
}

struct CircuitBuilder {
    wires: Vec<TruthTable>,
    gates: Vec<Gate>,
}

impl CircuitBuilder {
    /// Finds or builds a wire that is on throughout `on` and off throughout `off`. In other
    /// configurations it may have any value.
    fn wire(&mut self, on: TruthTable, off: TruthTable, order: &[u8]) -> Option<u8> {
        let matches = |&wire: &TruthTable| (on & !wire | off & wire).is_empty();
        if let Some(known) = self.wires.iter().rposition(matches) {
            return Some(known as u8);
        }
        if let Some(gate) = self.single_gate(on, off) {
            return self.add(gate);
        }
        let (selector, later) = match order {
            [selector, later @ ..] => (*selector, later),
            [] => (self.best_split_wire(on, off)?, order),
        };
        let selector_table = self.wires[usize::from(selector)];
        let [if_off, if_on] = [!selector_table, selector_table].map(|side| (on & side, off & side));
        if [if_off, if_on].iter().any(|&(on, off)| (on | off).is_empty()) {
            return self.wire(on, off, later);
        }
        let [if_off, if_on] = [if_off, if_on].map(|(on, off)| self.wire(on, off, later));
        let (if_off, if_on) = (if_off?, if_on?);
        if let Some(sufficient) =
            [if_off, if_on].into_iter().find(|&wire| matches(&self.wires[usize::from(wire)]))
        {
            return Some(sufficient);
        }
        self.add(Gate { selector, if_off, if_on })
    }

    /// Returns the input wire that best separates `on` from `off`. The neighbours' own wires lose
    /// ties, because a circuit that reads none of them need not store them.
    fn best_split_wire(&self, on: TruthTable, off: TruthTable) -> Option<u8> {
        let impurity = |wire: u8| {
            let wire = self.wires[usize::from(wire)];
            let sides = [wire, !wire].map(|side| [on, off].map(|table| (table & side).count()));
            let impurity = sides.map(|[on, off]| (f64::from(on * off)).sqrt()).iter().sum::<f64>();
            sides.iter().all(|&side| side != [0, 0]).then_some(impurity)
        };
        let splitting = (0..OFF).rev().filter_map(|wire| Some((impurity(wire)?, wire)));
        splitting.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// Looks for one gate over the existing wires that is on throughout `on` and off throughout
    /// `off`. It gives up when there are too many wires to try.
    fn single_gate(&self, on: TruthTable, off: TruthTable) -> Option<Gate> {
        const MAX_WIRES: usize = 48;
        let wires = Some(&self.wires).filter(|wires| wires.len() <= MAX_WIRES)?;
        let mismatches: Vec<_> = wires.iter().map(|&wire| on & !wire | off & wire).collect();
        let matching_wire =
            |side| Some(mismatches.iter().rposition(|&wrong| (wrong & side).is_empty())? as u8);
        (0..wires.len() as u8).zip(wires).rev().find_map(|(selector, &selector_table)| {
            Some(Gate {
                selector,
                if_off: matching_wire(!selector_table)?,
                if_on: matching_wire(selector_table)?,
            })
        })
    }

    /// Adds a gate and returns its output wire, or `None` if there are too many wires for a `u8`.
    fn add(&mut self, gate: Gate) -> Option<u8> {
        let [selector, if_off, if_on] =
            [gate.selector, gate.if_off, gate.if_on].map(|wire| self.wires[usize::from(wire)]);
        self.gates.push(gate);
        self.wires.push(if_off & !selector | if_on & selector);
        u8::try_from(self.wires.len()).ok().map(|count| count - 1)
    }
}
