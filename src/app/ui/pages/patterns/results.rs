//! Chooses the patterns that the page lists, and sorts them into sections.

use std::{path::PathBuf, sync::Arc};

use crate::{
    app::collection::{Collection, Folder, PatternChoices, PatternFile},
    library::{self, LibraryEntry, NameMatch, Query, SearchText},
};

#[derive(Clone)]
pub enum Item {
    Library(&'static LibraryEntry),
    File(Arc<PatternFile>),
}

impl Item {
    /// Identifies the pattern, here and among the favourites.
    pub fn key(&self) -> &str {
        match self {
            Self::Library(entry) => &entry.slug,
            Self::File(file) => &file.key,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Library(entry) => entry.name(),
            Self::File(file) => &file.name,
        }
    }

    pub fn is_scene(&self) -> bool {
        matches!(self, Self::Library(entry) if entry.is_scene())
    }

    fn search_text(&self) -> &SearchText {
        match self {
            Self::Library(entry) => entry.search_text(),
            Self::File(file) => &file.search_text,
        }
    }
}

pub struct Section {
    pub title: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Scenes,
    Classics,
    Mine,
}

/// What the user has asked to see.
#[derive(Clone, Default, PartialEq)]
pub struct Browse {
    /// A search covers all three tabs.
    pub search: String,
    pub tab: Tab,
    /// The kind, the period and the speed of the classics. Each is a term of a search, or empty.
    pub filters: [&'static str; 3],
    /// The added folder that Mine shows. Otherwise it shows the favourites and the kept patterns.
    pub folder: Option<PathBuf>,
}

impl Browse {
    pub fn is_search(&self) -> bool {
        !self.search.trim().is_empty()
    }

    pub fn shown_folder<'a>(&self, collection: &'a Collection) -> Option<&'a Folder> {
        let folders = || collection.folders.iter();
        let added = folders().find(|folder| Some(&folder.path) == self.folder.as_ref());
        added.or(folders().find(|folder| folder.is_kept))
    }

    pub fn sections(&self, collection: &Collection, choices: &PatternChoices) -> Vec<Section> {
        let own = || collection.folders.iter().map(folder_section);
        let mut sections = match self.tab {
            Tab::Mine if self.is_search() => {
                best_first(own().chain(library_sections()), &self.search)
            }
            _ if self.is_search() => best_first(library_sections().chain(own()), &self.search),
            Tab::Scenes => {
                library_sections().filter(|section| section.items[0].is_scene()).collect()
            }
            Tab::Classics => {
                let query = Query::new(&self.filters.join(" "));
                let mut sections = Vec::from_iter(library_sections());
                for Section { items, .. } in &mut sections {
                    items.retain(|item| {
                        !item.is_scene()
                            && (query.is_empty() || query.rank(item.search_text()).is_some())
                    });
                }
                sections
            }
            Tab::Mine => {
                let shown = self.shown_folder(collection);
                let all = own().chain(library_sections()).flat_map(|section| section.items);
                let favourites = shown.is_none_or(|folder| folder.is_kept).then(|| Section {
                    title: "Favourites".into(),
                    items: all.filter(|item| choices.favourites.contains(item.key())).collect(),
                });
                favourites.into_iter().chain(shown.map(folder_section)).collect()
            }
        };
        sections.retain(|section| !section.items.is_empty());
        sections
    }
}

fn library_sections() -> impl Iterator<Item = Section> {
    let entries = Vec::from_iter(library::entries());
    let groups = entries.chunk_by(|a, b| a.group == b.group).map(|group| Section {
        title: group[0].group.clone(),
        items: group.iter().copied().map(Item::Library).collect(),
    });
    Vec::from_iter(groups).into_iter()
}

fn folder_section(folder: &Folder) -> Section {
    Section { title: folder.title(), items: folder.files.iter().cloned().map(Item::File).collect() }
}

/// Returns what `search` finds, with the best match first in each section and among the sections.
fn best_first(sections: impl Iterator<Item = Section>, search: &str) -> Vec<Section> {
    let query = Query::new(search);
    let ranked = sections.map(|Section { title, items }| {
        let found =
            items.into_iter().filter_map(|item| Some((query.rank(item.search_text())?, item)));
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|&(rank, _)| rank);
        let best = found.first().map_or(NameMatch::Other, |&(rank, _)| rank);
        (best, Section { title, items: found.into_iter().map(|(_, item)| item).collect() })
    });
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_by_key(|&(best, _)| best);
    ranked.into_iter().map(|(_, section)| section).collect()
}
