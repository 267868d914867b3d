//! Writes what a search has found, as text or as JSON.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, Write},
};

use serde::Serialize;

use crate::{
    library::{RARITY_CREDIT, Rarity, name_of, title_of},
    life::{Rule, SoupSymmetry},
    search::{Fate, Finds, LongLived, Search, SoupResult, Tally, interest_of},
    text::{counted, with_commas},
};

/// The kinds that the text lists as its census, and as its rarest finds.
const CENSUS_LINES: usize = 100;
const RAREST_LINES: usize = 10;

/// The output of `--json`.
#[derive(Serialize)]
pub struct SearchJson<'a> {
    soups: u64,
    seed: &'a str,
    symmetry: SoupSymmetry,
    rule: String,
    objects: Vec<ObjectJson<'a>>,
    longest: Vec<LongLivedJson>,
    growing: FindsJson,
    unsettled: FindsJson,
    explosive: bool,
}

#[derive(Serialize)]
struct ObjectJson<'a> {
    apgcode: &'a str,
    name: Option<&'static str>,
    count: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seeds: Vec<String>,
}

#[derive(Serialize)]
struct FindsJson {
    count: u64,
    seeds: Vec<String>,
}

#[derive(Serialize)]
struct LongLivedJson {
    seed: String,
    lifespan: u64,
}

/// A line of `--each`.
#[derive(Serialize)]
struct SoupJson<'a> {
    seed: String,
    lifespan: Option<u64>,
    objects: Vec<ObjectJson<'a>>,
    fate: &'static str,
}

impl<'a> SearchJson<'a> {
    pub fn new(search: &'a Search, tally: &'a Tally) -> Self {
        let seeds =
            |finds: &Finds| finds.soups.iter().map(|&index| search.soup(index).seed).collect();
        let soups = |finds: &Finds| FindsJson { count: finds.count, seeds: seeds(finds) };
        let object = |(apgcode, finds): (&'a str, &Finds)| ObjectJson {
            apgcode,
            name: name_of(apgcode, search.rule()),
            count: finds.count,
            seeds: seeds(finds),
        };
        let long_lived = |soup: &LongLived| LongLivedJson {
            seed: search.soup(soup.index).seed,
            lifespan: soup.lifespan,
        };
        Self {
            soups: tally.soups,
            seed: &search.root,
            symmetry: search.symmetry,
            rule: search.rule().to_string(),
            objects: tally.census().into_iter().map(object).collect(),
            longest: tally.longest.iter().map(long_lived).collect(),
            growing: soups(&tally.growing),
            unsettled: soups(&tally.unsettled),
            explosive: tally.is_explosive(),
        }
    }
}

pub fn write_soup(out: &mut Vec<u8>, search: &Search, result: &SoupResult) {
    let mut counts = BTreeMap::new();
    result.fate.apgcodes().for_each(|apgcode| *counts.entry(apgcode).or_default() += 1);
    let object = |(apgcode, count)| ObjectJson {
        apgcode,
        name: name_of(apgcode, search.rule()),
        count,
        seeds: Vec::new(),
    };
    let mut objects: Vec<_> = counts.into_iter().map(object).collect();
    objects.sort_by_key(|object| Reverse(object.count));
    let fate = match result.fate {
        Fate::Settles { .. } if objects.is_empty() => "dies",
        Fate::Settles { .. } => "settles",
        Fate::Emits(_) | Fate::Grows => "grows",
        Fate::Unsettled => "unsettled",
    };
    let line =
        SoupJson { seed: search.soup(result.index).seed, lifespan: result.lifespan, objects, fate };
    serde_json::to_writer(&mut *out, &line).expect("writing to memory cannot fail");
    out.push(b'\n');
}

pub fn write_text(out: &mut impl Write, search: &Search, tally: &Tally) -> io::Result<()> {
    let rule = search.rule();
    let mut census = tally.census();
    writeln!(
        out,
        "{} of {} under {rule}, from the seed {}: {} of {}",
        counted(tally.soups, "soup"),
        search.symmetry,
        search.root,
        counted(tally.object_count(), "object"),
        counted(census.len() as u64, "kind"),
    )?;
    if !census.is_empty() {
        writeln!(out, "\nCensus")?;
        for &(apgcode, finds) in census.iter().take(CENSUS_LINES) {
            writeln!(out, "{:>13}  {}", with_commas(finds.count), describe(apgcode, rule))?;
        }
        if let Some(more @ 1..) = census.len().checked_sub(CENSUS_LINES) {
            writeln!(
                out,
                "{:>13}  and {}, which --json lists",
                "",
                counted(more as u64, "rarer kind")
            )?;
        }
        census.sort_by_key(|&(apgcode, finds)| {
            let (rarity, kind) = interest_of(apgcode, rule);
            (Reverse(rarity), finds.count, Reverse(kind))
        });
        let credit = if rule == Rule::LIFE {
            format!(", with odds for soups without symmetry from {RARITY_CREDIT}")
        } else {
            String::new()
        };
        writeln!(out, "\nRarest finds{credit}")?;
        for &(apgcode, finds) in census.iter().take(RAREST_LINES) {
            let rarity = Rarity::of(apgcode, rule).map(|rarity| format!(", {rarity}"));
            let soup = search.soup(finds.soups[0]);
            let count = with_commas(finds.count);
            writeln!(
                out,
                "{count:>13}  {soup}  {}{}",
                describe(apgcode, rule),
                rarity.unwrap_or_default()
            )?;
        }
    }
    if !tally.longest.is_empty() {
        writeln!(out, "\nLongest-lived soups, in generations")?;
    }
    for &LongLived { lifespan, index } in &tally.longest {
        writeln!(out, "{:>13}  {}", with_commas(lifespan), search.soup(index))?;
    }
    for (title, finds) in [("grow", &tally.growing), ("never settled", &tally.unsettled)] {
        if finds.count > 0 {
            writeln!(out, "\nSoups that {title}: {}", with_commas(finds.count))?;
        }
        for &index in &finds.soups {
            writeln!(out, "{:>13}  {}", "", search.soup(index))?;
        }
    }
    if rule != Rule::LIFE {
        writeln!(out, "\nTo open one of these soups, add --rule {rule}")?;
    }
    Ok(())
}

/// Describes an object, such as `Glider (xq4_153)` or `p5 oscillator (xp5_…)`.
fn describe(apgcode: &str, rule: Rule) -> String {
    const LONGEST_CODE: usize = 80;
    let name = title_of(apgcode, rule);
    let ellipsis = if apgcode.len() > LONGEST_CODE { "…" } else { "" };
    format!("{name} ({apgcode:.LONGEST_CODE$}{ellipsis})")
}
