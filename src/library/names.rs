//! Names for apgcodes: the commonest objects, and everything periodic in the library.

use std::collections::HashMap;

use super::{Claim, entries};
use crate::{
    analysis::{Census, LinearGrowth, Object, ObjectCount},
    cancel::Lazy,
    formats,
    life::{Cells, MemoryLimit, Rule},
    text::{counted, listed, with_commas},
};

/// An object that soups are known to leave behind.
pub struct NamedObject {
    pub apgcode: String,
    pub name: String,
    pub cells: Cells,
}

static KINDS: Lazy<Vec<NamedObject>> = Lazy::new(|| {
    let kind = |(apgcode, name): (String, toml::Spanned<String>)| {
        let state = formats::read(apgcode.as_bytes(), Default::default()).ok()?.document.state;
        let cells = state.into_pattern(MemoryLimit::DEFAULT).ok()?.cells;
        Some(NamedObject { apgcode, name: name.into_inner(), cells })
    };
    let names = toml::from_str::<HashMap<_, _>>(include_str!("../../assets/objects.toml"));
    let mut names: Vec<(_, toml::Spanned<_>)> = names.into_iter().flatten().collect();
    names.sort_by_key(|(_, name)| name.span().start);
    names.into_iter().map(kind).collect::<Option<_>>().expect("the built-in names are tested")
});

/// Commonest first.
pub fn named_objects() -> &'static [NamedObject] {
    &KINDS
}

static IN_LIBRARY: Lazy<HashMap<String, &'static str>> = Lazy::new(|| {
    let named = entries().filter(|entry| entry.pattern.rule == Rule::LIFE).filter_map(|entry| {
        let (Claim::Period(period) | Claim::Travels { period, .. }) = entry.claim else {
            return None;
        };
        let [object] = &Census::take(&entry.pattern, period.max(4), u64::MAX).objects[..] else {
            return None;
        };
        Some((object.apgcode().to_owned(), entry.name()))
    });
    named.collect()
});

/// Names belong to Conway's rule: the same cells may be something else under another.
pub fn name_of(apgcode: &str, rule: Rule) -> Option<&'static str> {
    (rule.without_history() == Rule::LIFE).then(|| {
        let common = KINDS.iter().find(|kind| kind.apgcode == apgcode);
        common.map(|kind| &*kind.name).or_else(|| IN_LIBRARY.get(apgcode).copied())
    })?
}

/// `Glider, spaceship, c/4 diagonal`; without a name, its kind, period and apgcode.
pub fn describe(object: &Object, rule: Rule) -> String {
    let (cycle, code) = (object.cycle(), object.apgcode());
    match name_of(code, rule) {
        Some(name) => format!("{name}, {cycle}"),
        None if cycle.moves() => format!("Unnamed {cycle}, period {}, {code}", cycle.period),
        None if cycle.period == 1 => format!("Unnamed {cycle}, {code}"),
        None => format!("Unnamed oscillator, {cycle}, {code}"),
    }
}

/// `a block`, `2 loaves`; without a name, `an oscillator`.
pub fn noun_phrase(apgcode: &str, count: u64, rule: Rule) -> String {
    let kind = match apgcode.get(..2) {
        Some("xq") => "spaceship",
        Some("xp") => "oscillator",
        _ => "still life",
    };
    let name = name_of(apgcode, rule).unwrap_or(kind).to_lowercase();
    let (name, count) = (name.trim_end_matches(" 1"), with_commas(count));
    match name.strip_suffix('f') {
        _ if count == "1" && name.starts_with(['a', 'e', 'i', 'o']) => format!("an {name}"),
        _ if count == "1" => format!("a {name}"),
        Some(stem) => format!("{count} {stem}ves"),
        // Longer names have no regular plural.
        None if name.contains(' ') || name.ends_with(['s', 'x', 'y']) => {
            format!("{count} × {name}")
        }
        None => format!("{count} {name}s"),
    }
}

/// `2 blocks and a beehive`, or `12 objects` if there are many kinds.
pub fn describe_counts(tallies: &[ObjectCount], rule: Rule) -> String {
    // Kinds that have no name go by the same word.
    let mut kinds: Vec<(&str, u64)> = Vec::new();
    for ObjectCount { example, count } in tallies {
        let noun = noun_phrase(example.apgcode(), 1, rule);
        match kinds.iter_mut().take(4).find(|kind| noun_phrase(kind.0, 1, rule) == noun) {
            Some(kind) => kind.1 += count,
            None => kinds.push((example.apgcode(), *count)),
        }
    }
    match kinds.len() {
        1..=3 => listed(kinds.iter().map(|&(apgcode, count)| noun_phrase(apgcode, count, rule))),
        _ => counted(tallies.iter().map(|tally| tally.count).sum::<u64>(), "object"),
    }
}

/// The name of the library's gun, puffer or rake that behaves just like this one.
pub fn name_of_growth(growth: &LinearGrowth) -> Option<&'static str> {
    let mut alike = entries().filter(|entry| {
        let period = growth.cycle.period;
        matches!(entry.claim, Claim::Fires(own) | Claim::Puffs(own) if own == period)
            && entry.pattern.rule == growth.board.rule
    });
    let entry = alike.find(|entry| entry.signature() == Some(&growth.signature))?;
    Some(entry.name())
}

/// Its name, or else `p140 puffer`.
pub fn label_of_growth(growth: &LinearGrowth) -> String {
    let unnamed = || format!("p{} {}", growth.cycle.period, growth.kind());
    name_of_growth(growth).map_or_else(unnamed, str::to_owned)
}

/// `a glider every 30 generations`.
pub fn describe_output(growth: &LinearGrowth) -> String {
    let period = growth.cycle.period;
    let time = if period == 1 { "generation".into() } else { counted(period, "generation") };
    format!("{} every {time}", describe_counts(&growth.emits, growth.board.rule))
}

/// Its name, or else `p52`, `p96 spaceship` or `14-cell still life`.
pub fn label_of(object: &Object, rule: Rule) -> String {
    let cycle = object.cycle();
    match name_of(object.apgcode(), rule) {
        Some(name) => name.into(),
        None if cycle.moves() => format!("p{} spaceship", cycle.period),
        None if cycle.period > 1 => format!("p{}", cycle.period),
        None => format!("{}-cell still life", object.cells_at(0).count()),
    }
}
