//! The scenes and classic patterns in `assets/patterns`, and the names of well-known objects.

mod names;
#[cfg(test)]
mod tests;

use std::{fmt, sync::OnceLock};

pub use names::{
    NamedObject, describe, describe_counts, describe_output, label_of, label_of_growth, name_of,
    name_of_growth, named_objects, noun_phrase,
};
use serde::Deserialize;

use crate::{
    analysis::{Cycle, LinearGrowth},
    assets,
    cancel::Lazy,
    formats::{self, ReadOptions},
    life::{Area, Cells, MemoryLimit, Metadata, Offset, Pattern, Pos, Size, Universe},
    text::with_commas,
};

/// What `index.toml` says a pattern does. It is shown with the description, and a test checks it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Claim {
    /// A still life or an oscillator with this period.
    Period(u64),
    /// A spaceship that moves by `cells` in each period, with the longer distance first.
    Travels { cells: [i64; 2], period: u64 },
    /// A gun with this period: it stays in place, and adds the same number of cells every period.
    Fires(u64),
    /// A puffer or a rake with this period: it moves, and adds as many cells in every period.
    Puffs(u64),
    /// A pattern that grows for ever.
    Grows,
    /// A pattern whose population grows with the square of the time.
    Fills,
    /// A methuselah that settles after this many generations.
    Settles(u64),
    /// A pattern that dies out after this many generations.
    Dies(u64),
    /// A replicator, of which there are two after this many generations.
    Copies(u64),
    /// A board composed for watching, in which something keeps happening in view.
    Scene(Scene),
}

/// How a scene is presented.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The speed in generations a second.
    speed: f64,
    /// The left, top, width and height of the area to show.
    view: (i64, i64, u64, u64),
    /// The generation that the thumbnail shows.
    poster: u64,
    /// If set, only a central square with this side is run for the thumbnail.
    miniature: Option<u64>,
    /// Whether the view follows the pattern.
    #[serde(default)]
    follows: bool,
}

impl Claim {
    /// Describes the claim without the jargon that `Display` uses.
    pub fn plain_description(self) -> String {
        match self {
            Self::Period(period) => {
                Cycle { period, displacement: Offset::ZERO }.plain_description()
            }
            Self::Travels { cells: [dx, dy], period } => {
                Cycle { period, displacement: Offset::new(dx, dy) }.plain_description()
            }
            Self::Fires(period) => format!("fires every {period} generations"),
            Self::Puffs(_) => "travels, and leaves a trail".into(),
            Self::Fills => "fills the board".into(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Period(1) => f.write_str("still life"),
            Self::Period(period) => write!(f, "oscillator, period {period}"),
            Self::Travels { cells: [dx, dy], period } => {
                Cycle { period, displacement: Offset::new(dx, dy) }.fmt(f)
            }
            Self::Fires(period) => write!(f, "gun, period {period}"),
            Self::Puffs(period) => write!(f, "puffer, period {period}"),
            Self::Grows => f.write_str("grows for ever"),
            Self::Fills => f.write_str("grows quadratically"),
            Self::Settles(lifespan) => {
                write!(f, "settles after {} generations", with_commas(lifespan))
            }
            Self::Dies(lifespan) => write!(f, "dies out after {lifespan} generations"),
            Self::Copies(time) => write!(f, "copies itself in {time} generations"),
            Self::Scene(_) => f.write_str("scene"),
        }
    }
}

/// One pattern of the library.
pub struct LibraryEntry {
    /// The file's name without `.rle`, which is also the pattern's name on the command line.
    pub slug: String,
    pub claim: Claim,
    pub pattern: Pattern,
    pub metadata: Metadata,
    thumbnail_cells: OnceLock<Cells>,
    signature: OnceLock<Option<Vec<i64>>>,
}

impl LibraryEntry {
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or(&self.slug)
    }

    /// Returns a good speed for watching the pattern, in generations a second.
    pub fn speed(&self) -> f64 {
        match self.claim {
            Claim::Period(period) => (2.0 * period as f64).clamp(4.0, 20.0),
            Claim::Travels { .. } | Claim::Copies(_) | Claim::Dies(_) => 10.0,
            Claim::Fires(_) | Claim::Puffs(_) | Claim::Fills => 24.0,
            Claim::Grows => 60.0,
            Claim::Scene(scene) => scene.speed,
            Claim::Settles(lifespan) => (lifespan as f64 / 50.0).clamp(10.0, 300.0),
        }
    }

    /// Returns the area that the view should show when the pattern is opened.
    pub fn viewing_area(&self) -> Option<Area> {
        let margin = match self.claim {
            Claim::Scene(Scene { view: (x, y, width, height), .. }) => {
                return Some(Area::from_corner(Pos::new(x, y), Size::new(width, height)));
            }
            Claim::Period(period) => 2 + (period as i64 / 8).min(10),
            Claim::Travels { .. } | Claim::Dies(_) => 10,
            Claim::Settles(lifespan) => (lifespan.isqrt() as i64 + 12).min(64),
            _ => 24,
        };
        self.pattern.live().bounds().map(|bounds| bounds.grown(margin))
    }

