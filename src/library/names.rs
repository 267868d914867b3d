//! Names for apgcodes: the commonest objects, and everything periodic in the library.

use std::{collections::HashMap, sync::LazyLock};

use super::{Claim, entries};
use crate::{
    analysis::{Census, Object},
    life::Rule,
};

pub(super) static COMMON: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/objects.toml"))
        .expect("the built-in names are tested")
});

static IN_LIBRARY: LazyLock<HashMap<String, &'static str>> = LazyLock::new(|| {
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
    (rule == Rule::LIFE).then(|| {
        COMMON.get(apgcode).map(String::as_str).or_else(|| IN_LIBRARY.get(apgcode).copied())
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
