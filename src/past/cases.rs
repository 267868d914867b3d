//! Turns a rule's table into a short list of cases, each of which becomes one clause for each cell.

use std::collections::BTreeMap;

use crate::life::{NEIGHBOURS, Offset, Rule};

/// A fact about the 3 x 3 square around a cell, which is true or false.
#[derive(Clone, Copy)]
pub enum Fact {
    IsAlive(Offset),
    /// The row of three cells at `dy` has at least `count` live ones.
    RowHas {
        dy: i64,
        count: usize,
    },
}

/// If each fact has its value, the cell is alive in the next generation exactly if `lives`.
pub struct Case {
    pub facts: Vec<(Fact, bool)>,
    pub lives: bool,
}

/// Returns cases that together decide every square.
///
/// A rule that only counts is described by the sums of rows, which three cells share. For Life that
/// takes a quarter of the clauses, and the solver is about three times as fast.
pub fn cases_of(rule: Rule) -> Vec<Case> {
    let row_sums = (-1..=1).flat_map(|dy| (1..=3).map(move |count| Fact::RowHas { dy, count }));
    let own = [Fact::IsAlive(Offset::ZERO)];
    let cases_from = |facts: Vec<Fact>| Some(cover(&facts, &table_over(&facts, rule)?));
    cases_from(row_sums.chain(own).collect())
        .or_else(|| cases_from(NEIGHBOURS.map(Fact::IsAlive).into_iter().chain(own).collect()))
        .expect("the nine cells decide the outcome")
}

/// Returns the outcome for each possible set of true facts, which has one bit for each fact. Returns
/// `None` if the facts are not enough to tell.
fn table_over(facts: &[Fact], rule: Rule) -> Option<BTreeMap<u16, bool>> {
    let mut table = BTreeMap::new();
    for (alive, around) in (0..=u8::MAX).flat_map(|around| [(false, around), (true, around)]) {
        let is_alive = |offset| match NEIGHBOURS.iter().position(|&own| own == offset) {
            Some(bit) => around >> bit & 1 == 1,
            None => alive,
        };
        let holds = |fact: &Fact| match *fact {
            Fact::IsAlive(offset) => is_alive(offset),
            Fact::RowHas { dy, count } => {
                (-1..=1).filter(|&dx| is_alive(Offset::new(dx, dy))).count() >= count
            }
        };
        let bits = (0..).zip(facts).map(|(bit, fact)| u16::from(holds(fact)) << bit).sum();
        let lives = rule.lives(alive, around);
        if *table.entry(bits).or_insert(lives) != lives {
            return None;
        }
    }
    Some(table)
}

/// Makes a case of each entry that no earlier case covers, without the facts that it does not need.
fn cover(facts: &[Fact], table: &BTreeMap<u16, bool>) -> Vec<Case> {
    let mut uncovered = Vec::from_iter(table.clone());
    let mut cases = Vec::new();
    while let Some((bits, lives)) = uncovered.pop() {
        let decides = |mask: u16| {
            table.iter().all(|(other, &outcome)| (other ^ bits) & mask != 0 || outcome == lives)
        };
        let mask = (0..facts.len()).rev().fold(u16::MAX, |mask, bit| {
            Some(mask & !(1 << bit)).filter(|&fewer| decides(fewer)).unwrap_or(mask)
        });
        uncovered.retain(|(other, _)| (other ^ bits) & mask != 0);
        let needed = (0..facts.len()).filter(|bit| mask >> bit & 1 == 1);
        let facts = needed.map(|bit| (facts[bit], bits >> bit & 1 == 1)).collect();
        cases.push(Case { facts, lives });
    }
    cases
}
