//! Names and descriptions of objects and emitters. The names come from `assets/objects.tsv`, which
//! lists the commonest objects, and from the library's patterns.

use std::{cmp::Reverse, collections::HashMap};

use super::{Claim, LibraryEntry, entries, named_object};
use crate::{
    analysis::{LinearGrowth, Object, ObjectCount, ObjectKind},
    cancel::Lazy,
    life::Rule,
    text::{capitalised, counted, excerpt, listed, with_commas},
};

/// The library's still lifes, oscillators and spaceships, by apgcode.
static BY_APGCODE: Lazy<HashMap<&str, &LibraryEntry>> =
    Lazy::new(|| entries().filter_map(|entry| Some((entry.row.apgcode?, entry))).collect());

/// Returns an object's name. Names apply only under Conway's rule, since the same cells may behave
/// differently under another.
pub fn name_of(apgcode: &str, rule: Rule) -> Option<&'static str> {
    if rule.without_history() != Rule::LIFE {
        return None;
    }
    let common = named_object(apgcode);
    common.map(|object| object.name).or_else(|| Some(BY_APGCODE.get(apgcode)?.name()))
}

impl Object {
    /// Returns the name that the object has in Conway's Life, if the library knows it.
    pub fn name(&self) -> Option<&'static str> {
        name_of(self.apgcode(), self.rule())
    }
}

/// Describes an object, such as `Glider, spaceship, c/4 diagonal (xq4_153)`.
pub fn describe(object: &Object, rule: Rule) -> String {
    /// A longer apgcode would not fit on a line.
    const LONGEST_CODE: usize = 80;
    let cycle = object.cycle();
    let code = match object.apgcode() {
        code if code.len() > LONGEST_CODE => excerpt(code),
        code => code.into(),
    };
    let kind = match name_of(object.apgcode(), rule) {
        Some(name) => return format!("{name}, {cycle} ({code})"),
        None if cycle.moves() => format!("{cycle}, period {}", cycle.period),
        None if cycle.period == 1 => cycle.to_string(),
        None => format!("oscillator, {cycle}"),
    };
    format!("{}, not in the library ({code})", capitalised(&kind))
}

/// Returns an object's name as it stands within a sentence: `block`, but `Canada goose`.
fn name_in_sentence(apgcode: &str, rule: Rule) -> Option<String> {
    let (first, rest) = name_of(apgcode, rule)?.split_at_checked(1)?;
    let entry = BY_APGCODE.get(apgcode);
    let is_proper = entry.is_some_and(|entry| entry.row.name.starts_with(char::is_uppercase));
    Some(if is_proper { first.into() } else { first.to_lowercase() } + rest)
}

/// Returns an object's name, or else what its apgcode says of it.
pub fn title_of(apgcode: &str, rule: Rule) -> String {
    name_of(apgcode, rule).map_or_else(|| kind_of(apgcode), String::from)
}

/// Returns what an apgcode says of its object, such as `p5 oscillator` or `14-cell still life`.
fn kind_of(apgcode: &str) -> String {
    match ObjectKind::of(apgcode) {
        ObjectKind::StillLife { population } => format!("{population}-cell still life"),
        ObjectKind::Oscillator { period } => format!("p{period} oscillator"),
        ObjectKind::Spaceship { period } => format!("p{period} spaceship"),
        ObjectKind::Emitter => "puffer".into(),
    }
}

/// Returns a phrase such as `a block` or `2 loaves`, or `a p5 oscillator` if it has no name.
pub fn noun_phrase(apgcode: &str, count: u64, rule: Rule) -> String {
    let Some(name) = name_in_sentence(apgcode, rule) else {
        let noun = kind_of(apgcode);
        let has_vowel = noun.starts_with('8') || noun.starts_with("11-") || noun.starts_with("18-");
        return match count {
            1 => format!("{} {noun}", if has_vowel { "an" } else { "a" }),
            _ => format!("{} × {noun}", with_commas(count)),
        };
    };
    // "Eater 1" reads as "an eater".
    let name = name.trim_end_matches(" 1");
    let count = with_commas(count);
    // "Bookends" is plural, but "cross" and "cis fuse with two tails" are not.
    let is_plural = name.ends_with('s') && !name.ends_with("ss") && !name.contains(" with ");
    match name.strip_suffix('f') {
        _ if count == "1" && is_plural => name.into(),
        _ if count == "1" && name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) => {
            format!("an {name}")
        }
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
    // Objects that share a noun, such as "p2 oscillator", are counted together.
    let mut kinds: Vec<(&str, u64)> = Vec::new();
    for ObjectCount { example, count } in counts {
        let noun = noun_phrase(example.apgcode(), 1, rule);
        match kinds.iter_mut().take(4).find(|kind| noun_phrase(kind.0, 1, rule) == noun) {
            Some(kind) => kind.1 += count,
            None => kinds.push((example.apgcode(), *count)),
        }
    }
    kinds.sort_by_key(|&(_, count)| Reverse(count));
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
            && entry.pattern().rule == growth.board.rule
            && entry.names_its_emitter()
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
