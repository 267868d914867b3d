//! Makes new boards: an empty one, a soup, or a pattern from the library.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    board::NewBoard,
    details::{Details, Finds, Purpose},
    list::Boards,
    origin::{Origin, SeededSoup},
    tabs::{self, OPENING, Placement},
};
use crate::{
    app::{
        edit::{
            EditRequest, Editor, Restrictions, annotating,
            queue::{EditQueue, request_edit},
        },
        jobs::{BoardId, Job, JobError, Jobs, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        simulation::{Grid, Playback, playback},
        view::SavedView,
    },
    formats::Document,
    lessons::{Lesson, TourTask},
    library::{self, LibraryEntry},
    life::{
        Area, BitPlanes, Boundary, Cells, Edges, MemoryLimit, Metadata, Pattern, Pos, Rule,
        Ruleset, Size, Soup, Symmetry, timeline::Recording,
    },
    progress::Progress,
};

/// A library pattern has been opened, or taken as a stamp.
#[derive(Event)]
pub struct LibraryUsed;

/// How the next soup is made.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct SoupRecipe {
    pub soup: Soup,
    /// The soup's size on the open plane. A bounded board is filled instead.
    pub size: Size,
}

impl Default for SoupRecipe {
    fn default() -> Self {
        let soup =
            Soup { density: Soup::DEFAULT_DENSITY, seed: random_seed(), symmetry: Symmetry::None };
        Self { soup, size: Size::new(112, 60) }
    }
}

impl SoupRecipe {
    pub fn size_within(self, edges: Edges) -> Size {
        let board = edges.size();
        // An unbounded side has the length 0.
        let side = |board: u64, soup: u64| if board == 0 { soup } else { board };
        Size::new(side(board.width, self.size.width), side(board.height, self.size.height))
    }
}

/// Returns a seed that is short enough to read out to someone.
pub fn random_seed() -> u64 {
    random_number() % 1_000_000
}

#[cfg(not(test))]
pub fn random_number() -> u64 {
    rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).unwrap_or_default()
}

