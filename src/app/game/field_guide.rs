//! The objects that the user has found, which last from one start to the next.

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
    /// By apgcode.
    pub finds: BTreeMap<String, GuideEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GuideEntry {
    pub count: u64,
    /// The first soup that it arose in.
    pub soup: Option<FoundSoup>,
}

/// All that it takes to make a soup again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoundSoup {
    /// As text, because TOML's numbers stop at 2^63.
    pub seed: String,
    density: f32,
    symmetry: Symmetry,
    width: u64,
    height: u64,
    /// With the edges.
    rule: String,
}

impl From<&MakeSoup> for FoundSoup {
    fn from(&MakeSoup { soup, area, ruleset, .. }: &MakeSoup) -> Self {
        let (Soup { density, seed, symmetry }, Size { width, height }) = (soup, area.size());
        Self { seed: seed.to_string(), density, symmetry, width, height, rule: ruleset.to_string() }
    }
}

impl FieldGuide {
    /// `8 of 61`.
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
            let own = self.finds.entry(apgcode).or_default();
            (own.count, own.soup) = (own.count.max(count), soup.or(own.soup.take()));
        }
        self
    }
}

pub fn replay_soup(In(origin): In<FoundSoup>, grid: Res<Grid>, mut commands: Commands) {
    let FoundSoup { density, symmetry, .. } = origin;
    let [width, height] = [origin.width, origin.height].map(|side| side.clamp(1, LONGEST_SIDE));
    let job = MakeSoup {
        soup: Soup { density, symmetry, seed: origin.seed.parse().unwrap_or_default() },
        area: Area::centred(Size::new(width, height)),
        ruleset: origin.rule.parse().unwrap_or_default(),
        limit: grid.limit(),
    };
    replace_board_with_consent(&mut commands, move |commands| {
        commands.run_with(board::make_soup, (job, true))
    });
}
