//! Finds new rules: a random one that is worth watching, or a neighbour of a given one.

use std::cmp::Reverse;

use rand::{Rng, RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{Effort, Fate, SoupRunner};
use crate::{
    analysis::{Census, Object},
    cancel::stop_if_cancelled,
    life::{CatagolueSoup, Condition, Neighbourhood, Rule, SoupSymmetry},
};

/// The soups that a rule must get through.
const SOUPS: u64 = 150;
/// A rule is judged after each of these soups, so that most are turned down early.
const SOUPS_BETWEEN_VERDICTS: u64 = 15;
/// The least mean time that a lively rule's soups take to settle.
const MIN_MEAN_LIFESPAN: u64 = 60;
/// The chance that a random rule has birth, and survival, with each number of neighbours.
const CHANCES: [[f64; 9]; 2] = [
    [0.0, 0.0, 0.0, 1.0, 0.1, 0.25, 0.4, 0.4, 0.5],
    [0.25, 0.3, 0.75, 0.6, 0.3, 0.3, 0.3, 0.3, 0.5],
];

/// A rule whose soups neither die nor explode, and leave both spaceships and oscillators.
pub struct Surprise {
    pub rule: Rule,
    /// One of each kind that was found, those of the longest period first.
    pub spaceships: Vec<Object>,
    pub oscillators: Vec<Object>,
    /// The soup that took longest to settle.
    pub soup: CatagolueSoup,
}

impl Surprise {
    /// Tries random rules until one will do.
    pub fn find(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        loop {
            let rule = random_rule(&mut rng);
            if let Some(surprise) = Self::under(rule, seed).filter(|_| rule.name().is_none()) {
                return surprise;
            }
        }
    }

    fn under(rule: Rule, seed: u64) -> Option<Self> {
        let mut runner = SoupRunner::new(rule, Effort::BRIEF);
        let mut all = Census::default();
        let mut settled = Vec::new();
        for index in 1..=SOUPS {
            stop_if_cancelled();
            let soup = CatagolueSoup {
                symmetry: SoupSymmetry::default(),
                seed: format!("{seed}_{index}"),
            };
            let Fate::Settles { census, by } = runner.fate_of(&soup.cells()) else { return None };
            all.objects.extend(census.objects);
            settled.push((by, soup));
            let generations: u64 = settled.iter().map(|soup| soup.0).sum();
            let is_dull =
                generations < MIN_MEAN_LIFESPAN * index || (all.objects.len() as u64) < index;
            if index.is_multiple_of(SOUPS_BETWEEN_VERDICTS) && is_dull {
                return None;
            }
        }
        let mut kinds: Vec<Object> = all.counts().into_iter().map(|kind| kind.example).collect();
        kinds.retain(|object| object.cycle().period > 1);
        kinds.sort_by_key(|object| Reverse(object.cycle().period));
        let (spaceships, oscillators): (Vec<_>, Vec<_>) =
            kinds.into_iter().partition(|object| object.cycle().moves());
        let soup = settled.into_iter().max_by_key(|soup| soup.0)?.1;
        // Life's own glider would be no surprise.
        let has_new_ship = spaceships.iter().any(|ship| ship.apgcode() != "xq4_153");
        (has_new_ship && !oscillators.is_empty()).then_some(Self {
            rule,
            spaceships,
            oscillators,
            soup,
        })
    }
}

/// Returns a rule of random counts, in which a few of Hensel's letters are then switched.
fn random_rule(rng: &mut impl Rng) -> Rule {
    let counts = CHANCES.map(|chances| chances.map(|chance| rng.random_bool(chance)));
    let lives = |alive, around: u8| counts[usize::from(alive)][around.count_ones() as usize];
    let mut rule = Rule::from_fn(Neighbourhood::Moore, lives);
    for _ in 0..rng.random_range(0..8) {
        rule = mutation_of(rule, rng.next_u64()).1;
    }
    rule
}

/// Switches one condition of `rule`, and returns it with the new rule. No birth is added that would
/// make every pattern explode.
pub fn mutation_of(rule: Rule, seed: u64) -> (Condition, Rule) {
    let is_safe = |condition: &Condition| match (condition.alive, condition.count, condition.letter)
    {
        (false, 0, _) => false,
        (false, 1, _) | (false, 2, Some(('a', _))) => rule.outcome_of(*condition) == Some(true),
        _ => true,
    };
    let mut conditions = Condition::all(rule.neighbourhood);
    conditions.retain(is_safe);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let condition = *conditions.choose(&mut rng).expect("every survival is safe");
    (condition, rule.with_switched(condition).expect("only birth from nothing can be refused"))
}