/// Counts up, so that each test gets the same soups in every run.
#[cfg(test)]
pub fn random_number() -> u64 {
    thread_local!(static LAST_SEED: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    LAST_SEED.set(LAST_SEED.get() + 1);
    LAST_SEED.get()
}

/// Withdraws what was said about the last board that was asked for.
pub fn withdraw_old_notices(notices: &mut Notices) {
    notices.withdraw(OPENING.name);
}

/// Returns the rule and edges that a new board inherits. Those of a scene or a lesson were not the
/// user's choice, and do not pass on.
fn inherited_ruleset(boards: &Boards, grid: &Grid, commands: &mut Commands) -> Ruleset {
    let ruleset = grid.ruleset();
    let details = &boards.shown().details;
    let entry =
        if let Origin::Library(name) = &details.origin { library::find(name) } else { None };
    let is_scenes =
        entry.is_some_and(|entry| entry.is_scene() && entry.pattern().ruleset() == ruleset);
    if is_scenes && ruleset.rule != Rule::LIFE {
        let text = "That scene had a rule of its own. This is Life again, and Board has the others";
        commands.queue(Notice::info(text));
    }
    if is_scenes || details.purpose.is_lesson() { default() } else { ruleset }
}

/// Opens an empty board at the origin of the endless plane.
pub fn open_empty(
    In(placement): In<Placement>,
    boards: Res<Boards>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    let ruleset =
        Ruleset { edges: Edges::OPEN, ..inherited_ruleset(&boards, &grid, &mut commands) };
    open_without_cells(ruleset, Some(SavedView::ORIGIN), placement, &grid, &mut commands);
}

/// Opens an empty board. In a lesson, only erases what the player may edit.
pub fn clear(
    (boards, grid): (Res<Boards>, Res<Grid>),
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    if boards.purpose().is_lesson() {
        commands.run_with(playback::seek, 0);
        let request = match restrictions.as_deref() {
            None => EditRequest::Erase(Area::WORLD),
            Some(Restrictions { takes_rings: true, .. }) => {
                return commands.run_with(annotating::set_rings, default());
            }
            Some(restrictions) => {
                EditRequest::Swap { erase: restrictions.placed_at_start(&grid), draw: default() }
            }
        };
        return commands.run_with(request_edit, request);
    }
    // A file stays open, because it may be the sheet of parts for the new board.
    let has_file = boards.shown().details.file.is_some();
    commands.run_with(open_empty, if has_file { Placement::Beside } else { Placement::TakeOver });
}

/// Opens a board on which to try `rule`. It is empty, unless the rule is an ant's, which then runs.
pub fn open_under(
    In((rule, placement)): In<(Rule, Placement)>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    /// An ant's first steps can still be followed at this speed.
    const ANT_SPEED: f64 = 60.0;
    let has_ant = rule.ant_turns().is_some();
    let ant = Cells::from_iter(has_ant.then_some(Pos::ORIGIN));
    let pattern = Pattern::default()
        .with_rule(rule)
        .with_cells(BitPlanes::filled(&ant, rule.first_state_to_draw()));
    let recording = Recording::new(pattern, Metadata::named(rule.title()), grid.limit());
    let mut details =
        Details { origin: Origin::Elsewhere, view: Some(SavedView::ORIGIN), ..default() };
    if has_ant {
        let mut view = SavedView::fitting(Area::of_cell(Pos::ORIGIN).grown(12));
        view.follows = true;
        details = Details {
            view: Some(view),
            speed: Some(ANT_SPEED.into()),
            is_playing: true,
            ..details
        };
    }
    commands.change(withdraw_old_notices);
    commands.run_with(tabs::open, (NewBoard { recording, details }, placement));
}

/// Opens an empty m x n board with walls.
pub fn open_walled(In(size): In<Size>, grid: Res<Grid>, mut commands: Commands) {
    let ruleset = Ruleset { edges: Edges::new(Boundary::Wall, size), ..grid.ruleset() };
    open_without_cells(ruleset, None, Placement::TakeOver, &grid, &mut commands);
}

fn open_without_cells(
    ruleset: Ruleset,
    view: Option<SavedView>,
    placement: Placement,
    grid: &Grid,
    commands: &mut Commands,
) {
    let recording =
        Recording::new(Pattern::new(BitPlanes::default(), ruleset, 0), default(), grid.limit());
    commands.change(withdraw_old_notices);
    commands.run_with(
        tabs::open,
        (NewBoard { recording, details: Details { view, ..default() } }, placement),
    );
}

/// Returns the origin, the view and the speed of a library pattern.
pub fn details_of_entry(entry: &LibraryEntry) -> Details {
    let mut view = entry.viewing_area().map(SavedView::fitting);
    if let Some(view) = &mut view {
        view.follows = entry.needs_following();
    }
    Details {
        origin: Origin::Library(entry.slug.clone()),
        view,
        speed: Some(entry.speed().into()),
        ..default()
    }
}

pub fn open_entry(
    In(entry): In<&'static LibraryEntry>,
    boards: Res<Boards>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    let recording = Recording::new(entry.pattern().clone(), entry.metadata().clone(), grid.limit());
    let mut details = Details { is_playing: true, ..details_of_entry(entry) };
    let mut placement = Placement::TakeOver;
    // A tour that asks for a library pattern goes on with that pattern.
    if let purpose @ Purpose::Lesson(Lesson::Tour(tour), progress) = boards.purpose()
        && tour.steps.get(progress.step).is_some_and(|step| step.until == TourTask::UseLibrary)
    {
        details.purpose = purpose.clone();
        placement = Placement::InPlace;
    }
    commands.change(withdraw_old_notices);
    commands.run_with(tabs::open, (NewBoard { recording, details }, placement));
    commands.trigger(LibraryUsed);
}

/// Which soup to make from the recipe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SoupSeed {
    /// A new random seed. The soup starts playing.
    Random,
    /// The recipe's own seed.
    FromRecipe,
}

