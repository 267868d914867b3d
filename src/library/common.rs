//! The objects that soups leave under Conway's rule, and how rare each is, from `assets/objects.tsv`.

use std::fmt;

use super::find;
use crate::{
    analysis::LinearGrowth,
    cancel::Lazy,
    formats,
    life::{Cells, MemoryLimit, Rule},
    text::roughly,
};

/// The number of objects in the census that the counts come from.
const CENSUS_OBJECTS: f64 = 1.7658e14;
pub const RARITY_CREDIT: &str = "Catagolue's census of 177 trillion objects, October 2020";

/// An object that soups are known to leave behind.
pub struct NamedObject {
    pub apgcode: &'static str,
    pub name: &'static str,
    pub cells: Cells,
    /// Its count in the census, if it is among the hundred commonest.
    count: Option<u64>,
    /// For a puffer, the name of a library pattern that becomes it.
    pub example: Option<&'static str>,
}

static NAMED_OBJECTS: Lazy<Vec<NamedObject>> = Lazy::new(|| {
    let read = |line: &'static str| {
        let mut fields = line.split('\t');
        let apgcode = fields.next()?;
        let name = fields.next()?;
        let count = fields.next().map(str::parse).transpose().ok()?;
        let example = fields.next();
        let cells = match example {
            Some(example) => find(example)?.pattern().live().into_owned(),
            None => cells_of(apgcode)?,
        };
        Some(NamedObject { apgcode, name, cells, count, example })
    };
    let rows =
        include_str!("../../assets/objects.tsv").lines().filter(|line| !line.starts_with('#'));
    rows.map(read).collect::<Option<_>>().expect("the built-in names are tested")
});

/// Returns the named objects, commonest first.
pub fn named_objects() -> &'static [NamedObject] {
    &NAMED_OBJECTS
}

/// Returns the hundred commonest objects.
pub fn common_objects() -> &'static [NamedObject] {
    &NAMED_OBJECTS[..NAMED_OBJECTS.partition_point(|object| object.count.is_some())]
}

pub fn named_object(apgcode: &str) -> Option<&'static NamedObject> {
    NAMED_OBJECTS.iter().find(|object| object.apgcode == apgcode)
}

/// Returns the named puffer that behaves just like this one.
pub fn named_puffer(growth: &LinearGrowth) -> Option<&'static NamedObject> {
    let is_same = |example| {
        find(example).is_some_and(|entry| {
            entry.pattern().rule == growth.board.rule
                && entry.signature() == Some(&growth.signature)
        })
    };
    NAMED_OBJECTS.iter().find(|object| object.example.is_some_and(is_same))
}

/// Returns the cells that an apgcode holds.
pub fn cells_of(apgcode: &str) -> Option<Cells> {
    let pattern = formats::read(apgcode.as_bytes(), Default::default()).ok()?.document.pattern;
    Some(pattern.expanded(MemoryLimit::DEFAULT).ok()?.into_live())
}

/// How many objects of random soups there are for each one of some kind. The rarer is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rarity {
    OneIn(u64),
    /// The kind is rarer than the last of the hundred commonest, which is one in this many.
    RarerThan(u64),
}

impl Rarity {
    /// Returns the rarity in Catagolue's census, which is for Conway's rule and no symmetry.
    pub fn of(apgcode: &str, rule: Rule) -> Option<Self> {
        let one_in =
            |object: &NamedObject| Some((CENSUS_OBJECTS / object.count? as f64).round() as u64);
        match named_object(apgcode).and_then(one_in) {
            _ if rule.without_history() != Rule::LIFE => None,
            Some(number) => Some(Self::OneIn(number)),
            None => common_objects().last().and_then(one_in).map(Self::RarerThan),
        }
    }
}

/// Writes, for example, `1 in 4.1 million`.
impl fmt::Display for Rarity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (prefix, number) = match *self {
            Self::OneIn(number) => ("", number),
            Self::RarerThan(number) => ("rarer than ", number),
        };
        let unit = 10u64.pow(number.max(10).ilog10() - 1);
        write!(f, "{prefix}1 in {}", roughly(((number + unit / 2) / unit * unit).into()))
    }
}
