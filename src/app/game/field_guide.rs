//! The field guide: the objects that the user has found, stored between runs of the program.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{boards::SeededSoup, settings::records::Record},
    library,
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
    pub soup: Option<SeededSoup>,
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
