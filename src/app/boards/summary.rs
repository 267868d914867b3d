//! What a tab or a list shows of a board, which needs none of its cells.

use serde::{Deserialize, Serialize};

use super::thumbnail::Thumbnail;
use crate::{
    life::{Area, Pos, Rule, Ruleset, timeline::Snapshot},
    text::{excerpt, fold_for_search},
};

/// Autosave stores this struct, so its fields are part of a file format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The pattern's own name, or else the name of its file.
    pub name: Option<String>,
    #[serde(default)]
    pub rule: String,
    /// Whether the board has changed since it was opened or saved.
    #[serde(default)]
    pub is_unsaved: bool,
    /// A board without work may be taken over by the next one, and forgotten in time.
    #[serde(default)]
    pub holds_work: bool,
    pub generation: u64,
    /// The population, the size and the thumbnail are those at the last edit, because what was
    /// built is easier to recognise than its ash.
    pub population: u128,
    pub size: (u64, u64),
    thumbnail: Thumbnail,
}

impl Summary {
    pub fn title(&self) -> String {
        self.name.as_deref().map_or("Untitled".into(), excerpt)
    }

    pub fn is_blank(&self) -> bool {
        !self.holds_work && self.population == 0
    }

    pub fn thumbnail(&self) -> impl Iterator<Item = Pos> {
        self.thumbnail.pixels()
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule.title();
    }

    /// Whether each word of `search` is in the name or the rule, or is the rule in any notation.
    pub fn matches(&self, search: &str) -> bool {
        let own = self.rule.parse::<Rule>().ok();
        let name = self.name.as_deref().unwrap_or("Untitled");
        let notation = own.map(|rule| rule.to_string()).unwrap_or_default();
        let text = fold_for_search(&format!("{name} {} {notation}", self.rule));
        // The summary has no edges, and a rule may be typed without its number of states.
        let rules = [own, own.map(Rule::two_state)];
        let is_rule =
            |word: &str| word.parse().is_ok_and(|Ruleset { rule, .. }| rules.contains(&Some(rule)));
        search.split_whitespace().all(|word| text.contains(&fold_for_search(word)) || is_rule(word))
    }

    pub fn set_cells(&mut self, board: &Snapshot) {
        let size = board.bounds().map(Area::size).unwrap_or_default();
        self.population = board.population();
        self.size = (size.width, size.height);
        self.thumbnail = Thumbnail::of(board);
    }
}
