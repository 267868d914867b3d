//! Runs a rule's circuit. It takes two bands at a time where it can, so that each instruction is
//! read once for both.

use std::{cell::RefCell, ops::Range, sync::Arc};

use fearless_simd::prelude::*;

use super::{
    BAND_ROWS, Band, BandAccess, Logic,
    circuit::{Gate, circuits_for},
    inputs::{FIRST_GATE, MIDDLE, OFF, ON, derived_inputs},
    logic::choose,
};
use crate::life::Rule;

/// The value of each wire, for up to two bands. A wire's number is a byte, so indexing needs no
/// bounds check.
#[repr(align(64))]
struct Wires([[[u64; BAND_ROWS]; 2]; 256]);

impl Wires {
    fn new() -> Box<Self> {
        let mut wires = Box::new(Self([[[0; BAND_ROWS]; 2]; 256]));
        wires.0[usize::from(ON)] = [[u64::MAX; BAND_ROWS]; 2];
        wires
    }

    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, wire: u8, band: usize) -> Band<S> {
        Band::load_array_ref(simd, &self.0[usize::from(wire)][band])
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, wire: u8, band: usize, value: Band<S>) {
        value.store_array(&mut self.0[usize::from(wire)][band]);
    }
}

/// A gate that takes one of its two inputs from an accumulator register. Most gates use the output
/// of the gate before, which then need not be loaded from memory. No instruction branches.
#[derive(Clone, Copy)]
struct Instruction {
    /// The accumulator is kept where this wire XOR `inversion` is on. Elsewhere wire `other`
    /// replaces it.
    selector: u8,
    inversion: u64,
    other: u8,
    output: u8,
}

/// A circuit, as a list of instructions.
#[derive(Clone, Default)]
pub struct CircuitProgram {
    instructions: Arc<[Instruction]>,
    /// A bit for each input wire that an instruction reads.
    inputs: u32,
}

impl CircuitProgram {
    /// Returns the cheapest program for `rule`.
    pub fn of(rule: Rule) -> Self {
        // A census starts thousands of universes with one rule, or with two under B0. So the last
        // two programs are cached.
        thread_local!(static RECENT: RefCell<Vec<(Rule, CircuitProgram)>> = RefCell::default());
        RECENT.with_borrow_mut(|recent| {
            let known =
                recent.iter().position(|entry| entry.0 == rule).map(|at| recent.remove(at).1);
            let quickest =
                || circuits_for(rule).map(|gates| Self::new(&gates)).min_by_key(Self::cost);
            let program = known.or_else(quickest).unwrap_or_default();
            recent.truncate(1);
            recent.insert(0, (rule, program.clone()));
            program
        })
    }

    fn new(gates: &[Gate]) -> Self {
        let instructions = instructions_for(gates);
        let wires =
            instructions.iter().flat_map(|instruction| [instruction.selector, instruction.other]);
        let inputs = wires.filter(|&wire| wire < OFF).fold(0, |inputs, wire| inputs | 1 << wire);
        Self { instructions: instructions.into(), inputs }
    }

    /// Returns the cost of one run, in instructions.
    pub fn cost(&self) -> usize {
        self.instructions.len() + self.inputs.count_ones() as usize
    }

    /// Calls `work` with an interpreter for this program, which uses this thread's wires.
    pub fn with_interpreter<T>(&self, work: impl FnOnce(&Interpreter) -> T) -> T {
        thread_local!(static WIRES: RefCell<Box<Wires>> = RefCell::new(Wires::new()));
        WIRES.with(|wires| {
            work(&Interpreter { instructions: &self.instructions, inputs: self.inputs, wires })
        })
    }
}

fn instructions_for(gates: &[Gate]) -> Vec<Instruction> {
    let mut instructions = Vec::new();
    let mut accumulator = OFF;
    for (&Gate { selector, if_off, if_on }, output) in gates.iter().zip(FIRST_GATE..) {
        if accumulator != if_off && accumulator != if_on {
            instructions.push(Instruction { selector: OFF, inversion: 0, other: if_on, output });
        }
        instructions.push(match accumulator == if_off {
            true => Instruction { selector, inversion: u64::MAX, other: if_on, output },
            false => Instruction { selector, inversion: 0, other: if_off, output },
        });
        accumulator = output;
    }
    instructions
}

