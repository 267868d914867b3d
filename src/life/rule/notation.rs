//! Rules as text: every common spelling in, one canonical spelling out.

use std::{fmt, str::FromStr};

use super::{
    Rule, Ruleset, hensel,
    names::{NAMED_RULES, name_key, notation_of},
    neighbourhoods,
};
use crate::{life::Edges, text::excerpt};

/// Multi-state rules that are known by name, with their family.
const MULTI_STATE: [(&str, &str); 7] = [
    ("briansbrain", "Generations"),
    ("starwars", "Generations"),
    ("wireworld", "WireWorld"),
    ("jvn29", "Von Neumann's 29-state"),
    ("langtonsloops", "Langton's Loops"),
    ("immigration", "Immigration"),
    ("quadlife", "QuadLife"),
];

/// Why some text is not a rule that Lifescope runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The text is neither a rule nor the name of one.
    #[error("unknown rule \"{0}\": expected one like B3/S23, or a name like HighLife")]
    Unknown(String),
    /// The rule is of a family with more states or other neighbours.
    #[error("{0} rules are not supported: Lifescope runs two-state rules on eight neighbours")]
    Family(&'static str),
    /// The rule counts nine neighbours.
    #[error("the rule counts 9 neighbours, but a cell has only 8")]
    NineNeighbours,
    /// A Hensel letter does not exist for its count.
    #[error("the rule has {count}{letter}, but {letter} is no arrangement of {count} neighbours")]
    BadLetter {
        /// The neighbour count.
        count: u32,
        /// The letter after it.
        letter: char,
    },
    /// The edges are of a kind other than walls or a plain torus.
    #[error("{0} edges are not supported: use :P for walls or :T for a torus")]
    Topology(&'static str),
    /// The edges are malformed.
    #[error("cannot read the edges \"{0}\": expected the form P30,20 or T30,20")]
    BadEdges(String),
}

impl Rule {
    pub(crate) fn name(self) -> Option<&'static str> {
        let notation = self.to_string();
        NAMED_RULES.iter().find(|named| named.1 == notation).map(|named| named.0)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let key = name_key(text);
        let mut compact = notation_of(&key).unwrap_or(text).to_ascii_lowercase();
        compact.retain(|letter| !letter.is_whitespace());
        if let Some(family) = unsupported_family(&compact, &key) {
            return Err(RuleError::Family(family));
        }
        let unknown = || RuleError::Unknown(excerpt(text.trim()));
        let (birth, survival) = split_halves(&compact).ok_or_else(unknown)?;
        let halves = [parse_half(birth, unknown)?, parse_half(survival, unknown)?];
        Ok(Self::from_fn(|alive, around| halves[usize::from(alive)][usize::from(around)]))
    }
}

fn unsupported_family(text: &str, key: &str) -> Option<&'static str> {
    let digit_after = |prefix: char| {
        text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_b_s = |text: &str| split_halves(text).is_some();
    let fields = text.split(['/', '_']).count();
    Some(if let Some((_, family)) = MULTI_STATE.iter().find(|named| named.0 == key) {
        family
    } else if text.ends_with("history") {
        "Multi-state History"
    } else if text.ends_with("super") {
        "Multi-state Super"
    } else if text.ends_with("investigator") {
        "Multi-state Investigator"
    } else if text.starts_with("map") && text.len() > 8 {
        "MAP"
    } else if text.contains(',') && (digit_after('r') || text.matches(',').count() == 4) {
        "Larger than Life"
    } else if digit_after('w') {
        "One-dimensional Wolfram"
    } else if text.starts_with('m') && text.matches([',', ';']).count() >= 15 {
        "Margolus"
    } else if digit_after('g')
        || fields == 3 && text.ends_with(|c: char| c.is_ascii_digit())
        || text.split_once('g').is_some_and(|(rule, n)| is_b_s(rule) && n.parse::<u8>().is_ok())
    {
        "Generations"
    } else if text.strip_suffix('h').is_some_and(is_b_s) {
        "Hexagonal"
    } else if text.strip_suffix('v').is_some_and(is_b_s) {
        "Von Neumann neighbourhood"
    } else if text.strip_suffix('l').is_some_and(is_b_s) {
        "Triangular"
    } else {
        return None;
    })
}

/// Splits lower-case text into its birth and survival conditions.
fn split_halves(text: &str) -> Option<(&str, &str)> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |index| index + 1))
        }
        None => return None,
    };
    // Without letters, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let halves =
        [birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)];
    let plausible = |half: &str| half.chars().next().is_none_or(|c| c.is_ascii_digit());
    halves.into_iter().all(plausible).then_some(halves.into())
}

