//! The field guide: the objects that the user has found, stored between runs of the program.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        edit::board::{self, LONGEST_SIDE, MakeSoup},
        edit::consent::replace_board_with_consent,
        request::Request,
        settings::records::Record,
        simulation::Grid,
    },
    library,
    life::{Area, Size, Soup, Symmetry},
};

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldGuide {
    /// An entry for each kind of object that has been found, by apgcode.
    pub finds: BTreeMap<String, GuideEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GuideEntry {
    pub count: u64,
    /// The first soup in which the object arose, or `None` if it arose only from drawings.
    pub soup: Option<FoundSoup>,
}

/// Everything that is needed to make a soup again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoundSoup {
    /// The seed is stored as text, because TOML's integers stop at 2^63.
    pub seed: String,
    density: f32,
    symmetry: Symmetry,
    width: u64,
    height: u64,
    /// The rule, including the board's edges.
    rule: String,
}

impl From<&MakeSoup> for FoundSoup {
    fn from(&MakeSoup { soup, area, ruleset, .. }: &MakeSoup) -> Self {
        let Soup { density, seed, symmetry } = soup;
        let Size { width, height } = area.size();
        Self { seed: seed.to_string(), density, symmetry, width, height, rule: ruleset.to_string() }
    }
}

impl FieldGuide {
    /// Returns how many of the named objects have been found, such as `8 of 61`.
    pub fn progress_text(&self) -> String {
        let found =
            library::named_objects().iter().filter(|kind| self.finds.contains_key(&kind.apgcode));
        format!("{} of {}", found.count(), library::named_objects().len())
    }
}

impl Record for FieldGuide {
    const FILE: &str = "field-guide.toml";
    const VERSION: u32 = 2;

    fn merged_with(mut self, _: &Self, on_disk: Self) -> Self {
        for (apgcode, GuideEntry { count, soup }) in on_disk.finds {
            let entry = self.finds.entry(apgcode).or_default();
            entry.count = entry.count.max(count);
            entry.soup = soup.or(entry.soup.take());
        }
        self
    }
}

/// Replaces the board with the soup in which an object was found, and plays it.
pub fn replay_soup(In(found): In<FoundSoup>, grid: Res<Grid>, mut commands: Commands) {
    let FoundSoup { density, symmetry, .. } = found;
    let [width, height] = [found.width, found.height].map(|side| side.clamp(1, LONGEST_SIDE));
    let job = MakeSoup {
        soup: Soup { density, symmetry, seed: found.seed.parse().unwrap_or_default() },
        area: Area::centred(Size::new(width, height)),
        ruleset: found.rule.parse().unwrap_or_default(),
        limit: grid.limit(),
    };
    replace_board_with_consent(&mut commands, move |commands| {
        commands.run_with(board::make_soup, (job, board::AfterSoup::Play))
    });
}
