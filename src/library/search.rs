//! Searches patterns by their names and by what is said of them.

use crate::text::fold_for_search;

/// How well a name matches a search, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    Exact,
    Start,
    Within,
    /// The result was found by something other than its name.
    Other,
}

impl NameMatch {
    pub fn of(name: &str, query: &str) -> Self {
        Self::of_keys(&name_key(name), &name_key(query))
    }

    fn of_keys(name: &str, query: &str) -> Self {
        match query {
            _ if name == query => Self::Exact,
            _ if name.starts_with(query) => Self::Start,
            _ if name.contains(query) => Self::Within,
            _ => Self::Other,
        }
    }
}

/// Returns what all spellings of a name share, such as `Eater 2`, `eater-2` and `eater2`.
pub fn name_key(name: &str) -> String {
    fold_for_search(name).replace([' ', '-', '_', '\'', '’'], "")
}

/// What a pattern can be found by, prepared so that thousands can be searched within a frame.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct SearchText {
    name_keys: Vec<String>,
    text: String,
    apgcode: String,
}

impl SearchText {
    pub fn new(names: &[&str], description: &str) -> Self {
        let name_keys = Vec::from_iter(names.iter().map(|name| name_key(name)));
        let text = fold_for_search(&format!("{} {description}", names.join(" ")));
        Self { name_keys, text, apgcode: String::new() }
    }

    pub fn with_apgcode(self, apgcode: Option<&str>) -> Self {
        Self { apgcode: apgcode.unwrap_or_default().into(), ..self }
    }
}

/// A search. A pattern must match all of its terms.
pub struct Query {
    name_key: String,
    terms: Vec<Term>,
}

enum Term {
    /// Text that may be part of a longer word.
    Part(String),
    /// A number, a period or a speed. It must be a whole word, so that `p3` does not find `p30`.
    Whole(String),
    /// An apgcode, or the start of one.
    Apgcode(String),
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let folded = fold_for_search(typed);
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        let mut words = folded.split_whitespace().peekable();
        let mut terms = Vec::new();
        while let Some(word) = words.next() {
            let is_period = word.strip_prefix('p').is_some_and(is_number);
            let is_speed =
                word == "c" || word.split_once("c/").is_some_and(|(_, time)| is_number(time));
            let is_apgcode = word.split_once('_').is_some_and(|(prefix, _)| {
                ["xs", "xp", "xq"]
                    .iter()
                    .any(|kind| prefix.strip_prefix(kind).is_some_and(is_number))
            });
            terms.push(match words.next_if(|next| word == "period" && is_number(next)) {
                Some(period) => Term::Whole(format!("p{period}")),
                None if is_period || is_speed || is_number(word) => Term::Whole(word.into()),
                None if is_apgcode => Term::Apgcode(word.into()),
                None => Term::Part(word.into()),
            });
        }
        Self { name_key: name_key(typed), terms }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Returns how well the pattern's names match, or `None` if the pattern is not found.
    pub fn rank(&self, pattern: &SearchText) -> Option<NameMatch> {
        let names = pattern.name_keys.iter().map(|name| NameMatch::of_keys(name, &self.name_key));
        let best = names.min().unwrap_or(NameMatch::Other);
        let text = &pattern.text;
        let matches = |term: &Term| match term {
            Term::Part(part) => text.contains(part),
            Term::Whole(word) => has_word(text, word),
            Term::Apgcode(code) => pattern.apgcode.starts_with(code) || text.contains(code),
        };
        (best == NameMatch::Exact || self.terms.iter().all(matches)).then_some(best)
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        // The bracket is that of an oblique speed, such as (2,1)c/6.
        !text[..start].ends_with(|last: char| last.is_alphanumeric() || last == ')')
            && !text[start + word.len()..]
                .starts_with(|next: char| next.is_alphanumeric() || next == '/')
    })
}