/// Reads conditions such as `2-a35ce` into one flag per neighbourhood.
fn parse_half(mut text: &str, unknown: impl Fn() -> RuleError) -> Result<[bool; 256], RuleError> {
    let mut included = [false; 256];
    while let Some(digit) = text.chars().next() {
        let count = digit.to_digit(10).ok_or_else(&unknown)?;
        if count == 9 {
            return Err(RuleError::NineNeighbours);
        }
        let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let suffix = &text[1..end];
        text = &text[end..];

        let letters = suffix.strip_prefix('-').unwrap_or(suffix);
        if suffix == "-" || !letters.chars().all(|letter| letter.is_ascii_alphabetic()) {
            return Err(unknown());
        }
        let mut listed = Vec::new();
        for letter in letters.chars() {
            let shape = hensel::letters(count).find(|shape| shape.0 == letter);
            listed.extend(hensel::images(shape.ok_or(RuleError::BadLetter { count, letter })?.1));
        }
        let all_but_listed = suffix.is_empty() || suffix.starts_with('-');
        for around in neighbourhoods(count) {
            included[usize::from(around)] |= listed.contains(&around) != all_but_listed;
        }
    }
    Ok(included)
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (prefix, alive) in [("B", false), ("/S", true)] {
            f.write_str(prefix)?;
            for count in 0..=8 {
                let letters = |wanted: bool| -> String {
                    let chosen =
                        hensel::letters(count).filter(|s| self.lives(alive, s.1) == wanted);
                    chosen.map(|shape| shape.0).collect()
                };
                match self.lives_with(alive, count) {
                    Some(false) => {}
                    Some(true) => write!(f, "{count}")?,
                    None if letters(false).len() + 1 < letters(true).len() => {
                        write!(f, "{count}-{}", letters(false))?;
                    }
                    None => write!(f, "{count}{}", letters(true))?,
                }
            }
        }
        Ok(())
    }
}

impl FromStr for Ruleset {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Ok(match text.split_once(':') {
            Some((rule, edges)) => Self { rule: rule.parse()?, edges: edges.parse()? },
            None => Self { rule: text.parse()?, edges: Edges::OPEN },
        })
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.edges.boundary() {
            Some(_) => write!(f, "{}:{}", self.rule, self.edges),
            None => self.rule.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::arbitrary;

    #[test]
    fn spellings_mean_what_their_authors_meant() {
        for (text, canonical) in [
            ("b3s23", "B3/S23"),
            ("S23B3", "B3/S23"),
            ("23/3", "B3/S23"),
            ("S23/B36", "B36/S23"),
            ("B3 / S32", "B3/S23"),
            ("B3/23", "B3/S23"),
            ("/2", "B2/S"),
            ("B234", "B234/S"),
            ("B3_S23-a4ei6", "B3/S23-a4ei6"),
            ("B2cekin/S12", "B2-a/S12"),
            ("Conway's Life", "B3/S23"),
            ("day and night", "B3678/S34678"),
            ("Seeds", "B2/S"),
            ("honey life", "B38/S238"),
            ("LeapLife:T9", "B2n3/S23-q:T9,9"),
            ("LifeHistory:T30", "B3/S23:T30,30"),
            ("b3/s23:t0,0", "B3/S23"),
            ("B3/S23:p0,9", "B3/S23:P0,9"),
        ] {
            assert_eq!(text.parse::<Ruleset>().unwrap().to_string(), canonical, "{text}");
        }
        for (name, notation) in NAMED_RULES {
            assert_eq!(notation.parse::<Rule>().unwrap().name(), Some(name));
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (text, cause) in [
            ("345/2/4", "Generations"),
            ("/2/3", "Generations"),
            ("B2/S/C3", "Generations"),
            ("g4b2s345", "Generations"),
            ("Brian's Brain", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B2/S34H", "Hexagonal"),
            ("B13/S012V", "Von Neumann"),
            ("W110", "Wolfram"),
            ("LifeSuper", "Super"),
            ("B3/S23:K40*,20", "Klein"),
            ("B3/S23:T30+7,20", "Shifted"),
            ("B3/S23:S30", "Sphere"),
            ("B3/S23:Tx", "edges"),
            ("B39/S23", "9"),
            ("B2z/S", "2z"),
            ("B3/B4", "unknown"),
            ("Bugs", "unknown"),
            ("", "unknown"),
            ("Bé/Sé", "unknown"),
        ] {
            let message = text.parse::<Ruleset>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    proptest! {
        #![proptest_config(arbitrary::config(100))]
        #[test]
        fn printing_then_parsing_is_the_identity(rule in arbitrary::rule()) {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }
}
