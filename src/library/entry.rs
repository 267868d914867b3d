//! One pattern of the library: its names and cells, and how it is best shown.

use std::{borrow::Cow, sync::OnceLock};

use super::{
    claim::{Claim, Scene},
    lexicon::{self, LexiconRow},
    search::SearchText,
};
use crate::{
    analysis::LinearGrowth,
    assets,
    formats::{self, Document, ReadOptions},
    life::{Area, BitPlanes, Cells, MemoryLimit, Metadata, Pattern, Pos, Size, Universe},
    text::capitalised,
};

pub struct LibraryEntry {
    /// The pattern's name on the command line and in links. Stored boards refer to it, so it must
    /// never change.
    pub slug: String,
    pub claim: Claim,
    /// The title of the group that the pattern is listed in.
    pub group: String,
    /// The pattern's row in the Lexicon's table. It is blank if there is none.
    pub(super) row: LexiconRow,
    name: OnceLock<String>,
    document: OnceLock<Document>,
    search_text: OnceLock<SearchText>,
    thumbnail_cells: OnceLock<Cells>,
    signature: OnceLock<Option<Vec<i64>>>,
}

impl LibraryEntry {
    pub(super) fn new(slug: String, claim: Claim, group: &str, row: LexiconRow) -> Self {
        Self {
            slug,
            claim,
            group: group.into(),
            row,
            name: OnceLock::new(),
            document: OnceLock::new(),
            search_text: OnceLock::new(),
            thumbnail_cells: OnceLock::new(),
            signature: OnceLock::new(),
        }
    }

    /// Returns the name as a title.
    pub fn name(&self) -> &str {
        self.name.get_or_init(|| match self.row.name {
            "" => self.metadata().name.clone().unwrap_or_default(),
            // A name such as "p46 gun" keeps its small letter.
            name if name.as_bytes().get(1).is_some_and(u8::is_ascii_digit) => name.into(),
            name => capitalised(name),
        })
    }

