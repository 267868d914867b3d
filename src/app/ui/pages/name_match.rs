//! Ranks the results of a search by their names.

use crate::text::fold_for_search;

/// How well a name matches a search, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    Exact,
    Start,
    Within,
    /// The result was found by something other than its name.
    Other,
}

impl NameMatch {
    pub fn of(name: &str, query: &str) -> Self {
        let name = fold_for_search(name);
        match &*fold_for_search(query.trim()) {
            query if name == query => Self::Exact,
            query if name.starts_with(query) => Self::Start,
            query if name.contains(query) => Self::Within,
            _ => Self::Other,
        }
    }
}
