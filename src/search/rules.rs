//! Finds new rules: a random one that is worth watching, or a neighbour of a given one.

use std::cmp::Reverse;

use rand::{Rng, RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{Effort, Fate, SoupRunner};
use crate::{
    analysis::{Census, Cycle, Object},
    cancel::stop_if_cancelled,
    life::{
        Annotation, CatagolueSoup, Cells, Condition, Metadata, Neighbourhood, Orientation, Pattern,
        Pos, Rule, SoupSymmetry,
    },
    text::counted,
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
            let cells = soup.cells();
            let Fate::Settles { census, by } = runner.fate_of(&cells) else { return None };
            settled.push((runner.lifespan_of(&cells, &census, by), soup));
            all.objects.extend(census.objects);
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

    /// Returns the soup, with some labelled spaceships above it and oscillators below it.
    pub fn showcase(&self) -> (Pattern, Metadata) {
        const SHOWN: usize = 3;
        const SPACING: i64 = 30;
        /// The distance of the labels from the middle. The objects lie beyond them.
        const DISTANCE: i64 = 20;
        let mut ships: Vec<_> = self.spaceships.iter().take(SHOWN).map(heading_up).collect();
        // In this order, their paths do not cross.
        ships.sort_by_key(|(_, cycle)| cycle.displacement_after(1000).dx);
        let ships = ships.into_iter().map(|(cells, cycle)| (cells, cycle.speed()));
        let oscillators = self.oscillators.iter().take(SHOWN);
        let oscillators =
            oscillators.map(|object| (object.cells_at(0).collect(), object.cycle().to_string()));

        let mut pattern = self.soup.pattern(self.rule);
        let mut metadata = Metadata::named("Surprise rule");
        metadata.comments = vec![format!(
            "{} in the middle. {SOUPS} soups left {} of spaceship and {} of oscillator.",
            self.soup,
            counted(self.spaceships.len() as u64, "kind"),
            counted(self.oscillators.len() as u64, "kind"),
        )];
        for (row, side) in [(Vec::from_iter(ships), -1), (Vec::from_iter(oscillators), 1)] {
            let first = -SPACING * (row.len() as i64 - 1) / 2;
            for (x, (cells, label)) in (first..).step_by(SPACING as usize).zip(row) {
                let Some(bounds) = cells.bounds() else { continue };
                let y = side * (DISTANCE + 5 + bounds.size().height as i64 / 2);
                pattern.live_mut().add(&cells.moved(Pos::new(x, y) - bounds.centre()));
                metadata
                    .annotations
                    .extend(Annotation::label(Pos::new(x, side * DISTANCE), &label));
            }
        }
        (pattern, metadata)
    }
}

/// Returns a spaceship's cells and cycle, turned so that it flies as nearly upwards as it can.
fn heading_up(ship: &Object) -> (Cells, Cycle) {
    let Cycle { period, displacement } = ship.cycle();
    let turn = ship.rule().symmetries().min_by_key(|turn| turn.apply_to_offset(displacement).dy);
    let turn = turn.unwrap_or(Orientation::IDENTITY);
    let cells = ship.cells_at(0).map(|cell| turn.apply_to_cell(cell)).collect();
    (cells, Cycle { period, displacement: turn.apply_to_offset(displacement) })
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
