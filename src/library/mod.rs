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

/// What a pattern does. It is shown with the description, and a test holds the pattern to it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Claim {
    /// A still life or an oscillator.
    Period(u64),
    /// Cells moved per period, along the longer and the shorter axis.
    Travels {
        cells: [i64; 2],
        period: u64,
    },
    /// Stays in place, and adds the same number of cells every period.
    Fires(u64),
    /// Its front moves on, and it adds the same number of cells every period.
    Puffs(u64),
    Grows,
    /// Its population grows with the square of the time.
    Fills,
    Settles(u64),
    Dies(u64),
    /// There are two of it after this long.
    Copies(u64),
    /// A composed board, which keeps something going on in its view.
    Scene(Scene),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    speed: f64,
    /// Left, top, width and height.
    view: (i64, i64, u64, u64),
    /// The generation that its thumbnail shows.
    poster: u64,
    /// The side of a square in its middle that stands in for the whole in that thumbnail.
    miniature: Option<u64>,
    #[serde(default)]
    follows: bool,
}

impl Claim {
    /// For someone who has none of the terms that it displays in.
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

pub struct LibraryEntry {
    /// The file's name without `.rle`, which is also the pattern's name on the command line.
    pub slug: String,
    pub claim: Claim,
    pub pattern: Pattern,
    pub about: Metadata,
    thumbnail_cells: OnceLock<Cells>,
    signature: OnceLock<Option<Vec<i64>>>,
}

impl LibraryEntry {
    pub fn name(&self) -> &str {
        self.about.name.as_deref().unwrap_or(&self.slug)
    }

    /// Generations a second at which it is good to watch.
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

    /// The area in which the show takes place.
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
        self.pattern.cells.bounds().map(|bounds| bounds.grown(margin))
    }

    /// Whether it leaves its stage, so that the view should follow it.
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

    /// See [`LinearGrowth::signature`].
    fn signature(&self) -> Option<&Vec<i64>> {
        let find = || LinearGrowth::find(&self.pattern, 20_000, &mut { u64::MAX });
        self.signature.get_or_init(|| find().map(|growth| growth.signature)).as_ref()
    }

    /// The cells that stand for it in a thumbnail.
    pub fn thumbnail_cells(&self) -> &Cells {
        let Claim::Scene(scene) = self.claim else { return &self.pattern.cells };
        self.thumbnail_cells.get_or_init(|| {
            let part = scene.miniature.map(|side| Area::centred(Size::new(side, side)));
            let cells = self.pattern.planes().within(part.unwrap_or(Area::WORLD));
            let mut universe = Universe::new(&Pattern::new(
                cells,
                self.pattern.ruleset(),
                self.pattern.generation,
            ));
            // A scene reaches no limit so soon.
            let _ = universe.advance(scene.poster);
            universe.live_cells_within(
                self.viewing_area().filter(|_| !scene.follows).unwrap_or(Area::WORLD),
            )
        })
    }
}

pub struct LibraryGroup {
    pub title: String,
    pub entries: Vec<LibraryEntry>,
}

impl LibraryGroup {
    /// The entries whose name, kind or group has every word of `query`.
    pub fn matching(&self, query: &str) -> impl Iterator<Item = &LibraryEntry> {
        let query = query.to_lowercase();
        self.entries.iter().filter(move |entry| {
            let (LibraryEntry { slug, claim, .. }, title) = (entry, &self.title);
            let text =
                format!("{} {slug} {claim} {} {title}", entry.name(), claim.plain_description());
            let words = entry.about.comments.iter().flat_map(|line| line.split(' '));
            let acronyms = words.filter(|word| word.chars().all(char::is_uppercase));
            let text = acronyms.fold(text, |text, word| text + " " + word).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        })
    }
}

#[derive(Deserialize)]
struct Index {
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
        let pattern = document.state.into_pattern(MemoryLimit::DEFAULT).ok()?;
        let (poster, signature) = Default::default();
        Some(LibraryEntry {
            slug: file,
            claim,
            pattern,
            about: document.about,
            thumbnail_cells: poster,
            signature,
        })
    };
    let group = |IndexGroup { title, patterns }| {
        Some(LibraryGroup {
            title,
            entries: patterns.into_iter().map(entry).collect::<Option<_>>()?,
        })
    };
    toml::from_str::<Index>(include_str!("../../assets/patterns/index.toml"))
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

/// The entry that has just these cells under this rule, however they are turned or placed.
pub fn find_by_shape(pattern: &Pattern) -> Option<&'static LibraryEntry> {
    let population = pattern.cells.population();
    entries()
        .filter(|entry| !entry.is_scene())
        .filter(|entry| {
            entry.pattern.rule == pattern.rule && entry.pattern.cells.population() == population
        })
        .find(|entry| {
            let own = pattern.cells.placed_at(Pos::ORIGIN);
            pattern
                .rule
                .symmetries()
                .any(|turn| turn.apply_to_cells(&entry.pattern.cells).placed_at(Pos::ORIGIN) == own)
        })
}

/// The RLE file of a library pattern.
pub fn rle_of(slug: &str) -> Option<&'static [u8]> {
    assets::PATTERNS.iter().find(|(name, _)| name.eq_ignore_ascii_case(slug)).map(|&(_, rle)| rle)
}