impl SoupRecipe {
    pub fn soup_under(&mut self, ruleset: Ruleset, seed: SoupSeed) -> SeededSoup {
        if seed == SoupSeed::Random {
            self.soup.seed = random_seed();
        }
        SeededSoup::new(self.soup, self.size_within(ruleset.edges), ruleset)
    }
}

/// Makes a soup from the recipe. While soups are watched, that is the next.
pub fn request_soup(
    In(seed): In<SoupSeed>,
    mut recipe: ResMut<SoupRecipe>,
    (boards, grid, playback): (Res<Boards>, Res<Grid>, Res<Playback>),
    mut commands: Commands,
) {
    let soup = recipe.soup_under(inherited_ruleset(&boards, &grid, &mut commands), seed);
    let mut details =
        Details { is_playing: seed == SoupSeed::Random || playback.is_playing(), ..default() };
    let mut placement = Placement::TakeOverFrom(boards.shown().id);
    if boards.purpose().is_watch() {
        details.purpose = boards.purpose().clone();
        details.speed = Some(playback.speed());
        placement = Placement::InPlace;
    }
    commands.run_with(open_soup, (soup, details, placement));
}

#[derive(Serialize, Deserialize)]
struct MakeSoup(SeededSoup, MemoryLimit);

impl Job for MakeSoup {
    type Output = Recording;

    fn run(self, _: &Progress) -> Result<Recording, JobError> {
        let Self(soup, limit) = self;
        let Document { pattern, metadata } = soup.make(limit)?;
        Ok(Recording::new(pattern, metadata, limit))
    }
}

pub fn open_soup(
    In((soup, details, placement)): In<(SeededSoup, Details, Placement)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let job = MakeSoup(soup.clone(), grid.limit());
    let details = Details { origin: Origin::Soup(soup), finds: Some(Finds::default()), ..details };
    let asked_on = grid.revision().board_id;
    jobs.enqueue(OPENING, ValidWhile::Always, job, move |recording, commands| {
        commands.run_with(finish_soup, (NewBoard { recording, details }, placement, asked_on))
    });
}

fn finish_soup(
    In((soup, placement, asked_on)): In<(NewBoard, Placement, BoardId)>,
    (boards, edits): (Res<Boards>, Res<EditQueue>),
    mut commands: Commands,
) {
    if placement != Placement::InPlace || boards.hunt_awaiting_soup(asked_on, &edits).is_some() {
        commands.run_with(tabs::open, (soup, placement));
    }
}

impl Boards {
    /// Returns the purpose of a hunt that has asked for its next soup, unless the user has meanwhile
    /// ended it, worked on its soup, or turned to another board.
    pub fn hunt_awaiting_soup(&self, id: BoardId, edits: &EditQueue) -> Option<&Purpose> {
        let shown = self.shown();
        let is_untouched = shown.id == id && !shown.summary.holds_work && !edits.is_busy();
        Some(self.purpose()).filter(|purpose| purpose.is_hunt() && is_untouched)
    }
}

pub fn fill_selection(
    editor: Res<Editor>,
    grid: Res<Grid>,
    recipe: Res<SoupRecipe>,
    mut commands: Commands,
) {
    if let Some(area) = editor.selected(&grid) {
        commands.run_with(
            request_edit,
            EditRequest::Fill(area, Soup { seed: random_seed(), ..recipe.soup }),
        );
    }
}

/// Requests an edit of the rule or the edges, which a lesson does not allow.
pub fn change_ruleset(In(request): In<EditRequest>, boards: Res<Boards>, mut commands: Commands) {
    match boards.purpose().is_lesson() {
        true => commands.queue(Notice::info("A lesson keeps its own rule and edges")),
        false => commands.run_with(request_edit, request),
    }
}
