//! The field guide: the objects that the user has found under each rule, stored between runs of the
//! program.

use std::{cmp::Reverse, collections::BTreeMap};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::ObjectKind,
    app::{boards::SeededSoup, settings::records::Record},
    library,
    life::{CatagolueSoup, Rule},
    search::{Search, Tally},
    text::counted,
};

/// These limits keep the file small under a rule whose soups leave something new every time.
const MAX_KINDS: usize = 2000;
const MAX_KINDS_FOR_STILL_LIFES: usize = 1000;
const MAX_APGCODE_LENGTH: usize = 300;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldGuide {
    rules: BTreeMap<String, RuleGuide>,
    /// Before version 3, the file had only the finds of Life, and had them here.
    #[serde(rename = "finds")]
    old_finds: BTreeMap<String, GuideEntry>,
}

/// What has been found under one rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleGuide {
    /// An entry for each kind of object that has been found, by apgcode.
    pub finds: BTreeMap<String, GuideEntry>,
    /// The soups that searches have run, and the objects in them.
    pub soups: u64,
    pub objects: u64,
    /// The longest-lived of those soups, longest first.
    pub longest: Vec<LongLivedSoup>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GuideEntry {
    /// How many the user has seen arise.
    pub count: u64,
    /// The first soup in which they did, or `None` if only drawings have made one.
    pub soup: Option<SeededSoup>,
    /// How many searches have found, and in which soup first.
    pub searched: u64,
    pub searched_soup: Option<CatagolueSoup>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LongLivedSoup {
    pub lifespan: u64,
    pub soup: CatagolueSoup,
}

impl FieldGuide {
    pub fn under(&self, rule: Rule) -> &RuleGuide {
        static EMPTY: RuleGuide =
            RuleGuide { finds: BTreeMap::new(), soups: 0, objects: 0, longest: Vec::new() };
        self.rules.get(&rule.without_history().to_string()).unwrap_or(&EMPTY)
    }

    pub fn under_mut(&mut self, rule: Rule) -> &mut RuleGuide {
        self.rules.entry(rule.without_history().to_string()).or_default()
    }

    /// Returns the notation of each rule that has a guide.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.rules.keys().map(String::as_str)
    }

    /// Returns how many kinds have been found: under Life `8 of 100`, and otherwise `8 kinds`.
    pub fn progress_text(&self, rule: Rule) -> String {
        let finds = &self.under(rule).finds;
        if rule.without_history() != Rule::LIFE {
            return counted(finds.len() as u64, "kind");
        }
        let common = library::common_objects();
        let found = common.iter().filter(|kind| finds.contains_key(kind.apgcode));
        format!("{} of {}", found.count(), common.len())
    }

    /// Returns the entry for a kind of object, which is added if it is new and there is room.
    pub fn entry(&mut self, apgcode: &str, rule: Rule) -> Option<&mut GuideEntry> {
        let finds = &self.under(rule).finds;
        let room = match ObjectKind::of(apgcode) {
            ObjectKind::StillLife { .. } => MAX_KINDS_FOR_STILL_LIFES,
            _ => MAX_KINDS,
        };
        let has_room = finds.contains_key(apgcode)
            || finds.len() < room && apgcode.len() <= MAX_APGCODE_LENGTH
            || library::name_of(apgcode, rule).is_some();
        has_room.then(|| self.under_mut(rule).finds.entry(apgcode.into()).or_default())
    }

    /// Adds what a search has found.
    pub fn add(&mut self, search: &Search, tally: &Tally) {
        for (apgcode, finds) in tally.census() {
            if let Some(entry) = self.entry(apgcode, search.rule()) {
                entry.searched = entry.searched.saturating_add(finds.count);
                entry.searched_soup.get_or_insert_with(|| search.soup(finds.soups[0]));
            }
        }
        let guide = self.under_mut(search.rule());
        guide.soups = guide.soups.saturating_add(tally.soups);
        guide.objects = guide.objects.saturating_add(tally.object_count());
        guide.add_longest(
            tally.longest.iter().map(|soup| LongLivedSoup {
                lifespan: soup.lifespan,
                soup: search.soup(soup.index),
            }),
        );
    }
}

impl RuleGuide {
    /// Returns the lifespan below which a soup cannot be among the longest-lived.
    pub fn lifespan_to_beat(&self) -> u64 {
        self.longest.get(Tally::LONGEST_KEPT - 1).map_or(0, |soup| soup.lifespan)
    }

    fn add_longest(&mut self, soups: impl IntoIterator<Item = LongLivedSoup>) {
        self.longest.extend(soups);
        self.longest.sort_by_key(|entry| (Reverse(entry.lifespan), entry.soup.to_string()));
        self.longest.dedup();
        self.longest.truncate(Tally::LONGEST_KEPT);
    }

    /// Takes the higher of each count, because both guides may have counted the same finds.
    fn merge(&mut self, earlier: Self) {
        for (apgcode, GuideEntry { count, soup, searched, searched_soup }) in earlier.finds {
            let entry = self.finds.entry(apgcode).or_default();
            entry.count = entry.count.max(count);
            entry.soup = soup.or(entry.soup.take());
            entry.searched = entry.searched.max(searched);
            entry.searched_soup = searched_soup.or(entry.searched_soup.take());
        }
        self.soups = self.soups.max(earlier.soups);
        self.objects = self.objects.max(earlier.objects);
        self.add_longest(earlier.longest);
    }
}

impl Record for FieldGuide {
    const FILE: &str = "field-guide.toml";
    const VERSION: u32 = 3;

    fn merged_with(mut self, _: &Self, on_disk: Self) -> Self {
        for (rule, guide) in on_disk.rules {
            self.rules.entry(rule).or_default().merge(guide);
        }
        self
    }

    fn upgraded(mut self) -> Self {
        let finds = std::mem::take(&mut self.old_finds);
        if !finds.is_empty() {
            self.under_mut(Rule::LIFE).merge(RuleGuide { finds, ..default() });
        }
        self
    }
}
