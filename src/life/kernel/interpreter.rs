//! Runs a rule's circuit, on two bands at a time where it can, so that they share its reading.

use std::{cell::RefCell, ops::Range, sync::Arc};

use fearless_simd::prelude::*;

use super::{
    BAND_ROWS, Band, Logic, Strip,
    circuit::{Gate, circuits_for},
    inputs::{FIRST_GATE, MIDDLE, OFF, ON, derived},
    logic::choose,
};
use crate::life::Rule;

/// What each wire carries: up to two bands. A wire's number is a byte, so it needs no checking.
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

/// A gate, with one of its two choices held in a register. Most gates choose the one before them,
/// which then needs no trip through memory, and no step needs a branch.
#[derive(Clone, Copy)]
struct Step {
    /// What is held stays where this wire, after the inversion, is on. Elsewhere `other` is taken.
    by: u8,
    inversion: u64,
    other: u8,
    made: u8,
}

#[derive(Clone, Default)]
pub struct Wiring {
    steps: Arc<[Step]>,
    needs_neighbours: bool,
}

impl Wiring {
    pub fn of(rule: Rule) -> Self {
        // A census starts thousands of universes under one rule, or under B0 two.
        thread_local!(static RECENT: RefCell<Vec<(Rule, Wiring)>> = RefCell::default());
        RECENT.with_borrow_mut(|recent| {
            let known = recent.iter().position(|own| own.0 == rule).map(|at| recent.remove(at).1);
            let quickest =
                || circuits_for(rule).map(|gates| Self::new(&gates)).min_by_key(Self::effort);
            let wiring = known.or_else(quickest).unwrap_or_default();
            recent.truncate(1);
            recent.insert(0, (rule, wiring.clone()));
            wiring
        })
    }

    fn new(gates: &[Gate]) -> Self {
        let steps = steps_for(gates);
        let needs_neighbours = steps.iter().any(|step| step.by.min(step.other) < MIDDLE);
        Self { steps: steps.into(), needs_neighbours }
    }

    /// In steps.
    pub fn effort(&self) -> usize {
        self.steps.len() + 4 * usize::from(self.needs_neighbours)
    }

    /// Lends it this thread's wires.
    pub fn powered<T>(&self, work: impl FnOnce(&Powered) -> T) -> T {
        thread_local!(static WIRES: RefCell<Box<Wires>> = RefCell::new(Wires::new()));
        WIRES.with(|wires| {
            work(&Powered { steps: &self.steps, needs_neighbours: self.needs_neighbours, wires })
        })
    }
}

fn steps_for(gates: &[Gate]) -> Vec<Step> {
    let (mut steps, mut held) = (Vec::new(), OFF);
    for (&Gate { by, if_off, if_on }, made) in gates.iter().zip(FIRST_GATE..) {
        if held != if_off && held != if_on {
            steps.push(Step { by: OFF, inversion: 0, other: if_on, made });
        }
        steps.push(match held == if_off {
            true => Step { by, inversion: u64::MAX, other: if_on, made },
            false => Step { by, inversion: 0, other: if_off, made },
        });
        held = made;
    }
    steps
}

pub struct Powered<'a> {
    steps: &'a [Step],
    needs_neighbours: bool,
    wires: &'a RefCell<Box<Wires>>,
}

impl Logic for Powered<'_> {
    #[inline(always)]
    fn sweep<S: Simd>(&self, strip: &mut impl Strip<S>, mut bands: Range<usize>) {
        let wires = &mut **self.wires.borrow_mut();
        while bands.len() >= 2 {
            self.work_out::<S, 2>(strip, bands.start, wires);
            bands.start += 2;
        }
        if !bands.is_empty() {
            self.work_out::<S, 1>(strip, bands.start, wires);
        }
    }
}

impl Powered<'_> {
    #[inline(always)]
    fn work_out<S: Simd, const COUNT: usize>(
        &self,
        strip: &mut impl Strip<S>,
        first: usize,
        wires: &mut Wires,
    ) {
        let (mut above, mut own) = (strip.read_above(first), strip.read(first));
        let simd = own.centre.simd;
        for band in 0..COUNT {
            let below = strip.read_below(first + band);
            let [nw, w, sw] = column(above.west, own.west, below.west);
            let [n, middle, s] = column(above.centre, own.centre, below.centre);
            let [ne, e, se] = column(above.east, own.east, below.east);
            let around = [n, ne, e, se, s, sw, w, nw];
            if self.needs_neighbours {
                for (wire, &value) in around.iter().enumerate() {
                    wires.set(wire as u8, band, value);
                }
            }
            for (index, &value) in derived(around, middle).iter().enumerate() {
                wires.set(MIDDLE + index as u8, band, value);
            }
            (above, own) = (own, below);
        }

        let mut held = [Band::splat(simd, 0); COUNT];
        for &Step { by, inversion, other, made } in self.steps {
            for (band, held) in held.iter_mut().enumerate() {
                let keeps = wires.get(simd, by, band) ^ inversion;
                *held = choose(keeps, wires.get(simd, other, band), *held);
                wires.set(made, band, *held);
            }
        }

        for (band, &next) in held.iter().enumerate() {
            strip.write(first + band, next);
        }
    }
}

/// A band a row further up, as it is, and a row further down.
#[inline(always)]
fn column<S: Simd>(above: Band<S>, own: Band<S>, below: Band<S>) -> [Band<S>; 3] {
    [above.slide::<{ BAND_ROWS - 1 }>(own), own, own.slide::<1>(below)]
}