    /// Returns whether the pattern leaves its viewing area, so that the view should follow it.
    pub fn needs_following(&self) -> bool {
        match self.claim {
            Claim::Scene(scene) => scene.follows,
            Claim::Period(_) | Claim::Fires(_) | Claim::Settles(_) | Claim::Dies(_) => false,
            _ => true,
        }
    }

    pub fn is_scene(&self) -> bool {
        matches!(self.claim, Claim::Scene(_))
    }

    /// Returns the pattern's [`LinearGrowth::signature`], which is computed on first use.
    fn signature(&self) -> Option<&Vec<i64>> {
        let find = || LinearGrowth::find(&self.pattern, 20_000, &mut { u64::MAX });
        self.signature.get_or_init(|| find().map(|growth| growth.signature)).as_ref()
    }

    /// Returns the cells that the pattern's thumbnail shows.
    pub fn thumbnail_cells(&self) -> &Cells {
        self.thumbnail_cells.get_or_init(|| {
            let Claim::Scene(scene) = self.claim else { return self.pattern.live().into_owned() };
            let part = scene.miniature.map(|side| Area::centred(Size::new(side, side)));
            let cells = self.pattern.planes().within(part.unwrap_or(Area::WORLD));
            let mut universe = Universe::new(&self.pattern.with_cells(cells));
            // No scene reaches a limit in so few generations.
            let _ = universe.advance(scene.poster);
            universe.live_cells_within(
                self.viewing_area().filter(|_| !scene.follows).unwrap_or(Area::WORLD),
            )
        })
    }
}

/// A titled section of the library.
pub struct LibraryGroup {
    pub title: String,
    pub entries: Vec<LibraryEntry>,
}

impl LibraryGroup {
    /// Returns the entries that match every word of `query`, ignoring case.
    pub fn matching(&self, query: &str) -> impl Iterator<Item = &LibraryEntry> {
        let query = query.to_lowercase();
        self.entries.iter().filter(move |entry| {
            let text = self.searchable_text(entry);
            query.split_whitespace().all(|word| text.contains(word))
        })
    }

    /// Returns an entry's name, claim and group, and the acronyms in its comments, in lower case.
    fn searchable_text(&self, entry: &LibraryEntry) -> String {
        let LibraryEntry { slug, claim, .. } = entry;
        let text =
            format!("{} {slug} {claim} {} {}", entry.name(), claim.plain_description(), self.title);
        let words = entry.metadata.comments.iter().flat_map(|line| line.split(' '));
        let acronyms = words.filter(|word| word.chars().all(char::is_uppercase));
        acronyms.fold(text, |text, word| text + " " + word).to_lowercase()
    }
}

/// The contents of `assets/patterns/index.toml`.
#[derive(Deserialize)]
struct LibraryIndex {
    group: Vec<IndexGroup>,
}

#[derive(Deserialize)]
struct IndexGroup {
    title: String,
    patterns: Vec<IndexEntry>,
}

#[derive(Deserialize)]
struct IndexEntry {
    file: String,
    claim: Claim,
}

static GROUPS: Lazy<Vec<LibraryGroup>> = Lazy::new(|| {
    let entry = |IndexEntry { file, claim }| {
        let document = formats::read(rle_of(&file)?, ReadOptions::default()).ok()?.document;
        let pattern = document.pattern.expanded(MemoryLimit::DEFAULT).ok()?;
        Some(LibraryEntry {
            slug: file,
            claim,
            pattern,
            metadata: document.metadata,
            thumbnail_cells: OnceLock::new(),
            signature: OnceLock::new(),
        })
    };
    let group = |IndexGroup { title, patterns }| {
        Some(LibraryGroup {
            title,
            entries: patterns.into_iter().map(entry).collect::<Option<_>>()?,
        })
    };
    toml::from_str::<LibraryIndex>(include_str!("../../assets/patterns/index.toml"))
        .ok()
        .and_then(|index| index.group.into_iter().map(group).collect())
        .expect("the built-in library is tested")
});

pub fn groups() -> &'static [LibraryGroup] {
    &GROUPS
}

pub fn entries() -> impl Iterator<Item = &'static LibraryEntry> {
    groups().iter().flat_map(|group| &group.entries)
}

pub fn find(slug: &str) -> Option<&'static LibraryEntry> {
    entries().find(|entry| entry.slug.eq_ignore_ascii_case(slug))
}

/// Returns the entry with the same rule and cells as `pattern`, in any position and orientation.
pub fn find_by_shape(pattern: &Pattern) -> Option<&'static LibraryEntry> {
    let population = pattern.live().population();
    entries()
        .filter(|entry| !entry.is_scene())
        .filter(|entry| {
            entry.pattern.rule == pattern.rule && entry.pattern.live().population() == population
        })
        .find(|entry| {
            let shape = pattern.live().placed_at(Pos::ORIGIN);
            pattern.rule.symmetries().any(|orientation| {
                orientation.apply_to_cells(&entry.pattern.live()).placed_at(Pos::ORIGIN) == shape
            })
        })
}

/// Returns the RLE file of a library pattern.
pub fn rle_of(slug: &str) -> Option<&'static [u8]> {
    assets::PATTERNS.iter().find(|(name, _)| name.eq_ignore_ascii_case(slug)).map(|&(_, rle)| rle)
}
