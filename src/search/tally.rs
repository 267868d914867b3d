//! Adds up the results of a search. Tallies of consecutive soups merge into the tally of them all.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Fate, SoupResult};
use crate::{analysis::ObjectKind, library::Rarity, life::Rule};

/// How often something was found, and in which soups first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finds {
    pub count: u64,
    /// The indices of up to ten soups.
    pub soups: Vec<u64>,
}

impl Finds {
    fn add(&mut self, count: u64, soups: &[u64]) {
        const MAX_SOUPS: usize = 10;
        self.count += count;
        for &soup in soups {
            if self.soups.len() < MAX_SOUPS && self.soups.last() != Some(&soup) {
                self.soups.push(soup);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LongLived {
    pub lifespan: u64,
    pub index: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub soups: u64,
    /// The objects, by apgcode.
    pub objects: FxHashMap<String, Finds>,
    /// The longest-lived soups, longest first.
    pub longest: Vec<LongLived>,
    pub growing: Finds,
    pub unsettled: Finds,
}

impl Tally {
    pub const LONGEST_KEPT: usize = 10;

    pub fn add(&mut self, &SoupResult { index, ref fate, lifespan }: &SoupResult) {
        self.soups += 1;
        for apgcode in fate.apgcodes() {
            // Nearly always the kind is known, and then its code need not be copied.
            match self.objects.get_mut(apgcode) {
                Some(finds) => finds.add(1, &[index]),
                None => self.objects.entry(apgcode.into()).or_default().add(1, &[index]),
            }
        }
        match fate {
            Fate::Settles { .. } => {
                self.add_longest(lifespan.map(|lifespan| LongLived { lifespan, index }))
            }
            Fate::Emits(_) | Fate::Grows => self.growing.add(1, &[index]),
            Fate::Unsettled => self.unsettled.add(1, &[index]),
        }
    }

    /// Adds the tally of `later` soups.
    pub fn merge(&mut self, later: Self) {
        self.soups += later.soups;
        for (apgcode, Finds { count, soups }) in later.objects {
            self.objects.entry(apgcode).or_default().add(count, &soups);
        }
        self.add_longest(later.longest);
        self.growing.add(later.growing.count, &later.growing.soups);
        self.unsettled.add(later.unsettled.count, &later.unsettled.soups);
    }

    fn add_longest(&mut self, soups: impl IntoIterator<Item = LongLived>) {
        self.longest.extend(soups);
        self.longest.sort_by_key(|soup| Reverse(soup.lifespan));
        self.longest.truncate(Self::LONGEST_KEPT);
    }

    /// Returns the lifespan below which a soup cannot be among the longest-lived.
    pub fn lifespan_to_beat(&self) -> u64 {
        self.longest.get(Self::LONGEST_KEPT - 1).map_or(0, |soup| soup.lifespan)
    }

    /// Returns whether so many soups have failed to settle that the rule is not worth searching.
    pub fn is_explosive(&self) -> bool {
        let failed = self.growing.count + self.unsettled.count;
        failed >= 5 && 5 * failed > self.soups
    }

    pub fn object_count(&self) -> u64 {
        self.objects.values().map(|finds| finds.count).sum()
    }

    /// Returns the objects, commonest first.
    pub fn census(&self) -> Vec<(&str, &Finds)> {
        let mut census: Vec<_> =
            self.objects.iter().map(|(code, finds)| (&**code, finds)).collect();
        census.sort_by_key(|&(apgcode, finds)| (Reverse(finds.count), apgcode));
        census
    }
}

/// Returns a key that is greater for a more remarkable object.
pub fn interest_of(apgcode: &str, rule: Rule) -> (Option<Rarity>, ObjectKind) {
    (Rarity::of(apgcode, rule), ObjectKind::of(apgcode))
}