/// A program, together with memory for its wires.
pub struct Interpreter<'a> {
    instructions: &'a [Instruction],
    inputs: u32,
    wires: &'a RefCell<Box<Wires>>,
}

impl Logic for Interpreter<'_> {
    #[inline(always)]
    fn sweep<S: Simd>(&self, access: &mut impl BandAccess<S>, mut bands: Range<usize>) {
        let wires = &mut **self.wires.borrow_mut();
        while bands.len() >= 2 {
            self.evaluate_bands::<S, 2>(access, bands.start, wires);
            bands.start += 2;
        }
        if !bands.is_empty() {
            self.evaluate_bands::<S, 1>(access, bands.start, wires);
        }
    }

    #[inline(always)]
    fn next_bands<S: Simd, const N: usize>(
        &self,
        bands: [[Band<S>; 3]; N],
        sides: Option<[[Band<S>; 3]; N]>,
    ) -> [Band<S>; N] {
        let wires = &mut **self.wires.borrow_mut();
        for (index, &[n, middle, s]) in bands.iter().enumerate() {
            let mut west = [n << 1, middle << 1, s << 1];
            let mut east = [n >> 1, middle >> 1, s >> 1];
            if let Some(sides) = sides {
                for row in 0..3 {
                    west[row] |= sides[index][row] >> 63;
                    east[row] |= sides[index][row] << 63;
                }
            }
            let ([nw, w, sw], [ne, e, se]) = (west, east);
            self.set_inputs(wires, index, [n, ne, e, se, s, sw, w, nw], middle);
        }
        self.run_instructions(bands[0][0].simd, wires)
    }
}

impl Interpreter<'_> {
    #[inline(always)]
    fn evaluate_bands<S: Simd, const COUNT: usize>(
        &self,
        access: &mut impl BandAccess<S>,
        first: usize,
        wires: &mut Wires,
    ) {
        let mut above = access.read_above(first);
        let mut current = access.read(first);
        let simd = current.centre.simd;
        for band in 0..COUNT {
            let below = access.read_below(first + band);
            let [nw, w, sw] = vertical_neighbours(above.west, current.west, below.west);
            let [n, middle, s] = vertical_neighbours(above.centre, current.centre, below.centre);
            let [ne, e, se] = vertical_neighbours(above.east, current.east, below.east);
            self.set_inputs(wires, band, [n, ne, e, se, s, sw, w, nw], middle);
            (above, current) = (current, below);
        }
        for (band, &next) in self.run_instructions::<S, COUNT>(simd, wires).iter().enumerate() {
            access.write(first + band, next);
        }
    }

    #[inline(always)]
    fn set_inputs<S: Simd>(
        &self,
        wires: &mut Wires,
        band: usize,
        around: [Band<S>; 8],
        middle: Band<S>,
    ) {
        // The loops are unrolled, and then an input that is not needed is not computed either.
        for (wire, &value) in around.iter().enumerate() {
            if self.inputs >> wire & 1 == 1 {
                wires.set(wire as u8, band, value);
            }
        }
        for (index, &value) in derived_inputs(around, middle).iter().enumerate() {
            if self.inputs >> (usize::from(MIDDLE) + index) & 1 == 1 {
                wires.set(MIDDLE + index as u8, band, value);
            }
        }
    }

    #[inline(always)]
    fn run_instructions<S: Simd, const COUNT: usize>(
        &self,
        simd: S,
        wires: &mut Wires,
    ) -> [Band<S>; COUNT] {
        let mut accumulator = [Band::splat(simd, 0); COUNT];
        for &Instruction { selector, inversion, other, output } in self.instructions {
            for (band, accumulator) in accumulator.iter_mut().enumerate() {
                let keeps = wires.get(simd, selector, band) ^ inversion;
                *accumulator = choose(keeps, wires.get(simd, other, band), *accumulator);
                wires.set(output, band, *accumulator);
            }
        }
        accumulator
    }
}

/// Returns, for each cell of `current`, the cell above it, the cell itself and the cell below it.
#[inline(always)]
fn vertical_neighbours<S: Simd>(above: Band<S>, current: Band<S>, below: Band<S>) -> [Band<S>; 3] {
    [above.slide::<{ BAND_ROWS - 1 }>(current), current, current.slide::<1>(below)]
}
