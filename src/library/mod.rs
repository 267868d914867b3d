//! The built-in patterns, and the names of well-known objects.
//!
//! The scenes and the best-known classics are files in `assets/patterns`, which `index.toml` lists.
//! The other classics are rows of the [`lexicon`] table. No cells are read until they are needed.

mod claim;
mod common;
mod entry;
mod lexicon;
mod names;
mod search;
mod shots;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use claim::Claim;
pub use common::{
    NamedObject, RARITY_CREDIT, Rarity, cells_of, common_objects, named_object, named_objects,
    named_puffer,
};
pub use entry::LibraryEntry;
pub use names::{
    describe, describe_counts, describe_output, label_of, label_of_growth, name_of, name_of_growth,
    noun_phrase, title_of,
};
use search::name_key;
pub use search::{NameMatch, Query, SearchText};
use serde::Deserialize;
pub use shots::{ShotList, describe_target};

use crate::{
    cancel::Lazy,
    life::{Pattern, Pos},
};

/// The contents of `assets/patterns/index.toml`.
#[derive(Deserialize)]
struct LibraryIndex {
    group: Vec<IndexGroup>,
}

#[derive(Deserialize)]
struct IndexGroup {
    title: String,
    patterns: Vec<IndexEntry>,
}

#[derive(Deserialize)]
struct IndexEntry {
    file: String,
    claim: Claim,
}

static ENTRIES: Lazy<Vec<LibraryEntry>> =
    Lazy::new(|| read_entries().expect("the built-in library is tested"));

/// Each entry by the [`name_key`] of its slug and of its names in the Lexicon.
static BY_NAME: Lazy<HashMap<String, &'static LibraryEntry>> = Lazy::new(|| {
    let names = entries().flat_map(|entry| {
        entry.other_names().chain([entry.row.name]).map(move |name| (name, entry))
    });
    let slugs = entries().map(|entry| (&*entry.slug, entry));
    let all = names.chain(slugs).filter(|(name, _)| !name.is_empty());
    all.map(|(name, entry)| (name_key(name), entry)).collect()
});

fn read_entries() -> Option<Vec<LibraryEntry>> {
    let index: LibraryIndex =
        toml::from_str(include_str!("../../assets/patterns/index.toml")).ok()?;
    let rows = lexicon::rows()?;
    let facts = rows.iter().filter(|row| row.pattern.is_none());
    let facts: HashMap<_, _> = facts.map(|&row| (name_key(row.name), row)).collect();
    let mut entries = Vec::new();
    for IndexGroup { title, patterns } in index.group {
        for IndexEntry { file, claim } in patterns {
            let row = facts.get(&name_key(&file)).copied().unwrap_or_default();
            entries.push(LibraryEntry::new(file, claim, &title, row));
        }
    }
    let mut others = Vec::from_iter(rows.iter().filter_map(|&row| Some((row, row.pattern?.0))));
    others.sort_by_key(|&(_, claim)| (group_of(claim), claim.period()));
    entries.extend(
        others.into_iter().map(|(row, claim)| {
            LibraryEntry::new(slug_of(row.name), claim, group_of(claim).1, row)
        }),
    );
    Some(entries)
}

/// Returns the place and the title of the group in which a pattern of the Lexicon is listed.
fn group_of(claim: Claim) -> (u8, &'static str) {
    match claim {
        Claim::Travels { .. } => (0, "More spaceships"),
        Claim::Fires(_) => (1, "More guns"),
        Claim::Reflects { .. } => (2, "Reflectors"),
        Claim::Eats { .. } => (3, "Eaters"),
        Claim::Conducts(_) => (4, "Conduits"),
        Claim::Period(2..) => (5, "More oscillators"),
        Claim::Settles(_) => (6, "More long-lived seeds (methuselahs)"),
        Claim::Puffs(_) | Claim::Lasts(_) => (7, "More puffers and growth"),
        Claim::Period(_) => (8, "More still lifes"),
        _ => (9, "Reactions"),
    }
}

/// Makes a slug such as `achims-p4` from a name.
fn slug_of(name: &str) -> String {
    let name = name.to_lowercase().replace('\'', "");
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}

/// Returns every pattern in the order shown, with each group's patterns together.
pub fn entries() -> impl Iterator<Item = &'static LibraryEntry> {
    ENTRIES.iter()
}

/// Returns the pattern that has this slug or name, in any spelling.
pub fn find(name: &str) -> Option<&'static LibraryEntry> {
    entries().find(|entry| entry.slug == name).or_else(|| BY_NAME.get(&name_key(name)).copied())
}

/// Returns the entry with the same rule and cells as `pattern`, in any position and orientation.
pub fn find_by_shape(pattern: &Pattern) -> Option<&'static LibraryEntry> {
    let population = pattern.live().population();
    entries()
        .filter(|entry| !entry.is_scene())
        .filter(|entry| {
            entry.pattern().rule == pattern.rule
                && entry.pattern().live().population() == population
        })
        .find(|entry| {
            let shape = pattern.live().placed_at(Pos::ORIGIN);
            pattern.rule.symmetries().any(|orientation| {
                orientation.apply_to_cells(&entry.pattern().live()).placed_at(Pos::ORIGIN) == shape
            })
        })
}
