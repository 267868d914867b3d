//! Names and descriptions of objects and emitters. The names come from `assets/objects.toml`, which
//! lists the commonest objects, and from the library's patterns.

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

static NAMED_OBJECTS: Lazy<Vec<NamedObject>> = Lazy::new(|| {
    let decode = |(apgcode, name): (String, toml::Spanned<String>)| {
        let pattern = formats::read(apgcode.as_bytes(), Default::default()).ok()?.document.pattern;
        let cells = pattern.expanded(MemoryLimit::DEFAULT).ok()?.into_live();
        Some(NamedObject { apgcode, name: name.into_inner(), cells })
    };
    let names = toml::from_str::<HashMap<_, _>>(include_str!("../../assets/objects.toml"));
    let mut names: Vec<(_, toml::Spanned<_>)> = names.into_iter().flatten().collect();
    // The file lists the commonest first, and the map has lost that order.
    names.sort_by_key(|(_, name)| name.span().start);
    names.into_iter().map(decode).collect::<Option<_>>().expect("the built-in names are tested")
});

/// Returns the objects of `assets/objects.toml`, commonest first.
pub fn named_objects() -> &'static [NamedObject] {
    &NAMED_OBJECTS
}

/// The names of the library's still lifes, oscillators and spaceships, by apgcode.
static LIBRARY_NAMES: Lazy<HashMap<String, &'static str>> = Lazy::new(|| {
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

/// Returns an object's name. Names apply only under Conway's rule, since the same cells may behave
/// differently under another.
pub fn name_of(apgcode: &str, rule: Rule) -> Option<&'static str> {
    if rule.without_history() != Rule::LIFE {
        return None;
    }
    let common = NAMED_OBJECTS.iter().find(|object| object.apgcode == apgcode);
    common.map(|object| &*object.name).or_else(|| LIBRARY_NAMES.get(apgcode).copied())
}

impl Object {
    /// Returns the name that the object has in Conway's Life, if the library knows it.
    pub fn name(&self) -> Option<&'static str> {
        name_of(self.apgcode(), self.rule())
    }
}

/// Describes an object, such as `Glider, spaceship, c/4 diagonal`. An object without a name gets
/// its kind, period and apgcode.
pub fn describe(object: &Object, rule: Rule) -> String {
    let cycle = object.cycle();
    let code = object.apgcode();
    match name_of(code, rule) {
        Some(name) => format!("{name}, {cycle}"),
        None if cycle.moves() => format!("Unnamed {cycle}, period {}, {code}", cycle.period),
        None if cycle.period == 1 => format!("Unnamed {cycle}, {code}"),
        None => format!("Unnamed oscillator, {cycle}, {code}"),
    }
}

/// Returns a phrase such as `a block` or `2 loaves`, or `an oscillator` for an unnamed object.
pub fn noun_phrase(apgcode: &str, count: u64, rule: Rule) -> String {
    let kind = match apgcode.get(..2) {
        Some("xq") => "spaceship",
        Some("xp") => "oscillator",
        _ => "still life",
    };
    let name = name_of(apgcode, rule).unwrap_or(kind).to_lowercase();
    // "Eater 1" reads as "an eater".
    let name = name.trim_end_matches(" 1");
    let count = with_commas(count);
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

/// Returns a phrase such as `2 blocks and a beehive`, or `12 objects` for over three kinds.
pub fn describe_counts(counts: &[ObjectCount], rule: Rule) -> String {
    // Unnamed objects that share a noun, such as "oscillator", are counted together.
    let mut kinds: Vec<(&str, u64)> = Vec::new();
    for ObjectCount { example, count } in counts {
        let noun = noun_phrase(example.apgcode(), 1, rule);
        match kinds.iter_mut().take(4).find(|kind| noun_phrase(kind.0, 1, rule) == noun) {
            Some(kind) => kind.1 += count,
            None => kinds.push((example.apgcode(), *count)),
        }
    }
    match kinds.len() {
        1..=3 => listed(kinds.iter().map(|&(apgcode, count)| noun_phrase(apgcode, count, rule))),
        _ => counted(counts.iter().map(|entry| entry.count).sum::<u64>(), "object"),
    }
}

/// Returns the name of the library's gun, puffer or rake that behaves just like this one.
pub fn name_of_growth(growth: &LinearGrowth) -> Option<&'static str> {
    let mut candidates = entries().filter(|entry| {
        let period = growth.cycle.period;
        matches!(entry.claim, Claim::Fires(claimed) | Claim::Puffs(claimed) if claimed == period)
            && entry.pattern.rule == growth.board.rule
    });
    let entry = candidates.find(|entry| entry.signature() == Some(&growth.signature))?;
    Some(entry.name())
}

/// Returns an emitter's name, or else a label such as `p140 puffer`.
pub fn label_of_growth(growth: &LinearGrowth) -> String {
    let unnamed = || format!("p{} {}", growth.cycle.period, growth.kind());
    name_of_growth(growth).map_or_else(unnamed, str::to_owned)
}

/// Describes an emitter's output, such as `a glider every 30 generations`.
pub fn describe_output(growth: &LinearGrowth) -> String {
    let period = growth.cycle.period;
    let time = if period == 1 { "generation".into() } else { counted(period, "generation") };
    format!("{} every {time}", describe_counts(&growth.emits, growth.board.rule))
}

/// Returns an object's name, or a label such as `p52`, `p96 spaceship` or `14-cell still life`.
pub fn label_of(object: &Object, rule: Rule) -> String {
    let cycle = object.cycle();
    match name_of(object.apgcode(), rule) {
        Some(name) => name.into(),
        None if cycle.moves() => format!("p{} spaceship", cycle.period),
        None if cycle.period > 1 => format!("p{}", cycle.period),
        None => format!("{}-cell still life", object.cells_at(0).count()),
    }
}
