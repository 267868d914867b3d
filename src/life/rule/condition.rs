//! Conditions: the parts of a rule that can be switched on and off one at a time.

use std::fmt;

use super::{Neighbourhood, Rule, RuleError, hensel};

/// Birth or survival with some number of live neighbours, or only in one of Hensel's arrangements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Whether it is for a live cell's survival, and not for a birth.
    pub alive: bool,
    pub count: u32,
    /// Hensel's letter, with one of its arrangements.
    pub letter: Option<(char, u8)>,
}

impl Condition {
    pub fn of_count(alive: bool, count: u32) -> Self {
        Self { alive, count, letter: None }
    }

    /// Returns a condition for each letter of this count. The counts 0 and 8 have none.
    pub fn letters(self) -> impl Iterator<Item = Self> {
        hensel::letters(Neighbourhood::Moore, self.count)
            .map(move |letter| Self { letter: Some(letter), ..self })
    }

    /// Returns the smallest conditions that rules in `neighbourhood` are written with.
    pub fn all(neighbourhood: Neighbourhood) -> Vec<Self> {
        let counts = [false, true].into_iter().flat_map(|alive| {
            (0..=neighbourhood.size()).map(move |count| Self::of_count(alive, count))
        });
        let split = |whole: Self| match neighbourhood {
            Neighbourhood::Moore if whole.letters().next().is_some() => whole.letters().collect(),
            _ => vec![whole],
        };
        counts.flat_map(split).collect()
    }

    fn covers(self, alive: bool, around: u8) -> bool {
        let has_letter = |(_, example)| {
            hensel::images(Neighbourhood::Moore, example).any(|image| image == around)
        };
        (alive, around.count_ones()) == (self.alive, self.count)
            && self.letter.is_none_or(has_letter)
    }
}

/// Writes, for example, `B3` or `S4i`.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.alive { 'S' } else { 'B' }, self.count)?;
        self.letter.map_or(Ok(()), |(letter, _)| write!(f, "{letter}"))
    }
}

impl Rule {
    /// Returns whether a cell lives under `condition`, or `None` if only in some of its arrangements.
    pub(crate) fn outcome_of(self, condition: Condition) -> Option<bool> {
        let Condition { alive, count, .. } = condition;
        let covered = self
            .neighbourhood
            .arrangements(count)
            .filter(|&around| condition.covers(alive, around));
        let mut outcomes = covered.map(|around| self.lives(alive, around));
        let first = outcomes.next().unwrap_or(false);
        outcomes.all(|outcome| outcome == first).then_some(first)
    }

    /// Returns the rule with `condition` switched off if it is wholly on, and otherwise on.
    pub(crate) fn with_switched(self, condition: Condition) -> Result<Self, RuleError> {
        debug_assert!(self.is_life_like());
        let lives = self.outcome_of(condition) != Some(true);
        let table = Self::from_fn(self.neighbourhood, |alive, around| {
            if condition.covers(alive, around) { lives } else { self.lives(alive, around) }
        });
        table.with_family(self.family)
    }
}