    pub fn other_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.row.other_names()
    }

    /// Returns whether the cells are the Lexicon's. The only comment is then its credit.
    pub fn is_from_lexicon(&self) -> bool {
        self.row.pattern.is_some()
    }

    /// Returns whether a gun or a puffer on a board may be called by this name. An example only shows
    /// one, and a small seed such as the time bomb only turns into one.
    pub(super) fn names_its_emitter(&self) -> bool {
        !self.name().ends_with(" (example)")
            && (!self.is_from_lexicon() || self.pattern().population() > 20)
    }

    /// Returns who found the pattern and when, as far as that is known.
    pub fn discovery(&self) -> Option<String> {
        let known =
            Vec::from_iter(self.metadata().author.as_deref().into_iter().chain(self.row.year));
        (!known.is_empty()).then(|| known.join(", "))
    }

    /// Returns the pattern as an RLE file.
    pub fn rle(&self) -> Cow<'static, [u8]> {
        let Some((_, cells)) = self.row.pattern else {
            let file = assets::PATTERNS.iter().find(|(stem, _)| *stem == self.slug);
            return file.map_or(&[][..], |file| file.1).into();
        };
        let author = self.row.discoverer.map(|name| format!("#O {name}\n")).unwrap_or_default();
        let header = format!("#N {}\n{author}#C {}", self.name(), lexicon::CREDIT);
        format!("{header}\nx = 0, y = 0, rule = B3/S23\n{cells}\n").into_bytes().into()
    }

    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| {
            let read = || {
                let Document { pattern, metadata } =
                    formats::read(&*self.rle(), ReadOptions::default()).ok()?.document;
                Some(Document { pattern: pattern.expanded(MemoryLimit::DEFAULT).ok()?, metadata })
            };
            read().expect("the built-in library is tested")
        })
    }

    pub fn pattern(&self) -> &Pattern {
        &self.document().pattern
    }

    pub fn metadata(&self) -> &Metadata {
        &self.document().metadata
    }

    /// Returns the cells to stamp. A reflector or an eater leaves its spaceships behind.
    pub fn stamp_cells(&self) -> BitPlanes {
        let has_ships = matches!(self.claim, Claim::Reflects { .. } | Claim::Eats { .. });
        match has_ships.then(|| self.pattern().identify()) {
            Some(Ok(result)) => result.census.stationary_cells_at(0).into(),
            _ => self.pattern().planes().into_owned(),
        }
    }

    pub fn search_text(&self) -> &SearchText {
        self.search_text.get_or_init(|| {
            let Self { claim, group, row, .. } = self;
            let mut names = vec![self.name()];
            names.append(&mut self.other_names().collect());
            let period = claim.period().map(|period| format!("p{period}")).unwrap_or_default();
            // Reading the cells of the whole table would hold up a frame.
            let author = match row.pattern {
                Some(_) => row.discoverer,
                None => self.metadata().author.as_deref(),
            };
            let [author, year] = [author, row.year].map(Option::unwrap_or_default);
            let words = claim.plain_description();
            let text = format!("{claim} {period} {group} {author} {year} {words}");
            SearchText::new(&names, &text).with_apgcode(row.apgcode)
        })
    }

    /// Returns a good speed for watching the pattern, in generations a second.
    pub fn speed(&self) -> f64 {
        match self.claim {
            Claim::Period(period) => (2.0 * period as f64).clamp(4.0, 20.0),
            Claim::Travels { .. } | Claim::Copies(_) | Claim::Dies(_) => 10.0,
            Claim::Reflects { .. } | Claim::Eats { .. } => 12.0,
            Claim::Fires(_) | Claim::Puffs(_) | Claim::Fills | Claim::Conducts(_) => 24.0,
            Claim::Grows | Claim::Lasts(_) => 60.0,
            Claim::Scene(scene) => scene.speed,
            Claim::Settles(lifespan) | Claim::Reacts(lifespan) => {
                (lifespan as f64 / 50.0).clamp(10.0, 300.0)
            }
        }
    }

    /// Returns the area that the view should show when the pattern is opened.
    pub fn viewing_area(&self) -> Option<Area> {
        let margin = match self.claim {
            Claim::Scene(Scene { view: (x, y, width, height), .. }) => {
                return Some(Area::from_corner(Pos::new(x, y), Size::new(width, height)));
            }
            Claim::Period(period) => 2 + (period as i64 / 8).min(10),
            Claim::Travels { .. } | Claim::Dies(_) | Claim::Reacts(_) => 10,
            Claim::Reflects { .. } | Claim::Eats { .. } | Claim::Conducts(_) => 8,
            Claim::Settles(lifespan) => (lifespan.isqrt() as i64 + 12).min(64),
            _ => 24,
        };
        self.pattern().live().bounds().map(|bounds| bounds.grown(margin))
    }

    /// Returns whether the pattern leaves its viewing area, so that the view should follow it.
    pub fn needs_following(&self) -> bool {
        match self.claim {
            Claim::Scene(scene) => scene.follows,
            Claim::Travels { .. } | Claim::Puffs(_) | Claim::Copies(_) => true,
            Claim::Grows | Claim::Fills | Claim::Lasts(_) => true,
            _ => false,
        }
    }

    pub fn is_scene(&self) -> bool {
        matches!(self.claim, Claim::Scene(_))
    }

    /// Returns the pattern's [`LinearGrowth::signature`], which is computed on first use.
    pub(super) fn signature(&self) -> Option<&Vec<i64>> {
        let find = || LinearGrowth::find(self.pattern(), 20_000, &mut { u64::MAX });
        self.signature.get_or_init(|| find().map(|growth| growth.signature)).as_ref()
    }

    /// Returns the cells that the pattern's thumbnail shows.
    pub fn thumbnail_cells(&self) -> &Cells {
        self.thumbnail_cells.get_or_init(|| {
            let Claim::Scene(scene) = self.claim else { return self.pattern().live().into_owned() };
            let part = scene.miniature.map(|side| Area::centred(Size::new(side, side)));
            let cells = self.pattern().planes().within(part.unwrap_or(Area::WORLD));
            let mut universe = Universe::new(&self.pattern().with_cells(cells));
            // No scene reaches a limit in so few generations.
            let _ = universe.advance(scene.poster);
            let area = self.viewing_area().filter(|_| !scene.follows).unwrap_or(Area::WORLD);
            universe.bit_planes_within(area).silhouette(self.pattern().rule)
        })
    }
}
