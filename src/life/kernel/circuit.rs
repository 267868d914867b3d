//! Any rule's table as a small circuit, in which every gate chooses between two wires by a third.
//!
//! A wire is known by the situations in which it is on: all 512 ways for a cell and the eight
//! around it to be alive. Beside those nine cells, the inputs are the bits of their sum and
//! what Life makes of them, so a rule needs gates mostly for the arrangements that set it apart.

use std::ops::{BitAnd, BitOr, Not};

use crate::life::Rule;

/// Wires by number. The cells come first, in the order of `NEIGHBOURS` and then the middle one.
const MIDDLE: u8 = 8;
/// The lowest of the sum's four bits.
const SUM: u8 = 9;
/// What Conway's rule says.
const CONWAY: u8 = 13;
pub const OFF: u8 = 14;
pub const ON: u8 = 15;
/// Each gate makes the next wire from here on.
pub const FIRST_GATE: u8 = 16;

/// The order in which wires are asked about decides a circuit's size, so several are tried: each
/// of these, and then the neighbours in each of those orders.
const OPENINGS: [&[u8]; 5] = [
    &[MIDDLE],
    &[CONWAY, MIDDLE, SUM, SUM + 2, SUM + 1, SUM + 3],
    &[SUM + 2, SUM + 1, SUM, MIDDLE, SUM + 3],
    &[SUM + 3, SUM + 2, SUM + 1, SUM, MIDDLE],
    &[MIDDLE, SUM + 1, SUM + 2, SUM, SUM + 3],
];
const ORDERS: [[u8; 8]; 6] = [
    [0, 1, 2, 3, 4, 5, 6, 7],
    [1, 2, 3, 4, 5, 6, 7, 0],
    [0, 2, 4, 6, 1, 3, 5, 7],
    [1, 3, 5, 7, 0, 2, 4, 6],
    [0, 4, 2, 6, 1, 5, 3, 7],
    [1, 5, 3, 7, 0, 4, 2, 6],
];

#[derive(Clone, Copy)]
pub struct Gate {
    pub by: u8,
    pub if_off: u8,
    pub if_on: u8,
}

/// One bit for each situation, numbered by the wires of its nine cells.
#[derive(Clone, Copy)]
struct Situations([u64; 8]);

impl Situations {
    fn are_none(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    fn those(holds: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum()
        }))
    }
}

impl BitAnd for Situations {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Situations {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for Situations {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// Several that each have the table of `rule`. In each, the last gate says whether a cell lives.
/// There is always one, as asking about one cell after another takes at most 127 + 16 gates.
pub fn circuits_for(rule: Rule) -> impl Iterator<Item = Vec<Gate>> {
    let outcomes =
        |rule: Rule| Situations::those(|cells| rule.lives(cells >> MIDDLE == 1, cells as u8));
    let lives = outcomes(rule);
    let inputs: [_; FIRST_GATE as usize] = std::array::from_fn(|wire| match wire as u8 {
        wire @ ..SUM => Situations::those(|cells| cells >> wire & 1 == 1),
        wire @ SUM..CONWAY => {
            Situations::those(|cells| cells.count_ones() >> (wire - SUM) & 1 == 1)
        }
        CONWAY => outcomes(Rule::LIFE),
        wire => Situations::those(|_| wire == ON),
    });
    let questions =
        OPENINGS.into_iter().flat_map(|first| ORDERS.map(|then| [first, &then].concat()));
    questions.filter_map(move |questions| {
        let mut builder = Builder { wires: inputs.to_vec(), gates: Vec::new() };
        let output = builder.wire(lives, !lives, &questions)?;
        if builder.gates.is_empty() || usize::from(output) + 1 < builder.wires.len() {
            builder.add(Gate { by: ON, if_off: OFF, if_on: output })?;
        }
        Some(builder.gates)
    })
}

struct Builder {
    wires: Vec<Situations>,
    gates: Vec<Gate>,
}

impl Builder {
    /// A wire that is on in all of `on` and off in all of `off`. Elsewhere it may be anything.
    fn wire(&mut self, on: Situations, off: Situations, questions: &[u8]) -> Option<u8> {
        let serves = |&wire: &Situations| (on & !wire | off & wire).are_none();
        if let Some(known) = self.wires.iter().position(serves) {
            return Some(known as u8);
        }
        if let Some(gate) = self.single_gate(on, off) {
            return self.add(gate);
        }
        // Once all nine cells have been asked about, `OFF` or `ON` serves.
        let (by, later) = (questions[0], &questions[1..]);
        let asked = self.wires[usize::from(by)];
        let [if_off, if_on] = [!asked, asked].map(|side| (on & side, off & side));
        if [if_off, if_on].iter().any(|&(on, off)| (on | off).are_none()) {
            return self.wire(on, off, later);
        }
        let [if_off, if_on] = [if_off, if_on].map(|(on, off)| self.wire(on, off, later));
        let (if_off, if_on) = (if_off?, if_on?);
        if let Some(enough) =
            [if_off, if_on].into_iter().find(|&wire| serves(&self.wires[usize::from(wire)]))
        {
            return Some(enough);
        }
        self.add(Gate { by, if_off, if_on })
    }

    /// One that makes such a wire from those that there are, while they are few enough to try.
    fn single_gate(&self, on: Situations, off: Situations) -> Option<Gate> {
        const MOST_WIRES: usize = 40;
        let wires = Some(&self.wires).filter(|wires| wires.len() <= MOST_WIRES)?;
        let faults: Vec<_> = wires.iter().map(|&wire| on & !wire | off & wire).collect();
        let serving =
            |side| Some(faults.iter().rposition(|&wrong| (wrong & side).are_none())? as u8);
        (0..).zip(wires).find_map(|(by, &asked)| {
            Some(Gate { by, if_off: serving(!asked)?, if_on: serving(asked)? })
        })
    }

    /// `None` if there are too many to number.
    fn add(&mut self, gate: Gate) -> Option<u8> {
        let [by, if_off, if_on] =
            [gate.by, gate.if_off, gate.if_on].map(|wire| self.wires[usize::from(wire)]);
        self.gates.push(gate);
        self.wires.push(if_off & !by | if_on & by);
        u8::try_from(self.wires.len()).ok().map(|count| count - 1)
    }
}
