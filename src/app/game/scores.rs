//! The player's best score in each puzzle, which is stored between runs of the program.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::app::settings::records::Record;

/// The fewest cells with which each puzzle has been won, by the puzzle's title.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scores {
    pub best: BTreeMap<String, u64>,
}

impl Scores {
    pub fn record(&mut self, title: &str, cells: u64) {
        let best = self.best.entry(title.to_owned()).or_insert(cells);
        *best = cells.min(*best);
    }
}

impl Record for Scores {
    const FILE: &str = "progress.toml";
    const VERSION: u32 = 1;

    fn merged_with(mut self, _: &Self, on_disk: Self) -> Self {
        on_disk.best.iter().for_each(|(title, &cells)| self.record(title, cells));
        self
    }
}
